//! `--from`.

use crate::{Trace, complaint, demo};

#[test]
fn the_cutscene_starts_at_any_beat_and_plays_the_rest() {
    let whole = Trace::of("cutscene");
    let whole = whole.texts();
    for (beat, lines_left) in [("Mira", 8), ("shortcut", 8), ("key", 5), ("insist", 3), ("together", 1), ("curtain", 0)]
    {
        let trace = Trace::of(&format!("--from {beat}"));
        assert_eq!(trace.texts(), whole[whole.len() - lines_left..], "{beat}");
        assert_eq!(trace.events("shown").len(), lines_left, "{beat}");
    }
}

#[test]
fn what_lies_before_the_beat_has_happened() {
    let [watched, started] =
        ["cutscene", "--from warned"].map(|flags| Trace::of(flags).events("choice")[0]["state"].clone());
    assert_eq!(watched, started);
}

#[test]
fn a_beat_that_never_comes_is_an_error_that_lists_those_that_did() {
    for beat in ["gate", "tea"] {
        let message = complaint(demo(&format!("--headless --from {beat}")).output().unwrap());
        assert!(
            message.contains(&format!("`{beat}`")) && message.contains("warned, choice, run, together, curtain"),
            "{message}"
        );
    }
    assert!(complaint(demo("swarm --headless --from key").output().unwrap()).contains("cutscene"));
}
