//! Saves of one unpatched game, loaded in any order, with all that a save cannot hold going on beside them.

use fastrand::Rng;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use serde::{Deserialize, Serialize};
use skipbeat::Scheduler;
use skipbeat_save::{LeftOutKind, Save, SavedCo, SavedHandle, Saving};
use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::time::Duration;

/// Each has a number of its own, which it logs.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Op {
    Wait(u32),
    /// A value whose destructor makes a loan lives while these run.
    Destructor(Ops),
    /// The first run as a child, which a destructor stops after the second.
    Leash(Ops, Ops),
    Await(Ops),
    Timeout(u32, Ops),
    Interrupted(u32, Ops),
    Join(Ops, Ops),
    Step(Ops),
    Beat(Ops),
    /// It starts a plain child, and has a cleanup that reads a handle.
    Unsaved(u32),
    UnreadableValue,
    Unordered,
}

type Ops = Vec<(u32, Op)>;

fn ops(random: &mut Rng, last: &mut u32, depth: u8) -> Ops {
    let mut op = |random: &mut Rng| {
        let (frames, kind) = (random.u32(1..5), random.u8(..if depth == 0 { 8 } else { 40 }));
        let mut inner = || ops(random, last, depth - 1);
        let op = match kind {
            0..7 => Op::Wait(frames),
            7..11 => Op::Unsaved(frames),
            11..16 => Op::Destructor(inner()),
            16..20 => Op::Leash(inner(), inner()),
            20..23 => Op::Await(inner()),
            23..27 => Op::Timeout(frames, inner()),
            27..30 => Op::Interrupted(frames, inner()),
            30..33 => Op::Join(inner(), inner()),
            33..36 => Op::Step(inner()),
            36..39 => Op::Beat(inner()),
            _ => [Op::UnreadableValue, Op::Unordered][frames as usize % 2].clone(),
        };
        *last += 1;
        (*last, op)
    };
    (0..random.u8(1..4)).map(|_| op(random)).collect()
}

#[derive(Default)]
struct Game {
    /// What saved bodies have done in the last frames.
    log: Vec<u32>,
    /// The plain children that have run in this frame.
    plain: Vec<u32>,
}

type Co = SavedCo<Game>;

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Unreadable {
    Number(u8),
}

async fn body(co: Co, ops: Ops) {
    run(co, &ops).await;
}

fn run(co: Co, ops: &Ops) -> Pin<Box<dyn Future<Output = ()> + '_>> {
    Box::pin(async move {
        for (number, op) in ops {
            one(co, *number, op).await;
            co.with(|game| game.log.push(*number));
        }
    })
}

async fn one(co: Co, number: u32, op: &Op) {
    match op {
        Op::Wait(frames) => co.frames(*frames).await,
        Op::Destructor(ops) => {
            let _noisy = OnDrop(|| _ = co.with(|game| (game.log.push(1_000 + number), number)));
            run(co, ops).await;
        }
        Op::Leash(child, ops) => {
            let child = co.start(body, child.clone());
            let _leash = OnDrop(|| child.stop());
            run(co, ops).await;
        }
        Op::Await(child) => _ = co.start(body, child.clone()).await,
        Op::Timeout(frames, ops) => _ = co.race((run(co, ops), co.frames(*frames))).await,
        Op::Interrupted(frames, ops) => _ = co.interruptible(co.frames(*frames), run(co, ops)).await,
        Op::Join(first, second) => _ = co.join((run(co, first), run(co, second))).await,
        Op::Step(ops) => co.step("step", async || run(co, ops).await).await,
        Op::Beat(ops) => co.beat(&number.to_string(), async || run(co, ops).await).await,
        Op::Unsaved(frames) => {
            let own = co.handle();
            let code = async |plain: skipbeat::Co<Game>| {
                let own = own.clone();
                let _guard = plain.defer(move |game| game.log.push(2_000 + u32::from(own.is_running())));
                plain.start(async move |co| {
                    for _ in 0..30 {
                        co.next_frame().await;
                        co.with(|game| game.plain.push(number));
                    }
                });
                plain.frames(*frames).await;
            };
            co.unsaved(code).await;
        }
        Op::UnreadableValue => _ = co.with(|_| Unreadable::Number(1)),
        Op::Unordered => {
            _ = [2, 1].map(|frames| co.frames(frames)).into_iter().collect::<FuturesUnordered<_>>().count().await
        }
    }
}

struct Host {
    scheduler: Scheduler<Game>,
    game: Game,
    problems: Rc<Cell<u32>>,
}

impl Host {
    fn new() -> Self {
        let (mut scheduler, problems) = (Scheduler::new(), Rc::<Cell<u32>>::default());
        let counted = Rc::clone(&problems);
        scheduler.on_problem(move |problem| {
            assert_eq!(problem.kind, skipbeat::ProblemKind::Save, "{problem}");
            counted.set(counted.get() + 1);
        });
        scheduler.register("body", body);
        Self { scheduler, game: Game::default(), problems }
    }

    /// Gives what saved bodies did.
    fn play(&mut self, frames: u32) -> Result<Vec<u32>, String> {
        self.game.log.clear();
        for _ in 0..frames {
            self.game.plain.clear();
            self.scheduler.step(&mut self.game, Duration::from_millis(10));
            self.game.plain.sort_unstable();
            if let Some(pair) = self.game.plain.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(format!("the plain child of {} runs twice over", pair[0]));
            }
        }
        Ok(self.game.log.clone())
    }

    fn load(&mut self, save: &Save) -> Result<(), String> {
        self.game.log.clear();
        let loaded =
            self.scheduler.load(&mut self.game, save).map_err(|error| format!("a save does not load: {error}"))?;
        let is_clean = self.game.log.is_empty() && loaded.beats.is_empty() && loaded.lost.is_empty();
        is_clean.then_some(()).ok_or_else(|| format!("a load did {:?}, and said {loaded:?}", self.game.log))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.scheduler.shutdown(&mut self.game);
    }
}

struct Kept {
    save: Save,
    /// For each handle that the host had then.
    running: Vec<bool>,
    /// The next few frames, unless the save leaves out some of what makes them.
    future: Option<Vec<u32>>,
}

const FUTURE: u32 = 5;

/// Gives whether it compared a future.
pub(crate) fn case(random: &mut Rng) -> Result<bool, String> {
    let (mut host, mut last, mut has_compared) = (Host::new(), 0, false);
    let (mut handles, mut kept, mut story) = (Vec::<SavedHandle>::new(), Vec::<Kept>::new(), Vec::new());
    for _ in 0..24 {
        let mut act = || match random.u8(..12) {
            0..3 => {
                let ops = ops(random, &mut last, 2);
                story.push(format!("start {ops:?}"));
                handles.push(host.scheduler.start_saved(&mut host.game, body, ops));
                Ok(())
            }
            3 => Ok(_ = host.scheduler.start(&mut host.game, async |co| co.frames(7).await)),
            4 => {
                if let Some((place, handle)) = random.choice(handles.iter().enumerate()) {
                    story.push(format!("stop {place}"));
                    handle.stop();
                }
                Ok(())
            }
            5..8 => {
                story.push("save".to_owned());
                kept.push(save(&mut host, &handles)?);
                Ok(())
            }
            8..11 => random.choice(kept.iter().enumerate()).map_or(Ok(()), |(place, kept)| {
                story.push(format!("load {place}"));
                has_compared |= kept.future.is_some();
                load(&mut host, kept, &handles)
            }),
            _ => {
                story.push("play".to_owned());
                host.play(1).map(drop)
            }
        };
        act().map_err(|why| format!("{why}\n{}", story.join("\n")))?;
    }
    Ok(has_compared)
}

fn save(host: &mut Host, handles: &[SavedHandle]) -> Result<Kept, String> {
    let save = host.scheduler.save(&mut host.game).map_err(|error| error.to_string())?;
    let kinds: Vec<_> = save.left_out().iter().map(|left_out| left_out.kind).collect();
    if kinds.contains(&LeftOutKind::Unreplayable) && host.problems.get() == 0 {
        return Err("a coroutine is left out, and no problem said so".to_owned());
    }
    let is_whole = !kinds.contains(&LeftOutKind::Unreplayable);
    let running = handles.iter().map(SavedHandle::is_running).take(if is_whole { usize::MAX } else { 0 }).collect();
    let future = Some(host.play(FUTURE)?).filter(|_| kinds.iter().all(|kind| *kind == LeftOutKind::Plain));
    Ok(Kept { save, running, future })
}

fn load(host: &mut Host, Kept { save, running, future }: &Kept, handles: &[SavedHandle]) -> Result<(), String> {
    let mut fresh = Host::new();
    host.load(save).and_then(|()| fresh.load(save))?;
    let now: Vec<_> = handles.iter().map(SavedHandle::is_running).collect();
    if !now.starts_with(running) || future.is_some() && now[running.len()..].contains(&true) {
        return Err(format!("the handles that run are {now:?}, and were {running:?}"));
    }
    let again = host.scheduler.save(&mut host.game).map_err(|error| error.to_string())?;
    if save.left_out().is_empty() && again.left_out().is_empty() && again != *save {
        return Err("a loaded game saves other bytes".to_owned());
    }
    let found = [host.play(FUTURE)?, fresh.play(FUTURE)?];
    match future {
        Some(future) if found.iter().any(|found| found != future) => {
            Err(format!("the future {future:?} became {found:?}"))
        }
        _ => Ok(()),
    }
}
