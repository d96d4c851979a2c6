//! A saved journal, with its entries in order and linked to each other.

use super::remembered::Remembered;
use crate::book::stored::Stored;
use crate::format::entry::{self, Tag};
use crate::format::id::IdMap;
use crate::format::value;

/// In place of an entry's or a track's number.
pub(crate) const NONE: u32 = u32::MAX;

/// A track as a save has it.
#[derive(Default)]
pub(crate) struct SavedTrack {
    /// An earlier track, and the number of the wait in it that this is the inside of.
    pub(crate) parent: Option<(u32, u32)>,
    pub(crate) bytes: Vec<u8>,
    /// The tape of a beat or of the body. That of a step or a loop is a section of its parent's.
    pub(crate) waits: Vec<u8>,
    pub(crate) held: Vec<SavedHeld>,
    pub(crate) children: Vec<u64>,
    pub(crate) remembered: Remembered,
}

/// A guard, an interval, a clock or a receiver that was in scope.
pub(crate) struct SavedHeld {
    pub(crate) serial: u64,
    /// The file and line of a cleanup.
    pub(crate) cleanup: Option<String>,
    /// The entity that the cleanup despawns.
    pub(crate) scoped: Option<u64>,
    pub(crate) tape: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) track: u32,
    pub(crate) tag: Tag,
    pub(crate) number: u64,
    pub(crate) turn: u64,
    /// Where its value lies in the track's bytes.
    value: (u32, u32),
    /// The track's next entry.
    pub(super) next: u32,
    /// For the beginning of a wait, what closes it. For an entry that refers to a wait, its beginning.
    pub(super) other: u32,
    /// For the beginning of a part that is under way, its track. For `Dropped`, the first of the entries around it
    /// that dropping one branch could have written.
    pub(super) extra: u32,
    /// It belongs to a beat, or to a bookmark that owes nothing more, which a patch may move or cut.
    pub(super) is_movable: bool,
}

/// How a track's entries hang together.
#[derive(Clone, Default)]
pub(super) struct Shape {
    pub(super) first: u32,
    /// The beginning of the part that it is the inside of.
    pub(super) opened_by: u32,
    pub(super) inner_tracks: Vec<u32>,
    pub(super) has_labels: bool,
    pub(super) beats: u32,
    /// Its beats that were under way, and its bookmarks that were pending and movable.
    pub(super) under_way: u32,
    /// The end of the last wait after which the code may have taken a text off the screen.
    cleared_at: u32,
}

pub(crate) struct Past {
    /// The body's comes first.
    pub(crate) tracks: Vec<SavedTrack>,
    /// In the order in which they were written, without the turns.
    pub(crate) entries: Vec<Entry>,
    pub(super) shapes: Vec<Shape>,
    pub(crate) map: Option<IdMap>,
}

impl Past {
    /// `None` if a track is not well formed.
    pub(crate) fn new(mut tracks: Vec<SavedTrack>, map: Option<IdMap>) -> Option<Self> {
        let mut entries = Vec::new();
        for (number, track) in (0..).zip(&mut tracks) {
            read_entries(number, &track.bytes, &mut entries)?;
            track.remembered.adopt(map.as_ref());
        }
        entries.sort_by_key(|entry| entry.turn);
        let shape = Shape { first: NONE, opened_by: NONE, ..Shape::default() };
        let mut past = Self { shapes: vec![shape; tracks.len()], tracks, entries, map };
        past.link();
        Some(past)
    }

    fn link(&mut self) {
        #[derive(Clone, Default)]
        struct SoFar {
            waits: Vec<u32>,
            last: Option<u32>,
            last_end: u32,
        }
        let (mut tracks, mut drop_began) = (vec![SoFar::default(); self.tracks.len()], 0);
        for index in 0..self.entries.len() as u32 {
            let Entry { track, tag, number, .. } = self[index];
            let (so_far, shape) = (&mut tracks[track as usize], &mut self.shapes[track as usize]);
            match so_far.last.replace(index) {
                Some(last) => self.entries[last as usize].next = index,
                None => shape.first = index,
            }
            if tag.begins_a_wait() {
                so_far.waits.push(index);
            }
            shape.has_labels |= tag.has_label() && number != 0;
            if tag == Tag::Beat {
                (self.entries[index as usize].is_movable, shape.beats) = (true, shape.beats + 1);
            }
            if tag == Tag::Dropped {
                self.entries[index as usize].extra = drop_began;
            } else if tag.begins_a_wait() || !tag.is_immediate() {
                drop_began = index + 1;
            }

            let refers = tag.closes_a_wait() || tag == Tag::Armed;
            let begin =
                usize::try_from(number).ok().filter(|_| refers).and_then(|back| so_far.waits.iter().nth_back(back));
            if let Some(&begin) = begin {
                let began = &mut self.entries[begin as usize];
                if tag.closes_a_wait() && began.other == NONE {
                    (began.other, began.is_movable) = (index, matches!(began.tag, Tag::Beat | Tag::Bookmark));
                }
                let Entry { tag: kind, other: end, is_movable, .. } = *began;
                let entry = &mut self.entries[index as usize];
                (entry.other, entry.is_movable) = (begin, is_movable && end == index);
                if matches!(tag, Tag::End | Tag::EndAtOnce) && !matches!(kind, Tag::Typewriter | Tag::Bookmark) {
                    so_far.last_end = index;
                }
            }
            if tag == Tag::Loan || tag == Tag::Beat {
                shape.cleared_at = so_far.last_end;
            }
        }
        for (inner, track) in (0..).zip(&self.tracks) {
            let Some((outer, wait)) = track.parent else { continue };
            self.shapes[outer as usize].inner_tracks.push(inner);
            let Some(&begin) = tracks[outer as usize].waits.get(wait as usize) else { continue };
            let began = &mut self.entries[begin as usize];
            if began.extra == NONE && began.other == NONE {
                (began.extra, self.shapes[inner as usize].opened_by) = (inner, begin);
                self.shapes[outer as usize].under_way += u32::from(began.tag == Tag::Beat);
            }
        }
        // A game that saves as soon as it has loaded keeps a pending bookmark, whose place the next patch may cut too.
        for index in 0..self.entries.len() as u32 {
            let Entry { track, tag, other, .. } = self[index];
            if tag == Tag::Bookmark && other == NONE && self.value(index) == [0] {
                self.entries[index as usize].is_movable = true;
                self.shapes[track as usize].under_way += 1;
            }
        }
    }

    pub(crate) fn value(&self, entry: u32) -> &[u8] {
        let Entry { track, value: (start, end), .. } = self[entry];
        &self.tracks[track as usize].bytes[start as usize..end as usize]
    }

    /// That of a step or a beat.
    pub(crate) fn name(&self, begin: u32) -> &str {
        value::take(&mut self.value(begin)).unwrap_or_default()
    }

    /// The result in the end of a beat. One that is damaged reads as no type.
    pub(crate) fn stored(&self, end: u32) -> Stored {
        let mut stored: Stored = value::take(&mut self.value(end)).unwrap_or_default();
        stored.adopt(self.map.as_ref());
        stored
    }

    /// The entry that closes a wait, and its kind.
    pub(crate) fn closing(&self, begin: u32) -> Option<(u32, Tag)> {
        let end = self.entries.get(begin as usize)?.other;
        Some((end, self.entries.get(end as usize)?.tag))
    }

    /// The track of a part that was under way.
    pub(crate) fn inside(&self, begin: u32) -> Option<u32> {
        Some(self.entries.get(begin as usize)?.extra).filter(|track| *track != NONE)
    }

    pub(super) fn parent(&self, track: u32) -> Option<u32> {
        Some(self.tracks[track as usize].parent?.0)
    }

    /// The kind of part that `track` is the inside of.
    pub(crate) fn kind(&self, track: u32) -> Option<Tag> {
        Some(self.entries.get(self.shapes[track as usize].opened_by as usize)?.tag)
    }

    /// The name of the beat or the step that `track` is the inside of.
    pub(super) fn name_of(&self, track: u32) -> &str {
        self.kind(track).map_or("", |_| self.name(self.shapes[track as usize].opened_by))
    }

    /// `track`, and those around it.
    pub(super) fn outwards(&self, track: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(track), |&track| self.parent(track))
    }

    pub(super) fn entries_of(&self, track: u32) -> impl Iterator<Item = u32> {
        let some = |entry: u32| (entry != NONE).then_some(entry);
        std::iter::successors(some(self.shapes[track as usize].first), move |&entry| some(self[entry].next))
    }

    /// `track`, and all those inside it.
    pub(super) fn subtree(&self, track: u32) -> Vec<u32> {
        let (mut all, mut next) = (vec![track], 0);
        while let Some(&track) = all.get(next) {
            all.extend(&self.shapes[track as usize].inner_tracks);
            next += 1;
        }
        all
    }

    /// Whether this typewriter is in a beat, has finished, and has probably left its text on the screen. Code that
    /// clears a text lets the player read it first, so that takes a wait and then a loan.
    pub(crate) fn still_shows(&self, typewriter: u32) -> bool {
        let track = self[typewriter].track;
        self.closing(typewriter).is_some_and(|(end, _)| end > self.shapes[track as usize].cleared_at)
            && self.outwards(track).any(|track| self.kind(track) == Some(Tag::Beat))
    }
}

impl std::ops::Index<u32> for Past {
    type Output = Entry;

    fn index(&self, entry: u32) -> &Entry {
        &self.entries[entry as usize]
    }
}

fn read_entries(track: u32, bytes: &[u8], into: &mut Vec<Entry>) -> Option<()> {
    let (mut rest, mut turn) = (bytes, None);
    while !rest.is_empty() {
        let (tag, number, value) = entry::take(&mut rest)?;
        if tag == Tag::Turn {
            turn.replace(number).is_none_or(|earlier| earlier < number).then_some(())?;
            continue;
        }
        let end = bytes.len() - rest.len();
        let value = ((end - value.len()) as u32, end as u32);
        into.push(Entry {
            track,
            tag,
            number,
            turn: turn?,
            value,
            next: NONE,
            other: NONE,
            extra: NONE,
            is_movable: false,
        });
    }
    Some(())
}
