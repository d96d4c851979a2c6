//! Components whose bodies return values, panic in odd places, or step another runner.

use crate::prelude::*;
use hecs::World;
use skipbeat_hecs::Runner;
use std::fmt;
use std::sync::Arc;

fn sleeper() -> Coroutine {
    Coroutine::new(|co| co.seconds(9.0))
}

struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!("bomb");
    }
}

/// A coroutine that captures a [`Bomb`].
fn armed() -> Coroutine {
    let bomb = Bomb;
    Coroutine::new(async move |_| drop(bomb))
}

#[track_caller]
fn assert_still_works(ecs: &mut Ecs) {
    ecs.start(async |_| note("works"));
    ecs.step();
    assert_eq!(notes(), format!("works@{}", ecs.frame()));
}

#[test]
fn a_bodys_value_is_taken_or_awaited_through_its_handle() {
    let mut ecs = Ecs::default();
    let (roll, mut rolled) = Coroutine::returning(async |co| {
        co.next_frame().await;
        4
    });
    let (read, health) = Coroutine::try_returning(async |co| co.component(|health: &mut u32| *health));
    ecs.spawn((9u32, roll.named("roll").and(read)));
    ecs.start(async move |_| note(format!("{:?}", health.await)));
    ecs.step();
    assert_eq!(rolled.take(), None);
    ecs.step();
    assert_eq!((rolled.take(), notes().as_str()), (Some(4), "Ok(9)@1"));
}

#[test]
fn a_value_outlives_the_entity_that_made_it() {
    let mut ecs = Ecs::default();
    let (body, mut loot) = Coroutine::returning(async |_| "gold");
    let entity = ecs.spawn((body,));
    ecs.step();
    ecs.world.despawn(entity).unwrap();
    ecs.step();
    assert_eq!(loot.take(), Some("gold"));
}

#[test]
fn an_error_in_place_of_a_value_is_reported_when_nobody_awaits_it() {
    let mut ecs = Ecs::default();
    let (body, handle) = Coroutine::try_returning(async |co| co.component(|health: &mut u32| *health));
    ecs.spawn((body,));
    ecs.step();
    assert_eq!((handle.status(), problem().kind), (Status::Failed, ProblemKind::Error));
}

#[test]
fn a_returned_value_dies_with_its_handle_while_the_component_lives() {
    let (mut ecs, value) = (Ecs::default(), Arc::new(()));
    let returning = || {
        let value = Arc::clone(&value);
        Coroutine::returning(async move |_| value)
    };
    let ((alone, first), (merged, second), (unwanted, _)) = (returning(), returning(), returning());
    ecs.spawn((alone, InputInterrupt::on(Key::Space)));
    ecs.spawn((sleeper().and(merged.named("slot")).and(unwanted),));
    ecs.step();
    assert_eq!(Arc::strong_count(&value), 3);
    drop((first, second));
    assert_eq!(Arc::strong_count(&value), 1);
}

#[test]
fn a_listener_that_a_child_returned_to_nobody_swallows_no_press() {
    let mut ecs = Ecs::default();
    ecs.start(async |co| {
        co.start(async |co| co.world(|world| AsMut::<Input>::as_mut(world).listen(Key::Space)));
        co.seconds(9.0).await;
    });
    ecs.run_to(3);
    ecs.tap(Key::Space);
    assert!(ecs.input.just_pressed(Key::Space));
}

#[test]
fn a_panic_in_a_captures_destructor_is_reported_when_it_is_stopped_before_its_first_run() {
    let ways: [fn() -> Coroutine; 3] = [
        || Some(armed()).inspect(|alone| alone.handle().stop()).unwrap(),
        || Some(sleeper().and(armed())).inspect(|merged| merged.handle().stop()).unwrap(),
        || sleeper().and(armed().named("slot")).and(sleeper().named("slot")),
    ];
    for stopped in ways {
        let mut ecs = Ecs::default();
        let entity = ecs.spawn((stopped(),));
        ecs.step();
        let problem = problem();
        assert_eq!((problem.message.as_str(), problem.owner), ("bomb", Some(format!("{entity:?}"))));
        assert_still_works(&mut ecs);
    }
}

#[test]
fn a_panic_in_a_captures_destructor_does_not_escape_into_a_despawn() {
    for component in [armed, || sleeper().and(armed())] {
        let mut ecs = Ecs::default();
        let (doomed, other) = (ecs.spawn((1u32, component())), ecs.spawn((2u32, sleeper())));
        ecs.world.despawn(doomed).unwrap();
        assert!(logged().contains("bomb"));
        assert_eq!(ecs.get::<u32>(other), 2);
        assert_still_works(&mut ecs);
    }
}

#[test]
fn a_panic_in_the_destructor_of_a_bodys_output_is_reported() {
    for body in [|| Coroutine::new(async |_| Bomb), || Coroutine::returning(async |_| Bomb).0] {
        let mut ecs = Ecs::default();
        ecs.spawn((body(),));
        ecs.step();
        assert_eq!(problem().message, "bomb");
        assert_still_works(&mut ecs);
    }
}

#[test]
fn a_panic_in_the_destructor_of_a_handler_that_outlived_its_component_is_reported() {
    for skip in [false, true] {
        let (mut ecs, bomb) = (Ecs::default(), Bomb);
        let keys = InputInterrupt::on(Key::Space).then(move |world, entity| {
            let _captured = &bomb;
            world.despawn(entity).unwrap();
        });
        ecs.spawn((sleeper(), if skip { keys.skip() } else { keys }));
        ecs.tap_on(2, Key::Space);
        assert_eq!(problem().message, "bomb");
        assert_still_works(&mut ecs);
    }
}

#[test]
fn a_panic_in_the_destructor_of_a_handler_whose_entity_an_earlier_one_despawned_is_logged() {
    let (mut ecs, bomb) = (Ecs::default(), Bomb);
    ecs.spawn((sleeper(), InputInterrupt::on(Key::Space).skip().then(|world, _| world.clear())));
    ecs.spawn((sleeper(), InputInterrupt::on(Key::Space).then(move |_, _| note(size_of_val(&bomb)))));
    ecs.tap_on(2, Key::Space);
    assert!(logged().contains("panicked as it was dropped"));
    assert_still_works(&mut ecs);
}

#[test]
fn a_panic_in_an_errors_display_is_reported() {
    #[derive(Debug)]
    struct Unprintable;

    impl fmt::Display for Unprintable {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            panic!("bomb")
        }
    }

    impl std::error::Error for Unprintable {}

    let mut ecs = Ecs::default();
    let failing = || InputInterrupt::on(Key::Space).try_then(|_, _| Err(Unprintable.into()));
    ecs.spawn((Coroutine::fallible(async |_| Err(Unprintable.into())),));
    ecs.spawn((sleeper(), failing()));
    ecs.spawn((sleeper(), failing().skip()));
    ecs.tap_on(2, Key::Space);
    assert_eq!(problems().iter().filter(|problem| problem.message.contains("bomb")).count(), 3);
    assert_still_works(&mut ecs);
}

#[test]
fn a_skip_handlers_error_or_panic_is_reported_as_an_interrupt_handlers_is() {
    let handlers: [fn(InputInterrupt) -> InputInterrupt; 2] =
        [|keys| keys.try_then(|_, _| Err(Error::new("broken"))), |keys| keys.then(|_, _| panic!("broken"))];
    let actions = [|keys| keys, InputInterrupt::skip, InputInterrupt::skip_world];
    for (handler, action) in handlers.into_iter().flat_map(|handler| actions.map(|action| (handler, action))) {
        let mut ecs = Ecs::default();
        let (scene, line) = (Coroutine::new(|co| co.seconds(9.0)).named("intro"), line!());
        let entity = ecs.spawn((scene, action(handler(InputInterrupt::on(Key::Escape)))));
        ecs.tap_on(2, Key::Escape);
        let problem = problem();
        assert_eq!((problem.message.as_str(), problem.name.as_deref()), ("broken", Some("intro")));
        assert_eq!(problem.owner, Some(format!("{entity:?}")));
        assert_eq!((problem.started_at.file(), problem.started_at.line()), (file!(), line));
    }
}

#[test]
fn a_timeout_around_a_nested_runners_step_stops_nothing_else() {
    let mut ecs = Ecs::default();
    let (mut world, mut input, mut inner) = (World::new(), Input::new(), Runner::new());
    let nested: Vec<_> = (0..50).map(|_| sleeper()).map(|one| (one.handle(), world.spawn((one,))).0).collect();
    ecs.runner.insert_resource(Box::new(move || inner.step(&mut world, &mut input, FRAME)) as Box<dyn FnMut()>);
    let outer: Vec<_> = (0..100).map(|_| ecs.spawn((sleeper(),))).collect();
    ecs.start(async |co| {
        let minigame = async {
            loop {
                co.resource(|step: &mut Box<dyn FnMut()>| step()).unwrap();
                co.next_frame().await;
            }
        };
        note(co.timeout(0.05, minigame).await.is_err());
        after(*co, 0.02, "goes-on").await;
    });
    ecs.run_to(10);
    assert_eq!(notes(), "true@6 goes-on@8");
    assert!(outer.iter().all(|&entity| ecs.handle(entity).is_running()));
    assert!(nested.iter().all(skipbeat::Handle::is_running));
}

#[test]
fn a_press_goes_by_a_rule_that_was_changed_since_it_came() {
    let mut ecs = Ecs::default();
    let entity = ecs.spawn((sleeper(), InputInterrupt::on(Key::Space).then(|_, _| note("old"))));
    ecs.step();
    ecs.tap(Key::Space);
    let keys = ecs.world.remove_one::<InputInterrupt>(entity).unwrap();
    ecs.world.insert_one(entity, keys.then(|_, _| note("new"))).unwrap();
    ecs.step();
    assert_eq!(notes(), "new@2");
}
