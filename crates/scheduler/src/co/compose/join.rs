//! Join, race and timeout.

use super::branch;
use super::branches::sealed::{Set, TrySet};
use super::branches::{Branches, TryBranches, Winner};
use super::round::Round;
use crate::co::context::Co;
use crate::time::Seconds;
use pin_project_lite::pin_project;
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};

/// # Several things at once
impl<C: 'static> Co<C> {
    /// Runs all the branches, in the order given, and waits for the last to finish.
    ///
    /// ```
    /// # skipbeat::Scheduler::new().start(&mut (), async |co| {
    /// let (_, steps) = co.join((co.seconds(2.0), async { co.seconds(1.0).await; 12 })).await;
    /// let waits: Vec<_> = (1..=steps).map(|step| co.frames(step)).collect();
    /// co.join(waits).await;
    /// # });
    /// ```
    #[track_caller]
    pub fn join<B: Branches>(self, branches: B) -> impl Future<Output = B::All> {
        Join { set: branches.into_set(), ended_in: 0 }
    }

    /// Like [`join`](Self::join), for branches that can fail. The first error stops the others, as a race does.
    ///
    /// Write a branch that cannot fail as `async { branch.await; Ok(()) }`.
    #[track_caller]
    pub fn try_join<E, B: TryBranches<E>>(self, branches: B) -> impl Future<Output = Result<B::Values, E>> {
        TryJoin { set: branches.into_set(), ended_in: 0, error: PhantomData }
    }

    /// Runs all the branches until one finishes. In a tie the earliest in the list wins, and later ones are not
    /// resumed.
    ///
    /// The losers are cleaned up, and the coroutines that they started are stopped, before this returns. A race of an
    /// empty list never ends. If a branch can fail, look at the winner's result: nothing else reports its error.
    ///
    /// ```
    /// # use skipbeat::Winner;
    /// # skipbeat::Scheduler::<u32>::new().start(&mut 9, async |co| {
    /// match co.race((co.until(|health| *health == 0), co.seconds(30.0))).await {
    ///     Winner::First(()) => println!("defeated"),
    ///     Winner::Second(()) => println!("escaped"),
    /// }
    /// # });
    /// ```
    #[track_caller]
    pub fn race<B: Branches>(self, branches: B) -> impl Future<Output = B::First> {
        Race { set: branches.into_set(), finish: |first| first }
    }

    /// Races `body` against `limit` of game time. The body wins a tie.
    #[track_caller]
    pub fn timeout<F: IntoFuture>(
        self,
        limit: impl Into<Seconds>,
        body: F,
    ) -> impl Future<Output = Result<F::Output, TimedOut>> {
        let finish = |winner: Winner<F::Output, ()>| match winner {
            Winner::First(value) => Ok(value),
            Winner::Second(()) => Err(TimedOut),
        };
        Race { set: (body, self.seconds(limit)).into_set(), finish }
    }
}

/// The error of [`Co::timeout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TimedOut;

impl fmt::Display for TimedOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the wait timed out")
    }
}

impl std::error::Error for TimedOut {}

pin_project! {
    struct Join<S> {
        #[pin]
        set: S,
        // The id of the frame in which a branch last ended.
        ended_in: u64,
    }
}

impl<S: Set> Future for Join<S> {
    type Output = S::All;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<S::All> {
        let (this, mut round) = (self.project(), Round::new());
        let all = this.set.poll_all(&mut round, cx);
        round.end_join(all, this.ended_in, cx)
    }
}

pin_project! {
    struct TryJoin<S, E> {
        #[pin]
        set: S,
        ended_in: u64,
        error: PhantomData<fn() -> E>,
    }
}

impl<E, S: TrySet<E>> Future for TryJoin<S, E> {
    type Output = Result<S::Values, E>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let (mut this, mut round) = (self.project(), Round::new());
        let result = this.set.as_mut().poll_until_error(&mut round, cx);
        let polled = round.end_join(result, this.ended_in, cx);
        if polled.is_ready() {
            branch::abandon(|| this.set.release());
        }
        polled
    }
}

pin_project! {
    struct Race<S, M> {
        #[pin]
        set: S,
        finish: M,
    }
}

impl<S: Set, T, M: Fn(S::First) -> T> Future for Race<S, M> {
    type Output = T;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        let (mut this, mut round) = (self.project(), Round::new());
        let first = this.set.as_mut().poll_first(&mut round, cx);
        round.end_race(first, cx).map(|first| {
            branch::abandon(|| this.set.release());
            (this.finish)(first)
        })
    }
}
