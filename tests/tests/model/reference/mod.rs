//! The rules of `docs/rules.md`, run in the plainest way: every update pass resumes every coroutine, every wait
//! counts its own time, and every question is answered by looking at everything.
//!
//! It calls no code of the library. Where the rules leave an order open, it has the library's. This file
//! has the frames and passes.

mod actions;
mod beats;
mod body;
mod endings;
mod entities;
pub(crate) mod input;
mod skip;
mod state;
mod thread;
mod timed;
mod world_skip;

use crate::program::{Case, Frame, GROUPS, Hold, KEYS, TaskId};
use crate::trace::{Event, Line, Pass};
use input::Edge;
use skipbeat::Status;
use state::{Model, Now, Panic, Task, take_fixed_steps};
use std::mem;
use std::rc::Weak;
use std::time::Duration;
use thread::{Delta, Place, Setting};

/// Returns the trace, and whether that is of the whole case: it ends at a place that the reference leaves out.
pub(crate) fn run(case: &Case) -> (Vec<Line>, bool) {
    run_frames(case, usize::MAX)
}

fn run_frames(case: &Case, count: usize) -> (Vec<Line>, bool) {
    let mut model = Model { settings: case.settings, between_frames: true, ..Model::default() };
    model.groups = [(); GROUPS].map(|()| model.new_owner());
    case.frames.iter().take(count).for_each(|frame| model.frame(frame));
    model.shut_down();
    model.take_stock();
    let mut lines = model.trace.lines;
    lines.truncate(model.compared_lines.unwrap_or(usize::MAX));
    match &case.nested {
        // Neither game can tell that the other is there.
        Some(nested) if model.compared_lines.is_none() => {
            let (nested_lines, is_whole) = run_frames(nested, model.nested_frames);
            ([lines, nested_lines].concat(), is_whole)
        }
        _ => (lines, model.compared_lines.is_none()),
    }
}

impl<'p> Model<'p> {
    fn frame(&mut self, frame: &'p Frame) {
        let is_virtual = frame.may_be_virtual && self.next_is_virtual();
        self.world_skip.unseen &= !frame.may_be_virtual;
        self.world_skip.unseen |= is_virtual;
        let is_drawn = frame.asks_for_length && !is_virtual && self.next_is_virtual();
        if is_drawn {
            self.trace.add(None, Event::DrawnFrame);
        }
        self.host_acts(frame.acts_before(is_virtual));
        if is_virtual {
            self.trace.add(None, Event::VirtualFrame);
        } else if !self.world_skip.unseen {
            for key in KEYS.into_iter().filter(|&key| self.input.unowned.contains(&(key, Edge::Down))) {
                self.trace.add(None, Event::UnownedPress(key));
            }
        }
        (self.world_skip.unseen, self.between_frames) = (is_virtual, false);
        for _ in 0..self.begin_frame(frame.elapsed, is_virtual || is_drawn) {
            self.trace.pass = Pass::Fixed;
            self.fire_input_interrupts();
            self.pass(Pass::Fixed);
        }
        self.host_acts(&frame.before_update);

        self.trace.pass = Pass::Update;
        self.read_timing_components();
        self.fire_input_interrupts();
        self.settle();
        self.review_scene();
        self.find_components();
        self.pass(Pass::Update);
        self.host_acts(&frame.after_update);

        self.trace.pass = Pass::EndOfFrame;
        self.pass(Pass::EndOfFrame);
        self.read_timing_components();
        self.listen_for_input_interrupts();
        if !is_virtual {
            let mut input = mem::take(&mut self.input);
            input.end_frame(&|place| self.is_listening(place));
            self.input = input;
        }
        self.between_frames = true;
        self.report_errors();
        self.trace.pass = Pass::Between;
        self.publish_beats();
        self.take_stock();
    }

    /// Returns the number of fixed passes.
    fn begin_frame(&mut self, elapsed: Duration, is_part_of_skip: bool) -> u32 {
        let elapsed = if is_part_of_skip { self.settings.skip_frame } else { elapsed };
        self.trace.frame += 1;
        self.delta = Delta { game: elapsed, real: elapsed }.scaled(self.global().scale);
        self.delta.game = self.delta.game.min(self.settings.frame_cap);
        (self.all_paused, self.before_update) = (self.global().is_paused(), true);
        self.land_interrupts();
        self.read_timing_components();
        self.choose_who_sits_out(is_part_of_skip);
        self.put_settings_in_force();
        for &task in &self.alive {
            self.tasks[task].body.read_clocks(&|clock| self.clocks.get(&(task, clock)).copied().unwrap_or_default());
        }
        let fixed_passes = take_fixed_steps(&mut self.fixed_rest, self.delta.game, self.settings.fixed_step);
        self.trace.add(None, Event::FixedPasses(fixed_passes));
        fixed_passes
    }

    fn put_settings_in_force(&mut self) {
        for task in self.alive.clone() {
            if self.tasks[task].last_ran_in_frame != Some(self.trace.frame) {
                self.tasks[task].in_force = self.setting(task);
            }
        }
    }

    fn pass(&mut self, pass: Pass) {
        self.settle();
        if pass == Pass::Update {
            self.put_settings_in_force();
            self.before_update = false;
        }
        for task in self.alive.clone() {
            if self.can_run(task) {
                let task = &mut self.tasks[task];
                if pass == Pass::Update {
                    task.body.age(self.delta.scaled(task.in_force.scale));
                }
                task.ready = match pass {
                    Pass::Fixed => task.body.waits().fixed_pass,
                    Pass::EndOfFrame => task.body.waits().end_of_frame,
                    _ => true,
                };
            }
        }
        self.resume_the_ready(pass);
    }

    /// Goes round the coroutines in start order until none is ready.
    fn resume_the_ready(&mut self, pass: Pass) {
        self.passes += 1;
        let pass_number = self.passes;
        self.review_scene();
        self.sweep = Some(pass);
        while self.alive.iter().any(|&task| self.tasks[task].ready) {
            let mut position = 0;
            while let Some(&task) = self.alive.get(position) {
                if mem::take(&mut self.tasks[task].ready) && !self.tasks[task].cleaned_up {
                    self.resume(task, pass, pass_number);
                }
                position += 1;
            }
        }
        self.sweep = None;
        self.alive.retain(|&task| !self.tasks[task].cleaned_up);
    }

    fn resume(&mut self, id: TaskId, pass: Pass, pass_number: u64) {
        let in_scene = self.world_skip.members.contains(&id);
        let task = &mut self.tasks[id];
        let game = if pass == Pass::Fixed { self.settings.fixed_step } else { self.delta.game };
        let now = Now {
            task: id,
            pass,
            pass_number,
            before_update: self.before_update,
            delta: Delta { game, ..self.delta }.scaled(task.in_force.scale),
            fixed_rest: self.fixed_rest,
            skipping: in_scene,
            muted: mem::take(&mut task.starts_muted),
            without_drift: false,
            interrupt_kept: task.interrupt_asked,
        };
        let mut body = mem::take(&mut task.body);
        self.cancelling = mem::take(&mut task.cancel_asked) && (task.skip_is_on || body.waits().skipping);
        let mut skip_is_on = task.skip_is_on | (mem::take(&mut task.skip_asked) && !body.waits().unskippable);
        task.skip_is_on = skip_is_on;
        self.resuming = Some(id);
        let done = self.run_or_skip(&mut body, &mut skip_is_on, now);
        (self.resuming, self.running_on, self.cancelling, self.reached_goal) = (None, false, false, false);

        self.tasks[id].body = body;
        if in_scene && done.is_ok() && self.is_at_choice(&self.with_awaited(vec![id], |_| true)) {
            self.world_skip.targets.clear();
        }
        let task = &mut self.tasks[id];
        (task.skip_is_on, task.last_ran_in_frame) = (skip_is_on, Some(self.trace.frame));
        self.trace.problems += usize::from(done.is_err());
        let (spawn, was_running) = (task.spawn, task.status == Status::Running);
        let failed = task.body.failed && spawn.fallible;
        let has_error = matches!(done, Ok(true)) && failed && was_running;
        task.error_is_unread = has_error && !task.interrupt_asked;
        self.trace.problems += usize::from(has_error && task.interrupt_asked);
        task.status = match done {
            _ if task.status != Status::Running => task.status,
            Ok(false) => Status::Running,
            Ok(true) if task.interrupt_asked => Status::Interrupted,
            Ok(true) if failed => Status::Failed,
            Ok(true) => Status::Finished,
            Err(Panic) => Status::Panicked,
        };
        if let Some(returned) = spawn.returns.as_ref().filter(|_| matches!(done, Ok(true)) && !failed) {
            self.take_value(id, returned);
        }
        self.settle();
        self.review_scene();
    }

    fn take_stock(&mut self) {
        self.trace.pass = Pass::Between;
        let alive = self.alive.iter().filter(|&&task| !self.tasks[task].cleaned_up).count();
        let skipping_world = self.is_skipping_world();
        self.trace.take_stock(self.tasks.iter().map(|task| task.status), alive, skipping_world);
    }

    fn stop_comparing(&mut self) {
        self.compared_lines.get_or_insert(self.trace.lines.len());
    }

    fn is_running(&self, task: TaskId) -> bool {
        self.tasks[task].status == Status::Running
    }

    fn can_run(&self, task: TaskId) -> bool {
        let (sits_out, task) = (self.world_skip.sitting_out.contains(&task), &self.tasks[task]);
        !sits_out && !task.in_force.is_paused() && (task.unpausable || !self.all_paused)
    }

    /// A coroutine's own setting with its owner's, whether or not that is in force yet.
    fn setting(&self, task: TaskId) -> Setting {
        let Task { setting, owner, .. } = self.tasks[task];
        let owner = owner.map(|owner| self.owners[owner].setting).unwrap_or_default();
        Setting { pauses: setting.pauses + owner.pauses, scale: setting.scale * owner.scale }
    }

    /// The global setting with its guards.
    fn global(&self) -> Setting {
        let holds = self.guards.iter().filter_map(Weak::upgrade).map(|hold| *hold).chain(self.hosts_guard);
        holds.fold(self.global, |setting, hold| match hold {
            Hold::Pause => Setting { pauses: setting.pauses + 1, ..setting },
            Hold::Scale(scale) => Setting { scale: setting.scale * scale, ..setting },
        })
    }

    fn clock(&self, task: TaskId, clock: u32) -> Setting {
        self.clocks.get(&(task, clock)).copied().unwrap_or_default()
    }

    fn takes_presses(&self, task: TaskId) -> bool {
        let paused = self.setting(task).is_paused() || self.global().is_paused() && !self.tasks[task].unpausable;
        self.is_running(task) && !paused
    }

    fn is_listening(&self, place: &Place) -> bool {
        match place {
            Place::Wait(task, clocks) => {
                self.takes_presses(*task) && clocks.iter().all(|&clock| !self.clock(*task, clock).is_paused())
            }
            Place::Component(targets) => targets.borrow().iter().any(|&task| self.takes_presses(task)),
        }
    }
}
