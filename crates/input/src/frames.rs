//! What an input knows of the frames of the scheduler that it follows.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[derive(Clone, Copy)]
pub(crate) struct Reading {
    /// The number of this frame, if it is a virtual one that ended before a save that has just been loaded.
    pub(crate) unseen_from_load: Option<u64>,
    pub(crate) time: Duration,
    pub(crate) real_delta: Duration,
    pub(crate) is_paused: bool,
}

/// Shared with each listener that has an unread press, so that the press stays hidden too.
pub(crate) struct Frames {
    pub(crate) read: Box<dyn Fn() -> Reading + Send + Sync>,
    /// A number for this frame, if it is a world skip's virtual one.
    unseen: Box<dyn Fn() -> Option<u64> + Send + Sync>,
    /// The last unseen frame that the input has closed, or 0.
    closed: AtomicU64,
    /// The last unseen frame after which the host fed an event.
    left: AtomicU64,
}

impl Frames {
    #[cfg(feature = "scheduler")]
    pub(crate) fn new(
        read: impl Fn() -> Reading + Send + Sync + 'static,
        unseen: impl Fn() -> Option<u64> + Send + Sync + 'static,
    ) -> Self {
        Self { read: Box::new(read), unseen: Box::new(unseen), closed: AtomicU64::new(0), left: AtomicU64::new(0) }
    }

    pub(crate) fn is_hidden(&self) -> bool {
        (self.unseen)().is_some_and(|frame| frame != self.left.load(Relaxed))
    }

    /// A host may leave a skip to draw without telling the scheduler. An event shows that it has, and it must be able
    /// to read that event before its next step.
    pub(crate) fn note_event(&self) {
        self.left.store((self.read)().unseen_from_load.unwrap_or(self.closed.load(Relaxed)), Relaxed);
    }

    /// Returns whether the frame that ends was unseen.
    pub(crate) fn end_frame(&self) -> bool {
        let unseen = (self.unseen)();
        self.closed.store(unseen.unwrap_or(0), Relaxed);
        self.left.store(0, Relaxed);
        unseen.is_some()
    }
}
