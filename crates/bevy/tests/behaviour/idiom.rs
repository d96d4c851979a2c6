//! Bevy's errors, change detection and messages, and coroutines without an entity.

use super::*;
use skipbeat_bevy::{BeatMessage, BevyWaits, Runner, StartCoroutine, Unattached};

#[test]
fn a_body_can_return_bevys_result_and_use_both_kinds_of_error() {
    fn fail() -> Result {
        Err("the boss is missing".into())
    }

    let mut ecs = Ecs::default();
    let bevys = ecs.spawn(Coroutine::try_new(async |_| fail()));
    ecs.step();
    assert_eq!(ecs.handle(bevys).status(), Status::Failed);
    assert!(problem().message.ends_with("the boss is missing"));
    ecs.spawn(Coroutine::try_new(async |co| Ok(co.component(|_: &mut Data<u8>| {})?)));
    ecs.step();
    assert!(problem().message.contains("has no `"));
}

#[test]
fn watching_a_component_does_not_mark_it_as_changed() {
    let mut ecs = Ecs::default();
    ecs.app.add_systems(PostUpdate, |changed: Query<&Data<u8>, Changed<Data<u8>>>| {
        changed.iter().for_each(|data| note(data.0))
    });
    let watch = async |co: EcsCo| co.watch_component(|data: &Data<u8>| data.0 == 2).await.map(|()| note("seen"));
    let entity = ecs.spawn((Data(1_u8), Coroutine::fallible(watch)));
    ecs.run_to(4);
    ecs.world().add(entity, Data(2_u8));
    ecs.run_to(6);
    assert_eq!(notes(), "1@1 seen@5 2@5");
    ecs.spawn(Coroutine::fallible(watch));
    ecs.step();
    assert!(problem().message.contains("has no `"));
}

#[test]
fn coroutines_without_an_entity_share_one_and_replace_their_namesakes() {
    let mut ecs = Ecs::default();
    let say = |word| Coroutine::new(async move |co| after(*co, 0.02, word).await);
    let first = ecs.world().start_coroutine(say("first").named("hint"));
    ecs.step();
    let entities = ecs.world().entities().count_spawned();
    ecs.world().commands().start_coroutine(say("second").named("hint"));
    ecs.world().commands().start_coroutine(say("other"));
    ecs.world().flush();
    assert_eq!(ecs.world().entities().count_spawned(), entities);
    ecs.run_to(5);
    assert_eq!((notes().as_str(), first.status()), ("second@4 other@4", Status::Stopped));
}

#[test]
fn despawning_the_shared_entity_stops_them_and_later_ones_get_another() {
    let mut ecs = Ecs::default();
    let first = ecs.world().start_coroutine(Coroutine::new(|co| co.seconds(9.0)));
    ecs.step();
    let holder = ecs.world().query_filtered::<Entity, With<Unattached>>().single(ecs.world()).unwrap();
    ecs.world().destroy(holder);
    ecs.world().start_coroutine(Coroutine::new(async |_| note("later")));
    ecs.step();
    assert_eq!((notes().as_str(), first.status()), ("later@2", Status::Stopped));
}

#[test]
fn coroutines_without_an_entity_start_in_order_with_the_others_and_wait_for_any_pass() {
    let mut ecs = Ecs::default();
    let say = |word| {
        Coroutine::new(async move |co| {
            co.end_of_frame().await;
            note(word);
            co.next_frame().await;
            co.until(|_| true).await;
            note(word);
        })
    };
    ecs.world().start_coroutine(say("a"));
    ecs.spawn(say("b"));
    ecs.world().start_coroutine(say("c").named("hint"));
    ecs.world().start_coroutine(say("d"));
    ecs.run_to(3);
    assert_eq!(notes(), "a@1 b@1 c@1 d@1 a@2 b@2 c@2 d@2");
}

#[test]
fn what_a_coroutine_without_an_entity_has_started_outlives_it_until_the_shared_entity_goes() {
    let mut ecs = Ecs::default();
    let (parent, mut returned) = Coroutine::returning(async |co| co.start(async |co| co.seconds(9.0).await));
    ecs.world().start_coroutine(parent);
    for _ in 0..20 {
        ecs.world().start_coroutine(Coroutine::new(async |_| ()));
        ecs.step();
    }
    Runner::shrink_to_fit(ecs.world());
    let child = returned.take().unwrap();
    assert_eq!(child.status(), Status::Running);
    let holder = ecs.world().query_filtered::<Entity, With<Unattached>>().single(ecs.world()).unwrap();
    ecs.world().destroy(holder);
    assert_eq!(child.status(), Status::Stopped);
}

#[test]
fn ended_coroutines_without_an_entity_do_not_pile_up() {
    let mut ecs = Ecs::default();
    for _ in 0..200 {
        ecs.world().start_coroutine(Coroutine::new(async |co| co.frames(3).await));
        ecs.step();
    }
    let kept = Coroutine::new(async |co| {
        let shown = co.world(|world| format!("{:?}", skipbeat_ecs::Store::loose_coroutines(world).unwrap().1));
        note(shown.matches("Coroutine").count() <= 10);
    });
    ecs.world().start_coroutine(kept);
    ecs.step();
    assert_eq!(notes(), "true@201");
}

#[test]
#[cfg(feature = "save")]
fn a_save_lists_plain_coroutines_without_an_entity_started_or_not() {
    let mut ecs = Ecs::default();
    ecs.world().start_coroutine(Coroutine::new(|co| co.seconds(9.0)));
    ecs.step();
    ecs.world().start_coroutine(Coroutine::new(|co| co.seconds(9.0)));
    assert_eq!(Runner::save(ecs.world()).unwrap().left_out().len(), 2);
}

#[test]
fn a_scoped_entity_is_despawned_even_after_retain_or_clear() {
    let mut ecs = Ecs::default();
    ecs.start(async |co| {
        let scoped = [(); 2].map(|()| co.spawn_scoped(Data(0_u8)));
        co.world(|world| _ = world.entity_mut(scoped[0].entity()).retain::<Data<u8>>());
        co.world(|world| _ = world.entity_mut(scoped[1].entity()).clear().insert(Data(0_u8)));
        co.next_frame().await;
    });
    for left in [2, 0] {
        ecs.step();
        assert_eq!(ecs.world().count::<Data<u8>>(), left);
    }
}

#[test]
fn beats_are_messages_each_written_once_also_in_a_skip() {
    let mut ecs = Ecs::default();
    let scene = ecs.start(async |co| {
        co.beat("halt", async || co.frames(2).await).await;
        co.beat("toll", async || co.frames(50).await).await;
    });
    let read = move |mut beats: MessageReader<BeatMessage>| {
        for beat in beats.read() {
            assert_eq!(beat.entity(), Some(scene));
            note(format!("{}:{:?}{}", beat.name, beat.kind, if beat.skipped { ":skipped" } else { "" }));
        }
    };
    ecs.app.add_systems(Last, read.after(skipbeat_bevy::SkipbeatSystems::EndFrame));
    ecs.run_to(4);
    ecs.handle(scene).skip_world();
    ecs.run_to(7);
    assert_eq!(notes(), "halt:Began@1 halt:Finished@3 toll:Began@3 toll:Finished:skipped@5");
}
