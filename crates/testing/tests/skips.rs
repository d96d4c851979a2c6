//! The check of skips must have hurried something.

use skipbeat::Handle;
use skipbeat_testing::{Harness, Plain};

/// A scene that waits for a system to count to `frames`.
fn check(frames: u32, skip: fn(&Handle)) {
    let set_up = || {
        let mut game = Harness::new(Plain::new(0)).with_system(|game, _| game.context += 1);
        let scene = game.launch().start(move |co| co.until(move |count| *count >= frames));
        (game, scene)
    };
    Harness::check_skips(set_up, skip, |game| game.context);
}

#[test]
fn a_skip_that_hurries_the_scene_passes() {
    check(5, Handle::skip_world);
}

#[test]
#[should_panic = "no skip made the scene shorter than its 6 frames"]
fn a_local_skip_of_a_scene_that_only_waits_for_a_system_fails() {
    check(5, Handle::skip);
}

#[test]
#[should_panic = "there is nothing to check"]
fn a_skip_that_does_nothing_fails() {
    check(5, |_| ());
}

#[test]
fn a_scene_of_one_frame_cannot_be_hurried_and_passes() {
    let set_up = || {
        let mut game = Harness::new(Plain::new(()));
        let scene = game.launch().start(|co| co.next_frame());
        (game, scene)
    };
    Harness::check_skips(set_up, Handle::skip, |game| game.scheduler.frame());
}
