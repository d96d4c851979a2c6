//! How a handle becomes a number, and a number a handle.
//!
//! | In | The number is |
//! |---|---|
//! | a journal or a tape | the coroutine's id |
//! | arguments and results, which may be packed before any scheduler has given ids | a place in a list beside the bytes |
//! | the host's own data | the id with the coroutine's stamp above it, since one file may hold several saves |

use super::link::{Identity, Link, Packed, STAMP_BITS, State};
use super::members::Members;
use crate::format::id::{self, IdMap};
use crate::format::value::{self, Data, Unfit};
use rustc_hash::FxHashMap;
use skipbeat::Status;
use skipbeat::adapter::saving;
use std::cell::{Cell, RefCell};
use std::mem;
use std::rc::Rc;
use std::sync::{Arc, Weak};

/// Coroutines by id.
pub(crate) type Links = FxHashMap<u64, Arc<Link>>;

enum Scope {
    Packed(Vec<Arc<Link>>),
    Ids(Rc<Links>),
}

/// Set in a host's number that has a stamp. Such a number still fits in an `f64`, as JSON's readers need.
const STAMPED: u64 = 1 << (32 + STAMP_BITS);

thread_local! {
    static SCOPE: RefCell<Option<Scope>> = const { RefCell::new(None) };
    /// With no scope: the value is being written for a save, and not for the host.
    static IS_SAVED: Cell<bool> = const { Cell::new(false) };
    /// The links that have been written or read since [`noting`] began.
    static NOTED: RefCell<Option<Vec<Arc<Link>>>> = const { RefCell::new(None) };
    /// Links that the host has deserialised, until a load on this thread has their coroutines.
    static DESERIALISED: RefCell<Vec<Weak<Link>>> = const { RefCell::new(Vec::new()) };
}

fn within<R>(scope: Scope, run: impl FnOnce() -> R) -> R {
    let _restore = scopeguard::guard(SCOPE.replace(Some(scope)), |outer| SCOPE.set(outer));
    run()
}

/// Runs `run` with ids standing for these coroutines.
pub(crate) fn among<R>(links: &Rc<Links>, run: impl FnOnce() -> R) -> R {
    within(Scope::Ids(Rc::clone(links)), run)
}

/// Runs `write`, which writes a `T` for a journal or a tape.
#[inline]
pub(crate) fn saving<T, R>(write: impl FnOnce() -> R) -> R {
    // A type with no destructor has no handle in it.
    let _restore = mem::needs_drop::<T>().then(|| scopeguard::guard(IS_SAVED.replace(true), |was| IS_SAVED.set(was)));
    write()
}

/// Runs `run`, which writes or reads a `T`, and also gives the links of the handles in that.
pub(crate) fn noting<T, R>(run: impl FnOnce() -> R) -> (R, Vec<Arc<Link>>) {
    if !mem::needs_drop::<T>() {
        return (run(), Vec::new());
    }
    let _restore = scopeguard::guard(NOTED.replace(Some(Vec::new())), |outer| NOTED.set(outer));
    (run(), NOTED.take().unwrap_or_default())
}

fn note(link: &Arc<Link>) {
    NOTED.with_borrow_mut(|noted| noted.iter_mut().for_each(|noted| noted.push(Arc::clone(link))));
}

impl Packed {
    pub(crate) fn of<T: Data>(value: &T) -> Result<Self, Unfit> {
        within(Scope::Packed(Vec::new()), || {
            let mut bytes = Vec::new();
            value::write(value, &mut bytes)?;
            let Some(Scope::Packed(links)) = SCOPE.take() else { return Err(Unfit::Unwritable) };
            Ok(Self { bytes, links })
        })
    }

    pub(crate) fn read<T: Data>(&self) -> Option<T> {
        within(Scope::Packed(self.links.clone()), || value::read(&self.bytes))
    }

    /// Maps the ids in it. Returns false if it is not a `T`.
    pub(crate) fn adopt<T: Data>(&mut self, map: Option<&IdMap>) -> bool {
        within(Scope::Packed(self.links.clone()), || id::read_mapped::<T>(&mut self.bytes, map).is_some())
    }
}

/// `None` for a coroutine that no scheduler knows yet, outside a step.
pub(crate) fn number_of(link: Arc<Link>) -> Option<u64> {
    SCOPE.with_borrow_mut(|scope| {
        if let Some(Scope::Packed(links)) = scope {
            links.push(link);
            return Some(links.len() as u64 - 1);
        }
        if link.id() == 0 {
            match saving::extension::<Members>() {
                Some(members) => members.enrol(&link),
                None if link.state().status() == Status::Running => return None,
                // It was stopped before it could start, which is how an id that no save has reads.
                None => {}
            }
        }
        note(&link);
        let is_for_host = scope.is_none() && !IS_SAVED.get() && (1..1 << 32).contains(&link.id());
        let stamp = link.state().identity.stamp.filter(|_| is_for_host);
        Some(stamp.map_or(0, |stamp| STAMPED | u64::from(stamp) << 32) | link.id())
    })
}

/// `None` for a place that is not in the list.
pub(crate) fn link_of(number: u64) -> Option<Arc<Link>> {
    let unknown = || Link::new(number, State::default());
    SCOPE.with_borrow(|scope| match scope {
        Some(Scope::Packed(links)) => links.get(usize::try_from(number).ok()?).cloned(),
        // A replay also meets handles that had been dropped by the time of the save.
        Some(Scope::Ids(links)) => Some(links.get(&number).cloned().unwrap_or_else(unknown)).inspect(note),
        // It is only being read back.
        None if IS_SAVED.get() => Some(unknown()),
        None => Some(deserialised(number)),
    })
}

/// Whether the save that is being loaded has this link.
pub(crate) fn is_in_save(link: &Link) -> bool {
    SCOPE.with_borrow(|scope| matches!(scope, Some(Scope::Ids(links)) if links.contains_key(&link.id())))
}

fn deserialised(number: u64) -> Arc<Link> {
    let stamp = (number / STAMPED == 1).then_some(((number - STAMPED.min(number)) >> 32) as u32);
    let id = if stamp.is_some() { number & u64::from(u32::MAX) } else { number };
    let link = Link::new(id, State { identity: Identity { stamp, first_frame: None }, ..State::default() });
    DESERIALISED.with_borrow_mut(|waiting| {
        if waiting.len() == waiting.capacity() {
            waiting.retain(|link| link.strong_count() > 0);
            waiting.reserve(waiting.len());
        }
        waiting.push(Arc::downgrade(&link));
    });
    link
}

/// Gives the handles that the host has deserialised to their coroutines in a save. The others wait for another load,
/// unless they have no stamp to be known by.
pub(crate) fn adopt_deserialised(loaded: &Links) {
    let mut waiting = DESERIALISED.take();
    waiting.retain(|link| {
        let Some(link) = link.upgrade() else { return false };
        let identity = link.state().identity;
        let found = loaded.get(&link.id()).filter(|found| found.state().identity.may_be(identity));
        link.state().stands_for = found.cloned();
        found.is_none() && identity.stamp.is_some()
    });
    DESERIALISED.with_borrow_mut(|later| later.append(&mut waiting));
}
