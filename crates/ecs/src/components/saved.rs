//! What a save reads of the components, and how a load builds them.

use super::controls::Timing;
use super::coroutine::Coroutine;
use super::interrupt::{InputInterrupt, Rule, Rules};
use super::slots::{Body, Name, Slot};
use super::state::State;
use super::ticket::{self, CHANGED};
use crate::context::World;
use skipbeat::adapter::{Resident, Task};
use skipbeat::{Handle, Owner};
use skipbeat_input::adapter::ListenerState;
use skipbeat_save::adapter::Prepared;
use std::sync::{Arc, Mutex};

impl<C> Slot<C> {
    pub(crate) fn loaded(saved: Prepared, name: Option<Name>, unpausable: bool, task: Option<(u64, Task<C>)>) -> Self {
        let unstarted = task.map(|(serial, task)| (serial, Body::Added(task)));
        Self { name, unpausable, handle: saved.handle(), unstarted, saved: Some(saved) }
    }

    /// Its place in the order of creation, until the runner starts it or it is stopped.
    pub(crate) fn serial(&self) -> Option<u64> {
        self.unstarted.as_ref().filter(|_| self.handle.is_running()).map(|(serial, _)| *serial)
    }
}

impl<C: World> Coroutine<C> {
    #[track_caller]
    pub(crate) fn prepared(saved: Prepared) -> Self {
        let component = Self::of(Resident::fallible(State::new(), saved.body()));
        saved.bind(component.handle());
        component.lock().slots().newest().saved = Some(saved);
        component
    }

    /// A component with nothing in it that runs, which counts as started on `entity` under `owner`.
    pub(crate) fn empty_on(entity: C::Entity, owner: Owner) -> Self {
        let component = Self::new(async |_| ());
        component.lock().give_owner(entity, owner);
        component
    }

    /// Visits the slots, and returns the pause and scale that the owner has been given.
    ///
    /// Nothing can ask for the result of an ended slot that has no name and is not the newest. Such results are dropped
    /// first, so that a save does not hold them.
    pub(crate) fn each_slot(&self, visit: impl FnMut(&Slot<C>)) -> Timing {
        let mut state = self.lock();
        if let Some(slots) = state.changed_slots().filter(|slots| slots.all().len() > 1) {
            slots.change_all(|slots| {
                let older = slots.iter_mut().rev().skip(1);
                older
                    .filter(|slot| slot.name.is_none() && !slot.handle.is_running())
                    .for_each(|slot| slot.saved = None);
            });
        }
        state.read(None, |slots| slots.iter().for_each(visit));
        state.timing()
    }

    /// Stops and empties the saved slots. Returns whether there were any, and whether there are plain ones.
    pub(crate) fn remove_saved(&mut self) -> (bool, bool) {
        let (mut removed, mut state) = (Vec::new(), self.lock());
        let Some(slots) = state.changed_slots() else { return (false, true) };
        slots.change_all(|slots| {
            for slot in slots.iter_mut().filter(|slot| slot.saved.is_some()) {
                (slot.name, slot.saved) = (None, None);
                removed.push(slot.handle.clone());
            }
        });
        drop(state);
        removed.iter().for_each(Handle::stop);
        let is_in_use = |slot: &Slot<C>| slot.name.is_some() || slot.handle.is_running();
        (!removed.is_empty(), self.lock().read(None, |slots| slots.iter().any(is_in_use)))
    }

    pub(crate) fn add_loaded(&mut self, slots: Vec<Slot<C>>) {
        self.stamp = CHANGED;
        for slot in slots {
            let replaced = self.lock().slots().push(slot);
            replaced.iter().for_each(Handle::stop);
        }
    }
}

impl<C: World> Rule<C> {
    /// `None` if it is not listening yet.
    pub(crate) fn listener_state(&self) -> Option<ListenerState> {
        self.listener.as_ref().map(skipbeat_input::adapter::GroupListener::state)
    }
}

impl<C: World> InputInterrupt<C> {
    /// `None` if there are no rules.
    pub(crate) fn of(list: Vec<Rule<C>>) -> Option<Self> {
        (!list.is_empty()).then(|| {
            let rules = Rules { serial: ticket::serial(), list: list.into(), ticket: None };
            Self { stamp: CHANGED, rules: Arc::new(Mutex::new(rules)) }
        })
    }
}
