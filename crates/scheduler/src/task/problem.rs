//! Reports of what went wrong in a coroutine.

use super::cell::TaskCell;
use std::any::Any;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};
use std::sync::Arc;
use std::{fmt, mem};

/// Something that went wrong in a coroutine. See [`Scheduler::on_problem`](crate::Scheduler::on_problem).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What kind of thing it was.
    pub kind: ProblemKind,
    /// The panic's or the error's message.
    pub message: String,
    /// The coroutine's name.
    pub name: Option<String>,
    /// The label of the coroutine's owner.
    pub owner: Option<String>,
    /// Where the coroutine was started.
    pub started_at: &'static Location<'static>,
    /// The [beats](crate::Co::beat) that it was in, in the order in which they began. For a panic or an error, they are
    /// those at the place that it came from.
    pub beats: Vec<String>,
}

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// The body panicked.
    Panic,
    /// A cleanup, a destructor, or a handler given to [`Scheduler::interrupt`](crate::Scheduler::interrupt) panicked.
    CleanupPanic,
    /// A fallible body returned an error while nobody was awaiting it, or a handler returned one.
    Error,
    /// A skip of the coroutine did not come to an end, and was given up. The coroutine runs on.
    Skip,
    /// The coroutine did something that a save cannot hold, or that makes saves large. It runs on.
    Save,
}

impl Problem {
    /// Formats the owner's label, which is a user's code.
    pub(crate) fn new(kind: ProblemKind, message: String, cell: &Arc<TaskCell>) -> Self {
        let owner = catch(|| cell.owner()?.describe_label());
        let owner = owner.unwrap_or_else(|panic| Some(format!("an owner whose label panicked ({panic})")));
        let beats =
            cell.read_beats(|beats| if kind == ProblemKind::Panic { beats.names_at_panic() } else { beats.names() });
        Self { kind, message, name: cell.name(), owner, started_at: cell.started_at, beats }
    }
}

/// Writes a clause that names `beats`, if there are any.
pub(crate) fn write_beats(f: &mut fmt::Formatter<'_>, beats: &[String]) -> fmt::Result {
    match beats {
        [] => Ok(()),
        [only] => write!(f, ", in beat `{only}`"),
        _ => write!(f, ", in beats `{}`", beats.join("`, `")),
    }
}

/// Runs a user's code, and gives the message of its panic.
#[inline]
pub(crate) fn catch<R>(run: impl FnOnce() -> R) -> Result<R, String> {
    catch_unwind(AssertUnwindSafe(run)).map_err(message_of)
}

/// For a destructor whose panic no scheduler is there to report.
pub(crate) fn drop_or_log<T>(value: T, started_at: &Location<'_>) {
    if let Err(message) = catch(|| drop(value)) {
        log::error!("coroutine, started at {started_at}, panicked in a destructor: {message}");
    }
}

#[cold]
pub(crate) fn message_of(payload: Box<dyn Any + Send>) -> String {
    let text = payload.downcast_ref::<&str>().copied();
    let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    let message = text.unwrap_or("(the panic carried no message)").to_owned();
    // A payload can panic as it is dropped, with a payload that does the same.
    match catch_unwind(AssertUnwindSafe(|| drop(payload))) {
        Err(second) if !second.is::<&str>() && !second.is::<String>() => mem::forget(second),
        _ => {}
    }
    message
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("coroutine")?;
        if let Some(name) = &self.name {
            write!(f, " `{name}`")?;
        }
        if let Some(owner) = &self.owner {
            write!(f, " of {owner}")?;
        }
        let what = match self.kind {
            ProblemKind::Panic => "panicked",
            ProblemKind::CleanupPanic => "panicked in a cleanup or handler",
            ProblemKind::Error => "failed",
            ProblemKind::Skip => "could not be skipped",
            ProblemKind::Save => "has a problem with saving",
        };
        write!(f, ", started at {}", self.started_at)?;
        write_beats(f, &self.beats)?;
        write!(f, ", {what}: {}", self.message)
    }
}

impl std::error::Error for Problem {}
