//! Requests from handles, owners, wakers and the host.

use super::parts::{AHEAD, Handler, SlotMarks, Store, for_each_bit};
use super::state::Engine;
use crate::resume::{Needs, ambient};
use crate::task::{State, Status, TaskCell};
use std::sync::Arc;

impl Engine {
    /// Sorts the inbox into the backlog. It needs no context, as it runs nothing.
    pub(super) fn read_mail(&self) {
        let mut letters = self.spares.letters.take();
        if self.inbox.take_letters(&mut letters) {
            ambient::with(|ambient| ambient.events.wakes.count());
            let store = &mut *self.store.borrow_mut();
            for cell in store.table.cells_from(0) {
                store.queue.resume_later(cell.index(), &store.table.slots[cell.index()]);
            }
        }
        for cell in letters.drain(..) {
            let (requests, mut store) = (cell.unmark(State::REQUESTS), self.store.borrow_mut());
            match store.table.find(&cell) {
                Some(index) => self.read_requests(&mut store, index, requests),
                None => {
                    drop(store);
                    let started_at = cell.started_at;
                    self.discard(cell, started_at);
                }
            }
        }
        self.spares.letters.set(letters);
        let (store, mut next) = (&mut *self.store.borrow_mut(), 0);
        while let Some((word, bits)) = store.backlog.interrupted.take_word_from(next) {
            for_each_bit(word, bits, |index| {
                store.table.prefetch_cell(index + AHEAD);
                self.land_interrupt(store, index);
            });
            next = word * 64;
        }
    }

    /// Ends a coroutine's skips ahead of the mail, which waits for the end of a loan: muting must not.
    pub(crate) fn notice_cancel(&self, cell: &TaskCell) {
        let Ok(mut store) = self.store.try_borrow_mut() else { return };
        if let Some(index) = store.table.find(cell) {
            cancel_skips(&mut store, index, index == self.acting.resuming.get());
        }
    }

    fn read_requests(&self, store: &mut Store, index: usize, requests: State) {
        let is_resuming = index == self.acting.resuming.get();
        if requests.contains(State::END) {
            store.backlog.ending.insert(index);
        }
        if requests.contains(State::INTERRUPT) {
            self.land_interrupt(store, index);
        }
        if requests.contains(State::CANCEL_SKIP) {
            cancel_skips(store, index, is_resuming);
        }
        if requests.contains(State::SKIP) {
            let extra = store.table.extra_for_slow_path(index);
            (extra.skip_requested, extra.cancel_requested) = (true, false);
        }
        if requests.contains(State::SKIP_WORLD) {
            store.scene.request(index);
        }
        if requests.contains(State::WAKE_LATER) {
            store.resume_later(index);
            ambient::with(|ambient| ambient.events.wakes.count());
        }
        if requests.intersects(State::WAKE | State::SKIP) {
            store.backlog.woken.insert(index);
        }
        if requests.contains(State::WAKE) && is_resuming {
            ambient::with(|ambient| ambient.events.self_wakes.count());
        }
        if requests.contains(State::RETIME) {
            store.backlog.retiming.insert(index);
        }
    }

    fn land_interrupt(&self, store: &mut Store, index: usize) {
        // Whether the running coroutine is in a section is known only when its poll returns.
        if index == self.acting.resuming.get() || store.table.slots[index].needs.get().contains(Needs::GUARDED) {
            store.table.extra_for_slow_path(index).interrupt_pending = true;
        } else if store.table.cell(index).claim(Status::Interrupted) {
            store.table.slots[index].set(SlotMarks::INTERRUPTED, true);
            store.backlog.ending.insert(index);
        }
    }

    /// Schedules those woken by handles, signals and a world skip: for this pass if one is in progress.
    pub(super) fn apply_wakes(&self, in_pass: bool) {
        let store = &mut *self.store.borrow_mut();
        if !store.backlog.woken.is_empty() {
            let mut woken = std::mem::take(&mut store.backlog.woken);
            woken.drain(|index| store.wake(index, in_pass));
            store.backlog.woken = woken;
        }
        if store.scene.needs_review() {
            store.review_scene(in_pass);
        }
    }

    /// Applies changes of pause and scale to the whole of this frame. A coroutine that has already run in it gets
    /// its change with the next.
    pub(super) fn apply_retimes(&self) {
        let (store, mut next) = (&mut *self.store.borrow_mut(), 0);
        while let Some(index) = store.backlog.retiming.first_from(next) {
            if !store.queue.ran_early.contains(index) {
                store.backlog.retiming.remove(index);
                self.retime(store, index);
            }
            next = index + 1;
        }
    }

    /// Gives a coroutine the rate that it should have, for the whole of this frame.
    pub(super) fn retime(&self, store: &mut Store, index: usize) {
        let since = self.clock.previous(store.table.slots[index].is_unpausable());
        store.retime(index, since, store.table.cell(index).rate());
    }

    /// Interrupts `cell`. If it is running here with no interrupt kept, it takes a `share`, and this returns true.
    pub(crate) fn interrupt(&self, cell: &Arc<TaskCell>, share: &Handler) -> bool {
        let mut store = self.store.borrow_mut();
        let Some(index) = store.table.find(cell) else {
            cell.request(State::INTERRUPT);
            return false;
        };
        store.backlog.interrupted.insert(index);
        self.inbox.raise();
        let takes_share = cell.is_running() && !store.table.extra(index).is_some_and(|extra| extra.interrupt_pending);
        takes_share.then(|| store.cleanups.handlers.push(index, share.clone())).is_some()
    }

    pub(crate) fn stop_all(&self) {
        let Store { table, backlog, .. } = &mut *self.store.borrow_mut();
        let stopped = table.cells_from(0).filter(|cell| cell.claim(Status::Stopped));
        stopped.for_each(|cell| backlog.ending.insert(cell.index()));
        self.inbox.raise();
    }

    pub(crate) fn stop_named(&self, name: &str) {
        let Store { table, backlog, names, .. } = &mut *self.store.borrow_mut();
        let stopped = names.find(name).filter(|&index| table.cell(index).claim(Status::Stopped));
        stopped.for_each(|index| backlog.ending.insert(index));
        self.inbox.raise();
    }
}

fn cancel_skips(store: &mut Store, index: usize, is_resuming: bool) {
    let extra = store.table.extra_for_slow_path(index);
    (extra.skip_requested, extra.cancel_requested) = (false, true);
    if is_resuming {
        ambient::with(|ambient| ambient.cancels_skips.set(true));
    }
    store.scene.cancel(index);
}
