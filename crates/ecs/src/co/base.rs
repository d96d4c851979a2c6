//! The entity, loans of its components, and starting other coroutines.

use crate::context::{Lends, LendsResource, World};
use skipbeat::{Error, Handle, Launch};
use std::fmt;
use std::ops::Deref;

/// A body's way to its entity and its world. It derefs to [`skipbeat::Co`], which has the waits, the combinators and
/// `defer`; pass `*co` to a helper that takes one of those.
pub struct Co<C: World> {
    inner: skipbeat::Co<C>,
    entity: C::Entity,
}

/// # The entity and the world
impl<C: World> Co<C> {
    #[inline]
    pub(crate) fn new(inner: skipbeat::Co<C>) -> Self {
        Self { inner, entity: inner.owner().expect("the runner gives every coroutine its entity as the owner") }
    }

    /// The entity that the component is on. This works anywhere, inside a loan too.
    #[inline]
    pub fn entity(self) -> C::Entity {
        self.entity
    }

    /// Lends the whole world to `use_world`. The closure cannot await: end it, wait, and lend the world again.
    ///
    /// # Panics
    /// Outside a step, or inside another loan.
    #[inline]
    #[track_caller]
    pub fn world<R>(self, use_world: impl FnOnce(&mut C) -> R) -> R {
        self.inner.with(use_world)
    }

    /// Like [`world`](Self::world), for a closure that uses `?`.
    ///
    /// # Errors
    /// The closure's.
    #[inline]
    #[track_caller]
    pub fn try_world<R>(self, use_world: impl FnOnce(&mut C) -> Result<R, Error>) -> Result<R, Error> {
        self.world(use_world)
    }

    /// Lends one of this entity's components: `co.component(|health: &mut Health| health.0 -= 1)?`.
    ///
    /// # Errors
    /// If the entity is gone or has no `T`.
    #[inline]
    #[track_caller]
    pub fn component<T, R>(self, use_component: impl FnOnce(&mut T) -> R) -> Result<R, Error>
    where
        C: Lends<T>,
    {
        self.world(|world| world.lend(self.entity).map(use_component))
    }

    /// Lends one of the game's resources: `co.resource(|audio: &mut Audio| audio.play("door"))?`.
    ///
    /// # Errors
    /// If there is no `T`.
    #[track_caller]
    pub fn resource<T, R>(self, use_resource: impl FnOnce(&mut T) -> R) -> Result<R, Error>
    where
        C: LendsResource<T>,
    {
        self.world(|world| world.lend_resource().map(use_resource))
    }

    /// Waits until `condition` holds for one of this entity's components, checking as [`skipbeat::Co::until`] does. It
    /// ends with an error if the entity has no `T`, which as a trigger counts as firing.
    #[track_caller]
    pub fn until_component<T>(
        self,
        mut condition: impl FnMut(&mut T) -> bool,
    ) -> impl Future<Output = Result<(), Error>>
    where
        C: Lends<T>,
    {
        self.inner.until_some(move |world| match world.lend(self.entity) {
            Ok(component) => condition(component).then_some(Ok(())),
            Err(error) => Some(Err(error)),
        })
    }
}

/// # Other coroutines
impl<C: World> Co<C> {
    /// Starts a coroutine on this entity, as [`skipbeat::Co::start`] does. Even detached, it ends with this
    /// `Coroutine` component.
    #[track_caller]
    pub fn start<F>(self, body: impl FnOnce(Self) -> F + 'static) -> Handle<F::Output>
    where
        F: Future<Output: Send> + 'static,
    {
        self.launch().start(body)
    }

    /// Like [`start`](Self::start), for a body that uses `?`. Its error goes to those who await it, or else is
    /// reported.
    #[track_caller]
    pub fn try_start<T, F>(self, body: impl FnOnce(Self) -> F + 'static) -> Handle<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>> + 'static,
    {
        self.launch().try_start(body)
    }

    /// Sets up a coroutine with a name or another owner, to start as [`start`](Self::start) does.
    pub fn launch(self) -> Launch<'static, C, Self> {
        self.inner.launch().passing(self)
    }
}

impl<C: World> Deref for Co<C> {
    type Target = skipbeat::Co<C>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

impl<C: World> Clone for Co<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: World> Copy for Co<C> {}

impl<C: World> fmt::Debug for Co<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Co").field("inner", &self.inner).field("entity", &self.entity).finish()
    }
}
