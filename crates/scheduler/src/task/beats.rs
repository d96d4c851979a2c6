//! The beats that one coroutine is in, and those that its skips run to.

use super::error::{Error, ErrorId};
use std::sync::Arc;

/// Which of the two skips.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SkipKind {
    Local,
    World,
}

#[derive(Clone)]
struct Entry {
    id: u64,
    name: Arc<str>,
}

/// An error on its way out of a body.
pub(crate) struct Failure {
    error: ErrorId,
    text: String,
    frame: u64,
}

impl Failure {
    pub(crate) fn new(error: &Error, text: String, frame: u64) -> Self {
        Self { error: error.id(), text, frame }
    }

    /// Whether `later` is the same error, or was made from it at once, as `map_err` does to add context.
    fn led_to(&self, later: &Self) -> bool {
        self.error == later.error || self.frame == later.frame && later.text.contains(&self.text)
    }
}

/// A panic or an error has left its beats by the time it is reported, so they are remembered as it leaves the first.
#[derive(Default)]
pub(crate) struct Beats {
    /// In the order in which they began, and so of their ids.
    open: Vec<Entry>,
    next_id: u64,
    at_panic: Option<Vec<Entry>>,
    at_failure: Option<(Vec<Entry>, Failure)>,
    /// By [`SkipKind`]. Each counts only while that skip is asked for or under way.
    goals: [Option<Arc<str>>; 2],
}

impl Beats {
    /// Returns the id by which to leave it.
    pub(crate) fn enter(&mut self, name: Arc<str>) -> u64 {
        // The body goes on, so it has caught any panic.
        self.at_panic = None;
        self.next_id += 1;
        self.open.push(Entry { id: self.next_id, name });
        self.next_id
    }

    pub(crate) fn leave(&mut self, id: u64) -> Option<Arc<str>> {
        Some(self.open.remove(place(&self.open, id)?).name)
    }

    /// Call it before any beat is left because of the panic.
    pub(crate) fn note_panic(&mut self) {
        self.at_panic.get_or_insert_with(|| self.open.clone());
    }

    /// Call it before the beat `id` is left with the error.
    pub(crate) fn note_failure(&mut self, id: u64, failure: Failure) {
        let inner = self.at_failure.take().filter(|(open, inner)| place(open, id).is_some() && inner.led_to(&failure));
        self.at_failure = Some((inner.map_or_else(|| self.open.clone(), |(open, _)| open), failure));
    }

    pub(crate) fn names(&self) -> Vec<String> {
        names(&self.open)
    }

    pub(crate) fn names_at_panic(&self) -> Vec<String> {
        names(self.at_panic.as_ref().unwrap_or(&self.open))
    }

    /// Those that `returned` came out of.
    pub(crate) fn names_at_failure(&self, returned: &Failure) -> Vec<String> {
        let failure = self.at_failure.as_ref().filter(|(_, failure)| failure.led_to(returned));
        failure.map_or_else(Vec::new, |(open, _)| names(open))
    }

    pub(crate) fn goal(&mut self, kind: SkipKind) -> &mut Option<Arc<str>> {
        &mut self.goals[kind as usize]
    }
}

fn place(entries: &[Entry], id: u64) -> Option<usize> {
    entries.binary_search_by_key(&id, |entry| entry.id).ok()
}

fn names(entries: &[Entry]) -> Vec<String> {
    entries.iter().map(|entry| entry.name.to_string()).collect()
}
