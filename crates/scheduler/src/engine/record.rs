//! Takes the report of a pending body, and schedules its coroutine. The commonest reports change the least.

use super::parts::body::Body;
use super::parts::{Slot, SlotMarks};
use super::state::Engine;
use crate::resume::reporting::with_report;
use crate::resume::{Needs, Report};
use crate::task::Site;
use std::mem;

impl Engine {
    /// Keeps a body that is pending, and takes its report. Calls `if_steady` if that is the last one again, but no tick.
    #[inline(always)]
    pub(super) fn put_back(&self, slot: &Slot, body: Body, if_steady: impl FnOnce()) {
        // The slot is known to be empty, which this spares the compiler from checking.
        mem::forget(slot.body.replace(Some(body)));
        match with_report(Report::take_tick) {
            Some(site) if slot.is(SlotMarks::TICKING) => slot.site.set(Some(site)),
            Some(site) => self.record_tick(slot, site),
            None if self.take_if_steady(slot) || !self.record(slot) => if_steady(),
            None => {}
        }
    }

    #[inline(never)]
    fn record_tick(&self, slot: &Slot, site: Site) {
        self.store.borrow_mut().record_tick(self.acting.resuming.get(), slot, site);
    }

    /// Takes the report if the coroutine is resumed in every frame and waits as it did before. A combinator has then
    /// sealed all of it already.
    fn take_if_steady(&self, slot: &Slot) -> bool {
        let needs = slot.needs.get();
        needs.contains(Needs::UPDATE)
            && self.relays.len() == 0
            && with_report(|report| report.take_if_same(needs, slot.shape.get()))
    }

    #[inline(never)]
    fn record(&self, slot: &Slot) -> bool {
        self.record_sealed(slot, with_report(|report| report.seal(0)))
    }

    /// Returns false if the coroutine waits as it did before, in every frame, so that there was nothing to do.
    #[inline(always)]
    pub(super) fn record_sealed(&self, slot: &Slot, needs: Needs) -> bool {
        let shape = with_report(Report::shape);
        let is_same = slot.shape.replace(shape) == shape && needs == slot.needs.get();
        let is_steady = is_same && needs.intersects(Needs::UPDATE | Needs::WATCH);
        if !is_steady {
            let (index, now) = (self.acting.resuming.get(), self.clock.at(slot.is_unpausable()).real);
            with_report(|report| self.store.borrow_mut().record(index, slot, needs, report, now));
        }
        with_report(Report::clear);
        if self.relays.len() > 0 {
            self.keep_relays();
        }
        !is_steady
    }

    #[cold]
    fn keep_relays(&self) {
        self.relays.move_to(&mut self.store.borrow_mut().table.extra_for_slow_path(self.acting.resuming.get()).relays);
    }
}
