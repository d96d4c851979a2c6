//! A branch whose one wait cannot be over yet is not polled.
//!
//! While a body acts in every frame, the timer or the trigger beside it would be polled in every frame too, only to
//! report the same again. So such a wait *offers* to sleep, and the branch around it repeats that report by itself, until
//! the timer's deadline comes or any coroutine on this thread is woken. A branch sleeps only through update passes on
//! its coroutine's own clock: fixed passes, skips and saves poll it as ever.

use super::leaf::{Leaf, Marks, What};
use super::needs::Needs;
use super::{ambient, reporting};
use crate::task::Site;
use crate::time::{Base, End, NEVER};
use std::ops::Range;
use std::ptr;

const CHOICE: Needs = Needs::BLOCKED.union(Needs::BARRIER).union(Needs::SLOW);

/// Says that `wait` has just reported, and will report the same until its deadline or a wake.
pub(crate) fn offer<W>(wait: &W) {
    ambient::with(|ambient| ambient.sleep_offer.set(ambient.sleep_offer.get().max(ptr::from_ref(wait).addr())));
}

/// The report that a branch repeats, in less room than a leaf takes.
#[derive(Default)]
pub(crate) struct Sleep {
    wait: Sleeper,
    /// The thread's count of wakes when it fell asleep.
    wakes: u32,
}

#[derive(Default)]
enum Sleeper {
    #[default]
    Awake,
    Timer {
        site: Site,
        deadline: u64,
        /// How long after the deadline it ends exactly.
        tolerance: u32,
        /// The game time of the last poll that it was spared.
        seen: u64,
    },
    Input {
        site: Site,
        address: usize,
        is_choice: bool,
    },
}

impl Sleep {
    /// Reports the branch's wait and returns its needs, unless the branch must be polled.
    #[inline(always)]
    pub(crate) fn repeat_report(&mut self) -> Option<Needs> {
        let time = || ambient::with(|ambient| ambient.reading.for_sleepers.get());
        let is_undisturbed = || self.wakes == ambient::with(|ambient| ambient.events.wakes.get());
        match self.wait {
            Sleeper::Awake => {}
            Sleeper::Timer { site, deadline, tolerance, ref mut seen } if time() < deadline && is_undisturbed() => {
                *seen = time();
                let end = End { deadline, exact: deadline + u64::from(tolerance) };
                reporting::push(Leaf::new(What::Time(Base::Game, end), Some(site), false));
                return Some(Needs::HURRY);
            }
            Sleeper::Input { site, address, is_choice } if time() != NEVER && is_undisturbed() => {
                let what = if is_choice { What::Choice(address) } else { What::Prompt(address) };
                reporting::push(Leaf::new(what, Some(site), false));
                return Some(if is_choice { CHOICE } else { Needs::BLOCKED });
            }
            _ => self.wake(),
        }
        ambient::with(|ambient| ambient.sleep_offer.set(0));
        None
    }

    #[cold]
    fn wake(&mut self) {
        let Sleeper::Timer { seen, .. } = std::mem::take(&mut self.wait) else { return };
        // A timer that enters `unscaled` counts only as far as its last poll, so it is told of those that it missed.
        if ambient::now_or_outside().clock.unscaled() > 0 && !ambient::is_stopped() {
            ambient::with(|ambient| ambient.slept_until.set(ambient.slept_until.get().max(seen)));
        }
    }

    /// After a poll that gave `needs`: falls asleep if the one leaf from `first_leaf` on is that of a wait which has
    /// offered to. The wait must lie within `future`, so that nothing else can poll it meanwhile.
    #[inline]
    pub(crate) fn consider(&mut self, needs: Needs, first_leaf: usize, future: Range<usize>) {
        if !needs.intersects(Needs::UPDATE | Needs::CHANGED) {
            self.fall_asleep(needs, first_leaf, future);
        }
    }

    #[cold]
    fn fall_asleep(&mut self, needs: Needs, first_leaf: usize, future: Range<usize>) {
        ambient::with(|ambient| {
            // The offer is used up, so that no branch around this one sleeps on it.
            let is_alone =
                future.contains(&ambient.sleep_offer.replace(usize::MAX)) && ambient.report.len() == first_leaf + 1;
            if !is_alone || ambient.reading.for_sleepers.get() == NEVER {
                return;
            }
            let Leaf { what, site: Some(site), marks } = ambient.report.get(first_leaf) else { return };
            self.wakes = ambient.events.wakes.get();
            self.wait = match (what, needs) {
                _ if marks != Marks::empty() => return,
                (What::Time(Base::Game, End { deadline, exact }), Needs::HURRY) => {
                    let Ok(tolerance) = exact.wrapping_sub(deadline).try_into() else { return };
                    Sleeper::Timer { site, deadline, tolerance, seen: 0 }
                }
                (What::Choice(address), CHOICE) => Sleeper::Input { site, address, is_choice: true },
                (What::Prompt(address), Needs::BLOCKED) => Sleeper::Input { site, address, is_choice: false },
                _ => return,
            };
        });
    }
}
