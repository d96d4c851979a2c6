//! Limits how deep a value nests. A damaged value of a recursive type could otherwise overflow the stack as it is read,
//! and what could not be read must not be written.
//!
//! It counts levels, so that every build and platform reads the same saves.

mod limit;
pub(crate) mod numbers;
mod read;
mod write;

pub(super) use limit::Limited;
