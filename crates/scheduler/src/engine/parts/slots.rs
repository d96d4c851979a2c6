//! The part of each coroutine that every resume touches.
//!
//! Slots never move while a pass runs, and their fields are cells. So the run loop holds one chunk and resumes its
//! coroutines with no borrow of the table and no look-up, though each may start and stop others.

use super::body::Body;
use super::prefetch::prefetch_start;
use crate::resume::Needs;
use crate::task::Site;
use crate::time::OwnClock;
use std::array;
use std::cell::{Cell, OnceCell};
use std::ops::Index;
use std::rc::Rc;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct SlotMarks: u8 {
        /// Its body has yet to be made.
        const NEW = 1;
        /// It is in the pause group that a global pause leaves running.
        const UNPAUSABLE = 1 << 1;
        /// It has been paused, scaled or skipped, so its chunk has a clock for it.
        const OWN_CLOCK = 1 << 2;
        /// Its own clock is paused, so it is in no queue. Implies `OWN_CLOCK`.
        const PAUSED = 1 << 3;
        /// Its next resume must look at its extra data, or at the scene. That resume clears this if it can.
        const SLOW_PATH = 1 << 4;
        /// An interrupt has ended it between resumes. This spares a look at its cell.
        const INTERRUPTED = 1 << 5;
    }
}

/// The kind of a coroutine's one wait, if the wait log needs no more than two numbers for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Start,
    /// The whole report was one plain next-frame wait, so that another changes nothing but the line.
    Tick,
    NextFrame,
    Frames,
    FixedUpdate,
    EndOfFrame,
    GameTime,
    RealTime,
    Condition,
    Signal,
    Coroutine,
    /// The log has a list.
    Listed,
}

/// A sealed report's needs fit in half the room.
#[derive(Default)]
pub(crate) struct SealedNeeds(Cell<u16>);

impl SealedNeeds {
    pub(crate) fn get(&self) -> Needs {
        Needs::from_bits_retain(self.0.get().into())
    }

    pub(super) fn set(&self, needs: Needs) {
        debug_assert!(u16::try_from(needs.bits()).is_ok());
        self.0.set(needs.bits() as u16);
    }
}

/// 32 bytes, which count against the memory and the speed of every coroutine.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Slot {
    /// `None` while it is being resumed, and once it is dropped.
    pub(crate) body: Cell<Option<Body>>,
    /// Of its last report: the site of a lone wait, the needs, the shape, and the kind of a lone wait.
    pub(crate) site: Cell<Option<Site>>,
    pub(crate) needs: SealedNeeds,
    pub(crate) shape: Cell<u16>,
    pub(crate) kind: Cell<Kind>,
    /// How often it was woken in this pass.
    pub(super) wakes: Cell<u8>,
    pub(crate) marks: Cell<SlotMarks>,
    /// Its entry in its chunk's [`Clocks`], which counts only with [`SlotMarks::OWN_CLOCK`]. 0 is none.
    clock: Cell<u8>,
}

impl Slot {
    /// Whether it has any of `marks`.
    pub(crate) fn is(&self, marks: SlotMarks) -> bool {
        self.marks.get().intersects(marks)
    }

    pub(crate) fn set(&self, marks: SlotMarks, on: bool) {
        self.marks.set(if on { self.marks.get() | marks } else { self.marks.get() - marks });
    }

    pub(crate) fn is_unpausable(&self) -> bool {
        self.is(SlotMarks::UNPAUSABLE)
    }

    /// Its marks and its clock, to compare in one step.
    pub(crate) fn key(&self) -> u16 {
        u16::from_le_bytes([self.marks.get().bits(), self.clock.get()])
    }

    /// Two slots of one chunk that have the same one have the same clock reading. That of most is 0.
    pub(crate) fn clock_key(&self) -> u16 {
        self.key() & !u16::from((SlotMarks::NEW | SlotMarks::SLOW_PATH).bits())
    }

    fn fill(&self, body: Body, marks: SlotMarks) {
        let old = self.body.replace(Some(body));
        debug_assert!(old.is_none() && self.wakes.get() == 0);
        std::mem::forget(old);
        self.needs.set(Needs::empty());
        self.site.set(None);
        self.kind.set(Kind::Start);
        self.marks.set(marks);
    }

    pub(crate) fn prefetch_body(&self) {
        let body = self.body.take();
        body.as_deref().into_iter().for_each(prefetch_start);
        std::mem::forget(self.body.replace(body));
    }
}

/// The slots of one word of a set of positions.
pub(crate) struct Chunk {
    pub(crate) slots: [Slot; 64],
    clocks: OnceCell<Box<Clocks>>,
}

/// Neighbours whose clocks are equal share an entry, so that a pass reads it once for them all.
struct Clocks {
    entries: [Cell<OwnClock>; 65],
    /// How many slots refer to each entry but the first, which is not used.
    users: [Cell<u8>; 65],
}

impl Chunk {
    pub(crate) fn clock(&self, bit: usize) -> Option<OwnClock> {
        let slot = &self.slots[bit];
        let clocks = self.clocks.get().filter(|_| slot.is(SlotMarks::OWN_CLOCK))?;
        Some(clocks.entries[usize::from(slot.clock.get())].get())
    }

    pub(crate) fn set_clock(&self, bit: usize, clock: OwnClock) {
        let new = || Clocks { entries: array::from_fn(|_| Cell::default()), users: array::from_fn(|_| Cell::new(0)) };
        let Clocks { entries, users } = &**self.clocks.get_or_init(|| Box::new(new()));
        let neighbour = usize::from(self.slots[bit.saturating_sub(1)].clock.get());
        self.release_clock(bit);
        let entry = match neighbour > 0 && entries[neighbour].get() == clock {
            true => neighbour,
            false => (1..=64).find(|&entry| users[entry].get() == 0).expect("there is an entry for each slot"),
        };
        entries[entry].set(clock);
        users[entry].set(users[entry].get() + 1);
        self.slots[bit].clock.set(entry as u8);
        self.slots[bit].set(SlotMarks::OWN_CLOCK, true);
    }

    fn release_clock(&self, bit: usize) {
        if let (entry @ 1.., Some(clocks)) = (self.slots[bit].clock.take(), self.clocks.get()) {
            let users = &clocks.users[usize::from(entry)];
            users.set(users.get() - 1);
        }
    }
}

#[derive(Default)]
pub(crate) struct Slots(Vec<Rc<Chunk>>);

impl Slots {
    /// Fills the slot after the last that is in use.
    #[inline]
    pub(super) fn push(&mut self, index: usize, body: Body, unpausable: bool) {
        if index / 64 == self.0.len() {
            self.grow();
        }
        let chunk = &self.0[index / 64];
        chunk.release_clock(index % 64);
        let marks = if unpausable { SlotMarks::NEW | SlotMarks::UNPAUSABLE } else { SlotMarks::NEW };
        chunk.slots[index % 64].fill(body, marks);
    }

    /// Many at a time, so that few lie between the bodies in memory.
    #[cold]
    fn grow(&mut self) {
        let new = || Chunk { slots: array::from_fn(|_| Slot::default()), clocks: OnceCell::new() };
        let count = (self.0.len() / 64).clamp(1, 64);
        self.0.extend((0..count).map(|_| Rc::new(new())));
    }

    /// Past the end, it gives the last.
    #[inline]
    pub(crate) fn chunk(&self, word: usize) -> Rc<Chunk> {
        Rc::clone(&self.0[word.min(self.0.len() - 1)])
    }

    pub(crate) fn clock(&self, index: usize) -> Option<OwnClock> {
        self.0[index / 64].clock(index % 64)
    }

    pub(crate) fn set_clock(&self, index: usize, clock: OwnClock) {
        self.0[index / 64].set_clock(index % 64, clock);
    }

    pub(super) fn relocate(&self, from: usize, to: usize) {
        let (old, new) = (&self[from], &self[to]);
        old.body.swap(&new.body);
        new.needs.set(old.needs.get());
        new.shape.set(old.shape.get());
        new.site.set(old.site.get());
        new.kind.set(old.kind.get());
        new.marks.set(old.marks.get());
        match self.clock(from) {
            Some(clock) => self.set_clock(to, clock),
            None => self.0[to / 64].release_clock(to % 64),
        }
    }

    pub(super) fn shrink_to(&mut self, len: usize) {
        self.0.truncate(len.div_ceil(64));
        self.0.shrink_to_fit();
    }
}

impl Index<usize> for Slots {
    type Output = Slot;

    fn index(&self, index: usize) -> &Slot {
        &self.0[index / 64].slots[index % 64]
    }
}
