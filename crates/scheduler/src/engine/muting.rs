//! Whether the code that is running should be heard.

use super::parts::NOBODY;
use super::state::Engine;
use crate::resume::ambient;
use crate::task::State;

impl Engine {
    /// It changes nothing, so a game that asks runs as one that does not.
    pub(crate) fn is_muted(&self) -> bool {
        if ambient::is_muted() {
            return true;
        }
        let (store, resuming) = (&mut *self.store.borrow_mut(), self.acting.resuming.get());
        // In an `unskippable` section the skip has ended, though the scene learns that only at the next wait.
        let is_member = self.acting.cleaning.get() == NOBODY && store.scene.members().contains(resuming);
        if is_member && !ambient::is_skipping() {
            return false;
        }
        if store.has_running_target() {
            return true;
        }
        // A skip that was asked for in this resume has yet to begin.
        let mut asked: Vec<usize> = store.scene.requested().iter().collect();
        self.inbox.peek(|cell| asked.extend(store.table.find(cell).filter(|_| cell.has(State::SKIP_WORLD))));
        // What the running coroutine last waited on is over, even if that was a choice.
        asked.into_iter().any(|index| store.can_skip_world(index, Some(resuming).filter(|&index| index != NOBODY)))
    }
}
