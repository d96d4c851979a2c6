//! Runs the workloads on skipbeat and its peers, and prints a Markdown table.
//!
//! ```sh
//! cargo run --release --manifest-path benches/peers/Cargo.toml [COUNT]
//! ```
//!
//! A shared machine changes speed from one second to the next. So the contestants of a workload take turns, round
//! after round, and each figure is the median over the rounds.

mod bevy_app;
mod bevy_defer;
mod bevy_tweening;
mod cosync;
mod koryto;
mod local_pool;
mod on_bevy;
mod plain_world;

use skipbeat_benches::{Worker, Workload, bare, ecs, median, plain, wakes};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

const ROUNDS: usize = 15;
/// About how long a contestant's turn lasts.
const TURN: Duration = Duration::from_millis(100);
/// Keeps all the turns together under an hour of frames, after which the idle sleepers would wake.
const MOST_FRAMES: u64 = 10_000;

/// The columns of the table, and the order of [`Contestant::workloads`].
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Tick,
    Touch,
    Idle,
    Timers,
    Churn,
    ChurnWithEntity,
    Tween,
}

const COLUMNS: [(Kind, &str); 7] = [
    (Kind::Tick, "tick, ns"),
    (Kind::Touch, "touch, ns"),
    (Kind::Idle, "idle, µs a frame"),
    (Kind::Timers, "timers, ns a wake"),
    (Kind::Churn, "churn, ns"),
    (Kind::ChurnWithEntity, "churn with an entity, ns"),
    (Kind::Tween, "`Transform` tween, ns"),
];

type Make = fn(usize) -> Workload;

struct Contestant {
    name: &'static str,
    /// `None` where it has no such thing.
    workloads: [Option<Make>; COLUMNS.len()],
    /// How often its timers have woken, as [`wakes`].
    wakes: fn(usize, u64) -> u64,
}

impl Contestant {
    const fn named(name: &'static str) -> Self {
        Self { name, workloads: [None; COLUMNS.len()], wakes }
    }

    const fn with(mut self, kind: Kind, make: Make) -> Self {
        self.workloads[kind as usize] = Some(make);
        self
    }
}

/// One that has the first four workloads.
macro_rules! contestant {
    ($name:expr, $module:ident, $touch:path) => {
        Contestant::named($name)
            .with(Kind::Tick, $module::tick)
            .with(Kind::Touch, $touch)
            .with(Kind::Idle, $module::idle)
            .with(Kind::Timers, $module::timers)
    };
}

const PLAIN: &str = "skipbeat, scheduler";
const HECS: &str = "skipbeat, hecs";
const BEVY: &str = "skipbeat, Bevy";
const BEVY_DEFER: &str = "bevy_defer 0.18";
const BEVY_TWEENING: &str = "bevy_tweening 0.16";

const CONTESTANTS: [Contestant; 9] = [
    contestant!("bare `Vec` of boxed futures", bare, bare::touch).with(Kind::Churn, bare::churn),
    contestant!(PLAIN, plain, plain_world::touch).with(Kind::Churn, plain::churn),
    contestant!(HECS, ecs, ecs::touch).with(Kind::ChurnWithEntity, ecs::churn),
    contestant!(BEVY, on_bevy, on_bevy::touch)
        .with(Kind::Churn, on_bevy::churn)
        .with(Kind::ChurnWithEntity, on_bevy::churn_with_entity)
        .with(Kind::Tween, on_bevy::tween),
    Contestant { wakes: koryto::wakes, ..contestant!("koryto 0.1.2", koryto, koryto::touch) }
        .with(Kind::Churn, koryto::churn),
    contestant!("cosync 0.3.0", cosync, cosync::touch).with(Kind::Churn, cosync::churn),
    contestant!("futures `LocalPool`", local_pool, local_pool::touch).with(Kind::Churn, local_pool::churn),
    contestant!(BEVY_DEFER, bevy_defer, bevy_defer::touch)
        .with(Kind::Churn, bevy_defer::churn)
        .with(Kind::ChurnWithEntity, bevy_defer::churn_with_entity),
    Contestant::named(BEVY_TWEENING).with(Kind::Tween, bevy_tweening::tween),
];

/// At least how many times as long the peer should take, in each column.
const TARGETS: [(&str, [Option<f64>; COLUMNS.len()]); 3] = [
    (PLAIN, [None, None, None, None, Some(1.0), None, None]),
    (HECS, [Some(1.0), Some(1.0), None, Some(1.0), None, Some(1.0), None]),
    (BEVY, [Some(3.0), Some(3.0), Some(1.0), Some(1.0), Some(1.0), Some(1.0), Some(1.0)]),
];

/// Sets a workload up, and returns what takes one turn of it and gives the cost in the unit of its column.
fn prepare(contestant: &Contestant, kind: Kind, count: usize) -> impl FnMut(u64) -> f64 {
    let mut workload = contestant.workloads[kind as usize].expect("only those that have it are started")(count);
    // Wakes come in bursts, so it takes the longest period for timers to fall out of step, and to average them.
    let least = if kind == Kind::Timers { 120 } else { 2 };
    workload.run(least);
    let frame = workload.run(least).div_f64(least as f64);
    let frames = (TURN.div_duration_f64(frame) as u64).clamp(least, MOST_FRAMES);
    let mut done = 2 * least;
    move |turns| {
        let frames = turns * frames;
        // The other contestants have had the caches since the last turn.
        workload.run(1);
        let nanos = workload.run(frames).as_nanos() as f64;
        done += 1 + frames;
        match kind {
            Kind::Idle => nanos / 1000.0 / frames as f64,
            Kind::Timers => nanos / ((contestant.wakes)(count, done) - (contestant.wakes)(count, done - frames)) as f64,
            _ => nanos / (frames * count as u64) as f64,
        }
    }
}

/// The costs of one workload, by round and then by contestant.
type Rounds = [[Option<f64>; CONTESTANTS.len()]; ROUNDS];

fn measure(kind: Kind, count: usize) -> Rounds {
    eprintln!("{kind:?}...");
    let start = |index: usize| {
        CONTESTANTS[index].workloads[kind as usize].map(|_| Worker::start([index, kind as usize, count]))
    };
    let mut workers = std::array::from_fn(start);
    std::array::from_fn(|_| workers.each_mut().map(|worker| Some(worker.as_mut()?.turn(1))))
}

/// The median of `figure` over the rounds, if they have it.
fn middle(rounds: &Rounds, figure: impl Fn(&[Option<f64>]) -> Option<f64>) -> Option<f64> {
    rounds.iter().map(|round| figure(round)).collect::<Option<Vec<f64>>>().map(median)
}

/// How many times as long the peer on Bevy takes as the contestant called `name`, compared within each round.
fn ratio(rounds: &Rounds, kind: Kind, name: &str) -> Option<f64> {
    let [peer, own] = [if kind == Kind::Tween { BEVY_TWEENING } else { BEVY_DEFER }, name]
        .map(|name| CONTESTANTS.iter().position(|contestant| contestant.name == name).expect("a contestant's name"));
    middle(rounds, |round| Some(round[peer]? / round[own]?))
}

fn print_head(corner: &str, titles: [&str; COLUMNS.len()]) {
    println!("| {corner} | {} |\n|---|{}", titles.join(" | "), "--:|".repeat(titles.len()));
}

fn main() -> ExitCode {
    Worker::serve(|[contestant, kind, count]| prepare(&CONTESTANTS[contestant], COLUMNS[kind].0, count));
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let count = match arguments.as_slice() {
        [] => Some(100_000),
        [count] => count.parse().ok().map(NonZeroUsize::get),
        _ => None,
    };
    let Some(count) = count else {
        eprintln!("usage: skipbeat-peers [COUNT], where COUNT is a number of coroutines, 1 or more");
        return ExitCode::FAILURE;
    };

    let columns = COLUMNS.map(|(kind, _)| measure(kind, count));
    print_head(&format!("{count} coroutines"), COLUMNS.map(|(_, title)| title));
    for (index, contestant) in CONTESTANTS.iter().enumerate() {
        let costs = columns.each_ref().map(|rounds| middle(rounds, |round| round[index]));
        let cells = costs.map(|cost| cost.map_or(String::new(), |cost| format!("{cost:.1}")));
        println!("| {} | {} |", contestant.name, cells.join(" | "));
    }
    println!();
    let titles = COLUMNS.map(|(_, title)| title.split_once(',').map_or(title, |(workload, _)| workload));
    print_head("The time of bevy_defer or bevy_tweening, over that of", titles);
    for (name, targets) in TARGETS {
        let cells =
            COLUMNS.map(|(kind, _)| match (ratio(&columns[kind as usize], kind, name), targets[kind as usize]) {
                (Some(ratio), Some(least)) if ratio < least => format!("{ratio:.2} (target {least}, missed)"),
                (Some(ratio), Some(least)) => format!("{ratio:.2} (target {least})"),
                (Some(ratio), None) => format!("{ratio:.2}"),
                (None, _) => String::new(),
            });
        println!("| {name} | {} |", cells.join(" | "));
    }
    let mut empty = bevy_defer::tick(0);
    let empty = median((0..ROUNDS).map(|_| empty.run(1000).as_secs_f64() * 1e6 / 1000.0));
    println!("\nThe figures on Bevy include its own frame, which takes {empty:.1} µs with bevy_defer and no tasks.");
    ExitCode::SUCCESS
}
