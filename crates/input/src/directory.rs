//! Finds the listeners of one button, and forgets dropped ones a few at a time.

use crate::button::Button;
use crate::listener::{Hooks, Subscriber};
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::{Arc, Weak};

/// A list of up to this size is kept when it empties, so that listening on and off allocates only the listener.
const SMALL: usize = 16;
/// Past this many buttons, empty lists go after all.
const MANY_BUTTONS: usize = 256;
/// How many more entries a sweep looks at for each dropped listener that it finds.
const EXTRA_FOR_DROPPED: usize = 4;
/// How many entries the end of a frame looks at. With no more than these in all, it leaves them to [`Directory::add`].
const FRAME_BUDGET: usize = 32;

/// A listener is listed once under each button that completes one of its chords, in no order.
#[derive(Default)]
pub(crate) struct Directory {
    by_button: BTreeMap<Button, Vec<Weak<Subscriber>>>,
    /// How many entries the lists have in all.
    len: usize,
    /// Where the sweep goes on.
    cursor: Option<(Button, usize)>,
}

impl Directory {
    pub(crate) fn add(&mut self, subscriber: &Arc<Subscriber<impl Hooks + 'static>>) {
        // Sweeping faster than the lists grow bounds them even if no frame ever ends. It reorders them, so it goes first.
        self.sweep(2 * subscriber.binding.chords().count());
        for chord in subscriber.binding.chords() {
            let subscribers = self.by_button.entry(chord.pressed()).or_default();
            if !subscribers.last().is_some_and(|last| std::ptr::addr_eq(last.as_ptr(), Arc::as_ptr(subscriber))) {
                subscribers.push(Arc::downgrade(subscriber) as Weak<Subscriber>);
                self.len += 1;
            }
        }
    }

    pub(crate) fn on(&self, button: Button) -> impl Iterator<Item = Arc<Subscriber>> {
        self.by_button.get(&button).into_iter().flatten().filter_map(Weak::upgrade)
    }

    pub(crate) fn end_frame(&mut self) {
        if self.len > FRAME_BUDGET {
            self.sweep(FRAME_BUDGET);
        }
    }

    /// Looks at `budget` entries, and at more for as long as it keeps finding dropped listeners.
    fn sweep(&mut self, mut budget: usize) {
        let mut lists_left = self.by_button.len() + 1;
        while budget > 0 && lists_left > 0 {
            let first = || self.by_button.keys().next().map(|&button| (button, 0));
            let Some((button, mut at)) = self.cursor.or_else(first) else { return };
            let is_crowded = self.by_button.len() > MANY_BUTTONS;
            let subscribers = self.by_button.get_mut(&button).expect("the cursor moves on before its list is removed");
            while budget > 0 && at < subscribers.len() {
                if subscribers[at].strong_count() == 0 {
                    subscribers.swap_remove(at);
                    budget += EXTRA_FOR_DROPPED;
                    self.len -= 1;
                } else {
                    at += 1;
                    budget -= 1;
                }
            }
            shrink(subscribers);
            if at < subscribers.len() {
                self.cursor = Some((button, at));
                return;
            }
            if subscribers.is_empty() && is_crowded {
                self.by_button.remove(&button);
            }
            self.cursor = self.by_button.range((Excluded(button), Unbounded)).next().map(|(&next, _)| (next, 0));
            (budget, lists_left) = (budget.saturating_sub(1), lists_left - 1);
        }
    }
}

/// Gives back most of the memory of a list that has become much shorter.
pub(crate) fn shrink<T>(list: &mut Vec<T>) {
    if list.capacity() > SMALL.max(4 * list.len()) {
        list.shrink_to(SMALL.max(2 * list.len()));
    }
}
