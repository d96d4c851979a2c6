//! What earlier attempts have found out, for the next one.

use crate::book::stored::Stored;
use crate::format::line::Site;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// How a body differs from its past.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub(crate) site: Site,
    /// The track of the past whose code is at fault.
    pub(crate) track: u32,
    pub(crate) message: String,
}

/// A beat that the past lacks: its name, and how many such with that name its track has met before it.
pub(crate) type NewBeat = (String, u32);

/// A place where a body can be left: the last entry taken before it, and how many such places lie between.
pub(super) type Stop = (u32, u32);

/// Something that the code did just after a bookmark, before it was saved. It is given to the next resume, which
/// must not do it again. It is part of the format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Owed {
    pub(crate) tag: u8,
    /// The serial number of something held.
    pub(crate) number: u64,
    /// For something held, whether it was still in scope.
    pub(crate) value: Stored,
}

/// What is owed after a stop, each with its entry.
pub(super) type Tail = Vec<(u32, Owed)>;

#[derive(Clone, Default)]
pub(crate) struct Plan {
    /// Loops and the body may begin again, as well as beats.
    pub(super) may_restart: bool,
    /// The body's version has been raised, so its finished beats do not count.
    pub(super) forgets_beats: bool,
    pub(super) attempts: u32,
    /// By the track of the past.
    pub(super) tracks: FxHashMap<u32, TrackPlan>,
}

#[derive(Clone, Default)]
pub(super) struct TrackPlan {
    /// Later ones follow from the plan, and would only confuse.
    pub(super) first_difference: Option<Difference>,
    /// The new beats that are not passed.
    pub(super) runs: FxHashSet<NewBeat>,
    pub(super) bookmarks: FxHashMap<Stop, Tail>,
    pub(super) reading: Reading,
    /// Why it begins again.
    pub(super) restart: Option<Difference>,
}

/// Whether a track's new beats are additions, or wrappers around its old code. A track with no beats is first read as
/// wrapped, and any other as added to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Reading {
    #[default]
    Likelier,
    /// The other is being tried, since the track `failed` did not match in that attempt.
    Other { failed: u32, attempt: u32 },
    /// Neither helped.
    LikelierAgain,
}

impl Plan {
    pub(crate) fn new(may_restart: bool) -> Self {
        Self { may_restart, ..Self::default() }
    }

    /// For a body whose version has been raised.
    pub(crate) fn from_scratch(why: Difference) -> Self {
        let body = TrackPlan { restart: Some(why), ..TrackPlan::default() };
        Self { may_restart: true, forgets_beats: true, attempts: 0, tracks: [(0, body)].into_iter().collect() }
    }

    pub(super) fn of(&self, track: u32) -> Option<&TrackPlan> {
        if self.tracks.is_empty() { None } else { self.tracks.get(&track) }
    }

    pub(super) fn restart_of(&self, track: u32) -> Option<&Difference> {
        self.of(track)?.restart.as_ref()
    }
}

impl TrackPlan {
    /// Changes how it is read, and drops what followed from the way before.
    pub(super) fn read_as(&mut self, reading: Reading) {
        self.reading = reading;
        self.runs.clear();
        self.bookmarks.clear();
    }
}
