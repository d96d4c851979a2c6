//! The promise of beats, on random scenes: after any patch, nothing is lost or repeated unless `Loaded` says so.
//!
//! A scene is data, which one saved body plays. The judge reads only the game's log and what the loads said.
//! `SKIPBEAT_CASES` sets the number of cases and `SKIPBEAT_SEED` the first seed, as for the other model checks.

mod edit;
mod judge;
mod loads;
mod play;
mod scene;

use edit::Edit;
use fastrand::Rng;
use judge::Judge;
use play::{Run, Snapshot};
use scene::{Scene, Style};
use skipbeat_save::Loaded;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

/// Runs `case` for each seed. Returns in how many it gave true, and of how many. It shows the shortest of the first
/// few failures.
fn check(cases: u64, case: impl Fn(&mut Rng) -> Result<bool, String>) -> (u64, u64) {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let first = setting("SKIPBEAT_SEED");
    let (cases, mut count) = (setting("SKIPBEAT_CASES").unwrap_or(first.map_or(cases, |_| 1)), 0);
    let failure = |seed| {
        let result = catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
        let why =
            result.unwrap_or_else(|_| Err("it panicked".to_owned())).map(|is_so| count += u64::from(is_so)).err()?;
        Some(format!("replay with SKIPBEAT_SEED={seed}\n{why}"))
    };
    let failures: Vec<_> = (first.unwrap_or(0)..).take(cases as usize).filter_map(failure).take(20).collect();
    assert!(failures.is_empty(), "{} failed; {}", failures.len(), failures.iter().min_by_key(|why| why.len()).unwrap());
    (count, cases)
}

/// Plays `run` for a while, but not to the end of its scene.
fn save_somewhere(random: &mut Rng, run: &mut Run) -> Snapshot {
    let mut last = run.snapshot();
    for _ in 0..random.u32(..24) {
        if !run.step().is_playing() {
            break;
        }
        last = run.snapshot();
    }
    last
}

/// A save that is made after a patched load must be as exact as any other.
fn check_saves_again(random: &mut Rng, scene: &Rc<Scene>, run: &mut Run) -> Result<(), String> {
    for _ in 0..random.u32(..3) * random.u32(..4) {
        run.step();
    }
    let (saved, mut copy) = (run.snapshot(), Run::new(scene));
    let loaded = copy.load(&saved, false).map_err(|error| format!("a later save does not load: {error}"))?;
    if loaded != Loaded::default() || copy.snapshot().save != saved.save {
        return Err(format!("a later save does not load as it was: {loaded:?}"));
    }
    let (expected, found) = (run.finish()?, copy.finish()?);
    if expected == found { Ok(()) } else { Err(format!("a later save has another future:\n{expected:?}\n{found:?}")) }
}

/// Gives whether plain `load` took every save.
fn patched(random: &mut Rng, style: Style) -> Result<bool, String> {
    let mut scene = Rc::new(Scene::random(random, style));
    let (mut run, mut judge, mut loads) = (Run::start(&scene), Judge::default(), true);
    let mut story = format!("{scene:?}");
    for _ in 0..random.u8(1..=2) {
        if !run.is_playing() {
            break;
        }
        let saved = save_somewhere(random, &mut run);
        let mut patch = Scene::clone(&scene);
        let edits: Vec<_> = (0..random.u8(1..=3)).filter_map(|_| Edit::apply(random, &mut patch)).collect();
        let old = std::mem::replace(&mut scene, Rc::new(patch));
        story += &format!("\nsaved in frame {}, with {:?}\nthen {edits:?}: {scene:?}", saved.frame, saved.log);

        run = Run::new(&scene);
        let loaded = run.load(&saved, false).or_else(|error| {
            loads = false;
            story += &format!("\nplain load: {error}");
            if style == Style::Straight {
                return Err(story.clone());
            }
            run.load(&saved, true).map_err(|error| format!("no load takes it: {error}\n{story}"))
        })?;
        story += &format!("\nloaded: {:?} {:?}", loaded.beats, loaded.restarted);
        judge.load(&old, &scene, &saved.log, &loaded);
    }
    let verdict = check_saves_again(random, &scene, &mut run).and_then(|()| judge.verdict(&scene, &run.finish()?));
    verdict.map(|()| loads).map_err(|why| format!("{why}\n{story}\nin all: {:?}", run.snapshot().log))
}

#[test]
fn a_scene_with_no_combinator_always_loads_and_keeps_the_promise() {
    check(400, |random| patched(random, Style::Straight));
}

#[test]
fn a_scene_with_joins_races_interrupts_and_skips_keeps_the_promise() {
    let (loaded, cases) = check(1_200, |random| patched(random, Style::Branching));
    println!("plain `load` took {loaded} of {cases}");
    assert!(cases < 100 || loaded * 100 >= cases * 95, "plain `load` took only {loaded} of {cases}");
}

#[test]
fn putting_a_scene_into_beats_changes_nothing() {
    check(400, |random| {
        let mut scene = Rc::new(Scene::random(random, Style::WithoutBeats));
        let (mut run, expected) = (Run::start(&scene), Run::start(&scene).finish()?);
        let saved = save_somewhere(random, &mut run);
        scene = Rc::new(edit::wrap(random, &scene));
        let story = format!("saved in frame {}, with {:?}\nthen {scene:?}", saved.frame, saved.log);
        run = Run::new(&scene);
        match run.load(&saved, false) {
            Ok(loaded) if loaded == Loaded::default() => {}
            other => return Err(format!("the load gave {other:?}\n{story}")),
        }
        check_saves_again(random, &scene, &mut run).map_err(|why| format!("{why}\n{story}"))?;
        if run.finish()? == expected {
            Ok(true)
        } else {
            Err(format!("it has another future than {expected:?}\n{story}"))
        }
    });
}

#[test]
fn loads_in_any_order_are_exact_beside_plain_code_destructors_and_kept_handles() {
    let (compared, cases) = check(300, loads::case);
    assert!(cases < 100 || compared * 2 > cases, "only {compared} of {cases} compared a future");
}
