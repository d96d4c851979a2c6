//! The queries by which the runner finds its components.

use crate::context::Context;
use crate::coroutine::Coroutine;
use crate::interrupt::InputInterrupt;
use hecs::{Entity, Or, Query, Satisfies};
use skipbeat_ecs::{Inactive, Parts, Paused, Scan, Store, TimeScale, Timing};

type Core = skipbeat_ecs::Coroutine<Context>;
type Controls<'a> = (Satisfies<&'a Paused>, Option<&'a TimeScale>);
type AllParts<'a> = (Option<&'a Coroutine>, Option<&'a InputInterrupt>, Controls<'a>, Satisfies<&'a Inactive>);

#[inline]
fn parts<'a>((coroutine, interrupt, controls, inactive): <AllParts<'a> as Query>::Item<'a>) -> Parts<'a, Context> {
    Parts { coroutine: coroutine.map(|coroutine| &coroutine.0), interrupt, timing: timing(controls), inactive }
}

#[inline]
fn timing((paused, scale): (bool, Option<&TimeScale>)) -> Timing {
    Timing::new(paused, scale.map(|scale| scale.0))
}

/// hecs tracks no changes, so every scan visits all.
impl Store for Context {
    #[inline]
    fn parts(&mut self, entity: Entity) -> Parts<'_, Self> {
        self.query_one_mut::<AllParts<'_>>(entity).map(parts).unwrap_or_default()
    }

    /// A view finds the columns once for each archetype, and not for each entity.
    fn each_parts(&mut self, entities: &[Entity], mut visit: impl FnMut(Entity, Parts<'_, Self>)) {
        if entities.len() < self.archetypes().len() {
            return entities.iter().for_each(|&entity| visit(entity, self.parts(entity)));
        }
        let view = self.view_mut::<AllParts<'_>>();
        entities.iter().for_each(|&entity| visit(entity, view.get(entity).map(parts).unwrap_or_default()));
    }

    #[inline]
    fn each_coroutine(&mut self, _: Scan, mut visit: impl FnMut(Entity, &mut Core, bool)) -> usize {
        let query = self.query_mut::<(Entity, &mut Coroutine, Satisfies<&Inactive>)>().into_iter();
        let count = query.len();
        query.for_each(|(entity, coroutine, inactive)| visit(entity, &mut coroutine.0, inactive));
        count
    }

    #[inline]
    fn each_interrupt(&mut self, _: Scan, mut visit: impl FnMut(Entity, &mut InputInterrupt)) -> usize {
        let query = self.query_mut::<(Entity, &mut InputInterrupt)>().into_iter();
        let count = query.len();
        query.for_each(|(entity, interrupt)| visit(entity, interrupt));
        count
    }

    #[inline]
    fn timed(&mut self) -> impl Iterator<Item = (Entity, &Core, Timing)> {
        let query = self.query_mut::<(Entity, &Coroutine, Controls<'_>)>().with::<Or<&Paused, &TimeScale>>();
        query.into_iter().map(|(entity, coroutine, controls)| (entity, &coroutine.0, timing(controls)))
    }

    #[inline]
    fn all_coroutines(&mut self) -> Option<impl ExactSizeIterator<Item = (Entity, &Core, bool)>> {
        let query = self.query_mut::<(Entity, &Coroutine, Satisfies<&Inactive>)>();
        Some(query.into_iter().map(|(entity, coroutine, inactive)| (entity, &coroutine.0, inactive)))
    }

    #[inline]
    fn all_interrupts(&mut self) -> Option<impl ExactSizeIterator<Item = (Entity, &InputInterrupt)>> {
        Some(self.query_mut::<(Entity, &InputInterrupt)>().into_iter())
    }
}
