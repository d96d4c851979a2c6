//! Saving a world's components.

use super::handlers::Handlers;
use super::layout::{KeptHandler, Layout, SavedInterrupt, SavedRule, SavedSlot};
use super::store::SaveStore;
use crate::components::{Handler, Rule, Timing};
use crate::lock::lock;
use crate::runner::Runner;
use crate::systems::{KeptPress, Scan};
use skipbeat::adapter::saving;
use skipbeat_save::adapter::Draft;
use skipbeat_save::{LeftOutKind, Save, SaveError};

/// # Saving
impl<C: SaveStore> Runner<C> {
    /// Saves the clocks, every saved coroutine, and this crate's components. It [flushes](Self::flush) first, so store
    /// the world after it.
    ///
    /// # Errors
    /// Between the passes of a frame, past the limits, or if a body that has yet to run is not registered.
    pub fn save(&mut self, world: &mut C) -> Result<Save, SaveError> {
        let mut draft = Draft::new(self.scheduler_mut(), world)?;
        let handlers = saving::extension_of::<Handlers<C>, C>(&self.scheduler);
        let mut applied = Vec::new();
        let mut layout = Layout {
            slots: slots(world, &mut draft, &mut applied),
            applied,
            interrupts: interrupts(world, &handlers, &mut draft),
            kept: self.kept_handlers(&handlers, &mut draft),
            controls: Vec::new(),
            free_list: world.free_list(),
        };
        world.each_controlled(|entity, controls| layout.controls.push((C::bits(entity), controls)));
        layout.controls.sort_unstable_by_key(|(entity, _)| *entity);

        draft.check_owners(|bits| saving::co::<C>().with(|world| world.has_entity(bits)));
        let owner = || saving::co::<C>().owner().map(C::bits);
        draft.finish(self.scheduler_mut(), world, owner, Some(&layout.to_bytes()))
    }

    fn kept_handlers(&self, handlers: &Handlers<C>, draft: &mut Draft) -> Vec<KeptHandler> {
        let mut kept = Vec::new();
        for KeptPress { entity, targets, handler } in self.interrupts.presses.kept.pending(&self.scheduler) {
            let name = handler.map(|handler| handlers.name_of(&handler));
            // The scheduler's save lists one that has no name.
            if name != Some(None) {
                let targets = targets.iter().filter_map(|target| draft.keep_handler(target)).collect();
                kept.extend(name.flatten().map(|handler| KeptHandler { entity: C::bits(entity), targets, handler }));
            }
        }
        kept
    }
}

/// The order of a query depends on the world's history, which a save must not.
fn slots<C: SaveStore>(world: &mut C, draft: &mut Draft, applied: &mut Vec<(u64, bool, f32)>) -> Vec<SavedSlot> {
    let (mut slots, mut unstarted, mut plain) = (Vec::new(), Vec::new(), Vec::new());
    world.each_coroutine(Scan::All, |entity, coroutine, _| {
        let timing = coroutine.each_slot(|slot| {
            let id = match (&slot.saved, slot.serial()) {
                (Some(saved), None) => draft.add(saved, true),
                (Some(saved), Some(serial)) => {
                    unstarted.push((serial, slots.len(), saved.clone()));
                    0
                }
                // The scheduler lists those that it has.
                (None, serial) => {
                    return plain.extend(serial.map(|serial| (serial, entity, slot.name.clone(), slot.handle.clone())));
                }
            };
            let (entity, name) = (C::bits(entity), slot.name.clone());
            slots.push(SavedSlot { entity, id, name, unpausable: slot.unpausable, unstarted: None });
        });
        applied.extend((timing != Timing::default()).then(|| (C::bits(entity), timing.is_paused(), timing.scale())));
    });
    if let Some((entity, loose)) = world.loose_coroutines() {
        for coroutine in loose.unstarted() {
            coroutine.each_slot(|slot| plain.extend(slot.serial().map(|at| (at, entity, None, slot.handle.clone()))));
        }
    }
    applied.sort_unstable_by_key(|(entity, ..)| *entity);
    plain.sort_unstable_by_key(|(serial, ..)| *serial);
    for (_, entity, name, handle) in plain {
        let site = saving::origin(&handle).started_at;
        draft.leave_out(LeftOutKind::Plain, name.map(String::from), Some(format!("{entity:?}")), site);
    }
    unstarted.sort_unstable_by_key(|(serial, ..)| *serial);
    for (place, (_, index, saved)) in (0..).zip(unstarted) {
        (slots[index].id, slots[index].unstarted) = (draft.add(&saved, false), Some(place));
    }
    slots.sort_by_key(|slot| slot.entity);
    slots
}

fn interrupts<C: SaveStore>(world: &mut C, handlers: &Handlers<C>, draft: &mut Draft) -> Vec<SavedInterrupt> {
    let mut all = Vec::new();
    world.each_interrupt(Scan::All, |entity, interrupt| {
        let rules = lock(&interrupt.rules);
        let saved = rules.list.iter().map(|rule| rule_of(rule, handlers).map_err(|handler| handler.given().at));
        all.push((rules.serial, entity, saved.collect()));
    });
    all.sort_unstable_by_key(|(serial, ..)| *serial);
    let keep = |(_, entity, rules): (u64, C::Entity, Result<_, _>)| {
        let leave_out = |site| draft.leave_out(LeftOutKind::Handler, None, Some(format!("{entity:?}")), site);
        Some(SavedInterrupt { entity: C::bits(entity), rules: rules.map_err(leave_out).ok()? })
    };
    all.into_iter().filter_map(keep).collect()
}

/// The error is a handler that has no name.
fn rule_of<'a, C: SaveStore>(rule: &'a Rule<C>, handlers: &Handlers<C>) -> Result<SavedRule, &'a Handler<C>> {
    Ok(SavedRule {
        binding: rule.binding.clone(),
        slot: rule.slot.clone(),
        action: rule.action,
        handler: rule.handler.as_ref().map(|handler| handlers.name_of(handler).ok_or(handler)).transpose()?,
        listener: rule.listener_state(),
    })
}
