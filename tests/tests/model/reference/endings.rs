//! The rules for endings, cleanups and handlers.

use super::state::{Cleanup, Handler, Life, Model, Panic, Task};
use super::thread::{Sender, Thread};
use crate::program::{Action, Returned, TaskId};
use skipbeat::Status;
use std::mem;
use std::rc::Weak;

impl<'p> Model<'p> {
    pub(super) fn defer(&mut self, actions: &'p [Action], task: TaskId, entity: Option<Life>) -> usize {
        self.cleanups.push(Cleanup { task, entity, actions: Some(actions) });
        self.cleanups.len() - 1
    }

    pub(super) fn stop(&mut self, task: TaskId) {
        if self.is_running(task) {
            self.tasks[task].status = Status::Stopped;
            // One that never started has nothing to clean up.
            if !self.alive.contains(&task) {
                self.announce_ending(task);
            }
        }
    }

    pub(super) fn stop_where(&mut self, is_target: impl Fn(&Task<'p>) -> bool) {
        for task in self.alive.clone() {
            if is_target(&self.tasks[task]) {
                self.stop(task);
            }
        }
    }

    pub(super) fn interrupt_together(&mut self, mut targets: Vec<TaskId>, actions: &'p [Action]) {
        targets.iter().for_each(|&task| self.tasks[task].interrupt_asked = true);
        targets.retain(|&task| self.is_running(task) && self.alive.contains(&task) && !self.tasks[task].interrupt_kept);
        if !targets.is_empty() {
            self.handlers.push(Handler { targets, actions });
        }
    }

    pub(super) fn land_interrupts(&mut self) {
        for &id in &self.alive {
            let task = &mut self.tasks[id];
            let can_land = task.interrupt_asked && task.status == Status::Running && self.resuming != Some(id);
            if can_land && !task.body.waits().uninterruptible {
                task.status = Status::Interrupted;
            }
            task.interrupt_kept = task.interrupt_asked;
        }
    }

    /// Does all that is due: ends coroutines, runs cleanups and handlers, and then does what those set off.
    pub(super) fn settle(&mut self) {
        loop {
            self.land_interrupts();
            let ended = self.stop_children_and_list_the_ended();
            if ended.is_empty() && self.due_cleanups.is_empty() {
                return;
            }
            for &task in &ended {
                self.tasks[task].body = Thread::default();
                self.due_cleanups.extend((0..self.cleanups.len()).filter(|&index| self.cleanups[index].task == task));
            }
            let mut due = mem::take(&mut self.due_cleanups);
            due.sort_unstable();
            for index in due.into_iter().rev() {
                let exists = self.cleanups[index].entity.is_none_or(|entity| self.exists(entity));
                if let Some(actions) = self.cleanups[index].actions.take().filter(|_| exists) {
                    self.run_contained(actions, Some(self.cleanups[index].task));
                }
            }
            self.run_handlers(&ended);
            ended.into_iter().for_each(|task| self.announce_ending(task));
        }
    }

    /// The coroutine that is being resumed is left out: it runs on to its next wait.
    fn stop_children_and_list_the_ended(&mut self) -> Vec<TaskId> {
        let mut ended = Vec::new();
        // A starter comes before those that it started, so one sweep reaches all its descendants.
        for &id in &self.alive {
            // One that runs on may still detach what it starts on the way.
            let starter =
                self.tasks[id].starter.filter(|&starter| !(self.running_on && self.resuming == Some(starter)));
            let starter = starter.map(|starter| &self.tasks[starter]);
            let abandoned =
                starter.is_some_and(|starter| matches!(starter.status, Status::Stopped | Status::Interrupted));
            let task = &mut self.tasks[id];
            if abandoned && task.status == Status::Running {
                task.status = Status::Stopped;
            }
            if task.status != Status::Running && !task.cleaned_up && self.resuming != Some(id) {
                ended.push(id);
            }
        }
        self.running_on = self.resuming.is_some_and(|task| !self.is_running(task));
        ended
    }

    fn run_handlers(&mut self, ended: &[TaskId]) {
        for handler in mem::take(&mut self.handlers) {
            if !handler.targets.iter().all(|task| self.tasks[*task].cleaned_up || ended.contains(task)) {
                self.handlers.push(handler);
            } else if handler.targets.iter().all(|&task| self.tasks[task].status == Status::Interrupted) {
                self.run_contained(handler.actions, None);
            }
        }
    }

    pub(super) fn run_contained(&mut self, actions: &'p [Action], task: Option<TaskId>) {
        self.cleaning = true;
        if let Err(Panic) = actions.iter().try_for_each(|action| self.act(action, task)) {
            self.trace.problems += 1;
        }
        self.cleaning = false;
    }

    fn announce_ending(&mut self, task: TaskId) {
        self.tasks[task].cleaned_up = true;
        self.send(Sender::Ending(task), 0);
    }

    /// Reports the errors that nobody has read or is waiting for.
    pub(super) fn report_errors(&mut self) {
        for id in 0..self.tasks.len() {
            let mut mailboxes = self.mailboxes.iter().filter_map(Weak::upgrade);
            if self.tasks[id].error_is_unread && !mailboxes.any(|mailbox| mailbox.from == Sender::Ending(id)) {
                self.tasks[id].error_is_unread = false;
                self.trace.problems += 1;
            }
        }
    }

    /// Keeps or drops the value that a body has just returned.
    pub(super) fn take_value(&mut self, id: TaskId, returned: &'p Returned) {
        match self.tasks[id].holds_value && self.tasks[id].status == Status::Finished {
            true => self.tasks[id].value = Some(&returned.on_drop),
            false => self.run_contained(&returned.on_drop, None),
        }
    }

    pub(super) fn forget_all(&mut self) {
        self.stop_where(|_| true);
        let abandoned_beats = self.abandoned_beats.get();
        for task in mem::take(&mut self.alive) {
            (self.tasks[task].body, self.tasks[task].cleaned_up) = (Thread::default(), true);
        }
        self.abandoned_beats.set(abandoned_beats);
        self.cleanups.iter_mut().for_each(|cleanup| cleanup.actions = None);
        self.handlers.clear();
    }

    pub(super) fn shut_down(&mut self) {
        while self.alive.iter().any(|&task| !self.tasks[task].cleaned_up) {
            self.stop_where(|_| true);
            self.settle();
        }
        self.report_errors();
    }
}
