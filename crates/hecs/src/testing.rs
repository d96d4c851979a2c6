//! A game loop for your tests, which fails them on any [`Problem`](crate::Problem).
//!
//! ```
//! use skipbeat_hecs::testing::{Game, Harness};
//! use skipbeat_hecs::{Coroutine, Key};
//!
//! let mut game = Harness::new(Game::default());
//! let door = Coroutine::new(async |co| {
//!     co.pressed(Key::KeyE).await;
//!     co.seconds(0.5).await;
//! });
//! let opening = door.handle();
//! game.world.spawn((door,));
//! game.run(1);
//! game.tap(Key::KeyE);
//! assert_eq!(game.run_until_ended(&opening), 30);
//! ```

use crate::context::Context;
use crate::runner::Runner;
use hecs::World;
use skipbeat::Scheduler;
use skipbeat_input::Input;
pub use skipbeat_testing::{Harness, Host};
use std::fmt;
use std::time::Duration;

/// What a game on hecs steps, for a [`Harness`].
#[derive(Default)]
pub struct Game {
    /// Its entities.
    pub world: World,
    /// What a window would feed.
    pub input: Input,
    /// Steps the world's coroutines, and holds the resources.
    pub runner: Runner,
}

impl Host for Game {
    type Context = Context;

    fn scheduler(&mut self) -> &mut Scheduler<Context> {
        self.runner.scheduler_mut()
    }

    fn input(&mut self) -> Option<&mut Input> {
        Some(&mut self.input)
    }

    fn step(&mut self, elapsed: Duration) {
        self.runner.step(&mut self.world, &mut self.input, elapsed);
    }
}

#[cfg(feature = "save")]
impl skipbeat_testing::SaveHost for Game {
    fn save(&mut self) -> Result<crate::Save, crate::SaveError> {
        self.runner.save(&mut self.world, &mut self.input)
    }

    fn load(&mut self, save: &crate::Save) -> Result<crate::Loaded, crate::SaveError> {
        self.runner.load(&mut self.world, &mut self.input, save)
    }
}

#[cfg(feature = "save")]
impl skipbeat_testing::GameSaveHost for Game {
    fn save_game(&mut self) -> Result<Vec<u8>, crate::SaveError> {
        Ok(self.runner.save_game(&mut self.world, &mut self.input)?.to_bytes())
    }

    fn load_game(&mut self, bytes: &[u8], may_restart: bool) -> Result<crate::Loaded, crate::SaveError> {
        let load = if may_restart { Runner::load_game_or_restart } else { Runner::load_game };
        load(&mut self.runner, &mut self.world, &mut self.input, &crate::SavedGame::from_bytes(bytes)?)
    }

    fn left_out(&mut self) -> Vec<String> {
        let Ok(game) = self.runner.save_game(&mut self.world, &mut self.input) else { return Vec::new() };
        let components = game.unregistered().iter().map(ToString::to_string);
        components.chain(game.coroutines().left_out().iter().map(ToString::to_string)).collect()
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("runner", &self.runner).finish_non_exhaustive()
    }
}
