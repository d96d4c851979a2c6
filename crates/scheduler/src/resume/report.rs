//! The report of the resume in progress: its needs, and a stack of its leaves.

use super::leaf::{Leaf, Marks, What};
use super::needs::Needs;
use crate::task::Site;
use crate::time::{Base, NEVER};
use std::cell::{Cell, RefCell};

/// As many leaves as nearly all coroutines have.
const INLINE: usize = 32;

thread_local! {
    /// The leaves past [`INLINE`]. Apart, since a thread-local with a destructor is slower to reach.
    static FURTHER: RefCell<Vec<Leaf>> = const { RefCell::new(Vec::new()) };
}

/// Empty between resumes.
pub(crate) struct Report {
    /// A plain next-frame wait, which so costs one store. It becomes a leaf when the branch is sealed.
    tick: Cell<Option<Site>>,
    needs: Cell<Needs>,
    len: Cell<usize>,
    /// A digest of the lines of the next-frame waits among the leaves.
    tick_sites: Cell<u16>,
    leaves: [Slot; INLINE],
}

/// A leaf in cells, so that one part of it is written at a time.
struct Slot {
    what: Cell<What>,
    site: Cell<Option<Site>>,
    marks: Cell<Marks>,
}

/// What was reported before a branch began. Only another crate's combinator leaves anything but leaves.
#[derive(Clone, Copy)]
pub(super) struct Before {
    tick: Option<Site>,
    needs: Needs,
    len: usize,
}

impl Report {
    pub(super) const fn empty() -> Self {
        Self {
            tick: Cell::new(None),
            needs: Cell::new(Needs::empty()),
            len: Cell::new(0),
            tick_sites: Cell::new(0),
            leaves: [const {
                Slot { what: Cell::new(What::NextFrame), site: Cell::new(None), marks: Cell::new(Marks::empty()) }
            }; INLINE],
        }
    }

    #[inline]
    pub(super) fn set_tick(&self, site: Site) {
        self.tick.set(Some(site));
    }

    #[inline]
    pub(crate) fn add(&self, needs: Needs) {
        self.needs.set(self.needs.get() | needs);
    }

    /// Takes the report if it is one next-frame wait alone.
    #[inline]
    pub(crate) fn take_tick(&self) -> Option<Site> {
        if self.needs.get().is_empty() { self.tick.take() } else { None }
    }

    /// Takes the report if it has the `needs` and the `shape` of one that was sealed before.
    #[inline]
    pub(crate) fn take_if_same(&self, needs: Needs, shape: u16) -> bool {
        let is_same = self.needs.get() == needs && self.tick.get().is_none() && self.shape() == shape;
        if is_same {
            self.clear();
        }
        is_same
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len.get()
    }

    #[inline]
    pub(crate) fn truncate(&self, len: usize) {
        debug_assert!(len <= self.len());
        self.len.set(len);
    }

    #[inline]
    pub(crate) fn clear(&self) {
        self.close(Before { tick: None, needs: Needs::empty(), len: 0 });
        self.len.set(0);
        self.tick_sites.set(0);
    }

    #[inline(always)]
    pub(crate) fn push(&self, leaf: Leaf) {
        self.set(self.len.replace(self.len.get() + 1), leaf);
    }

    /// Apart from [`push`](Self::push), which copies through the stack and so stalls on reading back a lone byte.
    #[inline(always)]
    fn push_tick(&self, site: Site) {
        #[cold]
        fn push_further(report: &Report, site: Site) {
            report.push(Leaf::new(What::NextFrame, Some(site), false));
        }
        self.tick_sites.set(self.tick_sites.get().rotate_left(5).wrapping_add(std::ptr::from_ref(site).addr() as u16));
        let Some(slot) = self.leaves.get(self.len()) else { return push_further(self, site) };
        self.len.set(self.len() + 1);
        slot.what.set(What::NextFrame);
        slot.site.set(Some(site));
        slot.marks.set(Marks::empty());
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Leaf {
        #[cold]
        fn get_further(index: usize) -> Leaf {
            FURTHER.with_borrow(|further| further[index])
        }
        match self.leaves.get(index) {
            Some(slot) => Leaf { what: slot.what.get(), site: slot.site.get(), marks: slot.marks.get() },
            None => get_further(index - INLINE),
        }
    }

    #[inline(always)]
    fn set(&self, index: usize, leaf: Leaf) {
        #[cold]
        fn set_further(index: usize, what: What, site: Option<Site>, marks: Marks) {
            FURTHER.with_borrow_mut(|further| match further.get_mut(index) {
                Some(old) => *old = Leaf { what, site, marks },
                None => further.push(Leaf { what, site, marks }),
            });
        }
        let Leaf { what, site, marks } = leaf;
        let Some(slot) = self.leaves.get(index) else { return set_further(index - INLINE, what, site, marks) };
        slot.what.set(what);
        slot.site.set(site);
        slot.marks.set(marks);
    }

    #[inline]
    pub(crate) fn leaves(&self, from: usize) -> impl Iterator<Item = Leaf> {
        (from..self.len()).map(|index| self.get(index))
    }

    pub(crate) fn change(&self, from: usize, change: impl Fn(What) -> What) {
        for (index, leaf) in (from..).zip(self.leaves(from)) {
            self.set(index, Leaf { what: change(leaf.what), ..leaf });
        }
    }

    pub(crate) fn mark_stalled(&self, from: usize) {
        for (index, leaf) in (from..).zip(self.leaves(from)) {
            if matches!(leaf.what, What::Time(Base::Game, _)) {
                self.set(index, Leaf { marks: leaf.marks | Marks::STALLED, ..leaf });
            }
        }
    }

    /// Gives `site` to the leaves that have none, as an outside future's has not.
    pub(crate) fn place(&self, from: usize, site: Site) {
        for (index, leaf) in (from..).zip(self.leaves(from)) {
            self.set(index, Leaf { site: leaf.site.or(Some(site)), ..leaf });
        }
    }

    #[inline]
    pub(crate) fn mark(&self, from: usize, marks: Marks) {
        #[inline(never)]
        fn mark_all(report: &Report, from: usize, marks: Marks) {
            for (index, leaf) in (from..).zip(report.leaves(from)) {
                report.set(index, Leaf { marks: leaf.marks | marks, ..leaf });
            }
        }
        match self.leaves.get(from) {
            Some(only) if from + 1 == self.len() => only.marks.set(only.marks.get() | marks),
            _ => mark_all(self, from, marks),
        }
    }

    /// The first deadlines in game time and in real time.
    #[inline]
    pub(crate) fn deadlines(&self, from: usize) -> (u64, u64) {
        #[inline(never)]
        fn of_all(report: &Report, from: usize) -> (u64, u64) {
            let each = report.leaves(from).map(|leaf| leaf.what.deadlines());
            each.fold((NEVER, NEVER), |first, next| (first.0.min(next.0), first.1.min(next.1)))
        }
        match self.leaves.get(from) {
            Some(only) if from + 1 == self.len() => only.what.get().deadlines(),
            _ => of_all(self, from),
        }
    }

    /// With the needs, and with no leaf new, this tells whether the waits are those of an earlier report: only their
    /// number and the lines of next-frame waits can differ. It may rarely miss a line, which only the inspector shows.
    #[inline]
    pub(crate) fn shape(&self) -> u16 {
        (self.len() as u16).wrapping_add(self.tick_sites.get())
    }

    /// Begins a branch's report.
    #[inline]
    pub(super) fn open(&self) -> Before {
        Before { tick: self.tick.take(), needs: self.needs.take(), len: self.len() }
    }

    #[inline]
    pub(super) fn close(&self, before: Before) {
        self.tick.set(before.tick);
        self.needs.set(before.needs);
    }

    /// Ends the report of a branch that is no longer pending.
    #[inline]
    pub(super) fn discard(&self, before: Before) {
        self.close(before);
        self.len.set(before.len);
    }

    /// Completes the report of one pending branch, whose leaves begin at `from`.
    #[inline(always)]
    pub(crate) fn seal(&self, from: usize) -> Needs {
        let mut needs = self.needs.take();
        if let Some(site) = self.tick.take() {
            self.push_tick(site);
            needs |= Needs::TICK;
        }
        match needs & (Needs::OPEN | Needs::OUTSIDE | Needs::RELAYED | Needs::HURRY) {
            Needs::HURRY => needs,
            Needs::OPEN => (needs - Needs::OPEN) | Needs::BLOCKED,
            _ => self.seal_unusual(from, needs),
        }
    }

    #[inline(never)]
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

impl Before {
    #[inline]
    pub(super) fn len(self) -> usize {
        self.len
    }
}
