//! Frames, passes and the run loop.

use super::parts::is_sparse;
use super::state::{Engine, Sweep};
use crate::resume::ambient;
use crate::time::Phase;
use std::mem;
use std::task::Context;

/// How many slots an idle frame may compact, so that the table's gaps close in the end though nothing starts or ends.
const IDLE_TIDYING: usize = 256;

impl Engine {
    /// Returns how many fixed passes are due.
    pub(super) fn begin_frame(&self, elapsed: u64) -> u32 {
        debug_assert!(self.due_cleanups.is_empty());
        let rate = self.inbox.global_rate();
        let fixed_passes = self.clock.advance(elapsed, rate, &self.settings());
        self.skip_budget.begin_frame();

        let mut store = self.store.borrow_mut();
        store.queue.ran_early.clear();
        store.queue.is_paused = rate.is_paused();
        store.tidy(IDLE_TIDYING);
        drop(store);
        if self.inbox.is_raised() {
            self.read_mail();
        }
        self.apply_retimes();
        self.pacing.published.begin_frame(self.delta(), elapsed, rate.is_paused());
        self.begin_skip_frame(elapsed);
        fixed_passes
    }

    pub(super) fn run_pass(&self, phase: Phase) {
        self.attend(false);
        if phase == Phase::Update {
            self.apply_retimes();
        }
        let mut store = self.store.borrow_mut();
        store.queue.gather(phase, &self.clock);
        if store.queue.ready.is_empty() {
            return;
        }
        self.sweep.set(Some(Sweep { first_new: store.table.end(), chained: 0 }));
        drop(store);
        self.with_waker(|cx| self.run_ready(cx, true));
        self.sweep.set(None);
        let store = &mut *self.store.borrow_mut();
        store.queue.end_pass(&store.table.slots);
    }

    pub(crate) fn has_work_before_update(&self) -> bool {
        self.inbox.is_raised() || self.store.borrow().queue.has_fixed_waits()
    }

    /// Deals with all that has been posted. Only between resumes.
    #[inline]
    pub(crate) fn attend(&self, in_pass: bool) {
        while self.inbox.is_raised() {
            self.inbox.lower();
            self.clean_up();
            self.apply_wakes(in_pass);
        }
    }

    /// Resumes the ready coroutines in start order, then those that became ready behind the cursor, and so on.
    pub(super) fn run_ready(&self, cx: &mut Context<'_>, in_pass: bool) {
        let (mut cursor, mut prefetched) = (0, 0);
        let is_early = matches!(ambient::now().phase, Phase::Fixed | Phase::Between);
        loop {
            let mut store = self.store.borrow_mut();
            let Some((word, mut bits)) = store.queue.ready.take_word_from(cursor) else {
                if mem::take(&mut cursor) == 0 {
                    return;
                }
                continue;
            };
            if word >= prefetched && is_sparse(bits) && !store.queue.ready.is_empty() {
                prefetched = store.prefetch_from(word + 1);
            }
            if is_early {
                store.queue.ran_early.insert_word(word, bits);
            }
            let (chunk, next) = (store.table.slots.chunk(word), store.table.slots.chunk(word + 1));
            drop(store);
            cursor = (word + 1) * 64;
            if let Some(index) = self.resume_each([&chunk, &next], word, &mut bits, cx) {
                cursor = index + 1;
                self.store.borrow_mut().queue.ready.insert_word(word, bits);
                self.attend(in_pass);
            }
        }
    }
}
