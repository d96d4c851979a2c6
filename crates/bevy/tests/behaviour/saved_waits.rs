//! Messages and states in saved bodies.

use super::*;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use serde::{Deserialize, Serialize};
use skipbeat_bevy::{AddSaved, Runner, Save, SaveError, SavedBevyWaits, SavedCo, SavedEntity, from_bevy};

#[derive(Message, Clone, Serialize, Deserialize)]
struct Hit(SavedEntity);

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Fight {
    #[default]
    On,
    Won,
}

async fn boss(co: SavedCo, (): ()) -> Result<(), Error> {
    co.until_state(Fight::On).await?;
    let hits = co.messages::<Hit>()?;
    for _ in 0..3 {
        hits.find(|Hit(target)| target.0 == co.entity()).await?;
        co.write_message(Data("ouch"))?;
    }
    co.set_state(Fight::Won)
}

/// An app with `others` entities before the boss's.
fn arena(others: usize) -> (Ecs, Entity) {
    let mut ecs = Ecs::default();
    ecs.app.add_plugins(StatesPlugin).init_state::<Fight>().add_saved("boss", boss).add_message::<Hit>();
    let hear = |mut cries: MessageReader<Data<&'static str>>| cries.read().for_each(|cry| note(cry.0));
    ecs.app.add_message::<Data<&'static str>>().add_systems(PostUpdate, hear);
    (0..others).for_each(|_| _ = ecs.spawn(()));
    let entity = ecs.spawn(());
    (ecs, entity)
}

/// After frame 1.
fn fight() -> (Ecs, Entity) {
    let (mut ecs, entity) = arena(0);
    ecs.world().add(entity, Coroutine::saved(boss, ()));
    ecs.step();
    (ecs, entity)
}

fn hit(ecs: &mut Ecs, targets: &[Entity]) {
    targets.iter().for_each(|&target| ecs.send(Hit(SavedEntity(target))));
}

fn reloaded(ecs: &mut Ecs, old: Entity) -> (Ecs, Entity) {
    let save = Save::from_bytes(&Runner::save(ecs.world()).unwrap().to_bytes()).unwrap();
    assert_eq!(save.left_out(), []);
    let (mut ecs, new) = arena(3);
    // It belongs to the game that the load replaces.
    hit(&mut ecs, &[new]);
    Runner::load(ecs.world(), &save, move |saved| (saved == old).then_some(new)).unwrap();
    (ecs, new)
}

fn is_won(ecs: &mut Ecs) -> bool {
    *ecs.world().resource::<State<Fight>>() == Fight::Won
}

#[test]
fn a_boss_that_is_saved_after_two_hits_ends_with_the_third() {
    let (mut ecs, old) = fight();
    hit(&mut ecs, &[old, Entity::PLACEHOLDER, old]);
    ecs.step();
    assert_eq!(notes(), "ouch@2 ouch@2");
    let (mut ecs, new) = reloaded(&mut ecs, old);
    ecs.run_to(3);
    assert!(!is_won(&mut ecs));
    hit(&mut ecs, &[new]);
    ecs.run_to(5);
    assert_eq!((notes().as_str(), is_won(&mut ecs)), ("ouch@4", true));
}

#[test]
fn messages_that_were_unread_at_the_save_are_read_once_in_each_game_before_newer_ones() {
    let (mut first, old) = fight();
    hit(&mut first, &[old, Entity::PLACEHOLDER, old]);
    let (mut second, new) = reloaded(&mut first, old);
    first.run_to(4);
    assert_eq!((notes().as_str(), is_won(&mut first)), ("ouch@2 ouch@2", false));
    hit(&mut second, &[new]);
    second.run_to(2);
    assert_eq!((notes().as_str(), is_won(&mut second)), ("ouch@1 ouch@1 ouch@1", true));
}

#[test]
fn a_saved_body_fails_with_bevys_error_or_without_its_messages() {
    async fn convert(co: SavedCo, (): ()) -> Result<(), Error> {
        co.try_world(|_| Err(from_bevy("no boss".into())))
    }
    async fn read(co: SavedCo, (): ()) -> Result<(), Error> {
        co.messages::<Hit>().map(drop)
    }

    let mut ecs = Ecs::default();
    ecs.app.add_saved("convert", convert).add_saved("read", read);
    for (coroutine, cause) in [(Coroutine::saved(convert, ()), "no boss"), (Coroutine::saved(read, ()), "add_message")]
    {
        ecs.spawn(coroutine);
        ecs.step();
        assert!(problem().message.contains(cause));
    }
}

#[test]
fn a_version_that_is_set_in_a_chain_counts() {
    let save = Runner::save(fight().0.world()).unwrap();
    let mut ecs = Ecs::default();
    let entity = ecs.spawn(());
    ecs.app.add_saved_with("boss", boss, |boss| boss.version(1)).add_message::<Hit>();
    assert!(matches!(Runner::load(ecs.world(), &save, move |_| Some(entity)), Err(SaveError::Mismatch(_))));
}

#[test]
fn entities_that_are_gone_stay_distinct_through_two_loads() {
    async fn compare(co: SavedCo, [a, b, c]: [SavedEntity; 3]) {
        co.frames(2).await;
        co.world(|world| note(format!("{} {} {}", a == b, a == c, world.get_entity(a.0).is_ok())));
    }

    let mut ecs = Ecs::default();
    ecs.app.add_saved("compare", compare);
    let [a, b] = [(); 2].map(|()| SavedEntity(ecs.spawn(())));
    let scene = ecs.spawn(Coroutine::saved(compare, [a, b, a]));
    for _ in 0..2 {
        ecs.step();
        let save = Runner::save(ecs.world()).unwrap();
        Runner::load(ecs.world(), &save, move |old| (old == scene).then_some(scene)).unwrap();
    }
    ecs.step();
    assert_eq!(notes(), "false true false@3");
}
