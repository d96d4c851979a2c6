//! What a world skip cannot hurry, and when it gives up.

use super::prelude::*;
use futures::channel::oneshot;
use futures::future::{BoxFuture, FutureExt};

type Load = Box<dyn FnOnce(Co) -> BoxFuture<'static, ()> + Send>;

/// Runs `test` with each kind of wait that needs real time, and with what ends that wait.
fn for_each_load(test: impl Fn(Load, Box<dyn FnOnce(&mut Tested)>)) {
    let (sender, receiver) = oneshot::channel();
    test(Box::new(|_| receiver.map(Result::unwrap).boxed()), Box::new(|_| sender.send(()).unwrap()));
    test(Box::new(|co| co.unhurried(until(co, |stage| stage.flag)).boxed()), Box::new(|host| host.stage().flag = true));
}

#[test]
fn a_load_passes_in_real_frames_and_the_skip_goes_on_afterwards() {
    for in_a_child in [false, true] {
        for_each_load(|load, finish| {
            let (mut host, _) = skipping(async move |co| {
                co.seconds(0.1).await;
                if in_a_child {
                    co.start(load).await.unwrap()
                } else {
                    load(co).await
                }
                after(co, 1.0, "end").await;
            });
            assert_eq!([(); 3].map(|()| growth(&mut host)), [10, 1, 1]);
            assert!(host.scheduler().is_skipping_world());
            finish(&mut host);
            assert_eq!((growth(&mut host), notes().as_str()), (101, "end@5"));
        });
    }
}

#[test]
fn what_is_joined_with_a_load_is_hurried() {
    for_each_load(|load, _| {
        let (mut host, _) = skipping(async |co| _ = co.join((load(co), after(co, 1.0, "fade"))).await);
        assert_eq!(([(); 2].map(|()| growth(&mut host)), notes().as_str()), ([100, 1], "fade@2"));
    });
}

#[test]
fn a_background_alone_brings_no_virtual_frame() {
    for_each_load(|load, _| {
        let (mut host, _) = skipping(|co| co.scope(slide(co, 0.0, 1.0, 9.0), load(co)));
        assert_eq!([(); 2].map(|()| growth(&mut host)), [1, 1]);
    });
}

#[test]
fn a_load_in_the_scene_never_times_out_unseen() {
    for shape in ["timeout", "race", "trigger", "awaited"] {
        for_each_load(|load, _| {
            let (mut host, _) = skipping(async move |co| {
                match shape {
                    "timeout" => _ = co.timeout(0.1, load(co)).await,
                    "race" => _ = co.race((load(co), co.frames(10))).await,
                    "trigger" => _ = co.interruptible(co.seconds(0.1), load(co)).await,
                    _ => _ = co.timeout(0.1, co.start(load)).await,
                }
                note("gave up");
                after(co, 1.0, "end").await;
            });
            host.run_to(20);
            assert_eq!(notes(), "gave up@11 end@11", "with {shape}");
        });
    }
}

#[test]
fn conditions_signals_and_handles_are_hurried_also_against_a_time_limit() {
    let (mut host, _) = skipping(async |co| {
        let signal = Signal::new();
        let mut heard = signal.subscribe();
        co.start(async move |co| {
            co.seconds(0.5).await;
            signal.send(());
        });
        heard.recv().await;
        co.timeout(1.0, until(co, |_| false)).await.unwrap_err();
        co.timeout(1.0, heard.recv()).await.unwrap_err();
        co.timeout(1.0, co.start(|co| co.seconds(9.0))).await.unwrap_err();
        note("end");
    });
    assert_eq!((growth(&mut host), notes().as_str()), (350, "end@2"));
}

#[test]
fn a_scene_that_is_paused_or_at_scale_zero_gets_no_virtual_frame_until_that_ends() {
    for hold in ["pause all", "pause", "pause child", "scale all", "scale"] {
        let mut host = Tested::default();
        host.set_system(|stage, _| stage.count += 1);
        let child = host.add(|co| after(co, 1.0, "end"));
        let awaited = child.clone();
        let scene = host.add(async |_| awaited.await.unwrap());
        host.step();
        let set = |host: &mut Tested, on: bool| match (hold, f32::from(!on)) {
            ("pause all", _) if on => host.scheduler().pause_all(),
            ("pause all", _) => host.scheduler().resume_all(),
            ("pause", _) if on => scene.pause(),
            ("pause", _) => scene.resume(),
            ("pause child", _) if on => child.pause(),
            ("pause child", _) => child.resume(),
            ("scale all", scale) => host.scheduler().set_time_scale(scale),
            (_, scale) => child.set_time_scale(scale),
        };
        scene.skip_world();
        set(&mut host, true);
        assert_eq!([(); 3].map(|()| growth(&mut host)), [1; 3], "with {hold}");
        set(&mut host, false);
        host.step();
        assert_eq!((notes().as_str(), scene.status()), ("end@5", Status::Finished), "with {hold}");
    }
}

#[test]
fn a_pause_that_a_bystander_makes_in_a_virtual_frame_ends_the_run_of_them() {
    let (mut host, _) = skipping(|co| after(co, 1.0, "end"));
    host.add(async |co| {
        co.seconds(0.2).await;
        co.pause_all();
    });
    assert_eq!([(); 2].map(|()| growth(&mut host)), [21, 1]);
    host.scheduler().resume_all();
    assert_eq!((growth(&mut host), notes().as_str()), (79, "end@4"));
}

#[test]
fn a_scope_on_a_paused_clock_brings_no_virtual_frame() {
    let clock = Clock::new();
    let scope = clock.clone();
    let (mut host, _) = skipping(move |co| co.on_clock(&scope, after(co, 1.0, "end")));
    clock.pause();
    assert_eq!([(); 2].map(|()| growth(&mut host)), [1, 1]);
    clock.resume();
    assert_eq!((growth(&mut host), notes().as_str()), (100, "end@4"));
}

#[test]
fn a_member_at_scale_zero_does_not_lose_its_load_to_a_limit_in_real_time() {
    for_each_load(|load, _| {
        let (mut host, _) = skipping(async |co| {
            let loading = co.start(async |co| {
                co.race((load(co), co.real_seconds(0.2))).await;
                note("gave up");
            });
            loading.set_time_scale(0.0);
            co.join((loading, after(co, 9.0, "fade"))).await.0.unwrap();
        });
        host.run_to(30);
        assert_eq!(notes(), "fade@2 gave up@21");
    });
}

#[test]
fn a_bystander_with_a_paused_scope_under_a_time_limit_runs_on() {
    let stunned = async |co: Co| {
        let legs = Clock::new();
        let stun = async {
            legs.pause();
            co.seconds(f32::INFINITY).await;
        };
        co.join((co.on_clock(&legs, co.seconds(1.0)), stun)).await;
    };
    let awaited = move |co: Co| co.start(stunned).into_future().map(drop).boxed();
    assert_eq!(beside_a_skip(Box::new(move |co| stunned(co).boxed())), "in time: false@2 end@2");
    assert_eq!(beside_a_skip(Box::new(awaited)), "in time: false@2 end@2");
}

/// Runs a bystander that begins a time limit of 0.2 s in frame 2, beside a world skip of 9 s.
fn beside_a_skip(wait: Load) -> String {
    let (mut host, _) = skipping(|co| after(co, 9.0, "end"));
    host.add(async |co| note(format!("in time: {}", co.timeout(0.2, wait(co)).await.is_ok())));
    host.run_to(30);
    notes()
}

#[test]
fn a_bystander_that_races_a_load_or_a_choice_against_time_sits_virtual_frames_out() {
    for_each_load(|load, _| assert_eq!(beside_a_skip(load), "end@2 in time: false@22"));
    assert_eq!(beside_a_skip(Box::new(|co| co.pressed(Key::Space).map(drop).boxed())), "end@2 in time: false@22");
}

#[test]
fn a_bystander_that_races_a_condition_or_has_a_trigger_runs_on() {
    assert_eq!(beside_a_skip(Box::new(|co| until(co, |_| false).boxed())), "in time: false@2 end@2");
    let guarded = async |co: Co| _ = co.interruptible(co.pressed(Key::Space), co.seconds(0.1)).await;
    assert_eq!(beside_a_skip(Box::new(move |co| guarded(co).boxed())), "in time: true@2 end@2");
}

#[test]
fn a_bystander_begins_to_sit_out_in_the_virtual_frame_in_which_it_reaches_the_race() {
    let (mut host, _) = skipping(|co| after(co, 9.0, "end"));
    host.add(async |co| {
        co.seconds(1.0).await;
        note(co.timeout(0.2, co.pressed(Key::Space)).await.is_ok());
    });
    host.run_to(30);
    assert_eq!(notes(), "end@2 false@22");
}

#[test]
fn a_bystanders_load_holds_up_nobody() {
    for_each_load(|load, _| {
        let (mut host, _) = skipping(|co| after(co, 1.0, "end"));
        host.add(async |co| _ = co.join((load(co), after(co, 0.5, "beside"))).await);
        host.step();
        assert_eq!(notes(), "beside@2 end@2");
    });
}

/// Steps until the skip has ended, and returns the number of virtual frames and the problem's message.
fn until_it_gives_up(host: &mut Tested) -> (u64, String) {
    host.run_to(20);
    let problem = problem();
    assert_eq!((problem.kind, host.scheduler().is_skipping_world()), (ProblemKind::Skip, false));
    (host.stage().count - 20, problem.message)
}

#[test]
fn a_minute_on_one_condition_or_signal_ends_the_skip_and_names_the_wait() {
    let (mut host, scene) = skipping(|co| until(co, |stage| stage.flag));
    let place = format!("{}:{}", file!(), line!() - 1);
    host.scheduler().set_skip_frame(ms(100));
    let (frames, message) = until_it_gives_up(&mut host);
    assert!((600..=601).contains(&frames) && scene.is_running(), "{frames} virtual frames");
    assert!(message.contains("condition") && message.contains(&place), "{message}");

    let (mut host, _) = skipping(async |co| _ = co.start(async |_| Signal::<()>::new().subscribe().recv().await).await);
    let place = format!("{}:{}", file!(), line!() - 1);
    host.scheduler().set_skip_frame(ms(100));
    let (frames, message) = until_it_gives_up(&mut host);
    assert!((600..=601).contains(&frames), "{frames} virtual frames");
    assert!(message.contains("signal") && message.contains(&place), "{message}");
}

#[test]
fn the_limit_on_one_wait_counts_neither_timers_nor_earlier_conditions() {
    let (mut host, scene) = skipping(async |co| {
        co.seconds(3.0).await;
        for _ in 0..5 {
            let goal = on_stage(co, |stage| stage.count) + 90;
            co.until(move |context| Tested::stage_in(context).count >= goal).await;
        }
    });
    host.scheduler().set_world_skip_limits(ms(1_000), ms(60_000));
    assert_eq!((growth(&mut host), scene.status()), (750, Status::Finished));
}

#[test]
fn half_an_hour_in_all_ends_the_skip() {
    let (mut host, _) = skipping(async |co| {
        loop {
            co.seconds(7.0).await;
        }
    });
    let place = format!("{}:{}", file!(), line!() - 3);
    host.scheduler().set_skip_frame(ms(250));
    let (frames, message) = until_it_gives_up(&mut host);
    assert!(frames == 7_200 && message.contains(&place), "{frames} virtual frames: {message}");
}

#[test]
fn both_limits_are_settable_and_begin_again_with_the_next_skip() {
    for (one_wait, whole) in [(ms(500), ms(9_000)), (ms(9_000), ms(500))] {
        let (mut host, scene) = skipping(|co| until(co, |_| false));
        host.scheduler().set_world_skip_limits(one_wait, whole);
        let (frames, _) = until_it_gives_up(&mut host);
        assert!((50..=51).contains(&frames), "{frames} virtual frames");
        scene.skip_world();
        assert_eq!((growth(&mut host), problem().kind), (1 + frames, ProblemKind::Skip));
    }
}

#[test]
fn real_frames_count_against_neither_limit() {
    for_each_load(|load, finish| {
        let (mut host, _) = skipping(async |co| {
            load(co).await;
            after(co, 0.05, "end").await;
        });
        host.scheduler().set_world_skip_limits(ms(100), ms(100));
        host.run_to(50);
        finish(&mut host);
        host.step();
        assert_eq!(notes(), "end@51");
    });
}

#[test]
fn a_tween_or_a_timer_in_a_scope_at_scale_0_is_not_hurried_until_the_scale_rises() {
    for is_tween in [true, false] {
        let clock = Clock::new();
        clock.set_time_scale(0.0);
        let slowed = clock.clone();
        let (mut host, handle) = skipping(async move |co| {
            let body = async {
                if is_tween { slide(co, 0.0, 1.0, 1.0).await } else { co.scope(idle(co), co.seconds(1.0)).await }
            };
            co.join((co.on_clock(&slowed, body), co.seconds(0.5))).await;
        });
        assert_eq!([(); 3].map(|()| growth(&mut host)), [50, 1, 1]);
        clock.set_time_scale(1.0);
        assert_eq!((growth(&mut host), handle.status()), (100, Status::Finished));
    }

    async fn idle(co: Co) {
        loop {
            co.next_frame().await;
        }
    }
}

#[test]
fn a_local_skip_that_has_begun_in_a_scope_at_scale_0_holds_up_nothing() {
    let (mut host, handle) = skipping(async move |co| {
        co.seconds(0.5).await;
        co.scaled(0.0, co.skippable(|| co.end_of_frame(), co.seconds(1.0))).await;
        co.seconds(0.5).await;
    });
    assert_eq!((growth(&mut host), handle.status()), (101, Status::Finished));
}
