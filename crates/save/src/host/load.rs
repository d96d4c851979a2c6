//! Loading: all that can fail is done beside the running game, and only then does the save take its place.
//!
//! From then on, the only code of the game's that runs is destructors, the closures of subscriptions and tweens, and
//! the map of ids. A panic in any of them is contained.

use super::arrivals::{Arrivals, Arrived, Enqueued, Findings};
use super::kept_handles::KeptHandles;
use super::options::LoadOptions;
use super::record::Contents;
use super::{draft, restore};
use crate::book::link::Link;
use crate::book::members::Members;
use crate::book::references;
use crate::book::registry::Registry;
use crate::format::depth::numbers;
use crate::format::entry::Tag;
use crate::format::error::SaveError;
use crate::format::file::{LeftOutKind, Save};
use crate::format::line::Line;
use crate::format::report::{Loaded, Lost, LostKind};
use crate::journal::current;
use crate::journal::log::Arm;
use crate::journal::track::HeldState;
use crate::replay::outcome::Report;
use crate::run::root;
use skipbeat::adapter::{OwnerRef, saving};
use skipbeat::{Handle, Scheduler, Status};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Arc;
use std::{fmt, mem};

/// Does all of a load that can fail. `owner` gives the owner for the number that a coroutine was saved with.
///
/// # Errors
/// As for [`Saving::load`](crate::Saving::load), or those of `owner`.
pub fn stage<'a, C: 'static>(
    scheduler: &'a mut Scheduler<C>,
    context: &'a mut C,
    save: &'a Save,
    options: &LoadOptions,
    mut owner: impl FnMut(&mut C, Option<u64>) -> Result<Option<OwnerRef>, SaveError>,
) -> Result<Staged<'a, C>, SaveError> {
    if !saving::is_between_frames(scheduler) {
        return Err(SaveError::MidFrame);
    }
    let mut contents = Contents::read(save, &saving::extension_of::<Registry, C>(scheduler))?;
    let handles = KeptHandles::find(&contents, &saving::extension_of::<Members, C>(scheduler))?;
    let (links, records) = (Rc::clone(&handles.links), mem::take(&mut contents.records));
    let (old, arrivals) = (saving::coroutines(scheduler), Arrivals::new(handles, options));
    let (arms, held, components) = Default::default();
    let mut staged = Staged { scheduler, context, contents, arrivals, old, arms, held, components };
    let prepare = || {
        for record in records {
            staged.arrivals.add((staged.scheduler, staged.context), record, &mut owner)?;
        }
        (0..staged.arrivals.enqueued.len()).try_for_each(|index| staged.replay(index))
    };
    numbers::watching(options.see_number.clone(), || references::among(&links, prepare))?;
    staged.arrivals.findings.leftovers.scoped.iter_mut().for_each(|entity| *entity = options.map(*entity));
    Ok(staged)
}

/// A load that can no longer fail, and that has changed nothing yet. Dropping it calls it off.
#[must_use = "nothing is loaded until you call `commit`"]
pub struct Staged<'a, C: 'static> {
    scheduler: &'a mut Scheduler<C>,
    context: &'a mut C,
    contents: Contents<'a>,
    arrivals: Arrivals<'a, C>,
    /// The coroutines that were there before.
    old: Vec<Handle>,
    /// What the replays have left to do. Each arm has the place of its coroutine among the enqueued.
    arms: Vec<(Arm, usize)>,
    held: Vec<Arc<dyn HeldState>>,
    components: Vec<Arc<Link>>,
}

impl<C: 'static> Staged<'_, C> {
    fn replay(&mut self, index: usize) -> Result<(), SaveError> {
        let Enqueued { handle, body, entity, past: Some(past), plan, .. } = &mut self.arrivals.enqueued[index] else {
            return Ok(());
        };
        let (past, plan, tape) = (Rc::clone(past), mem::take(plan), Rc::clone(&self.arrivals.tape));
        let (body, entity, mut findings) = (body.to_owned(), *entity, mem::take(&mut self.arrivals.findings));
        let visited = root::visit((self.scheduler, self.context), handle, false, move |root, cx| {
            let replayed = restore::replay(root, (&past, plan), &tape, cx);
            let replayed = replayed.map_err(|difference| SaveError::Mismatch(difference.to_mismatch(&past, &body)))?;
            let Findings { loaded, leftovers } = &mut findings;
            root.journal().attempt().report(&mut Report { body: &body, entity, loaded, leftovers });
            Ok((replayed, findings))
        });
        let (mut replayed, findings) = visited.unwrap_or(Err(SaveError::Damaged))?;
        self.arrivals.findings = findings;
        self.arms.extend(replayed.arms.into_iter().map(|arm| (arm, index)));
        self.held.append(&mut replayed.held);
        self.components.append(&mut replayed.components);
        Ok(())
    }

    /// The bits of the scoped entities whose guards the load has dropped. The adapter despawns them in the next frame.
    pub fn leftover_entities(&self) -> &[u64] {
        &self.arrivals.findings.leftovers.scoped
    }

    /// Puts the save in the place of the running game. `install` is called once the old saved coroutines are gone, to
    /// put the new ones in their components.
    pub fn commit(mut self, install: impl FnOnce(&mut Scheduler<C>, &mut C, &mut Arrived<C>)) -> Loaded {
        let members = saving::extension_of::<Members, C>(self.scheduler);
        let (saved, plain): (Vec<_>, Vec<_>) =
            mem::take(&mut self.old).into_iter().partition(|handle| members.find(handle, |_| ()).is_some());
        self.forget_saved(&saved);
        install(self.scheduler, self.context, &mut self.arrivals.arrived);
        self.forget_stopped(&plain, &members);

        let Self { scheduler, contents, arrivals, components, .. } = &mut self;
        arrivals.handles.commit(&members, contents, mem::take(components));
        arrivals.tape.play(contents.tape, || saving::carry(scheduler, &*arrivals.tape));
        references::among(&Rc::clone(&arrivals.handles.links), || self.restore());
        self.relate(&members);
        (self.arrivals.enqueued, self.arrivals.replaced) = (Vec::new(), Vec::new());
        mem::take(&mut self.arrivals.findings.loaded)
    }

    fn forget_saved(&mut self, saved: &[Handle]) {
        let replaced = self.arrivals.replaced.iter().filter_map(|(.., state)| state.handle.clone());
        let known = replaced.chain(self.arrivals.handles.undone.iter().map(|(_, link)| link.handle()));
        // The failed ones go first, since a waiter may hold the last link to one.
        let failed: Vec<_> = known.filter(|handle| handle.status() == Status::Failed).collect();
        current::discard(|| failed.iter().chain(saved).for_each(|handle| saving::forget(self.scheduler, handle)));
    }

    /// Forgets the plain coroutines that have been stopped, and those that `unsaved` code had not started for good by the save.
    fn forget_stopped(&mut self, plain: &[Handle], members: &Members) {
        for child in members.plain_children.borrow().iter() {
            let is_in_save = child.key().is_some_and(|key| self.contents.plain_children.contains(&key));
            if !is_in_save && !saving::is_detached(&child.handle) {
                child.handle.stop();
            }
        }
        // Forgetting one that was stopped stops those that it had started, and those come later.
        for handle in plain.iter().filter(|handle| !handle.is_running()) {
            self.arrivals.findings.loaded.forgotten.push(draft::describe(LeftOutKind::Plain, handle, None).0);
            current::discard(|| saving::forget(self.scheduler, handle));
        }
    }

    fn restore(&mut self) {
        let Self { scheduler, context, arrivals, .. } = self;
        for Enqueued { handle, tape, .. } in &arrivals.enqueued {
            arrivals.tape.play(tape, || saving::carry_coroutine(scheduler, handle, &*arrivals.tape));
        }
        // Cleanups that fall due together run newest first, whichever coroutines they are of.
        self.arms.sort_by_key(|(arm, _)| arm.serial);
        for (Arm { tag, site, run, .. }, index) in self.arms.drain(..) {
            let Enqueued { handle, body, .. } = &arrivals.enqueued[index];
            let arm =
                |_: &mut root::Root, _: &mut std::task::Context<'_>| panic::catch_unwind(AssertUnwindSafe(run)).is_ok();
            if root::visit((scheduler, context), handle, false, arm) == Some(false) {
                let kind = if tag == Tag::Receiver { LostKind::Subscription } else { LostKind::Cleanup };
                arrivals.findings.loaded.lost.push(Lost {
                    kind,
                    body: (*body).to_owned(),
                    at: Some(Line::of(site).to_text()),
                });
            }
        }
        for &Enqueued { ref handle, ref past, has_changed_text, .. } in &arrivals.enqueued {
            if past.is_none() {
                saving::resume_later(scheduler, handle);
                continue;
            }
            let (tape, links) = (Rc::clone(&arrivals.tape), Rc::clone(&arrivals.handles.links));
            root::visit((scheduler, context), handle, true, move |root, cx| {
                restore::restore_waits(root, (&tape, &links), has_changed_text, cx);
            });
        }
        self.held.drain(..).for_each(|held| held.resume());
        for (handle, is_unreported) in arrivals.ended.drain(..) {
            saving::settle(&handle);
            if is_unreported {
                saving::hold_error(scheduler, &handle);
            }
        }
    }

    /// Gives the plain coroutines that go on to their loaded starters, and stops the coroutines that are left over.
    fn relate(&mut self, members: &Members) {
        for child in members.plain_children.borrow().iter() {
            child
                .starter
                .upgrade()
                .iter()
                .for_each(|starter| saving::set_starter(self.scheduler, &child.handle, &starter.handle()));
        }
        let leftover = self.arrivals.findings.leftovers.children.iter();
        leftover.filter_map(|id| self.arrivals.handles.links.get(id)).for_each(|child| child.handle().stop());
    }
}

impl<C: 'static> Drop for Staged<'_, C> {
    fn drop(&mut self) {
        current::discard(|| {
            self.arrivals.enqueued.iter().for_each(|enqueued| saving::forget(self.scheduler, &enqueued.handle));
            (self.arms, self.held) = (Vec::new(), Vec::new());
        });
        for (link, id, state) in self.arrivals.replaced.drain(..) {
            link.set_id(id);
            let _staged = mem::replace(&mut *link.state(), state);
        }
    }
}

impl<C> fmt::Debug for Staged<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Staged").field("loaded", &self.arrivals.findings.loaded).finish_non_exhaustive()
    }
}
