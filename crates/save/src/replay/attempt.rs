//! One run of a body against its past: what the code is given for all that is matched by position.

use super::cursor::Cursor;
use super::passes::Passes;
use super::past::{Entry, NONE, Past, Shape};
use super::plan::{Difference, NewBeat, Plan, Stop, Tail};
use crate::format::entry::Tag;
use crate::format::line::Site;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

/// What the code of a track of the fresh journal is matched with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// A track of the past.
    Own(u32),
    /// It is a beat that a patch has put around some of the code of this track.
    Part(u32),
    /// It is a beat that has yet to run.
    Nothing,
}

/// What an attempt has made of one track of the past.
#[derive(Default)]
pub(super) struct Progress {
    /// The track of the fresh journal, while its part is under way.
    pub(super) fresh: Option<u32>,
    pub(super) was_entered: bool,
    /// It, or one around it, has failed.
    pub(super) has_failed: bool,
    /// It is left at its start.
    pub(super) begins_anew: bool,
    /// A beat has claimed it, though it may have been a step's.
    pub(super) is_beat: bool,
    pub(super) has_new_beats: bool,
    pub(super) has_wrappers: bool,
    /// How many of its beats and bookmarks that were under way the code has not come to.
    pub(super) unreached: u32,
    /// Where the code could have been left since it last took the end of a wait, latest last.
    pub(super) stops: Vec<(Stop, Tail)>,
    /// Its beats by name, from the first time that one was not next in order.
    pub(super) beats: Option<FxHashMap<String, VecDeque<u32>>>,
    /// How many new beats it has met, by name.
    pub(super) new_beats: FxHashMap<String, u32>,
}

pub(super) struct Failure {
    pub(super) difference: Difference,
    /// The unconfirmed passes that led to it.
    pub(super) passed: Vec<NewBeat>,
    /// Where the code could be left instead, if it has only gone past a beat that was cut.
    pub(super) stops: Vec<(Stop, Tail)>,
}

pub(crate) struct Attempt {
    pub(crate) past: Rc<Past>,
    pub(crate) plan: Plan,
    pub(super) cursor: Cursor,
    /// By the track of the fresh journal.
    sources: Vec<Source>,
    /// By the track of the past.
    pub(super) tracks: Vec<Progress>,
    pub(crate) passes: Passes,
    pub(super) failures: Vec<Failure>,
    /// The ends of claimed beats, some of which are taken, and the one that may be taken out of turn.
    pub(super) ends_of_beats: Vec<u32>,
    pub(super) early_end: u32,
    /// The last entry that was taken, and how many stops there have been since.
    pub(super) next_stop: Stop,
    /// The serial numbers of held things that a bookmark owes.
    pub(crate) owed_serials: Vec<u64>,
    /// The beats whose results no longer read.
    pub(crate) defaulted: Vec<String>,
    /// The beats that the saved run abandoned, and that now lie after the saved place.
    pub(super) revived: Vec<String>,
    /// Grows with all that changes what the next poll will find.
    pub(crate) progress: u64,
}

impl Attempt {
    pub(crate) fn new(past: Rc<Past>, plan: Plan) -> Self {
        let progress = |shape: &Shape| Progress { unreached: shape.under_way, ..Progress::default() };
        let mut attempt = Self {
            cursor: Cursor::new(&past),
            sources: Vec::new(),
            tracks: past.shapes.iter().map(progress).collect(),
            passes: Passes::default(),
            failures: Vec::new(),
            ends_of_beats: Vec::new(),
            early_end: NONE,
            next_stop: (NONE, 0),
            owed_serials: Vec::new(),
            defaulted: Vec::new(),
            revived: Vec::new(),
            progress: 0,
            past,
            plan,
        };
        attempt.enter(0, Source::Own(0));
        attempt
    }

    /// Says what the code of the track `fresh` is matched with.
    pub(crate) fn enter(&mut self, fresh: u32, source: Source) {
        self.sources.resize(self.sources.len().max(fresh as usize + 1), Source::Nothing);
        self.sources[fresh as usize] = source;
        let Source::Own(track) = source else { return };
        let first = self.past.entries.get(self.past.shapes[track as usize].first as usize);
        let begins_anew =
            self.plan.restart_of(track).is_some() || first.is_some_and(|first| first.tag == Tag::RoundAhead);
        let progress = &mut self.tracks[track as usize];
        (progress.fresh, progress.was_entered, progress.begins_anew) = (Some(fresh), true, begins_anew);
        if begins_anew {
            self.cursor.change_subtree(&self.past, track, Cursor::set_aside);
        }
    }

    pub(crate) fn source(&self, fresh: u32) -> Source {
        self.sources[fresh as usize]
    }

    /// The track of the past that the code of `fresh` takes its entries from, unless that has failed.
    pub(crate) fn track_of(&self, fresh: u32) -> Option<u32> {
        let (Source::Own(track) | Source::Part(track)) = self.source(fresh) else { return None };
        (!self.tracks[track as usize].has_failed).then_some(track)
    }

    pub(crate) fn has_failed(&self, fresh: u32) -> bool {
        self.source(fresh) != Source::Nothing && self.track_of(fresh).is_none()
    }

    /// Takes `entry` for the code that is running.
    pub(crate) fn take(&mut self, entry: u32) {
        let Entry { track, tag, .. } = self.past[entry];
        self.cursor.take(entry);
        self.progress += 1;
        // What a combinator drops says nothing of where the code has come to.
        if tag != Tag::Dropped {
            self.passes.confirm(track);
            self.next_stop = (entry, 0);
            if tag.begins_a_wait() || !tag.is_immediate() {
                self.tracks[track as usize].stops.clear();
            }
        }
    }

    /// The entry that comes next by position for the code of `fresh` in the branch `label`, if it is a `tag`.
    pub(crate) fn peek(&mut self, fresh: u32, label: u64, tag: Tag) -> Option<u32> {
        let track = self.track_of(fresh)?;
        let mut next = self.cursor.next_fixed_in(&self.past, track)?;
        let (shape, entry) = (&self.past.shapes[track as usize], &self.past[next]);
        let is_another_branchs =
            shape.has_labels && tag.has_label() && (entry.number != label || !entry.tag.has_label());
        // With no beat about, the order is the saved one, whatever combinators a patch has put around it.
        let has_beats = shape.beats > 0 || !self.tracks[track as usize].new_beats.is_empty();
        if is_another_branchs && has_beats && self.source(fresh) == Source::Own(track) {
            next = self.cursor.next_in_branch(&self.past, track, label)?;
        }
        (self.past[next].tag == tag).then_some(next)
    }

    /// Takes the end of the wait that began with `begin`, if its time has come. A wait that was pending in the saved
    /// run must be so here too, since the branches after it were then polled first.
    pub(crate) fn take_end(&mut self, begin: u32, has_waited: bool) -> Option<u32> {
        let (end, tag) = self.past.closing(begin)?;
        let is_due = match tag {
            Tag::EndAtOnce => self.cursor.is_open(end),
            Tag::End => {
                has_waited && (self.cursor.front() == Some(end) || self.early_end == end && self.cursor.is_open(end))
            }
            _ => false,
        };
        is_due.then_some(end).inspect(|&end| self.take(end))
    }

    /// Takes the entry that opens the track of the part that began with `begin`, if its time has come.
    pub(crate) fn take_round(&mut self, begin: u32, has_waited: bool) -> Option<u32> {
        let first = self.past.shapes[self.past.inside(begin)? as usize].first;
        let is_due = match self.past.entries.get(first as usize)?.tag {
            Tag::Round => has_waited && self.cursor.front() == Some(first),
            Tag::RoundAtOnce | Tag::RoundAhead => self.cursor.is_open(first),
            _ => false,
        };
        is_due.then_some(first).inspect(|&first| self.take(first))
    }

    /// Takes the front entry, if it is a `tag` that refers to the wait that began with `begin`, or with `NONE` to none.
    pub(crate) fn take_front(&mut self, tag: Tag, begin: u32) -> Option<u32> {
        let front =
            self.cursor.front().filter(|&front| self.past[front].tag == tag && self.past[front].other == begin)?;
        // Neither kind of entry that is taken so comes after the code of any branch.
        self.cursor.take(front);
        self.progress += 1;
        Some(front)
    }

    /// Whether the saved run abandoned this part at the place that the replay has come to.
    pub(crate) fn is_abandoned_here(&mut self, begin: u32) -> bool {
        let Some((end, Tag::Dropped)) = self.past.closing(begin) else { return false };
        self.cursor.front().is_none_or(|front| front >= self.past[end].extra)
    }

    /// The code has dropped the part that began with `begin`. Gives the entry that says so, if the saved run did too.
    pub(crate) fn abandon(&mut self, begin: u32, site: Site) -> Option<u32> {
        let entry = *self.past.entries.get(begin as usize)?;
        match (self.past.closing(begin), self.past.inside(begin)) {
            _ if self.tracks[entry.track as usize].has_failed => {}
            (Some((end, Tag::Dropped)), _) => {
                return self.cursor.is_open(end).then_some(end).inspect(|&end| self.take(end));
            }
            // A finished beat will be remembered.
            (Some((end, _)), _) if entry.is_movable => self.cursor.set_aside(end),
            (_, Some(inside)) if self.tracks[inside as usize].is_beat => {
                self.cursor.change_subtree(&self.past, inside, Cursor::set_aside);
                self.past.subtree(inside).into_iter().for_each(|track| self.tracks[track as usize].fresh = None);
                self.tracks[entry.track as usize].unreached += 1;
            }
            (_, Some(_)) => {
                self.fail(entry.track, site, format!("it abandons {} that is under way", entry.tag.words()))
            }
            _ => {}
        }
        None
    }

    /// Fails the track of `fresh`, whose code `does` something other than its next entry.
    #[cold]
    pub(crate) fn differ(&mut self, fresh: u32, site: Site, does: &str) {
        let Some(track) = self.track_of(fresh) else { return };
        let next = self.cursor.next_fixed_in(&self.past, track).or_else(|| self.cursor.next_in(&self.past, track));
        let message = format!("it {does}, where the journal has {}", self.describe(next));
        self.fail(track, site, message);
    }

    /// Fails the track of `fresh`.
    #[cold]
    pub(crate) fn reject(&mut self, fresh: u32, site: Site, message: String) {
        self.track_of(fresh).into_iter().for_each(|track| self.fail(track, site, message.clone()));
    }

    pub(super) fn describe(&self, entry: Option<u32>) -> String {
        match entry.map(|entry| (entry, self.past[entry].tag)) {
            Some((beat, Tag::Beat)) => format!("the beat `{}`", self.past.name(beat)),
            Some((_, tag)) => tag.words().to_owned(),
            None => "nothing more".to_owned(),
        }
    }

    pub(crate) fn fail(&mut self, track: u32, site: Site, message: String) {
        let progress = &mut self.tracks[track as usize];
        if progress.has_failed {
            return;
        }
        let stops = std::mem::take(&mut progress.stops);
        let passed = self.passes.take_before_here(track);
        self.failures.push(Failure { difference: Difference { site, track, message }, passed, stops });
        self.past.subtree(track).into_iter().for_each(|track| self.tracks[track as usize].has_failed = true);
        self.cursor.change_subtree(&self.past, track, Cursor::set_aside);
        self.progress += 1;
    }

    /// Whether the code has matched so far, with no guess left open.
    pub(crate) fn has_matched(&self) -> bool {
        self.failures.is_empty() && self.passes.unconfirmed().next().is_none()
    }
}
