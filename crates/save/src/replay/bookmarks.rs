//! Leaving the code after the last thing that matches, when the beat that it was in has been cut.
//!
//! Code can be left only where it awaits: as a part begins, or as a wait or a combinator ends. Each of those is a
//! *stop*. The loans that matched after the chosen stop are *owed* to the next resume.

use super::attempt::{Attempt, Source};
use super::plan::Owed;
use crate::format::entry::Tag;

/// Why the code is left at a stop.
pub(crate) enum Bookmark {
    /// It was when the save was made, or earlier. This is the entry.
    Saved(u32),
    New(Vec<Owed>),
}

impl Attempt {
    /// The code of `fresh` has come to a stop, which is number `since_write` since it last wrote to the fresh journal.
    pub(crate) fn reach_stop(&mut self, fresh: u32, since_write: u64) -> Option<Bookmark> {
        let source = self.source(fresh);
        if source == Source::Nothing {
            return Some(Bookmark::New(Vec::new()));
        }
        let track = self.track_of(fresh)?;
        if self.tracks[track as usize].begins_anew {
            return Some(Bookmark::New(Vec::new()));
        }
        let is_here = |next: &u32| self.past[*next].tag == Tag::Bookmark && self.past[*next].number == since_write;
        if let Some(saved) = self.cursor.next_in(&self.past, track).filter(is_here) {
            self.cursor.change_wait(&self.past, saved, super::cursor::Cursor::reopen);
            self.take(saved);
            let was_under_way = self.past[saved].is_movable && self.past.closing(saved).is_none();
            self.tracks[track as usize].unreached -= u32::from(was_under_way);
            return Some(Bookmark::Saved(saved));
        }
        let stop = self.next_stop;
        self.next_stop.1 += 1;
        if source != Source::Own(track) {
            return None;
        }
        let Some(tail) = self.plan.of(track).and_then(|plan| plan.bookmarks.get(&stop)).cloned() else {
            let progress = &mut self.tracks[track as usize];
            progress.stops.extend((progress.unreached > 0).then(|| (stop, Vec::new())));
            return None;
        };
        tail.iter().for_each(|&(entry, _)| self.cursor.take(entry));
        if !tail.is_empty() {
            self.passes.confirm(track);
        }
        self.owed_serials.extend(tail.iter().map(|(_, owed)| owed.number));
        Some(Bookmark::New(tail.into_iter().map(|(_, owed)| owed).collect()))
    }

    /// Notes that the code has taken `entry`, which is no wait, in case it has to be left before that.
    pub(crate) fn owe(&mut self, entry: u32, owed: impl FnOnce() -> Option<Owed>) {
        let stops = &mut self.tracks[self.past[entry].track as usize].stops;
        if let Some((stop, mut tail)) = stops.pop() {
            stops.clear();
            if let Some(owed) = owed() {
                tail.push((entry, owed));
                stops.push((stop, tail));
            }
        }
    }
}
