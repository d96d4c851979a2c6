//! The entries of a body, a beat, a step or a round.

use super::tape::TapeBuffer;
use crate::book::link::Link;
use crate::format::entry::{self, Tag};
use crate::format::line::Site;
use crate::replay::remembered::Remembered;
use skipbeat::Status;
use std::sync::{Arc, Weak};

/// One wait of one track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) track: u32,
    /// How many waits the track had begun before it.
    pub(crate) wait: u32,
}

/// State that lies in a body's variables, where no poll meets it.
pub(crate) trait HeldState {
    /// Writes it to the tape, or reads it back. Nothing else may notice.
    fn save_or_restore(&self, _tape: &TapeBuffer) {}

    /// A load calls this last, when the waits are restored.
    fn resume(&self) {}

    /// The bits of the entity that it despawns, if that is all that it does.
    fn scoped(&self) -> Option<u64> {
        None
    }
}

/// Something that a body made, and that lasts until its variable is dropped.
pub(crate) struct Held {
    pub(crate) serial: u64,
    pub(crate) tag: Tag,
    pub(crate) site: Site,
    pub(crate) state: Weak<dyn HeldState>,
}

#[derive(Default)]
pub(crate) struct Track {
    /// Empty for a spare track. Any other begins with the turn `first_turn`, which takes `head` bytes.
    pub(crate) bytes: Vec<u8>,
    pub(crate) first_turn: u64,
    pub(crate) head: u8,
    /// How many waits it has begun.
    pub(crate) waits: u32,
    /// It could not be replayed.
    pub(crate) is_flawed: bool,
    /// Its part has been pending.
    pub(crate) has_waited: bool,
    /// The part that it is the inside of. The body's track has none.
    pub(crate) parent: Option<Place>,
    pub(crate) extras: Option<Box<Extras>>,
}

/// What the round of a tight loop does without.
#[derive(Default)]
pub(crate) struct Extras {
    /// Oldest first. Some may have been dropped.
    pub(crate) held: Vec<Held>,
    /// The coroutines that its code has started, but for that of its finished beats. Some may have ended.
    pub(crate) children: Vec<Weak<Link>>,
    /// The handles in its round's state and its beats' results. A restart gives those to the code again.
    pub(crate) links: Vec<Arc<Link>>,
    pub(crate) remembered: Remembered,
}

impl Track {
    pub(crate) fn write_turn(&mut self, turn: u64) {
        let is_first = self.bytes.is_empty();
        entry::write(&mut self.bytes, Tag::Turn, turn, |_| ());
        if is_first {
            (self.first_turn, self.head) = (turn, self.bytes.len() as u8);
        }
    }

    /// Keeps the first `length` bytes, which must have no wait in them.
    pub(crate) fn cut_to(&mut self, length: usize) {
        self.bytes.truncate(length);
        (self.waits, self.is_flawed) = (0, false);
    }

    pub(crate) fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    pub(crate) fn held(&self) -> &[Held] {
        self.extras.as_ref().map_or(&[], |extras| &extras.held)
    }

    #[inline]
    pub(crate) fn keep_links(&mut self, mut links: Vec<Arc<Link>>) {
        if !links.is_empty() {
            self.extras().links.append(&mut links);
        }
    }

    /// Only a part's track needs them, since only a part's children are ever stopped by a load.
    pub(crate) fn add_children(&mut self, new: impl IntoIterator<Item = Weak<Link>>) {
        for child in new.into_iter().take(if self.parent.is_some() { usize::MAX } else { 0 }) {
            let children = &mut self.extras().children;
            if children.len() == children.capacity() {
                children.retain(|child| running(child).is_some());
                children.reserve(children.len());
            }
            children.push(child);
        }
    }

    /// Their ids, in order.
    pub(crate) fn running_children(&self) -> Vec<u64> {
        let children = self.extras.iter().flat_map(|extras| &extras.children);
        let mut ids: Vec<_> = children.filter_map(running).map(|child| child.id()).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

fn running(child: &Weak<Link>) -> Option<Arc<Link>> {
    child.upgrade().filter(|child| child.state().status() == Status::Running)
}
