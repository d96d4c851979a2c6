//! The names of bodies and handlers.

use super::co::SavedCo;
use super::store::SaveStore;
use crate::components::Handler;
use crate::context::{Lends, World};
use crate::runner::Runner;
use skipbeat::Error;
use skipbeat::adapter::saving;
use skipbeat_save::{Data, Registration, Returned, Saving, adapter};
use std::any::{TypeId, type_name};
use std::cell::RefCell;
use std::collections::HashMap;

/// A function that `InputInterrupt` takes in `then`, `try_then` or `then_component`. The compiler infers `M`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a handler of an `InputInterrupt`",
    note = "give the same function that you give to `then`, `try_then` or `then_component`"
)]
pub trait InterruptHandler<C: World, M>: sealed::Sealed<M> + Copy + Send + 'static {
    #[doc(hidden)]
    fn run(self, world: &mut C, entity: C::Entity) -> Result<(), Error>;
}

mod sealed {
    use std::marker::PhantomData;

    pub trait Sealed<M> {}

    #[derive(Debug)]
    pub struct Then;

    #[derive(Debug)]
    pub struct TryThen;

    #[derive(Debug)]
    pub struct ThenComponent<T>(PhantomData<T>);

    impl<F> Sealed<Then> for F {}

    impl<F> Sealed<TryThen> for F {}

    impl<F, T> Sealed<ThenComponent<T>> for F {}
}

impl<C: World, F: Fn(&mut C, C::Entity) + Copy + Send + 'static> InterruptHandler<C, sealed::Then> for F {
    fn run(self, world: &mut C, entity: C::Entity) -> Result<(), Error> {
        self(world, entity);
        Ok(())
    }
}

impl<C: World, F> InterruptHandler<C, sealed::TryThen> for F
where
    F: Fn(&mut C, C::Entity) -> Result<(), Error> + Copy + Send + 'static,
{
    fn run(self, world: &mut C, entity: C::Entity) -> Result<(), Error> {
        self(world, entity)
    }
}

impl<C: Lends<T>, T, F: Fn(&mut T) + Copy + Send + 'static> InterruptHandler<C, sealed::ThenComponent<T>> for F {
    fn run(self, world: &mut C, entity: C::Entity) -> Result<(), Error> {
        world.lend(entity).map(self)
    }
}

/// An extension of the scheduler.
pub(super) struct Handlers<C: World> {
    by_name: RefCell<HashMap<String, Handler<C>>>,
    /// The first name of each.
    names: RefCell<HashMap<TypeId, String>>,
}

impl<C: World> Default for Handlers<C> {
    fn default() -> Self {
        Self { by_name: RefCell::default(), names: RefCell::default() }
    }
}

impl<C: World> Handlers<C> {
    pub(super) fn name_of(&self, handler: &Handler<C>) -> Option<String> {
        self.names.borrow().get(&handler.given().function).cloned()
    }

    pub(super) fn named(&self, name: &str) -> Option<Handler<C>> {
        self.by_name.borrow().get(name).cloned()
    }
}

/// # Registering
impl<C: SaveStore> Runner<C> {
    /// As [`Saving::register`](skipbeat_save::Saving::register).
    #[track_caller]
    pub fn register<A, B, M>(&mut self, name: &str, body: impl Fn(SavedCo<C>, A) -> B + Copy + 'static) -> Registration
    where
        A: Data + 'static,
        B: Future<Output: Returned<M>> + 'static,
    {
        self.interrupts.presses.kept.begin();
        adapter::register(self.scheduler_mut(), name, body, SavedCo::new)
    }

    /// As [`Saving::retire`](skipbeat_save::Saving::retire). It retires a handler's name too: a binding that had that
    /// handler is loaded with none.
    #[track_caller]
    pub fn retire(&mut self, name: &str) {
        self.scheduler_mut().retire(name);
    }

    /// Gives `handler` the name that it has in saves. An `InputInterrupt` is saved only if all its handlers have one.
    ///
    /// # Panics
    /// If another handler has that name.
    #[track_caller]
    pub fn register_handler<F: InterruptHandler<C, M>, M>(&mut self, name: &str, handler: F) {
        const { assert!(size_of::<F>() == 0, "a saved handler must be a function, or a closure that captures nothing") }
        let (handlers, function) = (saving::extension_of::<Handlers<C>, C>(&self.scheduler), TypeId::of::<F>());
        let known =
            handlers.named(name).filter(|known| known.given().function != function).map(|known| known.given().at);
        if let Some(site) = known {
            panic!("`{name}` cannot name `{}`: it is the name of the handler registered at {site}", type_name::<F>());
        }
        let handler = Handler::new(handler, |handler, world, entity| handler.run(world, entity));
        handlers.by_name.borrow_mut().insert(name.to_owned(), handler);
        handlers.names.borrow_mut().entry(function).or_insert_with(|| name.to_owned());
    }
}
