//! Who is to be resumed when, in one *pause group*: the ordinary coroutines, or the unpausable ones. Each group has a
//! clock reading of its own, so that a global pause holds one still at no cost for each coroutine.

use super::bits::Bits;
use super::wheel::Wheel;
use crate::resume::Needs;
use crate::time::{Moment, Phase};

/// What keeps a coroutine in each of [`PauseGroup::standing`]. The first three are in the order of [`Phase`].
const STANDING: [Needs; 4] =
    [Needs::FIXED, Needs::UPDATE.union(Needs::WATCH), Needs::END_OF_FRAME, Needs::TIME_LIMITED];

/// A vacant position, and that of a paused coroutine, is in no set and has no deadline.
#[derive(Default)]
pub(super) struct PauseGroup {
    /// Those whose last report has one of [`STANDING`].
    standing: [Bits; 4],
    /// Those who want the next update pass only.
    pub(super) due: Bits,
    game: Wheel,
    real: Wheel,
}

impl PauseGroup {
    pub(super) fn gather(&mut self, phase: Phase, at: Moment, ready: &mut Bits) {
        ready.insert_all(&self.standing[phase as usize]);
        if phase == Phase::Update {
            self.game.advance(at.game, |index| ready.insert(index));
            self.real.advance(at.real, |index| ready.insert(index));
            ready.move_all(&mut self.due);
        }
    }

    pub(super) fn restart_wheels(&mut self, at: Moment) {
        (self.game, self.real) = (Wheel::default(), Wheel::default());
        self.game.advance(at.game, drop);
        self.real.advance(at.real, drop);
    }

    pub(super) fn has_fixed_waits(&self) -> bool {
        !self.standing[Phase::Fixed as usize].is_empty()
    }

    pub(super) fn time_limited(&self) -> &Bits {
        &self.standing[3]
    }

    #[inline(always)]
    pub(super) fn stand(&mut self, index: usize, old: Needs, new: Needs) {
        if old == new {
            return;
        }
        for (standing, needs) in self.standing.iter_mut().zip(STANDING) {
            match (old.intersects(needs), new.intersects(needs)) {
                (false, true) => standing.insert(index),
                (true, false) => _ = standing.remove(index),
                _ => {}
            }
        }
    }

    #[inline(always)]
    pub(super) fn set_deadlines(&mut self, index: usize, (game, real): (u64, u64)) {
        let game_ahead = self.game.set(index, game);
        let real_ahead = self.real.set(index, real);
        if !(game_ahead && real_ahead) {
            self.due.insert(index);
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, index: usize, old: Needs) {
        self.stand(index, old, Needs::empty());
        self.game.cancel(index);
        self.real.cancel(index);
        self.due.remove(index);
    }

    pub(super) fn prefetch(&self, index: usize) {
        self.game.prefetch(index);
    }

    pub(super) fn relocate(&mut self, from: usize, to: usize) {
        self.standing.iter_mut().chain([&mut self.due]).for_each(|bits| bits.relocate(from, to));
        self.game.relocate(from, to);
        self.real.relocate(from, to);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.standing.iter_mut().chain([&mut self.due]).for_each(Bits::shrink_to_fit);
        self.game.shrink_to_fit();
        self.real.shrink_to_fit();
    }
}
