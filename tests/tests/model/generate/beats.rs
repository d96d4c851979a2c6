//! Adds beats, skips to them, sounds and drawn frames to a finished case.
//!
//! It has dice of its own, so that what a seed means to the other properties does not depend on it.

use crate::program::{Action, Actions, BEATS, Block, Case, Edit, HostAction, Name, Skip, Step};
use fastrand::Rng;

pub(crate) fn with_beats(mut case: Case, seed: u64) -> Case {
    let mut dice = Dice(Rng::with_seed(!seed));
    for frame in &mut case.frames {
        frame.asks_for_length = dice.0.u8(..4) != 0;
        for action in frame.before.iter_mut().chain(&mut frame.before_update).chain(&mut frame.after_update) {
            if let HostAction::Do(action) = action {
                dice.action(action);
            }
        }
    }
    case
}

struct Dice(Rng);

impl Dice {
    fn name(&mut self) -> Name {
        BEATS[self.0.usize(..BEATS.len())]
    }

    fn action(&mut self, action: &mut Action) {
        match action {
            Action::Skip(target) if self.0.u8(..4) != 0 => *action = Action::SkipTo(*target, Skip::Local, self.name()),
            Action::SkipWorld(target) if self.0.u8(..4) != 0 => {
                *action = Action::SkipTo(*target, Skip::World, self.name())
            }
            Action::Start(spawn) | Action::Edit(_, Edit::Insert(spawn) | Edit::Attach(spawn)) => {
                self.block(&mut spawn.body)
            }
            _ => {}
        }
    }

    fn actions(&mut self, actions: &mut Actions) {
        let mut changed = actions.to_vec();
        changed.iter_mut().for_each(|action| self.action(action));
        *actions = changed.into();
    }

    fn block(&mut self, block: &mut Block) {
        let mut steps = Vec::new();
        for mut step in block.iter().cloned() {
            match &mut step {
                Step::Do(action) => self.action(action),
                Step::Loan(actions) | Step::Defer(actions) => self.actions(actions),
                other => other.blocks().into_iter().for_each(|inner| self.block(inner)),
            }
            let is_guard = matches!(step, Step::Defer(_) | Step::DeferComponent(_) | Step::Guard(_));
            match self.0.u8(..6) {
                0 if !is_guard => steps.push(Step::Beat(self.name(), [step].into())),
                1 if !is_guard => steps.push(Step::Beat(self.name(), [Step::Sound, step].into())),
                2 => steps.extend([Step::Sound, step]),
                3 => steps.extend([step, Step::Sound]),
                _ => steps.push(step),
            }
        }
        *block = steps.into();
    }
}
