//! Makes a new world and resources from a file, beside the running game.

use super::file::{Item, SavedGame};
use super::registry::{ComponentCodec, Registry, bad_value};
use hecs::{ColumnBatchType, Entity, World};
use skipbeat_save::SaveError;
use std::any::{Any, TypeId};

/// Each resource that the file speaks of, and `None` if the game that saved had none.
pub(crate) type LoadedResources = Vec<(TypeId, Option<Box<dyn Any>>)>;

pub(crate) fn read(registry: &Registry, game: &SavedGame) -> Result<(World, LoadedResources), SaveError> {
    let (mut world, mut resources, mut free, mut unused) = (World::new(), LoadedResources::new(), vec![], vec![]);
    // hecs searches its free list for each id that it is given. So every id begins as an empty entity, and none is free
    // until the end.
    let placeholders: Vec<_> = world.spawn_batch(std::iter::repeat_n((), game.id_count)).collect();

    let mut items = game.items().peekable();
    while let Some(item) = items.next() {
        match item {
            Item::Entities(ids) => {
                let mut columns = Vec::new();
                while let Some(&Item::Component { name, values }) = items.peek() {
                    columns.push((name, values.0));
                    items.next();
                }
                spawn(registry, &mut world, &ids.entities().collect::<Vec<_>>(), &columns)?;
            }
            Item::Free(ids) => free.extend(ids.entities()),
            Item::Unused(ids) => unused.extend(ids.entities()),
            Item::Resource { name, value } => {
                // Nothing is lost if a resource that was not there is now unknown.
                let found = registry.resources.find(name).or_else(|error| value.map_or(Ok(None), |_| Err(error)))?;
                let Some((id, codec)) = found else { continue };
                let resource = value.map(|value| (codec.read)(value.0)).transpose();
                let resource = resource.map_err(|message| bad_value(name, None, &message))?;
                match resources.iter_mut().find(|(known, _)| *known == id) {
                    Some((_, earlier @ None)) => *earlier = resource,
                    Some(_) if resource.is_some() => return Err(bad_value(name, None, TWICE)),
                    Some(_) => {}
                    None => resources.push((id, resource)),
                }
            }
            Item::Coroutines(_) | Item::Component { .. } => {}
        }
    }
    free.iter().chain(&unused).for_each(|entity| _ = world.despawn(placeholders[entity.id() as usize]));
    world.set_freelist(&free);
    Ok((world, resources))
}

const TWICE: &str = "has a type that the save also holds under another of its names";

fn spawn(
    registry: &Registry,
    world: &mut World,
    entities: &[Entity],
    columns: &[(&str, &[u8])],
) -> Result<(), SaveError> {
    let (mut types, mut kept) = (ColumnBatchType::new(), Vec::<(TypeId, _, &ComponentCodec, _)>::new());
    for &(name, values) in columns {
        let Some((id, codec)) = registry.components.find(name)? else { continue };
        if kept.iter().any(|&(known, ..)| known == id) {
            return Err(bad_value(name, entities.first().copied(), TWICE));
        }
        types.add_dynamic(codec.info);
        kept.push((id, name, codec, values));
    }
    let batch = types.into_batch(entities.len() as u32);
    for (_, name, codec, values) in kept {
        (codec.read)(values, entities.len(), &batch)
            .map_err(|(place, message)| bad_value(name, Some(entities[place]), &message))?;
    }
    world.spawn_column_batch_at(entities, batch.build().expect("each column has been filled"));
    Ok(())
}
