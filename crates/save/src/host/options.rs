//! The choices that a load is given.

use crate::format::depth::numbers::SeeNumber;
use crate::format::id::IdMap;
use std::fmt;
use std::rc::Rc;

/// How a load goes about it.
#[derive(Clone, Default)]
pub struct LoadOptions {
    pub(super) may_restart: bool,
    pub(super) map: Option<IdMap>,
    pub(super) see_number: Option<SeeNumber>,
}

impl LoadOptions {
    /// A mismatch is an error, and ids stay as they are.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`Saving::load_or_restart`](crate::Saving::load_or_restart).
    #[must_use]
    pub fn or_restart(self) -> Self {
        Self { may_restart: true, ..self }
    }

    /// Changes each [`Id`](crate::adapter::Id) by `map`, which is also given those of entities that were gone at the save.
    #[must_use]
    pub fn mapping(self, map: impl Fn(u64) -> u64 + 'static) -> Self {
        Self { map: Some(Rc::new(map)), ..self }
    }

    /// Calls `see` with each `u64` that the load reads from the game's values, at least once. An entity that is not
    /// written as an [`Id`](crate::adapter::Id) is one.
    #[must_use]
    pub fn inspecting_numbers(self, see: impl Fn(u64) + 'static) -> Self {
        Self { see_number: Some(Rc::new(see)), ..self }
    }

    /// What an id becomes.
    pub fn map(&self, id: u64) -> u64 {
        self.map.as_ref().map_or(id, |map| map(id))
    }
}

impl fmt::Debug for LoadOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadOptions").field("may_restart", &self.may_restart).finish_non_exhaustive()
    }
}
