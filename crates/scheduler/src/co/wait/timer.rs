//! Waits for a length of time.

use crate::co::context::Co;
use crate::control::tape;
use crate::resume::{Gate, Lap, Needs, Stopwatch, ambient, drift, sleep};
use crate::task::Site;
use crate::time::{Base, Seconds};
use std::ops::ControlFlow;
use std::panic::Location;
use std::pin::Pin;
use std::task::{Context, Poll};

/// # Waiting for a time
impl<C: 'static> Co<C> {
    /// Waits for `length` of game time: seconds as a number, or a `Duration`.
    ///
    /// It ends in the first update pass of a later frame in which at most a millionth of `length` remains.
    #[track_caller]
    pub fn seconds(self, length: impl Into<Seconds>) -> Timer {
        Timer::new(Base::Game, length.into())
    }

    /// Waits for `length` of real time, which no time scale or frame cap changes.
    #[track_caller]
    pub fn real_seconds(self, length: impl Into<Seconds>) -> Timer {
        Timer::new(Base::Real, length.into())
    }
}

/// The wait from [`Co::seconds`] or [`Co::real_seconds`].
#[derive(Debug)]
#[must_use = "a wait does nothing until you `.await` it"]
pub struct Timer {
    watch: Stopwatch,
    site: Site,
}

/// How far a [`Timer`] has come. From [`Timer::poll_frames`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Progress {
    /// The time since it began. When it is over, this can be a little short of its length, or past it.
    pub elapsed_nanos: u64,
    /// Whether this is the call in which it begins.
    pub is_first: bool,
    /// Whether it is over, so that this is the last call.
    pub is_last: bool,
}

impl Timer {
    #[track_caller]
    fn new(base: Base, length: Seconds) -> Self {
        Self { watch: Stopwatch::new(base, length.0), site: Location::caller() }
    }

    /// Makes this a fresh wait of `length`. The inspector keeps showing the line that made it.
    #[track_caller]
    pub fn reset(&mut self, length: impl Into<Seconds>) {
        self.watch = Stopwatch::new(self.watch.base(), length.into().0);
    }

    /// Polls the timer for a hand-written wait that acts in every frame, such as a tween. It calls `act` at once,
    /// and then once in each later update pass, until the timer is over or `act` breaks.
    #[inline]
    pub fn poll_frames<B>(
        &mut self,
        cx: &mut Context<'_>,
        act: impl FnOnce(Progress) -> ControlFlow<B>,
    ) -> Poll<ControlFlow<B>> {
        let (is_first, is_last) = match self.watch.take_middle_turn() {
            true => (false, false),
            false => match self.take_other_turn(cx) {
                Poll::Ready(turn) => turn,
                Poll::Pending => return Poll::Pending,
            },
        };
        let flow = act(Progress { elapsed_nanos: self.watch.elapsed(), is_first, is_last });
        if is_last {
            self.watch.hand_on();
        } else if flow.is_break() {
            drift::drop_remainder();
        } else {
            return self.watch.report(Needs::TICK, self.site, is_first, cx);
        }
        Poll::Ready(flow)
    }

    /// Whether this turn to act is the first, and whether it is the last. If it has none now, it reports.
    #[cold]
    fn take_other_turn(&mut self, cx: &Context<'_>) -> Poll<(bool, bool)> {
        if ambient::is_taping() {
            return self.poll_taped(Needs::TICK, cx);
        }
        match self.watch.run() {
            Lap::Later if self.watch.take_turn() => Poll::Ready((false, self.watch.is_over())),
            Lap::Later => self.watch.report(Needs::TICK, self.site, false, cx),
            lap => Poll::Ready((true, lap == Lap::Chained && self.watch.is_over() && Gate::admits())),
        }
    }

    #[cold]
    fn poll_taped<T>(&mut self, needs: Needs, cx: &Context<'_>) -> Poll<T> {
        tape::transfer_stopwatch(&mut self.watch);
        // One that has been reset and not begun must begin in a real poll.
        let needs = if self.watch.has_begun() { needs } else { Needs::TICK };
        self.watch.report(needs, self.site, false, cx)
    }
}

impl Future for Timer {
    type Output = ();

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if ambient::is_taping() {
            return self.poll_taped(Needs::empty(), cx);
        }
        let lap = self.watch.run();
        if self.watch.is_over() && (self.watch.has_turn() || lap == Lap::Chained && Gate::admits()) {
            self.watch.hand_on();
            return Poll::Ready(());
        }
        sleep::offer(&*self);
        self.watch.report(Needs::empty(), self.site, lap != Lap::Later, cx)
    }
}
