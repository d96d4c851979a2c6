//! The clock of a coroutine or a scope that is paused, scaled or skipped, as a function of the clock around it.

use super::length::{End, NEVER};
use super::moment::{Base, Moment};
use super::rate::{self, Rate};

/// The default reads the same as the outer clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OwnClock {
    /// The outer clock read `outer` when this one read `inner`. Measuring from there, and not frame by frame,
    /// gives the same readings however often it is read.
    outer: Moment,
    inner: Moment,
    rate: Rate,
}

impl OwnClock {
    pub(crate) fn at(&self, outer: Moment) -> Moment {
        if self.rate.is_paused() {
            return self.inner;
        }
        self.inner.plus(
            outer.frame.saturating_sub(self.outer.frame),
            rate::scale(outer.game.saturating_sub(self.outer.game), self.rate.scale()),
            outer.real.saturating_sub(self.outer.real),
        )
    }

    pub(crate) fn rate(&self) -> Rate {
        self.rate
    }

    /// Applies `rate` to the time that passes after `outer`.
    pub(crate) fn set_rate(&mut self, outer: Moment, rate: Rate) {
        if rate != self.rate {
            *self = Self { outer, inner: self.at(outer), rate };
        }
    }

    /// Has the clock read `inner` at `outer`.
    pub(crate) fn set_reading(&mut self, outer: Moment, inner: Moment) {
        (self.outer, self.inner) = (outer, inner);
    }

    /// When `end` comes on the outer clock.
    pub(crate) fn lift(&self, base: Base, end: End) -> End {
        End { deadline: self.outer_deadline(base, end.deadline), exact: self.outer_time(base, end.exact, false) }
    }

    /// It errs on the early side, which costs a spare poll at worst.
    pub(crate) fn outer_deadline(&self, base: Base, deadline: u64) -> u64 {
        self.outer_time(base, deadline, true)
    }

    fn outer_time(&self, base: Base, time: u64, early: bool) -> u64 {
        let (left, scale) = (time.saturating_sub(self.inner.time(base)), self.rate.scale());
        let outer_left = match base {
            _ if time == NEVER => return NEVER,
            Base::Game if scale != 1.0 && early => ((left as f64 - 0.5) / scale * (1.0 - 1e-12)) as u64,
            Base::Game if scale != 1.0 => (left as f64 / scale) as u64,
            _ => left,
        };
        self.outer.time(base).saturating_add(outer_left)
    }

    pub(crate) fn to_words(self) -> [u64; 8] {
        let ([a, b, c], [d, e, f], [g, h]) = (self.outer.to_words(), self.inner.to_words(), self.rate.to_words());
        [a, b, c, d, e, f, g, h]
    }

    pub(crate) fn from_words([a, b, c, d, e, f, g, h]: [u64; 8]) -> Self {
        let (outer, inner) = (Moment::from_words([a, b, c]), Moment::from_words([d, e, f]));
        Self { outer, inner, rate: Rate::from_words([g, h]) }
    }
}
