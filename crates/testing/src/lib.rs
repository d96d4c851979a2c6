#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod harness;
mod host;
#[cfg(feature = "save")]
mod kept_saves;
mod problems;
#[cfg(feature = "save")]
mod save_host;
#[cfg(feature = "save")]
mod saves;
mod skips;

pub use harness::Harness;
pub use host::{Host, Plain};
#[cfg(feature = "save")]
pub use save_host::{GameSaveHost, SaveHost};
