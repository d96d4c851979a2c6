//! Clocks that other code can pause or slow, and who can read them.

use crate::resume::ambient;
use crate::task::{State, TaskCell};
use crate::time::{Rate, Scale, SharedRate};
use std::fmt;
use std::sync::Arc;

/// Pauses or slows the scopes that run on it, through [`Co::on_clock`](crate::Co::on_clock).
///
/// Clones control the same clock. A change holds from the next frame on.
#[derive(Clone, Debug, Default)]
pub struct Clock(pub(crate) Arc<SharedRate>);

impl Clock {
    /// A running clock at scale 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// Freezes the clock's scopes. Pauses are counted: each needs its own [`resume`](Self::resume).
    pub fn pause(&self) {
        self.change(Rate::pause);
    }

    /// Undoes one [`pause`](Self::pause), if there is one.
    pub fn resume(&self) {
        self.change(Rate::resume);
    }

    /// Whether any pause is in force.
    pub fn is_paused(&self) -> bool {
        self.0.get().is_paused()
    }

    /// Sets how fast game time passes in the clock's scopes. Negative is 0; NaN is logged and ignored.
    pub fn set_time_scale(&self, scale: f32) {
        let scale = Scale::new(scale);
        self.change(|rate| rate.set_scale(scale));
    }

    pub(crate) fn change(&self, change: impl FnOnce(&mut Rate)) {
        self.0.change(ambient::now_or_outside().frame_id, change);
        ambient::with(|ambient| ambient.events.clock_changes.count());
    }
}

/// Tells, from any thread, whether one place in a coroutine could run now.
///
/// A wait that claims something, such as a key press, keeps the value of [`Co::activity`](crate::Co::activity) so
/// that it claims nothing while it is paused.
#[derive(Clone)]
pub struct Activity {
    pub(crate) cell: Arc<TaskCell>,
    pub(crate) clocks: Vec<Arc<SharedRate>>,
}

impl Activity {
    /// False once the coroutine has ended, and while it, or a clock around that place, is paused.
    pub fn is_active(&self) -> bool {
        self.cell.is_running() && !self.cell.is_paused() && !self.clocks.iter().any(|clock| clock.get().is_paused())
    }

    /// Resumes the coroutine in the next update pass.
    pub fn wake(&self) {
        self.cell.request(State::WAKE_LATER);
        // The coroutine may be running now, and not have its mail read before the wait's turn comes.
        ambient::with(|ambient| ambient.events.wakes.count());
    }
}

impl fmt::Debug for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Activity").field("is_active", &self.is_active()).finish()
    }
}
