//! Saving and loading, under the feature `save`.

mod calls;
mod entity;
mod inbox;
mod mapping;
mod register;
#[cfg(feature = "reflect")]
mod resource;
mod store;
mod waits;

pub use entity::SavedEntity;
pub use inbox::SavedInbox;
pub use register::{AddSaved, RegisterSaved};
#[cfg(feature = "reflect")]
pub use resource::SavedCoroutines;
pub use waits::{SavedBevyWaits, SavedCo, SavedScopedEntity};
