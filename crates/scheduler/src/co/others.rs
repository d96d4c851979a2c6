//! What a body can do to itself, to other coroutines and to all of them.

use super::context::Co;
use super::launch::Launch;
use crate::control::{Activity, Handle, OwnerRef, TimeGuard};
use crate::engine::{self, Engine};
use crate::resume::ambient;
use crate::task::{Error, State, TaskCell};
use crate::time::{Rate, Scale};
use std::any::Any;

/// # This coroutine and others
impl<C: 'static> Co<C> {
    /// Starts a coroutine, which runs later in this pass.
    ///
    /// It has this one's owner, and is stopped when the code that started it is stopped or interrupted, unless it is
    /// [detached](Handle::detach). One started by a cleanup is always detached.
    #[track_caller]
    pub fn start<F>(self, body: impl FnOnce(Self) -> F + 'static) -> Handle<F::Output>
    where
        F: Future<Output: Send> + 'static,
    {
        self.launch().start(body)
    }

    /// Like [`start`](Self::start), for a body that uses `?`. Its error goes to those who await it, or else is
    /// reported.
    #[track_caller]
    pub fn try_start<T, F>(self, body: impl FnOnce(Self) -> F + 'static) -> Handle<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>> + 'static,
    {
        self.launch().try_start(body)
    }

    /// Sets up a coroutine with a name or another owner, to start as [`start`](Self::start) does.
    pub fn launch(self) -> Launch<'static, C> {
        Launch::new(None)
    }

    /// A handle to this coroutine.
    #[track_caller]
    pub fn handle(self) -> Handle {
        Handle::new(engine::with(Engine::acting_cell))
    }

    /// The label of this coroutine's [`Owner`](crate::Owner), if it has one and that is an `L`.
    #[track_caller]
    pub fn owner<L: Any + Clone>(self) -> Option<L> {
        let label = |owner: &TaskCell| owner.home.label()?.as_any().downcast_ref().cloned();
        engine::with(|engine| {
            engine.with_acting_cell(
                |cell| if cell.has(State::OWNS_ITSELF) { label(cell) } else { label(&*cell.owner()?) },
            )
        })
    }

    /// Tells later whether this place in the coroutine is paused or gone. For those who write waits.
    #[track_caller]
    pub fn activity(self) -> Activity {
        engine::with(|engine| Activity { cell: engine.acting_cell(), clocks: engine.acting.clocks.borrow().clone() })
    }

    /// Stops every coroutine of this scheduler. This one runs on to its next wait.
    #[track_caller]
    pub fn stop_all(self) {
        engine::with(Engine::stop_all);
        ambient::clean_up_now();
    }

    /// Stops every coroutine of this scheduler that has this name.
    #[track_caller]
    pub fn stop_named(self, name: &str) {
        engine::with(|engine| engine.stop_named(name));
        ambient::clean_up_now();
    }

    /// Stops every coroutine of this one's owner, this one included. Without an owner, it stops this one.
    #[track_caller]
    pub fn stop_owned(self) {
        let handle = self.handle();
        match handle.cell.owner() {
            Some(owner) => OwnerRef(owner).stop_all(),
            None => handle.stop(),
        }
    }

    /// As [`Scheduler::pause_all`](crate::Scheduler::pause_all). It freezes this coroutine too, unless that is
    /// [unpausable](Launch::unpausable).
    #[track_caller]
    pub fn pause_all(self) {
        engine::with(|engine| engine.inbox.with_global(|global| global.set.pause()));
    }

    /// As [`Scheduler::resume_all`](crate::Scheduler::resume_all).
    #[track_caller]
    pub fn resume_all(self) {
        engine::with(|engine| engine.inbox.with_global(|global| global.set.resume()));
    }

    /// As [`Scheduler::set_time_scale`](crate::Scheduler::set_time_scale).
    #[track_caller]
    pub fn set_global_time_scale(self, scale: f32) {
        let scale = Scale::new(scale);
        engine::with(|engine| engine.inbox.with_global(|global| global.set.set_scale(scale)));
    }

    /// As [`Scheduler::time_scale`](crate::Scheduler::time_scale).
    #[track_caller]
    pub fn global_time_scale(self) -> f32 {
        engine::with(|engine| engine.inbox.global_rate().scale() as f32)
    }

    /// As [`Scheduler::pause_guard`](crate::Scheduler::pause_guard). It freezes this coroutine too, unless that is
    /// [unpausable](Launch::unpausable).
    #[track_caller]
    pub fn pause_guard(self) -> TimeGuard {
        engine::with(|engine| TimeGuard::new(&engine.inbox, Rate::PAUSED))
    }

    /// As [`Scheduler::scale_guard`](crate::Scheduler::scale_guard).
    ///
    /// ```
    /// async fn hit_stop(co: skipbeat::Co) {
    ///     let _frozen = co.scale_guard(0.0);
    ///     co.real_seconds(0.1).await;
    /// }
    /// ```
    #[track_caller]
    pub fn scale_guard(self, scale: f32) -> TimeGuard {
        let rate = Rate::scaled(Scale::new(scale));
        engine::with(|engine| TimeGuard::new(&engine.inbox, rate))
    }

    /// As [`Scheduler::cancel_world_skip`](crate::Scheduler::cancel_world_skip).
    #[track_caller]
    pub fn cancel_world_skip(self) {
        engine::with(Engine::cancel_world_skip);
        ambient::clean_up_now();
    }
}
