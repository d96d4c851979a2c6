//! The journal of the body that is being polled on this thread, and what the poll is for.

use super::label;
use super::log::Journal;
use super::tape::TapeBuffer;
use crate::format::entry::Tag;
use crate::format::line::Site;
use crate::format::value::{self, Data};
use crate::replay::plan::Owed;
use skipbeat::adapter::saving;
use std::cell::Cell;
use std::mem::{self, ManuallyDrop};
use std::rc::Rc;
use std::task::Poll;
use std::{panic, thread};

/// How many results one load may make up, so that a loop which waits for a true one comes to an end.
const MADE_UP_RESULTS: u32 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// No saved body is running, or this code of one does not run in a replay: a loan, a cleanup, unsaved code.
    Unjournalled,
    Live,
    Replay,
    /// A load is dropping a body. Its destructors must change nothing, as the game that they belong to is gone.
    Discard,
    /// The next body to be polled has a job from a save or a load.
    Visit,
    /// The poll runs none of the body's code, and only passes the state of what is pending through a tape.
    Tape(Purpose),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Save,
    /// Finds whether the tape fits, before a load has changed anything.
    Check,
    Restore,
}

/// It has no destructor, so that reaching it takes no check. A journal is here only while [`enter`] lends it.
struct Current {
    mode: Cell<Mode>,
    /// The last future to be pending was one of ours.
    is_accounted: Cell<bool>,
    /// The journal [owes](Journal::owed) the running code something.
    is_owing: Cell<bool>,
    made_up: Cell<u32>,
    journal: Cell<Option<ManuallyDrop<Box<Journal>>>>,
}

thread_local! {
    static CURRENT: Current = const {
        Current {
            mode: Cell::new(Mode::Unjournalled),
            is_accounted: Cell::new(false),
            is_owing: Cell::new(false),
            made_up: Cell::new(0),
            journal: Cell::new(None),
        }
    };
}

/// `LocalKey::with` is not marked inline, so in some builds each use of it stays an indirect call.
#[inline(always)]
fn with<R>(read: impl FnOnce(&Current) -> R) -> R {
    CURRENT.try_with(read).expect("it has no destructor")
}

#[inline]
pub(crate) fn mode() -> Mode {
    with(|current| current.mode.get())
}

/// [`mode`], for code that is no wait. A combinator runs the cleanups of what it drops, whoever's they are.
#[inline]
pub(crate) fn mode_of_call() -> Mode {
    match mode() {
        Mode::Live if saving::is_cleaning() => Mode::Unjournalled,
        mode => mode,
    }
}

#[inline]
pub(crate) fn in_mode<R>(mode: Mode, run: impl FnOnce() -> R) -> R {
    let replace = |mode| with(|current| current.mode.replace(mode));
    let _restore = scopeguard::guard(replace(mode), |outer| _ = replace(outer));
    run()
}

#[inline]
pub(crate) fn unjournalled<R>(run: impl FnOnce() -> R) -> R {
    in_mode(Mode::Unjournalled, run)
}

/// Runs destructors so that no loan or command of theirs has an effect.
pub(crate) fn discard<R>(run: impl FnOnce() -> R) -> R {
    with(|current| current.made_up.set(0));
    in_mode(Mode::Discard, run)
}

/// Runs destructors outside the journal, or with no effect if that is how the caller is being dropped.
pub(crate) fn drop_apart(run: impl FnOnce()) {
    if matches!(mode(), Mode::Replay | Mode::Discard) { discard(run) } else { unjournalled(run) }
}

#[inline]
fn replace(journal: Option<ManuallyDrop<Box<Journal>>>) -> Option<ManuallyDrop<Box<Journal>>> {
    with(|current| current.journal.replace(journal))
}

/// Lends `journal` to all that `run` calls.
#[inline]
pub(crate) fn enter<R>(journal: &mut Option<Box<Journal>>, mode: Mode, run: impl FnOnce() -> R) -> R {
    let outer = replace(journal.take().map(ManuallyDrop::new));
    let _give_back = scopeguard::guard(outer, |outer| {
        // It is known to be empty, which this spares the compiler from checking.
        mem::forget(mem::replace(journal, replace(outer).map(ManuallyDrop::into_inner)));
    });
    in_mode(mode, run)
}

/// Only in the modes that have a journal: live, a replay and a tape's.
#[inline(always)]
pub(crate) fn journal<R>(use_journal: impl FnOnce(&mut Journal) -> R) -> R {
    let journal = replace(None).expect("this mode has a journal, and a value's serde code does not use `co`");
    let mut journal = scopeguard::guard(journal, |journal| _ = replace(Some(journal)));
    use_journal(&mut journal)
}

/// Counts a pending wait as met by the poll with a tape, and gives the tape.
pub(crate) fn meet() -> Rc<TapeBuffer> {
    journal(|journal| {
        let poll = journal.tape_poll.as_mut().expect("this mode has a tape");
        poll.met += 1;
        Rc::clone(&poll.tape)
    })
}

/// Runs `look` and keeps its result. A replay gives that instead.
#[inline]
pub(crate) fn ask<T: Data>(tag: Tag, site: Site, look: impl FnOnce() -> T) -> T {
    ask_or::<T, T>(tag, site, look, || (size_of::<T>() == 0).then(value::made_up).flatten())
}

/// [`ask`], for a loan that can fail. It does if a replay has no result for it.
#[inline]
pub(crate) fn try_ask<T: Data>(site: Site, look: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    ask_or::<_, T>(Tag::Loan, site, look, || Some(Err("the save does not have this loan".to_owned())))
}

/// [`ask`] for a value that holds a user's `U`. `harmless` gives one for code that no longer counts, if there is one.
#[inline]
pub(crate) fn ask_or<T: Data, U>(tag: Tag, site: Site, look: impl FnOnce() -> T, harmless: fn() -> Option<T>) -> T {
    let mode = mode_of_call();
    if matches!(mode, Mode::Replay | Mode::Discard) {
        return recall(tag, site, harmless);
    }
    let owed = (mode == Mode::Live && is_owing()).then(|| take_owed(tag)?.value.read()).flatten();
    let value = owed.unwrap_or_else(|| unjournalled(look));
    if mode == Mode::Live {
        journal(|journal| journal.write_value::<T, U>(journal.current, tag, label::current(), &value));
    }
    value
}

/// Leaves a body that has asked for a value which the past does not have. Unlike a panic, it prints nothing.
pub(crate) struct NoValue;

/// Code that has left its past gets no further than its next wait, and counts for nothing. Until then it must be
/// given values. Unwinding is safer than making one up, but cannot always be done.
#[cold]
fn recall<T: Data>(tag: Tag, site: Site, harmless: fn() -> Option<T>) -> T {
    let is_replay = mode() == Mode::Replay && !thread::panicking();
    if let Some(value) = is_replay.then(|| journal(|journal| journal.recall(tag, site))).flatten() {
        return value;
    }
    let count = with(|current| current.made_up.replace(current.made_up.get().saturating_add(1)));
    let made_up = || (cfg!(panic = "abort") || !is_replay).then(value::made_up).flatten();
    let value = (count < MADE_UP_RESULTS).then(|| harmless().or_else(made_up)).flatten();
    value.unwrap_or_else(|| panic::resume_unwind(Box::new(NoValue)))
}

/// Runs something that only has effects. A replay leaves it out.
#[inline]
pub(crate) fn command(run: impl FnOnce()) {
    match mode_of_call() {
        Mode::Replay | Mode::Discard => {}
        // It lies before something that has been done.
        Mode::Live if is_owing() => {}
        _ => unjournalled(run),
    }
}

#[inline]
pub(crate) fn is_owing() -> bool {
    with(|current| current.is_owing.get())
}

/// Says what the running code has done already, which it must not do again.
pub(crate) fn owe(owed: Vec<Owed>) {
    with(|current| current.is_owing.set(!owed.is_empty()));
    journal(|journal| journal.owed = owed.into());
}

/// Takes what is owed next, if that is a `tag`. If not, the code has gone another way, and nothing more is owed.
#[cold]
pub(crate) fn take_owed(tag: Tag) -> Option<Owed> {
    let (next, has_more) = journal(|journal| {
        let next = journal.owed.pop_front().filter(|next| next.tag == tag as u8);
        let has_more = next.is_some() && !journal.owed.is_empty();
        (next, has_more)
    });
    with(|current| current.is_owing.set(has_more));
    next
}

/// Nothing is owed past a wait.
#[inline]
pub(crate) fn stop_owing() {
    with(|current| current.is_owing.set(false));
}

#[inline]
fn set_accounted(is_accounted: bool) -> bool {
    with(|current| current.is_accounted.replace(is_accounted))
}

/// What each of our futures returns when it is pending.
#[inline]
pub(crate) fn pending<T>() -> Poll<T> {
    set_accounted(true);
    Poll::Pending
}

/// Polls a user's future, and reports it if it is pending on something that is not ours.
#[inline]
pub(crate) fn checked<T>(poll: impl FnOnce() -> Poll<T>) -> Poll<T> {
    set_accounted(false);
    let polled = poll();
    if polled.is_pending() && !set_accounted(true) {
        flaw("it awaits a future that does not come from its `SavedCo`: put that inside `co.unsaved`");
    }
    polled
}

/// Reports what the running code does, and keeps its coroutine out of saves until its part is over.
#[cold]
pub(crate) fn flaw(what: &str) {
    if mode() == Mode::Live {
        journal(|journal| journal.flaw(journal.current, what));
    }
}
