//! Skipping a body on a trigger.

use super::branch::{self, Branch};
use crate::co::context::Co;
use crate::control::tape;
use crate::resume::{Marks, Needs, ScopeClock, Skip, ambient, drift, reporting};
use pin_project_lite::pin_project;
use std::pin::Pin;
use std::task::{Context, Poll};

impl<C: 'static> Co<C> {
    /// Runs `body`, and when a future from `trigger` finishes, runs the rest of it at once.
    ///
    /// A skip runs the body through virtual frames, so every effect happens once and in the order of a watched run.
    /// The host's own systems, such as physics, do not run in those frames: for that, see
    /// [`Handle::skip_world`](crate::Handle::skip_world). The skip ends at an
    /// [`unskippable`](Self::unskippable) section, and passes time in real frames for waits that it cannot hurry.
    /// `trigger` is called again each time it fires, so the body can be skipped again after a choice.
    ///
    /// ```
    /// use skipbeat::Scheduler;
    /// use std::time::Duration;
    ///
    /// #[derive(Default)]
    /// struct Stage { bored: bool, lines: u32 }
    ///
    /// let (mut scheduler, mut stage) = (Scheduler::new(), Stage::default());
    /// scheduler.start(&mut stage, async |co| {
    ///     let speech = async {
    ///         for _ in 0..100 {
    ///             co.seconds(5.0).await;
    ///             co.with(|stage| stage.lines += 1);
    ///         }
    ///     };
    ///     co.skippable(|| co.until(|stage| stage.bored), speech).await;
    /// });
    /// stage.bored = true;
    /// scheduler.step(&mut stage, Duration::from_millis(10));
    /// assert_eq!(stage.lines, 100);
    /// ```
    #[track_caller]
    pub fn skippable<T: IntoFuture, F: IntoFuture>(
        self,
        mut trigger: impl FnMut() -> T,
        body: F,
    ) -> impl Future<Output = F::Output> {
        Skippable {
            arm: move || trigger().into_future(),
            trigger: Branch::ended(),
            body: body.into_future(),
            clock: ScopeClock::default(),
            skip: Skip::default(),
            last: Needs::empty(),
        }
    }
}

pin_project! {
    struct Skippable<A, T, F> {
        arm: A,
        #[pin]
        trigger: Branch<T>,
        #[pin]
        body: F,
        clock: ScopeClock,
        skip: Skip,
        // The body's last report.
        last: Needs,
    }
}

impl<A: FnMut() -> T, T: Future, F: Future> Future for Skippable<A, T, F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (mut this, first_leaf, remainder) = (self.project(), reporting::next_leaf(), drift::fork());
        let is_taping = ambient::is_taping();
        if is_taping {
            tape::transfer_scope_clock(this.clock);
            *this.skip = Skip::from_word(tape::words([this.skip.to_word()])[0]);
        }
        let (mut trigger, mut is_pending) = (Needs::UPDATE, false);
        // The second round lets a fresh trigger begin to listen. One that is always ready waits for the next frame.
        for _ in 0..2 {
            if !this.trigger.is_live() && !is_taping {
                this.trigger.set(Branch::new((this.arm)()));
            }
            let Err(needs) = this.trigger.as_mut().poll(cx) else {
                remainder.into_iter().for_each(drift::set);
                if !this.skip.is_called_off {
                    this.skip.begin(*this.last);
                }
                continue;
            };
            if this.trigger.is_live() {
                reporting::mark(first_leaf, Marks::TRIGGER);
                (trigger, is_pending) = (needs.trigger(), !is_taping);
            }
            break;
        }
        if ambient::is_stopped() {
            return Poll::Pending;
        }
        match this.clock.poll(this.skip, cx.waker(), || this.body.as_mut().poll(cx)) {
            Ok(value) => {
                reporting::retract(first_leaf);
                branch::abandon(|| this.trigger.release());
                Poll::Ready(value)
            }
            Err(body) => {
                // After the body, which may call the skip off: the next poll may not come until the trigger fires.
                this.skip.is_called_off &= !is_pending;
                if !tape::is_saving() {
                    *this.last = body;
                }
                reporting::pending(body | trigger, cx)
            }
        }
    }
}
