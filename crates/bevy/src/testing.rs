//! A loop for your tests, which fails them on any [`Problem`](crate::Problem).
//!
//! ```
//! use bevy_app::App;
//! use bevy_input::keyboard::KeyCode;
//! use skipbeat_bevy::testing::{Game, Harness};
//! use skipbeat_bevy::{Coroutine, Handle, SkipbeatPlugin};
//!
//! fn set_up() -> (Harness<Game>, Handle) {
//!     let mut app = App::new();
//!     app.add_plugins((bevy_time::TimePlugin, SkipbeatPlugin));
//!     let door = Coroutine::new(async |co| _ = co.race((co.prompt(KeyCode::KeyE), co.seconds(0.5))).await);
//!     let opening = door.handle();
//!     app.world_mut().spawn(door);
//!     (Harness::new(Game::new(app)), opening)
//! }
//!
//! let (mut game, opening) = set_up();
//! assert_eq!(game.run_until_ended(&opening), 31);
//!
//! let (mut game, opening) = set_up();
//! game.run(1);
//! game.tap(KeyCode::KeyE);
//! assert!(!opening.is_running());
//! ```

use crate::context::{Context, Input};
use crate::runner::Runner;
use bevy_app::App;
use bevy_time::{Real, Time, TimeUpdateStrategy};
use skipbeat::Scheduler;
pub use skipbeat_testing::{Harness, Host};
use std::time::Duration;

/// An app, for a [`Harness`]. Add your systems to the app, which runs them in virtual frames too; those given to
/// [`Harness::with_system`] see only the real ones.
#[derive(Debug)]
pub struct Game {
    /// Its time is fed in by the harness.
    pub app: App,
}

impl Game {
    /// Finishes the plugins of an app that has Bevy's `TimePlugin` and the [`SkipbeatPlugin`](crate::SkipbeatPlugin).
    pub fn new(mut app: App) -> Self {
        app.finish();
        app.cleanup();
        // Bevy's first frame would have no length.
        app.world_mut().resource_mut::<Time<Real>>().update_with_duration(Duration::ZERO);
        Self { app }
    }
}

impl Host for Game {
    type Context = Context;

    fn scheduler(&mut self) -> &mut Scheduler<Context> {
        self.app.world_mut().non_send_mut::<Runner>().into_inner().scheduler_mut()
    }

    fn input(&mut self) -> Option<&mut skipbeat_input::Input> {
        Some(self.app.world_mut().resource_mut::<Input>().into_inner())
    }

    fn step(&mut self, elapsed: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed)).update();
    }

    fn next_virtual_frame(&mut self) -> Option<Duration> {
        None
    }
}

#[cfg(feature = "save")]
mod saves {
    use super::Game;
    use crate::{Loaded, Runner, Save, SaveError};
    use bevy_ecs::prelude::*;
    use skipbeat_testing::{GameSaveHost, SaveHost};

    /// The game's own functions.
    #[derive(Resource, Clone, Copy)]
    struct Files {
        save: fn(&mut World) -> Result<Vec<u8>>,
        load: fn(&mut World, &[u8]) -> Result<Loaded>,
    }

    impl Game {
        /// Gives the harness the functions with which your game writes and reads its whole file.
        ///
        /// [`Harness::check_game_saves`](super::Harness::check_game_saves) then loads the save of each frame into a
        /// new app, where entities get new ids as they do for a player. So its `state` must find them by query. It finds
        /// a component that is not saved, an entity that is not mapped, and a bare `Entity` in a saved body. The checks
        /// of kept saves use these functions too, and `load` decides whether a coroutine may restart.
        #[must_use]
        pub fn with_saves(
            mut self,
            save: fn(&mut World) -> Result<Vec<u8>>,
            load: fn(&mut World, &[u8]) -> Result<Loaded>,
        ) -> Self {
            self.app.insert_resource(Files { save, load });
            self
        }

        fn files(&self) -> Files {
            *self.app.world().get_resource().expect("this check needs the game's own file: call `Game::with_saves`")
        }
    }

    impl SaveHost for Game {
        fn save(&mut self) -> Result<Save, SaveError> {
            Runner::save(self.app.world_mut())
        }

        fn load(&mut self, save: &Save) -> Result<Loaded, SaveError> {
            Runner::load(self.app.world_mut(), save, Some)
        }
    }

    impl GameSaveHost for Game {
        fn save_game(&mut self) -> Result<Vec<u8>, SaveError> {
            (self.files().save)(self.app.world_mut()).map_err(ours)
        }

        fn load_game(&mut self, bytes: &[u8], _: bool) -> Result<Loaded, SaveError> {
            let loaded = (self.files().load)(self.app.world_mut(), bytes).map_err(ours)?;
            if let Some(bare) = loaded.unmapped_entities.first().copied().map(Entity::from_bits) {
                panic!("a saved body holds {bare} as a bare `Entity`, which a load cannot map: use `SavedEntity`");
            }
            Ok(loaded)
        }
    }

    /// Any other error fails the test as it is.
    fn ours(error: BevyError) -> SaveError {
        error.downcast_ref().cloned().unwrap_or_else(|| panic!("the game's file could not be written or read: {error}"))
    }
}
