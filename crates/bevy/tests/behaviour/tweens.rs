//! Tweens on Bevy's own types.

use super::*;
use bevy_color::{Color, LinearRgba};
use bevy_math::{Quat, Vec3};
use bevy_transform::TransformPlugin;
use bevy_transform::components::{GlobalTransform, Transform};

#[test]
fn a_transforms_fields_are_tweened_and_propagated_in_the_same_frame() {
    let mut ecs = Ecs::default();
    ecs.app.add_plugins(TransformPlugin);
    let end = Transform { translation: Vec3::X * 8.0, rotation: Quat::from_rotation_z(2.0), scale: Vec3::splat(3.0) };
    let body = Coroutine::fallible(async move |co| {
        let moves = (
            co.animate(co.entity(), |at: &mut Transform| &mut at.translation, end.translation, 0.04),
            co.animate(co.entity(), |at: &mut Transform| &mut at.rotation, end.rotation, 0.04),
            co.animate(co.entity(), |at: &mut Transform| &mut at.scale, end.scale, 0.04),
        );
        co.try_join(moves).await.map(drop)
    });
    let entity = ecs.spawn((Transform::IDENTITY, body));
    ecs.run_to(3);
    let (scale, rotation, translation) = ecs.get::<GlobalTransform>(entity).to_scale_rotation_translation();
    assert_eq!(translation, Vec3::X * 4.0);
    assert!(scale.abs_diff_eq(Vec3::splat(2.0), 1e-5) && rotation.abs_diff_eq(Quat::from_rotation_z(1.0), 1e-5));
    ecs.run_to(5);
    assert_eq!(ecs.get::<Transform>(entity), end);
}

#[test]
fn a_colour_fades_to_exactly_its_target() {
    let mut ecs = Ecs::default();
    let grey = |level| Color::from(LinearRgba::rgb(level, level, level));
    let fade =
        async move |co: EcsCo| co.animate(co.entity(), |tint: &mut Data<Color>| &mut tint.0, grey(1.0), 0.04).await;
    let entity = ecs.spawn((Data(grey(0.0)), Coroutine::fallible(fade)));
    for (frame, level) in [(2, 0.25), (5, 1.0)] {
        ecs.run_to(frame);
        assert_eq!(ecs.get::<Data<Color>>(entity).0, grey(level));
    }
}

#[test]
fn a_whole_transform_is_tweened() {
    let mut ecs = Ecs::default();
    let end = Transform { translation: Vec3::X * 8.0, rotation: Quat::from_rotation_z(2.0), scale: Vec3::splat(3.0) };
    let body = Coroutine::fallible(move |co| co.animate(co.entity(), |at: &mut Transform| at, end, 0.04));
    let entity = ecs.spawn((Transform::IDENTITY, body));
    ecs.run_to(3);
    let half = ecs.get::<Transform>(entity);
    assert_eq!((half.translation, half.scale), (Vec3::X * 4.0, Vec3::splat(2.0)));
    assert!(half.rotation.abs_diff_eq(Quat::from_rotation_z(1.0), 1e-5));
    ecs.run_to(5);
    assert_eq!(ecs.get::<Transform>(entity), end);
}
