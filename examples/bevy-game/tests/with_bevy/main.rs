//! Tests of `skipbeat-bevy` that need Bevy's assets, UI, window or renderer. They are here because this is the one
//! package that builds those.

mod assets;
mod renderer;
mod ui;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use skipbeat_bevy::prelude::*;
use skipbeat_bevy::{Status, Unseen};
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(10);

/// The whole engine with no event loop, at a fixed frame length.
fn headless(configure: impl FnOnce(&mut App)) -> App {
    let plugins = DefaultPlugins
        .set(bevy::render::RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, SkipbeatPlugin)).insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    configure(&mut app);
    while app.plugins_state() == bevy::app::PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    app.update();
    app
}

/// Another test sees to it that this is the README's program.
#[expect(dead_code, reason = "it runs until its window is closed")]
mod readme {
    use bevy::prelude::*;

    include!("../../../../crates/bevy/tests/behaviour/readme/program.rs");
}

/// The app's own wait is an hour, so if the coroutine does not keep it awake, `.ci/bevy-game` times out.
#[test]
#[ignore = "needs an X server"]
fn a_timer_runs_out_in_an_app_that_sleeps_between_events() {
    use bevy::winit::{UpdateMode, WinitPlugin, WinitSettings};

    let sleepy = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(WinitPlugin { run_on_any_thread: true }), SkipbeatPlugin));
    app.insert_resource(WinitSettings { focused_mode: sleepy, unfocused_mode: sleepy });
    app.world_mut().start_coroutine(Coroutine::fallible(async |co| {
        co.seconds(5.0).await;
        co.write_message(AppExit::from_code(7))
    }));
    assert_eq!(app.run(), AppExit::from_code(7));
}
