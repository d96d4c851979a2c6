//! What bodies, cleanups and handlers are lent.

use hecs::{Component, DynamicBundle, Entity, QueryOneError, World};
use skipbeat::Error;
use skipbeat_ecs::{Lends, LendsResource, Mark, Marks, Spawns};
use skipbeat_input::Input;
use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::fmt;
use std::ops::{Deref, DerefMut};

/// The `world` that bodies, cleanups and handlers are lent: it derefs to the [`World`], and also holds the input and
/// the game's resources.
pub struct Context {
    pub(crate) world: World,
    pub(crate) input: Input,
    pub(crate) resources: Resources,
    marks: Marks<Entity>,
}

impl Context {
    pub(crate) fn empty() -> Self {
        Self { world: World::new(), input: Input::new(), resources: Resources::default(), marks: Marks::default() }
    }

    /// One entity's component.
    ///
    /// # Errors
    /// If the entity is gone or has no `T`. The message names both.
    #[inline]
    pub fn component<T: Component>(&mut self, entity: Entity) -> Result<&mut T, Error> {
        #[cold]
        fn missing(error: &QueryOneError, entity: Entity, component: &str) -> Error {
            Error::new(match error {
                QueryOneError::NoSuchEntity => format!("entity {entity:?} is gone, and its `{component}` with it"),
                QueryOneError::Unsatisfied => format!("entity {entity:?} has no `{component}` component"),
            })
        }
        self.world.query_one_mut::<&mut T>(entity).map_err(|error| missing(&error, entity, type_name::<T>()))
    }

    /// A resource that was given to [`Runner::insert_resource`](crate::Runner::insert_resource).
    ///
    /// # Errors
    /// If the runner has no `T`.
    pub fn resource<T: Any>(&mut self) -> Result<&mut T, Error> {
        self.world_and_resource().map(|(_, resource)| resource)
    }

    /// The world and a [resource](Self::resource), borrowed together.
    ///
    /// # Errors
    /// If the runner has no `T`.
    pub fn world_and_resource<T: Any>(&mut self) -> Result<(&mut World, &mut T), Error> {
        let missing = || format!("no `{}` resource: give one to `Runner::insert_resource`", type_name::<T>());
        Ok((&mut self.world, self.resources.get_mut().ok_or_else(|| Error::new(missing()))?))
    }

    /// This frame's input.
    pub fn input(&self) -> &Input {
        &self.input
    }
}

impl skipbeat_ecs::World for Context {
    type Entity = Entity;

    #[inline]
    fn bits(entity: Entity) -> u64 {
        entity.to_bits().get()
    }

    fn has_entity(&self, bits: u64) -> bool {
        Entity::from_bits(bits).is_some_and(|entity| self.world.contains(entity))
    }

    fn despawn_entity(&mut self, entity: Entity) {
        _ = self.world.despawn(entity);
    }

    fn mark(&mut self, entity: Entity) -> Option<&Mark> {
        self.world.query_one_mut::<&Mark>(entity).ok()
    }

    fn set_mark(&mut self, entity: Entity, mark: Option<Mark>) {
        match mark {
            Some(mark) => _ = self.world.insert_one(entity, mark),
            None => _ = self.world.remove_one::<Mark>(entity),
        }
    }

    fn marks(&mut self) -> &mut Marks<Entity> {
        &mut self.marks
    }
}

impl<T: Component> Lends<T> for Context {
    #[inline]
    fn lend(&mut self, entity: Entity) -> Result<&mut T, Error> {
        self.component(entity)
    }
}

impl<T: Any> LendsResource<T> for Context {
    fn lend_resource(&mut self) -> Result<&mut T, Error> {
        self.resource()
    }
}

impl<B: DynamicBundle> Spawns<B> for Context {
    fn spawn_bundle(&mut self, bundle: B) -> Entity {
        self.world.spawn(bundle)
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

impl AsMut<Input> for Context {
    fn as_mut(&mut self) -> &mut Input {
        &mut self.input
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("entities", &self.len()).field("input", &self.input).finish_non_exhaustive()
    }
}

/// At most one value of each type.
#[derive(Default)]
pub(crate) struct Resources(HashMap<TypeId, Box<dyn Any>>);

impl Resources {
    pub(crate) fn insert<T: Any>(&mut self, resource: T) {
        self.0.insert(TypeId::of::<T>(), Box::new(resource));
    }

    pub(crate) fn remove<T: Any>(&mut self) -> Option<T> {
        self.0.remove(&TypeId::of::<T>())?.downcast().ok().map(|resource| *resource)
    }

    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    pub(crate) fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.get_mut(&TypeId::of::<T>())?.downcast_mut()
    }
}

#[cfg(feature = "save")]
impl Resources {
    pub(crate) fn by_type(&self, id: TypeId) -> Option<&dyn Any> {
        self.0.get(&id).map(Box::as_ref)
    }

    /// `resource` must be of that type.
    pub(crate) fn replace(&mut self, id: TypeId, resource: Option<Box<dyn Any>>) -> Option<Box<dyn Any>> {
        match resource {
            Some(resource) => self.0.insert(id, resource),
            None => self.0.remove(&id),
        }
    }
}
