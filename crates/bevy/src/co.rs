//! What a component's body is given, with Bevy's messages, states and assets.

use crate::context::{Context, access};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_state::state::{FreelyMutableState, States};
use skipbeat::Error;
use std::any::type_name;
use std::fmt;

/// A body's way to its entity and its world: see [`skipbeat_ecs::Co`] for its methods, and [`BevyWaits`] for messages
/// and states. It derefs to [`skipbeat::Co`], which has the waits, the combinators and `defer`.
pub type Co = skipbeat_ecs::Co<Context>;

/// The guard of an entity that lives as long as a scope, from [`spawn_scoped`](skipbeat_ecs::Co::spawn_scoped).
pub type ScopedEntity = skipbeat_ecs::ScopedEntity<Entity>;

/// Bevy's messages, states and assets, on [`Co`]. The waits are conditions, checked as [`skipbeat::Co::until`] checks
/// them.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_state::prelude::*;
/// use skipbeat_bevy::prelude::*;
///
/// #[derive(Message, Clone)]
/// struct Hit(Entity);
///
/// #[derive(States, Clone, Debug, PartialEq, Eq, Hash)]
/// enum Phase { Fighting, Won }
///
/// async fn boss(co: Co) -> Result<(), Error> {
///     co.until_state(Phase::Fighting).await?;
///     let mut hits = co.messages::<Hit>()?;
///     for _ in 0..3 {
///         hits.find(|hit| hit.0 == co.entity()).await?;
///     }
///     co.set_state(Phase::Won)
/// }
/// ```
pub trait BevyWaits: sealed::Sealed {
    /// Begins to read the messages of type `M` that are written from now on.
    ///
    /// # Errors
    /// If the app has no such messages.
    #[track_caller]
    fn messages<M: Message + Clone>(self) -> Result<Inbox<M>, Error>;

    /// Writes a message.
    ///
    /// # Errors
    /// If the app has no such messages.
    #[track_caller]
    fn write_message<M: Message>(self, message: M) -> Result<(), Error>;

    /// Waits until the app is in `state`. A sub-state that does not exist yet is waited for. It ends with an error if
    /// the app has no such states.
    ///
    /// To wait for any change, read the `StateTransitionEvent` [`messages`](Self::messages).
    #[track_caller]
    fn until_state<S: States>(self, state: S) -> impl Future<Output = Result<(), Error>> + Send;

    /// Asks for `state`, which the app enters in its next `StateTransition` schedule.
    ///
    /// # Errors
    /// If the app has no such states.
    #[track_caller]
    fn set_state<S: FreelyMutableState>(self, state: S) -> Result<(), Error>;

    /// Like [`until_component`](skipbeat_ecs::Co::until_component), but it only reads the component, so Bevy does not
    /// take that as changed in every frame.
    #[track_caller]
    fn watch_component<T: Component>(
        self,
        condition: impl FnMut(&T) -> bool,
    ) -> impl Future<Output = Result<(), Error>>;

    /// Waits until an asset and all that it depends on are loaded, and gives its handle back. It ends with the loader's
    /// error if any of them fails.
    ///
    /// It needs real time, so no skip runs the game ahead meanwhile: see [`unhurried`](skipbeat::Co::unhurried).
    #[cfg(feature = "asset")]
    #[track_caller]
    fn until_loaded<A: bevy_asset::Asset>(
        self,
        asset: bevy_asset::Handle<A>,
    ) -> impl Future<Output = Result<bevy_asset::Handle<A>, Error>> + Send;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Co {}
}

impl BevyWaits for Co {
    fn messages<M: Message + Clone>(self) -> Result<Inbox<M>, Error> {
        let cursor = self.world(|world| access::messages(world).map(Messages::get_cursor_current))?;
        Ok(Inbox { co: self, cursor })
    }

    fn write_message<M: Message>(self, message: M) -> Result<(), Error> {
        self.world(|world| access::write_message(world, message))
    }

    fn until_state<S: States>(self, state: S) -> impl Future<Output = Result<(), Error>> + Send {
        self.until_some(move |world| access::check_state(world, &state).transpose())
    }

    fn set_state<S: FreelyMutableState>(self, state: S) -> Result<(), Error> {
        self.world(|world| access::set_state(world, state))
    }

    fn watch_component<T: Component>(
        self,
        mut condition: impl FnMut(&T) -> bool,
    ) -> impl Future<Output = Result<(), Error>> {
        self.until_some(move |world| access::check_component(world, self.entity(), &mut condition).transpose())
    }

    #[cfg(feature = "asset")]
    fn until_loaded<A: bevy_asset::Asset>(
        self,
        asset: bevy_asset::Handle<A>,
    ) -> impl Future<Output = Result<bevy_asset::Handle<A>, Error>> + Send {
        let id = asset.id();
        let loading = self.unhurried(self.until_some(move |world| access::check_asset(world, id).transpose()));
        async move { loading.await.map(|()| asset) }
    }
}

/// Reads the messages of one type, each once and in order. From [`BevyWaits::messages`].
///
/// Like a `MessageReader`, it misses those that Bevy drops, after two frames, while nobody awaits it.
pub struct Inbox<M: Message> {
    co: Co,
    cursor: MessageCursor<M>,
}

impl<M: Message + Clone> Inbox<M> {
    /// Waits for the next message. It ends with an error if the app no longer has such messages.
    #[track_caller]
    pub fn recv(&mut self) -> impl Future<Output = Result<M, Error>> + Send {
        self.find(|_| true)
    }

    /// Like [`recv`](Self::recv), passing over the messages that are not `wanted`.
    #[track_caller]
    pub fn find(&mut self, mut wanted: impl FnMut(&M) -> bool) -> impl Future<Output = Result<M, Error>> {
        let cursor = &mut self.cursor;
        self.co.until_some(move |world| access::find_message(world, cursor, &mut wanted).transpose())
    }
}

impl<M: Message> fmt::Debug for Inbox<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Inbox<{}>", type_name::<M>())
    }
}
