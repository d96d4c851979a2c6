//! Cutting a body short.

use super::branch::{self, Branch};
use crate::co::context::Co;
use crate::control::tape;
use crate::resume::reporting::{self, with_report};
use crate::resume::{Marks, Needs, Polled, ambient, drift};
use crate::task::Error;
use crate::time::Now;
use pin_project_lite::pin_project;
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};

/// # Interrupt and skip
impl<C: 'static> Co<C> {
    /// Runs `body` until it finishes or `trigger` does. The trigger is checked first, so it wins a tie.
    ///
    /// An interrupt drops the body, stops the coroutines that it started, runs its cleanups, runs the
    /// [handler](Interruptible::then), and lets the caller go on in the same frame.
    ///
    /// ```
    /// use skipbeat::{Outcome, Scheduler};
    /// use std::time::Duration;
    ///
    /// #[derive(Default)]
    /// struct Fight { parried: bool, staggered: bool }
    ///
    /// let (mut scheduler, mut fight) = (Scheduler::new(), Fight::default());
    /// let mut swing = scheduler.start(&mut fight, async |co| {
    ///     co.interruptible(co.until(|fight| fight.parried), co.seconds(2.0))
    ///         .then(|fight| fight.staggered = true)
    ///         .await
    /// });
    /// fight.parried = true;
    /// scheduler.step(&mut fight, Duration::from_millis(10));
    /// assert!(fight.staggered);
    /// assert_eq!(swing.take(), Some(Outcome::Interrupted(())));
    /// ```
    #[track_caller]
    pub fn interruptible<T: IntoFuture, F: IntoFuture>(
        self,
        trigger: T,
        body: F,
    ) -> Interruptible<C, T::IntoFuture, F::IntoFuture> {
        Interruptible::new(self, trigger.into_future(), body.into_future())
    }

    /// Like [`interruptible`](Self::interruptible), for a body that can fail: it gives `Result<Outcome, Error>`, so
    /// that `?` follows the `.await`.
    #[track_caller]
    pub fn try_interruptible<V, T: IntoFuture, F: IntoFuture<Output = Result<V, Error>>>(
        self,
        trigger: T,
        body: F,
    ) -> Interruptible<C, T::IntoFuture, F::IntoFuture, Error> {
        Interruptible::new(self, trigger.into_future(), body.into_future())
    }
}

/// Which way an [`Interruptible`] ended. There is no third way, so this enum is exhaustive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome<T, I> {
    /// The body returned this.
    Finished(T),
    /// The trigger returned this first.
    Interrupted(I),
}

impl<T, I> Outcome<T, I> {
    /// Whether the trigger came first.
    pub fn is_interrupted(&self) -> bool {
        matches!(self, Self::Interrupted(_))
    }
}

pin_project! {
    /// The future from [`Co::interruptible`], or with [`Error`] as `E`, from [`Co::try_interruptible`].
    #[must_use = "the body does not run until you `.await` this"]
    pub struct Interruptible<C, T: Future, F, E = (), H = fn(&mut C)> {
        co: Co<C>,
        error: PhantomData<fn() -> E>,
        #[pin]
        trigger: Branch<T>,
        #[pin]
        body: Branch<F>,
        fired: Option<T::Output>,
        // The body was last seen in an uninterruptible section.
        guarded: bool,
        handler: Option<H>,
    }
}

impl<C, T: Future, F: Future, E> Interruptible<C, T, F, E> {
    fn new(co: Co<C>, trigger: T, body: F) -> Self {
        let (trigger, body) = (Branch::new(trigger), Branch::new(body));
        Self { co, error: PhantomData, trigger, body, fired: None, guarded: false, handler: None }
    }

    /// Runs `handler` with the context if the body is interrupted, after the body's cleanups.
    pub fn then<H: FnOnce(&mut C)>(self, handler: H) -> Interruptible<C, T, F, E, H> {
        let Self { co, error, trigger, body, fired, guarded, .. } = self;
        Interruptible { co, error, trigger, body, fired, guarded, handler: Some(handler) }
    }
}

impl<C: 'static, T: Future, F: Future, H: FnOnce(&mut C)> Future for Interruptible<C, T, F, (), H> {
    type Output = Outcome<F::Output, T::Output>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.poll_outcome(cx)
    }
}

impl<C: 'static, V, T: Future, F, H: FnOnce(&mut C)> Future for Interruptible<C, T, F, Error, H>
where
    F: Future<Output = Result<V, Error>>,
{
    type Output = Result<Outcome<V, T::Output>, Error>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.poll_outcome(cx).map(|outcome| match outcome {
            Outcome::Finished(result) => result.map(Outcome::Finished),
            Outcome::Interrupted(value) => Ok(Outcome::Interrupted(value)),
        })
    }
}

impl<C: 'static, T: Future, F: Future, H: FnOnce(&mut C), E> Interruptible<C, T, F, E, H> {
    #[inline(always)]
    fn poll_outcome(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Outcome<F::Output, T::Output>> {
        let (mut this, first_leaf) = (self.project(), reporting::next_leaf());
        let trigger = this.trigger.as_mut().poll(cx).map(|value| *this.fired = Some(value)).err().unwrap_or_default();
        reporting::mark(first_leaf, Marks::TRIGGER);
        let (fired, first_of_body) = (this.fired.is_some(), reporting::next_leaf());
        if !fired || *this.guarded || ambient::is_taping() {
            let body = this.body.as_mut();
            match if fired { poll_with_interrupt_pending(body, cx) } else { body.poll(cx) } {
                Ok(value) if !fired => {
                    reporting::retract(first_leaf);
                    branch::abandon(|| this.trigger.release());
                    return Poll::Ready(Outcome::Finished(value));
                }
                Err(body) if tape::is_saving() => return reporting::pending(body, cx),
                // A load has not brought back the section that kept the interrupt, which lands in the next resume.
                Err(body) if fired && !body.contains(Needs::GUARDED) && ambient::is_taping() => {
                    *this.guarded = false;
                    return reporting::pending(body | Needs::UPDATE, cx);
                }
                Err(mut body) if !fired || body.contains(Needs::GUARDED) || ambient::is_stopped() => {
                    *this.guarded = body.contains(Needs::GUARDED);
                    // A timed trigger around a wait for an asset is a timeout by another name.
                    if trigger.contains(Needs::HURRY) && body.contains(Needs::BLOCKED) {
                        body |= Needs::HOLD;
                    }
                    if trigger.contains(Needs::HURRY) && body.contains(Needs::SLOW) {
                        body |= with_report(|report| report.limit_by_time(first_of_body));
                    }
                    return reporting::pending(body | trigger.trigger(), cx);
                }
                _ => {}
            }
        }
        reporting::retract(first_leaf);
        branch::abandon(|| this.body.cut());
        if let Some(handler) = this.handler.take() {
            this.co.with(handler);
        }
        this.fired.take().map_or(Poll::Pending, |value| Poll::Ready(Outcome::Interrupted(value)))
    }
}

/// Polls a body whose interrupt is waiting for its sections to end.
#[cold]
fn poll_with_interrupt_pending<F: Future>(body: Pin<&mut Branch<F>>, cx: &mut Context<'_>) -> Polled<F::Output> {
    drift::drop_remainder();
    ambient::within(Now { interrupt_pending: true, ..ambient::now() }, || body.poll(cx))
}

impl<C, T: Future, F, H, E> fmt::Debug for Interruptible<C, T, F, E, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interruptible").field("fired", &self.fired.is_some()).finish_non_exhaustive()
    }
}
