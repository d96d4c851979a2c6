//! Beats with errors, owners and the host's own calls. `any_host` has the rest.

use crate::prelude::*;
use skipbeat::adapter::OpenBeat;
use skipbeat::{BeatEventKind, Table};

async fn pay(co: Co<Stage>) -> Result<(), Error> {
    co.try_beat("toll", async || {
        co.try_beat("pay", async || {
            co.next_frame().await;
            co.try_with(|stage| Ok(stage.text.parse::<u32>()?)).map(drop)
        })
        .await
    })
    .await
}

/// The beats that the problem of a failing `body` names.
fn blamed<F: Future<Output = Result<(), Error>> + 'static>(body: impl FnOnce(Co<Stage>) -> F + 'static) -> Vec<String> {
    let mut game = Game::default();
    game.launch().try_start(body);
    game.run_to(9);
    problem().beats
}

#[test]
fn an_error_names_the_beats_that_it_came_out_of() {
    assert_eq!(blamed(pay), ["toll", "pay"]);
    let with_context = async |co| pay(co).await.map_err(|error| Error::new(format!("at the gate: {error}")));
    assert_eq!(blamed(with_context), ["toll", "pay"]);
    let after_a_fade = async |co: Co<Stage>| {
        let paid = pay(co).await;
        co.beat("fade", || co.frames(3)).await;
        paid
    };
    assert_eq!(blamed(after_a_fade), ["toll", "pay"]);
}

#[test]
fn an_error_that_was_handled_is_not_blamed_for_a_later_one() {
    let outside = async |co: Co<Stage>| {
        _ = pay(co).await;
        Err(Error::new("another"))
    };
    assert!(blamed(outside).is_empty());
    let alike = async |co: Co<Stage>| {
        let first = pay(co).await.unwrap_err();
        co.try_beat("retry", async || Err(Error::new(first.to_string()))).await
    };
    assert_eq!(blamed(alike), ["retry"]);
}

#[test]
fn a_panic_beside_a_beat_or_in_a_cleanup_names_it() {
    let mut game = Game::default();
    game.start(|co| co.join((co.beat("beside", move || co.seconds(1.0)), async { panic!("oh") })));
    game.start(async |co| co.beat("around", async || drop(co.defer(|_| panic!("oh")))).await);
    game.step();
    assert_eq!(problems().into_iter().map(|problem| problem.beats).collect::<Vec<_>>(), [["beside"], ["around"]]);
}

#[test]
fn what_the_host_sets_off_between_frames_comes_once_with_the_next_frame() {
    let mut game = Game::default();
    let scene = game.start(|co| co.beat("a", move || co.seconds(1.0)));
    scene.stop();
    game.scheduler.flush(&mut game.stage);
    let kinds = |game: &Game| game.scheduler.beat_events().map(|event| event.kind).collect::<Vec<_>>();
    assert_eq!(kinds(&game), []);
    game.step();
    assert_eq!(kinds(&game), [BeatEventKind::Began, BeatEventKind::Abandoned]);
    game.step();
    assert_eq!(kinds(&game), []);
}

#[test]
fn a_components_beats_may_borrow_and_use_the_question_mark_and_their_events_name_the_entity() {
    async fn say(co: skipbeat_hecs::Co, id: &str) -> Result<(), Error> {
        co.try_beat(id, async || {
            co.component(|text: &mut String| id.clone_into(text))?;
            co.prompt(Key::Space).await;
            co.try_world(|world| Ok(world.despawn(co.entity())?))
        })
        .await
    }
    let mut ecs = Ecs::default();
    let entity = ecs.spawn((String::new(), Coroutine::fallible(async |co| say(co, &format!("line.{}", 1)).await)));
    ecs.tap_on(3, Key::Space);
    let events: Vec<_> =
        ecs.runner.scheduler().beat_events().map(|event| (event.owner(), event.kind, event.name)).collect();
    assert_eq!(events, [(Some(entity), BeatEventKind::Finished, "line.1".to_owned())]);
}

#[test]
fn the_table_has_a_column_for_beats_if_there_are_any() {
    let mut game = Game::default();
    game.start(async |co| co.beat("act", async || co.beat("line", || co.seconds(1.0)).await).await);
    let table = game.scheduler.inspect().collect::<Table>().to_string();
    assert!(table.contains("  in beat    waits on") && table.contains("  act, line  game time"), "{table}");
}

#[test]
fn a_replayed_beat_is_silent_until_it_really_ends() {
    let (mut game, signal) = (Game::default(), Signal::<std::sync::Arc<OpenBeat>>::new());
    let mut handed = signal.subscribe();
    let scene = game.start(async move |_| std::sync::Arc::into_inner(handed.recv().await).unwrap().finish());
    OpenBeat::replayed("over", &scene).finish();
    drop(OpenBeat::replayed("cut", &scene));
    let beat = OpenBeat::replayed("under way", &scene);
    game.step();
    assert_eq!(game.scheduler.beat_events().len(), 0);
    assert_eq!(game.scheduler.inspect().next().unwrap().beats, ["under way"]);
    signal.send(beat.into());
    game.step();
    assert_eq!(game.scheduler.beat_events().map(|event| event.name).collect::<Vec<_>>(), ["under way"]);
}

#[test]
fn a_search_that_fails_ends_its_wait() {
    let mut game = Game::default();
    let mut found =
        game.start(|co| co.try_until_some(|stage| Ok(stage.flag.then(|| stage.text.parse::<u32>()).transpose()?)));
    game.run_to(3);
    assert!(found.is_running());
    game.stage.flag = true;
    game.step();
    assert!(found.take().unwrap().is_err());
}
