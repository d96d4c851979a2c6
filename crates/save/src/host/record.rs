//! A save's payload, taken apart for a load.

use crate::book::link::Identity;
use crate::book::registry::{Registered, Registry};
use crate::format::error::SaveError;
use crate::format::file::Save;
use crate::format::item::{self, Item};
use crate::format::line::{Line, Site};
use crate::format::value;
use crate::replay::past::{SavedHeld, SavedTrack};
use rustc_hash::FxHashSet;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Contents<'a> {
    pub(super) last_id: u64,
    pub(super) last_serial: u64,
    pub(super) tape: &'a [u8],
    pub(super) records: Vec<Record<'a>>,
    /// The keys of the plain coroutines that `unsaved` code had started for good.
    pub(super) plain_children: FxHashSet<[u64; 3]>,
}

/// A body, as a save names it.
#[derive(Clone, Default)]
pub(super) struct SavedBody<'a> {
    pub(super) name: &'a str,
    pub(super) version: u32,
    /// `None` for one that is retired, or whose coroutine has ended.
    pub(super) registered: Option<Rc<Registered>>,
}

/// Where a coroutine was started. Only a line that this thread has saved is known as a site.
#[derive(Clone)]
pub(super) enum StartedAt {
    Site(Site),
    Elsewhere(Arc<Line<'static>>),
}

/// One coroutine.
#[derive(Default)]
pub(super) struct Record<'a> {
    pub(super) id: u64,
    pub(super) body: SavedBody<'a>,
    pub(super) identity: Identity,
    pub(super) started_at: Option<StartedAt>,
    /// The number of its status, if it has ended.
    pub(super) ending: Option<u8>,
    /// Its arguments, or its result.
    pub(super) packed: &'a [u8],
    pub(super) handles: Vec<u64>,
    pub(super) started: Option<Started<'a>>,
    /// The tape of one that has not been started.
    pub(super) asked: &'a [u8],
    /// A track's parent comes before it. With no tracks, the body has yet to begin.
    pub(super) tracks: Vec<SavedTrack>,
    /// The tape of the body's track.
    pub(super) waits: &'a [u8],
    pub(super) has_changed_text: bool,
}

pub(super) struct Started<'a> {
    pub(super) name: Option<&'a str>,
    pub(super) unpausable: bool,
    pub(super) owner: Option<u64>,
    pub(super) tape: &'a [u8],
}

impl<'a> Contents<'a> {
    pub(super) fn read(save: &'a Save, registry: &Registry) -> Result<Self, SaveError> {
        let (mut contents, mut bodies, mut lines) = (Self::default(), Vec::<SavedBody<'a>>::new(), Vec::new());
        for item in item::read(&save.payload) {
            match item.ok_or(SaveError::Damaged)? {
                Item::Scheduler { last_id, last_serial, tape, .. } => {
                    (contents.last_id, contents.last_serial, contents.tape) = (last_id, last_serial, tape.0);
                }
                Item::Body { name, version } => {
                    bodies.push(SavedBody { name, version, registered: registry.named(name) })
                }
                Item::Line { at } => {
                    lines.push(
                        at.site().map_or_else(|| StartedAt::Elsewhere(Arc::new(at.into_owned())), StartedAt::Site),
                    );
                }
                Item::Coroutine { id, body, arguments } => {
                    let body = bodies.get(body as usize).ok_or(SaveError::Damaged)?.clone();
                    if body.registered.is_none() && !registry.is_retired(body.name) {
                        return Err(SaveError::Unregistered(body.name.to_owned()));
                    }
                    contents.records.push(Record { id, body, packed: arguments.0, ..Record::default() });
                }
                Item::Ended { id, body, status, value } => {
                    let body = body.and_then(|body| bodies.get(body as usize).cloned()).unwrap_or_default();
                    contents.records.push(Record {
                        id,
                        body,
                        ending: Some(status),
                        packed: value.0,
                        ..Record::default()
                    });
                }
                Item::PlainChild { starter, serial, frame } => {
                    _ = contents.plain_children.insert([starter, serial, frame])
                }
                Item::LeftOut { .. } | Item::Adapter { .. } => {}
                part => {
                    contents
                        .records
                        .last_mut()
                        .and_then(|record| record.add(part, &lines))
                        .ok_or(SaveError::Damaged)?;
                }
            }
        }
        Ok(contents)
    }
}

impl<'a> Record<'a> {
    /// The line at which it counts as started: the true one if that is known as a site, or else its registration's.
    pub(super) fn site(&self) -> Site {
        match (&self.started_at, &self.body.registered) {
            (Some(StartedAt::Site(site)), _) => site,
            (_, Some(body)) => body.site,
            _ => Location::caller(),
        }
    }

    /// `None` if `part` does not belong here.
    fn add(&mut self, part: Item<'a>, lines: &[StartedAt]) -> Option<()> {
        let tracks = &mut self.tracks;
        match part {
            Item::Handle { id } => self.handles.push(id),
            Item::Identity { stamp, first_frame } => self.identity = Identity { stamp: Some(stamp), first_frame },
            _ if self.ending.is_some() => return None,
            Item::StartedAt { line } => self.started_at = Some(lines.get(line as usize)?.clone()),
            Item::Started { name, unpausable, owner, tape } => {
                self.started = Some(Started { name, unpausable, owner, tape: tape.0 });
            }
            Item::Asked { tape } => self.asked = tape.0,
            Item::Waits { tape } => self.waits = tape.0,
            Item::ChangedText => self.has_changed_text = true,
            Item::Track { parent, entries } => {
                let is_in_order = parent.map_or(tracks.is_empty(), |(parent, _)| (parent as usize) < tracks.len());
                (is_in_order && !entries.0.is_empty()).then_some(())?;
                tracks.push(SavedTrack { parent, bytes: entries.0.to_vec(), ..SavedTrack::default() });
            }
            Item::BeatWaits { tape } => tracks.last_mut()?.waits = tape.0.to_vec(),
            Item::Remembered { beats } => tracks.last_mut()?.remembered = value::read(beats.0)?,
            Item::Child { id } => tracks.last_mut()?.children.push(id),
            Item::Held { serial, cleanup, tape } => {
                let cleanup = cleanup.map(|line| line.to_text());
                tracks.last_mut()?.held.push(SavedHeld { serial, cleanup, scoped: None, tape: tape.0.to_vec() });
            }
            Item::Scoped { entity } => tracks.last_mut()?.held.last_mut()?.scoped = Some(entity),
            _ => return None,
        }
        Some(())
    }
}
