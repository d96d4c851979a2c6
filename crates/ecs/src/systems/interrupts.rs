//! Gives listeners to the `InputInterrupt` components.

use super::coroutines::Coroutines;
use super::presses::{self, Presses};
use super::store::{Scan, Store};
use super::tracker::{Tracker, Watch};
use crate::components::{Few, Order, Rules, Ticket};
use crate::context::World;
use crate::lock::lock;
use skipbeat::Scheduler;
use std::mem;
use std::sync::{Arc, Mutex, Weak};

impl<C: World> Watch for Weak<Mutex<Rules<C>>> {
    fn is_alive(&self) -> bool {
        self.strong_count() > 0
    }

    fn revoke(&self, ticket: &Ticket) -> bool {
        self.upgrade().is_some_and(|rules| {
            let mut rules = lock(&rules);
            rules.ticket.take_if(|held| held == ticket).map(|_| rules.silence()).is_some()
        })
    }
}

/// The runner's view of the `InputInterrupt` components.
pub(crate) struct Interrupts<C: World> {
    tracker: Tracker<Weak<Mutex<Rules<C>>>>,
    /// The entities whose rules need new listeners.
    stale: Vec<C::Entity>,
    pub(crate) presses: Presses<C>,
}

impl<C: Store> Interrupts<C> {
    pub(crate) fn new() -> Self {
        Self { tracker: Tracker::default(), stale: Vec::new(), presses: Presses::new() }
    }

    /// Has the next [`listen`](Self::listen) look again at the coroutines of `entities`.
    pub(crate) fn retarget(&mut self, entities: impl Iterator<Item = C::Entity>) {
        if !self.tracker.is_empty() {
            self.stale.extend(entities);
        }
    }

    /// Gives listeners to the components that are new or have new targets.
    pub(crate) fn listen(&mut self, world: &mut C) {
        let stale = &mut self.stale;
        self.tracker.scan(|tracker, scan| {
            let salt = tracker.salt();
            if let Some(count) = count_unchanged(world, salt) {
                return count;
            }
            world.each_interrupt(scan, |entity, interrupt| {
                let stamp = stamp::<C>(entity, salt);
                if interrupt.stamp != stamp {
                    interrupt.stamp = stamp;
                    if check_in(&interrupt.rules, tracker, scan) {
                        stale.push(entity);
                    }
                }
            })
        });
        // An entity with many new coroutines is listed once for each.
        stale.sort_unstable_by_key(|&entity| C::bits(entity));
        stale.dedup();
        for entity in mem::take(stale) {
            self.listen_on(world, entity);
        }
    }

    fn listen_on(&self, world: &mut C, entity: C::Entity) {
        let parts = world.parts(entity);
        let Some(shared) = parts.interrupt.map(|interrupt| Arc::clone(&interrupt.rules)) else { return };
        let mut rules = lock(&shared);
        let (serial, component) = (rules.serial, Arc::as_ptr(&shared).addr());
        let all: Few<_> =
            rules.list.iter().map(|rule| presses::targets(rule.slot.as_deref(), parts.coroutine)).collect();
        for ((place, rule), targets) in (0..).zip(&mut rules.list).zip(all) {
            let (action, has_slot, handler) = (rule.action, rule.slot.is_some(), rule.handler.clone());
            let order = Order { serial, rule: place, component, entity, action, has_slot, targets, handler };
            // One that still has a target keeps its listener, and so a hold that is under way.
            let old = rule.listener.as_mut().map(|listener| listener.replace(order.clone()));
            if !old.zip(order.targets.first()).is_some_and(|(old, oldest)| old.targets.contains(oldest)) {
                rule.listener = Some(world.as_mut().listen_in_group(&rule.binding, &self.presses.groups, order));
            }
        }
    }

    pub(crate) fn has_presses(&self) -> bool {
        self.presses.groups.has_presses()
    }

    /// Acts on the presses that have come.
    pub(crate) fn fire(&mut self, scheduler: &mut Scheduler<C>, world: &mut C, coroutines: &Coroutines<C>) {
        let has_same_targets =
            |entity, coroutine: &_| self.stale.is_empty() && coroutines.is_unchanged(entity, coroutine);
        self.presses.act(scheduler, world, has_same_targets);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.tracker.shrink_to_fit();
    }
}

/// # Loading
#[cfg(feature = "save")]
impl<C: Store> Interrupts<C> {
    /// Has the component on `entity` listen from now on, as listeners in these `states` did.
    pub(crate) fn resume(
        &mut self,
        world: &mut C,
        entity: C::Entity,
        states: &[skipbeat_input::adapter::ListenerState],
    ) {
        let Some(shared) = world.parts(entity).interrupt.map(|interrupt| Arc::clone(&interrupt.rules)) else { return };
        self.listen_on(world, entity);
        for (rule, state) in lock(&shared).list.iter_mut().zip(states) {
            rule.listener.iter_mut().for_each(|listener| world.as_mut().restore_group_listener(listener, state));
        }
    }

    /// Counts a component that a load is about to put on `entity` as one that is listening.
    pub(crate) fn adopt(&mut self, interrupt: &mut crate::components::InputInterrupt<C>, entity: C::Entity) {
        interrupt.stamp = stamp::<C>(entity, self.tracker.salt());
        check_in(&interrupt.rules, &mut self.tracker, Scan::All);
    }
}

/// Leaving out the generation saves a look-up. An entity that reuses an id is new, so starting its coroutines retargets
/// the component anyway.
#[inline]
fn stamp<C: World>(entity: C::Entity, salt: u64) -> u64 {
    u64::from(C::bits(entity) as u32) ^ salt
}

/// The number of components, if none has changed.
#[inline(never)]
fn count_unchanged<C: Store>(world: &mut C, salt: u64) -> Option<usize> {
    let all = world.all_interrupts()?;
    let count = all.len();
    let changes = all.fold(0, move |changes, (entity, found)| changes | found.stamp ^ stamp::<C>(entity, salt));
    (changes == 0).then_some(count)
}

/// Returns whether the component needs new listeners.
#[cold]
#[inline(never)]
fn check_in<C: World>(shared: &Arc<Mutex<Rules<C>>>, tracker: &mut Tracker<Weak<Mutex<Rules<C>>>>, scan: Scan) -> bool {
    let mut rules = lock(shared);
    let is_stale = !tracker.check_in(&mut rules.ticket, || Arc::downgrade(shared)) || scan == Scan::Changed;
    if is_stale {
        rules.silence();
    }
    is_stale
}
