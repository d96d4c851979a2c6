//! The workloads, each written for a bare list of futures, for the plain scheduler and for hecs.

pub mod bare;
#[cfg(feature = "save")]
pub mod beats;
mod common;
pub mod ecs;
mod game;
pub mod plain;
pub mod presses;
mod rows;
#[cfg(feature = "save")]
pub mod saves;
pub mod skips;
#[cfg(feature = "save")]
pub mod small;
#[cfg(feature = "save")]
pub mod whole_game;
mod worker;
mod workload;
pub mod wrapped;

pub use common::{Counter, FRAME, HOUR, TICKERS, median, period, period_in_frames, total, wakes};
pub use rows::{Cost, Named, ROWS, Row};
pub use worker::Worker;
pub use workload::Workload;
