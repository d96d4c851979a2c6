//! Compares a save and a load in every frame with playing on.

use crate::harness::Harness;
use crate::problems::{self, list};
use crate::save_host::{GameSaveHost, SaveHost};
use skipbeat::adapter::saving;
use skipbeat::{Handle, Info};
use skipbeat_save::{LeftOutKind, Save, SaveError};
use std::cell::RefCell;
use std::fmt::Debug;
use std::mem;

/// Saves a game and loads it. It is also given a new game, if the check asks for those.
type Reload<'a, H> = &'a dyn Fn(&mut H, Option<&mut Harness<H>>) -> Result<(), SaveError>;

/// # Checks of saving
impl<H: SaveHost> Harness<H> {
    /// Checks that a save from any frame of a scene, virtual ones included, loads to the same future.
    ///
    /// - `set_up` makes the game afresh and gives it with the scene's handle. It is called once for each frame of the
    ///   scene, so the check takes the square of the scene's length in frames.
    /// - `state` gives what is to be compared, after every frame. To compare floats bit for bit, give their bits.
    ///
    /// Each run plays up to its frame, saves, and loads those bytes, which replaces every saved coroutine with its
    /// replay. So it finds a body that reads a `Cell`, a clock or a random number outside a loan, if that shows in
    /// `state`.
    ///
    /// A load begins `unsaved` code again. So the check passes over the frames in which the scene is in such code. Other
    /// coroutines that are in it are stopped at the save, both in that run and in the one that it is compared with.
    ///
    /// # Panics
    /// At the first frame whose save does not load, or loads to another future, with the frame in which the runs part
    /// and the lines from which the coroutines went on in it. Also if there is no saved coroutine to check, and as
    /// [`run_until_ended`](Self::run_until_ended) does.
    #[track_caller]
    pub fn check_saves<T, S: PartialEq + Debug>(
        set_up: impl FnMut() -> (Self, Handle<T>),
        state: impl FnMut(&mut H) -> S,
    ) {
        let reload: Reload<'_, H> = &|host, _| {
            let bytes = host.save()?.to_bytes();
            host.load(&Save::from_bytes(&bytes)?).map(drop)
        };
        Check { set_up, state, reload, wants_new_game: false }.run();
    }
}

/// # Checks of saving a whole game
impl<H: GameSaveHost> Harness<H> {
    /// Like [`check_saves`](Self::check_saves), but each run saves the whole game, and goes on in a new one from `set_up`
    /// that has loaded those bytes. So it also finds a component or a resource that is not registered, if the scene needs
    /// it or `state` shows it.
    ///
    /// The harness's systems and the input's state stand for the player, and carry on into the new game.
    ///
    /// # Panics
    /// As `check_saves` does, and then lists what the save left out.
    pub fn check_game_saves<T, S: PartialEq + Debug>(
        set_up: impl FnMut() -> (Self, Handle<T>),
        state: impl FnMut(&mut H) -> S,
    ) {
        let left_out = RefCell::new(Vec::new());
        let reload: Reload<'_, H> = &|host, new| {
            let new = new.expect("this check asks for new games");
            left_out.replace(host.left_out());
            let (bytes, input, may_restart) =
                (host.save_game()?, host.input().map(|input| input.state()), new.may_restart);
            mem::swap(host, new);
            if let Some((new, state)) = host.input().zip(input) {
                new.restore(&state);
            }
            host.load_game(&bytes, may_restart).map(drop)
        };
        if let Err(failure) = problems::failure_of(|| Check { set_up, state, reload, wants_new_game: true }.run()) {
            let left_out = left_out.take();
            let heading = if left_out.is_empty() { "" } else { "\nThe save left out:\n" };
            panic!("{failure}{heading}{}", list(left_out.len(), left_out));
        }
    }
}

struct Check<'a, H: SaveHost, U, V> {
    set_up: U,
    state: V,
    reload: Reload<'a, H>,
    wants_new_game: bool,
}

/// What a run does in one of its frames.
#[derive(Clone, Copy)]
struct Plan<'a> {
    /// The real frames to play.
    frames: u64,
    /// Which frame, counting virtual ones.
    index: usize,
    /// The places, in start order, of the coroutines to stop.
    stops: &'a [usize],
    loads: bool,
}

impl<H, T, S, U, V> Check<'_, H, U, V>
where
    H: SaveHost,
    S: PartialEq + Debug,
    U: FnMut() -> (Harness<H>, Handle<T>),
    V: FnMut(&mut H) -> S,
{
    #[track_caller]
    fn run(mut self) {
        let (mut game, scene) = (self.set_up)();
        game.run = Some("the run that loads nothing".to_owned());
        let (first, mut unloaded) = (game.scheduler().frame(), Vec::new());
        // A save flushes, so every run saves after every frame.
        let mut watch = |host: &mut H| unloaded.push(Frame::of(host, &mut self.state));
        watch(&mut game);
        let frames = game.watch_until_ended(&scene, &mut watch);
        drop(game);

        let mut has_checked = false;
        for (index, frame) in unloaded.iter().enumerate().filter(|(_, frame)| frame.saved > 0) {
            let stops = if frame.is_in_unsaved { self.bystanders_in_unsaved(index) } else { Some(Vec::new()) };
            let Some(stops) = stops else { continue };
            let plan = Plan { frames, index, stops: &stops, loads: true };
            let with_stops = (!stops.is_empty()).then(|| self.play(Plan { loads: false, ..plan }));
            let expected = with_stops.as_ref().unwrap_or(&unloaded);
            compare(expected, &self.play(plan), first, index);
            // A component that has yet to run has nothing to replay. In a scene of one frame, that is all there is.
            has_checked |= expected[index].started > 0 || frames <= 1;
        }
        assert!(
            has_checked,
            "no frame has a saved coroutine under way outside `unsaved` code, so there is nothing to check: start the \
             scene with `start_saved` or `Coroutine::saved`"
        );
    }

    /// The places, in start order, of the coroutines that are in `unsaved` code in the frame at `index`. `None` if the
    /// scene is. A save only counts them, so a spare run stops one coroutine after another, children first.
    #[track_caller]
    fn bystanders_in_unsaved(&mut self, index: usize) -> Option<Vec<usize>> {
        let ((mut game, scene), mut seen, mut found) = ((self.set_up)(), 0, Some(Vec::new()));
        let mut watch = |host: &mut H| {
            let mut unsaved = count(&save(host), LeftOutKind::Unsaved);
            if seen == index {
                host.scheduler().on_problem(drop);
                for (place, coroutine) in saving::coroutines(host.scheduler()).iter().enumerate().rev() {
                    coroutine.stop();
                    if mem::replace(&mut unsaved, count(&save(host), LeftOutKind::Unsaved)) > unsaved {
                        found = found.take().filter(|_| *coroutine != scene.share());
                        found.iter_mut().for_each(|found| found.push(place));
                    }
                }
            }
            seen += 1;
            seen > index
        };
        let mut is_done = watch(&mut game);
        while !is_done {
            game.real_frame(&mut |host| is_done = watch(host));
        }
        found
    }

    #[track_caller]
    fn play(&mut self, Plan { frames, index, stops, loads }: Plan<'_>) -> Vec<Frame<S>> {
        let mut new = (loads && self.wants_new_game).then(|| (self.set_up)().0);
        let mut game = (self.set_up)().0;
        new.iter().for_each(|new| game.problems.include(&new.problems));
        let (mut found, frame) = (Vec::new(), game.scheduler().frame() + index as u64);
        game.run = Some(format!("the run that {} after frame {frame}", if loads { "loads" } else { "only saves" }));
        let mut watch = |host: &mut H| {
            if found.len() == index && !stops.is_empty() {
                // Those that await a stopped coroutine may fail, in both runs alike.
                host.scheduler().on_problem(drop);
                new.iter_mut().for_each(|new| new.scheduler().on_problem(drop));
                save(host);
                let coroutines = saving::coroutines(host.scheduler());
                stops.iter().filter_map(|&place| coroutines.get(place)).for_each(Handle::stop);
            }
            if found.len() == index && loads {
                let loaded = (self.reload)(host, new.as_mut());
                assert!(loaded.is_ok(), "a save after frame {frame} does not load: {}", loaded.unwrap_err());
            }
            found.push(Frame::of(host, &mut self.state));
        };
        watch(&mut game);
        for _ in 0..frames {
            game.real_frame(&mut watch);
        }
        found
    }
}

/// `found` has loaded in the frame at `index`. Both begin with frame number `first`.
#[track_caller]
fn compare<S: PartialEq + Debug>(expected: &[Frame<S>], found: &[Frame<S>], first: u64, index: usize) {
    let differs = |&at: &usize| found.get(at).is_none_or(|found| found.state != expected[at].state);
    let Some(parting) = (0..expected.len()).find(differs) else { return };
    let (saved, frame) = (first + index as u64, first + parting as u64);
    let what = match parting < index {
        true => "two runs that have loaded nothing differ".to_owned(),
        false => format!("a save after frame {saved} loads to another future"),
    };
    panic!(
        "{what}: they part in frame {frame}. Look for a `Cell`, a static, a clock, an unseeded random number or \
         the order of a hash map that is read outside a loan, by code up to that frame's, which goes on from:\n\
         {}\nexpected: {:?}\n   found: {:?}",
        resumed(expected, found, parting),
        expected[parting].state,
        found.get(parting).map(|found| &found.state),
    );
}

fn save(host: &mut impl SaveHost) -> Save {
    host.save().unwrap_or_else(|error| panic!("in frame {}: {error}", host.scheduler().frame()))
}

fn count(save: &Save, kind: LeftOutKind) -> usize {
    save.left_out().iter().filter(|left_out| left_out.kind == kind).count()
}

/// The game after one frame.
struct Frame<S> {
    state: S,
    coroutines: Vec<Info>,
    /// How many coroutines its save holds.
    saved: usize,
    /// How many of those have started.
    started: usize,
    is_in_unsaved: bool,
}

impl<S> Frame<S> {
    fn of<H: SaveHost>(host: &mut H, state: &mut impl FnMut(&mut H) -> S) -> Self {
        let save = save(host);
        let coroutines: Vec<_> = host.scheduler().inspect().collect();
        let started = coroutines.len().saturating_sub(count(&save, LeftOutKind::Plain));
        let is_in_unsaved = count(&save, LeftOutKind::Unsaved) > 0;
        Self { state: state(host), coroutines, saved: save.coroutine_count(), started, is_in_unsaved }
    }
}

/// The coroutines, as they were before the frame at `index`, that have left a wait in it in either run; or else all.
fn resumed<S>(expected: &[Frame<S>], found: &[Frame<S>], index: usize) -> String {
    let before = &expected[index.saturating_sub(1)].coroutines;
    let lines = |info: &Info| (info.owner.clone(), info.branches.iter().map(|branch| branch.at).collect::<Vec<_>>());
    let stays = |info: &Info, run: &[Frame<S>]| {
        run.get(index).is_some_and(|frame| frame.coroutines.iter().any(|later| lines(later) == lines(info)))
    };
    let moved: Vec<_> = before.iter().filter(|info| !stays(info, expected) || !stays(info, found)).collect();
    if moved.is_empty() { list(before.len(), before) } else { list(moved.len(), moved) }
}
