//! Keeps a release's saves in a folder, and loads them into later code.

use crate::harness::Harness;
use crate::problems::{self, list};
use crate::save_host::GameSaveHost;
use skipbeat::{Handle, Info};
use skipbeat_save::Loaded;
use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const EXTENSION: &str = "save";
/// How many saves are spread evenly over a scene, besides those at its places.
const SPREAD: usize = 100;
/// How many characters of a file's name are for beats. Whole paths on Windows may have only 260.
const BEATS_IN_A_NAME: usize = 60;

/// # Checks of patches
impl<H: GameSaveHost> Harness<H> {
    /// Keeps saves from all through a scene in `folder`, to be committed with a release, and gives how many it wrote.
    /// It never overwrites: a folder that has saves already is left as it is, so use one folder for each release.
    ///
    /// It keeps the first frame and the last; each one in which a coroutine first waits at some line in some beat; one
    /// halfway between each two of those; and up to 100 more, evenly spread. Each file is named for its frame and beats.
    ///
    /// # Panics
    /// If no frame has a saved coroutine, a save fails or a file cannot be written; and as
    /// [`run_until_ended`](Self::run_until_ended) does.
    #[track_caller]
    pub fn keep_saves<T>(folder: impl AsRef<Path>, mut set_up: impl FnMut() -> (Self, Handle<T>)) -> usize {
        let folder = folder.as_ref();
        or_fail(folder, fs::create_dir_all(folder));
        if !saves_in(folder).is_empty() {
            return 0;
        }
        let (mut places, mut is_new, mut has_saved_coroutine) = (HashSet::new(), Vec::new(), false);
        Self::each_frame(set_up(), |host| {
            has_saved_coroutine |= host.save().is_ok_and(|save| save.coroutine_count() > 0);
            let known = places.len();
            for Info { beats, branches, .. } in host.scheduler().inspect() {
                places.extend(branches.iter().map(|branch| (beats.clone(), branch.at)));
            }
            is_new.push(places.len() > known);
        });
        assert!(has_saved_coroutine, "no frame has a saved coroutine, so there is nothing to keep");

        // Nothing is written until the scene has played to its end, since a later call would not fill up the folder.
        let (chosen, mut files, mut indices) = (choose(&is_new), Vec::new(), 0..);
        Self::each_frame(set_up(), |host| {
            let frame = host.scheduler().frame();
            let bytes = host.save_game().unwrap_or_else(|error| panic!("in frame {frame}: {error}"));
            if indices.next().is_some_and(|index| chosen.contains(&index)) {
                files.push((folder.join(file_name(frame, host.scheduler().inspect())), bytes));
            }
        });
        for (path, bytes) in &files {
            or_fail(path, File::create_new(path).and_then(|mut file| file.write_all(bytes)));
        }
        files.len()
    }

    /// Checks that the saves that [`keep_saves`](Self::keep_saves) put in `folder`, or in the folders inside it, still
    /// work. For each one:
    ///
    /// 1. `new_game` makes today's game, with its registrations and systems, and that loads the save.
    /// 2. It plays for a frame, and then until `is_over`.
    /// 3. `check` is given the game and what the load reported, to assert that nothing was lost or paid twice.
    ///
    /// # Panics
    /// At the first save that does not load, has a problem, does not end or fails `check`. The failure names the save,
    /// its beats and what the load did. Also if there is no save.
    #[track_caller]
    pub fn check_kept_saves(
        folder: impl AsRef<Path>,
        mut new_game: impl FnMut() -> Self,
        mut is_over: impl FnMut(&mut H) -> bool,
        mut check: impl FnMut(&mut H, &Loaded),
    ) {
        let (folder, paths) = (folder.as_ref(), saves_in(folder.as_ref()));
        assert!(
            !paths.is_empty(),
            "{} has no `.{EXTENSION}` file, so there is nothing to check: fill it with `Harness::keep_saves`",
            folder.display(),
        );
        for path in paths {
            let (bytes, mut game) = (or_fail(&path, fs::read(&path)), new_game());
            let may_restart = game.may_restart;
            let loaded = match game.load_game(&bytes, may_restart) {
                Ok(loaded) => loaded,
                Err(error) => panic!("the save {} does not load: {error}", path.display()),
            };
            let coroutines: Vec<_> = game.scheduler().inspect().collect();
            let played = problems::failure_of(|| {
                // A component that had yet to start is not running until then, and so may look as if it were over.
                game.run(1);
                game.run_until(&mut is_over);
                check(&mut game, &loaded);
                drop(game);
            });
            if let Err(failure) = played {
                panic!(
                    "the save {} fails: {failure}\nThe load reported: {loaded:#?}\nIt went on from:\n{}",
                    path.display(),
                    list(coroutines.len(), coroutines),
                );
            }
        }
    }

    /// Shows the game to `watch` before its first frame, and after each one, real or virtual.
    #[track_caller]
    fn each_frame<T>((mut game, scene): (Self, Handle<T>), mut watch: impl FnMut(&mut H)) {
        watch(&mut game);
        game.watch_until_ended(&scene, &mut watch);
    }
}

/// The frames to keep, given which ones have a new place.
fn choose(is_new: &[bool]) -> BTreeSet<usize> {
    let last = is_new.len() - 1;
    let places: Vec<_> = (0..=last).filter(|&index| is_new[index] || index == 0 || index == last).collect();
    let halfway = places.windows(2).map(|pair| pair[0].midpoint(pair[1]));
    let spread = (0..=last).step_by(is_new.len().div_ceil(SPREAD));
    halfway.chain(spread).chain(places.iter().copied()).collect()
}

/// Such as `000042-toll.halt.save`.
fn file_name(frame: u64, coroutines: impl Iterator<Item = Info>) -> String {
    let beats: String = coroutines.flat_map(|info| info.beats).map(|beat| format!("-{beat}")).collect();
    let safe = beats.chars().map(|letter| if letter.is_alphanumeric() || "-.".contains(letter) { letter } else { '_' });
    format!("{frame:06}{}.{EXTENSION}", safe.take(BEATS_IN_A_NAME).collect::<String>())
}

/// In the order of their paths.
#[track_caller]
fn saves_in(folder: &Path) -> Vec<PathBuf> {
    let mut saves = Vec::new();
    for entry in or_fail(folder, fs::read_dir(folder)) {
        let path = or_fail(folder, entry).path();
        if path.is_dir() {
            saves.extend(saves_in(&path));
        } else if path.extension().is_some_and(|extension| extension == EXTENSION) {
            saves.push(path);
        }
    }
    saves.sort();
    saves
}

#[track_caller]
fn or_fail<T>(path: &Path, result: io::Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("cannot use {}: {error}", path.display()),
    }
}
