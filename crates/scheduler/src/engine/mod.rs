//! The scheduler without its context type.
//!
//! `parts/` holds the state. The files here hold the rules, and each calls only those before it in this order:
//! `state`, `scene`, `muting`, `mail`, `beats`, `ending`, `record`, `waker`, `resume`, `world_skip`, `pass`, `start`,
//! `describe`, `port`, `transfer`, `saving`, `driver`.

mod beats;
mod describe;
mod driver;
mod ending;
mod mail;
mod muting;
mod parts;
mod pass;
mod port;
mod record;
mod resume;
mod saving;
mod scene;
mod start;
mod state;
mod transfer;
mod waker;
mod world_skip;

pub(crate) use describe::Description;
pub(crate) use driver::Driver;
pub use parts::{BeatEventKind, prefetch, prefetch_coroutine};
pub(crate) use parts::{CleanupKey, Handlers, LoggedBeat, Subject, body};
pub(crate) use start::Options;
pub(crate) use state::{Engine, try_with, with};
pub(crate) use transfer::transfer_goal;
