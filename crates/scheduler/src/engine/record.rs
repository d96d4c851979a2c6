//! Takes the report of a pending body, and schedules its coroutine. The commonest reports change the least.

use super::parts::body::Body;
use super::parts::{Kind, Slot};
use super::state::Engine;
use crate::resume::reporting::with_report;
use crate::resume::{Needs, Report};
use std::mem;

impl Engine {
    /// Keeps a body that is pending, and takes its report. Calls `if_steady` if that is the last one again, but no tick.
    #[inline(always)]
    pub(super) fn put_back(&self, slot: &Slot, body: Body, if_steady: impl FnOnce()) {
        // The slot is known to be empty, which this spares the compiler from checking.
        mem::forget(slot.body.replace(Some(body)));
        with_report(|report| match report.needs() {
            Needs::PLAIN_TICK if slot.kind.get() == Kind::Tick => slot.site.set(report.take_tick()),
            // A combinator has sealed all of such a report already.
            needs if is_steady(slot, needs, report) => {
                report.clear();
                if_steady();
            }
            _ => self.record(slot),
        });
    }

    #[inline(never)]
    fn record(&self, slot: &Slot) {
        if with_report(Report::needs) == Needs::PLAIN_TICK {
            self.store.borrow_mut().record_tick(self.acting.resuming.get(), slot, with_report(Report::take_tick));
        } else {
            self.record_sealed(slot, with_report(|report| report.seal(0)));
        }
    }

    /// Returns false if the report [`is_steady`], so that there was nothing to do.
    #[inline(always)]
    pub(super) fn record_sealed(&self, slot: &Slot, needs: Needs) -> bool {
        let has_changed = !with_report(|report| is_steady(slot, needs, report));
        if has_changed {
            let (index, now) = (self.acting.resuming.get(), self.clock.at(slot.is_unpausable()).real);
            with_report(|report| self.store.borrow_mut().record(index, slot, needs, report, now));
        }
        with_report(Report::clear);
        if self.relays.len() > 0 {
            let (mut store, index) = (self.store.borrow_mut(), self.acting.resuming.get());
            self.relays.move_to(&mut store.table.extra_for_slow_path(index).relays);
        }
        has_changed
    }
}

/// Whether the coroutine is resumed in every frame, and waits as it did before.
fn is_steady(slot: &Slot, needs: Needs, report: &Report) -> bool {
    needs == slot.needs.get() && needs.intersects(Needs::UPDATE | Needs::WATCH) && report.shape() == slot.shape.get()
}
