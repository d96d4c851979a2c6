//! What a load has to report.

use super::error::Mismatch;
use super::file::LeftOut;
use std::fmt;

/// What a load has to report. For a save of the same code, `beats`, `restarted` and `lost` are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// The beats that a patch may have kept from being played exactly once, so that the game can make up for them.
    pub beats: Vec<ChangedBeat>,
    /// The coroutines that `load_or_restart` has begun again.
    pub restarted: Vec<Restarted>,
    /// What else of the save could not be brought back.
    pub lost: Vec<Lost>,
    /// The plain coroutines that the host had stopped, whose components it had dropped, or whose start the load has
    /// undone. Their cleanups never run.
    pub forgotten: Vec<LeftOut>,
    /// The ECS would not give new entities the ids that it would have given after the save.
    pub free_list_differs: bool,
    /// On an ECS that gives restored entities new ids: the bits of the saved ones for which the map had no living entity.
    pub missing_entities: Vec<u64>,
    /// There too: the bits of saved entities that were kept as plain numbers, and so were not mapped.
    pub unmapped_entities: Vec<u64>,
}

/// A beat that a patch has changed the course of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedBeat {
    /// The beat's name.
    pub name: String,
    /// What became of it.
    pub change: BeatChange,
    /// The name under which its coroutine's body is registered.
    pub body: String,
    /// On an ECS, the bits of that coroutine's entity, after the load.
    pub entity: Option<u64>,
}

/// What became of a [`ChangedBeat`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BeatChange {
    /// It is new, and lies before the saved place. It gave its default, and will not run.
    Passed,
    /// It was under way, and differs inside. It begins again, without its finished beats.
    Restarted(Mismatch),
    /// It was under way, and the load did not come to it. If the scene does, it begins again likewise.
    NotReached,
    /// It had finished with a result of another type, and gave its default instead.
    Defaulted,
    /// It had ended, and no longer lies before the saved place: it was cut, renamed or moved. If it had finished, it is
    /// not played again, unless it now has another name or another beat around it.
    Missing,
}

/// A coroutine that did not match its journal, and that a load has begun again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restarted {
    /// The first difference.
    pub mismatch: Mismatch,
    /// Whether it begins from its start, and not from a round.
    pub from_start: bool,
    /// The file and line, in the game that saved, of each cleanup that was pending and will never run.
    pub lost_cleanups: Vec<String>,
}

/// Something in a save that a load could not bring back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lost {
    /// What it was.
    pub kind: LostKind,
    /// The name of its coroutine's body.
    pub body: String,
    /// The file and line of a cleanup, in the game that saved, or of a subscription.
    pub at: Option<String>,
}

/// The kinds of [`Lost`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LostKind {
    /// A coroutine whose body is retired. It counts as stopped.
    Coroutine,
    /// A cleanup that was pending in such a coroutine, or in a beat that was restarted or not reached. It never runs.
    Cleanup,
    /// What an ended coroutine had returned, under another version or as another type. Those who await it get an error.
    Result,
    /// A subscription whose closure panicked. The receiver has its queue, and gets no more.
    Subscription,
}

impl fmt::Display for ChangedBeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the beat `{}` of `{}` ", self.name, self.body)?;
        match &self.change {
            BeatChange::Passed => f.write_str("is new, and was passed"),
            BeatChange::Restarted(Mismatch { at, message, .. }) => write!(f, "begins again, since at {at} {message}"),
            BeatChange::NotReached => f.write_str("was under way, and was not reached"),
            BeatChange::Defaulted => f.write_str("has another type of result, and gave its default"),
            BeatChange::Missing => f.write_str("had ended, and no longer lies before the saved place"),
        }
    }
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            LostKind::Coroutine => "a coroutine of the retired body",
            LostKind::Cleanup => "a cleanup of",
            LostKind::Result => "the result of",
            LostKind::Subscription => "a subscription of",
        };
        write!(f, "{what} `{}`", self.body)?;
        self.at.iter().try_for_each(|at| write!(f, ", at {at}"))
    }
}
