//! Acts on the presses of the `InputInterrupt` components.

use super::store::{Parts, Store};
use crate::components::{Action, CHANGED, Coroutine, Few, Handler, HandlerAddress, Order, can_take_a_press};
use crate::context::World;
use crate::lock::lock;
use skipbeat::adapter::{OwnerRef, prefetch};
use skipbeat::{Handle, Scheduler};
use skipbeat_input::adapter::{GroupMember, Groups};
use std::borrow::{Borrow, Cow};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::Arc;

/// How many orders go to the scheduler together, while their coroutines are in the cache.
const AT_ONCE: usize = 256;
/// How far ahead of a walk over them memory is prefetched.
const AHEAD: usize = 12;

pub(crate) struct Presses<C: World> {
    #[cfg(feature = "save")]
    pub(crate) kept: super::saved::KeptPresses<C>,
    pub(super) groups: Groups<Order<C>>,
}

impl<C: Store> Presses<C> {
    pub(super) fn new() -> Self {
        Self {
            #[cfg(feature = "save")]
            kept: super::saved::KeptPresses::new(),
            groups: Groups::default(),
        }
    }

    /// Takes the presses, and acts in the order in which the components were made. `has_same_targets` says
    /// of a `Coroutine` that nothing has started in it since the listeners were given their orders.
    pub(super) fn act(
        &mut self,
        scheduler: &mut Scheduler<C>,
        world: &mut C,
        has_same_targets: impl Fn(C::Entity, &Coroutine<C>) -> bool,
    ) {
        #[cfg(feature = "save")]
        self.kept.prune();
        // A skip's handler runs at once, so the first skip and all after it wait until the groups are unlocked.
        let mut later: Vec<Order<C>> = Vec::new();
        self.groups.clone().take_presses(|mut pressed| {
            pressed.sort_unstable_by_key(|order| (order.serial, order.rule));
            let (mut entities, mut orders, mut rest) = (Vec::new(), Vec::new(), pressed.iter());
            for some in pressed.chunks(AT_ONCE) {
                entities.clear();
                entities.extend(some.iter().map(|order| order.entity));
                world.each_parts(&entities, |_, parts| {
                    if let Some(ahead) = rest.as_slice().get(AHEAD) {
                        ahead.prefetch();
                        prefetch(handler_address(ahead));
                    }
                    orders.extend(rest.next().and_then(|order| as_it_stands(order, &parts, &has_same_targets)));
                });
                let at_once =
                    orders.iter().take_while(|order| later.is_empty() && order.action == Action::Interrupt).count();
                self.interrupt(scheduler, &orders[..at_once]);
                later.extend(orders.drain(at_once..).map(Cow::into_owned));
                orders.clear();
            }
        });
        for run in later.chunk_by_mut(|a, b| a.action == Action::Interrupt && b.action == Action::Interrupt) {
            if run[0].action == Action::Interrupt {
                self.interrupt(scheduler, run)
            } else {
                skip(&mut run[0], scheduler, world)
            }
        }
        // If a handler has despawned an entity, this drops that one's handler, with its captures.
        for order in later {
            let entity = order.entity;
            if catch_unwind(AssertUnwindSafe(|| drop(order))).is_err() {
                log::error!("the interrupt handler of {entity:?} panicked as it was dropped");
            }
        }
    }

    /// Gives the scheduler `orders`, as one batch.
    fn interrupt(&mut self, scheduler: &mut Scheduler<C>, orders: &[impl Borrow<Order<C>>]) {
        #[cfg(feature = "save")]
        for Order { entity, targets, handler, .. } in orders.iter().map(Borrow::borrow) {
            self.kept.add(scheduler, *entity, targets, handler.as_ref());
        }
        scheduler.interrupt_each(orders.iter().map(Borrow::borrow).enumerate().map(|(place, order)| {
            // The handlers run much later, in this order.
            let ahead = orders.get(place + AHEAD).map_or(ptr::null(), |ahead| handler_address(ahead.borrow()));
            let (entity, handler) = (order.entity, order.handler.clone());
            let run = move |world: &mut C| {
                prefetch(ahead);
                handler.map_or(Ok(()), |handler| handler.run(world, entity))
            };
            (&order.targets, run)
        }));
    }

    /// Makes again an interrupt that was waiting for a section to end.
    #[cfg(feature = "save")]
    pub(crate) fn interrupt_again(&mut self, scheduler: &mut Scheduler<C>, press: super::KeptPress<C>) {
        let super::KeptPress { entity, targets, handler } = press;
        self.kept.prune();
        self.kept.add(scheduler, entity, &targets, handler.as_ref());
        scheduler.interrupt(&targets, move |world| handler.map_or(Ok(()), |handler| handler.run(world, entity)));
    }
}

fn handler_address<C: World>(order: &Order<C>) -> HandlerAddress {
    order.handler.as_ref().map_or(ptr::null(), Handler::address)
}

/// `order` as its rule is now, with the targets that can take its press, if there are any and its component is among
/// `parts`.
fn as_it_stands<'a, C: World>(
    order: &'a Order<C>,
    parts: &Parts<'_, C>,
    has_same_targets: impl Fn(C::Entity, &Coroutine<C>) -> bool,
) -> Option<Cow<'a, Order<C>>> {
    let found =
        parts.interrupt.filter(|found| Arc::as_ptr(&found.rules).addr() == order.component && !parts.inactive)?;
    // A slot can change its name with nothing started.
    let is_as_given = !order.has_slot && found.stamp != CHANGED && has_same_targets(order.entity, parts.coroutine?);
    if is_as_given && !order.targets.is_empty() && order.targets.iter().all(can_take_a_press) {
        return Some(Cow::Borrowed(order));
    }
    let rule = &lock(&found.rules).list[order.rule as usize];
    let mut targets = targets(rule.slot.as_deref(), parts.coroutine);
    targets.retain(|handle| can_take_a_press(handle));
    let has_targets = !targets.is_empty();
    has_targets.then(|| Cow::Owned(Order { action: rule.action, handler: rule.handler.clone(), targets, ..*order }))
}

/// Takes the handler, so that a panic in its destructor is reported too.
fn skip<C: World>(order: &mut Order<C>, scheduler: &mut Scheduler<C>, world: &mut C) {
    let Order { entity, ref targets, action, .. } = *order;
    targets.iter().for_each(if action == Action::SkipWorld { Handle::skip_world } else { Handle::skip });
    if let Some(handler) = order.handler.take() {
        // As a coroutine, so that a panic or an error in it is contained and reported.
        let launch = scheduler.launch(world).named("skip handler").on_behalf_of(&targets[0]);
        let launch = launch.owner(OwnerRef::new(entity)).unpausable();
        launch.try_start(async move |co| co.with(|world| handler.run(world, entity)));
    }
}

/// The coroutines that a rule with this `slot` is for.
pub(super) fn targets<C: World>(slot: Option<&str>, coroutine: Option<&Coroutine<C>>) -> Few<Handle> {
    coroutine.map(|coroutine| coroutine.lock().started(slot)).unwrap_or_default()
}
