//! Saves of typewriters whose text is then edited, and of tweens whose field is out of reach.

use crate::prelude::*;
use skipbeat_motion::Piece::{Cue, Markup, Pause, Text};
use skipbeat_motion::{Piece, route};
use std::cell::RefCell;

thread_local! {
    /// The line as the running build of the game has it.
    static LINE: RefCell<Vec<Piece<'static>>> = const { RefCell::new(Vec::new()) };
}

/// Types a grapheme a frame.
async fn speak(co: Co, (): ()) {
    let write = |game: &mut Game, typed: skipbeat_motion::Typed<'_>| {
        game.scene.log.extend(typed.cue.map(String::from));
        typed.shown.clone_into(&mut game.scene.text);
    };
    co.typewrite_pieces(LINE.with_borrow(Clone::clone), |_| 100.0, write).await;
}

fn saved_in(line: &[Piece<'static>], frames: u64) -> Snapshot {
    LINE.set(line.to_vec());
    Run::playing(speak).run(frames).snapshot()
}

fn loaded_into(line: &[Piece<'static>], snapshot: &Snapshot) -> Run {
    LINE.set(line.to_vec());
    let mut run = Run::knowing(speak);
    run.load(snapshot);
    run
}

#[test]
fn a_cue_that_has_come_does_not_come_again_in_a_longer_text() {
    let old = saved_in(&[Text("Take it."), Cue("pay"), Pause(1.0)], 9);
    assert_eq!(old.scene.log, ["pay"]);
    let mut run = loaded_into(&[Text("Here, you must take it."), Cue("pay"), Pause(1.0)], &old);
    assert_eq!(run.run(1).game.scene.text, "Here, you ");
    assert_eq!(run.run(200).log(), ["pay"]);
}

#[test]
fn a_cue_that_has_yet_to_come_is_not_lost_in_a_shorter_text() {
    let old = saved_in(&[Text("Here, you must take it."), Cue("pay")], 15);
    let mut run = loaded_into(&[Text("Take"), Cue("pay"), Text(" it.")], &old);
    assert_eq!(run.run(1).log(), ["pay"]);
    assert_eq!((&run.game.scene.text[..], run.scheduler.len()), ("Take it.", 0));
}

#[test]
fn a_translation_of_the_same_length_is_shown_in_the_next_frame_even_in_a_pause() {
    let old = saved_in(&[Text("Yes"), Pause(1.0), Text("!")], 9);
    assert_eq!(loaded_into(&[Text("Oui"), Pause(1.0), Text("!")], &old).run(1).game.scene.text, "Oui");
}

#[test]
fn a_cue_that_only_one_language_has_comes_once_however_often_the_language_changes() {
    let (english, german) = ([Cue("sigh"), Text("Well, well, well.")], [Text("Nun ja, nun ja.")]);
    let in_german = loaded_into(&german, &saved_in(&english, 3)).run(2).snapshot();
    assert_eq!(loaded_into(&english, &in_german).run(30).log(), ["sigh"]);
}

#[test]
fn cues_past_the_sixteenth_name_come_once_too() {
    let line = |text| {
        let names = (0..40).map(|number| &*Box::leak(format!("cue {number}").into_boxed_str()));
        static KEPT: std::sync::OnceLock<Vec<&str>> = std::sync::OnceLock::new();
        KEPT.get_or_init(|| names.collect()).iter().flat_map(|name| [Text(text), Cue(name)]).collect::<Vec<_>>()
    };
    let expected: Vec<_> = (0..40).map(|number| format!("cue {number}")).collect();
    for (old, new, frames) in [("a", "abc", 30), ("abc", "a", 70), ("a", "a", 20)] {
        assert_eq!(loaded_into(&line(new), &saved_in(&line(old), frames)).run(130).log(), expected);
    }
}

#[test]
fn each_cue_comes_once_whatever_the_wording_and_the_order() {
    const WORDS: [&str; 7] = ["a", "Take it. ", "拿去吧。", "خذها", "e\u{301}", "👩‍👩‍👧", "Возьми"];
    const CUES: [&str; 5] = ["pay", "pay", "thud", "wave", "pay"];
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut lines = [(); 3].map(|()| {
            let mut line: Vec<_> = CUES.map(Cue).into();
            line.extend((0..random.usize(..5)).map(|_| Text(random.choice(WORDS).unwrap())));
            line.extend((0..random.usize(..3)).map(|_| random.choice([Pause(0.03), Markup("<b>")]).unwrap()));
            random.shuffle(&mut line);
            // So that it is still under way at each save.
            line.push(Pause(1.0));
            line
        });
        let second = loaded_into(&lines[1], &saved_in(&lines[0], random.u64(..30))).run(random.u64(..9)).snapshot();
        let mut run = loaded_into(&lines[2], &second);
        let mut cues = run.run(160).log().to_vec();
        cues.sort();
        assert_eq!(cues, ["pay", "pay", "pay", "thud", "wave"], "seed {seed}");
        let shown = lines[2].drain(..).map(|piece| if let Text(text) | Markup(text) = piece { text } else { "" });
        assert_eq!(run.game.scene.text, shown.collect::<String>(), "seed {seed}");
    }
}

#[test]
fn a_save_survives_a_tween_whose_field_is_out_of_reach() {
    /// The field is there while the log has an entry.
    fn field(game: &mut Game) -> &mut f32 {
        assert!(!game.scene.log.is_empty(), "the list has been cleared");
        &mut game.scene.x
    }
    async fn slide<const TAKES_OVER: bool>(co: Co, (): ()) -> Result<(), Error> {
        note(co, "listed");
        let other = async {
            co.frames(2).await;
            if TAKES_OVER {
                co.take_over(|game| &mut game.scene.flag);
            }
        };
        co.join((co.animate_along(field, route::to(10.0), 0.1), other)).await.0
    }
    for mut run in [Run::playing(slide::<false>), Run::playing(slide::<true>)] {
        let log = std::mem::take(&mut run.run(2).game.scene.log);
        let mut snapshot = run.snapshot();
        snapshot.scene.log = log;
        assert_eq!(run.load(&snapshot).run(8).game.scene.x, 10.0);
    }
}
