//! Who owns a press, and what becomes of it once it is theirs.

use crate::binding::Binding;
use crate::button::Button;
use crate::directory::{self, Directory};
use crate::event::{Buttons, Event};
use crate::frames::Frames;
use crate::held::Held;
use crate::listener::{Hold, ListenerState, Subscriber, Tally};
use smallvec::SmallVec;
use std::sync::{Arc, Weak};
use std::time::Duration;

/// The listeners that own one press.
#[derive(Default)]
pub(crate) struct Owners(SmallVec<[(Arc<Subscriber>, Tally); 4]>);

impl Owners {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether none of them has had its press for this frame.
    pub(crate) fn have_room(&self) -> bool {
        !self.0.iter().any(|(_, tally)| tally.any_served)
    }

    pub(crate) fn subscribers(&self) -> impl Iterator<Item = &Arc<Subscriber>> {
        self.0.iter().map(|(subscriber, _)| subscriber)
    }

    /// What to keep with the press, if it is kept after `number` others.
    pub(crate) fn claim(&self, number: u64) -> Option<Claim> {
        Some(Claim { priority: self.0.first()?.0.binding.priority, owners: self.count(), number })
    }

    fn count(&self) -> usize {
        self.0.iter().map(|(_, tally)| tally.listeners).sum()
    }
}

/// Who was listening when a press came that had to be kept for a later frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Claim {
    priority: i32,
    owners: usize,
    /// How many presses were kept before it.
    number: u64,
}

#[derive(Default)]
pub(crate) struct Listeners {
    pub(crate) directory: Directory,
    pub(crate) frames: Option<Arc<Frames>>,
    /// Those that have had a press in this frame.
    served: Vec<Weak<Subscriber>>,
    /// Those with a hold under way, each once.
    holding: Vec<Weak<Subscriber>>,
}

/// # Choosing owners
impl Listeners {
    /// The length of the longest chord that `press` completes, and the names through which those do.
    pub(crate) fn longest(&self, press: &Event) -> (usize, Buttons) {
        let (mut longest, mut through) = (1, Buttons::new());
        for subscriber in press.buttons().chain([Button::Any]).flat_map(|button| self.directory.on(button)) {
            let chords = subscriber.binding.chords().filter(|chord| chord.held().len() > 0);
            for name in chords.filter_map(|chord| press.completes(chord)).filter(|_| subscriber.hooks.is_active()) {
                if name.length > longest {
                    (longest, through) = (name.length, Buttons::new());
                }
                if name.length == longest && !through.contains(&name.button) {
                    through.push(name.button);
                }
            }
        }
        (longest, through)
    }

    /// The owners of a press that has just come.
    pub(crate) fn owners(&self, press: &Event) -> Owners {
        self.choose(press, i32::MAX, u64::MAX)
    }

    /// The owners of a press that was kept. A listener made since then counts only in the place of one that has gone,
    /// as in a loop of waits.
    pub(crate) fn owners_of_kept(&self, press: &Event, claim: Claim) -> Owners {
        let earlier = self.choose(press, claim.priority, claim.number);
        let none_has_gone =
            earlier.claim(0).is_some_and(|now| now.priority == claim.priority && now.owners >= claim.owners);
        if none_has_gone { earlier } else { self.choose(press, claim.priority, u64::MAX) }
    }

    /// The active listeners of `press` that have the highest priority, up to `priority`. It leaves out those that began
    /// after more than `since` presses had been kept.
    fn choose(&self, press: &Event, priority: i32, since: u64) -> Owners {
        let mut owners = Owners::default();
        for button in press.buttons().filter(|&button| button != Button::Any).chain([Button::Any]) {
            // One that is listed under several of these is taken where its first chord is.
            let hears = |binding: &Binding| press.heard_by(binding).is_some_and(|(by, _)| by.pressed() == button);
            let found = self.directory.on(button).filter(|one| one.binding.priority <= priority && hears(&one.binding));
            owners.0.extend(found.filter_map(|subscriber| {
                let tally = subscriber.tally(since);
                (tally.listeners > 0).then_some((subscriber, tally))
            }));
        }
        let highest = owners.subscribers().map(|subscriber| subscriber.binding.priority).max();
        owners.0.retain(|(subscriber, _)| Some(subscriber.binding.priority) == highest);
        owners
    }
}

/// # Serving them
impl Listeners {
    /// Gives `press` to `subscriber`, or begins its hold.
    pub(crate) fn serve(&mut self, subscriber: &Arc<Subscriber>, press: &Event, held: &Held) {
        let Some((chord, button)) = press.heard_by(&subscriber.binding) else { return };
        if let Some(group) = subscriber.hooks.as_group() {
            group.serve(button, self.frames.clone());
            return self.change(subscriber, |state| state.is_served = true);
        }
        self.change(subscriber, |state| {
            state.is_served = true;
            if subscriber.binding.hold.get().is_none() {
                state.press = Some(button);
            } else if state.hold.is_none() && chord.held().chain([button]).all(|button| held.has(button)) {
                state.hold = Some(Box::new(Hold { button, with: chord.held().collect(), elapsed: None }));
            }
        });
    }

    /// Changes `subscriber`'s state, and keeps the lists in step with it.
    pub(crate) fn change(&mut self, subscriber: &Arc<Subscriber>, change: impl FnOnce(&mut ListenerState)) {
        subscriber.post(|mailbox| {
            let (was_served, was_holding) = (mailbox.state.is_served, mailbox.state.hold.is_some());
            change(&mut mailbox.state);
            mailbox.frames.clone_from(&self.frames);
            if mailbox.state.is_served && !was_served {
                push_weak(&mut self.served, subscriber);
            }
            if mailbox.state.hold.is_some() && !was_holding {
                push_weak(&mut self.holding, subscriber);
            }
        });
    }

    /// Ends the holds that need a button which `is_up`.
    pub(crate) fn cancel_holds(&mut self, is_up: impl Fn(Button) -> bool) {
        self.holding.retain(|subscriber| {
            subscriber.upgrade().is_some_and(|subscriber| {
                let hold = &mut subscriber.mailbox().state.hold;
                hold.take_if(|hold| hold.buttons().any(&is_up));
                hold.is_some()
            })
        });
    }

    /// How far the furthest hold of `button` has come, from 0 to 1.
    pub(crate) fn hold_progress(&self, button: Button) -> Option<f32> {
        let progress = |subscriber: Arc<Subscriber>| {
            let elapsed = subscriber.mailbox().state.hold.as_ref().filter(|hold| button.covers(hold.button))?.elapsed;
            let progress = elapsed.unwrap_or_default().div_duration_f64(subscriber.binding.hold.get()?) as f32;
            subscriber.hooks.is_active().then_some(progress.min(1.0))
        };
        self.holding.iter().filter_map(Weak::upgrade).filter_map(progress).reduce(f32::max)
    }

    /// Closes a real frame, in which `elapsed` real time passed.
    pub(crate) fn end_frame(&mut self, elapsed: Duration) {
        directory::shrink(&mut self.served);
        for subscriber in self.served.drain(..).filter_map(|subscriber| subscriber.upgrade()) {
            let is_active = match subscriber.hooks.as_group() {
                Some(group) => {
                    group.end_frame();
                    true
                }
                None => subscriber.hooks.is_active(),
            };
            let state = &mut subscriber.mailbox().state;
            state.is_served = false;
            // Paused since the press came: it must not act on it long afterwards.
            state.press = state.press.filter(|_| is_active);
        }
        self.holding.retain(|subscriber| {
            let Some(subscriber) = subscriber.upgrade() else { return false };
            let counts = !subscriber.is_wait && subscriber.hooks.is_active();
            // This wakes a wait, which counts for itself.
            subscriber.post(|mailbox| {
                let state = &mut mailbox.state;
                if counts && state.hold.is_some() {
                    state.advance_hold(&subscriber.binding, elapsed);
                    state.is_served = state.hold.is_none();
                    self.served.extend(state.is_served.then(|| Arc::downgrade(&subscriber)));
                }
                state.hold.is_some()
            })
        });
        directory::shrink(&mut self.holding);
        self.directory.end_frame();
    }

    /// Closes an unseen frame. The next may be real, so those with something hidden are told of it again.
    pub(crate) fn end_unseen_frame(&mut self) {
        for subscriber in self.served.iter().chain(&self.holding).filter_map(Weak::upgrade) {
            match subscriber.hooks.as_group() {
                Some(_) => subscriber.hooks.on_news(),
                None => subscriber.post(|_| {}),
            }
        }
        self.directory.end_frame();
    }
}

/// Forgets dropped listeners before the list grows, since loads can add to it with no frame ending between them.
fn push_weak(list: &mut Vec<Weak<Subscriber>>, subscriber: &Arc<Subscriber>) {
    if list.len() == list.capacity() {
        list.retain(|listed| listed.strong_count() > 0);
        list.reserve(list.len());
    }
    list.push(Arc::downgrade(subscriber));
}
