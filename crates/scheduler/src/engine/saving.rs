//! What a save or a load asks of the engine between frames, besides its state.

use super::parts::{NOBODY, SlotMarks};
use super::state::Engine;
use crate::resume::reporting::with_report;
use crate::resume::{Report, ambient};
use crate::task::{self, Problem, ProblemKind, State, TaskCell};
use crate::time::Now;
use std::any::Any;
use std::panic;
use std::rc::Rc;
use std::sync::Arc;

impl Engine {
    pub(crate) fn extension<T: Default + 'static>(&self) -> Rc<T> {
        let known = self.extensions.borrow().iter().find(|known| known.is::<T>()).cloned();
        known.and_then(|known| known.downcast().ok()).unwrap_or_else(|| {
            let new = Rc::new(T::default());
            self.extensions.borrow_mut().push(Rc::clone(&new) as Rc<dyn Any>);
            new
        })
    }

    /// Polls a body on its own clock, and runs no cleanup. With `reschedule`, it then waits for what it reported.
    pub(crate) fn visit(&self, cell: &TaskCell, reschedule: bool) {
        let store = self.store.borrow();
        let Some(index) = store.table.find(cell) else { return };
        let chunk = store.table.slots.chunk(index / 64);
        let slot = &chunk.slots[index % 64];
        let (mut skip, interrupt_pending) =
            store.table.extra(index).map(|extra| (extra.skip, extra.interrupt_pending)).unwrap_or_default();
        let Some(mut body) = slot.body.take() else { return };
        drop(store);

        let _silence = self.beat_log.turn_off();
        self.begin_resume(index);
        let mut now = Now { interrupt_pending, ..self.on_clock_of(ambient::now_or_outside(), &chunk, index % 64) };
        let polled = self.acting.hold(|| {
            // Making a body again does nothing, so it can stay marked as new.
            body = body.make();
            let polled =
                task::catch(|| self.with_waker(|cx| skip.poll(&mut now, cx.waker(), || body.as_mut().poll(cx))));
            slot.body.set(Some(body));
            polled
        });
        if let (Ok(Err(needs)), true) = (&polled, reschedule) {
            let is_paused = slot.is(SlotMarks::PAUSED);
            self.store.borrow_mut().queue.set_paused(index, slot, false);
            slot.set(SlotMarks::NEW, false);
            self.record_sealed(slot, *needs);
            self.store.borrow_mut().queue.set_paused(index, slot, is_paused);
        }
        with_report(Report::clear);
        self.relays.move_to(&mut Vec::new());
        self.acting.resuming.set(NOBODY);
        match polled {
            Ok(Err(_)) => {}
            Ok(Ok(())) => panic!("a body must stay pending when it is visited"),
            Err(message) => panic::resume_unwind(Box::new(message)),
        }
    }

    /// Has it resumed in the next update pass.
    pub(crate) fn resume_later(&self, cell: &TaskCell) {
        let mut store = self.store.borrow_mut();
        store.table.find(cell).into_iter().for_each(|index| store.resume_later(index));
    }

    /// Makes `starter` that of `child`, if both are here and the child's own is not.
    pub(crate) fn give_starter(&self, child: &TaskCell, starter: &TaskCell) {
        let table = &mut self.store.borrow_mut().table;
        let is_orphan = |&child: &usize| table.starter(child).is_none_or(|old| table.find(old).is_none());
        if let Some((child, starter)) = table.find(child).filter(is_orphan).zip(table.find(starter)) {
            table.set_starter(child, starter, true);
        }
    }

    pub(crate) fn is_cleaning(&self) -> bool {
        self.acting.cleaning.get() != NOBODY
    }

    pub(crate) fn keeps_interrupt(&self, cell: &TaskCell) -> bool {
        let table = &self.store.borrow().table;
        table.find(cell).and_then(|index| table.extra(index)).is_some_and(|extra| extra.interrupt_pending)
    }

    pub(crate) fn has_handler(&self, cell: &TaskCell) -> bool {
        let store = self.store.borrow();
        store.table.find(cell).is_some_and(|index| !store.cleanups.handlers.is_empty_at(index))
    }

    pub(crate) fn holds_error(&self, cell: &Arc<TaskCell>) -> bool {
        !cell.has(State::COLLECTED) && self.problems.has_error_of(cell)
    }

    pub(crate) fn hold_error(&self, cell: &Arc<TaskCell>) {
        if let Some(error) = cell.read(|notes| notes.error.clone()) {
            self.problems.push(Problem::new(ProblemKind::Error, error.to_string(), cell), Some(Arc::clone(cell)));
        }
    }

    /// [`forget`](Self::forget) for one. If it has been stopped, so are its children.
    pub(crate) fn forget_one(&self, cell: &Arc<TaskCell>) {
        if self.holds_error(cell) {
            cell.mark(State::COLLECTED);
        }
        let store = self.store.borrow();
        let extra = store.table.find(cell).filter(|_| !cell.is_running()).and_then(|index| store.table.extra(index));
        let children = extra.into_iter().flat_map(|extra| extra.children.iter());
        children.filter(|child| !child.has(State::DETACHED)).for_each(TaskCell::stop);
        drop(store);
        self.forget(vec![Arc::clone(cell)]);
    }
}
