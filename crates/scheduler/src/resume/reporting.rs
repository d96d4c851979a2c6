//! How waits report, and how combinators collect their branches' reports.

use super::ambient;
use super::leaf::{Leaf, Marks};
use super::loan;
use super::needs::Needs;
use super::report::{Before, Report};
use crate::task::Site;
use std::mem;
use std::task::{Context, Poll, Waker};

/// A branch's value, or what it needs. In the second case its leaves are in the report.
pub(crate) type Polled<T> = Result<T, Needs>;

#[inline(always)]
pub(crate) fn with_report<R>(read: impl FnOnce(&Report) -> R) -> R {
    ambient::with(|ambient| read(&ambient.report))
}

/// Where the leaves of whatever is polled next will begin.
#[inline]
pub(crate) fn next_leaf() -> usize {
    with_report(Report::len)
}

#[inline]
pub(crate) fn mark(from: usize, marks: Marks) {
    with_report(|report| report.mark(from, marks));
}

/// Takes back the leaves of branches that were pending, now that their combinator is not.
pub(crate) fn retract(from: usize) {
    with_report(|report| report.truncate(from));
}

#[inline(always)]
pub(super) fn push(leaf: Leaf) {
    with_report(
        #[inline(always)]
        |report| report.push(leaf),
    );
}

/// Reports one pending wait.
#[inline(always)]
pub(crate) fn wait<T>(needs: Needs, leaf: Leaf, cx: &Context<'_>) -> Poll<T> {
    debug_assert!(!needs.is_empty(), "a report with no needs would pass for a plain next-frame wait");
    push(leaf);
    pending(if leaf.marks.contains(Marks::NEW) { needs | Needs::CHANGED } else { needs }, cx)
}

/// [`wait`] for the commonest one, with no leaf.
#[inline]
pub(crate) fn tick<T>(site: Site, cx: &Context<'_>) -> Poll<T> {
    with_report(|report| report.set_tick(site));
    relay(cx);
    Poll::Pending
}

/// Passes on the needs of a combinator's branches.
#[inline]
pub(crate) fn pending<T>(needs: Needs, cx: &Context<'_>) -> Poll<T> {
    with_report(|report| report.add(needs));
    relay(cx);
    Poll::Pending
}

pub(crate) fn forward<T>(polled: Polled<T>, cx: &Context<'_>) -> Poll<T> {
    match polled {
        Ok(value) => Poll::Ready(value),
        Err(needs) => pending(needs, cx),
    }
}

/// Combinators such as `FuturesUnordered` poll only the children whose wakers fired, so we fire each just before
/// the next resume. Firing it now would make them stop early.
#[inline]
fn relay(cx: &Context<'_>) {
    #[cold]
    fn keep(waker: &Waker) {
        // Outside a step, this is where a wait panics.
        if ambient::try_port(|engine| engine.relays().keep(waker)).is_none() {
            with_report(Report::clear);
            loan::outside_step();
        }
        // As a change, so that the engine does not take the report for the last one, and misses the waker.
        with_report(|report| report.add(Needs::RELAYED | Needs::CHANGED));
    }
    if !loan::is_our_waker(cx.waker()) {
        keep(cx.waker());
    }
}

/// Polls one branch, keeping its needs apart from those in the report.
#[inline(always)]
pub(crate) fn collect<T>(poll: impl FnOnce() -> Poll<T>) -> Polled<T> {
    struct Discard(Before);

    impl Drop for Discard {
        fn drop(&mut self) {
            with_report(|report| report.discard(self.0));
        }
    }

    let before = with_report(Report::open);
    let unless_pending = Discard(before);
    if let Poll::Ready(value) = poll() {
        return Ok(value);
    }
    mem::forget(unless_pending);
    let needs = with_report(|report| report.seal(before.len));
    with_report(|report| report.close(before));
    Err(needs)
}
