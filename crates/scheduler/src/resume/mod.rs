//! What one poll sees: the loan of the context, the clock reading and the report of needs.
//!
//! A pending wait uses no waker. It reports [`Needs`], which say when to poll again, and a [`Leaf`], which holds its
//! deadline and its line. The engine is reached through [`Port`] alone.

pub(crate) mod ambient;
pub(crate) mod drift;
mod gate;
mod leaf;
#[allow(unsafe_code)]
mod loan;
mod needs;
mod port;
mod reading;
mod relays;
mod report;
pub(crate) mod reporting;
mod scope_clock;
mod skip;
mod skip_budget;
pub(crate) mod sleep;
mod stopwatch;

pub(crate) use gate::Gate;
pub use leaf::Wait;
pub(crate) use leaf::{Leaf, Marks, What, headline};
pub(crate) use loan::{
    Lent, Unavailable, is_our_waker, lend_further, outside_step, with_further, with_local, with_waker,
};
pub(crate) use needs::Needs;
pub(crate) use port::Port;
pub(crate) use relays::Relays;
pub(crate) use report::Report;
pub(crate) use reporting::Polled;
pub(crate) use scope_clock::ScopeClock;
pub(crate) use skip::{Skip, WAKE_LIMIT};
pub(crate) use skip_budget::{Settings, SkipBudget};
pub(crate) use stopwatch::{Lap, Stopwatch};
