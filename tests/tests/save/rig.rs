//! A small game on the plain scheduler, and the check that it can be saved in any frame.

use serde::{Deserialize, Serialize};
use skipbeat::{Problem, Scheduler, Signal};
use skipbeat_input::{Input, InputState, Key};
use skipbeat_motion::Claims;
use skipbeat_save::{Loaded, Returned, Save, SavedCo, SavedGuard, SavedHandle, Saving};
use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Mutex;
use std::time::Duration;

pub(crate) const FRAME: Duration = Duration::from_millis(10);

pub(crate) type Co = SavedCo<Game>;

/// All that the host saves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scene {
    pub(crate) frame: u64,
    pub(crate) log: Vec<String>,
    pub(crate) x: f32,
    pub(crate) text: String,
    pub(crate) flag: bool,
}

#[derive(Default)]
pub(crate) struct Game {
    pub(crate) scene: Scene,
    pub(crate) input: Input,
    pub(crate) bell: Signal<u32>,
    /// What ships with the game, and is in no save.
    pub(crate) script: Vec<&'static str>,
    claims: Claims,
}

impl Game {
    pub(crate) fn note(&mut self, text: impl std::fmt::Display) {
        self.scene.log.push(format!("{text}@{}", self.scene.frame));
    }
}

impl AsMut<Input> for Game {
    fn as_mut(&mut self) -> &mut Input {
        &mut self.input
    }
}

impl AsMut<Claims> for Game {
    fn as_mut(&mut self) -> &mut Claims {
        &mut self.claims
    }
}

pub(crate) fn note(co: Co, text: impl std::fmt::Display) {
    co.with(|game| game.note(&text));
}

pub(crate) async fn after(co: Co, seconds: f32, text: &str) {
    co.seconds(seconds).await;
    note(co, text);
}

#[track_caller]
pub(crate) fn guard(co: Co, text: &'static str) -> SavedGuard {
    co.defer(move |game| game.note(text))
}

/// `mem::forget`, which the leak sanitizer does not report.
pub(crate) fn forget(guard: SavedGuard) {
    static KEPT: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    KEPT.lock().unwrap().push(Box::into_raw(Box::new(guard)).addr());
}

/// What a load says of beats, in short.
pub(crate) fn beats(loaded: &Loaded) -> Vec<String> {
    let kind = |change| format!("{change:?}").split('(').next().unwrap().to_owned();
    loaded.beats.iter().map(|beat| format!("{} {}", kind(&beat.change), beat.name)).collect()
}

/// A loop's only round.
pub(crate) async fn once<S>(wait: impl Future<Output = ()>) -> ControlFlow<(), S> {
    wait.await;
    ControlFlow::Break(())
}

pub(crate) fn at(frame: u64, wanted: u64, act: impl FnOnce()) {
    if frame == wanted {
        act();
    }
}

pub(crate) struct Run {
    pub(crate) scheduler: Scheduler<Game>,
    pub(crate) game: Game,
    problems: Rc<RefCell<Vec<Problem>>>,
}

/// The game's own file.
pub(crate) struct Snapshot {
    pub(crate) save: Save,
    pub(crate) scene: Scene,
    input: InputState,
}

impl Run {
    pub(crate) fn new() -> Self {
        let (mut scheduler, problems) = (Scheduler::new(), Rc::<RefCell<Vec<_>>>::default());
        let collected = Rc::clone(&problems);
        scheduler.on_problem(move |problem| collected.borrow_mut().push(problem));
        scheduler.set_skip_frame(FRAME);
        let mut game = Game::default();
        game.input.follow(&scheduler);
        Self { scheduler, game, problems }
    }

    /// A game that knows `body` as `main`.
    #[track_caller]
    pub(crate) fn knowing<B, M>(body: impl Fn(Co, ()) -> B + Copy + 'static) -> Self
    where
        B: Future<Output: Returned<M>> + 'static,
    {
        let mut run = Self::new();
        run.scheduler.register("main", body);
        run
    }

    /// The same, with it started.
    #[track_caller]
    pub(crate) fn playing<B, M>(body: impl Fn(Co, ()) -> B + Copy + 'static) -> Self
    where
        B: Future<Output: Returned<M>> + 'static,
    {
        let mut run = Self::knowing(body);
        run.scheduler.start_saved(&mut run.game, body, ());
        run
    }

    /// One frame, which is a virtual one if the world is being skipped.
    pub(crate) fn step(&mut self) {
        let elapsed = self.scheduler.next_virtual_frame().unwrap_or(FRAME);
        self.game.scene.frame += 1;
        self.scheduler.step(&mut self.game, elapsed);
        self.game.input.end_frame();
    }

    pub(crate) fn run(&mut self, frames: u64) -> &mut Self {
        (0..frames).for_each(|_| self.step());
        self
    }

    pub(crate) fn tap(&mut self, key: Key) {
        self.game.input.press(key);
        self.game.input.release(key);
    }

    pub(crate) fn log(&self) -> &[String] {
        &self.game.scene.log
    }

    pub(crate) fn problems(&self) -> Vec<Problem> {
        self.problems.take()
    }

    pub(crate) fn save(&mut self) -> Save {
        self.scheduler.save(&mut self.game).unwrap()
    }

    /// The save has been through its bytes.
    pub(crate) fn snapshot(&mut self) -> Snapshot {
        let save = Save::from_bytes(&self.save().to_bytes()).unwrap();
        Snapshot { save, scene: self.game.scene.clone(), input: self.game.input.state() }
    }

    /// Restores the host's side, and gives the save to load.
    pub(crate) fn restore<'a>(&mut self, snapshot: &'a Snapshot) -> &'a Save {
        self.game.scene = snapshot.scene.clone();
        self.game.input.restore(&snapshot.input);
        &snapshot.save
    }

    #[track_caller]
    pub(crate) fn load(&mut self, snapshot: &Snapshot) -> &mut Self {
        self.load_patched(snapshot);
        self
    }

    #[track_caller]
    pub(crate) fn load_patched(&mut self, snapshot: &Snapshot) -> Loaded {
        let save = self.restore(snapshot);
        let loaded = self.scheduler.load(&mut self.game, save);
        assert_eq!(self.game.scene, snapshot.scene, "loading changed the game");
        loaded.unwrap_or_else(|error| panic!("frame {}: {error}", save.frame()))
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        assert!(std::thread::panicking() || self.problems.borrow().is_empty(), "{:?}", self.problems());
    }
}

/// A scene to save in each of its frames.
pub(crate) struct Trial {
    frames: u64,
    set_up: fn(&mut Scheduler<Game>),
    host: fn(&mut Run, u64, &SavedHandle),
}

pub(crate) fn trial(frames: u64) -> Trial {
    Trial { frames, set_up: |_| (), host: |_, _, _| () }
}

impl Trial {
    /// Registers further bodies, and makes settings.
    pub(crate) fn with(self, set_up: fn(&mut Scheduler<Game>)) -> Self {
        Self { set_up, ..self }
    }

    /// What the host does after each frame, given its number and the main coroutine. Saves come after it.
    pub(crate) fn host(self, host: fn(&mut Run, u64, &SavedHandle)) -> Self {
        Self { host, ..self }
    }

    /// Checks that each save, loaded in a new scheduler or rewound to in the first, gives the same later frames and
    /// the same later saves. Returns the last frame's scene.
    #[track_caller]
    pub(crate) fn of<B, M>(self, body: impl Fn(Co, ()) -> B + Copy + 'static) -> Scene
    where
        B: Future<Output: Returned<M>> + 'static,
    {
        let new = || {
            let mut run = Run::knowing(body);
            (self.set_up)(&mut run.scheduler);
            run
        };
        let mut first = new();
        let main = first.scheduler.start_saved(&mut first.game, body, ()).share();
        let mut snapshots = Vec::new();
        for frame in 0..=self.frames {
            first.run(frame.min(1));
            (self.host)(&mut first, frame, &main);
            snapshots.push(first.snapshot());
        }
        let kept_handle = serde_json::to_string(&main).unwrap();
        for from in 0..snapshots.len() {
            self.follow(&mut new(), &serde_json::from_str(&kept_handle).unwrap(), &snapshots[from..]);
            self.follow(&mut first, &main, &snapshots[from..]);
        }
        snapshots.pop().unwrap().scene
    }

    #[track_caller]
    fn follow(&self, run: &mut Run, main: &SavedHandle, snapshots: &[Snapshot]) {
        let from = snapshots[0].scene.frame;
        assert_eq!(snapshots[0].save.left_out(), []);
        run.load(&snapshots[0]);
        for (frame, expected) in (from..).zip(snapshots) {
            if frame > from {
                run.step();
                (self.host)(run, frame, main);
            }
            let found = run.snapshot();
            assert_eq!(found.scene, expected.scene, "frame {frame}, after a load in frame {from}");
            let bytes = |snapshot: &Snapshot| snapshot.save.to_bytes();
            assert_eq!(bytes(&found), bytes(expected), "the save of frame {frame}, after a load in frame {from}");
        }
    }
}
