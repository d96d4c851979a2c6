//! Resuming a coroutine. All but the commonest cases are kept out of line.

use super::parts::body::Body;
use super::parts::{Chunk, Kind, NOBODY, Slot, SlotMarks};
use super::state::Engine;
use crate::resume::{Needs, ambient};
use crate::task::{self, State, Status};
use crate::time::{self, Now};
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll, Waker};

impl Engine {
    /// Resumes the coroutines of one chunk, taking each out of `bits`. Stops early, and returns its position, after
    /// one that leaves something to attend to. `next` is the chunk to prefetch.
    pub(super) fn resume_each(
        &self,
        [chunk, next]: [&Chunk; 2],
        word: usize,
        bits: &mut u64,
        cx: &mut Context<'_>,
    ) -> Option<usize> {
        let (all, mut clock_key) = (*bits, 0);
        let stopped_at = loop {
            let bit = bits.trailing_zeros() as usize;
            let Some(slot) = chunk.slots.get(bit) else { break None };
            if mem::replace(&mut clock_key, slot.clock_key()) != clock_key {
                self.set_reading(Some((chunk, bit)));
            }
            if slot.key() == clock_key {
                *bits = self.resume_usual([chunk, next], word, *bits, cx);
            } else {
                *bits &= *bits - 1;
                self.resume_other(chunk, word * 64 + bit, cx);
            }
            if self.inbox.is_raised() {
                break Some(word * 64 + (all - *bits).ilog2() as usize);
            }
        };
        self.acting.resuming.set(NOBODY);
        stopped_at.into_iter().for_each(|index| self.check_if_ended(index));
        if clock_key != 0 {
            self.set_reading(None);
        }
        stopped_at
    }

    /// Resumes the first in `bits`, and goes on while they have its key and there is no mail. Returns those left.
    /// Most of a frame is spent here, so it walks each run of neighbours with as little as it can.
    #[inline(never)]
    fn resume_usual(&self, [chunk, next]: [&Chunk; 2], word: usize, mut bits: u64, cx: &mut Context<'_>) -> u64 {
        let (inbox, key) = (&*self.inbox, chunk.slots[bits.trailing_zeros() as usize % 64].key());
        while bits != 0 {
            let after = bits.wrapping_add(bits & bits.wrapping_neg());
            let (first, end) = (bits.trailing_zeros() as usize, after.trailing_zeros() as usize);
            for (index, slot) in (word * 64 + first..).zip(&chunk.slots[first..end]) {
                if slot.key() != key {
                    return bits & !0 << (index % 64);
                }
                let Some(body) = slot.body.take() else { continue };
                #[cfg(feature = "tracing")]
                let _span = self.enter_span(index);
                self.begin_resume(index);
                // A body that waits for more than the next frame is too large for the processor to read ahead by itself.
                self.poll(slot, body, cx, || {
                    if slot.kind.get() == Kind::Listed {
                        next.slots[index % 64].prefetch_body()
                    }
                });
                if inbox.is_raised() {
                    return bits & !1 << (index % 64);
                }
            }
            bits &= after;
        }
        0
    }

    pub(super) fn begin_resume(&self, index: usize) {
        self.acting.resuming.set(index);
        ambient::begin_resume();
    }

    #[inline(always)]
    fn poll(&self, slot: &Slot, mut body: Body, cx: &mut Context<'_>, if_steady: impl FnOnce()) {
        match catch_unwind(AssertUnwindSafe(|| body.as_mut().poll(cx))) {
            Ok(Poll::Pending) => self.put_back(slot, body, if_steady),
            Ok(Poll::Ready(())) => self.conclude(Some(body), None),
            Err(panic) => self.finish_panicked(Some(body), task::message_of(panic)),
        }
    }

    /// Puts the reading on the clock of one slot, or back on that of ordinary coroutines.
    fn set_reading(&self, slot: Option<(&Chunk, usize)>) {
        let now = ambient::now_or_outside();
        let now =
            Now { at: self.clock.at(false), delta: self.clock.delta(now.phase, self.settings().fixed_step), ..now };
        ambient::with(|ambient| {
            ambient.reading.set(slot.map_or(now, |(chunk, bit)| self.on_clock_of(now, chunk, bit)))
        });
    }

    pub(super) fn on_clock_of(&self, ordinary: Now, chunk: &Chunk, bit: usize) -> Now {
        let at = self.clock.at(chunk.slots[bit].is_unpausable());
        match chunk.clock(bit) {
            Some(clock) => {
                Now { at: clock.at(at), delta: time::scale(ordinary.delta, clock.rate().scale()), ..ordinary }
            }
            None => Now { at, ..ordinary },
        }
    }

    /// The span's fields are worked out only if something records it.
    #[cfg(feature = "tracing")]
    fn enter_span(&self, index: usize) -> tracing::span::EnteredSpan {
        let name = || self.cell(index).name().unwrap_or_else(|| self.cell(index).started_at.to_string());
        let beat = || self.cell(index).read_beats(|beats| beats.names().pop());
        tracing::info_span!(target: "skipbeat", "coroutine", name = name(), beat = beat()).entered()
    }

    /// Resumes a coroutine that is new or on the slow path. The reading must be its own.
    fn resume_other(&self, chunk: &Chunk, index: usize, cx: &mut Context<'_>) {
        let slot = &chunk.slots[index % 64];
        let Some(mut body) = slot.body.take() else { return };
        #[cfg(feature = "tracing")]
        let _span = self.enter_span(index);
        self.begin_resume(index);
        if slot.is(SlotMarks::NEW) {
            slot.set(SlotMarks::NEW, false);
            body = match task::catch(|| body.make()) {
                Ok(body) => body,
                Err(message) => return self.finish_panicked(None, message),
            };
        }
        if slot.is(SlotMarks::SLOW_PATH) {
            self.resume_slow_path(chunk, body, cx)
        } else {
            self.poll(slot, body, cx, || ())
        }
    }

    /// Resumes a coroutine that is being skipped or muted, has relays, or is about to be interrupted.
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
        let needs = match result {
            Ok(Err(needs)) => needs,
            Ok(Ok(())) => return self.conclude(Some(body), None),
            Err(message) => return self.finish_panicked(Some(body), message),
        };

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

    #[cold]
    fn finish_panicked(&self, body: Option<Body>, message: String) {
        self.cell(self.acting.resuming.get()).read_beats(|beats| beats.note_panic());
        self.conclude(body, Some(message));
    }
}
