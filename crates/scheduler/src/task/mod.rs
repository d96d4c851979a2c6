//! What is shared of a coroutine across threads: its cell, and the inbox through which that reaches the engine.

mod beats;
mod cell;
mod error;
mod handle;
mod inbox;
mod members;
mod problem;
pub(crate) mod pruned;
mod state;
mod tape;

pub(crate) use beats::{Failure, SkipKind};
pub(crate) use cell::{Home, Label, Mail, TaskCell, Waiter};
pub use error::Error;
pub use handle::Handle;
pub(crate) use inbox::lock;
pub(crate) use members::Members;
pub use problem::{Problem, ProblemKind};
pub(crate) use problem::{catch, drop_or_log, message_of, write_beats};
pub(crate) use state::State;
pub use state::Status;
pub use tape::Tape;

/// A line of a user's code.
pub(crate) type Site = &'static std::panic::Location<'static>;
