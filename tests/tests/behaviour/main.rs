//! Behaviour across the crates, by scenario.
//!
//! Frames are 10 ms. `"open@30"` in an expected journal means that `open` was noted in frame 30, and `"open:200@30"`
//! that the scope's own clock, which counts virtual frames and leaves out pauses, then read frame 200.

mod actions;
mod beats;
mod cleanups;
mod component_extras;
mod component_faults;
mod component_world_skips;
mod composing;
mod endings;
mod ergonomics;
mod holds;
mod inspector;
mod interrupts;
mod kept_presses;
mod levels;
mod limits;
mod motion;
mod nesting;
mod on_hecs;
mod on_scheduler;
mod order;
mod outside_futures;
mod own_components;
mod pause;
mod presses;
mod problems;
mod signals;
mod skip;
mod skip_hosts;
mod skip_slices;
mod skip_stops;
mod sleeping_branches;
mod slots;
mod soundness;
mod take_over;
mod time;
mod unseen_input;
mod waits;

/// What nearly every scenario uses.
mod prelude {
    pub(crate) use skipbeat::{Clock, Co, Ended, Error, Outcome, Owner, ProblemKind, Signal, Status, TimedOut, Winner};
    pub(crate) use skipbeat_hecs::{Coroutine, Inactive, InputInterrupt, Paused, TimeScale};
    pub(crate) use skipbeat_input::{Binding, Button, Input, InputWaits, Key, MouseButton};
    pub(crate) use skipbeat_motion::{Motion, ease};
    pub(crate) use skipbeat_tests::*;
    pub(crate) use std::time::Duration;
}
