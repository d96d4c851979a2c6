//! The world with its coroutines and systems: all that a skip runs ahead, and all that a save holds.

use std::time::Duration;

use anyhow::{Result, ensure};
use hecs::{Entity, World};
use skipbeat_hecs::skipbeat::BeatEventKind;
use skipbeat_hecs::{Coroutine, Input, Key, Runner};

use crate::autopilot::Standstill;
use crate::cli::{Cli, Scene};
use crate::output::Output;
use crate::save::{Components, Snapshot};
use crate::scenes::{self, Typing};
use crate::script::Script;
use crate::stage::first;
use crate::systems;

pub(crate) struct Simulation {
    pub(crate) world: World,
    pub(crate) input: Input,
    pub(crate) runner: Runner,
    scene: Scene,
    /// Has the coroutine that ends when the scene does.
    story: Entity,
    bullets: u32,
}

impl Simulation {
    /// With an empty world.
    pub(crate) fn new(cli: &Cli, script: Script, output: Output) -> Self {
        let mut runner = Runner::new();
        scenes::register(&mut runner);
        runner.insert_resource(script);
        runner.insert_resource(output);
        runner.insert_resource(Typing { speed: cli.speed, has_pauses: cli.pauses });
        if cli.headless {
            // A fixed step is never a hitch, however long it is.
            runner.scheduler_mut().set_frame_cap(Duration::MAX);
        }
        let (world, input) = (World::new(), Input::new());
        Self { world, input, runner, scene: cli.scene, story: Entity::DANGLING, bullets: cli.count }
    }

    pub(crate) fn start(&mut self, scene: Scene) {
        self.runner.shutdown(&mut self.world, &mut self.input);
        self.world = World::new();
        (self.scene, self.story) = (scene, scenes::set_up(scene, &mut self.world, self.bullets));
        // Components listen once they have run, and the scene's first frame may already bring a press.
        self.runner.step(&mut self.world, &mut self.input, Duration::ZERO);
    }

    /// Starts a scene and skips to `beat`, with the first answer to each choice. Nothing before the beat is printed.
    pub(crate) fn start_from(&mut self, scene: Scene, beat: &str) -> Result<()> {
        ensure!(scene == Scene::Cutscene, "--from needs the cutscene: the other scenes have no beats");
        self.output().hold();
        self.start(scene);
        let (story, mut passed) = (self.world.get::<&Coroutine>(self.story)?.handle(), Vec::new());
        loop {
            let began = self.runner.scheduler().beat_events().filter(|event| event.kind == BeatEventKind::Began);
            passed.extend(began.map(|event| event.name));
            if passed.iter().any(|name| name == beat) {
                self.output().release();
                return Ok(());
            }
            ensure!(story.is_running(), "no beat called `{beat}` came; those that did are {}", passed.join(", "));
            self.output().hold();
            let length = self.runner.next_virtual_frame().unwrap_or_else(|| {
                if first::<Standstill>(&self.world).is_some() {
                    self.input.press(Key::Enter);
                    self.input.release(Key::Enter);
                } else {
                    story.skip_world_to(beat);
                }
                Duration::ZERO
            });
            self.step(length);
        }
    }

    /// One frame, real or virtual.
    pub(crate) fn step(&mut self, elapsed: Duration) {
        self.runner.step(&mut self.world, &mut self.input, elapsed);
        systems::run(&mut self.world, self.runner.scheduler().delta(), elapsed);
    }

    pub(crate) fn snapshot(&mut self, frame: u64) -> Result<Snapshot> {
        ensure!(self.scene != Scene::Swarm, "the swarm's bullets are plain coroutines, which cannot be saved");
        // This runs the cleanups that are due, so it comes before the components.
        let coroutines = self.runner.save(&mut self.world, &mut self.input)?;
        ensure!(coroutines.left_out().is_empty(), "it would leave out {:?}", coroutines.left_out());
        let components = Components::of(&self.world);
        Ok(Snapshot { frame, scene: self.scene, story: self.story, components, coroutines })
    }

    /// After an error, the game is as it was.
    pub(crate) fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let mut world = snapshot.components.to_world()?;
        self.runner.load(&mut world, &mut self.input, &snapshot.coroutines)?;
        (self.world, self.scene, self.story) = (world, snapshot.scene, snapshot.story);
        Ok(())
    }

    pub(crate) fn scene(&self) -> Scene {
        self.scene
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.world.get::<&Coroutine>(self.story).is_ok_and(|story| story.is_running())
    }

    pub(crate) fn output(&mut self) -> &mut Output {
        self.runner.resource_mut().expect("`new` gives the runner the output")
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.runner.shutdown(&mut self.world, &mut self.input);
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::output::Format;
    use crate::stage::{Cat, Choice};

    const FRAME: Duration = Duration::from_millis(16);

    fn cutscene() -> Simulation {
        let (script, output) = (Script::read(scenes::STORY).unwrap(), Output::new(Format::Silent, std::io::stdout()));
        let mut simulation = Simulation::new(&Cli::parse_from(["demo"]), script, output);
        simulation.runner.scheduler_mut().set_skip_frame(FRAME);
        simulation.start(Scene::Cutscene);
        simulation
    }

    #[test]
    fn a_skip_leaves_the_cat_where_as_many_watched_frames_do() {
        let (mut skipped, mut watched) = (cutscene(), cutscene());
        skipped.input.press(Key::Escape);
        skipped.step(FRAME);
        watched.step(FRAME);
        while let Some(length) = skipped.runner.next_virtual_frame() {
            skipped.step(length);
            watched.step(FRAME);
        }
        assert_eq!(skipped.world.query_mut::<&Choice>().into_iter().len(), 1);
        let [skipped, watched] = [skipped, watched].map(|simulation| first::<Cat>(&simulation.world).unwrap().x);
        assert!(skipped == watched && skipped > 1000.0, "{skipped}, {watched}");
    }
}
