//! The events that wait for a later frame, in one queue for each button.
//!
//! Only the event at the front of a queue can go next, so a frame's work does not depend on how many are waiting.

use crate::button::Button;
use crate::event::Event;
use crate::owners::Claim;
use std::collections::VecDeque;

/// How many empty places, and how many empty queues, are kept for the next events.
const SPARE: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Kept {
    pub(crate) event: Event,
    /// `None` if nobody was listening when it came: then it stays nobody's.
    pub(crate) claim: Option<Claim>,
}

/// Events are numbered as they come. It is stored as a plain list, oldest first.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Vec<Kept>", into = "Vec<Kept>"))]
pub(crate) struct KeptEvents {
    /// `None` for one that has gone before an older one.
    events: VecDeque<Option<Kept>>,
    /// The number of the first of `events`.
    first: u64,
    queues: Vec<Queue>,
}

#[derive(Clone, Debug)]
struct Queue {
    button: Button,
    /// The numbers of the events that hold back later ones of this button. See [`Event::paced_buttons`].
    numbers: VecDeque<u64>,
    /// How many releases, and how many presses, have this button under any name.
    counts: [usize; 2],
}

impl KeptEvents {
    pub(crate) fn push(&mut self, kept: Kept) {
        let number = self.first + self.events.len() as u64;
        kept.event.buttons().for_each(|button| self.queue_mut(button).counts[usize::from(kept.event.is_press)] += 1);
        kept.event.paced_buttons().for_each(|button| self.queue_mut(button).numbers.push_back(number));
        self.events.push_back(Some(kept));
    }

    pub(crate) fn presses_of(&self, button: Button) -> usize {
        self.queue(button).map_or(0, |queue| queue.counts[1])
    }

    pub(crate) fn has(&self, button: Button) -> bool {
        self.queue(button).is_some_and(|queue| queue.counts != [0; 2])
    }

    /// Whether a new `event` must wait behind one that is kept.
    pub(crate) fn holds_back(&self, event: &Event) -> bool {
        self.has_older(event, u64::MAX)
    }

    /// The oldest event, from the number `from` on, that no older one holds back.
    pub(crate) fn next_free(&self, mut from: u64) -> Option<(u64, &Kept)> {
        loop {
            let fronts = self.queues.iter().filter_map(|queue| queue.numbers.front().copied());
            let number = fronts.filter(|&number| number >= from).min()?;
            let kept = self.events[(number - self.first) as usize].as_ref().expect("a queue lists kept events only");
            if !self.has_older(&kept.event, number) {
                return Some((number, kept));
            }
            from = number + 1;
        }
    }

    /// Takes the event that [`next_free`](Self::next_free) has found.
    pub(crate) fn take(&mut self, number: u64) -> Event {
        let Kept { event, .. } = self.events[(number - self.first) as usize].take().expect("it has just been found");
        event.paced_buttons().for_each(|button| _ = self.queue_mut(button).numbers.pop_front());
        event.buttons().for_each(|button| self.queue_mut(button).counts[usize::from(event.is_press)] -= 1);
        while self.events.front().is_some_and(Option::is_none) {
            self.events.pop_front();
            self.first += 1;
        }
        if self.events.is_empty() {
            self.events.shrink_to(4 * SPARE);
            self.queues.truncate(SPARE);
            self.queues.shrink_to(SPARE);
            self.queues.iter_mut().for_each(|queue| queue.numbers.shrink_to(2 * SPARE));
        }
        event
    }

    fn has_older(&self, event: &Event, number: u64) -> bool {
        let mut fronts = event.buttons().filter_map(|button| self.queue(button)?.numbers.front());
        fronts.any(|&front| front < number)
    }

    fn queue(&self, button: Button) -> Option<&Queue> {
        self.queues.iter().find(|queue| queue.button == button)
    }

    /// A button that has no queue takes over an empty one.
    fn queue_mut(&mut self, button: Button) -> &mut Queue {
        let own = self.queues.iter().position(|queue| queue.button == button);
        let at = own.or_else(|| self.queues.iter().position(|queue| queue.counts == [0; 2])).unwrap_or_else(|| {
            self.queues.push(Queue { button, numbers: VecDeque::new(), counts: [0; 2] });
            self.queues.len() - 1
        });
        self.queues[at].button = button;
        &mut self.queues[at]
    }
}

impl PartialEq for KeptEvents {
    fn eq(&self, other: &Self) -> bool {
        self.events.iter().flatten().eq(other.events.iter().flatten())
    }
}

impl Eq for KeptEvents {}

impl From<Vec<Kept>> for KeptEvents {
    fn from(list: Vec<Kept>) -> Self {
        let mut events = Self::default();
        // An event with no button would be in no queue, and never leave. Only a damaged file has one.
        list.into_iter().filter(|kept| !kept.event.names.is_empty()).for_each(|kept| events.push(kept));
        events
    }
}

impl From<KeptEvents> for Vec<Kept> {
    fn from(kept: KeptEvents) -> Self {
        kept.events.into_iter().flatten().collect()
    }
}
