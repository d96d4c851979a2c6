//! The order of calls in a frame.

use crate::context::{self, World};
use crate::systems::{Coroutines, Interrupts, Store, Timings};
use skipbeat::Scheduler;
use std::fmt;
use std::time::Duration;

/// Finds a world's components, and steps their coroutines. An adapter's own runner or systems call it.
///
/// Give it the same world in every frame. Given another, it stops the coroutines of the first and logs that.
pub struct Runner<C: World> {
    pub(crate) scheduler: Scheduler<C>,
    pub(crate) coroutines: Coroutines<C>,
    pub(crate) interrupts: Interrupts<C>,
    pub(crate) timings: Timings<C>,
}

/// # Stepping
impl<C: Store> Runner<C> {
    /// A runner before frame 1.
    pub fn new() -> Self {
        Self {
            scheduler: Scheduler::new(),
            coroutines: Coroutines::new(),
            interrupts: Interrupts::new(),
            timings: Timings::new(),
        }
    }

    /// Runs one whole frame, in which `elapsed` real time has passed, and closes the input's frame.
    #[track_caller]
    pub fn step(&mut self, world: &mut C, elapsed: Duration) {
        let fixed_passes = self.begin_frame(world, elapsed);
        let may_change = self.interrupts.has_presses() || self.scheduler.has_work_before_update();
        for _ in 0..fixed_passes {
            self.fixed_pass(world);
        }
        self.update(world, may_change);
        self.end_frame(world);
    }

    /// Begins a frame, as [`Scheduler::begin_frame`] does, and returns how many fixed passes are due. It leaves the
    /// input alone.
    #[track_caller]
    pub fn begin_frame(&mut self, world: &mut C, elapsed: Duration) -> u32 {
        self.timings.apply(world);
        self.scheduler.begin_frame(elapsed)
    }

    /// Opens the input's fixed step, and runs a fixed pass.
    #[track_caller]
    pub fn fixed_pass(&mut self, world: &mut C) {
        world.as_mut().follow(&self.scheduler);
        world.as_mut().begin_fixed_step();
        self.act_on_presses(world);
        self.scheduler.fixed_pass(world);
    }

    /// Starts new components, stops missing ones, and runs the update pass.
    #[track_caller]
    pub fn update_pass(&mut self, world: &mut C) {
        self.update(world, true);
    }

    /// Unless the world `may_have_changed` since the frame began, its pauses and scales are not read again.
    #[track_caller]
    fn update(&mut self, world: &mut C, may_have_changed: bool) {
        world.as_mut().follow(&self.scheduler);
        // Both come before the search, so that this frame's presses pass new coroutines by, and so that what a
        // handler or a cleanup inserts is found in this frame, with or without a fixed pass.
        self.act_on_presses(world);
        self.scheduler.flush(world);
        let arrivals = self.coroutines.find(world);
        let arrived = arrivals.iter().map(|arrival| arrival.entity);
        self.timings.apply_after_search(world, may_have_changed, arrived.clone());
        self.interrupts.retarget(arrived);
        for arrival in arrivals.drain(..) {
            arrival.enqueue(&mut self.scheduler, world);
        }
        self.scheduler.update_pass(world);
    }

    /// Runs the end-of-frame pass, and closes the input's frame.
    #[track_caller]
    pub fn end_frame(&mut self, world: &mut C) {
        self.scheduler.end_frame(world);
        self.act_on_presses(world);
        context::remove_spent_marks(world);
        // The next frame's presses belong to those who are listening now.
        self.timings.apply(world);
        self.interrupts.listen(world);
        world.as_mut().end_frame();
    }

    fn act_on_presses(&mut self, world: &mut C) {
        if self.interrupts.has_presses() {
            self.timings.apply(world);
            self.interrupts.fire(&mut self.scheduler, world, &self.coroutines);
            self.scheduler.flush(world);
        }
    }
}

/// # Ending a level
impl<C: Store> Runner<C> {
    /// Runs now the cleanups and handlers that the host's stops and despawns have left to the next pass.
    pub fn flush(&mut self, world: &mut C) {
        self.scheduler.flush(world);
        context::remove_spent_marks(world);
    }

    /// Stops every coroutine that has started, and runs all cleanups now.
    pub fn shutdown(&mut self, world: &mut C) {
        self.scheduler.shutdown(world);
        context::remove_spent_marks(world);
    }

    /// Ends every coroutine that has started, and discards all cleanups and handlers that have yet to run.
    pub fn forget_all(&mut self) {
        self.scheduler.forget_all();
        self.coroutines.forget();
    }

    /// Gives back the memory that was needed for more coroutines than there are now.
    pub fn shrink_to_fit(&mut self) {
        self.scheduler.shrink_to_fit();
        self.coroutines.shrink_to_fit();
        self.interrupts.shrink_to_fit();
        self.timings.shrink_to_fit();
    }
}

/// # The scheduler
impl<C: World> Runner<C> {
    /// The scheduler inside, for the frame number and the inspector.
    pub fn scheduler(&self) -> &Scheduler<C> {
        &self.scheduler
    }

    /// The scheduler inside, for the global pause and time scale, settings, stopping and problem reports.
    pub fn scheduler_mut(&mut self) -> &mut Scheduler<C> {
        &mut self.scheduler
    }
}

impl<C: Store> Default for Runner<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: World> fmt::Debug for Runner<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner").field("scheduler", &self.scheduler).finish_non_exhaustive()
    }
}
