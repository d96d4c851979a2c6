//! A scene that the player can roll back a line at a time, and that goes on from its autosave when it is run again.
//!
//! `cargo run -p examples --example rollback -- ferry.save`

use hecs::World;
use serde::{Deserialize, Serialize};
use skipbeat::BeatEventKind;
use skipbeat_hecs::{Coroutine, Error, Input, Key, Runner, SavedCo, SavedGame};
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How many lines the player can go back.
const STEPS_BACK: usize = 3;

#[derive(Serialize, Deserialize)]
struct Gold(u32);

#[derive(Default, Serialize, Deserialize)]
struct Speech(String);

async fn say(co: SavedCo, id: &str, text: &str) -> Result<(), Error> {
    co.try_beat(id, async || {
        co.component(|speech: &mut Speech| text.clone_into(&mut speech.0))?;
        co.prompt(Key::Enter).await;
        Ok(())
    })
    .await
}

async fn ferry(co: SavedCo, (): ()) -> Result<(), Error> {
    say(co, "hail", "The ferry is about to leave.").await?;
    say(co, "fare", "The fare is three coins.").await?;
    let pays = co.try_beat("pay?", async || {
        co.component(|speech: &mut Speech| speech.0 = "Will you pay? (y or n)".to_owned())?;
        Ok(co.pressed([Key::KeyY, Key::KeyN]).await == Key::KeyY)
    });
    if pays.await? {
        co.try_beat("pay", async || co.component(|gold: &mut Gold| gold.0 -= 3)).await?;
        say(co, "aboard", "You cross with dry feet.").await?;
    } else {
        say(co, "swim", "You swim. It is October.").await?;
    }
    say(co, "shore", "The far shore looks much like the near one.").await
}

struct Game {
    world: World,
    input: Input,
    runner: Runner,
    /// A save from the start of each of the latest lines. The last is of the line that is showing.
    history: VecDeque<SavedGame>,
    slot: PathBuf,
}

impl Game {
    /// Goes on from the file `slot`, if there is one.
    fn open(slot: PathBuf) -> Result<Self, Error> {
        let (mut world, mut input, mut runner) = (World::new(), Input::new(), Runner::new());
        runner.register("ferry", ferry);
        runner.register_component::<Gold>("gold");
        runner.register_component::<Speech>("speech");
        runner.scheduler_mut().on_problem(|problem| eprintln!("{problem}"));

        let mut history = VecDeque::new();
        if slot.try_exists()? {
            let mut bytes = Vec::new();
            File::open(&slot)?.take(SavedGame::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            history.push_back(SavedGame::from_bytes(&bytes)?);
            runner.load_game(&mut world, &mut input, &history[0])?;
        } else {
            world.spawn((Gold(10), Speech::default(), Coroutine::saved(ferry, ())));
        }
        let mut game = Self { world, input, runner, history, slot };
        game.step()?;
        Ok(game)
    }

    fn step(&mut self) -> Result<(), Error> {
        self.runner.step(&mut self.world, &mut self.input, Duration::from_secs(1) / 60);
        if self.runner.scheduler().beat_events().any(|event| event.kind == BeatEventKind::Began) {
            let save = self.runner.save_game(&mut self.world, &mut self.input)?;
            write_whole(&self.slot, &save.to_bytes())?;
            if self.history.len() > STEPS_BACK {
                self.history.pop_front();
            }
            self.history.push_back(save);
        }
        Ok(())
    }

    fn tap(&mut self, key: Key) -> Result<(), Error> {
        self.input.press(key);
        self.input.release(key);
        self.step()
    }

    /// Returns whether there was a line to go back to.
    fn roll_back(&mut self) -> Result<bool, Error> {
        let Some(previous) = self.history.iter().nth_back(1) else { return Ok(false) };
        self.runner.load_game(&mut self.world, &mut self.input, previous)?;
        write_whole(&self.slot, &previous.to_bytes())?;
        self.history.pop_back();
        Ok(true)
    }

    fn screen(&mut self) -> String {
        let heroes = self.world.query_mut::<(&Gold, &Speech)>().into_iter();
        heroes.map(|(gold, speech)| format!("[{} coins] {}", gold.0, speech.0)).collect()
    }
}

/// Writes beside the file and then renames, so that a kill or a power cut at any moment leaves the old file or the new.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(".new");
    let mut file = File::create(&draft)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    fs::rename(draft, path)
}

fn play(slot: &Path) -> Result<(), Error> {
    let mut game = Game::open(slot.to_owned())?;
    println!(
        "Enter goes on. `b` and Enter goes back, up to {STEPS_BACK} lines. Kill it at any time.\n{}",
        game.screen()
    );
    for command in io::stdin().lines() {
        match command?.trim() {
            "b" if game.roll_back()? => {}
            "b" => println!("That is as far back as it goes."),
            "y" => game.tap(Key::KeyY)?,
            "n" => game.tap(Key::KeyN)?,
            _ => game.tap(Key::Enter)?,
        }
        if game.runner.scheduler().is_empty() {
            println!("The end.");
            return Ok(fs::remove_file(slot)?);
        }
        println!("{}", game.screen());
    }
    Ok(())
}

fn main() {
    let slot = std::env::args_os().nth(1).map_or_else(|| PathBuf::from("ferry.save"), PathBuf::from);
    if let Err(error) = play(&slot) {
        eprintln!("{}: {error}", slot.display());
        std::process::exit(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::{Command, Stdio};

    fn after(slot: &Path, keys: &[Key]) -> Game {
        let mut game = Game::open(slot.to_owned()).unwrap();
        keys.iter().for_each(|&key| game.tap(key).unwrap());
        game
    }

    #[test]
    fn going_back_undoes_the_fare_and_allows_the_other_answer() {
        let folder = tempfile::tempdir().unwrap();
        let mut game = after(&folder.path().join("slot"), &[Key::Enter, Key::Enter, Key::KeyY]);
        assert_eq!(game.screen(), "[7 coins] You cross with dry feet.");
        assert!(game.roll_back().unwrap());
        game.tap(Key::KeyN).unwrap();
        assert_eq!(game.screen(), "[10 coins] You swim. It is October.");
    }

    #[test]
    fn the_history_is_bounded_and_the_file_follows_it() {
        let folder = tempfile::tempdir().unwrap();
        let slot = folder.path().join("slot");
        let mut game = after(&slot, &[Key::Enter, Key::Enter, Key::KeyY, Key::Enter]);
        assert_eq!([(); 4].map(|()| game.roll_back().unwrap()), [true, true, true, false]);
        assert_eq!(game.screen(), "[10 coins] The fare is three coins.");
        assert_eq!(after(&slot, &[Key::Enter]).screen(), "[10 coins] Will you pay? (y or n)");
    }

    #[test]
    fn a_kill_while_it_saves_leaves_a_file_that_loads() {
        const SLOT: &str = "ROLLBACK_SLOT";
        if let Some(slot) = std::env::var_os(SLOT) {
            let mut game = after(Path::new(&slot), &[]);
            // Bounded, in case the parent dies first.
            return (0..100_000).for_each(|_| assert!(game.tap(Key::Enter).is_ok() && game.roll_back().unwrap()));
        }
        for looks in [1, 100, 1_000] {
            let folder = tempfile::tempdir().unwrap();
            let slot = folder.path().join("slot");
            let mut child = Command::new(std::env::current_exe().unwrap());
            let mut child = child.arg("a_kill_while").env(SLOT, &slot).stdout(Stdio::null()).spawn().unwrap();
            // Whatever a reader can see is what a kill at that moment would leave.
            let seen = std::iter::from_fn(|| child.try_wait().unwrap().is_none().then(|| fs::read(&slot).ok()));
            let whole = seen.flatten().take(looks).filter(|bytes| SavedGame::from_bytes(bytes).is_ok()).count();
            child.kill().unwrap();
            child.wait().unwrap();
            assert_eq!(whole, looks);
            assert!(after(&slot, &[]).screen().starts_with("[10 coins] The f"));
        }
    }
}
