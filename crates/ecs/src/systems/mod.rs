//! What the runner does with each kind of component. Each system owns its state.

mod coroutines;
mod interrupts;
mod passes;
mod presses;
#[cfg(feature = "save")]
mod saved;
mod store;
mod timings;
mod tracker;

pub(crate) use coroutines::Coroutines;
pub(crate) use interrupts::Interrupts;
#[cfg(feature = "save")]
pub(crate) use saved::KeptPress;
pub use store::{Parts, Scan, Store};
pub(crate) use timings::Timings;
