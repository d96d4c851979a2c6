//! The rules for starting, waking and controlling coroutines.

use super::input::Edge;
use super::state::{Model, Owner, Panic, Task};
use super::thread::{Mailbox, Sender, Setting, Thread};
use crate::program::{Action, GUARDS, Hold, HostAction, Skip, Spawn, TaskId};
use crate::trace::{Event, Pass};
use skipbeat::Status;
use skipbeat_input::Key;
use std::mem;
use std::rc::{Rc, Weak};

impl<'p> Model<'p> {
    pub(super) fn host_acts(&mut self, actions: impl IntoIterator<Item = &'p HostAction>) {
        self.trace.pass = Pass::Between;
        for action in actions {
            match action {
                HostAction::Do(Action::Start(spawn)) => self.start_for_host(spawn),
                HostAction::Do(action) => _ = self.act(action, None),
                HostAction::InterruptTogether(targets, handler) => {
                    let targets = targets.iter().filter_map(|target| target.among(self.tasks.len(), None));
                    self.interrupt_together(targets.collect(), handler);
                }
                HostAction::Press(key) => self.report_key(*key, Edge::Down),
                HostAction::Release(key) => self.report_key(*key, Edge::Up),
                HostAction::Guard(hold) => self.hosts_guard = *hold,
                HostAction::Flush => {
                    self.settle();
                    self.report_errors();
                }
                HostAction::ForgetAll => self.forget_all(),
                HostAction::ShrinkToFit => {}
                HostAction::LoseWorld => self.lose_world(),
            }
        }
    }

    fn report_key(&mut self, key: Key, edge: Edge) {
        let mut input = mem::take(&mut self.input);
        input.report(key, edge, &|place| self.is_listening(place));
        self.input = input;
    }

    /// What a body's actions set off is done when their loan ends.
    pub(super) fn loan(&mut self, actions: &'p [Action], task: TaskId) -> Result<(), Panic> {
        actions.iter().try_for_each(|action| self.act(action, Some(task)))?;
        self.settle();
        Ok(())
    }

    pub(super) fn act(&mut self, action: &'p Action, me: Option<TaskId>) -> Result<(), Panic> {
        match action {
            Action::Mark(label) => self.trace.add(me, Event::Mark(*label)),
            Action::Panic => return Err(Panic),
            Action::SetFlag(flag, value) => self.flags[*flag] = *value,
            Action::Send(signal, value) => self.send(Sender::Signal(*signal), *value),
            Action::Start(spawn) => self.start_for(me.expect("handlers start nothing"), spawn),
            Action::Stop(target)
            | Action::Interrupt(target)
            | Action::Skip(target)
            | Action::SkipWorld(target)
            | Action::SkipTo(target, ..)
            | Action::CancelSkip(target)
            | Action::Detach(target)
            | Action::DropValue(target)
            | Action::ChangeHandle(target, _) => {
                let Some(task) = target.among(self.tasks.len(), me) else { return Ok(()) };
                match action {
                    Action::Stop(_) => self.stop(task),
                    Action::Interrupt(_) => self.tasks[task].interrupt_asked = true,
                    Action::Detach(_) => self.tasks[task].starter = None,
                    Action::ChangeHandle(_, change) => self.tasks[task].setting.change(*change),
                    Action::SkipWorld(_) => self.ask_to_skip(task, Skip::World, None),
                    Action::SkipTo(_, Skip::World, name) => self.ask_to_skip(task, Skip::World, Some(name)),
                    Action::CancelSkip(_) => self.cancel_skip(task),
                    Action::DropValue(_) if self.starting == Some(task) => {}
                    Action::DropValue(_) => self.drop_value(task)?,
                    _ => {
                        let goal = if let Action::SkipTo(.., name) = action { Some(*name) } else { None };
                        self.ask_to_skip(task, Skip::Local, goal);
                        self.wake(task);
                    }
                }
            }
            Action::StopAll => self.stop_where(|_| true),
            Action::StopNamed(name) => self.stop_where(|task| task.name == Some(name)),
            Action::StopOwned => {
                let me = me.expect("only coroutines have owners");
                let owner = self.tasks[me].owner;
                self.stop(me);
                self.stop_where(|task| owner.is_some() && task.owner == owner);
            }
            Action::ChangeAll(change) => self.global.change(*change),
            Action::StopOwner(group) => {
                let owner = self.groups[*group];
                self.stop_where(|task| task.owner == Some(owner));
            }
            Action::DropOwner(group) => {
                self.drop_owner(self.groups[*group]);
                self.groups[*group] = self.new_owner();
            }
            Action::ChangeOwner(group, change) => self.owners[self.groups[*group]].setting.change(*change),
            Action::Edit(entity, edit) => self.edit(*entity, edit),
            Action::ClearWorld | Action::ReplaceWorld => self.clear_world(),
            Action::CancelWorldSkip => self.cancel_world_skip(),
            Action::StepNested => self.nested_frames += 1,
        }
        Ok(())
    }

    pub(super) fn bodys_guard(&mut self, hold: Hold) -> Option<Rc<Hold>> {
        self.guards.retain(|guard| guard.strong_count() > 0);
        let guard = Some(Rc::new(hold)).filter(|_| self.guards.len() < GUARDS)?;
        self.guards.push(Rc::downgrade(&guard));
        Some(guard)
    }

    pub(super) fn new_owner(&mut self) -> usize {
        self.owners.push(Owner::default());
        self.owners.len() - 1
    }

    pub(super) fn drop_owner(&mut self, owner: usize) {
        self.owners[owner].dropped = true;
        self.stop_where(|task| task.owner == Some(owner));
    }

    /// Makes a coroutine, which has yet to be started.
    pub(super) fn make(&mut self, spawn: &'p Spawn) -> TaskId {
        self.tasks.push(Task {
            body: Thread::new(&spawn.body),
            spawn,
            status: Status::Running,
            entity: None,
            holds_value: spawn.returns.as_ref().is_some_and(|returned| returned.is_kept),
            value: None,
            error_is_unread: false,
            name: spawn.name,
            owner: None,
            starter: None,
            unpausable: spawn.unpausable,
            setting: Setting::default(),
            in_force: Setting::default(),
            cleaned_up: false,
            interrupt_asked: false,
            interrupt_kept: false,
            skip_asked: false,
            skip_is_on: false,
            cancel_asked: false,
            goals: [None; 2],
            starts_muted: self.in_muted_block && !self.cancelling,
            ready: false,
            wakes: 0,
            last_ran_in_frame: None,
        });
        self.tasks.len() - 1
    }

    pub(super) fn start(&mut self, task: TaskId, owner: Option<usize>) {
        self.alive.push(task);
        self.tasks[task].owner = owner;
        self.tasks[task].in_force = self.setting(task);
        if owner.is_some_and(|owner| self.owners[owner].dropped) {
            self.stop(task);
        }
    }

    fn start_for_host(&mut self, spawn: &'p Spawn) {
        let owner = spawn.owner.map(|group| self.groups[group]);
        self.settle();
        let task = self.make(spawn);
        self.start(task, owner);
        self.tasks[task].ready = self.is_running(task) && self.can_run(task);
        // The host has the handle until the call returns, and the program only afterwards.
        let is_kept = mem::replace(&mut self.tasks[task].holds_value, true);
        self.starting = Some(task);
        self.resume_the_ready(Pass::Between);
        self.starting = None;
        if self.between_frames {
            self.report_errors();
        }
        if !is_kept {
            _ = self.drop_value(task);
        }
    }

    fn drop_value(&mut self, task: TaskId) -> Result<(), Panic> {
        self.tasks[task].holds_value = false;
        self.tasks[task].value.take().unwrap_or_default().iter().try_for_each(|action| self.act(action, None))
    }

    fn start_for(&mut self, starter: TaskId, spawn: &'p Spawn) {
        let Task { owner, unpausable, in_force, .. } = self.tasks[starter];
        let id = self.make(spawn);
        let task = &mut self.tasks[id];
        task.unpausable |= unpausable;
        task.starter = (!self.cleaning).then_some(starter);
        self.start(id, spawn.owner.map(|group| self.groups[group]).or(owner));
        // A pause of the owner that they share reaches both in the same frame.
        if spawn.owner.is_none() && !in_force.is_paused() {
            self.tasks[id].in_force.pauses = 0;
        }
        self.tasks[id].ready = self.sweep.is_some() && self.can_run(id);
    }

    pub(super) fn subscribe(&mut self, task: TaskId, from: Sender) -> Rc<Mailbox> {
        let mailbox = Rc::new(Mailbox { task, from, values: Default::default(), awaited: false.into() });
        self.mailboxes.push(Rc::downgrade(&mailbox));
        mailbox
    }

    pub(super) fn send(&mut self, from: Sender, value: u32) {
        let mailboxes = self.mailboxes.iter().filter_map(Weak::upgrade).filter(|mailbox| mailbox.from == from);
        for mailbox in mailboxes.collect::<Vec<_>>() {
            mailbox.values.borrow_mut().push_back(value);
            if mailbox.awaited.take() {
                self.tasks[mailbox.task].wakes += 1;
                self.wake(mailbox.task);
            }
        }
    }

    /// Outside a pass there is nothing to do, as the next update pass resumes everything.
    pub(super) fn wake(&mut self, task: TaskId) {
        if self.sweep.is_some_and(|pass| pass != Pass::Between) && self.alive.contains(&task) && self.can_run(task) {
            self.tasks[task].ready = true;
        }
    }
}
