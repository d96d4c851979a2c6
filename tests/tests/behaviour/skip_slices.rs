//! A world skip ends the same however often the host stops to draw.

use crate::prelude::*;

/// A chase that the host's own system steers, beside a timed choice. Returns all that there is to see afterwards.
fn skipped_in_slices(slice: usize, wall_time: Duration, gives_up: bool) -> (u32, u64, u64, Duration) {
    let mut ecs = Ecs::default();
    ecs.runner.scheduler_mut().set_world_skip_limits(ms(if gives_up { 770 } else { 60_000 }), ms(600_000));
    let chase = Coroutine::fallible(async |co| {
        co.seconds(0.333).await;
        co.until_component(|x: &mut f32| *x > 90.0).await
    });
    chase.handle().skip_world();
    let enemy = ecs.spawn((0f32, chase));
    ecs.start(async |co| _ = co.timeout(5.0, co.pressed(Key::KeyY)).await);

    let mut fixed_steps = 0;
    let mut frame = |ecs: &mut Ecs, elapsed: Duration| {
        for _ in 0..ecs.runner.begin_frame(&mut ecs.world, elapsed) {
            fixed_steps += 1;
        }
        ecs.runner.update_pass(&mut ecs.world, &mut ecs.input);
        ecs.runner.end_frame(&mut ecs.world, &mut ecs.input);
        let x = ecs.world.query_one_mut::<&mut f32>(enemy).unwrap();
        *x += (100.0 - *x) * elapsed.as_secs_f32();
    };
    frame(&mut ecs, FRAME);
    loop {
        for _ in 0..slice {
            let Some(elapsed) = ecs.runner.next_virtual_frame() else { break };
            frame(&mut ecs, elapsed);
        }
        let elapsed = ecs.runner.next_drawn_frame().unwrap_or(wall_time);
        if !ecs.runner.is_skipping_world() {
            break;
        }
        frame(&mut ecs, elapsed);
    }
    assert_eq!(problems().len(), usize::from(gives_up));
    let branches = ecs.runner.scheduler().inspect().last().unwrap().branches;
    let choice_left = branches.iter().find_map(|branch| branch.wait.time_left()).unwrap();
    (ecs.get::<f32>(enemy).to_bits(), ecs.frame(), fixed_steps, choice_left)
}

#[test]
fn systems_bystanders_and_giving_up_do_not_depend_on_the_slices_or_the_wall_clock() {
    for gives_up in [false, true] {
        let whole = skipped_in_slices(usize::MAX, FRAME, gives_up);
        assert!(whole.1 > 100 && whole.3 == ms(5_000), "{whole:?}");
        for (slice, wall_time) in [(0, 3), (1, 47), (7, 200), (50, 16)] {
            assert_eq!(skipped_in_slices(slice, ms(wall_time), gives_up), whole, "slices of {slice}");
        }
    }
}

#[test]
fn a_drawn_frame_has_the_walls_length_unless_the_skip_can_hurry() {
    let mut game = Game::default();
    let scene = game.start(async |co| {
        co.unhurried(co.until(|stage| stage.flag)).await;
        co.seconds(1.0).await;
    });
    assert_eq!(game.scheduler.next_drawn_frame(), None);
    scene.skip_world();
    assert_eq!(game.scheduler.next_drawn_frame(), None);
    game.stage.flag = true;
    game.step();
    assert_eq!([game.scheduler.next_drawn_frame(), game.scheduler.next_drawn_frame()], [Some(FRAME); 2]);
}

#[test]
fn a_press_arrives_in_a_drawn_frame_which_is_seen_but_muted() {
    let mut game = Game::default();
    game.start(|co| co.seconds(9.0)).skip_world();
    game.start(async |co| {
        co.pressed(Key::KeyP).await;
        note(format!("unseen:{} muted:{}", co.is_unseen(), co.is_muted()));
    });
    game.tap(Key::KeyP);
    let elapsed = game.scheduler.next_drawn_frame().unwrap();
    game.step_by(elapsed);
    assert_eq!(notes(), "unseen:false muted:true@1");
}
