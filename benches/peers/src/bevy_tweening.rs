//! bevy_tweening in a Bevy app with the minimal plugins. A frame is one `App::update`.

use crate::bevy_app::{TWEEN_END, app_with, tweened};
use bevy::prelude::{EaseFunction, Transform, Vec3};
use bevy_tweening::lens::TransformPositionLens;
use bevy_tweening::{Tween, TweenAnim, TweeningPlugin};
use skipbeat_benches::{HOUR, Workload};
use std::time::Duration;

pub fn tween(count: usize) -> Workload {
    let mut app = app_with(TweeningPlugin);
    for _ in 0..count {
        let lens = TransformPositionLens { start: Vec3::ZERO, end: TWEEN_END };
        let tween = Tween::new(EaseFunction::Linear, Duration::from_secs_f64(HOUR), lens);
        app.world_mut().spawn((Transform::IDENTITY, TweenAnim::new(tween)));
    }
    app.update();
    tweened(app, count)
}
