//! All that a poll needs of the engine.

use super::relays::Relays;
use super::skip_budget::SkipBudget;
use crate::task::ProblemKind;

pub(crate) trait Port {
    /// Ends what has been stopped and runs the cleanups that are due, unless that must wait for a loan to end.
    fn clean_up(&self);
    /// Reports a problem of the coroutine on whose behalf code is running.
    fn report(&self, kind: ProblemKind, message: String);
    fn relays(&self) -> &Relays;
    fn skip_budget(&self) -> &SkipBudget;
}
