//! The loop.

use crate::host::Host;
use crate::problems::{Problems, list};
use skipbeat::Handle;
use skipbeat_input::{Button, Input};
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

type System<H> = Box<dyn FnMut(&mut H, Duration)>;

/// Steps a game for a test, and fails the test on any [`Problem`](skipbeat::Problem). It derefs to the game.
///
/// Its frames are a host's: each real frame is followed by the virtual frames of a world skip, if there is one.
pub struct Harness<H: Host> {
    host: H,
    systems: Vec<System<H>>,
    frame: Duration,
    limit: u64,
    #[cfg(feature = "save")]
    pub(crate) may_restart: bool,
    pub(crate) problems: Problems,
    /// Which of a check's runs this is, for the failure.
    pub(crate) run: Option<String>,
}

/// # Setting up
impl<H: Host> Harness<H> {
    /// Takes over the scheduler's `on_problem`, so start coroutines afterwards.
    ///
    /// The first harness adds a panic hook in front of the one that is there, to learn the lines of panics.
    pub fn new(mut host: H) -> Self {
        let problems = Problems::of(host.scheduler());
        let harness = Self {
            host,
            systems: Vec::new(),
            frame: Duration::ZERO,
            limit: 20_000,
            #[cfg(feature = "save")]
            may_restart: false,
            problems,
            run: None,
        };
        harness.with_frame(Duration::from_secs(1) / 60)
    }

    /// Sets the length of frames, real and virtual: 1/60 s at first.
    ///
    /// # Panics
    /// If `length` is zero.
    #[must_use]
    #[track_caller]
    pub fn with_frame(mut self, length: Duration) -> Self {
        self.host.scheduler().set_skip_frame(length);
        self.frame = length;
        self
    }

    /// Sets how many real frames one call may wait for a condition or an ending: 20,000 at first.
    #[must_use]
    pub fn with_limit(mut self, frames: u64) -> Self {
        self.limit = frames;
        self
    }

    /// Has the checks of a whole game load as `load_game_or_restart` does, for a game that ships with that.
    #[cfg(feature = "save")]
    #[must_use]
    pub fn with_restarts(mut self) -> Self {
        self.may_restart = true;
        self
    }

    /// Adds a system, which runs after the coroutines in every frame, real or virtual, and is told its length.
    #[must_use]
    pub fn with_system(mut self, system: impl FnMut(&mut H, Duration) + 'static) -> Self {
        self.systems.push(Box::new(system));
        self
    }
}

/// # Stepping
///
/// Each of these panics, and so fails the test, after a frame in which a coroutine had a problem.
impl<H: Host> Harness<H> {
    /// Runs that many real frames.
    #[track_caller]
    pub fn run(&mut self, frames: u64) {
        for _ in 0..frames {
            self.real_frame(&mut |_| ());
        }
    }

    /// Runs one real frame, in which `button` is pressed and released.
    #[track_caller]
    pub fn tap(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.input().press(button);
        self.input().release(button);
        self.run(1);
    }

    /// The game's input, to hold and release buttons.
    ///
    /// # Panics
    /// If the game has none.
    #[track_caller]
    pub fn input(&mut self) -> &mut Input {
        self.host.input().expect("this game has no `Input`: make it with `Plain::with_input`")
    }

    /// Runs real frames until `condition` holds, which may be at once, and gives how many that took.
    ///
    /// # Panics
    /// At the [limit](Self::with_limit), with what each coroutine waits on.
    #[track_caller]
    pub fn run_until(&mut self, condition: impl FnMut(&mut H) -> bool) -> u64 {
        self.watch_until("the condition does not hold", condition, &mut |_| ())
    }

    /// Runs real frames until `coroutine` has ended, in whatever way, and gives how many that took.
    ///
    /// # Panics
    /// At the [limit](Self::with_limit), with what each coroutine waits on.
    #[track_caller]
    pub fn run_until_ended<T>(&mut self, coroutine: &Handle<T>) -> u64 {
        self.watch_until_ended(coroutine, &mut |_| ())
    }

    /// Shows the game to `watch` after every frame, real or virtual.
    #[track_caller]
    pub(crate) fn watch_until_ended<T>(&mut self, coroutine: &Handle<T>, watch: &mut dyn FnMut(&mut H)) -> u64 {
        self.watch_until("the coroutine has not ended", |_| !coroutine.is_running(), watch)
    }

    #[track_caller]
    fn watch_until(
        &mut self,
        unmet: &str,
        mut condition: impl FnMut(&mut H) -> bool,
        watch: &mut dyn FnMut(&mut H),
    ) -> u64 {
        self.check();
        let mut frames = 0;
        while !condition(&mut self.host) {
            if frames == self.limit {
                let scheduler = self.host.scheduler();
                let waits = match scheduler.len() {
                    0 => "No coroutine is running.".to_owned(),
                    count => format!("The coroutines wait on:\n{}", list(count, scheduler.inspect())),
                };
                self.fail(&format!("{unmet} after the limit of {frames} frames. {waits}"));
            }
            self.real_frame(watch);
            frames += 1;
        }
        frames
    }

    #[track_caller]
    pub(crate) fn real_frame(&mut self, watch: &mut dyn FnMut(&mut H)) {
        let mut next = Some(self.frame);
        while let Some(elapsed) = next {
            self.host.step(elapsed);
            self.systems.iter_mut().for_each(|system| system(&mut self.host, elapsed));
            self.check();
            watch(&mut self.host);
            next = self.host.next_virtual_frame();
        }
        self.check();
    }

    #[track_caller]
    fn check(&mut self) {
        if let Some(problems) = self.problems.take() {
            self.fail(&problems);
        }
    }

    #[track_caller]
    fn fail(&mut self, message: &str) -> ! {
        let run = self.run.as_ref().map(|run| format!(" of {run}")).unwrap_or_default();
        panic!("in frame {}{run}: {message}", self.host.scheduler().frame())
    }
}

/// A problem after the last frame, or with no frame at all, fails the test too.
impl<H: Host> Drop for Harness<H> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.check();
        }
    }
}

impl<H: Host> Deref for Harness<H> {
    type Target = H;

    fn deref(&self) -> &H {
        &self.host
    }
}

impl<H: Host> DerefMut for Harness<H> {
    fn deref_mut(&mut self) -> &mut H {
        &mut self.host
    }
}

impl<H: Host + fmt::Debug> fmt::Debug for Harness<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness").field("host", &self.host).field("frame", &self.frame).finish_non_exhaustive()
    }
}
