//! The report of the resume in progress: its needs, and a stack of its leaves.

use super::leaf::{Leaf, Marks, What};
use super::needs::Needs;
use crate::task::Site;
use crate::time::NEVER;
use std::cell::{Cell, RefCell};

/// As many leaves as nearly all coroutines have.
const INLINE: usize = 32;

thread_local! {
    /// The leaves past [`INLINE`]. Apart, since a thread-local with a destructor is slower to reach.
    static FURTHER: RefCell<Vec<Leaf>> = const { RefCell::new(Vec::new()) };
}

/// Empty between resumes.
pub(crate) struct Report {
    /// The line of a plain next-frame wait, which counts only with [`Needs::LINE`].
    tick: Cell<Option<Site>>,
    needs: Cell<Needs>,
    /// A digest of the lines of the next-frame waits among the leaves.
    tick_sites: Cell<u32>,
    len: Cell<usize>,
    leaves: [Cell<Leaf>; INLINE],
    /// A leaf on its way to [`FURTHER`]. As an argument, every leaf would be built on the stack and then copied.
    outgoing: Cell<Leaf>,
}

/// What was reported before a branch began. Only another crate's combinator leaves anything but leaves.
#[derive(Clone, Copy)]
pub(super) struct Before {
    tick: Option<Site>,
    needs: Needs,
    pub(super) len: usize,
}

impl Report {
    pub(super) const fn empty() -> Self {
        const BLANK: Leaf = Leaf::new(What::NextFrame, None, false);
        Self {
            tick: Cell::new(None),
            needs: Cell::new(Needs::empty()),
            tick_sites: Cell::new(0),
            len: Cell::new(0),
            leaves: [const { Cell::new(BLANK) }; INLINE],
            outgoing: Cell::new(BLANK),
        }
    }

    pub(super) fn set_tick(&self, site: Site) {
        self.tick.set(Some(site));
        self.add(Needs::PLAIN_TICK);
    }

    pub(crate) fn add(&self, needs: Needs) {
        self.needs.set(self.needs() | needs);
    }

    pub(crate) fn needs(&self) -> Needs {
        self.needs.get()
    }

    /// Takes a report whose needs are [`Needs::PLAIN_TICK`] alone, and gives its line.
    pub(crate) fn take_tick(&self) -> Option<Site> {
        self.needs.take();
        self.tick.get()
    }

    pub(crate) fn len(&self) -> usize {
        self.len.get()
    }

    pub(crate) fn truncate(&self, len: usize) {
        debug_assert!(len <= self.len());
        self.len.set(len);
    }

    pub(crate) fn clear(&self) {
        self.needs.take();
        self.tick_sites.take();
        self.len.take();
    }

    #[inline(always)]
    pub(crate) fn push(&self, leaf: Leaf) {
        self.set(self.len.replace(self.len.get() + 1), leaf);
    }

    pub(crate) fn get(&self, index: usize) -> Leaf {
        #[cold]
        fn get_further(index: usize) -> Leaf {
            FURTHER.with_borrow(|further| further[index])
        }
        self.leaves.get(index).map_or_else(|| get_further(index - INLINE), Cell::get)
    }

    #[inline(always)]
    fn set(&self, index: usize, leaf: Leaf) {
        #[cold]
        fn set_further(index: usize, leaf: &Cell<Leaf>) {
            FURTHER.with_borrow_mut(|further| match further.get_mut(index) {
                Some(old) => *old = leaf.get(),
                None => further.push(leaf.get()),
            });
        }
        let Some(place) = self.leaves.get(index) else {
            self.outgoing.set(leaf);
            return set_further(index - INLINE, &self.outgoing);
        };
        place.set(leaf);
    }

    pub(crate) fn leaves(&self, from: usize) -> impl Iterator<Item = Leaf> {
        (from..self.len()).map(|index| self.get(index))
    }

    #[inline(never)]
    pub(crate) fn change(&self, from: usize, change: impl Fn(Leaf) -> Leaf) {
        (from..self.len()).for_each(|index| self.set(index, change(self.get(index))));
    }

    #[inline]
    pub(crate) fn mark(&self, from: usize, marks: Marks) {
        let marked = move |leaf: Leaf| Leaf { marks: leaf.marks | marks, ..leaf };
        match self.leaves.get(from) {
            Some(only) if from + 1 == self.len() => only.set(marked(only.get())),
            _ => self.change(from, marked),
        }
    }

    /// The first deadlines in game time and in real time.
    pub(crate) fn deadlines(&self, from: usize) -> (u64, u64) {
        let each = self.leaves(from).map(|leaf| leaf.what.deadlines());
        match self.leaves.get(from) {
            Some(only) if from + 1 == self.len() => only.get().what.deadlines(),
            _ => each.fold((NEVER, NEVER), |first, next| (first.0.min(next.0), first.1.min(next.1))),
        }
    }

    /// With the needs, and with no leaf new, this tells whether the waits are those of an earlier report: only their
    /// number and the lines of next-frame waits can differ. It may rarely miss a line, which only the inspector shows.
    pub(crate) fn shape(&self) -> u16 {
        (self.len() as u16).wrapping_add(self.tick_sites.get() as u16)
    }

    /// Begins a branch's report.
    pub(super) fn open(&self) -> Before {
        Before { tick: self.tick.get(), needs: self.needs.take(), len: self.len() }
    }

    pub(super) fn close(&self, before: Before) {
        self.tick.set(before.tick);
        self.needs.set(before.needs);
    }

    /// Ends the report of a branch that is no longer pending.
    pub(super) fn discard(&self, before: Before) {
        self.close(before);
        self.len.set(before.len);
    }

    /// Completes the report of one pending branch, whose leaves begin at `from`.
    #[inline(always)]
    pub(crate) fn seal(&self, from: usize) -> Needs {
        let mut needs = self.needs.take();
        if needs.contains(Needs::LINE) {
            let address = self.tick.get().map_or(0, |site| std::ptr::from_ref(site).addr() as u32);
            self.tick_sites.set(self.tick_sites.get().wrapping_mul(33).wrapping_add(address));
            self.push(Leaf::new(What::NextFrame, self.tick.get(), false));
            if needs == Needs::PLAIN_TICK {
                return Needs::TICK;
            }
            needs -= Needs::LINE;
        }
        match needs & (Needs::OPEN | Needs::OUTSIDE | Needs::RELAYED | Needs::HURRY) {
            Needs::HURRY => needs,
            Needs::OPEN => (needs - Needs::OPEN) | Needs::BLOCKED,
            _ => self.seal_unusual(from, needs),
        }
    }

    fn seal_unusual(&self, from: usize, mut needs: Needs) -> Needs {
        let silent = !needs.intersects(Needs::OPEN | Needs::HURRY | Needs::BLOCKED | Needs::ENDLESS);
        if silent || needs.contains(Needs::OUTSIDE) {
            let marks = if self.len() > from { Marks::MINOR } else { Marks::empty() };
            self.push(Leaf { what: What::Outside, site: None, marks });
            needs |= Needs::OPEN | Needs::SLOW;
        }
        if needs.contains(Needs::OPEN) {
            // Both kinds of wait in one branch mean another crate's combinator, which may be a race. Those that
            // bring their own wakers are collections.
            if needs.contains(Needs::HURRY) && !needs.contains(Needs::RELAYED) {
                needs |= Needs::HOLD;
                if needs.contains(Needs::SLOW) {
                    needs |= self.limit_by_time(from);
                }
            }
            needs |= Needs::BLOCKED;
        }
        needs - (Needs::OPEN | Needs::OUTSIDE | Needs::RELAYED)
    }

    /// Notes that the slow waits among the leaves from `from` on are racing time.
    #[cold]
    pub(crate) fn limit_by_time(&self, from: usize) -> Needs {
        self.mark(from, Marks::RACED);
        Needs::TIME_LIMITED
    }
}
