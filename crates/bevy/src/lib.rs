#![cfg_attr(feature = "motion", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "motion"), doc = "skipbeat coroutines as Bevy components.")]
#![forbid(unsafe_code)]

mod co;
mod components;
mod context;
mod frame;
mod plugin;
mod runner;
#[cfg(feature = "save")]
mod save;
#[cfg(feature = "testing")]
pub mod testing;

pub use co::{BevyWaits, Co, Inbox, ScopedEntity};
pub use components::{
    AttachCoroutine, Coroutine, Inactive, InputInterrupt, Paused, StartCoroutine, TimeScale, Unattached,
};
pub use context::{Context, Input, Playback, from_bevy};
pub use frame::{BeatMessage, Unseen};
pub use plugin::{SkipbeatPlugin, SkipbeatSystems};
pub use runner::Runner;
#[cfg(feature = "reflect")]
pub use save::SavedCoroutines;
#[cfg(feature = "save")]
pub use save::{AddSaved, RegisterSaved, SavedBevyWaits, SavedCo, SavedEntity, SavedInbox, SavedScopedEntity};

/// The scheduler's crate, for the rarer types that are not re-exported here.
pub use skipbeat;
pub use skipbeat::{
    BeatEventKind, Clock, Defer, Ended, Error, Handle, Outcome, Problem, Receiver, Seconds, Signal, Status, Table,
    TimeGuard, TimedOut, Winner,
};
/// The input's crate, for the buttons that Bevy has no name for, such as the wheel's notches.
pub use skipbeat_input;
pub use skipbeat_input::{Binding, Button, Listener};
#[cfg(feature = "motion")]
pub use skipbeat_motion::{Curve, Interpolate, Piece, Route, Spatial, Speed, Typed, ease, route};
/// The saving crate, for the rarer types that are not re-exported here.
#[cfg(feature = "save")]
pub use skipbeat_save;
#[cfg(feature = "save")]
pub use skipbeat_save::{BeatChange, Loaded, LostKind, Save, SaveError, SavedGuard, SavedHandle};

/// What most games use. It leaves out `Handle` and `Button`, which are names in Bevy's prelude too.
pub mod prelude {
    #[cfg(feature = "reflect")]
    pub use crate::SavedCoroutines;
    #[cfg(feature = "save")]
    pub use crate::{AddSaved, RegisterSaved, Save, SavedBevyWaits, SavedCo, SavedEntity};
    pub use crate::{
        AttachCoroutine, BevyWaits, Binding, Co, Coroutine, Error, Inactive, Input, InputInterrupt, Paused, Playback,
        Runner, SkipbeatPlugin, SkipbeatSystems, StartCoroutine, TimeScale, Unseen,
    };
    #[cfg(feature = "motion")]
    pub use crate::{ease, route};
}
