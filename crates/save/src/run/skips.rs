//! Replays a `skippable`. Its skip polled the body many times, with neither its trigger nor the branches beside it
//! polled in between, which a replay must follow without skipping.

use super::wake;
use crate::format::entry::Tag;
use crate::format::line::Site;
use crate::journal::current::{self, Mode};
use crate::journal::log::Journal;
use crate::journal::ticket::Ticket;
use crate::lock::lock;
use pin_project_lite::pin_project;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

/// How many triggers in a row the journal keeps that fire as they are made. One that stays true at a choice would
/// otherwise add to it in every frame.
const KEPT_IN_A_ROW: u32 = 16;

pin_project! {
    /// In a replay, it goes on for as long as the next entry is its own.
    pub(crate) struct Skipped<F> {
        #[pin]
        pub(crate) body: F,
    }
}

impl<F: Future> Future for Skipped<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let mut body = self.project().body;
        let progress =
            || (current::mode() == Mode::Replay).then(|| current::journal(|journal| journal.attempt().progress));
        loop {
            let before = progress();
            let polled = body.as_mut().poll(cx);
            if polled.is_ready() || progress() == before {
                return polled;
            }
        }
    }
}

/// Makes a skip's triggers. In a replay, each is made only when the journal says that it was.
pub(crate) struct Triggers<A> {
    make: A,
    /// The `skippable`'s. It is numbered as a wait is, and is never pending.
    ticket: Ticket,
    /// How many in a row have fired as they were made.
    in_a_row: u32,
}

impl<T: IntoFuture, A: FnMut() -> T> Triggers<A> {
    pub(crate) fn new(make: A, site: Site) -> Arc<Mutex<Self>> {
        Arc::new(Mutex::new(Self { make, ticket: Ticket::new(Tag::Skippable, site), in_a_row: 0 }))
    }

    pub(crate) async fn next(this: Arc<Mutex<Self>>) -> T::Output {
        let mut before = None;
        poll_fn(|cx| {
            before = (current::mode() == Mode::Live).then(|| current::journal(|journal| journal.checkpoint()));
            lock(&this).poll_turn(cx)
        })
        .await;
        let (mut trigger, mut is_first_poll) = (pin!((lock(&this).make)().into_future()), true);
        poll_fn(|cx| {
            let polled = trigger.as_mut().poll(cx);
            if std::mem::take(&mut is_first_poll) {
                let in_a_row = &mut lock(&this).in_a_row;
                match before.filter(|_| polled.is_ready() && *in_a_row == KEPT_IN_A_ROW) {
                    Some(before) => current::journal(|journal| journal.go_back(before)),
                    None => *in_a_row = if polled.is_ready() { KEPT_IN_A_ROW.min(*in_a_row + 1) } else { 0 },
                }
            }
            polled
        })
        .await
    }

    fn poll_turn(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        match current::mode() {
            Mode::Live | Mode::Replay if !current::journal(|journal| self.take_turn(journal)) => current::pending(),
            Mode::Tape(_) => {
                wake::resume_soon(cx);
                Poll::Pending
            }
            _ => Poll::Ready(()),
        }
    }

    fn take_turn(&mut self, journal: &mut Journal) -> bool {
        let is_replay = current::mode() == Mode::Replay;
        if self.ticket.is_new() {
            if is_replay {
                self.ticket.replay_begin(journal, &())
            } else {
                self.ticket.begin(journal, &())
            }
            return self.ticket.keep_number_only(journal);
        }
        let place = self.ticket.place;
        if is_replay {
            let Some(entry) = journal.attempt().take_front(Tag::Armed, self.ticket.past) else { return false };
            journal.follow_turn(entry, place.track);
        }
        journal.write(place.track, Tag::Armed, journal.distance(place), &());
        true
    }
}
