//! What the host tells an input.

use super::state::{Inner, Input};
use crate::Key;
use crate::binding::Binding;
use crate::button::{Button, MouseButton};
use crate::event::Event;
use std::borrow::Cow;

/// The most notches of the wheel that wait for later frames, in each direction. A trackpad can send hundreds.
const MOST_NOTCHES_KEPT: usize = 8;

/// # Feeding
impl Input {
    /// Records that `button` is down. If it was up, that is a press, and its owners are decided now.
    pub fn press(&mut self, button: impl Into<Button>) {
        let press = self.0.put_down(button.into(), None);
        self.0.add(press);
    }

    /// Records a down that the platform says is not a repeat, with the `character` that the key types, if any.
    ///
    /// If `button` seemed held, its release was lost, and this is a press all the same. The exception is the first
    /// one after [`hold`](Self::hold), with which X11 confirms a key that was held as the window gained focus.
    pub fn press_anew(&mut self, button: impl Into<Button>, character: Option<char>) {
        let button = button.into();
        if !self.0.forget_found(button) {
            self.release(button);
            let press = self.0.put_down(button, character);
            self.0.add(press);
        }
    }

    /// Records that `button` is up. If it was down, that is a release.
    pub fn release(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.0.forget_found(button);
        let release = self.0.state.held.release(button);
        self.0.add(release);
    }

    /// Records that `button` is down without making a press: for keys found held when the window gains focus.
    pub fn hold(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.0.put_down(button, None);
        self.0.forget_found(button);
        self.0.state.found.push(button);
    }

    /// Records a key repeat, which shows that the key is down and that no confirmation is to come.
    #[cfg(feature = "winit")]
    pub(crate) fn repeat(&mut self, button: Button, character: Option<char>) {
        self.0.put_down(button, character);
        self.0.forget_found(button);
    }

    /// Releases every held button, which cancels the holds under way: for when the window loses focus.
    pub fn release_all(&mut self) {
        self.0.state.fingers.clear();
        self.0.state.scrolled = [0; 2];
        loop {
            let Some(button) = self.0.state.held.sources().next() else { return };
            self.release(button);
        }
    }

    /// Records that a finger went down or up. [`Button::Touch`] is held while any is down.
    pub fn touch(&mut self, finger: u64, is_down: bool) {
        let fingers = &mut self.0.state.fingers;
        let was_alone = *fingers == [finger];
        fingers.retain(|&other| other != finger);
        fingers.extend(is_down.then_some(finger));
        // A finger that goes down twice lost its release.
        if was_alone || fingers.is_empty() {
            self.release(Button::Touch);
        }
        if is_down {
            self.press(Button::Touch);
        }
    }

    /// Records a turn of the wheel, in notches: positive is towards the left and the top of a page.
    ///
    /// Each whole notch is a tap, such as [`MouseButton::WheelUp`], and fractions add up. At most eight taps in each
    /// direction are kept for later frames, so that a flick on a trackpad does not play on for seconds.
    pub fn scroll(&mut self, x: f32, y: f32) {
        use MouseButton::{WheelDown, WheelLeft, WheelRight, WheelUp};
        for (axis, notches, forwards, backwards) in [(0, x, WheelLeft, WheelRight), (1, y, WheelUp, WheelDown)] {
            // The cast saturates, and makes NaN zero.
            let (turn, scrolled) = ((notches * 1e3).round() as i32, &mut self.0.state.scrolled[axis]);
            let total = if turn.signum() * scrolled.signum() < 0 { turn } else { scrolled.saturating_add(turn) };
            *scrolled = total % 1_000;
            let button = Button::Mouse(if total > 0 { forwards } else { backwards });
            for _ in 0..(total / 1_000).unsigned_abs().min(MOST_NOTCHES_KEPT as u32 + 1) {
                if self.0.state.kept.presses_of(button) < MOST_NOTCHES_KEPT {
                    self.press(button);
                    self.release(button);
                }
            }
        }
    }
}

/// # Actions
impl Input {
    /// Makes `action` a button that the buttons and chords of `binding` drive, in place of any earlier ones.
    ///
    /// The action is pressed when the first of them goes down, and held until the last goes up. A press and the action
    /// that it drives have the same owners. Those already listening for the action hear its new buttons from now on.
    /// The binding's priority, hold and buffer play no part: they belong to listeners. No action drives another.
    ///
    /// ```
    /// use skipbeat_input::{Button, GamepadButton, Input, Key};
    ///
    /// const JUMP: Button = Button::Custom(0);
    ///
    /// let mut input = Input::new();
    /// input.bind(JUMP, [Button::from(Key::Space), GamepadButton::South.into()]);
    /// input.press(GamepadButton::South);
    /// assert!(input.just_pressed(JUMP));
    /// ```
    pub fn bind(&mut self, action: impl Into<Button>, binding: impl Into<Binding>) {
        let (action, binding) = (action.into(), binding.into());
        let release = self.0.state.held.rebind(action, &binding);
        self.0.add(release);
        self.0.actions.insert(action, binding);
    }

    /// Has the inspector show `action` as `name`, and not as `Custom7`. Like its binding, this is a setting, which no
    /// save holds and no load changes.
    pub fn name_action(&mut self, action: impl Into<Button>, name: impl Into<Cow<'static, str>>) {
        self.0.action_names.insert(action.into(), name.into());
    }

    /// What `action` was last bound to.
    pub fn binding(&self, action: impl Into<Button>) -> Option<&Binding> {
        self.0.actions.get(&action.into())
    }
}

impl Inner {
    fn put_down(&mut self, button: Button, character: Option<char>) -> Option<Event> {
        // Window libraries report the space bar as a named key, with no character.
        let character = character.or((button == Key::Space).then_some(' '));
        self.state.held.press(button, character, &self.actions, |press| self.listeners.longest(press))
    }

    /// Returns whether `button` was found held.
    fn forget_found(&mut self, button: Button) -> bool {
        let at = self.state.found.iter().position(|&found| found == button);
        at.map(|at| self.state.found.remove(at)).is_some()
    }
}
