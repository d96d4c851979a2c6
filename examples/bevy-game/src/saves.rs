//! F5 and F9, through Bevy's own serialisation. The coroutines are one more resource in it.

use crate::Phase;
use avian2d::prelude::{AngularVelocity, LinearVelocity};
use bevy::ecs::entity::EntityHashMap;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy::world_serialization::serde::WorldDeserializer;
use skipbeat_bevy::prelude::*;
use std::fs;

const FILE: &str = "toll-gate.ron";

/// Marks the entities that a save holds, and that a load replaces.
#[derive(Component, Reflect, Default)]
#[reflect(Component)]
pub struct Saved;

pub fn plugin(app: &mut App) {
    let keys = (
        save.map(report("save")).run_if(input_just_pressed(KeyCode::F5)),
        load.map(report("load")).run_if(input_just_pressed(KeyCode::F9)),
    );
    app.register_type::<(Saved, Transform, LinearVelocity, AngularVelocity, Node, BackgroundColor)>()
        .add_systems(Last, keys.chain().after(SkipbeatSystems::EndFrame).run_if(in_state(Phase::Playing)));
}

fn save(world: &mut World) -> Result {
    let coroutines = SavedCoroutines::new(world)?;
    let entities = saved_entities(world);
    coroutines.check(world, entities.clone())?;
    let registry = world.resource::<AppTypeRegistry>().read();
    let mut snapshot = DynamicWorldBuilder::from_world(world, &registry)
        .allow_component::<Saved>()
        .allow_component::<crate::stage::Prop>()
        .allow_component::<crate::ui::Dialogue>()
        .allow_component::<Transform>()
        .allow_component::<LinearVelocity>()
        .allow_component::<AngularVelocity>()
        .allow_component::<Node>()
        .allow_component::<BackgroundColor>()
        .extract_entities(entities.into_iter())
        .build();
    snapshot.resources.push(Box::new(coroutines));
    // Renaming leaves the old save whole if the game is killed as it writes.
    let draft = format!("{FILE}.new");
    fs::write(&draft, snapshot.serialize(&registry)?)?;
    Ok(fs::rename(draft, FILE)?)
}

fn load(world: &mut World) -> Result {
    let (registry, mut assets) = (world.resource::<AppTypeRegistry>().clone(), world.resource::<AssetServer>().clone());
    let reader = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut assets };
    let snapshot = ron::Options::default().from_str_seed(&fs::read_to_string(FILE)?, reader)?;
    // Up to here, a failure leaves the running game as it is.
    SavedCoroutines::find(&snapshot.resources)?.check(world, snapshot.entities.iter().map(|stored| stored.entity))?;
    saved_entities(world).into_iter().for_each(|entity| _ = world.despawn(entity));
    snapshot.write_to_world(world, &mut EntityHashMap::new())?;
    SavedCoroutines::load(world)?;
    Ok(())
}

fn saved_entities(world: &mut World) -> Vec<Entity> {
    world.query_filtered::<Entity, With<Saved>>().iter(world).collect()
}

fn report(action: &'static str) -> impl Fn(Result) {
    move |result| match result {
        Ok(()) => info!("{action} done"),
        Err(error) => warn!("{action} failed: {error}"),
    }
}
