//! Feeds the `Input` from Bevy's messages, which keep the taps that `ButtonInput` merges.

use crate::context::Input;
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_input::ButtonState;
use bevy_input::gamepad::{GamepadButton, GamepadButtonStateChangedEvent, GamepadConnectionEvent};
use bevy_input::keyboard::{Key, KeyCode, KeyboardFocusLost, KeyboardInput};
use bevy_input::mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy_input::touch::{TouchInput, TouchPhase};
use bevy_time::{Real, Time};
use bevy_window::WindowFocused;
use skipbeat_input::Button;
use std::time::Duration;

#[derive(SystemParam)]
pub(crate) struct Devices<'w, 's> {
    keys: MessageReader<'w, 's, KeyboardInput>,
    clicks: MessageReader<'w, 's, MouseButtonInput>,
    wheel: MessageReader<'w, 's, MouseWheel>,
    touches: MessageReader<'w, 's, TouchInput>,
    pad_buttons: MessageReader<'w, 's, GamepadButtonStateChangedEvent>,
    pads: MessageReader<'w, 's, GamepadConnectionEvent>,
    focus_lost: MessageReader<'w, 's, KeyboardFocusLost>,
    focus: MessageReader<'w, 's, WindowFocused>,
    #[cfg(bevy_0_20)]
    pixels_per_line: Option<Res<'w, bevy_input::mouse::MouseScrollPixelsPerLine>>,
}

impl Devices<'_, '_> {
    #[cfg(not(bevy_0_20))]
    fn pixels_per_line(&self) -> f32 {
        MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR
    }

    #[cfg(bevy_0_20)]
    fn pixels_per_line(&self) -> f32 {
        1.0 * self.pixels_per_line.as_deref().copied().unwrap_or_default()
    }
}

/// So that an app needs no `InputPlugin` or `WindowPlugin`.
pub(crate) fn add_messages(app: &mut App) {
    app.add_message::<KeyboardInput>()
        .add_message::<MouseButtonInput>()
        .add_message::<MouseWheel>()
        .add_message::<TouchInput>()
        .add_message::<GamepadButtonStateChangedEvent>()
        .add_message::<GamepadConnectionEvent>()
        .add_message::<KeyboardFocusLost>()
        .add_message::<WindowFocused>();
}

pub(crate) fn feed_input(
    mut input: ResMut<Input>,
    mut devices: Devices,
    time: Res<Time<Real>>,
    mut pads: Local<Pads>,
    mut focus: Local<Focus>,
) {
    let (input, pixels_per_line) = (&mut *input, devices.pixels_per_line());
    devices.focus.read().for_each(|message| focus.change(message.focused, time.elapsed()));
    let may_be_held = focus.has_just_returned(time.elapsed());
    devices.keys.read().for_each(|message| feed_key(input, message, may_be_held));
    for click in devices.clicks.read() {
        match click.state {
            ButtonState::Pressed if input.ignores_clicks => {}
            ButtonState::Pressed => input.press_anew(click.button, None),
            ButtonState::Released => input.release(click.button),
        }
    }
    for turn in devices.wheel.read() {
        let notch = match turn.unit {
            MouseScrollUnit::Line => 1.0,
            MouseScrollUnit::Pixel => pixels_per_line,
        };
        input.scroll(turn.x / notch, turn.y / notch);
    }
    for touch in devices.touches.read() {
        match touch.phase {
            TouchPhase::Started if !input.ignores_clicks => input.touch(touch.id, true),
            TouchPhase::Started | TouchPhase::Moved => {}
            TouchPhase::Ended | TouchPhase::Canceled => input.touch(touch.id, false),
        }
    }
    for change in devices.pad_buttons.read() {
        match change.state {
            ButtonState::Pressed => pads.press(input, change.entity, change.button),
            ButtonState::Released => pads.release(input, |held| *held == (change.entity, change.button)),
        }
    }
    for change in devices.pads.read().filter(|change| change.disconnected()) {
        pads.release(input, |&(pad, _)| pad == change.gamepad);
    }
    if devices.focus_lost.read().count() > 0 {
        input.release_all();
    }
}

fn feed_key(input: &mut Input, message: &KeyboardInput, may_be_held: bool) {
    let character = match &message.logical_key {
        Key::Character(text) => text.parse::<char>().ok(),
        _ => None,
    };
    // A key with no known place, as on a phone, has only its character.
    let (button, character) = match (message.key_code, character) {
        (KeyCode::Unidentified(_), None) => return,
        (KeyCode::Unidentified(_), Some(character)) => (Button::from(character), None),
        (code, character) => (code.into(), character),
    };
    match message.state {
        ButtonState::Pressed if !message.repeat && !may_be_held => input.press_anew(button, character),
        ButtonState::Pressed if !input.is_held(button) => input.hold(button),
        ButtonState::Pressed => {}
        ButtonState::Released => input.release(button),
    }
}

/// On X11, a key that is held as the focus returns goes on repeating, and its first repeat is not marked as one. Bevy
/// drops the event that would tell it from a press, so only its time can.
#[derive(Default)]
pub(crate) struct Focus {
    has_had_it: bool,
    returned_at: Option<Duration>,
}

impl Focus {
    /// Longer than a key takes to repeat, and shorter than a player takes to react.
    const GRACE: Duration = Duration::from_millis(100);

    fn change(&mut self, is_focused: bool, now: Duration) {
        self.returned_at = (is_focused && self.has_had_it).then_some(now);
        self.has_had_it |= is_focused;
    }

    fn has_just_returned(&self, now: Duration) -> bool {
        let may_be_x11 = cfg!(all(unix, not(target_vendor = "apple"), not(target_os = "android")));
        may_be_x11 && self.returned_at.is_some_and(|then| now.saturating_sub(then) < Self::GRACE)
    }
}

/// The buttons that are down on each gamepad. All pads count as one, whose button is held while any's is.
#[derive(Default)]
pub(crate) struct Pads(Vec<(Entity, GamepadButton)>);

impl Pads {
    fn press(&mut self, input: &mut Input, pad: Entity, button: GamepadButton) {
        self.0.push((pad, button));
        input.press(button);
    }

    fn release(&mut self, input: &mut Input, is_up: impl Fn(&(Entity, GamepadButton)) -> bool) {
        let released: Vec<_> = self.0.extract_if(.., |held| is_up(held)).collect();
        for (_, button) in released {
            if self.0.iter().all(|&(_, held)| held != button) {
                input.release(button);
            }
        }
    }
}
