//! Registering bodies and handlers.

use super::waits::SavedCo;
use crate::context::Context;
use crate::runner::Runner;
use bevy_app::App;
use skipbeat_ecs::InterruptHandler;
use skipbeat_save::{Data, Registration, Returned};

/// Gives bodies and handlers the names that they have in saves. Add the plugin first.
pub trait RegisterSaved {
    /// Names a body for [`Coroutine::saved`](crate::Coroutine::saved). Its version and converters are set through
    /// the result.
    ///
    /// # Panics
    /// If another body has that name.
    #[track_caller]
    fn register_saved<A, B, M>(&mut self, name: &str, body: impl Fn(SavedCo, A) -> B + Copy + 'static) -> Registration
    where
        A: Data + 'static,
        B: Future<Output: Returned<M>> + 'static;

    /// Names a function that an [`InputInterrupt`](crate::InputInterrupt) takes as a handler. That component is saved
    /// only if all its handlers are named.
    ///
    /// # Panics
    /// If another handler has that name.
    #[track_caller]
    fn register_saved_handler<M>(&mut self, name: &str, handler: impl InterruptHandler<Context, M>);
}

impl RegisterSaved for App {
    fn register_saved<A, B, M>(&mut self, name: &str, body: impl Fn(SavedCo, A) -> B + Copy + 'static) -> Registration
    where
        A: Data + 'static,
        B: Future<Output: Returned<M>> + 'static,
    {
        Runner::of(self.world_mut()).shared().register(name, body)
    }

    fn register_saved_handler<M>(&mut self, name: &str, handler: impl InterruptHandler<Context, M>) {
        Runner::of(self.world_mut()).shared().register_handler(name, handler);
    }
}

/// [`RegisterSaved`] for a chain of calls on the `App`. Add the plugin first.
///
/// ```
/// use bevy_app::App;
/// use skipbeat_bevy::prelude::*;
///
/// async fn intro(co: SavedCo, (): ()) {}
/// async fn boss(co: SavedCo, health: u32) {}
///
/// App::new()
///     .add_plugins(SkipbeatPlugin)
///     .add_saved("intro", intro)
///     .add_saved_with("boss", boss, |boss| boss.version(2));
/// ```
pub trait AddSaved: sealed::Sealed {
    /// As [`RegisterSaved::register_saved`].
    #[track_caller]
    fn add_saved<A, B, M>(&mut self, name: &str, body: impl Fn(SavedCo, A) -> B + Copy + 'static) -> &mut Self
    where
        A: Data + 'static,
        B: Future<Output: Returned<M>> + 'static,
    {
        self.add_saved_with(name, body, drop)
    }

    /// [`add_saved`](Self::add_saved), where `configure` sets the body's version and converters.
    #[track_caller]
    fn add_saved_with<A, B, M>(
        &mut self,
        name: &str,
        body: impl Fn(SavedCo, A) -> B + Copy + 'static,
        configure: impl FnOnce(Registration),
    ) -> &mut Self
    where
        A: Data + 'static,
        B: Future<Output: Returned<M>> + 'static;

    /// As [`RegisterSaved::register_saved_handler`].
    #[track_caller]
    fn add_saved_handler<M>(&mut self, name: &str, handler: impl InterruptHandler<Context, M>) -> &mut Self;

    /// Says that the body `name` is gone from the game. Its coroutines in old saves count as stopped, and a load lists
    /// them.
    #[track_caller]
    fn retire_saved(&mut self, name: &str) -> &mut Self;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
}

impl AddSaved for App {
    fn add_saved_with<A, B, M>(
        &mut self,
        name: &str,
        body: impl Fn(SavedCo, A) -> B + Copy + 'static,
        configure: impl FnOnce(Registration),
    ) -> &mut Self
    where
        A: Data + 'static,
        B: Future<Output: Returned<M>> + 'static,
    {
        configure(self.register_saved(name, body));
        self
    }

    fn add_saved_handler<M>(&mut self, name: &str, handler: impl InterruptHandler<Context, M>) -> &mut Self {
        self.register_saved_handler(name, handler);
        self
    }

    fn retire_saved(&mut self, name: &str) -> &mut Self {
        Runner::of(self.world_mut()).shared().retire(name);
        self
    }
}
