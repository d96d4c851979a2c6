//! The state of a world skip, and each way in which that can change.
//!
//! A coroutine is *requested*, then made a *target*, which begins the skip. The *members* are the targets and those that
//! they await. A member that leaves may take others with it, so the members are then *stale*, a superset of the true
//! ones, until they are rebuilt. The skip ends with its last target, or by [`Scene::end`].

use super::bits::Bits;
use crate::time::Published;
use std::collections::BTreeSet;
use std::mem;
use std::sync::Arc;

/// All but `requested` and `sitting_out` is empty unless a skip is on.
#[derive(Default)]
pub(crate) struct Scene {
    requested: Bits,
    targets: Bits,
    members: Bits,
    is_stale: bool,
    /// The old members, only during a rebuild.
    former: Bits,
    /// A member awaits a coroutine that this scheduler does not have, or not yet.
    awaits_absent: bool,
    /// Bystanders that are paused until the next real frame that is no part of the skip.
    sitting_out: Bits,
    /// The length of this skip's frames so far.
    virtual_time: u64,
    /// Every beat that a target has been told to run to in this skip, so that other beats need not ask the targets.
    goals: BTreeSet<Arc<str>>,
    /// Told when a skip begins and ends.
    published: Arc<Published>,
}

/// # Reading
impl Scene {
    pub(crate) fn new(published: Arc<Published>) -> Self {
        Self { published, ..Self::default() }
    }

    pub(crate) fn is_on(&self) -> bool {
        !self.targets.is_empty()
    }

    pub(crate) fn requested(&self) -> &Bits {
        &self.requested
    }

    pub(crate) fn targets(&self) -> &Bits {
        &self.targets
    }

    pub(crate) fn members(&self) -> &Bits {
        &self.members
    }

    pub(crate) fn sits_out(&self, index: usize) -> bool {
        self.sitting_out.contains(index)
    }

    pub(crate) fn virtual_time(&self) -> u64 {
        self.virtual_time
    }

    /// False if no target runs to the beat `name`.
    pub(crate) fn may_run_to(&self, name: &str) -> bool {
        self.goals.contains(name)
    }

    /// Whether there are requests to answer, or members to rebuild.
    pub(crate) fn needs_review(&self) -> bool {
        self.is_stale || !self.requested.is_empty()
    }
}

/// # Beginning and ending
impl Scene {
    pub(crate) fn request(&mut self, index: usize) {
        self.requested.insert(index);
    }

    /// Takes the first request from `start` on, which is to be refused or made a target.
    pub(crate) fn take_request(&mut self, start: usize) -> Option<usize> {
        self.requested.first_from(start).inspect(|&index| _ = self.requested.remove(index))
    }

    /// Begins the skip, if it is not on. The target must then be made a member.
    pub(crate) fn add_target(&mut self, index: usize) {
        self.targets.insert(index);
        self.published.set_skipping_world(true);
    }

    pub(crate) fn add_goal(&mut self, name: Option<Arc<str>>) {
        self.goals.extend(name);
    }

    /// Takes back one coroutine's request, or its place as a target.
    pub(crate) fn cancel(&mut self, index: usize) {
        self.requested.remove(index);
        if self.targets.remove(index) {
            if self.is_on() { self.is_stale = true } else { self.end() }
        }
    }

    /// Ends the skip, and takes back every request.
    pub(crate) fn cancel_all(&mut self) {
        self.requested.clear();
        self.end();
    }

    /// Ends the skip for all targets.
    pub(crate) fn end(&mut self) {
        self.targets.clear();
        self.members.clear();
        self.goals.clear();
        (self.is_stale, self.awaits_absent, self.virtual_time) = (false, false, 0);
        self.published.set_skipping_world(false);
    }

    /// Replaces the skip with one from a save, whose members have yet to be rebuilt.
    pub(crate) fn restore(&mut self, targets: impl Iterator<Item = usize>, virtual_time: u64) {
        self.end();
        for index in targets {
            self.add_target(index);
            self.add_member(index);
            (self.virtual_time, self.is_stale) = (virtual_time, true);
        }
    }
}

/// # Members
impl Scene {
    pub(crate) fn add_member(&mut self, index: usize) {
        self.members.insert(index);
    }

    /// A member no longer awaits one that it brought in.
    pub(crate) fn member_let_go(&mut self) {
        self.is_stale = true;
    }

    /// A member awaits a coroutine that is not in the table, such as a component that no runner has found.
    pub(crate) fn member_awaits_absent(&mut self) {
        self.awaits_absent = true;
    }

    /// A coroutine has been enqueued. Returns whether the scene needs a review, as a member may await that one.
    pub(crate) fn coroutine_arrived(&mut self) -> bool {
        self.is_stale |= self.awaits_absent;
        self.awaits_absent
    }

    /// If the members are stale, empties them and returns true. Add them again, then call [`Self::end_rebuild`].
    pub(crate) fn begin_rebuild(&mut self) -> bool {
        let is_stale = mem::take(&mut self.is_stale);
        if is_stale {
            self.former.move_all(&mut self.members);
            self.awaits_absent = false;
        }
        is_stale
    }

    /// During a rebuild, whether it was a member before.
    pub(crate) fn was_member(&self, index: usize) -> bool {
        self.former.contains(index)
    }

    pub(crate) fn end_rebuild(&mut self) {
        self.former.clear();
    }
}

/// # Frames
impl Scene {
    pub(crate) fn count_frame(&mut self, length: u64) {
        if self.is_on() {
            self.virtual_time = self.virtual_time.saturating_add(length);
        }
    }

    pub(crate) fn sit_out(&mut self, index: usize) {
        self.sitting_out.insert(index);
    }

    /// Returns those who were sitting out, if any were.
    pub(crate) fn end_sitting_out(&mut self) -> Option<Bits> {
        (!self.sitting_out.is_empty()).then(|| mem::take(&mut self.sitting_out))
    }
}

/// # Following the table
impl Scene {
    pub(super) fn is_empty(&self) -> bool {
        self.requested.is_empty() & self.members.is_empty() & self.sitting_out.is_empty()
    }

    /// `brought_others` tells whether a member had brought any in that are still running.
    pub(super) fn remove(&mut self, index: usize, brought_others: impl FnOnce() -> bool) {
        if self.members.remove(index) {
            self.is_stale |= brought_others();
            if self.targets.remove(index) && !self.is_on() {
                self.end();
            }
        }
        self.requested.remove(index);
        self.sitting_out.remove(index);
    }

    pub(super) fn relocate(&mut self, from: usize, to: usize) {
        self.sets().into_iter().for_each(|bits| bits.relocate(from, to));
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.sets().into_iter().for_each(Bits::shrink_to_fit);
        self.former = Bits::default();
    }

    fn sets(&mut self) -> [&mut Bits; 4] {
        [&mut self.requested, &mut self.targets, &mut self.members, &mut self.sitting_out]
    }
}
