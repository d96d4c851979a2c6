//! Cleanups and interrupt handlers: those that each coroutine has pending, and those that are due.

use super::lists::{Key, Lists};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub(crate) struct Cleanup {
    /// Grows with time.
    pub(crate) id: u64,
    pub(crate) run: Box<dyn FnOnce()>,
}

/// Finds one cleanup for as long as it is pending, and none after that.
#[derive(Clone, Copy)]
pub(crate) struct CleanupKey {
    key: Key,
    id: u64,
}

/// One coroutine's share in an interrupt's handler. The last of those that share it to end runs it.
#[derive(Clone)]
pub(crate) struct Handler {
    batch: Rc<AnyBatch>,
    place: usize,
}

/// The handlers of interrupts that came together, in one allocation.
pub(crate) struct Handlers<F>(Rc<Entries<F>>, Rc<AnyBatch>);
type Entries<F> = RefCell<Vec<Entry<F>>>;

/// Behind a thin pointer, so that a [`Handler`] fits in two registers.
struct AnyBatch(Rc<dyn Batch>);

struct Entry<F> {
    /// Grows with time.
    id: u64,
    shares: usize,
    /// `None` once it has run, or has been called off. The cell keeps that tag out of `F`, which is then copied whole.
    run: Option<Cell<F>>,
}

trait Batch {
    /// Gives up a share. Returns the handler's id if that was the last.
    fn release(&self, place: usize) -> Option<u64>;
    /// Runs the handler, or else drops it.
    fn finish(&self, place: usize, run: bool);
}

impl<F: FnOnce()> Batch for Entries<F> {
    fn release(&self, place: usize) -> Option<u64> {
        let entry = &mut self.borrow_mut()[place];
        entry.shares -= 1;
        (entry.shares == 0).then_some(entry.id)
    }

    fn finish(&self, place: usize, run: bool) {
        let handler = self.borrow_mut()[place].run.take();
        handler.filter(|_| run).into_iter().for_each(|handler| handler.into_inner()());
    }
}

impl<F: FnOnce() + 'static> Handlers<F> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        let entries = Rc::new(RefCell::new(Vec::with_capacity(capacity)));
        Self(Rc::clone(&entries), Rc::new(AnyBatch(entries)))
    }

    /// Adds a handler, which is dropped if no share is taken. `offer` offers one to the next coroutine, if there is one.
    pub(crate) fn add(&self, id: u64, run: F, mut offer: impl FnMut(&Handler) -> Option<bool>) {
        let share = Handler { batch: Rc::clone(&self.1), place: self.0.borrow().len() };
        self.0.borrow_mut().push(Entry { id, shares: 0, run: Some(Cell::new(run)) });
        while let Some(is_taken) = offer(&share) {
            self.0.borrow_mut()[share.place].shares += usize::from(is_taken);
        }
        if self.0.borrow()[share.place].shares == 0 {
            self.0.finish(share.place, false);
        }
    }
}

impl Handler {
    /// Gives up one share, and returns the handler's id if it is to run now. A coroutine that was not interrupted after
    /// all calls the handler off.
    pub(crate) fn release(&self, interrupted: bool) -> Option<u64> {
        let last = self.batch.0.release(self.place);
        if !interrupted {
            self.batch.0.finish(self.place, false);
        }
        last.filter(|_| interrupted)
    }

    pub(crate) fn run(self) {
        self.batch.0.finish(self.place, true);
    }
}

/// Both lists are empty at a vacant position.
#[derive(Default)]
pub(crate) struct PendingCleanups {
    cleanups: Lists<Cleanup>,
    pub(crate) handlers: Lists<Handler>,
}

impl PendingCleanups {
    pub(crate) fn is_empty_at(&self, index: usize) -> bool {
        self.cleanups.is_empty_at(index) && self.handlers.is_empty_at(index)
    }

    pub(crate) fn add(&mut self, index: usize, cleanup: Cleanup) -> CleanupKey {
        CleanupKey { id: cleanup.id, key: self.cleanups.push(index, cleanup) }
    }

    pub(crate) fn take(&mut self, CleanupKey { key, id }: CleanupKey) -> Option<(usize, Cleanup)> {
        self.cleanups.get(key).filter(|cleanup| cleanup.id == id)?;
        self.cleanups.remove(key)
    }

    pub(crate) fn pop(&mut self, index: usize) -> Option<Cleanup> {
        self.cleanups.pop(index)
    }

    pub(crate) fn relocate(&mut self, from: usize, to: usize) {
        self.cleanups.relocate(from, to);
        self.handlers.relocate(from, to);
    }

    pub(crate) fn shrink_to(&mut self, len: usize) {
        self.cleanups.shrink_to(len);
        self.handlers.shrink_to(len);
    }
}

/// Each with its coroutine's position. Empty between passes, when positions change.
#[derive(Default)]
pub(crate) struct DueCleanups(RefCell<Vec<(usize, Cleanup)>>);

impl DueCleanups {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub(crate) fn push(&self, index: usize, cleanup: Cleanup) {
        self.0.borrow_mut().push((index, cleanup));
    }

    /// Gives `run` those that are due now, newest first. Those that fall due meanwhile stay.
    pub(crate) fn drain(&self, mut run: impl FnMut(usize, Cleanup)) {
        let mut due = self.0.take();
        due.sort_unstable_by_key(|(_, cleanup)| std::cmp::Reverse(cleanup.id));
        due.drain(..).for_each(|(index, cleanup)| run(index, cleanup));
        if self.is_empty() {
            self.0.replace(due);
        }
    }

    pub(crate) fn shrink_to_fit(&self) {
        self.0.borrow_mut().shrink_to_fit();
    }
}
