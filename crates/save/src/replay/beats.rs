//! Finding a beat in the past by its name.

use super::attempt::{Attempt, Source};
use super::cursor::Cursor;
use super::plan::Reading;
use crate::format::entry::Tag;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// What to do with a beat that the past lacks.
pub(crate) enum Unknown {
    /// Enter it, and match its code with this track's.
    Wraps(u32),
    /// It is to be passed, once the wait with this id is released.
    Waits(u32),
    /// It lies after the saved place.
    Runs,
}

impl Attempt {
    /// Takes the beginning of the first beat called `name` that is left for the code of `fresh`, or that of a step with
    /// that name if it comes next.
    pub(crate) fn claim_beat(&mut self, fresh: u32, label: u64, name: &str) -> Option<u32> {
        let track = self.track_of(fresh)?;
        // To move a beat into a new one is to cut it.
        let beat = (self.source(fresh) == Source::Own(track)).then(|| self.find_beat(track, name)).flatten();
        let begin = beat.or_else(|| self.peek(fresh, label, Tag::Step).filter(|&step| self.past.name(step) == name))?;
        if !self.cursor.is_open(begin) {
            self.cursor.change_wait(&self.past, begin, Cursor::reopen);
        }
        self.take(begin);
        if let Some(inside) = self.past.inside(begin) {
            self.tracks[inside as usize].is_beat = true;
            self.tracks[track as usize].unreached -= u32::from(beat.is_some());
        }
        self.ends_of_beats.extend(beat.and_then(|beat| self.past.closing(beat)).map(|(end, _)| end));
        Some(begin)
    }

    fn find_beat(&mut self, track: u32, name: &str) -> Option<u32> {
        let (past, next) = (&*self.past, self.cursor.next_in(&self.past, track)?);
        if past[next].tag == Tag::Beat && past.name(next) == name {
            return Some(next);
        }
        let by_name = self.tracks[track as usize].beats.get_or_insert_with(|| {
            let mut by_name = FxHashMap::<_, VecDeque<_>>::default();
            for beat in
                past.entries_of(track).filter(|&beat| past[beat].tag == Tag::Beat && !self.cursor.is_taken(beat))
            {
                by_name.entry(past.name(beat).to_owned()).or_default().push_back(beat);
            }
            by_name
        });
        let named = by_name.get_mut(name)?;
        std::iter::from_fn(|| named.pop_front()).find(|&beat| !self.cursor.is_taken(beat))
    }

    /// Whether the saved run abandoned this beat where today's code does not, so that it counts as new.
    pub(crate) fn is_given_up(&self, begin: u32) -> bool {
        match self.past.closing(begin) {
            Some((end, tag)) => tag == Tag::Dropped && self.cursor.is_taken(end),
            None => self.past.inside(begin).is_none(),
        }
    }

    /// `None` if the track has failed. `may_wrap` is false for a beat that the past has only as abandoned.
    pub(crate) fn meet_unknown(&mut self, fresh: u32, name: &str, may_wrap: bool) -> Option<Unknown> {
        let track = self.track_of(fresh)?;
        self.progress += 1;
        self.tracks[track as usize].has_new_beats = true;
        if may_wrap && (self.source(fresh) != Source::Own(track) || self.wraps(track)) {
            self.tracks[track as usize].has_wrappers = true;
            return Some(Unknown::Wraps(track));
        }
        let met = self.tracks[track as usize].new_beats.entry(name.to_owned()).or_default();
        let beat = (name.to_owned(), std::mem::replace(met, *met + 1));
        let runs = self.plan.of(track).is_some_and(|plan| plan.runs.contains(&beat));
        self.revived.extend((runs && !may_wrap).then(|| name.to_owned()));
        Some(if runs { Unknown::Runs } else { Unknown::Waits(self.passes.wait(track, beat)) })
    }

    /// Passes the new beat that waits under `id`, if it has been released.
    pub(crate) fn pass(&mut self, id: u32) -> bool {
        let is_passed = self.passes.pass(id);
        self.progress += u64::from(is_passed);
        is_passed
    }

    /// The code has dropped the new beat that waits under `id`.
    pub(crate) fn abandon_pass(&mut self, id: u32) {
        self.passes.abandon(id);
    }

    /// Whether a new beat that begins now is taken for a wrapper around the track's next entries.
    fn wraps(&mut self, track: u32) -> bool {
        let is_other = self.plan.of(track).is_some_and(|plan| matches!(plan.reading, Reading::Other { .. }));
        if self.past.shapes[track as usize].beats == 0 && self.past.tracks[track as usize].remembered.is_empty() {
            return !is_other;
        }
        let next = self.cursor.next_in(&self.past, track).map(|next| self.past[next]);
        is_other && next.is_some_and(|next| next.tag.is_immediate() && !next.is_movable)
    }
}
