//! Listens for the `InputInterrupt` components, and acts on their presses.

use super::store::{Scan, Store};
use super::tracker::{Tracker, Watch};
use crate::components::{
    Action, Coroutine, Few, Handler, Pressed, Rule, RuleListener, Rules, Targets, Ticket, can_take_a_press,
};
use crate::context::World;
use crate::lock::lock;
use skipbeat::adapter::OwnerRef;
use skipbeat::{Handle, Scheduler};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, Weak};
use std::{mem, vec};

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

/// A press that a rule has taken.
struct Press<C: World> {
    serial: u64,
    entity: C::Entity,
    targets: Few<Handle>,
    action: Action,
    handler: Option<Handler<C>>,
}

/// The runner's view of the `InputInterrupt` components.
pub(crate) struct Interrupts<C: World> {
    tracker: Tracker<Weak<Mutex<Rules<C>>>>,
    /// The entities whose rules need new listeners.
    stale: Vec<C::Entity>,
    pressed: Pressed<C::Entity>,
    #[cfg(feature = "save")]
    pub(crate) kept: super::saved::KeptPresses<C>,
}

impl<C: Store> Interrupts<C> {
    pub(crate) fn new() -> Self {
        Self {
            tracker: Tracker::default(),
            stale: Vec::new(),
            pressed: Arc::default(),
            #[cfg(feature = "save")]
            kept: super::saved::KeptPresses::new(),
        }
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
        let all: Few<_> = rules.list.iter().map(|rule| targets(rule, parts.coroutine)).collect();
        for (rule, handles) in rules.list.iter_mut().zip(all) {
            // One that still has a target keeps its listener, and so a hold that is under way.
            let old =
                rule.listener.as_mut().map(|listener| listener.retarget(Targets { entity, handles: handles.clone() }));
            if !old.zip(handles.first()).is_some_and(|(old, oldest)| old.handles.contains(oldest)) {
                let targets = Targets { entity, handles };
                rule.listener = Some(RuleListener::new(world.as_mut(), &rule.binding, targets, &self.pressed));
            }
        }
    }

    pub(crate) fn has_presses(&self) -> bool {
        !lock(&self.pressed).is_empty()
    }

    /// Acts on the presses that have come, in the order in which the components were made.
    pub(crate) fn fire(&mut self, scheduler: &mut Scheduler<C>, world: &mut C) {
        let pressed = mem::take(&mut *lock(&self.pressed));
        let mut presses = Vec::with_capacity(pressed.len());
        world.each_parts(&pressed, |entity, parts| {
            let Some(mut rules) = parts.interrupt.map(|interrupt| lock(&interrupt.rules)) else { return };
            let serial = rules.serial;
            for rule in &mut rules.list {
                if rule.listener.as_mut().is_some_and(RuleListener::take_press) && !parts.inactive {
                    let mut targets = targets(rule, parts.coroutine);
                    if !targets.iter().all(can_take_a_press) {
                        targets.retain(|handle| can_take_a_press(handle));
                    }
                    if !targets.is_empty() {
                        presses.push(Press {
                            serial,
                            entity,
                            targets,
                            action: rule.action,
                            handler: rule.handler.clone(),
                        });
                    }
                }
            }
        });
        presses.sort_by_key(|press| press.serial);
        let mut presses = presses.into_iter();
        while presses.len() > 0 {
            let interrupts = presses.as_slice().iter().take_while(|press| press.action == Action::Interrupt).count();
            self.interrupt_all(scheduler, &mut presses, interrupts);
            presses.next().into_iter().for_each(|press| press.skip(scheduler, world));
        }
    }

    /// Gives the scheduler the next `count` of `presses`, as one batch.
    fn interrupt_all(&mut self, scheduler: &mut Scheduler<C>, presses: &mut vec::IntoIter<Press<C>>, count: usize) {
        #[cfg(feature = "save")]
        for press in &presses.as_slice()[..count] {
            self.kept.add(scheduler, press.entity, &press.targets, press.handler.as_ref());
        }
        let (mut batch, mut last) = (presses.take(count), None);
        while batch.len() > 0 {
            let interrupts = batch.by_ref().map(|Press { entity, targets, handler, .. }| {
                last = Some(entity);
                (targets, move |world: &mut C| handler.map_or(Ok(()), |handler| handler.run(world, entity)))
            });
            // If an earlier handler has despawned an entity, this drops that one's handler, with its captures.
            if let (Err(_), Some(entity)) =
                (catch_unwind(AssertUnwindSafe(|| scheduler.interrupt_each(interrupts))), last)
            {
                log::error!("the interrupt handler of {entity:?} panicked as it was dropped");
            }
        }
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
            rule.listener.iter_mut().for_each(|listener| listener.restore(world.as_mut(), state));
        }
        super::saved::dedup_if_nearly_full::<C>(&mut lock(&self.pressed));
    }

    /// Counts a component that a load is about to put on `entity` as one that is listening.
    pub(crate) fn adopt(&mut self, interrupt: &mut crate::components::InputInterrupt<C>, entity: C::Entity) {
        interrupt.stamp = stamp::<C>(entity, self.tracker.salt());
        check_in(&interrupt.rules, &mut self.tracker, Scan::All);
    }

    /// Makes again an interrupt that was waiting for a section to end.
    pub(crate) fn interrupt(&mut self, scheduler: &mut Scheduler<C>, _: &mut C, kept: super::KeptPress<C>) {
        let super::KeptPress { entity, targets, handler } = kept;
        let press = Press { serial: 0, entity, targets, action: Action::Interrupt, handler };
        self.interrupt_all(scheduler, &mut vec![press].into_iter(), 1);
    }
}

impl<C: World> Press<C> {
    fn skip(self, scheduler: &mut Scheduler<C>, world: &mut C) {
        let Self { entity, targets, action, handler, .. } = self;
        targets.iter().for_each(if action == Action::SkipWorld { Handle::skip_world } else { Handle::skip });
        if let Some(handler) = handler {
            // As a coroutine, so that a panic or an error in it is contained and reported.
            let launch = scheduler.launch(world).named("skip handler").on_behalf_of(&targets[0]);
            let launch = launch.owner(OwnerRef::new(entity)).unpausable();
            launch.try_start(async move |co| co.with(|world| handler.run(world, entity)));
        }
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

fn targets<C: World>(rule: &Rule<C>, coroutine: Option<&Coroutine<C>>) -> Few<Handle> {
    coroutine.map(|coroutine| coroutine.lock().started(rule.slot.as_deref())).unwrap_or_default()
}
