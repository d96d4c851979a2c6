//! The app that the libraries for Bevy run in. A frame is one `App::update`.

use bevy::prelude::{App, Component, MinimalPlugins, Plugin, Transform, Vec3};
use bevy::time::TimeUpdateStrategy;
use skipbeat_benches::{FRAME, HOUR, Workload};

/// A tween that takes an hour to get here moves one unit in each frame.
pub const TWEEN_END: Vec3 = Vec3::new(60.0 * HOUR as f32, 0.0, 0.0);

#[derive(Component)]
pub struct Counter(pub u64);

pub fn app_with(library: impl Plugin) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, library));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app.finish();
    app.cleanup();
    app
}

pub fn total(app: &mut App) -> u64 {
    let world = app.world_mut();
    world.query::<&Counter>().iter(world).map(|counter| counter.0).sum()
}

/// For an app in which `count` tweens to [`TWEEN_END`] have begun. The work is read from how far they have come.
pub fn tweened(app: App, count: usize) -> Workload {
    let moved = |app: &mut App| {
        let world = app.world_mut();
        world.query::<&Transform>().iter(world).map(|at| at.translation.x.round() as u64).sum()
    };
    Workload::new(app, App::update, moved, move |frames| frames * count as u64)
}
