//! Tells the host which beats began and ended.

use super::scheduler::Scheduler;
use crate::control::Handle;
use crate::engine::{BeatEventKind, LoggedBeat};
use std::any::Any;

/// A [beat](crate::Co::beat) began or ended. From [`Scheduler::beat_events`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BeatEvent {
    /// The beat's name.
    pub name: String,
    /// What happened to it.
    pub kind: BeatEventKind,
    /// The coroutine that it is part of, which may have ended since.
    pub coroutine: Handle,
    /// Whether that happened in a skip, as [`Co::is_muted`](crate::Co::is_muted) would have said there.
    pub skipped: bool,
}

impl BeatEvent {
    /// The label of the coroutine's [`Owner`](crate::Owner), if it has one and that is an `L`. On an ECS it is the entity.
    pub fn owner<L: Any + Clone>(&self) -> Option<L> {
        self.coroutine.cell.owner()?.home.label()?.as_any().downcast_ref().cloned()
    }
}

/// # Beats
impl<C> Scheduler<C> {
    /// The beats that began and ended in the last whole frame, in order, after any that your own calls set off just
    /// before it. Read them after every frame, virtual ones too, and you get each event once. A load makes none.
    ///
    /// ```
    /// use skipbeat::{BeatEventKind, Scheduler};
    /// use std::time::Duration;
    ///
    /// let (mut scheduler, mut read) = (Scheduler::new(), Vec::new());
    /// scheduler.start(&mut (), async |co| co.beat("greeting", async || co.seconds(1.0).await).await);
    /// while !scheduler.is_empty() {
    ///     scheduler.step(&mut (), Duration::from_millis(10));
    ///     let finished = scheduler.beat_events().filter(|event| event.kind == BeatEventKind::Finished);
    ///     read.extend(finished.map(|event| event.name));
    /// }
    /// assert_eq!(read, ["greeting"]);
    /// ```
    pub fn beat_events(&self) -> impl ExactSizeIterator<Item = BeatEvent> {
        let log = &self.engine().beat_log;
        (0..log.last_frame_len()).map(|place| {
            let LoggedBeat { cell, name, kind, skipped } = log.of_last_frame(place);
            BeatEvent { name: name.to_string(), kind, coroutine: Handle::new(cell), skipped }
        })
    }
}
