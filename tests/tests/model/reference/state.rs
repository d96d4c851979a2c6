//! All that the reference knows. The other files have the rules that change it.

use super::input::{Input, Listener};
use super::thread::{Delta, Mailbox, Place, Setting, Thread};
use crate::program::{Action, FLAGS, GROUPS, Hold, Name, OnPress, Settings, Spawn, TaskId};
use crate::trace::{Event, Pass, Trace};
use skipbeat::Status;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

pub(super) struct Panic;

/// What a statement can see of the pass that resumes it, real or virtual.
#[derive(Clone, Copy)]
pub(super) struct Now {
    pub(super) task: TaskId,
    pub(super) pass: Pass,
    pub(super) pass_number: u64,
    pub(super) before_update: bool,
    pub(super) delta: Delta,
    /// Game time not yet spent on fixed steps.
    pub(super) fixed_rest: Duration,
    pub(super) skipping: bool,
    /// By a local skip.
    pub(super) muted: bool,
    pub(super) without_drift: bool,
    /// An interrupt is waiting for a section to end.
    pub(super) interrupt_kept: bool,
}

/// Whether a block or a statement has finished.
pub(super) type Done = Result<bool, Panic>;

pub(super) struct Task<'p> {
    pub(super) body: Thread<'p>,
    pub(super) spawn: &'p Spawn,
    pub(super) status: Status,
    /// Where the runner found it, if it is a component's.
    pub(super) entity: Option<Life>,
    /// The program has the handle that can take its value.
    pub(super) holds_value: bool,
    /// What its value's destructor will do.
    pub(super) value: Option<&'p [Action]>,
    pub(super) error_is_unread: bool,
    pub(super) name: Option<Name>,
    pub(super) owner: Option<usize>,
    /// The coroutine that it is stopped with; `None` once it is detached.
    pub(super) starter: Option<TaskId>,
    pub(super) unpausable: bool,
    /// As set through its handle.
    pub(super) setting: Setting,
    /// Its own and its owner's, as they hold for this frame.
    pub(super) in_force: Setting,
    pub(super) cleaned_up: bool,
    pub(super) interrupt_asked: bool,
    /// The interrupt could not land when it was first looked at.
    pub(super) interrupt_kept: bool,
    pub(super) skip_asked: bool,
    pub(super) skip_is_on: bool,
    pub(super) cancel_asked: bool,
    /// The beats that its latest local skip and its latest world skip run to.
    pub(super) goals: [Option<Name>; 2],
    /// Code in a local skip made it, and it has yet to run.
    pub(super) starts_muted: bool,
    /// It is still to be resumed in this pass.
    pub(super) ready: bool,
    pub(super) wakes: u32,
    pub(super) last_ran_in_frame: Option<usize>,
}

#[derive(Default)]
pub(super) struct Owner {
    pub(super) setting: Setting,
    pub(super) dropped: bool,
}

#[derive(Default)]
pub(super) struct Model<'p> {
    pub(super) settings: Settings,
    pub(super) trace: Trace,
    /// How long the trace was when the run first came to a place that the reference leaves out.
    pub(super) compared_lines: Option<usize>,

    pub(super) tasks: Vec<Task<'p>>,
    /// The coroutines that have started and are not yet cleaned up, in start order.
    pub(super) alive: Vec<TaskId>,
    /// The coroutine that the host is starting.
    pub(super) starting: Option<TaskId>,
    pub(super) resuming: Option<TaskId>,
    /// The coroutine that is being resumed has been stopped, and so have those that it had started by then.
    pub(super) running_on: bool,
    /// The coroutine that is being resumed has had its skips cancelled.
    pub(super) cancelling: bool,
    /// It has begun the beat that one of them ran to.
    pub(super) reached_goal: bool,
    /// A local skip mutes the block that is running.
    pub(super) in_muted_block: bool,
    pub(super) beat_events: Vec<(TaskId, Event)>,
    pub(super) abandoned_beats: Rc<Cell<usize>>,
    pub(super) owners: Vec<Owner>,
    /// The owners that the program's numbers stand for.
    pub(super) groups: [usize; GROUPS],
    pub(super) cleanups: Vec<Cleanup<'p>>,
    pub(super) due_cleanups: Vec<usize>,
    pub(super) handlers: Vec<Handler<'p>>,
    pub(super) cleaning: bool,

    pub(super) flags: [bool; FLAGS],
    pub(super) mailboxes: Vec<Weak<Mailbox>>,
    pub(super) clocks: HashMap<(TaskId, u32), Setting>,
    pub(super) intervals: HashMap<(TaskId, u32), Interval>,
    pub(super) enclosing_clocks: Vec<u32>,
    /// Counts the changes to `clocks`.
    pub(super) clock_changes: u32,
    pub(super) input: Input<Place>,
    pub(super) world: World<'p>,

    pub(super) world_skip: WorldSkip,
    pub(super) nested_frames: usize,

    pub(super) global: Setting,
    pub(super) guards: Vec<Weak<Hold>>,
    pub(super) hosts_guard: Option<Hold>,
    pub(super) between_frames: bool,
    pub(super) all_paused: bool,
    pub(super) delta: Delta,
    pub(super) fixed_rest: Duration,
    pub(super) before_update: bool,
    /// Counts real and virtual passes.
    pub(super) passes: u64,
    /// The pass in which coroutines are being resumed: `Between` while the host starts one.
    pub(super) sweep: Option<Pass>,
}

pub(super) struct Cleanup<'p> {
    pub(super) task: TaskId,
    /// It runs only if this entity still exists.
    pub(super) entity: Option<Life>,
    /// `None` once it has run.
    pub(super) actions: Option<&'p [Action]>,
}

/// Runs when all its targets have been interrupted and cleaned up.
pub(super) struct Handler<'p> {
    pub(super) targets: Vec<TaskId>,
    pub(super) actions: &'p [Action],
}

/// An interval, between two of its ticks. No time passes there.
#[derive(Clone, Copy, Default)]
pub(super) struct Interval {
    pub(super) period: Duration,
    pub(super) ticks: u32,
    pub(super) age: Duration,
}

#[derive(Default)]
pub(super) struct WorldSkip {
    /// Those whose skips begin when the next resume does.
    pub(super) asked: Vec<TaskId>,
    pub(super) targets: Vec<TaskId>,
    /// The scene when it was last looked at.
    pub(super) members: Vec<TaskId>,
    pub(super) sitting_out: Vec<TaskId>,
    pub(super) unseen: bool,
}

/// An entity's number, and how often that had been despawned.
pub(super) type Life = (usize, u32);

#[derive(Default)]
pub(super) struct World<'p> {
    pub(super) entities: [Entity<'p>; GROUPS],
    pub(super) taken_out: Option<Coroutine>,
    /// The owners of the components that are alive in a world that the runner is no longer given.
    pub(super) lost: Vec<usize>,
    pub(super) interrupts_made: usize,
}

#[derive(Default)]
pub(super) struct Entity<'p> {
    /// How often its number has been despawned.
    pub(super) generation: u32,
    pub(super) coroutine: Option<Coroutine>,
    pub(super) interrupt: Option<InputInterrupt<'p>>,
    pub(super) inactive: bool,
    pub(super) timing: Setting,
}

#[derive(Default)]
pub(super) struct Coroutine {
    pub(super) slots: Vec<TaskId>,
    /// Once the runner has found it: the owner of its coroutines, and its entity.
    pub(super) found: Option<(usize, Life)>,
}

pub(super) struct InputInterrupt<'p> {
    pub(super) serial: usize,
    pub(super) bindings: &'p [OnPress],
    pub(super) listeners: Vec<Listening>,
}

/// A listener, and its targets.
pub(super) type Listening = (Rc<Listener<Place>>, Rc<RefCell<Vec<TaskId>>>);

pub(super) fn take_fixed_steps(rest: &mut Duration, game_time: Duration, step: Duration) -> u32 {
    *rest += game_time;
    let steps = (rest.as_nanos() / step.as_nanos()) as u32;
    *rest -= step * steps;
    steps
}
