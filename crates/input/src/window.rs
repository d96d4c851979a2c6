//! Takes winit's window events.

use crate::Key;
use crate::button::{Button, MouseButton};
use crate::input::Input;
use std::mem;
use winit::event::{self, DeviceEvent, ElementState, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{self, KeyCode, PhysicalKey};

/// How far a trackpad scrolls for one notch of a wheel.
const PIXELS_IN_A_NOTCH: f64 = 50.0;

/// Whether winit may be running on X11.
const HAS_X11: bool = cfg!(all(unix, not(any(target_vendor = "apple", target_os = "android"))));

impl Input {
    /// Records the keys, characters, mouse buttons, wheel, touches and focus changes in a winit 0.30 event, and ignores
    /// the rest.
    pub fn handle_window_event(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                let (button, character) = names(event.physical_key, &event.logical_key);
                if let Some(button) = button {
                    self.change_key(button, character, event.state, is_synthetic, event.repeat);
                }
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } => {
                self.press_anew(mouse_button(button), None);
            }
            WindowEvent::MouseInput { button, .. } => self.release(mouse_button(button)),
            WindowEvent::MouseWheel { .. } if mem::take(&mut self.0.wheel_release_is_next) => {}
            WindowEvent::MouseWheel { delta, .. } => {
                let [x, y] = notches(delta, cfg!(target_family = "wasm"));
                self.scroll(x, y);
            }
            WindowEvent::Touch(touch) if touch.phase != TouchPhase::Moved => {
                self.touch(touch.id, touch.phase == TouchPhase::Started);
            }
            // Only X11 and Windows send the releases themselves.
            WindowEvent::Focused(false) => self.release_all(),
            _ => {}
        }
    }

    /// Reads a winit 0.30 device event, which matters only for the wheel on X11.
    ///
    /// A wheel that X11 knows as its buttons 4 to 7, as over VNC, reaches the window as one turn for the button's
    /// press and another for its release. Only the device event before each tells them apart.
    pub fn handle_device_event(&mut self, event: &DeviceEvent) {
        self.0.wheel_release_is_next =
            HAS_X11 && matches!(event, DeviceEvent::Button { button: 4..=7, state: ElementState::Released });
    }

    /// A synthetic down reports a key that went down earlier, in another window.
    fn change_key(&mut self, key: Button, character: Option<char>, state: ElementState, synthetic: bool, repeat: bool) {
        match state {
            ElementState::Pressed if synthetic => self.hold(key),
            ElementState::Pressed if repeat => self.repeat(key, character),
            ElementState::Pressed => self.press_anew(key, character),
            ElementState::Released => self.release(key),
        }
    }
}

/// A browser reports one notch as one event, of three lines or of a hundred pixels or more.
fn notches(delta: MouseScrollDelta, in_browser: bool) -> [f32; 2] {
    let turn = match delta {
        MouseScrollDelta::LineDelta(x, y) => [x, y],
        MouseScrollDelta::PixelDelta(pixels) => [pixels.x, pixels.y].map(|along| (along / PIXELS_IN_A_NOTCH) as f32),
    };
    if in_browser { turn.map(|notches| notches.clamp(-1.0, 1.0)) } else { turn }
}

/// A key's button and its character. One with no known place, as on a phone, has only its character for a button.
fn names(physical: PhysicalKey, logical: &keyboard::Key) -> (Option<Button>, Option<char>) {
    let character = match logical {
        keyboard::Key::Character(text) => text.parse().ok(),
        keyboard::Key::Named(keyboard::NamedKey::Space) => Some(' '),
        _ => None,
    };
    match key(physical) {
        Some(key) => (Some(key.into()), character),
        None => (character.map(Button::from), None),
    }
}

fn key(physical: PhysicalKey) -> Option<Key> {
    match physical {
        PhysicalKey::Code(code) => crate::key_from!(KeyCode, code),
        PhysicalKey::Unidentified(_) => None,
    }
}

fn mouse_button(button: event::MouseButton) -> MouseButton {
    match button {
        event::MouseButton::Left => MouseButton::Left,
        event::MouseButton::Right => MouseButton::Right,
        event::MouseButton::Middle => MouseButton::Middle,
        event::MouseButton::Back => MouseButton::Back,
        event::MouseButton::Forward => MouseButton::Forward,
        event::MouseButton::Other(number) => MouseButton::Other(number),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ElementState::{Pressed, Released};

    #[test]
    fn keys_keep_their_meaning() {
        for (code, expected) in [
            (KeyCode::Space, Key::Space),
            (KeyCode::KeyP, Key::KeyP),
            (KeyCode::Digit1, Key::Digit1),
            (KeyCode::F35, Key::F35),
            (KeyCode::NumpadEnter, Key::NumpadEnter),
            (KeyCode::SuperLeft, Key::MetaLeft),
            (KeyCode::SuperRight, Key::MetaRight),
        ] {
            assert_eq!(key(code.into()), Some(expected));
        }
    }

    // winit's key events cannot be built outside winit, so these enter just below them.
    const SPACE: Button = Button::Key(Key::Space);

    fn plain(input: &mut Input, state: ElementState) {
        input.change_key(SPACE, None, state, false, false);
    }

    #[test]
    fn regaining_focus_with_a_key_held_makes_no_press() {
        let mut input = Input::new();
        plain(&mut input, Pressed);
        input.end_frame();
        input.handle_window_event(&WindowEvent::Focused(false));
        assert!(!input.is_held(SPACE));
        input.end_frame();

        input.handle_window_event(&WindowEvent::Focused(true));
        input.change_key(SPACE, None, Pressed, true, false);
        plain(&mut input, Pressed);
        assert!(input.is_held(SPACE) && !input.just_pressed_raw(SPACE));
        input.end_frame();

        plain(&mut input, Released);
        plain(&mut input, Pressed);
        assert!(input.just_pressed(SPACE));
    }

    #[test]
    fn a_down_after_a_lost_release_is_a_press_however_the_key_came_to_be_held() {
        let (down, synthetic, repeat) = ((false, false), (true, false), (false, true));
        for before in [&[down][..], &[down, repeat], &[repeat], &[synthetic, down], &[synthetic, repeat]] {
            let mut input = Input::new();
            before.iter().for_each(|&(synthetic, repeat)| input.change_key(SPACE, None, Pressed, synthetic, repeat));
            input.end_frame();
            input.change_key(SPACE, None, Pressed, false, true);
            assert!(!input.just_pressed_raw(SPACE), "{before:?}");
            plain(&mut input, Pressed);
            assert!(input.just_pressed(SPACE) && input.just_released(SPACE) && input.is_held(SPACE), "{before:?}");
        }
    }

    #[test]
    fn a_key_is_named_by_its_place_and_by_its_character() {
        let typed = |text: &str| keyboard::Key::Character(text.into());
        let nowhere = PhysicalKey::Unidentified(keyboard::NativeKeyCode::Unidentified);
        assert_eq!(names(KeyCode::KeyY.into(), &typed("Z")), (Some(Key::KeyY.into()), Some('Z')));
        assert_eq!(names(KeyCode::KeyY.into(), &typed("ch")), (Some(Key::KeyY.into()), None));
        assert_eq!(names(KeyCode::Quote.into(), &keyboard::Key::Dead(Some('´'))), (Some(Key::Quote.into()), None));
        assert_eq!(names(nowhere, &typed("Z")), (Some(Button::Char('z')), None));
    }

    #[test]
    fn a_click_is_a_press() {
        let mut input = Input::new();
        let (device_id, button) = (event::DeviceId::dummy(), event::MouseButton::Left);
        input.handle_window_event(&WindowEvent::MouseInput { device_id, state: Pressed, button });
        assert!(input.just_pressed(MouseButton::Left) && !input.just_pressed(MouseButton::Right));
    }

    #[test]
    fn a_notch_of_the_wheel_or_fifty_pixels_of_a_trackpad_is_a_tap() {
        let (mut input, device_id, phase) = (Input::new(), event::DeviceId::dummy(), TouchPhase::Moved);
        let mut turn = |delta| {
            input.end_frame();
            input.handle_window_event(&WindowEvent::MouseWheel { device_id, delta, phase });
            [MouseButton::WheelUp, MouseButton::WheelDown].map(|button| input.just_pressed(button))
        };
        assert_eq!(turn(MouseScrollDelta::LineDelta(0.0, 1.0)), [true, false]);
        assert_eq!(turn(MouseScrollDelta::PixelDelta((0.0, -30.0).into())), [false, false]);
        assert_eq!(turn(MouseScrollDelta::PixelDelta((0.0, -20.0).into())), [false, true]);
    }

    #[test]
    fn a_notch_in_a_browser_is_one_tap_however_many_lines_or_pixels_it_scrolls() {
        assert_eq!(notches(MouseScrollDelta::LineDelta(0.0, -3.0), true), [0.0, -1.0]);
        assert_eq!(notches(MouseScrollDelta::PixelDelta((240.0, 100.0).into()), true), [1.0, 1.0]);
        assert_eq!(notches(MouseScrollDelta::PixelDelta((0.0, 5.0).into()), true), [0.0, 0.1]);
        assert_eq!(notches(MouseScrollDelta::LineDelta(0.0, -3.0), false), [0.0, -3.0]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_click_of_an_x11_wheel_button_is_one_tap() {
        let (mut input, device_id, phase) = (Input::new(), event::DeviceId::dummy(), TouchPhase::Moved);
        let turn = WindowEvent::MouseWheel { device_id, delta: MouseScrollDelta::LineDelta(0.0, 1.0), phase };
        let click = [Pressed, Released].map(|state| DeviceEvent::Button { button: 4, state });
        let smooth = DeviceEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(0.0, 1.0) };
        for announced in click.iter().chain(&click).chain([&smooth]) {
            input.handle_device_event(announced);
            input.handle_window_event(&turn);
        }
        let taps = [(); 5].map(|()| (input.just_pressed(MouseButton::WheelUp), input.end_frame()).0);
        assert_eq!(taps, [true, true, true, false, false]);
    }

    #[test]
    fn a_touch_is_held_until_it_ends_or_is_cancelled() {
        let (mut input, device_id) = (Input::new(), event::DeviceId::dummy());
        let mut touch = |phase| {
            input.end_frame();
            let touch = event::Touch { device_id, phase, location: (0.0, 0.0).into(), force: None, id: 7 };
            input.handle_window_event(&WindowEvent::Touch(touch));
            (input.just_pressed(Button::Touch), input.is_held(Button::Touch))
        };
        for end in [TouchPhase::Ended, TouchPhase::Cancelled] {
            let seen = [TouchPhase::Started, TouchPhase::Moved, end].map(&mut touch);
            assert_eq!(seen, [(true, true), (false, true), (false, false)]);
        }
    }
}
