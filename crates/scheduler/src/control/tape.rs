//! The tape in force, through which pending futures save and restore their state.

use super::clock::Clock;
use crate::resume::ambient::{self, Finally};
use crate::resume::{ScopeClock, Stopwatch};
use crate::task::Tape;
use crate::time::Rate;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

thread_local! {
    /// `Some` while the ambient state says that it is taping.
    static TAPE: RefCell<Option<Rc<dyn Tape>>> = const { RefCell::new(None) };
    static SCOPES: RefCell<Scopes> = const { RefCell::new(Scopes { ids: Vec::new(), places: BTreeMap::new() }) };
}

/// The scopes with clocks of their own that the last tape met. An interval names one by its place among them.
struct Scopes {
    ids: Vec<u32>,
    places: BTreeMap<u32, usize>,
}

impl Scopes {
    fn add(&mut self, id: u32) {
        self.places.entry(id).or_insert(self.ids.len());
        self.ids.push(id);
    }

    fn clear(&mut self) {
        self.ids.clear();
        self.places.clear();
    }
}

/// Runs `poll`, in which each pending wait and combinator passes its state through `tape`, or, with `None`, acts as
/// usual.
///
/// Poll [between frames](crate::adapter::saving::visit). Under a tape, a future that has state saves or restores it,
/// polls each of its live children once and reports its needs, and it does not end, arm a trigger or skip. Waits for a
/// condition, a signal, a handle or a press have no state, and are checked as usual.
pub fn with_tape<R>(tape: Option<Rc<dyn Tape>>, poll: impl FnOnce() -> R) -> R {
    if tape.is_some() {
        SCOPES.with_borrow_mut(Scopes::clear);
    }
    let was_taping = ambient::with(|ambient| ambient.taping.replace(tape.is_some()));
    let mut outer = TAPE.replace(tape);
    let _restore = Finally(|| {
        ambient::with(|ambient| ambient.taping.set(was_taping));
        TAPE.replace(outer.take());
    });
    poll()
}

#[cold]
pub(crate) fn with(transfer: impl FnOnce(&dyn Tape)) {
    if let Some(tape) = TAPE.with_borrow(Clone::clone) {
        transfer(&*tape);
    }
}

/// Whether this poll is a save's. Not every wait reports in it, so a combinator must not remember what it is told.
#[inline]
pub(crate) fn is_saving() -> bool {
    #[cold]
    fn reads() -> bool {
        TAPE.with_borrow(|tape| tape.as_ref().is_some_and(|tape| !tape.is_restoring()))
    }
    ambient::is_taping() && reads()
}

#[cold]
pub(crate) fn words<const N: usize>(mut words: [u64; N]) -> [u64; N] {
    with(|tape| tape.words(&mut words));
    words
}

#[cold]
pub(crate) fn transfer_scope_clock(clock: &mut ScopeClock) {
    with(|tape| {
        clock.transfer(|words| tape.words(words)).into_iter().for_each(|id| SCOPES.with_borrow_mut(|met| met.add(id)))
    });
}

#[cold]
pub(crate) fn transfer_stopwatch(watch: &mut Stopwatch) {
    with(|tape| {
        let restored = watch.transferred(|words| tape.words(words));
        if tape.is_restoring() {
            *watch = restored;
        }
    });
}

/// For one that no poll meets, so that the clock in force may not be its own. Returns whether its interval's period is
/// on the tape too, which in format 1 it never is.
pub(crate) fn transfer_idle_stopwatch(tape: &dyn Tape, watch: &mut Stopwatch) -> bool {
    // It shares a word with the depth, which has 16 bits.
    const HAS_PERIOD: u64 = 1 << 16;

    let mut words = SCOPES.with_borrow(|scopes| watch.to_words(|id| scopes.places.get(&id).copied()));
    if watch.has_begun() && !tape.is_restoring() {
        words[5] |= HAS_PERIOD;
    }
    tape.words(&mut words);
    if tape.is_restoring() {
        SCOPES.with_borrow(|scopes| watch.set_words(words, &scopes.ids));
    }
    words[5] & HAS_PERIOD != 0
}

impl Clock {
    /// Saves or restores its pauses and its scale.
    #[doc(hidden)]
    pub fn carry(&self, tape: &dyn Tape) {
        let mut words = self.0.get().to_words();
        tape.words(&mut words);
        if tape.is_restoring() {
            self.change(|rate| *rate = Rate::from_words(words));
        }
    }
}
