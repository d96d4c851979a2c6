//! The host: compiles the story, steps it, and saves Ink's state and the screen beside the coroutine.

use std::fs;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bladeink::story::Story;
use bladeink_compiler::{Compiler, CompilerError, CompilerOptions};
use serde::{Deserialize, Serialize};
use skipbeat::{ProblemKind, Scheduler};
use skipbeat_input::{Input, Key};
use skipbeat_save::{Save, Saving};

use crate::script::{Game, Screen, play};

pub(crate) struct Player {
    scheduler: Scheduler<Game>,
    game: Game,
    /// The story as Ink's JSON.
    compiled: String,
    problems: mpsc::Receiver<String>,
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    /// The checksum of the compiled story.
    story: u32,
    ink: String,
    screen: Screen,
    coroutines: Save,
}

impl Player {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let compiled = compile(path).with_context(|| format!("cannot play {}", path.display()))?;
        let mut game = Game { story: new_story(&compiled)?, screen: Screen::default(), input: Input::new() };

        let mut scheduler = Scheduler::new();
        let (report, problems) = mpsc::channel();
        scheduler.on_problem(move |problem| {
            // A skip gives up on a story that talks for ever, which then plays on.
            if problem.kind != ProblemKind::Skip {
                _ = report.send(problem.to_string());
            }
        });
        // A skip has a budget of frames, and nothing here moves. So a skipped line need take only one.
        scheduler.set_skip_frame(Duration::from_secs(3600));
        scheduler.register("play", play);
        scheduler.start_saved(&mut game, play, ());
        Ok(Self { scheduler, game, compiled, problems })
    }

    pub(crate) fn tap(&mut self, key: Key) {
        self.game.input.press(key);
        self.game.input.release(key);
    }

    /// Fails if the story does.
    pub(crate) fn step(&mut self, elapsed: Duration) -> Result<()> {
        self.scheduler.step(&mut self.game, elapsed);
        self.game.input.end_frame();
        if let Ok(problem) = self.problems.try_recv() {
            bail!(problem);
        }
        Ok(())
    }

    pub(crate) fn screen(&self) -> &Screen {
        &self.game.screen
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.scheduler.is_empty()
    }

    /// Replaces the file by a rename, so that a failure leaves the old one whole.
    pub(crate) fn save(&mut self, path: &Path) -> Result<()> {
        let saved = SavedGame {
            coroutines: self.scheduler.save(&mut self.game)?,
            story: crc32fast::hash(self.compiled.as_bytes()),
            ink: self.game.story.save_state()?,
            screen: self.game.screen.clone(),
        };
        let file = tempfile::NamedTempFile::new_in(path.with_file_name("."))?;
        fs::write(&file, serde_json::to_vec(&saved)?)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }

    /// After an error, the game is as it was.
    pub(crate) fn load(&mut self, path: &Path) -> Result<()> {
        let saved: SavedGame = serde_json::from_slice(&fs::read(path)?).context("it is not a whole save")?;
        ensure!(saved.story == crc32fast::hash(self.compiled.as_bytes()), "it was made for another story");
        let mut story = new_story(&self.compiled)?;
        story.load_state(&saved.ink)?;

        self.scheduler.load(&mut self.game, &saved.coroutines)?;
        (self.game.story, self.game.screen) = (story, saved.screen);
        Ok(())
    }
}

/// The player binds no `EXTERNAL` function, so it runs those that the story also has in Ink.
fn new_story(compiled: &str) -> Result<Story> {
    let mut story = Story::new(compiled)?;
    story.set_allow_external_function_fallbacks(true);
    Ok(story)
}

fn compile(path: &Path) -> Result<String> {
    let read = |path: &Path| fs::read_to_string(path).map(|text| text.trim_start_matches('\u{feff}').to_owned());
    let include = |name: &str| {
        read(&path.with_file_name(name)).map_err(|error| CompilerError::invalid_source(format!("{name}: {error}")))
    };
    let options = CompilerOptions { source_filename: Some(path.display().to_string()), ..Default::default() };
    Ok(Compiler::with_options(options).compile_with_file_handler(&read(path)?, include)?)
}
