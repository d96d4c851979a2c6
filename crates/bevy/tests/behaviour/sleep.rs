//! An app that sleeps between events is kept awake for as long as coroutines need frames.

use super::*;
use bevy_time::{Time, Virtual};
use bevy_window::RequestRedraw;

fn with_window() -> Ecs {
    let mut ecs = Ecs::default();
    ecs.app.add_message::<RequestRedraw>();
    ecs
}

/// Steps once, as for an event, and then for as long as the app asks. Returns the last frame, which is at most 100.
fn run_until_asleep(ecs: &mut Ecs) -> u64 {
    loop {
        ecs.step();
        if ecs.world().resource_mut::<Messages<RequestRedraw>>().drain().count() == 0 || ecs.frame() == 100 {
            return ecs.frame();
        }
    }
}

#[test]
fn timers_and_tweens_get_their_frames_and_a_wait_for_the_player_sleeps() {
    let mut ecs = with_window();
    assert_eq!(run_until_asleep(&mut ecs), 1);
    ecs.start(async |co| {
        after(*co, 0.2, "waited").await;
        co.pressed(KeyCode::Space).await;
        co.tween(0.0_f32, 1.0, 0.1, |_, _| {}).await;
        note("moved");
        co.until(|_| false).await;
    });
    assert_eq!(run_until_asleep(&mut ecs), 23);
    ecs.input().press(KeyCode::Space);
    ecs.input().release(KeyCode::Space);
    assert_eq!(run_until_asleep(&mut ecs), 35);
    assert_eq!(notes(), "waited@22 moved@34");
}

#[test]
fn a_paused_or_endless_timer_keeps_nothing_awake() {
    let mut ecs = with_window();
    ecs.start(|co| co.seconds(f64::INFINITY));
    assert_eq!(run_until_asleep(&mut ecs), 2);
    ecs.start(|co| co.seconds(5.0));
    ecs.step();
    ecs.world().resource_mut::<Messages<RequestRedraw>>().clear();
    ecs.world().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(run_until_asleep(&mut ecs), 4);
}

#[test]
fn a_wait_that_needs_real_time_keeps_the_app_awake() {
    let mut ecs = with_window();
    ecs.start(|co| co.unhurried(co.until(|_| false)));
    assert_eq!(run_until_asleep(&mut ecs), 100);
}

#[test]
fn a_hold_is_timed_while_its_key_is_down() {
    let mut ecs = with_window();
    ecs.start(async |co| note(co.pressed(Binding::new(KeyCode::Escape).hold(0.1)).await));
    assert_eq!(run_until_asleep(&mut ecs), 2);
    ecs.input().press(KeyCode::Escape);
    assert!(run_until_asleep(&mut ecs) < 20);
    assert!(notes().starts_with("Escape@"));
}
