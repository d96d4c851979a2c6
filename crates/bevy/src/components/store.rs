//! The queries by which the runner finds its components.

use super::controls::{Inactive, Paused, TimeScale};
use super::coroutine::{Coroutine, PUSHES};
use super::interrupt::InputInterrupt;
use super::unattached::Loose;
use crate::context::{Changes, Context};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryData};
use skipbeat_ecs::{LooseCoroutines, Parts, Scan, Store, Timing};
use std::mem;
use std::sync::atomic::Ordering::Relaxed;

type Controls = (Has<Paused>, Has<Disabled>, Option<&'static TimeScale>);
type Timed = Or<(With<Paused>, With<Disabled>, With<TimeScale>)>;
type AllParts = (Option<&'static Coroutine>, Option<&'static InputInterrupt>, Controls, Has<Inactive>);

#[inline]
fn timing((paused, disabled, scale): (bool, bool, Option<&TimeScale>)) -> Timing {
    Timing::new(paused || disabled, scale.map(|scale| scale.0))
}

struct Queries {
    parts: QueryState<AllParts>,
    timed: QueryState<(Entity, &'static Coroutine, Controls), Timed>,
    coroutines: Census<(Entity, &'static mut Coroutine, Has<Inactive>)>,
    interrupts: Census<(Entity, &'static mut InputInterrupt)>,
    /// What [`PUSHES`] was at the last scan.
    pushes: u64,
}

impl Queries {
    fn new(world: &mut World) -> Self {
        Self {
            parts: world.query(),
            timed: world.query_filtered(),
            coroutines: Census::new(world),
            interrupts: Census::new(world),
            pushes: 0,
        }
    }
}

/// All the components of one type.
struct Census<D: QueryData> {
    query: QueryState<D, Allow<Disabled>>,
    /// Changes places with the hooks' list, so that neither is allocated again.
    listed: Vec<Entity>,
}

impl<D: IterQueryData> Census<D> {
    fn new(world: &mut World) -> Self {
        Self { query: world.query_filtered(), listed: Vec::new() }
    }

    /// Returns how many there are.
    #[inline]
    fn scan(
        &mut self,
        world: &mut World,
        scan: Scan,
        list: impl FnOnce(&mut Changes) -> &mut Vec<Entity>,
        mut visit: impl FnMut(D::Item<'_, '_>),
    ) -> usize {
        match scan {
            // This leaves the list for the runner's next search: it may be a save that asks.
            Scan::All => self.query.iter_mut(world).for_each(visit),
            Scan::Changed => {
                mem::swap(&mut self.listed, list(&mut world.resource_mut()));
                let mut listed = self.query.iter_many_mut(world, self.listed.drain(..));
                while let Some(item) = listed.fetch_next() {
                    #[cfg(bevy_0_20)]
                    let Ok(item) = item else { continue };
                    visit(item);
                }
            }
        }
        self.query.matched_archetypes().map(|id| world.archetypes()[id].len() as usize).sum()
    }
}

impl Store for Context {
    fn parts(&mut self, entity: Entity) -> Parts<'_, Self> {
        let (world, queries) = self.with_queries();
        let Ok((coroutine, interrupt, controls, inactive)) = queries.parts.get(world, entity) else {
            return Parts::default();
        };
        let (coroutine, interrupt) = (coroutine.map(|found| &found.0), interrupt.map(|found| &found.0));
        Parts { coroutine, interrupt, timing: timing(controls), inactive }
    }

    fn each_coroutine(
        &mut self,
        scan: Scan,
        mut visit: impl FnMut(Entity, &mut skipbeat_ecs::Coroutine<Self>, bool),
    ) -> usize {
        let (world, queries) = self.with_queries();
        let mut visit = |(entity, mut coroutine, inactive): (Entity, Mut<'_, Coroutine>, bool)| {
            visit(entity, &mut coroutine.bypass_change_detection().0, inactive);
        };
        let pushes = PUSHES.load(Relaxed);
        if scan == Scan::Changed && mem::replace(&mut queries.pushes, pushes) != pushes {
            queries.coroutines.query.iter_mut(world).for_each(&mut visit);
        }
        queries.coroutines.scan(world, scan, |changes| &mut changes.coroutines, visit)
    }

    fn each_interrupt(
        &mut self,
        scan: Scan,
        mut visit: impl FnMut(Entity, &mut skipbeat_ecs::InputInterrupt<Self>),
    ) -> usize {
        let (world, queries) = self.with_queries();
        queries.interrupts.scan(
            world,
            scan,
            |changes| &mut changes.interrupts,
            |(entity, mut interrupt)| visit(entity, &mut interrupt.bypass_change_detection().0),
        )
    }

    fn loose_coroutines(&mut self) -> Option<(Entity, &mut LooseCoroutines<Self>)> {
        Loose::of(&mut self.world)
    }

    fn timed(&mut self) -> impl Iterator<Item = (Entity, &skipbeat_ecs::Coroutine<Self>, Timing)> {
        let (world, queries) = self.with_queries();
        queries.timed.iter(world).map(|(entity, coroutine, controls)| (entity, &coroutine.0, timing(controls)))
    }
}

impl Context {
    /// The context cannot name the queries' types, since the components are made from its own.
    fn with_queries(&mut self) -> (&mut World, &mut Queries) {
        let queries = self.queries.get_or_insert_with(|| Box::new(Queries::new(&mut self.world)));
        (&mut self.world, queries.downcast_mut().expect("only this function fills it"))
    }
}
