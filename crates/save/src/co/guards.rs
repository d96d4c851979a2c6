//! Cleanups, and guards of the global time.

use super::base::SavedCo;
use crate::book::members::Members;
use crate::format::entry::Tag;
use crate::format::line::Site;
use crate::journal::current::{self, Mode};
use crate::journal::log::Arm;
use crate::journal::track::{Held, HeldState};
use crate::lock::lock;
use skipbeat::adapter::saving;
use skipbeat::{Co, Defer, TimeGuard};
use std::panic::Location;
use std::sync::{Arc, Mutex, Weak};
use std::{fmt, thread};

/// Enters `state` in the journal. `arm` does what making it does: at once in a live run, and in a load only if the
/// state is still in scope when that can no longer fail. So `state` need not keep a closure, and can be `Send`.
#[track_caller]
pub(super) fn hold<S: HeldState + 'static>(tag: Tag, state: S, arm: impl FnOnce(&S) + 'static) -> Arc<S> {
    let (site, state) = (Location::caller(), Arc::new(state));
    let held = |serial| Held { serial, tag, site, state: Arc::downgrade(&state) as Weak<_> };
    let is_armed = match current::mode_of_call() {
        Mode::Live => hold_live(tag, held),
        Mode::Replay if !thread::panicking() => {
            if let Some(serial) = hold_replayed(tag, site, held) {
                let later = Arc::downgrade(&state);
                let run = Box::new(move || later.upgrade().map(|state| arm(&state)).unwrap_or_default());
                current::journal(|journal| journal.replay().arms.push(Arm { serial, tag, site, run }));
                return state;
            }
            false
        }
        Mode::Replay | Mode::Discard => false,
        _ => true,
    };
    if is_armed {
        current::unjournalled(|| arm(&state))
    } else {
        current::discard(|| drop(arm))
    }
    state
}

/// Returns false if it was made, and dropped, before the save.
fn hold_live(tag: Tag, held: impl FnOnce(u64) -> Held) -> bool {
    let owed = current::is_owing().then(|| current::take_owed(tag)).flatten();
    let next_serial = || saving::extension::<Members>().map_or(0, |members| members.next_serial());
    let serial = owed.as_ref().map_or_else(next_serial, |owed| owed.number);
    current::journal(|journal| {
        journal.write(journal.current, tag, serial, &());
        journal.track_mut(journal.current).extras().held.push(held(serial));
    });
    owed.is_none_or(|owed| owed.value.read() == Some(true))
}

/// Gives its serial number, if the past has it.
fn hold_replayed(tag: Tag, site: Site, held: impl FnOnce(u64) -> Held) -> Option<u64> {
    current::journal(|journal| {
        let serial = journal.recall_held(tag, site)?;
        journal.track_mut(journal.current).extras().held.push(held(serial));
        Some(serial)
    })
}

/// # Guards
impl<C: 'static> SavedCo<C> {
    /// As [`Co::defer`]. A load runs no cleanup, and keeps those that were pending.
    #[track_caller]
    pub fn defer(self, cleanup: impl FnOnce(&mut C) + 'static) -> SavedGuard {
        self.defer_by(None, |co| co.defer(|context| current::unjournalled(|| cleanup(context))))
    }

    /// `scoped` is the entity that the cleanup despawns, if that is all that it does.
    #[track_caller]
    pub(crate) fn defer_by(self, scoped: Option<u64>, make: impl FnOnce(Co<C>) -> Defer + 'static) -> SavedGuard {
        SavedGuard::new(Tag::Cleanup, scoped, move || make(self.co))
    }

    /// As [`Co::pause_guard`]. A load makes it again, which it does for no other global pause.
    #[track_caller]
    pub fn pause_guard(self) -> SavedGuard<TimeGuard> {
        SavedGuard::new(Tag::TimeGuard, None, move || self.co.pause_guard())
    }

    /// As [`Co::scale_guard`]. A load makes it again, which it does for no other global scale.
    #[track_caller]
    pub fn scale_guard(self, scale: f32) -> SavedGuard<TimeGuard> {
        SavedGuard::new(Tag::TimeGuard, None, move || self.co.scale_guard(scale))
    }
}

/// A [`Defer`] or a [`TimeGuard`] in a saved body. It must not outlive the beat, the step or the round that made it.
#[must_use = "its effect ends when this guard is dropped, which is now: use `let _guard = ..`, not `let _ = ..`"]
pub struct SavedGuard<G = Defer>(Arc<Slot<G>>);

struct Slot<G> {
    /// `None` until it is armed. So a guard that a replay drops has done nothing, and does nothing.
    guard: Mutex<Option<G>>,
    scoped: Option<u64>,
}

impl<G> HeldState for Slot<G> {
    fn scoped(&self) -> Option<u64> {
        self.scoped
    }
}

impl<G: 'static> SavedGuard<G> {
    #[track_caller]
    fn new(tag: Tag, scoped: Option<u64>, make: impl FnOnce() -> G + 'static) -> Self {
        Self(hold(tag, Slot { guard: Mutex::new(None), scoped }, |slot| *lock(&slot.guard) = Some(make())))
    }
}

impl<G> SavedGuard<G> {
    fn take(&self) -> Option<G> {
        lock(&self.0.guard).take()
    }
}

impl SavedGuard {
    /// Discards the cleanup without running it.
    pub fn cancel(self) {
        // A load that drops the body forgets its cleanups anyway, and does so outside a step.
        if current::mode() != Mode::Discard {
            current::unjournalled(|| self.take().into_iter().for_each(Defer::cancel));
        }
    }
}

/// The cleanups that this sets off may be those of other coroutines.
impl<G> Drop for SavedGuard<G> {
    fn drop(&mut self) {
        current::unjournalled(|| drop(self.take()));
    }
}

impl<G> fmt::Debug for SavedGuard<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedGuard").finish_non_exhaustive()
    }
}
