//! The `Coroutine` component.

use crate::co::Co;
use crate::context::{Changes, Context, from_bevy, list_coroutine};
use bevy_ecs::prelude::*;
use skipbeat::{Error, Handle};
use std::borrow::Cow;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

type Shared = skipbeat_ecs::Coroutine<Context>;

/// Counts the calls of [`Coroutine::push`], which no hook sees and which cannot reach the world.
pub(super) static PUSHES: AtomicU64 = AtomicU64::new(0);

/// A component that owns one or more coroutines. It derefs to [`skipbeat_ecs::Coroutine`], for their handles.
///
/// They first run in the next update pass that begins after it is inserted. Replacing, removing or despawning it
/// stops them, and all that they started. Finishing leaves the entity alone.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use skipbeat_bevy::prelude::*;
///
/// fn spawn_troll(mut commands: Commands) {
///     commands.spawn(Coroutine::new(async |co| co.seconds(30.0).await).named("move"));
/// }
///
/// fn scare(mut commands: Commands, troll: Single<Entity, With<Coroutine>>) {
///     // This stops the other "move", and leaves the troll's other coroutines running.
///     commands.entity(*troll).attach(Coroutine::new(async |co| co.seconds(2.0).await).named("move"));
/// }
/// ```
#[derive(Component, Debug)]
#[component(on_insert = list_coroutine)]
#[must_use = "a coroutine runs only once it is a component of an entity"]
pub struct Coroutine(pub(crate) Shared);

impl Coroutine {
    /// Runs `body`, and drops its output. Use [`fallible`](Self::fallible) if that is a `Result`.
    #[inline]
    #[track_caller]
    pub fn new<F: Future + Send + 'static>(body: impl FnOnce(Co) -> F + Send + 'static) -> Self {
        Self(Shared::new(body))
    }

    /// Runs a `body` that can use `?`. An error that nobody awaits is reported.
    #[inline]
    #[track_caller]
    pub fn fallible<F>(body: impl FnOnce(Co) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<(), Error>> + Send + 'static,
    {
        Self(Shared::fallible(body))
    }

    /// [`fallible`](Self::fallible) for a `body` that returns Bevy's `Result`, so that `?` takes any error.
    ///
    /// ```
    /// use bevy_ecs::prelude::*;
    /// use skipbeat_bevy::prelude::*;
    ///
    /// async fn greet(co: Co) -> Result {
    ///     let name = co.world(|world| world.query::<&Name>().single(world).cloned())?;
    ///     println!("Hello, {name}");
    ///     Ok(())
    /// }
    ///
    /// World::new().spawn(Coroutine::try_new(greet));
    /// ```
    #[track_caller]
    pub fn try_new<F>(body: impl FnOnce(Co) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<(), BevyError>> + Send + 'static,
    {
        Self::fallible(|co| {
            let body = body(co);
            async move { body.await.map_err(from_bevy) }
        })
    }

    /// [`new`](Self::new), with a handle through which the body's output can be taken.
    #[track_caller]
    pub fn returning<F>(body: impl FnOnce(Co) -> F + Send + 'static) -> (Self, Handle<F::Output>)
    where
        F: Future<Output: Send> + Send + 'static,
    {
        Self::with_handle(Shared::returning(body))
    }

    /// [`returning`](Self::returning) for a `body` that can use `?`.
    #[track_caller]
    pub fn try_returning<T: Send + 'static, F>(body: impl FnOnce(Co) -> F + Send + 'static) -> (Self, Handle<T>)
    where
        F: Future<Output = Result<T, Error>> + Send + 'static,
    {
        Self::with_handle(Shared::try_returning(body))
    }

    pub(crate) fn with_handle<H>((shared, handle): (Shared, H)) -> (Self, H) {
        (Self(shared), handle)
    }

    /// Puts the newest coroutine in the slot `name`, whose occupant it replaces when it is attached.
    pub fn named(self, name: impl Into<Cow<'static, str>>) -> Self {
        Self(self.0.named(name))
    }

    /// Keeps the newest coroutine running while the game, or Bevy's virtual time, is paused.
    pub fn unpausable(self) -> Self {
        Self(self.0.unpausable())
    }

    /// Both components' coroutines in one.
    pub fn and(self, other: Self) -> Self {
        Self(self.0.and(other.0))
    }

    /// Adds the coroutines of `other`, stopping any here that have the same names.
    ///
    /// The next update pass then looks through all `Coroutine` components. [Attaching](Self::attach) spares it that.
    pub fn push(&mut self, other: Self) {
        self.0.push(other.0);
        PUSHES.fetch_add(1, Relaxed);
    }

    /// Adds these coroutines to those of `entity`, if it has any, and returns a handle to the newest. Systems use
    /// [`AttachCoroutine::attach`].
    ///
    /// # Errors
    /// If the entity is gone.
    pub fn attach(self, world: &mut World, entity: Entity) -> Result<Handle, Error> {
        let handle = self.handle();
        let gone = |_| Error::new(format!("entity {entity} is gone, so no coroutine can be attached to it"));
        let mut found = world.get_entity_mut(entity).map_err(gone)?;
        let Some(mut existing) = found.get_mut::<Self>() else {
            found.insert(self);
            return Ok(handle);
        };
        existing.0.push(self.0);
        world.get_resource_or_init::<Changes>().coroutines.push(entity);
        Ok(handle)
    }
}

impl Deref for Coroutine {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// [`Coroutine::attach`] as a command.
pub trait AttachCoroutine {
    /// Adds `coroutine` beside the entity's others, where `insert` would replace them. If the entity is gone by then,
    /// the handle says that it was stopped.
    fn attach(&mut self, coroutine: Coroutine) -> Handle;
}

impl AttachCoroutine for EntityCommands<'_> {
    fn attach(&mut self, coroutine: Coroutine) -> Handle {
        let (entity, handle) = (self.id(), coroutine.handle());
        self.commands().queue(move |world: &mut World| _ = coroutine.attach(world, entity));
        handle
    }
}
