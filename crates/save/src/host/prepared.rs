//! A saved coroutine as a component holds it.

use crate::book::link::Link;
use crate::book::members::Members;
use crate::book::registry::Returned;
use crate::co::handle::SavedHandle;
use crate::co::launch;
use crate::format::line::Site;
use crate::format::value::Data;
use crate::run::root::Root;
use skipbeat::adapter::saving;
use skipbeat::{Co, Error, Handle, Scheduler};
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

/// A saved coroutine that an adapter starts by itself. It is `Send` and `Sync`, so it fits in a component.
#[derive(Clone)]
pub struct Prepared {
    pub(crate) link: Arc<Link>,
    pub(super) site: Site,
}

impl Prepared {
    /// `body` must be registered by the time that it first runs or is saved.
    #[track_caller]
    pub fn new<K, A: Data, B: Future<Output: Returned<M>>, M>(
        body: impl Fn(K, A) -> B + 'static,
        argument: A,
    ) -> (Self, SavedHandle<<B::Output as Returned<M>>::Value>) {
        let link = launch::prepare(&body, &argument);
        (Self::of(Arc::clone(&link), Location::caller()), SavedHandle::new(link))
    }

    pub(crate) fn of(link: Arc<Link>, site: Site) -> Self {
        Self { link, site }
    }

    /// The body to give to [`Task::fallible`](skipbeat::adapter::Task::fallible), once. Then [`bind`](Self::bind) the
    /// task's handle.
    pub fn body<C>(&self) -> impl FnOnce(Co<C>) -> SavedBody + Send + use<C> {
        let Self { link, site } = self.clone();
        move |_| SavedBody(Root::new(link, site))
    }

    /// Tells its [`SavedHandle`]s which coroutine it is.
    pub fn bind(&self, handle: Handle) {
        self.link.state().handle = Some(handle);
    }

    /// Tells `scheduler` that this is a saved coroutine. Call it before the task is enqueued.
    pub fn enrol<C>(&self, scheduler: &Scheduler<C>) {
        saving::extension_of::<Members, C>(scheduler).enrol(&self.link);
    }

    /// The handle that it was bound to.
    pub fn handle(&self) -> Handle {
        self.link.handle()
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").field("made_at", &self.site).finish_non_exhaustive()
    }
}

/// The future of a [`Prepared`] coroutine.
pub struct SavedBody(Root);

impl Future for SavedBody {
    type Output = Result<(), Error>;

    #[inline]
    fn poll(self: std::pin::Pin<&mut Self>, cx: &mut std::task::Context<'_>) -> std::task::Poll<Self::Output> {
        std::pin::Pin::new(&mut self.get_mut().0).poll(cx)
    }
}

impl fmt::Debug for SavedBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedBody").finish_non_exhaustive()
    }
}
