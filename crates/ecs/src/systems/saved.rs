//! The interrupts whose handlers a save must keep.

use crate::components::{Few, Handler};
use crate::context::World;
use skipbeat::adapter::saving;
use skipbeat::{Handle, Scheduler};

/// One press, with the coroutines that have a share in its handler.
pub(crate) struct KeptPress<C: World> {
    pub(crate) entity: C::Entity,
    pub(crate) targets: Few<Handle>,
    pub(crate) handler: Option<Handler<C>>,
}

/// The scheduler holds a handler as a closure, which cannot be named, so the runner remembers whose it is.
pub(crate) struct KeptPresses<C: World> {
    /// `None` until a body is registered, so that a game which saves nothing remembers nothing.
    presses: Option<Vec<KeptPress<C>>>,
    /// How many the last pruning left.
    left: usize,
}

impl<C: World> KeptPresses<C> {
    pub(crate) fn new() -> Self {
        Self { presses: None, left: 0 }
    }

    pub(crate) fn begin(&mut self) {
        self.presses.get_or_insert_default();
    }

    /// Drops those whose targets have all ended, if there may be many. That can run a user's destructors.
    pub(crate) fn prune(&mut self) {
        if let Some(presses) = self.presses.as_mut().filter(|presses| presses.len() > 2 * self.left) {
            presses.retain(|press| press.targets.iter().any(Handle::is_running));
            self.left = presses.len();
        }
    }

    /// Call it before the scheduler is given the interrupt.
    #[inline]
    pub(crate) fn add(
        &mut self,
        scheduler: &Scheduler<C>,
        entity: C::Entity,
        targets: &[Handle],
        handler: Option<&Handler<C>>,
    ) {
        let Some(presses) = &mut self.presses else { return };
        let targets = targets.iter().filter(|target| !saving::keeps_interrupt(scheduler, target)).cloned().collect();
        presses.push(KeptPress { entity, targets, handler: handler.cloned() });
    }

    /// Those whose handlers have yet to run, each with the targets that it waits for. One that a target has called off
    /// by ending in another way has no handler.
    pub(crate) fn pending(&self, scheduler: &Scheduler<C>) -> impl Iterator<Item = KeptPress<C>> {
        self.presses.iter().flatten().filter_map(|KeptPress { entity, targets, handler }| {
            let is_called_off =
                |target: &Handle| !target.is_running() && target.status() != skipbeat::Status::Interrupted;
            let handler = handler.clone().filter(|_| !targets.iter().any(is_called_off));
            let targets: Few<_> =
                targets.iter().filter(|target| saving::has_handler(scheduler, target)).cloned().collect();
            (!targets.is_empty()).then_some(KeptPress { entity: *entity, targets, handler })
        })
    }
}

/// For a list that a frame empties, and that loads with no frame between them must not make ever longer.
pub(super) fn dedup_if_nearly_full<C: World>(entities: &mut Vec<C::Entity>) {
    if 4 * entities.len() > 3 * entities.capacity() {
        entities.sort_unstable_by_key(|&entity| C::bits(entity));
        entities.dedup();
        entities.reserve(entities.len());
    }
}
