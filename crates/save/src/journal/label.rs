//! Which branch of its part's combinators the running code is in.
//!
//! Adding or cutting a beat changes when the code after it runs, and so the order of the entries that branches side by
//! side write to one track. Each entry therefore has a label for its branch, by which a patched replay tells them apart.

use std::cell::Cell;

/// A prime that keeps a label within two bytes.
const LABELS: u32 = 16_381;

thread_local! {
    /// 0 outside any combinator.
    static LABEL: Cell<u32> = const { Cell::new(0) };
}

#[inline]
pub(crate) fn current() -> u64 {
    LABEL.get().into()
}

/// Runs `poll` in the branch with this place in its combinator.
#[inline]
pub(crate) fn within<R>(place: u16, poll: impl FnOnce() -> R) -> R {
    labelled((LABEL.get() * 7 + u32::from(place)) % LABELS + 1, poll)
}

/// Runs `poll` as the code of a body or a part.
#[inline]
pub(crate) fn outside<R>(poll: impl FnOnce() -> R) -> R {
    labelled(0, poll)
}

#[inline]
fn labelled<R>(label: u32, poll: impl FnOnce() -> R) -> R {
    let _restore = scopeguard::guard(LABEL.replace(label), |outer| LABEL.set(outer));
    poll()
}
