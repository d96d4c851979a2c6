//! The systems that run the update pass and the end of the frame.

use super::renderer::MeshLists;
use super::world_skip::Unseen;
use crate::context::Input;
use crate::runner::Runner;
use bevy_ecs::prelude::*;
use skipbeat::BeatEvent;
use std::ops::Deref;

/// The message that a beat has begun or ended, for autosaves, backlogs and text that was read. It derefs to
/// [`BeatEvent`]. Each frame's are written at its end, in virtual frames too; a load writes none.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use skipbeat_bevy::{BeatEventKind, BeatMessage};
///
/// #[derive(Resource)]
/// struct Backlog(Vec<String>);
///
/// fn keep_backlog(mut beats: MessageReader<BeatMessage>, mut backlog: ResMut<Backlog>) {
///     let begun = beats.read().filter(|beat| beat.kind == BeatEventKind::Began);
///     backlog.0.extend(begun.map(|beat| beat.name.clone()));
/// }
/// ```
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct BeatMessage(BeatEvent);

impl BeatMessage {
    /// The entity whose coroutine the beat is in, if that has one.
    pub fn entity(&self) -> Option<Entity> {
        self.0.owner()
    }
}

impl Deref for BeatMessage {
    type Target = BeatEvent;

    fn deref(&self) -> &BeatEvent {
        &self.0
    }
}

pub(crate) fn update_pass(world: &mut World) {
    let is_skipping = Runner::lend(world, |runner, context| {
        runner.update_pass(context);
        runner.scheduler().is_skipping_world()
    });
    let is_unseen = world.contains_resource::<Unseen>();
    world.resource_mut::<MeshLists>().plan_frame(is_unseen, is_skipping);
}

pub(crate) fn end_frame(world: &mut World) {
    Runner::lend(world, |runner, context| {
        runner.end_frame(context);
        let beats = runner.scheduler().beat_events();
        if beats.len() > 0 {
            context.write_message_batch(beats.map(BeatMessage));
        }
    });
    world.resource_mut::<Input>().ignores_clicks = false;
}
