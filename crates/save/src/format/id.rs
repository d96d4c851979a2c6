//! Numbers that a load may change.

use super::value;
use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

/// From a saved id to the one that has taken its place.
pub(crate) type IdMap = Rc<dyn Fn(u64) -> u64>;

/// An entity's id, for an ECS that cannot restore entities under their old ids.
///
/// A load that is given a map changes each `Id` in arguments, journals, results and queued signals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u64);

struct Reading {
    map: Option<IdMap>,
    /// The address of each id that was read, and its new value.
    found: Vec<(usize, u64)>,
}

thread_local! {
    static READING: RefCell<Option<Reading>> = const { RefCell::new(None) };
}

/// Reads a value with its ids mapped, and changes them in `bytes` too, ready for the next save.
pub(crate) fn read_mapped<T: DeserializeOwned>(bytes: &mut [u8], map: Option<&IdMap>) -> Option<T> {
    match map {
        None => value::read(bytes),
        Some(_) => read_and_locate(bytes, map).map(|(value, _)| value),
    }
}

/// [`read_mapped`], which also gives the offset of each id.
pub(crate) fn read_and_locate<T: DeserializeOwned>(bytes: &mut [u8], map: Option<&IdMap>) -> Option<(T, Vec<u32>)> {
    let outer = READING.replace(Some(Reading { map: map.cloned(), found: Vec::new() }));
    let _restore = scopeguard::guard(outer, |outer| READING.set(outer));
    let (value, mut offsets) = (value::read(bytes)?, Vec::new());
    for (address, id) in READING.take()?.found {
        let offset = address.wrapping_sub(bytes.as_ptr().addr());
        if change(bytes, offset, |_| id).is_some() {
            offsets.push(offset as u32);
        }
    }
    Some((value, offsets))
}

/// Maps the id at `offset`, if `bytes` are long enough to have one there.
pub(crate) fn change(bytes: &mut [u8], offset: usize, map: impl FnOnce(u64) -> u64) -> Option<()> {
    let place = bytes.get_mut(offset..)?.first_chunk_mut()?;
    *place = map(u64::from_le_bytes(*place)).to_le_bytes();
    Some(())
}

/// In a binary format it is always eight bytes, so that it can be changed in place.
impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_u64(self.0)
        } else {
            serializer.serialize_bytes(&self.0.to_le_bytes())
        }
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            u64::deserialize(deserializer).map(Self)
        } else {
            deserializer.deserialize_bytes(EightBytes)
        }
    }
}

struct EightBytes;

impl Visitor<'_> for EightBytes {
    type Value = Id;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id of eight bytes")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Id, E> {
        let saved = u64::from_le_bytes(bytes.try_into().map_err(|_| E::invalid_length(bytes.len(), &self))?);
        Ok(Id(READING.with_borrow_mut(|reading| {
            let Some(Reading { map, found }) = reading else { return saved };
            let id = map.as_ref().map_or(saved, |map| map(saved));
            found.push((bytes.as_ptr().addr(), id));
            id
        })))
    }
}
