//! How much work the local skips of one frame may do.

use std::cell::Cell;

/// What the host has set. Lengths are in nanoseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) frame_cap: u64,
    pub(crate) fixed_step: u64,
    pub(crate) skip_frame: u64,
    /// In virtual frames, for each coroutine.
    pub(crate) skip_budget: u32,
    /// In virtual frames, for all. If `None`, enough for 10,000 tweens of ten seconds, and never less than one's own.
    pub(crate) total_skip_budget: Option<u64>,
    /// How long a world skip may stay on one condition or signal.
    pub(crate) world_skip_wait: u64,
    pub(crate) world_skip_length: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            frame_cap: 250_000_000,
            fixed_step: 20_000_000,
            skip_frame: 1_000_000_000 / 60,
            skip_budget: 20_000,
            total_skip_budget: None,
            world_skip_wait: 60_000_000_000,
            world_skip_length: 1_800_000_000_000,
        }
    }
}

/// The skips that ran out in one frame share the next one's total evenly, so that endless ones starve no other.
#[derive(Default)]
pub(crate) struct SkipBudget {
    pub(crate) settings: Cell<Settings>,
    left: Cell<u64>,
    /// The most that one skip may spend of `left`.
    share: Cell<u64>,
    /// How many skips have run out in this frame.
    pub(crate) ran_out: Cell<u64>,
}

impl SkipBudget {
    /// In virtual frames, what it costs to start a coroutine. This bounds the memory that an endless skip can take.
    pub(super) const START: u64 = 128;

    pub(crate) fn begin_frame(&self) {
        let settings = self.settings.get();
        let total = settings.total_skip_budget.unwrap_or(u64::from(settings.skip_budget).max(8_000_000));
        self.left.set(total);
        self.share.set((total / self.ran_out.take().max(1)).max(1));
    }

    /// Whether a skip that has spent `spent` in this frame may go on.
    pub(super) fn allows(&self, spent: u64) -> bool {
        spent < self.share.get() && self.left.get() > 0
    }

    pub(super) fn spend(&self, cost: u64) {
        self.left.set(self.left.get().saturating_sub(cost));
    }

    pub(super) fn count_ran_out(&self) {
        self.ran_out.set(self.ran_out.get() + 1);
    }
}
