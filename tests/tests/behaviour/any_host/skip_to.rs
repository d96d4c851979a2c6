//! Skips that end as a named beat begins.

use super::prelude::*;
use skipbeat::adapter::InputWait;
use std::future::poll_fn;

type SkipTo = fn(&Handle, &str);
type Skip = fn(&Handle);

/// The two skips, with and without a beat to run to.
const SKIPS: [(SkipTo, Skip); 2] = [(Handle::skip_to, Handle::skip), (Handle::skip_world_to, Handle::skip_world)];

/// A beat of a second, which notes its name as it begins, with a star if it is being skipped.
async fn line(co: Co, name: &str) {
    co.beat(name, async || {
        assert_eq!(co.is_skipping(), co.is_muted());
        note(format!("{name}{}", if co.is_skipping() { "*" } else { "" }));
        co.seconds(1.0).await;
    })
    .await;
}

async fn lines(co: Co) {
    for name in ["a", "b", "c", "d"] {
        line(co, name).await;
    }
    note("end");
}

#[test]
fn the_skip_ends_as_the_beat_begins_and_the_beat_plays_in_full() {
    for (skip_to, _) in SKIPS {
        let (mut host, handle) = playing(lines);
        skip_to(&handle, "c");
        host.run_to(300);
        assert_eq!(notes(), "a@1 b*@2 c@2 d@102 end@202");
    }
}

#[test]
fn a_prompt_at_the_start_of_the_beat_is_not_passed() {
    for (skip_to, _) in SKIPS {
        let (mut host, handle) = playing(async |co| {
            for name in ["a", "b", "c"] {
                let mut prompt = InputWait::prompt();
                co.beat(name, || poll_fn(move |cx| prompt.poll(cx, |is_passed| is_passed.then_some(())))).await;
                note(name);
            }
        });
        skip_to(&handle, "c");
        host.run_to(9);
        assert_eq!(notes(), "a@2 b@2");
    }
}

#[test]
fn a_name_that_never_comes_or_has_begun_already_skips_to_the_end() {
    for ((skip_to, _), name) in SKIPS.into_iter().flat_map(|skip| [(skip, "nowhere"), (skip, "a")]) {
        let (mut host, handle) = playing(lines);
        skip_to(&handle, name);
        host.step();
        assert_eq!(notes(), "a@1 b*@2 c*@2 d*@2 end@2");
    }
}

#[test]
fn a_choice_ends_the_skip_and_the_name_is_forgotten() {
    for (skip_to, skip) in SKIPS {
        let (mut host, handle) = playing(async |co| {
            co.seconds(1.0).await;
            co.unskippable(until(co, |stage| stage.flag)).await;
            lines(co).await;
        });
        skip_to(&handle, "c");
        host.run_to(4);
        host.stage().flag = true;
        host.run_to(9);
        skip(&handle);
        host.step();
        assert_eq!(notes(), "a@5 b*@10 c*@10 d*@10 end@10");
    }
}

#[test]
fn it_works_before_the_coroutine_has_first_run() {
    for (skip_to, _) in SKIPS {
        for (name, expected) in [("a", "a@1"), ("c", "a*@1 b*@1 c@1")] {
            let mut host = Tested::default();
            skip_to(&host.add(lines), name);
            host.run_to(50);
            assert_eq!(notes(), expected);
        }
    }
}

#[test]
fn of_two_requests_the_later_holds() {
    for (skip_to, _) in SKIPS {
        let (mut host, handle) = playing(lines);
        skip_to(&handle, "b");
        skip_to(&handle, "d");
        host.run_to(50);
        assert_eq!(notes(), "a@1 b*@2 c*@2 d@2");
    }
}

#[test]
fn a_body_can_skip_itself_to_the_very_next_beat() {
    for (skip_to, _) in SKIPS {
        let notes = notes_until(150, async move |co| {
            skip_to(&co.handle(), "a");
            lines(co).await;
        });
        assert_eq!(notes, "a@1 b@101");
    }
}

#[test]
fn a_skip_can_follow_at_once_on_one_that_reached_its_beat() {
    for (skip_to, _) in SKIPS {
        let (mut host, handle) = playing(lines);
        for name in ["b", "d"] {
            skip_to(&handle, name);
            host.step();
        }
        assert_eq!(notes(), "a@1 b@2 c*@3 d@3");
    }
}

#[test]
fn joined_branches_stop_being_hurried_too() {
    for (skip_to, _) in SKIPS {
        let (mut host, handle) = playing(async |co| _ = co.join((after(co, 1.5, "fade"), lines(co))).await);
        skip_to(&handle, "b");
        host.run_to(60);
        assert_eq!(notes(), "a@1 b@2 fade@52");
    }
}

#[test]
fn a_world_skip_ends_at_the_beat_in_an_awaited_coroutine_but_not_in_a_bystander() {
    let (mut host, handle) = playing(async |co| {
        co.start(async |co| {
            co.seconds(0.5).await;
            co.beat("c", async || note("bystander")).await;
        });
        co.seconds(1.0).await;
        co.start(lines).await.unwrap();
    });
    handle.skip_world_to("c");
    host.run_to(50);
    assert_eq!(notes(), "bystander@2 a*@2 b*@2 c@2");
    assert!(!host.scheduler().is_skipping_world());
}

#[test]
fn a_skip_that_is_withdrawn_still_brings_its_resume() {
    for withdraws_by_beat in [false, true] {
        let mut host = Tested::default();
        host.add(async move |co| {
            co.handle().skip_to("here");
            match withdraws_by_beat {
                true => co.beat("here", async || ()).await,
                false => co.handle().cancel_skip(),
            }
            let mut checks = 0;
            co.until(|_| (checks += 1, checks == 2).1).await;
            note("resumed");
        });
        host.step();
        assert_eq!(notes(), "resumed@1");
    }
}

#[test]
fn a_skip_that_has_reached_its_beat_does_not_end_the_next_skip_at_another_of_that_name() {
    let mut host = Tested::default();
    host.add(async |co| {
        co.handle().skip_to("a");
        // A stop has the engine read the request.
        co.start(|co| co.seconds(9.0)).stop();
        co.beat("a", async || co.handle().skip_world_to("z")).await;
        co.beat("a", async || note(co.is_muted())).await;
    });
    host.step();
    assert_eq!(notes(), "true@1");
}
