//! Loading into a game whose components, resources or bodies have been edited.

use crate::rig::*;
use serde::{Deserialize, Serialize};
use skipbeat_hecs::{Error, SaveError, SavedCo, SavedGame};

/// A save of a chest and the weather, with no coroutine.
fn chest() -> Vec<u8> {
    let mut game = Game::new();
    game.world.spawn((Gold(9), Place { x: 2.0 }, Item::Potion { doses: 3 }));
    game.runner.insert_resource(Weather("rain".to_owned()));
    game.save()
}

fn retiring(components: &[&str], resources: &[&str]) -> Game {
    let mut game = Game::bare();
    components.iter().for_each(|name| game.runner.retire_component(name));
    resources.iter().for_each(|name| game.runner.retire_resource(name));
    game
}

#[test]
fn fields_and_variants_can_be_added_renamed_removed_and_reordered() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Place {
        #[serde(default)]
        y: f32,
        #[serde(alias = "x")]
        east: f32,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum Item {
        Curse,
        Potion { colour: Option<String> },
        Sword,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Gold(i64);
    let mut game = retiring(&[], &["weather"]);
    game.runner.register_component::<Place>("place");
    game.runner.register_component::<Item>("item");
    game.runner.register_component::<Gold>("gold");
    assert_eq!(game.load(&chest()).all::<Place>(), [Place { y: 0.0, east: 2.0 }]);
    assert_eq!((game.all::<Item>(), game.all::<Gold>()), (vec![Item::Potion { colour: None }], vec![Gold(9)]));
}

#[test]
fn an_unknown_name_is_an_error_until_it_is_retired() {
    let unknown = |name: &str| SaveError::Unregistered(name.to_owned());
    assert_eq!(refusal(&mut retiring(&["gold", "place"], &["weather"]), &chest()), unknown("item"));
    assert_eq!(refusal(&mut retiring(&["gold", "place", "item"], &[]), &chest()), unknown("weather"));
    let mut game = retiring(&["gold", "item"], &["weather"]);
    game.runner.register_component::<Place>("place");
    assert_eq!((game.load(&chest()).all::<Place>(), game.all::<Gold>()), (vec![Place { x: 2.0 }], vec![]));
}

#[test]
fn a_renamed_type_loads_under_its_old_name_and_saves_under_its_new_one() {
    let renamed = |names: &[&str]| {
        let mut game = retiring(&["place", "item"], &[]);
        names.iter().for_each(|name| game.runner.register_component::<Gold>(name));
        game.runner.register_resource::<Weather>("sky");
        game.runner.register_resource::<Weather>("weather");
        game
    };
    let (bytes, mut next) = (renamed(&["purse", "gold"]).load(&chest()).save(), renamed(&["purse"]));
    assert_eq!(next.load(&bytes).all::<Gold>(), [Gold(9)]);
    assert_eq!(next.runner.resource(), Some(&Weather("rain".to_owned())));
}

#[test]
fn a_resource_that_a_patch_has_added_keeps_its_value() {
    let mut game = Game::new();
    game.runner.register_resource::<Gold>("bank");
    game.runner.insert_resource(Gold(100));
    assert_eq!(game.load(&chest()).runner.resource(), Some(&Gold(100)));
}

#[test]
fn a_value_that_its_new_type_cannot_read_is_named_with_its_entity_and_the_cause() {
    #[derive(Serialize, Deserialize)]
    struct Place {
        x: f32,
        y: f32,
    }
    #[derive(Serialize, Deserialize)]
    enum Item {
        Potion,
    }
    fn message<T: hecs::Component + skipbeat_save::Data>(name: &str, retired: [&str; 2]) -> String {
        let mut game = retiring(&retired, &["weather"]);
        game.runner.register_component::<T>(name);
        let message = refusal(&mut game, &chest()).to_string();
        let start =
            format!("the component `{name}` of entity 0v1 cannot be read as a `{}`: ", std::any::type_name::<T>());
        message.strip_prefix(&start).expect(&message).to_owned()
    }
    assert_eq!(message::<Place>("place", ["gold", "item"]), "missing field `y`");
    assert_eq!(message::<Item>("item", ["gold", "place"]), "more was stored than its type reads");
    assert_eq!(message::<f32>("gold", ["item", "place"]), "its type has `f32` where another kind of value is stored");
}

#[test]
fn a_body_that_does_not_match_changes_no_component_or_resource_and_can_be_restarted() {
    async fn edited(co: SavedCo, _: u32) -> Result<u32, Error> {
        co.frames(2).await;
        co.component(|gold: &mut Gold| gold.0 += 1).map(|()| 1)
    }
    let (bytes, mut game) = (Game::playing().run(3).save(), retiring(&["item", "hero", "errand", "place"], &[]));
    game.runner.register("quest", edited);
    game.runner.register_component::<Gold>("gold");
    game.runner.register_resource::<Quests>("quests");
    game.runner.register_resource::<Weather>("weather");
    game.runner.insert_resource(Weather("sun".to_owned()));
    game.world.spawn((Gold(1),));
    assert!(matches!(refusal(&mut game, &bytes), SaveError::Mismatch(_)));

    let saved = SavedGame::from_bytes(&bytes).unwrap();
    let loaded = game.runner.load_game_or_restart(&mut game.world, &mut game.input, &saved).unwrap();
    assert_eq!((loaded.restarted.len(), game.run(4).all::<Gold>()), (1, vec![Gold(8)]));
}

#[test]
#[should_panic = "Gold` is registered as `gold` already"]
fn two_types_cannot_share_a_name() {
    Game::new().runner.register_component::<u8>("gold");
}

#[test]
#[should_panic = "the name `gold` is retired"]
fn a_retired_name_cannot_be_given_to_another_type() {
    retiring(&["gold"], &[]).runner.register_component::<u8>("gold");
}
