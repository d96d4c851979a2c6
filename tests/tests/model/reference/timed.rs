//! The rules for timed waits, and for the remainders that they hand on inside `without_drift`.

use super::state::{Interval, Model, Now};
use super::thread::{Current, Delta};
use crate::program::Step;
use crate::trace::{Event, Pass};
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);

fn has_passed(length: Duration, age: Duration) -> bool {
    length.saturating_sub(age).as_nanos() * 1_000_000 <= length.as_nanos()
}

/// As much of `to` as `part` is of `from`.
fn convert(part: Duration, from: Duration, to: Duration) -> Duration {
    let rounded = (part.as_nanos() * to.as_nanos() + from.as_nanos() / 2).checked_div(from.as_nanos());
    if from == to { part } else { Duration::from_nanos(rounded.unwrap_or(0) as u64) }
}

impl Delta {
    /// The end of this frame, `game` long.
    fn last_game(self, game: Duration) -> Self {
        Self { game, real: convert(game, self.game, self.real) }
    }

    fn last_real(self, real: Duration) -> Self {
        Self { game: convert(real, self.real, self.game), real }
    }
}

impl Current<'_> {
    /// How long a second outside it is for its blocks.
    fn inner_second(&self) -> Duration {
        self.inner_delta(Delta { game: SECOND, real: SECOND }).game
    }

    /// A scope hands its block's remainder on, in the time of the code around it.
    pub(super) fn end_scope(&mut self, outer: Delta) {
        let last = self.parts.last().and_then(|part| part.remainder);
        self.remainder = match self.step {
            Step::Unscaled(_) => last.map(|late| outer.last_real(late.real)),
            Step::Scaled(..) | Step::OnClock(..) => {
                let inner = self.inner_second();
                last.map(|late| match inner.is_zero() {
                    true => outer.last_real(late.real),
                    false => Delta { game: convert(late.game, inner, SECOND), ..late },
                })
            }
            Step::Skippable { .. }
            | Step::Beat(..)
            | Step::Unskippable(_)
            | Step::Uninterruptible(_)
            | Step::WithoutDrift(_) => last,
            _ => self.remainder,
        };
    }
}

impl<'p> Model<'p> {
    /// Hands the last statement's remainder to a statement that begins, and to each of its blocks.
    pub(super) fn begin_timing(&mut self, this: &mut Current<'p>, remainder: Option<Delta>, now: Now) {
        let inner = remainder.map(|late| match this.step {
            Step::Scaled(..) | Step::OnClock(..) => {
                Delta { game: convert(late.game, SECOND, this.inner_second()), ..late }
            }
            _ => this.inner_delta(late),
        });
        this.parts.iter_mut().for_each(|part| part.remainder = inner);
        if let Step::Tick(number) = this.step {
            let interval = self.intervals[&(now.task, *number)];
            if interval.ticks > 0 {
                (this.ticks, this.age.game) = (interval.ticks, interval.age);
                return;
            }
        }
        this.age = remainder.unwrap_or_default();
        match this.step {
            Step::Seconds(_) | Step::RealSeconds(_) | Step::Timeout(..) => this.on = remainder.is_some(),
            Step::Tween(length) => {
                let is_over = length.is_zero() || has_passed(*length, this.age.game);
                let value = if is_over { 1.0 } else { this.age.game.div_duration_f64(*length) as f32 };
                self.trace.add(now.task, Event::Tweened(value));
                this.on = remainder.is_some() && is_over;
            }
            _ => {}
        }
    }

    pub(super) fn resume_timed(&mut self, this: &mut Current<'p>, now: Now) -> bool {
        let is_later = now.pass == Pass::Update && this.frames > this.acted_at;
        let may_end = self.is_running(now.task) && (is_later || this.on && now.pass == Pass::Update);
        let (length, age) = match this.step {
            Step::Tick(number) => {
                let period = self.intervals[&(now.task, *number)].period;
                let ticked = self.tick(this, period, now);
                self.intervals.insert((now.task, *number), Interval { period, ticks: this.ticks, age: this.age.game });
                return ticked;
            }
            Step::RealSeconds(length) => (*length, this.age.real),
            Step::Seconds(length) | Step::Tween(length) | Step::Timeout(length, _) => (*length, this.age.game),
            _ => unreachable!("{:?} has no length", this.step),
        };
        let done = may_end && has_passed(length, age);
        if matches!(this.step, Step::Tween(_)) && may_end && is_later {
            let value = if done { 1.0 } else { age.div_duration_f64(length) as f32 };
            self.trace_if(now.task, (!length.is_zero()).then_some(Event::Tweened(value)));
            this.acted_at = this.frames;
        }
        let late = age.saturating_sub(length);
        let is_real = matches!(this.step, Step::RealSeconds(_));
        this.remainder = done.then(|| if is_real { now.delta.last_real(late) } else { now.delta.last_game(late) });
        done
    }

    pub(super) fn tick(&mut self, this: &mut Current<'p>, period: Duration, now: Now) -> bool {
        let age = this.age.game;
        let is_due = |tick: u32| has_passed(period * tick, age);
        let is_later = now.pass == Pass::Update && this.frames > this.acted_at;
        if !self.is_running(now.task) || !is_later || !is_due(this.ticks + 1) {
            return false;
        }
        let missed = (this.ticks + 2..).take_while(|&tick| !period.is_zero() && is_due(tick)).count() as u32;
        (this.ticks, this.acted_at) = (this.ticks + 1 + missed, this.frames);
        let late = if period.is_zero() { period } else { age.saturating_sub(period * this.ticks) };
        this.remainder = Some(now.delta.last_game(late));
        self.trace_if(now.task, Some(Event::Ticked { missed: missed.into() }))
    }
}
