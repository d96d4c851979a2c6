//! The harness's checks of a whole game.

use crate::rig::{Gold, Place, Quests, quest};
use skipbeat_hecs::testing::{Game, Harness};
use skipbeat_hecs::{Coroutine, Error, Handle, Key, SavedCo};
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

pub(crate) fn failure(check: impl FnOnce()) -> String {
    let payload = panic::catch_unwind(AssertUnwindSafe(check)).expect_err("the check passed");
    payload.downcast().map_or_else(|text| (*text.downcast::<&str>().unwrap()).to_owned(), |text| *text)
}

pub(crate) fn gold(game: &mut Game) -> u32 {
    game.world.query_mut::<&Gold>().into_iter().map(|gold| gold.0).sum()
}

/// The game registers all but `forgotten`.
fn on_a_quest(forgotten: &str) -> (Harness<Game>, Handle) {
    let mut game = Harness::new(Game::default()).with_frame(Duration::from_millis(100));
    game.runner.register("quest", quest);
    game.runner.register_component::<crate::rig::Item>("item");
    game.runner.register_component::<Place>("place");
    if forgotten != "gold" {
        game.runner.register_component::<Gold>("gold");
    }
    if forgotten != "quests" {
        game.runner.register_resource::<Quests>("quests");
    }
    game.runner.insert_resource(Quests::default());
    let scene = Coroutine::saved(quest, 50);
    let handle = scene.handle();
    game.world.spawn((Gold(7), Place { x: 0.0 }, scene));
    (game, handle)
}

fn state(game: &mut Game) -> (u32, u32, Option<Quests>) {
    (gold(game), game.world.len(), game.runner.resource().cloned())
}

#[test]
fn a_game_that_registers_all_passes() {
    Harness::check_game_saves(|| on_a_quest(""), state);
}

#[test]
fn a_forgotten_component_is_found_and_listed_though_a_load_in_place_hides_it() {
    Harness::check_saves(|| on_a_quest("gold"), state);
    let failure = failure(|| Harness::check_game_saves(|| on_a_quest("gold"), |_| ()));
    assert!(
        failure.contains("of the run that loads after frame 0") && failure.contains("Gold` component"),
        "{failure}"
    );
    assert!(failure.ends_with("a component that is not registered, on entity 0v1 (which has `place`)"), "{failure}");
}

#[test]
fn a_forgotten_resource_is_found_once_it_has_changed() {
    let failure = failure(|| Harness::check_game_saves(|| on_a_quest("quests"), state));
    assert!(failure.starts_with("a save after frame 11 loads to another future"), "{failure}");
}

#[test]
fn presses_and_a_world_skip_carry_on_into_the_new_game() {
    async fn scene(co: SavedCo, (): ()) -> Result<(), Error> {
        co.pressed(Key::Space).await;
        co.handle().skip_world();
        co.frames(3).await;
        co.component(|gold: &mut Gold| gold.0 += 1)
    }
    let set_up = || {
        let mut game = Harness::new(Game::default()).with_system(|game, _| {
            if game.runner.scheduler().frame() == 3 {
                game.input.press(Key::Space);
            }
        });
        game.runner.register("scene", scene);
        game.runner.register_component::<Gold>("gold");
        let scene = Coroutine::saved(scene, ());
        let handle = scene.handle();
        game.world.spawn((Gold(0), scene));
        (game, handle)
    };
    Harness::check_game_saves(set_up, gold);
}

#[test]
fn a_component_that_is_in_unsaved_code_from_its_start_leaves_nothing_to_check() {
    async fn scene(co: SavedCo, (): ()) {
        co.unsaved(async |plain| plain.frames(3).await).await;
    }
    let set_up = || {
        let (mut game, coroutine) = (Harness::new(Game::default()), Coroutine::saved(scene, ()));
        let handle = coroutine.handle();
        game.runner.register("scene", scene);
        game.world.spawn((coroutine,));
        (game, handle)
    };
    assert!(failure(|| Harness::check_saves(set_up, gold)).contains("there is nothing to check"));
}
