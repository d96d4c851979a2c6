//! Whether a sound should be heard, and what a skip makes of waits that only the host can end.

use super::prelude::*;
use skipbeat::adapter::InputWait;
use std::future::poll_fn;

fn play(co: Co, sound: &str) {
    if !co.is_muted() {
        note(sound);
    }
}

async fn prompt() {
    let mut prompt = InputWait::prompt();
    poll_fn(|cx| prompt.poll(cx, |is_passed| is_passed.then_some(()))).await;
}

#[test]
fn the_voice_after_the_prompt_at_which_a_skip_begins_is_not_heard() {
    let skips: [fn(&Handle); 2] = [Handle::skip, Handle::skip_world];
    for skip in skips {
        let (mut host, handle) = playing(async |co| {
            for voice in ["first", "second", "third"] {
                play(co, voice);
                prompt().await;
                co.seconds(0.0).await;
            }
            co.unskippable(async {
                play(co, "choose");
                co.seconds(9.0).await;
            })
            .await;
        });
        skip(&handle);
        host.run_to(5);
        assert_eq!(notes(), "first@1 choose@2");
    }
}

#[test]
fn what_a_local_skip_starts_is_muted_in_its_first_resume_only() {
    let (mut host, handle) = playing(async |co| {
        co.seconds(1.0).await;
        let sound = async |co: Co| {
            play(co, "first");
            co.start(async |co| play(co, "grandchild"));
            co.next_frame().await;
            play(co, "later");
        };
        for _ in 0..2 {
            co.start(sound);
        }
        Tested::add_from(co, sound);
    });
    handle.skip();
    host.run_to(5);
    assert_eq!(notes(), "later@3 later@3 later@4");
}

#[test]
fn a_local_skip_mutes_its_scope_and_its_cleanups_and_nobody_else() {
    let notes = notes_until(3, async |co| {
        let skipped = at_once(co, async {
            let _guard = co.defer(move |_| play(co, "cleanup"));
            co.seconds(1.0).await;
            play(co, "inside");
        });
        co.join((skipped, async { play(co, "beside") })).await;
        co.start(async |co| play(co, "child"));
        play(co, "after");
    });
    assert_eq!(notes, "beside@1 after@1 child@1");
}

#[test]
fn a_world_skip_mutes_everyone_from_its_request_to_its_end_in_drawn_frames_too() {
    let (mut host, handle) = playing(async |co| {
        co.unhurried(until(co, |stage| stage.flag)).await;
        co.seconds(0.05).await;
    });
    host.add(async |co| {
        loop {
            play(co, "step");
            co.next_frame().await;
        }
    });
    host.step();
    handle.skip_world();
    assert!(host.scheduler().is_muted());
    host.run_to(5);
    assert!(host.scheduler().is_muted() && host.scheduler().frame_view().is_muted());
    host.stage().flag = true;
    host.step();
    assert!(!host.scheduler().is_muted() && !host.scheduler().frame_view().is_muted());
    // The second is in the skip's last frame, after the scene has ended.
    assert_eq!(notes(), "step@2 step@6");
}

#[test]
fn muting_begins_and_ends_at_the_very_statement() {
    let notes = notes_until(2, async |co| {
        let scene = co.start(|co| co.seconds(9.0));
        play(co, "before");
        scene.skip_world();
        play(co, "asked");
        scene.cancel_skip();
        play(co, "cancelled");
        at_once(co, async {
            play(co, "skipped");
            co.handle().cancel_skip();
            play(co, "again");
        })
        .await;
    });
    assert_eq!(notes, "before@1 cancelled@1 again@1");
}

#[test]
fn a_world_skip_asked_for_at_a_choice_mutes_nothing() {
    let (mut host, scene) = playing(|co| co.unskippable(co.seconds(9.0)));
    host.add(async move |co| {
        scene.skip_world();
        play(co, "heard");
    });
    host.step();
    assert_eq!(notes(), "heard@2");
}

#[test]
fn code_inside_a_loan_can_ask_through_a_frame_view() {
    let mut host = Tested::default();
    let view = host.scheduler().frame_view().clone();
    host.add(async move |co| {
        co.with(|_| note(view.is_muted()));
        at_once(co, async { co.with(|_| note(view.is_muted())) }).await;
    });
    host.step();
    assert_eq!(notes(), "false@1 true@1");
}

#[test]
fn a_cancel_inside_a_loan_ends_the_muting_there_and_then() {
    for skip in [Handle::skip, Handle::skip_world] {
        let mut host = Tested::default();
        let scene = host.add(async |co| {
            co.seconds(9.0).await;
            let me = co.handle();
            co.with(|_| {
                play(co, "skipped");
                me.cancel_skip();
                play(co, "cancelled");
                co.start(async |co| play(co, "child"));
            });
        });
        host.step();
        skip(&scene);
        while scene.is_running() {
            host.step();
        }
        let heard: Vec<_> = notes().split(' ').map(|note| note.split('@').next().unwrap().to_owned()).collect();
        assert_eq!(heard, ["cancelled", "child"]);
    }
}

#[test]
fn no_time_is_run_ahead_while_a_scene_waits_for_a_loading_state_and_a_ui_choice_ends_the_skip() {
    let (mut host, _) = skipping(async |co| {
        co.unhurried(until(co, |stage| stage.flag)).await;
        co.seconds(1.0).await;
        co.unskippable(until(co, |stage| !stage.text.is_empty())).await;
        after(co, 1.0, "end").await;
    });
    assert!((0..300).all(|_| growth(&mut host) == 1));
    host.stage().flag = true;
    assert_eq!(growth(&mut host), 101);
    assert!(!host.scheduler().is_skipping_world());
    host.stage().text.push_str("yes");
    host.run_to(500);
    assert_eq!(notes(), "end@403");
}
