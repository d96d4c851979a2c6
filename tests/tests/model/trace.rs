//! What a run leaves behind to be compared.

use crate::program::{Case, Name, TaskId};
use skipbeat::{BeatEventKind, Ended, Status};
use skipbeat_input::Key;
use std::fmt::{Debug, Write};
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Pass {
    /// The host is acting.
    #[default]
    Between,
    Fixed,
    Update,
    EndOfFrame,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    Effect {
        label: u32,
        skipping: bool,
        unseen: bool,
        delta: Option<Duration>,
    },
    /// The frame, the game time and the real time that a saved body reads.
    Clocks(u64, Duration, Duration),
    Mark(u32),
    Sound {
        muted: bool,
    },
    Tweened(f32),
    Ticked {
        missed: u64,
    },
    Received(u32),
    Pressed(Key),
    Awaited(Status),
    Won(usize),
    TimedOut(bool),
    Interrupted(bool),
    FixedPasses(u32),
    /// This and the rest are what the host sees before or after a frame.
    UnownedPress(Key),
    VirtualFrame,
    /// A real frame that was given the length of a virtual one.
    DrawnFrame,
    Beat {
        name: Name,
        kind: BeatEventKind,
        skipped: bool,
    },
    /// Only their number, as the rules give them no order.
    AbandonedBeats(usize),
    Ended(Status),
    Totals {
        alive: usize,
        problems: usize,
        skipping_world: bool,
    },
}

impl Event {
    /// Without what tells a body that it is being skipped.
    pub(crate) fn unaware(self) -> Self {
        match self {
            Self::Effect { label, delta, .. } => Self::Effect { label, delta, skipping: false, unseen: false },
            Self::Totals { alive, problems, .. } => Self::Totals { alive, problems, skipping_world: false },
            _ => self,
        }
    }
}

/// The frame, the real pass, the coroutine if there is one, and what happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Line(pub(crate) usize, pub(crate) Pass, pub(crate) Option<TaskId>, pub(crate) Event);

#[derive(Clone, Default)]
pub(crate) struct Trace {
    pub(crate) frame: usize,
    pub(crate) pass: Pass,
    pub(crate) problems: usize,
    pub(crate) lines: Vec<Line>,
    ended: Vec<bool>,
}

impl Trace {
    pub(crate) fn add(&mut self, task: impl Into<Option<TaskId>>, event: Event) {
        self.lines.push(Line(self.frame, self.pass, task.into(), event));
    }

    /// Adds the statuses that have changed, and the totals.
    pub(crate) fn take_stock(
        &mut self,
        statuses: impl ExactSizeIterator<Item = Status>,
        alive: usize,
        skipping_world: bool,
    ) {
        self.ended.resize(statuses.len(), false);
        for (task, status) in statuses.enumerate() {
            let ended = status != Status::Running;
            if std::mem::replace(&mut self.ended[task], ended) != ended {
                self.add(task, Event::Ended(status));
            }
        }
        self.add(None, Event::Totals { alive, problems: self.problems, skipping_world });
    }
}

pub(crate) fn status_of(ending: Result<(), Ended>) -> Status {
    match ending {
        Ok(()) => Status::Finished,
        Err(Ended::Interrupted) => Status::Interrupted,
        Err(Ended::Stopped) => Status::Stopped,
        Err(Ended::Panicked) => Status::Panicked,
        Err(_) => Status::Failed,
    }
}

/// Describes the first difference, with the lines that led up to it.
pub(crate) fn compare<T: Debug + PartialEq>(expected: &[T], actual: &[T]) -> Result<(), String> {
    let same = expected.iter().zip(actual).take_while(|(expected, actual)| expected == actual).count();
    if same == expected.len() && same == actual.len() {
        return Ok(());
    }
    let mut report = format!("line {same} of the trace differs:\n");
    for line in &expected[same.saturating_sub(12)..same] {
        _ = writeln!(report, "     both {line:?}");
    }
    for (side, lines) in [("expected", expected), ("  actual", actual)] {
        _ = writeln!(report, " {side} {}", lines.get(same).map_or("the end".into(), |line| format!("{line:?}")));
    }
    Err(report)
}

/// Lists the first `frames` frames of a case, an action a line.
pub(crate) fn listing(case: &Case, frames: usize) -> String {
    let mut text = format!("{:?}, {:?}\n", case.host, case.settings);
    for (number, frame) in (1..=frames).zip(&case.frames) {
        _ = writeln!(
            text,
            "frame {number}, {:?}{}{}",
            frame.elapsed,
            if frame.may_be_virtual { " or virtual" } else { "" },
            if frame.asks_for_length { " or as the scheduler says" } else { "" }
        );
        for (moment, actions) in
            [("before", &frame.before), ("before update", &frame.before_update), ("after update", &frame.after_update)]
        {
            actions.iter().for_each(|action| _ = writeln!(text, "  {moment}: {action:?}"));
        }
        frame.saves.inspect(|saves| _ = writeln!(text, "  {saves:?}"));
    }
    text + &case.nested.as_ref().map_or(String::new(), |nested| format!("nested: {}", listing(nested, usize::MAX)))
}
