//! The state of the resume in progress on this thread, which waits and wrappers read at any depth.

use super::leaf::Leaf;
use super::loan::{self, Loan};
use super::port::Port;
use super::reading::Reading;
use super::report::{Before, Report};
use crate::time::{Now, Phase, Remainder};
use std::cell::Cell;

/// How many waits may be ready on their first poll, in one resume, before the next is made to yield.
pub(super) const READY_LIMIT: u32 = 1_024;

/// What one resume has used of its limits.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    pub(super) ready_waits: u32,
    pub(super) virtual_frames: u32,
}

/// Counts of things that happened, which a wrapper compares from before to after it polls its body.
#[derive(Clone)]
pub(crate) struct Events {
    pub(crate) starts: Counter,
    pub(crate) self_wakes: Counter,
    pub(crate) clock_changes: Counter,
    /// Of any coroutine, by an input or an outside future.
    pub(crate) wakes: Counter,
}

#[derive(Clone)]
pub(crate) struct Counter(Cell<u32>);

impl Counter {
    pub(crate) fn get(&self) -> u32 {
        self.0.get()
    }

    pub(crate) fn count(&self) {
        self.0.set(self.get().wrapping_add(1));
    }
}

/// One thread-local, so that a body finds its address once.
pub(crate) struct Ambient {
    loan: Loan,
    pub(crate) report: Report,
    pub(crate) reading: Reading,
    pub(crate) events: Events,
    pub(super) spent: Cell<Spent>,
    pub(super) remainder: Cell<Remainder>,
    /// Something was stopped or dropped on this thread whose cleanups have yet to run.
    pub(crate) cleanup_is_due: Cell<bool>,
    /// The running coroutine's skips end in this resume.
    pub(crate) cancels_skips: Cell<bool>,
    /// They end because the beat that one runs to has begun, so the rest of this resume is not being skipped.
    pub(crate) reached_goal: Cell<bool>,
    /// This poll only saves or restores the state of pending futures.
    pub(crate) taping: Cell<bool>,
    /// The address of the wait that has offered to [sleep](super::sleep) in this poll of a branch, or 0. It is
    /// `usize::MAX` after a loan, which may be a hand-written wait checking a condition.
    pub(super) sleep_offer: Cell<usize>,
    /// From a branch that wakes on another clock to its timer: the last game time that it slept through, or 0.
    pub(super) slept_until: Cell<u64>,
    last_id: Cell<u64>,
}

impl Ambient {
    /// For the end of a resume.
    pub(crate) fn forget_cancel(&self) {
        self.cancels_skips.set(false);
        self.reached_goal.set(false);
    }
}

thread_local! {
    static AMBIENT: Ambient = const {
        Ambient {
            loan: Loan::none(),
            report: Report::empty(),
            reading: Reading::outside(),
            events: Events {
                starts: Counter(Cell::new(0)),
                self_wakes: Counter(Cell::new(0)),
                clock_changes: Counter(Cell::new(0)),
                wakes: Counter(Cell::new(0)),
            },
            spent: Cell::new(Spent { ready_waits: 0, virtual_frames: 0 }),
            remainder: Cell::new(Remainder::NotKept),
            cleanup_is_due: Cell::new(false),
            cancels_skips: Cell::new(false),
            reached_goal: Cell::new(false),
            taping: Cell::new(false),
            sleep_offer: Cell::new(0),
            slept_until: Cell::new(0),
            last_id: Cell::new(0),
        }
    };
}

#[inline(always)]
pub(crate) fn with<R>(read: impl FnOnce(&Ambient) -> R) -> R {
    loan::with_local(&AMBIENT, read)
}

/// Runs its closure when dropped, so also on unwinding.
pub(crate) struct Finally<F: FnMut()>(pub(crate) F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

/// Runs a scheduler's work, keeping it apart from the coroutine that may be stepping that scheduler.
#[inline]
pub(crate) fn enter<C: 'static, R>(
    engine: &(dyn Port + 'static),
    context: &mut C,
    now: Now,
    run: impl FnOnce() -> R,
) -> R {
    with(|ambient| {
        let mut nested = (ambient.reading.now().phase != Phase::Outside).then(|| Outer::set_aside(ambient));
        ambient.reading.set(now);
        let _leave = Finally(|| match nested.take() {
            Some(outer) => outer.restore(ambient),
            None => ambient.reading.set(Now { phase: Phase::Outside, frame_id: 0, ..ambient.reading.now() }),
        });
        ambient.loan.enter(engine, context, run)
    })
}

/// The state of a coroutine while it steps a scheduler of its own.
struct Outer {
    reading: Reading,
    events: Events,
    spent: Spent,
    remainder: Remainder,
    cancels_skips: bool,
    reached_goal: bool,
    taping: bool,
    report: Before,
    leaves: Vec<Leaf>,
}

impl Outer {
    fn set_aside(ambient: &Ambient) -> Box<Self> {
        let outer = Self {
            reading: ambient.reading.clone(),
            events: ambient.events.clone(),
            spent: ambient.spent.get(),
            remainder: ambient.remainder.replace(Remainder::NotKept),
            cancels_skips: ambient.cancels_skips.take(),
            reached_goal: ambient.reached_goal.take(),
            taping: ambient.taping.take(),
            report: ambient.report.open(),
            leaves: ambient.report.leaves(0).collect(),
        };
        ambient.reading.set_stopped(false);
        ambient.report.clear();
        Box::new(outer)
    }

    fn restore(&self, ambient: &Ambient) {
        ambient.reading.restore(&self.reading);
        ambient.events.starts.0.set(self.events.starts.get());
        ambient.events.self_wakes.0.set(self.events.self_wakes.get());
        ambient.spent.set(self.spent);
        ambient.remainder.set(self.remainder);
        ambient.cancels_skips.set(self.cancels_skips);
        ambient.reached_goal.set(self.reached_goal);
        ambient.taping.set(self.taping);
        ambient.cleanup_is_due.set(true);
        ambient.report.clear();
        ambient.report.close(self.report);
        self.leaves.iter().for_each(|&leaf| ambient.report.push(leaf));
    }
}

#[inline]
#[track_caller]
pub(crate) fn with_context<C: 'static, R>(use_context: impl FnOnce(&mut C) -> R) -> R {
    with(|ambient| ambient.sleep_offer.set(usize::MAX));
    match with(|ambient| ambient.loan.with_context(use_context)) {
        Ok(result) => result,
        Err(refusal) => loan::refuse::<C>(refusal),
    }
}

#[inline]
pub(crate) fn context_is_free() -> bool {
    with(|ambient| ambient.loan.context_is_free())
}

/// Calls `use_port` with the engine that is running on this thread, if one is.
#[inline]
pub(crate) fn try_port<R>(use_port: impl FnOnce(&dyn Port) -> R) -> Option<R> {
    with(|ambient| ambient.loan.engine.try_with(|port| use_port(port)))
}

#[inline]
#[track_caller]
pub(crate) fn now() -> Now {
    let now = now_or_outside();
    if now.phase == Phase::Outside {
        loan::outside_step();
    }
    now
}

/// [`now`] without the check, for a wait whose report will make it.
#[inline]
pub(crate) fn now_or_outside() -> Now {
    with(|ambient| ambient.reading.now())
}

/// Runs `run` with `now` as the clock.
#[inline]
pub(crate) fn within<R>(now: Now, run: impl FnOnce() -> R) -> R {
    let outer = now_or_outside();
    with(|ambient| ambient.reading.set(now));
    let _restore = Finally(|| with(|ambient| ambient.reading.set(outer)));
    run()
}

#[inline]
pub(crate) fn is_update_after(frame: u64) -> bool {
    with(|ambient| ambient.reading.is_update_after(frame))
}

#[inline]
pub(crate) fn is_stopped() -> bool {
    with(|ambient| ambient.reading.is_stopped())
}

/// Whether the running code is being skipped, by either skip.
#[inline]
pub(crate) fn is_skipping() -> bool {
    with(|ambient| ambient.reading.now().skipping && !ambient.reached_goal.get())
}

/// Whether a local skip mutes the running code, and so what that starts.
#[inline]
pub(crate) fn is_muted() -> bool {
    with(|ambient| ambient.reading.now().muted && !ambient.cancels_skips.get())
}

#[inline]
pub(crate) fn is_taping() -> bool {
    with(|ambient| ambient.taping.get())
}

#[inline]
pub(crate) fn fresh_id() -> u64 {
    with(|ambient| ambient.last_id.replace(ambient.last_id.get() + 1) + 1)
}

#[inline]
pub(crate) fn begin_resume() {
    with(|ambient| ambient.spent.set(Spent::default()));
}

/// Has the next [`clean_up_if_due`] look for cleanups.
#[inline]
pub(crate) fn note_cleanup_due() {
    with(|ambient| ambient.cleanup_is_due.set(true));
}

/// Runs outstanding cleanups, if this thread is in a step and the context is free.
#[inline]
pub(crate) fn clean_up_if_due() {
    if with(|ambient| ambient.cleanup_is_due.get()) {
        clean_up_now();
    }
}

/// [`clean_up_if_due`] after something that is known to need it.
#[cold]
pub(crate) fn clean_up_now() {
    note_cleanup_due();
    try_port(|engine| engine.clean_up());
}
