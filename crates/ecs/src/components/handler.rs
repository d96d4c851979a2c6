//! What an `InputInterrupt` runs for a press.

use crate::context::World;
use crate::lock::lock;
use skipbeat::Error;
use std::sync::{Arc, Mutex};

type Run<C> = dyn FnMut(&mut C, <C as World>::Entity) -> Result<(), Error> + Send;

pub(crate) struct Handler<C: World>(Arc<Given<Run<C>>>);

pub(crate) struct Given<R: ?Sized> {
    #[cfg(feature = "save")]
    pub(crate) at: &'static std::panic::Location<'static>,
    /// The type of the user's function, by which it is registered.
    #[cfg(feature = "save")]
    pub(crate) function: std::any::TypeId,
    run: Mutex<R>,
}

impl<C: World> Handler<C> {
    #[track_caller]
    pub(crate) fn new<F: Send + 'static>(
        mut function: F,
        call: impl Fn(&mut F, &mut C, C::Entity) -> Result<(), Error> + Send + 'static,
    ) -> Self {
        Self(Arc::new(Given {
            #[cfg(feature = "save")]
            at: std::panic::Location::caller(),
            #[cfg(feature = "save")]
            function: std::any::TypeId::of::<F>(),
            run: Mutex::new(move |world: &mut C, entity| call(&mut function, world, entity)),
        }))
    }

    #[cfg(feature = "save")]
    pub(crate) fn given(&self) -> &Given<Run<C>> {
        &self.0
    }

    /// What to prefetch before it is cloned or run.
    pub(crate) fn address(&self) -> HandlerAddress {
        Arc::as_ptr(&self.0).wrapping_byte_sub(size_of::<Counts>()).cast()
    }

    pub(crate) fn run(&self, world: &mut C, entity: C::Entity) -> Result<(), Error> {
        lock(&self.0.run)(world, entity)
    }
}

/// A handler's allocation, from the counts of references up to its captures.
pub(crate) type HandlerAddress = *const (Counts, Given<()>);
type Counts = [usize; 2];

impl<C: World> Clone for Handler<C> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}
