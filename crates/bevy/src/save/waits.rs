//! Bevy's messages, states and assets, for saved bodies.

use super::inbox::SavedInbox;
use crate::context::{Context, access};
use bevy_ecs::prelude::*;
use bevy_state::state::{FreelyMutableState, States};
use skipbeat::Error;
use skipbeat_save::Data;

/// What a body that can be saved is given, in place of a [`Co`](crate::Co): see [`skipbeat_ecs::SavedCo`], and
/// [`SavedBevyWaits`] for messages, states and assets.
pub type SavedCo = skipbeat_ecs::SavedCo<Context>;

/// The guard that a saved body gets from `spawn_scoped`.
pub type SavedScopedEntity = skipbeat_ecs::SavedScopedEntity<Entity>;

/// [`BevyWaits`](crate::BevyWaits) for a [`SavedCo`]. Each method does what the one of that name does there, and a
/// load repeats none of their effects.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use serde::{Deserialize, Serialize};
/// use skipbeat_bevy::prelude::*;
///
/// #[derive(Message, Clone, Serialize, Deserialize)]
/// struct Hit(SavedEntity);
///
/// async fn boss(co: SavedCo, (): ()) -> Result<(), Error> {
///     let hits = co.messages::<Hit>()?;
///     for _ in 0..3 {
///         hits.find(|Hit(target)| target.0 == co.entity()).await?;
///     }
///     Ok(())
/// }
/// ```
pub trait SavedBevyWaits: sealed::Sealed {
    /// Begins to read the messages of type `M`, which are serde data so that a save can hold them.
    ///
    /// # Errors
    /// If the app has no such messages.
    #[track_caller]
    fn messages<M: Message + Clone + Data>(self) -> Result<SavedInbox<M>, Error>;

    /// Writes a message.
    ///
    /// # Errors
    /// If the app has no such messages.
    #[track_caller]
    fn write_message<M: Message + Clone>(self, message: M) -> Result<(), Error>;

    /// Waits until the app is in `state`. The state itself is yours to store.
    #[track_caller]
    fn until_state<S: States>(self, state: S) -> impl Future<Output = Result<(), Error>>;

    /// Asks for `state`.
    ///
    /// # Errors
    /// If the app has no such states.
    #[track_caller]
    fn set_state<S: FreelyMutableState>(self, state: S) -> Result<(), Error>;

    /// Waits until `condition` holds for one of this entity's components, which it does not mark as changed.
    #[track_caller]
    fn watch_component<T: Component>(self, condition: impl Fn(&T) -> bool) -> impl Future<Output = Result<(), Error>>;

    /// Waits for an asset. Get the handle from `co.content(|server: &AssetServer| server.load(..))`, which a load
    /// calls again. A load does not wait again for an asset that had arrived before the save.
    #[cfg(feature = "asset")]
    #[track_caller]
    fn until_loaded<A: bevy_asset::Asset>(
        self,
        asset: bevy_asset::Handle<A>,
    ) -> impl Future<Output = Result<bevy_asset::Handle<A>, Error>>;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::SavedCo {}
}

impl SavedBevyWaits for SavedCo {
    fn messages<M: Message + Clone + Data>(self) -> Result<SavedInbox<M>, Error> {
        self.try_world(|world| access::messages::<M>(world).map(drop))?;
        Ok(SavedInbox::new(self))
    }

    fn write_message<M: Message + Clone>(self, message: M) -> Result<(), Error> {
        self.try_world(|world| access::write_message(world, message.clone()))
    }

    fn until_state<S: States>(self, state: S) -> impl Future<Output = Result<(), Error>> {
        self.try_until_some(move |world| access::check_state(world, &state))
    }

    fn set_state<S: FreelyMutableState>(self, state: S) -> Result<(), Error> {
        self.try_world(|world| access::set_state(world, state.clone()))
    }

    fn watch_component<T: Component>(self, condition: impl Fn(&T) -> bool) -> impl Future<Output = Result<(), Error>> {
        self.try_until_some(move |world| access::check_component(world, self.entity(), &condition))
    }

    #[cfg(feature = "asset")]
    fn until_loaded<A: bevy_asset::Asset>(
        self,
        asset: bevy_asset::Handle<A>,
    ) -> impl Future<Output = Result<bevy_asset::Handle<A>, Error>> {
        let id = asset.id();
        let loading = self.unhurried(self.try_until_some(move |world| access::check_asset(world, id)));
        async move { loading.await.map(|()| asset) }
    }
}
