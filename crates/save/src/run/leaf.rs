//! A wait that the journal sees only from outside: it begins, and it ends with a result.

use super::bookmark::HeldBack;
use super::codec::Codec;
use super::wake;
use crate::book::stored::Stored;
use crate::format::entry::Tag;
use crate::format::line::Site;
use crate::format::value;
use crate::journal::current::{self, Mode, Purpose};
use crate::journal::tape::TapeBuffer;
use crate::journal::ticket::Ticket;
use pin_project_lite::pin_project;
use skipbeat::adapter::saving;
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe, Location};
use std::pin::Pin;
use std::task::{Context, Poll};

/// How a pending `F` is saved and brought back. A replay never polls it, so a load finds it as it was made.
pub(crate) trait Resume<F> {
    /// Passes its state through `tape`. For [`Purpose::Restore`], it must also tell the scheduler what it waits for.
    fn pass_tape(wait: Pin<&mut F>, purpose: Purpose, tape: &TapeBuffer, cx: &mut Context<'_>);

    /// Called in each poll of a replay that leaves it pending.
    fn replaying(_cx: &mut Context<'_>) {}

    /// For a typewriter, a hash of its text.
    fn text(_wait: &F) -> Option<u32> {
        None
    }

    /// For a typewriter, writes all of its text.
    fn show_text(_wait: Pin<&mut F>) {}
}

/// For a wait that has no state, or none of its own, and that a poll between frames cannot end.
pub(crate) struct Afresh;

impl<F: Future> Resume<F> for Afresh {
    fn pass_tape(wait: Pin<&mut F>, purpose: Purpose, _: &TapeBuffer, cx: &mut Context<'_>) {
        if purpose == Purpose::Restore {
            _ = saving::with_tape(None, || wait.poll(cx));
        }
    }
}

/// For one of the scheduler's waits that puts its own state on the tape.
pub(crate) struct Taped;

impl<F: Future> Resume<F> for Taped {
    fn pass_tape(wait: Pin<&mut F>, purpose: Purpose, tape: &TapeBuffer, cx: &mut Context<'_>) {
        tape.section(|| match purpose {
            Purpose::Check => tape.skip_rest(),
            Purpose::Save | Purpose::Restore => _ = wait.poll(cx),
        });
    }
}

pin_project! {
    pub(crate) struct Leaf<F, R, K> {
        #[pin]
        pub(crate) wait: F,
        ticket: Ticket,
        held_back: HeldBack<Stored>,
        ways: PhantomData<fn() -> (R, K)>,
    }
}

impl<F, R, K> Leaf<F, R, K> {
    #[track_caller]
    pub(crate) fn new(tag: Tag, wait: F) -> Self {
        Self::at(tag, wait, Location::caller())
    }

    pub(crate) fn at(tag: Tag, wait: F, site: Site) -> Self {
        Self { wait, ticket: Ticket::new(tag, site), held_back: HeldBack::new(), ways: PhantomData }
    }

    #[cfg(feature = "motion")]
    pub(crate) fn map<G>(self, change: impl FnOnce(F) -> G) -> Leaf<G, R, K> {
        Leaf { wait: change(self.wait), ticket: self.ticket, held_back: self.held_back, ways: PhantomData }
    }
}

impl<F: Future, R: Resume<F>, K: Codec<F::Output>> Future for Leaf<F, R, K> {
    type Output = K::Output;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<K::Output> {
        let (mut this, mode) = (self.project(), current::mode());
        let kept = if this.held_back.is_some() || matches!(mode, Mode::Replay | Mode::Tape(_)) {
            poll_for_host::<F, R, K>(this.wait, this.ticket, this.held_back, cx)
        } else {
            let kept = match current::unjournalled(|| this.wait.as_mut().poll(cx)) {
                Poll::Ready(value) => Some(K::keep(value)),
                Poll::Pending => None,
            };
            if mode == Mode::Live {
                if this.ticket.is_new() {
                    begin::<F, R>(&this.wait, this.ticket, kept.is_none(), cx);
                }
                this.ticket.record(kept.as_ref());
            }
            kept
        };
        kept.map_or_else(current::pending, |kept| Poll::Ready(K::give(kept)))
    }
}

/// What the first live poll does before it is recorded.
fn begin<F, R: Resume<F>>(wait: &F, ticket: &mut Ticket, is_pending: bool, cx: &Context<'_>) {
    if !saving::is_own_waker(cx.waker()) {
        current::flaw(
            "one of its waits is inside a collection such as `FuturesUnordered`, whose order a load cannot follow: use \
             `co.join` or `co.race`",
        );
    }
    if let Some(text) = R::text(wait) {
        current::journal(|journal| ticket.begin(journal, &text));
        if is_pending {
            ticket.wait();
        }
    }
}

#[inline(never)]
fn poll_for_host<F: Future, R: Resume<F>, K: Codec<F::Output>>(
    mut wait: Pin<&mut F>,
    ticket: &mut Ticket,
    held_back: &mut HeldBack<Stored>,
    cx: &mut Context<'_>,
) -> Option<K::Kept> {
    if let (Mode::Tape(purpose), false) = (current::mode(), held_back.is_some()) {
        if ticket.is_pending() {
            pass_tape::<F, R>(wait, purpose, cx);
        }
        return None;
    }
    if !held_back.is_some() {
        let shows_text = R::text(&wait).is_some_and(|text| replay_text(ticket, text));
        let Some(kept) = ticket.replay() else {
            R::replaying(cx);
            return None;
        };
        if shows_text {
            current::unjournalled(|| R::show_text(wait.as_mut()));
        }
        if !held_back.stops(|| Stored::of(&kept).unwrap_or_default()) {
            return Some(kept);
        }
    }
    let Poll::Ready(stored) = held_back.poll(cx) else { return None };
    Some(stored.read().expect("a wait's result reads as it was written"))
}

/// Begins a typewriter in a replay. Returns whether this replay is to show its text again.
fn replay_text(ticket: &mut Ticket, text: u32) -> bool {
    current::journal(|journal| {
        ticket.replay_begin(journal, &text);
        let replay = journal.replay();
        let past = &replay.attempt.past;
        let still_shows = ticket.is_pending() && past.still_shows(ticket.past);
        replay.has_changed_text |=
            still_shows && value::take::<u32>(&mut past.value(ticket.past)).is_some_and(|saved| saved != text);
        still_shows && replay.shows_texts
    })
}

/// A panic in a user's closure fails a save. In a load that can no longer fail, the wait begins again.
fn pass_tape<F, R: Resume<F>>(wait: Pin<&mut F>, purpose: Purpose, cx: &mut Context<'_>) {
    let tape = current::meet();
    if panic::catch_unwind(AssertUnwindSafe(|| R::pass_tape(wait, purpose, &tape, cx))).is_err() {
        tape.spoil();
        wake::resume_soon(cx);
    }
}
