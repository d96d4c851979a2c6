//! The coroutines of one component, and their names.

use skipbeat::{Handle, Task};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::collections::HashMap;
use std::mem;

pub(crate) type Name = Cow<'static, str>;

/// Up to this many slots are searched one by one.
const FEW: usize = 8;

pub(crate) struct Slot<C> {
    pub(crate) name: Option<Name>,
    pub(crate) unpausable: bool,
    pub(crate) handle: Handle,
    #[cfg(feature = "save")]
    pub(crate) saved: Option<skipbeat_save::adapter::Prepared>,
    /// Until the runner starts it: its place in the order of creation, and the body.
    pub(super) unstarted: Option<(u64, Body<C>)>,
}

pub(super) enum Body<C> {
    /// The one that the component was made with, which lies in the component's own allocation.
    First,
    Added(Task<C>),
}

/// Each change takes constant time, amortised.
pub(super) struct Slots<C> {
    /// Oldest first, and never empty. A slot that is replaced loses its name, and stays until the list is full.
    list: SmallVec<[Slot<C>; 1]>,
    /// The position of each name if there are more than [`FEW`] slots, or else empty.
    positions: HashMap<Name, usize>,
    /// Every slot before this position has started.
    started: usize,
}

impl<C> Slots<C> {
    pub(super) fn new(first: Slot<C>) -> Self {
        Self { list: SmallVec::from_buf([first]), positions: HashMap::new(), started: 0 }
    }

    pub(super) fn all(&self) -> &[Slot<C>] {
        &self.list
    }

    pub(super) fn into_all(self) -> impl Iterator<Item = Slot<C>> {
        self.list.into_iter()
    }

    pub(super) fn newest(&mut self) -> &mut Slot<C> {
        self.list.last_mut().expect("a component always has a slot")
    }

    pub(super) fn get(&self, name: &str) -> Option<&Slot<C>> {
        self.position(name).map(|position| &self.list[position])
    }

    /// The slots that were added since the last call.
    pub(super) fn take_new(&mut self) -> &mut [Slot<C>] {
        let from = mem::replace(&mut self.started, self.list.len());
        &mut self.list[from..]
    }

    /// Returns the coroutine that `slot` replaces, for the caller to stop.
    pub(super) fn push(&mut self, mut slot: Slot<C>) -> Option<Handle> {
        if self.list.len() == self.list.capacity() {
            self.make_room();
        }
        let name = slot.name.take();
        self.list.push(slot);
        if self.list.len() == FEW + 1 {
            self.index();
        }
        self.name_newest(name?)
    }

    /// Returns the coroutine that had the name, for the caller to stop.
    pub(super) fn name_newest(&mut self, name: Name) -> Option<Handle> {
        if let Some(old) = self.newest().name.take() {
            self.positions.remove(&old);
        }
        let replaced = self.position(&name).map(|position| {
            self.list[position].name = None;
            self.list[position].handle.clone()
        });
        if self.list.len() > FEW {
            self.positions.insert(name.clone(), self.list.len() - 1);
        }
        self.newest().name = Some(name);
        replaced
    }

    /// For a change to any slot, names included.
    #[cfg(feature = "save")]
    pub(super) fn change_all(&mut self, change: impl FnOnce(&mut [Slot<C>])) {
        change(&mut self.list);
        self.index();
    }

    fn position(&self, name: &str) -> Option<usize> {
        if self.list.len() > FEW {
            return self.positions.get(name).copied();
        }
        debug_assert!(self.positions.is_empty());
        self.list.iter().position(|slot| slot.name.as_deref() == Some(name))
    }

    fn make_room(&mut self) {
        self.list.retain(|slot| slot.name.is_some() || slot.handle.is_running());
        self.list.reserve(self.list.len());
        self.started = self.list.iter().take_while(|slot| slot.unstarted.is_none()).count();
        self.index();
    }

    fn index(&mut self) {
        self.positions.clear();
        if self.list.len() > FEW {
            let named =
                self.list.iter().enumerate().filter_map(|(position, slot)| Some((slot.name.clone()?, position)));
            self.positions.extend(named);
        }
    }
}
