//! The rules for beats, for skips that run to one, and for muting.

use super::state::{Model, Now};
use super::thread::OpenBeat;
use crate::program::{Name, Skip, TaskId};
use crate::trace::Event;
use skipbeat::BeatEventKind;
use std::rc::Rc;

impl Model<'_> {
    pub(super) fn ask_to_skip(&mut self, id: TaskId, skip: Skip, goal: Option<Name>) {
        let task = &mut self.tasks[id];
        task.goals[skip as usize] = goal;
        match skip {
            Skip::Local => (task.skip_asked, task.cancel_asked) = (true, false),
            Skip::World => self.world_skip.asked.push(id),
        }
    }

    pub(super) fn begin_beat(&mut self, name: Name, now: Now) -> OpenBeat {
        let (me, skip) = (now.task, &self.world_skip);
        let runs_here = |task: TaskId, skip: Skip| self.tasks[task].goals[skip as usize] == Some(name);
        let in_own_skip = self.tasks[me].skip_asked || self.tasks[me].skip_is_on && !self.cancelling;
        let scene_runs_here = self.is_member(me)
            && skip.targets.iter().any(|&target| !self.tasks[target].cleaned_up && runs_here(target, Skip::World));
        let is_goal = in_own_skip && runs_here(me, Skip::Local)
            || skip.asked.contains(&me) && runs_here(me, Skip::World)
            || scene_runs_here;
        // The rules do not say whether a name that was given to another coroutine counts before the giver's next wait.
        if scene_runs_here && skip.asked.iter().any(|&other| other != me && runs_here(other, Skip::World)) {
            self.stop_comparing();
        }
        if is_goal {
            if self.is_member(me) {
                self.world_skip.targets.clear();
                self.world_skip.members.clear();
            }
            self.cancel_skip(me);
            self.reached_goal = true;
        }
        self.note_beat(name, BeatEventKind::Began, now);
        OpenBeat(Some(Rc::clone(&self.abandoned_beats)))
    }

    pub(super) fn note_beat(&mut self, name: Name, kind: BeatEventKind, now: Now) {
        self.beat_events.push((now.task, Event::Beat { name, kind, skipped: self.is_muted(now) }));
    }

    /// What the host reads after a frame.
    pub(super) fn publish_beats(&mut self) {
        self.beat_events.drain(..).for_each(|(task, event)| self.trace.add(task, event));
        let abandoned = self.abandoned_beats.take();
        if abandoned > 0 {
            self.trace.add(None, Event::AbandonedBeats(abandoned));
        }
    }

    pub(super) fn is_skipping(&self, now: Now) -> bool {
        now.skipping && !self.reached_goal
    }

    pub(super) fn is_muted(&self, now: Now) -> bool {
        let has_left_skip = self.is_member(now.task) && !self.is_skipping(now);
        let is_on = self.world_skip.targets.iter().any(|&task| self.is_running(task));
        let will_begin = |&task: &TaskId| {
            let is_at_choice = self.is_at_choice(&self.with_awaited(vec![task], |_| true));
            self.is_running(task) && self.alive.contains(&task) && !is_at_choice
        };
        now.muted && !self.cancelling || !has_left_skip && (is_on || self.world_skip.asked.iter().any(will_begin))
    }

    fn is_member(&self, task: TaskId) -> bool {
        let skip = &self.world_skip;
        skip.members.contains(&task) && skip.targets.iter().any(|&target| !self.tasks[target].cleaned_up)
    }
}
