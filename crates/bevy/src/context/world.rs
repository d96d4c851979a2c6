//! The context, and how bodies reach Bevy's world through it.

use super::input::Input;
use bevy_ecs::component::Mutable;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use skipbeat::Error;
use skipbeat_ecs::{Lends, LendsResource, Mark, Marks, Spawns};
use std::any::{Any, type_name};
use std::fmt;
use std::ops::{Deref, DerefMut};

/// The `world` that bodies, cleanups and handlers are lent. It derefs to the app's [`World`].
pub struct Context {
    /// An empty world, which changes places with the app's for the length of each pass.
    pub(crate) world: World,
    /// What the runner keeps to find its components.
    pub(crate) queries: Option<Box<dyn Any>>,
    marks: Marks<Entity>,
}

/// Not components, which `retain` and `clear` would remove. Bevy gives no id out twice in one world.
#[derive(Resource, Default)]
struct Marked(EntityHashMap<Mark>);

impl Context {
    pub(crate) fn empty() -> Self {
        Self { world: World::new(), queries: None, marks: Marks::default() }
    }

    /// One entity's component, which counts as changed.
    ///
    /// # Errors
    /// If the entity is gone or has no `T`. The message names both.
    #[inline]
    pub fn component<T: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Result<&mut T, Error> {
        let missing = |is_alive| missing_component(entity, is_alive, type_name::<T>());
        let found = self.world.get_entity_mut(entity).map_err(|_| missing(false))?;
        found.into_mut().map(Mut::into_inner).ok_or_else(|| missing(true))
    }
}

#[cold]
pub(super) fn missing_component(entity: Entity, is_alive: bool, component: &str) -> Error {
    Error::new(match is_alive {
        true => format!("entity {entity} has no `{component}` component"),
        false => format!("entity {entity} is gone, and its `{component}` with it"),
    })
}

impl skipbeat_ecs::World for Context {
    type Entity = Entity;

    #[inline]
    fn bits(entity: Entity) -> u64 {
        entity.to_bits()
    }

    fn has_entity(&self, bits: u64) -> bool {
        Entity::try_from_bits(bits).is_some_and(|entity| self.world.get_entity(entity).is_ok())
    }

    fn despawn_entity(&mut self, entity: Entity) {
        _ = self.world.try_despawn(entity);
    }

    fn mark(&mut self, entity: Entity) -> Option<&Mark> {
        self.world.get_resource::<Marked>()?.0.get(&entity)
    }

    fn set_mark(&mut self, entity: Entity, mark: Option<Mark>) {
        let is_alive = self.world.get_entity(entity).is_ok();
        let Marked(marks) = self.world.get_resource_or_init::<Marked>().into_inner();
        match mark.filter(|_| is_alive) {
            Some(mark) => marks.insert(entity, mark),
            None => marks.remove(&entity),
        };
    }

    fn marks(&mut self) -> &mut Marks<Entity> {
        &mut self.marks
    }
}

impl<T: Component<Mutability = Mutable>> Lends<T> for Context {
    #[inline]
    fn lend(&mut self, entity: Entity) -> Result<&mut T, Error> {
        self.component(entity)
    }
}

impl<T: Resource<Mutability = Mutable>> LendsResource<T> for Context {
    fn lend_resource(&mut self) -> Result<&mut T, Error> {
        self.world.get_resource_mut().map(Mut::into_inner).ok_or_else(missing_resource::<T>)
    }

    fn read_resource(&mut self) -> Result<&T, Error> {
        self.world.get_resource().ok_or_else(missing_resource::<T>)
    }
}

fn missing_resource<T>() -> Error {
    Error::new(format!("no `{}` resource: give one to `App::insert_resource`", type_name::<T>()))
}

impl<B: Bundle> Spawns<B> for Context {
    fn spawn_bundle(&mut self, bundle: B) -> Entity {
        self.world.spawn(bundle).id()
    }
}

impl AsMut<skipbeat_input::Input> for Context {
    fn as_mut(&mut self) -> &mut skipbeat_input::Input {
        self.world.resource_mut::<Input>().into_inner()
    }
}

impl Deref for Context {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Context {
    #[inline]
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(&self.world).finish()
    }
}
