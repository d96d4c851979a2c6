//! Making a save.

use super::prepared::Prepared;
use super::writer::{Writer, Written};
use crate::book::members::Members;
use crate::format::error::SaveError;
use crate::format::file::{LeftOut, LeftOutKind, Save};
use crate::format::item::{Bytes, Item};
use crate::format::line::{Line, Site};
use crate::run::root;
use rustc_hash::FxHashSet;
use skipbeat::adapter::saving::{self, Origin};
use skipbeat::{Handle, Scheduler};
use std::fmt;
use std::rc::Rc;

/// A save in the making, to which an adapter adds what only it knows.
pub struct Draft {
    members: Rc<Members>,
    unstarted: Vec<Prepared>,
    handled: FxHashSet<Handle>,
    left_out: Vec<(LeftOut, Site)>,
    has_owner: fn(u64) -> bool,
}

impl Draft {
    /// Flushes the scheduler.
    ///
    /// # Errors
    /// Between the passes of a frame.
    pub fn new<C: 'static>(scheduler: &mut Scheduler<C>, context: &mut C) -> Result<Self, SaveError> {
        if !saving::is_between_frames(scheduler) {
            return Err(SaveError::MidFrame);
        }
        scheduler.flush(context);
        let members = saving::extension_of(scheduler);
        Ok(Self {
            members,
            unstarted: Vec::new(),
            handled: FxHashSet::default(),
            left_out: Vec::new(),
            has_owner: |_| true,
        })
    }

    /// Adds a component's coroutine, and gives the id under which a load has it.
    #[inline]
    pub fn add(&mut self, coroutine: &Prepared, is_enqueued: bool) -> u64 {
        self.members.enrol(&coroutine.link);
        if !is_enqueued {
            self.unstarted.push(coroutine.clone());
        }
        coroutine.link.id()
    }

    /// Says that the adapter keeps the handler of this coroutine's kept interrupt, and gives its id if it is saved.
    pub fn keep_handler(&mut self, coroutine: &Handle) -> Option<u64> {
        self.handled.insert(coroutine.clone());
        self.members.find(coroutine, |link| link.id())
    }

    /// Leaves out each coroutine for whose owner `is_there` gives false. It is called inside the coroutine.
    pub fn check_owners(&mut self, is_there: fn(u64) -> bool) {
        self.has_owner = is_there;
    }

    /// Lists something that the adapter cannot keep.
    pub fn leave_out(&mut self, kind: LeftOutKind, name: Option<String>, owner: Option<String>, site: Site) {
        self.left_out.push((LeftOut { kind, name, owner, at: Line::of(site).to_text() }, site));
    }

    fn leave_out_coroutine(&mut self, kind: LeftOutKind, coroutine: &Handle, site: Option<Site>) {
        self.left_out.push(describe(kind, coroutine, site));
    }

    /// `owner` is called inside each saved coroutine, to number its owner. `bytes` are the adapter's own.
    ///
    /// # Errors
    /// If a coroutine that has yet to run is not registered, or past the limits.
    pub fn finish<C: 'static>(
        mut self,
        scheduler: &mut Scheduler<C>,
        context: &mut C,
        owner: fn() -> Option<u64>,
        bytes: Option<&[u8]>,
    ) -> Result<Save, SaveError> {
        let any_ended = self.members.prune();
        self.members.has_history.set(true);
        let mut writer = Box::new(Writer::new(scheduler, &self.members));
        for handle in saving::coroutines(scheduler) {
            if self.members.find(&handle, |_| ()).is_some() {
                writer = self.write_coroutine(writer, (scheduler, context), &handle, owner)?;
            } else {
                self.leave_out_coroutine(LeftOutKind::Plain, &handle, None);
            }
        }
        for coroutine in self.unstarted.iter().filter(|coroutine| coroutine.handle().is_running()) {
            writer.write_head(&coroutine.link, coroutine.site)?;
            writer.write_tape(|tape| saving::carry_task(&coroutine.handle(), tape), |tape| Item::Asked { tape });
        }
        if any_ended {
            self.members.links().iter().for_each(|link| writer.write_if_ended(link, scheduler));
        }
        for child in self.members.plain_children.borrow().iter().filter(|child| child.handle.is_running()) {
            if let Some([starter, serial, frame]) = child.key() {
                Item::PlainChild { starter, serial, frame }.write(&mut writer.out);
            }
        }
        for (LeftOut { kind, name, owner, .. }, site) in &self.left_out {
            let (kind, name, owner) = (*kind as u8, name.as_deref(), owner.as_deref());
            Item::LeftOut { kind, name, owner, at: Line::of(site) }.write(&mut writer.out);
        }
        bytes.into_iter().for_each(|bytes| Item::Adapter { bytes: Bytes(bytes) }.write(&mut writer.out));
        let left_out = self.left_out.into_iter().map(|(left_out, _)| left_out).collect();
        Save::new(writer.out, scheduler.frame(), left_out, writer.count)
    }

    /// The writer goes into the coroutine, and comes back.
    fn write_coroutine<C: 'static>(
        &mut self,
        mut writer: Box<Writer>,
        (scheduler, context): (&mut Scheduler<C>, &mut C),
        handle: &Handle,
        owner: fn() -> Option<u64>,
    ) -> Result<Box<Writer>, SaveError> {
        let has_owner = self.has_owner;
        let visited = root::visit((scheduler, context), handle, false, move |root, cx| {
            let owner = owner();
            let written = if owner.is_none_or(has_owner) {
                writer.write_body(root, cx)
            } else {
                Ok(Written::Not(LeftOutKind::Removed))
            };
            (writer, owner, written)
        });
        let (mut writer, owner, written) = visited.expect("a saved coroutine does its job");
        match written? {
            Written::Not(kind) => {
                self.leave_out_coroutine(kind, handle, None);
                return Ok(writer);
            }
            Written::But(parts) => {
                parts.into_iter().for_each(|(kind, site)| self.leave_out_coroutine(kind, handle, site))
            }
        }
        if saving::has_handler(scheduler, handle) && !self.handled.contains(handle) {
            self.leave_out_coroutine(LeftOutKind::Handler, handle, None);
        }
        let Origin { name, unpausable, .. } = saving::origin(handle);
        let Writer { tape, out, .. } = &mut *writer;
        let started =
            |tape: &[u8]| Item::Started { name: name.as_deref(), unpausable, owner, tape: Bytes(tape) }.write(out);
        tape.record(|| saving::carry_coroutine(scheduler, handle, &**tape), started);
        Ok(writer)
    }
}

impl fmt::Debug for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Draft").finish_non_exhaustive()
    }
}

/// `site` is where it was started, unless another is given.
pub(super) fn describe(kind: LeftOutKind, coroutine: &Handle, site: Option<Site>) -> (LeftOut, Site) {
    let Origin { name, started_at, .. } = saving::origin(coroutine);
    let (name, site) = (name.map(String::from), site.unwrap_or(started_at));
    (LeftOut { kind, name, owner: saving::owner_label(coroutine), at: Line::of(site).to_text() }, site)
}
