//! Combinators and sections. A replay runs the scheduler's own.

use super::base::SavedCo;
use super::interruptible::SavedInterruptible;
use super::sources::SavedClock;
use crate::run::branches::{SavedBranches, across, branch, checked, composed, joined};
use crate::run::skips::{Skipped, Triggers};
use pin_project_lite::pin_project;
use skipbeat::{Branches, Error, Seconds, TimedOut, TryBranches, Winner};
use std::panic::Location;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

/// # Several things at once
impl<C: 'static> SavedCo<C> {
    /// As [`Co::join`](skipbeat::Co::join).
    #[track_caller]
    pub fn join<B: SavedBranches>(self, branches: B) -> impl Future<Output = <B::Checked as Branches>::All> {
        joined(branches.has_none(), self.co.join(branches.into_checked()))
    }

    /// As [`Co::try_join`](skipbeat::Co::try_join).
    #[track_caller]
    pub fn try_join<E, B: SavedBranches<Checked: TryBranches<E>>>(
        self,
        branches: B,
    ) -> impl Future<Output = Result<<B::Checked as TryBranches<E>>::Values, E>> {
        joined(branches.has_none(), self.co.try_join(branches.into_checked()))
    }

    /// As [`Co::race`](skipbeat::Co::race).
    #[track_caller]
    pub fn race<B: SavedBranches>(self, branches: B) -> impl Future<Output = <B::Checked as Branches>::First> {
        composed(self.co.race(branches.into_checked()))
    }

    /// As [`Co::timeout`](skipbeat::Co::timeout).
    #[track_caller]
    pub fn timeout<F: IntoFuture>(
        self,
        limit: impl Into<Seconds>,
        body: F,
    ) -> impl Future<Output = Result<F::Output, TimedOut>> {
        Timeout { race: self.race((body, self.seconds(limit))) }
    }

    /// As [`Co::scope`](skipbeat::Co::scope).
    #[track_caller]
    pub fn scope<F: IntoFuture>(
        self,
        background: impl IntoFuture<Output = ()>,
        body: F,
    ) -> impl Future<Output = F::Output> {
        composed(self.co.scope(branch(1, background), branch(0, body)))
    }

    /// As [`Co::try_scope`](skipbeat::Co::try_scope).
    #[track_caller]
    pub fn try_scope<T>(
        self,
        background: impl IntoFuture<Output = Result<(), Error>>,
        body: impl IntoFuture<Output = Result<T, Error>>,
    ) -> impl Future<Output = Result<T, Error>> {
        composed(self.co.try_scope(branch(1, background), branch(0, body)))
    }
}

/// # Interrupt and skip
impl<C: 'static> SavedCo<C> {
    /// As [`Co::interruptible`](skipbeat::Co::interruptible).
    #[track_caller]
    pub fn interruptible<T: IntoFuture, F: IntoFuture>(
        self,
        trigger: T,
        body: F,
    ) -> SavedInterruptible<C, T::IntoFuture, F::IntoFuture> {
        SavedInterruptible::new(self.co.interruptible(branch(1, trigger), branch(0, body)))
    }

    /// As [`Co::try_interruptible`](skipbeat::Co::try_interruptible).
    #[track_caller]
    pub fn try_interruptible<V, T: IntoFuture, F: IntoFuture<Output = Result<V, Error>>>(
        self,
        trigger: T,
        body: F,
    ) -> SavedInterruptible<C, T::IntoFuture, F::IntoFuture, Error> {
        SavedInterruptible::new(self.co.interruptible(branch(1, trigger), branch(0, body)))
    }

    /// As [`Co::skippable`](skipbeat::Co::skippable).
    #[track_caller]
    pub fn skippable<T: IntoFuture, F: IntoFuture>(
        self,
        trigger: impl FnMut() -> T,
        body: F,
    ) -> impl Future<Output = F::Output> {
        let triggers = Triggers::new(trigger, Location::caller());
        composed(
            self.co
                .skippable(move || branch(1, Triggers::next(Arc::clone(&triggers))), Skipped { body: branch(0, body) }),
        )
    }
}

/// # Sections, and time for one scope
impl<C: 'static> SavedCo<C> {
    /// As [`Co::unskippable`](skipbeat::Co::unskippable).
    #[track_caller]
    pub fn unskippable<F: IntoFuture>(self, body: F) -> impl Future<Output = F::Output> {
        self.co.unskippable(body)
    }

    /// As [`Co::uninterruptible`](skipbeat::Co::uninterruptible).
    #[track_caller]
    pub fn uninterruptible<F: IntoFuture>(self, body: F) -> impl Future<Output = F::Output> {
        composed(self.co.uninterruptible(checked(body)))
    }

    /// As [`Co::unhurried`](skipbeat::Co::unhurried).
    #[track_caller]
    pub fn unhurried<F: IntoFuture>(self, wait: F) -> impl Future<Output = F::Output> {
        self.co.unhurried(wait)
    }

    /// As [`Co::labelled`](skipbeat::Co::labelled).
    #[track_caller]
    pub fn labelled<F: IntoFuture>(self, label: &'static str, wait: F) -> impl Future<Output = F::Output> {
        self.co.labelled(label, wait)
    }

    /// As [`Co::scaled`](skipbeat::Co::scaled).
    #[track_caller]
    pub fn scaled<F: IntoFuture>(self, scale: f32, body: F) -> impl Future<Output = F::Output> {
        self.co.scaled(scale, body)
    }

    /// As [`Co::unscaled`](skipbeat::Co::unscaled).
    #[track_caller]
    pub fn unscaled<F: IntoFuture>(self, body: F) -> impl Future<Output = F::Output> {
        self.co.unscaled(body)
    }

    /// As [`Co::on_clock`](skipbeat::Co::on_clock), with a clock from [`clock`](Self::clock).
    #[track_caller]
    pub fn on_clock<F: IntoFuture>(self, clock: &SavedClock, body: F) -> impl Future<Output = F::Output> + use<C, F> {
        composed(across(checked(body), |body| self.co.on_clock(&clock.0, body)))
    }

    /// As [`Co::without_drift`](skipbeat::Co::without_drift).
    #[track_caller]
    pub fn without_drift<F: IntoFuture>(self, body: F) -> impl Future<Output = F::Output> {
        self.co.without_drift(body)
    }
}

pin_project! {
    struct Timeout<R> {
        #[pin]
        race: R,
    }
}

impl<T, R: Future<Output = Winner<T, ()>>> Future for Timeout<R> {
    type Output = Result<T, TimedOut>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.project().race.poll(cx).map(|winner| match winner {
            Winner::First(value) => Ok(value),
            Winner::Second(()) => Err(TimedOut),
        })
    }
}
