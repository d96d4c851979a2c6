//! The host: runs each real frame, and acts on the keys that change scenes, save, load and roll back.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use skipbeat_hecs::{Key, MouseButton};
use winit::event::{DeviceEvent, WindowEvent};

use crate::autopilot::Autopilot;
use crate::cli::{Cli, Scene};
use crate::draw::Renderer;
use crate::hud::Hud;
use crate::inspector::Pager;
use crate::meter::Meter;
use crate::output::{Event, Output, report};
use crate::save::{History, SavedGame};
use crate::scenes;
use crate::script::Script;
use crate::simulation::Simulation;
use crate::stage::SwarmHud;

/// How much of a real frame a skip may take in a window, which leaves time to draw.
const SKIP_TIME: Duration = Duration::from_millis(8);
const SCENE_KEYS: [(Key, Scene); 3] =
    [(Key::Digit1, Scene::Dialogue), (Key::Digit2, Scene::Cutscene), (Key::Digit3, Scene::Swarm)];

pub(crate) struct Game {
    simulation: Simulation,
    history: History,
    autopilot: Autopilot,
    inspector: Pager,
    hud: Hud,
    meter: Meter,
    /// Counts real frames.
    frame: u64,
    /// Whether the scene's `end` is still to be printed.
    is_playing: bool,
    is_headless: bool,
    skip_rate: Option<u32>,
    slot: PathBuf,
    script_checksum: u32,
}

/// # Frames
impl Game {
    /// `cli.headless` is also set when there turned out to be no display.
    pub(crate) fn new(cli: &Cli, script: Script, output: Output) -> Result<Self> {
        let mut game = Self {
            script_checksum: script.checksum(),
            simulation: Simulation::new(cli, script, output),
            history: History::default(),
            autopilot: Autopilot::new(cli),
            inspector: Pager::default(),
            hud: Hud::default(),
            meter: Meter::default(),
            frame: 0,
            is_playing: true,
            is_headless: cli.headless,
            skip_rate: cli.skip_rate,
            slot: cli.slot.clone(),
        };
        match (&cli.load, &cli.from) {
            (Some(path), _) => game.resume(path)?,
            (None, Some(beat)) => game.simulation.start_from(cli.scene, beat)?,
            (None, None) => game.start(cli.scene),
        }
        Ok(game)
    }

    pub(crate) fn handle(&mut self, event: &WindowEvent) {
        self.simulation.input.handle_window_event(event);
    }

    pub(crate) fn handle_device(&mut self, event: &DeviceEvent) {
        self.simulation.input.handle_device_event(event);
    }

    pub(crate) fn step(&mut self, elapsed: Duration) {
        self.frame += 1;
        self.simulation.output().begin_frame(self.frame);
        self.autopilot.tap_keys(self.frame, &mut self.simulation.input);

        let (input, is_paused) = (&self.simulation.input, self.simulation.runner.scheduler().is_paused());
        self.inspector.read_keys(input);
        let (wants_save, wants_load) = (input.just_pressed(Key::F5), input.just_pressed(Key::F9));
        let wants_rollback = input.just_pressed(Key::Backspace) || input.just_pressed(MouseButton::WheelUp);
        if let Some((_, scene)) = SCENE_KEYS.into_iter().find(|&(key, _)| input.just_pressed(key) && !is_paused) {
            self.start(scene);
        }

        self.play(elapsed);
        self.autopilot.observe(self.frame, &mut self.simulation.world, &self.simulation.input);
        self.attempt(true, Self::mark_line);
        self.attempt(wants_save, Self::quick_save);
        self.attempt(wants_load, Self::quick_load);
        self.attempt(wants_rollback && !is_paused, Self::roll_back);

        let scheduler = self.simulation.runner.scheduler();
        self.hud.pass(elapsed, scheduler.is_skipping_world() && !scheduler.is_paused());
        self.inspector.show(&mut self.hud.inspector, scheduler, elapsed);
    }

    /// Returns what [`Renderer::draw`] does, and notes the time that it took.
    pub(crate) fn draw<'a>(&mut self, renderer: &'a mut Renderer) -> &'a [u8] {
        let start = Instant::now();
        self.hud.hints = scenes::hints(self.simulation.scene());
        self.hud.has_end_card = !self.is_playing && !self.is_headless;
        let picture = renderer.draw(&self.simulation.world, &self.hud);
        for figures in self.simulation.world.query_mut::<&mut SwarmHud>() {
            figures.drawing = start.elapsed();
        }
        picture
    }

    /// A window outlasts its scene, so that another can be chosen.
    pub(crate) fn has_ended(&mut self) -> bool {
        self.simulation.output().is_closed() || self.autopilot.is_done() || self.is_headless && !self.is_playing
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        if self.is_playing {
            self.simulation.output().print(Event::End);
        }
        self.simulation.output().finish()
    }

    fn start(&mut self, scene: Scene) {
        self.simulation.start(scene);
        (self.history, self.is_playing) = (History::default(), true);
    }

    /// The real frame, then a world skip's virtual ones. Those that do not fit come after the next real frame.
    fn play(&mut self, elapsed: Duration) {
        let (simulation, start) = (&mut self.simulation, Instant::now());
        // In a skip, how long the machine took to draw must not change the game.
        let elapsed = simulation.runner.next_drawn_frame().unwrap_or(elapsed);
        simulation.step(elapsed);
        if let Some(figures) = self.meter.record(&mut simulation.world, start.elapsed()) {
            simulation.output().print(Event::Figures(figures));
        }
        for _ in 0..self.skip_rate.unwrap_or(u32::MAX) {
            let Some(length) = simulation.runner.next_virtual_frame() else { break };
            simulation.step(length);
            if !self.is_headless && start.elapsed() >= SKIP_TIME {
                break;
            }
        }
        if self.is_playing && !simulation.is_playing() {
            self.is_playing = false;
            simulation.output().print(Event::End);
        }
    }
}

/// # Saving
impl Game {
    pub(crate) fn save(&mut self, path: &Path) -> Result<()> {
        let mut save = || {
            let game = SavedGame {
                script: self.script_checksum,
                now: self.simulation.snapshot(self.frame)?,
                history: self.history.clone(),
                input: self.simulation.input.state(),
                looped_frames: self.autopilot.looped_frames(),
            };
            game.write(path)
        };
        save().with_context(|| format!("cannot save to {}", path.display()))
    }

    fn load(&mut self, path: &Path, prepare: impl FnOnce(&mut Simulation, &SavedGame)) -> Result<SavedGame> {
        let load = || {
            let game = SavedGame::read(path)?;
            ensure!(
                game.now.scene != Scene::Dialogue || game.script == self.script_checksum,
                "it was made for another script; give the --script that it was saved with, or none if it had none"
            );
            prepare(&mut self.simulation, &game);
            self.simulation.restore(&game.now)?;
            (self.history, self.is_playing) = (game.history.clone(), self.simulation.is_playing());
            Ok(game)
        };
        load().with_context(|| format!("cannot load {}", path.display()))
    }

    /// Goes on from a save as the run that made it would have.
    fn resume(&mut self, path: &Path) -> Result<()> {
        let is_headless = self.is_headless;
        let game = self.load(path, |simulation, game| {
            // In a window, the keys that were held then are not held now.
            if is_headless {
                simulation.input.restore(&game.input);
            }
        })?;
        self.frame = game.now.frame;
        self.simulation.output().begin_frame(self.frame);
        self.autopilot.resume(self.frame, game.looped_frames);
        self.autopilot.decide(self.frame, &mut self.simulation.world, &self.simulation.input);
        Ok(())
    }

    fn quick_save(&mut self) -> Result<()> {
        self.save(&self.slot.clone())?;
        self.hud.notify("Saved".to_owned());
        self.simulation.output().print(Event::Save);
        Ok(())
    }

    fn quick_load(&mut self) -> Result<()> {
        let to = self.load(&self.slot.clone(), |_, _| {})?.now.frame;
        self.hud.notify("Loaded".to_owned());
        self.after_jump(Event::Load { to });
        Ok(())
    }

    /// Lines that a skip passes were never seen, so they get no place in the history.
    fn mark_line(&mut self) -> Result<()> {
        let has_new_line = self.simulation.output().take_new_line();
        if has_new_line && !self.simulation.runner.scheduler().is_skipping_world() {
            self.history.push(self.simulation.snapshot(self.frame).context("cannot keep this line for a rollback")?);
        }
        Ok(())
    }

    fn roll_back(&mut self) -> Result<()> {
        let Some(line) = self.history.step_back() else { return Ok(()) };
        self.simulation.restore(line).context("cannot roll back")?;
        let to = line.frame;
        self.is_playing = self.simulation.is_playing();
        self.after_jump(Event::Rollback { to });
        Ok(())
    }

    fn after_jump(&mut self, event: Event<'_>) {
        self.simulation.output().print(event);
        self.autopilot.decide(self.frame, &mut self.simulation.world, &self.simulation.input);
    }

    /// The game goes on after a failure.
    fn attempt(&mut self, is_wanted: bool, action: fn(&mut Self) -> Result<()>) {
        if let Some(Err(error)) = is_wanted.then(|| action(self)) {
            report(format_args!("error: {error:#}"));
            self.hud.notify(format!("{error:#}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::output::Format;
    use crate::stage::{Cat, first};

    /// Where the cat is, and how many frames have run, as a skip ends on a machine whose frames take `frame_time`.
    fn after_a_skip(skip_rate: &str, frame_time: Duration) -> (f32, u64) {
        let cli = Cli::parse_from(["demo", "cutscene", "--headless", "--press", "1:Escape", "--skip-rate", skip_rate]);
        let (script, output) = (Script::read(scenes::STORY).unwrap(), Output::new(Format::Silent, io::stdout()));
        let mut game = Game::new(&cli, script, output).unwrap();
        game.step(Duration::from_millis(16));
        while game.simulation.runner.is_skipping_world() {
            game.step(frame_time);
        }
        (first::<Cat>(&game.simulation.world).unwrap().x, game.simulation.runner.scheduler().frame())
    }

    #[test]
    fn a_skip_ends_the_same_on_a_slow_machine() {
        let quick = after_a_skip("100000", Duration::from_millis(16));
        assert!(quick.1 > 500, "{quick:?}");
        assert_eq!(after_a_skip("3", Duration::from_millis(90)), quick);
        assert_eq!(after_a_skip("50", Duration::from_millis(7)), quick);
    }
}
