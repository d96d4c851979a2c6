//! What a scheduler tells others of its present frame.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Only the scheduler's thread writes it.
#[derive(Debug, Default)]
pub(crate) struct Published {
    is_unseen: AtomicBool,
    /// It is unseen only because a save from the end of a virtual frame has been loaded.
    is_loaded: AtomicBool,
    /// How many virtual frames have been offered.
    offers: AtomicU64,
    time: AtomicU64,
    real_delta: AtomicU64,
    is_paused: AtomicBool,
    is_skipping_world: AtomicBool,
}

impl Published {
    pub(crate) fn offer_virtual_frame(&self) {
        self.offers.store(self.offers.load(Relaxed) + 1, Relaxed);
        self.is_unseen.store(true, Relaxed);
        self.is_loaded.store(false, Relaxed);
    }

    pub(crate) fn load_ended_virtual_frame(&self) {
        self.offer_virtual_frame();
        self.is_loaded.store(true, Relaxed);
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.is_loaded.load(Relaxed)
    }

    pub(crate) fn end_virtual_frames(&self) {
        self.is_unseen.store(false, Relaxed);
    }

    pub(crate) fn set_skipping_world(&self, is_on: bool) {
        self.is_skipping_world.store(is_on, Relaxed);
    }

    pub(crate) fn is_skipping_world(&self) -> bool {
        self.is_skipping_world.load(Relaxed)
    }

    pub(crate) fn begin_frame(&self, delta: u64, real_delta: u64, is_paused: bool) {
        self.time.store(self.time().saturating_add(delta), Relaxed);
        self.real_delta.store(real_delta, Relaxed);
        self.is_paused.store(is_paused, Relaxed);
    }

    pub(crate) fn unseen(&self) -> Option<u64> {
        self.is_unseen.load(Relaxed).then(|| self.offers.load(Relaxed))
    }

    pub(crate) fn time(&self) -> u64 {
        self.time.load(Relaxed)
    }

    pub(crate) fn real_delta(&self) -> u64 {
        self.real_delta.load(Relaxed)
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused.load(Relaxed)
    }
}
