//! What the inspector and the stepper read.

use super::parts::{Logged, Subject};
use super::state::Engine;
use crate::resume::{Needs, What};
use crate::task::TaskCell;
use crate::time::Moment;
use std::sync::Arc;

/// A copy of one coroutine's state, to be put into words with nothing borrowed.
pub(crate) struct Description {
    pub(crate) cell: Arc<TaskCell>,
    pub(crate) starter: Option<Arc<TaskCell>>,
    pub(crate) waits: Vec<(Logged, Option<Subject>)>,
    pub(crate) needs: Needs,
    /// The readings of its own clock, and of its pause group's.
    pub(crate) at: Moment,
    pub(crate) group_at: Moment,
    pub(crate) is_skipping: bool,
    pub(crate) in_scene: bool,
    pub(crate) sits_out: bool,
}

impl Engine {
    /// The position of the first coroutine from `start` on that has not ended.
    pub(crate) fn next_running(&self, start: usize) -> Option<usize> {
        self.store.borrow().table.cells_from(start).find(|cell| cell.is_running()).map(|cell| cell.index())
    }

    pub(crate) fn position(&self, cell: &TaskCell) -> Option<usize> {
        self.store.borrow().table.find(cell)
    }

    /// Lets the engine find `subject` by the address that a leaf of the acting coroutine will give.
    #[track_caller]
    pub(crate) fn add_subject(&self, subject: Subject) {
        let index = self.acting.index();
        self.store.borrow_mut().table.extra_mut(index).add_subject(subject);
    }

    pub(crate) fn describe(&self, index: usize) -> Description {
        let store = self.store.borrow();
        let (slot, extra) = (&store.table.slots[index], store.table.extra(index));
        let subject = |wait: &Logged| match wait.leaf.what {
            What::Coroutine(address) | What::Choice(address) | What::Prompt(address) => {
                extra?.subject(address).cloned()
            }
            _ => None,
        };
        let (group_at, needs) = (self.clock.at(slot.is_unpausable()), slot.needs.get());
        let in_scene = store.scene.members().contains(index);
        let is_cancelled = extra.is_some_and(|extra| extra.cancel_requested);
        Description {
            cell: Arc::clone(store.table.cell(index)),
            starter: store.table.starter(index).cloned(),
            waits: store.waits(index).map(|wait| (wait, subject(&wait))).collect(),
            needs,
            at: store.table.slots.clock(index).map_or(group_at, |clock| clock.at(group_at)),
            group_at,
            is_skipping: in_scene
                || extra.is_some_and(|extra| extra.skip_requested)
                || needs.contains(Needs::SKIPPING) && !is_cancelled,
            in_scene,
            sits_out: store.scene.sits_out(index),
        }
    }
}
