//! All the parts that know coroutines by position, which it keeps in step as coroutines come, move and go.

use super::bits::Bits;
use super::cleanups::PendingCleanups;
use super::names::Names;
use super::prefetch::prefetch;
use super::run_queue::RunQueue;
use super::scene::Scene;
use super::slots::{Kind, Slot, SlotMarks};
use super::table::{Remains, Table};
use super::wait_log::{Logged, WaitLog};
use crate::resume::{Needs, Report};
use crate::task::Site;
use crate::time::{Base, Moment, NEVER, Rate};

/// What the mail has asked for, and the engine has yet to do.
#[derive(Default)]
pub(crate) struct Backlog {
    /// Their status is decided.
    pub(crate) ending: Bits,
    pub(crate) woken: Bits,
    /// The host has interrupted them, with no letter, and the mail has not been read since.
    pub(crate) interrupted: Bits,
    /// Their pause or scale has changed.
    pub(crate) retiming: Bits,
}

impl Backlog {
    fn is_empty(&self) -> bool {
        self.ending.is_empty() & self.woken.is_empty() & self.interrupted.is_empty() & self.retiming.is_empty()
    }

    fn sets(&mut self) -> [&mut Bits; 4] {
        [&mut self.ending, &mut self.woken, &mut self.interrupted, &mut self.retiming]
    }
}

/// No part holds anything for a vacant position, but for `queue.ready`, whose empty slots a pass steps over.
#[derive(Default)]
pub(crate) struct Store {
    pub(crate) table: Table,
    pub(crate) queue: RunQueue,
    pub(crate) log: WaitLog,
    pub(crate) names: Names,
    pub(crate) cleanups: PendingCleanups,
    pub(crate) backlog: Backlog,
    pub(crate) scene: Scene,
    /// Room for a search through those that await each other: the positions seen, and those left. Empty otherwise.
    pub(crate) search: (Bits, Vec<usize>),
}

impl Store {
    /// Schedules a coroutine as its `report` asks. `now` is the real time of its pause group.
    #[inline(always)]
    pub(crate) fn record(&mut self, index: usize, slot: &Slot, needs: Needs, report: &Report, now: u64) {
        let needs = needs - Needs::CHANGED;
        self.log.write(index, slot, report, now);
        slot.shape.set(report.shape());
        let slots = &self.table.slots;
        self.queue.schedule(index, slot, needs, || {
            let (game, real) = report.deadlines(0);
            match slot.is(SlotMarks::OWN_CLOCK).then(|| slots.clock(index)).flatten() {
                Some(clock) => (clock.outer_deadline(Base::Game, game), clock.outer_deadline(Base::Real, real)),
                None => (game, real),
            }
        });
    }

    /// [`record`](Self::record) for a lone wait for the next frame.
    #[inline]
    pub(crate) fn record_tick(&mut self, index: usize, slot: &Slot, site: Option<Site>) {
        slot.kind.set(Kind::Tick);
        slot.shape.set(0);
        slot.site.set(site);
        self.queue.schedule(index, slot, Needs::TICK, || (NEVER, NEVER));
    }

    pub(crate) fn waits(&self, index: usize) -> impl Iterator<Item = Logged> {
        self.log.read(index, &self.table.slots[index])
    }

    pub(crate) fn resume_later(&mut self, index: usize) {
        self.queue.resume_later(index, &self.table.slots[index]);
    }

    /// Resumes a coroutine in the pass in progress, if there is one.
    pub(crate) fn wake(&mut self, index: usize, in_pass: bool) {
        match in_pass {
            true => self.queue.resume_now(index, &self.table.slots[index]),
            false => self.resume_later(index),
        }
    }

    /// Applies a pause or a scale to the time that passes after `since`.
    pub(crate) fn retime(&mut self, index: usize, since: Moment, rate: Rate) {
        let rate = if self.scene.sits_out(index) { rate.and(Rate::PAUSED) } else { rate };
        let Some(mut clock) = self.table.slots.clock(index).or_else(|| (rate != Rate::NORMAL).then(Default::default))
        else {
            return;
        };
        clock.set_rate(since, rate);
        self.table.slots.set_clock(index, clock);
        self.queue.set_paused(index, &self.table.slots[index], rate.is_paused());
        // The resume reports its deadlines again, on the changed clock.
        self.resume_later(index);
    }

    /// Loads the sleepers that are about to be resumed into the cache, many at a time. Returns the word it got to.
    pub(crate) fn prefetch_from(&self, word: usize) -> usize {
        const SPAN: usize = 32;

        // So few are in the cache already.
        if self.table.end() < 64 * SPAN {
            return usize::MAX;
        }
        let (ready, slots) = (&self.queue.ready, &self.table.slots);
        ready.for_each_sparse(word + SPAN..word + 2 * SPAN, |index| prefetch(&slots[index]));
        ready.for_each_sparse(word..word + SPAN, |index| {
            slots[index].prefetch_body();
            self.queue.prefetch(index);
            self.log.prefetch(index);
        });
        word + SPAN - 1
    }

    /// Its body, cleanups and handlers must be gone.
    #[inline(always)]
    pub(crate) fn vacate(&mut self, index: usize) -> Remains {
        debug_assert!(self.cleanups.is_empty_at(index));
        let table = &self.table;
        self.queue.remove(index, &table.slots[index]);
        self.log.remove(index);
        self.names.remove(index, table);
        if !(self.backlog.is_empty() && self.scene.is_empty()) {
            self.backlog.sets().into_iter().for_each(|bits| _ = bits.remove(index));
            self.scene.remove(index, || {
                let mut brought = self.table.extra(index).into_iter().flat_map(|extra| &extra.brought);
                brought.any(|cell| cell.upgrade().is_some_and(|cell| cell.is_running()))
            });
        }
        self.table.vacate(index)
    }

    /// Closes some gaps: as many as have been earned, and `more`. Only between passes, when nothing else holds a
    /// position.
    #[inline]
    pub(crate) fn tidy(&mut self, more: usize) {
        if let Some(credit) = self.table.take_credit() {
            self.close_gaps(credit + more);
        }
    }

    fn close_gaps(&mut self, mut credit: usize) {
        while let Some((from, to)) = self.table.next_move(&mut credit) {
            self.queue.relocate(from, to, &self.table.slots[from]);
            self.log.relocate(from, to);
            self.names.relocate(from, to, self.table.cell(from));
            self.cleanups.relocate(from, to);
            self.backlog.sets().into_iter().for_each(|bits| bits.relocate(from, to));
            self.scene.relocate(from, to);
            self.table.relocate(from, to);
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        while self.table.end() > self.table.live() {
            self.close_gaps(usize::MAX);
        }
        let len = self.table.live();
        self.table.shrink_to_fit();
        self.queue.shrink_to_fit();
        self.log.shrink_to(len);
        self.names.shrink_to(len);
        self.cleanups.shrink_to(len);
        self.backlog.sets().into_iter().for_each(Bits::shrink_to_fit);
        self.scene.shrink_to_fit();
        self.search = Default::default();
    }
}
