//! The count of levels.

/// Each struct, tuple, enum, option, list and map is a level.
const LEVELS: u16 = 256;

/// A value or any of serde's parts, with the number of levels that may yet be entered.
pub(in crate::format) struct Limited<T>(pub(super) T, pub(super) u16);

impl<T> Limited<T> {
    pub(in crate::format) fn new(inner: T) -> Self {
        Self(inner, LEVELS)
    }
}
