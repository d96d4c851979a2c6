//! The engine as a poll sees it.

use super::state::Engine;
use crate::resume::{Port, Relays, SkipBudget};
use crate::task::ProblemKind;

impl Port for Engine {
    fn clean_up(&self) {
        Engine::clean_up(self);
    }

    fn report(&self, kind: ProblemKind, message: String) {
        self.report_at(self.acting.index(), kind, message);
    }

    fn relays(&self) -> &Relays {
        &self.relays
    }

    fn skip_budget(&self) -> &SkipBudget {
        &self.skip_budget
    }
}
