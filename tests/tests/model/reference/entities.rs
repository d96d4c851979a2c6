//! The rules for components. Without entities, nothing here does anything.

use super::state::{Coroutine, Entity, InputInterrupt, Life, Listening, Model};
use super::thread::Place;
use crate::program::{Edit, GROUPS, Name, TaskId};
use crate::trace::Pass;
use std::mem;
use std::rc::Rc;

impl<'p> Model<'p> {
    pub(super) fn edit(&mut self, number: usize, edit: &'p Edit) {
        let mut entity = mem::take(&mut self.world.entities[number]);
        let mut dropped = None;
        match edit {
            Edit::Insert(spawn) => {
                dropped = entity.coroutine.replace(Coroutine { slots: vec![self.make(spawn)], found: None });
            }
            Edit::Attach(spawn) => {
                let slots = &mut entity.coroutine.get_or_insert_default().slots;
                let is_replaced = |&task: &TaskId| spawn.name.is_some() && self.tasks[task].name == spawn.name;
                if let Some(occupant) = slots.iter().position(is_replaced) {
                    self.stop(slots.remove(occupant));
                }
                slots.push(self.make(spawn));
            }
            Edit::Remove => dropped = entity.coroutine.take(),
            Edit::TakeOut => dropped = mem::replace(&mut self.world.taken_out, entity.coroutine.take()),
            Edit::PutBack => dropped = self.world.taken_out.take().and_then(|kept| entity.coroutine.replace(kept)),
            Edit::Despawn | Edit::Respawn => {
                if matches!(edit, Edit::Respawn) {
                    let taken_out = self.world.taken_out.take();
                    self.drop_component(taken_out);
                }
                dropped = entity.coroutine;
                entity = Entity { generation: entity.generation + 1, ..Entity::default() };
            }
            Edit::Inactive(inactive) => entity.inactive = *inactive,
            Edit::Paused(paused) => entity.timing.pauses = u32::from(*paused),
            Edit::TimeScale(scale) => entity.timing.scale = scale.unwrap_or(1.0),
            Edit::InputInterrupt(bindings) => {
                self.world.interrupts_made += 1;
                entity.interrupt =
                    Some(InputInterrupt { serial: self.world.interrupts_made, bindings, listeners: vec![] });
            }
        }
        self.world.entities[number] = entity;
        self.drop_component(dropped);
    }

    pub(super) fn clear_world(&mut self) {
        (0..GROUPS).for_each(|entity| self.edit(entity, &Edit::Despawn));
        let taken_out = self.world.taken_out.take();
        self.drop_component(taken_out);
    }

    pub(super) fn lose_world(&mut self) {
        for entity in &mut self.world.entities {
            self.world.lost.extend(entity.coroutine.take().and_then(|coroutine| Some(coroutine.found?.0)));
        }
        self.clear_world();
    }

    pub(super) fn exists(&self, (number, generation): Life) -> bool {
        self.world.entities[number].generation == generation
    }

    fn drop_component(&mut self, component: Option<Coroutine>) {
        let Coroutine { slots, found } = component.unwrap_or_default();
        slots.into_iter().for_each(|task| self.stop(task));
        found.into_iter().for_each(|(owner, _)| self.drop_owner(owner));
    }

    /// Stops the components that are missing, moved or deactivated, and starts the new coroutines.
    pub(super) fn find_components(&mut self) {
        mem::take(&mut self.world.lost).into_iter().for_each(|owner| self.drop_owner(owner));
        let (mut world, mut arrivals) = (mem::take(&mut self.world), Vec::new());
        if let Some((owner, _)) = world.taken_out.as_mut().and_then(|coroutine| coroutine.found.take()) {
            self.drop_owner(owner);
        }
        for (number, entity) in world.entities.iter_mut().enumerate() {
            let (Some(coroutine), here) = (&mut entity.coroutine, (number, entity.generation)) else { continue };
            if let Some((owner, _)) = coroutine.found.take_if(|(_, place)| entity.inactive || *place != here) {
                self.drop_owner(owner);
            }
            if !entity.inactive {
                let (owner, _) = *coroutine.found.get_or_insert_with(|| (self.new_owner(), here));
                let is_new = |&&task: &&TaskId| self.tasks[task].owner.is_none() && self.is_running(task);
                arrivals.extend(coroutine.slots.iter().filter(is_new).map(|&task| (task, owner, here)));
            }
        }
        self.world = world;
        self.read_timing_components();
        arrivals.sort_unstable();
        for (task, owner, entity) in arrivals {
            self.tasks[task].entity = Some(entity);
            self.start(task, Some(owner));
        }
    }

    pub(super) fn read_timing_components(&mut self) {
        for entity in &self.world.entities {
            if let Some(Coroutine { found: Some((owner, _)), .. }) = entity.coroutine {
                self.owners[owner].setting = entity.timing;
            }
        }
    }

    fn targets(&self, entity: &Entity<'p>, slot: Option<Name>) -> Vec<TaskId> {
        let slots = entity.coroutine.iter().flat_map(|coroutine| &coroutine.slots).copied();
        slots.filter(|task| self.alive.contains(task) && (slot.is_none() || self.tasks[*task].name == slot)).collect()
    }

    pub(super) fn listen_for_input_interrupts(&mut self) {
        let mut world = mem::take(&mut self.world);
        for entity in &mut world.entities {
            let Some(mut interrupt) = entity.interrupt.take() else { continue };
            let mut earlier = mem::take(&mut interrupt.listeners).into_iter();
            for binding in interrupt.bindings {
                let targets = self.targets(entity, binding.slot);
                // It is the same listener for as long as it has one of the same targets.
                let goes_on = |(_, old): &Listening| {
                    targets.iter().all(|it| old.borrow().contains(it)) || old.borrow().contains(&targets[0])
                };
                let (listener, place) = earlier.next().filter(goes_on).unwrap_or_else(|| {
                    let place = Rc::default();
                    (self.input.listen(binding.keys, Place::Component(Rc::clone(&place))), place)
                });
                place.replace(targets);
                interrupt.listeners.push((listener, place));
            }
            entity.interrupt = Some(interrupt);
        }
        self.world = world;
    }

    pub(super) fn fire_input_interrupts(&mut self) {
        if self.world_skip.unseen {
            return;
        }
        let (mut presses, mut meets_a_moved_component) = (Vec::new(), false);
        for (number, entity) in self.world.entities.iter().enumerate() {
            let Some(interrupt) = &entity.interrupt else { continue };
            let found = entity.coroutine.as_ref().and_then(|coroutine| coroutine.found);
            let moved = found.is_some_and(|(_, place)| place != (number, entity.generation));
            for (binding, (listener, _)) in interrupt.bindings.iter().zip(&interrupt.listeners) {
                let mut targets = self.targets(entity, binding.slot);
                targets.retain(|&task| self.takes_presses(task));
                meets_a_moved_component |= moved && listener.press.get().is_some();
                if listener.press.take().is_some() && !entity.inactive && !targets.is_empty() {
                    presses.push((interrupt.serial, binding, targets));
                }
            }
        }
        // The rules do not say which entity's pause such a component has until it is stopped.
        if meets_a_moved_component {
            self.stop_comparing();
        }
        presses.sort_by_key(|(serial, ..)| *serial);
        for (_, binding, targets) in presses {
            let Some(skip) = binding.skip else {
                self.interrupt_together(targets, binding.handler.as_deref().unwrap_or_default());
                continue;
            };
            targets.into_iter().for_each(|task| self.ask_to_skip(task, skip, None));
            if let Some(handler) = &binding.handler {
                // It runs as a coroutine that the host starts, so the skip has been asked for where the scene stood.
                self.settle();
                self.review_scene();
                self.sweep = Some(Pass::Between);
                self.run_contained(handler, None);
                self.settle();
                self.resume_the_ready(Pass::Between);
            }
        }
    }
}
