//! Finds the coroutines that have a name.

use super::column::Column;
use super::table::Table;
use crate::task::TaskCell;
use std::borrow::Cow;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
struct Link {
    newer: Option<u32>,
    older: Option<u32>,
}

/// A chain for each name that a coroutine in the table has. A tree, since a hash table grows all in one frame.
#[derive(Default)]
pub(crate) struct Names {
    newest: BTreeMap<Cow<'static, str>, u32>,
    links: Column<Option<Link>>,
}

impl Names {
    pub(crate) fn insert(&mut self, index: usize, name: Cow<'static, str>) {
        let older = self.newest.insert(name, index as u32);
        self.change(older, |link| link.newer = Some(index as u32));
        *self.links.entry(index) = Some(Link { newer: None, older });
    }

    pub(crate) fn find(&self, name: &str) -> impl Iterator<Item = usize> {
        let older = |&index: &u32| self.links.get(index as usize)?.as_ref()?.older;
        std::iter::successors(self.newest.get(name).copied(), older).map(|index| index as usize)
    }

    #[inline]
    pub(super) fn remove(&mut self, index: usize, table: &Table) {
        if let Some(link) = self.links.take(index) {
            self.relink(link, link.newer, link.older, table.cell(index));
        }
    }

    pub(super) fn relocate(&mut self, from: usize, to: usize, cell: &TaskCell) {
        if let Some(&Some(link)) = self.links.get(from) {
            self.links.relocate(from, to);
            self.relink(link, Some(to as u32), Some(to as u32), cell);
        }
    }

    /// Has the neighbours of `link`, which was `cell`'s, point to `newer` and `older`.
    fn relink(&mut self, link: Link, newer: Option<u32>, older: Option<u32>, cell: &TaskCell) {
        self.change(link.older, |link| link.newer = newer);
        self.change(link.newer, |link| link.older = older);
        if link.newer.is_none() {
            let found = cell.read(|notes| match older {
                Some(older) => self.newest.get_mut(notes.name.as_deref()?).map(|newest| *newest = older),
                None => self.newest.remove(notes.name.as_deref()?).map(drop),
            });
            debug_assert!(found.is_some());
        }
    }

    fn change(&mut self, index: Option<u32>, change: impl FnOnce(&mut Link)) {
        if let Some(Some(link)) = index.and_then(|index| self.links.get_mut(index as usize)) {
            change(link);
        }
    }

    pub(super) fn shrink_to(&mut self, len: usize) {
        self.links.shrink_to(len);
    }
}
