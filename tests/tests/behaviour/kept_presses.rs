//! Presses that one frame has no room for, and the wheel and touches that make many.

use crate::prelude::*;

/// Taps Space twice in frame 1.
fn double_tap(game: &mut Game) {
    game.tap(Key::Space);
    game.tap(Key::Space);
}

fn open_dialogue(game: &mut Game, priority: i32) {
    game.start(async move |co| {
        co.pressed(Binding::new(Key::Space).priority(priority)).await;
        note("closed");
    });
}

#[test]
fn a_dialogue_opened_by_the_first_of_two_taps_does_not_get_the_second() {
    let mut game = Game::default();
    double_tap(&mut game);
    assert!(game.input().just_pressed(Key::Space));
    open_dialogue(&mut game, 0);
    game.step();
    assert!(game.input().just_pressed(Key::Space), "the second tap is still nobody's");
    game.tap_on(5, Key::Space);
    assert_eq!(notes(), "closed@5");
}

#[test]
fn nor_does_it_take_the_second_from_a_listener_that_stays() {
    for priority in [0, 1] {
        let mut game = Game::default();
        let mut talk = game.input().listen(Key::Space);
        double_tap(&mut game);
        assert!(talk.take_press().is_some());
        open_dialogue(&mut game, priority);
        game.step();
        assert!(talk.take_press().is_some());
        game.tap_on(5, Key::Space);
        assert_eq!(notes(), "closed@5");
    }
}

#[test]
fn a_loop_that_was_waiting_gets_both_taps_ahead_of_a_newer_listener() {
    let mut game = Game::default();
    game.start(async |co| {
        loop {
            co.pressed(Key::Space).await;
            note("loop");
        }
    });
    double_tap(&mut game);
    open_dialogue(&mut game, 1);
    game.tap_on(5, Key::Space);
    assert_eq!(notes(), "loop@1 loop@2 closed@5");
}

#[test]
fn a_down_that_is_no_repeat_is_a_press_even_if_the_release_was_lost() {
    let mut input = Input::new();
    let down = |input: &mut Input| {
        input.end_frame();
        input.press_anew(Key::Space, None);
        input.just_pressed(Key::Space)
    };
    assert_eq!([down(&mut input), down(&mut input)], [true, true]);
    input.release_all();
    input.hold(Key::Space);
    assert_eq!([down(&mut input), down(&mut input)], [false, true], "the first only confirms the key found held");
}

/// The number of frames running that see a press of `button`.
fn presses(input: &mut Input, button: impl Into<Button> + Copy) -> usize {
    std::iter::repeat_with(|| (input.just_pressed(button), input.end_frame()).0).take_while(|&seen| seen).count()
}

#[test]
fn each_whole_notch_of_the_wheel_is_a_press_and_a_flick_ends_soon() {
    let mut input = Input::new();
    let turns = [3.0, 0.6, 0.6, -0.1, 0.9, f32::NAN, 0.1, 500.0, f32::INFINITY];
    let seen = turns.map(|notches| {
        input.scroll(0.0, notches);
        presses(&mut input, MouseButton::WheelUp)
    });
    assert_eq!(seen, [3, 0, 1, 0, 0, 0, 1, 9, 9]);
    input.scroll(-2.0, 0.0);
    assert_eq!(presses(&mut input, MouseButton::WheelRight), 2);
}

#[test]
fn the_screen_is_held_from_the_first_finger_to_the_last() {
    let mut input = Input::new();
    let seen = [(1, true), (2, true), (1, false), (2, true), (2, false)].map(|(finger, is_down)| {
        input.touch(finger, is_down);
        (presses(&mut input, Button::Touch), input.is_held(Button::Touch))
    });
    assert_eq!(seen, [(1, true), (0, true), (0, true), (1, true), (0, false)]);
}

#[test]
fn two_keys_of_one_pair_do_not_delay_each_other() {
    let mut game = Game::default();
    game.tap(Key::ShiftLeft);
    game.tap(Key::ShiftRight);
    assert!(game.input().just_pressed(Key::ShiftLeft) && game.input().just_pressed(Key::ShiftRight));
}

#[test]
fn ten_thousand_taps_of_one_key_hold_back_no_other_key() {
    let mut game = Game::default();
    (0..10_000).for_each(|_| game.tap(Key::KeyA));
    (0..3).for_each(|_| game.tap(Key::KeyB));
    let mut frames = [Key::KeyA, Key::KeyB].map(|key| (key, 0));
    for frame in 1..=10_001 {
        frames.iter_mut().filter(|(key, _)| game.input().just_pressed(*key)).for_each(|(_, last)| *last = frame);
        game.input().end_frame();
    }
    assert_eq!(frames, [(Key::KeyA, 10_000), (Key::KeyB, 3)]);
}
