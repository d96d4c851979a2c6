//! Waits for a press.

use super::base::SavedCo;
use crate::format::entry::Tag;
use crate::journal::current::Purpose;
use crate::journal::tape::TapeBuffer;
use crate::run::codec::Codec;
use crate::run::leaf::{Leaf, Resume};
use skipbeat::adapter::saving;
use skipbeat_input::adapter::{ListenerState, PressWait};
use skipbeat_input::{Binding, Button, Input};
use std::pin::Pin;
use std::task::Context;

/// # Input
impl<C: AsMut<Input> + 'static> SavedCo<C> {
    /// As [`InputWaits::pressed`](skipbeat_input::InputWaits::pressed).
    #[track_caller]
    pub fn pressed(self, binding: impl Into<Binding>) -> impl Future<Output = Button> {
        Leaf::<_, Pressed, Pressed>::new(Tag::Press, PressWait::pressed(self.co, binding))
    }

    /// As [`InputWaits::prompt`](skipbeat_input::InputWaits::prompt).
    #[track_caller]
    pub fn prompt(self, binding: impl Into<Binding>) -> impl Future<Output = ()> {
        Leaf::<_, Pressed, Passed>::new(Tag::Prompt, PressWait::prompt(self.co, binding))
    }
}

struct Pressed;

impl<C: AsMut<Input> + 'static> Resume<PressWait<C>> for Pressed {
    fn pass_tape(mut wait: Pin<&mut PressWait<C>>, purpose: Purpose, tape: &TapeBuffer, cx: &mut Context<'_>) {
        if purpose == Purpose::Save {
            return tape.write_value(&wait.state());
        }
        let state: ListenerState = tape.read_value().unwrap_or_default();
        if purpose == Purpose::Restore {
            // The poll must neither take the press that was unread, nor pass as a prompt does in a skip.
            wait.restore(&ListenerState::default());
            let mut poll = || _ = wait.as_mut().poll(cx);
            if saving::co::<C>().is_skipping() {
                saving::yielding(poll)
            } else {
                poll()
            }
            wait.restore(&state);
        }
    }
}

impl Codec<Option<Button>> for Pressed {
    type Kept = Button;
    type Output = Button;

    fn keep(button: Option<Button>) -> Button {
        button.expect("only a prompt ends without a press")
    }

    fn give(button: Button) -> Button {
        button
    }
}

struct Passed;

impl Codec<Option<Button>> for Passed {
    type Kept = ();
    type Output = ();

    fn keep(_: Option<Button>) {}

    fn give((): ()) {}
}
