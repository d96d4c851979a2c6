//! Beats as named places: what the host is told, and what the inspector and problems show.

use super::prelude::*;

/// The last frame's events, as `name:Kind`, with a star on those in a skip.
fn events(host: &mut Tested) -> String {
    let show =
        |event: skipbeat::BeatEvent| format!("{}:{:?}{}", event.name, event.kind, if event.skipped { "*" } else { "" });
    host.scheduler().beat_events().map(show).collect::<Vec<_>>().join(" ")
}

fn events_of_next(host: &mut Tested) -> String {
    host.step();
    events(host)
}

fn beats(host: &mut Tested) -> Vec<String> {
    host.scheduler().inspect().flat_map(|info| info.beats).collect()
}

#[test]
fn a_beat_costs_no_frame_and_gives_its_bodys_value() {
    let notes = notes_until(20, async |co| {
        let mut calls = 0;
        let name = format!("line.{}", 7);
        let value = co.beat(&name, async || {
            calls += 1;
            co.seconds(0.1).await;
            4
        });
        drop(name);
        note(value.await + calls);
    });
    assert_eq!(notes, "5@11");
}

#[test]
fn the_host_reads_what_began_and_ended_in_the_last_frame() {
    let (mut host, handle) = playing(async |co| {
        co.beat("outer", async || {
            co.beat("first", async || co.frames(2).await).await;
            _ = co.try_beat("second", async || Err::<(), _>(Error::new("no"))).await;
        })
        .await;
    });
    assert_eq!(events(&mut host), "outer:Began first:Began");
    assert!(host.scheduler().beat_events().all(|event| event.coroutine == handle));
    assert_eq!(events_of_next(&mut host), "");
    assert_eq!(events_of_next(&mut host), "first:Finished second:Began second:Failed outer:Finished");
    assert_eq!(events_of_next(&mut host), "");
}

#[test]
fn a_beat_that_is_cut_short_is_abandoned_from_the_inside_out() {
    let ends: [fn(&Handle); 2] = [Handle::stop, Handle::interrupt];
    for end in ends {
        let (mut host, handle) =
            playing(async |co| co.beat("a", async || co.beat("b", || co.seconds(9.0)).await).await);
        end(&handle);
        assert_eq!(events_of_next(&mut host), "b:Abandoned a:Abandoned");
    }
    let (mut host, _) = playing(async |co| {
        co.race((co.beat("slow", || co.seconds(9.0)), co.beat("fast", || co.next_frame()))).await;
    });
    assert_eq!(events_of_next(&mut host), "fast:Finished slow:Abandoned");
}

#[test]
fn a_beat_that_is_never_awaited_or_is_forgotten_makes_no_event() {
    let (mut host, _) = playing(async |co| {
        drop(co.beat("unused", async || ()));
        co.beat("forgotten", || co.seconds(9.0)).await;
    });
    assert_eq!(events(&mut host), "forgotten:Began");
    host.scheduler().forget_all();
    assert_eq!(events_of_next(&mut host), "");
}

#[test]
fn events_say_which_were_skipped() {
    let (mut host, handle) = playing(async |co| {
        for name in ["a", "b", "c"] {
            co.beat(name, || co.seconds(1.0)).await;
        }
    });
    handle.skip_to("c");
    assert_eq!(events_of_next(&mut host), "a:Finished* b:Began* b:Finished* c:Began");
}

#[test]
fn the_inspector_names_the_beats_under_way_joined_ones_too() {
    let (mut host, _) = playing(async |co| {
        co.beat("act", async || co.join((co.beat("walk", || co.frames(1)), co.beat("talk", || co.frames(2)))).await)
            .await;
        co.seconds(9.0).await;
    });
    assert_eq!(beats(&mut host), ["act", "walk", "talk"]);
    let shown = host.scheduler().inspect().next().unwrap().to_string();
    assert!(shown.contains(", in beats `act`, `walk`, `talk`\n"), "{shown}");
    host.step();
    assert_eq!(beats(&mut host), ["act", "talk"]);
    host.step();
    assert!(beats(&mut host).is_empty());
}

#[test]
fn a_panic_names_the_beats_that_it_came_from() {
    let (mut host, _) = playing(async |co| {
        co.beat("done", async || ()).await;
        co.beat("outer", async || {
            co.beat("inner", async || {
                co.next_frame().await;
                panic!("no gold")
            })
            .await
        })
        .await
    });
    assert_eq!(events_of_next(&mut host), "inner:Abandoned outer:Abandoned");
    assert!(problem().to_string().ends_with(", in beats `outer`, `inner`, panicked: no gold"));
}

#[test]
fn a_skip_that_gives_up_names_the_beat() {
    let (mut host, _) = skipping(async |co| co.beat("stuck", || until(co, |_| false)).await);
    host.scheduler().set_world_skip_limits(ms(100), ms(1_000));
    host.step();
    assert_eq!(problem().beats, ["stuck"]);
}
