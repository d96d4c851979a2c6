//! The rules for a world skip. The scene is worked out afresh whenever it is asked for.

use super::state::{Model, WorldSkip};
use super::thread::{Sender, Thread};
use crate::program::{Step, TaskId};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Time,
    /// A condition or a signal.
    Game,
    Prompt,
    Choice,
    Load,
    Coroutine(TaskId),
    Never,
}

/// One pending wait, outside any trigger.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    kind: Kind,
    in_background: bool,
    unskippable: bool,
    races_time: bool,
}

impl Leaf {
    fn awaited(&self) -> Option<TaskId> {
        if let Kind::Coroutine(task) = self.kind { Some(task) } else { None }
    }

    fn is_choice(&self) -> bool {
        self.kind == Kind::Choice || self.unskippable
    }

    fn is_slow(&self) -> bool {
        !self.in_background && (self.is_choice() || matches!(self.kind, Kind::Load | Kind::Coroutine(_)))
    }
}

fn has_time(leaves: &[Leaf]) -> bool {
    leaves.iter().any(|leaf| leaf.kind == Kind::Time && !leaf.in_background)
}

/// Marks them all as racing time, if one rival is slow and another waits for time.
fn race(rivals: Vec<Vec<Leaf>>) -> Vec<Leaf> {
    let limits =
        |slow: usize, timed: usize| slow != timed && rivals[slow].iter().any(Leaf::is_slow) && has_time(&rivals[timed]);
    let is_limited = (0..rivals.len()).any(|slow| (0..rivals.len()).any(|timed| limits(slow, timed)));
    rivals.iter().flatten().map(|leaf| Leaf { races_time: leaf.races_time || is_limited, ..*leaf }).collect()
}

/// With `stalled`, no game time passes for the block.
fn leaves(thread: &Thread<'_>, stalled: bool) -> Vec<Leaf> {
    let Some(current) = &thread.current else { return Vec::new() };
    let one = |kind| vec![Leaf { kind, in_background: false, unskippable: false, races_time: false }];
    let timer =
        |length: &Duration, stalled| one(if *length == Duration::MAX || stalled { Kind::Never } else { Kind::Time });
    let part = |index: usize| leaves(&current.parts[index], stalled);
    let parts = || (0..current.parts.len()).map(part);
    let marked = |leaves: Vec<Leaf>, mark: fn(Leaf) -> Leaf| Vec::from_iter(leaves.into_iter().map(mark));
    match current.step {
        Step::Frames(_) | Step::FixedUpdate | Step::EndOfFrame => one(Kind::Time),
        Step::Seconds(length) => timer(length, stalled),
        Step::RealSeconds(length) => timer(length, false),
        Step::Tick(_) | Step::Tween(_) => timer(&Duration::ZERO, stalled),
        Step::Interval { period, .. } if current.parts[0].done => timer(period, stalled),
        Step::UntilFlag(_) => one(Kind::Game),
        Step::Receive { .. } if current.parts[0].done => one(Kind::Game),
        Step::Prompt(_) => one(Kind::Prompt),
        Step::Pressed(_) => one(Kind::Choice),
        Step::Load(_) => one(Kind::Load),
        Step::Await(_) => match current.mailbox.as_ref().expect("it subscribed").from {
            Sender::Ending(task) => one(Kind::Coroutine(task)),
            Sender::Signal(_) => unreachable!(),
        },
        Step::Race(_) => race(parts().collect()),
        Step::Timeout(limit, _) => race(vec![part(0), timer(limit, stalled)]),
        Step::Scope { .. } => [part(0), marked(part(1), |leaf| Leaf { in_background: true, ..leaf })].concat(),
        Step::Interruptible { .. } if has_time(&part(0)) && part(1).iter().any(Leaf::is_slow) => {
            marked(part(1), |leaf| Leaf { races_time: true, ..leaf })
        }
        Step::Skippable { .. } if current.on => leaves(&current.parts[1], false),
        Step::Interruptible { .. } | Step::Skippable { .. } => part(1),
        Step::Unskippable(_) => marked(part(0), |leaf| Leaf { unskippable: true, ..leaf }),
        Step::OnClock(..) if current.seen_paused => one(Kind::Never),
        Step::OnClock(..) => leaves(&current.parts[0], stalled || current.clock.scale == 0.0),
        Step::Scaled(scale, _) => leaves(&current.parts[0], stalled || *scale == 0.0),
        Step::Unscaled(_) => leaves(&current.parts[0], false),
        _ => parts().flatten().collect(),
    }
}

impl Model<'_> {
    fn leaves(&self, task: TaskId) -> Vec<Leaf> {
        leaves(&self.tasks[task].body, false)
    }

    fn is_alive(&self, task: TaskId) -> bool {
        self.alive.contains(&task) && !self.tasks[task].cleaned_up
    }

    /// `found`, those that they await through the leaves to `follow`, and so on.
    pub(super) fn with_awaited(&self, mut found: Vec<TaskId>, follow: impl Fn(&Leaf) -> bool) -> Vec<TaskId> {
        found.retain(|&task| self.is_alive(task));
        let mut next = 0;
        while let Some(&task) = found.get(next) {
            for awaited in self.leaves(task).iter().filter(|leaf| follow(leaf)).filter_map(Leaf::awaited) {
                if self.is_alive(awaited) && !found.contains(&awaited) {
                    found.push(awaited);
                }
            }
            next += 1;
        }
        found
    }

    pub(super) fn is_at_choice(&self, scene: &[TaskId]) -> bool {
        scene.iter().any(|&task| self.tasks[task].body.waits().unskippable)
    }

    /// The scheduler knows nothing yet of a skip that was asked of a component before it was found.
    pub(super) fn cancel_world_skip(&mut self) {
        self.world_skip.targets.clear();
        self.world_skip.asked.retain(|task| !self.alive.contains(task));
    }

    pub(super) fn cancel_skip(&mut self, task: TaskId) {
        (self.tasks[task].skip_asked, self.tasks[task].cancel_asked) = (false, true);
        self.cancelling |= self.resuming == Some(task);
        self.world_skip.asked.retain(|&asked| asked != task);
        self.world_skip.targets.retain(|&target| target != task);
    }

    /// Begins the skips that were asked for, ends the skip at a choice, and lets new members pass their prompts.
    pub(super) fn review_scene(&mut self) {
        if self.is_at_choice(&self.with_awaited(self.world_skip.targets.clone(), |_| true)) {
            self.world_skip.targets.clear();
        }
        for task in std::mem::take(&mut self.world_skip.asked) {
            if self.is_running(task) && !self.is_alive(task) {
                self.world_skip.asked.push(task);
            } else if self.is_running(task) && !self.is_at_choice(&self.with_awaited(vec![task], |_| true)) {
                self.world_skip.targets.push(task);
            }
        }
        let scene = self.with_awaited(self.world_skip.targets.clone(), |_| true);
        for &task in &scene {
            if !self.world_skip.members.contains(&task) && self.tasks[task].body.waits().prompt {
                self.wake(task);
            }
        }
        self.world_skip.members = scene;
    }

    pub(super) fn is_skipping_world(&mut self) -> bool {
        self.land_interrupts();
        self.review_scene();
        self.world_skip.targets.iter().any(|&task| self.is_running(task))
    }

    /// Whether game time will pass for it in the next frame.
    fn has_time(&self, task: TaskId) -> bool {
        self.takes_presses(task) && self.setting(task).scale * self.global().scale > 0.0
    }

    fn races_time(&self, task: TaskId, is_slow: impl Fn(&Leaf) -> bool) -> bool {
        let raced = Vec::from_iter(self.leaves(task).into_iter().filter(|leaf| leaf.races_time));
        let awaited = self.with_awaited(raced.iter().filter_map(Leaf::awaited).collect(), |leaf| !leaf.in_background);
        let theirs = awaited.into_iter().flat_map(|task| self.leaves(task)).filter(|leaf| !leaf.in_background);
        raced.iter().copied().chain(theirs).any(|leaf| is_slow(&leaf))
    }

    pub(super) fn next_is_virtual(&mut self) -> bool {
        let moves = |this: &Self, task: TaskId| {
            let moves = |leaf: &Leaf| match leaf.kind {
                Kind::Time | Kind::Game | Kind::Prompt => true,
                Kind::Coroutine(awaited) => !this.is_alive(awaited) || !this.is_running(awaited),
                Kind::Choice | Kind::Load | Kind::Never => false,
            };
            let is_new = this.tasks[task].last_ran_in_frame.is_none();
            this.has_time(task) && (is_new || this.leaves(task).iter().any(|leaf| !leaf.in_background && moves(leaf)))
        };
        if !self.is_skipping_world() {
            return false;
        }
        let WorldSkip { targets, members, .. } = &self.world_skip;
        let would_expire =
            |&task: &TaskId| self.has_time(task) && self.races_time(task, |leaf| leaf.kind == Kind::Load);
        let targets = targets.iter().copied().filter(|&task| self.has_time(task)).collect();
        let offers = !members.iter().any(would_expire)
            && self.with_awaited(targets, |leaf| !leaf.in_background).into_iter().any(|task| moves(self, task));
        // The library may take a timer at scale 0 for a time limit, and the rules let it: that only costs real frames.
        let may_race = |task: TaskId| self.leaves(task).iter().any(Leaf::is_slow);
        if offers && members.iter().any(|&task| self.tasks[task].body.waits().at_scale_zero && may_race(task)) {
            self.stop_comparing();
        }
        offers
    }

    /// Those for whom a load or a choice would expire unseen lose the rest of this run of virtual frames.
    pub(super) fn choose_who_sits_out(&mut self, is_part_of_skip: bool) {
        if !is_part_of_skip {
            return self.world_skip.sitting_out.clear();
        }
        let is_slow = |leaf: &Leaf| leaf.kind == Kind::Load || leaf.is_choice();
        let is_stalled = |&task: &TaskId| self.tasks[task].body.waits().at_scale_zero;
        let may_expire = |leaf: &Leaf| is_slow(leaf) || leaf.awaited().is_some();
        if self.alive.iter().any(|task| is_stalled(task) && self.leaves(*task).iter().any(may_expire)) {
            self.stop_comparing();
        }
        let sits_out = |task: &&TaskId| self.races_time(**task, is_slow);
        let more = Vec::from_iter(self.alive.iter().filter(sits_out).copied());
        self.world_skip.sitting_out.extend(more);
    }
}
