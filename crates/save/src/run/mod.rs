//! The futures that stand between a saved body and the scheduler's own.

pub(crate) mod beat;
pub(crate) mod bookmark;
pub(crate) mod branches;
pub(crate) mod codec;
pub(crate) mod leaf;
mod part;
pub(crate) mod root;
pub(crate) mod rounds;
pub(crate) mod skips;
pub(crate) mod wake;
