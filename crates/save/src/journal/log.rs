//! Writing the journal.

use super::label;
use super::tape::TapeBuffer;
use super::track::{Held, Place, Track};
use crate::book::link::Link;
use crate::book::members::Members;
use crate::book::references;
use crate::book::stored::Stored;
use crate::format::entry::{self, Tag};
use crate::format::line::Site;
use crate::format::value::{self, Data, Unfit};
use crate::replay::attempt::Attempt;
use crate::replay::plan::Owed;
use serde::Serialize;
use skipbeat::adapter::saving;
use std::any::type_name;
use std::collections::VecDeque;
use std::mem;
use std::rc::Rc;
use std::sync::Weak;

/// The size of a track at which it is reported.
const LARGE: usize = 256 << 10;

/// What a poll with a tape needs and finds.
pub(crate) struct TapePoll {
    pub(crate) tape: Rc<TapeBuffer>,
    /// How many pending waits it has met.
    pub(crate) met: u32,
    pub(crate) unsaved: Vec<Site>,
    /// The tapes that it has written for beats, by track.
    pub(crate) beats: Vec<(u32, Vec<u8>)>,
}

/// What making a held thing does in a live run. A load does it once it can no longer fail.
pub(crate) struct Arm {
    pub(crate) serial: u64,
    pub(crate) tag: Tag,
    pub(crate) site: Site,
    pub(crate) run: Box<dyn FnOnce()>,
}

/// What a journal has only during a load.
pub(crate) struct Replay {
    pub(crate) attempt: Attempt,
    pub(crate) arms: Vec<Arm>,
    /// The coroutines of components that the body has made and may still hold, so that no save has them.
    pub(crate) components: Vec<Weak<Link>>,
    /// Where the journal ended at the last stop, and how many stops there have been since it last grew.
    pub(super) stops: ((u64, usize), u64),
    /// A text that is still on the screen has been changed by a patch.
    pub(crate) has_changed_text: bool,
    /// This replay is only for showing such texts again.
    pub(crate) shows_texts: bool,
}

/// Invariants: the body's track is number 0; the track `writer` ends in the turn `turn`, and no turn is later.
#[repr(C)]
pub(crate) struct Journal {
    /// The track `writer`. A steady loop touches only this and the next few fields.
    active: Track,
    /// The track of the code that is running.
    pub(crate) current: u32,
    writer: u32,
    pub(super) turn: u64,
    /// How many waits have begun, and have neither ended nor been dropped.
    pub(crate) pending: u32,
    /// Where the last wait began.
    pub(crate) site: Site,
    /// An interrupt is waiting for the coroutine's sections to end.
    pub(crate) keeps_interrupt: bool,
    /// Each problem is reported once.
    has_reported_size: bool,
    has_reported_flaw: bool,
    /// By number. That of `writer` is empty.
    tracks: Vec<Track>,
    spare: Vec<u32>,
    /// What the running code had already done when it was left at a bookmark.
    pub(crate) owed: VecDeque<Owed>,
    pub(crate) replay: Option<Box<Replay>>,
    pub(crate) tape_poll: Option<TapePoll>,
}

/// The end of a journal, to [go back](Journal::go_back) to.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    writer: u32,
    turn: u64,
    track: u32,
    length: usize,
    waits: u32,
}

/// # Tracks
impl Journal {
    /// A journal of a body that has not begun.
    pub(crate) fn new(site: Site) -> Self {
        let mut active = Track::default();
        active.write_turn(0);
        // Most bodies have their own track, and one part's.
        let mut tracks = Vec::with_capacity(2);
        tracks.push(Track::default());
        Self {
            active,
            current: 0,
            writer: 0,
            turn: 0,
            pending: 0,
            site,
            keeps_interrupt: false,
            has_reported_size: false,
            has_reported_flaw: false,
            tracks,
            spare: Vec::new(),
            owed: VecDeque::new(),
            replay: None,
            tape_poll: None,
        }
    }

    pub(crate) fn track(&self, track: u32) -> &Track {
        if track == self.writer { &self.active } else { &self.tracks[track as usize] }
    }

    pub(crate) fn track_mut(&mut self, track: u32) -> &mut Track {
        if track == self.writer { &mut self.active } else { &mut self.tracks[track as usize] }
    }

    /// By number, spare ones included.
    pub(crate) fn tracks(&self) -> impl ExactSizeIterator<Item = &Track> {
        (0..self.tracks.len() as u32).map(|track| self.track(track))
    }

    /// An empty track for the inside of the wait at `parent`.
    pub(crate) fn open(&mut self, parent: Place) -> u32 {
        let number = self.spare.pop().unwrap_or_else(|| {
            self.tracks.push(Track::default());
            self.tracks.len() as u32 - 1
        });
        let track = self.track_mut(number);
        (track.parent, track.has_waited) = (Some(parent), false);
        number
    }

    /// Forgets the track's entries, and begins it again with `state`.
    #[inline(always)]
    pub(crate) fn begin_round<T: Data>(&mut self, track: u32, state: &T) {
        if self.writer == track && self.active.first_turn == self.turn && self.active.extras.is_none() {
            self.active.cut_to(self.active.head.into());
        } else {
            self.forget(track);
            if self.writer == track {
                self.active.write_turn(self.turn);
            }
        }
        let tag = if self.track(track).has_waited { Tag::Round } else { Tag::RoundAtOnce };
        let ((), links) = references::noting::<T, _>(|| self.write_value::<T, T>(track, tag, 0, state));
        self.active.keep_links(links);
    }

    /// Forgets the track for good. The caller writes to its parent next, which becomes the starter of its children if
    /// `hands_on_children`.
    pub(crate) fn close(&mut self, track: u32, hands_on_children: bool) {
        self.forget(track);
        let Track { extras, parent, .. } = self.track_mut(track);
        if let Some((extras, parent)) = extras.take().zip(*parent).filter(|_| hands_on_children) {
            self.track_mut(parent.track).add_children(extras.children);
        }
        self.spare.push(track);
    }

    /// All but its children.
    #[inline(never)]
    fn forget(&mut self, track: u32) {
        let mut outliving = None;
        if let Some(extras) = &mut self.track_mut(track).extras {
            outliving = extras.held.drain(..).find(|held| held.state.strong_count() > 0);
            (extras.links, extras.remembered) = Default::default();
        }
        if let Some(Held { tag, site, .. }) = outliving {
            let what = tag.words();
            self.flaw(
                0,
                &format!("{what} made at {site} outlives its step or round, or its beat: make it before that"),
            );
        }
        self.track_mut(track).cut_to(0);
    }
}

/// # Entries
impl Journal {
    /// Appends an entry whose value is what `write_value` appends. Gives the result of that, and the value's length.
    #[inline(always)]
    pub(crate) fn write_with<R>(
        &mut self,
        track: u32,
        (tag, number): (Tag, u64),
        write_value: impl FnOnce(&mut Vec<u8>) -> R,
    ) -> (R, usize) {
        if self.writer != track {
            self.take_turn(track, self.turn.saturating_add(1));
        }
        entry::write(&mut self.active.bytes, tag, number, write_value)
    }

    /// Appends an entry with one of the crate's own values.
    pub(crate) fn write<T: Serialize + ?Sized>(&mut self, track: u32, tag: Tag, number: u64, value: &T) {
        self.write_with(track, (tag, number), |out| value::put(value, out));
    }

    /// Appends an entry with a value that is, or that holds, a user's `U`.
    #[inline]
    pub(crate) fn write_value<T: Data, U>(&mut self, track: u32, tag: Tag, number: u64, value: &T) {
        let write = |out: &mut Vec<u8>| match size_of::<U>() {
            // Most are `()`, which is not worth reading back.
            0 => value::write_unchecked(value, out),
            _ => references::saving::<T, _>(|| value::write(value, out)),
        };
        if let (Err(unfit), _) = self.write_with(track, (tag, number), write) {
            self.report_unfit::<U>(track, unfit);
        }
    }

    /// Makes the result of a beat ready to be written to `track`.
    pub(crate) fn store<T: Data>(&mut self, track: u32, result: &Result<T, String>) -> Stored {
        Stored::of(result).inspect_err(|&unfit| self.report_unfit::<T>(track, unfit)).unwrap_or_default()
    }

    #[inline(never)]
    pub(super) fn take_turn(&mut self, track: u32, turn: u64) {
        self.make_writer(track);
        self.turn = turn;
        self.active.write_turn(turn);
    }

    fn make_writer(&mut self, track: u32) {
        mem::swap(&mut self.active, &mut self.tracks[self.writer as usize]);
        mem::swap(&mut self.active, &mut self.tracks[track as usize]);
        self.writer = track;
    }

    /// Where the last entry ends.
    pub(super) fn end(&self) -> (u64, usize) {
        (self.turn, self.active.bytes.len())
    }

    /// Writes the beginning of a wait.
    #[inline(always)]
    pub(crate) fn begin<T: Serialize + ?Sized>(&mut self, tag: Tag, name: &T, site: Site) -> Place {
        self.write(self.current, tag, label::current(), name);
        if self.active.bytes.len() > LARGE {
            self.report_size(site);
        }
        self.number_wait(site)
    }

    pub(crate) fn number_wait(&mut self, site: Site) -> Place {
        (self.site, self.pending) = (site, self.pending + 1);
        let track = self.current;
        let waits = &mut self.track_mut(track).waits;
        Place { track, wait: mem::replace(waits, waits.wrapping_add(1)) }
    }

    /// The number by which an entry refers to the wait at `place`.
    pub(crate) fn distance(&self, place: Place) -> u64 {
        self.track(place.track).waits.wrapping_sub(place.wait).wrapping_sub(1).into()
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        let (track, Track { bytes, waits, .. }) = (self.current, self.track(self.current));
        Checkpoint { writer: self.writer, turn: self.turn, track, length: bytes.len(), waits: *waits }
    }

    /// Takes back what has been written since, if all of it is in the track that was current. None of it may be pending.
    pub(crate) fn go_back(&mut self, Checkpoint { writer, turn, track, length, waits }: Checkpoint) {
        if self.writer == track && self.turn - turn == u64::from(writer != track) {
            self.active.bytes.truncate(length);
            (self.active.waits, self.turn) = (waits, turn);
            self.make_writer(writer);
        }
    }
}

/// # Problems
impl Journal {
    /// Keeps the coroutine out of saves until `track` is forgotten.
    #[cold]
    pub(crate) fn flaw(&mut self, track: u32, what: &str) {
        self.track_mut(track).is_flawed = true;
        if !mem::replace(&mut self.has_reported_flaw, true) && self.replay.is_none() {
            saving::report(format!("saves leave it out, since after {}, {what}", self.site));
        }
    }

    #[cold]
    fn report_unfit<T>(&mut self, track: u32, unfit: Unfit) {
        self.flaw(track, &format!("a `{}` {}", type_name::<T>(), unfit.words()));
    }

    /// Once for each body, so that neither a rewind nor a crowd of one body repeats it.
    #[cold]
    fn report_size(&mut self, site: Site) {
        if self.replay.is_some() || mem::replace(&mut self.has_reported_size, true) {
            return;
        }
        if saving::extension::<Members>().is_none_or(|members| members.is_first_large_journal()) {
            let remedy = "write a long loop with `co.rounds`, and put a long scene's parts in beats";
            saving::report(format!("its journal has passed 256 KiB at {site}, which makes saves large: {remedy}"));
        }
    }
}
