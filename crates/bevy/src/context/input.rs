//! The `Input` resource.

use bevy_ecs::resource::Resource;
use std::ops::{Deref, DerefMut};

/// Bevy's keyboard, mouse, touches and gamepads, with who owns each press. It derefs to [`skipbeat_input::Input`].
///
/// Read it in place of `ButtonInput` wherever a press that a coroutine took must not count:
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_input::prelude::*;
/// use skipbeat_bevy::Input;
///
/// fn jump(input: Res<Input>) {
///     if input.just_pressed(KeyCode::Space) {
///         // No dialogue was waiting for it.
///     }
/// }
/// ```
#[derive(Resource, Debug, Default)]
pub struct Input {
    inner: skipbeat_input::Input,
    pub(crate) ignores_clicks: bool,
}

impl Input {
    /// Leaves out this frame's mouse clicks and touches, so that a click on the UI does not also pass a prompt. Call it
    /// in `PreUpdate`, after your UI has seen the click and before [`SkipbeatSystems::Input`](crate::SkipbeatSystems).
    pub fn ignore_clicks(&mut self) {
        self.ignores_clicks = true;
    }
}

impl Deref for Input {
    type Target = skipbeat_input::Input;

    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

impl DerefMut for Input {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.inner
    }
}
