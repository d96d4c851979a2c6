//! How one binding of an `InputInterrupt` listens.

use crate::lock::lock;
use skipbeat::Handle;
use skipbeat_input::adapter::{GroupListener, GroupMember};
use skipbeat_input::{Binding, Input, Listener};
use smallvec::SmallVec;
use std::mem;
use std::sync::{Arc, Mutex};

/// Usually one, which needs no allocation.
pub(crate) type Few<T> = SmallVec<[T; 1]>;

/// The entities whose listeners have presses.
pub(crate) type Pressed<E> = Arc<Mutex<Vec<E>>>;

/// The coroutines that a binding acts on. It listens while one of them can take a press.
pub(crate) struct Targets<E> {
    pub(crate) entity: E,
    pub(crate) handles: Few<Handle>,
}

impl<E: Copy + Send + 'static> GroupMember for Targets<E> {
    type Shared = Mutex<Vec<E>>;

    fn is_active(&self) -> bool {
        self.handles.iter().any(can_take_a_press)
    }

    fn on_press<'a>(pressed: &Mutex<Vec<E>>, members: impl Iterator<Item = &'a Self>) {
        lock(pressed).extend(members.map(|member| member.entity));
    }
}

pub(crate) fn can_take_a_press(handle: &Handle) -> bool {
    handle.is_running() && !handle.is_paused()
}

pub(crate) enum RuleListener<E: Copy + Send + 'static> {
    /// With every other of its runner that has the same binding.
    Grouped(GroupListener<Targets<E>>),
    /// For a binding with a hold or a buffer.
    Alone(Listener, Arc<Mutex<Targets<E>>>),
}

impl<E: Copy + Send + Sync + 'static> RuleListener<E> {
    pub(crate) fn new(input: &mut Input, binding: &Binding, targets: Targets<E>, pressed: &Pressed<E>) -> Self {
        input.listen_in_group(binding, pressed, targets).map(Self::Grouped).unwrap_or_else(|targets| {
            let (entity, targets, pressed) = (targets.entity, Arc::new(Mutex::new(targets)), Arc::clone(pressed));
            let shared = Arc::clone(&targets);
            let is_active = move || lock(&shared).is_active();
            Self::Alone(input.listen_with(binding, is_active, move || lock(&pressed).push(entity)), targets)
        })
    }

    /// Returns the targets before.
    pub(crate) fn retarget(&mut self, targets: Targets<E>) -> Targets<E> {
        match self {
            Self::Grouped(listener) => listener.replace(targets),
            Self::Alone(_, own) => mem::replace(&mut lock(own), targets),
        }
    }

    pub(crate) fn take_press(&mut self) -> bool {
        match self {
            Self::Grouped(listener) => listener.take_press().is_some(),
            Self::Alone(listener, _) => listener.take_press().is_some(),
        }
    }
}

#[cfg(feature = "save")]
impl<E: Copy + Send + 'static> RuleListener<E> {
    pub(crate) fn state(&self) -> skipbeat_input::adapter::ListenerState {
        match self {
            Self::Grouped(listener) => listener.state(),
            Self::Alone(listener, _) => listener.state(),
        }
    }

    pub(crate) fn restore(&mut self, input: &mut Input, state: &skipbeat_input::adapter::ListenerState) {
        match self {
            Self::Grouped(listener) => input.restore_group_listener(listener, state),
            Self::Alone(listener, _) => input.restore_listener(listener, state),
        }
    }
}
