//! The clock reading that a wait sees.

use super::length::NEVER;

/// Which of a clock's two times a wait counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Base {
    Game,
    Real,
}

/// How far a clock has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moment {
    pub(crate) frame: u64,
    pub(crate) game: u64,
    pub(crate) real: u64,
}

impl Moment {
    pub(crate) const ZERO: Self = Self { frame: 0, game: 0, real: 0 };

    pub(crate) fn time(self, base: Base) -> u64 {
        match base {
            Base::Game => self.game,
            Base::Real => self.real,
        }
    }

    /// Clocks stop one short of [`NEVER`].
    pub(crate) fn plus(self, frames: u64, game: u64, real: u64) -> Self {
        Self {
            frame: self.frame.saturating_add(frames).min(NEVER - 1),
            game: self.game.saturating_add(game).min(NEVER - 1),
            real: self.real.saturating_add(real).min(NEVER - 1),
        }
    }

    pub(crate) fn to_words(self) -> [u64; 3] {
        [self.frame, self.game, self.real]
    }

    /// Any words give a valid moment.
    pub(crate) fn from_words([frame, game, real]: [u64; 3]) -> Self {
        Self::ZERO.plus(frame, game, real)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    Fixed,
    Update,
    EndOfFrame,
    /// The host is starting or cleaning up coroutines outside any pass.
    Between,
    /// No scheduler is running on this thread.
    #[default]
    Outside,
}

/// Which clock a reading is from, so that a timer can tell when it has been carried out of a scope.
///
/// One word, so that it is compared in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ClockId(u64);

impl ClockId {
    pub(crate) const fn new(scope: u32, depth: u16, unscaled: u16) -> Self {
        Self(scope as u64 | (depth as u64) << 32 | (unscaled as u64) << 48)
    }

    /// The innermost scope whose clock has left the one around it, or 0 for the coroutine's own.
    pub(crate) fn scope(self) -> u32 {
        self.0 as u32
    }

    /// How many such scopes there are around the reader.
    pub(crate) fn depth(self) -> u16 {
        (self.0 >> 32) as u16
    }

    /// How many scopes around the reader run on real time.
    pub(crate) fn unscaled(self) -> u16 {
        (self.0 >> 48) as u16
    }
}

/// What a wait can see of time. Wrappers change it on the way down to their body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Now {
    pub(crate) at: Moment,
    pub(crate) delta: u64,
    pub(crate) real_delta: u64,
    /// Game time not yet spent on fixed steps, so that virtual frames keep the same beat.
    pub(crate) fixed_rest: u64,
    /// Differs between any two passes, real or virtual.
    pub(crate) pass_id: u64,
    /// Differs between any two frames, real or virtual; 0 outside a pass.
    pub(crate) frame_id: u64,
    pub(crate) clock: ClockId,
    pub(crate) phase: Phase,
    /// In a local skip, or in the scene of a world skip.
    pub(crate) skipping: bool,
    /// In a local skip, or in the first resume of a coroutine that one started.
    pub(crate) muted: bool,
    /// An interrupt is waiting for uninterruptible sections to end.
    pub(crate) interrupt_pending: bool,
}

impl Now {
    pub(crate) const OUTSIDE: Self = Self {
        at: Moment::ZERO,
        delta: 0,
        real_delta: 0,
        fixed_rest: 0,
        pass_id: 0,
        frame_id: 0,
        clock: ClockId::new(0, 0, 0),
        phase: Phase::Outside,
        skipping: false,
        muted: false,
        interrupt_pending: false,
    };

    /// Adds game time, and returns how many fixed steps of length `step` that makes due.
    pub(crate) fn fixed_steps_after(&mut self, game: u64, step: u64) -> u32 {
        /// Keeps a tiny step from freezing the game.
        const MAX_STEPS: u64 = 1_000;

        let total = self.fixed_rest.saturating_add(game);
        self.fixed_rest = total % step;
        (total / step).min(MAX_STEPS) as u32
    }
}
