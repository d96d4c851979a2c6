//! The check that a save from every frame loads to the same future.

#![cfg(feature = "save")]

use skipbeat::Handle;
use skipbeat_save::{SavedCo, Saving};
use skipbeat_testing::{Harness, Plain};
use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::panic;
use std::time::Instant;

type Co = SavedCo<Vec<u64>>;
type Game = Harness<Plain<Vec<u64>>>;

thread_local! {
    /// The harness's system keeps the frame's number here.
    static FRAME: Cell<u64> = const { Cell::new(0) };
}

fn set_up<B: Future<Output = ()> + 'static>(body: impl Fn(Co, ()) -> B + Copy + 'static) -> (Game, Handle) {
    FRAME.set(0);
    let mut game = Harness::new(Plain::new(Vec::new())).with_system(|game, _| FRAME.set(game.scheduler.frame()));
    let Plain { scheduler, context, .. } = &mut *game;
    scheduler.register("scene", body);
    scheduler.start(context, async |co| co.seconds(60.0).await);
    let scene = scheduler.start_saved(context, body, ()).to_plain();
    (game, scene)
}

/// The check's failure.
fn check<B: Future<Output = ()> + 'static>(body: impl Fn(Co, ()) -> B + Copy + 'static) -> Option<String> {
    let check = || Harness::check_saves(|| set_up(body), |game| game.context.clone());
    panic::catch_unwind(panic::AssertUnwindSafe(check)).err().map(|failure| match failure.downcast() {
        Ok(text) => *text,
        Err(failure) => (*failure.downcast::<&str>().unwrap()).to_owned(),
    })
}

/// The line of the second wait in [`reads`].
const LINE: u32 = line!() + 5;

async fn reads(co: Co, read: impl Fn() -> u64) {
    co.frames(2).await;
    let value = read();
    co.frames(3).await;
    co.with(|log| log.push(value));
    co.frames(2).await;
}

fn names_the_line(failure: &str) -> bool {
    failure.contains(&format!("at saves.rs:{LINE},")) && failure.matches("started at").count() == 1
}

#[test]
fn a_body_that_reads_inside_a_loan_passes() {
    assert_eq!(check(async |co, ()| reads(co, || co.with(|_| FRAME.get())).await), None);
}

#[test]
fn a_cell_that_is_read_behind_the_journal_is_caught_with_the_frames_and_the_line() {
    let failure = check(async |co, ()| reads(co, || FRAME.get()).await).unwrap();
    assert!(failure.starts_with("a save after frame 2 loads to another future: they part in frame 5."), "{failure}");
    assert!(names_the_line(&failure) && failure.ends_with("expected: [1]\n   found: Some([2])"), "{failure}");
}

#[test]
fn so_are_a_clock_and_an_unseeded_random_number() {
    fn clock() -> u64 {
        static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
        // It waits for a tick, so that no two readings are the same.
        let before = START.elapsed();
        std::iter::repeat_with(|| START.elapsed()).find(|now| *now > before).unwrap().as_nanos() as u64
    }
    let by_clock = check(async |co, ()| reads(co, clock).await);
    let by_chance = check(async |co, ()| reads(co, || RandomState::new().hash_one(0)).await);
    for failure in [by_clock.unwrap(), by_chance.unwrap()] {
        assert!(failure.contains("they part in frame 5") && names_the_line(&failure), "{failure}");
    }
}

#[test]
fn a_read_that_changes_the_path_is_a_mismatch_with_its_line() {
    const LINE: u32 = line!() + 3;
    let failure = check(async |co, ()| {
        if FRAME.get() == 3 {
            co.next_frame().await;
        }
        co.frames(5).await;
    });
    let expected = "a save after frame 3 does not load: the body `scene` does not match the save";
    assert!(failure.as_ref().unwrap().starts_with(&format!("{expected}, at {}:{LINE}", file!())), "{failure:?}");
}

#[test]
fn virtual_frames_are_checked_too() {
    let failure = check(async |co, ()| {
        co.handle().skip_world();
        reads(co, || FRAME.get()).await;
    });
    assert!(failure.as_ref().unwrap().starts_with("a save after frame 2 loads to another future"), "{failure:?}");
}

#[test]
fn frames_in_unsaved_code_are_passed_over_but_some_frame_must_be_checked() {
    async fn fetch(co: Co) {
        co.unsaved(async |plain| {
            plain.with(|log| log.push(1));
            plain.frames(2).await;
        })
        .await;
    }
    let then_waits = async |co, ()| {
        fetch(co).await;
        co.frames(2).await;
    };
    assert_eq!(check(then_waits), None);
    assert!(check(async |co, ()| fetch(co).await).unwrap().contains("there is nothing to check"));
}

/// A check of a scene that reads the frame's number through `read`, beside a bystander that is in `unsaved` code from
/// the second frame on, and that logs each time that it begins.
fn beside_unsaved_code<B: Future<Output = ()> + 'static>(
    scene: impl Fn(Co, ()) -> B + Copy + 'static,
) -> Option<String> {
    async fn bystander(co: Co, (): ()) {
        co.next_frame().await;
        co.unsaved(async |plain| {
            plain.with(|log| log.push(100));
            let _guard = plain.defer(|log| log.push(200));
            plain.start(async |child| child.seconds(60.0).await).await.unwrap();
        })
        .await;
    }
    let set_up = || {
        let (mut game, scene) = set_up(scene);
        let Plain { scheduler, context, .. } = &mut *game;
        scheduler.register("bystander", bystander);
        scheduler.start_saved(context, bystander, ());
        (game, scene)
    };
    let check = || Harness::check_saves(set_up, |game| game.context.clone());
    panic::catch_unwind(panic::AssertUnwindSafe(check)).err().map(|failure| *failure.downcast().unwrap())
}

#[test]
fn a_bystander_in_unsaved_code_neither_hides_a_fault_of_the_scene_nor_fails_a_sound_one() {
    let failure = beside_unsaved_code(async |co, ()| reads(co, || FRAME.get()).await).unwrap();
    assert!(failure.starts_with("a save after frame 2 loads to another future"), "{failure}");
    assert_eq!(beside_unsaved_code(async |co, ()| reads(co, || co.with(|_| FRAME.get())).await), None);
}
