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
    batch: Rc<dyn Batch>,
    place: usize,
}

/// The handlers of interrupts that came together, in one allocation.
pub(crate) struct Handlers<F>(RefCell<Vec<Entry<F>>>);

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

impl<F: FnOnce()> Batch for Handlers<F> {
    fn release(&self, place: usize) -> Option<u64> {
        let entry = &mut self.0.borrow_mut()[place];
        entry.shares -= 1;
        (entry.shares == 0).then_some(entry.id)
    }

    fn finish(&self, place: usize, run: bool) {
        let handler = self.0.borrow_mut()[place].run.take();
        if let (Some(handler), true) = (handler, run) {
            handler.into_inner()();
        }
    }
}

impl<F: FnOnce() + 'static> Handlers<F> {
    pub(crate) fn with_capacity(capacity: usize) -> Rc<Self> {
        Rc::new(Self(RefCell::new(Vec::with_capacity(capacity))))
    }

    /// Adds a handler, and offers a share to each of `takers`. If none keeps a clone of it, the handler is dropped.
    pub(crate) fn add<T>(
        self: &Rc<Self>,
        id: u64,
        run: F,
        takers: impl Iterator<Item = T>,
        keeps: impl Fn(T, &Handler) -> bool,
    ) {
        let share = Handler { batch: Rc::clone(self) as _, place: self.0.borrow().len() };
        self.0.borrow_mut().push(Entry { id, shares: 0, run: Some(Cell::new(run)) });
        for taker in takers {
            let is_kept = keeps(taker, &share);
            self.0.borrow_mut()[share.place].shares += usize::from(is_kept);
        }
        if self.0.borrow()[share.place].shares == 0 {
            self.finish(share.place, false);
        }
    }
}

impl Handler {
    /// Gives up one share, and returns the handler's id if it is to run now. A coroutine that was not interrupted after
    /// all calls the handler off.
    pub(crate) fn release(&self, interrupted: bool) -> Option<u64> {
        let last = self.batch.release(self.place);
        if !interrupted {
            self.batch.finish(self.place, false);
        }
        last.filter(|_| interrupted)
    }

    pub(crate) fn run(self) {
        self.batch.finish(self.place, true);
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
