#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod co;
mod components;
mod context;
mod lock;
mod runner;
#[cfg(feature = "save")]
mod save;
mod systems;

pub use co::{Co, ScopedEntity};
pub use components::{Coroutine, Inactive, InputInterrupt, LooseCoroutines, Paused, TimeScale, Timing};
pub use context::{Lends, LendsResource, Mark, Marks, Spawns, World};
pub use runner::Runner;
#[cfg(feature = "save")]
pub use save::{Controls, InterruptHandler, SaveStore, SavedCo, SavedScopedEntity};
pub use systems::{Parts, Scan, Store};
