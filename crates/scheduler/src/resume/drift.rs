//! Hands the lateness of one timed wait to the next, inside `without_drift`.
//!
//! A remainder lasts until the end of its poll at most: whoever polls a body or a branch sets what that starts with.

use super::ambient::{self, Finally};
use crate::time::{Lateness, Remainder};

#[inline]
pub(crate) fn is_kept() -> bool {
    ambient::with(|ambient| !matches!(ambient.remainder.get(), Remainder::NotKept))
}

pub(crate) fn get() -> Remainder {
    ambient::with(|ambient| ambient.remainder.get())
}

pub(crate) fn set(remainder: Remainder) {
    ambient::with(|ambient| ambient.remainder.set(remainder));
}

/// What each branch of a combinator starts with, or `None` outside `without_drift`.
#[inline]
pub(crate) fn fork() -> Option<Remainder> {
    is_kept().then(get)
}

/// For a wait that is not timed.
pub(crate) fn drop_remainder() {
    if is_kept() {
        set(Remainder::Dropped);
    }
}

/// For a timed wait that begins.
pub(crate) fn take() -> Option<Lateness> {
    let Remainder::Kept(lateness) = get() else { return None };
    set(Remainder::Dropped);
    Some(lateness)
}

/// For going from one clock to another.
pub(crate) fn convert(convert: impl FnOnce(Lateness) -> Lateness) {
    if let Remainder::Kept(lateness) = get() {
        set(Remainder::Kept(convert(lateness)));
    }
}

/// Runs `poll` with remainders kept.
pub(crate) fn keeping<R>(poll: impl FnOnce() -> R) -> R {
    if is_kept() {
        return poll();
    }
    set(Remainder::Dropped);
    let _leave = Finally(|| set(Remainder::NotKept));
    poll()
}
