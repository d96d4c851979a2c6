//! Coroutines that belong to no entity of the game's.

use super::coroutine::Coroutine;
use crate::context::Context;
use bevy_ecs::prelude::*;
use skipbeat::Handle;
use skipbeat_ecs::LooseCoroutines;

/// Marks the one entity that holds the coroutines of [`StartCoroutine`]. It is spawned when it is first needed.
///
/// Despawn it to stop them all. If you give `Runner::load` a map of entities, map this one as any other. It is no place
/// for `Paused`, `TimeScale`, `Inactive` or `InputInterrupt`: use a coroutine's handle, or give it an entity of its own.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Loose)]
pub struct Unattached;

/// Holds those that need no slot in the entity's [`Coroutine`].
#[derive(Component, Default)]
pub(super) struct Loose(LooseCoroutines<Context>);

impl Loose {
    pub(super) fn of(world: &mut World) -> Option<(Entity, &mut LooseCoroutines<Context>)> {
        let holder = world.get_resource::<Holder>()?.0;
        Some((holder, &mut world.get_mut::<Self>(holder)?.into_inner().0))
    }
}

/// Spares each start a query.
#[derive(Resource)]
struct Holder(Entity);

impl Unattached {
    pub(crate) fn find(world: &mut World) -> Option<Entity> {
        Loose::of(world).map(|(known, _)| known).or_else(|| {
            let found = world.query_filtered::<Entity, (With<Self>, With<Loose>)>().iter(world).next()?;
            world.insert_resource(Holder(found));
            Some(found)
        })
    }

    pub(crate) fn find_or_spawn(world: &mut World) -> Entity {
        Self::find(world).unwrap_or_else(|| {
            let new = world.spawn(Self).id();
            world.insert_resource(Holder(new));
            new
        })
    }
}

/// Starts a coroutine without an entity of its own, so that nothing is left to despawn when it ends.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use skipbeat_bevy::prelude::*;
///
/// fn remind(mut commands: Commands) {
///     commands.start_coroutine(Coroutine::new(async |co| {
///         co.seconds(60.0).await;
///         println!("Time for a break");
///     }));
/// }
/// ```
pub trait StartCoroutine {
    /// It first runs in the next update pass, and replaces any other that was started so under the same
    /// [name](Coroutine::named). Its `co.entity()` is the [`Unattached`] entity, which they all share.
    fn start_coroutine(&mut self, coroutine: Coroutine) -> Handle;
}

impl StartCoroutine for World {
    fn start_coroutine(&mut self, coroutine: Coroutine) -> Handle {
        let (holder, loose) = match Loose::of(self) {
            Some(known) => known,
            None => {
                Unattached::find_or_spawn(self);
                Loose::of(self).expect("the entity was just found")
            }
        };
        let pushed = loose.push(coroutine.0);
        let attach = |needs_slot| Coroutine(needs_slot).attach(self, holder).expect("the entity was just found");
        pushed.unwrap_or_else(attach)
    }
}

impl StartCoroutine for Commands<'_, '_> {
    fn start_coroutine(&mut self, coroutine: Coroutine) -> Handle {
        let handle = coroutine.handle();
        self.queue(move |world: &mut World| _ = world.start_coroutine(coroutine));
        handle
    }
}
