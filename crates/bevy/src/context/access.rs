//! What plain and saved bodies both do to Bevy's messages, states, components and assets.

use super::world::missing_component;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_state::state::{FreelyMutableState, NextState, State, StateTransitionEvent, States};
use skipbeat::Error;
use std::any::type_name;

/// One check of a wait: `None` while it goes on.
pub(crate) type Checked<T = ()> = Result<Option<T>, Error>;

/// Turns Bevy's error into a coroutine's, which `?` cannot do: `spawn_boss(world).map_err(from_bevy)?`.
///
/// It is for saved bodies. A plain one can return Bevy's `Result`, through
/// [`Coroutine::try_new`](crate::Coroutine::try_new).
pub fn from_bevy(error: BevyError) -> Error {
    Error::new(error.to_string().trim_end())
}

pub(crate) fn messages<M: Message>(world: &World) -> Result<&Messages<M>, Error> {
    world.get_resource().ok_or_else(no_messages::<M>)
}

pub(crate) fn find_message<M: Message + Clone>(
    world: &World,
    cursor: &mut MessageCursor<M>,
    mut wanted: impl FnMut(&M) -> bool,
) -> Checked<M> {
    Ok(cursor.read(messages(world)?).find(|message| wanted(message)).cloned())
}

pub(crate) fn write_message<M: Message>(world: &mut World, message: M) -> Result<(), Error> {
    world.get_resource_mut::<Messages<M>>().ok_or_else(no_messages::<M>)?.write(message);
    Ok(())
}

pub(crate) fn check_state<S: States>(world: &World, state: &S) -> Checked {
    match world.get_resource::<State<S>>() {
        Some(current) => Ok((current == state).then_some(())),
        None if world.contains_resource::<Messages<StateTransitionEvent<S>>>() => Ok(None),
        None => Err(no_states::<S>()),
    }
}

pub(crate) fn set_state<S: FreelyMutableState>(world: &mut World, state: S) -> Result<(), Error> {
    world.get_resource_mut::<NextState<S>>().ok_or_else(no_states::<S>)?.as_mut().set(state);
    Ok(())
}

pub(crate) fn check_component<T: Component>(world: &World, entity: Entity, holds: impl FnOnce(&T) -> bool) -> Checked {
    let missing = || missing_component(entity, world.get_entity(entity).is_ok(), type_name::<T>());
    Ok(holds(world.get(entity).ok_or_else(missing)?).then_some(()))
}

#[cfg(feature = "asset")]
pub(crate) fn check_asset<A: bevy_asset::Asset>(world: &World, id: bevy_asset::AssetId<A>) -> Checked {
    use bevy_asset::{AssetServer, Assets, LoadState, RecursiveDependencyLoadState};

    match world.get_resource::<AssetServer>().and_then(|server| server.get_load_states(id)) {
        Some((LoadState::Failed(error), ..) | (.., RecursiveDependencyLoadState::Failed(error))) => {
            Err(Error::new(error))
        }
        Some((own, _, dependencies)) => Ok((own.is_loaded() && dependencies.is_loaded()).then_some(())),
        // The game made it, not the server.
        None if world.get_resource::<Assets<A>>().is_some_and(|assets| assets.contains(id)) => Ok(Some(())),
        None => Err(Error::new(format!("the asset {id} does not exist, and no `AssetServer` is loading it"))),
    }
}

fn no_messages<M>() -> Error {
    Error::new(format!("the app has no `{}` messages: call `App::add_message`", type_name::<M>()))
}

fn no_states<S>() -> Error {
    Error::new(format!("the app has no `{}` states: call `App::init_state`", type_name::<S>()))
}
