//! What comes back, and what is listed.

use crate::rig::*;
use hecs::Entity;
use serde::{Deserialize, Serialize};
use skipbeat_hecs::{Coroutine, Error, Inactive, Key, SaveError, SavedCo, Signal, Status, TimeScale};
use std::any::TypeId;

#[test]
fn a_save_from_any_frame_has_the_same_future_and_the_same_later_saves_in_a_new_game_or_the_old_one() {
    let mut first = Game::playing();
    let history: Vec<_> = (0..16).map(|frame| (first.run(frame.min(1)).save(), first.describe())).collect();
    assert_eq!(first.all::<Gold>(), [Gold(57)]);
    for from in 0..history.len() {
        for game in [&mut Game::new(), &mut first] {
            game.load(&history[from].0);
            for (frame, expected) in history.iter().enumerate().skip(from) {
                assert_eq!(game.describe(), expected.1, "frame {frame}, from {from}");
                assert_eq!(game.save(), expected.0, "frame {frame}, from {from}");
                game.run(1);
            }
        }
    }
}

#[test]
fn a_handle_in_a_component_controls_the_loaded_coroutine_and_the_skip_key_still_works() {
    let bytes = Game::playing().run(3).save();
    let mut game = Game::new();
    game.load(&bytes).all::<Errand>()[0].0.stop();
    assert_eq!(game.run(20).all::<Gold>(), [Gold(7)]);

    game.load(&bytes).input.press(Key::Escape);
    assert_eq!(game.run(1).all::<Errand>()[0].0.value(), Some(50));
}

#[test]
fn a_resource_that_was_absent_is_removed_and_one_that_is_not_registered_stays() {
    struct Audio;
    let mut game = Game::playing();
    let bytes = game.save();
    game.runner.insert_resource(Weather("rain".to_owned()));
    game.runner.insert_resource(Audio);
    assert_eq!(game.load(&bytes).runner.resource::<Weather>(), None);
    assert!(game.runner.resource::<Audio>().is_some());
}

#[test]
fn a_replay_subscribes_to_the_signal_of_the_loaded_resource() {
    #[derive(Default, Serialize, Deserialize)]
    struct Bell {
        #[serde(skip)]
        rung: Signal<u32>,
    }
    async fn listen(co: SavedCo, (): ()) -> Result<(), Error> {
        let rung = co.subscribe(|world| world.resource::<Bell>().unwrap().rung.clone()).recv().await;
        co.component(|gold: &mut Gold| gold.0 = rung)
    }
    let mut game = Game::new();
    game.runner.register("listen", listen);
    game.runner.register_resource::<Bell>("bell");
    game.runner.insert_resource(Bell::default());
    game.world.spawn((Gold(0), Coroutine::saved(listen, ())));
    let bytes = game.run(2).save();
    game.load(&bytes).runner.resource::<Bell>().unwrap().rung.send(9);
    assert_eq!(game.run(1).all::<Gold>(), [Gold(9)]);
}

#[test]
fn components_that_are_not_registered_are_listed_and_skipbeats_own_are_not() {
    struct Sprite;
    let mut game = Game::playing();
    game.world.spawn((TimeScale(2.0), Inactive));
    assert_eq!(game.run(2).try_save().unwrap().unregistered(), []);

    let first = game.world.spawn((Sprite, Gold(1), Hero));
    game.world.spawn((Sprite,));
    game.world.spawn((Sprite,));
    let gone = game.world.spawn((1u8,));
    game.world.despawn(gone).unwrap();
    let saved = game.try_save().unwrap();
    let [listed] = saved.unregistered() else { panic!("{saved:?}") };
    assert_eq!((listed.type_id, listed.count, listed.entity), (TypeId::of::<Sprite>(), 3, first));
    let text = format!("a component that is not registered, on entity {first:?} (which has `gold`, `hero`) and 2 more");
    assert_eq!(listed.to_string(), text);

    let entities = game.world.len();
    assert_eq!(game.load(&saved.to_bytes()).world.len(), entities);
    assert_eq!(game.world.query_mut::<&Sprite>().into_iter().count(), 0);
}

#[test]
fn a_plain_coroutine_on_an_entity_is_listed_by_the_save_and_by_the_load_that_ends_it() {
    let mut game = Game::playing();
    game.world.spawn((Coroutine::new(async |co| {
        let _guard = co.defer(|_| panic!("a load runs no cleanup"));
        co.seconds(9.0).await;
    }),));
    let saved = game.run(2).try_save().unwrap();
    assert_eq!(saved.coroutines().left_out().len(), 1);
    assert_eq!(game.try_load(&saved.to_bytes()).unwrap().forgotten.len(), 1);
    assert!(game.run(20).runner.scheduler().is_empty());
}

#[test]
fn ids_come_back_after_random_spawns_and_despawns_and_the_bytes_do_not_depend_on_the_order_of_archetypes() {
    for seed in 0..100 {
        let (mut random, mut game, mut alive) = (fastrand::Rng::with_seed(seed), Game::new(), Vec::new());
        for gold in 0..random.u32(..200) {
            let chosen = random.choice(&alive).copied().unwrap_or(Entity::DANGLING);
            match random.u8(..7) {
                0 | 1 => alive.push(game.world.spawn((Gold(gold),))),
                2 => alive.push(game.world.reserve_entity()),
                3 => _ = game.world.insert_one(chosen, Hero),
                4 => _ = game.world.insert_one(chosen, "not registered"),
                5 => _ = game.world.remove_one::<Gold>(chosen),
                _ => _ = game.world.despawn(chosen),
            }
        }
        let (bytes, mut loaded) = (game.save(), Game::new());
        assert_eq!(loaded.load(&bytes).describe(), game.describe(), "seed {seed}");
        assert_eq!(loaded.save(), bytes, "seed {seed}");
        let next = |game: &mut Game| [(); 40].map(|()| game.world.spawn(()));
        assert_eq!(next(&mut loaded), next(&mut game), "seed {seed}");
    }
}

#[test]
fn ids_that_are_neither_alive_nor_free_stay_unused() {
    let mut game = Game::new();
    let far = Entity::from_bits(3 << 32 | 500).unwrap();
    game.world.spawn_at(far, (Gold(1),));
    game.world.set_freelist(&[]);
    let mut loaded = Game::new();
    assert_eq!(loaded.load(&game.save()).world.len(), 1);
    assert_eq!((loaded.world.contains(far), loaded.world.spawn(())), (true, game.world.spawn(())));
}

#[test]
fn a_value_that_would_not_load_fails_the_save_and_is_named() {
    #[derive(Serialize, Deserialize)]
    struct Forgetful {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        spells: Vec<u8>,
    }
    let mut game = Game::new();
    game.runner.register_component::<Forgetful>("book");
    game.world.spawn((Forgetful { spells: vec![1] },));
    let empty = game.world.spawn((Forgetful { spells: vec![] },));
    let error = game.try_save().unwrap_err().to_string();
    assert!(error.starts_with(&format!("the component `book` of entity {empty:?} would not load")), "{error}");
    assert!(error.ends_with("missing field `spells`"), "{error}");

    game.world.clear();
    game.runner.register_resource::<Forgetful>("library");
    game.runner.insert_resource(Forgetful { spells: vec![] });
    assert!(matches!(game.try_save(), Err(SaveError::BadValue { name, .. }) if name == "library"));
}

#[test]
fn tagged_untagged_and_flattened_values_come_back() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Fire { heat: i8 },
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(u8),
        Text(String),
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Spell(Tagged, Untagged, Option<()>, Flat);
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        place: Place,
    }
    let spell =
        Spell(Tagged::Fire { heat: -3 }, Untagged::Text("a".into()), Some(()), Flat { place: Place { x: 0.1 } });
    let mut game = Game::new();
    game.runner.register_component::<Spell>("spell");
    game.world.spawn((spell.clone(),));
    let bytes = game.save();
    assert_eq!(game.load(&bytes).all::<Spell>(), [spell]);
}

#[test]
fn a_panic_in_the_destructor_of_a_replaced_component_does_not_undo_the_load() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("dropped");
        }
    }
    let mut game = Game::playing();
    let bytes = game.run(2).save();
    game.world.spawn((Bomb,));
    game.world.spawn((Bomb, Hero));
    assert_eq!(game.load(&bytes).run(20).all::<Errand>()[0].0.status(), Status::Finished);
}

#[test]
fn neither_call_works_between_the_passes_of_a_frame() {
    let mut game = Game::playing();
    let bytes = game.run(2).save();
    game.run(12);
    game.runner.begin_frame(&mut game.world, std::time::Duration::ZERO);
    assert_eq!(game.try_save(), Err(SaveError::MidFrame));
    let before = game.describe();
    assert_eq!((game.try_load(&bytes), game.describe()), (Err(SaveError::MidFrame), before));
}

#[test]
fn a_component_that_stops_its_coroutine_when_dropped_stops_none_in_a_save_a_rewind_or_a_failed_load() {
    #[derive(Serialize, Deserialize)]
    struct Leash(skipbeat_hecs::SavedHandle);
    impl Drop for Leash {
        fn drop(&mut self) {
            self.0.stop();
        }
    }
    let mut game = Game::playing();
    game.runner.register_component::<Leash>("leash");
    let leash = Leash(game.all::<Errand>()[0].0.share());
    game.world.spawn((leash,));
    let bytes = game.run(2).save();
    game.run(2).load(&bytes);
    game.runner.begin_frame(&mut game.world, std::time::Duration::ZERO);
    assert_eq!(game.try_load(&bytes), Err(SaveError::MidFrame));
    game.runner.update_pass(&mut game.world, &mut game.input);
    game.runner.end_frame(&mut game.world, &mut game.input);
    assert_eq!(game.run(20).all::<Gold>(), [Gold(57)]);
}
