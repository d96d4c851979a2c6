//! The plugin, and where its systems run.

use crate::context::{Changes, Input, Playback};
use crate::frame::{self, BeatMessage, Clocks, MeshLists, Unseen};
use crate::runner::Runner;
use bevy_app::{App, First, FixedUpdate, Last, Main, Plugin, PostStartup, PreUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_input::InputSystems;
use bevy_time::TimeSystems;

/// Runs the app's [`Coroutine`](crate::Coroutine) components. It needs Bevy's `TimePlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct SkipbeatPlugin;

/// The plugin's systems, to order yours against. Give them no run condition: a frame needs them all, so pause instead.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SkipbeatSystems {
    /// In `First`, after Bevy's `TimeSystems`: advances the clocks.
    BeginFrame,
    /// In `PreUpdate`, after Bevy's `InputSystems`: feeds the [`Input`], which decides who owns each press.
    Input,
    /// In `FixedUpdate`: resumes the coroutines that wait for a fixed update.
    FixedPass,
    /// In `Update`: starts new components, and resumes the coroutines whose frames, times and conditions have come.
    UpdatePass,
    /// In `Last`: resumes the coroutines that wait for the end of the frame, and closes the input's frame.
    EndFrame,
}

impl Plugin for SkipbeatPlugin {
    fn build(&self, app: &mut App) {
        let is_seen = || not(resource_exists::<Unseen>);
        let runner = Runner::new();
        frame::add_messages(app);
        #[cfg(feature = "reflect")]
        app.register_type::<crate::SavedCoroutines>();
        app.insert_resource(Playback(runner.scheduler().frame_view().clone()))
            .insert_non_send(runner)
            .init_non_send::<Clocks>()
            .init_resource::<Changes>()
            .init_resource::<Input>()
            .init_resource::<MeshLists>()
            .add_message::<BeatMessage>()
            .configure_sets(First, SkipbeatSystems::BeginFrame.after(TimeSystems))
            .configure_sets(PreUpdate, (InputSystems, SkipbeatSystems::Input).chain().run_if(is_seen()))
            .add_systems(PostStartup, frame::limit_mesh_lists)
            .add_systems(
                First,
                (frame::share_settings, frame::pace_drawn_frame.run_if(is_seen())).chain().before(TimeSystems),
            )
            .add_systems(First, frame::begin_frame.in_set(SkipbeatSystems::BeginFrame))
            .add_systems(PreUpdate, frame::feed_input.in_set(SkipbeatSystems::Input))
            .add_systems(FixedUpdate, frame::fixed_pass.in_set(SkipbeatSystems::FixedPass))
            .add_systems(Update, frame::update_pass.in_set(SkipbeatSystems::UpdatePass))
            .add_systems(Last, frame::end_frame.in_set(SkipbeatSystems::EndFrame))
            .add_systems(Main, (frame::run_ahead, frame::request_redraw).chain().after(Main::run_main));
    }
}
