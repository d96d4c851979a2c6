//! A view of what every coroutine waits on.

use crate::engine::{Description, Engine, Subject};
use crate::resume::{self, Marks, Needs, Wait};
use crate::task::{self, Site, TaskCell};
use crate::time;
use std::fmt;
use std::panic::Location;
use std::time::Duration;

/// One live coroutine, from [`Scheduler::inspect`](crate::Scheduler::inspect).
///
/// It prints as one line about the coroutine, and one for each of its branches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// Its name.
    pub name: Option<String>,
    /// Its owner's label.
    pub owner: Option<String>,
    /// Where it was started.
    pub started_at: &'static Location<'static>,
    /// The file and line at which it was started, if it has been loaded from an earlier process. No `Location` can be
    /// made of that, so `started_at` is then where its body was registered.
    pub first_started_at: Option<String>,
    /// The coroutine that started it: its name, or else where that was started. `None` for the host.
    pub starter: Option<String>,
    /// The [beats](crate::Co::beat) that it is in, in the order in which they began: so outer ones come first.
    pub beats: Vec<String>,
    /// What it waits on. Of several branches, this is one that time alone cannot end, or else the first timer to end.
    /// Triggers and background children are left out.
    pub wait: Wait,
    /// Where that wait was made. Unknown before the first run, and for an outside future.
    pub waiting_at: Option<&'static Location<'static>>,
    /// Every wait that is pending in it, in the order in which they resume. A paused scope shows one.
    pub branches: Vec<BranchInfo>,
    /// Whether it, or a scope in it, is paused.
    pub paused: bool,
    /// How fast game time passes for it: the global scale, times its owner's and its own.
    pub time_scale: f32,
    /// Whether it, or a scope in it, is being skipped.
    pub skipping: bool,
    /// Whether it is in the scene of a world skip.
    pub in_scene: bool,
}

/// One pending wait of a coroutine, from [`Info::branches`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BranchInfo {
    /// What it waits on.
    pub wait: Wait,
    /// Where the wait was made. Unknown for an outside future.
    pub at: Option<&'static Location<'static>>,
    /// The real time since it began, leaving out global pauses. Zero for the next frame.
    pub waited: Duration,
    /// The keys that it listens for, or the coroutine that it awaits.
    pub detail: Option<String>,
    /// Whether it is a trigger, or in a scope's background.
    pub background: bool,
    /// Whether it is inside [`Co::unhurried`](crate::Co::unhurried).
    pub unhurried: bool,
}

impl PartialEq for Info {
    fn eq(&self, other: &Self) -> bool {
        let plain = |info: &Self| {
            let Self { started_at, wait, waiting_at, paused, time_scale, skipping, in_scene, .. } = *info;
            (started_at, wait, waiting_at, paused, time_scale.to_bits(), skipping, in_scene)
        };
        plain(self) == plain(other)
            && self.first_started_at == other.first_started_at
            && (&self.name, &self.owner, &self.starter, &self.beats, &self.branches)
                == (&other.name, &other.owner, &other.starter, &other.beats, &other.branches)
    }
}

impl Eq for Info {}

pub(super) struct Infos<'a> {
    engine: &'a Engine,
    next: usize,
}

impl<'a> Infos<'a> {
    pub(super) fn new(engine: &'a Engine) -> Self {
        Self { engine, next: 0 }
    }
}

impl Iterator for Infos<'_> {
    type Item = Info;

    fn next(&mut self) -> Option<Info> {
        self.nth(0)
    }

    /// Builds nothing for the rows that it passes over.
    fn nth(&mut self, skipped: usize) -> Option<Info> {
        for _ in 0..=skipped {
            self.next = self.engine.next_running(self.next)? + 1;
        }
        Some(info(&self.engine.describe(self.next - 1)))
    }
}

fn info(description: &Description) -> Info {
    let Description { cell, needs, .. } = description;
    let (wait, waiting_at) = headline(description);
    let shown = description.waits.iter().filter(|(logged, _)| !logged.leaf.marks.contains(Marks::HIDDEN));
    let branches = shown.map(|(logged, subject)| BranchInfo {
        wait: logged.leaf.wait(description.at),
        at: logged.leaf.site,
        waited: time::duration(logged.began.map_or(0, |began| description.group_at.real.saturating_sub(began))),
        detail: subject.as_ref().and_then(detail),
        background: !logged.leaf.is_foreground(),
        unhurried: logged.leaf.marks.contains(Marks::UNHURRIED),
    });
    Info {
        name: cell.name(),
        owner: cell.owner().and_then(|owner| owner.describe_label()),
        started_at: cell.started_at,
        first_started_at: first_started_at(cell),
        starter: description.starter.as_deref().map(name_or_place),
        beats: cell.read_beats(|beats| beats.names()),
        wait,
        waiting_at,
        branches: branches.collect(),
        paused: cell.is_paused() || needs.contains(Needs::SCOPE_PAUSED) || description.sits_out,
        time_scale: cell.rate().and(cell.global_rate()).scale() as f32,
        skipping: description.is_skipping,
        in_scene: description.in_scene,
    }
}

pub(super) fn headline(description: &Description) -> (Wait, Option<Site>) {
    match resume::headline(description.waits.iter().map(|(logged, _)| logged.leaf)) {
        Some(leaf) => (leaf.wait(description.at), leaf.site),
        None if description.needs.is_empty() => (Wait::Start, None),
        None => (Wait::NextFrame, None),
    }
}

fn detail(subject: &Subject) -> Option<String> {
    match subject {
        Subject::Coroutine(waiter) => Some(name_or_place(&waiter.upgrade()?.awaited)),
        Subject::Text(text) => Some(text.upgrade()?.to_string()),
    }
}

fn name_or_place(cell: &TaskCell) -> String {
    cell.name().unwrap_or_else(|| start_place(first_started_at(cell).as_deref(), cell.started_at))
}

fn first_started_at(cell: &TaskCell) -> Option<String> {
    cell.read(|notes| notes.first_started_at.as_deref().cloned())
}

/// The [`place`] at which a coroutine was first started.
pub(super) fn start_place(first: Option<&str>, here: &Location<'_>) -> String {
    first.and_then(|first| first.rsplit('/').next()).map_or_else(|| place(here), String::from)
}

/// The file's name and the line.
pub(super) fn place(location: &Location<'_>) -> String {
    let file = location.file().rsplit(['/', '\\']).next().unwrap_or_default();
    format!("{file}:{}", location.line())
}

pub(super) fn time_left(left: Duration) -> String {
    match left {
        Duration::MAX => "never".to_owned(),
        _ => format!("{:.2} s", left.as_secs_f64()),
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name.as_deref().unwrap_or("coroutine"))?;
        self.owner.iter().try_for_each(|owner| write!(f, " of {owner}"))?;
        write!(f, ", started at {}", start_place(self.first_started_at.as_deref(), self.started_at))?;
        self.starter.iter().try_for_each(|starter| write!(f, " by {starter}"))?;
        task::write_beats(f, &self.beats)?;
        if self.time_scale != 1.0 {
            write!(f, ", at scale {}", self.time_scale)?;
        }
        let states = [
            (self.wait == Wait::Start, "not run yet"),
            (self.paused, "paused"),
            (self.skipping && !self.in_scene, "skipping"),
            (self.in_scene, "in a skip's scene"),
        ];
        states.iter().filter(|(holds, _)| *holds).try_for_each(|(_, state)| write!(f, ", {state}"))?;
        self.branches.iter().try_for_each(|branch| write!(f, "\n  {branch}"))
    }
}

impl fmt::Display for BranchInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.wait)?;
        self.detail.iter().try_for_each(|detail| write!(f, " ({detail})"))?;
        self.at.iter().try_for_each(|at| write!(f, " at {}", place(at)))?;
        if !self.waited.is_zero() {
            write!(f, ", for {}", time_left(self.waited))?;
        }
        match self.wait.time_left() {
            Some(Duration::MAX) => f.write_str(", never to end")?,
            Some(left) => write!(f, ", {} left", time_left(left))?,
            None => {}
        }
        if self.background { f.write_str(", in the background") } else { Ok(()) }
    }
}
