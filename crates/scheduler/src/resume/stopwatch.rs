//! Counts the time of a timed wait, on whichever clock it is polled.

use super::leaf::{Leaf, What};
use super::needs::Needs;
use super::{ambient, drift, reporting};
use crate::task::Site;
use crate::time::{Base, ClockId, End, Lateness, NEVER, Remainder, TOLERANCE};
use std::task::{Context, Poll};

/// The most nanoseconds that the waits before it in a chain add to a wait's tolerance. With no bound, a tween in a chain
/// that has run for a day would end 86 ms early, with a jump.
const MAX_INHERITED: u32 = 100_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch {
    base: Base,
    /// What the waits before it in a chain add to its tolerance.
    tolerance: u32,
    length: u64,
    /// The frame in which it began or last acted.
    frame: u64,
    /// The reading of `clock` at the last poll, and [`NEVER`] until it begins. It lies ahead if the wait before this
    /// one ended early.
    seen: u64,
    /// The reading at which it had counted nothing. It wraps, since that may be before the clock began.
    origin: u64,
    /// The reading from which it is over. It follows from the rest.
    deadline: u64,
    clock: ClockId,
}

/// What a poll of a [`Stopwatch`] was.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lap {
    Later,
    First,
    /// It has begun from the exact end of another wait, and so may be over already.
    Chained,
}

impl Stopwatch {
    pub(crate) fn new(base: Base, length: u64) -> Self {
        let clock = ClockId::default();
        Self { base, tolerance: 0, length, frame: NEVER, seen: NEVER, origin: NEVER, deadline: NEVER, clock }
    }

    pub(crate) fn base(&self) -> Base {
        self.base
    }

    pub(crate) fn elapsed(&self) -> u64 {
        self.seen.wrapping_sub(self.origin)
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.seen != NEVER
    }

    /// Keeps what it has counted.
    pub(crate) fn set_length(&mut self, length: u64) {
        self.length = length;
        self.set_reading(self.seen, self.elapsed());
    }

    fn set_reading(&mut self, seen: u64, elapsed: u64) {
        (self.seen, self.origin) = (seen, seen.wrapping_sub(elapsed));
        let exact = if self.length == NEVER { NEVER } else { seen.saturating_add(self.length.saturating_sub(elapsed)) };
        self.deadline = End::new(exact, self.whole_tolerance()).deadline;
    }

    fn whole_tolerance(&self) -> u64 {
        self.length / TOLERANCE + u64::from(self.tolerance.min(MAX_INHERITED))
    }

    #[inline]
    fn time(&self) -> u64 {
        ambient::now_or_outside().at.time(self.base)
    }

    /// Begins, or counts the time since the last poll.
    #[inline]
    pub(crate) fn run(&mut self) -> Lap {
        if self.time() < self.seen || ambient::now_or_outside().clock != self.clock {
            return self.begin_or_change_clock();
        }
        self.seen = self.time();
        Lap::Later
    }

    fn begin_or_change_clock(&mut self) -> Lap {
        if self.has_begun() {
            self.change_clock();
            return Lap::Later;
        }
        let now = ambient::now_or_outside();
        (self.frame, self.clock) = (now.at.frame, now.clock);
        let Some(lateness) = drift::take() else {
            self.set_reading(self.time(), 0);
            return Lap::First;
        };
        let late = lateness.time(self.base);
        self.tolerance = lateness.tolerance;
        let seen = self.time().saturating_add(late.min(0).unsigned_abs()).min(NEVER - 1);
        self.set_reading(seen, late.max(0).unsigned_abs());
        Lap::Chained
    }

    /// The time since the last poll counts only if this clock carries on the one that that was made on.
    #[cold]
    fn change_clock(&mut self) {
        let (now, slept_until) = ambient::with(|ambient| (ambient.reading.now(), ambient.slept_until.take()));
        self.seen = self.seen.max(slept_until);
        let same_time = self.base == Base::Real || now.clock.unscaled() == self.clock.unscaled();
        let inside = ambient::with(|ambient| ambient.reading.is_inside(self.clock.scope()));
        // A reading that is earlier than one it has seen is another coroutine's.
        let goes_on = now.at.frame >= self.frame && self.time() >= self.seen.saturating_sub(self.tolerance.into());
        if same_time && inside && goes_on {
            self.seen = self.seen.max(self.time());
        } else {
            self.frame = now.at.frame;
            self.set_reading(self.time(), self.elapsed());
        }
        self.clock = now.clock;
    }

    /// Whether this is the update pass of a later frame than it last acted in. If so, it has now acted in this one.
    #[inline]
    pub(crate) fn take_turn(&mut self) -> bool {
        let has_turn = self.has_turn();
        if has_turn {
            self.frame = ambient::now_or_outside().at.frame;
        }
        has_turn
    }

    /// [`run`](Self::run) and [`take_turn`](Self::take_turn), if it has a turn on the same clock and is not over.
    #[inline]
    pub(crate) fn take_middle_turn(&mut self) -> bool {
        let time = self.time();
        let is_usual = (self.seen..self.deadline).contains(&time) && ambient::now_or_outside().clock == self.clock;
        is_usual && self.take_turn() && {
            self.seen = time;
            true
        }
    }

    #[inline]
    pub(crate) fn has_turn(&self) -> bool {
        ambient::is_update_after(self.frame)
    }

    #[inline]
    pub(crate) fn is_over(&self) -> bool {
        self.time() >= self.deadline
    }

    /// Reports a wait for its end, which has further `needs`.
    #[inline(always)]
    pub(crate) fn report<T>(&self, needs: Needs, site: Site, is_new: bool, cx: &Context<'_>) -> Poll<T> {
        let (exact, kind) = match self.deadline {
            NEVER => (NEVER, Needs::ENDLESS),
            _ => (self.origin.wrapping_add(self.length), Needs::HURRY),
        };
        let what = What::Time(self.base, End { deadline: self.deadline, exact });
        reporting::wait(needs | kind, Leaf::new(what, Some(site), is_new), cx)
    }

    /// Leaves what it has counted past its length to the next timed wait, inside `without_drift`.
    #[inline]
    pub(crate) fn hand_on(&self) {
        if drift::is_kept() {
            self.hand_on_lateness();
        }
    }

    fn hand_on_lateness(&self) {
        let ahead = self.seen.saturating_sub(self.time());
        let late = i128::from(self.elapsed()) - i128::from(self.length) - i128::from(ahead);
        let late = late.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        drift::set(Remainder::Kept(Lateness::new(self.base, late, self.whole_tolerance(), &ambient::now_or_outside())));
    }
}

/// # Saving
///
/// The length is not saved, so that a save loads into a body whose lengths have been changed.
impl Stopwatch {
    /// Passes its state, as of the clock in force, through `tape`. Returns it as it is afterwards.
    pub(crate) fn transferred(mut self, tape: impl FnOnce(&mut [u64])) -> Self {
        let mut words = [0; 3];
        if self.has_begun() {
            self.run();
            words = [self.elapsed().saturating_add(1), self.seen - self.time(), self.tolerance.into()];
        }
        tape(&mut words);
        let Some(elapsed) = words[0].checked_sub(1) else { return Self::new(self.base, self.length) };
        let now = ambient::now_or_outside();
        (self.frame, self.clock, self.tolerance) = (now.at.frame, now.clock, words[2].try_into().unwrap_or(u32::MAX));
        self.set_reading(self.time().saturating_add(words[1]).min(NEVER - 1), elapsed);
        self
    }

    /// Whether it has counted `length`, give or take its tolerance.
    pub(crate) fn has_reached(&self, length: u64) -> bool {
        self.elapsed().saturating_add(length / TOLERANCE + u64::from(self.tolerance) + 1) >= length
    }

    pub(crate) fn set_elapsed(&mut self, elapsed: u64) {
        if self.has_begun() {
            self.set_reading(self.seen, elapsed);
        }
    }

    /// All its state. Its clock is 1 and up for a scope that has a place, 0 for the coroutine's, and [`NEVER`] if that has ended.
    pub(crate) fn to_words(self, place_of: impl FnOnce(u32) -> Option<usize>) -> [u64; 7] {
        let place = if self.clock.scope() == 0 { Some(0) } else { place_of(self.clock.scope()).map(|place| place + 1) };
        let (place, seen) = (place.map_or(NEVER, |place| place as u64), if self.has_begun() { self.seen } else { 0 });
        let (depth, unscaled) = (self.clock.depth().into(), self.clock.unscaled().into());
        [self.frame, self.elapsed(), seen, self.tolerance.into(), place, depth, unscaled]
    }

    pub(crate) fn set_words(&mut self, words: [u64; 7], scopes: &[u32]) {
        let [frame, elapsed, seen, tolerance, place, depth, unscaled] = words;
        *self = Self::new(self.base, self.length);
        if frame != NEVER {
            let scope = std::iter::once(&0).chain(scopes).nth(place.try_into().unwrap_or(usize::MAX)).copied();
            let scope = scope.unwrap_or_else(|| (ambient::fresh_id() as u32).max(1));
            self.clock = ClockId::new(scope, depth as u16, unscaled as u16);
            (self.frame, self.tolerance) = (frame, tolerance as u32);
            self.set_reading(seen.min(NEVER - 1), elapsed);
        }
    }
}
