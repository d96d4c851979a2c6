//! A coroutine that is made before any scheduler has it.

use super::context::Co;
use super::deliver;
use crate::control::Handle;
use crate::engine::body::SendBody;
use crate::engine::{self, Engine, Options};
use crate::resume::ambient;
use crate::task::{self, Error, Home, Mail, Problem, ProblemKind, State, TaskCell};
use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A coroutine that no scheduler has yet, for ECS adapters: it is `Send` and `Sync`, so it fits in a component, and
/// it already has a handle.
///
/// Start it with [`Launch::enqueue`](crate::Launch::enqueue). Dropped before that, it counts as stopped.
#[must_use = "a task does nothing until you pass it to `Launch::enqueue`"]
pub struct Task<C> {
    cell: Arc<TaskCell>,
    /// The lock is never taken: it makes the body `Sync`.
    body: Mutex<Option<SendBody>>,
    context: PhantomData<Co<C>>,
}

impl Home for OnceLock<Arc<Mail>> {
    fn inbox(&self) -> Option<&Mail> {
        self.get().map(Arc::as_ref)
    }

    fn move_in(&self, inbox: &Arc<Mail>) {
        self.get_or_init(|| Arc::clone(inbox));
    }
}

impl<C: 'static> Task<C> {
    /// A task whose output is dropped unseen.
    #[track_caller]
    pub fn new<F: Future + 'static>(body: impl FnOnce(Co<C>) -> F + Send + 'static) -> Self {
        Self::boxed(Location::caller(), deliver::nothing_of(|| body(Co::new())))
    }

    /// A task whose error goes to those who await it, or else is reported.
    #[track_caller]
    pub fn fallible<F>(body: impl FnOnce(Co<C>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<(), Error>> + 'static,
    {
        Self::fallible_at(Location::caller(), body)
    }

    fn boxed(site: task::Site, body: SendBody) -> Self {
        let home: OnceLock<Arc<Mail>> = OnceLock::new();
        Self::from_parts(Arc::new(TaskCell::new(muted_if_skipping(), site, home)), body)
    }

    pub(crate) fn fallible_at<F>(site: task::Site, body: impl FnOnce(Co<C>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<(), Error>> + 'static,
    {
        Self::boxed(site, deliver::result_of(|| body(Co::new())))
    }

    /// A handle to the coroutine, usable before it starts.
    pub fn handle(&self) -> Handle {
        Handle::new(Arc::clone(&self.cell))
    }
}

impl<C> Task<C> {
    pub(super) fn from_parts(cell: Arc<TaskCell>, body: SendBody) -> Self {
        Self { cell, body: Mutex::new(Some(body)), context: PhantomData }
    }

    pub(super) fn enqueue(mut self, engine: &Engine, options: Options) {
        if let Some(body) = self.take_body() {
            self.cell.home.move_in(&engine.inbox);
            engine.enqueue(Arc::clone(&self.cell), body, options);
        }
    }

    fn take_body(&mut self) -> Option<SendBody> {
        self.body.get_mut().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl<C> Drop for Task<C> {
    fn drop(&mut self) {
        if let Some(body) = self.take_body() {
            self.cell.stop();
            ambient::note_cleanup_due();
            drop_unstarted(body, &self.cell);
        }
    }
}

/// The mark for a coroutine that the running code makes, whose first resume a local skip mutes.
#[inline]
pub(super) fn muted_if_skipping() -> State {
    if ambient::is_muted() { State::MUTED } else { State::empty() }
}

/// An ECS drops components with its world borrowed, where a panic can leave that broken.
pub(super) fn drop_unstarted(body: SendBody, cell: &Arc<TaskCell>) {
    if let Err(message) = task::catch(|| drop(body)) {
        let problem = Problem::new(ProblemKind::CleanupPanic, message, cell);
        if engine::try_with(|engine| engine.problems.push(problem.clone(), None)).is_none() {
            log::error!("{problem}");
        }
    }
}

impl<C> fmt::Debug for Task<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").field("made_at", &self.cell.started_at).finish_non_exhaustive()
    }
}
