//! Saves and restores the engine's own state. Each method works both ways, as a tape does, and only between
//! frames. The words and their order are part of the save format.

use super::parts::{SlotMarks, Store};
use super::state::Engine;
use crate::resume::{Needs, Skip};
use crate::task::{Handle, SkipKind, State, Tape, TaskCell};
use crate::time::{Moment, OwnClock, Rate};
use std::iter;
use std::sync::Arc;

fn transfer_cells(tape: &dyn Tape, cells: impl IntoIterator<Item = Arc<TaskCell>>) -> Vec<Arc<TaskCell>> {
    let mut handles = cells.into_iter().map(Handle::new).collect();
    tape.handles(&mut handles);
    handles.iter().map(|handle| Arc::clone(&handle.cell)).collect()
}

fn transfer<const N: usize>(tape: &dyn Tape, mut words: [u64; N]) -> [u64; N] {
    tape.words(&mut words);
    words
}

/// Saves or restores the name of the beat that a skip runs to, if `has_one`: each character plus one, and then 0.
pub(crate) fn transfer_goal(cell: &TaskCell, kind: SkipKind, has_one: bool, tape: &dyn Tape) {
    let known = cell.goal(kind).filter(|_| !tape.is_restoring()).unwrap_or_default();
    let mut words = known.chars().map(|character| u64::from(character) + 1);
    let next = || transfer(tape, [words.next().unwrap_or(0)])[0].checked_sub(1);
    let to_character = |word: u64| word.try_into().ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
    let goal = has_one.then(|| iter::from_fn(next).map(to_character).collect::<String>());
    if tape.is_restoring() {
        cell.set_goal(kind, goal.as_deref());
    }
}

bitflags::bitflags! {
    /// A coroutine's first word. Each from `RATE` to `WORLD_GOAL` says that more follows.
    #[derive(Clone, Copy)]
    struct Has: u64 {
        const DETACHED = 1;
        const DUE = 1 << 1;
        const INTERRUPT_PENDING = 1 << 2;
        const SKIP_REQUESTED = 1 << 3;
        const CANCEL_REQUESTED = 1 << 4;
        const SITTING_OUT = 1 << 5;
        const RATE = 1 << 6;
        const CLOCK = 1 << 7;
        const SKIP = 1 << 8;
        const STUCK = 1 << 9;
        const CHILDREN = 1 << 10;
        const LOCAL_GOAL = 1 << 11;
        const WORLD_GOAL = 1 << 12;
        const MUTED = 1 << 13;
    }
}

/// # The scheduler
impl Engine {
    /// The clocks and the world skip. A pause that the host has set belongs to the host.
    pub(crate) fn transfer(&self, tape: &dyn Tape) {
        let before = [false, true].map(|unpausable| self.clock.at(unpausable));
        let clock = transfer(tape, self.clock.to_words());
        let (store, host_pauses) =
            (&mut *self.store.borrow_mut(), self.inbox.with_global(|global| global.set.is_paused()));
        let [pacing, in_a_row] = self.pacing.to_words();
        let paused = u64::from(store.queue.is_paused && !host_pauses);
        let [paused, ran_out, pacing, in_a_row, virtual_time] =
            transfer(tape, [paused, self.skip_budget.ran_out.get(), pacing, in_a_row, store.scene.virtual_time()]);
        let targets =
            transfer_cells(tape, store.scene.targets().iter().map(|index| Arc::clone(store.table.cell(index))));
        if !tape.is_restoring() {
            return;
        }
        self.clock.set_words(clock);
        self.skip_budget.ran_out.set(ran_out.min(u32::MAX.into()));
        self.pacing.set_words([pacing, in_a_row]);
        store.queue.is_paused = paused != 0 || host_pauses;
        store.tidy(0);
        self.rebase(store, before);

        store.scene.restore(targets.iter().filter_map(|cell| store.table.find(cell)), virtual_time);
        targets.iter().for_each(|cell| store.scene.add_goal(cell.goal(SkipKind::World)));
        if store.scene.is_on() {
            self.inbox.raise();
        }
    }

    /// Has each coroutine's clock go on from where it stood when the pause groups read `before`.
    fn rebase(&self, store: &mut Store, before: [Moment; 2]) {
        store.queue.restart_wheels(&self.clock);
        for index in (0..store.table.end()).filter(|&index| store.table.get(index).is_some()) {
            let (slot, clock) = (&store.table.slots[index], store.table.slots.clock(index));
            let (old, new) = (before[usize::from(slot.is_unpausable())], self.clock.at(slot.is_unpausable()));
            if old != new && (clock.is_some() || !slot.is(SlotMarks::NEW)) {
                let mut clock = clock.unwrap_or_default();
                clock.set_reading(new, clock.at(old));
                store.table.slots.set_clock(index, clock);
            }
            // The resume reports its deadlines again.
            store.queue.resume_later(index, slot);
        }
    }
}

/// # One coroutine
impl Engine {
    /// All but its body. To restore, it must not have run, and its owner must have the rate that it should.
    pub(crate) fn transfer_coroutine(&self, cell: &Arc<TaskCell>, tape: &dyn Tape) {
        let store = &mut *self.store.borrow_mut();
        let Some(index) = store.table.find(cell) else { return };
        let (slot, extra) = (&store.table.slots[index], store.table.extra(index));
        let rate = cell.read(|notes| Some(notes.rate)).unwrap_or_default();
        let clock = store.table.slots.clock(index).unwrap_or_default();
        let skip = extra.map_or(0, |extra| extra.skip.to_word());
        let still_waits = |&(began, _): &(u64, u64)| store.waits(index).any(|wait| wait.began == Some(began));
        let stuck = extra.and_then(|extra| extra.stuck).filter(still_waits).map(|(_, since)| since);
        let children = extra.into_iter().flat_map(|extra| extra.children.iter());
        let mut children: Vec<_> = children.cloned().collect();
        children.sort_unstable_by_key(|child| child.index());

        let is_due_anyway = slot.is(SlotMarks::NEW) || slot.needs.get().intersects(Needs::UPDATE | Needs::WATCH);
        let mut has = Has::empty();
        has.set(Has::DETACHED, cell.has(State::DETACHED));
        has.set(Has::DUE, !slot.is(SlotMarks::PAUSED) && (is_due_anyway || store.queue.is_due(index, slot)));
        has.set(Has::INTERRUPT_PENDING, extra.is_some_and(|extra| extra.interrupt_pending));
        has.set(Has::SKIP_REQUESTED, extra.is_some_and(|extra| extra.skip_requested));
        has.set(Has::CANCEL_REQUESTED, extra.is_some_and(|extra| extra.cancel_requested));
        has.set(Has::SITTING_OUT, store.scene.sits_out(index));
        has.set(Has::RATE, rate != Rate::NORMAL);
        has.set(Has::CLOCK, clock != OwnClock::default());
        has.set(Has::SKIP, skip != 0);
        has.set(Has::STUCK, stuck.is_some());
        has.set(Has::CHILDREN, !children.is_empty());
        let is_skipping = extra.is_some_and(|extra| extra.skip.is_on || extra.skip_requested);
        has.set(Has::LOCAL_GOAL, is_skipping && cell.goal(SkipKind::Local).is_some());
        has.set(Has::WORLD_GOAL, store.scene.targets().contains(index) && cell.goal(SkipKind::World).is_some());
        has.set(Has::MUTED, cell.has(State::MUTED));

        let has = Has::from_bits_truncate(transfer(tape, [has.bits()])[0]);
        let rate = has.contains(Has::RATE).then(|| Rate::from_words(transfer(tape, rate.to_words())));
        let clock = has.contains(Has::CLOCK).then(|| OwnClock::from_words(transfer(tape, clock.to_words())));
        let skip = has.contains(Has::SKIP).then(|| Skip::from_word(transfer(tape, [skip])[0]));
        let stuck = has.contains(Has::STUCK).then(|| transfer(tape, [stuck.unwrap_or_default()])[0]);
        let children = has.contains(Has::CHILDREN).then(|| transfer_cells(tape, children));
        let is_restoring = tape.is_restoring();
        if is_restoring || has.intersects(Has::LOCAL_GOAL | Has::WORLD_GOAL) {
            transfer_goal(cell, SkipKind::Local, has.contains(Has::LOCAL_GOAL), tape);
            transfer_goal(cell, SkipKind::World, has.contains(Has::WORLD_GOAL), tape);
        }
        if !is_restoring {
            return;
        }

        if store.scene.targets().contains(index) {
            store.scene.add_goal(cell.goal(SkipKind::World));
        }
        cell.set(State::MUTED, has.contains(Has::MUTED));
        if has.contains(Has::MUTED) {
            store.table.slots[index].set(SlotMarks::SLOW_PATH, true);
        }
        cell.set(State::DETACHED, has.contains(Has::DETACHED));
        rate.into_iter().for_each(|rate| cell.write(|notes| notes.rate = rate));
        restore_clock(store, index, clock, has);
        let requests = Has::INTERRUPT_PENDING | Has::SKIP_REQUESTED | Has::CANCEL_REQUESTED | Has::SKIP | Has::STUCK;
        if has.intersects(requests) {
            // The visit that restores its waits logs them as begun now.
            let now = self.clock.at(store.table.slots[index].is_unpausable()).real;
            let extra = store.table.extra_for_slow_path(index);
            (extra.skip, extra.stuck) = (skip.unwrap_or_default(), stuck.map(|since| (now, since)));
            (extra.interrupt_pending, extra.skip_requested) =
                (has.contains(Has::INTERRUPT_PENDING), has.contains(Has::SKIP_REQUESTED));
            extra.cancel_requested = has.contains(Has::CANCEL_REQUESTED);
        }
        for child in children.into_iter().flatten() {
            let child = store.table.find(&child).filter(|&child| child > index && store.table.starter(child).is_none());
            child.into_iter().for_each(|child| store.table.set_starter(child, index, true));
        }
    }
}

fn restore_clock(store: &mut Store, index: usize, clock: Option<OwnClock>, has: Has) {
    let (cell, slot) = (store.table.cell(index), &store.table.slots[index]);
    match clock {
        Some(clock) => store.table.slots.set_clock(index, clock),
        None => slot.set(SlotMarks::OWN_CLOCK, false),
    }
    let (rate, mut wanted) = (clock.unwrap_or_default().rate(), cell.rate());
    store.queue.set_paused(index, slot, rate.is_paused());
    store.queue.set_due(index, slot, has.contains(Has::DUE));
    if has.contains(Has::SITTING_OUT) {
        store.scene.sit_out(index);
        wanted = wanted.and(Rate::PAUSED);
    }
    // A change that has yet to take effect shows as a difference.
    cell.unmark(State::RETIME);
    if wanted != rate {
        store.backlog.retiming.insert(index);
    }
}
