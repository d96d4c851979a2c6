//! A toll gate, as a small Bevy game whose cutscene can be skipped, paused and saved at any frame.
//!
//! `cargo run --manifest-path examples/bevy-game/Cargo.toml`

mod saves;
mod sound;
mod stage;
mod story;
mod ui;

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use skipbeat_bevy::prelude::*;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Phase {
    #[default]
    Loading,
    Playing,
}

/// Runs on no entity, since it belongs to none.
async fn load_assets(co: Co) -> Result {
    let bell = co.world(|world| world.load_asset("bell.wav"));
    let bell = co.until_loaded(bell).await?;
    co.world(|world| world.insert_resource(sound::Bell(bell)));
    Ok(co.set_state(Phase::Playing)?)
}

fn main() -> AppExit {
    let window = Window { title: "The toll gate".into(), resolution: (640, 360).into(), ..default() };
    App::new()
        .add_plugins(
            DefaultPlugins
                .set(WindowPlugin { primary_window: Some(window), ..default() })
                // So that nothing is missing from the first frames in which it should show.
                .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() }),
        )
        .add_plugins((PhysicsPlugins::default().with_length_unit(40.0), SkipbeatPlugin))
        .init_state::<Phase>()
        .add_plugins((saves::plugin, sound::plugin, stage::plugin, story::plugin, ui::plugin))
        .add_systems(Startup, |mut commands: Commands| _ = commands.start_coroutine(Coroutine::try_new(load_assets)))
        .run()
}
