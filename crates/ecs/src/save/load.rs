//! Putting a world's components back.

use super::handlers::Handlers;
use super::layout::{Layout, SavedInterrupt, SavedSlot};
use super::store::{Controls, SaveStore};
use crate::components::{Coroutine, Handler, InputInterrupt, Rule, Slot, Timing, serial};
use crate::context::Anchor;
use crate::lock::lock;
use crate::runner::Runner;
use crate::systems::{Coroutines, Interrupts, KeptPress, Scan};
use skipbeat::adapter::{OwnerRef, saving};
use skipbeat::{Owner, Scheduler};
use skipbeat_input::adapter::ListenerState;
use skipbeat_save::adapter::{self, Arrived, LoadOptions};
use skipbeat_save::{Loaded, Save, SaveError};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

/// The entities whose saved coroutines are on their way in, by their bits in this world. An entity whose component is
/// at work keeps it, and has `None`. Any other has the owner of its new one.
type Homes = BTreeMap<u64, Option<Owner>>;

/// # Loading
impl<C: SaveStore> Runner<C> {
    /// Replaces the clocks, the saved coroutines and this crate's components with those of `save`. Restore the entities
    /// first: under their old ids, or else with a map in `options`.
    ///
    /// # Errors
    /// If a body or a handler is not registered, a body does not match its journal, or an entity that had a saved
    /// coroutine is missing. Nothing has then changed.
    pub fn load(&mut self, world: &mut C, save: &Save, options: &LoadOptions) -> Result<Loaded, SaveError> {
        let Plan { mut layout, handlers, interrupts, kept, ids } = self.plan(save, options)?;
        let free_list_differs = layout.free_list != world.free_list();
        let map = |saved: u64| ids.get(&saved).copied().unwrap_or(saved);
        let find = |world: &mut C, saved: u64| {
            let bits = map(saved);
            C::entity_from_bits(bits).filter(|_| world.has_entity(bits))
        };

        let (Self { scheduler, coroutines, interrupts: listening, timings }, homes) =
            (self, RefCell::new(Homes::new()));
        let owner = |world: &mut C, saved: Option<u64>| {
            let saved = saved.ok_or(SaveError::Damaged)?;
            let bits = options.map(saved);
            let entity = C::entity_from_bits(bits).filter(|_| world.has_entity(bits));
            let entity = entity.ok_or(SaveError::NoSuchEntity(saved))?;
            Ok(Some(home(&mut homes.borrow_mut(), coroutines, world, entity)))
        };
        for slot in layout.slots.iter().filter(|slot| slot.unstarted.is_some()) {
            find(world, slot.entity).ok_or(SaveError::NoSuchEntity(slot.entity))?;
        }
        let staged = adapter::stage(scheduler, world, save, options, owner)?;
        let leftovers: Vec<_> =
            staged.leftover_entities().iter().filter_map(|&bits| C::entity_from_bits(bits)).collect();
        let mut loaded = staged.commit(|scheduler, world, arrived| {
            world.as_mut().follow(scheduler);
            let slots = layout.slots.drain(..).filter_map(|slot| Some((find(world, slot.entity)?, slot))).collect();
            let (housed, outside) = put_coroutines(coroutines, world, homes.take(), slots, arrived);
            let controls =
                layout.controls.iter().filter_map(|&(saved, controls)| Some((find(world, saved)?, controls)));
            let controls = controls.collect();
            put_controls(world, controls, &outside);
            let applied =
                layout.applied.iter().map(|&(saved, paused, scale)| (map(saved), Timing::new(paused, Some(scale))));
            let applied: HashMap<_, _> = applied.collect();
            for entity in housed {
                timings.set_until_next_scan(world, entity, applied.get(&C::bits(entity)).copied().unwrap_or_default());
            }

            let interrupts = interrupts.into_iter().filter_map(|(saved, new)| Some((find(world, saved)?, new)));
            let interrupts = interrupts.collect();
            put_interrupts(listening, world, &handlers, interrupts, &outside);
            for (saved, handler) in layout.kept.iter().zip(kept) {
                let targets = saved.targets.iter().filter_map(|&id| Some(arrived.get(id)?.handle())).collect();
                if let Some(entity) = find(world, saved.entity) {
                    listening.presses.interrupt_again(scheduler, KeptPress { entity, targets, handler });
                }
            }
        });
        despawn_later(scheduler, world, leftovers);
        loaded.free_list_differs = free_list_differs;
        Ok(loaded)
    }

    /// Does all of [`load`](Self::load) that can fail, but that the save's entities need not be in the world, and
    /// changes nothing. The map in `options` is given every id that a load would map.
    ///
    /// Returns the saved ids of the entities that a load cannot do without: those that have saved coroutines.
    ///
    /// # Errors
    /// If a body or a handler is not registered, or a body does not match its journal.
    pub fn check(&mut self, world: &mut C, save: &Save, options: &LoadOptions) -> Result<Vec<u64>, SaveError> {
        let unstarted = self.plan(save, options)?.layout.slots.into_iter().filter(|slot| slot.unstarted.is_some());
        let mut needed: Vec<_> = unstarted.map(|slot| slot.entity).collect();
        // An owner that is dropped stops its coroutines.
        let mut owners = Vec::new();
        let owner = |_: &mut C, saved: Option<u64>| {
            let saved = saved.ok_or(SaveError::Damaged)?;
            let entity = C::entity_from_bits(options.map(saved)).ok_or(SaveError::NoSuchEntity(saved))?;
            needed.push(saved);
            owners.push(Owner::new(entity));
            Ok(owners.last().map(Owner::share))
        };
        drop(adapter::stage(&mut self.scheduler, world, save, options, owner)?);
        Ok(needed)
    }

    fn plan(&self, save: &Save, options: &LoadOptions) -> Result<Plan<C>, SaveError> {
        let layout = adapter::bytes(save).map_or(Ok(Layout::default()), Layout::from_bytes);
        let mut layout = layout.map_err(|_| SaveError::Damaged)?;
        let handlers = saving::extension_of::<Handlers<C>, C>(&self.scheduler);
        let handler = |name: &str| match handlers.named(name) {
            None if !adapter::is_retired(&self.scheduler, name) => Err(SaveError::Unregistered(name.to_owned())),
            known => Ok(known),
        };
        let ids =
            layout.entities().map(|saved| (saved, options.map(saved))).filter(|(saved, new)| saved != new).collect();
        let kept = layout.kept.iter().map(|kept| handler(&kept.handler)).collect::<Result<_, _>>()?;
        let interrupts = layout.interrupts.drain(..).map(|saved| rebuild(saved, handler)).collect::<Result<_, _>>()?;
        Ok(Plan { layout, handlers, interrupts, kept, ids })
    }
}

/// What a load can work out of the components before it changes anything.
struct Plan<C: SaveStore> {
    layout: Layout,
    handlers: Rc<Handlers<C>>,
    interrupts: Vec<(u64, Rebuilt<C>)>,
    /// For each of the layout's kept interrupts.
    kept: Vec<Option<Handler<C>>>,
    /// What the layout's entities become, where that differs. The map is the game's code, which may panic.
    ids: HashMap<u64, u64>,
}

/// Despawning runs the game's destructors and hooks, so it is left to a cleanup, which the next frame runs first.
fn despawn_later<C: SaveStore>(scheduler: &mut Scheduler<C>, world: &mut C, entities: Vec<C::Entity>) {
    if !entities.is_empty() {
        let anchors: Vec<_> = entities.into_iter().map(|entity| Anchor::new(world, entity)).collect();
        saving::defer(scheduler, world, move |world| {
            for anchor in anchors {
                anchor.find(world).into_iter().for_each(|entity| world.despawn_entity(entity));
            }
        });
    }
}

/// The owner for the saved coroutines of `entity`.
fn home<C: SaveStore>(homes: &mut Homes, coroutines: &Coroutines<C>, world: &mut C, entity: C::Entity) -> OwnerRef {
    let at_work = world.parts(entity).coroutine.and_then(|coroutine| coroutines.owner_on(coroutine, entity));
    let new = homes.entry(C::bits(entity)).or_insert_with(|| at_work.is_none().then(|| Owner::new(entity)));
    at_work.or_else(|| new.as_ref().map(Owner::share)).expect("an entity has one owner or the other")
}

/// Returns the entities that have loaded coroutines, and the bits of those that have plain coroutines only, which a load leaves as they are.
fn put_coroutines<C: SaveStore>(
    coroutines: &mut Coroutines<C>,
    world: &mut C,
    mut homes: Homes,
    saved: Vec<(C::Entity, SavedSlot)>,
    arrived: &mut Arrived<C>,
) -> (Vec<C::Entity>, HashSet<u64>) {
    let mut places: Vec<_> = saved.iter().filter_map(|(_, slot)| slot.unstarted).collect();
    places.sort_unstable();
    let serials: Vec<_> = places.iter().map(|_| serial()).collect();
    let mut slots = BTreeMap::<u64, Vec<Slot<C>>>::new();
    for (entity, SavedSlot { id, name, unpausable, unstarted, .. }) in saved {
        let Some(coroutine) = arrived.get(id).cloned() else { continue };
        let serial = unstarted.and_then(|place| places.binary_search(&place).ok()).map(|index| serials[index]);
        home(&mut homes, coroutines, world, entity);
        let slot = Slot::loaded(coroutine, name, unpausable, serial.zip(arrived.take_task(id)));
        slots.entry(C::bits(entity)).or_default().push(slot);
    }

    let (mut emptied, mut outside) = (Vec::new(), HashSet::new());
    world.each_coroutine(Scan::All, |entity, coroutine, _| match coroutine.remove_saved() {
        _ if homes.contains_key(&C::bits(entity)) => {}
        (true, false) => emptied.push(entity),
        (had_saved, _) => outside.extend((!had_saved).then(|| C::bits(entity))),
    });
    emptied.into_iter().for_each(|entity| world.set_coroutine(entity, None));

    let housed = homes.keys().filter_map(|&bits| C::entity_from_bits(bits)).collect();
    for (bits, owner) in homes {
        let Some(entity) = C::entity_from_bits(bits) else { continue };
        if let Some(owner) = owner {
            let mut new = Coroutine::empty_on(entity, owner);
            coroutines.adopt(&new);
            match world.coroutine_mut(entity) {
                // The host has given the entity plain coroutines, which have yet to start.
                Some(old) => {
                    std::mem::swap(old, &mut new);
                    old.push(new);
                }
                None => world.set_coroutine(entity, Some(new)),
            }
        }
        world
            .coroutine_mut(entity)
            .into_iter()
            .for_each(|home| home.add_loaded(slots.remove(&bits).unwrap_or_default()));
    }
    coroutines.stop_missing(world);
    (housed, outside)
}

fn put_controls<C: SaveStore>(world: &mut C, saved: Vec<(C::Entity, Controls)>, outside: &HashSet<u64>) {
    let (listed, mut others): (HashSet<_>, Vec<_>) =
        (saved.iter().map(|(entity, _)| C::bits(*entity)).collect(), vec![]);
    world.each_controlled(|entity, _| others.push(entity));
    others.retain(|&entity| !listed.contains(&C::bits(entity)) && !outside.contains(&C::bits(entity)));
    let all = others.into_iter().map(|entity| (entity, Controls::default())).chain(saved);
    all.for_each(|(entity, controls)| world.set_controls(entity, controls));
}

/// A component, and the state of each rule's listener if it was listening.
type Rebuilt<C> = (InputInterrupt<C>, Option<Vec<ListenerState>>);

fn rebuild<C: SaveStore>(
    saved: SavedInterrupt,
    handler: impl Fn(&str) -> Result<Option<Handler<C>>, SaveError>,
) -> Result<(u64, Rebuilt<C>), SaveError> {
    let (mut rules, mut listeners) = (Vec::new(), Vec::new());
    for rule in saved.rules {
        let handler = rule.handler.as_deref().map(&handler).transpose()?.flatten();
        rules.push(Rule { slot: rule.slot, action: rule.action, handler, ..Rule::new(rule.binding) });
        listeners.push(rule.listener);
    }
    let component = InputInterrupt::of(rules).ok_or(SaveError::Damaged)?;
    Ok((saved.entity, (component, listeners.into_iter().collect())))
}

fn put_interrupts<C: SaveStore>(
    interrupts: &mut Interrupts<C>,
    world: &mut C,
    handlers: &Handlers<C>,
    saved: Vec<(C::Entity, Rebuilt<C>)>,
    outside: &HashSet<u64>,
) {
    let (listed, mut gone, mut staying): (HashSet<_>, Vec<_>, Vec<_>) =
        (saved.iter().map(|(entity, _)| C::bits(*entity)).collect(), Vec::new(), Vec::new());
    world.each_interrupt(Scan::All, |entity, interrupt| {
        let rules = lock(&interrupt.rules);
        let mut named = rules.list.iter().filter_map(|rule| rule.handler.as_ref());
        let is_savable = named.all(|handler| handlers.name_of(handler).is_some());
        if !listed.contains(&C::bits(entity)) && !outside.contains(&C::bits(entity)) {
            if is_savable { &mut gone } else { &mut staying }.push(entity);
        }
    });
    gone.into_iter().for_each(|entity| world.set_interrupt(entity, None));
    staying.into_iter().for_each(|entity| interrupts.resume(world, entity, &[]));
    for (entity, (mut component, listeners)) in saved {
        listeners.iter().for_each(|_| interrupts.adopt(&mut component, entity));
        world.set_interrupt(entity, Some(component));
        listeners.into_iter().for_each(|states| interrupts.resume(world, entity, &states));
    }
}
