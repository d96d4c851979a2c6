//! What reaches coroutines from outside, on any thread: handles, owners, signals, clocks and guards.

mod clock;
mod frame_view;
mod guard;
mod handle;
mod owner;
mod signal;
pub(crate) mod tape;

pub use crate::task::Handle;
pub use clock::{Activity, Clock};
pub use frame_view::FrameView;
pub use guard::TimeGuard;
pub use handle::{Ended, Ending};
pub use owner::{Owner, OwnerRef};
pub use signal::{Receiver, SharedReceiver, Signal};
