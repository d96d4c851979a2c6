//! What a scheduler shares with other threads.

use crate::time::{GlobalRate, Rate};
use std::mem;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Wake;

/// No lock in this crate guards an invariant that a panic could break, and none is held while a user's code runs.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Inbox<T> {
    /// `None` once the engine is gone: letters refer to their inbox, so one left here would never be freed.
    letters: Mutex<Option<Vec<T>>>,
    /// Set with new mail, or when the engine has left itself work. The run loop tests it after each resume.
    raised: AtomicBool,
    /// Spares the lock when there are none.
    has_letters: AtomicBool,
    wake_all: AtomicBool,
    global: Mutex<GlobalRate>,
    /// Follows `global`. Every listener reads it at a press.
    is_paused: AtomicBool,
}

impl<T> Default for Inbox<T> {
    fn default() -> Self {
        let (raised, has_letters, wake_all, global, is_paused) = Default::default();
        Self { letters: Mutex::new(Some(Vec::new())), raised, has_letters, wake_all, global, is_paused }
    }
}

impl<T> Inbox<T> {
    pub(crate) fn post(&self, letter: T) {
        if let Some(letters) = &mut *lock(&self.letters) {
            letters.push(letter);
        }
        self.has_letters.store(true, Release);
        self.raise();
    }

    pub(crate) fn raise(&self) {
        self.raised.store(true, Release);
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.raised.load(Acquire)
    }

    /// Must be followed by reading the mail.
    pub(crate) fn lower(&self) {
        self.raised.swap(false, AcqRel);
    }

    /// Swaps the letters with `empty`, and returns whether every coroutine is to be woken.
    pub(crate) fn take_letters(&self, empty: &mut Vec<T>) -> bool {
        debug_assert!(empty.is_empty());
        if !(self.has_letters.load(Acquire) && self.has_letters.swap(false, AcqRel)) {
            return false;
        }
        if let Some(letters) = &mut *lock(&self.letters) {
            // The larger buffer stays, so that a steady stream of letters allocates nothing.
            match empty.capacity() < letters.capacity() {
                true => empty.append(letters),
                false => mem::swap(letters, empty),
            }
        }
        self.wake_all.load(Acquire) && self.wake_all.swap(false, AcqRel)
    }

    /// Shows `visit` the letters that have yet to be taken. It must run no user's code.
    pub(crate) fn peek(&self, visit: impl FnMut(&T)) {
        if self.has_letters.load(Acquire) {
            lock(&self.letters).iter().flatten().for_each(visit);
        }
    }

    pub(crate) fn global_rate(&self) -> Rate {
        lock(&self.global).get()
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused.load(Acquire)
    }

    pub(crate) fn with_global<R>(&self, change: impl FnOnce(&mut GlobalRate) -> R) -> R {
        let mut global = lock(&self.global);
        let result = change(&mut global);
        self.is_paused.store(global.is_paused(), Release);
        result
    }

    pub(crate) fn shrink_to_fit(&self) {
        lock(&self.letters).iter_mut().for_each(Vec::shrink_to_fit);
    }

    pub(crate) fn close(&self) -> Vec<T> {
        lock(&self.letters).take().unwrap_or_default()
    }
}

impl<T> Wake for Inbox<T> {
    fn wake(self: Arc<Self>) {
        self.wake_all.store(true, Release);
        self.has_letters.store(true, Release);
        self.raise();
    }
}
