//! One press, one event.

use crate::prelude::*;
use skipbeat::Handle;

/// Notes `name` for each press that it gets.
fn listen(game: &mut Game, name: &'static str, binding: impl Into<Binding>) -> Handle {
    let binding = binding.into();
    game.start(async move |co| {
        loop {
            co.pressed(binding.clone()).await;
            note(name);
        }
    })
}

#[test]
fn the_press_that_opens_a_dialogue_does_not_close_it_and_the_closing_one_is_no_jump() {
    let mut game = Game::default();
    game.tap(Key::Space);
    assert!(game.input().just_pressed(Key::Space));
    game.start(|co| co.interruptible(co.pressed(Key::Space), co.seconds(9.0)).then(|_| note("closed")));
    game.run_to(4);
    game.tap(Key::Space);
    assert!(!game.input().just_pressed(Key::Space) && game.input().just_pressed_raw(Key::Space));
    game.step();
    assert_eq!(notes(), "closed@5");
}

#[test]
fn a_press_goes_to_all_listeners_of_the_highest_priority() {
    let mut game = Game::default();
    for _ in 0..100 {
        game.start(|co| co.interruptible(co.pressed(Key::Space), co.seconds(9.0)).then(|stage| stage.count += 1));
    }
    let menu = listen(&mut game, "menu", Binding::new(Key::Space).priority(1));
    game.tap_on(2, Key::Space);
    assert_eq!((game.stage.count, notes().as_str()), (0, "menu@2"));
    menu.stop();
    game.tap_on(3, Key::Space);
    assert_eq!(game.stage.count, 100);
}

#[test]
fn a_race_loser_or_a_paused_listener_takes_no_press() {
    let (mut game, clock) = (Game::default(), Clock::new());
    let urgent = || Binding::new(Key::Space).priority(1);
    game.start(async move |co| {
        co.race((co.pressed(urgent()), co.next_frame())).await;
        co.seconds(9.0).await;
    });
    let (paused, scope) = (listen(&mut game, "paused", urgent()), clock.clone());
    let frozen = game.start(move |co| co.on_clock(&scope, co.pressed(urgent())));
    listen(&mut game, "lowest", Binding::new(Key::Space).priority(-1));
    paused.pause();
    clock.pause();
    game.tap_on(3, Key::Space);
    paused.resume();
    clock.resume();
    game.run_to(9);
    assert_eq!((notes().as_str(), frozen.status()), ("lowest@3", Status::Running));
}

#[test]
fn two_taps_in_one_frame_are_two_presses_a_frame_apart() {
    let mut game = Game::default();
    listen(&mut game, "press", Key::Space);
    game.tap(Key::Space);
    game.tap(Key::Space);
    game.run_to(5);
    assert_eq!(notes(), "press@1 press@2");
}

#[test]
fn two_buttons_of_one_binding_in_one_frame_arrive_in_order() {
    let mut game = Game::default();
    game.start(async |co| {
        loop {
            note(format!("{:?}", co.pressed(Binding::new([Key::Space, Key::Enter]).or(MouseButton::Left)).await));
        }
    });
    game.tap(MouseButton::Left);
    game.tap(Key::Enter);
    game.tap(Key::KeyA);
    game.run_to(5);
    assert_eq!(notes(), "Mouse(Left)@1 Key(Enter)@2");
}

#[test]
fn a_games_own_buttons_work_wherever_a_key_does() {
    struct Jump;
    impl From<Jump> for Button {
        fn from(_: Jump) -> Self {
            Self::Custom(1)
        }
    }
    let mut game = Game::default();
    listen(&mut game, "jump", Jump);
    game.tap_on(2, Button::Custom(2));
    game.tap_on(3, Jump);
    assert_eq!(notes(), "jump@3");
}

#[test]
fn a_wait_begun_in_the_frame_of_a_press_does_not_see_it() {
    let mut game = Game::default();
    game.start(async |co| {
        co.next_frame().await;
        note(co.with(|stage| stage.input.just_pressed(Key::Space)));
        co.pressed(Key::Space).await;
        note("press");
    });
    game.tap_on(1, Key::Space);
    game.tap_on(2, Key::Space);
    assert_eq!(notes(), "true@1 press@2");
}

#[test]
fn a_press_that_came_before_a_pause_does_not_fire_after_it() {
    let mut game = Game::default();
    let handle = listen(&mut game, "press", Key::Space);
    game.tap(Key::Space);
    handle.pause();
    game.run_to(5);
    handle.resume();
    game.tap_on(8, Key::Space);
    assert_eq!(notes(), "press@8");
}

#[test]
fn the_first_fixed_step_after_a_press_sees_it() {
    let mut ecs = Ecs::default();
    ecs.start(async |co| {
        loop {
            co.fixed_update().await;
            note(co.world(|world| world.input().just_pressed_fixed(Key::Space)));
        }
    });
    ecs.tap(Key::Space);
    [5, 5, 50].into_iter().for_each(|millis| ecs.step_by(ms(millis)));
    assert_eq!(notes(), "true@3 false@3 false@3");
}

#[test]
fn on_the_input_alone() {
    let (mut input, mut seen) = (Input::new(), Vec::new());
    input.press(Key::Space);
    input.release(Key::Space);
    for steps in [0, 0, 3] {
        for _ in 0..steps {
            input.begin_fixed_step();
            seen.push((input.just_pressed_fixed(Key::Space), input.just_released_fixed(Key::Space)));
        }
        input.end_frame();
    }
    assert_eq!(seen, [(true, true), (false, false), (false, false)]);
}

#[test]
fn a_fixed_step_does_not_see_a_press_that_a_listener_owns() {
    let mut input = Input::new();
    let mut listener = input.listen(Key::Space);
    input.press(Key::Space);
    input.begin_fixed_step();
    assert!(!input.just_pressed_fixed(Key::Space));
    assert_eq!((listener.take_press(), listener.take_press()), (Some(Key::Space.into()), None));
}

#[test]
fn repeats_make_no_press_and_a_stray_up_no_release() {
    let (mut input, mut edges) = (Input::new(), Vec::new());
    for (frame, down) in [false].into_iter().chain([true; 31]).chain([false; 2]).enumerate() {
        if down {
            input.press(Key::Space)
        } else {
            input.release(Key::Space)
        }
        assert_eq!(input.is_held(Key::Space), down);
        edges.extend(input.just_pressed(Key::Space).then_some(("press", frame)));
        edges.extend(input.just_released(Key::Space).then_some(("release", frame)));
        input.end_frame();
    }
    assert_eq!(edges, [("press", 1), ("release", 32)]);
}

#[test]
fn the_space_bar_types_a_space() {
    let mut game = Game::default();
    game.start(async |co| note(co.pressed(' ').await));
    game.tap_on(2, Key::Space);
    assert_eq!(notes(), "' '@2");
}
