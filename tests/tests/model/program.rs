//! The programs that the library and the reference both run.

use skipbeat::Scheduler;
use skipbeat_input::Key;
use std::sync::Arc;
use std::time::Duration;

pub(crate) const FLAGS: usize = 2;
pub(crate) const SIGNALS: usize = 2;
/// How many owners, or entities, there are.
pub(crate) const GROUPS: usize = 3;
/// A body makes no time guard while bodies hold this many, so that scales need no rounding.
pub(crate) const GUARDS: usize = 2;
/// The message of each panic and error that a program asks for.
pub(crate) const PLANNED: &str = "planned";
pub(crate) const BEATS: [Name; 3] = ["x", "y", "z"];
pub(crate) const KEYS: [Key; 2] = [Key::Space, Key::Escape];

/// Statements in a scope of their own, whose cleanups run when it ends.
pub(crate) type Block = Arc<[Step]>;
pub(crate) type Actions = Arc<[Action]>;
pub(crate) type Name = &'static str;
/// Coroutines are numbered in the order they were made.
pub(crate) type TaskId = usize;

/// One statement of a body. Most are named for the method of `Co` that they call.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// Traces its label, with what the body can see of the frame.
    Effect(u32),
    Do(Action),
    /// Several actions inside one loan of the context.
    Loan(Actions),
    Defer(Actions),
    /// Does nothing outside a running component's own body, or once its entity is gone.
    DeferComponent(Actions),
    /// Holds a guard on global time to the end of the block.
    Guard(Hold),
    /// Leaves the block with an error, as `?` does.
    Fail,
    Frames(u32),
    Seconds(Duration),
    RealSeconds(Duration),
    FixedUpdate,
    EndOfFrame,
    UntilFlag(usize),
    /// Waits for a flag, marked as needing real time.
    Load(usize),
    Await(Target),
    Pressed(Keys),
    Prompt(Keys),
    Tween(Duration),
    /// Runs `body` after each of the first `times` ticks.
    Interval {
        period: Duration,
        times: u32,
        body: Block,
    },
    /// Each coroutine has its own set of numbered intervals.
    NewInterval(u32, Duration),
    Tick(u32),
    /// Runs the block so many times. In a saved coroutine, once is a named step.
    Rounds(u32, Block),
    /// Subscribes, and runs `body` after each of the first `times` values.
    Receive {
        signal: usize,
        times: u32,
        body: Block,
    },
    Join(Vec<Block>),
    TryJoin(Vec<Block>),
    Race(Vec<Block>),
    Timeout(Duration, Block),
    Scope {
        background: Block,
        body: Block,
        /// The background's error ends it too.
        fallible: bool,
    },
    Interruptible {
        trigger: Block,
        body: Block,
        handler: Actions,
    },
    Skippable {
        trigger: Block,
        body: Block,
    },
    Unskippable(Block),
    Uninterruptible(Block),
    Scaled(f32, Block),
    Unscaled(Block),
    WithoutDrift(Block),
    /// Each coroutine has its own set of numbered clocks.
    OnClock(u32, Block),
    ChangeClock(u32, Change),
    Beat(Name, Block),
    /// Traces whether it is muted.
    Sound,
}

impl Step {
    /// Its blocks, but for triggers.
    pub(crate) fn blocks(&mut self) -> Vec<&mut Block> {
        match self {
            Self::Join(blocks) | Self::TryJoin(blocks) | Self::Race(blocks) => blocks.iter_mut().collect(),
            Self::Scope { background, body, .. } => vec![background, body],
            Self::Interval { body, .. }
            | Self::Receive { body, .. }
            | Self::Interruptible { body, .. }
            | Self::Skippable { body, .. }
            | Self::Rounds(_, body)
            | Self::Beat(_, body)
            | Self::Timeout(_, body)
            | Self::Unskippable(body)
            | Self::Uninterruptible(body)
            | Self::Scaled(_, body)
            | Self::Unscaled(body)
            | Self::WithoutDrift(body)
            | Self::OnClock(_, body) => vec![body],
            _ => Vec::new(),
        }
    }
}

/// Something that the host, a body, a cleanup or a handler does without waiting.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Mark(u32),
    Panic,
    SetFlag(usize, bool),
    Send(usize, u32),
    Start(Spawn),
    Stop(Target),
    Interrupt(Target),
    Skip(Target),
    SkipWorld(Target),
    SkipTo(Target, Skip, Name),
    CancelSkip(Target),
    CancelWorldSkip,
    Detach(Target),
    /// Drops the handle that can take a coroutine's value.
    DropValue(Target),
    ChangeHandle(Target, Change),
    StopAll,
    StopNamed(Name),
    StopOwned,
    ChangeAll(Change),
    StopOwner(usize),
    /// Drops the owner, and puts a new one in its place.
    DropOwner(usize),
    ChangeOwner(usize, Change),
    /// Spawns the entity first, if it is gone.
    Edit(usize, Edit),
    ClearWorld,
    ReplaceWorld,
    /// Plays the next frame of the nested case.
    StepNested,
}

impl Action {
    /// Whose handle it commands.
    pub(crate) fn target(&self) -> Option<Target> {
        match self {
            Self::Stop(target)
            | Self::Interrupt(target)
            | Self::Skip(target)
            | Self::SkipWorld(target)
            | Self::SkipTo(target, ..)
            | Self::CancelSkip(target)
            | Self::Detach(target)
            | Self::ChangeHandle(target, _) => Some(*target),
            _ => None,
        }
    }

    /// It uses the world, or runs a destructor, so a body does it inside a loan.
    pub(crate) fn needs_a_loan(&self) -> bool {
        matches!(self, Self::Edit(..) | Self::ClearWorld | Self::ReplaceWorld | Self::DropOwner(_) | Self::DropValue(_))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum HostAction {
    Do(Action),
    InterruptTogether(Vec<Target>, Actions),
    Press(Key),
    Release(Key),
    /// Replaces the host's guard on global time.
    Guard(Option<Hold>),
    Flush,
    ForgetAll,
    ShrinkToFit,
    /// Goes on with a new world, and keeps the old one's `Coroutine` components alive.
    LoseWorld,
}

impl HostAction {
    pub(crate) fn is_key(&self) -> bool {
        matches!(self, Self::Press(_) | Self::Release(_))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Inserts a `Coroutine`, replacing any that is there.
    Insert(Spawn),
    Attach(Spawn),
    Remove,
    /// Removes the `Coroutine` and keeps it, dropping the one kept before.
    TakeOut,
    /// Inserts the `Coroutine` that was kept.
    PutBack,
    Despawn,
    /// Despawns the entity, and spawns a new one with the same id.
    Respawn,
    Inactive(bool),
    Paused(bool),
    TimeScale(Option<f32>),
    /// Inserts an `InputInterrupt`, or with no bindings removes it.
    InputInterrupt(Vec<OnPress>),
}

#[derive(Clone, Debug)]
pub(crate) struct OnPress {
    pub(crate) keys: Keys,
    pub(crate) slot: Option<Name>,
    pub(crate) skip: Option<Skip>,
    pub(crate) handler: Option<Actions>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Skip {
    Local,
    World,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Spawn {
    pub(crate) name: Option<Name>,
    pub(crate) owner: Option<usize>,
    pub(crate) unpausable: bool,
    /// Without this, a body that fails just returns.
    pub(crate) fallible: bool,
    pub(crate) returns: Option<Returned>,
    pub(crate) body: Block,
}

/// A value with a destructor.
#[derive(Clone, Debug)]
pub(crate) struct Returned {
    pub(crate) on_drop: Actions,
    /// The starter keeps the handle that can take it.
    pub(crate) is_kept: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Hold {
    Pause,
    Scale(f32),
}

/// Some keys, and the priority of the listener.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Keys(pub(crate) &'static [Key], pub(crate) i32);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    Pause,
    Resume,
    Scale(f32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Me,
    /// Counts back from the newest coroutine, wrapping round. It may have ended.
    Back(usize),
}

impl Target {
    pub(crate) fn among(self, made: usize, me: Option<TaskId>) -> Option<TaskId> {
        match self {
            Self::Me => me,
            Self::Back(count) => count.checked_rem(made).map(|count| made - 1 - count),
        }
    }
}

/// What the host does in one frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub(crate) elapsed: Duration,
    /// The host asks for a virtual frame. If it gets one, it takes that one's length and presses no key.
    pub(crate) may_be_virtual: bool,
    /// If the frame is real, the host asks how long it must be.
    pub(crate) asks_for_length: bool,
    /// Once the host has acted `before` it.
    pub(crate) saves: Option<Saves>,
    pub(crate) before: Vec<HostAction>,
    pub(crate) before_update: Vec<HostAction>,
    pub(crate) after_update: Vec<HostAction>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Saves {
    /// Saves, and loads the bytes in a new game, this many times over.
    Reload(u32),
    /// Saves, plays this many frames, and loads the save into the same game.
    Rewind(usize),
}

impl Frame {
    pub(crate) fn acts_before(&self, is_virtual: bool) -> impl Iterator<Item = &HostAction> {
        self.before.iter().filter(move |action| !(is_virtual && action.is_key()))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) frame_cap: Duration,
    pub(crate) fixed_step: Duration,
    pub(crate) skip_frame: Duration,
    pub(crate) skip_budget: u32,
}

impl Settings {
    pub(crate) fn apply<C>(self, scheduler: &mut Scheduler<C>) {
        scheduler.set_frame_cap(self.frame_cap);
        scheduler.set_fixed_step(self.fixed_step);
        scheduler.set_skip_frame(self.skip_frame);
        scheduler.set_skip_budget(self.skip_budget);
        scheduler.set_world_skip_limits(Duration::MAX, Duration::MAX);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Host {
    Scheduler,
    Runner,
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) host: Host,
    pub(crate) settings: Settings,
    pub(crate) frames: Vec<Frame>,
    /// A second game, which this one's actions step.
    pub(crate) nested: Option<Arc<Case>>,
}
