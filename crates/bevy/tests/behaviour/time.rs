//! Bevy's virtual and fixed time, and the scheduler's, agree.

use super::*;
use bevy_time::{Fixed, Time, Virtual};

fn clock(ecs: &mut Ecs) -> Mut<'_, Time<Virtual>> {
    ecs.world().resource_mut()
}

/// A host after frame 1, which notes each later frame's milliseconds as a coroutine sees them, and as Bevy does.
fn comparing() -> Ecs {
    let mut ecs = Ecs::default();
    ecs.start(async |co| {
        loop {
            co.next_frame().await;
            let bevy = co.world(|world| world.resource::<Time>().delta());
            note(format!("{}={}", co.delta().as_millis(), bevy.as_millis()));
        }
    });
    ecs.step();
    ecs
}

#[test]
fn the_two_speeds_multiply_on_both_clocks_and_each_keeps_its_own_setting() {
    let mut ecs = comparing();
    clock(&mut ecs).set_relative_speed(0.5);
    ecs.run_to(3);
    ecs.scheduler().set_time_scale(4.0);
    ecs.run_to(5);
    assert_eq!(clock(&mut ecs).relative_speed(), 0.5);
    clock(&mut ecs).set_relative_speed(1.0);
    ecs.step();
    assert_eq!(notes(), "5=5@2 5=5@3 20=20@4 20=20@5 40=40@6");
}

#[test]
fn a_long_frame_is_capped_before_or_after_it_is_scaled_as_bevy_does() {
    let mut ecs = comparing();
    for speed in [1.0, 0.5, 2.0] {
        clock(&mut ecs).set_relative_speed(speed);
        ecs.step_by(ms(2000));
    }
    let expected = if cfg!(bevy_0_20) { "250=250@2 250=250@3 250=250@4" } else { "250=250@2 125=125@3 500=500@4" };
    assert_eq!(notes(), expected);
}

#[test]
fn pausing_virtual_time_freezes_all_but_unpausable_coroutines() {
    let mut ecs = comparing();
    clock(&mut ecs).pause();
    let menu = Coroutine::new(async |co| {
        after(*co, 0.03, "resume").await;
        co.world(|world| world.resource_mut::<Time<Virtual>>().unpause());
    });
    ecs.spawn(menu.unpausable());
    ecs.run_to(6);
    assert_eq!(notes(), "resume@5 10=10@6");
}

#[test]
fn a_coroutines_pause_or_hit_stop_holds_bevys_clocks_too() {
    for pause in [true, false] {
        let mut ecs = Ecs::default();
        let stop = Coroutine::new(async move |co| {
            let _guard = if pause { co.pause_guard() } else { co.scale_guard(0.0) };
            co.real_seconds(0.04).await;
        });
        ecs.spawn(stop.unpausable());
        ecs.app.add_systems(FixedUpdate, || note("fixed"));
        ecs.run_to(8);
        assert_eq!(notes(), "fixed@6 fixed@8");
        assert_eq!((clock(&mut ecs).elapsed(), clock(&mut ecs).is_paused()), (ms(40), false));
    }
}

#[test]
fn there_is_a_fixed_pass_in_each_of_bevys_steps_with_its_length() {
    let mut ecs = Ecs::default();
    ecs.start(async |co| {
        loop {
            co.fixed_update().await;
            note(co.delta().as_millis());
        }
    });
    ecs.run_to(4);
    ecs.world().resource_mut::<Time<Fixed>>().set_timestep(ms(5));
    ecs.step();
    assert_eq!(notes(), "20@2 20@4 5@5 5@5");
}

#[test]
fn the_end_of_the_frame_comes_after_post_update() {
    let mut ecs = Ecs::default();
    ecs.app.add_systems(PostUpdate, || note("post"));
    ecs.start(async |co| {
        note("update");
        co.end_of_frame().await;
        note("end");
    });
    ecs.step();
    assert_eq!(notes(), "update@1 post@1 end@1");
}

#[test]
fn a_frame_has_at_most_a_thousand_fixed_passes_and_drops_the_rest_of_its_time() {
    #[derive(Resource, Default)]
    struct Steps(u32);

    for scale in [1000.0, f32::MAX] {
        let mut ecs = Ecs::default();
        ecs.app.init_resource::<Steps>().add_systems(FixedUpdate, |mut steps: ResMut<Steps>| steps.0 += 1);
        clock(&mut ecs).set_max_delta(ms(100_000));
        ecs.scheduler().set_time_scale(scale);
        ecs.step_by(ms(100));
        ecs.scheduler().set_time_scale(1.0);
        ecs.step_by(ms(40));
        assert_eq!(ecs.world().resource::<Steps>().0, 1002);
    }
}
