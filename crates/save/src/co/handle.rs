//! Handles that are data.

use super::base::reading;
use crate::book::link::{self, Link, STATUSES};
use crate::book::references;
use crate::format::entry::Tag;
use crate::format::value::{self, Data};
use crate::journal::current::{self, Purpose};
use crate::journal::tape::TapeBuffer;
use crate::run::codec::Codec;
use crate::run::leaf::{Afresh, Leaf, Resume};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use skipbeat::adapter::saving;
use skipbeat::{Ended, Ending, Error, Handle, Status};
use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

/// A [`Handle`] to a saved coroutine whose body returns a `T`. Any coroutine can await it, and it is serde data.
///
/// One that the host keeps follows its coroutine through a rewind. To keep one in the game's own file, serialise it
/// after the save, and deserialise it before the load, on the thread that loads.
pub struct SavedHandle<T = ()> {
    pub(crate) link: Arc<Link>,
    value: PhantomData<fn() -> T>,
}

impl<T> SavedHandle<T> {
    pub(crate) fn new(link: Arc<Link>) -> Self {
        Self { link, value: PhantomData }
    }

    /// As [`Handle::status`].
    #[track_caller]
    pub fn status(&self) -> Status {
        let number = reading(|| link::status_number(self.link.resolved().state().status()));
        STATUSES.get(usize::from(number)).copied().unwrap_or(Status::Stopped)
    }

    /// As [`Handle::is_running`].
    #[track_caller]
    pub fn is_running(&self) -> bool {
        self.status() == Status::Running
    }

    /// As [`Handle::is_paused`].
    #[track_caller]
    pub fn is_paused(&self) -> bool {
        reading(|| self.to_plain().is_paused())
    }

    /// A copy of what the body returned, if it has finished.
    #[track_caller]
    pub fn value(&self) -> Option<T>
    where
        T: Data,
    {
        reading(|| result_of(&self.link.resolved()).ok())
    }

    /// As [`Handle::share`].
    pub fn share(&self) -> SavedHandle {
        SavedHandle::new(Arc::clone(&self.link))
    }

    /// The scheduler's own handle, for the host and plain coroutines. It does not follow a load.
    pub fn to_plain(&self) -> Handle {
        self.link.resolved().handle()
    }

    /// As [`Handle::stop`].
    pub fn stop(&self) {
        self.command(Handle::stop);
    }

    /// As [`Handle::interrupt`].
    pub fn interrupt(&self) {
        self.command(Handle::interrupt);
    }

    /// As [`Handle::skip`].
    pub fn skip(&self) {
        self.command(Handle::skip);
    }

    /// As [`Handle::skip_world`].
    pub fn skip_world(&self) {
        self.command(Handle::skip_world);
    }

    /// As [`Handle::skip_to`].
    pub fn skip_to(&self, beat: &str) {
        self.command(|handle| handle.skip_to(beat));
    }

    /// As [`Handle::skip_world_to`].
    pub fn skip_world_to(&self, beat: &str) {
        self.command(|handle| handle.skip_world_to(beat));
    }

    /// As [`Handle::cancel_skip`].
    pub fn cancel_skip(&self) {
        self.command(Handle::cancel_skip);
    }

    /// As [`Handle::pause`].
    pub fn pause(&self) {
        self.command(Handle::pause);
    }

    /// As [`Handle::resume`].
    pub fn resume(&self) {
        self.command(Handle::resume);
    }

    /// As [`Handle::set_time_scale`].
    pub fn set_time_scale(&self, scale: f32) {
        self.command(|handle| handle.set_time_scale(scale));
    }

    /// As [`Handle::detach`].
    pub fn detach(&self) {
        self.command(Handle::detach);
    }

    fn command(&self, command: impl Fn(&Handle)) {
        current::command(|| command(&self.to_plain()));
    }
}

/// The value, or else the number of the status and the error's text.
type Kept<T> = Result<T, (u8, String)>;

fn result_of<T: Data>(link: &Link) -> Kept<T> {
    let (status, result) = {
        let state = link.state();
        (state.status(), Some(&state.result).filter(|_| !state.has_lost_result).cloned())
    };
    let (status, text) = match status {
        // A shared handle gives `()`, whatever the body returned.
        Status::Finished => match value::read(&[]).filter(|_| size_of::<T>() == 0).or_else(|| result?.read()) {
            Some(value) => return Ok(value),
            None => (Status::Failed, format!("its result cannot be read as a `{}`", type_name::<T>())),
        },
        Status::Failed => (status, String::from_utf8_lossy(&result.unwrap_or_default().bytes).into_owned()),
        _ => (status, String::new()),
    };
    Err((link::status_number(status), text))
}

impl<T> Clone for SavedHandle<T> {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.link))
    }
}

/// A replay makes a link of its own for each handle whose coroutine is no longer kept, so those go by their ids.
impl<T> PartialEq for SavedHandle<T> {
    fn eq(&self, other: &Self) -> bool {
        let (this, other) = (self.link.resolved(), other.link.resolved());
        Arc::ptr_eq(&this, &other) || this.id() != 0 && this.id() == other.id()
    }
}

impl<T> Eq for SavedHandle<T> {}

impl<T> fmt::Debug for SavedHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SavedHandle").field(&self.link.resolved().id()).finish()
    }
}

impl<T> Serialize for SavedHandle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unknown = || ser::Error::custom("no runner knows this handle's coroutine yet: serialise it after the save");
        serializer.serialize_u64(references::number_of(self.link.resolved()).ok_or_else(unknown)?)
    }
}

impl<'de, T> Deserialize<'de> for SavedHandle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let link = references::link_of(u64::deserialize(deserializer)?);
        link.map(Self::new).ok_or_else(|| de::Error::custom("a handle refers to no coroutine"))
    }
}

impl<T: Data> IntoFuture for SavedHandle<T> {
    type Output = Result<T, Ended>;
    type IntoFuture = SavedEnding<T>;

    #[track_caller]
    fn into_future(self) -> SavedEnding<T> {
        let link = self.link.resolved();
        let (handle, value) = (link.handle(), PhantomData);
        SavedEnding(Leaf::new(Tag::Handle, Awaiting { ending: handle.clone().into_future(), handle, link, value }))
    }
}

/// The future that awaiting a [`SavedHandle`] makes.
#[must_use = "a wait does nothing until you `.await` it"]
pub struct SavedEnding<T>(Leaf<Awaiting<T>, Awaited, Awaited>);

impl<T: Data> Future for SavedEnding<T> {
    type Output = Result<T, Ended>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.get_mut().0).poll(cx)
    }
}

impl<T> fmt::Debug for SavedEnding<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SavedEnding").field(&self.0.wait.handle).finish()
    }
}

struct Awaiting<T> {
    ending: Ending<()>,
    handle: Handle,
    link: Arc<Link>,
    value: PhantomData<fn() -> T>,
}

impl<T: Data> Future for Awaiting<T> {
    type Output = Kept<T>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Kept<T>> {
        loop {
            _ = ready!(Pin::new(&mut self.ending).poll(cx));
            // A load has replaced the coroutine under a plain one that awaits it.
            self.link = self.link.resolved();
            let Some(loaded) = self.link.state().handle.clone().filter(Handle::is_running) else {
                return Poll::Ready(result_of(&self.link));
            };
            (self.ending, self.handle) = (loaded.clone().into_future(), loaded);
        }
    }
}

struct Awaited;

impl<T: Data> Resume<Awaiting<T>> for Awaited {
    fn pass_tape(wait: Pin<&mut Awaiting<T>>, purpose: Purpose, tape: &TapeBuffer, cx: &mut Context<'_>) {
        // Those who await the others are not woken until the load is over.
        let is_loaded = wait.link.state().handle.is_some();
        match is_loaded {
            true => Afresh::pass_tape(wait, purpose, tape, cx),
            false => saving::yielding(|| Afresh::pass_tape(wait, purpose, tape, cx)),
        }
    }
}

impl<T: Data> Codec<Kept<T>> for Awaited {
    type Kept = Kept<T>;
    type Output = Result<T, Ended>;

    fn keep(kept: Kept<T>) -> Kept<T> {
        kept
    }

    fn give(kept: Kept<T>) -> Self::Output {
        kept.map_err(|(number, text)| match STATUSES.get(usize::from(number)) {
            Some(Status::Interrupted) => Ended::Interrupted,
            Some(Status::Panicked) => Ended::Panicked,
            Some(Status::Failed) => Ended::Failed(Error::new(text)),
            _ => Ended::Stopped,
        })
    }
}
