//! Keeps an app that sleeps between events, as under `WinitSettings::desktop_app`, awake while coroutines need frames.

use crate::context::{Changes, Input};
use crate::runner::Runner;
use bevy_ecs::prelude::*;
use bevy_window::RequestRedraw;
use skipbeat::{BranchInfo, Info, Wait};
use skipbeat_input::Button;
use std::time::Duration;

/// With more coroutines than this the app stays awake, so that no frame pays for looking at them all.
const MOST_INSPECTED: usize = 100;

/// Runs after a real frame and its virtual ones. `count` is how many coroutines the last call found.
pub(crate) fn request_redraw(
    runner: NonSend<Runner>,
    input: Res<Input>,
    changes: Res<Changes>,
    redraws: Option<ResMut<Messages<RequestRedraw>>>,
    mut count: Local<usize>,
) {
    let (Some(mut redraws), scheduler) = (redraws, runner.scheduler()) else { return };
    // What a coroutine did last, such as setting a state, may take another frame to show.
    let has_changed = std::mem::replace(&mut *count, scheduler.len()) != *count;
    let is_timing_a_hold = *count > 0 && input.is_held(Button::Any);
    if has_changed
        || is_timing_a_hold
        || !changes.coroutines.is_empty()
        || *count > MOST_INSPECTED
        || scheduler.inspect().any(|coroutine| needs_frames(&coroutine))
    {
        redraws.write(RequestRedraw);
    }
}

fn needs_frames(coroutine: &Info) -> bool {
    let needs_frames = |branch: &BranchInfo| match branch.wait {
        Wait::Seconds(left) => left != Duration::MAX && coroutine.time_scale > 0.0,
        Wait::RealSeconds(left) => left != Duration::MAX,
        _ if branch.unhurried => true,
        // An event or another coroutine ends these. One that has just begun gets a frame, for what led up to it.
        Wait::Condition | Wait::Signal | Wait::Coroutine | Wait::Labelled("press" | "prompt") => {
            branch.waited.is_zero()
        }
        _ => true,
    };
    !coroutine.paused && (coroutine.wait == Wait::Start || coroutine.branches.iter().any(needs_frames))
}
