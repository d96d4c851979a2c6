//! Text that ships with the game, and that a load reads afresh.

use crate::prelude::*;

async fn lines(co: Co, (): ()) {
    for index in 0..2 {
        let line = async || {
            let text = co.content(|game| game.script[index]);
            let typing = co.typewrite(text, 100.0, |game, shown| game.scene.text = shown.to_owned());
            co.skippable(|| co.pressed(Key::Space), typing).await;
            note(co, "typed");
            co.prompt(Key::Space).await;
            co.with(|game| game.scene.text.clear());
            co.frames(3).await;
        };
        co.beat(&format!("line {index}"), line).await;
    }
}

const ENGLISH: [&str; 2] = ["Hello", "Bye"];
const GERMAN: [&str; 2] = ["Grüß dich", "Tschüss"];

fn playing() -> Run {
    let mut run = Run::knowing(lines);
    run.game.script = ENGLISH.into();
    run.scheduler.start_saved(&mut run.game, lines, ());
    run
}

/// Saves and loads in place.
fn switch<'a>(run: &'a mut Run, language: [&'static str; 2]) -> &'a mut Run {
    let snapshot = run.snapshot();
    run.game.script = language.into();
    assert_eq!(run.load_patched(&snapshot), Loaded::default());
    run
}

#[test]
fn a_line_in_mid_word_goes_on_in_the_new_language() {
    let mut run = playing();
    assert_eq!(switch(run.run(3), GERMAN).run(1).game.scene.text, "Grüß");
    assert_eq!(run.run(5).log(), ["typed@9"]);
}

#[test]
fn a_line_at_its_prompt_is_shown_in_the_new_language_and_nothing_is_repeated() {
    let mut run = playing();
    assert_eq!(switch(run.run(7), GERMAN).run(1).game.scene.text, "Grüß dich");
    assert_eq!(switch(&mut run, ENGLISH).run(1).game.scene.text, "Hello");
    // Saved again before a frame has shown it.
    assert_eq!(switch(switch(&mut run, GERMAN), GERMAN).run(1).game.scene.text, "Grüß dich");
    run.tap(Key::Space);
    assert_eq!(
        (&run.run(11).game.scene.text.clone()[..], run.log()),
        ("Tschüss", &["typed@5", "typed@21"].map(String::from)[..])
    );
}

#[test]
fn a_line_that_has_been_cleared_or_is_unchanged_is_not_written_again() {
    let mut run = playing();
    run.run(7).game.scene.text = "the host's".to_owned();
    assert_eq!(switch(&mut run, ENGLISH).run(1).game.scene.text, "the host's");
    run.tap(Key::Space);
    assert_eq!(switch(run.run(1), GERMAN).run(1).game.scene.text, "");
}

#[test]
fn content_is_in_no_save() {
    let sizes = [&"x".repeat(1_000).leak()[..], "x"].map(|text| {
        let mut run = Run::knowing(lines);
        run.game.script = vec![text];
        run.scheduler.start_saved(&mut run.game, lines, ());
        run.save().to_bytes().len()
    });
    assert!(sizes[0] < sizes[1] + 8, "{sizes:?}");
}
