//! The runner's calls for a whole game.

use crate::game::{self, ComponentCodec, LoadedResources, ResourceCodec, SavedGame};
use crate::runner::Runner;
use hecs::{Component, World};
use skipbeat_input::Input;
use skipbeat_save::{Data, Loaded, Save, SaveError, adapter};
use std::any::Any;
use std::mem;
use std::panic::{self, AssertUnwindSafe};

type Load = fn(&mut Runner, &mut World, &mut Input, &Save) -> Result<Loaded, SaveError>;

/// # A whole game
impl Runner {
    /// Has [`save_game`](Self::save_game) keep the components of type `T`, under `name`. After a rename, also register
    /// the old name, after the new one.
    ///
    /// # Panics
    /// If another type of component has that name, or it is retired.
    #[track_caller]
    pub fn register_component<T: Component + Data>(&mut self, name: &str) {
        self.registry.components.register::<T>(name, ComponentCodec::of::<T>());
    }

    /// As [`register_component`](Self::register_component), for a [resource](Self::insert_resource). Those that are not
    /// registered, such as audio or the game's text, are left alone by a load.
    ///
    /// # Panics
    /// If another type of resource has that name, or it is retired.
    #[track_caller]
    pub fn register_resource<T: Any + Data>(&mut self, name: &str) {
        self.registry.resources.register::<T>(name, ResourceCodec::of::<T>());
    }

    /// Lets old saves load without their components of this name, which the game no longer has.
    ///
    /// # Panics
    /// If a type of component has that name.
    #[track_caller]
    pub fn retire_component(&mut self, name: &str) {
        self.registry.components.retire(name);
    }

    /// Lets old saves load without their resource of this name, which the game no longer has.
    ///
    /// # Panics
    /// If a type of resource has that name.
    #[track_caller]
    pub fn retire_resource(&mut self, name: &str) {
        self.registry.resources.retire(name);
    }

    /// Saves every entity under its id, the registered components and resources, and all that [`save`](Self::save)
    /// does. It lists the components that are [not registered](SavedGame::unregistered).
    ///
    /// # Errors
    /// As for `save`; or if a component or a resource cannot be written, or cannot read what it wrote.
    pub fn save_game(&mut self, world: &mut World, input: &mut Input) -> Result<SavedGame, SaveError> {
        // It comes first, since it runs the cleanups that are due, and numbers the handles that components hold.
        let coroutines = self.save(world, input)?;
        // Each value is read back, and the destructor of that copy must not stop a coroutine.
        adapter::discard(|| game::write(&self.registry, world, &self.context.resources, coroutines))
    }

    /// Replaces the world, the registered resources and the coroutines with those of `game`. Components that are not
    /// registered go with the old world, and so do plain coroutines on entities.
    ///
    /// # Errors
    /// As for [`load`](Self::load); or if the file has a name that is neither registered nor retired, or a value that
    /// its type cannot read. Nothing has then changed.
    pub fn load_game(&mut self, world: &mut World, input: &mut Input, game: &SavedGame) -> Result<Loaded, SaveError> {
        self.replace_game(world, input, game, Self::load)
    }

    /// Like [`load_game`](Self::load_game), but a coroutine that does not match its journal begins again, as with
    /// [`load_or_restart`](Self::load_or_restart).
    ///
    /// # Errors
    /// As for those two. Nothing has then changed.
    pub fn load_game_or_restart(
        &mut self,
        world: &mut World,
        input: &mut Input,
        game: &SavedGame,
    ) -> Result<Loaded, SaveError> {
        self.replace_game(world, input, game, Self::load_or_restart)
    }

    fn replace_game(
        &mut self,
        world: &mut World,
        input: &mut Input,
        game: &SavedGame,
        load: Load,
    ) -> Result<Loaded, SaveError> {
        let (mut new_world, resources) = game::read(&self.registry, game)?;
        // A replay subscribes to signals and reads content, so it must see the loaded resources.
        let mut trial = Swapped::new(self, resources);
        let loaded = load(trial.runner, &mut new_world, input, game.coroutines())?;
        // A handle in the old world means the loaded coroutine by now, so a destructor must not stop it.
        adapter::discard(|| drop_replaced(mem::replace(world, new_world), mem::take(&mut trial.others)));
        Ok(loaded)
    }
}

/// A runner that has exchanged some resources for `others`, and exchanges them back when this is dropped.
struct Swapped<'a> {
    runner: &'a mut Runner,
    others: LoadedResources,
}

impl<'a> Swapped<'a> {
    fn new(runner: &'a mut Runner, others: LoadedResources) -> Self {
        let mut swapped = Self { runner, others };
        swapped.swap();
        swapped
    }

    fn swap(&mut self) {
        for (id, other) in &mut self.others {
            *other = self.runner.context.resources.replace(*id, other.take());
        }
    }
}

impl Drop for Swapped<'_> {
    fn drop(&mut self) {
        self.swap();
    }
}

/// Drops what a load has replaced. The load has succeeded by now, so a panic in a destructor goes no further than the
/// panic hook.
fn drop_replaced(mut world: World, resources: LoadedResources) {
    if panic::catch_unwind(AssertUnwindSafe(|| world.clear())).is_err() {
        // hecs may have dropped some components that it still counts.
        mem::forget(world);
    }
    for resource in resources {
        _ = panic::catch_unwind(AssertUnwindSafe(|| drop(resource)));
    }
}
