//! Resuming a coroutine. All but the commonest cases are kept out of line.

use super::parts::body::Body;
use super::parts::{Chunk, NOBODY, Slot, SlotMarks};
use super::state::Engine;
use crate::resume::reporting::with_report;
use crate::resume::{Needs, Report, ambient};
use crate::task::{self, State, Status};
use crate::time::Now;
use std::mem;
use std::task::{Context, Poll, Waker};

/// A body that waits for more than the next frame is too large for the processor to read ahead by itself, so each such
/// resume prefetches the body this many slots on.
const AHEAD: usize = 6;

impl Engine {
    /// Resumes the coroutines of one chunk, taking each out of `bits`. Stops early, and returns its position, after
    /// one that leaves something to attend to.
    #[inline]
    pub(super) fn resume_each(
        &self,
        chunk: &Chunk,
        word: usize,
        bits: &mut u64,
        cx: &mut Context<'_>,
    ) -> Option<usize> {
        match chunk.has_other_clocks() {
            false => self.resume_each_with::<false>(chunk, word, bits, cx),
            true => self.resume_each_with::<true>(chunk, word, bits, cx),
        }
    }

    /// With `OTHER_CLOCKS`, it sets the reading for each coroutine.
    #[inline(never)]
    fn resume_each_with<const OTHER_CLOCKS: bool>(
        &self,
        chunk: &Chunk,
        word: usize,
        bits: &mut u64,
        cx: &mut Context<'_>,
    ) -> Option<usize> {
        let (inbox, mut left, mut stopped_at) = (&*self.inbox, mem::take(bits), None);
        let (groups, delta) = ([self.clock.at(false), self.clock.at(true)], ambient::now_or_outside().delta);
        let is_modest = groups[0].is_modest() && groups[1].is_modest();
        while left != 0 {
            let bit = left.trailing_zeros() as usize;
            left &= left - 1;
            let (index, slot) = (word * 64 + bit, &chunk.slots[bit]);
            let Some(mut body) = slot.body.take() else { continue };
            self.begin_resume(index);
            if OTHER_CLOCKS {
                let (at, delta) = chunk.read_clock(bit, groups[usize::from(slot.is_unpausable())], delta, is_modest);
                ambient::with(|ambient| ambient.reading.set_clock(at, delta));
            }
            if slot.is(SlotMarks::NEW | SlotMarks::SLOW_PATH) {
                self.resume_other(chunk, body, cx);
            } else {
                match task::catch(|| body.as_mut().poll(cx)) {
                    Ok(Poll::Pending) => self.put_back(slot, body, || chunk.slots[(bit + AHEAD) % 64].prefetch_body()),
                    Ok(Poll::Ready(())) => self.finish_returned(body),
                    Err(message) => self.finish(Some(body), Some(message)),
                }
            }
            if inbox.is_raised() {
                (*bits, stopped_at) = (left, Some(index));
                break;
            }
        }
        self.acting.resuming.set(NOBODY);
        stopped_at.into_iter().for_each(|index| self.check_if_ended(index));
        if OTHER_CLOCKS {
            ambient::with(|ambient| ambient.reading.set_clock(groups[0], delta));
        }
        stopped_at
    }

    /// Runs a new coroutine for the first time, and returns whether it left something to attend to.
    #[inline]
    pub(super) fn resume_new(&self, index: usize, chunk: &Chunk, cx: &mut Context<'_>) -> bool {
        let slot = &chunk.slots[index % 64];
        if slot.is(SlotMarks::UNPAUSABLE | SlotMarks::OWN_CLOCK) {
            return self.resume_each(chunk, index / 64, &mut (1 << (index % 64)), cx).is_some();
        }
        if let Some(body) = slot.body.take() {
            self.begin_resume(index);
            self.resume_other_inline(chunk, slot, body, cx);
        }
        self.acting.resuming.set(NOBODY);
        let raised = self.inbox.is_raised();
        if raised {
            self.check_if_ended(index);
        }
        raised
    }

    #[inline(always)]
    fn begin_resume(&self, index: usize) {
        self.acting.resuming.set(index);
        ambient::begin_resume();
    }

    /// Resumes a coroutine that is new or on the slow path. The reading must be its own.
    #[inline(never)]
    fn resume_other(&self, chunk: &Chunk, body: Body, cx: &mut Context<'_>) {
        self.resume_other_inline(chunk, &chunk.slots[self.acting.resuming.get() % 64], body, cx);
    }

    #[inline(always)]
    fn resume_other_inline(&self, chunk: &Chunk, slot: &Slot, mut body: Body, cx: &mut Context<'_>) {
        if slot.is(SlotMarks::NEW) {
            slot.set(SlotMarks::NEW, false);
            body = match task::catch(|| body.make()) {
                Ok(body) => body,
                Err(message) => return self.finish(None, Some(message)),
            };
        }
        if slot.is(SlotMarks::SLOW_PATH) {
            return self.resume_slow_path(chunk, body, cx);
        }
        match task::catch(|| body.as_mut().poll(cx)) {
            Ok(Poll::Pending) => self.put_back(slot, body, || ()),
            outcome => self.finish(Some(body), outcome.err()),
        }
    }

    /// The reading between passes, on a coroutine's own clock.
    pub(super) fn own_now(&self, chunk: &Chunk, bit: usize) -> Now {
        let now = ambient::now_or_outside();
        let (at, delta) = chunk.read_clock(bit, self.clock.at(chunk.slots[bit].is_unpausable()), now.delta, false);
        Now { at, delta, ..now }
    }

    /// Resumes a coroutine that is being skipped or muted, has relays, or is about to be interrupted.
    #[inline(never)]
    fn resume_slow_path(&self, chunk: &Chunk, mut body: Body, cx: &mut Context<'_>) {
        let (index, mut store) = (self.acting.resuming.get(), self.store.borrow_mut());
        let (slot, in_scene) = (&chunk.slots[index % 64], store.scene.members().contains(index));
        let cell = store.table.cell(index);
        let muted = cell.has(State::MUTED) && cell.unmark(State::MUTED).contains(State::MUTED);
        let extra = store.table.extra_mut(index);
        if mem::take(&mut extra.skip_requested) {
            extra.skip.begin(slot.needs.get());
        }
        // A cancel that found nothing to cancel must not swallow a trigger that fires later.
        let cancels = mem::take(&mut extra.cancel_requested) && slot.needs.get().contains(Needs::SKIPPING);
        ambient::with(|ambient| ambient.cancels_skips.set(cancels));
        let (mut skip, mut relays) = (extra.skip, mem::take(&mut extra.relays));
        let mut now =
            Now { skipping: in_scene, muted, interrupt_pending: extra.interrupt_pending, ..ambient::now_or_outside() };
        drop(store);

        let before = now.at;
        let result = task::catch(|| {
            relays.drain(..).for_each(Waker::wake);
            skip.poll(&mut now, cx.waker(), || body.as_mut().poll(cx))
        });
        ambient::with(|ambient| ambient.forget_cancel());
        let Ok(Err(needs)) = result else { return self.finish(Some(body), result.err()) };

        slot.body.set(Some(body));
        if now.at != before {
            let mut clock = chunk.clock(index % 64).unwrap_or_default();
            clock.set_reading(self.clock.at(slot.is_unpausable()), now.at);
            chunk.set_clock(index % 64, clock);
        }
        self.store.borrow_mut().table.extra_mut(index).relays = relays;
        let has_changed = self.record_sealed(slot, needs);

        let store = &mut *self.store.borrow_mut();
        if has_changed && store.scene.members().contains(index) {
            store.follow_member(index, now.frame_id != 0);
        }
        let extra = store.table.extra_mut(index);
        extra.skip = skip;
        // The run loop holds a word of the ready set, in which a new member may have been woken.
        if extra.interrupt_pending || has_changed && in_scene {
            self.inbox.raise();
        }
        slot.set(SlotMarks::SLOW_PATH, extra.needs_slow_path() || store.scene.members().contains(index));
    }

    /// Queues the ending of a coroutine that was stopped or interrupted while it ran.
    #[cold]
    fn check_if_ended(&self, index: usize) {
        let is_stopped = ambient::with(|ambient| {
            ambient.report.clear();
            ambient.forget_cancel();
            ambient.reading.set_stopped(false)
        });
        let store = &mut *self.store.borrow_mut();
        let Some(cell) = store.table.get(index) else { return };
        let may_cut = !store.table.slots[index].needs.get().contains(Needs::GUARDED);
        let interrupt_pending = store.table.extra(index).is_some_and(|extra| extra.interrupt_pending);
        if interrupt_pending && may_cut && cell.claim(Status::Interrupted) || is_stopped {
            store.backlog.ending.insert(index);
        }
    }

    #[inline(never)]
    fn finish_returned(&self, body: Body) {
        self.finish_inline(Some(body), None);
    }

    #[inline(never)]
    fn finish(&self, body: Option<Body>, panic: Option<String>) {
        if panic.is_some() {
            self.cell(self.acting.resuming.get()).read_beats(|beats| beats.note_panic());
        }
        self.finish_inline(body, panic);
    }

    #[inline(always)]
    fn finish_inline(&self, body: Option<Body>, panic: Option<String>) {
        with_report(Report::clear);
        let index = self.acting.resuming.replace(NOBODY);
        if self.relays.len() > 0 {
            self.contain(index, || self.relays.move_to(&mut Vec::new()));
        }
        self.conclude(index, body, panic);
    }
}
