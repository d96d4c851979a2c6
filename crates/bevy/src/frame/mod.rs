//! The systems that tie the runner to Bevy's frame.

mod feed;
mod passes;
mod renderer;
mod time;
mod wake;
mod world_skip;

pub(crate) use feed::{add_messages, feed_input};
pub use passes::BeatMessage;
pub(crate) use passes::{end_frame, update_pass};
pub(crate) use renderer::{MeshLists, limit_mesh_lists};
pub(crate) use time::{Clocks, begin_frame, fixed_pass, pace_drawn_frame, share_settings};
pub(crate) use wake::request_redraw;
pub use world_skip::Unseen;
pub(crate) use world_skip::run_ahead;
