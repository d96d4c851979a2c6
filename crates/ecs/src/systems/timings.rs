//! Carries `Paused` and `TimeScale` to the owners of the coroutines beside them.

use super::store::Store;
use crate::components::{CHANGED, Coroutine, Timing};
use crate::context::World;

/// A component's stamp, and the timing that it was given.
#[derive(Clone, Copy)]
struct Seen(u64, u64);

impl Seen {
    /// Matches no component, not even a new one.
    const NONE: Self = Self(CHANGED, u64::MAX);

    fn of<C: World>(coroutine: &Coroutine<C>, timing: Timing) -> Self {
        if coroutine.stamp == CHANGED { Self::NONE } else { Self(coroutine.stamp, timing.bits()) }
    }

    /// Zero if they match.
    #[inline]
    fn difference<C: World>(seen: Option<&Self>, coroutine: &Coroutine<C>, timing: Timing) -> u64 {
        let seen = seen.unwrap_or(&Self::NONE);
        seen.0 ^ coroutine.stamp | seen.1 ^ timing.bits()
    }
}

/// Remembers the last scan, so that an unchanged component costs one comparison.
pub(crate) struct Timings<C: World> {
    seen: Vec<Seen>,
    /// The entity of each in `seen`.
    entities: Vec<C::Entity>,
    /// Entities that may have lost both components, and whose `Coroutine`s have yet to be told.
    to_refresh: Vec<C::Entity>,
}

impl<C: Store> Timings<C> {
    pub(crate) fn new() -> Self {
        Self { seen: Vec::new(), entities: Vec::new(), to_refresh: Vec::new() }
    }

    pub(crate) fn apply(&mut self, world: &mut C) {
        if !Self::is_unchanged(world, &self.seen) {
            self.scan(world);
        }
        self.to_refresh.retain(|&entity| !Self::refresh(world, entity));
    }

    /// The usual frame is this one loop, with no call in it.
    #[inline(never)]
    fn is_unchanged(world: &mut C, seen: &[Seen]) -> bool {
        let (count, changes) = world.timed().fold((0, 0), move |(count, changes), (_, coroutine, timing)| {
            (count + 1, changes | Seen::difference(seen.get(count), coroutine, timing))
        });
        changes == 0 && count == seen.len()
    }

    fn scan(&mut self, world: &mut C) {
        let mut count = 0;
        for (entity, coroutine, timing) in world.timed() {
            if Seen::difference(self.seen.get(count), coroutine, timing) != 0 {
                self.change(count, entity, coroutine, timing);
            }
            count += 1;
        }
        self.seen.truncate(count);
        self.to_refresh.extend(self.entities.drain(count..));
    }

    #[cold]
    fn change(&mut self, position: usize, entity: C::Entity, coroutine: &Coroutine<C>, timing: Timing) {
        debug_assert!(position <= self.seen.len() && self.seen.len() == self.entities.len());
        coroutine.lock().set_timing(timing);
        if position == self.seen.len() {
            self.seen.push(Seen::of(coroutine, timing));
            return self.entities.push(entity);
        }
        self.seen[position] = Seen::of(coroutine, timing);
        if self.entities[position] != entity {
            self.to_refresh.push(std::mem::replace(&mut self.entities[position], entity));
        }
    }

    /// Returns false if the entity has no `Coroutine`, which it may yet get back.
    fn refresh(world: &mut C, entity: C::Entity) -> bool {
        let parts = world.parts(entity);
        parts.coroutine.map(|coroutine| coroutine.lock().set_timing(parts.timing)).is_some()
    }

    /// Like [`apply`](Self::apply), just after the search that found new coroutines on `arrived`.
    pub(crate) fn apply_after_search(
        &mut self,
        world: &mut C,
        may_have_changed: bool,
        arrived: impl ExactSizeIterator<Item = C::Entity>,
    ) {
        if may_have_changed || arrived.len() > 0 {
            self.apply(world);
        }
        // Those still listed have no component, and the search has stopped their coroutines.
        self.to_refresh.clear();
        // A component that replaces another gets the same stamp, so the scan cannot tell that it is new.
        if !self.seen.is_empty() {
            arrived.for_each(|entity| _ = Self::refresh(world, entity));
        }
    }

    /// Gives an owner the timing that it had at a save, which its entity's components may not have any more.
    #[cfg(feature = "save")]
    pub(crate) fn set_until_next_scan(&mut self, world: &mut C, entity: C::Entity, timing: Timing) {
        world.parts(entity).coroutine.into_iter().for_each(|coroutine| coroutine.lock().set_timing(timing));
        super::saved::dedup_if_nearly_full::<C>(&mut self.to_refresh);
        self.to_refresh.push(entity);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.seen.shrink_to_fit();
        self.entities.shrink_to_fit();
        self.to_refresh.shrink_to_fit();
    }
}
