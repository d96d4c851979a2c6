//! The components, and the state that each keeps.

mod controls;
mod coroutine;
mod interrupt;
mod listener;
mod loose;
#[cfg(feature = "save")]
mod saved;
mod slots;
mod state;
mod ticket;

pub use controls::{Inactive, Paused, TimeScale, Timing};
pub use coroutine::Coroutine;
pub use interrupt::InputInterrupt;
pub(crate) use interrupt::{Action, Handler, Rule, Rules};
pub(crate) use listener::{Few, Pressed, RuleListener, Targets, can_take_a_press};
pub use loose::LooseCoroutines;
#[cfg(feature = "save")]
pub(crate) use slots::Slot;
pub(crate) use state::{CoroutineWatch, NewCoroutine};
pub(crate) use ticket::{CHANGED, Ticket, serial};
