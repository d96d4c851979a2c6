//! Bringing one coroutine back to where it stood. Both steps run inside it: [`replay`] while the load can still fail,
//! and [`restore_waits`] once it cannot.

use crate::book::link::Link;
use crate::book::references::{self, Links};
use crate::journal::current::{self, Purpose};
use crate::journal::log::{Arm, Journal};
use crate::journal::tape::TapeBuffer;
use crate::journal::track::HeldState;
use crate::replay::attempt::Attempt;
use crate::replay::past::Past;
use crate::replay::plan::{Difference, Plan};
use crate::run::root::Root;
use crate::run::wake;
use rustc_hash::FxHashMap;
use skipbeat::adapter::saving;
use std::future::poll_fn;
use std::mem;
use std::pin::pin;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};

/// What a coroutine that has been replayed needs of the rest of the load.
pub(super) struct Replayed {
    pub(super) arms: Vec<Arm>,
    pub(super) held: Vec<Arc<dyn HeldState>>,
    pub(super) components: Vec<Arc<Link>>,
}

/// Makes attempts until one matches, which is then in the coroutine's journal.
pub(super) fn replay(
    root: &mut Root,
    (past, mut plan): (&Rc<Past>, Plan),
    tape: &Rc<TapeBuffer>,
    cx: &mut Context<'_>,
) -> Result<Replayed, Difference> {
    loop {
        root.replay(Attempt::new(Rc::clone(past), plan), false, cx);
        if root.journal().attempt().has_matched() {
            root.play_waits(Purpose::Check, tape, cx);
            let journal = root.journal();
            let held = play_held(journal, tape);
            if journal.attempt().has_matched() {
                journal.keep_the_past();
                let components = journal.replay().components.iter().filter_map(Weak::upgrade).collect();
                let in_scope: FxHashMap<_, _> = held.into_iter().collect();
                let arms = mem::take(&mut journal.replay().arms);
                let (arms, spent): (_, Vec<_>) = arms.into_iter().partition(|arm| in_scope.contains_key(&arm.serial));
                current::discard(|| drop(spent));
                return Ok(Replayed { arms, held: in_scope.into_values().collect(), components });
            }
        }
        let site = root.journal().site;
        let attempt = root.journal().attempt();
        attempt.revise(site)?;
        plan = mem::take(&mut attempt.plan);
    }
}

/// Gives their tapes to the things that the body holds, and returns those with their serial numbers. A track fails if
/// it holds others than were saved.
fn play_held(journal: &mut Journal, tape: &TapeBuffer) -> Vec<(u64, Arc<dyn HeldState>)> {
    let (past, mut all) = (Rc::clone(&journal.attempt().past), Vec::new());
    let mut saved = FxHashMap::default();
    for (track, held) in
        (0..).zip(&past.tracks).flat_map(|(index, track)| track.held.iter().map(move |held| (index, held)))
    {
        saved.insert(held.serial, (track, held));
    }
    let tracks = journal.tracks().len() as u32;
    for track in 0..tracks {
        for index in 0..journal.track(track).held().len() {
            let held = &journal.track(track).held()[index];
            let (Some(state), serial, tag, site) = (held.state.upgrade(), held.serial, held.tag, held.site) else {
                continue;
            };
            if !saved.remove(&serial).is_some_and(|(_, saved)| tape.play(&saved.tape, || state.save_or_restore(tape))) {
                journal.attempt().reject(track, site, format!("it holds {} that is not in the save", tag.words()));
            }
            all.push((serial, state));
        }
    }
    let (site, attempt) = (journal.site, journal.attempt());
    attempt.owed_serials.iter().for_each(|serial| _ = saved.remove(serial));
    for (track, _) in saved.into_values() {
        if attempt.goes_on(track) {
            let message = "it has dropped a guard, an interval, a clock or a receiver that is in the save";
            attempt.fail(track, site, message.to_owned());
        }
    }
    all
}

/// Gives the pending waits their state, which has them tell the scheduler what they wait for. `has_changed_text` is
/// whether the save says so already.
pub(super) fn restore_waits(
    root: &mut Root,
    (tape, links): (&Rc<TapeBuffer>, &Rc<Links>),
    has_changed_text: bool,
    cx: &mut Context<'_>,
) {
    root.play_waits(Purpose::Restore, tape, cx);
    // What is held is read again, since the poll of a pending tick moves its interval on.
    play_held(root.journal(), tape);
    let replay = root.journal().replay.take().expect("the replay is kept until now");
    if has_changed_text || replay.has_changed_text {
        let (attempt, links) = (Attempt::new(replay.attempt.past, replay.attempt.plan), Rc::clone(links));
        root.show_texts_later(Box::new(move |root, cx| references::among(&links, || show_texts(root, attempt, cx))));
        wake::resume_soon(cx);
    }
}

/// Has each finished typewriter whose text is still shown write today's text. Its closure may borrow from the body,
/// and is gone once the body has passed it, so this replays a second body and throws that away.
fn show_texts(root: &Root, attempt: Attempt, cx: &mut Context<'_>) {
    let (mut second, mut attempt) = (Root::new(Arc::clone(&root.link), root.site), Some(attempt));
    let replay = poll_fn(|cx| {
        attempt.take().into_iter().for_each(|attempt| second.replay(attempt, true, cx));
        second.discard();
        Poll::Ready(())
    });
    // A wait that is over takes back what was reported inside it.
    _ = pin!(saving::co::<()>().labelled("", replay)).poll(cx);
}
