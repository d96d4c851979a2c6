//! Joining an input to a scheduler's frames.

use super::state::Input;
use crate::frames::{Frames, Reading};
use skipbeat::Scheduler;
use std::sync::Arc;

/// # With a scheduler
impl Input {
    /// Takes the time from `scheduler`, for holds and buffers, and shows nothing in its world skips' virtual frames.
    ///
    /// Call it once, and [`end_frame`](Self::end_frame) after every step, real or virtual. The ECS runners do both.
    pub fn follow<C>(&mut self, scheduler: &Scheduler<C>) {
        let (this, view) = (&mut *self.0, scheduler.frame_view());
        if this.followed.as_ref() == Some(view) {
            return;
        }
        let (time_before, view) = (this.time(), this.followed.insert(view.clone()).clone());
        let unseen = view.clone();
        let read = move || Reading {
            unseen_from_load: view.unseen_from_load(),
            time: view.time(),
            real_delta: view.real_delta(),
            is_paused: view.is_paused(),
        };
        this.listeners.frames = Some(Arc::new(Frames::new(read, move || unseen.unseen())));
        let time = this.time();
        this.state.recent.move_clock(time_before, time);
    }
}
