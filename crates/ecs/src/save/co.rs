//! What a saved component's body is given.

use super::store::SaveStore;
use crate::co::Co;
use crate::components::Coroutine;
use crate::context::{Anchor, Lends, LendsResource, Spawns, World};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use skipbeat::{Defer, Error};
use skipbeat_save::adapter::{self, Id};
use skipbeat_save::{Data, Returned, SavedGuard, SavedHandle};
use std::fmt;
use std::ops::Deref;

/// # Saved coroutines
impl<C: SaveStore> Coroutine<C> {
    /// A coroutine that can be saved: a registered body, and its argument. The body can use `?` if it returns a
    /// `Result`.
    #[track_caller]
    pub fn saved<A: Data, B, M>(body: impl Fn(SavedCo<C>, A) -> B + 'static, argument: A) -> Self
    where
        B: Future<Output: Returned<M>>,
    {
        Self::prepared(adapter::Prepared::new(body, argument).0)
    }

    /// Like [`saved`](Self::saved), with a handle that a saved body can keep and await.
    #[track_caller]
    pub fn saved_returning<A: Data, B, M>(
        body: impl Fn(SavedCo<C>, A) -> B + 'static,
        argument: A,
    ) -> (Self, SavedHandle<<B::Output as Returned<M>>::Value>)
    where
        B: Future<Output: Returned<M>>,
    {
        let (prepared, handle) = adapter::Prepared::new(body, argument);
        (Self::prepared(prepared), adapter::keep_handle(handle))
    }
}

/// A [`Co`] for a body that can be saved. It derefs to [`skipbeat_save::SavedCo`], which has the waits, the
/// combinators, beats, steps, rounds and `start`.
///
/// A plain body gets one with `co.into()`, so a helper that is written for this serves both kinds of body.
pub struct SavedCo<C: World> {
    inner: skipbeat_save::SavedCo<C>,
    plain: Co<C>,
}

/// # The entity and the world
impl<C: SaveStore> SavedCo<C> {
    pub(super) fn new(inner: skipbeat_save::SavedCo<C>) -> Self {
        Self { inner, plain: Co::new(skipbeat::adapter::saving::co()) }
    }

    /// As [`Co::entity`].
    #[inline]
    pub fn entity(self) -> C::Entity {
        self.plain.entity()
    }

    /// Lends the whole world to `use_world`, and keeps its result.
    #[inline]
    #[track_caller]
    pub fn world<R: Data>(self, use_world: impl Fn(&mut C) -> R) -> R {
        self.inner.with(use_world)
    }

    /// Like [`world`](Self::world), for a closure that uses `?`.
    ///
    /// # Errors
    /// The text of the closure's error.
    #[inline]
    #[track_caller]
    pub fn try_world<R: Data>(self, use_world: impl Fn(&mut C) -> Result<R, Error>) -> Result<R, Error> {
        self.inner.try_with(use_world)
    }

    /// As [`Co::component`].
    ///
    /// # Errors
    /// If the entity is gone or has no `T`.
    #[inline]
    #[track_caller]
    pub fn component<T, R: Data>(self, use_component: impl Fn(&mut T) -> R) -> Result<R, Error>
    where
        C: Lends<T>,
    {
        self.try_world(|world| world.lend(self.entity()).map(&use_component))
    }

    /// As [`Co::resource`].
    ///
    /// # Errors
    /// If there is no `T`.
    #[track_caller]
    pub fn resource<T, R: Data>(self, use_resource: impl Fn(&mut T) -> R) -> Result<R, Error>
    where
        C: LendsResource<T>,
    {
        self.try_world(|world| world.lend_resource().map(&use_resource))
    }

    /// Reads a resource that ships with the game, such as its text, as [`skipbeat_save::SavedCo::content`] does: nothing
    /// is journalled, and a load calls `read` again.
    ///
    /// # Errors
    /// If there is no `T`.
    #[track_caller]
    pub fn content<T, R>(self, read: impl FnOnce(&T) -> R) -> Result<R, Error>
    where
        C: LendsResource<T>,
    {
        adapter::unjournalled(|| self.plain.world(|world| world.read_resource().map(read)))
    }

    /// As [`Co::until_component`].
    #[track_caller]
    pub fn until_component<T>(self, condition: impl Fn(&mut T) -> bool) -> impl Future<Output = Result<(), Error>>
    where
        C: Lends<T>,
    {
        self.inner.try_until_some(move |world| Ok(condition(world.lend(self.entity())?).then_some(())))
    }

    /// As [`Co::fixed_update`].
    #[track_caller]
    pub fn fixed_update(self) -> impl Future<Output = ()> {
        self.at_home(self.inner.fixed_update(), skipbeat_save::SavedCo::fixed_update)
    }

    /// As [`Co::end_of_frame`].
    #[track_caller]
    pub fn end_of_frame(self) -> impl Future<Output = ()> {
        self.at_home(self.inner.end_of_frame(), skipbeat_save::SavedCo::end_of_frame)
    }

    async fn at_home<F: Future<Output = ()>>(self, first: F, again: impl Fn(skipbeat_save::SavedCo<C>) -> F) {
        first.await;
        while adapter::ask(|| self.plain.is_away()) {
            again(self.inner).await;
        }
    }

    /// As [`skipbeat_save::SavedCo::unsaved`], with this entity's [`Co`].
    #[track_caller]
    pub fn unsaved<T: Data>(self, body: impl AsyncFn(Co<C>) -> T) -> impl Future<Output = T> {
        self.inner.unsaved(async move |_| body(self.plain).await)
    }

    /// Like [`unsaved`](Self::unsaved), for a body that uses `?`. It keeps the error as text.
    #[track_caller]
    pub fn try_unsaved<T: Data>(
        self,
        body: impl AsyncFn(Co<C>) -> Result<T, Error>,
    ) -> impl Future<Output = Result<T, Error>> {
        self.inner.try_unsaved(async move |_| body(self.plain).await)
    }
}

/// # Cleanups
impl<C: SaveStore> SavedCo<C> {
    /// As [`Co::defer_component`].
    #[track_caller]
    pub fn defer_component<T>(self, cleanup: impl FnOnce(&mut T) + 'static) -> SavedGuard
    where
        C: Lends<T>,
    {
        adapter::defer(self.inner, self.anchored(self.entity(), |world, entity| _ = world.lend(entity).map(cleanup)))
    }

    /// Makes a cleanup that acts on the entity which has this id when the guard is armed.
    fn anchored(
        self,
        entity: C::Entity,
        cleanup: impl FnOnce(&mut C, C::Entity) + 'static,
    ) -> impl FnOnce(skipbeat::Co<C>) -> Defer + 'static {
        move |co| {
            let anchor = co.with(|world| Anchor::new(world, entity));
            self.plain.defer_anchored(anchor, |world, entity| adapter::unjournalled(|| cleanup(world, entity)))
        }
    }

    /// As [`Co::spawn_scoped`]. The host restores the entity with all the others. If a patched load restarts or cuts
    /// the part that spawned it, it is despawned in the first frame.
    #[track_caller]
    pub fn spawn_scoped<B>(self, bundle: B) -> SavedScopedEntity<C::Entity>
    where
        C: Spawns<B>,
    {
        let Spawned::<C>(entity) = adapter::ask(|| Spawned(self.plain.world(|world| world.spawn_bundle(bundle))));
        let despawn = adapter::defer_despawn(self.inner, C::bits(entity), self.anchored(entity, C::despawn_entity));
        SavedScopedEntity { entity, despawn }
    }
}

/// An entity as data, which a load may map.
struct Spawned<C: World>(C::Entity);

impl<C: World> Serialize for Spawned<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Id(C::bits(self.0)).serialize(serializer)
    }
}

impl<'de, C: SaveStore> Deserialize<'de> for Spawned<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entity = C::entity_from_bits(Id::deserialize(deserializer)?.0);
        entity.map(Self).ok_or_else(|| de::Error::custom("no entity can have this id"))
    }
}

/// A [`ScopedEntity`](crate::ScopedEntity) in a saved body.
#[derive(Debug)]
#[must_use = "the entity is despawned when this guard is dropped, which is now: use `let _guard = ..`, not `let _ = ..`"]
pub struct SavedScopedEntity<E> {
    entity: E,
    despawn: SavedGuard,
}

impl<E: Copy> SavedScopedEntity<E> {
    /// The entity.
    pub fn entity(&self) -> E {
        self.entity
    }

    /// Lets the entity outlive the scope.
    pub fn keep(self) -> E {
        self.despawn.cancel();
        self.entity
    }
}

impl<C: World> From<Co<C>> for SavedCo<C> {
    fn from(plain: Co<C>) -> Self {
        Self { inner: (*plain).into(), plain }
    }
}

impl<C: World> Deref for SavedCo<C> {
    type Target = skipbeat_save::SavedCo<C>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

impl<C: World> Clone for SavedCo<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: World> Copy for SavedCo<C> {}

impl<C: World> fmt::Debug for SavedCo<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedCo").field("entity", &self.plain.entity()).finish_non_exhaustive()
    }
}
