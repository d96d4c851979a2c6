//! The coroutines of a save, from its records to the scheduler, where they stand beside the running ones.

use super::kept_handles::KeptHandles;
use super::options::LoadOptions;
use super::prepared::Prepared;
use super::record::{Record, Started, StartedAt};
use crate::book::link::{FAILED_UNREPORTED, FINISHED_RESULT_LOST, Link, Packed, STATUSES, State};
use crate::book::registry::Registered;
use crate::format::error::{Mismatch, SaveError};
use crate::format::line::Line;
use crate::format::report::{Loaded, Lost, LostKind, Restarted};
use crate::journal::tape::{Direction, TapeBuffer};
use crate::replay::outcome::Leftovers;
use crate::replay::past::Past;
use crate::replay::plan::{Difference, Plan};
use rustc_hash::FxHashMap;
use skipbeat::adapter::{OwnerRef, Task, saving};
use skipbeat::{Error, Handle, Scheduler, Status};
use std::mem;
use std::rc::Rc;
use std::sync::Arc;

/// The coroutines of a save, for an adapter to put in its components.
#[derive(Debug)]
pub struct Arrived<C> {
    coroutines: FxHashMap<u64, Prepared>,
    tasks: FxHashMap<u64, Task<C>>,
}

impl<C> Arrived<C> {
    /// The one to which [`Draft::add`](super::draft::Draft::add) gave `id`, unless it was left out.
    pub fn get(&self, id: u64) -> Option<&Prepared> {
        self.coroutines.get(&id)
    }

    /// Its task, if it had not been enqueued. One that is not taken counts as stopped.
    pub fn take_task(&mut self, id: u64) -> Option<Task<C>> {
        self.tasks.remove(&id)
    }
}

/// A coroutine of the save that is in the scheduler.
pub(super) struct Enqueued<'a> {
    pub(super) handle: Handle,
    pub(super) body: &'a str,
    pub(super) entity: Option<u64>,
    /// The scheduler's tape for it.
    pub(super) tape: &'a [u8],
    /// `None` if it has yet to run.
    pub(super) past: Option<Rc<Past>>,
    pub(super) plan: Plan,
    pub(super) has_changed_text: bool,
}

/// What a load has found so far.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) loaded: Loaded,
    pub(super) leftovers: Leftovers,
}

pub(super) struct Arrivals<'a, C> {
    pub(super) options: LoadOptions,
    pub(super) handles: KeptHandles,
    pub(super) tape: Rc<TapeBuffer>,
    /// Each link, with the id and the state that it had before.
    pub(super) replaced: Vec<(Arc<Link>, u64, State)>,
    pub(super) arrived: Arrived<C>,
    pub(super) enqueued: Vec<Enqueued<'a>>,
    /// With whether its error is yet to be reported.
    pub(super) ended: Vec<(Handle, bool)>,
    pub(super) findings: Findings,
}

impl<'a, C: 'static> Arrivals<'a, C> {
    pub(super) fn new(handles: KeptHandles, options: &LoadOptions) -> Self {
        let links = Rc::clone(&handles.links);
        let handle_of = Box::new(move |id| links.get(&id)?.state().handle.clone());
        Self {
            options: options.clone(),
            handles,
            tape: Rc::new(TapeBuffer::new(Direction::Read { handle_of, map: options.map.clone() })),
            replaced: Vec::new(),
            arrived: Arrived { coroutines: FxHashMap::default(), tasks: FxHashMap::default() },
            enqueued: Vec::new(),
            ended: Vec::new(),
            findings: Findings::default(),
        }
    }

    /// Gives a record's link its state and its handle, which any replay may need. Runs none of its body.
    pub(super) fn add(
        &mut self,
        (scheduler, context): (&mut Scheduler<C>, &mut C),
        mut record: Record<'a>,
        owner_of: impl FnOnce(&mut C, Option<u64>) -> Result<Option<OwnerRef>, SaveError>,
    ) -> Result<(), SaveError> {
        let (link, state) = (Arc::clone(&self.handles.links[&record.id]), self.state_of(&record)?);
        let before = mem::replace(&mut *link.state(), state);
        self.replaced.push((Arc::clone(&link), link.id(), before));
        link.set_id(record.id);
        let coroutine = Prepared::of(link, record.site());
        self.arrived.coroutines.insert(record.id, coroutine.clone());
        if let Some(ending) = record.ending {
            self.ended.push((coroutine.handle(), ending == FAILED_UNREPORTED));
            return Ok(());
        }

        let task = saving::task(record.site(), coroutine.body());
        let (handle, plan) = (task.handle(), self.plan_for(&mut record)?);
        coroutine.bind(handle.clone());
        if let Some(StartedAt::Elsewhere(line)) = &record.started_at {
            saving::set_first_started(&handle, line.to_text());
        }
        let Some(Started { name, unpausable, owner, tape }) = record.started else {
            self.tape.play(record.asked, || saving::carry_task(&handle, &*self.tape));
            self.arrived.tasks.insert(record.id, task);
            return Ok(());
        };
        record.tracks.iter_mut().take(1).for_each(|body| body.waits = record.waits.to_vec());
        let past = (!record.tracks.is_empty()).then(|| Past::new(record.tracks, self.options.map.clone()));
        let past = past.map(|past| past.map(Rc::new).ok_or(SaveError::Damaged)).transpose()?;
        let (body, entity, has_changed_text) =
            (record.body.name, owner.map(|id| self.options.map(id)), record.has_changed_text);
        // The entity of a retired body may have gone with it.
        let owner =
            owner_of(context, owner).or_else(|error| record.body.registered.map_or(Ok(None), |_| Err(error)))?;
        self.enqueued.push(Enqueued { handle, body, entity, tape, past, plan, has_changed_text });

        let mut launch = scheduler.launch(context);
        if let Some(name) = name {
            launch = launch.named(name.to_owned());
        }
        if let Some(owner) = owner {
            launch = launch.owner(owner);
        }
        if unpausable { launch.unpausable() } else { launch }.enqueue(task);
        Ok(())
    }

    /// How to replay one that is running. That of a retired body is not replayed, and is stopped after the load.
    fn plan_for(&mut self, record: &mut Record<'_>) -> Result<Plan, SaveError> {
        let (plan, saved) = (Plan::new(self.options.may_restart), record.body.version);
        let Some(body) = &record.body.registered else {
            self.lose(LostKind::Coroutine, record, None);
            self.findings.leftovers.children.push(record.id);
            for held in mem::take(&mut record.tracks).into_iter().flat_map(|track| track.held) {
                self.findings.leftovers.scoped.extend(held.scoped);
                held.cleanup
                    .filter(|_| held.scoped.is_none())
                    .into_iter()
                    .for_each(|at| self.lose(LostKind::Cleanup, record, Some(at)));
            }
            return Ok(plan);
        };
        if reads_version(body, saved) {
            return Ok(plan);
        }
        let message = format!("it has version {}, and was saved with version {saved}", body.version());
        if !self.options.may_restart {
            return Err(SaveError::Mismatch(mismatch(body, message)));
        }
        if record.tracks.is_empty() {
            let mismatch = mismatch(body, message);
            self.findings.loaded.restarted.push(Restarted { mismatch, from_start: true, lost_cleanups: Vec::new() });
            return Ok(plan);
        }
        Ok(Plan::from_scratch(Difference { site: body.site, track: 0, message }))
    }

    fn lose(&mut self, kind: LostKind, record: &Record<'_>, at: Option<String>) {
        self.findings.loaded.lost.push(Lost { kind, body: record.body.name.to_owned(), at });
    }

    fn state_of(&mut self, record: &Record<'_>) -> Result<State, SaveError> {
        let link_of =
            |&id: &u64| self.handles.links.get(&id).cloned().unwrap_or_else(|| Link::new(id, State::default()));
        let mut packed = Packed { bytes: record.packed.to_vec(), links: record.handles.iter().map(link_of).collect() };
        let (body, version, map) = (record.body.registered.as_deref(), record.body.version, self.options.map.as_ref());
        let started_at =
            if let Some(StartedAt::Elsewhere(line)) = &record.started_at { Some(Arc::clone(line)) } else { None };
        let state = State {
            body: body.map(|body| body.body),
            identity: record.identity,
            started_at,
            was_saved: true,
            ..State::default()
        };
        let status = match record.ending {
            None => {
                let Some(body) = body else { return Ok(state) };
                let arguments = match body.converter(version).filter(|_| version != body.version()) {
                    Some(convert) => convert(packed, map),
                    None => (body.adopt_arguments)(&mut packed, map).then_some(packed),
                };
                let differs =
                    || SaveError::Mismatch(mismatch(body, "its argument has another type than was saved".to_owned()));
                return Ok(State { arguments: Some(arguments.ok_or_else(differs)?), ..state });
            }
            Some(FAILED_UNREPORTED) => Status::Failed,
            Some(FINISHED_RESULT_LOST) => Status::Finished,
            Some(ending) => *STATUSES.get(usize::from(ending)).filter(|_| ending != 0).ok_or(SaveError::Damaged)?,
        };
        let was_lost = record.ending == Some(FINISHED_RESULT_LOST);
        // A result of no bytes cannot have changed its meaning.
        let is_lost = body.filter(|_| status == Status::Finished && !was_lost).is_some_and(|body| {
            !((reads_version(body, version) || packed.bytes.is_empty()) && (body.adopt_result)(&mut packed, map))
        });
        if is_lost {
            packed = Packed::default();
            self.lose(LostKind::Result, record, None);
        }
        let error = (status == Status::Failed).then(|| Error::new(String::from_utf8_lossy(&packed.bytes).into_owned()));
        let handle = Some(saving::ended(record.site(), status, error));
        Ok(State { handle, result: packed, has_lost_result: was_lost || is_lost, ..state })
    }
}

fn reads_version(body: &Registered, saved: u32) -> bool {
    saved == body.version() || body.converter(saved).is_some()
}

/// A mismatch of the body as a whole.
fn mismatch(body: &Registered, message: String) -> Mismatch {
    Mismatch { body: body.name.clone(), at: Line::of(body.site).to_text(), message, beats: Vec::new() }
}
