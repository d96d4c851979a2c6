//! Beats: parts that a load finds by name.

use super::codec::to_text;
use super::part::Part;
use super::{bookmark, rounds, wake};
use crate::book::stored::Stored;
use crate::format::entry::Tag;
use crate::format::id;
use crate::format::line::Site;
use crate::format::value::Data;
use crate::journal::current::{self, Mode};
use crate::journal::label;
use crate::journal::log::Journal;
use crate::replay::attempt::Source;
use crate::replay::beats::Unknown;
use skipbeat::Error;
use skipbeat::adapter::{OpenBeat, saving};
use std::future::{self, poll_fn};
use std::rc::Rc;
use std::task::Poll;

/// Both kinds of beat keep this, so that a patch can turn one into the other.
type Kept<T> = Result<T, String>;

/// Which beat it is.
#[derive(Clone, Copy)]
pub(crate) struct Named<'a> {
    pub(crate) name: &'a str,
    pub(crate) can_fail: bool,
    pub(crate) site: Site,
}

/// Runs `body`, unless the beat has been played already. `result` and `give` convert from and to what that returns.
pub(crate) async fn beat<T: Data + Default, R>(
    beat: Named<'_>,
    body: impl AsyncFn() -> R,
    result: fn(R) -> Result<T, Error>,
    give: fn(Kept<T>) -> R,
) -> R {
    let mut part = Part::new(Tag::Beat, beat.site);
    let known = match current::mode() {
        Mode::Live => current::journal(|journal| begin(&mut part, journal, beat)),
        // Boxed, so that a live beat's future is no larger for it.
        Mode::Replay => Box::pin(find(&mut part, beat)).await,
        _ => None,
    };
    if let Some(kept) = known {
        return give(kept);
    }
    let (track, body) = (part.track, &body);
    let kept = part.inside(async move {
        bookmark::stop(true).await;
        let mut place = Place::enter(beat.name);
        let result = result(body().await);
        if track.is_some() && current::mode() == Mode::Replay && !may_end(beat.site) {
            current::discard(|| drop(result));
            return future::pending().await;
        }
        place.leave(result.as_ref().err());
        to_text(result)
    });
    let kept = kept.await;
    if track.is_some() {
        current::journal(|journal| end(&mut part, journal, &kept));
        bookmark::stop(false).await;
    }
    give(kept)
}

/// Begins a beat in a live run. Gives its result if it is remembered as finished.
fn begin<T: Data + Default>(part: &mut Part, journal: &mut Journal, beat: Named<'_>) -> Option<Kept<T>> {
    part.ticket.begin(journal, beat.name);
    let remembered = take_remembered(journal, beat.name);
    if remembered.is_none() {
        open(part, journal, beat.name);
    }
    Some(end_with(part, journal, beat, &remembered?))
}

fn take_remembered(journal: &mut Journal, name: &str) -> Option<Stored> {
    journal.track_mut(journal.current).extras.as_mut()?.remembered.take_result(name)
}

/// Gives the beat a new track, which remembers what it had finished if it was under way before.
fn open(part: &mut Part, journal: &mut Journal, name: &str) -> u32 {
    let outer = journal.track_mut(journal.current).extras.as_mut();
    let remembered = outer.map(|extras| extras.remembered.take_inside(name)).filter(|inside| !inside.is_empty());
    let track = part.open(journal);
    journal.begin_round(track, &());
    remembered.into_iter().for_each(|remembered| journal.track_mut(track).extras().remembered = remembered);
    track
}

/// What a finished beat has started belongs to no unfinished one, so no restart stops it.
fn end<T: Data>(part: &mut Part, journal: &mut Journal, kept: &Kept<T>) {
    part.close(journal, false);
    let stored = journal.store(part.ticket.place.track, kept);
    part.ticket.end_beat(journal, &stored);
}

/// Ends a beat with the result that it had, or with its default if that no longer reads.
fn end_with<T: Data + Default>(part: &mut Part, journal: &mut Journal, beat: Named<'_>, old: &Stored) -> Kept<T> {
    let Some(kept) = old.read::<Kept<T>>().filter(|kept| kept.is_ok() || beat.can_fail) else {
        return end_defaulted(part, journal, beat.name);
    };
    part.ticket.end_beat(journal, old);
    kept
}

fn end_defaulted<T: Data + Default>(part: &mut Part, journal: &mut Journal, name: &str) -> Kept<T> {
    journal.replay.iter_mut().for_each(|replay| replay.attempt.defaulted.push(name.to_owned()));
    end_by_default(part, journal)
}

fn end_by_default<T: Data + Default>(part: &mut Part, journal: &mut Journal) -> Kept<T> {
    let kept = Ok(T::default());
    end(part, journal, &kept);
    kept
}

/// In a replay, only a beat that a patch has put around old code can end. Any other fails its track by that.
fn may_end(site: Site) -> bool {
    current::journal(|journal| {
        let (track, attempt) = (journal.current, journal.attempt());
        let is_wrapper = matches!(attempt.source(track), Source::Part(_));
        if !is_wrapper {
            attempt.differ(track, site, "ends a beat");
        }
        is_wrapper && !attempt.has_failed(track)
    })
}

/// Has the scheduler know that the coroutine is in a beat. Only what happens in a live run makes events.
struct Place(Option<OpenBeat>);

impl Place {
    fn enter(name: &str) -> Self {
        Self(Some(match current::mode() {
            Mode::Replay => OpenBeat::replayed(name, &saving::co::<()>().handle()),
            _ => OpenBeat::begin(name),
        }))
    }

    fn leave(&mut self, error: Option<&Error>) {
        match (self.0.take_if(|_| current::mode() != Mode::Replay), error) {
            (Some(beat), Some(error)) => beat.fail(error),
            (Some(beat), None) => beat.finish(),
            (None, _) => {}
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let is_silent = matches!(current::mode(), Mode::Replay | Mode::Discard);
        self.0.take_if(|_| is_silent).into_iter().for_each(OpenBeat::discard);
    }
}

/// A beat that a replay has come to.
struct Search<'a> {
    part: &'a mut Part,
    beat: Named<'a>,
    /// The id under which it waits to be passed, if it is new.
    pass: Option<u32>,
}

/// Gives the beat's result, or `None` once it has a track in which its code is to run.
async fn find<T: Data + Default>(part: &mut Part, beat: Named<'_>) -> Option<Kept<T>> {
    let mut search = Search { part, beat, pass: None };
    let found = poll_fn(|cx| {
        if current::mode() != Mode::Replay {
            return Poll::Pending;
        }
        let found = current::journal(|journal| search.poll(journal));
        if found.is_pending() {
            search.part.ticket.wait();
            if search.pass.is_none() {
                wake::hold_interrupts_until_abandoned(&search.part.ticket, cx);
            }
            return current::pending();
        }
        found
    })
    .await;
    if found.is_some() {
        bookmark::stop(false).await;
    }
    found
}

impl Search<'_> {
    fn poll<T: Data + Default>(&mut self, journal: &mut Journal) -> Poll<Option<Kept<T>>> {
        let (track, name) = (journal.current, self.beat.name);
        if journal.attempt().has_failed(track) {
            return Poll::Pending;
        }
        if self.part.ticket.is_new() {
            let Some(entry) = journal.attempt().claim_beat(track, label::current(), name) else {
                self.part.ticket.begin(journal, name);
                return match take_remembered(journal, name) {
                    Some(result) => Poll::Ready(Some(end_with(self.part, journal, self.beat, &result))),
                    None => self.meet_unknown(journal, true),
                };
            };
            self.part.ticket.begin_as(journal, entry, name);
        }
        if let Some(id) = self.pass {
            if !journal.attempt().pass(id) {
                return Poll::Pending;
            }
            self.pass = None;
            return Poll::Ready(Some(end_by_default(self.part, journal)));
        }
        if let Some(end) = self.part.ticket.take_end(journal) {
            return Poll::Ready(Some(self.end_as_before(journal, end)));
        }
        if rounds::enter::<()>(self.part, journal).is_some() {
            return Poll::Ready(None);
        }
        if journal.attempt().is_given_up(self.part.ticket.past) {
            self.meet_unknown(journal, false)
        } else {
            Poll::Pending
        }
    }

    fn meet_unknown<T>(&mut self, journal: &mut Journal, may_wrap: bool) -> Poll<Option<T>> {
        let track = journal.current;
        let source = match journal.attempt().meet_unknown(track, self.beat.name, may_wrap) {
            Some(Unknown::Wraps(past)) => Source::Part(past),
            Some(Unknown::Runs) => Source::Nothing,
            Some(Unknown::Waits(id)) => {
                self.pass = Some(id);
                return Poll::Pending;
            }
            None => return Poll::Pending,
        };
        let inside = open(self.part, journal, self.beat.name);
        journal.match_with(inside, source);
        Poll::Ready(None)
    }

    fn end_as_before<T: Data + Default>(&mut self, journal: &mut Journal, end: u32) -> Kept<T> {
        journal.follow_turn(end, self.part.ticket.place.track);
        let past = Rc::clone(&journal.attempt().past);
        if past[self.part.ticket.past].tag == Tag::Beat {
            return end_with(self.part, journal, self.beat, &past.stored(end));
        }
        // It was a step, which keeps a `Result` only if it can fail.
        let (mut bytes, map) = (past.value(end).to_vec(), past.map.as_ref());
        let kept = if self.beat.can_fail {
            id::read_mapped(&mut bytes, map)
        } else {
            id::read_mapped(&mut bytes, map).map(Ok)
        };
        kept.inspect(|kept| self::end(self.part, journal, kept))
            .unwrap_or_else(|| end_defaulted(self.part, journal, self.beat.name))
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        if let (Some(id), Mode::Replay) = (self.pass, current::mode()) {
            current::journal(|journal| journal.attempt().abandon_pass(id));
        }
    }
}
