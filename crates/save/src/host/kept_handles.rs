//! Which of the handles that the host has kept mean the coroutines of a save.
//!
//! An id is not enough to tell. After a rewind the next coroutine gets the id of one that was undone, and a later load
//! may bring back either.

use super::record::{Contents, Record};
use crate::book::link::{Link, State};
use crate::book::members::Members;
use crate::book::references::{self, Links};
use crate::format::error::SaveError;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

pub(super) struct KeptHandles {
    /// A link for each coroutine of the save: a kept one, or else a new one.
    pub(super) links: Rc<Links>,
    /// Further kept links for those coroutines, with their ids.
    twins: Vec<(u64, Arc<Link>)>,
    /// The kept links of coroutines that the save does not have, with the ids that they had.
    pub(super) undone: Vec<(u64, Arc<Link>)>,
}

impl KeptHandles {
    pub(super) fn find(contents: &Contents<'_>, members: &Members) -> Result<Self, SaveError> {
        let mut records = FxHashMap::default();
        for record in &contents.records {
            if !(1..=contents.last_id).contains(&record.id) || records.insert(record.id, record).is_some() {
                return Err(SaveError::Damaged);
            }
        }
        let (mut links, mut twins, mut undone) = (Links::default(), Vec::new(), Vec::new());
        for (id, link) in members.candidates() {
            match records.get(&id).filter(|record| is_same(record, &link, members)) {
                Some(_) if links.contains_key(&id) => twins.push((id, link)),
                Some(_) => _ = links.insert(id, link),
                None => undone.push((id, link)),
            }
        }
        for &id in records.keys() {
            links.entry(id).or_insert_with(|| Link::new(id, State::default()));
        }
        Ok(Self { links: Rc::new(links), twins, undone })
    }

    /// Gives the ids to the save's coroutines alone, and to `unplaced`: those of components that bodies hold.
    pub(super) fn commit(&self, members: &Members, contents: &Contents<'_>, unplaced: Vec<Arc<Link>>) {
        for (id, twin) in &self.twins {
            twin.set_id(0);
            twin.state().stands_for = self.links.get(id).cloned();
        }
        members.replace(self.links.values().cloned().chain(unplaced).collect(), &self.undone);
        members.last_id.set(contents.last_id);
        members.last_serial.set(contents.last_serial);
        members.has_history.set(true);
        references::adopt_deserialised(&self.links);
    }
}

fn is_same(record: &Record<'_>, link: &Link, members: &Members) -> bool {
    let (mut state, registered) = (link.state(), record.body.registered.as_ref());
    if let Some((kept, saved)) = state.body.zip(registered) {
        if kept.id != saved.body.id {
            return false;
        }
        state.stamp(record.body.name);
    }
    // One that no save has held is in none, unless the game has been set up afresh just as the one that saved was.
    let can_be_saved = state.was_saved || !members.has_history.get();
    can_be_saved
        && state.identity.may_be(record.identity)
        && (record.identity.stamp.is_some() || link.id() == record.id)
}
