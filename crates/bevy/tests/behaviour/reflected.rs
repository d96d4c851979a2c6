//! Saves that travel as reflected data, and whose entities Bevy maps.

use super::*;
use bevy_ecs::entity::{EntityHashMap, SceneEntityMapper};
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_reflect::{PartialReflect, Reflect};
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};
use skipbeat_bevy::testing::{Game, Harness};
use skipbeat_bevy::{
    AddSaved, Loaded, Runner, Save, SaveError, SavedCo, SavedCoroutines, SavedEntity, SavedHandle, StartCoroutine,
};

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
struct Thing {
    name: char,
    place: f32,
    #[entities]
    friend: Option<SavedEntity>,
    task: Option<SavedHandle<u8>>,
}

fn thing(name: char) -> Thing {
    Thing { name, place: 0.0, friend: None, task: None }
}

/// Each entity's old id and its `Thing`, and then the coroutines, as Bevy's serialiser writes them.
type File = Vec<(u64, Vec<u8>)>;

fn things(world: &mut World) -> Vec<(Entity, Thing)> {
    let mut things: Vec<_> = world.query::<(Entity, &Thing)>().iter(world).map(|(id, it)| (id, it.clone())).collect();
    things.sort_by_key(|(_, thing)| thing.name);
    things
}

fn save(world: &mut World) -> Result<Vec<u8>> {
    let (coroutines, things) = (SavedCoroutines::new(world)?, things(world));
    let registry = world.resource::<AppTypeRegistry>().read();
    let write = |value: &dyn PartialReflect| postcard::to_stdvec(&ReflectSerializer::new(value, &registry)).unwrap();
    let mut file: File = things.iter().map(|(entity, thing)| (entity.to_bits(), write(thing))).collect();
    file.push((0, write(&coroutines)));
    Ok(postcard::to_stdvec(&file)?)
}

/// Makes the calls that Bevy's `DynamicWorld` does, whose crate is too large to build for these tests.
fn load(world: &mut World, bytes: &[u8]) -> Result<Loaded> {
    let registry = world.resource::<AppTypeRegistry>().clone();
    let (registry, file) = (registry.read(), postcard::from_bytes::<File>(bytes)?);
    let read = |bytes| ReflectDeserializer::new(&registry).deserialize(&mut postcard::Deserializer::from_bytes(bytes));
    let values = file.iter().map(|(_, bytes)| read(bytes)).collect::<Result<Vec<_>, _>>()?;
    let old = file.iter().filter_map(|&(old, _)| Entity::try_from_bits(old));
    SavedCoroutines::find(&values)?.check(world, old.clone())?;
    things(world).into_iter().for_each(|(entity, _)| world.destroy(entity));
    let new: Vec<_> = file.iter().map(|_| world.create(())).collect();
    let mut map: EntityHashMap<Entity> = old.zip(new.iter().copied()).collect();
    for (value, entity) in values.iter().zip(new) {
        let kind = value.get_represented_type_info().unwrap().type_id();
        let kind = registry.get_type_data::<ReflectComponent>(kind).unwrap();
        SceneEntityMapper::world_scope(&mut map, world, |world, mapper| {
            let entity = &mut world.entity_mut(entity);
            kind.apply_or_insert_mapped(entity, &**value, &registry, mapper, RelationshipHookMode::Skip);
        });
    }
    Ok(SavedCoroutines::load(world)?)
}

async fn carry(co: SavedCo, SavedEntity(cargo): SavedEntity) -> Result<u8, Error> {
    let lamp = co.spawn_scoped(thing('l'));
    co.animate(cargo, |it: &mut Thing| &mut it.place, 4.0, 0.05).await?;
    co.fixed_update().await;
    co.animate(lamp.entity(), |it: &mut Thing| &mut it.place, 1.0, 0.05).await?;
    Ok(7)
}

/// An `Entity` as serde sees it under Bevy's feature `serialize`.
#[derive(Serialize, Deserialize)]
struct Bare(u64);

async fn hold_bare(co: SavedCo, _: Bare) {
    co.frames(3).await;
}

fn empty() -> Ecs {
    let mut ecs = Ecs::default();
    ecs.app.register_type::<Thing>().add_saved("carry", carry).add_saved("hold bare", hold_bare);
    ecs
}

/// `a` is the cargo, and `b` holds the scene, or only its handle.
fn level(is_attached: bool) -> (Ecs, skipbeat::Handle) {
    let mut ecs = empty();
    let cargo = SavedEntity(ecs.spawn(thing('a')));
    let (coroutine, task) = Coroutine::saved_returning(carry, cargo);
    let porter = ecs.spawn(Thing { friend: Some(cargo), task: Some(task), ..thing('b') });
    let scene = match is_attached {
        true => coroutine.attach(ecs.world(), porter).unwrap(),
        false => ecs.world().start_coroutine(coroutine),
    };
    (ecs, scene)
}

fn harness((mut ecs, scene): (Ecs, skipbeat::Handle)) -> (Harness<Game>, skipbeat::Handle) {
    (Harness::new(Game::new(std::mem::take(&mut ecs.app)).with_saves(save, load)), scene)
}

fn state(Game { app }: &mut Game) -> Vec<String> {
    let (things, world) = (things(app.world_mut()), app.world());
    let describe = |(_, it): (Entity, Thing)| {
        let friend = it.friend.map(|friend| world.get::<Thing>(friend.0).map(|friend| friend.name));
        format!("{} {} {friend:?} {:?}", it.name, it.place, it.task.map(|task| (task.status(), task.value())))
    };
    things.into_iter().map(describe).collect()
}

#[test]
fn a_save_from_every_frame_has_the_same_future_in_a_new_app_with_its_entities_and_handles() {
    for is_attached in [true, false] {
        Harness::check_game_saves(|| harness(level(is_attached)), state);
    }
}

#[test]
fn a_bare_entity_is_reported_and_fails_the_check() {
    let level = || {
        let mut ecs = empty();
        let entity = ecs.spawn(thing('a'));
        let scene = Coroutine::saved(hold_bare, Bare(entity.to_bits())).attach(ecs.world(), entity).unwrap();
        (ecs, scene)
    };
    let (mut ecs, _) = level();
    ecs.step();
    let (old, file) = (things(ecs.world())[0].0, save(ecs.world()).unwrap());
    assert_eq!(load(ecs.world(), &file).unwrap().unmapped_entities, [old.to_bits()]);
    assert!(logged().contains("bare `Entity`"));
    assert!(panic_of(|| Harness::check_game_saves(|| harness(level()), state)).contains("use `SavedEntity`"));
    logged();
}

#[test]
fn a_load_lists_the_entities_that_were_not_saved_scoped_ones_too() {
    let (mut ecs, _) = level(true);
    ecs.run_to(2);
    let [cargo, _, lamp] = [0, 1, 2].map(|index| things(ecs.world())[index].0);
    for entity in [cargo, lamp] {
        ecs.world().take_out::<Thing>(entity);
    }
    let file = save(ecs.world()).unwrap();
    let mut expected = [cargo.to_bits(), lamp.to_bits()];
    expected.sort_unstable();
    assert_eq!(load(empty().world(), &file).unwrap().missing_entities, expected);
}

#[test]
fn a_save_that_does_not_match_leaves_the_running_game_as_it_was() {
    async fn edited(co: SavedCo, _: SavedEntity) {
        co.pressed(KeyCode::Space).await;
    }

    let mut older = Ecs::default();
    older.app.register_type::<Thing>().add_saved("carry", edited);
    older.spawn((thing('x'), Coroutine::saved(edited, SavedEntity(Entity::PLACEHOLDER))));
    older.step();
    let file = save(older.world()).unwrap();
    let (mut ecs, scene) = level(true);
    ecs.run_to(3);
    let before = things(ecs.world());
    assert!(matches!(load(ecs.world(), &file).unwrap_err().downcast_ref(), Some(SaveError::Mismatch(_))));
    assert_eq!(things(ecs.world()), before);
    ecs.run_to(20);
    assert_eq!((scene.status(), things(ecs.world())[0].1.place), (Status::Finished, 4.0));
}

#[test]
fn a_file_without_a_coroutines_entity_is_refused_before_anything_is_despawned() {
    for frames in [0, 2] {
        let (mut older, _) = level(true);
        (0..frames).for_each(|_| older.step());
        let porter = things(older.world())[1].0;
        older.world().take_out::<Thing>(porter);
        let file = save(older.world()).unwrap();
        let (mut ecs, scene) = level(true);
        ecs.run_to(3);
        let before = things(ecs.world());
        let error = load(ecs.world(), &file).unwrap_err();
        assert_eq!(error.downcast_ref(), Some(&SaveError::NoSuchEntity(porter.to_bits())));
        assert_eq!(things(ecs.world()), before);
        ecs.run_to(20);
        assert_eq!(scene.status(), Status::Finished);
    }
}

#[test]
fn a_plain_save_is_a_reflected_field() {
    #[derive(Resource, Reflect, Debug, PartialEq)]
    struct Checkpoint(Save);

    let (mut ecs, _) = level(true);
    let checkpoint = Checkpoint(Runner::save(ecs.world()).unwrap());
    let registry = ecs.app.register_type::<Checkpoint>().world().resource::<AppTypeRegistry>().read();
    let bytes = postcard::to_stdvec(&ReflectSerializer::new(&checkpoint, &registry)).unwrap();
    let read = ReflectDeserializer::new(&registry).deserialize(&mut postcard::Deserializer::from_bytes(&bytes));
    assert_eq!(bevy_reflect::FromReflect::from_reflect(&*read.unwrap()), Some(checkpoint));
}
