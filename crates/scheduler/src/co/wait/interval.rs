//! Ticks at a steady rate.

use crate::co::context::Co;
use crate::control::tape;
use crate::resume::{Needs, Stopwatch};
use crate::task::Site;
use crate::task::Tape;
use crate::time::{self, Base, NEVER, Seconds, TOLERANCE};
use std::future::poll_fn;
use std::mem;
use std::panic::Location;
use std::task::Poll;
use std::time::Duration;

impl<C: 'static> Co<C> {
    /// Ticks every `period` of game time, counted from the first [`Interval::tick`].
    ///
    /// A loop over [`seconds`](Self::seconds) rounds each wait up to whole frames. An interval keeps the remainder,
    /// so its rate is the same at any frame rate.
    ///
    /// ```
    /// use skipbeat::Scheduler;
    /// use std::time::Duration;
    ///
    /// let (mut scheduler, mut shots) = (Scheduler::<u64>::new(), 0);
    /// scheduler.start(&mut shots, async |co| {
    ///     let mut gun = co.interval(0.04);
    ///     loop {
    ///         let tick = gun.tick().await;
    ///         co.with(|shots| *shots += 1 + tick.missed);
    ///     }
    /// });
    /// for _ in 0..10 {
    ///     scheduler.step(&mut shots, Duration::from_millis(100));
    /// }
    /// assert_eq!(shots, 25);
    /// ```
    #[track_caller]
    pub fn interval(self, period: impl Into<Seconds>) -> Interval {
        let period = period.into().0;
        Interval {
            period,
            was_patched: false,
            watch: Stopwatch::new(Base::Game, NEVER),
            ticks: 0,
            site: Location::caller(),
        }
    }
}

/// Ticks at a steady rate. From [`Co::interval`].
///
/// Taken out of a scope that was scaled or skipped, it goes on from where it stood when it was last awaited there.
#[derive(Debug)]
#[must_use = "an interval does nothing until you await its `tick`"]
pub struct Interval {
    period: u64,
    /// A load has given it another period, and it has not been polled since.
    was_patched: bool,
    watch: Stopwatch,
    ticks: u64,
    site: Site,
}

/// One tick of an [`Interval`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tick {
    /// How many earlier ticks fell due since the last one was returned.
    pub missed: u64,
    /// How long ago this tick fell due.
    pub late: Duration,
}

impl Interval {
    /// Waits for the next tick. At most one is returned a frame; with a period of zero, one every frame.
    pub fn tick(&mut self) -> impl Future<Output = Tick> {
        let mut is_new = true;
        poll_fn(move |cx| {
            self.watch.run();
            if mem::take(&mut self.was_patched) {
                // Ticks that only a shorter period would have had were not missed.
                self.watch.set_elapsed(self.watch.elapsed().min(self.period));
            }
            self.watch.set_length(self.period.saturating_mul(self.ticks.saturating_add(1)));
            if !(self.watch.is_over() && self.watch.take_turn()) {
                return self.watch.report(Needs::empty(), self.site, mem::take(&mut is_new), cx);
            }
            let elapsed = self.watch.elapsed();
            let tick = self.catch_up(elapsed);
            self.watch.set_length(if self.period == 0 { elapsed } else { self.period.saturating_mul(self.ticks) });
            self.watch.hand_on();
            Poll::Ready(tick)
        })
    }

    /// Saves or restores it, just after its coroutine has been polled [`with_tape`](crate::adapter::saving::with_tape).
    /// If its period is not the saved one, the next tick comes within the new period.
    #[doc(hidden)]
    pub fn carry(&mut self, tape: &dyn Tape) {
        let has_period = tape::transfer_idle_stopwatch(tape, &mut self.watch);
        tape.words(std::slice::from_mut(&mut self.ticks));
        let mut saved_period = self.period;
        if has_period {
            tape.words(std::slice::from_mut(&mut saved_period));
        } else if self.watch.has_begun() && !self.watch.has_reached(self.period.saturating_mul(self.ticks)) {
            // The save does not say what the period was, but so many ticks needed a shorter one.
            saved_period = self.watch.elapsed() / self.ticks;
        }
        if saved_period != self.period {
            // It counts afresh from its last tick.
            self.watch.set_elapsed(self.watch.elapsed().saturating_sub(saved_period.saturating_mul(self.ticks)));
            (self.ticks, self.was_patched) = (0, true);
        }
    }

    fn catch_up(&mut self, elapsed: u64) -> Tick {
        if self.period == 0 {
            return Tick::default();
        }
        let allowed = elapsed.saturating_add(elapsed / (TOLERANCE - 1)).min(NEVER - 1);
        let ticks = (allowed / self.period).max(self.ticks.saturating_add(1));
        let missed = (ticks - self.ticks).saturating_sub(1);
        self.ticks = ticks;
        Tick { missed, late: time::duration(elapsed.saturating_sub(ticks.saturating_mul(self.period))) }
    }
}
