//! The part of a coroutine that most do without.

use crate::resume::Skip;
use crate::task::{Members, TaskCell, Waiter};
use smallvec::SmallVec;
use std::fmt::Display;
use std::sync::{Arc, Weak};
use std::task::Waker;

#[derive(Default)]
pub(crate) struct Extra {
    /// Those that it started and that have not ended.
    pub(crate) children: Members<TaskCell>,
    /// In the order of their addresses.
    subjects: SmallVec<[Subject; 1]>,
    /// Other crates' wakers, to fire before its next resume.
    pub(crate) relays: Vec<Waker>,
    /// Its own waker, once an outside future has asked for one.
    pub(crate) waker: Option<Waker>,
    pub(crate) skip: Skip,
    pub(crate) skip_requested: bool,
    pub(crate) cancel_requested: bool,
    /// An interrupt is waiting for an uninterruptible section to end.
    pub(crate) interrupt_pending: bool,
    /// While it is in a world skip's scene: those that are there because it awaits them.
    pub(crate) brought: Vec<Weak<TaskCell>>,
    /// In a scene: when its oldest condition or signal began, and the skip's virtual time when that was first seen.
    pub(crate) stuck: Option<(u64, u64)>,
}

/// What a leaf refers to by address. It lives as long as the wait does.
#[derive(Clone)]
pub(crate) enum Subject {
    Coroutine(Weak<Waiter>),
    Text(Weak<dyn Display + Send + Sync>),
}

impl Subject {
    pub(crate) fn address(&self) -> usize {
        match self {
            Self::Coroutine(waiter) => waiter.as_ptr().addr(),
            Self::Text(text) => text.as_ptr().addr(),
        }
    }

    fn is_alive(&self) -> bool {
        match self {
            Self::Coroutine(waiter) => waiter.strong_count() > 0,
            Self::Text(text) => text.strong_count() > 0,
        }
    }
}

impl Extra {
    /// Whether a resume has anything to look at here.
    pub(crate) fn needs_slow_path(&self) -> bool {
        self.skip.is_on
            || self.skip_requested
            || self.cancel_requested
            || self.interrupt_pending
            || !self.relays.is_empty()
    }

    pub(crate) fn add_subject(&mut self, subject: Subject) {
        crate::task::pruned::make_room(&mut self.subjects, Subject::is_alive);
        if let Err(place) = self.subjects.binary_search_by_key(&subject.address(), Subject::address) {
            self.subjects.insert(place, subject);
        }
    }

    pub(crate) fn subject(&self, address: usize) -> Option<&Subject> {
        self.subjects.get(self.subjects.binary_search_by_key(&address, Subject::address).ok()?)
    }

    pub(crate) fn waiter(&self, address: usize) -> Option<Arc<Waiter>> {
        let Subject::Coroutine(waiter) = self.subject(address)? else { return None };
        waiter.upgrade()
    }
}
