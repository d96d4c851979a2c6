//! What goes around the scheduler's combinators, and around their branches.

use super::bookmark::HeldBack;
use super::wake;
use crate::format::entry::Tag;
use crate::journal::current::{self, Mode};
use crate::journal::label;
use crate::journal::ticket::Ticket;
use crate::lock::lock;
use pin_project_lite::pin_project;
use skipbeat::Branches;
use skipbeat::adapter::saving;
use std::panic::Location;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

pin_project! {
    /// A user's future inside a combinator. It is reported if it waits for something that is not journalled.
    #[derive(Debug)]
    pub struct Checked<F> {
        #[pin]
        future: F,
        // Its place among the combinator's branches, if that has several.
        place: Option<u16>,
        has_begun: bool,
    }
}

#[track_caller]
pub(crate) fn checked<F: IntoFuture>(future: F) -> Checked<F::IntoFuture> {
    Checked { future: future.into_future(), place: None, has_begun: false }
}

/// [`checked`], for one of several branches.
#[track_caller]
pub(crate) fn branch<F: IntoFuture>(place: usize, future: F) -> Checked<F::IntoFuture> {
    Checked { future: future.into_future(), place: Some(place as u16), has_begun: false }
}

impl<F: Future> Future for Checked<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (this, mode) = (self.project(), current::mode());
        if !*this.has_begun && matches!(mode, Mode::Tape(_)) {
            return Poll::Pending;
        }
        *this.has_begun = true;
        let Some(place) = *this.place else { return current::checked(|| this.future.poll(cx)) };
        if mode == Mode::Replay {
            current::journal(|journal| journal.attempt().passes.branches.push(place));
        }
        let polled = label::within(place, || current::checked(|| this.future.poll(cx)));
        if mode == Mode::Replay {
            current::journal(|journal| journal.attempt().passes.branches.pop());
        }
        polled
    }
}

/// Polls one of the scheduler's combinators. A replay may leave the code at its end.
pub(crate) fn poll_combinator<T>(
    held_back: &mut HeldBack<T>,
    cx: &mut Context<'_>,
    poll: impl FnOnce(&mut Context<'_>) -> Poll<T>,
) -> Poll<T> {
    if held_back.is_some() {
        return held_back.poll(cx);
    }
    match poll(cx) {
        Poll::Pending => current::pending(),
        Poll::Ready(value) if current::mode() == Mode::Replay => leave_in_replay(value, held_back, cx),
        ready => ready,
    }
}

#[cold]
fn leave_in_replay<T>(value: T, held_back: &mut HeldBack<T>, cx: &mut Context<'_>) -> Poll<T> {
    current::journal(|journal| journal.attempt().passes.leave_combinator());
    let mut value = Some(value);
    held_back.stops(|| value.take().expect("it is taken once"));
    value.map_or_else(|| held_back.poll(cx), Poll::Ready)
}

pin_project! {
    /// One of the scheduler's combinators, which may be pending without having polled a branch.
    pub(crate) struct Composed<F: Future> {
        #[pin]
        future: F,
        // An empty join can be made to yield, as a wait that is over can. So it is journalled as one.
        empty: Option<Ticket>,
        held_back: HeldBack<F::Output>,
    }
}

pub(crate) fn composed<F: Future>(future: F) -> Composed<F> {
    Composed { future, empty: None, held_back: HeldBack::new() }
}

#[track_caller]
pub(crate) fn joined<F: Future>(is_empty: bool, future: F) -> Composed<F> {
    let site = Location::caller();
    Composed { future, empty: is_empty.then(|| Ticket::new(Tag::EmptyJoin, site)), held_back: HeldBack::new() }
}

impl<F: Future> Future for Composed<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        poll_combinator(this.held_back, cx, |cx| match this.empty {
            None => this.future.poll(cx),
            Some(ticket) => poll_empty(this.future, ticket, cx),
        })
    }
}

#[cold]
fn poll_empty<F: Future>(mut join: Pin<&mut F>, ticket: &mut Ticket, cx: &mut Context<'_>) -> Poll<F::Output> {
    match current::mode() {
        Mode::Live => {
            let polled = join.poll(cx);
            ticket.record(polled.is_ready().then_some(&()));
            polled
        }
        Mode::Replay => {
            // It yields on its first poll only.
            if !ticket.is_pending() {
                _ = saving::yielding(|| join.as_mut().poll(cx));
            }
            ticket.replay().map_or(Poll::Pending, |()| join.poll(cx))
        }
        Mode::Tape(_) => {
            current::meet();
            wake::resume_soon(cx);
            Poll::Pending
        }
        _ => join.poll(cx),
    }
}

pin_project! {
    /// One side of a scope that can be pending before its body has begun, as one on a paused clock is. The journal
    /// has the time between as a wait.
    pub(crate) struct Threshold<F> {
        #[pin]
        future: F,
        ticket: Arc<Mutex<Ticket>>,
        is_inner: bool,
    }
}

/// `scope` must put its argument inside that scope.
#[track_caller]
pub(crate) fn across<F: Future, S: Future>(body: F, scope: impl FnOnce(Threshold<F>) -> S) -> Threshold<S> {
    let ticket = Arc::new(Mutex::new(Ticket::new(Tag::OnClock, Location::caller())));
    let future = scope(Threshold { future: body, ticket: Arc::clone(&ticket), is_inner: true });
    Threshold { future, ticket, is_inner: false }
}

impl<F: Future> Future for Threshold<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (this, mut may_pass) = (self.project(), true);
        if !lock(this.ticket).is_over() {
            let mut ticket = lock(this.ticket);
            match (current::mode(), *this.is_inner) {
                (Mode::Live, false) => current::journal(|journal| ticket.begin(journal, &())),
                (Mode::Live, true) => ticket.record(Some(&())),
                (Mode::Replay, false) => current::journal(|journal| ticket.replay_begin(journal, &())),
                (Mode::Replay, true) => may_pass = ticket.replay::<()>().is_some(),
                (Mode::Tape(_), false) => _ = current::meet(),
                _ => {}
            }
        }
        let polled = if may_pass { this.future.poll(cx) } else { Poll::Pending };
        lock(this.ticket).wait();
        polled
    }
}

/// A tuple of two to six futures, or a `Vec` or array of futures of one type, as [`Branches`] is.
pub trait SavedBranches: sealed::Sealed {
    /// The same futures, each watched for waits that are not journalled.
    type Checked: Branches;

    #[doc(hidden)]
    #[track_caller]
    fn into_checked(self) -> Self::Checked;

    #[doc(hidden)]
    fn has_none(&self) -> bool {
        false
    }
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! tuple {
    ($($T:ident $index:tt),+) => {
        impl<$($T: IntoFuture),+> sealed::Sealed for ($($T,)+) {}

        impl<$($T: IntoFuture),+> SavedBranches for ($($T,)+) {
            type Checked = ($(Checked<$T::IntoFuture>,)+);

            fn into_checked(self) -> Self::Checked {
                ($(branch($index, self.$index),)+)
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);

impl<F: IntoFuture> sealed::Sealed for Vec<F> {}

impl<F: IntoFuture> SavedBranches for Vec<F> {
    type Checked = Vec<Checked<F::IntoFuture>>;

    fn into_checked(self) -> Self::Checked {
        let mut branches = Vec::with_capacity(self.len());
        // A closure would hide the caller's line from the handles.
        for future in self {
            branches.push(branch(branches.len(), future));
        }
        branches
    }

    fn has_none(&self) -> bool {
        self.is_empty()
    }
}

impl<F: IntoFuture, const N: usize> sealed::Sealed for [F; N] {}

impl<F: IntoFuture, const N: usize> SavedBranches for [F; N] {
    type Checked = Vec<Checked<F::IntoFuture>>;

    fn into_checked(self) -> Self::Checked {
        Vec::from(self).into_checked()
    }

    fn has_none(&self) -> bool {
        N == 0
    }
}
