//! What the host holds: the scheduler, the stepper and the inspector.

mod beats;
mod inspect;
pub mod saving;
mod scheduler;
mod stepper;
mod table;
mod world_skip;

pub use beats::BeatEvent;
pub use inspect::{BranchInfo, Info};
pub use scheduler::Scheduler;
pub use stepper::{Step, Stepper};
pub use table::Table;
