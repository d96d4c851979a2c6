//! The frames of a world skip: when the host is offered a virtual one, who sits it out, and when a skip gives up.

use super::parts::{FrameKind, Logged, Store};
use super::scene::is_hurried;
use super::state::Engine;
use crate::resume::{self, Leaf, What};
use crate::task::ProblemKind;
use crate::time;

impl Engine {
    /// Only between passes.
    pub(crate) fn is_skipping_world(&self) -> bool {
        if self.inbox.is_raised() {
            self.read_mail();
        }
        let store = &mut *self.store.borrow_mut();
        if store.scene.needs_review() {
            store.review_scene(false);
        }
        store.has_running_target()
    }

    pub(crate) fn cancel_world_skip(&self) {
        self.read_mail();
        self.store.borrow_mut().scene.cancel_all();
    }

    /// Makes the next frame virtual, if it should be.
    pub(super) fn offer_virtual_frame(&self) -> bool {
        let offer = self.is_skipping_world() && self.pacing.in_a_row() < self.settings().skip_budget && self.hurries();
        self.pacing.answer(offer);
        offer
    }

    /// Has the next real frame stand in for a virtual one, if a host that did not draw would be offered that.
    pub(super) fn offer_drawn_frame(&self) -> bool {
        let offer = self.pacing.is_offered() || self.is_skipping_world() && self.hurries();
        self.pacing.answer_for_drawn(offer);
        offer
    }

    fn hurries(&self) -> bool {
        let can_hurry = self.store.borrow_mut().scene_can_hurry();
        can_hurry && !self.gives_up()
    }

    /// Ends the skip, and says why, if it has gone past a limit.
    fn gives_up(&self) -> bool {
        let (settings, mut store) = (self.settings(), self.store.borrow_mut());
        let (index, wait, what) = if store.scene.virtual_time() >= settings.world_skip_length {
            let (index, wait) = innermost_wait(&store);
            let length = time::duration(settings.world_skip_length);
            (index, wait, format!("{length:?} of virtual time. If the scene loops for ever, skip only a part of it"))
        } else if let Some((index, wait)) = stuck_for(&mut store, settings.world_skip_wait) {
            let length = time::duration(settings.world_skip_wait);
            let remedy = "If that is for the player, put it in `unskippable`; if it needs real time, in `unhurried`";
            (index, Some(wait), format!("{length:?} of virtual time on that one wait. {remedy}"))
        } else {
            return false;
        };
        store.scene.end();
        drop(store);
        let wait = wait.map_or(String::new(), |wait| format!(" while the scene waited on {wait},"));
        let message = format!("the world skip was ended{wait} after {what}; or else raise `set_world_skip_limits`");
        self.report_at(index, ProblemKind::Skip, message);
        true
    }

    /// Pauses the bystanders for whom something would expire unseen, or lets them go on.
    pub(super) fn begin_skip_frame(&self, elapsed: u64) {
        let kind = self.pacing.begin_frame();
        let mut store = self.store.borrow_mut();
        if kind != FrameKind::Real {
            store.scene.count_frame(elapsed);
            let mut next = 0;
            while let Some(index) = store.queue.next_time_limited(next) {
                let is_slow = |leaf: &Leaf| leaf.needs_real_time() || leaf.is_choice();
                // A member too: one that is at scale 0, or joined after the frame was offered, has not held it up.
                if store.races_time(index, is_slow) {
                    store.scene.sit_out(index);
                    self.retime(&mut store, index);
                }
                next = index + 1;
            }
            return;
        }
        if let Some(mut sat_out) = store.scene.end_sitting_out() {
            sat_out.drain(|index| self.retime(&mut store, index));
        }
        let is_skipping = store.scene.is_on();
        drop(store);
        if is_skipping && self.pacing.is_time_to_warn() {
            log::warn!(
                "a world skip has begun, but the host asks for no virtual frames, so it runs at the usual speed: \
                 after each frame, step again for as long as `next_virtual_frame` gives a length"
            );
        }
    }
}

/// The first member that waits on something other than a coroutine, and that wait.
fn innermost_wait(store: &Store) -> (usize, Option<Leaf>) {
    let waits =
        store.scene.members().iter().map(|index| (index, resume::headline(store.waits(index).map(|wait| wait.leaf))));
    let awaits_other = |wait: &Option<Leaf>| matches!(wait, Some(Leaf { what: What::Coroutine(_), .. }));
    waits.min_by_key(|(_, wait)| awaits_other(wait)).expect("a skip has a target")
}

/// A member that has waited on one condition or signal for `limit` of virtual time, and that wait.
fn stuck_for(store: &mut Store, limit: u64) -> Option<(usize, Leaf)> {
    let is_driven = |wait: &Logged| matches!(wait.leaf.what, What::Condition | What::Signal) && is_hurried(&wait.leaf);
    let (now, mut next) = (store.scene.virtual_time(), 0);
    while let Some(index) = store.scene.members().first_from(next) {
        if let Some(Logged { leaf, began: Some(began) }) =
            store.waits(index).filter(is_driven).min_by_key(|wait| wait.began)
        {
            let stuck = &mut store.table.extra_mut(index).stuck;
            let (_, since) =
                *stuck.insert(stuck.filter(|&(known, since)| known == began && since <= now).unwrap_or((began, now)));
            if now - since >= limit {
                return Some((index, leaf));
            }
        }
        next = index + 1;
    }
    None
}
