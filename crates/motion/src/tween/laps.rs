//! Turns the time since a tween began into its place in a lap.

use skipbeat::Seconds;
use std::time::Duration;

/// As a length or a count of laps: without end.
pub(super) const ENDLESS: u64 = u64::MAX;

/// How a tween spends its time. A *leg* is one way, so a lap is one leg, or two with a yoyo.
#[derive(Clone, Copy, Debug)]
pub(super) struct Laps {
    /// In nanoseconds.
    pub(super) leg: u64,
    /// The share of a leg that one nanosecond covers.
    pub(super) per_nanosecond: f64,
    pub(super) count: u64,
    pub(super) yoyo: bool,
}

impl Laps {
    #[inline]
    pub(super) fn once(leg: Seconds) -> Self {
        let leg = u64::try_from(Duration::from(leg).as_nanos()).unwrap_or(ENDLESS);
        Self { leg, per_nanosecond: if leg == ENDLESS { 0.0 } else { (leg as f64).recip() }, count: 1, yoyo: false }
    }

    pub(super) fn with_leg(self, leg: Seconds) -> Self {
        Self { count: self.count, yoyo: self.yoyo, ..Self::once(leg) }
    }

    #[inline]
    fn legs(&self) -> u64 {
        self.count.saturating_mul(1 + u64::from(self.yoyo))
    }

    pub(super) fn length(&self) -> Duration {
        Duration::from_nanos(if self.count == ENDLESS { ENDLESS } else { self.leg.saturating_mul(self.legs()) })
    }

    #[inline]
    pub(super) fn take_no_time(&self) -> bool {
        self.leg == 0 || self.count == 0
    }

    /// The place at which the last lap ends.
    #[inline]
    pub(super) fn end(&self) -> f32 {
        if self.yoyo { 0.0 } else { 1.0 }
    }

    /// The place, from 0 to 1, after `elapsed` nanoseconds. Not for laps that take no time.
    #[inline]
    pub(super) fn place(&self, elapsed: u64) -> f32 {
        if self.count == 1 && !self.yoyo { self.share(elapsed) as f32 } else { self.place_among_several(elapsed) }
    }

    fn place_among_several(&self, elapsed: u64) -> f32 {
        // Like a wait, a leg is over when a millionth of the time remains; but that must stay a small part of a leg.
        let slack = (elapsed / 1_000_000).min(self.leg / 1_000);
        // The tween itself may end a whole millionth early. It gains the rest of that on the way, not in its last frame.
        let gained = if self.count == ENDLESS { 0 } else { elapsed / 1_000_000 - slack };
        let elapsed = elapsed.saturating_add(gained);
        let leg = (elapsed.saturating_add(slack) / self.leg).min(self.legs() - 1);
        let within = elapsed.saturating_sub(leg.saturating_mul(self.leg));
        (if self.yoyo && leg % 2 == 1 { 1.0 - self.share(within) } else { self.share(within) }) as f32
    }

    #[inline]
    fn share(&self, elapsed: u64) -> f64 {
        // A signed integer converts in one instruction, and holds 292 years.
        let share = elapsed as i64 as f64 * self.per_nanosecond;
        if share < 1.0 { share } else { 1.0 }
    }
}
