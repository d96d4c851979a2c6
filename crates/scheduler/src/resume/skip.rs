//! The local skip: runs one body through virtual frames, while the rest of the game stands still.

use super::ambient::{self, READY_LIMIT, Spent};
use super::needs::Needs;
use super::port::Port;
use super::relays::Relays;
use super::reporting::{self, Polled, with_report};
use super::skip_budget::{Settings, SkipBudget};
use super::{drift, leaf, loan};
use crate::task::ProblemKind;
use crate::time::{NEVER, Now, Phase};
use std::mem;
use std::task::{Poll, Waker};

/// How often handles and signals may resume one coroutine again in one pass.
pub(crate) const WAKE_LIMIT: u8 = 100;

/// In how many frames running a skip may spend its whole budget.
const PATIENCE: u8 = 10;

/// As [`Spent::virtual_frames`]: a skip has given up in this resume, so one around it need not say so too.
const GAVE_UP: u32 = u32::MAX;

/// The state of a skip of one scope or one coroutine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Skip {
    pub(crate) is_on: bool,
    /// It gave up or was cancelled, so a trigger that is still ready must not begin it again.
    pub(crate) is_called_off: bool,
    /// In how many frames running it has run out of budget, and the id of the last. 0 unless it is on.
    strikes: u8,
    ran_out_in: u64,
}

impl Skip {
    /// Begins, unless the body's `last` report shows it at a place where skips end.
    pub(crate) fn begin(&mut self, last: Needs) {
        self.is_on |= !last.contains(Needs::BARRIER);
    }

    pub(crate) fn call_off(&mut self) {
        *self = Self { is_called_off: self.is_on || self.is_called_off, ..Self::default() };
    }

    /// Polls the body with `now` as its clock, which a skip leaves at its last virtual frame.
    pub(crate) fn poll<T>(&mut self, now: &mut Now, waker: &Waker, poll: impl FnMut() -> Poll<T>) -> Polled<T> {
        let is_cancelled = || ambient::with(|ambient| ambient.cancels_skips.get());
        if is_cancelled() {
            self.call_off();
        }
        let frame = now.frame_id;
        now.skipping |= self.is_on;
        now.muted |= self.is_on;
        let may_run = self.is_on && now.phase == Phase::Update && (self.strikes == 0 || self.ran_out_in != frame);
        let polled = match may_run {
            true => ambient::try_port(|engine| self.run(engine, now, frame, waker, poll)),
            false => Some(ambient::within(*now, || reporting::collect(poll))),
        };
        let Some(polled) = polled else { loan::outside_step() };
        polled.map_err(|needs| {
            if is_cancelled() {
                self.call_off();
            } else if needs.contains(Needs::BARRIER) {
                (self.is_on, self.strikes) = (false, 0);
            }
            let needs = if may_run { needs | Needs::CHANGED } else { needs };
            if self.is_on { needs | Needs::UPDATE | Needs::SKIPPING } else { needs }
        })
    }

    fn run<T>(
        &mut self,
        engine: &dyn Port,
        now: &mut Now,
        frame: u64,
        waker: &Waker,
        poll: impl FnMut() -> Poll<T>,
    ) -> Polled<T> {
        let (budget, first_relay, first_leaf) = (engine.skip_budget(), engine.relays().len(), reporting::next_leaf());
        let mut frames = VirtualFrames {
            now,
            relays: engine.relays(),
            budget,
            settings: budget.settings.get(),
            waker,
            first_relay,
            first_leaf,
            poll,
            spent: 0,
            starts: ambient::with(|ambient| ambient.events.starts.get()),
            clock_changed: false,
            ran_out: false,
        };
        let needs = match ambient::within(*frames.now, || frames.run()) {
            Ok(needs) => needs,
            Err(value) => return Ok(value),
        };
        let ran_out = frames.ran_out;
        self.is_on = now.skipping;
        (self.strikes, self.ran_out_in) = if ran_out { (self.strikes.saturating_add(1), frame) } else { (0, 0) };
        if self.strikes >= PATIENCE {
            self.give_up(engine, first_leaf);
        } else if ran_out {
            budget.count_ran_out();
        }
        Err(needs)
    }

    #[cold]
    fn give_up(&mut self, engine: &dyn Port, first_leaf: usize) {
        self.call_off();
        let spent = ambient::with(|ambient| ambient.spent.replace(Spent { ready_waits: 0, virtual_frames: GAVE_UP }));
        if spent.virtual_frames != GAVE_UP {
            let wait = with_report(|report| leaf::headline(report.leaves(first_leaf)));
            let wait = wait.map_or(String::new(), |wait| format!(", still waiting on {wait}"));
            let message = format!(
                "gave up after spending its whole budget in {PATIENCE} frames running{wait}. If it waits for the \
                 game's own systems, use `skip_world`; if it loops for ever, keep the loop out of what is skipped, or \
                 make it the background of a `scope`; if it is only long, raise `set_skip_budget`"
            );
            engine.report(ProblemKind::Skip, message);
        }
    }

    /// Between frames, the frame in which it last ran out no longer matters.
    pub(crate) fn to_word(self) -> u64 {
        u64::from(self.is_on) | u64::from(self.is_called_off) << 1 | u64::from(self.strikes) << 2
    }

    pub(crate) fn from_word(word: u64) -> Self {
        Self { is_on: word & 1 != 0, is_called_off: word & 2 != 0, strikes: (word >> 2) as u8, ran_out_in: NEVER }
    }
}

/// One run of a skip: the real update pass, then virtual frames until the body finishes or cannot be hurried.
struct VirtualFrames<'a, P> {
    now: &'a mut Now,
    relays: &'a Relays,
    budget: &'a SkipBudget,
    settings: Settings,
    waker: &'a Waker,
    first_relay: usize,
    first_leaf: usize,
    poll: P,
    /// Of the total budget.
    spent: u64,
    /// The count of starts when they were last paid for.
    starts: u32,
    /// A clock changed in this frame, so the deadlines hold only until the next.
    clock_changed: bool,
    ran_out: bool,
}

/// The methods return the body's value as `Err`, so that `?` leaves as soon as the body finishes.
impl<T, P: FnMut() -> Poll<T>> VirtualFrames<'_, P> {
    fn run(&mut self) -> Result<Needs, T> {
        let mut needs = self.poll_until_quiet()?;
        // A clock may have changed earlier in the real frame, so the first virtual one is never jumped.
        let mut may_jump = false;
        while self.can_hurry(needs) {
            if !self.pay_for_frame() {
                self.ran_out = true;
                break;
            }
            if needs.contains(Needs::END_OF_FRAME) {
                needs = self.pass(Phase::EndOfFrame, self.now.delta)?;
                if !self.can_hurry(needs) {
                    break;
                }
            }
            for _ in 0..self.advance(needs, mem::replace(&mut may_jump, true)) {
                if needs.contains(Needs::FIXED) {
                    needs = self.pass(Phase::Fixed, self.settings.fixed_step)?;
                    if self.cut_is_due(needs) {
                        return Ok(needs);
                    }
                }
            }
            needs = self.pass(Phase::Update, self.settings.skip_frame)?;
        }
        Ok(needs)
    }

    fn pay_for_frame(&mut self) -> bool {
        ambient::with(|ambient| {
            let Spent { ready_waits, virtual_frames } = ambient.spent.get();
            if virtual_frames >= self.settings.skip_budget || !self.budget.allows(self.spent) {
                return false;
            }
            // A frame that a spinning loop filled costs as much as it spun, or the two limits would multiply.
            let frames = if ready_waits < READY_LIMIT { 1 } else { READY_LIMIT };
            let virtual_frames = virtual_frames.saturating_add(frames).min(GAVE_UP - 1);
            ambient.spent.set(Spent { ready_waits: 0, virtual_frames });
            let starts = ambient.events.starts.get();
            let started = starts.wrapping_sub(mem::replace(&mut self.starts, starts));
            let cost = u64::from(frames) + u64::from(started) * SkipBudget::START;
            self.budget.spend(cost);
            self.spent += cost;
            true
        })
    }

    fn can_hurry(&self, needs: Needs) -> bool {
        let moves = needs.contains(Needs::HURRY) || needs.contains(Needs::SCOPE_PAUSED) && self.clock_changed;
        let is_over = ambient::with(|ambient| ambient.reading.is_stopped() || ambient.cancels_skips.get());
        self.now.skipping && moves && !needs.contains(Needs::HOLD) && !self.cut_is_due(needs) && !is_over
    }

    fn cut_is_due(&self, needs: Needs) -> bool {
        self.now.interrupt_pending && !needs.contains(Needs::GUARDED)
    }

    /// Moves to the next frame in which something happens, and returns its number of fixed passes.
    fn advance(&mut self, needs: Needs, may_jump: bool) -> u32 {
        let (length, at) = (self.settings.skip_frame, self.now.at);
        let frames_until = |deadline: u64, time: u64| match deadline {
            NEVER => NEVER,
            _ => deadline.saturating_sub(time).div_ceil(length).max(1),
        };
        let frames = if needs.intersects(Needs::EACH_FRAME) || self.clock_changed || !may_jump {
            1
        } else {
            let (game, real) = with_report(|report| report.deadlines(self.first_leaf));
            frames_until(game, at.game).min(frames_until(real, at.real))
        };
        let time = frames.saturating_mul(length);
        self.clock_changed = false;
        self.now.at = at.plus(frames, time, time);
        self.now.real_delta = length;
        self.now.frame_id = ambient::fresh_id();
        self.now.fixed_steps_after(time, self.settings.fixed_step)
    }

    fn pass(&mut self, phase: Phase, delta: u64) -> Result<Needs, T> {
        (self.now.phase, self.now.delta, self.now.pass_id) = (phase, delta, ambient::fresh_id());
        self.poll_until_quiet()
    }

    /// Polls again when one branch has woken another, as a real pass would.
    fn poll_until_quiet(&mut self) -> Result<Needs, T> {
        let events = || ambient::with(|ambient| (ambient.events.self_wakes.get(), ambient.events.clock_changes.get()));
        let mut needs = Needs::empty();
        for _ in 0..=WAKE_LIMIT {
            if ambient::is_stopped() {
                break;
            }
            self.relays.wake_from(self.first_relay, self.waker);
            reporting::retract(self.first_leaf);
            let before = events();
            ambient::with(|ambient| ambient.reading.set(*self.now));
            needs = match reporting::collect(&mut self.poll) {
                Ok(value) => return Err(value),
                Err(needs) => needs,
            };
            drift::drop_remainder();
            // The engine counts the wakes as it reads its mail.
            ambient::clean_up_if_due();
            let after = events();
            if needs.contains(Needs::BARRIER) {
                (self.now.skipping, self.now.muted) = (false, false);
            }
            self.clock_changed |= after.1 != before.1;
            if after.0 == before.0 || self.cut_is_due(needs) {
                break;
            }
        }
        Ok(needs)
    }
}
