//! The engine's parts. Each owns its state, knows nothing of the engine, and runs no user's code: what it gives up,
//! it returns, to be dropped when nothing is borrowed.
//!
//! A coroutine is known by its position in the table, which is its place in start order.

mod acting;
mod beat_log;
mod bits;
pub(crate) mod body;
mod cleanups;
mod column;
mod extra;
mod frame_clock;
mod lists;
mod names;
mod pacing;
mod pause_group;
#[allow(unsafe_code)]
mod prefetch;
mod problems;
mod run_queue;
mod scene;
mod slots;
mod store;
mod table;
mod wait_log;
mod wheel;

pub(super) use acting::{Acting, NOBODY};
pub use beat_log::BeatEventKind;
pub(super) use beat_log::BeatLog;
pub(crate) use beat_log::LoggedBeat;
pub(super) use bits::{for_each_bit, is_sparse};
pub(super) use cleanups::{Cleanup, DueCleanups};
pub(crate) use cleanups::{CleanupKey, Handler, Handlers};
pub(crate) use extra::Subject;
pub(super) use frame_clock::FrameClock;
pub(super) use pacing::{FrameKind, Pacing};
pub use prefetch::{prefetch, prefetch_coroutine};
pub(super) use problems::Problems;
pub(super) use scene::Scene;
pub(super) use slots::{Chunk, Kind, Slot, SlotMarks};
pub(super) use store::Store;
pub(super) use table::{AHEAD, Table};
pub(crate) use wait_log::Logged;
