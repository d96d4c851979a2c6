//! The present frame, for code that cannot reach the scheduler.

use crate::engine;
use crate::time::{self, Published};
use std::sync::Arc;
use std::time::Duration;

/// Reads what kind of frame a scheduler is in, from anywhere. From
/// [`Scheduler::frame_view`](crate::Scheduler::frame_view). Views of one scheduler are equal.
#[derive(Clone, Debug)]
pub struct FrameView(pub(crate) Arc<Published>);

impl FrameView {
    /// While [`Scheduler::is_unseen`](crate::Scheduler::is_unseen), a number above 0 that each virtual frame raises.
    pub fn unseen(&self) -> Option<u64> {
        self.0.unseen()
    }

    /// [`unseen`](Self::unseen), if that frame ended before a save that has now been loaded, and so will not be run.
    pub fn unseen_from_load(&self) -> Option<u64> {
        self.unseen().filter(|_| self.0.is_loaded())
    }

    /// Whether a world skip was under way when the scheduler last looked.
    pub fn is_skipping_world(&self) -> bool {
        self.0.is_skipping_world()
    }

    /// Whether a sound made now should be left out. Called from anything that a coroutine of this scheduler sets off,
    /// such as an observer inside a loan, it is [`Co::is_muted`](crate::Co::is_muted) there. Anywhere else it is
    /// [`is_skipping_world`](Self::is_skipping_world).
    pub fn is_muted(&self) -> bool {
        let inside =
            engine::try_with(|engine| Arc::ptr_eq(&engine.pacing.published, &self.0).then(|| engine.is_muted()));
        inside.flatten().unwrap_or_else(|| self.is_skipping_world())
    }

    /// The game time of all frames so far, leaving out global pauses. No load sets it back.
    pub fn time(&self) -> Duration {
        time::duration(self.0.time())
    }

    /// The real time that this frame added.
    pub fn real_delta(&self) -> Duration {
        time::duration(self.0.real_delta())
    }

    /// Whether this frame began in a global pause.
    pub fn is_paused(&self) -> bool {
        self.0.is_paused()
    }
}

impl PartialEq for FrameView {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for FrameView {}
