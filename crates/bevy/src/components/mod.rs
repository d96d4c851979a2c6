//! The components, and how the runner finds them. Their logic is `skipbeat-ecs`'s.

mod controls;
mod coroutine;
mod interrupt;
mod store;
mod unattached;

pub use controls::{Inactive, Paused, TimeScale};
pub use coroutine::{AttachCoroutine, Coroutine};
pub use interrupt::InputInterrupt;
pub use unattached::{StartCoroutine, Unattached};
