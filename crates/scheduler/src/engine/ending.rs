//! Ending coroutines: their children, cleanups, handlers and waiters, in that order and without recursion.

use super::parts::body::{Body, Returned};
use super::parts::{AHEAD, Cleanup, CleanupKey, Handler, NOBODY, SlotMarks, Store, Table};
use super::state::Engine;
use crate::resume::ambient;
use crate::task::{self, Error, Failure, Problem, ProblemKind, State, Status, TaskCell};
use std::sync::Arc;

/// # Cleanups
impl Engine {
    #[track_caller]
    pub(crate) fn add_cleanup(&self, run: Box<dyn FnOnce()>) -> CleanupKey {
        let index = self.acting.index();
        self.store.borrow_mut().cleanups.add(index, Cleanup { id: ambient::fresh_id(), run })
    }

    pub(crate) fn cancel_cleanup(&self, key: CleanupKey) {
        let cancelled = self.store.borrow_mut().cleanups.take(key);
        drop(cancelled);
    }

    /// Makes a cleanup due, if it has not run.
    pub(crate) fn release_cleanup(&self, key: CleanupKey) {
        if let Some((index, cleanup)) = self.store.borrow_mut().cleanups.take(key) {
            self.due_cleanups.push(index, cleanup);
            self.inbox.raise();
            ambient::note_cleanup_due();
        }
    }

    /// Returns false if none was due.
    fn run_due_cleanups(&self) -> bool {
        let any = !self.due_cleanups.is_empty();
        if any {
            self.due_cleanups.drain(|index, cleanup| self.contain(index, cleanup.run));
        }
        any
    }

    /// Also runs those whose guards were forgotten or moved away, and those that cleanups add.
    fn run_last_cleanups(&self, batch: &[usize]) {
        loop {
            let mut store = self.store.borrow_mut();
            for &index in batch {
                while let Some(cleanup) = store.cleanups.pop(index) {
                    self.due_cleanups.push(index, cleanup);
                }
            }
            drop(store);
            if !self.run_due_cleanups() {
                return;
            }
        }
    }
}

/// # Coroutines that have been stopped
impl Engine {
    /// Ends what has been stopped and runs the cleanups that are due, unless that must wait for a loan to end.
    pub(crate) fn clean_up(&self) {
        if self.acting.is_holding() || !ambient::context_is_free() {
            return;
        }
        self.acting.hold(|| {
            let mut batch = self.spares.batch.take();
            loop {
                ambient::with(|ambient| ambient.cleanup_is_due.set(false));
                self.read_mail();
                self.take_ending(&mut batch);
                if batch.is_empty() && !self.run_due_cleanups() {
                    return self.spares.batch.set(batch);
                }
                self.retire(&batch);
                batch.clear();
            }
        });
    }

    /// Lets the running coroutine pass no more waits, if it has been stopped by something that runs no cleanups.
    pub(crate) fn notice_stop(&self) {
        let Ok(store) = self.store.try_borrow() else { return };
        if store.table.get(self.acting.resuming.get()).is_some_and(|cell| !cell.is_running()) {
            ambient::with(|ambient| ambient.reading.set_stopped(true));
        }
    }

    /// Puts in `batch` every coroutine to retire, with the children of the abandoned ones, newest first.
    fn take_ending(&self, batch: &mut Vec<usize>) {
        let store = &mut *self.store.borrow_mut();
        store.backlog.ending.drain(|index| batch.push(index));
        let mut next = 0;
        while let Some(&index) = batch.get(next) {
            let is_abandoned =
                || matches!(store.table.cell(index).state().status(), Status::Stopped | Status::Interrupted);
            let children =
                store.table.extra(index).filter(|_| is_abandoned()).into_iter().flat_map(|extra| extra.children.iter());
            let stopped = children.filter(|child| !child.has(State::DETACHED) && child.claim(Status::Stopped));
            batch.extend(stopped.map(|child| child.index()));
            next += 1;
        }
        // The running coroutine is retired when its poll returns.
        if let Some(place) = batch.iter().position(|&index| index == self.acting.resuming.get()) {
            batch.remove(place);
            ambient::with(|ambient| ambient.reading.set_stopped(true));
            self.inbox.raise();
        }
        batch.sort_unstable_by(|a, b| b.cmp(a));
    }

    fn retire(&self, batch: &[usize]) {
        let prefetch_body = |table: &Table, index: usize| table.slots[index].prefetch_body();
        self.walk(batch, prefetch_body, |index| self.drop_body(index));
        self.run_last_cleanups(batch);
        let mut handlers = Vec::new();
        for &index in batch.iter().rev() {
            while let Some((share, interrupted)) = self.pop_handler(index) {
                self.contain(index, || _ = share.release(interrupted).map(|id| handlers.push((id, index, share))));
            }
        }
        if !handlers.is_empty() {
            handlers.sort_unstable_by_key(|&(id, ..)| id);
            handlers.into_iter().for_each(|(_, index, handler)| self.contain(index, || handler.run()));
            self.run_last_cleanups(batch);
        }
        self.walk(batch, Table::prefetch_cell, |index| self.remove(index));
    }

    /// Visits each in `batch`, having prefetched for it some visits before.
    fn walk(&self, batch: &[usize], prefetch: impl Fn(&Table, usize), mut visit: impl FnMut(usize)) {
        for (place, &index) in batch.iter().enumerate() {
            batch.get(place + AHEAD).into_iter().for_each(|&ahead| prefetch(&self.store.borrow().table, ahead));
            visit(index);
        }
    }

    fn drop_body(&self, index: usize) {
        let body = self.store.borrow().table.slots[index].body.take();
        self.contain(index, || drop(body));
    }

    /// Also tells whether the coroutine was interrupted.
    fn pop_handler(&self, index: usize) -> Option<(Handler, bool)> {
        let Store { cleanups, table, .. } = &mut *self.store.borrow_mut();
        let was_interrupted = || table.cell(index).state().status() == Status::Interrupted;
        Some((cleanups.handlers.pop(index)?, table.slots[index].is(SlotMarks::INTERRUPTED) || was_interrupted()))
    }

    /// Takes a coroutine that has nothing left to run out of the table, and tells its owner and its waiters.
    #[inline(always)]
    fn remove(&self, index: usize) {
        let remains = self.store.borrow_mut().vacate(index);
        let started_at = remains.cell.started_at;
        // With no handle left, nobody can ask how it ended.
        if remains.cell.is_spare() {
            self.spares.cells.borrow_mut().push(remains.cell);
            return self.discard(remains.rest, started_at);
        }
        remains.cell.leave_owner();
        remains.cell.announce_end();
        self.discard(remains, started_at);
    }

    /// Ends coroutines as stopped, and drops their cleanups and handlers. Returns how many cleanups.
    /// Only between passes.
    pub(crate) fn forget(&self, cells: Vec<Arc<TaskCell>>) -> usize {
        debug_assert!(self.acting.resuming.get() == NOBODY && self.due_cleanups.is_empty());
        let (mut dropped, _silence) = (0, self.beat_log.turn_off());
        cells.iter().for_each(|cell| _ = cell.claim(Status::Stopped));
        for cell in cells.into_iter().rev() {
            let Some(index) = self.store.borrow().table.find(&cell) else { continue };
            drop(cell);
            self.drop_body(index);
            let pop_cleanup = || self.store.borrow_mut().cleanups.pop(index);
            while let Some(cleanup) = pop_cleanup() {
                self.contain(index, || drop(cleanup));
                dropped += 1;
            }
            while let Some((share, _)) = self.pop_handler(index) {
                self.contain(index, move || _ = share.release(false));
            }
            self.remove(index);
        }
        dropped
    }

    /// All of them in start order, stopped ones included until their cleanups have run.
    pub(crate) fn cells(&self) -> Vec<Arc<TaskCell>> {
        self.store.borrow().table.cells_from(0).cloned().collect()
    }
}

/// # Coroutines whose bodies have returned or panicked
impl Engine {
    pub(super) fn conclude(&self, body: Option<Body>, panic: Option<String>) {
        ambient::with(|ambient| ambient.report.clear());
        let index = self.acting.resuming.replace(NOBODY);
        if self.relays.len() > 0 {
            self.contain(index, || self.relays.move_to(&mut Vec::new()));
        }
        let returned = self.acting.returned.take();
        self.acting.hold(|| self.contain(index, || drop(body)));
        let store = self.store.borrow();
        let is_plain = store.cleanups.is_empty_at(index) && store.table.extra(index).is_none();
        drop(store);
        match panic {
            None if is_plain && returned.is_none() && !self.inbox.is_raised() => self.remove(index),
            // Describing an error or a label runs the user's code, which must not retire this coroutine meanwhile.
            panic => self.acting.hold(|| self.conclude_in_full(index, returned, panic)),
        }
    }

    fn conclude_in_full(&self, index: usize, returned: Option<Returned>, panic: Option<String>) {
        let (cell, interrupt_pending) =
            (self.cell(index), self.store.borrow().table.extra(index).is_some_and(|extra| extra.interrupt_pending));
        let status = match (&panic, &returned) {
            (Some(_), _) => Status::Panicked,
            _ if interrupt_pending => Status::Interrupted,
            (_, Some(Err(_))) => Status::Failed,
            _ => Status::Finished,
        };
        if let Some(message) = panic {
            self.report_at(index, ProblemKind::Panic, message);
        }
        // Kept before the status shows it, since another thread may be watching.
        let unwanted = match returned {
            Some(Ok(value)) if status == Status::Finished && cell.is_running() => cell.keep_value(value),
            Some(Ok(value)) => Some(value),
            Some(Err(error)) => {
                // A body that has despawned its own entity cannot help failing on the way to its next wait.
                if cell.is_running() {
                    let mut problem = Problem::new(ProblemKind::Error, describe(&error), &cell);
                    let failure = Failure::new(&error, problem.message.clone(), self.frames());
                    problem.beats = cell.read_beats(|beats| beats.names_at_failure(&failure));
                    // Those who await an interrupted one are not given its error, so it is not kept for them.
                    self.problems.push(problem, (status == Status::Failed).then(|| Arc::clone(&cell)));
                }
                cell.write(|notes| notes.error = Some(error));
                None
            }
            None => None,
        };
        cell.claim(status);
        self.contain(index, || drop(unwanted));
        self.store.borrow_mut().backlog.ending.insert(index);
        self.inbox.raise();
    }

    /// `error`, as it is now leaving a beat.
    pub(crate) fn failure(&self, error: &Error) -> Failure {
        Failure::new(error, describe(error), self.frames())
    }

    /// Reports a handler's error, which nobody can await.
    pub(crate) fn report_error(&self, error: &Error) {
        self.report_at(self.acting.index(), ProblemKind::Error, describe(error));
    }
}

fn describe(error: &Error) -> String {
    task::catch(|| error.to_string()).unwrap_or_else(|panic| format!("an error whose `Display` panicked: {panic}"))
}

impl Drop for Engine {
    fn drop(&mut self) {
        let discarded = self.forget(self.cells());
        // The first lets go of the last frame's events, and the second of those made since.
        self.publish_beats();
        self.publish_beats();
        for cell in self.inbox.close() {
            let started_at = cell.started_at;
            self.discard(cell, started_at);
        }
        self.problems.take_due().iter().for_each(|problem| log::error!("{problem}"));
        if discarded > 0 {
            log::warn!("a scheduler was dropped with {discarded} cleanups not run: call `shutdown` first to run them");
        }
    }
}
