//! Keeps the renderer from missing what a world skip does to meshes and materials.
//!
//! In each `PostUpdate`, Bevy empties and refills a list of the entities whose mesh or material has changed or gone.
//! The renderer reads it once for each drawn frame, so it would see only what the last virtual frame did. Here the
//! systems that fill those lists run at most once between two pictures. They then find every change since their last
//! run, by Bevy's own change detection.
//!
//! They are found by name, since each type of material has its own and this crate depends on none of the renderer.

use bevy_app::PostUpdate;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ConditionWithAccess;

/// In the name of each such system: for meshes and for wireframes, in 2D and in 3D.
const NAME: &str = "entities_needing_specialization";

/// Chooses the frame in which the lists are filled: if it can be foreseen, the last before the picture.
#[derive(Resource)]
pub(crate) struct MeshLists {
    /// Whether they are filled in this frame.
    is_due: bool,
    /// Whether they have been filled for the next picture.
    are_filled: bool,
    /// Whether the slice of the skip ends with this virtual frame.
    pub(super) is_slice_ending: bool,
}

impl Default for MeshLists {
    fn default() -> Self {
        Self { is_due: true, are_filled: false, is_slice_ending: false }
    }
}

impl MeshLists {
    /// Call it in each frame, before `PostUpdate`.
    pub(crate) fn plan_frame(&mut self, is_unseen: bool, is_skipping: bool) {
        if is_unseen {
            self.is_due = !self.are_filled && (self.is_slice_ending || !is_skipping);
            self.are_filled |= self.is_due;
        } else {
            // What the last picture missed cannot wait for another: Bevy forgets a removal after two.
            let is_behind = !self.is_due;
            self.is_due = is_behind || !is_skipping;
            self.are_filled = self.is_due;
        }
    }
}

/// Runs at startup, when every plugin has added its systems and `PostUpdate` has yet to be built.
pub(crate) fn limit_mesh_lists(mut schedules: ResMut<Schedules>) {
    let Some(schedule) = schedules.get_mut(PostUpdate) else { return };
    let systems = &mut schedule.graph_mut().systems;
    let fillers = systems.iter().filter(|(_, system, _)| system.name().contains(NAME));
    for key in fillers.map(|(key, ..)| key).collect::<Vec<_>>() {
        let is_due = IntoSystem::into_system(|lists: Res<MeshLists>| lists.is_due);
        let conditions = systems.get_conditions_mut(key).expect("every system has a list of conditions");
        conditions.push(ConditionWithAccess::new(Box::new(is_due)));
    }
}
