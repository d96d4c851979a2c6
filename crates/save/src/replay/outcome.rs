//! What is left of the past after the attempt that matched: beats to remember, and things to end or to report.

use super::attempt::Attempt;
use super::past::Past;
use super::plan::Difference;
use super::remembered::{DEPTH, Remembered};
use crate::format::entry::Tag;
use crate::format::error::Mismatch;
use crate::format::line::Line;
use crate::format::report::{BeatChange, ChangedBeat, Loaded, Lost, LostKind, Restarted};

/// What the parts that a load has dropped had made, and that must not linger.
#[derive(Default)]
pub(crate) struct Leftovers {
    /// The ids of coroutines.
    pub(crate) children: Vec<u64>,
    /// The bits of entities, as they were saved.
    pub(crate) scoped: Vec<u64>,
}

/// Where the outcome of one coroutine's replay goes.
pub(crate) struct Report<'a> {
    pub(crate) body: &'a str,
    pub(crate) entity: Option<u64>,
    pub(crate) loaded: &'a mut Loaded,
    pub(crate) leftovers: &'a mut Leftovers,
}

impl Report<'_> {
    fn add_beat(&mut self, name: &str, change: BeatChange) {
        let (name, body) = (name.to_owned(), self.body.to_owned());
        self.loaded.beats.push(ChangedBeat { name, change, body, entity: self.entity });
    }

    pub(crate) fn add_lost(&mut self, kind: LostKind, at: Option<String>) {
        self.loaded.lost.push(Lost { kind, body: self.body.to_owned(), at });
    }
}

impl Difference {
    pub(crate) fn to_mismatch(&self, past: &Past, body: &str) -> Mismatch {
        let around = past.outwards(self.track).filter(|&track| past.kind(track) == Some(Tag::Beat));
        let mut beats: Vec<_> = around.map(|beat| past.name_of(beat).to_owned()).collect();
        beats.reverse();
        Mismatch { body: body.to_owned(), at: Line::of(self.site).to_text(), message: self.message.clone(), beats }
    }
}

/// What has become of a track of the past.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    GoesOn,
    /// It is a round or the body that begins again, or a step or a loop inside one.
    Restarted,
    /// It is a beat that begins again or was not reached, or is inside one.
    Ended,
}

impl Attempt {
    /// Whether the code of this track of the past goes on where it was.
    pub(crate) fn goes_on(&self, track: u32) -> bool {
        self.tracks[track as usize].fresh.is_some() && !self.tracks[track as usize].begins_anew
    }

    pub(crate) fn report(&self, report: &mut Report<'_>) {
        self.passes.confirmed.iter().for_each(|name| report.add_beat(name, BeatChange::Passed));
        self.defaulted.iter().for_each(|name| report.add_beat(name, BeatChange::Defaulted));
        if !self.plan.tracks.is_empty() || self.tracks.iter().any(|track| track.fresh.is_none()) {
            self.report_dropped_parts(report);
        }
        let past = &*self.past;
        let with_beats = (0..).zip(&past.shapes).filter(|&(track, shape)| shape.beats > 0 && self.goes_on(track));
        let missing = with_beats.flat_map(|(track, _)| past.entries_of(track)).filter(|&entry| {
            past[entry].tag == Tag::Beat && !self.cursor.is_taken(entry) && past.closing(entry).is_some()
        });
        missing.for_each(|beat| report.add_beat(past.name(beat), BeatChange::Missing));
        self.revived.iter().for_each(|name| report.add_beat(name, BeatChange::Missing));
    }

    fn report_dropped_parts(&self, report: &mut Report<'_>) {
        let past = &*self.past;
        let (mut fates, mut restarted, mut lost_cleanups) = (Vec::new(), None, Vec::new());
        for (track, progress) in (0..).zip(&self.tracks) {
            let outer = past.parent(track).map_or(Fate::GoesOn, |outer| fates[outer as usize]);
            let restart = self.plan.restart_of(track).filter(|_| progress.fresh.is_some());
            let mismatch = restart.map(|difference| difference.to_mismatch(past, report.body));
            let fate = match mismatch {
                _ if self.goes_on(track) => Fate::GoesOn,
                _ if progress.is_beat || past.kind(track) == Some(Tag::Beat) => {
                    report
                        .add_beat(past.name_of(track), mismatch.map_or(BeatChange::NotReached, BeatChange::Restarted));
                    Fate::Ended
                }
                Some(mismatch) => {
                    restarted.get_or_insert(Restarted { mismatch, from_start: track == 0, lost_cleanups: Vec::new() });
                    Fate::Restarted
                }
                None => outer,
            };
            fates.push(fate);

            let saved = &past.tracks[track as usize];
            if fate == Fate::Ended {
                report.leftovers.children.extend(&saved.children);
            }
            for held in saved.held.iter().filter(|_| fate != Fate::GoesOn) {
                match (held.scoped, held.cleanup.clone()) {
                    (Some(entity), _) => report.leftovers.scoped.push(entity),
                    (None, at @ Some(_)) if fate == Fate::Ended => report.add_lost(LostKind::Cleanup, at),
                    (None, at) => lost_cleanups.extend(at),
                }
            }
        }
        report.loaded.restarted.extend(restarted.map(|restarted| Restarted { lost_cleanups, ..restarted }));
    }

    /// For each track of the fresh journal that has a past: its number, the finished beats that its code has not come
    /// to, and the children that it keeps.
    pub(crate) fn kept_past(&self) -> impl Iterator<Item = (u32, Remembered, Vec<u64>)> {
        (0..).zip(&self.tracks).filter_map(|(track, progress)| {
            let (fresh, keeps_beats) = (progress.fresh?, !self.plan.forgets_beats);
            let remembered = if keeps_beats { self.not_come_to(track, DEPTH) } else { Remembered::default() };
            let keeps_children = !(progress.is_beat && progress.begins_anew);
            Some((
                fresh,
                remembered,
                self.past.tracks[track as usize].children.iter().copied().filter(|_| keeps_children).collect(),
            ))
        })
    }

    /// The beats that the past remembers for the code of this track.
    pub(crate) fn remembered(&self, track: u32) -> Remembered {
        if self.plan.forgets_beats {
            Remembered::default()
        } else {
            self.past.tracks[track as usize].remembered.clone()
        }
    }

    fn not_come_to(&self, track: u32, depth: u32) -> Remembered {
        let (past, mut remembered) = (&*self.past, Remembered::default());
        if past.shapes[track as usize].beats == 0 {
            return remembered;
        }
        for beat in past.entries_of(track).filter(|&entry| past[entry].tag == Tag::Beat) {
            match (past.closing(beat), past.inside(beat)) {
                (Some((_, Tag::Dropped)), _) => {}
                (Some((end, _)), _) if self.goes_on(track) && self.cursor.is_taken(end) => {}
                (Some((end, _)), _) => remembered.add_result(past.name(beat), past.stored(end)),
                (None, Some(inside)) if self.tracks[inside as usize].fresh.is_none() && depth > 0 => {
                    let mut finished = self.not_come_to(inside, depth - 1);
                    finished.append(self.remembered(inside));
                    remembered.add_inside(past.name(beat), finished);
                }
                (None, _) => {}
            }
        }
        remembered
    }
}
