//! Changing the plan after an attempt that did not match. For each track that failed, the mildest change that is left
//! is made, so a load takes a few attempts however many tracks differ.

use super::attempt::{Attempt, Failure};
use super::plan::{Difference, NewBeat, Reading};
use crate::format::entry::Tag;
use crate::format::line::Site;
use rustc_hash::FxHashMap;
use std::mem;

/// After this many attempts, whatever still differs begins again.
const ATTEMPTS: u32 = 64;

impl Attempt {
    /// The error is a difference that nothing may mend. `site` is that of the last wait.
    pub(crate) fn revise(&mut self, site: Site) -> Result<(), Difference> {
        self.plan.attempts += 1;
        let mut unconfirmed = FxHashMap::<u32, Vec<NewBeat>>::default();
        self.passes.unconfirmed().for_each(|(track, beat)| unconfirmed.entry(track).or_default().push(beat.clone()));
        for mut failure in mem::take(&mut self.failures) {
            let Difference { track, .. } = failure.difference;
            let others = unconfirmed.remove(&track).unwrap_or_default();
            if failure.passed.is_empty() && failure.stops.is_empty() {
                failure.passed = others;
            }
            self.mend(failure)?;
        }
        for (track, passed) in unconfirmed {
            if !self.tracks[track as usize].has_failed && !self.run(track, passed) {
                let message = "it comes to more new beats than a load can place".to_owned();
                self.restart(Difference { site, track, message })?;
            }
        }
        Ok(())
    }

    fn mend(&mut self, Failure { difference, passed, mut stops }: Failure) -> Result<(), Difference> {
        let track = difference.track;
        let difference = self.plan.tracks.entry(track).or_default().first_difference.get_or_insert(difference).clone();
        if self.plan.attempts >= ATTEMPTS {
            return self.restart(difference);
        }
        if !self.tracks[track as usize].has_wrappers {
            if self.run(track, passed) {
                return Ok(());
            }
            if let Some((stop, tail)) = stops.pop() {
                self.plan.tracks.entry(track).or_default().bookmarks.insert(stop, tail);
                return Ok(());
            }
        }
        self.read_otherwise(difference)
    }

    /// Has these new beats run instead of being passed. Returns whether that changes the plan.
    fn run(&mut self, track: u32, beats: Vec<NewBeat>) -> bool {
        let runs = &mut self.plan.tracks.entry(track).or_default().runs;
        let before = runs.len();
        runs.extend(beats);
        runs.len() > before && self.plan.attempts < ATTEMPTS
    }

    /// Tries the other reading of the new beats in the track that failed, or in one whose wrappers led to it.
    fn read_otherwise(&mut self, difference: Difference) -> Result<(), Difference> {
        let (past, now) = (self.past.clone(), self.plan.attempts);
        for track in past.outwards(difference.track) {
            let progress = &self.tracks[track as usize];
            let has_choice = if track == difference.track { progress.has_new_beats } else { progress.has_wrappers };
            let plan = self.plan.tracks.entry(track).or_default();
            match plan.reading {
                Reading::Likelier if has_choice => {
                    plan.read_as(Reading::Other { failed: difference.track, attempt: now });
                    return Ok(());
                }
                Reading::Other { attempt, .. } if attempt == now => return Ok(()),
                Reading::Other { failed, .. } if track == difference.track => {
                    plan.read_as(Reading::LikelierAgain);
                    let first = self.plan.of(failed).and_then(|plan| plan.first_difference.clone());
                    return self.restart(first.unwrap_or(difference));
                }
                _ => {}
            }
            // A beat is found by its name, so nothing outside it can have led its code astray.
            if past.kind(track) == Some(Tag::Beat) {
                break;
            }
        }
        self.restart(difference)
    }

    /// Has the innermost part around the difference begin again that may.
    fn restart(&mut self, difference: Difference) -> Result<(), Difference> {
        let may_restart = |&track: &u32| {
            let progress = &self.tracks[track as usize];
            let is_loop = track == 0 || self.past.kind(track) == Some(Tag::Rounds);
            progress.was_entered && !progress.begins_anew && (progress.is_beat || is_loop && self.plan.may_restart)
        };
        let Some(track) = self.past.outwards(difference.track).find(may_restart) else { return Err(difference) };
        self.plan.tracks.entry(track).or_default().restart.get_or_insert(difference);
        Ok(())
    }
}
