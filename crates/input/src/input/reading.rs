//! What the game asks an input. In a world skip's unseen frames, every answer is no.

use super::state::Input;
use crate::button::Button;
use crate::edges::Edge;

/// # Reading
impl Input {
    /// Whether `button` is down now.
    pub fn is_held(&self, button: impl Into<Button>) -> bool {
        self.0.state.held.has(button.into()) && !self.0.is_hidden()
    }

    /// Whether `button` was pressed in this frame, and no listener or longer chord took the press.
    pub fn just_pressed(&self, button: impl Into<Button>) -> bool {
        self.shows(&self.0.state.edges.frame, button.into(), |edge| edge.is_press && !edge.is_owned)
    }

    /// Whether `button` was pressed in this frame, whoever owns the press.
    pub fn just_pressed_raw(&self, button: impl Into<Button>) -> bool {
        self.shows(&self.0.state.edges.frame, button.into(), |edge| edge.is_press)
    }

    /// Whether `button` was released in this frame.
    pub fn just_released(&self, button: impl Into<Button>) -> bool {
        self.shows(&self.0.state.edges.frame, button.into(), |edge| !edge.is_press)
    }

    /// [`just_pressed`](Self::just_pressed) for fixed steps: true in the first step after the press, however many
    /// frames later that comes.
    pub fn just_pressed_fixed(&self, button: impl Into<Button>) -> bool {
        self.shows(&self.0.state.edges.fixed, button.into(), |edge| edge.is_press && !edge.is_owned)
    }

    /// [`just_released`](Self::just_released) for fixed steps.
    pub fn just_released_fixed(&self, button: impl Into<Button>) -> bool {
        self.shows(&self.0.state.edges.fixed, button.into(), |edge| !edge.is_press)
    }

    /// A view in which a button whose press was owned is neither held nor released.
    ///
    /// ```
    /// use skipbeat_input::{Input, Key};
    ///
    /// let mut input = Input::new();
    /// let dialogue = input.listen(Key::Space);
    /// input.press(Key::Space);
    /// drop(dialogue);
    /// input.end_frame();
    /// assert!(input.is_held(Key::Space));
    /// assert!(!input.unowned().is_held(Key::Space), "the jump does not charge");
    /// ```
    pub fn unowned(&self) -> Unowned<'_> {
        Unowned(self)
    }

    /// How far a hold of `button` has come, from 0 to 1, while a listener that is not paused is timing one. Ask by the
    /// name that it listens for, or with [`Button::Any`].
    pub fn hold_progress(&self, button: impl Into<Button>) -> Option<f32> {
        self.0.listeners.hold_progress(button.into()).filter(|_| !self.0.is_hidden())
    }

    fn shows(&self, edges: &[Edge], button: Button, is_wanted: impl Fn(&Edge) -> bool) -> bool {
        edges.iter().any(|edge| button.covers(edge.button) && is_wanted(edge)) && !self.0.is_hidden()
    }
}

/// The holds and releases of the presses that nobody took. From [`Input::unowned`].
///
/// [`Input::just_pressed`] already leaves out owned presses.
#[derive(Clone, Copy, Debug)]
pub struct Unowned<'a>(&'a Input);

impl Unowned<'_> {
    /// Whether `button` is down now, by a press that nobody took.
    pub fn is_held(self, button: impl Into<Button>) -> bool {
        let (button, state) = (button.into(), &self.0.0.state);
        // A press that is kept for a later frame may yet be owned.
        let is_kept = |held: Button| state.kept.presses_of(held) > 0;
        let is_free = |held: Button| button.covers(held) && !state.edges.is_owned(held) && !is_kept(held);
        state.held.buttons().any(is_free) && !self.0.0.is_hidden()
    }

    /// Whether `button` was released in this frame, after a press that nobody took.
    pub fn just_released(self, button: impl Into<Button>) -> bool {
        self.0.shows(&self.0.0.state.edges.frame, button.into(), |edge| !edge.is_press && !edge.is_owned)
    }

    /// [`just_released`](Self::just_released) for fixed steps.
    pub fn just_released_fixed(self, button: impl Into<Button>) -> bool {
        self.0.shows(&self.0.0.state.edges.fixed, button.into(), |edge| !edge.is_press && !edge.is_owned)
    }
}
