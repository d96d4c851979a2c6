//! Many listeners with one binding, which the input finds and matches against a press as one.

use crate::button::Button;
use crate::directory::shrink;
use crate::frames::Frames;
use crate::listener::{Group, Hooks, Listener, ListenerState, Subscriber, Tally};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::{fmt, mem};

/// How many members ahead of a walk are prefetched.
const AHEAD: usize = 16;

/// What a [`GroupListener`] stands for. Its methods are called with its group locked, so they must use no listener.
pub trait GroupMember: Send + 'static {
    /// Presses pass the listener by while this is false.
    fn is_active(&self) -> bool;

    /// Tells that [`is_active`](Self::is_active) will soon be called, so that it can begin to load what that reads.
    fn prefetch(&self) {}
}

/// All the [`GroupListener`]s of one keeper, who takes their presses together.
pub struct Groups<M> {
    /// The groups that may have presses, each once.
    pressed: Arc<Mutex<Vec<SharedList<M>>>>,
}

/// One of many listeners. From [`Input::listen_in_group`](crate::Input::listen_in_group).
///
/// It owns presses exactly as a [`Listener`] would. Without a hold or a buffer, it has no allocation of its own.
#[must_use = "a listener stops listening when it is dropped"]
pub struct GroupListener<M: GroupMember> {
    pub(crate) subscriber: Arc<Subscriber<Members<M>>>,
    place: usize,
}

pub(crate) struct Members<M> {
    keeper: Groups<M>,
    list: SharedList<M>,
    /// It has a hold or a buffer, so it has one member, whose state is the subscriber's own.
    is_alone: bool,
}

type SharedList<M> = Arc<Mutex<List<M>>>;

struct List<M> {
    /// The last is never empty.
    places: Vec<Option<M>>,
    /// Beside each place, and the default beside an empty one. Apart, since most walks read only these.
    states: Vec<State>,
    /// The empty places, lowest first, and perhaps some that are past the end.
    free: BinaryHeap<Reverse<usize>>,
    /// Says when presses are hidden.
    frames: Option<Arc<Frames>>,
    /// Whether it is in [`Groups::pressed`].
    is_listed: bool,
    /// The subscriber of one that [is alone](Members::is_alone).
    alone: Option<Weak<Subscriber>>,
}

/// The fields of a member's [`ListenerState`].
#[derive(Clone, Copy, Default)]
struct State {
    press: Option<Button>,
    is_served: bool,
    since: u64,
    /// Whether the last [`tally`](Group::tally) counted it.
    is_counted: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<M> Groups<M> {
    /// Whether there may be presses to take.
    pub fn has_presses(&self) -> bool {
        !lock(&self.pressed).is_empty()
    }

    /// Takes every listener's press, and gives `read` the members that had one, in no order. Their groups are locked
    /// meanwhile, so it must not use or drop a listener.
    pub fn take_presses<R>(&self, read: impl FnOnce(Vec<&M>) -> R) -> R {
        let pressed = mem::take(&mut *lock(&self.pressed));
        let mut lists: Vec<_> = pressed.iter().map(|list| lock(list)).collect();
        let mut members = Vec::new();
        lists.iter_mut().for_each(|list| list.take_presses(&mut members));
        read(members)
    }

    /// Differs between any two that are in use.
    pub(crate) fn id(&self) -> usize {
        Arc::as_ptr(&self.pressed).addr()
    }
}

/// A clone stands for the same listeners.
impl<M> Clone for Groups<M> {
    fn clone(&self) -> Self {
        Self { pressed: Arc::clone(&self.pressed) }
    }
}

impl<M> Default for Groups<M> {
    fn default() -> Self {
        Self { pressed: Arc::default() }
    }
}

impl<M> Members<M> {
    /// A group of `first` alone, for [`GroupListener::first`].
    pub(crate) fn new(keeper: &Groups<M>, first: M, since: u64, is_alone: bool) -> Self {
        let (places, states) = (vec![Some(first)], vec![State { since, ..State::default() }]);
        let list = List { places, states, free: BinaryHeap::new(), frames: None, is_listed: false, alone: None };
        Self { keeper: keeper.clone(), list: Arc::new(Mutex::new(list)), is_alone }
    }

    pub(crate) fn is_among(&self, groups: &Groups<M>) -> bool {
        self.keeper.id() == groups.id()
    }

    fn list(&self) -> MutexGuard<'_, List<M>> {
        lock(&self.list)
    }
}

impl<M> List<M> {
    fn insert(&mut self, member: M, since: u64) -> usize {
        let place =
            self.free.pop().map(|free| free.0).filter(|&place| place < self.places.len()).unwrap_or_else(|| {
                self.free.clear();
                self.places.push(None);
                self.states.push(State::default());
                self.places.len() - 1
            });
        (self.places[place], self.states[place].since) = (Some(member), since);
        place
    }

    fn remove(&mut self, place: usize) -> Option<M> {
        let member = self.places[place].take();
        self.states[place] = State::default();
        self.free.push(Reverse(place));
        let len = self.places.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.places.truncate(len);
        self.states.truncate(len);
        shrink(&mut self.places);
        shrink(&mut self.states);
        if self.free.len() > 2 * len + 16 {
            self.free.retain(|free| free.0 < len);
            self.free.shrink_to_fit();
        }
        member
    }

    /// Presses that are hidden stay, and the input tells of them again.
    fn take_presses<'a>(&'a mut self, members: &mut Vec<&'a M>) {
        self.is_listed = false;
        let own = self.alone.as_ref().and_then(|alone| Listener::new(alone.upgrade()?).take_press());
        if !self.frames.as_ref().is_some_and(|frames| frames.is_hidden()) {
            let places = self.states.iter_mut().zip(&self.places);
            members.extend(places.filter_map(|(state, member)| state.press.take().or(own).and(member.as_ref())));
        }
    }
}

impl<M: GroupMember> Hooks for Members<M> {
    fn is_active(&self) -> bool {
        self.list().places.iter().flatten().any(M::is_active)
    }

    fn on_news(&self) {
        if !mem::replace(&mut self.list().is_listed, true) {
            let mut pressed = lock(&self.keeper.pressed);
            // Loads with no frame between them must not make it grow for ever.
            if pressed.len() == pressed.capacity() {
                pressed.retain(|list| Arc::strong_count(list) > 1);
                let len = pressed.len();
                pressed.reserve(len);
            }
            pressed.push(Arc::clone(&self.list));
        }
    }

    fn as_group(&self) -> Option<&dyn Group> {
        (!self.is_alone).then_some(self)
    }
}

impl<M: GroupMember> Group for Members<M> {
    fn tally(&self, since: u64) -> Tally {
        let (mut tally, List { places, states, .. }) = (Tally::default(), &mut *self.list());
        for (place, (member, state)) in places.iter().zip(states).enumerate() {
            places.get(place + AHEAD).into_iter().flatten().for_each(M::prefetch);
            state.is_counted = state.since <= since && member.as_ref().is_some_and(M::is_active);
            tally.listeners += usize::from(state.is_counted);
            tally.any_served |= state.is_counted && state.is_served;
        }
        tally
    }

    fn serve(&self, press: Button, frames: Option<Arc<Frames>>) {
        let mut list = self.list();
        list.frames = frames;
        for state in list.states.iter_mut().filter(|state| state.is_counted) {
            (state.press, state.is_served) = (Some(press), true);
        }
        drop(list);
        self.on_news();
    }

    fn end_frame(&self) {
        let List { places, states, .. } = &mut *self.list();
        for (state, member) in states.iter_mut().zip(places).filter(|(state, _)| state.is_served) {
            state.is_served = false;
            // Paused since the press came: it must not act on it long afterwards.
            state.press = state.press.filter(|_| member.as_ref().is_some_and(M::is_active));
        }
    }
}

impl<M: GroupMember> GroupListener<M> {
    /// The listener of the member that the group was made with.
    pub(crate) fn first(subscriber: Arc<Subscriber<Members<M>>>) -> Self {
        subscriber.hooks.list().alone = subscriber.hooks.is_alone.then(|| Arc::downgrade(&subscriber) as _);
        Self { subscriber, place: 0 }
    }

    pub(crate) fn join(subscriber: Arc<Subscriber<Members<M>>>, member: M, since: u64) -> Self {
        let place = subscriber.hooks.list().insert(member, since);
        Self { subscriber, place }
    }

    /// Has it stand for `member` from now on, and returns the member before.
    pub fn replace(&mut self, member: M) -> M {
        self.subscriber.hooks.list().places[self.place].replace(member).expect("a listener keeps its place")
    }

    /// As [`Listener::state`].
    pub fn state(&self) -> ListenerState {
        self.alone().map(|alone| alone.state()).unwrap_or_else(|| {
            let State { press, is_served, since, .. } = self.subscriber.hooks.list().states[self.place];
            ListenerState { press, is_served, hold: None, since }
        })
    }

    /// The listener that has its state, if it is in no group with others.
    pub(crate) fn alone(&self) -> Option<Listener> {
        self.subscriber.hooks.is_alone.then(|| Listener::new(Arc::clone(&self.subscriber) as _))
    }

    pub(crate) fn set_state(&mut self, state: &ListenerState, frames: Option<Arc<Frames>>) {
        let mut list = self.subscriber.hooks.list();
        list.frames = frames;
        let ListenerState { press, is_served, since, .. } = *state;
        list.states[self.place] = State { press, is_served, since, is_counted: false };
        drop(list);
        if state.press.is_some() {
            self.subscriber.hooks.on_news();
        }
    }
}

impl<M: GroupMember> Drop for GroupListener<M> {
    fn drop(&mut self) {
        let member = self.subscriber.hooks.list().remove(self.place);
        // The member's destructor is its maker's code, so it runs after the lock is released.
        drop(member);
    }
}

impl<M> fmt::Debug for Groups<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Groups").field("has_presses", &self.has_presses()).finish()
    }
}

impl<M: GroupMember> fmt::Debug for GroupListener<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GroupListener")
            .field("binding", &self.subscriber.binding)
            .field("state", &self.state())
            .finish()
    }
}
