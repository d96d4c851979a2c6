//! The clock reading of the poll in progress.

use crate::time::{ClockId, NEVER, Now, Phase};
use std::cell::Cell;

/// In how many nested scopes with clocks of their own a timer can tell which it has left.
const DEPTH: usize = 16;

#[derive(Clone)]
pub(crate) struct Reading {
    now: Cell<Now>,
    /// The frame of `now` during its update pass, unless `stopped`; or else 0. So one comparison tells whether a wait
    /// for a frame may end.
    updating: Cell<u64>,
    /// The game time, or [`NEVER`] if no branch may [sleep](super::sleep) through this poll.
    pub(super) for_sleepers: Cell<u64>,
    /// The running coroutine has been stopped, and may only reach its next wait.
    stopped: Cell<bool>,
    /// The first [`ClockId::depth`] are the scopes around the code that is running, outermost first.
    scopes: Cell<[u32; DEPTH]>,
}

impl Reading {
    pub(super) const fn outside() -> Self {
        let (now, scopes) = (Cell::new(Now::OUTSIDE), Cell::new([0; DEPTH]));
        Self { now, updating: Cell::new(0), for_sleepers: Cell::new(NEVER), stopped: Cell::new(false), scopes }
    }

    pub(crate) fn now(&self) -> Now {
        self.now.get()
    }

    pub(crate) fn set(&self, now: Now) {
        let is_updating = now.phase == Phase::Update && !self.stopped.get();
        self.updating.set(if is_updating { now.at.frame } else { 0 });
        let lets_sleep = is_updating && !now.skipping && now.clock == ClockId::default();
        self.for_sleepers.set(if lets_sleep { now.at.game } else { NEVER });
        self.now.set(now);
    }

    pub(super) fn restore(&self, saved: &Self) {
        self.stopped.set(saved.stopped.get());
        self.scopes.set(saved.scopes.get());
        self.set(saved.now());
    }

    /// Whether this is the update pass of a frame later than `frame`, for a coroutine that has not been stopped.
    pub(crate) fn is_update_after(&self, frame: u64) -> bool {
        self.updating.get() > frame
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.get()
    }

    /// Returns the old value.
    pub(crate) fn set_stopped(&self, stopped: bool) -> bool {
        let before = self.stopped.replace(stopped);
        self.set(self.now());
        before
    }

    /// The id of the clock of `scope`, inside that of `outer`.
    pub(super) fn enter_scope(&self, outer: ClockId, scope: u32) -> ClockId {
        if let Some(place) = self.scopes().get(usize::from(outer.depth())) {
            place.set(scope);
        }
        ClockId::new(scope, outer.depth().saturating_add(1), outer.unscaled())
    }

    /// Whether the running code is inside `scope`, whose readings those of the scopes in it carry on.
    pub(super) fn is_inside(&self, scope: u32) -> bool {
        let around = self.scopes().get(..usize::from(self.now().clock.depth()));
        scope == 0 || around.is_none_or(|around| around.iter().any(|id| id.get() == scope))
    }

    fn scopes(&self) -> &[Cell<u32>] {
        let scopes: &Cell<[u32]> = &self.scopes;
        scopes.as_slice_of_cells()
    }
}
