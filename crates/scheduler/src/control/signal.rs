//! Values sent to coroutines.

use crate::engine;
use crate::resume::ambient::{self, Finally};
use crate::resume::{Gate, Needs, What};
use crate::task::pruned::{self, Pruned};
use crate::task::{State, TaskCell, lock};
use std::collections::VecDeque;
use std::fmt;
use std::future::poll_fn;
use std::panic::Location;
use std::sync::{Arc, Mutex, Weak};

/// Sends values to every [`Receiver`] that has subscribed, from any thread. Clones are the same signal.
///
/// Each receiver has a queue of its own, so nothing is lost while its coroutine is busy or paused.
///
/// ```
/// use skipbeat::{Scheduler, Signal};
/// use std::time::Duration;
///
/// let (mut scheduler, mut health) = (Scheduler::<u32>::new(), 100);
/// let hit = Signal::new();
/// let mut hits = hit.subscribe();
/// scheduler.start(&mut health, async move |co| {
///     loop {
///         let damage: u32 = hits.recv().await;
///         co.with(|health| *health -= damage);
///     }
/// });
/// hit.send(10);
/// hit.send(15);
/// scheduler.step(&mut health, Duration::from_millis(10));
/// assert_eq!(health, 75);
/// ```
pub struct Signal<T = ()>(Arc<Mutex<Mailboxes<T>>>);

/// Shared, so that a send can go through them unlocked: cloning a value is a user's code.
type Mailboxes<T> = Arc<Pruned<Weak<Mailbox<T>>>>;

/// The values sent to a [`Signal`] since [`Signal::subscribe`] made this.
pub struct Receiver<T = ()>(Arc<Mailbox<T>>);

type Mailbox<T> = Mutex<Queue<T>>;

struct Queue<T> {
    values: VecDeque<T>,
    /// `None` while there are values.
    waiter: Option<Weak<TaskCell>>,
}

impl<T> Signal<T> {
    /// A signal with no receivers.
    pub fn new() -> Self {
        Self(Arc::default())
    }

    /// A receiver of every value sent from now on.
    pub fn subscribe(&self) -> Receiver<T> {
        let receiver = SharedReceiver::default();
        receiver.subscribe(self);
        receiver.0
    }

    /// Queues `value` for each receiver. Sent during a pass, it resumes their coroutines in that pass; otherwise, in
    /// the next update pass.
    pub fn send(&self, value: T)
    where
        T: Clone,
    {
        let (mailboxes, mut any_gone) = (Arc::clone(&lock(&self.0)), false);
        for mailbox in mailboxes.iter() {
            let Some(mailbox) = mailbox.upgrade() else {
                any_gone = true;
                continue;
            };
            let (value, mut queue) = (value.clone(), lock(&mailbox));
            queue.values.push_back(value);
            let waiter = queue.waiter.take();
            drop(queue);
            if let Some(waiter) = waiter.as_ref().and_then(Weak::upgrade) {
                waiter.request(State::WAKE);
                ambient::note_cleanup_due();
            }
        }
        drop(mailboxes);
        if any_gone {
            Arc::make_mut(&mut lock(&self.0)).retain(|mailbox| mailbox.strong_count() > 0);
        }
    }
}

impl<T> Receiver<T> {
    /// Waits for the next value. Dropping the wait, as a race does to its losers, loses nothing.
    #[track_caller]
    pub fn recv(&mut self) -> impl Future<Output = T> {
        self.wait()
    }

    #[track_caller]
    fn wait(&self) -> impl Future<Output = T> {
        let (site, mut gate, mailbox) = (Location::caller(), Gate::default(), &*self.0);
        let stop_waiting = Finally(|| lock(mailbox).waiter = None);
        poll_fn(move |cx| {
            let _ = &stop_waiting;
            gate.poll(cx, (Needs::OPEN | Needs::DRIVEN, What::Signal, Some(site)), || {
                let mut queue = lock(mailbox);
                let value = queue.values.pop_front();
                queue.waiter = value.is_none().then(|| engine::with(|engine| Arc::downgrade(&engine.acting_cell())));
                value
            })
        })
    }

    /// Takes the next value, if one is queued.
    pub fn try_recv(&mut self) -> Option<T> {
        lock(&self.0).values.pop_front()
    }
}

/// A [`Receiver`] whose queue can be saved while a wait for it is pending. It begins with no signal.
#[derive(Debug)]
pub struct SharedReceiver<T>(Receiver<T>);

impl<T> SharedReceiver<T> {
    /// Has it receive every value that `signal` sends from now on.
    pub fn subscribe(&self, signal: &Signal<T>) {
        let mailbox = Arc::downgrade(&self.0.0);
        pruned::push(Arc::make_mut(&mut lock(&signal.0)), mailbox, |mailbox| mailbox.strong_count() > 0);
    }

    /// As [`Receiver::recv`]. Of several that are pending in different coroutines, only the last is woken.
    #[track_caller]
    pub fn recv(&self) -> impl Future<Output = T> {
        self.0.wait()
    }

    /// Lends the queue, with nothing locked, and wakes nobody. What is sent meanwhile goes after it.
    pub fn with_queue<R>(&self, use_queue: impl FnOnce(&mut VecDeque<T>) -> R) -> R {
        let mut values = std::mem::take(&mut lock(&self.0.0).values);
        let (result, mut queue) = (use_queue(&mut values), lock(&self.0.0));
        values.append(&mut queue.values);
        if !values.is_empty() {
            // As after a send: the next one must not wake it again.
            queue.waiter = None;
        }
        queue.values = values;
        result
    }
}

impl<T> Default for SharedReceiver<T> {
    fn default() -> Self {
        Self(Receiver(Arc::new(Mutex::new(Queue { values: VecDeque::new(), waiter: None }))))
    }
}

impl<T> Default for Signal<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for Signal<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> fmt::Debug for Signal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signal").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Receiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receiver").field("queued", &lock(&self.0).values.len()).finish()
    }
}
