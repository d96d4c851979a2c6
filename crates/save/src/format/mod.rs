//! The bytes of a save, from one value up to the file. `docs/save-format.md` describes them.

pub(crate) mod depth;
pub(crate) mod entry;
pub(crate) mod envelope;
pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod id;
pub(crate) mod item;
pub(crate) mod line;
pub(crate) mod report;
pub(crate) mod value;
