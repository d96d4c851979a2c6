//! The inspector's list, in columns.

use super::inspect::{Info, place, start_place, time_left};
use std::fmt;

/// Prints [`Info`]s in columns. Of each location it shows the file's name and the line. There is a column for beats
/// if any coroutine is in one.
///
/// ```
/// use skipbeat::{Scheduler, Table};
///
/// let mut scheduler = Scheduler::new();
/// scheduler.launch(&mut ()).named("patrol").start(async |co| co.seconds(2.5).await);
/// let table = scheduler.inspect().take(20).collect::<Table>().to_string();
/// assert!(table.contains("patrol") && table.contains("2.50 s"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table(Vec<[Option<String>; 8]>);

impl FromIterator<Info> for Table {
    fn from_iter<I: IntoIterator<Item = Info>>(infos: I) -> Self {
        Self(infos.into_iter().map(row).collect())
    }
}

fn row(info: Info) -> [Option<String>; 8] {
    let left = info.wait.time_left().map(time_left);
    let state = match (info.paused, info.skipping) {
        (true, true) => "paused, skipping",
        (true, false) => "paused",
        (false, true) => "skipping",
        (false, false) => "running",
    };
    let (wait, beats) = (Some(info.wait.to_string()), (!info.beats.is_empty()).then(|| info.beats.join(", ")));
    let (started, at) =
        (Some(start_place(info.first_started_at.as_deref(), info.started_at)), info.waiting_at.map(place));
    [info.name, info.owner, started, beats, wait, at, left, Some(state.into())]
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const BEATS: usize = 3;

        let header = ["name", "owner", "started", "in beat", "waits on", "at", "left", "state"];
        let cells = self.0.iter().map(|row| row.each_ref().map(|cell| cell.as_deref().unwrap_or("-")));
        let rows = || [header].into_iter().chain(cells.clone());
        let widths: [usize; 7] =
            std::array::from_fn(|column| rows().map(|row| row[column].chars().count()).max().unwrap_or(0));
        let has_beats = self.0.iter().any(|row| row[BEATS].is_some());
        for [cells @ .., state] in rows() {
            for column in (0..cells.len()).filter(|&column| column != BEATS || has_beats) {
                write!(f, "{:width$}  ", cells[column], width = widths[column].min(200))?;
            }
            writeln!(f, "{state}")?;
        }
        Ok(())
    }
}
