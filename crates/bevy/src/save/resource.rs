//! A save as one of Bevy's reflected resources, which Bevy's own serialisation writes and maps.

use super::entity::SavedEntity;
use crate::components::Unattached;
use crate::runner::Runner;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use bevy_reflect::{PartialReflect, Reflect, ReflectDeserialize, ReflectSerialize};
use bevy_time::{Fixed, Time};
use serde::{Deserialize, Serialize};
use skipbeat::Error;
use skipbeat_save::adapter::LoadOptions;
use skipbeat_save::{Loaded, Save, SaveError};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

/// A [`Save`] together with the entities that it names, so that Bevy maps them as it restores the world.
///
/// Put it among the resources of a `DynamicWorld`, or insert it for a crate that saves resources. The plugin registers
/// the type. Call its functions between frames, as for [`Runner::save`].
#[derive(Resource, Reflect, Clone, Debug, Serialize, Deserialize)]
#[component(map_entities)]
#[reflect(opaque, Resource, Clone, Debug, Serialize, Deserialize)]
// The path is its name in the game's files, so it must not follow this module.
#[type_path = "skipbeat_bevy"]
pub struct SavedCoroutines {
    save: Save,
    /// Each as the save knows it, and as the world does.
    entities: Vec<(SavedEntity, SavedEntity)>,
    unattached: Option<SavedEntity>,
    /// The time towards Bevy's next fixed step.
    overstep: Duration,
}

impl SavedCoroutines {
    /// Saves the world's coroutines. It runs the cleanups that are due, so take the rest of the world after it.
    ///
    /// To find the entities it replays the save, which costs about as much as a load.
    ///
    /// # Errors
    /// As for [`Runner::save`].
    #[track_caller]
    pub fn new(world: &mut World) -> Result<Self, SaveError> {
        let save = Runner::save(world)?;
        let named = named_entities(world, &save)?.into_iter().filter(|&entity| world.get_entity(entity).is_ok());
        let entities = named.map(|entity| (SavedEntity(entity), SavedEntity(entity))).collect();
        let (unattached, overstep) = (Unattached::find(world), world.resource::<Time<Fixed>>().overstep());
        Ok(Self { save, entities, unattached: unattached.map(SavedEntity), overstep })
    }

    /// Finds it among the `resources` of a `DynamicWorld` that has yet to be written to the world.
    ///
    /// # Errors
    /// If it is not there.
    pub fn find(resources: &[Box<dyn PartialReflect>]) -> Result<&Self, Error> {
        let found = resources.iter().find_map(|resource| resource.try_downcast_ref());
        found.ok_or_else(|| Error::new("the saved world has no `SavedCoroutines` among its resources"))
    }

    /// The save inside, for what it [left out](Save::left_out).
    pub fn save(&self) -> &Save {
        &self.save
    }

    /// Tries [`load`](Self::load) and changes nothing, so call it before you despawn anything. `stored` are the entities
    /// that are stored with it, by their ids in the file.
    ///
    /// Call it before you write a file too, to learn that you have left out a coroutine's entity.
    ///
    /// # Errors
    /// As for [`Runner::check`], or if an entity that had a saved coroutine is not among `stored`.
    #[track_caller]
    pub fn check(&self, world: &mut World, stored: impl IntoIterator<Item = Entity>) -> Result<(), SaveError> {
        self.check_with(world, stored.into_iter().collect(), LoadOptions::new())
    }

    /// [`check`](Self::check), for [`load_or_restart`](Self::load_or_restart).
    ///
    /// # Errors
    /// As for [`Runner::check_or_restart`], or if an entity that had a saved coroutine is not among `stored`.
    #[track_caller]
    pub fn check_or_restart(
        &self,
        world: &mut World,
        stored: impl IntoIterator<Item = Entity>,
    ) -> Result<(), SaveError> {
        self.check_with(world, stored.into_iter().collect(), LoadOptions::new().or_restart())
    }

    #[track_caller]
    fn check_with(&self, world: &mut World, stored: EntityHashSet, options: LoadOptions) -> Result<(), SaveError> {
        let needed = Runner::lend(world, |shared, context| shared.check(context, &self.save, &options))?;
        let restored = self.entities.iter().filter(|(_, now)| stored.contains(&now.0)).map(|(saved, _)| *saved);
        let restored: BTreeSet<_> = restored.chain(self.unattached).map(|saved| saved.0.to_bits()).collect();
        let absent = needed.into_iter().find(|saved| !restored.contains(saved));
        absent.map_or(Ok(()), |saved| Err(SaveError::NoSuchEntity(saved)))
    }

    /// Takes this resource out of the world, into which Bevy has restored it with the entities, and
    /// [loads](Runner::load) it. Fixed steps then fall as they would have after the save.
    ///
    /// # Errors
    /// As for `Runner::load`, or if the world has no such resource.
    #[track_caller]
    pub fn load(world: &mut World) -> Result<Loaded, Error> {
        Self::load_with(world, LoadOptions::new())
    }

    /// [`load`](Self::load), restarting as [`Runner::load_or_restart`] does.
    ///
    /// # Errors
    /// As for that, or if the world has no such resource.
    #[track_caller]
    pub fn load_or_restart(world: &mut World) -> Result<Loaded, Error> {
        Self::load_with(world, LoadOptions::new().or_restart())
    }

    #[track_caller]
    fn load_with(world: &mut World, options: LoadOptions) -> Result<Loaded, Error> {
        let missing = || Error::new("the world has no `SavedCoroutines`: write the saved world to it first");
        let Self { save, entities, unattached, overstep } = world.remove_resource().ok_or_else(missing)?;
        let mut map: EntityHashMap<Entity> = entities.iter().map(|(saved, now)| (saved.0, now.0)).collect();
        map.extend(unattached.map(|saved| (saved.0, Unattached::find_or_spawn(world))));
        let mut loaded = Runner::load_with(world, &save, move |saved| map.get(&saved).copied(), options)?;
        // Those that were gone before the save are no loss.
        let named: BTreeSet<_> = entities.iter().map(|(saved, _)| saved.0.to_bits()).collect();
        loaded.missing_entities.retain(|saved| named.contains(saved));
        let mut fixed = world.resource_mut::<Time<Fixed>>();
        fixed.discard_overstep(Duration::MAX);
        fixed.accumulate_overstep(overstep);
        Ok(loaded)
    }
}

impl MapEntities for SavedCoroutines {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.entities.iter_mut().for_each(|(_, now)| now.map_entities(mapper));
    }
}

/// With those that may be held as a bare `Entity`, so that the load can report them.
fn named_entities(world: &mut World, save: &Save) -> Result<BTreeSet<Entity>, SaveError> {
    let named = Rc::new(RefCell::new(BTreeSet::new()));
    let note = |named: Rc<RefCell<BTreeSet<_>>>| move |bits| named.borrow_mut().extend(Entity::try_from_bits(bits));
    let (note_id, note_number) = (note(Rc::clone(&named)), note(Rc::clone(&named)));
    let options = LoadOptions::new().or_restart().inspecting_numbers(note_number).mapping(move |bits| {
        note_id(bits);
        bits
    });
    Runner::lend(world, |shared, context| shared.check(context, save, &options))?;
    Ok(named.take())
}
