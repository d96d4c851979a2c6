//! A set of table positions. Reading it gives start order with no sorting.

use std::ops::Range;

/// Whether a word's positions are too irregular for the processor to read ahead of: no four are side by side.
pub(crate) fn is_sparse(bits: u64) -> bool {
    let pairs = bits & bits >> 1;
    pairs & pairs >> 2 == 0
}

/// A bit for each position, and a summary bit for each word that is not zero.
#[derive(Default)]
pub(crate) struct Bits {
    words: Vec<u64>,
    summary: Vec<u64>,
    /// How many words are not zero.
    used: usize,
}

impl Bits {
    pub(crate) fn is_empty(&self) -> bool {
        self.used == 0
    }

    pub(crate) fn contains(&self, index: usize) -> bool {
        self.words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    #[inline]
    pub(crate) fn insert(&mut self, index: usize) {
        self.insert_word(index / 64, 1 << (index % 64));
    }

    #[inline]
    pub(crate) fn insert_word(&mut self, word: usize, bits: u64) {
        if bits == 0 {
            return;
        }
        if word >= self.words.len() {
            self.grow(word);
        }
        if self.words[word] == 0 {
            self.summary[word / 64] |= 1 << (word % 64);
            self.used += 1;
        }
        self.words[word] |= bits;
    }

    #[cold]
    fn grow(&mut self, word: usize) {
        self.summary.resize(word / 64 + 1, 0);
        self.words.resize(self.summary.len() * 64, 0);
    }

    pub(crate) fn remove(&mut self, index: usize) -> bool {
        !self.is_empty() && self.take_bits(index / 64, 1 << (index % 64)) != 0
    }

    fn take_bits(&mut self, word: usize, mask: u64) -> u64 {
        let Some(bits) = self.words.get_mut(word) else { return 0 };
        let taken = *bits & mask;
        *bits &= !mask;
        if taken != 0 && *bits == 0 {
            self.summary[word / 64] &= !(1 << (word % 64));
            self.used -= 1;
        }
        taken
    }

    /// Removes and returns the first word's worth of positions from `start` on.
    #[inline]
    pub(crate) fn take_word_from(&mut self, start: usize) -> Option<(usize, u64)> {
        let first = self.first_from(start)?;
        Some((first / 64, self.take_bits(first / 64, !0 << (first % 64))))
    }

    fn next_word(&self, from: usize) -> Option<usize> {
        let mut mask = !0 << (from % 64);
        for (group, bits) in self.summary.iter().enumerate().skip(from / 64) {
            if bits & mask != 0 {
                return Some(group * 64 + (bits & mask).trailing_zeros() as usize);
            }
            mask = !0;
        }
        None
    }

    /// Visits the positions in those of `words` that have few.
    pub(crate) fn for_each_sparse(&self, words: Range<usize>, mut visit: impl FnMut(usize)) {
        let in_range = self.words.get(words.start..words.end.min(self.words.len())).unwrap_or_default();
        for (word, &bits) in words.zip(in_range) {
            if bits != 0 && is_sparse(bits) {
                for_each_bit(word, bits, &mut visit);
            }
        }
    }

    pub(crate) fn first_from(&self, start: usize) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let (word, bits) = match self.words.get(start / 64)? & !0 << (start % 64) {
            0 => self.next_word(start / 64 + 1).map(|word| (word, self.words[word]))?,
            bits => (start / 64, bits),
        };
        Some(word * 64 + bits.trailing_zeros() as usize)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.first_from(0), |&index| self.first_from(index + 1))
    }

    /// Empties the set in rising order.
    pub(crate) fn drain(&mut self, mut visit: impl FnMut(usize)) {
        self.drain_words(|word, bits| for_each_bit(word, bits, &mut visit));
    }

    fn drain_words(&mut self, mut visit: impl FnMut(usize, u64)) {
        let mut start = 0;
        while let Some((word, bits)) = self.take_word_from(start) {
            visit(word, bits);
            start = word * 64;
        }
    }

    #[inline]
    pub(crate) fn insert_all(&mut self, other: &Self) {
        if !other.is_empty() {
            for (group, &summary) in other.summary.iter().enumerate() {
                for_each_bit(group, summary, |word| self.insert_word(word, other.words[word]));
            }
        }
    }

    pub(crate) fn move_all(&mut self, other: &mut Self) {
        other.drain_words(|word, bits| self.insert_word(word, bits));
    }

    pub(crate) fn clear(&mut self) {
        self.drain_words(|_, _| ());
    }

    pub(crate) fn relocate(&mut self, from: usize, to: usize) {
        if self.remove(from) {
            self.insert(to);
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.summary.truncate(self.summary.iter().rposition(|&bits| bits != 0).map_or(0, |last| last + 1));
        self.words.truncate(self.summary.len() * 64);
        self.summary.shrink_to_fit();
        self.words.shrink_to_fit();
    }
}

pub(crate) fn for_each_bit(word: usize, mut bits: u64, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(word * 64 + bits.trailing_zeros() as usize);
        bits &= bits - 1;
    }
}
