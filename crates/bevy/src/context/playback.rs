//! The `Playback` resource.

use bevy_ecs::resource::Resource;
use skipbeat::adapter::FrameView;

/// Whether the game is being skipped or is paused. Any system, run condition, observer or hook can read it, even one
/// that a coroutine's loan sets off, where the [`Runner`](crate::Runner) cannot be used.
///
/// Ask as a sound is made. A system that reads messages about sounds may run after the skip is over.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use skipbeat_bevy::Playback;
///
/// #[derive(Event)]
/// struct Sound(&'static str);
///
/// fn play(sound: On<Sound>, playback: Res<Playback>) {
///     if !playback.is_muted() {
///         println!("{}", sound.0); // in a game, spawn an `AudioPlayer`
///     }
/// }
/// ```
#[derive(Resource, Debug)]
pub struct Playback(pub(crate) FrameView);

impl Playback {
    /// Whether a sound that is made now should be left out: throughout a world skip, in its drawn frames too. In code
    /// that a coroutine sets off it is that coroutine's [`is_muted`](skipbeat::Co::is_muted), so local skips count.
    pub fn is_muted(&self) -> bool {
        self.0.is_muted()
    }

    /// Whether a world skip is under way: the time to show a fade.
    pub fn is_skipping_world(&self) -> bool {
        self.0.is_skipping_world()
    }

    /// Whether this frame is paused, by a coroutine's `pause_guard`, by the scheduler or by `Time<Virtual>`.
    pub fn is_paused(&self) -> bool {
        self.0.is_paused()
    }
}
