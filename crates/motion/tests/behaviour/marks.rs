//! What a saved game keeps of a tween or a typewriter.

use crate::Run;
use crate::fields::Stage;
use skipbeat::Co;
use skipbeat_motion::adapter::{self, OfContext, Resumable};
use skipbeat_motion::{Motion, Piece, Speed, route};
use std::future::poll_fn;
use std::pin::Pin;

/// Plays what `make` makes. After each frame it is made again, and given the last one's mark and timer.
async fn remade<C: 'static, R: Resumable<C>>(co: Co<C>, make: impl Fn() -> R) -> R::Output {
    let mut wait = make();
    poll_fn(|cx| {
        let polled = Pin::new(&mut wait).poll(cx);
        co.with(|context| renew(&mut wait, make(), context));
        polled
    })
    .await
}

fn renew<C, R: Resumable<C>>(old: &mut R, mut new: R, context: &mut C) {
    new.restore(old.mark(context), context);
    std::mem::swap(old.timer(), new.timer());
    *old = new;
}

fn walk(co: Co<Stage>) -> impl Resumable<Stage> {
    adapter::animate_along(co, OfContext(first), route::by(30), Speed(1_000.0)).yoyo()
}

fn first(stage: &mut Stage) -> &mut i32 {
    &mut stage.at[0]
}

#[test]
fn a_tween_on_a_field_keeps_its_start_and_its_length() {
    let mut run = Run::start(|co| remade(co, move || walk(co)));
    assert_eq!([1; 6].map(|frames| run.steps(frames).at[0]), [10, 20, 30, 20, 10, 0]);
    assert!(!run.handle.is_running());
}

#[test]
fn a_tween_that_has_been_taken_over_stays_so_with_no_record_of_claims() {
    let mut run = Run::start(async |co| {
        let mut tween = walk(co);
        _ = co.race((&mut tween, co.next_frame())).await;
        co.take_over(first);
        let (mark, mut again) = (co.with(|stage| tween.mark(stage)), walk(co));
        co.with(|stage| {
            *stage = Stage::default();
            again.restore(mark, stage);
        });
        std::mem::swap(tween.timer(), again.timer());
        again.await
    });
    assert_eq!((run.finish_at(100), run.context.at[0]), (2, 0));
}

fn line(co: Co<Vec<String>>, text: &'static str) -> impl Resumable<Vec<String>> {
    let pieces = [Piece::Text(text), Piece::Cue("!"), Piece::Pause(0.035), Piece::Text(text)];
    let rate = |calls: &mut Vec<String>| 30.0 + 10.0 * calls.len() as f32;
    co.typewrite_pieces(pieces, rate, move |calls, typed| calls.push(format!("{typed:?} {}", co.frame())))
}

#[test]
fn a_line_keeps_its_place_its_rate_and_its_cues() {
    let mut runs = [Run::start(|co| line(co, "abcd")), Run::start(|co| remade(co, move || line(co, "abcd")))];
    assert_eq!(runs[0].finish_at(100), runs[1].finish_at(100));
    assert_eq!(runs[0].context, runs[1].context);
}

#[test]
fn a_mark_from_a_longer_line_is_made_to_fit() {
    let mut run = Run::start(async |co| {
        let mut typing = line(co, "a line that was cut in a patch");
        _ = co.race((&mut typing, co.seconds(0.2))).await;
        co.with(|calls| renew(&mut typing, line(co, "ab"), calls));
        typing.await
    });
    assert_eq!(run.finish_at(100), 22);
    assert!(run.context.last().unwrap().contains("shown: \"abab\""));
}

#[cfg(feature = "serde")]
mod stored {
    use crate::Run;
    use skipbeat::Co;
    use skipbeat_motion::Motion;
    use skipbeat_motion::Piece::{Cue, Text};
    use skipbeat_motion::adapter::{Resumable, TypewriterMark};

    /// The marks of "Take it." and a cue, just after the cue, as the first form had them.
    fn first_forms() -> [TypewriterMark; 2] {
        let json = r#"{"step":9,"start":{"typing":0.0,"pausing":0.0},"rate":100.0,"written":8}"#;
        let bytes = [&[1, 9][..], &[0; 16], &100f32.to_le_bytes(), &[1, 8], &[77]].concat();
        let (mark, next): (TypewriterMark, u8) = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(next, 77);
        [serde_json::from_str(json).unwrap(), mark]
    }

    fn line(co: Co<Vec<String>>, text: &str) -> impl Resumable<Vec<String>, Mark = TypewriterMark> + use<> {
        let pieces = [Text(text), Cue("pay"), Text(" Go."), Cue("wave")];
        co.typewrite_pieces(pieces, |_| 100.0, |cues, typed| cues.extend(typed.cue.map(String::from)))
    }

    #[test]
    fn a_mark_of_the_first_form_repeats_no_cue_in_its_own_line_or_a_longer_one() {
        for text in ["Take it.", "Here, you must take it."] {
            for mark in first_forms() {
                let mut run = Run::start(async move |co| {
                    let mut typing = line(co, text);
                    co.with(|cues| typing.restore(mark, cues));
                    typing.await
                });
                assert_eq!(run.steps(40), &["wave"]);
            }
        }
    }

    #[test]
    fn marks_of_both_forms_come_back_whole_from_json_and_postcard() {
        let mut run = Run::start(async |co| {
            let mut typing = line(co, "Take it.");
            let unpolled = co.with(|cues| typing.mark(cues));
            _ = co.race((&mut typing, co.seconds(0.09))).await;
            for mark in [unpolled, co.with(|cues| typing.mark(cues)), first_forms()[0]] {
                assert_eq!(
                    serde_json::from_str::<TypewriterMark>(&serde_json::to_string(&mark).unwrap()).unwrap(),
                    mark
                );
                assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&(mark, 77)).unwrap()), Ok((mark, 77)));
            }
        });
        assert_eq!((run.finish_at(100), &run.context[..]), (9, &["pay".to_owned()][..]));
    }
}
