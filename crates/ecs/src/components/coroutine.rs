//! The `Coroutine` component.

use super::slots::{Body, Slot};
use super::state::{CoroutineWatch, First, Locked, State};
use super::ticket::CHANGED;
use crate::co::Co;
use crate::context::World;
use skipbeat::adapter::Resident;
use skipbeat::{Error, Handle};
use std::borrow::Cow;
use std::fmt;

/// A component that owns one or more coroutines.
///
/// They first run in the next update pass that begins after it is inserted. Dropping, replacing, removing or
/// despawning it stops them, and all that they started. Finishing leaves the entity alone.
#[must_use = "a coroutine runs only once it is a component of an entity"]
pub struct Coroutine<C: World> {
    pub(crate) stamp: u64,
    /// `None` only while the component is being taken apart.
    first: Option<First<C>>,
}

impl<C: World> Coroutine<C> {
    /// A coroutine whose output is dropped unseen. For a body that returns a `Result`, use
    /// [`fallible`](Self::fallible); to keep its value, [`returning`](Self::returning).
    #[inline]
    #[track_caller]
    pub fn new<F: Future + Send + 'static>(body: impl FnOnce(Co<C>) -> F + Send + 'static) -> Self {
        Self::of(Resident::new(State::new(), |co| body(Co::new(co))))
    }

    /// A coroutine whose body can use `?`. Its error goes to those who await it, or else is reported.
    #[inline]
    #[track_caller]
    pub fn fallible<F>(body: impl FnOnce(Co<C>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<(), Error>> + Send + 'static,
    {
        Self::of(Resident::fallible(State::new(), |co| body(Co::new(co))))
    }

    /// A coroutine, and the handle through which its value is taken or awaited. The value is dropped with that handle.
    #[track_caller]
    pub fn returning<F>(body: impl FnOnce(Co<C>) -> F + Send + 'static) -> (Self, Handle<F::Output>)
    where
        F: Future<Output: Send> + Send + 'static,
    {
        Self::try_returning(async |co| Ok(body(co).await))
    }

    /// Like [`returning`](Self::returning), for a body that uses `?`. Its error goes to those who await it, or else is
    /// reported.
    #[track_caller]
    pub fn try_returning<T, F>(body: impl FnOnce(Co<C>) -> F + Send + 'static) -> (Self, Handle<T>)
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>> + Send + 'static,
    {
        let (first, handle) = Resident::try_returning(State::new(), |co| body(Co::new(co)));
        (Self::of(first), handle)
    }

    #[inline]
    pub(super) fn of(first: First<C>) -> Self {
        Self { stamp: CHANGED, first: Some(first) }
    }

    /// Puts the newest coroutine in the slot `name`. Added to an entity, it replaces that slot's occupant.
    pub fn named(self, name: impl Into<Cow<'static, str>>) -> Self {
        let name = name.into();
        let replaced = self.lock().slots().name_newest(name);
        replaced.iter().for_each(Handle::stop);
        self
    }

    /// Keeps the newest coroutine running through [`Scheduler::pause_all`](skipbeat::Scheduler::pause_all), as a
    /// pause menu needs.
    pub fn unpausable(self) -> Self {
        self.lock().slots().newest().unpausable = true;
        self
    }

    /// This component with the coroutines of `other` too.
    pub fn and(mut self, other: Self) -> Self {
        self.push(other);
        self
    }

    /// Adds the coroutines of `other`, stopping any here that have the same names.
    pub fn push(&mut self, other: Self) {
        self.stamp = CHANGED;
        for slot in other.into_slots() {
            let replaced = self.lock().slots().push(slot);
            replaced.iter().for_each(Handle::stop);
        }
    }

    /// A handle to the newest coroutine, usable before it first runs.
    pub fn handle(&self) -> Handle {
        self.newest(None).expect("a component always has a slot")
    }

    /// A handle to the latest occupant of the slot `name`.
    pub fn slot(&self, name: &str) -> Option<Handle> {
        self.newest(Some(name))
    }

    /// Whether any of its coroutines has yet to end. Those that they started do not count.
    pub fn is_running(&self) -> bool {
        self.lock().read(None, |slots| slots.iter().rev().any(|slot| slot.handle.is_running()))
    }

    fn newest(&self, name: Option<&str>) -> Option<Handle> {
        self.lock().read(name, |slots| slots.last().map(|slot| slot.handle.clone()))
    }

    /// Those that had started are stopped.
    fn into_slots(mut self) -> impl Iterator<Item = Slot<C>> {
        let mut slots = self.lock().take_slots();
        let mut task = self.first.take().and_then(|first| {
            State::clear(first.data());
            first.into_task()
        });
        for slot in &mut slots {
            if let Some((serial, Body::First)) = slot.unstarted {
                slot.unstarted = task.take().map(|task| (serial, Body::Added(task)));
            }
        }
        slots.into_iter()
    }

    #[inline]
    fn first(&self) -> &First<C> {
        self.first.as_ref().expect("the component is whole")
    }

    #[inline]
    pub(crate) fn lock(&self) -> Locked<'_, C> {
        Locked::of(self.first())
    }

    #[inline]
    pub(crate) fn watch(&self) -> CoroutineWatch<C> {
        CoroutineWatch::of(self.first())
    }

    /// Whether its first coroutine, and all that shared its owner, have ended and been cleaned up.
    pub(super) fn is_spent(&self) -> bool {
        self.first().is_spent()
    }

    /// Whether it was started on `entity`.
    #[inline]
    pub(crate) fn belongs_on(&self, entity: C::Entity) -> bool {
        self.first().label() == Some(&entity) || self.lock().entity() == Some(entity)
    }
}

impl<C: World> Drop for Coroutine<C> {
    #[inline]
    fn drop(&mut self) {
        if let Some(first) = &self.first {
            State::clear(first.data());
        }
    }
}

impl<C: World> fmt::Debug for Coroutine<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |slot: &Slot<C>| (slot.name.clone(), slot.handle.status());
        let slots: Vec<_> = self.lock().read(None, |slots| slots.iter().map(describe).collect());
        f.write_str("Coroutine ")?;
        f.debug_map().entries(slots).finish()
    }
}
