//! What a body is given, with the context and the clock.

use crate::engine::{self, Engine};
use crate::resume::ambient;
use crate::task::Error;
use crate::time;
use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

/// A body's way to wait, to reach the context `C`, and to start other coroutines.
///
/// It is `Copy` and has no size: every method acts on the coroutine that is running when it is called, and every
/// wait begins when it is first awaited. Used outside a step, it panics with a message that says so.
pub struct Co<C = ()>(PhantomData<fn(&mut C)>);

impl<C> Co<C> {
    pub(crate) const fn new() -> Self {
        Self(PhantomData)
    }
}

/// # The context and the clock
impl<C: 'static> Co<C> {
    /// Lends the context to `use_context`. The borrow cannot leave the closure, so none survives an await.
    ///
    /// # Panics
    /// Outside a step, or inside another loan: that includes conditions, cleanups and handlers, which are already
    /// given the context.
    #[inline]
    #[track_caller]
    pub fn with<R>(self, use_context: impl FnOnce(&mut C) -> R) -> R {
        let result = ambient::with_context(use_context);
        ambient::clean_up_if_due();
        result
    }

    /// Like [`with`](Self::with), for a closure that uses `?`.
    ///
    /// # Errors
    /// The closure's.
    #[track_caller]
    pub fn try_with<R>(self, use_context: impl FnOnce(&mut C) -> Result<R, Error>) -> Result<R, Error> {
        self.with(use_context)
    }

    /// The number of this frame. Like all the readings here, it leaves out pauses and counts virtual frames, so use
    /// it for differences within one scope.
    #[track_caller]
    pub fn frame(self) -> u64 {
        ambient::now().at.frame
    }

    /// The game time on this scope's clock.
    #[track_caller]
    pub fn time(self) -> Duration {
        time::duration(ambient::now().at.game)
    }

    /// The real time on this scope's clock.
    #[track_caller]
    pub fn real_time(self) -> Duration {
        time::duration(ambient::now().at.real)
    }

    /// The game time that this frame added to this scope's clock; in a fixed pass, the length of the step.
    #[track_caller]
    pub fn delta(self) -> Duration {
        time::duration(ambient::now().delta)
    }

    /// [`delta`](Self::delta) in seconds, without the divisions that going through a `Duration` takes.
    #[track_caller]
    pub fn delta_seconds(self) -> f32 {
        (ambient::now().delta as f64 * 1e-9) as f32
    }

    /// Whether a sound made here should be left out, because of a skip.
    ///
    /// It is true from the press that begins a skip to the statement at which that ends, in drawn frames too. In a world
    /// skip it is true for every coroutine. In a local skip it is true in the body, and in the first resume of each
    /// coroutine that the body starts.
    #[track_caller]
    pub fn is_muted(self) -> bool {
        engine::with(Engine::is_muted)
    }

    /// Whether this code is being skipped: locally, or as part of a world skip's scene. For a sound, ask
    /// [`is_muted`](Self::is_muted).
    #[track_caller]
    pub fn is_skipping(self) -> bool {
        ambient::now().skipping && ambient::is_skipping()
    }

    /// Whether this frame is a virtual one of a world skip, which is not drawn. Unlike
    /// [`is_skipping`](Self::is_skipping), it is true for bystanders too.
    #[track_caller]
    pub fn is_unseen(self) -> bool {
        engine::with(|engine| engine.pacing.is_unseen())
    }
}

impl<C> Clone for Co<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Co<C> {}

impl<C> fmt::Debug for Co<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Co<{}>", type_name::<C>())
    }
}
