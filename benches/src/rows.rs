//! What is compared with what, and the targets.

use crate::workload::Workload;
use crate::{bare, ecs, plain, presses, skips, wrapped};
#[cfg(feature = "save")]
use crate::{beats, saves, small, whole_game};

/// A workload, under the path of the function that sets it up.
#[derive(Clone, Copy, Debug)]
pub struct Named {
    /// Such as `ecs::touch`.
    pub name: &'static str,
    /// Sets it up for a number of coroutines.
    pub make: fn(usize) -> Workload,
}

/// Which frames of a row's two workloads are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// The mean of each.
    Mean,
    /// In this many frames, the worst of the first and the median of the second.
    WorstOf(u64),
    /// The mean of this many frames of each, in instructions as callgrind counts them, and not in time.
    Instructions(u64),
}

/// One line of the table, for each of its counts.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// What the table calls it.
    pub name: &'static str,
    /// What is measured.
    pub subject: Named,
    /// What it is compared with, and what the table calls that.
    pub against: Option<(&'static str, Named)>,
    /// The most that the ratio should be, or with nothing to compare, the milliseconds or the instructions of a frame.
    pub target: Option<f64>,
    /// The numbers of coroutines. The target is for the first.
    pub counts: &'static [usize],
    /// How many frames it takes to settle.
    pub warm_up: u64,
    /// Which frames are compared.
    pub cost: Cost,
}

impl Row {
    const fn new(name: &'static str, subject: Named) -> Self {
        Self { name, subject, against: None, target: None, counts: &[100_000], warm_up: 2, cost: Cost::Mean }
    }

    const fn against(self, name: &'static str, other: Named) -> Self {
        Self { against: Some((name, other)), ..self }
    }

    const fn target(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }

    const fn at(self, counts: &'static [usize]) -> Self {
        Self { counts, ..self }
    }

    /// Timers take two seconds of frames to fall out of step with one another.
    const fn with_timers(self) -> Self {
        Self { warm_up: 120, ..self }
    }

    const fn worst_frame(self) -> Self {
        Self { cost: Cost::WorstOf(1_000), ..self.against("its median frame", self.subject).with_timers() }
    }

    #[cfg(feature = "save")]
    const fn in_instructions(self, frames: u64) -> Self {
        Self { cost: Cost::Instructions(frames), ..self }
    }

    /// The subject, and what it is compared with.
    pub fn workloads(&self) -> impl Iterator<Item = Named> + use<> {
        [self.subject].into_iter().chain(self.against.map(|(_, other)| other))
    }
}

macro_rules! named {
    ($module:ident::$make:ident) => {
        Named { name: concat!(stringify!($module), "::", stringify!($make)), make: $module::$make }
    };
}

macro_rules! row {
    ($name:literal, $module:ident::$make:ident $(, $against:literal, $other:ident::$other_make:ident)?) => {
        Row::new($name, named!($module::$make))$(.against($against, named!($other::$other_make)))?
    };
}

const ALL_SIZES: &[usize] = &[100_000, 1_000, 1_000_000];
/// For the rows in which a frame at a million takes seconds.
const TWO_SIZES: &[usize] = &[100_000, 1_000];

/// The table of `cargo bench`.
pub const ROWS: &[Row] = &[
    row!("tick, scheduler", plain::tick, "bare", bare::tick).target(3.0).at(ALL_SIZES),
    row!("tick, hecs", ecs::tick, "bare", bare::tick).target(3.0).at(ALL_SIZES),
    row!("touch, hecs", ecs::touch, "bare", bare::touch).target(2.0).at(ALL_SIZES),
    row!("idle, scheduler", plain::idle, "no sleepers", plain::no_sleepers).target(1.5).at(ALL_SIZES),
    row!("idle, hecs", ecs::idle, "bare", bare::idle).target(0.3).at(ALL_SIZES),
    row!("timers, scheduler", plain::timers, "bare", bare::timers).target(1.0).at(ALL_SIZES).with_timers(),
    row!("timers, hecs", ecs::timers, "bare", bare::timers).target(1.5).at(ALL_SIZES).with_timers(),
    row!("fixed pass, scheduler", plain::fixed_pass, "no others", plain::lone_fixed_pass),
    row!("skip 60 s, hecs", ecs::skip).target(1.0).at(&[10]),
    // Starting and ending.
    row!("churn, scheduler", plain::churn, "bare", bare::churn).target(3.0).at(ALL_SIZES),
    row!("churn, hecs", ecs::churn, "bare", bare::churn).at(TWO_SIZES),
    row!("churn with its entity, hecs", ecs::churn, "hecs's own churn", bare::entities).target(5.0),
    row!("worst frame of steady churn, scheduler", plain::steady_churn).worst_frame().target(5.0),
    row!("worst frame of named churn, scheduler", plain::steady_churn_named).worst_frame().target(5.0),
    row!("stop all, scheduler", plain::stop_all, "bare churn", bare::churn).target(10.0).at(TWO_SIZES),
    // Presses.
    row!("listening, hecs", presses::listening, "hecs idle", ecs::idle).target(2.0).at(ALL_SIZES),
    row!("one press, hecs", presses::one_press, "no press", presses::no_press).target(1.5),
    row!("interrupt all, hecs", presses::interrupt_all, "bare churn", bare::churn).at(TWO_SIZES),
    row!("the interrupting frame, hecs", presses::interrupting_frame, "hecs's own churn", bare::entities).target(6.0),
    row!("interrupt and replace, hecs", presses::replacing_frame, "hecs's own churn", bare::entities),
    // What bodies really wait on.
    row!("animate, hecs", ecs::animate, "touch", ecs::touch).target(1.25),
    row!("touch in timeout, hecs", wrapped::timeout, "touch", ecs::touch).target(1.7),
    row!("touch in race, hecs", wrapped::race, "touch", ecs::touch).target(1.7),
    row!("touch in join, hecs", wrapped::join, "touch", ecs::touch).target(1.7),
    row!("tick in interruptible, hecs", wrapped::interruptible, "tick", ecs::tick).target(4.5),
    row!("tick in skippable, hecs", wrapped::skippable, "tick", ecs::tick).target(4.5),
    row!("tick with TimeScale, hecs", wrapped::scaled, "tick", ecs::tick).target(2.0),
    row!("tick unpausable, hecs", wrapped::unpausable, "tick", ecs::tick).target(2.0),
    row!("tick after Paused, hecs", wrapped::once_paused, "tick", ecs::tick).target(1.5),
    // The world skip. Among few coroutines, what it adds to each frame shows most.
    row!("virtual frame, hecs", skips::virtual_frame, "real frame", skips::real_frame).target(1.1).at(&[100_000, 100]),
    row!("never skipping, hecs", skips::never_skipping, "not asking", skips::real_frame).target(1.05).at(&[100]),
    #[cfg(feature = "save")]
    row!("touch, saved", saves::touch, "touch", ecs::touch).target(4.0),
    #[cfg(feature = "save")]
    row!("load in minute ten, lines", saves::load_scene, "playing", saves::play_scene).target(0.02).at(&[200]),
    #[cfg(feature = "save")]
    row!("load of lines in beats", beats::load_beats, "in steps", beats::load_steps).target(2.0).at(&[200]),
    #[cfg(feature = "save")]
    row!("load of those after ten edits", beats::load_patched, "in steps", beats::load_steps).target(10.0).at(&[200]),
    #[cfg(feature = "save")]
    row!("load of beats", beats::load_beats, "a tenth as many", beats::tenth_load_beats)
        .target(11.0)
        .at(&[20_000])
        .in_instructions(1),
    #[cfg(feature = "save")]
    row!("load of patched beats", beats::load_patched, "a tenth as many", beats::tenth_load_patched)
        .target(11.0)
        .at(&[20_000])
        .in_instructions(1),
    #[cfg(feature = "save")]
    row!("touch in a beat", beats::touch_in_beat, "in a step", beats::touch_in_step)
        .target(1.0)
        .at(&[1_000])
        .in_instructions(20),
    #[cfg(feature = "save")]
    row!("save and load", saves::round_trip, "a tenth as many", saves::tenth_round_trip)
        .target(11.0)
        .at(&[10_000])
        .in_instructions(1),
    #[cfg(feature = "save")]
    row!("save of patrols", saves::save_patrols, "their frame", saves::patrols)
        .target(10.0)
        .at(&[1_000])
        .with_timers()
        .in_instructions(20),
    #[cfg(feature = "save")]
    row!("whole game, save and load", whole_game::round_trip, "by hand", whole_game::by_hand)
        .target(1.5)
        .at(&[10_000])
        .in_instructions(1),
    #[cfg(feature = "save")]
    row!("whole game, growth", whole_game::round_trip, "a tenth as many", whole_game::tenth_round_trip)
        .target(11.0)
        .at(&[10_000])
        .in_instructions(1),
    #[cfg(feature = "save")]
    row!("a small game, hecs", small::story).target(5_500.0).at(&[10]).with_timers().in_instructions(1_000),
];

#[test]
fn every_workload_does_its_work() {
    for row in ROWS {
        for workload in row.workloads() {
            println!("{}", workload.name);
            let mut workload = (workload.make)(row.counts[0].min(100));
            workload.warm_up(row.warm_up);
            workload.run(3);
        }
    }
}
