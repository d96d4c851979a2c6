//! The wakers of other crates' combinators, kept by the waits of the resume in progress.

use std::cell::RefCell;
use std::task::Waker;

#[derive(Default)]
pub(crate) struct Relays(RefCell<Vec<Waker>>);

impl Relays {
    pub(crate) fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub(crate) fn keep(&self, waker: &Waker) {
        if !self.0.borrow().last().is_some_and(|last| last.will_wake(waker)) {
            let waker = waker.clone();
            self.0.borrow_mut().push(waker);
        }
    }

    /// Moves them all to the end of `kept`.
    pub(crate) fn move_to(&self, kept: &mut Vec<Waker>) {
        kept.append(&mut self.0.borrow_mut());
    }

    /// Wakes those kept since the list had the length `first`, but not `polling`, whose poll is in progress.
    pub(crate) fn wake_from(&self, first: usize, polling: &Waker) {
        if self.len() > first {
            let wakers = self.0.borrow_mut().split_off(first);
            wakers.into_iter().filter(|waker| !waker.will_wake(polling)).for_each(Waker::wake);
        }
    }
}
