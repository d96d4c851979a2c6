//! A hierarchical timer wheel: one deadline for each table position, set and cancelled in constant time.
//!
//! A bucket is a chain of blocks from one pool, so reading it streams through memory, and a steady game allocates
//! nothing. A cancelled timer leaves its entry behind, to be passed over when it comes up or dropped in a rebuild.

use super::prefetch::prefetch_start;
use crate::time::NEVER;
use std::mem;

/// The finest buckets are 2²⁰ ns wide, about a millisecond.
const FINEST: u32 = 20;
/// Each level has 64 buckets, each as wide as the whole level below.
const DIGIT: u32 = 6;
const LEVELS: usize = 8;
const BUCKETS: usize = LEVELS * 64;
const BLOCK: usize = 32;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Entry {
    deadline: u64,
    index: u32,
}

struct Block {
    next: u32,
    entries: [Entry; BLOCK],
}

/// A bucket's first block, and how much of it is filled. The rest are full. So adding an entry reads no block.
#[derive(Clone, Copy)]
struct Head {
    block: u32,
    len: u32,
}

impl Head {
    const EMPTY: Self = Self { block: NONE, len: BLOCK as u32 };
}

/// Every entry is after `now`, in the bucket for the highest digit in which the two differ.
pub(super) struct Wheel {
    now: u64,
    /// By position. An entry counts only while it agrees with this.
    deadlines: Vec<u64>,
    entries: usize,
    heads: Vec<Head>,
    /// Marks the buckets that are not [`Head::EMPTY`].
    occupied: [u64; LEVELS],
    blocks: Vec<Block>,
    free: u32,
}

impl Default for Wheel {
    fn default() -> Self {
        let (deadlines, heads, blocks) = Default::default();
        Self { now: 0, deadlines, entries: 0, heads, occupied: [0; LEVELS], blocks, free: NONE }
    }
}

impl Wheel {
    pub(super) fn prefetch(&self, index: usize) {
        self.deadlines.get(index).into_iter().for_each(prefetch_start);
    }

    /// Replaces the deadline at `index`. Returns false, leaving none, if `deadline` has passed.
    #[inline]
    pub(super) fn set(&mut self, index: usize, deadline: u64) -> bool {
        if deadline == NEVER || deadline <= self.now {
            self.cancel(index);
        } else if self.deadlines.get(index) != Some(&deadline) {
            self.add(index, deadline);
        }
        deadline > self.now
    }

    /// Returns the deadline that was set.
    pub(super) fn cancel(&mut self, index: usize) -> u64 {
        self.deadlines.get_mut(index).map_or(NEVER, |deadline| mem::replace(deadline, NEVER))
    }

    pub(super) fn relocate(&mut self, from: usize, to: usize) {
        let deadline = self.cancel(from);
        self.set(to, deadline);
    }

    /// Gives back the memory of all positions past the last deadline.
    pub(super) fn shrink_to_fit(&mut self) {
        let deadlines = mem::take(&mut self.deadlines);
        *self = Self { now: self.now, ..Self::default() };
        for (index, deadline) in deadlines.into_iter().enumerate().rev() {
            self.set(index, deadline);
        }
    }

    /// Moves to `now`, and calls `fire` with each position whose deadline that reaches.
    pub(super) fn advance(&mut self, now: u64, mut fire: impl FnMut(usize)) {
        let before = mem::replace(&mut self.now, now);
        if before == now || self.entries == 0 {
            return;
        }
        let top = level_of(before ^ now);
        for level in 0..=top {
            let reached = if level == top { !0 >> (63 - digit(now, level)) } else { !0 };
            let mut buckets = self.occupied[level] & reached;
            self.occupied[level] &= !reached;
            while buckets != 0 {
                let head = mem::replace(&mut self.heads[level * 64 + buckets.trailing_zeros() as usize], Head::EMPTY);
                self.drain(head, &mut fire);
                buckets &= buckets - 1;
            }
        }
    }

    fn drain(&mut self, Head { mut block, mut len }: Head, fire: &mut impl FnMut(usize)) {
        while block != NONE {
            let Block { next, entries } = self.blocks[block as usize];
            self.blocks[block as usize].next = mem::replace(&mut self.free, block);
            self.entries -= len as usize;
            self.blocks.get(next as usize).into_iter().for_each(prefetch_start);
            for &Entry { deadline, index } in &entries[..len as usize] {
                if deadline > self.now {
                    // It lands on a lower level, which this advance has been through, or back in its own bucket.
                    self.push(index, deadline);
                } else if self.deadlines[index as usize] == deadline {
                    self.deadlines[index as usize] = NEVER;
                    fire(index as usize);
                }
            }
            (block, len) = (next, BLOCK as u32);
        }
    }

    fn add(&mut self, index: usize, deadline: u64) {
        if index >= self.deadlines.len() {
            self.grow(index);
        }
        self.deadlines[index] = deadline;
        if self.entries < 2 * self.deadlines.len() {
            self.push(index as u32, deadline);
        } else {
            self.rebuild();
        }
    }

    /// Also reserves all the blocks that this many positions can need.
    #[cold]
    fn grow(&mut self, index: usize) {
        self.deadlines.resize(index + index / 4 + 1, NEVER);
        self.heads.resize(BUCKETS, Head::EMPTY);
        let entries = 2 * self.deadlines.len();
        self.blocks.reserve_exact((entries / BLOCK + entries.min(BUCKETS) + 1).saturating_sub(self.blocks.len()));
    }

    fn rebuild(&mut self) {
        self.blocks.clear();
        self.heads.fill(Head::EMPTY);
        (self.entries, self.occupied, self.free) = (0, [0; LEVELS], NONE);
        for index in 0..self.deadlines.len() {
            if self.deadlines[index] != NEVER {
                self.push(index as u32, self.deadlines[index]);
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, index: u32, deadline: u64) {
        let level = level_of(deadline ^ self.now);
        let bucket = level * 64 + digit(deadline, level);
        let mut head = self.heads[bucket];
        if head.len as usize >= BLOCK {
            head = Head { block: self.new_block(head.block), len: 0 };
            self.occupied[level] |= 1 << (bucket % 64);
        }
        self.blocks[head.block as usize].entries[head.len as usize] = Entry { deadline, index };
        self.heads[bucket] = Head { len: head.len + 1, ..head };
        self.entries += 1;
    }

    fn new_block(&mut self, next: u32) -> u32 {
        let taken = self.free;
        let Some(block) = self.blocks.get_mut(taken as usize) else {
            self.blocks.push(Block { next, entries: [Entry::default(); BLOCK] });
            return self.blocks.len() as u32 - 1;
        };
        self.free = mem::replace(&mut block.next, next);
        self.blocks.get(self.free as usize).into_iter().for_each(prefetch_start);
        taken
    }
}

fn level_of(difference: u64) -> usize {
    ((difference >> FINEST | 1).ilog2() / DIGIT) as usize
}

fn digit(time: u64, level: usize) -> usize {
    (time >> (FINEST + DIGIT * level as u32)) as usize % 64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fires_exactly_the_deadlines_that_a_plain_list_would() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (mut wheel, mut list, mut now) = (Wheel::default(), [NEVER; 32], 0u64);
            let widest = rng.u32(20..63);
            for _ in 0..500 {
                let (index, bits) = (rng.usize(..32), rng.u32(..widest));
                let later = now.saturating_add(rng.u64(..=1 << bits)).min(NEVER - 1);
                match rng.u8(..5) {
                    0 => assert_eq!(wheel.cancel(index), std::mem::replace(&mut list[index], NEVER)),
                    1 => {
                        now = later;
                        let mut fired = Vec::new();
                        wheel.advance(now, |index| fired.push(index));
                        fired.sort_unstable();
                        assert_eq!(fired, (0..32).filter(|&index| list[index] <= now).collect::<Vec<_>>());
                        fired.iter().for_each(|&index| list[index] = NEVER);
                    }
                    _ => {
                        assert_eq!(wheel.set(index, later), later > now);
                        list[index] = if later > now { later } else { NEVER };
                    }
                }
            }
        }
    }
}
