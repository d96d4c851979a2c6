//! Which entries of the past an attempt has taken, and which come next.

use super::past::{NONE, Past};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Open,
    /// The order goes on without it. It can still be taken, or opened again.
    Aside,
    Taken,
}

/// Its searches only move forwards, so a whole replay passes each entry a few times.
pub(super) struct Cursor {
    states: Vec<State>,
    /// No entry before it is open, but for those in `reopened`.
    scanned: u32,
    reopened: BinaryHeap<Reverse<u32>>,
    /// For each track: all before the first are taken, and all before the second are taken or movable.
    tracks: Vec<(u32, u32)>,
    /// For the tracks that have needed it: the entries that are matched by position, by the label of their branch.
    branches: FxHashMap<u32, FxHashMap<u64, VecDeque<u32>>>,
}

impl Cursor {
    pub(super) fn new(past: &Past) -> Self {
        let tracks = past.shapes.iter().map(|shape| (shape.first, shape.first)).collect();
        let (reopened, branches) = Default::default();
        Self { states: vec![State::Open; past.entries.len()], scanned: 0, reopened, tracks, branches }
    }

    /// The first open entry of any track.
    pub(super) fn front(&mut self) -> Option<u32> {
        while let Some(&Reverse(entry)) = self.reopened.peek() {
            if self.is_open(entry) {
                return Some(entry);
            }
            self.reopened.pop();
        }
        while *self.states.get(self.scanned as usize)? != State::Open {
            self.scanned += 1;
        }
        Some(self.scanned)
    }

    /// The track's first entry that is not taken.
    pub(super) fn next_in(&mut self, past: &Past, track: u32) -> Option<u32> {
        let next = &mut self.tracks[track as usize].0;
        while *next != NONE && self.states[*next as usize] == State::Taken {
            *next = past[*next].next;
        }
        (*next != NONE).then_some(*next)
    }

    /// The first of those that is matched by position.
    pub(super) fn next_fixed_in(&mut self, past: &Past, track: u32) -> Option<u32> {
        let next = &mut self.tracks[track as usize].1;
        while *next != NONE && (self.states[*next as usize] == State::Taken || past[*next].is_movable) {
            *next = past[*next].next;
        }
        (*next != NONE).then_some(*next)
    }

    /// The first of those that the code of one branch has written.
    pub(super) fn next_in_branch(&mut self, past: &Past, track: u32, label: u64) -> Option<u32> {
        let branches = self.branches.entry(track).or_insert_with(|| {
            let mut branches = FxHashMap::<_, VecDeque<_>>::default();
            let labelled =
                past.entries_of(track).filter(|&entry| past[entry].tag.has_label() && !past[entry].is_movable);
            labelled.for_each(|entry| branches.entry(past[entry].number).or_default().push_back(entry));
            branches
        });
        let entries = branches.get_mut(&label)?;
        while self.states[*entries.front()? as usize] == State::Taken {
            entries.pop_front();
        }
        entries.front().copied()
    }

    pub(super) fn is_open(&self, entry: u32) -> bool {
        self.states[entry as usize] == State::Open
    }

    pub(super) fn is_taken(&self, entry: u32) -> bool {
        self.states[entry as usize] == State::Taken
    }

    pub(super) fn take(&mut self, entry: u32) {
        self.states[entry as usize] = State::Taken;
    }

    pub(super) fn set_aside(&mut self, entry: u32) {
        if self.is_open(entry) {
            self.states[entry as usize] = State::Aside;
        }
    }

    pub(super) fn reopen(&mut self, entry: u32) {
        if self.states[entry as usize] == State::Aside {
            self.states[entry as usize] = State::Open;
            self.reopened.extend((entry < self.scanned).then_some(Reverse(entry)));
        }
    }

    /// Does `change` to every entry of `track`, and of the tracks inside it.
    pub(super) fn change_subtree(&mut self, past: &Past, track: u32, change: fn(&mut Self, u32)) {
        past.subtree(track).into_iter().flat_map(|track| past.entries_of(track)).for_each(|entry| change(self, entry));
    }

    /// Does `change` to the beginning of a wait, to what closes it, and to all that is inside it.
    pub(super) fn change_wait(&mut self, past: &Past, begin: u32, change: fn(&mut Self, u32)) {
        change(self, begin);
        past.closing(begin).into_iter().for_each(|(end, _)| change(self, end));
        past.inside(begin).into_iter().for_each(|track| self.change_subtree(past, track, change));
    }
}
