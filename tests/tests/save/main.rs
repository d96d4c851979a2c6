//! Saving, loading and rewinding.
//!
//! Frames are 10 ms. `"open@30"` in an expected log means that `open` was noted in frame 30.

mod bad_bytes;
mod beats;
mod components;
mod content;
mod destructors;
mod futures;
mod helpers;
mod journals;
mod kept_file;
mod kept_handles;
mod listeners;
mod loading;
mod motion;
mod patches;
mod rig;
mod skip_targets;
mod skips_and_clocks;
mod unfit;
mod versions;
mod world;

/// What nearly every scenario on the plain scheduler uses.
mod prelude {
    pub(crate) use crate::rig::*;
    pub(crate) use skipbeat::{Ended, Error, ProblemKind, Scheduler, Status};
    pub(crate) use skipbeat_input::{Binding, Key};
    pub(crate) use skipbeat_save::{LeftOutKind, Loaded, LostKind, Save, SaveError, SavedHandle, Saving};
    pub(crate) use std::ops::ControlFlow::{self, Break, Continue};
}
