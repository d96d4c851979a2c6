//! What an attempt does when a whole poll has taken nothing. An unpatched body comes here only at its saved place.

use super::attempt::Attempt;
use super::cursor::Cursor;
use crate::format::entry::Tag;
use crate::format::line::Site;

impl Attempt {
    /// Whether another poll could find anything.
    pub(crate) fn has_more(&mut self) -> bool {
        self.cursor.front().is_some() || self.passes.unconfirmed().next().is_some()
    }

    /// Gives way once. Returns false if the attempt is over. `site` is that of the last wait.
    pub(crate) fn give_way(&mut self, site: Site) -> bool {
        let Some(front) = self.cursor.front() else {
            // A new beat may yet lead to one that has been set aside.
            let (cursor, past, tracks) = (&mut self.cursor, &self.past, &self.tracks);
            return self
                .passes
                .release(|track| !tracks[track as usize].has_failed && cursor.next_in(past, track).is_some());
        };
        let entry = self.past[front];
        let release = |attempt: &mut Self| attempt.passes.release(|track| track == entry.track);
        if entry.is_movable && entry.tag.begins_a_wait() {
            // Whatever cut an abandoned beat short may cut a new one in its place too, so that one waits on.
            let may_follow = entry.tag == Tag::Beat && !matches!(self.past.closing(front), Some((_, Tag::Dropped)));
            if !(may_follow && release(self)) {
                self.cursor.change_wait(&self.past, front, Cursor::set_aside);
            }
        } else if entry.is_movable && entry.tag == Tag::Dropped && self.past[entry.other].tag == Tag::Beat {
            self.cursor.take(front);
        } else if !release(self) && !self.end_a_beat_early(entry.track) {
            let message = format!("it waits, where the journal has {}", self.describe(Some(front)));
            self.tracks[entry.track as usize].stops.clear();
            self.fail(entry.track, site, message);
        }
        true
    }

    /// Lets a finished beat end before its turn, since it may have been moved to before what is at the front.
    fn end_a_beat_early(&mut self, track: u32) -> bool {
        self.ends_of_beats.retain(|&end| self.cursor.is_open(end) && end != self.early_end);
        let is_wanted = |end: &u32| self.past[*end].track == track && self.past[*end].tag == Tag::End;
        self.ends_of_beats.iter().copied().filter(is_wanted).min().inspect(|&end| self.early_end = end).is_some()
    }
}
