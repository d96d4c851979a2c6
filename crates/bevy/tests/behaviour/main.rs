//! The scenarios that all hosts share, on Bevy, and those about Bevy's own features.
//!
//! Frames are 10 ms and fixed steps 20 ms. `"open@30"` means that `open` was noted in real frame 30.

#[path = "../../../../tests/tests/behaviour/any_ecs/mod.rs"]
mod any_ecs;
#[path = "../../../../tests/tests/behaviour/any_host/mod.rs"]
mod any_host;
mod commands;
mod devices;
mod host;
mod idiom;
mod messages;
#[cfg(feature = "save")]
mod patches;
mod readme;
#[cfg(all(feature = "reflect", feature = "testing"))]
mod reflected;
mod renderer;
mod rig;
#[cfg(feature = "save")]
mod saved_waits;
#[cfg(feature = "save")]
mod saves;
mod sleep;
mod slices;
mod time;
mod tweens;
mod world_skip;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::prelude::{ButtonInput, KeyCode};
use host::{Data, Ecs, Edit};
use rig::Tested;
use skipbeat::{Error, Status};
use skipbeat_bevy::{Binding, Button, Co as EcsCo, Coroutine, Inactive, InputInterrupt, Paused, TimeScale};
use skipbeat_input::Key;
use skipbeat_tests::*;
use std::time::Duration;
