#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod adapter;
mod book;
mod co;
mod format;
mod host;
mod journal;
mod lock;
#[cfg(any(feature = "bevy-reflect", feature = "bevy-reflect-0-20"))]
mod reflect;
mod replay;
mod run;

pub use book::registry::{Registration, Returned};
pub use co::base::SavedCo;
pub use co::guards::SavedGuard;
pub use co::handle::{SavedEnding, SavedHandle};
pub use co::interruptible::SavedInterruptible;
pub use co::launch::SavedLaunch;
#[cfg(feature = "motion")]
pub use co::motion::SavedMotion;
pub use co::sources::{SavedClock, SavedInterval, SavedReceiver};
pub use format::error::{Mismatch, SaveError};
pub use format::file::{LeftOut, LeftOutKind, Save};
pub use format::report::{BeatChange, ChangedBeat, Loaded, Lost, LostKind, Restarted};
pub use format::value::Data;
pub use host::saving::Saving;
pub use run::branches::SavedBranches;
