//! An entity as saved data.

use bevy_ecs::entity::{Entity, EntityMapper, MapEntities};
#[cfg(feature = "reflect")]
use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use skipbeat_save::adapter::Id;

/// An entity in a saved body's argument, state or results. A load maps it to the entity that has taken its place.
///
/// A bare `Entity`, which is serde data under Bevy's feature `serialize`, would keep its old id.
///
/// In a component or a resource, mark it `#[entities]`, and Bevy maps it as it does an `Entity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(Reflect))]
#[cfg_attr(feature = "reflect", reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize))]
pub struct SavedEntity(pub Entity);

impl MapEntities for SavedEntity {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.0.map_entities(mapper);
    }
}

impl Serialize for SavedEntity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Id(self.0.to_bits()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SavedEntity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Id(bits) = Id::deserialize(deserializer)?;
        Entity::try_from_bits(bits).map(Self).ok_or_else(|| de::Error::custom("not the id of an entity"))
    }
}
