//! A task, its owner and an adapter's data, in one allocation.

use super::context::Co;
use super::deliver;
use super::task::{Task, drop_unstarted, muted_if_skipping};
use crate::control::{Handle, OwnerRef};
use crate::engine::body::SendBody;
use crate::engine::{Engine, Options};
use crate::task::{Error, Home, Label, Mail, State, TaskCell, lock};
use std::any::Any;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::panic::Location;
use std::sync::{Arc, Mutex, OnceLock, Weak};

/// What an ECS adapter keeps in a component: a [`Task`] that is also an [`Owner`](crate::Owner) with the label `L`,
/// and has room for the adapter's data `D`. It is one pointer to one allocation.
///
/// It owns its own coroutine, what that starts, and any task that is given its [`owner`](Self::owner). Dropping it
/// stops them all, and runs no cleanups.
#[must_use = "dropping a resident stops its coroutines"]
pub struct Resident<C, L: Any + Debug + Send + Sync, D: Send + Sync + 'static> {
    cell: Arc<TaskCell<ResidentHome<L, D>>>,
    context: PhantomData<Co<C>>,
}

/// Refers to a [`Resident`] without keeping it.
pub struct Watch<L, D>(Weak<TaskCell<ResidentHome<L, D>>>);

/// In this order, so that the inbox lies beside the state.
#[repr(C)]
struct ResidentHome<L, D> {
    /// Set as it is enqueued. There is no label if it was made a plain task first.
    address: OnceLock<(Arc<Mail>, Option<L>)>,
    body: Mutex<Option<SendBody>>,
    data: D,
}

impl<L, D> ResidentHome<L, D> {
    fn own_label(&self) -> Option<&L> {
        self.address.get()?.1.as_ref()
    }
}

impl<L: Label, D: Send + Sync> Home for ResidentHome<L, D> {
    fn inbox(&self) -> Option<&Mail> {
        Some(&self.address.get()?.0)
    }

    fn move_in(&self, inbox: &Arc<Mail>) {
        self.address.get_or_init(|| (Arc::clone(inbox), None));
    }

    fn label(&self) -> Option<&dyn Label> {
        Some(self.own_label()?)
    }
}

impl<C: 'static, L: Any + Debug + Send + Sync, D: Send + Sync + 'static> Resident<C, L, D> {
    /// As [`Task::new`].
    #[track_caller]
    pub fn new<F: Future + 'static>(data: D, body: impl FnOnce(Co<C>) -> F + Send + 'static) -> Self {
        Self::boxed(data, deliver::nothing_of(|| body(Co::new())))
    }

    /// As [`Task::fallible`].
    #[track_caller]
    pub fn fallible<F>(data: D, body: impl FnOnce(Co<C>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<(), Error>> + 'static,
    {
        Self::boxed(data, deliver::result_of(|| body(Co::new())))
    }

    /// A [fallible](Self::fallible) one, and the handle that can take its value.
    #[track_caller]
    pub fn try_returning<T, F>(data: D, body: impl FnOnce(Co<C>) -> F + Send + 'static) -> (Self, Handle<T>)
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>> + 'static,
    {
        let resident = Self::boxed(data, deliver::result_of(|| body(Co::new())));
        let handle = Handle::new(resident.erased());
        (resident, handle)
    }

    #[track_caller]
    fn boxed(data: D, body: SendBody) -> Self {
        let home = ResidentHome { address: OnceLock::new(), body: Mutex::new(Some(body)), data };
        let state = State::OWNS_ITSELF | muted_if_skipping();
        Self { cell: Arc::new(TaskCell::new(state, Location::caller(), home)), context: PhantomData }
    }
}

impl<C, L: Any + Debug + Send + Sync, D: Send + Sync + 'static> Resident<C, L, D> {
    /// The adapter's data.
    pub fn data(&self) -> &D {
        &self.cell.home.data
    }

    /// The label that it was [enqueued](crate::Launch::enqueue_watched) with.
    pub fn label(&self) -> Option<&L> {
        self.cell.home.own_label()
    }

    /// A handle to its own coroutine, usable before that starts.
    pub fn handle(&self) -> Handle {
        Handle::new(self.erased())
    }

    /// It, as an owner.
    pub fn owner(&self) -> OwnerRef {
        OwnerRef(self.erased())
    }

    /// Whether its coroutine and all that it owns have ended and been cleaned up, so that dropping it stops nothing.
    pub fn is_spent(&self) -> bool {
        self.cell.has(State::CLEANED_UP) && !self.cell.has_members()
    }

    /// A reference to it that does not keep it.
    pub fn watch(&self) -> Watch<L, D> {
        Watch(Arc::downgrade(&self.cell))
    }

    /// Its coroutine as a task with no owner, and the same handle. If it has been enqueued, it is only dropped.
    pub fn into_task(self) -> Option<Task<C>> {
        let body = lock(&self.cell.home.body).take()?;
        self.cell.unmark(State::OWNS_ITSELF);
        Some(Task::from_parts(self.erased(), body))
    }

    fn erased(&self) -> Arc<TaskCell> {
        Arc::<TaskCell<ResidentHome<L, D>>>::clone(&self.cell)
    }
}

impl<C, L: Any + Debug + Send + Sync, D: Send + Sync + 'static> Drop for Resident<C, L, D> {
    fn drop(&mut self) {
        let before = self.cell.mark(State::DISSOLVED | State::DROPPED);
        if before.contains(State::HAS_MEMBERS) || before.is_running() {
            self.owner().dissolve();
        }
        let unstarted = (!before.contains(State::ADOPTED)).then(|| lock(&self.cell.home.body).take()).flatten();
        if let Some(body) = unstarted {
            drop_unstarted(body, &self.erased());
        }
    }
}

impl<L: Any + Debug + Send + Sync, D: Send + Sync + 'static> Watch<L, D> {
    /// Shows `visit` the resident's label, its data and it as an owner, unless it has been dropped.
    pub fn visit<R>(&self, visit: impl FnOnce(Option<&L>, &D, OwnerRef) -> R) -> Option<R> {
        let cell = self.0.upgrade().filter(|cell| !cell.has(State::DROPPED))?;
        Some(visit(cell.home.own_label(), &cell.home.data, OwnerRef(Arc::<TaskCell<ResidentHome<L, D>>>::clone(&cell))))
    }

    /// Whether the resident has yet to be dropped.
    pub fn is_alive(&self) -> bool {
        self.0.upgrade().is_some_and(|cell| !cell.has(State::DROPPED))
    }

    #[inline]
    pub(super) fn enqueue(&self, engine: &Engine, label: L, options: Options) {
        let Some(cell) = self.0.upgrade() else { return };
        let Some(body) = lock(&cell.home.body).take() else { return };
        cell.home.address.get_or_init(|| (Arc::clone(&engine.inbox), Some(label)));
        engine.enqueue(cell, body, options);
    }
}

impl<L, D> Clone for Watch<L, D> {
    fn clone(&self) -> Self {
        Self(Weak::clone(&self.0))
    }
}

impl<C, L: Any + Debug + Send + Sync, D: Send + Sync + 'static> Debug for Resident<C, L, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resident").field("label", &self.label()).field("made_at", &self.cell.started_at).finish()
    }
}

impl<L, D> Debug for Watch<L, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}
