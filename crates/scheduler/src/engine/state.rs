//! The engine's parts, put together.

use super::parts::{Acting, BeatLog, DueCleanups, FrameClock, Pacing, Problems, Scene, Store};
use crate::resume::{Lent, Relays, Settings, SkipBudget, outside_step, with_local};
use crate::task::{self, Mail, Problem, ProblemKind, TaskCell};
use crate::time::{Now, Phase};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A body reaches the engine while the engine is resuming it, so everything is behind `&self`. No `RefCell` here
/// stays borrowed while a user's code runs, destructors included.
#[derive(Default)]
pub(crate) struct Engine {
    /// Differs between any two engines.
    pub(crate) id: u64,
    pub(crate) inbox: Arc<Mail>,
    pub(crate) acting: Acting,
    pub(crate) pacing: Pacing,
    pub(crate) beat_log: BeatLog,
    pub(crate) problems: Problems,
    pub(super) store: RefCell<Store>,
    pub(super) clock: FrameClock,
    pub(super) skip_budget: SkipBudget,
    pub(super) relays: Relays,
    pub(super) due_cleanups: DueCleanups,
    pub(super) sweep: Cell<Option<Sweep>>,
    pub(super) spares: Spares,
    /// What adapters keep here: at most one value of each type.
    pub(super) extensions: RefCell<Vec<Rc<dyn Any>>>,
}

/// What a run loop in progress keeps, in order to cut off an endless chain of starts.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub(super) first_new: usize,
    pub(super) chained: u32,
}

/// Kept so that a steady game allocates nothing.
#[derive(Default)]
pub(super) struct Spares {
    /// Nothing else refers to them, and they are as they were made.
    pub(super) cells: RefCell<Vec<Arc<TaskCell>>>,
    /// Empty.
    pub(super) letters: Cell<Vec<Arc<TaskCell>>>,
    /// Empty.
    pub(super) batch: Cell<Vec<usize>>,
}

thread_local! {
    pub(super) static RUNNING: Lent<Engine> = const { Lent::none() };
}

/// Calls `use_engine` with the engine that is running on this thread, if one is.
pub(crate) fn try_with<R>(use_engine: impl FnOnce(&Engine) -> R) -> Option<R> {
    with_local(&RUNNING, |running| running.try_with(use_engine))
}

#[track_caller]
pub(crate) fn with<R>(use_engine: impl FnOnce(&Engine) -> R) -> R {
    match try_with(use_engine) {
        Some(result) => result,
        None => outside_step(),
    }
}

impl Engine {
    pub(super) fn new() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let mut engine = Self::default();
        engine.id = NEXT_ID.fetch_add(1, Relaxed);
        engine.store.get_mut().scene = Scene::new(Arc::clone(&engine.pacing.published));
        engine.skip_budget.begin_frame();
        engine
    }

    pub(crate) fn len(&self) -> usize {
        self.store.borrow().table.live()
    }

    /// The number of frames begun.
    pub(crate) fn frames(&self) -> u64 {
        self.clock.at(true).frame
    }

    /// The game time that this frame added for ordinary coroutines.
    pub(crate) fn delta(&self) -> u64 {
        if self.store.borrow().queue.is_paused { 0 } else { self.now(Phase::Between).delta }
    }

    pub(crate) fn settings(&self) -> Settings {
        self.skip_budget.settings.get()
    }

    pub(crate) fn settings_mut(&mut self) -> &mut Settings {
        self.skip_budget.settings.get_mut()
    }

    #[inline]
    pub(super) fn now(&self, phase: Phase) -> Now {
        self.clock.now(phase, self.settings().fixed_step)
    }

    pub(super) fn cell(&self, index: usize) -> Arc<TaskCell> {
        Arc::clone(self.store.borrow().table.cell(index))
    }

    /// The coroutine on whose behalf code is running.
    #[track_caller]
    pub(crate) fn acting_cell(&self) -> Arc<TaskCell> {
        self.with_acting_cell(Arc::clone)
    }

    /// Spares the two atomic operations of a clone. `read` must change no coroutine.
    #[track_caller]
    pub(crate) fn with_acting_cell<R>(&self, read: impl FnOnce(&Arc<TaskCell>) -> R) -> R {
        read(self.store.borrow().table.cell(self.acting.index()))
    }

    /// Runs a user's code on behalf of the coroutine at `index`, and reports a panic.
    #[inline]
    pub(super) fn contain(&self, index: usize, run: impl FnOnce()) {
        let outer = self.acting.cleaning.replace(index);
        if let Err(message) = task::catch(run) {
            self.report_at(index, ProblemKind::CleanupPanic, message);
        }
        self.acting.cleaning.set(outer);
    }

    /// Drops what is left of a coroutine that is in no table, and reports a panic.
    #[inline]
    pub(super) fn discard<T>(&self, remains: T, started_at: task::Site) {
        if let Err(message) = task::catch(|| drop(remains)) {
            let (kind, beats) = (ProblemKind::CleanupPanic, Vec::new());
            let problem = Problem { kind, message, name: None, owner: None, started_at, beats };
            self.problems.push(problem, None);
        }
    }

    #[cold]
    pub(super) fn report_at(&self, index: usize, kind: ProblemKind, message: String) {
        self.problems.push(Problem::new(kind, message, &self.cell(index)), None);
    }

    pub(crate) fn shrink_to_fit(&self) {
        self.store.borrow_mut().shrink_to_fit();
        self.due_cleanups.shrink_to_fit();
        self.beat_log.shrink_to_fit();
        self.inbox.shrink_to_fit();
        drop((self.spares.cells.take(), self.spares.letters.take(), self.spares.batch.take()));
    }
}
