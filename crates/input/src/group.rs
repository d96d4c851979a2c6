//! Many listeners with one binding, which the input finds and matches against a press as one.

use crate::button::Button;
use crate::directory::shrink;
use crate::frames::Frames;
use crate::listener::{Group, Hooks, ListenerState, Subscriber, Tally};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What a [`GroupListener`] stands for.
pub trait GroupMember: Send + 'static {
    /// What the members of a group share, such as a list of those that have presses.
    type Shared: Send + Sync + 'static;

    /// Presses pass the listener by while this is false. It is called with the group locked, so it must not use a
    /// listener of that group.
    fn is_active(&self) -> bool;

    /// Tells that each of `members` has a press to take. It is called with the group locked.
    fn on_press<'a>(shared: &Self::Shared, members: impl Iterator<Item = &'a Self>);
}

/// One of many listeners with the same binding. From [`Input::listen_in_group`](crate::Input::listen_in_group).
///
/// It owns presses exactly as a [`Listener`](crate::Listener) would, and has no allocation of its own.
#[must_use = "a listener stops listening when it is dropped"]
pub struct GroupListener<M: GroupMember> {
    pub(crate) subscriber: Arc<Subscriber<Members<M>>>,
    place: usize,
}

pub(crate) struct Members<M: GroupMember> {
    shared: Arc<M::Shared>,
    list: Mutex<List<M>>,
}

struct List<M> {
    /// The last is never empty.
    places: Vec<Option<Entry<M>>>,
    /// The empty places, lowest first, and perhaps some that are past the end.
    free: BinaryHeap<Reverse<usize>>,
    /// Says when presses are hidden.
    frames: Option<Arc<Frames>>,
    /// The places of those that have had a press in this frame. One may have been given to another since.
    served: Vec<usize>,
}

/// A member, and the fields of its [`ListenerState`].
struct Entry<M> {
    member: M,
    press: Option<Button>,
    is_served: bool,
    since: u64,
    /// Whether the last [`tally`](Group::tally) counted it.
    is_counted: bool,
}

impl<M: GroupMember> Members<M> {
    pub(crate) fn new(shared: Arc<M::Shared>) -> Self {
        let list = List { places: Vec::new(), free: BinaryHeap::new(), frames: None, served: Vec::new() };
        Self { shared, list: Mutex::new(list) }
    }

    fn list(&self) -> MutexGuard<'_, List<M>> {
        self.list.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<M> List<M> {
    fn entry(&mut self, place: usize) -> &mut Entry<M> {
        self.places[place].as_mut().expect("a listener keeps its place until it is dropped")
    }

    fn insert(&mut self, entry: Entry<M>) -> usize {
        if let Some(Reverse(place)) = self.free.pop().filter(|free| free.0 < self.places.len()) {
            self.places[place] = Some(entry);
            return place;
        }
        self.free.clear();
        self.places.push(Some(entry));
        self.places.len() - 1
    }

    fn remove(&mut self, place: usize) -> Option<Entry<M>> {
        let entry = self.places[place].take();
        self.free.push(Reverse(place));
        let len = self.places.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.places.truncate(len);
        shrink(&mut self.places);
        if self.free.len() > 2 * len + 16 {
            self.free.retain(|free| free.0 < len);
            self.free.shrink_to_fit();
        }
        entry
    }
}

impl<M: GroupMember> Hooks for Members<M> {
    fn is_active(&self) -> bool {
        self.list().places.iter().flatten().any(|entry| entry.member.is_active())
    }

    fn on_news(&self) {
        let list = self.list();
        let served = list.served.iter().filter_map(|&place| list.places.get(place)?.as_ref());
        M::on_press(&self.shared, served.filter(|entry| entry.press.is_some()).map(|entry| &entry.member));
    }

    fn as_group(&self) -> Option<&dyn Group> {
        Some(self)
    }
}

impl<M: GroupMember> Group for Members<M> {
    fn tally(&self, since: u64) -> Tally {
        let mut tally = Tally::default();
        for entry in self.list().places.iter_mut().flatten() {
            entry.is_counted = entry.since <= since && entry.member.is_active();
            tally.listeners += usize::from(entry.is_counted);
            tally.any_served |= entry.is_counted && entry.is_served;
        }
        tally
    }

    fn serve(&self, press: Button, followed: Option<Arc<Frames>>) {
        let List { places, served, frames, .. } = &mut *self.list();
        *frames = followed;
        let first = served.len();
        for (place, entry) in places.iter_mut().enumerate() {
            if let Some(entry) = entry.as_mut().filter(|entry| entry.is_counted) {
                (entry.press, entry.is_served) = (Some(press), true);
                served.push(place);
            }
        }
        let owners = served[first..].iter().filter_map(|&place| places[place].as_ref());
        M::on_press(&self.shared, owners.map(|entry| &entry.member));
    }

    fn end_frame(&self) {
        let List { places, served, .. } = &mut *self.list();
        for place in served.drain(..) {
            if let Some(entry) = places.get_mut(place).and_then(Option::as_mut) {
                entry.is_served = false;
                // Paused since the press came: it must not act on it long afterwards.
                entry.press = entry.press.filter(|_| entry.member.is_active());
            }
        }
        shrink(served);
    }
}

impl<M: GroupMember> GroupListener<M> {
    pub(crate) fn join(subscriber: Arc<Subscriber<Members<M>>>, member: M, since: u64) -> Self {
        let entry = Entry { member, press: None, is_served: false, since, is_counted: false };
        let place = subscriber.hooks.list().insert(entry);
        Self { subscriber, place }
    }

    /// As [`Listener::take_press`](crate::Listener::take_press).
    pub fn take_press(&mut self) -> Option<Button> {
        let mut list = self.subscriber.hooks.list();
        let is_hidden = list.frames.as_ref().is_some_and(|frames| frames.is_hidden());
        list.entry(self.place).press.take_if(|_| !is_hidden)
    }

    /// Has it stand for `member` from now on, and returns the member before.
    pub fn replace(&mut self, member: M) -> M {
        std::mem::replace(&mut self.subscriber.hooks.list().entry(self.place).member, member)
    }

    /// As [`Listener::state`](crate::Listener::state).
    pub fn state(&self) -> ListenerState {
        let Entry { press, is_served, since, .. } = *self.subscriber.hooks.list().entry(self.place);
        ListenerState { press, is_served, hold: None, since }
    }

    pub(crate) fn set_state(&mut self, state: &ListenerState, frames: Option<Arc<Frames>>) {
        let mut list = self.subscriber.hooks.list();
        list.frames = frames;
        let entry = list.entry(self.place);
        let was_served = std::mem::replace(&mut entry.is_served, state.is_served);
        (entry.press, entry.since) = (state.press, state.since);
        if state.press.is_some() {
            M::on_press(&self.subscriber.hooks.shared, std::iter::once(&entry.member));
        }
        if state.is_served && !was_served {
            // Loads with no frame between them must not make the list grow for ever.
            if list.served.len() > 2 * list.places.len() {
                list.served.sort_unstable();
                list.served.dedup();
            }
            list.served.push(self.place);
        }
    }
}

impl<M: GroupMember> Drop for GroupListener<M> {
    fn drop(&mut self) {
        let entry = self.subscriber.hooks.list().remove(self.place);
        // The member's destructor is its maker's code, so it runs after the lock is released.
        drop(entry);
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
