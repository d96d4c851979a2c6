//! The beats that have begun and ended, kept for the host.

use crate::task::TaskCell;
use std::cell::{Cell, RefCell};
use std::mem;
use std::sync::Arc;

/// What happened to a beat, in a [`BeatEvent`](crate::BeatEvent).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BeatEventKind {
    /// Its body is about to run.
    Began,
    /// Its body returned.
    Finished,
    /// The body of a `try_beat` returned an error.
    Failed,
    /// Its body was dropped part-way: by a stop, an interrupt, a lost race, a timeout or a panic.
    Abandoned,
}

#[derive(Clone)]
pub(crate) struct LoggedBeat {
    pub(crate) cell: Arc<TaskCell>,
    pub(crate) name: Arc<str>,
    pub(crate) kind: BeatEventKind,
    pub(crate) skipped: bool,
}

/// The host sees only whole frames, so that one which reads after every frame gets each event once.
#[derive(Default)]
pub(crate) struct BeatLog {
    this_frame: RefCell<Vec<LoggedBeat>>,
    last_frame: RefCell<Vec<LoggedBeat>>,
    /// Bodies are being saved, restored or forgotten, which is no part of the game.
    is_off: Cell<bool>,
}

impl BeatLog {
    pub(crate) fn is_on(&self) -> bool {
        !self.is_off.get()
    }

    /// Turns it off until the result is dropped.
    pub(crate) fn turn_off(&self) -> impl Drop {
        let was_off = self.is_off.replace(true);
        crate::resume::ambient::Finally(move || self.is_off.set(was_off))
    }

    pub(crate) fn push(&self, beat: LoggedBeat) {
        self.this_frame.borrow_mut().push(beat);
    }

    /// Gives `discard` the events of the frame before, each of which may be the last reference to its cell.
    pub(crate) fn end_frame(&self, discard: impl FnMut(LoggedBeat)) {
        if self.this_frame.borrow().is_empty() && self.last_frame.borrow().is_empty() {
            return;
        }
        let mut old = self.last_frame.replace(self.this_frame.take());
        old.drain(..).for_each(discard);
        // Keeps the room, and any event that a destructor has made meanwhile.
        let mut this_frame = self.this_frame.borrow_mut();
        old.append(&mut this_frame);
        mem::swap(&mut *this_frame, &mut old);
    }

    pub(crate) fn last_frame_len(&self) -> usize {
        self.last_frame.borrow().len()
    }

    pub(crate) fn of_last_frame(&self, place: usize) -> LoggedBeat {
        self.last_frame.borrow()[place].clone()
    }

    pub(crate) fn shrink_to_fit(&self) {
        self.this_frame.borrow_mut().shrink_to_fit();
        self.last_frame.borrow_mut().shrink_to_fit();
    }
}
