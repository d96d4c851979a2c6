//! What one binding of an `InputInterrupt` does on a press.

use super::handler::Handler;
use crate::context::World;
use skipbeat::Handle;
use skipbeat::adapter::prefetch_coroutine;
use skipbeat_input::adapter::GroupMember;
use smallvec::SmallVec;

/// Usually one, which needs no allocation.
pub(crate) type Few<T> = SmallVec<[T; 1]>;

/// The order is part of the save format.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Action {
    Interrupt,
    Skip,
    SkipWorld,
}

/// A listener's standing order. It holds all that a press needs, so that one for many entities need not lock each
/// component. It listens while one of its targets can take a press.
pub(crate) struct Order<C: World> {
    /// The component's place in the order of creation.
    pub(crate) serial: u64,
    /// The rule's place in the component.
    pub(crate) rule: u32,
    /// The address of the component's rules, which outlive the listener.
    pub(crate) component: usize,
    pub(crate) entity: C::Entity,
    pub(crate) action: Action,
    pub(crate) has_slot: bool,
    /// Those that were running when the runner last looked.
    pub(crate) targets: Few<Handle>,
    pub(crate) handler: Option<Handler<C>>,
}

impl<C: World> Clone for Order<C> {
    fn clone(&self) -> Self {
        Self { targets: self.targets.clone(), handler: self.handler.clone(), ..*self }
    }
}

impl<C: World> GroupMember for Order<C> {
    fn is_active(&self) -> bool {
        self.targets.iter().any(can_take_a_press)
    }

    fn prefetch(&self) {
        self.targets.iter().for_each(prefetch_coroutine);
    }
}

pub(crate) fn can_take_a_press(handle: &Handle) -> bool {
    handle.is_running() && !handle.is_paused()
}
