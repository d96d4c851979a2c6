//! What a beat does to the engine: it is logged for the host, and may be where a skip ends.

use super::parts::{BeatEventKind, LoggedBeat, Store};
use super::state::Engine;
use crate::resume::ambient;
use crate::task::{SkipKind, State, TaskCell};
use std::ptr;
use std::sync::Arc;

impl Engine {
    /// Does nothing in a save or a load, or for a coroutine of another engine.
    pub(crate) fn on_beat(&self, cell: &Arc<TaskCell>, name: Arc<str>, kind: BeatEventKind) {
        if !self.beat_log.is_on() || !cell.home.inbox().is_some_and(|inbox| ptr::eq(inbox, &*self.inbox)) {
            return;
        }
        if kind == BeatEventKind::Began && is_goal(&self.store.borrow(), cell, &name) {
            self.end_skips_here(cell);
        }
        let skipped = self.is_muted();
        self.beat_log.push(LoggedBeat { cell: Arc::clone(cell), name, kind, skipped });
    }

    /// Ends every skip that the running coroutine is in, before its next statement.
    fn end_skips_here(&self, cell: &Arc<TaskCell>) {
        if self.store.borrow().scene.members().contains(cell.index()) {
            self.store.borrow_mut().scene.end();
        }
        // This raises the inbox, so the marks that follow are cleared after the resume.
        cell.cancel_skip();
        self.notice_cancel(cell);
        if cell.index() == self.acting.resuming.get() {
            ambient::with(|ambient| ambient.reached_goal.set(true));
        }
    }

    pub(super) fn publish_beats(&self) {
        self.beat_log.end_frame(|beat| {
            let started_at = beat.cell.started_at;
            self.discard(beat, started_at);
        });
    }
}

/// Whether a skip that the coroutine is in, or has asked for, runs to the beat `name`.
fn is_goal(store: &Store, cell: &TaskCell, name: &str) -> bool {
    let (index, scene) = (cell.index(), &store.scene);
    let runs_to_it = |cell: &TaskCell, kind: SkipKind| cell.goal(kind).as_deref() == Some(name);
    let is_cancelled = ambient::with(|ambient| ambient.cancels_skips.get());
    let in_own_skip =
        store.table.extra(index).is_some_and(|extra| extra.skip.is_on && !is_cancelled || extra.skip_requested);
    let any_target_runs_to_it =
        || scene.targets().iter().any(|target| runs_to_it(store.table.cell(target), SkipKind::World));
    (in_own_skip || cell.has(State::SKIP)) && runs_to_it(cell, SkipKind::Local)
        || (scene.requested().contains(index) || cell.has(State::SKIP_WORLD)) && runs_to_it(cell, SkipKind::World)
        || scene.members().contains(index) && scene.may_run_to(name) && any_target_runs_to_it()
}
