//! What a save says of the components. It is part of the format. Entities are their bits.

use super::store::Controls;
use serde::{Deserialize, Serialize};
use skipbeat_input::Binding;
use skipbeat_input::adapter::ListenerState;
use smallvec::SmallVec;
use std::borrow::Cow;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Layout {
    /// By entity, and then oldest first.
    pub(super) slots: Vec<SavedSlot>,
    /// In the order in which they were made.
    pub(super) interrupts: Vec<SavedInterrupt>,
    /// In the order of the presses.
    pub(super) kept: Vec<KeptHandler>,
    /// By entity.
    pub(super) controls: Vec<(u64, Controls)>,
    pub(super) free_list: Vec<u64>,
    /// By entity: the pause and scale that an owner has been given, unless that is none. The components may say
    /// otherwise until the next frame. It follows the rest, if it is not empty.
    #[serde(skip)]
    pub(super) applied: Vec<(u64, bool, f32)>,
}

impl Layout {
    /// Every entity that it names, some more than once.
    pub(super) fn entities(&self) -> impl Iterator<Item = u64> {
        let (slots, interrupts) =
            (self.slots.iter().map(|slot| slot.entity), self.interrupts.iter().map(|one| one.entity));
        let (kept, controls) =
            (self.kept.iter().map(|kept| kept.entity), self.controls.iter().map(|(entity, _)| *entity));
        slots.chain(interrupts).chain(kept).chain(controls).chain(self.applied.iter().map(|(entity, ..)| *entity))
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, Vec::with_capacity(16 + 16 * self.slots.len()));
        if !self.applied.is_empty() {
            bytes = bytes.and_then(|bytes| postcard::to_extend(&self.applied, bytes));
        }
        bytes.expect("numbers and text can always be written")
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> postcard::Result<Self> {
        let (layout, rest) = postcard::take_from_bytes(bytes)?;
        Ok(Self { applied: if rest.is_empty() { Vec::new() } else { postcard::from_bytes(rest)? }, ..layout })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedSlot {
    pub(super) entity: u64,
    pub(super) id: u64,
    pub(super) name: Option<Cow<'static, str>>,
    pub(super) unpausable: bool,
    /// Its place in the order of starting, if no runner has found it yet.
    pub(super) unstarted: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedInterrupt {
    pub(super) entity: u64,
    pub(super) rules: SmallVec<[SavedRule; 1]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedRule {
    pub(super) binding: Binding,
    pub(super) slot: Option<Cow<'static, str>>,
    pub(super) action: crate::components::Action,
    pub(super) handler: Option<String>,
    /// `None` if it is not listening yet.
    pub(super) listener: Option<ListenerState>,
}

/// The handler of a press whose interrupt is waiting for a section to end.
#[derive(Serialize, Deserialize)]
pub(super) struct KeptHandler {
    pub(super) entity: u64,
    pub(super) targets: Vec<u64>,
    pub(super) handler: String,
}
