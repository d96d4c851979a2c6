//! Saves that are loaded into an edited game, and helpers that serve both kinds of body.

use super::*;
use skipbeat_bevy::{AddSaved, BeatChange, Loaded, LostKind, Runner, SavedBevyWaits, SavedCo};

type Speech = Data<String>;

async fn say(co: SavedCo, line: &str) -> Result<(), Error> {
    co.try_beat(line, async || {
        let _close = co.defer_component(|speech: &mut Speech| speech.0.clear());
        co.world(|_| note(line));
        let typing = co.typewrite(line, 100.0, |world, shown| {
            world.component(co.entity()).map(|speech: &mut Speech| speech.0 = shown.into())
        });
        co.try_interruptible(co.pressed(KeyCode::Space), typing).await?;
        co.prompt(KeyCode::Space).await;
        Ok(())
    })
    .await
}

async fn shipped(co: SavedCo, (): ()) -> Result<(), Error> {
    say(co, "halt").await?;
    co.beat("refund", async || co.world(|_| note("refund"))).await;
    say(co, "farewell").await
}

async fn patched(co: SavedCo, (): ()) -> Result<(), Error> {
    say(co, "welcome").await?;
    co.beat("refund", async || co.world(|_| note("refund"))).await;
    say(co, "farewell").await?;
    say(co, "postscript").await
}

/// Saves the shipped game in the middle of its last line, and loads that into an app that `register` has set up.
fn load_into(register: impl FnOnce(&mut App)) -> (Ecs, Entity, Loaded) {
    let mut old = Ecs::default();
    old.app.add_saved("toll", shipped);
    let speaker = old.spawn((Data(String::new()), Coroutine::saved(shipped, ())));
    old.tap_on(10, KeyCode::Space);
    old.run_to(13);
    assert_eq!(notes(), "halt@1 refund@10 farewell@10");
    let (save, speech) = (Runner::save(old.world()).unwrap(), old.get::<Speech>(speaker));
    assert_eq!(speech.0, "far");

    let mut new = Ecs::default();
    register(&mut new.app);
    let [_, entity] = [(); 2].map(|()| new.spawn(speech.clone()));
    let loaded = Runner::load(new.world(), &save, move |saved| (saved == speaker).then_some(entity)).unwrap();
    (new, entity, loaded)
}

#[test]
fn a_patched_scene_goes_on_in_mid_word_and_repeats_no_effect() {
    let (mut ecs, speaker, loaded) = load_into(|app| _ = app.add_saved("toll", patched));
    let changes: Vec<_> = loaded.beats.iter().map(|beat| (beat.name.as_str(), &beat.change)).collect();
    assert_eq!(changes, [("welcome", &BeatChange::Passed), ("halt", &BeatChange::Missing)]);
    ecs.step();
    assert_eq!(ecs.get::<Speech>(speaker).0, "fare");
    ecs.tap_on(10, KeyCode::Space);
    assert_eq!(notes(), "postscript@10");
}

#[test]
fn a_retired_bodys_coroutine_is_listed_and_does_not_run() {
    let (mut ecs, speaker, loaded) = load_into(|app| _ = app.retire_saved("toll"));
    assert!(loaded.lost.iter().any(|lost| lost.kind == LostKind::Coroutine && lost.body == "toll"));
    ecs.run_to(5);
    assert_eq!((ecs.get::<Speech>(speaker).0.as_str(), ecs.scheduler().len()), ("far", 0));
}

#[test]
fn helpers_for_saved_bodies_work_from_a_plain_one_guard_and_messages_and_all() {
    async fn hear(co: SavedCo) -> Result<u8, Error> {
        Ok(co.messages::<Heard>()?.recv().await?.0)
    }

    #[derive(Message, Clone, serde::Serialize, serde::Deserialize)]
    struct Heard(u8);

    let mut ecs = Ecs::default();
    ecs.app.add_message::<Heard>();
    let body = Coroutine::fallible(async |co| {
        say(co.into(), "hello").await?;
        hear(co.into()).await.map(note)
    });
    let speaker = ecs.spawn((Data(String::new()), body));
    ecs.run_to(3);
    assert_eq!(ecs.get::<Speech>(speaker).0, "he");
    ecs.tap_on(10, KeyCode::Space);
    assert_eq!(ecs.get::<Speech>(speaker).0, "");
    ecs.send(Heard(4));
    ecs.step();
    assert_eq!(notes(), "hello@1 4@11");
}
