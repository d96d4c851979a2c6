//! Intervals, clocks and receivers. They take `&self`, so that a round can use one that was made before its loop.

use super::base::{SavedCo, reading};
use super::guards::hold;
use crate::format::entry::Tag;
use crate::format::value::Data;
use crate::journal::current;
use crate::journal::tape::TapeBuffer;
use crate::journal::track::HeldState;
use crate::lock::lock;
use crate::run::codec::{AsIs, Codec};
use crate::run::leaf::{Afresh, Leaf};
use skipbeat::adapter::saving::{SharedReceiver, Tape as _};
use skipbeat::{Clock, Interval, Seconds, Signal, Tick};
use std::collections::VecDeque;
use std::fmt;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// # Intervals, clocks and signals
impl<C: 'static> SavedCo<C> {
    /// As [`Co::interval`](skipbeat::Co::interval).
    #[track_caller]
    pub fn interval(self, period: impl Into<Seconds>) -> SavedInterval {
        SavedInterval(hold(Tag::Interval, Mutex::new(self.co.interval(period)), |_| ()))
    }

    /// A running clock at scale 1, for [`on_clock`](Self::on_clock).
    #[track_caller]
    pub fn clock(self) -> SavedClock {
        SavedClock(hold(Tag::Clock, Clock::new(), |_| ()))
    }

    /// Subscribes to the signal that `find` takes from the context. To send, use a loan.
    ///
    /// A load calls `find` again, so it should change nothing. If it panics then, the receiver gets no more values,
    /// and the load [says so](crate::LostKind::Subscription). A save keeps the values that are queued.
    #[track_caller]
    pub fn subscribe<T: Data + 'static>(self, find: impl Fn(&mut C) -> Signal<T> + 'static) -> SavedReceiver<T> {
        let subscription = Subscription { mailbox: SharedReceiver::default(), loaded: Mutex::default() };
        SavedReceiver(hold(Tag::Receiver, subscription, move |own| own.mailbox.subscribe(&self.co.with(find))))
    }
}

/// An [`Interval`] in a saved body.
#[derive(Debug)]
#[must_use = "an interval does nothing until you await its `tick`"]
pub struct SavedInterval(Arc<Mutex<Interval>>);

impl HeldState for Mutex<Interval> {
    fn save_or_restore(&self, tape: &TapeBuffer) {
        lock(self).carry(tape);
    }
}

impl SavedInterval {
    /// As [`Interval::tick`].
    #[track_caller]
    pub fn tick(&self) -> impl Future<Output = Tick> {
        // All the state of that wait is in the interval, which a save must be able to borrow.
        Leaf::<_, Afresh, Ticked>::new(Tag::Tick, poll_fn(|cx| pin!(lock(&self.0).tick()).poll(cx)))
    }
}

struct Ticked;

impl Codec<Tick> for Ticked {
    type Kept = (u64, Duration);
    type Output = Tick;

    fn keep(tick: Tick) -> Self::Kept {
        (tick.missed, tick.late)
    }

    fn give(kept: Self::Kept) -> Tick {
        let mut tick = Tick::default();
        (tick.missed, tick.late) = kept;
        tick
    }
}

/// A [`Clock`] that belongs to one saved body. From [`SavedCo::clock`].
#[derive(Clone, Debug)]
pub struct SavedClock(pub(super) Arc<Clock>);

impl HeldState for Clock {
    fn save_or_restore(&self, tape: &TapeBuffer) {
        self.carry(tape);
    }
}

impl SavedClock {
    /// As [`Clock::pause`].
    pub fn pause(&self) {
        current::command(|| self.0.pause());
    }

    /// As [`Clock::resume`].
    pub fn resume(&self) {
        current::command(|| Clock::resume(&self.0));
    }

    /// As [`Clock::is_paused`].
    #[track_caller]
    pub fn is_paused(&self) -> bool {
        reading(|| self.0.is_paused())
    }

    /// As [`Clock::set_time_scale`].
    pub fn set_time_scale(&self, scale: f32) {
        current::command(|| self.0.set_time_scale(scale));
    }
}

/// A [`Receiver`](skipbeat::Receiver) in a saved body. From [`SavedCo::subscribe`].
pub struct SavedReceiver<T = ()>(Arc<Subscription<T>>);

struct Subscription<T> {
    mailbox: SharedReceiver<T>,
    /// Kept out of the mailbox until the load has polled the wait, which must not take one.
    loaded: Mutex<VecDeque<T>>,
}

impl<T: Data> HeldState for Subscription<T> {
    fn save_or_restore(&self, tape: &TapeBuffer) {
        if tape.is_restoring() {
            *lock(&self.loaded) = tape.read_value().unwrap_or_default();
        } else {
            self.mailbox.with_queue(|queue| tape.write_value(queue));
        }
    }

    fn resume(&self) {
        self.mailbox.with_queue(|queue| *queue = std::mem::take(&mut lock(&self.loaded)));
    }
}

impl<T: Data> SavedReceiver<T> {
    /// As [`Receiver::recv`](skipbeat::Receiver::recv). Await one at a time.
    #[track_caller]
    pub fn recv(&self) -> impl Future<Output = T> {
        Leaf::<_, Afresh, AsIs>::new(Tag::Signal, self.0.mailbox.recv())
    }

    /// As [`Receiver::try_recv`](skipbeat::Receiver::try_recv).
    #[track_caller]
    pub fn try_recv(&self) -> Option<T> {
        reading(|| self.0.mailbox.with_queue(VecDeque::pop_front))
    }
}

impl<T> fmt::Debug for SavedReceiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedReceiver").finish_non_exhaustive()
    }
}
