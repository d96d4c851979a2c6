//! The state of a body: a tree of the statements in progress, which time passes through once a frame.

use super::input::Listener;
use crate::program::{Block, Change, Hold, Step, TaskId};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Setting {
    pub(super) pauses: u32,
    pub(super) scale: f32,
}

impl Default for Setting {
    fn default() -> Self {
        Self { pauses: 0, scale: 1.0 }
    }
}

impl Setting {
    pub(super) fn is_paused(self) -> bool {
        self.pauses > 0
    }

    pub(super) fn change(&mut self, change: Change) {
        match change {
            Change::Pause => self.pauses += 1,
            Change::Resume => self.pauses = self.pauses.saturating_sub(1),
            Change::Scale(scale) => self.scale = scale,
        }
    }
}

/// Where a listener is.
pub(super) enum Place {
    /// In a coroutine, inside the scopes of these clocks.
    Wait(TaskId, Vec<u32>),
    /// In an `InputInterrupt` with these targets.
    Component(Rc<RefCell<Vec<TaskId>>>),
}

/// The game time and the real time of one frame.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Delta {
    pub(super) game: Duration,
    pub(super) real: Duration,
}

impl Delta {
    /// Exact, as the programs use only scales that are powers of two, and lengths that these divide.
    pub(super) fn scaled(self, scale: f32) -> Self {
        Self { game: Duration::from_nanos((self.game.as_nanos() as f64 * f64::from(scale)) as u64), ..self }
    }
}

/// A block in progress.
#[derive(Default)]
pub(super) struct Thread<'p> {
    pub(super) rest: &'p [Step],
    pub(super) current: Option<Box<Current<'p>>>,
    pub(super) done: bool,
    pub(super) failed: bool,
    /// Inside `without_drift`: how long ago the timed wait that has just ended was really over.
    pub(super) remainder: Option<Delta>,
    /// Each holds until it is dropped.
    pub(super) time_guards: Vec<Rc<Hold>>,
    /// The cleanups deferred in this block, oldest first.
    pub(super) guards: Vec<usize>,
    /// The coroutines made while this block ran, at any depth.
    pub(super) made: Vec<TaskId>,
}

/// A statement in progress. Each kind uses a few of the fields.
pub(super) struct Current<'p> {
    pub(super) step: &'p Step,
    /// Its blocks, in the order they resume.
    pub(super) parts: Vec<Thread<'p>>,
    /// The update passes of later frames that it has seen. Begun before a frame's update pass, it starts at -1.
    pub(super) frames: i64,
    /// The time of those frames.
    pub(super) age: Delta,
    pub(super) began_in_pass: u64,
    pub(super) began_at_end: bool,
    /// The value of `frames` at the last tick or write.
    pub(super) acted_at: i64,
    pub(super) rounds: u32,
    pub(super) ticks: u32,
    /// An interrupt has fired, a skip is on, a section has been entered, or a timed wait began with a remainder.
    pub(super) on: bool,
    /// Its skip was cancelled, and the trigger has been ready ever since.
    pub(super) called_off: bool,
    /// What it leaves to the next statement, once it has ended.
    pub(super) remainder: Option<Delta>,
    /// What its clock read when this frame began.
    pub(super) clock: Setting,
    /// Its clock was paused when it was last resumed. A world skip knows nothing newer.
    pub(super) seen_paused: bool,
    pub(super) listener: Option<Rc<Listener<Place>>>,
    pub(super) mailbox: Option<Rc<Mailbox>>,
    pub(super) beat: OpenBeat,
}

/// Counts an abandoned beat if it is dropped with the counter still in it.
#[derive(Default)]
pub(super) struct OpenBeat(pub(super) Option<Rc<Cell<usize>>>);

impl Drop for OpenBeat {
    fn drop(&mut self) {
        self.0.iter().for_each(|abandoned| abandoned.set(abandoned.get() + 1));
    }
}

/// Where a signal's values, or the news of an ending, arrive for `task`.
pub(super) struct Mailbox {
    pub(super) task: TaskId,
    pub(super) from: Sender,
    pub(super) values: RefCell<VecDeque<u32>>,
    pub(super) awaited: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sender {
    Signal(usize),
    Ending(TaskId),
}

/// What a block is waiting on.
#[derive(Clone, Copy, Default)]
pub(super) struct Waits {
    pub(super) fixed_pass: bool,
    pub(super) end_of_frame: bool,
    /// Something that virtual frames bring, outside any background or trigger.
    pub(super) time: bool,
    /// Something that they cannot bring, likewise.
    pub(super) outsider: bool,
    /// An outsider in a race, in a timeout or under a timed trigger.
    pub(super) raced_outsider: bool,
    /// An outsider that is a paused clock.
    pub(super) paused_clock: bool,
    pub(super) unskippable: bool,
    pub(super) uninterruptible: bool,
    pub(super) at_scale_zero: bool,
    /// A prompt, in a trigger too.
    pub(super) prompt: bool,
    /// A scope is being skipped.
    pub(super) skipping: bool,
}

impl Waits {
    fn and(self, other: Self) -> Self {
        Self {
            fixed_pass: self.fixed_pass || other.fixed_pass,
            end_of_frame: self.end_of_frame || other.end_of_frame,
            time: self.time || other.time,
            outsider: self.outsider || other.outsider,
            raced_outsider: self.raced_outsider || other.raced_outsider,
            paused_clock: self.paused_clock || other.paused_clock,
            unskippable: self.unskippable || other.unskippable,
            uninterruptible: self.uninterruptible || other.uninterruptible,
            at_scale_zero: self.at_scale_zero || other.at_scale_zero,
            prompt: self.prompt || other.prompt,
            skipping: self.skipping || other.skipping,
        }
    }

    fn raced(self, is_raced: bool) -> Self {
        Self { raced_outsider: self.raced_outsider || self.outsider && is_raced, ..self }
    }

    fn as_trigger(self) -> Self {
        Self { fixed_pass: self.fixed_pass, end_of_frame: self.end_of_frame, prompt: self.prompt, ..Self::default() }
    }
}

impl<'p> Thread<'p> {
    pub(super) fn new(block: &'p Block) -> Self {
        Self { rest: block, ..Self::default() }
    }

    /// The place of a loop's body between rounds.
    pub(super) fn finished() -> Self {
        Self { done: true, ..Self::default() }
    }

    /// Begins a frame: each scope reads its clock.
    pub(super) fn read_clocks(&mut self, read: &impl Fn(u32) -> Setting) {
        let Some(current) = &mut self.current else { return };
        if let Step::OnClock(clock, _) = current.step {
            current.clock = read(*clock);
        }
        current.parts.iter_mut().for_each(|part| part.read_clocks(read));
    }

    /// Lets one frame's time pass, just before its update pass.
    pub(super) fn age(&mut self, delta: Delta) {
        let Some(current) = &mut self.current else { return };
        current.frames += 1;
        if current.frames > 0 {
            current.age.game += delta.game;
            current.age.real += delta.real;
        }
        if !current.clock.is_paused() {
            let inner = current.inner_delta(delta);
            current.parts.iter_mut().for_each(|part| part.age(inner));
        }
    }

    pub(super) fn all_guards(&self) -> Vec<usize> {
        let parts = self.current.iter().flat_map(|current| &current.parts);
        parts.flat_map(Self::all_guards).chain(self.guards.iter().copied()).collect()
    }

    pub(super) fn waits(&self) -> Waits {
        let none = Waits::default();
        let Some(current) = &self.current else { return none };
        let (time, outsider) = (Waits { time: true, ..none }, Waits { outsider: true, ..none });
        let timer = |length: &Duration| if *length == Duration::MAX { none } else { time };
        let part = |index: usize| current.parts[index].waits();
        let all_parts = || current.parts.iter().map(Self::waits).fold(none, Waits::and);
        match current.step {
            Step::Frames(_) | Step::Tween(_) | Step::Tick(_) => time,
            Step::Seconds(length) | Step::RealSeconds(length) => timer(length),
            Step::FixedUpdate => Waits { fixed_pass: true, ..time },
            Step::EndOfFrame => Waits { end_of_frame: true, ..time },
            Step::UntilFlag(_) | Step::Load(_) | Step::Await(_) => outsider,
            Step::Prompt(_) => Waits { prompt: true, ..outsider },
            Step::Pressed(_) => Waits { unskippable: true, ..outsider },
            Step::Interval { .. } if current.parts[0].done => time,
            Step::Receive { .. } if current.parts[0].done => outsider,
            Step::Race(_) => all_parts().raced(true),
            Step::Timeout(limit, _) => part(0).and(timer(limit)).raced(true),
            Step::Scope { .. } => part(0).and(Waits { time: false, outsider: false, paused_clock: false, ..part(1) }),
            Step::Interruptible { .. } => part(1).raced(part(0).time).and(part(0).as_trigger()),
            Step::Skippable { .. } => part(1).and(Waits { skipping: current.on, ..part(0).as_trigger() }),
            Step::Unskippable(_) => Waits { unskippable: true, ..part(0) },
            Step::Uninterruptible(_) => Waits { uninterruptible: current.on && !current.parts[0].done, ..part(0) },
            Step::OnClock(..) if current.clock.is_paused() => {
                let Waits { fixed_pass, unskippable, uninterruptible, .. } = part(0);
                Waits { fixed_pass, unskippable, uninterruptible, paused_clock: true, ..outsider }
            }
            Step::OnClock(..) if current.clock.scale == 0.0 => Waits { at_scale_zero: true, ..part(0) },
            Step::Scaled(0.0, _) => Waits { at_scale_zero: true, ..part(0) },
            _ => all_parts(),
        }
    }
}

impl Current<'_> {
    /// Whether it ended with an error. Those of triggers and of a plain scope's background are dropped.
    pub(super) fn has_failed(&self) -> bool {
        match self.step {
            Step::Scope { fallible: false, .. } => self.parts[0].failed,
            Step::Interruptible { .. } | Step::Skippable { .. } => self.parts[1].failed,
            _ => self.parts.iter().any(|part| part.failed),
        }
    }

    /// A frame's time as this statement's blocks see it.
    pub(super) fn inner_delta(&self, delta: Delta) -> Delta {
        match self.step {
            Step::Scaled(scale, _) => delta.scaled(*scale),
            Step::OnClock(..) => delta.scaled(self.clock.scale),
            Step::Unscaled(_) => Delta { game: delta.real, ..delta },
            _ => delta,
        }
    }
}
