//! The file of a whole game. `docs/game-format.md` describes it.

use hecs::Entity;
use serde::{Deserialize, Serialize, Serializer};
use skipbeat_save::adapter::envelope;
use skipbeat_save::{Save, SaveError};
use std::any::TypeId;
use std::fmt;

const MAGIC: &[u8; 8] = b"skipgame";
const VERSION: u32 = 1;

/// A whole game between two frames: its entities, their registered components, the registered resources, and a
/// [`Save`]. From [`Runner::save_game`](crate::Runner::save_game).
#[derive(Clone)]
pub struct SavedGame {
    /// The whole file. Its items are well formed, and its ids are each of `0..id_count`, once.
    bytes: Vec<u8>,
    pub(super) id_count: usize,
    coroutines: Save,
    unregistered: Vec<UnregisteredComponent>,
}

/// A type of component that was in the world and is not in its [`SavedGame`]. hecs keeps no names of types, so look at
/// the entity, or compare with `TypeId::of`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnregisteredComponent {
    /// Its type.
    pub type_id: TypeId,
    /// How many entities had one.
    pub count: usize,
    /// The one of those with the lowest id.
    pub entity: Entity,
    /// The names of that entity's registered components.
    pub beside: Vec<String>,
}

/// Bytes that are written in one piece.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Bytes<'a>(pub(super) &'a [u8]);

/// The order of the items, and of their fields, is part of the format.
#[derive(Serialize, Deserialize)]
pub(super) enum Item<'a> {
    /// The file of a `Save`. It is the first item.
    Coroutines(#[serde(borrow)] Bytes<'a>),
    /// Entities that have the same registered components, which the next items hold.
    Entities(Bytes<'a>),
    /// One value for each of the last `Entities`.
    Component { name: &'a str, values: Bytes<'a> },
    /// hecs's free list.
    Free(Bytes<'a>),
    /// Ids that are neither alive nor free, which `set_freelist` can leave. Listing them makes a file pay for each id,
    /// so a small one cannot make a load allocate for billions.
    Unused(Bytes<'a>),
    /// `None` if it was registered, and the runner had none.
    Resource { name: &'a str, value: Option<Bytes<'a>> },
}

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Bytes<'_> {
    pub(super) fn of_entities(entities: impl Iterator<Item = Entity>) -> Vec<u8> {
        entities.map(|entity| entity.to_bits().get().to_le_bytes()).collect::<Vec<_>>().into_flattened()
    }

    /// It leaves out what is no entity, so compare the count with the length.
    pub(super) fn entities(self) -> impl Iterator<Item = Entity> {
        self.0.as_chunks().0.iter().filter_map(|bits| Entity::from_bits(u64::from_le_bytes(*bits)))
    }
}

/// A file that is being written.
pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub(super) fn new(coroutines: &Save) -> Self {
        let mut writer = Self(envelope::begin(MAGIC, VERSION));
        writer.add(&Item::Coroutines(Bytes(&coroutines.to_bytes())));
        writer
    }

    pub(super) fn add(&mut self, item: &Item<'_>) {
        postcard::to_io(item, &mut self.0).expect("numbers, text and bytes can always be written");
    }

    pub(super) fn finish(
        self,
        id_count: usize,
        coroutines: Save,
        unregistered: Vec<UnregisteredComponent>,
    ) -> Result<SavedGame, SaveError> {
        Ok(SavedGame { bytes: envelope::seal(self.0)?, id_count, coroutines, unregistered })
    }
}

impl SavedGame {
    /// The size of the largest file. Read no more than this, plus one byte, from a file that you do not trust.
    pub const MAX_BYTES: usize = Save::MAX_BYTES;

    /// The coroutines and clocks in it: for its [`frame`](Save::frame), and what was [left out](Save::left_out).
    pub fn coroutines(&self) -> &Save {
        &self.coroutines
    }

    /// The types of component that were in the world and were not registered, so that a load does not bring them back.
    /// The list is not in the file: it is empty after [`from_bytes`](Self::from_bytes).
    pub fn unregistered(&self) -> &[UnregisteredComponent] {
        &self.unregistered
    }

    /// The file's contents.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// If the bytes are not a whole game, or one that is cut, damaged, newer or too large.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        let (_, payload) = envelope::open(MAGIC, VERSION, bytes)?;
        let Some(Ok(Item::Coroutines(save))) = items(payload).next() else { return Err(SaveError::Damaged) };
        let coroutines = Save::from_bytes(save.0).map_err(|error| match error {
            SaveError::NotASave | SaveError::Cut => SaveError::Damaged,
            error => error,
        })?;
        let id_count = check(payload).ok_or(SaveError::Damaged)?;
        Ok(Self { bytes: bytes.to_vec(), id_count, coroutines, unregistered: Vec::new() })
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Item<'_>> {
        items(envelope::payload(&self.bytes)).map_while(Result::ok)
    }
}

/// Stop at the first error.
fn items(mut payload: &[u8]) -> impl Iterator<Item = postcard::Result<Item<'_>>> {
    std::iter::from_fn(move || {
        (!payload.is_empty()).then(|| {
            let (item, rest) = postcard::take_from_bytes(payload)?;
            payload = rest;
            Ok(item)
        })
    })
}

/// Gives the number of ids, if the items are in order and the ids are each of those from 0 up, once. hecs trusts the ids
/// that it is given: it allocates for the highest, and would hand out again one that is both alive and free.
fn check(payload: &[u8]) -> Option<usize> {
    let mut is_listed = vec![false; payload.len() / size_of::<u64>()];
    // `rows` is the number of entities that a component here would be for.
    let (mut id_count, mut rows) = (0, 0);
    for item in items(payload).skip(1) {
        let (ids, are_alive) = match item.ok()? {
            Item::Entities(ids) => (ids, true),
            Item::Free(ids) | Item::Unused(ids) => (ids, false),
            Item::Resource { .. } => (Bytes(&[]), false),
            // A value takes at least one byte.
            Item::Component { values, .. } if (1..=values.0.len()).contains(&rows) => continue,
            Item::Component { .. } | Item::Coroutines(_) => return None,
        };
        let mut count = 0;
        for entity in ids.entities() {
            *is_listed.get_mut(entity.id() as usize).filter(|is_listed| !**is_listed)? = true;
            count += 1;
        }
        if count * size_of::<u64>() != ids.0.len() {
            return None;
        }
        id_count += count;
        rows = if are_alive { count } else { 0 };
    }
    is_listed[..id_count].iter().all(|is_listed| *is_listed).then_some(id_count)
}

/// Two are equal if their files are.
impl PartialEq for SavedGame {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for SavedGame {}

impl fmt::Debug for SavedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("SavedGame");
        fields.field("bytes", &self.bytes.len()).field("coroutines", &self.coroutines);
        fields.field("unregistered", &self.unregistered).finish()
    }
}

impl fmt::Display for UnregisteredComponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a component that is not registered, on entity {:?}", self.entity)?;
        if !self.beside.is_empty() {
            write!(f, " (which has `{}`)", self.beside.join("`, `"))?;
        }
        if self.count > 1 {
            write!(f, " and {} more", self.count - 1)?;
        }
        Ok(())
    }
}
