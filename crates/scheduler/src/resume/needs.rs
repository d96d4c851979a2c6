//! When a pending future must be polled again, and what a skip may do with it.

bitflags::bitflags! {
    /// A combinator collects each branch's apart, and passes on what applies.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Needs: u32 {
        /// Poll in the next update pass, real or virtual.
        const UPDATE = 1;
        const FIXED = 1 << 1;
        const END_OF_FRAME = 1 << 2;
        /// Poll in the next update pass of the scheduler. A local skip may jump over it.
        const WATCH = 1 << 3;

        /// The foreground waits for frames or time, which any skip brings.
        const HURRY = 1 << 4;
        /// The foreground waits for a condition or a signal, which only a world skip brings.
        const DRIVEN = 1 << 5;
        /// A local skip cannot hurry the foreground.
        const BLOCKED = 1 << 6;
        /// A wait that never ends, such as an infinite timer: neither hurried nor blocking.
        const ENDLESS = 1 << 7;
        /// A blocked wait is racing something, so a local skip must pass time in real frames.
        const HOLD = 1 << 8;
        /// A wait that may need real time: an outside future, a marked wait, a choice, or a handle to any of them.
        const SLOW = 1 << 9;
        /// A slow wait is racing time. Its leaf says which.
        const TIME_LIMITED = 1 << 10;
        /// A choice, which ends a skip.
        const BARRIER = 1 << 11;
        /// Inside an uninterruptible section.
        const GUARDED = 1 << 12;

        /// A scope is being skipped.
        const SKIPPING = 1 << 13;
        /// A scope's clock is paused.
        const SCOPE_PAUSED = 1 << 14;
        /// A leaf has begun or changed since the last report.
        const CHANGED = 1 << 15;

        /// A wait that a local skip cannot hurry. Sealing turns it into `BLOCKED`.
        const OPEN = 1 << 16;
        /// An outside future took the waker. Sealing turns it into a leaf.
        const OUTSIDE = 1 << 17;
        /// A wait saw another crate's waker. Sealing clears it.
        const RELAYED = 1 << 18;
        /// A plain next-frame wait has left only its line. Sealing turns that into a leaf.
        const LINE = 1 << 19;

        /// The whole report of a wait for the next frame.
        const TICK = Self::UPDATE.bits() | Self::HURRY.bits();
        /// The same before sealing. It spans bytes, since reading back the write of a lone byte stalls the processor.
        const PLAIN_TICK = Self::TICK.bits() | Self::LINE.bits();
        /// Any of these makes every frame count, so that no deadline matters.
        const EACH_FRAME = Self::UPDATE.bits() | Self::FIXED.bits() | Self::END_OF_FRAME.bits();
    }
}

impl Needs {
    /// Keeps when to poll, and drops the say in whether a skip goes on.
    pub(crate) fn background(self) -> Self {
        self - (Self::HURRY | Self::DRIVEN | Self::BLOCKED | Self::ENDLESS | Self::SLOW | Self::SCOPE_PAUSED)
    }

    /// As a trigger of an interrupt or a skip, which never holds up or ends an outer one.
    pub(crate) fn trigger(self) -> Self {
        self.background() - (Self::HOLD | Self::TIME_LIMITED | Self::BARRIER | Self::GUARDED)
    }

    /// Whether one is slow and the other waits for time.
    pub(crate) fn is_time_limit_with(self, rival: Self) -> bool {
        let limits = |slow: Self, timed: Self| slow.contains(Self::SLOW) && timed.contains(Self::HURRY);
        (self | rival).contains(Self::SLOW) && (limits(self, rival) || limits(rival, self))
    }
}
