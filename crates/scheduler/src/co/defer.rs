//! Cleanups.

use super::context::Co;
use crate::engine::{self, CleanupKey};
use crate::resume::ambient;
use std::{fmt, thread};

impl<C: 'static> Co<C> {
    /// Runs `cleanup` with the context when the returned guard is dropped, however its scope ends.
    ///
    /// Cleanups that fall due together run newest first. One whose guard is forgotten or moved away runs when this
    /// coroutine ends, at the latest. Bind the guard to a name: `let _ =` drops it at once.
    ///
    /// ```
    /// use skipbeat::Scheduler;
    ///
    /// let (mut scheduler, mut hitboxes) = (Scheduler::<u32>::new(), 0);
    /// scheduler.start(&mut hitboxes, async |co| {
    ///     co.with(|hitboxes| *hitboxes += 1);
    ///     let _guard = co.defer(|hitboxes| *hitboxes -= 1);
    ///     co.seconds(0.3).await;
    /// });
    /// scheduler.shutdown(&mut hitboxes);
    /// assert_eq!(hitboxes, 0);
    /// ```
    #[track_caller]
    pub fn defer(self, cleanup: impl FnOnce(&mut C) + 'static) -> Defer {
        let run = Box::new(|| ambient::with_context(cleanup));
        engine::with(|engine| Defer { engine: engine.id, key: engine.add_cleanup(run) })
    }
}

/// The guard of a cleanup, from [`Co::defer`].
#[must_use = "the cleanup runs when this guard is dropped, which is now: use `let _guard = ..`, not `let _ = ..`"]
pub struct Defer {
    engine: u64,
    key: CleanupKey,
}

impl Defer {
    /// Discards the cleanup without running it.
    ///
    /// # Panics
    /// Outside a step.
    #[track_caller]
    pub fn cancel(self) {
        engine::with(|engine| (engine.id == self.engine).then(|| engine.cancel_cleanup(self.key)));
    }
}

impl Drop for Defer {
    fn drop(&mut self) {
        engine::try_with(|engine| (engine.id == self.engine).then(|| engine.release_cleanup(self.key)));
        // While unwinding, the engine runs it once it has caught the panic.
        if !thread::panicking() {
            ambient::clean_up_if_due();
        }
    }
}

impl fmt::Debug for Defer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Defer").finish_non_exhaustive()
    }
}
