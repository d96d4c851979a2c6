//! What a save format needs of the scheduler. `skipbeat-save` is built on it.
//!
//! The functions that take a scheduler are for between frames. To save, [`carry`] the scheduler; then for each
//! coroutine, [`visit`] it, polling its future [`with_tape`], and [`carry_coroutine`]. To restore, enqueue the
//! coroutines, and do the same with the visit last.

use super::scheduler::Scheduler;
use crate::co::{Co, Task};
use crate::control::Handle;
use crate::engine;
use crate::resume::{self, Gate, Port as _, ambient};
use crate::task::{self, Error, ProblemKind, SkipKind, State, Status, TaskCell};
use crate::time::{Now, Rate};
use std::borrow::Cow;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Waker;

pub use crate::control::SharedReceiver;
pub use crate::control::tape::with_tape;
pub use crate::task::Tape;

/// The scheduler's one value of type `T`, which is made when it is first asked for.
pub fn extension_of<T: Default + 'static, C>(scheduler: &Scheduler<C>) -> Rc<T> {
    scheduler.engine().extension()
}

/// [`extension_of`] the scheduler that is running on this thread, if one is.
pub fn extension<T: Default + 'static>() -> Option<Rc<T>> {
    engine::try_with(|engine| engine.extension())
}

/// Whether the last frame has been ended.
pub fn is_between_frames<C>(scheduler: &Scheduler<C>) -> bool {
    scheduler.driver.is_between_frames()
}

/// All of them in start order, stopped ones included until their cleanups have run.
pub fn coroutines<C>(scheduler: &Scheduler<C>) -> Vec<Handle> {
    scheduler.engine().cells().into_iter().map(Handle::new).collect()
}

/// Saves or restores the clocks and the world skip. Through a restore, coroutines keep their remaining times.
pub fn carry<C>(scheduler: &mut Scheduler<C>, tape: &dyn Tape) {
    scheduler.engine().transfer(tape);
}

/// Saves or restores a coroutine's pause, scale, clock, skip and the beat that it runs to, kept interrupt and children.
pub fn carry_coroutine<C>(scheduler: &mut Scheduler<C>, coroutine: &Handle, tape: &dyn Tape) {
    scheduler.engine().transfer_coroutine(&coroutine.cell, tape);
}

/// Saves or restores what has been asked of a [`Task`] that has not been enqueued.
pub fn carry_task(task: &Handle, tape: &dyn Tape) {
    const REQUESTS: [State; 4] = [State::INTERRUPT, State::SKIP, State::SKIP_WORLD, State::CANCEL_SKIP];
    // Each with its request and its bit. The requests have bits 0 to 3.
    const GOALS: [(SkipKind, State, u64); 2] =
        [(SkipKind::Local, State::SKIP, 4), (SkipKind::World, State::SKIP_WORLD, 5)];
    const MUTED: u64 = 6;

    let cell = &task.cell;
    let mut asked = REQUESTS.iter().rev().fold(0, |asked, request| asked << 1 | u64::from(cell.has(*request)));
    for (kind, request, bit) in GOALS {
        asked |= u64::from(cell.has(request) && cell.goal(kind).is_some()) << bit;
    }
    asked |= u64::from(cell.has(State::MUTED)) << MUTED;
    let [pauses, scale] = cell.read(|notes| Some(notes.rate)).unwrap_or_default().to_words();
    let mut words = [asked, pauses, scale];
    tape.words(&mut words);
    let [asked, rate @ ..] = words;
    let has = |bit: u64| asked >> bit & 1 != 0;
    GOALS.into_iter().for_each(|(kind, _, bit)| engine::transfer_goal(cell, kind, has(bit), tape));
    if tape.is_restoring() {
        cell.write(|notes| notes.rate = Rate::from_words(rate));
        cell.set(State::MUTED, has(MUTED));
        (0..).zip(REQUESTS).filter(|&(bit, _)| has(bit)).for_each(|(_, request)| cell.request(request));
    }
}

/// Polls a coroutine's future once, paused or not, and runs no cleanup. With `reschedule`, the coroutine then waits for
/// what that poll reported.
///
/// # Panics
/// If the future ends or panics.
pub fn visit<C: 'static>(scheduler: &mut Scheduler<C>, context: &mut C, coroutine: &Handle, reschedule: bool) {
    scheduler.driver.for_save(context, |engine| engine.visit(&coroutine.cell, reschedule));
}

/// Has `cleanup` run when the next pass or start begins, as that of a coroutine which the host has stopped does.
#[track_caller]
pub fn defer<C: 'static>(scheduler: &mut Scheduler<C>, context: &mut C, cleanup: impl FnOnce(&mut C) + Send + 'static) {
    let task = Task::new(async |co| {
        let _guard = co.defer(cleanup);
        std::future::pending::<()>().await;
    });
    let handle = task.handle();
    scheduler.launch(context).enqueue(task);
    visit(scheduler, context, &handle, false);
    handle.stop();
}

/// Has `child` stopped with `starter`, which a load has put in the place of the coroutine that started it.
pub fn set_starter<C>(scheduler: &mut Scheduler<C>, child: &Handle, starter: &Handle) {
    scheduler.engine().give_starter(&child.cell, &starter.cell);
}

/// Whether the coroutine goes on when its starter is stopped.
pub fn is_detached(coroutine: &Handle) -> bool {
    coroutine.cell.has(State::DETACHED)
}

/// Has the inspector show `place` as the file and line at which the coroutine was started.
pub fn set_first_started(coroutine: &Handle, place: String) {
    coroutine.cell.write(|notes| notes.first_started_at = Some(Arc::new(place)));
}

/// Runs `poll`, and also gives the coroutines that it has started.
pub fn noting_starts<R>(poll: impl FnOnce() -> R) -> (R, Vec<Handle>) {
    let starts = || ambient::with(|ambient| ambient.events.starts.get());
    let (before, result, mut started) = (starts(), poll(), Vec::new());
    if starts() != before {
        let note = |child: &Arc<TaskCell>| started.push(Handle::new(Arc::clone(child)));
        engine::with(|engine| engine.newest(starts().wrapping_sub(before), note));
    }
    (result, started)
}

/// Whether the running code is a cleanup, or a destructor of a coroutine that has ended.
#[inline]
pub fn is_cleaning() -> bool {
    engine::try_with(|engine| engine.is_cleaning()) == Some(true)
}

/// False if another crate's combinator, which polls only the futures whose wakers have fired, has made `waker`.
pub fn is_own_waker(waker: &Waker) -> bool {
    resume::is_our_waker(waker)
}

/// Has a coroutine resumed in the next update pass.
pub fn resume_later<C>(scheduler: &mut Scheduler<C>, coroutine: &Handle) {
    scheduler.engine().resume_later(&coroutine.cell);
}

/// [`Scheduler::forget_all`] for one coroutine. If it has been stopped, so are its children; otherwise they go on.
/// If it has failed, an error that is yet to be reported never is.
pub fn forget<C>(scheduler: &mut Scheduler<C>, coroutine: &Handle) {
    scheduler.engine().forget_one(&coroutine.cell);
}

/// Whether the coroutine is keeping an interrupt for the end of a section, and so takes no further handler.
pub fn keeps_interrupt<C>(scheduler: &Scheduler<C>, coroutine: &Handle) -> bool {
    scheduler.engine().keeps_interrupt(&coroutine.cell)
}

/// Whether a handler from [`Scheduler::interrupt`] is waiting for the coroutine to end.
pub fn has_handler<C>(scheduler: &Scheduler<C>, coroutine: &Handle) -> bool {
    scheduler.engine().has_handler(&coroutine.cell)
}

/// How a coroutine was started.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Origin {
    /// Its name.
    pub name: Option<Cow<'static, str>>,
    /// Whether it runs through a global pause.
    pub unpausable: bool,
    /// The line.
    pub started_at: &'static Location<'static>,
}

/// How `coroutine` was started.
pub fn origin(coroutine: &Handle) -> Origin {
    let cell = &coroutine.cell;
    let name = cell.read(|notes| notes.name.clone());
    Origin { name, unpausable: cell.has(State::UNPAUSABLE), started_at: cell.started_at }
}

/// The beats that a coroutine is in, as reports show them.
pub fn beats(coroutine: &Handle) -> Vec<String> {
    coroutine.cell.read_beats(|beats| beats.names())
}

/// The label of a coroutine's owner, as reports show it.
pub fn owner_label(coroutine: &Handle) -> Option<String> {
    coroutine.cell.owner()?.describe_label()
}

/// [`Task::fallible`], for a coroutine that counts as started at `line`.
pub fn task<C: 'static, F: Future<Output = Result<(), Error>> + 'static>(
    line: &'static Location<'static>,
    body: impl FnOnce(Co<C>) -> F + Send + 'static,
) -> Task<C> {
    Task::fallible_at(line, body)
}

/// A handle to a coroutine that has ended, with `error` if it failed. `Running` counts as `Stopped`. Those who await it
/// go on only after [`settle`].
pub fn ended(line: &'static Location<'static>, status: Status, error: Option<Error>) -> Handle {
    let cell: Arc<TaskCell> =
        Arc::new(TaskCell::new(State::empty(), line, std::sync::OnceLock::<Arc<task::Mail>>::new()));
    if status == Status::Failed {
        cell.write(|notes| notes.error = error.or_else(|| Some(Error::new("an unknown error"))));
    }
    cell.claim(if status == Status::Running { Status::Stopped } else { status });
    Handle::new(cell)
}

/// Wakes those who await a handle from [`ended`]. It does nothing to one that is running.
pub fn settle(ended: &Handle) {
    if !ended.is_running() {
        ended.cell.announce_end();
    }
}

/// Whether a failed coroutine's error is yet to be reported, because one who awaits it has yet to resume.
pub fn holds_error<C>(scheduler: &Scheduler<C>, failed: &Handle) -> bool {
    scheduler.engine().holds_error(&failed.cell)
}

/// Has a failed coroutine's error reported, unless one who awaits it takes it.
pub fn hold_error<C>(scheduler: &mut Scheduler<C>, failed: &Handle) {
    scheduler.engine().hold_error(&failed.cell);
}

/// The `Co` of whichever coroutine is running when it is used.
pub const fn co<C>() -> Co<C> {
    Co::new()
}

/// Whether an interrupt is waiting for the running code's uninterruptible sections to end.
#[inline]
pub fn is_cutting() -> bool {
    ambient::now_or_outside().interrupt_pending
}

/// Runs `poll` as if an interrupt were, or were not, waiting for its uninterruptible sections to end.
pub fn with_cutting<R>(interrupt_pending: bool, poll: impl FnOnce() -> R) -> R {
    ambient::within(Now { interrupt_pending, ..ambient::now() }, poll)
}

/// Runs `poll` so that a new wait which is ready at once yields to the next frame instead, as one in a long loop does.
pub fn yielding<R>(poll: impl FnOnce() -> R) -> R {
    Gate::closed(poll)
}

/// Reports a [`ProblemKind::Save`] of the running coroutine.
///
/// # Panics
/// Outside a step.
pub fn report(message: String) {
    engine::with(|engine| engine.report(ProblemKind::Save, message));
}
