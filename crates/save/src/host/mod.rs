//! Making a save of a scheduler, and loading one into it.

pub(crate) mod arrivals;
pub(crate) mod draft;
mod kept_handles;
pub(crate) mod load;
pub(crate) mod options;
pub(crate) mod prepared;
mod record;
mod restore;
pub(crate) mod saving;
mod writer;
