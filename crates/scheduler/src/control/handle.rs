//! What a handle does: ask, await and control one coroutine.

use crate::engine::{self, Subject};
use crate::resume::{Gate, Needs, What, ambient};
use crate::task::{Error, Handle, Site, SkipKind, State, Status, TaskCell, Waiter};
use crate::time::{Rate, Scale};
use std::any::Any;
use std::panic::Location;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::{fmt, mem, ptr};

/// How an awaited coroutine ended, when it did not finish with a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ended {
    /// It was interrupted.
    Interrupted,
    /// It was stopped.
    Stopped,
    /// Its body panicked.
    Panicked,
    /// Its fallible body returned this error.
    Failed(Error),
}

impl fmt::Display for Ended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => f.write_str("the awaited coroutine was interrupted"),
            Self::Stopped => f.write_str("the awaited coroutine was stopped"),
            Self::Panicked => f.write_str("the awaited coroutine panicked"),
            Self::Failed(error) => write!(f, "the awaited coroutine failed: {error}"),
        }
    }
}

impl std::error::Error for Ended {}

impl<T> Handle<T> {
    /// Whether the coroutine has ended, and how.
    pub fn status(&self) -> Status {
        self.cell.state().status()
    }

    /// Whether the status is [`Status::Running`].
    pub fn is_running(&self) -> bool {
        self.cell.is_running()
    }

    /// Whether it is paused: by a handle, by its owner, or with everything else.
    pub fn is_paused(&self) -> bool {
        self.cell.is_paused()
    }

    /// Another handle to the coroutine, which can be cloned and does everything but give the value.
    pub fn share(&self) -> Handle {
        Handle::new(Arc::clone(&self.cell))
    }

    /// Abandons the coroutine, and those that it started. It is never resumed.
    ///
    /// Called from a coroutine, this runs the cleanups before it returns, or after the loan that it is in. Called
    /// from the host, it leaves them to the next pass or start.
    pub fn stop(&self) {
        self.cell.stop();
        ambient::clean_up_now();
    }

    /// Stops the coroutine as [interrupted](Status::Interrupted), once it is in no
    /// [uninterruptible](crate::Co::uninterruptible) section. From the host, this takes effect in the next pass.
    pub fn interrupt(&self) {
        self.cell.request(State::INTERRUPT);
        ambient::clean_up_now();
    }

    /// Runs the rest of the body at once, in this update pass or the next. See [`Co::skippable`](crate::Co::skippable).
    pub fn skip(&self) {
        self.cell.set_goal(SkipKind::Local, None);
        self.cell.request(State::SKIP);
    }

    /// Like [`skip`](Self::skip), but ends as the coroutine next begins the [beat](crate::Co::beat) `name`, which then
    /// plays in full. A choice on the way still ends the skip, and if no such beat comes it runs to the end.
    pub fn skip_to(&self, name: &str) {
        self.cell.set_goal(SkipKind::Local, Some(name));
        self.cell.request(State::SKIP);
    }

    /// Skips the coroutine by running the whole game ahead, unseen, until it ends or comes to a choice.
    ///
    /// Unlike [`skip`](Self::skip), this brings on other coroutines and the host's own systems too. The host must ask
    /// for the frames: see [`Scheduler::next_virtual_frame`](crate::Scheduler::next_virtual_frame).
    pub fn skip_world(&self) {
        self.cell.set_goal(SkipKind::World, None);
        self.cell.request(State::SKIP_WORLD);
    }

    /// Like [`skip_world`](Self::skip_world), but ends as the [beat](crate::Co::beat) `name` next begins: in this
    /// coroutine, or in another of the scene. A choice on the way still ends the skip, and if no such beat comes it runs
    /// to the end.
    pub fn skip_world_to(&self, name: &str) {
        self.cell.set_goal(SkipKind::World, Some(name));
        self.cell.request(State::SKIP_WORLD);
    }

    /// Ends every skip of the coroutine where it stands: its own, those of its scopes, and its world skip.
    pub fn cancel_skip(&self) {
        self.cell.cancel_skip();
        engine::try_with(|engine| engine.notice_cancel(&self.cell));
        ambient::clean_up_now();
    }

    /// Freezes the coroutine from the next frame on; those that it started go on. Pauses are counted: each needs its
    /// own [`resume`](Self::resume).
    pub fn pause(&self) {
        self.change(Rate::pause);
    }

    /// Undoes one [`pause`](Self::pause), if there is one.
    pub fn resume(&self) {
        self.change(Rate::resume);
    }

    /// Sets how fast game time passes for the coroutine. Negative is 0; NaN is logged and ignored.
    pub fn set_time_scale(&self, scale: f32) {
        let scale = Scale::new(scale);
        self.change(|rate| rate.set_scale(scale));
    }

    /// Lets the coroutine go on when its starter is stopped or interrupted. It keeps its owner.
    pub fn detach(&self) {
        self.cell.mark(State::DETACHED);
    }

    fn change(&self, change: impl FnOnce(&mut Rate)) {
        self.cell.write(|notes| change(&mut notes.rate));
        self.cell.request(State::RETIME);
    }
}

impl<T: 'static> Handle<T> {
    /// Takes the value that the body returned, if it has finished. Any value but `()` can be taken once.
    pub fn take(&mut self) -> Option<T> {
        if self.status() != Status::Finished {
            return None;
        }
        match (&mut Some(()) as &mut dyn Any).downcast_mut::<Option<T>>() {
            Some(unit) => unit.take(),
            None => self.cell.take_value()?.downcast().ok().map(|value| *value),
        }
    }

    /// How the coroutine ended, or `None` while it runs or after its value was taken.
    pub(crate) fn take_result(&mut self) -> Option<Result<T, Ended>> {
        let ended = match self.status() {
            Status::Running => return None,
            Status::Finished => return self.take().map(Ok),
            Status::Interrupted => Ended::Interrupted,
            Status::Stopped => Ended::Stopped,
            Status::Panicked => Ended::Panicked,
            Status::Failed => {
                self.cell.mark(State::COLLECTED);
                Ended::Failed(self.cell.read(|notes| notes.error.clone())?)
            }
        };
        Some(Err(ended))
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        // Any other handle to the coroutine is a `Handle<()>`, which cannot give the value.
        let gives_value = size_of::<T>() != 0 || mem::needs_drop::<T>();
        if gives_value && self.cell.mark(State::UNWANTED).contains(State::HAS_VALUE) {
            drop(self.cell.take_value());
        }
    }
}

impl Clone for Handle {
    fn clone(&self) -> Self {
        self.share()
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cell, &other.cell)
    }
}

impl<T> Eq for Handle<T> {}

impl<T> std::hash::Hash for Handle<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.cell).addr().hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").field("name", &self.cell.name()).field("status", &self.status()).finish()
    }
}

impl<T: 'static> IntoFuture for Handle<T> {
    type Output = Result<T, Ended>;
    type IntoFuture = Ending<T>;

    #[track_caller]
    fn into_future(self) -> Ending<T> {
        Ending { handle: self, waiter: None, gate: Gate::default(), site: Location::caller() }
    }
}

/// The future that awaiting a [`Handle`] makes.
#[must_use = "a wait does nothing until you `.await` it"]
pub struct Ending<T> {
    handle: Handle<T>,
    waiter: Option<Arc<Waiter>>,
    gate: Gate,
    site: Site,
}

impl<T: 'static> Future for Ending<T> {
    type Output = Result<T, Ended>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { handle, waiter, gate, site } = self.get_mut();
        if !handle.cell.has(State::CLEANED_UP) {
            wait_for(&handle.cell, waiter);
        }
        let address = waiter.as_ref().map_or(0, |waiter| Arc::as_ptr(waiter).addr());
        gate.poll(cx, (Needs::OPEN | Needs::SLOW, What::Coroutine(address), Some(site)), || {
            // Asked again, as another thread may have ended it meanwhile.
            let result = handle.cell.has(State::CLEANED_UP).then(|| handle.take_result())?;
            Some(result.expect("this handle's value was already taken: either await a handle or call `take`"))
        })
    }
}

/// Makes `waiter` the acting coroutine's, unless it is already.
fn wait_for(awaited: &Arc<TaskCell>, waiter: &mut Option<Arc<Waiter>>) {
    engine::with(|engine| {
        let acting = engine.acting_cell();
        if !waiter.as_ref().is_some_and(|waiter| ptr::addr_eq(waiter.awaiting.as_ptr(), Arc::as_ptr(&acting))) {
            let new = Arc::new(Waiter { awaiting: Arc::downgrade(&acting), awaited: Arc::clone(awaited) });
            awaited.add_waiter(&new);
            engine.add_subject(Subject::Coroutine(Arc::downgrade(&new)));
            *waiter = Some(new);
        }
    });
}

impl<T> fmt::Debug for Ending<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ending").field(&self.handle).finish()
    }
}
