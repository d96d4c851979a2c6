//! What a scheduler keeps for all of its saved coroutines, and what they share with their handles.

pub(crate) mod link;
pub(crate) mod members;
pub(crate) mod references;
pub(crate) mod registry;
pub(crate) mod stored;
