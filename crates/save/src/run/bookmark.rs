//! The wait at which a patched load leaves the code, until the coroutine is next resumed.

use super::wake;
use crate::format::entry::Tag;
use crate::format::value;
use crate::journal::current::{self, Mode};
use crate::journal::log::Journal;
use crate::journal::ticket::Ticket;
use crate::replay::bookmarks;
use crate::replay::plan::Owed;
use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll};

pub(super) struct Bookmark {
    ticket: Ticket,
    owed: Vec<Owed>,
    /// It stands in for all of a part, whose waits in the save are then passed over.
    is_at_start: bool,
}

impl Bookmark {
    /// Call it in a replay, at each place where the code could be left. Gives the wait, if it is to be left here.
    pub(super) fn here(journal: &mut Journal, is_at_start: bool) -> Option<Self> {
        journal.reach_stop().map(|(why, number)| Self::new(journal, why, number, is_at_start))
    }

    #[cold]
    fn new(journal: &mut Journal, why: bookmarks::Bookmark, number: u64, is_at_start: bool) -> Self {
        let (track, mut ticket) = (journal.current, Ticket::new(Tag::Bookmark, journal.site));
        let owed = match why {
            bookmarks::Bookmark::New(owed) => owed,
            bookmarks::Bookmark::Saved(entry) => {
                journal.follow_turn(entry, track);
                ticket.past = entry;
                let past = &journal.attempt().past;
                let mut owed: Vec<Owed> = value::take(&mut past.value(entry)).unwrap_or_default();
                owed.iter_mut().for_each(|owed| owed.value.adopt(past.map.as_ref()));
                owed
            }
        };
        journal.write(track, Tag::Bookmark, number, &owed);
        ticket.has_begun(journal);
        Self { ticket, owed, is_at_start }
    }
}

impl Future for Bookmark {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        match current::mode() {
            Mode::Replay => {
                if current::journal(|journal| self.ticket.replay_end::<()>(journal)).is_some() {
                    return Poll::Ready(());
                }
                self.ticket.wait();
                wake::hold_interrupts_until_abandoned(&self.ticket, cx);
            }
            Mode::Tape(_) => {
                let tape = current::meet();
                if self.is_at_start {
                    tape.skip_rest();
                }
                wake::resume_soon(cx);
            }
            _ => {
                current::journal(|journal| self.ticket.end(journal, &()));
                current::owe(mem::take(&mut self.owed));
                return Poll::Ready(());
            }
        }
        current::pending()
    }
}

impl Drop for Bookmark {
    fn drop(&mut self) {
        if self.ticket.is_pending() && matches!(current::mode(), Mode::Live | Mode::Replay) {
            current::journal(|journal| self.ticket.abandon(journal));
        }
    }
}

/// The result of a wait or a combinator, held back at a bookmark. It is nearly always empty.
pub(crate) struct HeldBack<T>(Option<Box<(Bookmark, T)>>);

impl<T> HeldBack<T> {
    pub(crate) fn new() -> Self {
        Self(None)
    }

    pub(super) fn is_some(&self) -> bool {
        self.0.is_some()
    }

    /// Call it in a replay as the future ends. Returns false if the code goes on; if not, [`poll`](Self::poll) this.
    pub(super) fn stops(&mut self, result: impl FnOnce() -> T) -> bool {
        self.0 =
            current::journal(|journal| Bookmark::here(journal, false)).map(|bookmark| Box::new((bookmark, result())));
        self.is_some()
    }

    #[cold]
    pub(super) fn poll(&mut self, cx: &mut Context<'_>) -> Poll<T> {
        let is_over = self.0.as_mut().is_some_and(|held| Pin::new(&mut held.0).poll(cx).is_ready());
        self.0.take_if(|_| is_over).map_or(Poll::Pending, |held| Poll::Ready(held.1))
    }
}

/// A place where a replay may leave the code, for an `async fn`.
pub(super) async fn stop(is_at_start: bool) {
    if current::mode() == Mode::Replay {
        if let Some(bookmark) = current::journal(|journal| Bookmark::here(journal, is_at_start)) {
            Box::pin(bookmark).await;
        }
    }
}
