//! The scheduler's own time.

use crate::resume::{Settings, ambient};
use crate::time::{self, Moment, Now, Phase, Rate};
use std::cell::Cell;

/// A year. One absurd frame must not use up the clocks' 584.
const LONGEST_FRAME: u64 = 365 * 24 * 3600 * 1_000_000_000;

/// It has two readings, picked by `unpausable`: a global pause holds one still, and so costs nothing per coroutine.
#[derive(Default)]
pub(crate) struct FrameClock {
    /// This frame, with the reading of ordinary coroutines and no phase.
    frame: Cell<Now>,
    unpausable: Cell<Moment>,
    /// The readings before this frame. Changes of pause and scale count from there.
    previous: Cell<[Moment; 2]>,
}

impl FrameClock {
    /// Returns how many fixed passes are due.
    pub(crate) fn advance(&self, elapsed: u64, rate: Rate, settings: &Settings) -> u32 {
        let real = elapsed.min(LONGEST_FRAME);
        let game = time::scale(real, rate.scale()).min(settings.frame_cap).min(LONGEST_FRAME);
        let mut frame = Now { delta: game, real_delta: real, frame_id: ambient::fresh_id(), ..self.frame.get() };
        self.previous.set([frame.at, self.unpausable.get()]);
        self.unpausable.set(self.unpausable.get().plus(1, game, real));
        if !rate.is_paused() {
            frame.at = frame.at.plus(1, game, real);
        }
        let fixed_passes = frame.fixed_steps_after(game, settings.fixed_step);
        self.frame.set(frame);
        fixed_passes
    }

    pub(crate) fn at(&self, unpausable: bool) -> Moment {
        if unpausable { self.unpausable.get() } else { self.frame.get().at }
    }

    pub(crate) fn previous(&self, unpausable: bool) -> Moment {
        self.previous.get()[usize::from(unpausable)]
    }

    /// The readings before this frame are not needed between frames.
    pub(crate) fn to_words(&self) -> [u64; 9] {
        let Now { at, delta, real_delta, fixed_rest, .. } = self.frame.get();
        let ([a, b, c], [d, e, f]) = (at.to_words(), self.unpausable.get().to_words());
        [a, b, c, d, e, f, delta, real_delta, fixed_rest]
    }

    pub(crate) fn set_words(&self, [a, b, c, d, e, f, delta, real_delta, fixed_rest]: [u64; 9]) {
        let (delta, real_delta) = (delta.min(LONGEST_FRAME), real_delta.min(LONGEST_FRAME));
        self.frame.set(Now { at: Moment::from_words([a, b, c]), delta, real_delta, fixed_rest, ..self.frame.get() });
        self.unpausable.set(Moment::from_words([d, e, f]));
    }

    /// The game time that a pass in `phase` stands for.
    pub(crate) fn delta(&self, phase: Phase, fixed_step: u64) -> u64 {
        if phase == Phase::Fixed { fixed_step } else { self.frame.get().delta }
    }

    /// The clock of ordinary coroutines in `phase`.
    #[inline]
    pub(crate) fn now(&self, phase: Phase, fixed_step: u64) -> Now {
        let frame = self.frame.get();
        Now {
            delta: self.delta(phase, fixed_step),
            pass_id: ambient::fresh_id(),
            frame_id: if phase == Phase::Between { 0 } else { frame.frame_id },
            phase,
            ..frame
        }
    }
}
