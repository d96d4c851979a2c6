//! One pending wait, as the engine, the skips and the inspector know it.

use crate::task::Site;
use crate::time::{self, Base, End, Moment, NEVER};
use std::cmp::Reverse;
use std::fmt;
use std::time::Duration;

/// What a coroutine, or one branch of it, waits on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wait {
    /// Its first run.
    Start,
    /// A later frame.
    NextFrame,
    /// This much more game time, on the coroutine's own clock. `Duration::MAX` is never.
    Seconds(Duration),
    /// This much more real time.
    RealSeconds(Duration),
    /// A fixed pass.
    FixedUpdate,
    /// The end-of-frame pass.
    EndOfFrame,
    /// A condition.
    Condition,
    /// A signal.
    Signal,
    /// Another coroutine, through its handle.
    Coroutine,
    /// A future from another crate.
    Outside,
    /// A wait that [`Co::labelled`](crate::Co::labelled) has named, or a `"press"` or `"prompt"`.
    Labelled(&'static str),
}

impl Wait {
    /// The time left, if this is a timed wait.
    pub fn time_left(self) -> Option<Duration> {
        match self {
            Self::Seconds(left) | Self::RealSeconds(left) => Some(left),
            _ => None,
        }
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Start => "first run",
            Self::NextFrame => "next frame",
            Self::Seconds(_) => "game time",
            Self::RealSeconds(_) => "real time",
            Self::FixedUpdate => "fixed update",
            Self::EndOfFrame => "end of frame",
            Self::Condition => "condition",
            Self::Signal => "signal",
            Self::Coroutine => "coroutine",
            Self::Outside => "outside future",
            Self::Labelled(label) => label,
        })
    }
}

/// A number in a variant is the address of something that the wait has shown to the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum What {
    NextFrame,
    /// Unlike the next frame, it lasts.
    Frames,
    FixedUpdate,
    EndOfFrame,
    Time(Base, End),
    Outside,
    Condition,
    Signal,
    Coroutine(usize),
    Choice(usize),
    Prompt(usize),
    Labelled(&'static str),
}

impl What {
    /// In game time and in real time.
    pub(super) fn deadlines(self) -> (u64, u64) {
        match self {
            Self::Time(Base::Game, end) => (end.deadline, NEVER),
            Self::Time(Base::Real, end) => (NEVER, end.deadline),
            _ => (NEVER, NEVER),
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Marks: u16 {
        /// It began in this poll.
        const NEW = 1;
        /// In a scope's background.
        const BACKGROUND = 1 << 1;
        /// In the trigger of an interrupt or a skip.
        const TRIGGER = 1 << 2;
        /// A label stands for it.
        const HIDDEN = 1 << 3;
        /// An outside future beside waits of our own, which say more.
        const MINOR = 1 << 4;
        /// If it is slow, it is racing time.
        const RACED = 1 << 5;
        const UNSKIPPABLE = 1 << 6;
        const UNHURRIED = 1 << 7;
        /// In a scope whose clock is paused. It is only shown: a world skip neither hurries it nor waits for it.
        const PAUSED = 1 << 8;
        /// A wait for game time in a scope at scale 0, which no frame brings nearer.
        const STALLED = 1 << 9;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leaf {
    pub(crate) what: What,
    pub(crate) site: Option<Site>,
    pub(crate) marks: Marks,
}

impl Leaf {
    pub(crate) const fn new(what: What, site: Option<Site>, is_new: bool) -> Self {
        Self { what, site, marks: if is_new { Marks::NEW } else { Marks::empty() } }
    }

    pub(crate) fn is_foreground(&self) -> bool {
        !self.marks.intersects(Marks::BACKGROUND | Marks::TRIGGER)
    }

    /// Whether no skip brings it nearer.
    pub(crate) fn needs_real_time(&self) -> bool {
        self.what == What::Outside || self.marks.contains(Marks::UNHURRIED)
    }

    pub(crate) fn is_choice(&self) -> bool {
        matches!(self.what, What::Choice(_)) || self.marks.contains(Marks::UNSKIPPABLE)
    }

    pub(crate) fn wait(&self, now: Moment) -> Wait {
        let left = |base: Base, end: End| match end.exact {
            NEVER => Duration::MAX,
            exact => time::duration(exact.saturating_sub(now.time(base))),
        };
        match self.what {
            What::NextFrame | What::Frames => Wait::NextFrame,
            What::FixedUpdate => Wait::FixedUpdate,
            What::EndOfFrame => Wait::EndOfFrame,
            What::Time(Base::Game, end) => Wait::Seconds(left(Base::Game, end)),
            What::Time(Base::Real, end) => Wait::RealSeconds(left(Base::Real, end)),
            What::Outside => Wait::Outside,
            What::Condition => Wait::Condition,
            What::Signal => Wait::Signal,
            What::Coroutine(_) => Wait::Coroutine,
            What::Choice(_) => Wait::Labelled("press"),
            What::Prompt(_) => Wait::Labelled("prompt"),
            What::Labelled(label) => Wait::Labelled(label),
        }
    }

    /// Higher for what is likelier to be stuck.
    fn rank(&self) -> (u8, Reverse<u64>) {
        let (kind, end) = match self.what {
            What::NextFrame | What::Frames => (0, 0),
            What::FixedUpdate => (1, 0),
            What::EndOfFrame => (2, 0),
            What::Time(Base::Real, end) => (3, end.exact),
            What::Time(Base::Game, end) => (4, end.exact),
            What::Outside => (5, 0),
            What::Condition => (6, 0),
            What::Signal => (7, 0),
            What::Coroutine(_) => (8, 0),
            What::Choice(_) | What::Prompt(_) | What::Labelled(_) => (9, 0),
        };
        (kind, Reverse(end))
    }
}

impl fmt::Display for Leaf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.wait(Moment::ZERO))?;
        self.site.map_or(Ok(()), |site| write!(f, " at {site}"))
    }
}

/// The one wait to show of several.
pub(crate) fn headline(leaves: impl Iterator<Item = Leaf>) -> Option<Leaf> {
    let shown = leaves.filter(|leaf| leaf.is_foreground() && !leaf.marks.intersects(Marks::HIDDEN | Marks::MINOR));
    shown.min_by_key(|leaf| Reverse(leaf.rank()))
}
