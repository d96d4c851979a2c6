//! A value that a load can carry over without knowing its type.

use super::link::Link;
use super::references;
use crate::format::id::{self, IdMap};
use crate::format::value::{self, Data, Unfit};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use std::sync::Arc;

/// A value's bytes, with a list of the entities and handles in them. A patched body may read it only long after the
/// load, as it does the result of a beat that has been moved. Its fields are part of the format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub(crate) bytes: Vec<u8>,
    /// The offset of each `Id`.
    ids: Vec<u32>,
    handles: Vec<u64>,
    /// Those of `handles`, which keep the results of their coroutines.
    #[serde(skip)]
    pub(crate) links: Vec<Arc<Link>>,
}

impl Stored {
    pub(crate) fn of<T: Data>(value: &T) -> Result<Self, Unfit> {
        references::saving::<T, _>(|| {
            let mut bytes = Vec::new();
            let (written, links) = references::noting::<T, _>(|| value::write_unchecked(value, &mut bytes));
            written?;
            let (_, ids) = id::read_and_locate::<T>(&mut bytes, None).ok_or(Unfit::Unreadable)?;
            Ok(Self { bytes, ids, handles: links.iter().map(|link| link.id()).collect(), links })
        })
    }

    /// Makes one from a save fit the game that is loading it.
    pub(crate) fn adopt(&mut self, map: Option<&IdMap>) {
        for (&offset, map) in self.ids.iter().zip(map.into_iter().cycle()) {
            id::change(&mut self.bytes, offset as usize, &**map);
        }
        self.links = self.handles.iter().filter_map(|&id| references::link_of(id)).collect();
    }

    pub(crate) fn read<T: Data>(&self) -> Option<T> {
        if self.links.is_empty() {
            return references::saving::<T, _>(|| value::read(&self.bytes));
        }
        let links = self.handles.iter().copied().zip(self.links.iter().cloned()).collect();
        references::among(&Rc::new(links), || value::read(&self.bytes))
    }
}
