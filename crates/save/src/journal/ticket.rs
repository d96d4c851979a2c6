//! One wait's place in the journal.

use super::current::{self, Mode};
use super::log::Journal;
use super::track::Place;
use crate::book::stored::Stored;
use crate::format::entry::Tag;
use crate::format::line::Site;
use crate::format::value::Data;
use crate::replay::past::NONE;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    New,
    /// It has begun in this poll.
    Begun,
    Waited,
    Over,
}

/// While it has begun and is not over, it counts among the journal's pending waits.
#[derive(Debug)]
pub(crate) struct Ticket {
    pub(crate) site: Site,
    pub(crate) place: Place,
    /// In a replay, the entry of the past with which it began.
    pub(crate) past: u32,
    pub(crate) tag: Tag,
    phase: Phase,
}

/// # In any run
impl Ticket {
    pub(crate) fn new(tag: Tag, site: Site) -> Self {
        Self { site, place: Place::default(), past: NONE, tag, phase: Phase::New }
    }

    pub(crate) fn is_new(&self) -> bool {
        self.phase == Phase::New
    }

    pub(crate) fn is_pending(&self) -> bool {
        matches!(self.phase, Phase::Begun | Phase::Waited)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.phase == Phase::Over
    }

    pub(crate) fn has_waited(&self) -> bool {
        self.phase == Phase::Waited
    }

    /// Call it when the poll that began the wait leaves it pending.
    pub(crate) fn wait(&mut self) {
        if self.phase == Phase::Begun {
            self.phase = Phase::Waited;
        }
    }

    /// Writes its beginning, if that is still to do.
    pub(crate) fn begin<N: Serialize + ?Sized>(&mut self, journal: &mut Journal, name: &N) {
        if self.is_new() {
            (self.place, self.phase) = (journal.begin(self.tag, name, self.site), Phase::Begun);
        }
    }

    /// [`begin`](Self::begin), for an entry that the caller has just written.
    pub(crate) fn has_begun(&mut self, journal: &mut Journal) {
        (self.place, self.phase) = (journal.number_wait(self.site), Phase::Begun);
    }

    /// Takes it out of the pending waits, and gives the tag and the number for its end. A replay must know whether
    /// the wait was ever pending.
    fn finish(&mut self, journal: &mut Journal) -> (Tag, u64) {
        let tag = if self.has_waited() { Tag::End } else { Tag::EndAtOnce };
        (self.phase, journal.pending) = (Phase::Over, journal.pending.saturating_sub(1));
        (tag, journal.distance(self.place))
    }

    pub(crate) fn end<T: Data>(&mut self, journal: &mut Journal, value: &T) {
        let (tag, distance) = self.finish(journal);
        journal.write_value::<T, T>(self.place.track, tag, distance, value);
    }

    /// For something that later entries refer to, and that has no end. Returns whether it had begun.
    pub(crate) fn keep_number_only(&mut self, journal: &mut Journal) -> bool {
        self.is_pending().then(|| self.finish(journal)).is_some()
    }

    pub(crate) fn end_beat(&mut self, journal: &mut Journal, result: &Stored) {
        let (tag, distance) = self.finish(journal);
        journal.write(self.place.track, tag, distance, result);
        journal.track_mut(self.place.track).keep_links(result.links.clone());
    }

    /// Writes that it was abandoned, which a replay must know of code that it does not run.
    pub(crate) fn abandon(&mut self, journal: &mut Journal) {
        let (past, site) = (self.past, self.site);
        if let Some(entry) = journal.replay.as_mut().and_then(|replay| replay.attempt.abandon(past, site)) {
            journal.follow_turn(entry, self.place.track);
        }
        let (_, distance) = self.finish(journal);
        journal.write(self.place.track, Tag::Dropped, distance, &());
    }

    /// One whole live poll of a wait that writes nothing in between.
    #[inline(always)]
    pub(crate) fn record<T: Data>(&mut self, result: Option<&T>) {
        if result.is_some() || self.is_new() {
            current::journal(
                #[inline(always)]
                |journal| {
                    self.begin(journal, &());
                    match result {
                        Some(value) => self.end(journal, value),
                        None => self.wait(),
                    }
                },
            );
        }
    }
}

/// # In a replay
impl Ticket {
    /// Takes its beginning from the past, if that is still to do.
    pub(crate) fn replay_begin<N: Serialize + ?Sized>(&mut self, journal: &mut Journal, name: &N) {
        if let Some(entry) = self.is_new().then(|| journal.expect(self.tag, self.site)).flatten() {
            self.begin_as(journal, entry, name);
        }
    }

    /// Writes its beginning, for one that has been taken from the past.
    pub(crate) fn begin_as<N: Serialize + ?Sized>(&mut self, journal: &mut Journal, entry: u32, name: &N) {
        journal.follow_turn(entry, journal.current);
        self.past = entry;
        self.begin(journal, name);
    }

    /// Takes its end from the past, if its time has come.
    pub(crate) fn take_end(&self, journal: &mut Journal) -> Option<u32> {
        self.is_pending().then(|| journal.attempt().take_end(self.past, self.has_waited()))?
    }

    /// Ends it with its result, if its time has come.
    pub(crate) fn replay_end<T: Data>(&mut self, journal: &mut Journal) -> Option<T> {
        let (entry, to) = (self.take_end(journal)?, self.finish(journal));
        journal.copy_value(entry, self.place.track, to, self.site)
    }

    /// The replay of [`record`](Self::record).
    #[inline(never)]
    pub(crate) fn replay<T: Data>(&mut self) -> Option<T> {
        let result = current::journal(|journal| {
            self.replay_begin(journal, &());
            self.replay_end(journal)
        });
        self.wait();
        result
    }
}

impl Drop for Ticket {
    #[inline]
    fn drop(&mut self) {
        #[cold]
        fn forget(ticket: &mut Ticket) {
            if matches!(current::mode(), Mode::Live | Mode::Replay) {
                current::journal(|journal| ticket.finish(journal));
            }
        }
        if self.is_pending() {
            forget(self);
        }
    }
}
