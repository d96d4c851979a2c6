//! Scopes with a clock of their own.

use crate::co::context::Co;
use crate::control::{Clock, tape};
use crate::engine;
use crate::resume::ambient::{self, Finally};
use crate::resume::reporting::{self, with_report};
use crate::resume::{self, Leaf, Marks, Needs, ScopeClock, Skip, What, drift};
use crate::time::{Base, ClockId, End, Moment, NEVER, Now, Rate, Scale};
use pin_project_lite::pin_project;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

/// # Time for one scope
impl<C: 'static> Co<C> {
    /// Runs `body` with game time passing `scale` times as fast. Negative is 0; NaN is logged and ignored.
    #[track_caller]
    pub fn scaled<F: IntoFuture>(self, scale: f32, body: F) -> impl Future<Output = F::Output> {
        Scaled { body: body.into_future(), rate: Some(Rate::scaled(Scale::new(scale))), clock: ScopeClock::default() }
    }

    /// Runs `body` on real time: its timed waits, intervals and tweens ignore every outer scale and the frame cap.
    #[track_caller]
    pub fn unscaled<F: IntoFuture>(self, body: F) -> impl Future<Output = F::Output> {
        Unscaled { body: body.into_future() }
    }

    /// Runs `body` on `clock`, through which other code can pause it or change its speed.
    ///
    /// The coroutine is resumed every frame while it is in such a scope, to look at the clock.
    ///
    /// ```
    /// # skipbeat::Scheduler::new().start(&mut (), async |co| {
    /// let legs = skipbeat::Clock::new();
    /// let stun = async {
    ///     legs.pause();
    ///     co.seconds(1.0).await;
    ///     legs.resume();
    /// };
    /// co.join((co.on_clock(&legs, co.seconds(3.0)), stun)).await;
    /// # });
    /// ```
    #[track_caller]
    pub fn on_clock<F: IntoFuture>(self, clock: &Clock, body: F) -> impl Future<Output = F::Output> + use<C, F> {
        let (body, shared) = (body.into_future(), clock.clone());
        OnClock { body, shared, clock: ScopeClock::default(), seen: None, last: (Needs::empty(), None) }
    }
}

pin_project! {
    struct Scaled<F> {
        #[pin]
        body: F,
        // Applied by the first poll.
        rate: Option<Rate>,
        clock: ScopeClock,
    }
}

impl<F: Future> Future for Scaled<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let mut this = self.project();
        if let Some(rate) = this.rate.take() {
            this.clock.set_rate(ambient::now().at, rate);
        }
        if ambient::is_taping() {
            tape::transfer_scope_clock(this.clock);
        }
        reporting::forward(this.clock.poll(&mut Skip::default(), cx.waker(), || this.body.as_mut().poll(cx)), cx)
    }
}

pin_project! {
    struct Unscaled<F> {
        #[pin]
        body: F,
    }
}

impl<F: Future> Future for Unscaled<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (outer, first_leaf) = (ambient::now(), reporting::next_leaf());
        let clock = ClockId::new(outer.clock.scope(), outer.clock.depth(), outer.clock.unscaled().saturating_add(1));
        let now = Now { at: Moment { game: outer.at.real, ..outer.at }, delta: outer.real_delta, clock, ..outer };
        drift::convert(|lateness| lateness.by_real_time(&now));
        let polled = ambient::within(now, || reporting::collect(|| self.project().body.poll(cx)));
        drift::convert(|lateness| lateness.by_real_time(&outer));
        let lift = |what: What| if let What::Time(_, end) = what { What::Time(Base::Real, end) } else { what };
        with_report(|report| report.change(first_leaf, |leaf| Leaf { what: lift(leaf.what), ..leaf }));
        reporting::forward(polled, cx)
    }
}

pin_project! {
    struct OnClock<F> {
        #[pin]
        body: F,
        shared: Clock,
        clock: ScopeClock,
        // The outer clock when the shared one was last read.
        seen: Option<Moment>,
        // The body's last needs, and the wait to show while it is paused, with the time that it had left.
        last: (Needs, Option<Leaf>),
    }
}

impl<F: Future> Future for OnClock<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (mut this, outer, first_leaf) = (self.project(), ambient::now(), reporting::next_leaf());
        // Read once a frame, so that a pause takes away whole frames and keeps the order of effects.
        let has_changed = match *this.seen {
            _ if ambient::is_taping() => {
                tape::transfer_scope_clock(this.clock);
                false
            }
            None => this.clock.set_rate(outer.at, this.shared.0.get()),
            Some(seen) => {
                seen.frame < outer.at.frame && this.clock.set_rate(seen, this.shared.0.at_start_of(outer.frame_id))
            }
        };
        *this.seen = Some(outer.at);
        if this.clock.is_paused() && !ambient::is_taping() {
            return report_paused(*this.last, outer.at, cx);
        }

        engine::with(|engine| engine.acting.clocks.borrow_mut().push(Arc::clone(&this.shared.0)));
        let _leave = Finally(|| _ = engine::with(|engine| engine.acting.clocks.borrow_mut().pop()));
        let needs = match this.clock.poll(&mut Skip::default(), cx.waker(), || this.body.as_mut().poll(cx)) {
            Ok(value) => return Poll::Ready(value),
            Err(needs) => needs,
        };
        if tape::is_saving() {
            return reporting::pending(needs, cx);
        }
        let shown = with_report(|report| resume::headline(report.leaves(first_leaf)));
        *this.last = (needs, shown.map(|leaf| move_end(leaf, |base, end| end.saturating_sub(outer.at.time(base)))));
        if this.clock.is_paused() {
            reporting::retract(first_leaf);
            return report_paused(*this.last, outer.at, cx);
        }
        reporting::pending(needs | Needs::WATCH | if has_changed { Needs::CHANGED } else { Needs::empty() }, cx)
    }
}

fn report_paused<T>((last, shown): (Needs, Option<Leaf>), now: Moment, cx: &Context<'_>) -> Poll<T> {
    if let Some(leaf) = shown {
        let leaf = move_end(leaf, |base, left| left.saturating_add(now.time(base)));
        with_report(|report| report.push(Leaf { marks: Marks::PAUSED, ..leaf }));
    }
    let kept = last & (Needs::BARRIER | Needs::GUARDED | Needs::FIXED);
    reporting::pending(kept | Needs::BLOCKED | Needs::WATCH | Needs::SCOPE_PAUSED | Needs::CHANGED, cx)
}

/// Moves a timer's end, and takes away its deadline.
fn move_end(leaf: Leaf, move_to: impl FnOnce(Base, u64) -> u64) -> Leaf {
    match leaf.what {
        What::Time(base, End { exact, .. }) if exact != NEVER => {
            Leaf { what: What::Time(base, End { deadline: NEVER, exact: move_to(base, exact) }), ..leaf }
        }
        _ => leaf,
    }
}
