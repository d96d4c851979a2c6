//! Bevy's keyboard, mouse, touch and gamepad messages become presses.

use super::*;
use bevy_input::ButtonState::{Pressed, Released};
use bevy_input::gamepad::{
    GamepadButton, GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy_input::keyboard::{self, KeyboardFocusLost, KeyboardInput, NativeKeyCode};
use bevy_input::mouse::{MouseButton, MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy_input::touch::{TouchInput, TouchPhase};
use host::key_message;
use skipbeat_bevy::Input;

const WINDOW: Entity = Entity::PLACEHOLDER;

/// A host after frame 1, which notes each press of `binding` by its name.
fn noting(binding: impl Into<Binding>) -> Ecs {
    let (mut ecs, binding) = (Ecs::default(), binding.into());
    ecs.start(async move |co| {
        loop {
            note(co.pressed(binding.clone()).await);
        }
    });
    ecs.step();
    ecs
}

fn connect(ecs: &mut Ecs) -> Entity {
    let pad = ecs.spawn(());
    let connection = GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None };
    ecs.send(GamepadConnectionEvent::new(pad, connection));
    pad
}

fn push(ecs: &mut Ecs, pad: Entity, button: GamepadButton, value: f32) {
    ecs.send(RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(pad, button, value)));
}

#[test]
fn each_device_gives_a_press_in_the_frame_of_its_message() {
    let mut ecs = noting(Button::Any);
    let pad = connect(&mut ecs);
    ecs.key(KeyCode::SuperLeft, Pressed);
    ecs.step();
    ecs.send(MouseButtonInput { button: MouseButton::Right, state: Pressed, window: WINDOW });
    ecs.step();
    ecs.send(TouchInput {
        phase: TouchPhase::Started,
        position: Default::default(),
        window: WINDOW,
        force: None,
        id: 1,
    });
    ecs.step();
    push(&mut ecs, pad, GamepadButton::LeftTrigger, 1.0);
    ecs.step();
    assert_eq!(notes(), "MetaLeft@2 MouseRight@3 Touch@4 GamepadLeftBumper@5");
}

#[test]
fn a_line_of_the_wheel_or_a_hundred_pixels_is_a_tap() {
    let mut ecs = noting(skipbeat_input::MouseButton::WheelUp);
    for (unit, y) in [(MouseScrollUnit::Line, 1.0), (MouseScrollUnit::Pixel, 50.0), (MouseScrollUnit::Pixel, 50.0)] {
        ecs.send(MouseWheel { unit, x: 0.0, y, window: WINDOW, phase: TouchPhase::Moved });
        ecs.step();
    }
    assert_eq!(notes(), "WheelUp@2 WheelUp@4");
}

#[test]
fn two_taps_in_one_frame_are_two_presses_and_a_repeat_is_none() {
    let mut ecs = noting(KeyCode::Space);
    [Pressed, Released, Pressed].into_iter().for_each(|state| ecs.key(KeyCode::Space, state));
    ecs.run_to(4);
    ecs.send(KeyboardInput { repeat: true, ..key_message(KeyCode::Space, Pressed) });
    ecs.run_to(6);
    assert_eq!(notes(), "Space@2 Space@3");
}

#[test]
fn a_key_is_also_known_by_its_character_even_with_no_place() {
    let mut ecs = noting('z');
    for code in [KeyCode::KeyY, KeyCode::Unidentified(NativeKeyCode::Unidentified)] {
        for state in [Pressed, Released] {
            ecs.send(KeyboardInput { logical_key: keyboard::Key::Character("Z".into()), ..key_message(code, state) });
        }
        ecs.step();
    }
    assert_eq!(notes(), "'z'@2 'z'@3");
}

#[test]
fn a_system_sees_whether_a_coroutine_owned_the_press() {
    let mut ecs = Ecs::default();
    let jump = |input: Res<Input>, keys: Res<ButtonInput<KeyCode>>| {
        if keys.just_pressed(KeyCode::Space) {
            note(if input.just_pressed(KeyCode::Space) { "jump" } else { "owned" });
        }
    };
    ecs.app.add_systems(Update, jump);
    ecs.start(async |co| assert_eq!(co.pressed(KeyCode::Space).await, KeyCode::Space));
    for _ in 0..2 {
        ecs.step();
        [Pressed, Released].into_iter().for_each(|state| ecs.key(KeyCode::Space, state));
        ecs.step();
    }
    assert_eq!(notes(), "owned@2 jump@4");
}

#[test]
fn a_hold_fires_after_its_length_unless_focus_is_lost() {
    let mut ecs = noting(Binding::new(KeyCode::Escape).hold(0.1));
    ecs.key(KeyCode::Escape, Pressed);
    ecs.run_to(5);
    ecs.send(KeyboardFocusLost);
    ecs.run_to(20);
    assert_eq!(notes(), "");
    ecs.key(KeyCode::Escape, Pressed);
    ecs.run_to(40);
    assert_eq!(notes(), "Escape@31");
}

#[test]
fn a_gamepad_button_is_held_until_every_pad_has_released_it_or_gone() {
    let mut ecs = Ecs::default();
    let pads = [connect(&mut ecs), connect(&mut ecs)];
    pads.into_iter().for_each(|pad| push(&mut ecs, pad, GamepadButton::South, 1.0));
    ecs.step();
    push(&mut ecs, pads[0], GamepadButton::South, 0.0);
    ecs.step();
    assert!(ecs.input().is_held(GamepadButton::South));
    ecs.send(GamepadConnectionEvent::new(pads[1], GamepadConnection::Disconnected));
    ecs.step();
    assert!(!ecs.input().is_held(GamepadButton::South));
}

#[test]
#[cfg(target_os = "linux")]
fn a_key_that_is_held_as_the_focus_returns_is_no_press() {
    let mut ecs = noting(KeyCode::Tab);
    let focus = |ecs: &mut Ecs, focused| ecs.send(bevy_window::WindowFocused { window: WINDOW, focused });
    focus(&mut ecs, true);
    ecs.key(KeyCode::Tab, Pressed);
    ecs.step();
    focus(&mut ecs, false);
    ecs.send(KeyboardFocusLost);
    ecs.step();
    focus(&mut ecs, true);
    ecs.run_to(7);
    ecs.key(KeyCode::Tab, Pressed);
    ecs.run_to(20);
    assert!(ecs.input().is_held(KeyCode::Tab));
    ecs.key(KeyCode::Tab, Released);
    ecs.key(KeyCode::Tab, Pressed);
    ecs.step();
    assert_eq!(notes(), "Tab@2 Tab@21");
}

#[test]
fn a_click_that_the_game_ignores_passes_no_wait_and_the_next_one_does() {
    let mut ecs = noting(MouseButton::Left);
    let ignore = |mut input: ResMut<Input>| input.ignore_clicks();
    ecs.app.add_systems(PreUpdate, ignore.run_if(run_once).before(skipbeat_bevy::SkipbeatSystems::Input));
    for state in [Pressed, Released, Pressed] {
        ecs.send(MouseButtonInput { button: MouseButton::Left, state, window: WINDOW });
        ecs.step();
    }
    assert_eq!(notes(), "MouseLeft@4");
}
