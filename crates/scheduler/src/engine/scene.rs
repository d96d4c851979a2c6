//! Who is in a world skip's scene, and what the scene waits for. It is all read from the wait log.

use super::parts::{Logged, SlotMarks, Store};
use crate::resume::{Leaf, Marks, Needs, What};
use crate::task::{SkipKind, TaskCell, Waiter};
use crate::time::NEVER;
use std::mem;
use std::sync::{Arc, Weak};

/// # Membership
impl Store {
    /// Begins the skips that have been asked for, and drops the members that nothing awaits any more.
    pub(super) fn review_scene(&mut self, in_pass: bool) {
        let mut next = 0;
        while let Some(index) = self.scene.take_request(next) {
            if self.can_skip_world(index, None) {
                self.scene.add_target(index);
                self.scene.add_goal(self.table.cell(index).goal(SkipKind::World));
                self.bring_in(index, in_pass);
            }
            next = index + 1;
        }
        if self.scene.begin_rebuild() {
            let mut next = 0;
            while let Some(target) = self.scene.targets().first_from(next) {
                self.bring_in(target, in_pass);
                next = target + 1;
            }
            self.scene.end_rebuild();
        }
    }

    /// Whether it is running, and neither it nor any that it would bring in is at a choice. The waits of `ignored` do not count.
    pub(super) fn can_skip_world(&mut self, index: usize, ignored: Option<usize>) -> bool {
        if !self.table.cell(index).is_running() {
            return false;
        }
        ignored.into_iter().for_each(|ignored| self.search.0.insert(ignored));
        let at_choice = |store: &Self, index: usize| store.needs(index).contains(Needs::BARRIER);
        !self.search(index, joins_scene, at_choice)
    }

    pub(super) fn has_running_target(&self) -> bool {
        self.scene.targets().iter().any(|index| self.table.cell(index).is_running())
    }

    /// Follows the new report of the member at `index`.
    pub(super) fn follow_member(&mut self, index: usize, in_pass: bool) {
        if self.needs(index).contains(Needs::BARRIER) {
            return self.scene.end();
        }
        let before = mem::take(&mut self.table.extra_mut(index).brought);
        let mut joining = Vec::new();
        self.note_brought(index, &mut joining);
        joining.sort_unstable();
        let mut still_here = before.iter().filter_map(Weak::upgrade).filter_map(|cell| self.table.find(&cell));
        if still_here.any(|other| joining.binary_search(&other).is_err()) {
            self.scene.member_let_go();
        }
        joining.into_iter().for_each(|other| self.bring_in(other, in_pass));
    }

    /// Makes members of `first` and those that it awaits, and so on. A choice among them ends the skip.
    fn bring_in(&mut self, first: usize, in_pass: bool) {
        if !self.scene.is_on() || self.scene.members().contains(first) {
            return;
        }
        let mut joining = vec![first];
        while let Some(index) = joining.pop() {
            if self.needs(index).contains(Needs::BARRIER) {
                return self.scene.end();
            }
            if self.scene.members().contains(index) {
                continue;
            }
            self.scene.add_member(index);
            self.table.slots[index].set(SlotMarks::SLOW_PATH, true);
            self.note_brought(index, &mut joining);
            // Only where something may pass on being skipped: a spare poll could see a condition a frame early.
            let may_pass = |wait: Logged| matches!(wait.leaf.what, What::Prompt(_) | What::Outside);
            if !self.scene.was_member(index) && self.waits(index).any(may_pass) {
                self.wake(index, in_pass);
            }
        }
    }

    fn note_brought(&mut self, index: usize, joining: &mut Vec<usize>) {
        let (mut brought, mut awaits_absent) = (Vec::new(), false);
        for waiter in self.waiters(index, joins_scene) {
            match self.table.find(&waiter.awaited) {
                Some(other) => joining.push(other),
                None => awaits_absent |= waiter.awaited.is_running(),
            }
            brought.push(Arc::downgrade(&waiter.awaited));
        }
        if awaits_absent {
            self.scene.member_awaits_absent();
        }
        self.table.extra_mut(index).brought = brought;
    }
}

fn joins_scene(leaf: &Leaf) -> bool {
    !leaf.marks.intersects(Marks::TRIGGER | Marks::PAUSED)
}

fn holds_up(leaf: &Leaf) -> bool {
    leaf.is_foreground() && joins_scene(leaf)
}

pub(super) fn is_hurried(leaf: &Leaf) -> bool {
    holds_up(leaf) && !leaf.needs_real_time()
}

/// # What it waits for
impl Store {
    /// Whether a virtual frame would bring the scene on, and let nothing of it expire.
    pub(super) fn scene_can_hurry(&mut self) -> bool {
        let (mut moves, mut next) = (false, 0);
        while let Some(index) = self.scene.members().first_from(next) {
            if self.has_time(index) {
                if self.races_time(index, Leaf::needs_real_time) {
                    return false;
                }
                moves = moves || self.scene.targets().contains(index) && self.search(index, is_hurried, Self::moves);
            }
            next = index + 1;
        }
        moves
    }

    /// Whether the coroutine races time against a wait that `is_slow`, or against a coroutine that has one.
    pub(super) fn races_time(&mut self, index: usize, is_slow: fn(&Leaf) -> bool) -> bool {
        if !self.needs(index).contains(Needs::TIME_LIMITED) {
            return false;
        }
        let is_raced = |leaf: &Leaf| leaf.marks.contains(Marks::RACED) && joins_scene(leaf);
        if self.waits(index).any(|wait| is_raced(&wait.leaf) && is_slow(&wait.leaf)) {
            return true;
        }
        let mut search = mem::take(&mut self.search);
        search.1.extend(self.awaited(index, is_raced));
        self.search = search;
        let has_slow =
            |store: &Self, index: usize| store.waits(index).any(|wait| holds_up(&wait.leaf) && is_slow(&wait.leaf));
        self.go_on_searching(holds_up, has_slow)
    }

    /// Whether the coroutine itself waits for something that the next frames may bring.
    fn moves(&self, index: usize) -> bool {
        let is_new = self.table.slots[index].is(SlotMarks::NEW);
        let at_prompt =
            || self.waits(index).any(|wait| is_hurried(&wait.leaf) && matches!(wait.leaf.what, What::Prompt(_)));
        let is_gone = |cell: &TaskCell| !cell.is_running() || self.table.find(cell).is_none();
        let awaits_gone = || self.waiters(index, is_hurried).any(|waiter| is_gone(&waiter.awaited));
        let is_driven = self.needs(index).contains(Needs::DRIVEN);
        self.has_time(index) && (is_new || is_driven || self.time_helps(index) || at_prompt() || awaits_gone())
    }

    /// Whether it waits for frames or time, and not only for game time in scopes at scale 0.
    fn time_helps(&self, index: usize) -> bool {
        let leaves = || self.waits(index).map(|wait| wait.leaf).filter(is_hurried);
        let is_stalled = |leaf: Leaf| leaf.marks.contains(Marks::STALLED);
        let comes_nearer = |leaf: Leaf| match leaf.what {
            What::NextFrame | What::Frames | What::FixedUpdate | What::EndOfFrame => true,
            What::Time(_, end) => end.exact != NEVER && !is_stalled(leaf),
            _ => false,
        };
        // A local skip ignores the scales around it.
        let needs = self.needs(index);
        needs.contains(Needs::HURRY)
            && (needs.contains(Needs::SKIPPING) || !leaves().any(is_stalled) || leaves().any(comes_nearer))
    }

    /// Whether game time will pass for the coroutine in the next frame.
    fn has_time(&self, index: usize) -> bool {
        let cell = self.table.cell(index);
        let rate = cell.rate().and(cell.global_rate());
        cell.is_running() && !rate.is_paused() && rate.scale() > 0.0
    }

    fn needs(&self, index: usize) -> Needs {
        self.table.slots[index].needs.get()
    }

    /// The pending waits for handles, of the leaves that are `wanted`. The waits keep them alive.
    fn waiters(&self, index: usize, wanted: impl Fn(&Leaf) -> bool) -> impl Iterator<Item = Arc<Waiter>> {
        self.waits(index).filter_map(move |wait| match wait.leaf.what {
            What::Coroutine(address) if wanted(&wait.leaf) => self.table.extra(index)?.waiter(address),
            _ => None,
        })
    }

    fn awaited(&self, index: usize, wanted: impl Fn(&Leaf) -> bool) -> impl Iterator<Item = usize> {
        self.waiters(index, wanted).filter_map(|waiter| self.table.find(&waiter.awaited))
    }

    /// Whether `is_found` holds for `first`, or for any coroutine that it awaits through leaves to `follow`.
    fn search(
        &mut self,
        first: usize,
        follow: impl Fn(&Leaf) -> bool,
        is_found: impl Fn(&Self, usize) -> bool,
    ) -> bool {
        self.search.1.push(first);
        self.go_on_searching(follow, is_found)
    }

    fn go_on_searching(&mut self, follow: impl Fn(&Leaf) -> bool, is_found: impl Fn(&Self, usize) -> bool) -> bool {
        let ((mut seen, mut left), mut found) = (mem::take(&mut self.search), false);
        while let Some(index) = left.pop() {
            if !found && !seen.contains(index) {
                seen.insert(index);
                found = is_found(self, index);
                left.extend(self.awaited(index, &follow));
            }
        }
        seen.clear();
        self.search = (seen, left);
        found
    }
}
