//! A timer or a press beside a branch that acts in every frame is not polled, and nothing else shows that.

use crate::prelude::*;
use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Poll, Waker};

async fn ticking(co: Co<Stage>) {
    loop {
        co.next_frame().await;
    }
}

/// `wait`, counting its polls.
fn counted<F: Future + Unpin>(mut wait: F, polls: &Rc<Cell<u32>>) -> impl Future<Output = F::Output> + use<F> {
    let polls = Rc::clone(polls);
    poll_fn(move |cx| {
        polls.set(polls.get() + 1);
        Pin::new(&mut wait).poll(cx)
    })
}

#[test]
fn a_timer_and_a_trigger_are_polled_three_times_however_long_they_wait() {
    let (mut game, polls) = (Game::default(), [Rc::default(), Rc::default()]);
    let [timer, trigger] = polls.clone();
    game.start(async move |co| {
        co.race((ticking(co), counted(co.seconds(1.0), &timer))).await;
        note("timer");
        co.interruptible(counted(co.pressed(Key::Space), &trigger), ticking(co)).await;
        note("press");
    });
    game.tap_on(200, Key::Space);
    assert_eq!((notes().as_str(), polls.map(|polls| polls.get())), ("timer@100 press@200", [3, 3]));
}

#[test]
fn the_inspector_shows_a_sleeping_branch_while_the_others_change() {
    let mut game = Game::default();
    game.start(async |co| {
        let body = async {
            co.frames(10).await;
            co.until(|stage| stage.flag).await;
        };
        co.interruptible(co.pressed(Key::Space), co.timeout(1.0, body)).await;
    });
    game.run_to(20);
    let branches = game.scheduler.inspect().next().unwrap().branches;
    let shown: Vec<_> = branches.iter().map(|wait| (wait.wait.to_string(), wait.waited, wait.background)).collect();
    let expected = [("press", ms(200), true), ("condition", ms(100), false), ("game time", ms(200), false)];
    assert_eq!(shown, expected.map(|(wait, waited, background)| (wait.to_owned(), waited, background)));
    assert_eq!((branches[0].detail.as_deref(), branches[2].wait.time_left()), (Some("Space"), Some(ms(800))));
}

#[test]
fn a_press_made_by_an_earlier_branch_reaches_a_sleeping_one_in_the_same_resume() {
    let mut game = Game::default();
    game.start(async |co| {
        let press = async {
            co.frames(10).await;
            co.with(|stage| stage.input.press(Key::Space));
            ticking(co).await;
        };
        co.race((press, co.pressed(Key::Space))).await;
        note("pressed");
    });
    game.run_to(20);
    assert_eq!(notes(), "pressed@10");
}

#[test]
fn a_hand_written_condition_beside_a_timer_is_checked_in_every_resume() {
    let mut game = Game::default();
    game.start(async |co| {
        let mut limit = co.seconds(1.0);
        let flag = poll_fn(
            move |cx| if co.with(|stage| stage.flag) { Poll::Ready(()) } else { Pin::new(&mut limit).poll(cx) },
        );
        co.race((ticking(co), flag)).await;
        note("seen");
    });
    game.run_to(9);
    game.stage.flag = true;
    game.run_to(20);
    assert_eq!(notes(), "seen@10");
}

#[test]
fn a_waker_that_was_taken_only_once_wakes_a_sleeping_branch() {
    let (mut game, waker) = (Game::default(), Rc::new(Cell::new(None::<Waker>)));
    let kept = Rc::clone(&waker);
    game.start(async move |co| {
        let (mut limit, mut is_first) = (co.seconds(1.0), true);
        let outside = poll_fn(move |cx| {
            let waker = if std::mem::take(&mut is_first) { Some(cx.waker().clone()) } else { kept.take() };
            let is_woken = waker.is_none();
            kept.set(waker);
            if is_woken { Poll::Ready(()) } else { Pin::new(&mut limit).poll(cx) }
        });
        co.race((ticking(co), outside)).await;
        note("woken");
    });
    game.run_to(9);
    waker.take().unwrap().wake();
    game.run_to(20);
    assert_eq!(notes(), "woken@10");
}

#[test]
fn a_timer_that_slept_keeps_its_count_when_it_goes_on_in_unscaled() {
    let mut game = Game::default();
    game.start(async |co| {
        let mut lent = co.seconds(1.0);
        co.race((&mut lent, co.frames(40))).await;
        co.unscaled(lent).await;
        note("lent to a race");
        let mut race = pin!(co.race((co.seconds(1.0), ticking(co))));
        co.race((&mut race, co.frames(40))).await;
        co.unscaled(race).await;
        note("moved with its race");
    });
    game.run_to(300);
    assert_eq!(notes(), "lent to a race@100 moved with its race@200");
}
