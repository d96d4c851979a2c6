//! The names of components and resources, and how each type is written and read.

use super::value::{self, Values};
use hecs::{Archetype, ColumnBatchBuilder, Component, TypeInfo};
use skipbeat_save::{Data, SaveError};
use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct Registry {
    pub(crate) components: Names<ComponentCodec>,
    pub(crate) resources: Names<ResourceCodec>,
}

/// `C` writes and reads one type.
pub(crate) struct Names<C>(BTreeMap<String, Meaning<C>>);

enum Meaning<C> {
    Type {
        id: TypeId,
        type_name: &'static str,
        codec: C,
        /// The type had a name already, so this one is only read.
        is_old: bool,
    },
    Retired,
}

impl<C> Names<C> {
    #[track_caller]
    pub(crate) fn register<T: Any>(&mut self, name: &str, codec: C) {
        let (id, type_name) = (TypeId::of::<T>(), type_name::<T>());
        match self.0.get(name) {
            Some(Meaning::Type { id: known, .. }) if *known == id => {}
            Some(Meaning::Type { type_name: other, .. }) => {
                panic!("`{other}` is registered as `{name}` already, so `{type_name}` needs another name")
            }
            Some(Meaning::Retired) => panic!("the name `{name}` is retired, so `{type_name}` needs another one"),
            None => {
                let is_old = self.written().any(|(_, known, _)| known == id);
                self.0.insert(name.to_owned(), Meaning::Type { id, type_name, codec, is_old });
            }
        }
    }

    #[track_caller]
    pub(crate) fn retire(&mut self, name: &str) {
        if let Meaning::Type { type_name, .. } = self.0.entry(name.to_owned()).or_insert(Meaning::Retired) {
            panic!("`{name}` cannot be retired, since `{type_name}` is registered under it");
        }
    }

    /// Each type under the name that it is written with, in the order of those names.
    pub(super) fn written(&self) -> impl Iterator<Item = (&str, TypeId, &C)> {
        self.0.iter().filter_map(|(name, meaning)| match meaning {
            Meaning::Type { id, codec, is_old: false, .. } => Some((name.as_str(), *id, codec)),
            _ => None,
        })
    }

    /// `None` for a retired name.
    pub(super) fn find(&self, name: &str) -> Result<Option<(TypeId, &C)>, SaveError> {
        match self.0.get(name) {
            Some(Meaning::Type { id, codec, .. }) => Ok(Some((*id, codec))),
            Some(Meaning::Retired) => Ok(None),
            None => Err(SaveError::Unregistered(name.to_owned())),
        }
    }
}

impl<C> Default for Names<C> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

/// Where an entity's components are: an archetype's place in a list, and the entity's place in that archetype.
pub(super) type Row = (u32, u32);

/// The place of the entity whose value it is, and the end of a sentence about that value.
pub(super) type Failure = (usize, String);

type WriteColumn = fn(&[&Archetype], &[Row], &mut Vec<u8>) -> Result<(), Failure>;
type ReadColumn = fn(&[u8], usize, &ColumnBatchBuilder) -> Result<(), Failure>;
type WriteResource = fn(&dyn Any, &mut Vec<u8>) -> Result<(), String>;
type ReadResource = fn(&[u8]) -> Result<Box<dyn Any>, String>;

pub(crate) struct ComponentCodec {
    pub(super) info: TypeInfo,
    /// Writes the components in those rows.
    pub(super) write: WriteColumn,
    /// Reads that many components into a batch.
    pub(super) read: ReadColumn,
}

impl ComponentCodec {
    pub(crate) fn of<T: Component + Data>() -> Self {
        Self { info: TypeInfo::of::<T>(), write: write_column::<T>, read: read_column::<T> }
    }
}

fn write_column<T: Component + Data>(
    archetypes: &[&Archetype],
    rows: &[Row],
    out: &mut Vec<u8>,
) -> Result<(), Failure> {
    let columns: Vec<_> = archetypes.iter().filter_map(|archetype| archetype.get::<&T>()).collect();
    rows.iter().enumerate().try_for_each(|(place, &(archetype, row))| {
        write_checked::<T>(&columns[archetype as usize][row as usize], out).map_err(|message| (place, message))
    })
}

fn read_column<T: Component + Data>(bytes: &[u8], count: usize, batch: &ColumnBatchBuilder) -> Result<(), Failure> {
    let (mut values, mut column) = (Values::new(bytes), batch.writer::<T>().expect("the batch has this type"));
    for place in 0..count {
        _ = column.push(values.read().map_err(|cause| (place, unreadable::<T>(&cause)))?);
    }
    values.finish().map_err(|cause| (count - 1, unreadable::<T>(&cause)))
}

pub(crate) struct ResourceCodec {
    pub(super) write: WriteResource,
    pub(super) read: ReadResource,
}

impl ResourceCodec {
    pub(crate) fn of<T: Any + Data>() -> Self {
        Self {
            write: |resource, out| write_checked::<T>(resource.downcast_ref().expect("it is kept by its type"), out),
            read: |bytes| Ok(Box::new(read_alone::<T>(bytes).map_err(|cause| unreadable::<T>(&cause))?)),
        }
    }
}

/// Reads the value back too, so that one that would not load fails the save, while the player still has their game.
fn write_checked<T: Data>(value: &T, out: &mut Vec<u8>) -> Result<(), String> {
    let start = out.len();
    value::write(value, out)?;
    match read_alone::<T>(&out[start..]) {
        Ok(_) => Ok(()),
        Err(cause) => Err(format!("would not load, as a `{}` cannot read what it writes: {cause}", type_name::<T>())),
    }
}

fn read_alone<T: Data>(bytes: &[u8]) -> Result<T, String> {
    let mut values = Values::new(bytes);
    let value = values.read()?;
    values.finish().map(|()| value)
}

fn unreadable<T>(cause: &str) -> String {
    format!("cannot be read as a `{}`: {cause}", type_name::<T>())
}

pub(super) fn bad_value(name: &str, entity: Option<hecs::Entity>, message: &str) -> SaveError {
    let message = match entity {
        Some(entity) => format!("the component `{name}` of entity {entity:?} {message}"),
        None => format!("the resource `{name}` {message}"),
    };
    SaveError::BadValue { name: name.to_owned(), message }
}
