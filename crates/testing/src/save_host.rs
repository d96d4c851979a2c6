//! What a harness saves and loads.

use crate::host::{Host, Plain};
use skipbeat_save::{Loaded, Save, SaveError, Saving};

/// A [`Host`] whose coroutines can be saved.
pub trait SaveHost: Host {
    /// As [`Saving::save`].
    ///
    /// # Errors
    /// As for that.
    fn save(&mut self) -> Result<Save, SaveError>;

    /// As [`Saving::load`]. It is given the save that it has just made, so the game's own state needs no restoring.
    ///
    /// # Errors
    /// As for that.
    fn load(&mut self, save: &Save) -> Result<Loaded, SaveError>;
}

impl<C: 'static> SaveHost for Plain<C> {
    fn save(&mut self) -> Result<Save, SaveError> {
        self.scheduler.save(&mut self.context)
    }

    fn load(&mut self, save: &Save) -> Result<Loaded, SaveError> {
        self.scheduler.load(&mut self.context, save)
    }
}

/// A [`Host`] that can save all of itself, as the game does for its players. The `Game` of `skipbeat-hecs` is one.
/// Implement it to check a file format of your own.
pub trait GameSaveHost: SaveHost {
    /// The bytes of the game's file.
    ///
    /// # Errors
    /// If the game cannot be saved.
    fn save_game(&mut self) -> Result<Vec<u8>, SaveError>;

    /// Replaces the game with the one in `bytes`. With `may_restart`, it loads as [`Saving::load_or_restart`] does.
    ///
    /// # Errors
    /// If they do not load.
    fn load_game(&mut self, bytes: &[u8], may_restart: bool) -> Result<Loaded, SaveError>;

    /// What a save would now leave out, in words. A check that fails lists these.
    fn left_out(&mut self) -> Vec<String> {
        let save = self.save();
        save.iter().flat_map(Save::left_out).map(ToString::to_string).collect()
    }
}
