//! The host's side: starting coroutines and stepping frames.

use super::inspect::{Info, Infos};
use crate::co::{Co, Launch};
use crate::control::{FrameView, Handle, TimeGuard};
use crate::engine::{self, Driver, Engine, Handlers};
use crate::resume::ambient;
use crate::task::{Error, Problem};
use crate::time::{self, Phase, Rate, Scale};
use std::borrow::Borrow;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

/// Runs coroutines on a context `C`, which the host lends for the length of each step.
///
/// A frame is zero or more fixed passes, one update pass and one end-of-frame pass. [`step`](Self::step) runs them
/// all; [`begin_frame`](Self::begin_frame) lets a host run its own systems between them.
///
/// ```
/// use skipbeat::Scheduler;
/// use std::time::Duration;
///
/// struct Game { door_open: bool }
///
/// let (mut scheduler, mut game) = (Scheduler::new(), Game { door_open: false });
/// scheduler.start(&mut game, async |co| {
///     co.seconds(1.0).await;
///     co.with(|game| game.door_open = true);
/// });
/// while !game.door_open {
///     scheduler.step(&mut game, Duration::from_millis(10));
/// }
/// assert_eq!(scheduler.frame(), 100);
/// ```
pub struct Scheduler<C = ()> {
    pub(super) driver: Driver,
    pub(super) frame_view: FrameView,
    context: PhantomData<Co<C>>,
}

/// # Starting and stopping
impl<C: 'static> Scheduler<C> {
    /// A scheduler with no coroutines, before frame 1.
    pub fn new() -> Self {
        let driver = Driver::new();
        Self { frame_view: FrameView(Arc::clone(&driver.engine.pacing.published)), driver, context: PhantomData }
    }

    /// Starts a coroutine, and runs it to its first wait.
    #[track_caller]
    pub fn start<F>(&mut self, context: &mut C, body: impl FnOnce(Co<C>) -> F + 'static) -> Handle<F::Output>
    where
        F: Future<Output: Send> + 'static,
    {
        self.launch(context).start(body)
    }

    /// Like [`start`](Self::start), for a body that uses `?`. Its error goes to those who await it, or else is
    /// reported.
    #[track_caller]
    pub fn try_start<T, F>(&mut self, context: &mut C, body: impl FnOnce(Co<C>) -> F + 'static) -> Handle<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>> + 'static,
    {
        self.launch(context).try_start(body)
    }

    /// Sets up a coroutine with a name or an owner, to start as [`start`](Self::start) does.
    pub fn launch<'a>(&'a mut self, context: &'a mut C) -> Launch<'a, C> {
        Launch::new(Some((&mut self.driver, context)))
    }

    /// Stops every coroutine. The cleanups run in the next pass, start or [`flush`](Self::flush).
    pub fn stop_all(&mut self) {
        self.engine().stop_all();
    }

    /// Stops every coroutine that has this name. The cleanups run in the next pass, start or [`flush`](Self::flush).
    pub fn stop_named(&mut self, name: &str) {
        self.engine().stop_named(name);
    }

    /// [Interrupts](Handle::interrupt) coroutines together, and runs `handler` once: after the cleanups of the last
    /// of them, and before its waiters. Its error is reported.
    ///
    /// The handler is dropped if none of them is running, or if one ends another way first. One that is already
    /// keeping an interrupt for the end of a section does not count, so repeated presses run no handler twice.
    pub fn interrupt<'a, T: 'a>(
        &mut self,
        coroutines: impl IntoIterator<Item = &'a Handle<T>>,
        handler: impl FnOnce(&mut C) -> Result<(), Error> + 'static,
    ) {
        self.interrupt_each([(coroutines, handler)]);
    }

    /// [`interrupt`](Self::interrupt) for many sets of coroutines, each with its handler, and with no allocation for
    /// each. Handlers that fall due together run in this order.
    pub fn interrupt_each<T, H>(
        &mut self,
        interrupts: impl IntoIterator<Item = (impl IntoIterator<Item: Borrow<Handle<T>>>, H)>,
    ) where
        H: FnOnce(&mut C) -> Result<(), Error> + 'static,
    {
        let (engine, interrupts) = (self.engine(), interrupts.into_iter());
        let handlers = Handlers::with_capacity(interrupts.size_hint().0);
        for (coroutines, handler) in interrupts {
            let run = || {
                if let Err(error) = ambient::with_context(handler) {
                    engine::with(|engine| engine.report_error(&error));
                }
            };
            let mut left = coroutines.into_iter();
            handlers.add(ambient::fresh_id(), run, |share| Some(engine.interrupt(&left.next()?.borrow().cell, share)));
        }
    }

    /// Runs now the cleanups and handlers that the host's stops and interrupts have left to the next pass.
    pub fn flush(&mut self, context: &mut C) {
        self.driver.between_passes(context, |engine| engine.attend(false));
    }

    /// Stops every coroutine and runs all cleanups now. Dropping the scheduler discards them, and logs that.
    pub fn shutdown(&mut self, context: &mut C) {
        self.driver.between_passes(context, |engine| {
            // Cleanups can start coroutines.
            while engine.len() > 0 {
                engine.stop_all();
                engine.attend(false);
            }
        });
    }

    /// Stops every coroutine and runs none of their cleanups or handlers, not even those that are due: for when the
    /// world that they would have tidied is gone.
    pub fn forget_all(&mut self) {
        self.engine().forget(self.engine().cells());
        self.driver.hand_over_problems();
    }

    /// Gives back the memory that was needed when there were more coroutines.
    pub fn shrink_to_fit(&mut self) {
        self.engine().shrink_to_fit();
    }
}

/// # Stepping
impl<C: 'static> Scheduler<C> {
    /// Runs one whole frame, in which `elapsed` real time has passed.
    #[track_caller]
    pub fn step(&mut self, context: &mut C, elapsed: Duration) {
        for _ in 0..self.begin_frame(elapsed) {
            self.fixed_pass(context);
        }
        self.update_pass(context);
        self.end_frame(context);
    }

    /// Advances the clocks, and returns how many fixed passes the game time has made due.
    ///
    /// Follow it with any number of [`fixed_pass`](Self::fixed_pass), one [`update_pass`](Self::update_pass) and
    /// one [`end_frame`](Self::end_frame). Each of the four panics if it is called out of that order.
    #[track_caller]
    pub fn begin_frame(&mut self, elapsed: Duration) -> u32 {
        self.driver.begin_frame(time::nanos(elapsed))
    }

    /// For adapters. If this is false, a fixed pass or a [`flush`](Self::flush) would run no body, cleanup or handler.
    #[doc(hidden)]
    pub fn has_work_before_update(&self) -> bool {
        self.engine().has_work_before_update()
    }

    /// Resumes the coroutines that wait for a fixed update.
    #[track_caller]
    pub fn fixed_pass(&mut self, context: &mut C) {
        self.driver.pass(Phase::Fixed, context);
    }

    /// Resumes the coroutines whose frames, times and conditions have come.
    #[track_caller]
    pub fn update_pass(&mut self, context: &mut C) {
        self.driver.pass(Phase::Update, context);
    }

    /// Resumes the coroutines that wait for the end of the frame, and closes it.
    #[track_caller]
    pub fn end_frame(&mut self, context: &mut C) {
        self.driver.pass(Phase::EndOfFrame, context);
    }
}

/// # Time, and looking inside
impl<C> Scheduler<C> {
    pub(super) fn engine(&self) -> &Engine {
        &self.driver.engine
    }

    /// Freezes every coroutine but the [unpausable](Launch::unpausable) ones, from the next frame on. Pauses are
    /// counted: each needs its own [`resume_all`](Self::resume_all).
    pub fn pause_all(&mut self) {
        self.engine().inbox.with_global(|global| global.set.pause());
    }

    /// Undoes one [`pause_all`](Self::pause_all), if there is one.
    pub fn resume_all(&mut self) {
        self.engine().inbox.with_global(|global| global.set.resume());
    }

    /// Whether any [`pause_all`](Self::pause_all) or [`pause_guard`](Self::pause_guard) is in force.
    pub fn is_paused(&self) -> bool {
        self.engine().inbox.global_rate().is_paused()
    }

    /// Sets how fast game time passes, from the next frame on. Negative is 0; NaN is logged and ignored.
    pub fn set_time_scale(&mut self, scale: f32) {
        let scale = Scale::new(scale);
        self.engine().inbox.with_global(|global| global.set.set_scale(scale));
    }

    /// The global time scale: what was set, times that of every [`scale_guard`](Self::scale_guard).
    pub fn time_scale(&self) -> f32 {
        self.engine().inbox.global_rate().scale() as f32
    }

    /// Pauses as [`pause_all`](Self::pause_all) does, until the guard is dropped.
    pub fn pause_guard(&mut self) -> TimeGuard {
        TimeGuard::new(&self.engine().inbox, Rate::PAUSED)
    }

    /// Multiplies the global time scale by `scale`, from the next frame on, until the guard is dropped. Guards may
    /// overlap in any order. Negative is 0; NaN is logged and ignored.
    pub fn scale_guard(&mut self, scale: f32) -> TimeGuard {
        TimeGuard::new(&self.engine().inbox, Rate::scaled(Scale::new(scale)))
    }

    /// The game time that this frame added: scaled, capped, and zero if it was paused. Give it to your own systems.
    pub fn delta(&self) -> Duration {
        time::duration(self.engine().delta())
    }

    /// Sets the most game time that one frame can add: 250 ms at first.
    pub fn set_frame_cap(&mut self, cap: Duration) {
        self.driver.engine.settings_mut().frame_cap = time::nanos(cap);
    }

    /// Sets the game time between fixed passes: 20 ms at first.
    ///
    /// # Panics
    /// If `step` is zero.
    #[track_caller]
    pub fn set_fixed_step(&mut self, step: Duration) {
        assert!(!step.is_zero(), "the fixed step must be longer than zero");
        self.driver.engine.settings_mut().fixed_step = time::nanos(step);
    }

    /// Sets the length of a skip's virtual frames: 1/60 s at first.
    ///
    /// # Panics
    /// If `length` is zero.
    #[track_caller]
    pub fn set_skip_frame(&mut self, length: Duration) {
        assert!(!length.is_zero(), "a virtual frame must be longer than zero");
        self.driver.engine.settings_mut().skip_frame = time::nanos(length);
    }

    /// Sets how many virtual frames one coroutine may run in one real frame: 20,000 at first. Frames that a skip
    /// jumps over are free. A skip that spends it all in ten frames running gives up, and that is reported.
    ///
    /// It is also the most virtual frames that a world skip runs between two real ones.
    pub fn set_skip_budget(&mut self, frames: u32) {
        self.driver.engine.settings_mut().skip_budget = frames;
    }

    /// Sets how many virtual frames all coroutines together may run in one real frame: at first 8,000,000, or one's
    /// budget if that is more. Each coroutine that a skip starts counts as 128.
    pub fn set_total_skip_budget(&mut self, frames: u64) {
        self.driver.engine.settings_mut().total_skip_budget = Some(frames);
    }

    /// Sends panics, uncollected errors and skips that gave up to `collect`, at the end of the frame in which they happen. Until this
    /// is called, they go to the `log` facade as errors.
    pub fn on_problem(&mut self, collect: impl FnMut(Problem) + 'static) {
        self.driver.on_problem = Box::new(collect);
    }

    /// The number of the current or last frame. The first is 1.
    pub fn frame(&self) -> u64 {
        self.engine().frames()
    }

    /// How many coroutines there are, counting stopped ones until their cleanups have run.
    pub fn len(&self) -> usize {
        self.engine().len()
    }

    /// Whether [`len`](Self::len) is zero.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Describes each live coroutine, in start order. Only the items that you take are built; collect them into a
    /// [`Table`](crate::Table) to print them.
    pub fn inspect(&self) -> impl Iterator<Item = Info> {
        Infos::new(self.engine())
    }
}

impl<C: 'static> Default for Scheduler<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> fmt::Debug for Scheduler<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scheduler").field("frame", &self.frame()).field("len", &self.len()).finish_non_exhaustive()
    }
}
