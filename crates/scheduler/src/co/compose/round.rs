//! One poll of the branches of a join or a race.

use super::branch::Branch;
use crate::resume::reporting::{self, with_report};
use crate::resume::{Gate, Needs, ambient, drift};
use crate::time::Remainder;
use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll};

/// Public only as the sealed traits need it to be.
#[allow(missing_debug_implementations)]
pub struct Round {
    /// Of the branches that are pending.
    needs: Needs,
    first_leaf: usize,
    /// One branch of a race is slow, and another waits for time.
    is_time_limited: bool,
    /// Inside `without_drift`: the remainder of the latest branch to end.
    latest: Option<Remainder>,
}

impl Round {
    #[inline]
    pub(super) fn new() -> Self {
        Self { needs: Needs::empty(), first_leaf: reporting::next_leaf(), is_time_limited: false, latest: None }
    }

    /// Keeps a branch's result in `output`. Returns whether it has finished.
    #[inline(always)]
    pub(super) fn join<F: Future>(
        &mut self,
        mut branch: Pin<&mut Branch<F>>,
        output: &mut Option<F::Output>,
        cx: &mut Context<'_>,
    ) -> bool {
        let remainder = drift::fork();
        match branch.as_mut().poll(cx) {
            Ok(value) => {
                *output = Some(value);
                if let Some(remainder) = remainder {
                    self.latest = Some(self.latest.unwrap_or_else(drift::get).latest(drift::get()));
                    drift::set(remainder);
                }
            }
            Err(needs) => self.needs |= needs,
        }
        !branch.is_live()
    }

    /// An empty list is a wait that is already over, so a loop of them must yield in the end.
    pub(super) fn pass_empty(&mut self, has_yielded: &mut bool) -> bool {
        let passes = if mem::replace(has_yielded, true) { !ambient::is_stopped() } else { Gate::admits() };
        self.needs = Needs::TICK;
        passes && !ambient::is_taping()
    }

    /// `ended_in` is the id of the last frame in which a branch ended, inside `without_drift`.
    #[inline]
    pub(super) fn end_join<T>(self, value: Option<T>, ended_in: &mut u64, cx: &Context<'_>) -> Poll<T> {
        if let Some(latest) = self.latest {
            let frame = ambient::now().frame_id;
            // Of two polls in one frame, only one can be for a timer. What the other was for ended later.
            let is_second = mem::replace(ended_in, frame) == frame;
            if value.is_some() {
                drift::set(if is_second { Remainder::Dropped } else { latest });
            }
        }
        self.end(value, cx)
    }

    #[inline(always)]
    pub(super) fn race<F: Future>(&mut self, branch: Pin<&mut Branch<F>>, cx: &mut Context<'_>) -> Option<F::Output> {
        let needs = match branch.poll(cx) {
            Ok(value) => return Some(value),
            Err(needs) => needs,
        };
        self.is_time_limited |= self.needs.is_time_limit_with(needs);
        self.needs |= needs;
        None
    }

    #[inline]
    pub(super) fn end_race<T>(mut self, value: Option<T>, cx: &Context<'_>) -> Poll<T> {
        if self.needs.contains(Needs::BLOCKED) {
            self.needs |= Needs::HOLD;
        }
        if self.is_time_limited {
            self.needs |= with_report(|report| report.limit_by_time(self.first_leaf));
        }
        self.end(value, cx)
    }

    #[inline]
    fn end<T>(self, value: Option<T>, cx: &Context<'_>) -> Poll<T> {
        let Some(value) = value else { return reporting::pending(self.needs, cx) };
        reporting::retract(self.first_leaf);
        Poll::Ready(value)
    }
}
