//! What each coroutine last waited on, and since when: for the inspector and the world skip.

use super::column::Column;
use super::lists::Lists;
use super::prefetch::prefetch_start;
use super::slots::{Kind, Slot};
use crate::resume::{Leaf, Marks, Report, What};
use crate::time::{Base, End};
use std::mem;

#[derive(Clone, Copy)]
pub(crate) struct Logged {
    pub(crate) leaf: Leaf,
    /// In the real time of the coroutine's pause group. `None` for the next frame, which is never waited for long.
    pub(crate) began: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct Numbers {
    /// A timer's end, or a handle's address.
    value: u64,
    began: u64,
}

/// A lone, plain wait is kept in its slot and two numbers, and a wait for the next frame in its slot alone.
#[derive(Default)]
pub(crate) struct WaitLog {
    numbers: Column<Numbers>,
    /// Counts only while the slot's kind is [`Kind::Listed`]. It is one pool, so that no list lies between two bodies.
    lists: Lists<Logged>,
    /// Empty, and kept for its memory.
    spare: Vec<Logged>,
}

impl WaitLog {
    #[inline(always)]
    pub(super) fn write(&mut self, index: usize, slot: &Slot, report: &Report, now: u64) {
        let lone = (report.len() == 1).then(|| report.get(0)).filter(|leaf| Marks::NEW.contains(leaf.marks));
        let Some((leaf, (kind, value))) = lone.and_then(|leaf| Some((leaf, pack(leaf.what)?))) else {
            return self.write_list(index, slot, report, now);
        };
        if kind != Kind::NextFrame {
            let began = if leaf.marks.is_empty() { self.began(index, slot, report).unwrap_or(now) } else { now };
            *self.numbers.entry(index) = Numbers { value, began };
        }
        slot.kind.set(kind);
        slot.site.set(leaf.site);
    }

    fn began(&self, index: usize, slot: &Slot, report: &Report) -> Option<u64> {
        self.read(index, slot).find(|logged| is_same_wait(logged.leaf, report.get(0)))?.began
    }

    fn write_list(&mut self, index: usize, slot: &Slot, report: &Report, now: u64) {
        let mut waits = mem::take(&mut self.spare);
        waits.extend(self.read(index, slot));
        let (count, mut unmatched) = (waits.len(), 0);
        // Waits that go on keep their order, so one walk matches them all.
        for leaf in report.leaves(0) {
            let mut began = (leaf.what != What::NextFrame).then_some(now);
            let goes_on = began.is_some() && !leaf.marks.contains(Marks::NEW);
            if let Some(old) =
                goes_on.then(|| (unmatched..count).find(|&old| is_same_wait(waits[old].leaf, leaf))).flatten()
            {
                (began, unmatched) = (waits[old].began, old + 1);
            }
            waits.push(Logged { leaf, began });
        }
        self.remove(index);
        waits.drain(..).skip(count).rev().for_each(|wait| _ = self.lists.push(index, wait));
        self.spare = waits;
        slot.kind.set(Kind::Listed);
    }

    /// Empty before the first run.
    pub(crate) fn read(&self, index: usize, slot: &Slot) -> impl Iterator<Item = Logged> {
        let Numbers { value, began } = self.numbers.get(index).copied().unwrap_or_default();
        let list = self.lists.iter(index).take_while(|_| slot.kind.get() == Kind::Listed);
        let lone = unpack(slot.kind.get(), value).map(|what| Logged {
            leaf: Leaf::new(what, slot.site.get(), false),
            began: (what != What::NextFrame).then_some(began),
        });
        lone.into_iter().chain(list.copied())
    }

    pub(super) fn prefetch(&self, index: usize) {
        self.numbers.get(index).into_iter().for_each(prefetch_start);
    }

    pub(super) fn remove(&mut self, index: usize) {
        while self.lists.pop(index).is_some() {}
    }

    pub(super) fn relocate(&mut self, from: usize, to: usize) {
        self.numbers.relocate(from, to);
        self.lists.relocate(from, to);
    }

    pub(super) fn shrink_to(&mut self, len: usize) {
        self.numbers.shrink_to(len);
        self.lists.shrink_to(len);
        self.spare = Vec::new();
    }
}

fn is_same_wait(a: Leaf, b: Leaf) -> bool {
    a.site == b.site && (a.what == b.what || matches!((a.what, b.what), (What::Time(..), What::Time(..))))
}

fn pack(what: What) -> Option<(Kind, u64)> {
    Some(match what {
        What::NextFrame => (Kind::NextFrame, 0),
        What::Frames => (Kind::Frames, 0),
        What::FixedUpdate => (Kind::FixedUpdate, 0),
        What::EndOfFrame => (Kind::EndOfFrame, 0),
        What::Time(Base::Game, end) => (Kind::GameTime, end.exact),
        What::Time(Base::Real, end) => (Kind::RealTime, end.exact),
        What::Condition => (Kind::Condition, 0),
        What::Signal => (Kind::Signal, 0),
        What::Coroutine(address) => (Kind::Coroutine, address as u64),
        What::Outside | What::Choice(_) | What::Prompt(_) | What::Labelled(_) => return None,
    })
}

fn unpack(kind: Kind, value: u64) -> Option<What> {
    Some(match kind {
        Kind::Tick | Kind::NextFrame => What::NextFrame,
        Kind::Frames => What::Frames,
        Kind::FixedUpdate => What::FixedUpdate,
        Kind::EndOfFrame => What::EndOfFrame,
        Kind::GameTime => What::Time(Base::Game, End::new(value, 0)),
        Kind::RealTime => What::Time(Base::Real, End::new(value, 0)),
        Kind::Condition => What::Condition,
        Kind::Signal => What::Signal,
        Kind::Coroutine => What::Coroutine(value as usize),
        Kind::Start | Kind::Listed => return None,
    })
}
