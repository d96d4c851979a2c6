//! Loans, readings and commands.

use crate::format::entry::Tag;
use crate::format::value::Data;
use crate::journal::current;
use crate::run::codec::{from_text, to_text};
use skipbeat::adapter::saving;
use skipbeat::{Co, Error};
use std::any::type_name;
use std::fmt;
use std::panic::Location;
use std::time::Duration;

/// A [`Co`] for a body that can be saved. Its methods do what those of the same names do there.
///
/// All that the body learns through it goes into the coroutine's journal, and a load runs the body again against that.
/// So the body must learn nothing in any other way, and closures, which a load does not call again, are `Fn`.
pub struct SavedCo<C = ()> {
    pub(crate) co: Co<C>,
}

impl<C> SavedCo<C> {
    pub(crate) fn new() -> Self {
        Self { co: saving::co() }
    }
}

#[track_caller]
pub(super) fn reading<T: Data>(read: impl FnOnce() -> T) -> T {
    current::ask(Tag::Reading, Location::caller(), read)
}

/// # The context and the clock
impl<C: 'static> SavedCo<C> {
    /// Lends the context to `use_context`, and keeps its result. It cannot change the body's variables:
    ///
    /// ```compile_fail,E0594
    /// async fn count(co: skipbeat_save::SavedCo<u32>) {
    ///     let mut total = 0;
    ///     co.with(|gold| total = *gold);
    /// }
    /// ```
    #[track_caller]
    pub fn with<R: Data>(self, use_context: impl Fn(&mut C) -> R) -> R {
        current::ask(Tag::Loan, Location::caller(), || self.co.with(use_context))
    }

    /// Like [`with`](Self::with), for a closure that uses `?`.
    ///
    /// # Errors
    /// The text of the closure's error, and no more of it, since that is all that a load could give.
    #[inline]
    #[track_caller]
    pub fn try_with<R: Data>(self, use_context: impl Fn(&mut C) -> Result<R, Error>) -> Result<R, Error> {
        from_text(current::try_ask(Location::caller(), || to_text(self.co.with(use_context))))
    }

    /// Reads what ships with the game: text, scripts, tuning. Nothing goes into the journal, and a load calls `read`
    /// again, so the result can be of any type, and a loaded scene has today's content.
    ///
    /// It is not for state. What `read` gives must not change while the game runs, other than with a save and a load
    /// around the change.
    #[track_caller]
    pub fn content<R>(self, read: impl FnOnce(&C) -> R) -> R {
        current::unjournalled(|| self.co.with(|context| read(context)))
    }

    /// Lends a value that the host has given to [`skipbeat::lend`], and keeps the result.
    ///
    /// # Errors
    /// If the host has lent no `T`, or an enclosing closure has it.
    #[track_caller]
    pub fn lent<T: ?Sized + 'static, R: Data>(self, use_value: impl Fn(&mut T) -> R) -> Result<R, Error> {
        from_text(current::try_ask(Location::caller(), || to_text(self.co.lent(use_value).map_err(Error::new))))
    }

    /// As [`Co::frame`].
    #[track_caller]
    pub fn frame(self) -> u64 {
        reading(|| self.co.frame())
    }

    /// As [`Co::time`].
    #[track_caller]
    pub fn time(self) -> Duration {
        reading(|| self.co.time())
    }

    /// As [`Co::real_time`].
    #[track_caller]
    pub fn real_time(self) -> Duration {
        reading(|| self.co.real_time())
    }

    /// As [`Co::delta`].
    #[track_caller]
    pub fn delta(self) -> Duration {
        reading(|| self.co.delta())
    }

    /// As [`Co::delta_seconds`].
    #[track_caller]
    pub fn delta_seconds(self) -> f32 {
        reading(|| self.co.delta_seconds())
    }

    /// As [`Co::is_skipping`].
    #[track_caller]
    pub fn is_skipping(self) -> bool {
        reading(|| self.co.is_skipping())
    }

    /// As [`Co::is_unseen`].
    #[track_caller]
    pub fn is_unseen(self) -> bool {
        reading(|| self.co.is_unseen())
    }

    /// As [`Co::is_muted`].
    #[track_caller]
    pub fn is_muted(self) -> bool {
        reading(|| self.co.is_muted())
    }

    /// As [`Co::global_time_scale`].
    #[track_caller]
    pub fn global_time_scale(self) -> f32 {
        reading(|| self.co.global_time_scale())
    }
}

/// # Commands
impl<C: 'static> SavedCo<C> {
    /// As [`Co::stop_all`].
    pub fn stop_all(self) {
        current::command(|| self.co.stop_all());
    }

    /// As [`Co::stop_named`].
    pub fn stop_named(self, name: &str) {
        current::command(|| self.co.stop_named(name));
    }

    /// As [`Co::stop_owned`].
    pub fn stop_owned(self) {
        current::command(|| self.co.stop_owned());
    }

    /// As [`Co::cancel_world_skip`].
    pub fn cancel_world_skip(self) {
        current::command(|| self.co.cancel_world_skip());
    }
}

/// Lets a plain body call a helper that is written for saved ones: `say(co.into(), ..)`. Nothing is journalled there.
impl<C> From<Co<C>> for SavedCo<C> {
    fn from(co: Co<C>) -> Self {
        Self { co }
    }
}

impl<C> Clone for SavedCo<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for SavedCo<C> {}

impl<C> fmt::Debug for SavedCo<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SavedCo<{}>", type_name::<C>())
    }
}
