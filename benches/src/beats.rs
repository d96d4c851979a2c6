//! Scenes in beats beside the same ones in steps: loading them, patched or not, and waiting inside them.

use crate::common::Counter;
use crate::game::Game;
use crate::workload::Workload;
use skipbeat_hecs::{Coroutine, Error, Save, SavedCo};
use std::rc::Rc;

/// What ships with the game.
#[derive(Clone)]
struct Script {
    in_beats: bool,
    /// The id of each line, and whether a patch has added a wait to it.
    lines: Rc<[(String, bool)]>,
}

async fn scene(co: SavedCo, (): ()) -> Result<(), Error> {
    let Script { in_beats, lines } = co.content(Script::clone)?;
    for (id, has_pause) in lines.iter() {
        let line = async || {
            if *has_pause {
                co.next_frame().await;
            }
            co.component(|counter: &mut Counter| counter.0 += 1)?;
            co.typewrite("The gate opens now.", 1e3, |_, _| ()).await;
            Ok(())
        };
        if in_beats { co.try_beat(id, line).await? } else { co.try_step(id, line).await? }
    }
    Ok(())
}

fn game_with(script: &Script) -> Game {
    let mut game = Game::default();
    game.runner.register("scene", scene);
    game.runner.insert_resource(script.clone());
    game
}

/// In turn adds, cuts, moves and renames a finished line. The last edit changes the inside of the one under way.
fn patch(lines: &mut Vec<(String, bool)>, edits: usize) {
    let (under_way, gap) = (lines.len() - 1, lines.len() / edits);
    lines[under_way].1 = true;
    for edit in (1..edits).rev() {
        match (edit % 4, edit * gap) {
            (0, at) => lines.insert(at, (format!("new {edit}"), false)),
            (1, at) => _ = lines.remove(at),
            (2, at) => lines.swap(at, at - gap / 2),
            (_, at) => lines[at].0.push('\''),
        }
    }
}

/// A "frame" loads, in a new game, a save from the last of `count` lines.
fn load(count: usize, in_beats: bool, edits: usize) -> Workload {
    let mut lines: Vec<_> = (0..count).map(|line| (format!("line {line}"), false)).collect();
    let mut old = game_with(&Script { in_beats, lines: lines.clone().into() });
    let actor = old.world.spawn((Counter(0), Coroutine::saved(scene, ())));
    while old.world.get::<&Counter>(actor).is_ok_and(|counter| counter.0 < count as u64) {
        old.step();
    }
    let bytes = old.runner.save(&mut old.world, &mut old.input).expect("it is between frames").to_bytes();
    if edits > 0 {
        patch(&mut lines, edits);
    }
    let script = Script { in_beats, lines: lines.into() };
    let load = move |loads: &mut u64| {
        let (mut game, save) = (game_with(&script), Save::from_bytes(&bytes).expect("the bytes are whole"));
        game.world.spawn_at(actor, (Counter(0),));
        let loaded = game.runner.load(&mut game.world, &mut game.input, &save).expect("beats take any of these edits");
        let listed = (1..edits).map(|edit| [1, 1, 0, 2][edit % 4]).sum::<usize>() + edits.min(1);
        *loads += u64::from(loaded.beats.len() == listed && game.runner.scheduler().len() == 1);
    };
    Workload::new(0, load, |loads| *loads, |loads| loads)
}

/// Loads a scene whose lines are steps.
pub fn load_steps(count: usize) -> Workload {
    load(count, false, 0)
}

/// Loads a scene whose lines are beats.
pub fn load_beats(count: usize) -> Workload {
    load(count, true, 0)
}

/// [`load_beats`], after an edit for every twenty lines.
pub fn load_patched(count: usize) -> Workload {
    load(count, true, count / 20)
}

/// [`load_beats`] for a tenth of `count`.
pub fn tenth_load_beats(count: usize) -> Workload {
    load_beats(count / 10)
}

/// [`load_patched`] for a tenth of `count`.
pub fn tenth_load_patched(count: usize) -> Workload {
    load_patched(count / 10)
}

async fn touch(co: SavedCo) -> Result<(), Error> {
    loop {
        co.next_frame().await;
        co.component(|counter: &mut Counter| counter.0 += 1)?;
    }
}

fn touching<B: Future<Output = Result<(), Error>> + 'static>(
    count: usize,
    body: impl Fn(SavedCo, ()) -> B + Copy + 'static,
) -> Workload {
    let mut game = Game::default();
    game.runner.register("touch", body);
    game.spawn(count, || (Counter(0), Coroutine::saved(body, ())));
    game.touched(count)
}

/// Waits a frame and changes a component, inside a beat.
pub fn touch_in_beat(count: usize) -> Workload {
    touching(count, async |co, ()| co.try_beat("touch", async || touch(co).await).await)
}

/// The same inside a step.
pub fn touch_in_step(count: usize) -> Workload {
    touching(count, async |co, ()| co.try_step("touch", async || touch(co).await).await)
}
