//! Steps and loops, whose track is forgotten with each round. A step has one round. Both are matched by position.

use super::codec::Codec;
use super::part::Part;
use super::{bookmark, wake};
use crate::format::entry::Tag;
use crate::format::line::Site;
use crate::format::value::Data;
use crate::journal::current::{self, Mode};
use crate::journal::log::Journal;
use crate::replay::attempt::Source;
use std::future::{self, poll_fn};
use std::mem;
use std::ops::ControlFlow::{self, Break, Continue};
use std::task::Poll;

/// Plays rounds from `state` until one breaks. `K` keeps the result, and `flow` finds it in what a round returns.
pub(crate) async fn rounds<K: Codec<T>, S: Data, T, R>(
    (tag, name, site): (Tag, &str, Site),
    mut state: S,
    round: impl AsyncFn(S) -> R,
    flow: fn(R) -> ControlFlow<T, S>,
) -> K::Output {
    let mut part = Part::new(tag, site);
    match current::mode() {
        Mode::Live => current::journal(|journal| {
            part.ticket.begin(journal, name);
            let track = part.open(journal);
            journal.begin_round(track, &state);
        }),
        // Boxed, so that a live loop's future is no larger for it.
        Mode::Replay => match Box::pin(find(&mut part, name)).await {
            Break(result) => return K::give(result),
            Continue(saved) => {
                let first = mem::replace(&mut state, saved);
                current::discard(|| drop(first));
            }
        },
        _ => {}
    }
    let (track, round) = (part.track, &round);
    let result = part.inside(async move {
        bookmark::stop(true).await;
        loop {
            let flowed = flow(round(state).await);
            if track.is_some() && current::mode() != Mode::Live {
                // Only a round that is under way is kept, so a replay never gets here.
                current::discard(|| drop(flowed));
                return differ(site).await;
            }
            match flowed {
                Break(result) => return K::keep(result),
                Continue(next) => state = next,
            }
            if let Some(track) = track {
                current::journal(|journal| journal.begin_round(track, &state));
            }
        }
    });
    let result = result.await;
    if track.is_some() {
        current::journal(|journal| {
            part.close(journal, true);
            part.ticket.end(journal, &result);
        });
    }
    K::give(result)
}

#[cold]
fn differ<T>(site: Site) -> future::Pending<T> {
    current::journal(|journal| journal.differ(site, "ends a step or a round"));
    future::pending()
}

/// Waits for the past to give the part's result, or the state of the round that was under way.
async fn find<S: Data, T: Data>(part: &mut Part, name: &str) -> ControlFlow<T, S> {
    current::journal(|journal| begin(part, journal, name));
    let found = poll_fn(|cx| {
        if current::mode() != Mode::Replay {
            return Poll::Pending;
        }
        let found = current::journal(|journal| match part.ticket.replay_end(journal) {
            Some(result) => Some(Break(result)),
            None => enter(part, journal).map(Continue),
        });
        found.map(Poll::Ready).unwrap_or_else(|| {
            part.ticket.wait();
            wake::hold_interrupts_until_abandoned(&part.ticket, cx);
            current::pending()
        })
    })
    .await;
    if found.is_break() {
        bookmark::stop(false).await;
    }
    found
}

fn begin(part: &mut Part, journal: &mut Journal, name: &str) {
    let (track, tag, site) = (journal.current, part.ticket.tag, part.ticket.site);
    let (next, attempt) = (journal.peek(tag), journal.attempt());
    match next.map(|entry| attempt.past.name(entry)).filter(|saved| *saved != name) {
        Some(saved) => {
            let message = format!("it comes to the step `{name}`, where the journal has the step `{saved}`");
            attempt.reject(track, site, message);
        }
        None => part.ticket.replay_begin(journal, name),
    }
}

/// Enters a part that was under way, if its time has come, and gives the state of its round.
pub(super) fn enter<S: Data>(part: &mut Part, journal: &mut Journal) -> Option<S> {
    let ticket = Some(&part.ticket).filter(|ticket| ticket.is_pending() && part.track.is_none())?;
    let entry = journal.attempt().take_round(ticket.past, ticket.has_waited())?;
    let (past, track) = (journal.attempt().past[entry].track, part.open(journal));
    let state = journal.copy_state(entry, track, part.ticket.site)?;
    journal.match_with(track, Source::Own(past));
    Some(state)
}
