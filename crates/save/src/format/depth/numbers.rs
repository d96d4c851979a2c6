//! Shows an adapter the plain numbers that a load reads, since some may be entities that it cannot map.

use std::cell::RefCell;
use std::rc::Rc;

pub(crate) type SeeNumber = Rc<dyn Fn(u64)>;

thread_local! {
    static WATCHER: RefCell<Option<SeeNumber>> = const { RefCell::new(None) };
}

/// Calls `see` with each `u64` that `run` reads from a user's value.
pub(crate) fn watching<R>(see: Option<SeeNumber>, run: impl FnOnce() -> R) -> R {
    let _restore = scopeguard::guard(WATCHER.replace(see), |outer| WATCHER.set(outer));
    run()
}

pub(super) fn seen(number: u64) -> u64 {
    WATCHER.with_borrow(Clone::clone).iter().for_each(|see| see(number));
    number
}
