//! Writing the journal in a replay: each entry that the code takes from the past is copied to it.

use super::label;
use super::log::{Journal, Replay};
use crate::book::references;
use crate::book::stored::Stored;
use crate::format::entry::Tag;
use crate::format::id;
use crate::format::line::Site;
use crate::format::value::Data;
use crate::replay::attempt::{Attempt, Source};
use crate::replay::bookmarks::Bookmark;
use crate::replay::plan::Owed;
use std::any::type_name;
use std::rc::Rc;
use std::sync::Arc;

impl Journal {
    /// An empty journal, for `attempt` to fill.
    pub(crate) fn replaying(attempt: Attempt, shows_texts: bool, site: Site) -> Self {
        let (arms, components, stops) = Default::default();
        let replay = Replay { attempt, arms, components, stops, has_changed_text: false, shows_texts };
        let mut journal = Self::new(site);
        journal.replay = Some(Box::new(replay));
        journal.match_with(0, Source::Own(0));
        journal
    }

    pub(crate) fn replay(&mut self) -> &mut Replay {
        self.replay.as_mut().expect("a load is under way")
    }

    pub(crate) fn attempt(&mut self) -> &mut Attempt {
        &mut self.replay().attempt
    }

    /// Says what the code of `track` is matched with.
    pub(crate) fn match_with(&mut self, track: u32, source: Source) {
        self.attempt().enter(track, source);
        let Source::Own(past) = source else { return };
        let remembered = self.attempt().remembered(past);
        if !remembered.is_empty() {
            self.track_mut(track).extras().remembered = remembered;
        }
    }

    /// The entry that comes next by position for the running code, if it is a `tag`.
    pub(crate) fn peek(&mut self, tag: Tag) -> Option<u32> {
        let track = self.current;
        self.attempt().peek(track, label::current(), tag)
    }

    /// Takes that entry. If it is not there, the code's track fails.
    pub(crate) fn expect(&mut self, tag: Tag, site: Site) -> Option<u32> {
        let entry = self.peek(tag);
        match entry {
            Some(entry) => self.attempt().take(entry),
            None => self.differ(site, &format!("comes to {}", tag.words())),
        }
        entry
    }

    /// Fails the track of the running code, which `does` something other than its next entry.
    #[cold]
    pub(crate) fn differ(&mut self, site: Site, does: &str) {
        let track = self.current;
        self.attempt().differ(track, site, does);
    }

    /// Has the next entry of `track` written in the turn that `entry` had, so that unpatched code writes the very bytes
    /// that were saved.
    pub(crate) fn follow_turn(&mut self, entry: u32, track: u32) {
        let turn = self.attempt().past[entry].turn;
        if turn > self.turn {
            self.take_turn(track, turn);
        }
    }

    /// Copies the value of `entry` into a new entry of `track`. Gives its length.
    pub(crate) fn copy(&mut self, entry: u32, track: u32, tag_and_number: (Tag, u64)) -> usize {
        self.follow_turn(entry, track);
        let past = Rc::clone(&self.attempt().past);
        self.write_with(track, tag_and_number, |out| out.extend_from_slice(past.value(entry))).1
    }

    /// [`copy`](Self::copy), and the value, with its ids mapped. If that is not a `T`, the running code's track fails.
    pub(crate) fn copy_value<T: Data>(&mut self, entry: u32, track: u32, to: (Tag, u64), site: Site) -> Option<T> {
        let (length, map) = (self.copy(entry, track, to), self.attempt().past.map.clone());
        let bytes = &mut self.track_mut(track).bytes;
        let start = bytes.len() - length;
        let value = id::read_mapped(&mut bytes[start..], map.as_ref());
        if value.is_none() {
            let message = format!("the journal's value for {} is not a `{}`", to.0.words(), type_name::<T>());
            let asking = self.current;
            self.attempt().reject(asking, site, message);
        }
        value
    }

    /// Gives the state in `entry`, which opens `track`, and keeps the handles in it.
    pub(crate) fn copy_state<T: Data>(&mut self, entry: u32, track: u32, site: Site) -> Option<T> {
        let tag = if self.attempt().past[entry].tag == Tag::Round { Tag::Round } else { Tag::RoundAtOnce };
        let (state, links) = references::noting::<T, _>(|| self.copy_value(entry, track, (tag, 0), site));
        self.track_mut(track).keep_links(links);
        state
    }

    /// Gives the result of the loan, the reading or the start that the running code has come to.
    pub(crate) fn recall<T: Data>(&mut self, tag: Tag, site: Site) -> Option<T> {
        let entry = self.expect(tag, site)?;
        let value = self.copy_value(entry, self.current, (tag, label::current()), site)?;
        self.attempt().owe(entry, || Some(Owed { tag: tag as u8, number: 0, value: Stored::of(&value).ok()? }));
        Some(value)
    }

    /// Gives the serial number of the held thing that the running code has made.
    pub(crate) fn recall_held(&mut self, tag: Tag, site: Site) -> Option<u64> {
        let (track, entry) = (self.current, self.expect(tag, site)?);
        let past = Rc::clone(&self.attempt().past);
        let serial = past[entry].number;
        self.copy(entry, track, (tag, serial));
        self.attempt().owe(entry, || {
            let is_in_scope = past.tracks[past[entry].track as usize].held.iter().any(|held| held.serial == serial);
            Some(Owed { tag: tag as u8, number: serial, value: Stored::of(&is_in_scope).ok()? })
        });
        Some(serial)
    }

    /// The running code has come to a place where it could be left. If it is to be, gives why, and the number that
    /// tells this stop from others that follow the same entry.
    pub(crate) fn reach_stop(&mut self) -> Option<(Bookmark, u64)> {
        let (track, end) = (self.current, self.end());
        let Replay { attempt, stops: (last_end, count), .. } = self.replay();
        *count = if std::mem::replace(last_end, end) == end { *count + 1 } else { 0 };
        Some((attempt.reach_stop(track, *count)?, *count))
    }

    /// Gives the tracks what the attempt that matched has left of the past.
    pub(crate) fn keep_the_past(&mut self) {
        for (track, mut remembered, children) in self.attempt().kept_past().collect::<Vec<_>>() {
            let track = self.track_mut(track);
            track.add_children(children.into_iter().filter_map(references::link_of).map(|link| Arc::downgrade(&link)));
            if !remembered.is_empty() {
                remembered.append(std::mem::take(&mut track.extras().remembered));
                track.extras().remembered = remembered;
            }
        }
    }
}
