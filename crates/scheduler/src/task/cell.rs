//! The part of a coroutine that handles, owners and wakers share across threads.
//!
//! An owner is a cell too, which may or may not be a coroutine as well: so an entity and its coroutine take one
//! allocation. The last reference to a cell drops a user's values, so none is dropped with anything locked.

use super::beats::{Beats, SkipKind};
use super::error::Error;
use super::inbox::{Inbox, lock};
use super::members::Members;
use super::pruned::{self, Pruned};
use super::state::{State, Status};
use crate::time::Rate;
use once_cell::race::OnceBox;
use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;
use std::mem;
use std::panic::{Location, RefUnwindSafe, UnwindSafe};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, fence};
use std::sync::{Arc, Mutex, Weak};

pub(crate) type Mail = Inbox<Arc<TaskCell>>;

/// What differs between the cell of a started coroutine, a prepared one and an owner.
pub(crate) trait Home: Send + Sync {
    /// `Some` by the time the cell is [adopted](State::ADOPTED).
    fn inbox(&self) -> Option<&Mail>;

    /// Gives a prepared coroutine its inbox.
    fn move_in(&self, _inbox: &Arc<Mail>) {}

    /// What reports call the cell, as an owner.
    fn label(&self) -> Option<&dyn Label> {
        None
    }
}

impl Home for Arc<Mail> {
    fn inbox(&self) -> Option<&Mail> {
        Some(self)
    }
}

pub(crate) trait Label: Debug + Send + Sync {
    fn as_any(&self) -> &dyn Any;
}

impl<L: Any + Debug + Send + Sync> Label for L {
    fn as_any(&self) -> &dyn Any {
        self
    }
}

pub(crate) struct TaskCell<H: ?Sized = dyn Home> {
    state: AtomicU32,
    /// The position in the engine's table. Only the engine's thread uses it.
    index: AtomicU32,
    pub(crate) started_at: &'static Location<'static>,
    notes: OnceBox<Mutex<Notes>>,
    pub(crate) home: H,
}

impl<H: ?Sized> UnwindSafe for TaskCell<H> {}
impl<H: ?Sized> RefUnwindSafe for TaskCell<H> {}

/// What most cells do without.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) name: Option<Cow<'static, str>>,
    pub(crate) owner: Option<Arc<TaskCell>>,
    /// The file and line at which it was started, if that was in an earlier process.
    pub(crate) first_started_at: Option<Arc<String>>,
    /// Set through its handles.
    pub(crate) rate: Rate,
    pub(crate) error: Option<Error>,
    value: Option<Box<dyn Any + Send>>,
    waiters: Pruned<Weak<Waiter>>,
    beats: Option<Box<Beats>>,
    /// Set on it as an owner.
    pub(crate) members_rate: Rate,
    members: Members<TaskCell>,
}

/// The wait owns it, so that a dropped wait is not woken.
pub(crate) struct Waiter {
    pub(crate) awaiting: Weak<TaskCell>,
    pub(crate) awaited: Arc<TaskCell>,
}

impl<H> TaskCell<H> {
    pub(crate) fn new(state: State, started_at: &'static Location<'static>, home: H) -> Self {
        let (state, index) = (AtomicU32::new(state.bits()), AtomicU32::new(u32::MAX));
        Self { state, index, started_at, notes: OnceBox::new(), home }
    }
}

/// # State
impl<H: ?Sized> TaskCell<H> {
    pub(crate) fn index(&self) -> usize {
        self.index.load(Relaxed) as usize
    }

    pub(crate) fn set_index(&self, index: usize) {
        self.index.store(index as u32, Relaxed);
    }

    pub(crate) fn state(&self) -> State {
        State::from_bits_retain(self.state.load(Acquire))
    }

    pub(crate) fn is_running(&self) -> bool {
        self.state().is_running()
    }

    /// Whether it has any of `marks`.
    pub(crate) fn has(&self, marks: State) -> bool {
        self.state().intersects(marks)
    }

    /// Returns the state before.
    pub(crate) fn mark(&self, marks: State) -> State {
        State::from_bits_retain(self.state.fetch_or(marks.bits(), AcqRel))
    }

    /// Returns the state before.
    pub(crate) fn unmark(&self, marks: State) -> State {
        State::from_bits_retain(self.state.fetch_and(!marks.bits(), AcqRel))
    }

    pub(crate) fn set(&self, marks: State, on: bool) {
        _ = if on { self.mark(marks) } else { self.unmark(marks) };
    }

    /// Sets `marks` if the coroutine is running, and then returns the state before.
    fn mark_if_running(&self, marks: State) -> Option<State> {
        let mark = |state: u32| State::from_bits_retain(state).is_running().then_some(state | marks.bits());
        self.state.fetch_update(AcqRel, Acquire, mark).ok().map(State::from_bits_retain)
    }

    /// Decides how the coroutine ends, unless that is decided already.
    pub(crate) fn claim(&self, status: Status) -> bool {
        self.mark_if_running(State::of(status)).is_some()
    }

    pub(crate) fn has_notes(&self) -> bool {
        self.notes.get().is_some()
    }

    pub(crate) fn read<R>(&self, read: impl FnOnce(&mut Notes) -> Option<R>) -> Option<R> {
        read(&mut lock(self.notes.get()?))
    }

    pub(crate) fn write<R>(&self, write: impl FnOnce(&mut Notes) -> R) -> R {
        write(&mut lock(self.notes.get_or_init(Box::default)))
    }

    pub(crate) fn has_members(&self) -> bool {
        self.read(|notes| notes.members.iter().next().map(drop)).is_some()
    }

    pub(crate) fn name(&self) -> Option<String> {
        self.read(|notes| notes.name.as_deref().map(String::from))
    }
}

/// # As a coroutine
impl TaskCell {
    /// Whether nothing else refers to the cell, and it is as its engine made it, so that it can be used again.
    pub(crate) fn is_spare(self: &Arc<Self>) -> bool {
        let alone = Arc::strong_count(self) == 1 && Arc::weak_count(self) == 0;
        // Shows what another thread did before it dropped its handle.
        fence(Acquire);
        alone && self.state() == State::ADOPTED && !self.has_notes()
    }

    /// An engine that adopts the coroutine later will see the request too.
    pub(crate) fn request(self: &Arc<Self>, request: State) {
        debug_assert!(State::REQUESTS.contains(request));
        if self.mark(request).must_post() {
            self.post();
        }
    }

    pub(crate) fn cancel_skip(self: &Arc<Self>) {
        let cancel = |state: u32| {
            let mut state = State::from_bits_retain(state) | State::CANCEL_SKIP;
            // The skip's wake stays, so that it does not matter whether the engine had read the request.
            state.set(State::WAKE, state.contains(State::WAKE) || state.contains(State::SKIP | State::ADOPTED));
            Some((state - (State::SKIP | State::SKIP_WORLD)).bits())
        };
        if self.state.fetch_update(AcqRel, Acquire, cancel).is_ok_and(|old| State::from_bits_retain(old).must_post()) {
            self.post();
        }
    }

    fn post(self: &Arc<Self>) {
        if let Some(inbox) = self.home.inbox() {
            inbox.post(Arc::clone(self));
        }
    }

    /// Stops the coroutine. Its engine runs the cleanups at its next chance.
    pub(crate) fn stop(self: &Arc<Self>) {
        match self.mark_if_running(State::of(Status::Stopped) | State::END) {
            Some(before) if before.must_post() => self.post(),
            Some(before) if !before.contains(State::ADOPTED) => self.announce_end(),
            _ => {}
        }
    }

    /// Hands a prepared coroutine to the engine whose inbox its home now has, unless it has been stopped.
    pub(crate) fn adopt(self: &Arc<Self>) -> bool {
        let before = self.mark_if_running(State::ADOPTED | State::DETACHED);
        if before.is_some_and(|before| before.intersects(State::REQUESTS)) {
            self.post();
        }
        before.is_some()
    }

    /// Marks the ending as complete, and wakes those who await it. One that is still running has finished.
    pub(crate) fn announce_end(&self) {
        let before = self.mark_if_running(State::of(Status::Finished) | State::CLEANED_UP);
        if before.unwrap_or_else(|| self.mark(State::CLEANED_UP)).contains(State::AWAITED) {
            let waiters = self.read(|notes| Some(notes.waiters.clone())).unwrap_or_default();
            let awaiting = waiters.iter().filter_map(|waiter| waiter.upgrade()?.awaiting.upgrade());
            awaiting.for_each(|cell| cell.request(State::WAKE));
        }
    }

    pub(crate) fn is_awaited(&self) -> bool {
        self.read(|notes| Some(notes.waiters.iter().any(|waiter| waiter.strong_count() > 0))) == Some(true)
    }

    pub(crate) fn add_waiter(&self, waiter: &Arc<Waiter>) {
        self.write(|notes| pruned::push(&mut notes.waiters, Arc::downgrade(waiter), |w| w.strong_count() > 0));
        self.mark(State::AWAITED);
    }

    /// Keeps `value` for the coroutine's handle, or gives it back if that is gone.
    pub(crate) fn keep_value(&self, value: Box<dyn Any + Send>) -> Option<Box<dyn Any + Send>> {
        if self.has(State::UNWANTED) {
            return Some(value);
        }
        self.write(|notes| notes.value = Some(value));
        self.mark(State::HAS_VALUE).contains(State::UNWANTED).then(|| self.take_value())?
    }

    pub(crate) fn take_value(&self) -> Option<Box<dyn Any + Send>> {
        self.read(|notes| notes.value.take())
    }

    pub(crate) fn owner(self: &Arc<Self>) -> Option<Arc<Self>> {
        match self.has(State::OWNS_ITSELF) {
            true => Some(Arc::clone(self)),
            false => self.read(|notes| notes.owner.clone()),
        }
    }

    /// The coroutine's own rate, combined with its owner's. Going through `owner` would lock its notes twice.
    pub(crate) fn rate(&self) -> Rate {
        let found = self.read(|notes| match self.has(State::OWNS_ITSELF) {
            true => Some((notes.rate.and(notes.members_rate), None)),
            false => Some((notes.rate, notes.owner.clone())),
        });
        found.map_or(Rate::NORMAL, |(own, owner)| own.and(owner.map_or(Rate::NORMAL, |owner| owner.members_rate())))
    }

    /// The rate of its whole scheduler, as that applies to it.
    pub(crate) fn global_rate(&self) -> Rate {
        let rate = self.home.inbox().map_or(Rate::NORMAL, |inbox| inbox.global_rate());
        if self.has(State::UNPAUSABLE) { rate.unpaused() } else { rate }
    }

    pub(crate) fn is_paused(&self) -> bool {
        let all_paused = || !self.has(State::UNPAUSABLE) && self.home.inbox().is_some_and(Mail::is_paused);
        self.is_running() && (self.has_notes() && self.rate().is_paused() || all_paused())
    }

    /// Has its owner forget it, now that it has ended.
    pub(crate) fn leave_owner(self: &Arc<Self>) {
        if let Some(owner) = self.read(|notes| notes.owner.clone()) {
            owner.write(|notes| notes.members.remove(self));
        }
    }
}

/// # Its beats
impl TaskCell {
    pub(crate) fn with_beats<R>(&self, change: impl FnOnce(&mut Beats) -> R) -> R {
        self.write(|notes| change(notes.beats.get_or_insert_default()))
    }

    /// Gives the default for a coroutine that has had nothing to do with beats.
    pub(crate) fn read_beats<R: Default>(&self, read: impl FnOnce(&mut Beats) -> R) -> R {
        self.read(|notes| notes.beats.as_deref_mut().map(read)).unwrap_or_default()
    }

    /// The beat that its latest skip of this kind was to run to.
    pub(crate) fn goal(&self, kind: SkipKind) -> Option<Arc<str>> {
        self.read_beats(|beats| beats.goal(kind).clone())
    }

    pub(crate) fn set_goal(&self, kind: SkipKind, name: Option<&str>) {
        match name {
            Some(name) => self.with_beats(|beats| *beats.goal(kind) = Some(name.into())),
            None => self.read_beats(|beats| *beats.goal(kind) = None),
        }
    }
}

/// # As an owner
impl TaskCell {
    /// Stops `member` if the owner is dissolved.
    pub(crate) fn add_member(self: &Arc<Self>, member: &Arc<Self>) {
        self.write(|notes| notes.members.insert(member));
        if self.mark(State::HAS_MEMBERS).contains(State::DISSOLVED) {
            member.stop();
        }
    }

    pub(crate) fn members_rate(&self) -> Rate {
        self.read(|notes| Some(notes.members_rate)).unwrap_or_default()
    }

    pub(crate) fn change_members_rate(self: &Arc<Self>, change: impl FnOnce(&mut Rate)) {
        self.write(|notes| {
            change(&mut notes.members_rate);
            notes.members.iter().for_each(|member| member.request(State::RETIME));
        });
        if self.has(State::OWNS_ITSELF) {
            self.request(State::RETIME);
        }
    }

    pub(crate) fn stop_members(self: &Arc<Self>) {
        if self.has(State::OWNS_ITSELF) {
            self.stop();
        }
        self.read(|notes| Some(mem::take(&mut notes.members))).unwrap_or_default().iter().for_each(Self::stop);
    }

    pub(crate) fn describe_label(&self) -> Option<String> {
        self.home.label().map(|label| format!("{label:?}"))
    }
}
