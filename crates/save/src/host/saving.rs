//! The methods that this crate adds to the scheduler.

use super::draft::Draft;
use super::load;
use super::options::LoadOptions;
use crate::book::registry::{Registration, Registry, Returned};
use crate::co::base::SavedCo;
use crate::co::handle::SavedHandle;
use crate::co::launch::SavedLaunch;
use crate::format::error::SaveError;
use crate::format::file::Save;
use crate::format::report::Loaded;
use crate::format::value::Data;
use skipbeat::Scheduler;
use skipbeat::adapter::saving;

/// Saved coroutines, on any [`Scheduler`].
pub trait Saving<C>: sealed::Sealed {
    /// Gives `body` the name that it has in saves. It must be a function, or a closure that captures nothing.
    ///
    /// To rename a body, register it under the new name and then under the old one: saves use the first.
    ///
    /// ```compile_fail,E0080
    /// # use skipbeat_save::Saving;
    /// let reward = 50;
    /// skipbeat::Scheduler::<u32>::new().register("quest", move |co, ()| async move { co.with(|gold| *gold += reward) });
    /// ```
    ///
    /// # Panics
    /// If another body has that name.
    #[track_caller]
    fn register<A, B, M>(&mut self, name: &str, body: impl Fn(SavedCo<C>, A) -> B + Copy + 'static) -> Registration
    where
        A: Data + 'static,
        B: Future<Output: Returned<M>> + 'static;

    /// Says that the body which old saves call `name` has been taken out of the game. Its coroutines in them count as
    /// stopped, and so do those that they had started. [`Loaded::lost`] lists them.
    ///
    /// # Panics
    /// If a body has that name.
    #[track_caller]
    fn retire(&mut self, name: &str);

    /// Starts a registered body with `argument`, and runs it to its first wait.
    #[track_caller]
    fn start_saved<A: Data, B: Future<Output: Returned<M>>, M>(
        &mut self,
        context: &mut C,
        body: impl Fn(SavedCo<C>, A) -> B + 'static,
        argument: A,
    ) -> SavedHandle<<B::Output as Returned<M>>::Value>;

    /// Sets up a coroutine with a name, to start as [`start_saved`](Self::start_saved) does.
    fn launch_saved<'a>(&'a mut self, context: &'a mut C) -> SavedLaunch<'a, C>;

    /// Saves the clocks and every saved coroutine. It [flushes](Scheduler::flush) first, so store the context after it.
    ///
    /// # Errors
    /// Between the passes of a frame, or past the limits.
    fn save(&mut self, context: &mut C) -> Result<Save, SaveError>;

    /// Replaces the clocks and the saved coroutines with those of `save`. Restore the context first. Plain coroutines
    /// go on, and no loan, cleanup or handler runs.
    ///
    /// # Errors
    /// If a body is not registered, or differs from its journal outside its beats. Nothing has then changed.
    fn load(&mut self, context: &mut C, save: &Save) -> Result<Loaded, SaveError>;

    /// Like [`load`](Self::load), but a coroutine that does not match its journal begins again: from the round that
    /// it was in, if it matches up to there, or else from its start. Its finished beats are not repeated.
    ///
    /// # Errors
    /// If a body is not registered, or takes another type of argument. Nothing has then changed.
    fn load_or_restart(&mut self, context: &mut C, save: &Save) -> Result<Loaded, SaveError>;
}

mod sealed {
    pub trait Sealed {}

    impl<C> Sealed for skipbeat::Scheduler<C> {}
}

impl<C: 'static> Saving<C> for Scheduler<C> {
    fn register<A, B, M>(&mut self, name: &str, body: impl Fn(SavedCo<C>, A) -> B + Copy + 'static) -> Registration
    where
        A: Data + 'static,
        B: Future<Output: Returned<M>> + 'static,
    {
        saving::extension_of::<Registry, C>(self).register(name, body, SavedCo::new)
    }

    fn retire(&mut self, name: &str) {
        saving::extension_of::<Registry, C>(self).retire(name);
    }

    fn start_saved<A: Data, B: Future<Output: Returned<M>>, M>(
        &mut self,
        context: &mut C,
        body: impl Fn(SavedCo<C>, A) -> B + 'static,
        argument: A,
    ) -> SavedHandle<<B::Output as Returned<M>>::Value> {
        self.launch_saved(context).start(body, argument)
    }

    fn launch_saved<'a>(&'a mut self, context: &'a mut C) -> SavedLaunch<'a, C> {
        SavedLaunch { members: Some(saving::extension_of(self)), launch: self.launch(context) }
    }

    fn save(&mut self, context: &mut C) -> Result<Save, SaveError> {
        Draft::new(self, context)?.finish(self, context, || None, None)
    }

    fn load(&mut self, context: &mut C, save: &Save) -> Result<Loaded, SaveError> {
        load_plain(self, context, save, &LoadOptions::new())
    }

    fn load_or_restart(&mut self, context: &mut C, save: &Save) -> Result<Loaded, SaveError> {
        load_plain(self, context, save, &LoadOptions::new().or_restart())
    }
}

/// Only a save that was made on an ECS has owners.
fn load_plain<C: 'static>(
    scheduler: &mut Scheduler<C>,
    context: &mut C,
    save: &Save,
    options: &LoadOptions,
) -> Result<Loaded, SaveError> {
    let no_owner =
        |_: &mut C, owner: Option<u64>| owner.map_or(Ok(None), |entity| Err(SaveError::NoSuchEntity(entity)));
    let staged = load::stage(scheduler, context, save, options, no_owner)?;
    Ok(staged.commit(|_, _, _| {}))
}
