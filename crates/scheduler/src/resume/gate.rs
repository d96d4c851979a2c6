//! What every wait that is not timed goes through.

use super::ambient::{self, READY_LIMIT, Spent};
use super::drift;
use super::leaf::{Leaf, What};
use super::needs::Needs;
use super::reporting;
use crate::task::Site;
use std::mem;
use std::task::{Context, Poll};

/// Lets no stopped coroutine pass, and makes a loop of waits that are all ready at once yield in the end.
///
/// Only a first poll can be refused for the second reason, so a branch that spins starves no other.
#[derive(Debug, Default)]
pub(crate) struct Gate {
    polled: bool,
}

impl Gate {
    /// Whether a wait that is ready on its first poll may end, in which case it is counted.
    pub(crate) fn admits() -> bool {
        let admits = has_room() && !ambient::is_stopped();
        if admits {
            count();
        }
        admits
    }

    /// Runs `poll` with no room for waits that are ready on their first poll.
    pub(crate) fn closed<R>(poll: impl FnOnce() -> R) -> R {
        let spent =
            ambient::with(|ambient| ambient.spent.replace(Spent { ready_waits: READY_LIMIT, virtual_frames: 0 }));
        let _restore = ambient::Finally(|| ambient::with(|ambient| ambient.spent.set(spent)));
        poll()
    }

    /// Ends with the value of `check`, or reports `needs`.
    pub(crate) fn poll<T>(
        &mut self,
        cx: &Context<'_>,
        (needs, what, site): (Needs, What, Option<Site>),
        check: impl FnOnce() -> Option<T>,
    ) -> Poll<T> {
        let first = !mem::replace(&mut self.polled, true);
        let leaf = Leaf::new(what, site, first);
        if ambient::is_stopped() || first && !has_room() {
            return reporting::wait(Needs::TICK | needs & Needs::BARRIER, leaf, cx);
        }
        let Some(value) = check() else { return reporting::wait(needs, leaf, cx) };
        if first {
            count();
        }
        drift::drop_remainder();
        Poll::Ready(value)
    }
}

fn has_room() -> bool {
    ambient::with(|ambient| ambient.spent.get().ready_waits < READY_LIMIT)
}

fn count() {
    ambient::with(|ambient| {
        let spent = ambient.spent.get();
        ambient.spent.set(Spent { ready_waits: spent.ready_waits + 1, ..spent });
    });
}
