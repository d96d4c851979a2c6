//! What bodies, cleanups and handlers are lent, and what the runner keeps in the world.

pub(crate) mod access;
mod changes;
mod input;
mod playback;
mod world;

pub use access::from_bevy;
pub(crate) use changes::{Changes, list_coroutine, list_interrupt};
pub use input::Input;
pub use playback::Playback;
pub use world::Context;
