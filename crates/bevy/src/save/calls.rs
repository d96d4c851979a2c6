//! Starting saved coroutines, saving and loading.

use super::inbox;
use super::mapping::Mapping;
use super::waits::SavedCo;
use crate::components::Coroutine;
use crate::runner::Runner;
use bevy_ecs::prelude::*;
use skipbeat::adapter::saving;
use skipbeat_save::adapter::LoadOptions;
use skipbeat_save::{Data, Loaded, Returned, Save, SaveError, SavedHandle};

/// # Saved coroutines
impl Coroutine {
    /// Runs a [registered](crate::RegisterSaved) `body` on `argument`, so that it can be saved. It may return a `Result`.
    #[track_caller]
    pub fn saved<A: Data, B: Future<Output: Returned<M>>, M>(
        body: impl Fn(SavedCo, A) -> B + 'static,
        argument: A,
    ) -> Self {
        Self(skipbeat_ecs::Coroutine::saved(body, argument))
    }

    /// [`saved`](Self::saved), with a handle that a saved body can keep and await.
    #[track_caller]
    pub fn saved_returning<A: Data, B: Future<Output: Returned<M>>, M>(
        body: impl Fn(SavedCo, A) -> B + 'static,
        argument: A,
    ) -> (Self, SavedHandle<<B::Output as Returned<M>>::Value>) {
        Self::with_handle(skipbeat_ecs::Coroutine::saved_returning(body, argument))
    }
}

/// # Saving and loading
///
/// Call these between frames: from an exclusive system in `Last`, after
/// [`SkipbeatSystems::EndFrame`](crate::SkipbeatSystems::EndFrame).
impl Runner {
    /// Saves the scheduler's clocks, every saved coroutine, and this crate's components. It runs the cleanups that are
    /// due, so store the rest of the world after it.
    ///
    /// # Errors
    /// In the middle of a frame, past the limits, or if a body that has yet to run is not registered.
    #[track_caller]
    pub fn save(world: &mut World) -> Result<Save, SaveError> {
        Self::lend(world, |shared, context| {
            if saving::is_between_frames(shared.scheduler()) {
                // A cleanup may write a message.
                shared.flush(context);
                inbox::set_aside_unread(context);
            }
            shared.save(context)
        })
    }

    /// Tries [`load`](Self::load) and changes nothing. It needs none of the save's entities, so call it before you
    /// despawn the running game's.
    ///
    /// # Errors
    /// As for `load`, but never for a missing entity.
    #[track_caller]
    pub fn check(world: &mut World, save: &Save) -> Result<(), SaveError> {
        Self::lend(world, |shared, context| shared.check(context, save, &LoadOptions::new())).map(drop)
    }

    /// [`check`](Self::check), for [`load_or_restart`](Self::load_or_restart).
    ///
    /// # Errors
    /// As for `load_or_restart`, but never for a missing entity.
    #[track_caller]
    pub fn check_or_restart(world: &mut World, save: &Save) -> Result<(), SaveError> {
        Self::lend(world, |shared, context| shared.check(context, save, &LoadOptions::new().or_restart())).map(drop)
    }

    /// Puts back what [`save`](Self::save) took, once you have restored the rest of the world.
    ///
    /// `entities` gives the entity that has taken the place of a saved one: `move |old| map.get(&old).copied()`, or
    /// just `Some` if they are the same. A [`SavedEntity`](crate::SavedEntity) for which it has none is one that is
    /// gone, and is listed in [`Loaded::missing_entities`]. A bare `Entity` is not mapped, and is listed in
    /// [`Loaded::unmapped_entities`].
    ///
    /// # Errors
    /// In the middle of a frame, if a body or a handler is not registered, a body does not match its journal, or an
    /// entity that had a saved coroutine is missing. Nothing has then changed.
    #[track_caller]
    pub fn load(
        world: &mut World,
        save: &Save,
        entities: impl Fn(Entity) -> Option<Entity> + 'static,
    ) -> Result<Loaded, SaveError> {
        Self::load_with(world, save, entities, LoadOptions::new())
    }

    /// [`load`](Self::load), but a coroutine that does not match its journal begins its round, or its body, again.
    ///
    /// # Errors
    /// As for `load`, but a mismatch is one only if the body takes another type of argument.
    #[track_caller]
    pub fn load_or_restart(
        world: &mut World,
        save: &Save,
        entities: impl Fn(Entity) -> Option<Entity> + 'static,
    ) -> Result<Loaded, SaveError> {
        Self::load_with(world, save, entities, LoadOptions::new().or_restart())
    }

    #[track_caller]
    pub(super) fn load_with(
        world: &mut World,
        save: &Save,
        entities: impl Fn(Entity) -> Option<Entity> + 'static,
        options: LoadOptions,
    ) -> Result<Loaded, SaveError> {
        let mapping = Mapping::new(entities);
        let mut loaded = Self::lend(world, |shared, context| shared.load(context, save, &mapping.options(options)))?;
        mapping.report(world, &mut loaded);
        Ok(loaded)
    }
}
