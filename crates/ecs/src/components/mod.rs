//! The components, and the state that each keeps.

mod controls;
mod coroutine;
mod handler;
mod interrupt;
mod loose;
mod order;
#[cfg(feature = "save")]
mod saved;
mod slots;
mod state;
mod ticket;

pub use controls::{Inactive, Paused, TimeScale, Timing};
pub use coroutine::Coroutine;
pub(crate) use handler::{Handler, HandlerAddress};
pub use interrupt::InputInterrupt;
#[cfg(feature = "save")]
pub(crate) use interrupt::Rule;
pub(crate) use interrupt::Rules;
pub use loose::LooseCoroutines;
pub(crate) use order::{Action, Few, Order, can_take_a_press};
#[cfg(feature = "save")]
pub(crate) use slots::Slot;
pub(crate) use state::{CoroutineWatch, NewCoroutine};
pub(crate) use ticket::{CHANGED, Ticket, serial};
