//! The traits through which bodies reach an ECS.

use super::marks::{Mark, Marks};
use skipbeat::Error;
use skipbeat_input::Input;
use std::fmt::Debug;

/// An adapter's context: an ECS world, together with the input.
pub trait World: AsMut<Input> + Sized + 'static {
    /// An entity's id. Reports show it, and [`skipbeat::Co::owner`] gives it.
    type Entity: Copy + Eq + Debug + Send + Sync + 'static;

    /// A number that no other id has. Its low 32 bits must tell apart the entities that are alive together.
    fn bits(entity: Self::Entity) -> u64;

    /// Whether the entity with these [`bits`](Self::bits) is in the world.
    fn has_entity(&self, bits: u64) -> bool;

    /// Despawns `entity`, if it is alive.
    fn despawn_entity(&mut self, entity: Self::Entity);

    /// The marker that [`set_mark`](Self::set_mark) gave `entity`.
    fn mark(&mut self, entity: Self::Entity) -> Option<&Mark>;

    /// Inserts the marker as a component, or removes it. Does nothing if the entity is gone.
    fn set_mark(&mut self, entity: Self::Entity, mark: Option<Mark>);

    /// A field that the context keeps from frame to frame.
    fn marks(&mut self) -> &mut Marks<Self::Entity>;
}

/// A context whose entities can have a component of type `T`.
#[diagnostic::on_unimplemented(message = "`{T}` is not a component of this ECS")]
pub trait Lends<T>: World {
    /// One entity's component.
    ///
    /// # Errors
    /// If the entity is gone or has no `T`. The message names both.
    fn lend(&mut self, entity: Self::Entity) -> Result<&mut T, Error>;
}

/// A context that can have a resource of type `T`.
#[diagnostic::on_unimplemented(message = "`{T}` is not a resource of this ECS")]
pub trait LendsResource<T>: World {
    /// The resource.
    ///
    /// # Errors
    /// If there is none. The message says how to add one.
    fn lend_resource(&mut self) -> Result<&mut T, Error>;

    /// The resource, for an ECS that marks what is lent as changed.
    ///
    /// # Errors
    /// As for [`lend_resource`](Self::lend_resource).
    fn read_resource(&mut self) -> Result<&T, Error> {
        self.lend_resource().map(|resource| &*resource)
    }
}

/// A context that can spawn an entity from a bundle of type `B`.
#[diagnostic::on_unimplemented(message = "`{B}` is not a bundle of components")]
pub trait Spawns<B>: World {
    /// Spawns it now.
    fn spawn_bundle(&mut self, bundle: B) -> Self::Entity;
}
