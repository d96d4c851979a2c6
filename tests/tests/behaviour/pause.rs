//! Pausing by handle, owner, clock and component, and everything at once.

use crate::prelude::*;

/// Uses every kind of wait that time alone ends, in branches whose effects interleave.
async fn scene<C: 'static>(co: Co<C>) {
    let start = co.frame();
    let mark = |what| note(format!("{what}:{}", co.frame() - start));
    let timers = async {
        for _ in 0..3 {
            co.seconds(0.035).await;
            mark("game");
            co.real_seconds(0.02).await;
            mark("real");
        }
    };
    let frames = async {
        for _ in 0..4 {
            co.frames(3).await;
            mark("frames");
            co.end_of_frame().await;
            mark("end");
        }
    };
    let ticks = async {
        let mut interval = co.interval(0.025);
        for _ in 0..6 {
            assert_eq!(interval.tick().await.missed, 0);
            mark("tick");
        }
    };
    co.join((timers, frames, ticks, co.tween(0.0, 1.0, 0.1, |_, value: f32| note(value)))).await;
}

/// The notes of a run that is paused for `length` frames after frame `from`, with those frames taken out.
fn effects<H: Host>(mut host: H, from: u64, length: u64, mut set_paused: impl FnMut(&mut H, bool)) -> Vec<String> {
    host.run_to(from);
    set_paused(&mut host, true);
    host.run_to(from + length);
    set_paused(&mut host, false);
    host.run_to(30 + length);
    let unpaused = |note: &str| {
        let (what, frame) = note.split_once('@').unwrap();
        let frame: u64 = frame.parse().unwrap();
        assert!(frame <= from || frame > from + length, "{note} came during the pause");
        format!("{what}@{}", if frame > from { frame - length } else { frame })
    };
    notes().split(' ').map(unpaused).collect()
}

fn check_every_pause(run: impl Fn(u64, u64) -> Vec<String>) {
    let watched = run(0, 0);
    assert_eq!(watched.len(), 31);
    for from in 0..20 {
        for length in [1, 2, 7, 500] {
            assert_eq!(run(from, length), watched, "paused for {length} frames after frame {from}");
        }
    }
}

#[test]
fn a_pause_by_handle_leaves_the_effects_unchanged() {
    check_every_pause(|from, length| {
        let mut game = Game::default();
        let handle = game.start(scene);
        effects(game, from, length, |_, paused| if paused { handle.pause() } else { handle.resume() })
    });
}

#[test]
fn a_pause_by_owner_leaves_the_effects_unchanged() {
    check_every_pause(|from, length| {
        let (mut game, owner) = (Game::default(), Owner::new("actor"));
        game.launch().owner(&owner).start(async |co| co.start(scene).await);
        effects(game, from, length, |_, paused| if paused { owner.pause() } else { owner.resume() })
    });
}

#[test]
fn a_pause_by_clock_leaves_the_effects_unchanged() {
    check_every_pause(|from, length| {
        let (mut game, clock) = (Game::default(), Clock::new());
        let scope = clock.clone();
        game.start(move |co| co.on_clock(&scope, scene(co)));
        effects(game, from, length, |_, paused| if paused { clock.pause() } else { clock.resume() })
    });
}

#[test]
fn a_pause_of_everything_leaves_the_effects_unchanged() {
    check_every_pause(|from, length| {
        let mut game = Game::default();
        game.start(scene);
        effects(
            game,
            from,
            length,
            |Game { scheduler, .. }, paused| {
                if paused { scheduler.pause_all() } else { scheduler.resume_all() }
            },
        )
    });
}

#[test]
fn a_pause_by_component_leaves_the_effects_unchanged() {
    check_every_pause(|from, length| {
        let mut ecs = Ecs::default();
        let entity = ecs.start(|co| scene(*co));
        effects(ecs, from, length, |Ecs { world, .. }, paused| {
            if paused { world.insert_one(entity, Paused).unwrap() } else { _ = world.remove_one::<Paused>(entity) }
        })
    });
}

#[test]
fn two_overlapping_pauses_need_two_resumes() {
    let (mut game, owner, clock) = (Game::default(), Owner::new("actor"), Clock::new());
    let scope = clock.clone();
    let handle = game.launch().owner(&owner).start(move |co| co.on_clock(&scope, count(co, "tick")));
    let set_paused = |game: &mut Game, way, paused| match (way, paused) {
        ("handle", true) => handle.pause(),
        ("handle", false) => handle.resume(),
        ("owner", true) => owner.pause(),
        ("owner", false) => owner.resume(),
        ("clock", true) => clock.pause(),
        ("clock", false) => clock.resume(),
        (_, true) => game.scheduler.pause_all(),
        (_, false) => game.scheduler.resume_all(),
    };
    let ways = ["handle", "owner", "clock", "all"];
    for (first, second) in ways.into_iter().flat_map(|first| ways.map(|second| (first, second))) {
        for (way, paused) in [(first, true), (second, true), (first, false), (second, false)] {
            set_paused(&mut game, way, paused);
            game.step();
        }
        assert_eq!(notes(), format!("tick@{}", game.frame()), "paused by {first} and {second}");
        // A spare resume is not saved up for the next round.
        set_paused(&mut game, first, false);
    }
}

#[test]
fn a_pause_freezes_conditions_and_fixed_passes() {
    let mut game = Game::default();
    let condition = game.start(|co| co.until(|stage| stage.flag));
    let fixed = game.start(|co| co.fixed_update());
    condition.pause();
    fixed.pause();
    game.stage.flag = true;
    game.run_to(9);
    assert!(condition.is_paused() && condition.is_running() && fixed.is_running());
    condition.resume();
    fixed.resume();
    game.step();
    assert!(!condition.is_running() && !fixed.is_running());
}

#[test]
fn a_pause_made_by_a_coroutine_holds_from_the_next_frame_wherever_its_target_is() {
    let mut game = Game::default();
    let behind = game.start(async |co| count(co, "behind").await);
    game.start(async move |co| {
        let ahead = co.start(async |co| count(co, "ahead").await);
        co.next_frame().await;
        behind.pause();
        ahead.pause();
        co.frames(3).await;
        behind.resume();
        ahead.resume();
    });
    game.run_to(5);
    assert_eq!(notes(), "behind@1 ahead@1 behind@5 ahead@5");
}

#[test]
fn a_pause_made_before_the_update_pass_holds_from_that_pass() {
    let mut game = Game::default();
    let target = game.start(async |co| count(co, "tick").await);
    game.start(async move |co| {
        co.fixed_update().await;
        target.pause();
        co.fixed_update().await;
        target.resume();
    });
    game.run_to(5);
    assert_eq!(notes(), "tick@1 tick@4 tick@5");
}

#[test]
fn pausing_a_handle_leaves_its_children_running() {
    let mut game = Game::default();
    let parent = game.start(async |co| {
        co.start(async |co| after(co, 0.03, "child").await).await.unwrap();
        note("parent");
    });
    parent.pause();
    game.run_to(9);
    parent.resume();
    game.step();
    assert_eq!(notes(), "child@3 parent@10");
}

#[test]
fn a_clock_pauses_one_branch_from_another() {
    let mut game = Game::default();
    game.start(async |co| {
        let legs = Clock::new();
        let stun = async {
            co.frames(2).await;
            legs.pause();
            co.seconds(0.1).await;
            legs.resume();
        };
        co.join((stun, co.on_clock(&legs, after(co, 0.05, "arrived")))).await;
    });
    game.run_to(30);
    assert_eq!(notes(), "arrived@15");
}

#[test]
fn one_started_under_a_pause_first_runs_when_that_ends() {
    let (mut game, owner) = (Game::default(), Owner::new("actor"));
    owner.pause();
    game.launch().owner(&owner).start(async |_| note("owned"));
    game.scheduler.pause_all();
    game.step();
    game.start(async |_| note("plain"));
    game.run_to(3);
    game.scheduler.resume_all();
    game.run_to(5);
    owner.resume();
    game.step();
    assert_eq!(notes(), "plain@4 owned@6");
}

#[test]
fn an_unpausable_menu_and_its_children_run_while_the_rest_is_frozen() {
    let mut game = Game::default();
    let scene = game.start(async |co| after(co, 0.05, "scene").await);
    let menu = game.launch().unpausable().start(async |co| {
        co.frames(2).await;
        co.pause_all();
        co.start(async |co| after(co, 0.1, "slid-in").await);
        co.pressed(Key::KeyP).await;
        co.resume_all();
    });
    game.run_to(5);
    assert!(game.scheduler.is_paused() && scene.is_paused() && !menu.is_paused());
    game.tap_on(20, Key::KeyP);
    game.run_to(30);
    assert_eq!(notes(), "slid-in@12 scene@23");
}

#[test]
fn neighbours_that_share_a_scale_each_keep_their_own_time_as_scales_change() {
    let (mut game, mut random) = (Game::default(), fastrand::Rng::with_seed(1));
    let times = std::rc::Rc::new([const { std::cell::Cell::new(Duration::ZERO) }; 150]);
    let start = |index: usize| {
        let times = std::rc::Rc::clone(&times);
        let handle = game.start(async move |co| {
            loop {
                co.next_frame().await;
                times[index].set(co.time());
            }
        });
        (handle, index, 1, Duration::ZERO)
    };
    let mut all: Vec<_> = (0..times.len()).map(start).collect();
    game.step();
    for _ in 0..120 {
        let (first, new) = (random.usize(..all.len()), random.u32(..3));
        for (handle, _, scale, _) in all.iter_mut().skip(first).take(random.usize(..70)) {
            handle.set_time_scale(new as f32);
            *scale = new;
        }
        all.remove(random.usize(..all.len())).0.stop();
        game.step();
        for (_, index, scale, passed) in &mut all {
            *passed += FRAME * *scale;
            assert_eq!(times[*index].get(), FRAME + *passed);
        }
    }
}
