//! Seeded property tests: the library against a plain reference of its rules, and skipped or saved runs against
//! plain ones.
//!
//! `SKIPBEAT_CASES` sets how many cases each runs, and `SKIPBEAT_SEED` the first seed. See `docs/testing.md`.

mod games;
mod generate;
mod pinned;
mod presses;
mod program;
mod real;
mod reduce;
mod reference;
mod saved;
mod seeds;
mod skip;
mod trace;
mod world_skip;

use generate::{Generator, Mix, with_beats};
use program::{Case, Host};
use seeds::{for_each_case, for_each_seed};
use skipbeat::BeatEventKind::Began;
use trace::{Event, Line};

#[test]
fn a_skip_has_the_effects_of_the_watched_run() {
    for_each_seed(3_000, skip::check);
}

#[test]
fn a_world_skip_has_the_frames_of_the_watched_run() {
    let Some([skipped]) = for_each_case(2_000, world_skip::case, world_skip::check) else { return };
    println!("{skipped:.1}% of the cases had virtual frames");
    assert!(skipped > 30.0, "too few cases show anything");
}

#[test]
fn the_scheduler_follows_the_reference() {
    follows_the_reference(Host::Scheduler);
}

#[test]
fn the_runner_follows_the_reference() {
    follows_the_reference(Host::Runner);
}

#[test]
fn beats_muting_and_drawn_frames_follow_the_reference() {
    let case = |seed: u64| {
        let host = if seed.is_multiple_of(2) { Host::Scheduler } else { Host::Runner };
        with_beats(Generator::new(seed, host, Mix::All).case(), seed)
    };
    let shares = for_each_case(4_000, case, |case| {
        let (lines, is_whole) = compare_with_reference(case)?;
        let has = |event: Event| lines.iter().any(|line| line.3 == event);
        Ok([!is_whole, has(Event::Sound { muted: true }), has(Event::DrawnFrame), ends_a_skip_at_a_beat(&lines)])
    });
    let Some([cut_short, shown @ ..]) = shares else { return };
    println!(
        "{cut_short:.2}% were cut short; {shown:.1?}% had a muted sound, a drawn frame, a skip that ended at a beat"
    );
    assert!(cut_short < 1.5 && shown.iter().all(|share| *share > 1.0), "too many are cut short, or too few show these");
}

/// Whether a coroutine left one beat in a skip, and began the next out of it, in one frame.
fn ends_a_skip_at_a_beat(lines: &[Line]) -> bool {
    lines.windows(2).any(|pair| {
        let is_edge = matches!(
            (pair[0].3, pair[1].3),
            (Event::Beat { skipped: true, .. }, Event::Beat { kind: Began, skipped: false, .. })
        );
        is_edge && pair[0].2 == pair[1].2
    })
}

#[test]
fn cases_in_which_the_library_and_the_reference_once_differed_agree() {
    for case in pinned::cases() {
        compare_with_reference(&case).unwrap_or_else(|report| panic!("{}{report}", trace::listing(&case, usize::MAX)));
    }
}

#[test]
fn a_saved_scheduler_goes_on_the_same() {
    goes_on_the_same(Host::Scheduler);
}

#[test]
fn a_saved_runner_goes_on_the_same() {
    goes_on_the_same(Host::Runner);
}

#[test]
fn input_follows_the_reference() {
    for_each_seed(3_000, presses::check);
}

/// Returns the trace, and whether that is of the whole case.
fn compare_with_reference(case: &Case) -> Result<(Vec<Line>, bool), String> {
    let (expected, is_whole) = reference::run(case);
    let mut actual = real::run(case, true);
    if !is_whole {
        actual.truncate(expected.len());
    }
    trace::compare(&expected, &actual).map(|()| (expected, is_whole))
}

fn follows_the_reference(host: Host) {
    let shares = for_each_case(
        4_000,
        |seed| Generator::new(seed, host, Mix::All).case(),
        |case| {
            let (expected, is_whole) = compare_with_reference(case)?;
            Ok([!is_whole, expected.iter().any(|line| line.3 == Event::VirtualFrame)])
        },
    );
    let Some([cut_short, skipped]) = shares else { return };
    println!("{host:?}: {cut_short:.2}% of the cases were compared only in part; {skipped:.1}% had virtual frames");
    assert!(cut_short < 1.5 && skipped > 5.0, "too many cases are cut short, or too few skip the world");
}

fn goes_on_the_same(host: Host) {
    let Some(shares) = for_each_case(1_000, |seed| saved::case(seed, host), saved::check) else { return };
    println!("{host:?}: {shares:.1?}% of the cases had a save during a local skip, a world skip and a pause");
    assert!(shares.iter().all(|share| *share > 3.0), "too few cases show one of these");
}
