//! Waits that can be over before they begin.

use crate::co::context::Co;
use crate::resume::{Gate, Needs, What};
use crate::task::Error;
use std::future::poll_fn;
use std::panic::Location;

/// # Waiting for a condition
impl<C: 'static> Co<C> {
    /// Waits until `condition` holds. It is checked at once, then in every update pass, and whenever another branch
    /// resumes this coroutine.
    #[track_caller]
    pub fn until(self, mut condition: impl FnMut(&mut C) -> bool) -> impl Future<Output = ()> {
        self.until_some(move |context| condition(context).then_some(()))
    }

    /// Waits while `condition` holds.
    #[track_caller]
    pub fn wait_while(self, mut condition: impl FnMut(&mut C) -> bool) -> impl Future<Output = ()> {
        self.until(move |context| !condition(context))
    }

    /// Waits until `find` returns a value, checking as [`until`](Self::until) does.
    #[track_caller]
    pub fn until_some<T>(self, mut find: impl FnMut(&mut C) -> Option<T>) -> impl Future<Output = T> {
        let (site, mut gate) = (Location::caller(), Gate::default());
        let needs = Needs::UPDATE | Needs::OPEN | Needs::DRIVEN;
        poll_fn(move |cx| gate.poll(cx, (needs, What::Condition, Some(site)), || self.with(&mut find)))
    }

    /// Like [`until_some`](Self::until_some), for a search that uses `?`. An error ends the wait.
    #[track_caller]
    pub fn try_until_some<T>(
        self,
        mut find: impl FnMut(&mut C) -> Result<Option<T>, Error>,
    ) -> impl Future<Output = Result<T, Error>> {
        self.until_some(move |context| find(context).transpose())
    }
}
