#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[cfg(any(feature = "bevy", feature = "bevy-0-20"))]
mod bevy;
mod binding;
mod button;
mod directory;
mod edges;
mod event;
mod frames;
mod group;
mod held;
mod input;
mod kept;
mod key_table;
mod listener;
mod names;
mod owners;
mod recent;
#[cfg(feature = "scheduler")]
mod wait;
#[cfg(feature = "scheduler")]
mod waits;
#[cfg(feature = "winit")]
mod window;

pub use binding::Binding;
pub use button::{Button, GamepadButton, Modifier, MouseButton};
pub use input::{Input, InputState, Unowned};
/// A key, named by its place on a US keyboard: `Key::Space`, `Key::KeyW`, `Key::Digit1`.
pub use keyboard_types::Code as Key;
pub use listener::Listener;
pub use names::ParseError;
#[cfg(feature = "scheduler")]
pub use waits::InputWaits;

/// What it takes to keep many listeners, and to save listeners and pending waits. Games do not need it.
pub mod adapter {
    pub use crate::group::{GroupListener, GroupMember, Groups};
    pub use crate::listener::ListenerState;
    #[cfg(feature = "scheduler")]
    pub use crate::wait::PressWait;
}
