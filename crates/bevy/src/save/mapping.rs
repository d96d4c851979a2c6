//! From the entities of a save to those that have taken their places.

use bevy_ecs::entity::{Entity, EntityGeneration, EntityIndex};
use bevy_ecs::world::World;
use skipbeat_save::Loaded;
use skipbeat_save::adapter::LoadOptions;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The game's map, and what a load has asked of it.
pub(super) struct Mapping {
    entities: Box<dyn Fn(Entity) -> Option<Entity>>,
    /// By saved id.
    given: RefCell<BTreeMap<u64, Entity>>,
    /// Plain numbers that are the saved ids of entities which now have others.
    bare: RefCell<BTreeSet<u64>>,
}

impl Mapping {
    pub(super) fn new(entities: impl Fn(Entity) -> Option<Entity> + 'static) -> Rc<Self> {
        Rc::new(Self { entities: Box::new(entities), given: RefCell::default(), bare: RefCell::default() })
    }

    pub(super) fn options(self: &Rc<Self>, options: LoadOptions) -> LoadOptions {
        let (mapping, inspecting) = (Rc::clone(self), Rc::clone(self));
        options.mapping(move |saved| mapping.map(saved).to_bits()).inspecting_numbers(move |number| {
            if looks_like_an_entity(number) && inspecting.find(number).is_some_and(|new| new.to_bits() != number) {
                inspecting.bare.borrow_mut().insert(number);
            }
        })
    }

    fn find(&self, saved: u64) -> Option<Entity> {
        Entity::try_from_bits(saved).and_then(&self.entities)
    }

    fn map(&self, saved: u64) -> Entity {
        let given = &mut *self.given.borrow_mut();
        let number = given.len();
        *given.entry(saved).or_insert_with(|| self.find(saved).unwrap_or_else(|| never_alive(number)))
    }

    /// Adds to a load's report the entities that it could not follow.
    pub(super) fn report(&self, world: &World, loaded: &mut Loaded) {
        let was_gone = |saved: u64| Entity::try_from_bits(saved).is_none_or(|old| old.index() == NO_INDEX);
        let is_missing = |&(&saved, &new): &(&u64, &Entity)| !was_gone(saved) && world.get_entity(new).is_err();
        loaded.missing_entities = self.given.borrow().iter().filter(is_missing).map(|(&saved, _)| saved).collect();
        loaded.unmapped_entities = self.bare.borrow().iter().copied().collect();
        for entity in loaded.unmapped_entities.iter().copied().map(Entity::from_bits) {
            log::warn!("a saved body holds {entity} as a bare `Entity`, which a load cannot map: use `SavedEntity`");
        }
    }
}

/// The game's map is not asked about every count and hash. Bevy stores an index inverted, so few numbers look like one,
/// and the index 0, which `u32::MAX` has, is Bevy's own.
fn looks_like_an_entity(number: u64) -> bool {
    let is_likely =
        |entity: Entity| (1..1 << 24).contains(&entity.index_u32()) && entity.generation().to_bits() < 1 << 24;
    Entity::try_from_bits(number).is_some_and(is_likely)
}

const NO_INDEX: EntityIndex = Entity::PLACEHOLDER.index();

/// Each entity that is gone gets an id of its own, so that a body can still tell them apart.
fn never_alive(number: usize) -> Entity {
    Entity::from_index_and_generation(NO_INDEX, EntityGeneration::FIRST.after_versions(number as u32 + 1))
}
