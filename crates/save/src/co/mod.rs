//! What a saved body is given. Each method is that of `Co`, inside what journals it.

pub(crate) mod base;
mod compose;
pub(crate) mod guards;
pub(crate) mod handle;
#[cfg(feature = "input")]
mod input;
pub(crate) mod interruptible;
pub(crate) mod launch;
#[cfg(feature = "motion")]
pub(crate) mod motion;
mod parts;
pub(crate) mod sources;
mod unsaved;
mod waits;
