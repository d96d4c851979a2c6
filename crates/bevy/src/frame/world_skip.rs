//! Runs the virtual frames of a world skip: the app's own schedules, with no sub-app, so nothing is drawn.

use super::renderer::MeshLists;
use crate::runner::Runner;
use bevy_app::{AppExit, MainScheduleOrder, PreUpdate};
use bevy_ecs::component::Mutable;
use bevy_ecs::message::{MessageRegistry, ShouldUpdateMessages};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_input::ButtonInput;
use bevy_input::gamepad::Gamepad;
use bevy_input::keyboard::{Key, KeyCode};
use bevy_input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButton};
use bevy_input::touch::Touches;
use bevy_platform::time::Instant;
use bevy_time::{Real, Time, TimeReceiver, TimeUpdateStrategy};
use std::mem;
use std::time::Duration;

/// A resource that exists only during the virtual frames of a world skip, which are not drawn.
///
/// Use it to spare work that only shows. To mute sound, ask [`Playback`](crate::Playback).
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, skipbeat_bevy::prelude::*};
/// # fn draw_minimap() {}
/// App::new().add_systems(Update, draw_minimap.run_if(not(resource_exists::<Unseen>)));
/// ```
#[derive(Resource, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Unseen;

/// Runs after all the schedules of a real frame.
pub(crate) fn run_ahead(world: &mut World) {
    if let Some(first) = next_frame(world) {
        let is_timed = matches!(world.resource(), TimeUpdateStrategy::Automatic);
        let mut slice = is_timed.then(|| Slice::new(world.non_send::<Runner>().skip_slice));
        let mut must_release = is_pointer_down(world);
        let aside = Aside::take(world);
        let mut next = Some(first);
        while let Some(length) = next {
            let is_last = slice.as_mut().is_some_and(Slice::ends_with_next_frame);
            world.resource_mut::<MeshLists>().is_slice_ending = is_last;
            run_frame(world, length, mem::take(&mut must_release));
            next = if is_last { None } else { next_frame(world) };
        }
        aside.put_back(world);
    }
    if is_exiting(world) {
        Runner::shutdown(world);
    }
}

/// The time on the wall clock that virtual frames may take before a frame is drawn.
struct Slice {
    limit: Duration,
    start: Instant,
    /// What had been spent before the last frame.
    spent: Duration,
}

impl Slice {
    fn new(limit: Duration) -> Self {
        Self { limit, start: Instant::now(), spent: Duration::ZERO }
    }

    /// The renderer needs to know beforehand, so this takes the next frame to cost what the last one did.
    fn ends_with_next_frame(&mut self) -> bool {
        let before = mem::replace(&mut self.spent, self.start.elapsed());
        self.spent + (self.spent - before) >= self.limit
    }
}

fn is_pointer_down(world: &World) -> bool {
    world.get_resource::<ButtonInput<MouseButton>>().is_some_and(|buttons| buttons.pressed(MouseButton::Left))
        || world.get_resource::<Touches>().is_some_and(|touches| touches.iter().next().is_some())
}

fn is_exiting(world: &World) -> bool {
    world.get_resource::<Messages<AppExit>>().is_some_and(|exits| !exits.is_empty())
}

fn next_frame(world: &mut World) -> Option<Duration> {
    if is_exiting(world) { None } else { world.non_send_mut::<Runner>().scheduler_mut().next_virtual_frame() }
}

fn run_frame(world: &mut World, length: Duration, must_release: bool) {
    world.insert_resource(TimeUpdateStrategy::ManualDuration(length));
    // No message is dropped before the next real frame: the renderer must still learn of new assets, and the input
    // systems of what a gamepad did.
    if let Some(mut registry) = world.get_resource_mut::<MessageRegistry>() {
        registry.should_update = ShouldUpdateMessages::Waiting;
    }
    world.resource_scope(|world, order: Mut<'_, MainScheduleOrder>| {
        for &label in &order.labels {
            if must_release && label == PreUpdate.intern() {
                with_mouse_released(world, |world| world.run_schedule(label));
            } else {
                _ = world.try_run_schedule(label);
            }
        }
    });
}

/// A button of Bevy's UI stays `Interaction::Pressed` until `PreUpdate` sees a release.
fn with_mouse_released(world: &mut World, run: impl FnOnce(&mut World)) {
    let mut released = ButtonInput::default();
    released.press(MouseButton::Left);
    released.clear();
    released.release(MouseButton::Left);
    world.insert_resource(released);
    run(world);
    world.insert_resource(ButtonInput::<MouseButton>::default());
}

type PutBack = Box<dyn FnOnce(&mut World)>;

/// What belongs to real frames alone: the wall clock, and what the player is doing.
#[derive(Default)]
struct Aside(Vec<PutBack>);

impl Aside {
    fn take(world: &mut World) -> Self {
        let mut aside = Self::default();
        aside.blank::<ButtonInput<KeyCode>>(world);
        aside.blank::<ButtonInput<Key>>(world);
        aside.blank::<ButtonInput<MouseButton>>(world);
        aside.blank::<AccumulatedMouseMotion>(world);
        aside.blank::<AccumulatedMouseScroll>(world);
        aside.blank::<Touches>(world);
        aside.blank_gamepads(world);
        aside.blank::<TimeUpdateStrategy>(world);
        // Bevy would warn in every frame that the renderer has sent no time.
        if let Some(receiver) = world.remove_resource::<TimeReceiver>() {
            aside.later(|world| world.insert_resource(receiver));
        }
        // Real time goes ahead too, but its next delta is measured from the last real frame.
        let wall = *world.resource::<Time<Real>>().context();
        aside.later(move |world| *world.resource_mut::<Time<Real>>().context_mut() = wall);
        if let Some(mode) = world.get_resource::<MessageRegistry>().map(|registry| registry.should_update) {
            aside.later(move |world| world.resource_mut::<MessageRegistry>().should_update = mode);
        }
        world.insert_resource(Unseen);
        aside.later(|world| _ = world.remove_resource::<Unseen>());
        aside
    }

    fn later(&mut self, put_back: impl FnOnce(&mut World) + 'static) {
        self.0.push(Box::new(put_back));
    }

    fn blank<R: Resource<Mutability = Mutable> + Default>(&mut self, world: &mut World) {
        if let Some(real) = world.get_resource_mut::<R>().map(|mut real| mem::take(&mut *real)) {
            self.later(|world| world.insert_resource(real));
        }
    }

    fn blank_gamepads(&mut self, world: &mut World) {
        for (entity, mut pad) in world.query::<(Entity, &mut Gamepad)>().iter_mut(world) {
            let real = (mem::take(pad.digital_mut()), mem::take(pad.analog_mut()));
            self.later(move |world| {
                if let Some(mut pad) = world.get_mut::<Gamepad>(entity) {
                    (*pad.digital_mut(), *pad.analog_mut()) = real;
                }
            });
        }
    }

    fn put_back(self, world: &mut World) {
        self.0.into_iter().for_each(|put_back| put_back(world));
    }
}
