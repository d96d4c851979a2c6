//! Steps a world's coroutines.

use crate::context::Context;
use hecs::World;
use skipbeat::Scheduler;
use skipbeat_input::Input;
use std::any::Any;
use std::time::Duration;
use std::{fmt, mem};

type Core = skipbeat_ecs::Runner<Context>;

/// Finds a world's [`Coroutine`](crate::Coroutine) and [`InputInterrupt`](crate::InputInterrupt) components by query,
/// and steps them.
///
/// Give it the same world and the same input in every frame. Given another world, it stops the coroutines of the
/// first and logs that.
///
/// ```
/// use hecs::World;
/// use skipbeat_hecs::{Coroutine, Input, Runner};
/// use std::time::Duration;
///
/// let (mut world, mut input, mut runner) = (World::new(), Input::new(), Runner::new());
/// world.spawn((Coroutine::fallible(async |co| {
///     co.seconds(0.5).await;
///     Ok(co.world(|world| world.despawn(co.entity()))?)
/// }),));
/// while !world.is_empty() {
///     runner.step(&mut world, &mut input, Duration::from_millis(10));
/// }
/// assert_eq!(runner.scheduler().frame(), 51);
/// ```
pub struct Runner {
    /// Holds an empty world and input, which change places with the host's for the length of each call.
    pub(crate) context: Context,
    pub(crate) core: Core,
    #[cfg(feature = "save")]
    pub(crate) registry: crate::game::Registry,
}

/// # Stepping
impl Runner {
    /// A runner before frame 1.
    pub fn new() -> Self {
        Self {
            context: Context::empty(),
            core: Core::new(),
            #[cfg(feature = "save")]
            registry: crate::game::Registry::default(),
        }
    }

    /// Runs one whole frame, in which `elapsed` real time has passed, and closes the input's frame.
    #[track_caller]
    pub fn step(&mut self, world: &mut World, input: &mut Input, elapsed: Duration) {
        self.core.step(Loan::new(&mut self.context, world, Some(input)).context, elapsed);
    }

    /// Begins a frame whose passes you call between your own systems, as with [`Scheduler::begin_frame`]. Returns
    /// how many fixed passes are due.
    #[track_caller]
    pub fn begin_frame(&mut self, world: &mut World, elapsed: Duration) -> u32 {
        self.core.begin_frame(Loan::new(&mut self.context, world, None).context, elapsed)
    }

    /// Opens the input's [fixed step](Input::begin_fixed_step) and runs a fixed pass. Run your own fixed systems
    /// after it.
    #[track_caller]
    pub fn fixed_pass(&mut self, world: &mut World, input: &mut Input) {
        self.core.fixed_pass(Loan::new(&mut self.context, world, Some(input)).context);
    }

    /// Starts new components, stops missing ones, and runs the update pass.
    #[track_caller]
    pub fn update_pass(&mut self, world: &mut World, input: &mut Input) {
        self.core.update_pass(Loan::new(&mut self.context, world, Some(input)).context);
    }

    /// Runs the end-of-frame pass, and closes the input's frame.
    #[track_caller]
    pub fn end_frame(&mut self, world: &mut World, input: &mut Input) {
        self.core.end_frame(Loan::new(&mut self.context, world, Some(input)).context);
    }
}

/// # Skipping the world
impl Runner {
    /// The length of the next virtual frame, if a world skip wants one. You must then step, and run your own systems,
    /// without drawing. See [`Scheduler::next_virtual_frame`].
    ///
    /// ```
    /// use skipbeat_hecs::{Coroutine, Input, InputInterrupt, Key, Runner};
    /// use std::time::Duration;
    ///
    /// let (mut world, mut input, mut runner) = (hecs::World::new(), Input::new(), Runner::new());
    /// let walk = Coroutine::new(|co| co.until_component(|x: &mut f32| *x >= 300.0));
    /// let walked = walk.handle();
    /// world.spawn((0f32, walk, InputInterrupt::on(Key::Escape).skip_world()));
    /// let mut frame = |runner: &mut Runner, input: &mut Input, elapsed: Duration| {
    ///     runner.step(&mut world, input, elapsed);
    ///     world.query_mut::<&mut f32>().into_iter().for_each(|x| *x += 100.0 * elapsed.as_secs_f32());
    /// };
    /// frame(&mut runner, &mut input, Duration::from_millis(16));
    ///
    /// input.press(Key::Escape);
    /// frame(&mut runner, &mut input, Duration::from_millis(16));
    /// while let Some(elapsed) = runner.next_virtual_frame() {
    ///     frame(&mut runner, &mut input, elapsed);
    /// }
    /// assert!(!walked.is_running());
    /// ```
    #[track_caller]
    pub fn next_virtual_frame(&mut self) -> Option<Duration> {
        self.scheduler_mut().next_virtual_frame()
    }

    /// The length that the next real frame must have, if it falls in the middle of a world skip. Ask before each real
    /// frame, so that a skip ends the same on any machine. See [`Scheduler::next_drawn_frame`].
    #[track_caller]
    pub fn next_drawn_frame(&mut self) -> Option<Duration> {
        self.scheduler_mut().next_drawn_frame()
    }

    /// Whether your systems should leave out a sound that they make now. See [`Scheduler::is_muted`].
    pub fn is_muted(&self) -> bool {
        self.scheduler().is_muted()
    }

    /// Whether a world skip is under way: the time to draw a fade.
    pub fn is_skipping_world(&self) -> bool {
        self.scheduler().is_skipping_world()
    }

    /// Ends the world skip. Its scene plays on from where it is.
    pub fn cancel_world_skip(&mut self) {
        self.scheduler_mut().cancel_world_skip();
    }

    /// Whether this is a virtual frame of a world skip, which is not drawn.
    pub fn is_unseen(&self) -> bool {
        self.scheduler().is_unseen()
    }
}

/// # Ending a level
impl Runner {
    /// Runs now the cleanups and handlers that your stops and despawns have left to the next pass. Call it between
    /// clearing a world and filling it again, so that they cannot act on the new entities.
    pub fn flush(&mut self, world: &mut World, input: &mut Input) {
        self.core.flush(Loan::new(&mut self.context, world, Some(input)).context);
    }

    /// Stops every coroutine that has started, and runs all cleanups now. Dropping the runner discards them, and
    /// logs that.
    pub fn shutdown(&mut self, world: &mut World, input: &mut Input) {
        self.core.shutdown(Loan::new(&mut self.context, world, Some(input)).context);
    }

    /// Ends every coroutine that has started, and discards all cleanups and handlers that have yet to run: for when
    /// their world is already gone. Components that have not yet run are left to start.
    pub fn forget_all(&mut self) {
        self.core.forget_all();
    }

    /// Gives back the memory that was needed for more coroutines than there are now.
    pub fn shrink_to_fit(&mut self) {
        self.core.shrink_to_fit();
    }
}

/// # Settings and resources
impl Runner {
    /// The scheduler inside, for the frame number and the inspector.
    pub fn scheduler(&self) -> &Scheduler<Context> {
        self.core.scheduler()
    }

    /// The scheduler inside, for the global pause and time scale, settings, stopping and problem reports.
    pub fn scheduler_mut(&mut self) -> &mut Scheduler<Context> {
        self.core.scheduler_mut()
    }

    /// Gives coroutines, cleanups and handlers a resource, such as audio. It replaces any of the same type.
    pub fn insert_resource<T: Any>(&mut self, resource: T) {
        self.context.resources.insert(resource);
    }

    /// Takes a resource back.
    pub fn remove_resource<T: Any>(&mut self) -> Option<T> {
        self.context.resources.remove()
    }

    /// The resource of type `T`.
    pub fn resource<T: Any>(&self) -> Option<&T> {
        self.context.resources.get()
    }

    /// The resource of type `T`.
    pub fn resource_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.context.resources.get_mut()
    }
}

#[cfg(feature = "save")]
impl Runner {
    pub(crate) fn lend<R>(
        &mut self,
        world: &mut World,
        input: &mut Input,
        run: impl FnOnce(&mut Core, &mut Context) -> R,
    ) -> R {
        run(&mut self.core, Loan::new(&mut self.context, world, Some(input)).context)
    }
}

/// The host's world and input, inside the context until this is dropped, so also on unwinding.
struct Loan<'a> {
    context: &'a mut Context,
    world: &'a mut World,
    input: Option<&'a mut Input>,
}

impl<'a> Loan<'a> {
    fn new(context: &'a mut Context, world: &'a mut World, input: Option<&'a mut Input>) -> Self {
        let mut loan = Self { context, world, input };
        loan.swap();
        loan
    }

    fn swap(&mut self) {
        mem::swap(&mut self.context.world, self.world);
        if let Some(input) = &mut self.input {
            mem::swap(&mut self.context.input, input);
        }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.swap();
    }
}

impl Default for Runner {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner").field("scheduler", self.scheduler()).finish_non_exhaustive()
    }
}
