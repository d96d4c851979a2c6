//! The word that holds a coroutine's status, its marks and what has been asked of it.

/// Whether a coroutine has ended, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It has not ended. It may be paused, or not have run yet.
    Running,
    /// Its body returned.
    Finished,
    /// It was interrupted.
    Interrupted,
    /// It was stopped.
    Stopped,
    /// Its body panicked.
    Panicked,
    /// Its fallible body returned an error.
    Failed,
}

bitflags::bitflags! {
    /// All in one atomic word, so that of two threads that each set a mark, one sees the other's.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct State: u32 {
        /// A [`Status`], which leaves `Running` once and never changes again.
        const STATUS = 0b111;
        /// An engine has it, or has had it.
        const ADOPTED = 1 << 3;
        /// Its cleanups have run. Never set while it is running.
        const CLEANED_UP = 1 << 4;
        const DETACHED = 1 << 5;
        const UNPAUSABLE = 1 << 6;
        /// Its notes have had a waiter.
        const AWAITED = 1 << 7;
        /// A waiter has been given the error.
        const COLLECTED = 1 << 8;
        /// Its notes have had a value.
        const HAS_VALUE = 1 << 9;
        /// The one handle that could take its value is gone.
        const UNWANTED = 1 << 10;
        /// It is an owner, and the first of that owner's coroutines.
        const OWNS_ITSELF = 1 << 11;
        /// It is an owner whose notes have had a member.
        const HAS_MEMBERS = 1 << 12;
        /// It is an owner that stops whatever it is given.
        const DISSOLVED = 1 << 13;
        /// It is a resident's, and that is gone. Implies `DISSOLVED`.
        const DROPPED = 1 << 14;
        /// Code in a local skip made it, and it has yet to run.
        const MUTED = 1 << 15;

        const END = 1 << 16;
        const INTERRUPT = 1 << 17;
        const SKIP = 1 << 18;
        const SKIP_WORLD = 1 << 19;
        /// Older than any request to skip that is set with it.
        const CANCEL_SKIP = 1 << 20;
        const RETIME = 1 << 21;
        /// By a handle or a signal: resume in this pass.
        const WAKE = 1 << 22;
        /// By an outside future: resume in the next update pass.
        const WAKE_LATER = 1 << 23;
        /// An adopted cell that is not cleaned up is in its inbox while any of these is set.
        const REQUESTS = 0xff << 16;
    }
}

impl State {
    pub(crate) fn of(status: Status) -> Self {
        Self::from_bits_retain(status as u32)
    }

    pub(crate) fn status(self) -> Status {
        use Status::{Failed, Finished, Interrupted, Panicked, Running, Stopped};
        [Running, Finished, Interrupted, Stopped, Panicked, Failed][(self & Self::STATUS).bits() as usize]
    }

    pub(crate) fn is_running(self) -> bool {
        !self.intersects(Self::STATUS)
    }

    /// Whether a request that is added to this state must also put the cell in its inbox.
    pub(crate) fn must_post(self) -> bool {
        self & (Self::ADOPTED | Self::CLEANED_UP | Self::REQUESTS) == Self::ADOPTED
    }
}
