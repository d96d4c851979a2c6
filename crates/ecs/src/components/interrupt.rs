//! The `InputInterrupt` component.

use super::handler::Handler;
use super::order::{Action, Few, Order};
use super::slots::Name;
use super::ticket::{self, CHANGED, Ticket};
use crate::context::{Lends, World};
use crate::lock::lock;
use skipbeat::Error;
use skipbeat_input::Binding;
use skipbeat_input::adapter::GroupListener;
use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, Mutex};

/// A component that interrupts or skips its entity's `Coroutine` on a press.
///
/// It listens from a coroutine's first run, only while that is running and not paused, and stays for later ones.
/// The methods after [`on`](Self::on) apply to the latest binding.
#[must_use = "it listens only once it is a component of an entity"]
pub struct InputInterrupt<C: World> {
    pub(crate) stamp: u64,
    /// The runner holds a weak reference, to silence a component that has left the world alive.
    pub(crate) rules: Arc<Mutex<Rules<C>>>,
}

pub(crate) struct Rules<C: World> {
    /// The component's place in the order of creation.
    pub(crate) serial: u64,
    /// Never empty.
    pub(crate) list: Few<Rule<C>>,
    /// Without one, no rule has a listener.
    pub(crate) ticket: Option<Ticket>,
}

pub(crate) struct Rule<C: World> {
    pub(crate) binding: Binding,
    pub(crate) slot: Option<Name>,
    pub(crate) action: Action,
    pub(crate) handler: Option<Handler<C>>,
    pub(crate) listener: Option<GroupListener<Order<C>>>,
}

impl<C: World> Rules<C> {
    pub(crate) fn silence(&mut self) {
        self.list.iter_mut().for_each(|rule| rule.listener = None);
    }
}

impl<C: World> Rule<C> {
    pub(crate) fn new(binding: Binding) -> Self {
        Self { binding, slot: None, action: Action::Interrupt, handler: None, listener: None }
    }
}

impl<C: World> InputInterrupt<C> {
    /// Interrupts the entity's coroutines on a press of `binding`: a key, an array of keys, or a [`Binding`] with a
    /// priority.
    pub fn on(binding: impl Into<Binding>) -> Self {
        let rules = Rules { serial: ticket::serial(), list: Few::from_buf([Rule::new(binding.into())]), ticket: None };
        Self { stamp: CHANGED, rules: Arc::new(Mutex::new(rules)) }
    }

    /// Adds another binding, with a target and a handler of its own.
    pub fn and_on(self, binding: impl Into<Binding>) -> Self {
        let rule = Rule::new(binding.into());
        lock(&self.rules).list.push(rule);
        Self { stamp: CHANGED, ..self }
    }

    /// Targets only the coroutine in the slot [`named`](crate::Coroutine::named) `name`.
    pub fn slot(self, name: impl Into<Cow<'static, str>>) -> Self {
        let name = name.into();
        self.change(|rule| rule.slot = Some(name))
    }

    /// Skips the coroutines to their end, in place of interrupting them. See [`skipbeat::Co::skippable`].
    pub fn skip(self) -> Self {
        self.change(|rule| rule.action = Action::Skip)
    }

    /// Runs the whole game ahead, unseen, until the coroutines have ended, in place of interrupting them. The host must
    /// ask its runner for the virtual frames. See [`skipbeat::Handle::skip_world`].
    pub fn skip_world(self) -> Self {
        self.change(|rule| rule.action = Action::SkipWorld)
    }

    /// Runs `handler` once for each press: after an interrupt's cleanups, or before a skip, even where there is
    /// nothing to skip. Further presses while an interrupt waits for an uninterruptible section do not count.
    #[track_caller]
    pub fn then(self, handler: impl FnMut(&mut C, C::Entity) + Send + 'static) -> Self {
        self.handled_by(Handler::new(handler, |handler, world, entity| {
            handler(world, entity);
            Ok(())
        }))
    }

    /// Like [`then`](Self::then), for a handler that uses `?`. Its error is reported.
    #[track_caller]
    pub fn try_then(self, handler: impl FnMut(&mut C, C::Entity) -> Result<(), Error> + Send + 'static) -> Self {
        self.handled_by(Handler::new(handler, |handler, world, entity| handler(world, entity)))
    }

    /// Like [`then`](Self::then), for a handler that changes one of the entity's components. A missing one is
    /// reported.
    #[track_caller]
    pub fn then_component<T>(self, handler: impl FnMut(&mut T) + Send + 'static) -> Self
    where
        C: Lends<T>,
    {
        self.handled_by(Handler::new(handler, |handler, world: &mut C, entity| world.lend(entity).map(handler)))
    }

    fn handled_by(self, handler: Handler<C>) -> Self {
        self.change(|rule| rule.handler = Some(handler))
    }

    fn change(self, change: impl FnOnce(&mut Rule<C>)) -> Self {
        lock(&self.rules).list.last_mut().map(change);
        Self { stamp: CHANGED, ..self }
    }
}

impl<C: World> fmt::Debug for InputInterrupt<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("InputInterrupt ")?;
        let rules = lock(&self.rules);
        f.debug_list().entries(rules.list.iter().map(|rule| (&rule.binding, rule.action, &rule.slot))).finish()
    }
}
