//! A list for each position, from one pool. An entry is added, and taken out by its key, in constant time.

use super::column::Column;
use std::iter;
use std::num::NonZeroU32;

/// One more than a place in the pool.
pub(crate) type Key = NonZeroU32;

struct Node<T> {
    /// `None` in a free node, whose `older` is the next free one.
    value: Option<T>,
    position: u32,
    newer: Option<Key>,
    older: Option<Key>,
}

pub(crate) struct Lists<T> {
    newest: Column<Option<Key>>,
    nodes: Vec<Node<T>>,
    free: Option<Key>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { newest: Column::default(), nodes: Vec::new(), free: None }
    }
}

fn place(key: Key) -> usize {
    key.get() as usize - 1
}

fn key(place: usize) -> Key {
    u32::try_from(place + 1).ok().and_then(Key::new).expect("a scheduler holds fewer than 2³² cleanups or waits")
}

impl<T> Lists<T> {
    pub(crate) fn is_empty_at(&self, index: usize) -> bool {
        self.newest.get(index).is_none_or(Option::is_none)
    }

    pub(crate) fn push(&mut self, index: usize, value: T) -> Key {
        let key = self.free.unwrap_or_else(|| key(self.nodes.len()));
        let older = self.newest.entry(index).replace(key);
        let node = Node { value: Some(value), position: index as u32, newer: None, older };
        match self.nodes.get_mut(place(key)) {
            Some(free) => {
                debug_assert!(free.value.is_none());
                self.free = std::mem::replace(free, node).older;
            }
            None => self.nodes.push(node),
        }
        if let Some(older) = older {
            self.nodes[place(older)].newer = Some(key);
        }
        key
    }

    pub(crate) fn get(&self, key: Key) -> Option<&T> {
        self.nodes.get(place(key))?.value.as_ref()
    }

    /// Those at `index`, newest first.
    pub(crate) fn iter(&self, index: usize) -> impl Iterator<Item = &T> {
        let keys = iter::successors(self.newest.get(index).copied().flatten(), |&key| self.nodes[place(key)].older);
        keys.filter_map(|key| self.get(key))
    }

    /// Also gives the entry's position.
    pub(crate) fn remove(&mut self, key: Key) -> Option<(usize, T)> {
        let node = self.nodes.get_mut(place(key))?;
        let (value, index, newer, older) = (node.value.take()?, node.position as usize, node.newer, node.older);
        node.older = self.free.replace(key);
        match newer {
            Some(newer) => self.nodes[place(newer)].older = older,
            None => *self.newest.entry(index) = older,
        }
        if let Some(older) = older {
            self.nodes[place(older)].newer = newer;
        }
        Some((index, value))
    }

    /// Takes the newest at `index`.
    #[inline]
    pub(crate) fn pop(&mut self, index: usize) -> Option<T> {
        let newest = (*self.newest.get(index)?)?;
        self.remove(newest).map(|(_, value)| value)
    }

    pub(crate) fn relocate(&mut self, from: usize, to: usize) {
        let mut next = self.newest.get(from).copied().flatten();
        while let Some(key) = next {
            self.nodes[place(key)].position = to as u32;
            next = self.nodes[place(key)].older;
        }
        self.newest.relocate(from, to);
    }

    /// Keys are held outside, so the pool shrinks only as far as its last entry.
    pub(crate) fn shrink_to(&mut self, len: usize) {
        self.newest.shrink_to(len);
        self.nodes.truncate(self.nodes.iter().rposition(|node| node.value.is_some()).map_or(0, |last| last + 1));
        self.nodes.shrink_to_fit();
        self.free = None;
        for (place, node) in self.nodes.iter_mut().enumerate().rev().filter(|(_, node)| node.value.is_none()) {
            node.older = self.free.replace(key(place));
        }
    }
}
