//! What beats, steps and loops share: each is a wait with a track of its own, for the code inside it.

use super::wake;
use crate::format::entry::Tag;
use crate::format::line::Site;
use crate::journal::current::{self, Mode, NoValue, Purpose};
use crate::journal::label;
use crate::journal::log::Journal;
use crate::journal::ticket::Ticket;
use crate::replay::attempt::Source;
use fragile::Fragile;
use std::any::Any;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

pub(super) struct Part {
    pub(super) ticket: Ticket,
    /// `None` if it is not journalled, or if a replay has not entered it.
    pub(super) track: Option<u32>,
}

impl Part {
    pub(super) fn new(tag: Tag, site: Site) -> Self {
        Self { ticket: Ticket::new(tag, site), track: None }
    }

    /// Gives it an empty track, once its ticket has begun.
    pub(super) fn open(&mut self, journal: &mut Journal) -> u32 {
        let track = journal.open(self.ticket.place);
        journal.track_mut(track).has_waited = self.ticket.has_waited();
        *self.track.insert(track)
    }

    /// Forgets its track. Its ticket must be closed next.
    pub(super) fn close(&mut self, journal: &mut Journal, hands_on_children: bool) {
        if let Some(track) = self.track.take() {
            if journal.track(track).has_waited {
                self.ticket.wait();
            }
            journal.close(track, hands_on_children);
        }
    }

    /// Runs `code` in its track.
    ///
    /// A component's future must be `Send`, and the compiler cannot show that of a call to an async closure that borrows.
    /// The wrapper says so instead, which holds since a coroutine that has begun stays on its thread.
    pub(super) fn inside<F: Future>(&self, code: F) -> Inside<F> {
        Inside { code: Some(Fragile::new(Box::pin(code))), track: self.track, is_beat: self.ticket.tag == Tag::Beat }
    }
}

/// Nothing is kept of one that is abandoned, since it cannot have changed the body's variables.
impl Drop for Part {
    fn drop(&mut self) {
        if self.ticket.is_pending() && matches!(current::mode(), Mode::Live | Mode::Replay) {
            current::journal(|journal| {
                self.close(journal, true);
                self.ticket.abandon(journal);
            });
        }
    }
}

pub(super) struct Inside<F> {
    /// `None` once it is being dropped.
    code: Option<Fragile<Pin<Box<F>>>>,
    track: Option<u32>,
    is_beat: bool,
}

/// The loans of its destructors are forgotten with its track, as a replay does not run them.
impl<F> Drop for Inside<F> {
    fn drop(&mut self) {
        if let (Some(track), Mode::Live | Mode::Replay) = (self.track, current::mode()) {
            let _leave = scopeguard::guard(enter(track), |outer| _ = enter(outer));
            self.code = None;
        }
    }
}

/// Gives the track that was current.
#[inline]
fn enter(track: u32) -> u32 {
    current::journal(|journal| mem::replace(&mut journal.current, track))
}

impl<F: Future> Future for Inside<F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.get_mut();
        let Some(mut code) = this.code.as_mut().map(|code| code.get_mut().as_mut()) else { return Poll::Pending };
        let polled = match (this.track, current::mode()) {
            (Some(track), Mode::Replay | Mode::Tape(_)) => {
                let mut polled = Poll::Pending;
                poll_for_host(track, this.is_beat, cx, &mut |cx| {
                    polled = (code.as_mut() as Pin<&mut dyn Future<Output = _>>).poll(cx);
                    polled.is_ready()
                });
                if polled.is_pending() { current::pending() } else { polled }
            }
            (track, _) => {
                let outer = track.map(enter);
                let polled = label::outside(|| current::checked(|| code.poll(cx)));
                outer.into_iter().for_each(|outer| leave(outer, polled.is_pending()));
                polled
            }
        };
        if polled.is_ready() {
            this.track = None;
        }
        polled
    }
}

#[inline]
fn leave(outer: u32, is_pending: bool) {
    current::journal(|journal| {
        let track = mem::replace(&mut journal.current, outer);
        journal.track_mut(track).has_waited |= is_pending;
    });
}

type PollCode<'a> = &'a mut dyn FnMut(&mut Context<'_>) -> bool;

/// Polls a part's code for a save or a load. `poll` returns whether the code has ended.
#[inline(never)]
fn poll_for_host(track: u32, is_beat: bool, cx: &mut Context<'_>, poll: PollCode<'_>) {
    let outer = enter(track);
    let has_ended = match current::mode() {
        Mode::Tape(purpose) => {
            pass_tape(track, is_beat, purpose, || _ = poll(cx));
            false
        }
        _ => label::outside(|| replay(track, cx, poll)),
    };
    leave(outer, !has_ended);
}

/// Polls the code of `track` in a replay, unless that has failed. Nothing that the code does fails another track.
fn replay(track: u32, cx: &mut Context<'_>, poll: PollCode<'_>) -> bool {
    let has_failed = || current::journal(|journal| journal.attempt().has_failed(track));
    let branches = current::journal(|journal| journal.attempt().passes.branches.len());
    match (!has_failed()).then(|| panic::catch_unwind(AssertUnwindSafe(|| poll(cx)))) {
        Some(Ok(true)) => return true,
        Some(Err(payload)) => current::journal(|journal| {
            let site = journal.site;
            journal.attempt().reject(track, site, describe_panic(&*payload));
            journal.attempt().passes.branches.truncate(branches);
            journal.current = track;
        }),
        _ => {}
    }
    if has_failed() {
        // The next attempt will hold them here too, and the tracks around it must not fail meanwhile.
        wake::hold_interrupts(cx);
    }
    false
}

pub(super) fn describe_panic(payload: &(dyn Any + Send)) -> String {
    if payload.is::<NoValue>() {
        return "it makes a loan that the journal does not have".to_owned();
    }
    let text = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied());
    format!("it panics after that wait: {}", text.unwrap_or("(the panic carried no message)"))
}

/// A beat has a tape of its own, so that adding, cutting or moving one leaves all other tapes as they are.
fn pass_tape(track: u32, is_beat: bool, purpose: Purpose, poll: impl FnOnce()) {
    let tape = current::meet();
    if purpose == Purpose::Save {
        if !is_beat {
            tape.section(poll);
            return;
        }
        let waits = Some((track, tape.record_apart(poll)));
        return current::journal(|journal| {
            journal.tape_poll.as_mut().expect("this mode has a tape").beats.extend(waits)
        });
    }
    let (source, past) =
        current::journal(|journal| (journal.attempt().source(track), Rc::clone(&journal.attempt().past)));
    let fits = match source {
        Source::Own(own) if past.kind(own) == Some(Tag::Beat) => tape.play(&past.tracks[own as usize].waits, poll),
        Source::Own(_) => tape.section(poll),
        Source::Part(_) => return poll(),
        Source::Nothing => tape.play(&[], poll),
    };
    if !fits {
        current::journal(|journal| misfit(journal, track));
    }
}

/// Fails a track whose pending waits do not fit their tape.
pub(super) fn misfit(journal: &mut Journal, track: u32) {
    let (site, message) = (journal.site, "the combinators and scopes around its waits are not those that were saved");
    journal.attempt().reject(track, site, message.to_owned());
}
