//! The saved coroutines of one scheduler.

use super::link::Link;
use rustc_hash::{FxHashMap, FxHashSet};
use skipbeat::Handle;
use skipbeat::adapter::saving;
use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::sync::{Arc, OnceLock, Weak};

/// An extension of the scheduler. Every link in `running` is in `links` too.
#[derive(Default)]
pub(crate) struct Members {
    pub(crate) last_id: Cell<u64>,
    /// Numbers the things that bodies hold, in the order in which they were made.
    pub(crate) last_serial: Cell<u64>,
    /// Ordered by id.
    links: RefCell<Vec<Weak<Link>>>,
    /// It also has some that ended since the last pruning.
    running: RefCell<FxHashMap<Handle, Arc<Link>>>,
    /// How many links the last pruning left.
    kept: Cell<usize>,
    /// The links of coroutines that a load has undone, with the ids that they had. A later load may bring them back.
    undone: RefCell<Vec<(u64, Weak<Link>)>>,
    /// A save has been made or loaded.
    pub(crate) has_history: Cell<bool>,
    /// It also has some that have ended.
    pub(crate) plain_children: RefCell<Vec<PlainChild>>,
    /// The bodies whose large journals have been reported.
    reported_large: RefCell<FxHashSet<TypeId>>,
}

/// The serial number that was taken when `unsaved` code ended, and the frame. After a rewind, other code may end with
/// the same serial number.
pub(crate) type CodeEnded = OnceLock<(u64, u64)>;

/// A plain coroutine that `unsaved` code has started. No save holds it, so a rewind decides what becomes of it.
pub(crate) struct PlainChild {
    pub(crate) handle: Handle,
    pub(crate) starter: Weak<Link>,
    pub(crate) starter_id: u64,
    pub(crate) ended: Arc<CodeEnded>,
}

impl PlainChild {
    /// What a save knows it by, once that code has ended: its starter's id, the serial number and the frame.
    pub(crate) fn key(&self) -> Option<[u64; 3]> {
        self.ended.get().map(|&(serial, frame)| [self.starter_id, serial, frame])
    }
}

impl Members {
    /// Numbers `link`, unless that is done.
    pub(crate) fn enrol(&self, link: &Arc<Link>) {
        if link.id() != 0 {
            return;
        }
        if self.links.borrow().len() > 2 * self.kept.get() + 32 {
            self.prune();
        }
        link.set_id(next(&self.last_id));
        self.add(link);
    }

    fn add(&self, link: &Arc<Link>) {
        self.links.borrow_mut().push(Arc::downgrade(link));
        let handle = link.state().handle.clone();
        self.running.borrow_mut().extend(handle.map(|handle| (handle, Arc::clone(link))));
    }

    pub(crate) fn next_serial(&self) -> u64 {
        next(&self.last_serial)
    }

    /// The saved coroutine that `handle` refers to.
    pub(crate) fn find<R>(&self, handle: &Handle, read: impl FnOnce(&Arc<Link>) -> R) -> Option<R> {
        self.running.borrow().get(handle).map(read)
    }

    /// Forgets those that have ended and to which no handle remains. Returns whether any that has ended is left.
    pub(crate) fn prune(&self) -> bool {
        let (mut running, mut links) = (self.running.borrow_mut(), self.links.borrow_mut());
        running.retain(|handle, link| {
            let is_running = handle.is_running();
            if !is_running {
                link.state().arguments = None;
            }
            is_running
        });
        if links.len() > running.len() {
            links.retain(|link| link.strong_count() > 0);
        }
        self.kept.set(links.len());
        links.len() > running.len()
    }

    /// Ordered by id.
    pub(crate) fn links(&self) -> Vec<Arc<Link>> {
        self.links.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    /// Every link that a load could bring back, with the id that it would have in the save. Members come first.
    pub(crate) fn candidates(&self) -> Vec<(u64, Arc<Link>)> {
        let mut all: Vec<_> = self.links().into_iter().map(|link| (link.id(), link)).collect();
        // One that has been given a new id since is a member.
        let still_undone = |(id, link): &(u64, Weak<Link>)| Some((*id, link.upgrade().filter(|link| link.id() == 0)?));
        all.extend(self.undone.borrow().iter().filter_map(still_undone));
        all
    }

    /// Makes `links` the only members. `others` lose their ids.
    pub(crate) fn replace(&self, mut links: Vec<Arc<Link>>, others: &[(u64, Arc<Link>)]) {
        others.iter().for_each(|(_, link)| link.set_id(0));
        self.undone.replace(others.iter().map(|(id, link)| (*id, Arc::downgrade(link))).collect());
        links.sort_unstable_by_key(|link| link.id());
        self.links.borrow_mut().clear();
        self.running.borrow_mut().clear();
        links.iter().for_each(|link| self.add(link));
        self.kept.set(links.len());
    }

    /// Whether no coroutine of the running one's body has been reported for its journal's size before.
    pub(crate) fn is_first_large_journal(&self) -> bool {
        let body = self.find(&saving::co::<()>().handle(), |link| link.state().body).flatten();
        body.is_none_or(|body| self.reported_large.borrow_mut().insert(body.id))
    }

    pub(crate) fn add_plain_child(&self, child: PlainChild) {
        let mut children = self.plain_children.borrow_mut();
        if children.len() == children.capacity() {
            children.retain(|child| child.handle.is_running());
            let kept = children.len();
            children.reserve(kept);
        }
        children.push(child);
    }
}

fn next(counter: &Cell<u64>) -> u64 {
    counter.set(counter.get().saturating_add(1));
    counter.get()
}
