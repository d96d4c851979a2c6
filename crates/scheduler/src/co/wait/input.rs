//! The scheduler's side of a wait for the player.

use crate::engine::{self, Subject};
use crate::resume::{Gate, Needs, What, ambient, sleep};
use crate::task::Site;
use std::fmt::Display;
use std::panic::Location;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};

/// The core of a wait for the player, for an input library: it tells both skips and the inspector what the wait is.
///
/// It takes no waker. When the input comes, call [`Activity::wake`](crate::Activity::wake): until then it may not
/// be polled again, even if its coroutine is resumed for another branch.
#[derive(Debug)]
pub struct InputWait {
    is_choice: bool,
    gate: Gate,
    site: Site,
    /// That of its description, or 0.
    address: usize,
}

impl InputWait {
    /// A wait at which a skip ends, unless it is a trigger. The inspector calls it `"press"`.
    #[track_caller]
    pub fn choice() -> Self {
        Self { is_choice: true, ..Self::prompt() }
    }

    /// A wait that a skip passes. The inspector calls it `"prompt"`.
    #[track_caller]
    pub fn prompt() -> Self {
        Self { is_choice: false, gate: Gate::default(), site: Location::caller(), address: 0 }
    }

    /// Has the inspector show `keys` with the wait, for as long as something else keeps that alive. Call it in the
    /// wait's coroutine, before the first poll.
    #[track_caller]
    pub fn describe<T: Display + Send + Sync + 'static>(&mut self, keys: &Arc<T>) {
        let subject = Subject::Text(Arc::downgrade(keys) as Weak<T>);
        self.address = subject.address();
        engine::with(|engine| engine.add_subject(subject));
    }

    /// Ends with the value of `check`, which is told whether this is a prompt that a skip is passing.
    pub fn poll<T>(&mut self, cx: &mut Context<'_>, check: impl FnOnce(bool) -> Option<T>) -> Poll<T> {
        let (needs, what) = match self.is_choice {
            true => (Needs::OPEN | Needs::BARRIER | Needs::SLOW, What::Choice(self.address)),
            false => (Needs::OPEN, What::Prompt(self.address)),
        };
        let is_passed = !self.is_choice && ambient::is_skipping();
        let polled = self.gate.poll(cx, (needs, what, Some(self.site)), || check(is_passed));
        if polled.is_pending() {
            sleep::offer(self);
        }
        polled
    }
}
