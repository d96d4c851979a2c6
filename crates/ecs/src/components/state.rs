//! The state of a `Coroutine` component: which entity it runs on, under which owner, and what has yet to start.

use super::controls::Timing;
use super::slots::{Body, Name, Slot, Slots};
use super::ticket::{self, Ticket};
use crate::context::World;
use crate::lock::lock;
use skipbeat::adapter::{OwnerRef, Resident, Task, Watch};
use skipbeat::{Handle, Owner, Scheduler};
use smallvec::SmallVec;
use std::sync::{Mutex, MutexGuard};
use std::{mem, slice};

pub(super) type First<C> = Resident<C, <C as World>::Entity, Mutex<State<C>>>;

/// Most components hold one unnamed coroutine and stay on one entity. They have no `More`.
pub(super) struct State<C: World> {
    ticket: Option<Ticket>,
    ownership: Ownership,
    more: Option<Box<More<C>>>,
}

/// Which owner the component's coroutines run under. It is one word, which keeps the component's allocation among the
/// small ones that allocators are quickest with.
#[derive(Clone, Copy)]
enum Ownership {
    /// Nothing has started. It holds the first coroutine's place in the order of creation.
    Unstarted([u8; 7]),
    /// Its coroutines belong to the owner that it was made with, which has this timing.
    Original(Timing),
    /// That owner was dissolved, as the component was moved or deactivated. Coroutines that were added since belong to
    /// [`More::replacement`], which has this timing.
    Replaced(Timing),
}

const _: () = assert!(size_of::<Ownership>() == 8);

impl Ownership {
    #[inline]
    fn new() -> Self {
        let [serial @ .., _] = ticket::serial().to_le_bytes();
        Self::Unstarted(serial)
    }

    #[inline]
    fn serial(self) -> Option<u64> {
        let Self::Unstarted([a, b, c, d, e, f, g]) = self else { return None };
        Some(u64::from_le_bytes([a, b, c, d, e, f, g, 0]))
    }
}

struct More<C: World> {
    slots: Slots<C>,
    /// The entity and the owner, under [`Ownership::Replaced`].
    replacement: Option<(C::Entity, Owner)>,
}

impl<C: World> State<C> {
    #[inline]
    pub(super) fn new() -> Mutex<Self> {
        Mutex::new(Self { ticket: None, ownership: Ownership::new(), more: None })
    }

    /// Gives up the ticket and the added coroutines. Handles may keep the state itself for longer.
    #[inline]
    pub(super) fn clear(state: &Mutex<Self>) {
        let mut state = lock(state);
        let remains = (state.ticket.take(), state.more.take());
        drop((state, remains));
    }

    /// Stops all that has started. Returns whether it was running on an entity.
    fn stop_started(&mut self, first_owner: &OwnerRef) -> bool {
        let had_entity = match self.ownership {
            Ownership::Unstarted(_) => return false,
            Ownership::Original(_) => {
                first_owner.dissolve();
                true
            }
            Ownership::Replaced(_) => self.more.as_mut().and_then(|more| more.replacement.take()).is_some(),
        };
        self.ownership = Ownership::Replaced(Timing::default());
        had_entity
    }
}

/// A component with its state locked.
pub(crate) struct Locked<'a, C: World> {
    first: &'a First<C>,
    state: MutexGuard<'a, State<C>>,
}

/// # Slots
impl<'a, C: World> Locked<'a, C> {
    #[inline]
    pub(super) fn of(first: &'a First<C>) -> Self {
        Self { first, state: lock(first.data()) }
    }

    /// The coroutine that it was made with, if that is its only one, has no options and has not started.
    pub(super) fn as_made(&self) -> Option<Handle> {
        (self.state.more.is_none() && self.state.ownership.serial().is_some()).then(|| self.first.handle())
    }

    fn only_slot(&self) -> Slot<C> {
        let unstarted = self.state.ownership.serial().map(|serial| (serial, Body::First));
        Slot {
            name: None,
            unpausable: false,
            handle: self.first.handle(),
            unstarted,
            #[cfg(feature = "save")]
            saved: None,
        }
    }

    fn more(&mut self) -> &mut More<C> {
        let more = self.state.more.take();
        let more = more.unwrap_or_else(|| Box::new(More { slots: Slots::new(self.only_slot()), replacement: None }));
        self.state.more.insert(more)
    }

    pub(super) fn slots(&mut self) -> &mut Slots<C> {
        &mut self.more().slots
    }

    /// Reads all the slots, or the one that has `name`.
    pub(super) fn read<R>(&self, name: Option<&str>, read: impl FnOnce(&[Slot<C>]) -> R) -> R {
        match (&self.state.more, name) {
            (None, None) => read(&[self.only_slot()]),
            (None, Some(_)) => read(&[]),
            (Some(more), None) => read(more.slots.all()),
            (Some(more), Some(name)) => read(more.slots.get(name).map_or(&[], slice::from_ref)),
        }
    }

    /// Empties the component, oldest slot first.
    pub(super) fn take_slots(&mut self) -> SmallVec<[Slot<C>; 1]> {
        match self.state.more.take() {
            Some(more) => more.slots.into_all().collect(),
            None => SmallVec::from_buf([self.only_slot()]),
        }
    }

    /// The coroutines that have started and not ended: all, or the one in the slot `name`.
    pub(crate) fn started(&self, name: Option<&str>) -> SmallVec<[Handle; 1]> {
        if self.state.more.is_none() && name.is_none() && self.state.ownership.serial().is_none() {
            let only = self.first.handle();
            return if only.is_running() { SmallVec::from_buf([only]) } else { SmallVec::new() };
        }
        let is_started = |slot: &&Slot<C>| slot.unstarted.is_none() && slot.handle.is_running();
        self.read(name, |slots| slots.iter().filter(is_started).map(|slot| slot.handle.clone()).collect())
    }
}

/// # The owner
impl<C: World> Locked<'_, C> {
    #[inline]
    pub(crate) fn ticket(&mut self) -> &mut Option<Ticket> {
        &mut self.state.ticket
    }

    fn replacement(&self) -> Option<&(C::Entity, Owner)> {
        self.state.more.as_ref()?.replacement.as_ref()
    }

    /// The entity on which its coroutines run, once the first has been enqueued.
    #[inline]
    pub(crate) fn entity(&self) -> Option<C::Entity> {
        match self.state.ownership {
            Ownership::Unstarted(_) => None,
            Ownership::Original(_) => self.first.label().copied(),
            Ownership::Replaced(_) => self.replacement().map(|(entity, _)| *entity),
        }
    }

    pub(crate) fn owner(&self) -> Option<OwnerRef> {
        match self.state.ownership {
            Ownership::Unstarted(_) => None,
            Ownership::Original(_) => Some(self.first.owner()),
            Ownership::Replaced(_) => self.replacement().map(|(_, owner)| owner.share()),
        }
    }

    /// Has a new component run on `entity`, with `owner` in place of its own. Its first coroutine never runs.
    #[cfg(feature = "save")]
    pub(super) fn give_owner(&mut self, entity: C::Entity, owner: Owner) {
        self.state.ownership = Ownership::Replaced(Timing::default());
        self.first.owner().dissolve();
        self.more().replacement = Some((entity, owner));
    }

    /// What its owner has been set to.
    #[cfg(feature = "save")]
    pub(super) fn timing(&self) -> Timing {
        match self.state.ownership {
            Ownership::Unstarted(_) => Timing::default(),
            Ownership::Original(timing) | Ownership::Replaced(timing) => timing,
        }
    }

    /// The slots, unless it has only the one that it was made with, as that was made.
    #[cfg(feature = "save")]
    pub(super) fn changed_slots(&mut self) -> Option<&mut Slots<C>> {
        self.state.more.as_mut().map(|more| &mut more.slots)
    }

    pub(crate) fn set_timing(&mut self, timing: Timing) {
        let is_set =
            matches!(self.state.ownership, Ownership::Original(now) | Ownership::Replaced(now) if now == timing);
        let owner = if is_set { None } else { self.owner() };
        if let (Ownership::Original(now) | Ownership::Replaced(now), Some(owner)) = (&mut self.state.ownership, owner) {
            now.change_to(timing, &owner);
        }
    }

    /// Stops all that has started.
    pub(crate) fn stop_started(&mut self) {
        self.state.stop_started(&self.first.owner());
    }

    /// Has it run on `entity`, and adds its unstarted coroutines to `found`. It must be running on no other entity.
    #[inline]
    pub(crate) fn start_on(&mut self, entity: C::Entity, found: &mut Vec<NewCoroutine<C>>) {
        debug_assert!(self.entity().is_none_or(|own| own == entity));
        let first = self.state.ownership.serial().map(|serial| {
            self.state.ownership = Ownership::Original(Timing::default());
            // Also if its slot is gone, as enqueueing it is what tells the owner its entity.
            found.push(NewCoroutine { serial, entity, first: Some(CoroutineWatch::of(self.first)), options: None });
            found.len() - 1
        });
        if self.state.more.is_some() {
            self.start_slots_on(entity, first, found);
        }
    }

    fn start_slots_on(&mut self, entity: C::Entity, first: Option<usize>, found: &mut Vec<NewCoroutine<C>>) {
        let owner =
            self.owner().unwrap_or_else(|| self.more().replacement.insert((entity, Owner::new(entity))).1.share());
        for slot in self.slots().take_new() {
            let Some((serial, body)) = slot.unstarted.take() else { continue };
            let options = |task| {
                Some(Box::new(Options {
                    name: slot.name.clone(),
                    unpausable: slot.unpausable,
                    task,
                    #[cfg(feature = "save")]
                    saved: slot.saved.clone(),
                }))
            };
            match body {
                Body::First => {
                    found[first.expect("the first coroutine starts in the first call")].options = options(None)
                }
                Body::Added(task) => {
                    found.push(NewCoroutine {
                        serial,
                        entity,
                        first: None,
                        options: options(Some((task, owner.clone()))),
                    });
                }
            }
        }
    }
}

/// Reaches a `Coroutine` component wherever it is, without keeping it.
pub(crate) struct CoroutineWatch<C: World>(Watch<C::Entity, Mutex<State<C>>>);

impl<C: World> CoroutineWatch<C> {
    #[inline]
    pub(super) fn of(first: &First<C>) -> Self {
        Self(first.watch())
    }

    #[inline]
    pub(crate) fn is_alive(&self) -> bool {
        self.0.is_alive()
    }

    /// Stops the component's coroutines if it holds `ticket`. Returns whether it was running on an entity.
    pub(crate) fn revoke(&self, ticket: &Ticket) -> bool {
        let revoked = self.0.visit(|_, state, owner| {
            let mut state = lock(state);
            state.ticket.take_if(|held| held == ticket).is_some() && state.stop_started(&owner)
        });
        revoked == Some(true)
    }
}

/// A coroutine that the runner has found, on its way to the scheduler. It is a `first` one, or has a task.
pub(crate) struct NewCoroutine<C: World> {
    pub(crate) serial: u64,
    pub(crate) entity: C::Entity,
    first: Option<CoroutineWatch<C>>,
    options: Option<Box<Options<C>>>,
}

struct Options<C> {
    name: Option<Name>,
    unpausable: bool,
    task: Option<(Task<C>, OwnerRef)>,
    #[cfg(feature = "save")]
    saved: Option<skipbeat_save::adapter::Prepared>,
}

impl<C: World> NewCoroutine<C> {
    #[inline]
    pub(crate) fn enqueue(self, scheduler: &mut Scheduler<C>, world: &mut C) {
        #[cfg(feature = "save")]
        self.options.iter().flat_map(|options| &options.saved).for_each(|saved| saved.enrol(scheduler));
        let mut launch = scheduler.launch(world);
        if let Some(mut options) = self.options {
            if let Some(name) = mem::take(&mut options.name) {
                launch = launch.named(name);
            }
            if options.unpausable {
                launch = launch.unpausable();
            }
            if let Some((task, owner)) = options.task {
                return launch.owner(owner).enqueue(task);
            }
        }
        if let Some(CoroutineWatch(first)) = self.first {
            launch.enqueue_watched(&first, self.entity);
        }
    }
}
