//! Chains of tweens, lines and waits inside `without_drift`.

use crate::{RATES, Run, written};
use skipbeat::Co;
use skipbeat_motion::{Motion, Piece, route};
use std::time::Duration;

#[test]
fn a_loop_of_quarter_second_tweens_makes_240_laps_in_a_minute_at_any_frame_rate() {
    for fps in RATES {
        let mut run = Run::<u32>::start(|co| {
            co.without_drift(async move {
                loop {
                    co.tween(0.0, 1.0, 0.25, |_, _: f32| ()).await;
                    co.with(|laps| *laps += 1);
                }
            })
        });
        (0..60 * fps).for_each(|_| run.step_at(fps));
        assert_eq!(run.context, 240, "at {fps} frames a second");
    }
}

#[test]
fn a_tween_begins_with_its_value_for_the_time_left_over_and_one_that_is_over_writes_its_end() {
    let values = written(|co| {
        co.without_drift(async move {
            co.tween(0, 14, 0.014, Vec::push).await;
            co.tween(100, 102, 0.002, Vec::push).await;
            co.tween(200, 207, 0.0, Vec::push).await;
            co.tween_along(16, route::by(14), 0.014, Vec::push).await;
        })
    });
    assert_eq!(values, [0, 10, 14, 102, 207, 20, 30]);
}

#[test]
fn a_chain_of_lines_and_tweens_takes_its_time_at_any_frame_rate() {
    for fps in RATES {
        let mut run = Run::<()>::start(|co| {
            co.without_drift(async move {
                for _ in 0..20 {
                    co.typewrite("abc", 100.0, |_, _| ()).await;
                    co.typewrite_pieces([Piece::Text("abc"), Piece::Pause(0.02)], |_| 100.0, |_, _| ()).await;
                    co.tween(0.0, 1.0, 0.005, |_, _: f32| ()).yoyo().repeat(2).await;
                }
            })
        });
        assert_eq!(run.finish_at(fps), 2 * fps, "at {fps} frames a second");
    }
}

#[test]
fn a_line_that_begins_late_and_changes_its_rate_ends_on_time() {
    let calls = written(|co| {
        co.without_drift(async move {
            co.seconds(0.005).await;
            let rate = move |_: &mut _| if co.frame() < 2 { 100.0 } else { 200.0 };
            let write = move |calls: &mut Vec<_>, shown| calls.push((co.frame(), shown));
            co.typewrite_pieces([Piece::Text("abcde")], rate, |calls, typed| write(calls, typed.graphemes)).await;
            co.tween(0, 25, 0.0125, write).await;
        })
    });
    assert_eq!(calls, [(1, 0), (2, 1), (3, 3), (4, 5), (4, 5), (5, 25)]);
}

/// The furthest that `body` moves its value, which wraps at 1, in a frame at 60 Hz around the end of its first day.
fn longest_move_after_a_day<F: Future + 'static>(body: impl FnOnce(Co<f32>) -> F + 'static) -> f32 {
    let mut run = Run::start(body);
    run.scheduler.set_frame_cap(Duration::MAX);
    let frames = std::iter::repeat_n(60, 24 * 60 - 1).chain([58]);
    frames.for_each(|seconds| run.scheduler.step(&mut run.context, Duration::from_secs(seconds)));
    let moves = (0..240).map(|_| {
        let before = run.context;
        run.step_at(60);
        (run.context - before).rem_euclid(1.0)
    });
    moves.fold(0.0, f32::max)
}

#[test]
fn a_loop_of_tweens_moves_as_evenly_after_a_day_as_at_first() {
    let longest = longest_move_after_a_day(|co| {
        co.without_drift(async move {
            loop {
                co.tween(0.0, 1.0, 0.25, |at, value| *at = value).await;
            }
        })
    });
    assert!((0.066..0.07).contains(&longest), "{longest}");
}

#[test]
fn the_last_of_a_day_of_laps_does_not_end_with_a_jump() {
    let laps = |co: Co<f32>| co.tween(0.0, 1.0, 0.25, |at: &mut f32, value| *at = value);
    for longest in [
        longest_move_after_a_day(move |co| laps(co).repeat(24 * 3600 * 4)),
        longest_move_after_a_day(move |co| laps(co).forever()),
    ] {
        assert!((0.066..0.07).contains(&longest), "{longest}");
    }
}
