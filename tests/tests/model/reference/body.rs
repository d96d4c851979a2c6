//! The rules for waits, combinators, interrupts and skips.

use super::state::{Done, Interval, Model, Now, Panic};
use super::thread::{Current, Delta, OpenBeat, Place, Sender, Setting, Thread};
use crate::program::{Step, TaskId};
use crate::trace::{Event, Pass};
use skipbeat::{BeatEventKind, Status};

impl<'p> Model<'p> {
    /// Runs a block to its next wait or its end.
    pub(super) fn run(&mut self, thread: &mut Thread<'p>, now: Now) -> Done {
        let outer = std::mem::replace(&mut self.in_muted_block, now.muted);
        let done = self.run_steps(thread, now);
        self.in_muted_block = outer;
        done
    }

    fn run_steps(&mut self, thread: &mut Thread<'p>, now: Now) -> Done {
        let made_before = self.tasks.len();
        while !thread.done {
            if let Some(current) = &mut thread.current {
                if !self.resume_step(current, now)? {
                    current.parts.iter_mut().for_each(|part| part.remainder = None);
                    break;
                }
                thread.remainder = current.remainder.filter(|_| now.without_drift);
                if current.has_failed() {
                    (thread.rest, thread.failed) = (&[], true);
                }
                thread.current = None;
            } else if let Some(step) = thread.rest.first() {
                thread.rest = &thread.rest[1..];
                self.begin_step(step, thread, now)?;
            } else if let Some(guard) = thread.guards.pop() {
                self.due_cleanups.push(guard);
                self.settle();
            } else {
                thread.time_guards.clear();
                thread.done = true;
            }
        }
        thread.made.extend(made_before..self.tasks.len());
        Ok(thread.done)
    }

    /// Runs one of a combinator's blocks, which a stopped coroutine never does.
    fn branch(&mut self, thread: &mut Thread<'p>, now: Now) -> Done {
        if self.is_running(now.task) { self.run(thread, now) } else { Ok(thread.done) }
    }

    /// Drops the blocks, stops the coroutines that they started and runs their cleanups.
    fn abandon<'t>(&mut self, threads: impl IntoIterator<Item = &'t mut Thread<'p>>)
    where
        'p: 't,
    {
        for thread in threads.into_iter().map(std::mem::take) {
            self.due_cleanups.extend(thread.all_guards());
            for &task in &thread.made {
                if self.tasks[task].starter.is_some() {
                    self.stop(task);
                }
            }
        }
        self.settle();
    }

    fn begin_step(&mut self, step: &'p Step, thread: &mut Thread<'p>, now: Now) -> Result<(), Panic> {
        let task = now.task;
        match step {
            Step::Effect(label) => {
                let delta = (self.trace.pass != Pass::Between).then_some(now.delta.game);
                let unseen = delta.is_some() && self.world_skip.unseen;
                self.trace.add(task, Event::Effect { label: *label, skipping: self.is_skipping(now), unseen, delta });
            }
            Step::Sound => self.trace.add(task, Event::Sound { muted: self.is_muted(now) }),
            Step::Do(action) => self.loan(std::slice::from_ref(action), task)?,
            Step::Loan(actions) => self.loan(actions, task)?,
            Step::Defer(actions) => thread.guards.push(self.defer(actions, task, None)),
            Step::DeferComponent(actions) => {
                if let Some(entity) = self.tasks[task].entity.filter(|&it| self.is_running(task) && self.exists(it)) {
                    thread.guards.push(self.defer(actions, task, Some(entity)));
                }
            }
            Step::Guard(hold) => thread.time_guards.extend(self.bodys_guard(*hold)),
            Step::Fail => (thread.rest, thread.failed) = (&[], true),
            Step::NewInterval(number, period) => {
                self.intervals.insert((task, *number), Interval { period: *period, ..Interval::default() });
            }
            Step::ChangeClock(clock, change) => {
                self.clocks.entry((task, *clock)).or_default().change(*change);
                self.clock_changes += 1;
            }
            _ => thread.current = Some(Box::new(self.begin_wait(step, thread.remainder.take(), now))),
        }
        Ok(())
    }

    fn begin_wait(&mut self, step: &'p Step, remainder: Option<Delta>, now: Now) -> Current<'p> {
        let task = now.task;
        let (mut parts, mut clock, mut listener, mut mailbox) = (Vec::new(), Setting::default(), None, None);
        match step {
            Step::Pressed(keys) | Step::Prompt(keys) => {
                listener = Some(self.input.listen(*keys, Place::Wait(task, self.enclosing_clocks.clone())));
            }
            Step::Await(target) => {
                let awaited = target.among(self.tasks.len(), Some(task)).expect("there is at least this one");
                mailbox = Some(self.subscribe(task, Sender::Ending(awaited)));
            }
            Step::Interval { .. } | Step::Rounds(..) => parts.push(Thread::finished()),
            Step::Receive { signal, .. } => {
                mailbox = Some(self.subscribe(task, Sender::Signal(*signal)));
                parts.push(Thread::finished());
            }
            Step::Join(blocks) | Step::TryJoin(blocks) | Step::Race(blocks) => {
                parts.extend(blocks.iter().map(Thread::new))
            }
            Step::Scope { body: first, background: second, .. }
            | Step::Interruptible { trigger: first, body: second, .. }
            | Step::Skippable { trigger: first, body: second } => parts.extend([first, second].map(Thread::new)),
            Step::Timeout(_, body)
            | Step::Beat(_, body)
            | Step::Unskippable(body)
            | Step::Uninterruptible(body)
            | Step::WithoutDrift(body)
            | Step::Scaled(_, body)
            | Step::Unscaled(body) => parts.push(Thread::new(body)),
            Step::OnClock(number, body) => {
                clock = self.clock(task, *number);
                parts.push(Thread::new(body));
            }
            _ => {}
        }
        let mut this = Current {
            step,
            parts,
            frames: if now.before_update { -1 } else { 0 },
            age: Delta::default(),
            began_in_pass: now.pass_number,
            began_at_end: now.pass == Pass::EndOfFrame,
            acted_at: 0,
            rounds: 0,
            ticks: 0,
            on: false,
            called_off: false,
            remainder: None,
            clock,
            seen_paused: false,
            listener,
            mailbox,
            beat: if let Step::Beat(name, _) = step { self.begin_beat(name, now) } else { OpenBeat::default() },
        };
        self.begin_timing(&mut this, remainder, now);
        this
    }

    fn resume_step(&mut self, this: &mut Current<'p>, now: Now) -> Done {
        let task = now.task;
        // A stopped coroutine passes no wait, not even one that is already over.
        let running = self.is_running(task);
        let press = this
            .listener
            .as_ref()
            .filter(|_| running && !self.world_skip.unseen)
            .and_then(|listener| listener.press.take());
        let inner = Now { delta: this.inner_delta(now.delta), ..now };
        let done = match this.step {
            Step::Frames(0) => running,
            Step::Frames(count) => now.pass == Pass::Update && this.frames >= i64::from(*count),
            Step::Seconds(_) | Step::RealSeconds(_) | Step::Tween(_) | Step::Tick(_) => self.resume_timed(this, now),
            Step::FixedUpdate => now.pass == Pass::Fixed && now.pass_number != this.began_in_pass,
            Step::EndOfFrame => now.pass == Pass::EndOfFrame && this.frames >= i64::from(this.began_at_end),
            Step::UntilFlag(flag) | Step::Load(flag) => running && self.flags[*flag],
            Step::Prompt(_) => running && (self.is_skipping(now) || press.is_some()),
            Step::Pressed(_) => self.trace_if(task, press.map(Event::Pressed)),
            Step::Await(_) => {
                let mailbox = this.mailbox.as_ref().expect("it subscribed");
                let Sender::Ending(awaited) = mailbox.from else { unreachable!() };
                mailbox.awaited.set(true);
                let awaited = &mut self.tasks[awaited];
                awaited.error_is_unread &= !(running && awaited.cleaned_up && awaited.status == Status::Failed);
                let ending = (running && awaited.cleaned_up).then_some(Event::Awaited(awaited.status));
                self.trace_if(task, ending)
            }
            Step::Interval { times, body, .. } | Step::Receive { times, body, .. } | Step::Rounds(times, body) => {
                loop {
                    let round_over = self.run(&mut this.parts[0], now)?;
                    this.remainder = this.parts[0].remainder;
                    if !round_over || this.rounds == *times || this.parts[0].failed {
                        break round_over;
                    }
                    if !self.next_round(this, now) {
                        break false;
                    }
                    this.rounds += 1;
                    this.parts[0] =
                        Thread { remainder: this.remainder.filter(|_| now.without_drift), ..Thread::new(body) };
                }
            }
            Step::Join(_) | Step::TryJoin(_) => {
                let mut remainders = Vec::new();
                for index in 0..this.parts.len() {
                    let part = &mut this.parts[index];
                    if !part.done && self.branch(part, now)? {
                        remainders.push(part.remainder);
                        if now.pass == Pass::Fixed {
                            this.acted_at = this.frames + 1;
                        }
                        if part.failed && matches!(this.step, Step::TryJoin(_)) {
                            this.remainder = part.remainder;
                            self.abandon(this.parts.iter_mut().filter(|part| !part.done));
                            return Ok(true);
                        }
                    }
                }
                // A fixed pass counts as the end of its frame's time.
                let is_after_fixed_pass = this.acted_at == this.frames && this.frames > 0;
                this.remainder = remainders.into_iter().min().flatten().filter(|_| !is_after_fixed_pass);
                this.parts.iter().all(|part| part.done)
            }
            Step::Race(_) => {
                for index in 0..this.parts.len() {
                    if self.branch(&mut this.parts[index], now)? {
                        this.remainder = this.parts[index].remainder;
                        self.abandon(this.parts.iter_mut().filter(|part| !part.done));
                        self.trace.add(task, Event::Won(index));
                        return Ok(true);
                    }
                }
                false
            }
            Step::Timeout(..) => {
                let finished = self.branch(&mut this.parts[0], now)?;
                this.remainder = this.parts[0].remainder;
                let timed_out = !finished && self.resume_timed(this, now);
                if timed_out {
                    self.abandon(&mut this.parts);
                }
                self.trace_if(task, (finished || timed_out).then_some(Event::TimedOut(timed_out)))
            }
            Step::Scope { fallible, .. } => {
                let [body, background] = &mut this.parts[..] else { unreachable!() };
                let over = self.branch(body, now)? || self.branch(background, now)? && *fallible && background.failed;
                if over {
                    this.remainder = if body.done { body.remainder } else { background.remainder };
                    self.abandon(this.parts.iter_mut().filter(|part| !part.done));
                }
                over
            }
            Step::Interruptible { handler, .. } => {
                let [trigger, body] = &mut this.parts[..] else { unreachable!() };
                let fired = self.branch(trigger, now)?;
                let was_kept = fired && body.waits().uninterruptible;
                if !fired || was_kept {
                    self.branch(body, Now { interrupt_kept: now.interrupt_kept || fired, ..now })?;
                }
                let lands = fired && (body.done || self.is_running(task) && !body.waits().uninterruptible);
                let over = lands || body.done;
                this.remainder = if fired && !was_kept { trigger.remainder } else { body.remainder };
                if lands {
                    self.abandon([body]);
                    self.loan(handler, task)?;
                }
                self.trace_if(task, over.then_some(Event::Interrupted(lands)))
            }
            Step::Skippable { trigger: fresh_trigger, .. } => {
                let [trigger, body] = &mut this.parts[..] else { unreachable!() };
                let mut is_pending = false;
                // A trigger that fires is replaced at once, but only once in a resume.
                for _ in 0..2 {
                    if trigger.done {
                        *trigger = Thread { remainder: body.remainder, ..Thread::new(fresh_trigger) };
                    }
                    if !self.branch(trigger, now)? {
                        is_pending = true;
                        break;
                    }
                    this.on |= !body.waits().unskippable && !this.called_off;
                }
                let was_on = this.on;
                let done = self.is_running(task) && self.run_or_skip(body, &mut this.on, now)?;
                this.called_off = !is_pending && (this.called_off || was_on && self.cancelling);
                done
            }
            Step::Unskippable(_) => self.run(&mut this.parts[0], Now { skipping: false, muted: false, ..now })?,
            Step::Beat(name, _) => {
                let done = self.run(&mut this.parts[0], now)?;
                if done {
                    this.beat.0 = None;
                    self.note_beat(
                        name,
                        if this.has_failed() { BeatEventKind::Failed } else { BeatEventKind::Finished },
                        now,
                    );
                }
                done
            }
            Step::Uninterruptible(_) => {
                // While an interrupt is kept, no section is entered and none is left.
                this.on |= !now.interrupt_kept;
                this.on && self.run(&mut this.parts[0], Now { interrupt_kept: false, ..now })? && !now.interrupt_kept
            }
            Step::Scaled(..) | Step::Unscaled(_) => self.run(&mut this.parts[0], inner)?,
            Step::WithoutDrift(_) => self.run(&mut this.parts[0], Now { without_drift: true, ..now })?,
            Step::OnClock(clock, _) => {
                this.seen_paused = this.clock.is_paused();
                self.enclosing_clocks.push(*clock);
                let done = if this.seen_paused { Ok(false) } else { self.run(&mut this.parts[0], inner) };
                self.enclosing_clocks.pop();
                done?
            }
            _ => unreachable!("{:?} does not wait", this.step),
        };
        this.end_scope(now.delta);
        Ok(done)
    }

    /// Takes a loop's next value or tick, if that has come.
    fn next_round(&mut self, this: &mut Current<'p>, now: Now) -> bool {
        match this.step {
            Step::Interval { period, .. } => self.tick(this, *period, now),
            Step::Receive { .. } => {
                let Some(mailbox) = this.mailbox.as_ref().filter(|_| self.is_running(now.task)) else { return false };
                let value = mailbox.values.borrow_mut().pop_front();
                mailbox.awaited.set(value.is_none());
                this.remainder = None;
                self.trace_if(now.task, value.map(Event::Received))
            }
            _ => true,
        }
    }

    pub(super) fn trace_if(&mut self, task: TaskId, event: Option<Event>) -> bool {
        event.map(|event| self.trace.add(task, event)).is_some()
    }
}
