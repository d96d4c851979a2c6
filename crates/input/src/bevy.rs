//! Lets Bevy's keys and buttons stand wherever a [`Button`] goes.

use crate::Key;
use crate::button::{Button, GamepadButton, MouseButton};

macro_rules! versions {
    ($(#[$feature:meta] $bevy_input:ident),+) => {$(
        #[$feature]
        const _: () = {
            use $bevy_input::keyboard::KeyCode;
            use $bevy_input::{gamepad, mouse};

            impl From<KeyCode> for Button {
                fn from(code: KeyCode) -> Self {
                    Self::Key(crate::key_from!(KeyCode, code).unwrap_or(Key::Unidentified))
                }
            }

            impl From<mouse::MouseButton> for Button {
                fn from(button: mouse::MouseButton) -> Self {
                    Self::Mouse(match button {
                        mouse::MouseButton::Left => MouseButton::Left,
                        mouse::MouseButton::Right => MouseButton::Right,
                        mouse::MouseButton::Middle => MouseButton::Middle,
                        mouse::MouseButton::Back => MouseButton::Back,
                        mouse::MouseButton::Forward => MouseButton::Forward,
                        mouse::MouseButton::Other(number) => MouseButton::Other(number),
                    })
                }
            }

            /// Bevy's `LeftTrigger` is the bumper, and its `LeftTrigger2` the trigger. `C` and `Z` are `Other(256)` and
            /// `Other(257)`, and a higher number of Bevy's own is folded into the numbers above those.
            impl From<gamepad::GamepadButton> for Button {
                fn from(button: gamepad::GamepadButton) -> Self {
                    use gamepad::GamepadButton as Bevy;
                    Self::Gamepad(match button {
                        Bevy::South => GamepadButton::South,
                        Bevy::East => GamepadButton::East,
                        Bevy::North => GamepadButton::North,
                        Bevy::West => GamepadButton::West,
                        Bevy::LeftTrigger => GamepadButton::LeftBumper,
                        Bevy::RightTrigger => GamepadButton::RightBumper,
                        Bevy::LeftTrigger2 => GamepadButton::LeftTrigger,
                        Bevy::RightTrigger2 => GamepadButton::RightTrigger,
                        Bevy::Select => GamepadButton::Select,
                        Bevy::Start => GamepadButton::Start,
                        Bevy::Mode => GamepadButton::Mode,
                        Bevy::LeftThumb => GamepadButton::LeftStick,
                        Bevy::RightThumb => GamepadButton::RightStick,
                        Bevy::DPadUp => GamepadButton::DPadUp,
                        Bevy::DPadDown => GamepadButton::DPadDown,
                        Bevy::DPadLeft => GamepadButton::DPadLeft,
                        Bevy::DPadRight => GamepadButton::DPadRight,
                        Bevy::Other(number) => other_button(number.into()),
                        Bevy::C => GamepadButton::Other(256),
                        Bevy::Z => GamepadButton::Other(257),
                    })
                }
            }

            comparable!(KeyCode, mouse::MouseButton, gamepad::GamepadButton);
        };
    )+};
}

/// So that what a wait gives can be compared with Bevy's names.
macro_rules! comparable {
    ($($kind:ty),*) => {$(
        impl PartialEq<$kind> for Button {
            fn eq(&self, other: &$kind) -> bool {
                *self == Self::from(*other)
            }
        }
    )*};
}

versions!(
    #[cfg(feature = "bevy")]
    bevy_input,
    #[cfg(feature = "bevy-0-20")]
    bevy_input_0_20
);

/// Bevy 0.20's numbers are the platform's codes, of 32 bits, and ours have 16. The remainder keeps a pad's codes
/// apart, since they are neighbours.
fn other_button(number: u32) -> GamepadButton {
    const FIRST_FREE: u32 = 258;
    let number = if number < 256 { number } else { FIRST_FREE + (number - 256) % ((1 << 16) - FIRST_FREE) };
    GamepadButton::Other(number as u16)
}
