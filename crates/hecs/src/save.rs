//! Saving and loading, under the feature `save`.

use crate::context::Context;
use crate::coroutine::Coroutine;
use crate::interrupt::InputInterrupt;
use crate::runner::Runner;
use hecs::{Component, Entity, Or, Satisfies, World};
use skipbeat_ecs::{Controls, Inactive, InterruptHandler, Paused, SaveStore, TimeScale};
use skipbeat_input::Input;
use skipbeat_save::adapter::LoadOptions;
use skipbeat_save::{Data, Loaded, Registration, Returned, Save, SaveError, SavedHandle};

/// A [`Co`](crate::Co) for a body that can be saved. It derefs to [`skipbeat_save::SavedCo`].
pub type SavedCo = skipbeat_ecs::SavedCo<Context>;

/// The guard of an entity that lives as long as a scope of a saved body.
pub type SavedScopedEntity = skipbeat_ecs::SavedScopedEntity<Entity>;

/// # Saved coroutines
impl Coroutine {
    /// A coroutine that can be saved: a [registered](Runner::register) body, and its argument. The body can use `?` if
    /// it returns a `Result`.
    #[track_caller]
    pub fn saved<A: Data, B, M>(body: impl Fn(SavedCo, A) -> B + 'static, argument: A) -> Self
    where
        B: Future<Output: Returned<M>>,
    {
        Self(skipbeat_ecs::Coroutine::saved(body, argument))
    }

    /// Like [`saved`](Self::saved), with a handle that a saved body can keep and await.
    #[track_caller]
    pub fn saved_returning<A: Data, B, M>(
        body: impl Fn(SavedCo, A) -> B + 'static,
        argument: A,
    ) -> (Self, SavedHandle<<B::Output as Returned<M>>::Value>)
    where
        B: Future<Output: Returned<M>>,
    {
        let (coroutine, handle) = skipbeat_ecs::Coroutine::saved_returning(body, argument);
        (Self(coroutine), handle)
    }
}

/// # Saving and loading
impl Runner {
    /// Gives `body` the name that it has in saves, as [`Saving::register`](skipbeat_save::Saving::register) does.
    ///
    /// # Panics
    /// If another body has that name.
    #[track_caller]
    pub fn register<A, B, M>(&mut self, name: &str, body: impl Fn(SavedCo, A) -> B + Copy + 'static) -> Registration
    where
        A: Data + 'static,
        B: Future<Output: Returned<M>> + 'static,
    {
        self.core.register(name, body)
    }

    /// Says that the body or the handler which old saves call `name` has been taken out of the game, as
    /// [`Saving::retire`](skipbeat_save::Saving::retire) does.
    ///
    /// # Panics
    /// If a body has that name.
    #[track_caller]
    pub fn retire(&mut self, name: &str) {
        self.core.retire(name);
    }

    /// Gives a name to a function that an [`InputInterrupt`] takes in `then`, `try_then` or `then_component`. That
    /// component is saved only if all its handlers have one.
    ///
    /// # Panics
    /// If another handler has that name.
    #[track_caller]
    pub fn register_handler<M>(&mut self, name: &str, handler: impl InterruptHandler<Context, M>) {
        self.core.register_handler(name, handler);
    }

    /// Saves the clocks, every saved coroutine, and this crate's components. It [flushes](Self::flush) first, so store
    /// your own components and the world's free list after it.
    ///
    /// # Errors
    /// Between the passes of a frame, past the limits, or if a body that has yet to run is not registered.
    pub fn save(&mut self, world: &mut World, input: &mut Input) -> Result<Save, SaveError> {
        self.lend(world, input, |core, context| core.save(context))
    }

    /// Replaces the clocks, the saved coroutines and this crate's components with those of `save`. Restore your own
    /// components first, under the same entity ids. Plain coroutines that still have their components go on, and no
    /// loan, cleanup or handler runs.
    ///
    /// # Errors
    /// If a body or a handler is not registered, a body does not match its journal, or an entity that had a saved
    /// coroutine is missing. Nothing has then changed.
    pub fn load(&mut self, world: &mut World, input: &mut Input, save: &Save) -> Result<Loaded, SaveError> {
        self.lend(world, input, |core, context| core.load(context, save, &LoadOptions::new()))
    }

    /// Like [`load`](Self::load), but a coroutine that does not match its journal begins again: from the round that it
    /// was in, if it matches up to there, or else from its start.
    ///
    /// # Errors
    /// As for `load`, but a mismatch is one only if the body takes another type of argument.
    pub fn load_or_restart(&mut self, world: &mut World, input: &mut Input, save: &Save) -> Result<Loaded, SaveError> {
        self.lend(world, input, |core, context| core.load(context, save, &LoadOptions::new().or_restart()))
    }
}

fn set<T: Component>(world: &mut World, entity: Entity, component: Option<T>) {
    match component {
        Some(component) => _ = world.insert_one(entity, component),
        None => _ = world.remove_one::<T>(entity),
    }
}

impl SaveStore for Context {
    fn entity_from_bits(bits: u64) -> Option<Entity> {
        Entity::from_bits(bits)
    }

    fn coroutine_mut(&mut self, entity: Entity) -> Option<&mut skipbeat_ecs::Coroutine<Self>> {
        self.query_one_mut::<&mut Coroutine>(entity).ok().map(|coroutine| &mut coroutine.0)
    }

    fn set_coroutine(&mut self, entity: Entity, coroutine: Option<skipbeat_ecs::Coroutine<Self>>) {
        set(self, entity, coroutine.map(Coroutine));
    }

    fn set_interrupt(&mut self, entity: Entity, interrupt: Option<InputInterrupt>) {
        set(self, entity, interrupt);
    }

    fn each_controlled(&mut self, mut visit: impl FnMut(Entity, Controls)) {
        let query = self.query_mut::<(Entity, Satisfies<&Paused>, Option<&TimeScale>, Satisfies<&Inactive>)>();
        for (entity, paused, scale, inactive) in query.with::<Or<&Paused, Or<&TimeScale, &Inactive>>>() {
            visit(entity, Controls { paused, scale: scale.map(|scale| scale.0), inactive });
        }
    }

    fn set_controls(&mut self, entity: Entity, Controls { paused, scale, inactive }: Controls) {
        set(self, entity, paused.then_some(Paused));
        set(self, entity, scale.map(TimeScale));
        set(self, entity, inactive.then_some(Inactive));
    }

    fn free_list(&mut self) -> Vec<u64> {
        self.freelist().map(|entity| entity.to_bits().get()).collect()
    }
}
