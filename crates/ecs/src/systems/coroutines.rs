//! Starts the coroutines of new components, and stops those of components that are not where they were.

use super::store::Store;
use super::tracker::{Tracker, Watch};
use crate::components::{Coroutine, CoroutineWatch, NewCoroutine, Ticket};
use crate::context::World;

impl<C: World> Watch for CoroutineWatch<C> {
    #[inline]
    fn is_alive(&self) -> bool {
        self.is_alive()
    }

    fn revoke(&self, ticket: &Ticket) -> bool {
        self.revoke(ticket)
    }
}

/// The runner's view of the `Coroutine` components.
pub(crate) struct Coroutines<C: World> {
    tracker: Tracker<CoroutineWatch<C>>,
    /// Empty between frames, and kept for its memory.
    found: Vec<NewCoroutine<C>>,
}

impl<C: Store> Coroutines<C> {
    pub(crate) fn new() -> Self {
        Self { tracker: Tracker::default(), found: Vec::new() }
    }

    /// Stops the coroutines whose components are deactivated, moved or missing. Returns the new ones, in the order of
    /// their creation.
    pub(crate) fn find(&mut self, world: &mut C) -> &mut Vec<NewCoroutine<C>> {
        let found = &mut self.found;
        let missing = self.tracker.scan(|tracker, scan| {
            let salt = tracker.salt();
            if let Some(count) = count_unchanged(world, salt) {
                return count;
            }
            world.each_coroutine(scan, |entity, coroutine, inactive| {
                let stamp = stamp::<C>(entity, inactive, salt);
                if coroutine.stamp != stamp {
                    coroutine.stamp = stamp;
                    check_in(coroutine, (!inactive).then_some(entity), tracker, found);
                }
            })
        });
        if missing > 0 {
            log::warn!(
                "stopped the coroutines of {missing} `Coroutine` components that are not in this world: they were \
                 removed and kept, or the runner was given another world (use one runner for each world)"
            );
        }
        if let Some((entity, loose)) = world.loose_coroutines() {
            loose.start_on(entity, found);
        }
        found.sort_unstable_by_key(|new| new.serial);
        found
    }

    /// Whether the last search found `coroutine` as it is now, on the active `entity`.
    pub(crate) fn is_unchanged(&self, entity: C::Entity, coroutine: &Coroutine<C>) -> bool {
        coroutine.stamp == stamp::<C>(entity, false, self.tracker.salt())
    }

    /// Forgets where the components were, so that none is reported as missing.
    pub(crate) fn forget(&mut self) {
        self.tracker.start_over(|_| {});
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.tracker.shrink_to_fit();
        self.found.shrink_to_fit();
    }
}

/// # Loading
#[cfg(feature = "save")]
impl<C: Store> Coroutines<C> {
    /// The component's owner, if this runner is running it on `entity`.
    pub(crate) fn owner_on(&self, coroutine: &Coroutine<C>, entity: C::Entity) -> Option<skipbeat::adapter::OwnerRef> {
        let mut state = coroutine.lock();
        (self.tracker.knows(state.ticket().as_ref()) && state.entity() == Some(entity)).then(|| state.owner())?
    }

    /// Counts a component that a load has made as one that this runner started.
    pub(crate) fn adopt(&mut self, coroutine: &Coroutine<C>) {
        self.tracker.check_in(coroutine.lock().ticket(), || coroutine.watch());
    }

    /// Stops now the coroutines of components that are missing or have moved, and starts none.
    pub(crate) fn stop_missing(&mut self, world: &mut C) {
        self.tracker.start_over(|tracker| {
            world.each_coroutine(super::Scan::All, |entity, coroutine, _| {
                let mut state = coroutine.lock();
                let is_known = tracker.check_in(state.ticket(), || coroutine.watch());
                if state.entity().is_some_and(|own| !is_known || own != entity) {
                    state.stop_started();
                }
            });
        });
    }
}

#[inline]
fn stamp<C: World>(entity: C::Entity, inactive: bool, salt: u64) -> u64 {
    C::bits(entity) ^ if inactive { !salt } else { salt }
}

/// The number of components, if none has changed. The usual frame is this one loop, with no branch or call in it.
#[inline(never)]
fn count_unchanged<C: Store>(world: &mut C, salt: u64) -> Option<usize> {
    let all = world.all_coroutines()?;
    let count = all.len();
    let changes = all
        .fold(0, move |changes, (entity, found, inactive)| changes | found.stamp ^ stamp::<C>(entity, inactive, salt));
    (changes == 0).then_some(count)
}

/// `place` is the component's entity, unless that is inactive.
#[cold]
#[inline(never)]
fn check_in<C: World>(
    coroutine: &Coroutine<C>,
    place: Option<C::Entity>,
    tracker: &mut Tracker<CoroutineWatch<C>>,
    found: &mut Vec<NewCoroutine<C>>,
) {
    let mut state = coroutine.lock();
    let known = tracker.check_in(state.ticket(), || coroutine.watch());
    if state.entity().is_some_and(|own| !known || Some(own) != place) {
        if let Some(entity) = place.filter(|_| !state.started(None).is_empty()) {
            log::warn!("stopped a `Coroutine` found on {entity:?}: it was started on another entity or runner");
        }
        state.stop_started();
    }
    if let Some(entity) = place {
        state.start_on(entity, found);
    }
}
