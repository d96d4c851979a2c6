//! Data by position, which takes memory only up to the last position that has some.

use std::mem;

/// A position that is vacant, or past the end, holds the default.
#[derive(Default)]
pub(crate) struct Column<T>(Vec<T>);

impl<T: Default> Column<T> {
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        self.0.get(index)
    }

    pub(crate) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.0.get_mut(index)
    }

    pub(crate) fn entry(&mut self, index: usize) -> &mut T {
        if index >= self.0.len() {
            self.0.resize_with(index + 1, T::default);
        }
        &mut self.0[index]
    }

    pub(crate) fn take(&mut self, index: usize) -> T {
        self.0.get_mut(index).map(mem::take).unwrap_or_default()
    }

    /// Moves to a vacant position below.
    pub(crate) fn relocate(&mut self, from: usize, to: usize) {
        debug_assert!(to < from);
        if from < self.0.len() {
            self.0.swap(from, to);
        }
    }

    /// Gives back the memory of the positions from `len` on, which are vacant.
    pub(crate) fn shrink_to(&mut self, len: usize) {
        self.0.truncate(len);
        self.0.shrink_to_fit();
    }
}
