//! Starting saved coroutines.

use super::base::{SavedCo, reading};
use super::handle::SavedHandle;
use crate::book::link::{BodyType, Link, Packed, State};
use crate::book::members::Members;
use crate::book::references;
use crate::book::registry::Returned;
use crate::format::entry::Tag;
use crate::format::value::Data;
use crate::journal::current::{self, Mode};
use crate::run::root::Root;
use skipbeat::Launch;
use skipbeat::adapter::saving;
use std::borrow::Cow;
use std::fmt;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

/// # This coroutine and others
impl<C: 'static> SavedCo<C> {
    /// Starts a registered body with `argument`, as [`Co::start`](skipbeat::Co::start) does, or as
    /// [`Co::try_start`](skipbeat::Co::try_start) does if it can fail. The new coroutine has a journal of its own.
    #[track_caller]
    pub fn start<K, A: Data, B, M>(
        self,
        body: impl Fn(K, A) -> B + 'static,
        argument: A,
    ) -> SavedHandle<<B::Output as Returned<M>>::Value>
    where
        B: Future<Output: Returned<M>>,
    {
        self.launch().start(body, argument)
    }

    /// Sets up a coroutine with a name, to start as [`start`](Self::start) does.
    pub fn launch(self) -> SavedLaunch<'static, C> {
        SavedLaunch { launch: self.co.launch(), members: None }
    }

    /// A handle to this coroutine.
    #[track_caller]
    pub fn handle(self) -> SavedHandle {
        reading(|| {
            let handle = self.co.handle();
            let link = saving::extension::<Members>().and_then(|members| members.find(&handle, Arc::clone));
            // A cleanup can ask after the members have been pruned.
            SavedHandle::new(link.unwrap_or_else(|| Link::new(0, State { handle: Some(handle), ..State::default() })))
        })
    }
}

/// Sets up one saved coroutine, then starts it. From [`Saving::launch_saved`](crate::Saving::launch_saved) or
/// [`SavedCo::launch`].
#[must_use = "nothing runs until you call `start`"]
pub struct SavedLaunch<'a, C> {
    pub(crate) launch: Launch<'a, C>,
    /// `None` when a coroutine is the starter.
    pub(crate) members: Option<Rc<Members>>,
}

impl<C: 'static> SavedLaunch<'_, C> {
    /// As [`Launch::named`].
    pub fn named(self, name: impl Into<Cow<'static, str>>) -> Self {
        Self { launch: self.launch.named(name), ..self }
    }

    /// As [`Launch::unpausable`].
    pub fn unpausable(self) -> Self {
        Self { launch: self.launch.unpausable(), ..self }
    }

    /// Starts a registered body with `argument`. If it is not registered, the coroutine fails with an error that says
    /// so.
    #[track_caller]
    pub fn start<K, A: Data, B, M>(
        self,
        body: impl Fn(K, A) -> B + 'static,
        argument: A,
    ) -> SavedHandle<<B::Output as Returned<M>>::Value>
    where
        B: Future<Output: Returned<M>>,
    {
        let site = Location::caller();
        let mode = current::mode_of_call();
        let is_done = matches!(mode, Mode::Replay | Mode::Discard) || mode == Mode::Live && current::is_owing();
        let link = (!is_done).then(|| prepare(&body, &argument));
        // Not in a closure, which would hide the caller's line.
        if let Some(link) = &link {
            let root = Root::new(Arc::clone(link), site);
            let handle = self.launch.try_start(|_| root);
            link.state().handle = Some(handle);
            self.members.or_else(saving::extension).iter().for_each(|members| members.enrol(link));
        }
        let stopped = || Some(SavedHandle::new(Arc::default()));
        let handle =
            current::ask_or::<_, u64>(Tag::Start, site, || SavedHandle::new(link.unwrap_or_default()), stopped);
        if matches!(mode, Mode::Live | Mode::Replay) {
            current::journal(|journal| journal.track_mut(journal.current).add_children([Arc::downgrade(&handle.link)]));
        }
        handle
    }
}

/// Makes the handle of a component's coroutine mean that coroutine after a load too, if a saved body has made the
/// component outside a loan. A replay makes the component again, and gives it to no entity.
#[track_caller]
pub(crate) fn keep_handle<T>(made: SavedHandle<T>) -> SavedHandle<T> {
    match current::mode_of_call() {
        Mode::Live => current::ask(Tag::Component, Location::caller(), || made),
        // A journal of format 1 has no such entry.
        Mode::Replay if current::journal(|journal| journal.peek(Tag::Component).is_some()) => {
            let saved = current::ask(Tag::Component, Location::caller(), || made.clone());
            if references::is_in_save(&saved.link) {
                return saved;
            }
            made.link.set_id(saved.link.id());
            current::journal(|journal| journal.replay().components.push(Arc::downgrade(&made.link)));
            made
        }
        _ => made,
    }
}

/// The link of a coroutine that has yet to start.
pub(crate) fn prepare<F: 'static, A: Data>(_body: &F, argument: &A) -> Arc<Link> {
    Link::new(0, State { body: Some(BodyType::of::<F>()), arguments: Packed::of(argument).ok(), ..State::default() })
}

impl<C> fmt::Debug for SavedLaunch<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SavedLaunch").field(&self.launch).finish()
    }
}
