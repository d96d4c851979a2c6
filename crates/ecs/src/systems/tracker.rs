//! Notices, for one comparison per component, which components are new, changed, moved or missing.
//!
//! A component's stamp is made from its entity and the tracker's salt, and it holds a copy of the tracker's ticket until
//! it is dropped. If a scan counts fewer components than there are copies, one has left the world alive. The tracker
//! then takes a new salt and ticket, has every component check in again, and revokes those that did not.

use super::store::Scan;
use crate::components::{Ticket, serial};
use std::mem;

/// How many watches on dropped components may be kept, beyond one for each live component.
const SLACK: usize = 64;

/// A weak reference to a component.
pub(super) trait Watch {
    fn is_alive(&self) -> bool;

    /// Ends the component's work if it holds `ticket`. Returns whether there was any.
    fn revoke(&self, ticket: &Ticket) -> bool;
}

pub(super) struct Tracker<W> {
    salt: u64,
    ticket: Ticket,
    /// The ticket before, while all are checking in again.
    expiring: Option<Ticket>,
    /// At least one for each component that holds `ticket`.
    watches: Vec<W>,
}

/// Spread over all 64 bits, so that no entity's stamp under one salt is another's under the next.
fn fresh_salt() -> u64 {
    serial().wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl<W> Default for Tracker<W> {
    fn default() -> Self {
        Self { salt: fresh_salt(), ticket: Ticket::default(), expiring: None, watches: Vec::new() }
    }
}

impl<W: Watch> Tracker<W> {
    #[inline]
    pub(super) fn salt(&self) -> u64 {
        self.salt
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ticket.copies() == 0
    }

    #[cfg(feature = "save")]
    pub(super) fn knows(&self, held: Option<&Ticket>) -> bool {
        held == Some(&self.ticket)
    }

    /// Gives a component the present ticket. Returns whether this tracker knew it.
    #[inline]
    pub(super) fn check_in(&mut self, held: &mut Option<Ticket>, watch: impl FnOnce() -> W) -> bool {
        if held.as_ref() == Some(&self.ticket) {
            return true;
        }
        // Loads check components in with no scan between them.
        if self.watches.len() == self.watches.capacity() && self.has_many_dead() {
            self.watches.retain(W::is_alive);
        }
        self.watches.push(watch());
        let old = held.replace(self.ticket.clone());
        old.is_some() && old == self.expiring
    }

    /// Returns how many missing components had work to end. `scan` must check in each component whose stamp is out of
    /// date, and return the number of all components.
    pub(super) fn scan(&mut self, mut scan: impl FnMut(&mut Self, Scan) -> usize) -> usize {
        // First, so that new components find the memory of dropped ones free.
        if self.has_many_dead() {
            self.watches.retain(W::is_alive);
        }
        // Watches that outlast the pruning are those of components that another runner has taken.
        if scan(self, Scan::Changed) == self.ticket.copies() && !self.has_many_dead() {
            return 0;
        }
        self.start_over(|tracker| _ = scan(tracker, Scan::All))
    }

    /// Revokes every component that `check_in` does not check in. Returns how many of them had work to end.
    pub(super) fn start_over(&mut self, check_in: impl FnOnce(&mut Self)) -> usize {
        let old = mem::take(self);
        self.expiring = Some(old.ticket.clone());
        check_in(self);
        self.expiring = None;
        let revoked = old.watches.iter().filter(|watch| watch.revoke(&old.ticket)).count();
        debug_assert!(self.watches.len() >= self.ticket.copies());
        revoked
    }

    fn has_many_dead(&self) -> bool {
        self.watches.len() > 2 * self.ticket.copies() + SLACK
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.watches.retain(W::is_alive);
        self.watches.shrink_to_fit();
    }
}
