//! The two-way channel between running state and a save.

use super::handle::Handle;

/// Where the state of a scheduler, a coroutine or a pending future goes when it is saved, and comes from when it is
/// restored.
///
/// Each call works both ways. When saving, it reads its argument. When restoring, it overwrites that with what the
/// same call read, or leaves it if there is nothing. Any words may be given back: they are made valid.
pub trait Tape {
    /// Whether it overwrites what it is given.
    fn is_restoring(&self) -> bool;
    /// Saves or restores numbers.
    fn words(&self, words: &mut [u64]);
    /// Saves or restores a list of coroutines.
    fn handles(&self, handles: &mut Vec<Handle>);
}
