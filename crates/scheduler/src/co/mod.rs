//! What a body is given, and how bodies are started.

mod beat;
mod compose;
mod context;
mod defer;
pub(crate) mod deliver;
mod launch;
mod lent;
mod others;
mod resident;
mod task;
mod wait;

pub use beat::OpenBeat;
pub use compose::{Branches, Interruptible, Outcome, TimedOut, TryBranches, Winner};
pub use context::Co;
pub use defer::Defer;
pub use launch::Launch;
pub use lent::{NotLent, lend};
pub use resident::{Resident, Watch};
pub use task::Task;
pub use wait::{InputWait, Interval, NextFrame, Progress, Tick, Timer};
