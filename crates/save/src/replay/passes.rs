//! New beats, which an attempt passes on the guess that they lie before the saved place.
//!
//! The guess is confirmed when code that comes after the beat takes something from the past. Code in a branch beside it
//! does not come after it, so each pass is kept with the branches that it was in.

use super::plan::NewBeat;
use rustc_hash::FxHashMap;

/// How many beats in a row are passed on a guess, and how many of one name, before the load takes them for a loop.
const IN_A_ROW: usize = 65_536;
const OF_ONE_NAME: u32 = 256;

/// Passes that have followed each other in one branch.
struct Guess {
    track: u32,
    branches: Vec<u16>,
    beats: Vec<NewBeat>,
}

/// A new beat that waits to be passed.
struct Waiting {
    id: u32,
    track: u32,
    beat: NewBeat,
}

#[derive(Default)]
pub(crate) struct Passes {
    /// The places, in their combinators, of the branches around the running code, outermost first.
    pub(crate) branches: Vec<u16>,
    /// Oldest first.
    waiting: Vec<Waiting>,
    last_id: u32,
    /// The one that may go on.
    released: Option<u32>,
    guesses: Vec<Guess>,
    /// Since the last confirmation: how many passes there have been, in all and by name.
    in_a_row: usize,
    by_name: FxHashMap<String, u32>,
    pub(super) confirmed: Vec<String>,
}

impl Passes {
    /// A new beat waits for a stall, so that all that could end or cut it in the saved run has its turn first.
    pub(super) fn wait(&mut self, track: u32, beat: NewBeat) -> u32 {
        self.last_id += 1;
        self.waiting.push(Waiting { id: self.last_id, track, beat });
        self.last_id
    }

    /// Lets the newest beat go on that waits in a track which `is_wanted`. Returns false if there is none.
    pub(super) fn release(&mut self, mut is_wanted: impl FnMut(u32) -> bool) -> bool {
        // One that was released and is still there is not being polled.
        if self.in_a_row >= IN_A_ROW || self.released.is_some() {
            return false;
        }
        let is_no_loop = |name: &String| self.by_name.get(name).is_none_or(|count| *count < OF_ONE_NAME);
        let found = self.waiting.iter().rfind(|waiting| is_no_loop(&waiting.beat.0) && is_wanted(waiting.track));
        self.released = found.map(|waiting| waiting.id);
        self.released.is_some()
    }

    /// Passes the beat, if it has been released.
    pub(super) fn pass(&mut self, id: u32) -> bool {
        let Some(Waiting { track, beat, .. }) = (self.released == Some(id)).then(|| self.remove(id)).flatten() else {
            return false;
        };
        self.in_a_row += 1;
        *self.by_name.entry(beat.0.clone()).or_default() += 1;
        match self.guesses.last_mut().filter(|guess| guess.track == track && guess.branches == self.branches) {
            Some(guess) => guess.beats.push(beat),
            None => self.guesses.push(Guess { track, branches: self.branches.clone(), beats: vec![beat] }),
        }
        true
    }

    /// A beat that is cut short while it waits lies before the saved place too.
    pub(super) fn abandon(&mut self, id: u32) {
        let abandoned = self.remove(id);
        self.confirmed.extend(abandoned.map(|waiting| waiting.beat.0));
    }

    fn remove(&mut self, id: u32) -> Option<Waiting> {
        self.released.take_if(|released| *released == id);
        self.waiting.iter().rposition(|waiting| waiting.id == id).map(|place| self.waiting.remove(place))
    }

    /// What follows a combinator comes after all of its branches.
    pub(crate) fn leave_combinator(&mut self) {
        for guess in self.guesses.iter_mut().filter(|guess| guess.branches.starts_with(&self.branches)) {
            guess.branches.truncate(self.branches.len());
        }
    }

    /// Call it when the running code takes something from `track`.
    pub(super) fn confirm(&mut self, track: u32) {
        if !self.guesses.is_empty() {
            let beats = self.take_before_here(track);
            if !beats.is_empty() {
                self.in_a_row = 0;
                self.by_name.clear();
            }
            self.confirmed.extend(beats.into_iter().map(|(name, _)| name));
        }
    }

    /// Takes the unconfirmed passes of `track` that the running code comes after.
    pub(super) fn take_before_here(&mut self, track: u32) -> Vec<NewBeat> {
        let mut beats = Vec::new();
        self.guesses.retain_mut(|guess| {
            let is_before = guess.track == track && self.branches.starts_with(&guess.branches);
            if is_before {
                beats.append(&mut guess.beats);
            }
            !is_before
        });
        beats
    }

    /// Every new beat that is not confirmed as passed, with its track.
    pub(super) fn unconfirmed(&self) -> impl Iterator<Item = (u32, &NewBeat)> {
        let passed = self.guesses.iter().flat_map(|guess| guess.beats.iter().map(|beat| (guess.track, beat)));
        passed.chain(self.waiting.iter().map(|waiting| (waiting.track, &waiting.beat)))
    }
}
