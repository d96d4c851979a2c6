//! Borrows beside the context.

use super::context::Co;
use crate::engine;
use crate::resume::{self, Unavailable, ambient};
use std::any::type_name;
use std::fmt;

/// Lends `value` to every coroutine that runs during `step`, which reaches it by its type with [`Co::lent`].
///
/// A context must be `'static`, so it cannot hold borrows. A frame that has several lends one as the context, and each
/// of the others through this. It works around any call that runs coroutines, an ECS runner's too. `T` itself must be
/// `'static`, and may be a `dyn Trait`.
///
/// ```
/// use skipbeat::Scheduler;
/// use std::time::Duration;
///
/// struct World;
/// struct Audio { played: Vec<&'static str> }
///
/// fn frame(scheduler: &mut Scheduler<World>, world: &mut World, audio: &mut Audio) {
///     skipbeat::lend(audio, || scheduler.step(world, Duration::from_millis(10)));
/// }
///
/// let (mut scheduler, mut world, mut audio) = (Scheduler::new(), World, Audio { played: Vec::new() });
/// scheduler.try_start(&mut world, async |co| {
///     co.next_frame().await;
///     Ok(co.lent(|audio: &mut Audio| audio.played.push("bell"))?)
/// });
/// frame(&mut scheduler, &mut world, &mut audio);
/// assert_eq!(audio.played, ["bell"]);
/// ```
pub fn lend<T: ?Sized + 'static, R>(value: &mut T, step: impl FnOnce() -> R) -> R {
    resume::lend_further(value, step)
}

impl<C: 'static> Co<C> {
    /// Gives `use_value` the innermost `T` that the host has [lent](lend). As with [`with`](Self::with), the borrow
    /// cannot leave the closure. The two can be nested either way round, so it works in cleanups and conditions too.
    ///
    /// # Errors
    /// If no `T` is lent, or an enclosing closure has it.
    #[track_caller]
    pub fn lent<T: ?Sized + 'static, R>(self, use_value: impl FnOnce(&mut T) -> R) -> Result<R, NotLent> {
        // A cleanup that falls due in there may want the same value.
        let result = engine::with(|engine| engine.acting.hold(|| resume::with_further(use_value)));
        ambient::clean_up_if_due();
        result.map_err(|cause| NotLent { type_name: type_name::<T>(), cause })
    }
}

/// The error of [`Co::lent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotLent {
    type_name: &'static str,
    cause: Unavailable,
}

impl fmt::Display for NotLent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.type_name;
        match self.cause {
            Unavailable::NotLent => {
                write!(f, "no `{name}` is lent: wrap the call that runs this code in `skipbeat::lend`")
            }
            Unavailable::Busy => {
                write!(f, "the `{name}` is already lent to an enclosing closure: use that closure's argument")
            }
        }
    }
}

impl std::error::Error for NotLent {}
