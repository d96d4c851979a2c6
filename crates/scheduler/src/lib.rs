#![doc = include_str!("../README.md")]
#![deny(unsafe_code)]

pub mod adapter;

// The layers. Each imports only those after it in this order: host, co, control, engine, resume, task, time.
mod co;
mod control;
mod engine;
mod host;
mod resume;
mod task;
mod time;

pub use adapter::{Activity, OwnerRef, Task};
pub use co::{
    Branches, Co, Defer, Interruptible, Interval, Launch, NextFrame, NotLent, Outcome, Progress, Tick, TimedOut, Timer,
    TryBranches, Winner, lend,
};
pub use control::{Clock, Ended, Ending, Handle, Owner, Receiver, Signal, TimeGuard};
pub use engine::BeatEventKind;
pub use host::{BeatEvent, BranchInfo, Info, Scheduler, Step, Stepper, Table};
pub use resume::Wait;
pub use task::{Error, Problem, ProblemKind, Status};
pub use time::Seconds;
