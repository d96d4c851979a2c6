//! One listener, and the mailbox through which it gets its presses.

use crate::binding::Binding;
use crate::button::Button;
use crate::event::Buttons;
use crate::frames::Frames;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

/// Owns the presses of its buttons for as long as it lives. From [`Input::listen`](crate::Input::listen).
///
/// It gets at most one press a frame. Read it every frame: a press replaces one that is still unread.
#[must_use = "a listener stops listening when it is dropped"]
pub struct Listener {
    pub(crate) subscriber: Arc<Subscriber>,
    /// Which waker the mailbox holds. It is out of date once there is news, as posting takes the waker.
    waker: WakerId,
}

/// What a listener has been given and has not yet reported, for saving it. From [`Listener::state`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ListenerState {
    pub(crate) press: Option<Button>,
    /// It has had its press for this frame.
    pub(crate) is_served: bool,
    pub(crate) hold: Option<Box<Hold>>,
    /// How many presses had been kept back when it began to listen.
    pub(crate) since: u64,
}

/// A press that is not yet long enough. Its buttons are all held.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Hold {
    pub(crate) button: Button,
    /// The rest of its chord.
    pub(crate) with: Buttons,
    /// `None` until its first frame.
    pub(crate) elapsed: Option<Duration>,
}

impl Hold {
    pub(crate) fn buttons(&self) -> impl Iterator<Item = Button> {
        self.with.iter().copied().chain([self.button])
    }
}

/// The code that a listener's maker gives it. Neither is called with anything locked.
pub(crate) trait Hooks: Send + Sync {
    fn is_active(&self) -> bool;
    /// There is a press to take or, for a wait, a hold to count.
    fn on_news(&self);

    /// `Some` if it stands for many listeners, which keep their own states.
    fn as_group(&self) -> Option<&dyn Group> {
        None
    }
}

/// Many listeners behind one [`Subscriber`].
pub(crate) trait Group {
    /// Counts those that are active, and that began when at most `since` presses had been kept.
    fn tally(&self, since: u64) -> Tally;
    /// Gives `press` to those that the last tally counted. It is hidden whenever `frames` says so.
    fn serve(&self, press: Button, frames: Option<Arc<Frames>>);
    /// Closes a real frame in which some had a press.
    fn end_frame(&self);
}

/// The listeners behind one [`Subscriber`] that could own a press.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) listeners: usize,
    /// Whether one of them has had its press for this frame.
    pub(crate) any_served: bool,
}

impl<A: Fn() -> bool + Send + Sync, P: Fn() + Send + Sync> Hooks for (A, P) {
    fn is_active(&self) -> bool {
        (self.0)()
    }

    fn on_news(&self) {
        (self.1)();
    }
}

/// The half of a listener, or of a group of them, that the input reaches.
pub(crate) struct Subscriber<H: ?Sized = dyn Hooks> {
    /// While this is false, the mailbox has no press and its waker is untouched, so a reader need not lock it.
    has_news: AtomicBool,
    /// A wait times its own holds.
    pub(crate) is_wait: bool,
    pub(crate) binding: Binding,
    mailbox: Mutex<Mailbox>,
    pub(crate) hooks: H,
}

pub(crate) struct Mailbox {
    pub(crate) state: ListenerState,
    /// Says when the press is hidden.
    pub(crate) frames: Option<Arc<Frames>>,
    waker: Option<Waker>,
}

/// Two wakers with one id wake the same task.
#[derive(Clone, Copy, Default, PartialEq)]
struct WakerId(usize, usize);

impl WakerId {
    #[inline]
    fn of(waker: &Waker) -> Self {
        Self(waker.data().addr(), std::ptr::from_ref(waker.vtable()).addr())
    }
}

impl<H> Subscriber<H> {
    pub(crate) fn new(binding: Binding, is_wait: bool, since: u64, hooks: H) -> Self {
        let state = ListenerState { since, ..ListenerState::default() };
        let mailbox = Mutex::new(Mailbox { state, frames: None, waker: None });
        Self { has_news: AtomicBool::new(false), is_wait, binding, mailbox, hooks }
    }
}

impl Subscriber {
    pub(crate) fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// See [`Group::tally`].
    pub(crate) fn tally(&self, since: u64) -> Tally {
        match self.hooks.as_group() {
            Some(group) => group.tally(since),
            None if !self.hooks.is_active() => Tally::default(),
            None => {
                let state = &self.mailbox().state;
                Tally { listeners: usize::from(state.since <= since), any_served: state.is_served }
            }
        }
    }

    /// Changes the mailbox, and then tells the reader of any press or hold that is in it.
    pub(crate) fn post<R>(&self, change: impl FnOnce(&mut Mailbox) -> R) -> R {
        let mut mailbox = self.mailbox();
        let result = change(&mut mailbox);
        if self.is_news(&mailbox.state) {
            self.has_news.store(true, Ordering::Release);
            let waker = mailbox.waker.take();
            drop(mailbox);
            waker.into_iter().for_each(Waker::wake);
            self.hooks.on_news();
        }
        result
    }

    /// A wait reads the time in every poll while its button is down.
    fn is_news(&self, state: &ListenerState) -> bool {
        state.press.is_some() || self.is_wait && state.hold.is_some()
    }
}

impl ListenerState {
    /// Adds `time` to the hold under way, which becomes the press once it is as long as `binding` asks.
    pub(crate) fn advance_hold(&mut self, binding: &Binding, time: Duration) {
        let (Some(hold), length) = (&mut self.hold, binding.hold.get().unwrap_or_default()) else { return };
        let elapsed = *hold.elapsed.insert(hold.elapsed.unwrap_or_default().saturating_add(time));
        // As for a timer, so that 60 frames of a rounded 1/60 s make a second.
        if elapsed >= length - length / 1_000_000 {
            (self.press, self.hold) = (Some(hold.button), None);
        }
    }
}

impl Listener {
    pub(crate) fn new(subscriber: Arc<Subscriber>) -> Self {
        Self { subscriber, waker: WakerId::default() }
    }

    /// Takes the press that this listener owns, if there is one.
    #[inline]
    pub fn take_press(&mut self) -> Option<Button> {
        if self.has_news() { self.read(None, |_, _| {}) } else { None }
    }

    /// Takes the press, or else arranges for the next one to wake `cx`. For those who write waits and adapters.
    #[inline]
    pub fn poll_press(&mut self, cx: &mut Context<'_>) -> Poll<Button> {
        if self.waker == WakerId::of(cx.waker()) && !self.has_news() {
            return Poll::Pending;
        }
        self.read(Some(cx.waker()), |_, _| {}).map_or(Poll::Pending, Poll::Ready)
    }

    /// Its unread press and the hold under way, for [`Input::restore_listener`](crate::Input::restore_listener).
    pub fn state(&self) -> ListenerState {
        self.subscriber.mailbox().state.clone()
    }

    #[inline]
    pub(crate) fn has_news(&self) -> bool {
        self.subscriber.has_news.load(Ordering::Acquire)
    }

    /// Lets `update` change the state, and takes the press. If there is none, `waker` is woken by the next.
    pub(crate) fn read(
        &mut self,
        waker: Option<&Waker>,
        update: impl FnOnce(&mut ListenerState, &Binding),
    ) -> Option<Button> {
        // Made and dropped outside the lock, since a waker's code is its owner's.
        let mut waker = waker.cloned();
        let mut mailbox = self.subscriber.mailbox();
        update(&mut mailbox.state, &self.subscriber.binding);
        let is_hidden = mailbox.frames.as_ref().is_some_and(|frames| frames.is_hidden());
        let press = mailbox.state.press.take_if(|_| !is_hidden);
        if press.is_none() && waker.is_some() {
            std::mem::swap(&mut mailbox.waker, &mut waker);
        }
        self.waker = mailbox.waker.as_ref().map(WakerId::of).unwrap_or_default();
        self.subscriber.has_news.store(self.subscriber.is_news(&mailbox.state), Ordering::Release);
        drop(mailbox);
        press
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let press = self.subscriber.mailbox().state.press;
        f.debug_struct("Listener").field("priority", &self.subscriber.binding.priority).field("press", &press).finish()
    }
}
