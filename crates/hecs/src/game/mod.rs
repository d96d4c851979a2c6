//! A whole game in one file: entities, registered components and resources, and a [`Save`](crate::Save).
//!
//! From the top: `write.rs`, `read.rs` > `registry.rs`, `file.rs` > `value.rs`.

mod file;
mod read;
mod registry;
mod value;
mod write;

pub use file::{SavedGame, UnregisteredComponent};
pub(crate) use read::{LoadedResources, read};
pub(crate) use registry::{ComponentCodec, Registry, ResourceCodec};
pub(crate) use write::write;
