//! A handle, as data. Its methods need the engine, and are in `control/handle.rs`.

use super::cell::TaskCell;
use std::marker::PhantomData;
use std::sync::Arc;

/// Refers to one coroutine, whose body returns a `T`. It works from any thread.
///
/// Dropping it stops nothing, and once the coroutine has ended its commands do nothing. Awaiting it gives
/// `Result<T, Ended>`, after the coroutine's cleanups have run. A value that is not taken is dropped with this handle.
///
/// ```
/// use skipbeat::Scheduler;
/// use std::time::Duration;
///
/// let mut scheduler = Scheduler::new();
/// let mut total = scheduler.start(&mut (), async |co| {
///     let roll = co.start(async |co| {
///         co.next_frame().await;
///         4
///     });
///     roll.await.unwrap_or(0) + 1
/// });
/// scheduler.step(&mut (), Duration::from_millis(10));
/// assert_eq!(total.take(), Some(5));
/// ```
pub struct Handle<T = ()> {
    pub(crate) cell: Arc<TaskCell>,
    value: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    pub(crate) fn new(cell: Arc<TaskCell>) -> Self {
        Self { cell, value: PhantomData }
    }
}
