//! What only an adapter needs: a crate that joins the scheduler to an ECS, an input library or a save format.
//!
//! | To | Use |
//! |---|---|
//! | keep a coroutine in a component | [`Resident`] or [`Task`], then [`Launch::enqueue_watched`] or [`Launch::enqueue`] |
//! | stop, pause or slow all that an entity runs | [`OwnerRef`] |
//! | give bodies a `Co` of your own | [`Launch::passing`] |
//! | interrupt several coroutines with one handler | [`Scheduler::interrupt`], or `interrupt_each` for many such sets |
//! | write a wait for the player | [`InputWait`], and [`Activity`] to claim nothing while paused |
//! | write a wait that acts in every frame | [`Timer::poll_frames`] |
//! | time presses, and hide input in virtual frames | [`FrameView`] |
//! | ask whether to mute, from inside a loan | [`FrameView::is_muted`] |
//! | walk many components without waiting for memory | [`prefetch`] and [`prefetch_coroutine`] |
//! | give another `Co` beats of its own | [`OpenBeat`] |
//!
//! [`Launch::enqueue_watched`]: crate::Launch::enqueue_watched
//! [`Launch::enqueue`]: crate::Launch::enqueue
//! [`Launch::passing`]: crate::Launch::passing
//! [`Scheduler::interrupt`]: crate::Scheduler::interrupt
//! [`Timer::poll_frames`]: crate::Timer::poll_frames

pub use crate::co::{InputWait, OpenBeat, Resident, Task, Watch};
pub use crate::control::{Activity, FrameView, OwnerRef};
pub use crate::engine::{prefetch, prefetch_coroutine};
// Plumbing for `skipbeat-save`, which is the way to save.
#[doc(hidden)]
pub use crate::host::saving;
