//! The scene, and the host that brings an edited file or another language into it.

use crate::story::Story;
use hecs::World;
use skipbeat_hecs::{Coroutine, Error, Input, Key, Runner, SavedCo};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What ships with the game, and so is in no save.
#[derive(Clone)]
struct Content {
    story: Story,
    language: String,
}

/// What is on the screen.
#[derive(Default)]
struct Speech {
    id: String,
    /// The part that has been typed, until that is all of it.
    part: Option<String>,
}

async fn tell(co: SavedCo, (): ()) -> Result<(), Error> {
    for id in co.content(|content: &Content| content.story.ids.clone())? {
        co.try_beat(&id, async || say(co, &id).await).await?;
    }
    Ok(())
}

async fn say(co: SavedCo, id: &str) -> Result<(), Error> {
    let text = co.content(|content: &Content| content.story.text(id, &content.language).to_owned())?;
    let show = |speech: &mut Speech, part: Option<&str>| *speech = Speech { id: id.into(), part: part.map(Into::into) };
    let typing = co.typewrite(&text, 20.0, |world, part| world.resource().map(|speech| show(speech, Some(part))));
    co.skippable(|| co.pressed(Key::Enter), typing).await?;
    co.resource(|speech| show(speech, None))?;
    co.prompt(Key::Enter).await;
    Ok(())
}

pub(crate) struct Player {
    world: World,
    input: Input,
    runner: Runner,
    path: PathBuf,
    /// What the file held when it was last read, or why it could not be read.
    source: Result<String, String>,
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| error.to_string())
}

impl Player {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let (mut world, mut runner, source) = (World::new(), Runner::new(), read(path));
        let story = Story::parse(&source.clone().map_err(Error::new)?)?;
        runner.register("tell", tell);
        runner.scheduler_mut().on_problem(|problem| eprintln!("{problem}"));
        runner.insert_resource(Content { language: story.languages[0].clone(), story });
        runner.insert_resource(Speech::default());
        world.spawn((Coroutine::saved(tell, ()),));
        Ok(Self { world, input: Input::new(), runner, path: path.to_owned(), source })
    }

    pub(crate) fn step(&mut self, elapsed: Duration) {
        self.runner.step(&mut self.world, &mut self.input, elapsed);
    }

    pub(crate) fn press_enter(&mut self) {
        self.input.press(Key::Enter);
        self.input.release(Key::Enter);
    }

    /// The id of the line, and what shows of it. `None` once the story is over.
    pub(crate) fn screen(&self) -> Option<(&str, &str)> {
        let (Speech { id, part }, content) = (self.runner.resource()?, self.content());
        let shown = part.as_deref().unwrap_or_else(|| content.story.text(id, &content.language));
        (!self.runner.scheduler().is_empty()).then_some((id, shown))
    }

    pub(crate) fn languages(&self) -> String {
        self.content().story.languages.join(", ")
    }

    pub(crate) fn set_language(&mut self, language: &str) -> Result<(), Error> {
        if !self.content().story.languages.iter().any(|known| known == language) {
            return Err(Error::new(format!("the story is not in `{language}`, only in: {}", self.languages())));
        }
        self.replace(Content { language: language.to_owned(), ..self.content().clone() })
    }

    /// Takes in the file, if it has changed. Each fault is reported once, and the story goes on as it was.
    pub(crate) fn follow_the_file(&mut self) -> Result<(), Error> {
        let source = read(&self.path);
        if source == self.source {
            return Ok(());
        }
        self.source = source.clone();
        let story = Story::parse(&source.map_err(Error::new)?)?;
        self.replace(Content { story, language: self.content().language.clone() })
    }

    /// A load replays the scene, which reads its content again, and finds its place by the ids.
    fn replace(&mut self, content: Content) -> Result<(), Error> {
        let (save, old) = (self.runner.save(&mut self.world, &mut self.input)?, self.content().clone());
        self.runner.insert_resource(content);
        if let Err(error) = self.runner.load(&mut self.world, &mut self.input, &save) {
            self.runner.insert_resource(old);
            return Err(error.into());
        }
        Ok(())
    }

    fn content(&self) -> &Content {
        self.runner.resource().expect("the player is made with content")
    }
}
