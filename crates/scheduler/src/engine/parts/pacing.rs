//! Which frames of a world skip are virtual, and which are drawn in the place of a virtual one.

use crate::time::Published;
use std::cell::Cell;
use std::sync::Arc;

const PATIENCE: u8 = 3;

/// What a frame is to a world skip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FrameKind {
    #[default]
    Real,
    /// A real frame to which the host has given the length of a virtual one, so that it counts as part of the skip.
    Drawn,
    Virtual,
}

#[derive(Default)]
pub(crate) struct Pacing {
    /// It says unseen from when a virtual frame is offered until none is, or a real frame begins.
    pub(crate) published: Arc<Published>,
    next: Cell<FrameKind>,
    /// The virtual frames since the last real one.
    in_a_row: Cell<u32>,
    /// The real frames of skips for which the host has not asked. [`PATIENCE`] once it has asked, or has been warned.
    unasked: Cell<u8>,
}

/// An input must not stay hidden when its scheduler is dropped in a skip.
impl Drop for Pacing {
    fn drop(&mut self) {
        self.published.end_virtual_frames();
        self.published.set_skipping_world(false);
    }
}

impl Pacing {
    pub(crate) fn is_unseen(&self) -> bool {
        self.published.unseen().is_some()
    }

    pub(crate) fn in_a_row(&self) -> u32 {
        self.in_a_row.get()
    }

    /// Answers the host, which has asked for a virtual frame.
    pub(crate) fn answer(&self, offer: bool) {
        self.unasked.set(PATIENCE);
        self.next.set(if offer { FrameKind::Virtual } else { FrameKind::Real });
        if offer { self.published.offer_virtual_frame() } else { self.published.end_virtual_frames() }
    }

    /// Answers the host, which has asked how long to make a real frame. A virtual frame that was offered stands.
    pub(crate) fn answer_for_drawn(&self, is_part_of_skip: bool) {
        if !self.is_offered() {
            self.next.set(if is_part_of_skip { FrameKind::Drawn } else { FrameKind::Real });
        }
    }

    pub(crate) fn is_offered(&self) -> bool {
        self.next.get() == FrameKind::Virtual
    }

    pub(crate) fn begin_frame(&self) -> FrameKind {
        let kind = self.next.take();
        let is_virtual = kind == FrameKind::Virtual;
        if !is_virtual {
            self.published.end_virtual_frames();
        }
        self.in_a_row.set(if is_virtual { self.in_a_row.get().saturating_add(1) } else { 0 });
        kind
    }

    pub(crate) fn to_words(&self) -> [u64; 2] {
        [u64::from(self.is_unseen()) | u64::from(self.is_offered()) << 1, self.in_a_row().into()]
    }

    pub(crate) fn set_words(&self, [marks, in_a_row]: [u64; 2]) {
        match marks & 3 {
            1 => self.published.load_ended_virtual_frame(),
            3 => self.published.offer_virtual_frame(),
            _ => self.published.end_virtual_frames(),
        }
        self.next.set(if marks & 2 != 0 { FrameKind::Virtual } else { FrameKind::Real });
        self.in_a_row.set(in_a_row.try_into().unwrap_or(u32::MAX));
    }

    /// Counts a real frame of a skip. True once, if the host seems not to know that it must ask for virtual ones.
    pub(crate) fn is_time_to_warn(&self) -> bool {
        self.unasked.replace(PATIENCE.min(self.unasked.get() + 1)) == PATIENCE - 1
    }
}
