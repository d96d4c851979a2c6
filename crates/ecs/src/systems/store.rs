//! The trait through which the runner reaches this crate's components.

use crate::components::{Coroutine, InputInterrupt, LooseCoroutines, Timing};
use crate::context::World;
use std::iter::Empty;

/// A context that can show the [`Runner`](crate::Runner) this crate's components.
///
/// The runner looks for changes in every frame. An unchanged component costs one comparison, so an ECS without hooks
/// can simply query them all.
pub trait Store: World {
    /// What `entity` has. If it is gone, that is the default.
    fn parts(&mut self, entity: Self::Entity) -> Parts<'_, Self>;

    /// Shows `visit` the [`parts`](Self::parts) of each of `entities`, in order. Override it if that can be quicker.
    fn each_parts(&mut self, entities: &[Self::Entity], mut visit: impl FnMut(Self::Entity, Parts<'_, Self>)) {
        entities.iter().for_each(|&entity| visit(entity, self.parts(entity)));
    }

    /// Visits the `Coroutine` components that `scan` asks for, saying whether each is beside `Inactive`. Returns how
    /// many the world has in all.
    fn each_coroutine(&mut self, scan: Scan, visit: impl FnMut(Self::Entity, &mut Coroutine<Self>, bool)) -> usize;

    /// Visits the `InputInterrupt` components that `scan` asks for. Returns how many the world has in all.
    fn each_interrupt(&mut self, scan: Scan, visit: impl FnMut(Self::Entity, &mut InputInterrupt<Self>)) -> usize;

    /// Every `Coroutine` that is beside `Paused` or `TimeScale`. It is quickest if their order seldom changes.
    fn timed(&mut self) -> impl Iterator<Item = (Self::Entity, &Coroutine<Self>, Timing)>;

    /// For an adapter that starts coroutines without an entity: the entity that they give as theirs, and where they are kept.
    fn loose_coroutines(&mut self) -> Option<(Self::Entity, &mut LooseCoroutines<Self>)> {
        None
    }

    /// For an ECS without hooks: all that [`each_coroutine`](Self::each_coroutine) would visit. The runner reads these
    /// first, which is quicker, and asks for a scan only if one has changed.
    fn all_coroutines(&mut self) -> Option<impl ExactSizeIterator<Item = (Self::Entity, &Coroutine<Self>, bool)>> {
        None::<Empty<_>>
    }

    /// Likewise for [`each_interrupt`](Self::each_interrupt).
    fn all_interrupts(&mut self) -> Option<impl ExactSizeIterator<Item = (Self::Entity, &InputInterrupt<Self>)>> {
        None::<Empty<_>>
    }
}

/// Which components a [`Store`] must visit. It may always visit more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    /// Those that were inserted or changed since the last scan, or whose entities gained or lost `Inactive`. Removals
    /// need no report: the count shows them.
    Changed,
    /// All. The runner asks for this when one has left the world without being dropped.
    All,
}

/// This crate's components on one entity.
#[derive(Debug)]
pub struct Parts<'a, C: World> {
    /// Its coroutines.
    pub coroutine: Option<&'a Coroutine<C>>,
    /// Its interrupt rules.
    pub interrupt: Option<&'a InputInterrupt<C>>,
    /// Its pause and scale.
    pub timing: Timing,
    /// Whether it has `Inactive`.
    pub inactive: bool,
}

impl<C: World> Default for Parts<'_, C> {
    fn default() -> Self {
        Self { coroutine: None, interrupt: None, timing: Timing::default(), inactive: false }
    }
}
