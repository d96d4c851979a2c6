//! Starting a coroutine with options.

use super::context::Co;
use super::deliver;
use super::resident::Watch;
use super::task::Task;
use crate::control::{Handle, OwnerRef};
use crate::engine::body::Body;
use crate::engine::{self, Driver, Engine, Options};
use crate::task::{Error, Site, TaskCell};
use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;
use std::panic::Location;
use std::sync::Arc;
use std::{fmt, mem};

/// Sets up one coroutine, then starts it. From [`Scheduler::launch`](crate::Scheduler::launch) or
/// [`Co::launch`].
///
/// `K` is what the body is given: a [`Co`], unless an adapter is [passing](Self::passing) its own type.
///
/// ```
/// use skipbeat::{Scheduler, Status};
///
/// let mut scheduler = Scheduler::new();
/// let parse = scheduler.launch(&mut ()).named("parse").try_start(async |co| {
///     co.next_frame().await;
///     Ok("12".parse::<u32>()?)
/// });
/// scheduler.stop_named("parse");
/// assert_eq!(parse.status(), Status::Stopped);
/// ```
#[must_use = "nothing runs until you call `start`"]
pub struct Launch<'a, C, K = Co<C>> {
    /// `None` when a coroutine is the starter.
    host: Option<(&'a mut Driver, &'a mut C)>,
    options: Options,
    /// The line that reports show, if not that of the start.
    site: Option<Site>,
    co: K,
}

impl<'a, C> Launch<'a, C> {
    pub(crate) fn new(host: Option<(&'a mut Driver, &'a mut C)>) -> Self {
        Self { host, options: Options::default(), site: None, co: Co::new() }
    }
}

impl<'a, C: 'static, K: 'static> Launch<'a, C, K> {
    /// Names the coroutine, for reports, the inspector and `stop_named`. Names need not be unique.
    pub fn named(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.options.name = Some(name.into());
        self
    }

    /// Gives the coroutine to an [`Owner`](crate::Owner), in place of its starter's owner.
    pub fn owner(mut self, owner: impl Into<OwnerRef>) -> Self {
        self.options.owner = Some(owner.into().0);
        self
    }

    /// Keeps the coroutine, and those that it starts, running through [`Scheduler::pause_all`](crate::Scheduler::pause_all).
    pub fn unpausable(mut self) -> Self {
        self.options.unpausable = true;
        self
    }

    /// Has [`start`](Self::start) give the coroutine the line of `other`, and its name if it has one, so that reports
    /// point there. For adapters that run a user's handler as a coroutine.
    pub fn on_behalf_of<T>(mut self, other: &Handle<T>) -> Self {
        self.options.name = other.cell.name().map(Cow::Owned).or(self.options.name);
        Self { site: Some(other.cell.started_at), ..self }
    }

    /// Gives the body `co` as its argument, for adapters that wrap [`Co`] in a type of their own.
    pub fn passing<W>(self, co: W) -> Launch<'a, C, W> {
        Launch { host: self.host, options: self.options, site: self.site, co }
    }

    /// Starts the coroutine. From the host it runs at once to its first wait; from a coroutine, later in the same
    /// pass.
    #[track_caller]
    pub fn start<F>(self, body: impl FnOnce(K) -> F + 'static) -> Handle<F::Output>
    where
        F: Future<Output: Send> + 'static,
    {
        let Self { host, mut options, site, co } = self;
        Handle::new(start(host, &mut options, site, deliver::value_of(|| body(co))))
    }

    /// Like [`start`](Self::start), for a body that uses `?`. Its error goes to those who await it, or else is
    /// reported.
    #[track_caller]
    pub fn try_start<T, F>(self, body: impl FnOnce(K) -> F + 'static) -> Handle<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>> + 'static,
    {
        let Self { host, mut options, site, co } = self;
        Handle::new(start(host, &mut options, site, deliver::result_of(|| body(co))))
    }

    /// Starts a prepared [`Task`], which first runs in the next update pass that begins.
    #[track_caller]
    pub fn enqueue(self, task: Task<C>) {
        self.with_engine(|engine, options| task.enqueue(engine, options));
    }

    /// Starts the coroutine of a watched [`Resident`](crate::adapter::Resident) as [`enqueue`](Self::enqueue) does, and
    /// gives it `label` as an owner. If it is gone, or has a label already, this does nothing.
    #[track_caller]
    pub fn enqueue_watched<L, D>(self, watch: &Watch<L, D>, label: L)
    where
        L: Any + Debug + Send + Sync,
        D: Send + Sync + 'static,
    {
        self.with_engine(|engine, options| watch.enqueue(engine, label, options));
    }

    #[track_caller]
    fn with_engine(self, enqueue: impl FnOnce(&Engine, Options)) {
        match self.host {
            Some((driver, _)) => enqueue(&driver.engine, self.options),
            None => engine::with(|engine| enqueue(engine, self.options)),
        }
    }
}

#[track_caller]
fn start<C: 'static>(
    host: Option<(&mut Driver, &mut C)>,
    options: &mut Options,
    site: Option<Site>,
    body: Body,
) -> Arc<TaskCell> {
    let site = site.unwrap_or(Location::caller());
    match host {
        Some((driver, context)) => driver.between_passes(context, |engine| engine.start_now(site, body, options)),
        None => engine::with(|engine| engine.start_child(site, body, mem::take(options))),
    }
}

impl<C, K> fmt::Debug for Launch<'_, C, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Launch").field("name", &self.options.name).finish_non_exhaustive()
    }
}
