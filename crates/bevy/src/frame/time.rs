//! Keeps Bevy's virtual time and the scheduler's game time in step.
//!
//! Each has a pause and a speed of its own, and obeys the other's too. Neither's settings are lost: the scheduler takes
//! Bevy's as guards, and Bevy's clock has the scheduler's only while it is being advanced.

use super::world_skip::Unseen;
use crate::runner::Runner;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, TimeUpdateStrategy, Virtual};
use skipbeat::TimeGuard;
use std::mem;
use std::time::Duration;

/// The scheduler's own limit for one frame, which Bevy lacks.
const MOST_FIXED_PASSES: u32 = 1000;
/// Bevy panics if a frame's length, once scaled, overflows.
const TOP_SPEED: f64 = 1e9;

/// A non-send resource.
#[derive(Default)]
pub(crate) struct Clocks {
    /// What the app has set its virtual time to.
    speed: f64,
    is_paused: bool,
    guards: [Option<TimeGuard>; 2],
    /// The app's own way to tell the time, while a drawn frame of a world skip overrules it.
    overruled: Option<TimeUpdateStrategy>,
    /// Whether the last frame to begin was a virtual one.
    was_unseen: bool,
    /// So far in this frame.
    fixed_passes: u32,
}

/// Runs just before Bevy advances its clocks.
pub(crate) fn share_settings(
    mut runner: NonSendMut<Runner>,
    mut clocks: NonSendMut<Clocks>,
    time: Option<ResMut<Time<Virtual>>>,
) {
    let mut time = time.expect("the `SkipbeatPlugin` needs Bevy's `TimePlugin`, which `MinimalPlugins` has");
    let (speed, is_paused, scheduler) = (time.relative_speed_f64(), time.is_paused(), runner.scheduler_mut());
    clocks.guards = [None, None];
    time.set_relative_speed_f64((speed * f64::from(scheduler.time_scale())).min(TOP_SPEED));
    if scheduler.is_paused() {
        time.pause();
    }
    // Like the scheduler, Bevy 0.20 caps a frame after it scales it. Bevy 0.19 caps it before.
    let cap_scale = if cfg!(bevy_0_20) { 1.0 } else { time.relative_speed_f64() };
    let cap = Duration::try_from_secs_f64(time.max_delta().as_secs_f64() * cap_scale);
    scheduler.set_frame_cap(cap.unwrap_or(Duration::MAX));
    let guards =
        [is_paused.then(|| scheduler.pause_guard()), (speed != 1.0).then(|| scheduler.scale_guard(speed as f32))];
    *clocks = Clocks { speed, is_paused, guards, overruled: None, was_unseen: clocks.was_unseen, fixed_passes: 0 };
}

/// Gives a frame that is drawn in the middle of a world skip the length of a virtual one, so that the skip ends in the
/// same world however fast the machine is.
pub(crate) fn pace_drawn_frame(
    mut runner: NonSendMut<Runner>,
    mut clocks: NonSendMut<Clocks>,
    mut strategy: ResMut<TimeUpdateStrategy>,
) {
    // An app that feeds in the length of its frames has chosen that of the one before the first virtual frame.
    let is_measured = matches!(*strategy, TimeUpdateStrategy::Automatic | TimeUpdateStrategy::ManualInstant(_));
    if !is_measured && !clocks.was_unseen {
        return;
    }
    if let Some(length) = runner.scheduler_mut().next_drawn_frame() {
        clocks.overruled = Some(mem::replace(&mut strategy, TimeUpdateStrategy::ManualDuration(length)));
    }
}

/// Has the next frame measured from now, or else it would make up for all the time that the skip has taken.
fn restore_strategy(world: &mut World, strategy: TimeUpdateStrategy) {
    let mut real = world.resource_mut::<Time<Real>>();
    let mut wall = *real;
    match strategy {
        TimeUpdateStrategy::Automatic => wall.update(),
        TimeUpdateStrategy::ManualInstant(instant) => wall.update_with_instant(instant),
        _ => {}
    }
    *real.context_mut() = *wall.context();
    world.insert_resource(strategy);
}

/// Runs just after Bevy advances its clocks.
pub(crate) fn begin_frame(world: &mut World) {
    if let Some(strategy) = world.non_send_mut::<Clocks>().overruled.take() {
        restore_strategy(world, strategy);
    }
    world.non_send_mut::<Clocks>().was_unseen = world.contains_resource::<Unseen>();
    let Clocks { speed, is_paused, .. } = *world.non_send();
    let mut time = world.resource_mut::<Time<Virtual>>();
    time.set_relative_speed_f64(speed);
    if !is_paused {
        time.unpause();
    }
    let elapsed = world.resource::<Time<Real>>().delta();
    // Bevy decides how many fixed passes there are.
    Runner::lend(world, |runner, context| _ = runner.begin_frame(context, elapsed));
}

pub(crate) fn fixed_pass(world: &mut World) {
    let passes = &mut world.non_send_mut::<Clocks>().into_inner().fixed_passes;
    *passes += 1;
    let is_last = *passes >= MOST_FIXED_PASSES;
    let mut time = world.resource_mut::<Time<Fixed>>();
    let (step, left) = (time.timestep(), time.overstep());
    if is_last && left >= step {
        time.discard_overstep(left);
    }
    Runner::lend(world, |runner, context| {
        runner.scheduler_mut().set_fixed_step(step);
        runner.fixed_pass(context);
    });
}
