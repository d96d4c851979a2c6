//! The non-send resource that holds the scheduler.

use crate::context::{Changes, Context};
use bevy_ecs::world::World;
use skipbeat::Scheduler;
use skipbeat_ecs::Store;
use std::time::Duration;
use std::{fmt, mem};

pub(crate) type Shared = skipbeat_ecs::Runner<Context>;

const AWAY: &str = "the `Runner` cannot be used inside a loan, a cleanup or a handler: use the methods of `co`, or the `Playback` resource";

/// Steps the world's coroutines. The plugin inserts it as a non-send resource.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use skipbeat_bevy::{Runner, Table};
///
/// fn print_coroutines(runner: NonSend<Runner>) {
///     println!("{}", runner.scheduler().inspect().collect::<Table>());
/// }
/// ```
///
/// # Panics
/// All but [`set_world_skip_slice`](Self::set_world_skip_slice) panic inside a pass, which has the scheduler then.
pub struct Runner {
    /// `None` during a pass, so that the world can be lent with this resource in it.
    state: Option<Box<State>>,
    pub(crate) skip_slice: Duration,
}

struct State {
    shared: Shared,
    context: Context,
}

impl Runner {
    pub(crate) fn new() -> Self {
        let state = State { shared: Shared::new(), context: Context::empty() };
        Self { state: Some(Box::new(state)), skip_slice: Duration::from_millis(50) }
    }

    /// The scheduler inside, for the frame number and the inspector.
    #[track_caller]
    pub fn scheduler(&self) -> &Scheduler<Context> {
        self.state.as_ref().expect(AWAY).shared.scheduler()
    }

    /// The scheduler inside, for pausing, settings, stopping and problem reports. Its frame cap and fixed step are
    /// overwritten with those of Bevy's clocks.
    #[track_caller]
    pub fn scheduler_mut(&mut self) -> &mut Scheduler<Context> {
        self.shared().scheduler_mut()
    }

    /// Sets how long a world skip may run before a frame is drawn: 50 ms at first.
    ///
    /// It holds only under `TimeUpdateStrategy::Automatic`, so that an app whose time is fed in reads no clock.
    pub fn set_world_skip_slice(&mut self, limit: Duration) {
        self.skip_slice = limit;
    }

    #[track_caller]
    pub(crate) fn of(world: &mut World) -> &mut Self {
        world.get_non_send_mut::<Self>().expect("the world has no `Runner`: add the `SkipbeatPlugin`").into_inner()
    }

    #[track_caller]
    pub(crate) fn shared(&mut self) -> &mut Shared {
        &mut self.state.as_mut().expect(AWAY).shared
    }

    /// Lends `world` to the shared runner.
    #[track_caller]
    pub(crate) fn lend<R>(world: &mut World, run: impl FnOnce(&mut Shared, &mut Context) -> R) -> R {
        let mut loan = Loan { state: Some(Self::of(world).state.take().expect(AWAY)), world };
        let State { shared, context } = &mut **loan.state.as_mut().expect("it was just filled");
        mem::swap(&mut context.world, loan.world);
        run(shared, context)
    }
}

/// # Ending a level
///
/// Each is also a system and a command: `commands.queue(Runner::flush)`.
impl Runner {
    /// Runs now the cleanups and handlers that stops and despawns have left to the next pass.
    #[track_caller]
    pub fn flush(world: &mut World) {
        Self::lend(world, Shared::flush);
    }

    /// Stops every coroutine that has started, and runs all cleanups now. The plugin does this on `AppExit`.
    #[track_caller]
    pub fn shutdown(world: &mut World) {
        Self::lend(world, Shared::shutdown);
    }

    /// Ends every coroutine that has started, and runs none of their cleanups.
    #[track_caller]
    pub fn forget_all(world: &mut World) {
        Self::lend(world, |shared, _| shared.forget_all());
    }

    /// Gives back the memory that was needed for more coroutines than there are now.
    #[track_caller]
    pub fn shrink_to_fit(world: &mut World) {
        Self::lend(world, |shared, context| {
            shared.shrink_to_fit();
            context.loose_coroutines().into_iter().for_each(|(_, loose)| loose.shrink_to_fit());
            context.queries = None;
            let Changes { coroutines, interrupts } = context.resource_mut::<Changes>().into_inner();
            [coroutines, interrupts].into_iter().for_each(Vec::shrink_to_fit);
        });
    }
}

/// Gives the world back, and the runner its state, when dropped: so also on unwinding.
struct Loan<'a> {
    state: Option<Box<State>>,
    world: &'a mut World,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if let Some(state) = &mut self.state {
            mem::swap(&mut state.context.world, self.world);
        }
        if let Some(mut runner) = self.world.get_non_send_mut::<Runner>() {
            runner.state = self.state.take();
        }
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheduler = self.state.as_ref().map(|state| state.shared.scheduler());
        f.debug_struct("Runner").field("scheduler", &scheduler).finish_non_exhaustive()
    }
}
