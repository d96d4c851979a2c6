//! Work grows no faster than the job. Valgrind counts the instructions, so the load of the machine does not matter.

use skipbeat::{Co, Owner, Scheduler};
use skipbeat_hecs::Coroutine;
use skipbeat_save::{SavedCo, Saving};
use skipbeat_tests::{Ecs, Game, Host, Looped, Rig, Stage};
use std::process::Command;

/// Set in the process that Valgrind runs.
const SIZE: &str = "SKIPBEAT_JOB_SIZE";
/// What that process prints after its job. It succeeds too if its filter matches no test.
const DONE: &str = "The job is done at size";

/// Runs the calling test again under Valgrind at three sizes. Each doubling must add about twice what the last did,
/// where a quadratic job adds four times as much.
fn assert_linear(size: usize, job: fn(usize)) {
    if let Ok(size) = std::env::var(SIZE) {
        job(size.parse().unwrap());
        return println!("{DONE} {size}.");
    }
    let [small, medium, large] = [size, 2 * size, 4 * size].map(instructions);
    // A job that ignores its size, or that has been optimised away, would otherwise pass on noise.
    assert!(medium - small > 10.0 * size as f64, "the job does no work: {small} and {medium} instructions");
    let growth = (large - medium) / (medium - small);
    println!("{}: {growth:.2} times as much", std::thread::current().name().unwrap());
    assert!((1.0..2.3).contains(&growth), "{small}, {medium} and {large} instructions");
}

fn instructions(size: usize) -> f64 {
    let mut valgrind = Command::new("valgrind");
    valgrind
        .args(["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"])
        .env(SIZE, size.to_string());
    valgrind.arg(std::env::current_exe().unwrap()).args([
        "--ignored",
        "--nocapture",
        "--exact",
        std::thread::current().name().unwrap(),
    ]);
    let output = valgrind.output().expect("these tests need `valgrind`");
    let report = String::from_utf8_lossy(&output.stderr);
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}{report}");
    assert!(printed.contains(&format!("{DONE} {size}.")), "the child did not run the job: {printed}");
    let (_, count) = report.lines().find_map(|line| line.split_once("refs:")).expect("Valgrind prints a count");
    count.trim().replace(',', "").parse().unwrap()
}

fn shuffled<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    fastrand::Rng::with_seed(1).shuffle(&mut items);
    items
}

#[test]
#[ignore = "needs Valgrind"]
fn cleanups_dropped_or_cancelled_in_any_order() {
    assert_linear(10_000, |size| {
        let mut game = Game::default();
        game.start(async move |co| {
            let guards = shuffled((0..size).map(|index| (index, co.defer(|stage| stage.count += 1))));
            guards.into_iter().filter(|(index, _)| index % 2 == 0).for_each(|(_, guard)| guard.cancel());
        });
        assert_eq!(game.stage.count as usize, size / 2);
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn named_slots_of_one_entity_filled_replaced_and_looked_up() {
    assert_linear(1_000, |size| {
        let mut ecs = Ecs::default();
        let entity = ecs.spawn(());
        for _ in 0..2 {
            for index in shuffled(0..size) {
                Coroutine::new(|co| co.seconds(9.0)).named(index.to_string()).attach(&mut ecs.world, entity).unwrap();
            }
            ecs.step();
        }
        let slots = ecs.world.get::<&Coroutine>(entity).unwrap();
        assert!((0..size).all(|index| slots.slot(&index.to_string()).unwrap().is_running()));
        assert_eq!(ecs.runner.scheduler().len(), size);
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn commands_to_an_owner_whose_members_have_ended() {
    assert_linear(1_000, |size| {
        let (mut game, owner) = (Game::default(), Owner::new("level"));
        game.launch().owner(&owner).start(|co| co.seconds(f32::INFINITY));
        (0..size).for_each(|_| _ = game.launch().owner(&owner).start(|co| co.next_frame()));
        for _ in 0..size / 2 {
            game.step();
            owner.pause();
            game.step();
            owner.resume();
        }
        assert_eq!(game.scheduler.len(), 1);
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn taps_of_two_keys_in_one_frame_given_out_over_the_following_ones() {
    assert_linear(500, |size| {
        let (mut game, keys) = (Game::default(), [skipbeat_input::Key::KeyA, skipbeat_input::Key::KeyB]);
        let mut listeners = keys.map(|key| game.input().listen(key));
        keys.into_iter().for_each(|key| (0..size).for_each(|_| game.tap(key)));
        for _ in 0..size {
            assert!(listeners.iter_mut().all(|listener| listener.take_press().is_some()));
            game.input().end_frame();
        }
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn stops_by_name_one_at_a_time() {
    assert_linear(1_000, |size| {
        let mut game = Game::default();
        (0..size).for_each(|index| _ = game.launch().named(index.to_string()).start(|co| co.seconds(9e9)));
        for index in shuffled(0..size) {
            game.scheduler.stop_named(&index.to_string());
            game.scheduler.flush(&mut game.stage);
        }
        assert!(game.scheduler.is_empty());
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn a_world_skip_of_a_chain_of_awaited_coroutines() {
    fn link(co: Co<Stage>, left: usize) -> skipbeat::Handle {
        co.start(async move |co| if left == 0 { co.seconds(0.1).await } else { link(co, left - 1).await.unwrap() })
    }
    assert_linear(500, |size| {
        let mut game = Looped::<Game>::default();
        game.add(async move |co| link(co, size).await.unwrap()).skip_world();
        game.step();
        assert!(game.scheduler().is_empty());
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn a_long_world_skip_beside_many_sleepers() {
    assert_linear(500, |size| {
        let mut game = Looped::<Game>::default();
        (0..size).for_each(|_| _ = game.add(|co| co.seconds(9e3)));
        game.add(move |co| co.frames(size as u32)).skip_world();
        game.step();
        assert_eq!(game.scheduler().len(), size);
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn a_job_that_does_no_work_fails() {
    let failure = std::panic::catch_unwind(|| assert_linear(10_000, |_| ())).err();
    let is_the_child = std::env::var(SIZE).is_ok();
    assert!(is_the_child || failure.unwrap().downcast::<String>().unwrap().starts_with("the job does no work"));
}

#[test]
#[ignore = "needs Valgrind"]
fn a_save_of_one_body_with_many_scaled_intervals() {
    async fn body(co: SavedCo, size: usize) {
        let tick = async || co.interval(9.0).tick().await;
        co.join((0..size).map(|_| co.scaled(2.0, tick())).collect::<Vec<_>>()).await;
    }
    assert_linear(1_000, |size| {
        let mut scheduler = Scheduler::new();
        scheduler.register("body", body);
        scheduler.start_saved(&mut (), body, size);
        assert!(scheduler.save(&mut ()).unwrap().to_bytes().len() > 20 * size);
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn a_load_of_beats_that_a_patch_has_reversed_with_a_new_one_between_each_two() {
    async fn body(co: SavedCo<bool>, size: usize) {
        let is_patched = co.content(|is_patched| *is_patched);
        for place in 0..size {
            co.beat(&if is_patched { size - 1 - place } else { place }.to_string(), async || co.next_frame().await)
                .await;
            if is_patched {
                co.beat(&format!("new {place}"), async || ()).await;
            }
        }
        co.beat("last", async || co.seconds(9e9).await).await;
    }
    assert_linear(500, |size| {
        let mut scheduler = Scheduler::new();
        scheduler.register("body", body);
        scheduler.start_saved(&mut false, body, size);
        (0..size).for_each(|_| scheduler.step(&mut false, std::time::Duration::ZERO));
        let save = scheduler.save(&mut false).unwrap();
        assert_eq!(scheduler.load(&mut true, &save).unwrap().beats.len(), size);
    });
}
