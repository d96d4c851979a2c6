//! Makes a failing case small enough to read.

use crate::program::{Action, Block, Case, Edit, HostAction, Step};
use std::sync::Arc;

/// Takes parts out of `case`, one at a time, for as long as it still `fails`.
pub(crate) fn reduce(mut case: Case, fails: impl Fn(&Case) -> bool) -> Case {
    loop {
        let (mut next, mut has_shrunk) = (0, false);
        loop {
            let (mut smaller, mut cut) = (case.clone(), Cut(Some(next)));
            cut.case(&mut smaller);
            if cut.0.is_some() {
                break;
            }
            if fails(&smaller) { (case, has_shrunk) = (smaller, true) } else { next += 1 }
        }
        if !has_shrunk {
            return case;
        }
    }
}

/// Counts down the possible cuts that it passes, and makes the one at zero.
struct Cut(Option<usize>);

impl Cut {
    fn is_here(&mut self) -> bool {
        let is_here = self.0 == Some(0);
        self.0 = self.0.and_then(|left| left.checked_sub(1));
        is_here
    }

    fn list<T>(&mut self, items: &mut Vec<T>, least: usize, mut inside: impl FnMut(&mut Self, &mut T)) {
        for index in (0..items.len()).rev() {
            if items.len() > least && self.is_here() {
                items.remove(index);
            } else if self.0.is_some() {
                inside(self, &mut items[index]);
            }
        }
    }

    fn shared_list<T: Clone>(&mut self, items: &mut Arc<[T]>, inside: impl FnMut(&mut Self, &mut T)) {
        let mut copy = items.to_vec();
        self.list(&mut copy, 0, inside);
        *items = copy.into();
    }

    fn case(&mut self, case: &mut Case) {
        case.nested.take_if(|_| self.is_here());
        self.list(&mut case.frames, 1, |cut, frame| {
            for actions in [&mut frame.before, &mut frame.before_update, &mut frame.after_update] {
                cut.list(actions, 0, |cut, action| match action {
                    HostAction::Do(action) => cut.action(action),
                    HostAction::InterruptTogether(_, handler) => cut.shared_list(handler, Self::action),
                    _ => {}
                });
            }
        });
        case.nested.iter_mut().for_each(|nested| self.case(Arc::make_mut(nested)));
    }

    fn action(&mut self, action: &mut Action) {
        match action {
            Action::Start(spawn) | Action::Edit(_, Edit::Insert(spawn) | Edit::Attach(spawn)) => {
                spawn.name.take_if(|_| self.is_here());
                spawn.owner.take_if(|_| self.is_here());
                spawn.returns.take_if(|_| self.is_here());
                spawn.unpausable = spawn.unpausable && !self.is_here();
                self.block(&mut spawn.body);
            }
            Action::Edit(_, Edit::InputInterrupt(rules)) => self.list(rules, 0, |cut, rule| {
                rule.handler.take_if(|_| cut.is_here());
                rule.handler.iter_mut().for_each(|handler| cut.shared_list(handler, Self::action));
            }),
            _ => {}
        }
    }

    fn block(&mut self, block: &mut Block) {
        // A statement can give way to one of its own blocks.
        for index in 0..block.len() {
            if let Some(inner) = block[index].clone().blocks().into_iter().find(|_| self.is_here()) {
                *block = [&block[..index], &inner[..], &block[index + 1..]].concat().into();
                return;
            }
        }
        self.shared_list(block, |cut, step| match step {
            Step::Do(action) => cut.action(action),
            Step::Loan(actions) | Step::Defer(actions) => cut.shared_list(actions, Self::action),
            Step::Join(blocks) | Step::TryJoin(blocks) | Step::Race(blocks) => cut.list(blocks, 1, Self::block),
            Step::Interruptible { body, handler, .. } => {
                cut.block(body);
                cut.shared_list(handler, Self::action);
            }
            Step::Skippable { body, .. } => cut.block(body),
            _ => step.blocks().into_iter().for_each(|block| cut.block(block)),
        });
    }
}
