//! A whole save, and the file that holds it.

use super::envelope::{self, OVERHEAD};
use super::error::SaveError;
use super::item::{self, Item};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

const MAGIC: &[u8; 8] = b"skipbeat";
/// The format that is written. It only adds to the earlier one, so the same code reads both.
const VERSION: u32 = 2;
const MAX_COROUTINES: usize = 1_000_000;

/// The saved coroutines of one scheduler, and its clocks, between two frames.
///
/// It is serde data, so it can go inside the game's own file, where it keeps its version and checksum.
#[derive(Clone, PartialEq, Eq)]
pub struct Save {
    /// Well-formed items, within the limits, of which the first is the scheduler's.
    pub(crate) payload: Vec<u8>,
    version: u32,
    frame: u64,
    coroutines: usize,
    left_out: Vec<LeftOut>,
}

/// Of the coroutines in a save.
#[derive(Clone, Copy, Default)]
pub(crate) struct Count {
    pub(crate) running: usize,
    pub(crate) ended: usize,
}

/// Something that was running, and that a save could not hold or a load could not keep.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// What it was.
    pub kind: LeftOutKind,
    /// The coroutine's name.
    pub name: Option<String>,
    /// The label of its owner.
    pub owner: Option<String>,
    /// The file and line at which it was made.
    pub at: String,
}

/// The kinds of [`LeftOut`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LeftOutKind {
    /// A coroutine that was not started as a saved one.
    Plain,
    /// A saved coroutine that awaited a foreign future, or saw a value that could not be written. That was reported
    /// as a problem when it happened.
    Unreplayable,
    /// An interrupt's handler that is not registered.
    Handler,
    /// Code inside [`unsaved`](crate::SavedCo::unsaved). A load begins it again.
    Unsaved,
    /// A wait that had begun, and that its coroutine had put aside to await later. A load begins it again.
    SetAside,
    /// A saved coroutine whose component was no longer in the world.
    Removed,
}

impl LeftOutKind {
    /// In the order of their discriminants, which are part of the format.
    const ALL: [Self; 6] =
        [Self::Plain, Self::Unreplayable, Self::Handler, Self::Unsaved, Self::SetAside, Self::Removed];
}

impl Save {
    /// The size of the largest file. Read no more than this, plus one byte, from a file that you do not trust.
    pub const MAX_BYTES: usize = envelope::MAX_BYTES;

    pub(crate) fn new(payload: Vec<u8>, frame: u64, left_out: Vec<LeftOut>, count: Count) -> Result<Self, SaveError> {
        if payload.len() > Self::MAX_BYTES - OVERHEAD || count.running + count.ended > MAX_COROUTINES {
            return Err(SaveError::TooLarge);
        }
        Ok(Self { payload, version: VERSION, frame, coroutines: count.running, left_out })
    }

    /// The number of the frame after which it was made.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// How many coroutines it holds that had not ended.
    pub fn coroutine_count(&self) -> usize {
        self.coroutines
    }

    /// All that was running and that it does not hold.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// The file's contents, in the format that it was made or read in.
    ///
    /// Equal states give equal bytes, unless a value in them is written in no fixed order, as a `HashMap` is.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = envelope::begin(MAGIC, self.version);
        file.reserve_exact(self.payload.len() + OVERHEAD);
        file.extend_from_slice(&self.payload);
        envelope::seal(file).expect("a save is within the limit")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// If the bytes are not a save, or one that is cut, damaged, newer or too large.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        let (version, payload) = envelope::open(MAGIC, VERSION, bytes)?;
        let mut items = item::read(payload);
        let Some(Some(Item::Scheduler { frame, .. })) = items.next() else { return Err(SaveError::Damaged) };
        let (mut left_out, mut count) = (Vec::new(), Count::default());
        for item in items {
            match item.ok_or(SaveError::Damaged)? {
                Item::Coroutine { .. } => count.running += 1,
                Item::Ended { .. } => count.ended += 1,
                Item::LeftOut { kind, name, owner, at } => left_out.push(LeftOut {
                    kind: *LeftOutKind::ALL.get(usize::from(kind)).ok_or(SaveError::Damaged)?,
                    name: name.map(String::from),
                    owner: owner.map(String::from),
                    at: at.to_text(),
                }),
                _ => {}
            }
        }
        Ok(Self { version, ..Self::new(payload.to_vec(), frame, left_out, count)? })
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Save");
        fields.field("frame", &self.frame).field("bytes", &(self.payload.len() + OVERHEAD));
        fields.field("left_out", &self.left_out).finish()
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            LeftOutKind::Plain => "plain coroutine",
            LeftOutKind::Unreplayable => "unreplayable coroutine",
            LeftOutKind::Handler => "unregistered handler",
            LeftOutKind::Unsaved => "unsaved code in coroutine",
            LeftOutKind::SetAside => "wait set aside by coroutine",
            LeftOutKind::Removed => "removed coroutine",
        })?;
        self.name.iter().try_for_each(|name| write!(f, " `{name}`"))?;
        self.owner.iter().try_for_each(|owner| write!(f, " of {owner}"))?;
        write!(f, ", at {}", self.at)
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.to_bytes())
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_byte_buf(FileBytes)
    }
}

struct FileBytes;

impl<'de> Visitor<'de> for FileBytes {
    type Value = Save;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a skipbeat save")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Save, E> {
        Save::from_bytes(bytes).map_err(E::custom)
    }

    /// A text format has written a list of numbers.
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Save, A::Error> {
        let bytes = std::iter::from_fn(|| list.next_element::<u8>().transpose()).take(Save::MAX_BYTES + 1);
        self.visit_bytes(&bytes.collect::<Result<Vec<u8>, _>>()?)
    }
}
