//! Coroutines that have no entity of their own.

use super::coroutine::Coroutine;
use super::state::NewCoroutine;
use crate::context::World;
use skipbeat::Handle;
use std::fmt;

/// Keeps the coroutines that an adapter starts without an entity. Dropping it stops them.
///
/// They all give one entity as theirs, but do not share an owner as the coroutines of a component do, which would make
/// each start several times slower. So that entity's `Paused`, `TimeScale`, `Inactive` and `InputInterrupt` pass them by.
pub struct LooseCoroutines<C: World> {
    list: Vec<Coroutine<C>>,
    /// How many of the list have started.
    started: usize,
    /// How many of those were left when the spent ones were last dropped.
    kept: usize,
}

impl<C: World> LooseCoroutines<C> {
    /// Takes `coroutine`, which first runs in the next update pass, and returns its handle.
    ///
    /// # Errors
    /// Gives it back if it needs a slot in a component, as one that is named, saved, unpausable or several does.
    pub fn push(&mut self, coroutine: Coroutine<C>) -> Result<Handle, Coroutine<C>> {
        let Some(handle) = coroutine.lock().as_made() else { return Err(coroutine) };
        self.list.push(coroutine);
        Ok(handle)
    }

    pub(crate) fn unstarted(&self) -> &[Coroutine<C>] {
        &self.list[self.started..]
    }

    /// Has the new ones run on `entity`, and adds them to `found`.
    pub(crate) fn start_on(&mut self, entity: C::Entity, found: &mut Vec<NewCoroutine<C>>) {
        // So that the search for spent ones takes constant time for each start.
        if self.list.len() >= 2 * self.kept && self.list.len() > self.started {
            self.drop_spent();
        }
        self.unstarted().iter().for_each(|coroutine| coroutine.lock().start_on(entity, found));
        self.started = self.list.len();
    }

    /// Gives back the memory of those that have ended. Starting others does that too, in time.
    pub fn shrink_to_fit(&mut self) {
        self.drop_spent();
        self.list.shrink_to_fit();
    }

    fn drop_spent(&mut self) {
        let (unstarted, mut is_started) = (self.unstarted().len(), (0..).map(|place| place < self.started));
        self.list.retain(|coroutine| !(is_started.next() == Some(true) && coroutine.is_spent()));
        self.started = self.list.len() - unstarted;
        self.kept = self.started;
    }
}

impl<C: World> Default for LooseCoroutines<C> {
    fn default() -> Self {
        Self { list: Vec::new(), started: 0, kept: 0 }
    }
}

impl<C: World> fmt::Debug for LooseCoroutines<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.list).finish()
    }
}
