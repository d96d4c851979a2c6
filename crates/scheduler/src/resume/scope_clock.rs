//! The clock of a scope: changed on the way down, with deadlines changed back on the way up.

use super::leaf::{Marks, What};
use super::needs::Needs;
use super::reporting::{self, Polled, with_report};
use super::skip::Skip;
use super::{ambient, drift};
use crate::time::{self, Base, Moment, NEVER, Now, OwnClock, Rate};
use std::task::{Poll, Waker};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScopeClock {
    clock: OwnClock,
    /// 0 until the clock may differ from the one around it. Until then it is not read.
    id: u32,
}

impl ScopeClock {
    pub(crate) fn is_paused(&self) -> bool {
        self.clock.rate().is_paused()
    }

    /// Applies `rate` to the time that passes after `outer`. Returns whether that is a change.
    pub(crate) fn set_rate(&mut self, outer: Moment, rate: Rate) -> bool {
        let changes = rate != self.clock.rate();
        if changes {
            self.clock.set_rate(outer, rate);
            self.part();
        }
        changes
    }

    fn part(&mut self) {
        if self.id == 0 {
            self.id = (ambient::fresh_id() as u32).max(1);
        }
    }

    /// Polls the body on this clock, and through virtual frames if `skip` is on.
    #[inline]
    pub(crate) fn poll<T>(&mut self, skip: &mut Skip, waker: &Waker, poll: impl FnMut() -> Poll<T>) -> Polled<T> {
        if self.id == 0 && !skip.is_on { reporting::collect(poll) } else { self.poll_apart(skip, waker, poll) }
    }

    #[inline(never)]
    fn poll_apart<T>(&mut self, skip: &mut Skip, waker: &Waker, poll: impl FnMut() -> Poll<T>) -> Polled<T> {
        self.part();
        let (outer, scale, first_leaf) = (ambient::now(), self.clock.rate().scale(), reporting::next_leaf());
        let at = self.clock.at(outer.at);
        let clock = ambient::with(|ambient| ambient.reading.enter_scope(outer.clock, self.id));
        let mut now = Now { at, delta: time::scale(outer.delta, scale), clock, ..outer };
        drift::convert(|lateness| lateness.scaled(scale));
        let polled = skip.poll(&mut now, waker, poll);
        drift::convert(|late| if scale > 0.0 { late.scaled(1.0 / scale) } else { late.by_real_time(&outer) });
        if now.at != at {
            self.clock.set_reading(outer.at, now.at);
        }
        polled.map_err(|needs| self.lift(needs, first_leaf))
    }

    /// Puts the deadlines of the leaves from `first_leaf` on the outer clock.
    fn lift(&self, needs: Needs, first_leaf: usize) -> Needs {
        with_report(|report| {
            report.change(first_leaf, |mut leaf| {
                if let What::Time(base, end) = &mut leaf.what {
                    *end = self.clock.lift(*base, *end);
                    if *base == Base::Game && self.clock.rate().scale() == 0.0 {
                        leaf.marks |= Marks::STALLED;
                    }
                }
                leaf
            });
            // At scale 0 no number of virtual frames ends a timer.
            let only_timers = needs & (Needs::HURRY | Needs::EACH_FRAME) == Needs::HURRY;
            match only_timers && report.deadlines(first_leaf) == (NEVER, NEVER) {
                true => (needs - Needs::HURRY) | Needs::BLOCKED,
                false => needs,
            }
        })
    }

    /// Passes its state through `tape`: whether it has parted from the outer clock, and if so, the clock. Returns
    /// its id then.
    pub(crate) fn transfer(&mut self, tape: impl Fn(&mut [u64])) -> Option<u32> {
        let (mut has_parted, mut words) = ([u64::from(self.id != 0)], self.clock.to_words());
        tape(&mut has_parted);
        if has_parted == [0] {
            *self = Self::default();
            return None;
        }
        tape(&mut words);
        self.clock = OwnClock::from_words(words);
        self.part();
        Some(self.id)
    }
}
