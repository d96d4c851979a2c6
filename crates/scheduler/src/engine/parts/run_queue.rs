//! Who is to be resumed in this pass, and who in later ones.

use super::bits::Bits;
use super::frame_clock::FrameClock;
use super::pause_group::PauseGroup;
use super::slots::{Slot, SlotMarks, Slots};
use crate::resume::{Needs, WAKE_LIMIT};
use crate::time::Phase;

#[derive(Default)]
pub(crate) struct RunQueue {
    /// The second is for the unpausable.
    groups: [PauseGroup; 2],
    /// A global pause holds the first pause group still in this frame.
    pub(crate) is_paused: bool,
    /// Those still to be resumed in this pass. Empty between passes.
    pub(crate) ready: Bits,
    /// Those that have run in this frame before its update pass.
    pub(crate) ran_early: Bits,
    /// Those whose count of wakes is not zero. Empty between passes.
    woken: Vec<usize>,
}

impl RunQueue {
    fn group(&mut self, slot: &Slot) -> &mut PauseGroup {
        &mut self.groups[usize::from(slot.is_unpausable())]
    }

    pub(crate) fn gather(&mut self, phase: Phase, clock: &FrameClock) {
        debug_assert!(self.ready.is_empty() && self.woken.is_empty());
        if !self.is_paused {
            self.groups[0].gather(phase, clock.at(false), &mut self.ready);
        }
        self.groups[1].gather(phase, clock.at(true), &mut self.ready);
    }

    pub(crate) fn has_fixed_waits(&self) -> bool {
        self.groups.iter().any(PauseGroup::has_fixed_waits)
    }

    pub(crate) fn can_run(&self, slot: &Slot) -> bool {
        !slot.is(SlotMarks::PAUSED) && (!self.is_paused || slot.is_unpausable())
    }

    /// Replaces the needs in `slot`. One that is resumed in every frame keeps whatever deadlines it had: they do no
    /// harm, and spare the wheel when it goes back to them.
    #[inline(always)]
    pub(super) fn schedule(&mut self, index: usize, slot: &Slot, needs: Needs, deadlines: impl FnOnce() -> (u64, u64)) {
        debug_assert!(!slot.is(SlotMarks::PAUSED));
        let group = self.group(slot);
        group.stand(index, slot.needs.get(), needs);
        slot.needs.set(needs);
        if !needs.intersects(Needs::UPDATE | Needs::WATCH) {
            group.set_deadlines(index, deadlines());
        }
    }

    /// Asks for a resume in the next update pass. A paused coroutine gets one when its pause ends.
    #[inline]
    pub(crate) fn resume_later(&mut self, index: usize, slot: &Slot) {
        if !slot.is(SlotMarks::PAUSED) {
            self.group(slot).due.insert(index);
        }
    }

    pub(crate) fn is_due(&self, index: usize, slot: &Slot) -> bool {
        self.groups[usize::from(slot.is_unpausable())].due.contains(index)
    }

    pub(crate) fn set_due(&mut self, index: usize, slot: &Slot, is_due: bool) {
        if is_due { self.resume_later(index, slot) } else { _ = self.group(slot).due.remove(index) }
    }

    /// Drops every deadline, for clocks that have been set to `clock`, which may be earlier.
    pub(crate) fn restart_wheels(&mut self, clock: &FrameClock) {
        self.groups[0].restart_wheels(clock.at(false));
        self.groups[1].restart_wheels(clock.at(true));
    }

    /// Asks for a resume in this pass, if the coroutine can run and is within its limit.
    pub(crate) fn resume_now(&mut self, index: usize, slot: &Slot) {
        if !self.can_run(slot) || slot.wakes.get() == WAKE_LIMIT {
            self.resume_later(index, slot);
        } else if !self.ready.contains(index) {
            if slot.wakes.replace(slot.wakes.get() + 1) == 0 {
                self.woken.push(index);
            }
            self.ready.insert(index);
        }
    }

    pub(crate) fn end_pass(&mut self, slots: &Slots) {
        self.woken.drain(..).for_each(|index| slots[index].wakes.set(0));
    }

    pub(crate) fn set_paused(&mut self, index: usize, slot: &Slot, paused: bool) {
        match (slot.is(SlotMarks::PAUSED), paused) {
            (false, true) => self.group(slot).remove(index, slot.needs.get()),
            (true, false) => self.group(slot).stand(index, Needs::empty(), slot.needs.get()),
            _ => {}
        }
        slot.set(SlotMarks::PAUSED, paused);
    }

    /// The first position from `start` on of one that is not paused, and has a slow wait that is racing time.
    pub(crate) fn next_time_limited(&self, start: usize) -> Option<usize> {
        self.groups.iter().filter_map(|group| group.time_limited().first_from(start)).min()
    }

    pub(super) fn prefetch(&self, index: usize) {
        self.groups[0].prefetch(index);
    }

    #[inline]
    pub(super) fn remove(&mut self, index: usize, slot: &Slot) {
        self.group(slot).remove(index, slot.needs.get());
        self.ran_early.remove(index);
    }

    pub(super) fn relocate(&mut self, from: usize, to: usize, slot: &Slot) {
        debug_assert!(self.ready.is_empty() && self.woken.is_empty());
        self.group(slot).relocate(from, to);
        self.ran_early.relocate(from, to);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.groups.iter_mut().for_each(PauseGroup::shrink_to_fit);
        self.ready.shrink_to_fit();
        self.ran_early.shrink_to_fit();
        self.woken.shrink_to_fit();
    }
}
