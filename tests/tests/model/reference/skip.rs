//! The rules for a skip. It runs every virtual frame, and jumps over none.

use super::state::{Done, Model, Now, take_fixed_steps};
use super::thread::{Delta, Thread};
use crate::trace::Pass;

impl<'p> Model<'p> {
    /// Resumes a body that can be skipped, and clears `skip_is_on` where the skip ends.
    pub(super) fn run_or_skip(&mut self, body: &mut Thread<'p>, skip_is_on: &mut bool, outer: Now) -> Done {
        *skip_is_on &= !self.cancelling;
        let mut now = Now { skipping: outer.skipping || *skip_is_on, muted: outer.muted || *skip_is_on, ..outer };
        if *skip_is_on && now.pass == Pass::Update {
            let mut changes = self.clock_changes;
            self.resume_until_quiet(body, &mut now)?;
            while self.can_hurry(body, now, changes) {
                if body.waits().end_of_frame {
                    self.virtual_pass(body, &mut now, Pass::EndOfFrame)?;
                }
                if self.can_hurry(body, now, changes) {
                    changes = self.clock_changes;
                    self.next_virtual_frame(body, &mut now)?;
                }
            }
        } else {
            self.run(body, now)?;
        }
        *skip_is_on &= !self.cancelling && now.skipping && !body.waits().unskippable;
        Ok(body.done)
    }

    /// Runs it as far as its update pass.
    fn next_virtual_frame(&mut self, body: &mut Thread<'p>, now: &mut Now) -> Done {
        let (length, step, task) = (self.settings.skip_frame, self.settings.fixed_step, now.task);
        body.read_clocks(&|clock| self.clock(task, clock));
        now.delta = Delta { game: step, real: length };
        for _ in 0..take_fixed_steps(&mut now.fixed_rest, length, step) {
            if body.waits().fixed_pass {
                self.virtual_pass(body, now, Pass::Fixed)?;
            }
        }
        now.delta.game = length;
        body.age(now.delta);
        self.virtual_pass(body, now, Pass::Update)
    }

    fn virtual_pass(&mut self, body: &mut Thread<'p>, now: &mut Now, pass: Pass) -> Done {
        self.passes += 1;
        (now.pass, now.pass_number, now.before_update) = (pass, self.passes, pass == Pass::Fixed);
        if self.is_over(body, *now) { Ok(body.done) } else { self.resume_until_quiet(body, now) }
    }

    /// Resumes the body, and again for as long as it wakes itself.
    fn resume_until_quiet(&mut self, body: &mut Thread<'p>, now: &mut Now) -> Done {
        loop {
            let wakes = self.tasks[now.task].wakes;
            self.run(body, *now)?;
            now.skipping &= !body.waits().unskippable;
            now.muted &= !body.waits().unskippable;
            if self.tasks[now.task].wakes == wakes || self.is_over(body, *now) {
                return Ok(body.done);
            }
        }
    }

    fn is_over(&self, body: &Thread<'p>, now: Now) -> bool {
        let interrupt_lands = now.interrupt_kept && !body.waits().uninterruptible;
        body.done || !self.is_running(now.task) || interrupt_lands
    }

    fn can_hurry(&mut self, body: &Thread<'p>, now: Now, earlier_clock_changes: u32) -> bool {
        let waits = body.waits();
        // Only the budget ends some of these skips, and the reference has none.
        if waits.at_scale_zero && now.skipping {
            self.stop_comparing();
            return false;
        }
        // After any change to a `Clock`, a paused scope gets one more frame to see whether it was resumed.
        let moves = waits.time || waits.paused_clock && self.clock_changes != earlier_clock_changes;
        now.skipping && !self.cancelling && moves && !waits.raced_outsider && !self.is_over(body, now)
    }
}
