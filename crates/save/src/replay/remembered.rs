//! Finished beats that a patched body has yet to come to, and must not run again when it does.

use crate::book::stored::Stored;
use crate::format::id::IdMap;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// How many unfinished beats may lie around a remembered one. Each takes three of the levels that a value may have.
pub(crate) const DEPTH: u32 = 64;

/// Those of one track, by name. It is part of the format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Remembered(BTreeMap<String, Named>);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Named {
    /// Of the finished beats with this name, in their order.
    results: VecDeque<Stored>,
    /// What had finished inside one that was under way.
    inside: Remembered,
}

impl Remembered {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn add_result(&mut self, name: &str, result: Stored) {
        self.0.entry(name.to_owned()).or_default().results.push_back(result);
    }

    pub(crate) fn add_inside(&mut self, name: &str, inside: Self) {
        if !inside.is_empty() {
            self.0.entry(name.to_owned()).or_default().inside.append(inside);
        }
    }

    pub(crate) fn append(&mut self, later: Self) {
        for (name, Named { mut results, inside }) in later.0 {
            let named = self.0.entry(name).or_default();
            named.results.append(&mut results);
            named.inside.append(inside);
        }
    }

    /// The result of the next finished beat with this name.
    pub(crate) fn take_result(&mut self, name: &str) -> Option<Stored> {
        let named = self.0.get_mut(name)?;
        let result = named.results.pop_front();
        if named.results.is_empty() && named.inside.is_empty() {
            self.0.remove(name);
        }
        result
    }

    /// What a beat that begins again must not repeat. Call it when no result of that name is left.
    pub(crate) fn take_inside(&mut self, name: &str) -> Self {
        self.0.remove(name).map(|named| named.inside).unwrap_or_default()
    }

    /// As [`Stored::adopt`].
    pub(crate) fn adopt(&mut self, map: Option<&IdMap>) {
        for Named { results, inside } in self.0.values_mut() {
            results.iter_mut().for_each(|result| result.adopt(map));
            inside.adopt(map);
        }
    }
}
