//! Every coroutine, in start order.

use super::body::Body;
use super::column::Column;
use super::extra::Extra;
use super::prefetch::prefetch_cell;
use super::slots::{SlotMarks, Slots};
use crate::task::TaskCell;
use std::mem;
use std::sync::Arc;

/// What a coroutine leaves behind. Dropping any of it may run a user's code.
pub(crate) struct Remains {
    pub(crate) cell: Arc<TaskCell>,
    pub(crate) rest: (Option<Box<Extra>>, Option<Arc<TaskCell>>),
}

/// Closing gaps is paid for by starts and endings, so that no frame does much more of it than it has done of those.
/// Passing a vacant position costs 1.
const EARNED: usize = 8;
const MOVE: usize = 4;

/// How far ahead a walk over many coroutines prefetches.
pub(crate) const AHEAD: usize = 24;

/// Each cell knows its position. A coroutine that ends leaves a gap, which stays until the table is tidied.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) slots: Slots,
    /// Beside each slot. `None` marks a vacant one.
    cells: Vec<Option<Arc<TaskCell>>>,
    extras: Column<Option<Box<Extra>>>,
    starters: Column<Option<Arc<TaskCell>>>,
    live: usize,
    /// No position below it is vacant, but for those in `gap`.
    first_vacant: usize,
    /// While the table is being tidied: vacant positions, to whose start the next coroutine after them moves.
    gap: Option<(usize, usize)>,
    credit: usize,
}

impl Table {
    pub(crate) fn live(&self) -> usize {
        self.live
    }

    /// The position of the next coroutine to start.
    pub(crate) fn end(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, cell: Arc<TaskCell>, body: Body, unpausable: bool) -> usize {
        let index = self.cells.len();
        cell.set_index(index);
        if index == self.cells.capacity() {
            self.cells.reserve_exact(index / 8 + 4);
        }
        self.cells.push(Some(cell));
        self.slots.push(index, body, unpausable);
        self.live += 1;
        self.credit += EARNED;
        index
    }

    /// The position of `cell`, if it is still in this table.
    pub(crate) fn find(&self, cell: &TaskCell) -> Option<usize> {
        std::ptr::addr_eq(Arc::as_ptr(self.get(cell.index())?), cell).then(|| cell.index())
    }

    pub(crate) fn get(&self, index: usize) -> Option<&Arc<TaskCell>> {
        self.cells.get(index)?.as_ref()
    }

    pub(crate) fn cell(&self, index: usize) -> &Arc<TaskCell> {
        self.get(index).expect("a slot is vacated only after its last cleanup")
    }

    pub(crate) fn prefetch_cell(&self, index: usize) {
        self.get(index).into_iter().for_each(prefetch_cell);
    }

    pub(crate) fn cells_from(&self, start: usize) -> impl Iterator<Item = &Arc<TaskCell>> {
        self.cells.iter().skip(start).flatten()
    }

    pub(crate) fn extra(&self, index: usize) -> Option<&Extra> {
        self.extras.get(index)?.as_deref()
    }

    pub(crate) fn extra_mut(&mut self, index: usize) -> &mut Extra {
        self.extras.entry(index).get_or_insert_default()
    }

    /// The extra data, for a change that the next resume must look at.
    pub(crate) fn extra_for_slow_path(&mut self, index: usize) -> &mut Extra {
        self.slots[index].set(SlotMarks::SLOW_PATH, true);
        self.extra_mut(index)
    }

    pub(crate) fn starter(&self, index: usize) -> Option<&Arc<TaskCell>> {
        self.starters.get(index)?.as_ref()
    }

    /// Only a child that is `attached` is stopped with its starter. It must have no starter that is still here.
    pub(crate) fn set_starter(&mut self, index: usize, starter: usize, attached: bool) {
        debug_assert!(self.starter(index).is_none_or(|old| self.find(old).is_none()));
        *self.starters.entry(index) = Some(Arc::clone(self.cell(starter)));
        if attached {
            let children = &mut self.extras.entry(starter).get_or_insert_default().children;
            self.cells[index].iter().for_each(|child| children.insert(child));
        }
    }

    #[inline(always)]
    pub(super) fn vacate(&mut self, index: usize) -> Remains {
        let cell = self.cells[index].take().expect("a coroutine ends once");
        let starter = self.starters.take(index);
        if let Some(starter) = starter.as_ref().and_then(|starter| self.find(starter)) {
            self.extras.get_mut(starter).into_iter().flatten().for_each(|extra| extra.children.remove(&cell));
        }
        self.live -= 1;
        self.credit += EARNED;
        if self.gap.is_none_or(|(start, _)| index < start) {
            self.first_vacant = self.first_vacant.min(index);
        }
        Remains { cell, rest: (self.extras.take(index), starter) }
    }

    /// What has been earned, if there is tidying to spend it on. That begins when the gaps outnumber the coroutines.
    #[inline]
    pub(super) fn take_credit(&mut self) -> Option<usize> {
        let credit = mem::take(&mut self.credit);
        (self.gap.is_some() || self.end() - self.live > self.live.max(32)).then_some(credit)
    }

    /// The next move that closes gaps, or `None` when none is left or `credit` is spent.
    pub(super) fn next_move(&mut self, credit: &mut usize) -> Option<(usize, usize)> {
        if self.live == 0 {
            self.gap = Some((0, self.end()));
            self.first_vacant = 0;
        }
        let (mut start, mut end) = self.gap.take().unwrap_or_else(|| {
            let first = mem::replace(&mut self.first_vacant, usize::MAX).min(self.end());
            (first, first)
        });
        let len = self.end();
        while end < len && *credit > 0 {
            let is_live = self.cells[end].is_some();
            *credit = credit.saturating_sub(if is_live { MOVE } else { 1 });
            (start, end) = (start + usize::from(is_live), end + 1);
            if is_live && start != end {
                self.gap = Some((start, end));
                return Some((end - 1, start - 1));
            }
        }
        if end == len {
            self.cells.truncate(start);
            self.first_vacant = self.first_vacant.min(start);
        } else {
            self.gap = Some((start, end));
        }
        None
    }

    pub(super) fn relocate(&mut self, from: usize, to: usize) {
        debug_assert!(self.cells[to].is_none());
        self.cell(from).set_index(to);
        self.cells.swap(from, to);
        self.slots.relocate(from, to);
        self.extras.relocate(from, to);
        self.starters.relocate(from, to);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        debug_assert_eq!(self.end(), self.live);
        self.cells.shrink_to_fit();
        self.slots.shrink_to(self.live);
        self.extras.shrink_to(self.live);
        self.starters.shrink_to(self.live);
    }
}
