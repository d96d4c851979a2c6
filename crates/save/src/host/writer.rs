//! Writing coroutines as the items of a payload.

use crate::book::link::{self, Identity, Link, Packed, State};
use crate::book::members::Members;
use crate::book::registry::Registry;
use crate::format::entry::Tag;
use crate::format::error::SaveError;
use crate::format::file::{Count, LeftOutKind};
use crate::format::item::{Bytes, Item};
use crate::format::line::{self, Line, Site};
use crate::format::value;
use crate::journal::current::Purpose;
use crate::journal::log::Journal;
use crate::journal::tape::{Direction, TapeBuffer};
use crate::journal::track::Track;
use crate::run::root::Root;
use rustc_hash::FxHashMap;
use skipbeat::adapter::saving;
use skipbeat::{Handle, Scheduler, Status};
use smallvec::SmallVec;
use std::ptr;
use std::rc::Rc;
use std::task::Context;

/// The payload so far.
pub(super) struct Writer {
    pub(super) out: Vec<u8>,
    pub(super) count: Count,
    pub(super) tape: Rc<TapeBuffer>,
    registry: Rc<Registry>,
    /// For each registered body, its place among those that have been written.
    bodies: Vec<Option<u32>>,
    written_bodies: u32,
    /// Likewise for the lines at which coroutines were started: by their text, and by address to spare working that out.
    lines: FxHashMap<Line<'static>, u32>,
    lines_by_address: FxHashMap<usize, u32>,
}

/// Whether a coroutine is in the save.
pub(super) enum Written {
    Not(LeftOutKind),
    /// All but these parts of it, each with its line if that is not the coroutine's.
    But(Vec<(LeftOutKind, Option<Site>)>),
}

impl Writer {
    /// Writes the scheduler's item.
    pub(super) fn new<C>(scheduler: &mut Scheduler<C>, members: &Rc<Members>) -> Self {
        let (registry, for_tape) = (saving::extension_of::<Registry, C>(scheduler), Rc::clone(members));
        let id_of = Box::new(move |handle: &Handle| for_tape.find(handle, |link| link.id()));
        let mut writer = Self {
            out: Vec::new(),
            count: Count::default(),
            tape: Rc::new(TapeBuffer::new(Direction::Write(id_of))),
            bodies: vec![None; registry.len()],
            written_bodies: 0,
            registry,
            lines: FxHashMap::default(),
            lines_by_address: FxHashMap::default(),
        };
        let (frame, last_id, last_serial) = (scheduler.frame(), members.last_id.get(), members.last_serial.get());
        writer.write_tape(
            |tape| saving::carry(scheduler, tape),
            |tape| Item::Scheduler { frame, last_id, last_serial, tape },
        );
        writer
    }

    /// Writes the item that `item` makes of what `fill` puts on a tape. Returns false if a value could not be written.
    pub(super) fn write_tape(
        &mut self,
        fill: impl FnOnce(&TapeBuffer),
        item: impl FnOnce(Bytes<'_>) -> Item<'_>,
    ) -> bool {
        self.tape.record(|| fill(&self.tape), |tape| item(Bytes(tape)).write(&mut self.out)).is_some()
    }

    /// The place of the link's body, if that is registered. It also gives the link its stamp.
    fn body(&mut self, state: &mut State) -> Option<u32> {
        state.was_saved = true;
        let registered = self.registry.of(state.body?)?;
        state.stamp(&registered.name);
        Some(*self.bodies[registered.number].get_or_insert_with(|| {
            Item::Body { name: &registered.name, version: registered.version() }.write(&mut self.out);
            self.written_bodies += 1;
            self.written_bodies - 1
        }))
    }

    fn line(&mut self, site: Site, earlier: Option<&Line<'static>>) -> u32 {
        let address = earlier.map_or(ptr::from_ref(site).addr(), |line| ptr::from_ref(line).addr());
        *self.lines_by_address.entry(address).or_insert_with(|| {
            let next = self.lines.len() as u32;
            *self.lines.entry(earlier.cloned().unwrap_or_else(|| line::remember(site))).or_insert_with_key(|at| {
                Item::Line { at: at.clone() }.write(&mut self.out);
                next
            })
        })
    }

    /// Writes which coroutine it is, and its argument. `site` is where it counts as started.
    pub(super) fn write_head(&mut self, link: &Link, site: Site) -> Result<(), SaveError> {
        let mut state = link.state();
        let name = state.body.map_or("", |body| body.name);
        let body = self.body(&mut state).ok_or_else(|| SaveError::Unregistered(name.to_owned()))?;
        let (line, none) = (self.line(site, state.started_at.as_deref()), Packed::default());
        let arguments = state.arguments.as_ref().unwrap_or(&none);
        Item::Coroutine { id: link.id(), body, arguments: Bytes(&arguments.bytes) }.write(&mut self.out);
        self.count.running += 1;
        self.write_handles_and_identity(arguments, state.identity);
        Item::StartedAt { line }.write(&mut self.out);
        Ok(())
    }

    pub(super) fn write_if_ended<C>(&mut self, link: &Link, scheduler: &Scheduler<C>) {
        let (mut state, none) = (link.state(), Packed::default());
        let holds_error = |state: &State| state.handle.iter().any(|failed| saving::holds_error(scheduler, failed));
        let status = match state.status() {
            Status::Running => return,
            Status::Finished if state.has_lost_result => link::FINISHED_RESULT_LOST,
            Status::Failed if holds_error(&state) => link::FAILED_UNREPORTED,
            status => link::status_number(status),
        };
        let body = self.body(&mut state);
        let result = if matches!(state.status(), Status::Finished | Status::Failed) { &state.result } else { &none };
        Item::Ended { id: link.id(), body, status, value: Bytes(&result.bytes) }.write(&mut self.out);
        self.count.ended += 1;
        self.write_handles_and_identity(result, state.identity);
    }

    fn write_handles_and_identity(&mut self, packed: &Packed, Identity { stamp, first_frame }: Identity) {
        packed.links.iter().for_each(|link| Item::Handle { id: link.resolved().id() }.write(&mut self.out));
        stamp.into_iter().for_each(|stamp| Item::Identity { stamp, first_frame }.write(&mut self.out));
    }

    /// Writes a coroutine, from inside it, but for what the scheduler knows.
    pub(super) fn write_body(&mut self, root: &mut Root, cx: &mut Context<'_>) -> Result<Written, SaveError> {
        if root.journal.iter().flat_map(|journal| journal.tracks()).any(|track| track.is_flawed) {
            return Ok(Written::Not(LeftOutKind::Unreplayable));
        }
        self.write_head(&root.link, root.site)?;
        if root.journal.is_none() {
            return Ok(Written::But(Vec::new()));
        }
        if root.has_texts_to_show() {
            Item::ChangedText.write(&mut self.out);
        }
        let (tape, mut poll) = (Rc::clone(&self.tape), None);
        let has_waits =
            self.write_tape(|_| poll = Some(root.pass_tape(Purpose::Save, &tape, cx)), |tape| Item::Waits { tape });
        let journal = root.journal();
        let poll = poll.filter(|poll| has_waits && self.write_journal(journal, &poll.beats));
        let poll = poll.ok_or_else(|| SaveError::Unwritable(Line::of(journal.site).to_text()))?;
        let unsaved = poll.unsaved.into_iter().map(|site| (LeftOutKind::Unsaved, Some(site)));
        Ok(Written::But(unsaved.chain((poll.met < journal.pending).then_some((LeftOutKind::SetAside, None))).collect()))
    }

    /// Tracks are written in the order in which they began. Returns false if a held value could not be written.
    fn write_journal(&mut self, journal: &mut Journal, beat_waits: &[(u32, Vec<u8>)]) -> bool {
        let mut order = SmallVec::<[(u64, u32); 4]>::new();
        for (index, track) in (0..).zip(journal.tracks()).filter(|(_, track)| !track.bytes.is_empty()) {
            order.push((if index == 0 { 0 } else { track.first_turn }, index));
        }
        order.sort_unstable();
        // For each track: its place in the save, and its tape if it is a beat's.
        let mut tracks = SmallVec::<[(u32, &[u8]); 4]>::from_elem((0, &[]), journal.tracks().len());
        beat_waits.iter().for_each(|(track, waits)| tracks[*track as usize].1 = waits);
        (0..).zip(&order).all(|(place, &(_, index))| {
            let track = journal.track_mut(index);
            tracks[index as usize].0 = place;
            let parent = track.parent.map(|parent| (tracks[parent.track as usize].0, parent.wait));
            Item::Track { parent, entries: Bytes(&track.bytes) }.write(&mut self.out);
            if let waits @ [_, ..] = tracks[index as usize].1 {
                Item::BeatWaits { tape: Bytes(waits) }.write(&mut self.out);
            }
            track.extras.is_none() || self.write_extras(track)
        })
    }

    fn write_extras(&mut self, track: &mut Track) -> bool {
        track.running_children().into_iter().for_each(|id| Item::Child { id }.write(&mut self.out));
        let extras = track.extras();
        if !extras.remembered.is_empty() {
            let mut beats = Vec::new();
            value::put(&extras.remembered, &mut beats);
            Item::Remembered { beats: Bytes(&beats) }.write(&mut self.out);
        }
        extras.held.retain(|held| held.state.strong_count() > 0);
        extras.held.iter().filter_map(|held| Some((held, held.state.upgrade()?))).all(|(held, state)| {
            let (serial, cleanup) = (held.serial, (held.tag == Tag::Cleanup).then(|| Line::of(held.site)));
            let is_written =
                self.write_tape(|tape| state.save_or_restore(tape), |tape| Item::Held { serial, cleanup, tape });
            state.scoped().into_iter().for_each(|entity| Item::Scoped { entity }.write(&mut self.out));
            is_written
        })
    }
}
