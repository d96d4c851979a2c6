//! The harness's check that a release's saves survive a patch.

use crate::checks::{failure, gold};
use crate::rig::Gold;
use skipbeat_hecs::testing::{Game, Harness};
use skipbeat_hecs::{Coroutine, Error, Handle, Loaded, SavedCo};
use std::fs;
use std::path::{Path, PathBuf};

const RELEASED: u8 = 0;
const RETIMED: u8 = 1;
const PAYS_AGAIN: u8 = 2;
const MISMATCHED: u8 = 3;
const NEVER_ENDS: u8 = 4;

async fn toll<const EDIT: u8>(co: SavedCo, frames: u32) -> Result<(), Error> {
    if EDIT == MISMATCHED {
        co.next_frame().await;
    }
    co.beat("halt", async || co.frames(frames + u32::from(EDIT == RETIMED)).await).await;
    co.component(|gold: &mut Gold| gold.0 += 50)?;
    co.beat("bye/now?", async || co.frames(2).await).await;
    match EDIT {
        PAYS_AGAIN => co.component(|gold: &mut Gold| gold.0 += 50)?,
        NEVER_ENDS => co.seconds(f32::INFINITY).await,
        _ => {}
    }
    Ok(())
}

fn new_game<const EDIT: u8>() -> Harness<Game> {
    let mut game = Harness::new(Game::default()).with_limit(5_000);
    game.runner.register("toll", toll::<EDIT>);
    game.runner.register_component::<Gold>("gold");
    game
}

fn playing(frames: u32) -> (Harness<Game>, Handle) {
    let (mut game, scene) = (new_game::<RELEASED>(), Coroutine::saved(toll::<RELEASED>, frames));
    let handle = scene.handle();
    game.world.spawn((Gold(0), scene));
    (game, handle)
}

/// An empty folder of this test's own.
fn folder() -> PathBuf {
    let test = std::thread::current().name().unwrap().replace(':', "-");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn kept() -> PathBuf {
    let folder = folder();
    assert_eq!(Harness::keep_saves(folder.join("1.0"), || playing(3)), 7);
    folder
}

fn files(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let read = |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap())).collect();
    files.sort();
    files
}

fn check(folder: &Path, new_game: fn() -> Harness<Game>) -> Vec<Loaded> {
    let mut reports = Vec::new();
    Harness::check_kept_saves(
        folder,
        new_game,
        |game| game.runner.scheduler().is_empty(),
        |game, loaded| {
            assert!(gold(game) == 50, "the toll was paid back {} times", gold(game) / 50);
            reports.push(loaded.clone());
        },
    );
    reports
}

#[test]
fn each_kept_save_is_loaded_and_played_to_the_end() {
    let folder = kept();
    fs::write(folder.join("README.txt"), "Saves of released versions.").unwrap();
    assert_eq!(check(&folder, new_game::<RETIMED>), vec![Loaded::default(); 7]);
}

#[test]
fn a_folder_that_has_saves_is_never_written_again() {
    let folder = kept().join("1.0");
    let before = files(&folder);
    assert_eq!((Harness::keep_saves(&folder, || playing(9)), files(&folder)), (0, before));
}

#[test]
fn a_long_scene_keeps_about_a_hundred_saves_and_misses_no_short_beat() {
    let folder = folder();
    assert!((95..110).contains(&Harness::keep_saves(&folder, || playing(2_050))));
    let names: Vec<_> = files(&folder).into_iter().map(|(name, _)| name).collect();
    assert!(names[..2] == ["000000.save", "000001-halt.save"], "{names:?}");
    assert_eq!(names[names.len() - 3..], ["002051-bye_now_.save", "002052-bye_now_.save", "002053.save"]);
}

#[test]
fn a_failed_assertion_names_the_save_its_beat_and_what_the_load_did() {
    let folder = kept();
    fs::remove_file(folder.join("1.0/000000.save")).unwrap();
    let failure = failure(|| drop(check(&folder, new_game::<PAYS_AGAIN>)));
    assert!(failure.contains("000001-halt.save fails: the toll was paid back 2 times\nThe load reported"), "{failure}");
    assert!(failure.contains("restarted") && failure.contains("`halt`"), "{failure}");
}

#[test]
fn a_save_that_does_not_load_fails_unless_the_game_restarts_and_then_the_assertion_judges() {
    let folder = kept();
    let refused = failure(|| drop(check(&folder, new_game::<MISMATCHED>)));
    assert!(refused.contains("000004-bye_now_.save does not load: the body `toll` does not match"), "{refused}");
    let paid_twice = failure(|| drop(check(&folder, || new_game::<MISMATCHED>().with_restarts())));
    assert!(paid_twice.contains("000004-bye_now_.save fails") && paid_twice.contains("Restarted"), "{paid_twice}");
}

#[test]
fn a_scene_that_no_longer_ends_fails() {
    let failure = failure(|| drop(check(&kept(), || new_game::<NEVER_ENDS>().with_limit(20))));
    assert!(failure.contains("000000.save fails: in frame 21: the condition does not hold"), "{failure}");
}

#[test]
fn an_empty_or_missing_folder_fails() {
    let folder = folder();
    assert!(failure(|| drop(check(&folder, new_game::<RELEASED>))).contains("there is nothing to check"));
    assert!(failure(|| drop(check(&folder.join("typo"), new_game::<RELEASED>))).starts_with("cannot use"));
}
