//! Waits for the passes that can begin before the runner has looked for missing components.

use super::store::Store;
use crate::co::Co;

/// # Passes
impl<C: Store> Co<C> {
    /// Waits for the next fixed pass in which this entity still has its `Coroutine` component. So a body whose world
    /// has been replaced, and kept, never runs on in the new one.
    #[track_caller]
    pub fn fixed_update(self) -> impl Future<Output = ()> {
        self.on_own_entity((*self).fixed_update(), skipbeat::Co::fixed_update)
    }

    /// Waits for the next end-of-frame pass in which this entity still has its `Coroutine` component.
    #[track_caller]
    pub fn end_of_frame(self) -> impl Future<Output = ()> {
        self.on_own_entity((*self).end_of_frame(), skipbeat::Co::end_of_frame)
    }

    async fn on_own_entity<F: Future<Output = ()>>(self, first: F, again: impl Fn(skipbeat::Co<C>) -> F) {
        first.await;
        while self.is_away() {
            again(*self).await;
        }
    }

    pub(crate) fn is_away(self) -> bool {
        let entity = self.entity();
        let found = self.world(|world| {
            world.parts(entity).coroutine.is_some_and(|found| found.belongs_on(entity))
                || world.loose_coroutines().is_some_and(|(holder, _)| holder == entity)
        });
        // One that was launched with another owner does not depend on the component.
        !found && self.owner() == Some(entity)
    }
}
