#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod co;
mod context;
mod coroutine;
#[cfg(feature = "save")]
mod game;
mod interrupt;
mod runner;
#[cfg(feature = "save")]
mod save;
#[cfg(feature = "save")]
mod save_game;
mod store;
#[cfg(feature = "testing")]
pub mod testing;

pub use co::{Co, ScopedEntity};
pub use context::Context;
pub use coroutine::Coroutine;
#[cfg(feature = "save")]
pub use game::{SavedGame, UnregisteredComponent};
pub use interrupt::InputInterrupt;
pub use runner::Runner;
#[cfg(feature = "save")]
pub use save::{SavedCo, SavedScopedEntity};

/// The version of hecs that the components are for.
pub use hecs;
/// The scheduler's crate, for the rarer types that are not re-exported here.
pub use skipbeat;
pub use skipbeat::{
    BeatEvent, BeatEventKind, Clock, Defer, Ended, Error, Handle, NotLent, Outcome, Problem, Receiver, Seconds, Signal,
    Status, Table, TimeGuard, TimedOut, Winner, lend,
};
pub use skipbeat_ecs::{Inactive, Paused, TimeScale};
/// The input's crate, for the rarer types that are not re-exported here.
pub use skipbeat_input;
pub use skipbeat_input::{Binding, Button, GamepadButton, Input, Key, Listener, Modifier, MouseButton};
#[cfg(feature = "motion")]
pub use skipbeat_motion::{Curve, Interpolate, Piece, Route, Spatial, Speed, Typed, ease, route};
/// The saving crate, for the rarer types that are not re-exported here.
#[cfg(feature = "save")]
pub use skipbeat_save;
#[cfg(feature = "save")]
pub use skipbeat_save::{BeatChange, Loaded, LostKind, Save, SaveError, SavedGuard, SavedHandle};
