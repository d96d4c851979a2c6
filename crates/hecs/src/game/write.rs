//! Writes a world and its resources.
//!
//! The order of hecs's archetypes and rows depends on the world's history, which a file must not. So entities are
//! grouped by their registered components, and sorted by id.

use super::file::{Bytes, Item, SavedGame, UnregisteredComponent, Writer};
use super::registry::{Registry, Row, bad_value};
use crate::context::Resources;
use crate::coroutine::Coroutine;
use crate::interrupt::InputInterrupt;
use hecs::{Archetype, Entity, TypeIdMap, World};
use skipbeat_ecs::{Inactive, Mark, Paused, TimeScale};
use skipbeat_save::{Save, SaveError};
use std::any::TypeId;
use std::collections::BTreeMap;

/// The archetypes that have the same registered components, by the places of those among [`Names::written`].
///
/// [`Names::written`]: super::registry::Names::written
type Groups<'a> = BTreeMap<Vec<usize>, Vec<&'a Archetype>>;

pub(crate) fn write(
    registry: &Registry,
    world: &mut World,
    resources: &Resources,
    coroutines: Save,
) -> Result<SavedGame, SaveError> {
    world.flush();
    let by_id = entities_by_id(world);
    let alive = |id: u32| by_id[id as usize].expect("an archetype holds entities that are alive");
    let kinds: Vec<_> = registry.components.written().collect();
    let places: TypeIdMap<usize> = kinds.iter().enumerate().map(|(place, (_, id, _))| (*id, place)).collect();
    let mut groups = Groups::new();
    for archetype in world.archetypes().filter(|archetype| !archetype.is_empty()) {
        let mut registered: Vec<_> = archetype.component_types().filter_map(|id| places.get(&id).copied()).collect();
        registered.sort_unstable();
        groups.entry(registered).or_default().push(archetype);
    }

    let (mut file, mut values) = (Writer::new(&coroutines), Vec::new());
    for (registered, archetypes) in &groups {
        let (ids, rows) = sorted_rows(archetypes);
        file.add(&Item::Entities(Bytes(&Bytes::of_entities(ids.iter().copied().map(alive)))));
        for &(name, _, codec) in registered.iter().map(|&place| &kinds[place]) {
            values.clear();
            (codec.write)(archetypes, &rows, &mut values)
                .map_err(|(place, message)| bad_value(name, Some(alive(ids[place])), &message))?;
            file.add(&Item::Component { name, values: Bytes(&values) });
        }
    }
    file.add(&Item::Free(Bytes(&Bytes::of_entities(world.freelist()))));
    let unused = (0..).zip(&by_id).filter(|(_, entity)| entity.is_none());
    let unused = Bytes::of_entities(unused.filter_map(|(id, _)| Entity::from_bits(1 << 32 | id)));
    if !unused.is_empty() {
        file.add(&Item::Unused(Bytes(&unused)));
    }
    for (name, id, codec) in registry.resources.written() {
        values.clear();
        let written = resources.by_type(id).map(|resource| (codec.write)(resource, &mut values)).transpose();
        let written = written.map_err(|message| bad_value(name, None, &message))?;
        file.add(&Item::Resource { name, value: written.map(|()| Bytes(&values)) });
    }

    let unregistered = unregistered(&groups, &places, alive, |place| kinds[place].0);
    file.finish(by_id.len(), coroutines, unregistered)
}

/// Those that are alive or free.
fn entities_by_id(world: &mut World) -> Vec<Option<Entity>> {
    let mut by_id = vec![None; world.len() as usize + world.freelist().len()];
    let mut list = |entity: Entity| {
        let id = entity.id() as usize;
        if id >= by_id.len() {
            by_id.resize(id + 1, None);
        }
        by_id[id] = Some(entity);
    };
    world.freelist().for_each(&mut list);
    world.query_mut::<Entity>().into_iter().for_each(list);
    by_id
}

fn sorted_rows(archetypes: &[&Archetype]) -> (Vec<u32>, Vec<Row>) {
    let mut rows = Vec::new();
    for (place, archetype) in (0..).zip(archetypes) {
        rows.extend((0..).zip(archetype.ids()).map(|(row, id)| (*id, (place, row))));
    }
    // A stable sort is quickest on what is mostly in order, as each archetype's ids tend to be.
    rows.sort_by_key(|(id, _)| *id);
    rows.into_iter().unzip()
}

fn unregistered<'a>(
    groups: &Groups<'_>,
    places: &TypeIdMap<usize>,
    alive: impl Fn(u32) -> Entity,
    name: impl Fn(usize) -> &'a str,
) -> Vec<UnregisteredComponent> {
    let in_the_save = [
        TypeId::of::<Coroutine>(),
        TypeId::of::<InputInterrupt>(),
        TypeId::of::<Paused>(),
        TypeId::of::<TimeScale>(),
        TypeId::of::<Inactive>(),
        TypeId::of::<Mark>(),
    ];
    let mut found = TypeIdMap::<UnregisteredComponent>::default();
    for (registered, archetype) in groups.iter().flat_map(|(key, group)| group.iter().map(move |each| (key, each))) {
        for type_id in archetype.component_types().filter(|id| !places.contains_key(id) && !in_the_save.contains(id)) {
            let entity = alive(*archetype.ids().iter().min().expect("no archetype in a group is empty"));
            let beside = || registered.iter().map(|&place| name(place).to_owned()).collect();
            let new = || UnregisteredComponent { type_id, count: 0, entity, beside: beside() };
            let kind = found.entry(type_id).or_insert_with(new);
            kind.count += archetype.len() as usize;
            if entity.id() < kind.entity.id() {
                (kind.entity, kind.beside) = (entity, beside());
            }
        }
    }
    let mut found: Vec<_> = found.into_values().collect();
    found.sort_unstable_by_key(|kind| (kind.entity.id(), kind.count, kind.type_id));
    found
}
