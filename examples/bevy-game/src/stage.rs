//! The things in the world. Their systems know nothing of coroutines, skips or saves.

use crate::saves::Saved;
use avian2d::prelude::*;
use bevy::prelude::*;

/// What a thing is. A save holds this, and not the mesh and the collider that follow from it.
#[derive(Component, Reflect, Clone, Copy, PartialEq)]
#[reflect(Component)]
#[require(Saved)]
pub enum Prop {
    Ground,
    Hero,
    Guard,
    Crate,
    Gate,
    OpenGate,
}

pub fn plugin(app: &mut App) {
    app.register_type::<Prop>()
        .insert_resource(Gravity(Vec2::NEG_Y * 500.0))
        .insert_resource(ClearColor(Color::srgb(0.1, 0.13, 0.2)))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(Update, build_props);
}

fn build_props(
    props: Query<(Entity, &Prop), Changed<Prop>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    for (entity, prop) in props {
        let (width, height, color, body) = match prop {
            Prop::Ground => (640.0, 140.0, Color::srgb(0.2, 0.3, 0.2), Some(RigidBody::Static)),
            Prop::Hero => (24.0, 48.0, Color::srgb(0.3, 0.6, 1.0), None),
            Prop::Guard => (28.0, 56.0, Color::srgb(0.9, 0.3, 0.3), None),
            Prop::Crate => (32.0, 32.0, Color::srgb(0.7, 0.5, 0.2), Some(RigidBody::Dynamic)),
            Prop::Gate => (20.0, 120.0, Color::srgb(0.6, 0.6, 0.6), None),
            Prop::OpenGate => (20.0, 120.0, Color::srgba(0.6, 0.9, 1.0, 0.2), None),
        };
        let shape = Rectangle::new(width, height);
        let mut entity = commands.entity(entity);
        entity.insert((Mesh2d(meshes.add(shape)), MeshMaterial2d(materials.add(color))));
        if let Some(body) = body {
            entity.insert((body, Collider::from(shape)));
        }
    }
}

pub fn crates_are_at_rest(world: &mut World) -> bool {
    world.query_filtered::<&Prop, Without<Sleeping>>().iter(world).all(|prop| *prop != Prop::Crate)
}
