//! Types a line of pieces.

use super::cues::Reported;
use super::line::{Along, Line};
use super::mark::{Begun, Cursor, TypewriterMark, Wording};
use super::piece::{Piece, Typed};
use super::plain::checked_rate;
use crate::resumable::Resumable;
use crate::written::Written;
use skipbeat::{Co, Progress, Timer};
use std::fmt;
use std::ops::ControlFlow;
use std::pin::Pin;
use std::task::{Context, Poll};

/// The future from [`Motion::typewrite_pieces`](crate::Motion::typewrite_pieces).
///
/// One timer runs for the rest of the line, and begins again only when the rate changes, so no time is lost between
/// graphemes and pauses.
#[must_use = "a typewriter does nothing until you `.await` it"]
pub struct Typewriter<C, S, W> {
    co: Co<C>,
    line: Line,
    per_second: S,
    write: W,
    /// `None` before the first poll.
    cursor: Option<Cursor>,
    timer: Timer,
    /// The cues that were reported before a load, even those that this wording of the line lacks.
    before_load: Option<Box<Reported>>,
}

impl<C: 'static, S, W> Typewriter<C, S, W> {
    #[track_caller]
    pub(crate) fn new(co: Co<C>, pieces: &[Piece<'_>], per_second: S, write: W) -> Self {
        Self { co, line: Line::new(pieces), per_second, write, cursor: None, timer: co.seconds(0.0), before_load: None }
    }

    fn set_cursor(&mut self, cursor: Cursor) {
        self.cursor = Some(cursor);
        self.timer.reset(self.line.end().at.seconds_from(cursor.start, cursor.rate));
    }
}

/// # Saving
impl<C, S, W> Typewriter<C, S, W> {
    fn reported(&self, cursor: Cursor) -> Reported {
        let mut reported = self.before_load.as_deref().copied().unwrap_or_default();
        let reached = &self.line.cues[..self.line.steps[cursor.step].cues];
        reached.iter().filter(|cue| !cue.came_before_load).for_each(|cue| reported.add(&cue.name));
        reported
    }

    /// The cues behind a mark that does not list them. Every step up to the mark showed at least one more byte, or else
    /// was a pause or a cue. So in a line that has grown, that many pauses and cues have been passed as well.
    fn reported_by_place(&self, cursor: Cursor) -> Reported {
        let steps = &self.line.steps;
        let unseen = cursor.step.saturating_sub(cursor.written.unwrap_or(usize::MAX));
        let last_unseen =
            (1..steps.len()).filter(|&step| steps[step].bytes == steps[step - 1].bytes).take(unseen).last();
        let step = cursor.step.max(last_unseen.unwrap_or(0)).min(steps.len() - 1);
        let mut reported = Reported::default();
        self.line.cues[..steps[step].cues].iter().for_each(|cue| reported.add(&cue.name));
        reported
    }
}

impl Cursor {
    /// Passes the steps that are due. It writes at each cue, and once more if the text has grown since.
    fn advance<R: Written>(&mut self, line: &Line, now: Progress, mut write: impl FnMut(Typed<'_>) -> R) -> R {
        // As for a wait, a millionth of the time may remain.
        let allowed = if now.is_last { f64::INFINITY } else { now.elapsed_nanos as f64 * 1.000_001e-9 };
        let mut reached = line.steps[self.step];
        for next in &line.steps[self.step + 1..] {
            if next.at.seconds_from(self.start, self.rate) > allowed {
                break;
            }
            let is_cue = next.cues > reached.cues && !line.cues[reached.cues].came_before_load;
            (self.step, reached) = (self.step + 1, *next);
            if is_cue {
                self.written = Some(reached.bytes);
                match write(line.typed(reached, true)) {
                    result if result.failed() => return result,
                    _ => {}
                }
            }
        }
        if self.written.replace(reached.bytes) == Some(reached.bytes) {
            R::DONE
        } else {
            write(line.typed(reached, false))
        }
    }

    /// The same place, to go on from at another rate. The part of a grapheme or a pause that has passed is kept.
    fn at_rate(self, line: &Line, now: Progress, rate: f32) -> Self {
        let (reached, next) = (line.steps[self.step].at, line.steps.get(self.step + 1));
        let mut start =
            Along { typing: reached.typing.max(self.start.typing), pausing: reached.pausing.max(self.start.pausing) };
        let spent = now.elapsed_nanos as f64 * 1e-9 - start.seconds_from(self.start, self.rate);
        match next {
            Some(next) if spent > 0.0 && next.at.pausing > reached.pausing => start.pausing += spent,
            Some(_) if spent > 0.0 => start.typing += spent * f64::from(self.rate),
            _ => {}
        }
        Self { start, rate, ..self }
    }
}

/// No field is ever pinned.
impl<C, S, W> Unpin for Typewriter<C, S, W> {}

impl<C, S, W, R> Future for Typewriter<C, S, W>
where
    C: 'static,
    S: FnMut(&mut C) -> f32,
    W: FnMut(&mut C, Typed<'_>) -> R,
    R: Written,
{
    type Output = R;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<R> {
        let this = self.get_mut();
        loop {
            let Self { co, line, per_second, write, cursor, timer, .. } = this;
            let Some(cursor) = cursor else {
                let rate = checked_rate(co.with(per_second));
                this.set_cursor(Cursor { step: 0, start: Along::default(), rate, written: None });
                continue;
            };
            let typed = timer.poll_frames(cx, |now| {
                // Each write is a loan of its own, so what it sets off is done before the next.
                let written = cursor.advance(line, now, |typed| co.with(|context| write(context, typed)));
                if written.failed() {
                    return ControlFlow::Break(Err(written));
                }
                match (!now.is_first && !now.is_last).then(|| checked_rate(co.with(per_second))) {
                    Some(rate) if rate != cursor.rate => ControlFlow::Break(Ok(cursor.at_rate(line, now, rate))),
                    _ => ControlFlow::Continue(()),
                }
            });
            match std::task::ready!(typed) {
                ControlFlow::Break(Ok(cursor)) => this.set_cursor(cursor),
                ControlFlow::Break(Err(failed)) => return Poll::Ready(failed),
                ControlFlow::Continue(()) => return Poll::Ready(R::DONE),
            }
        }
    }
}

impl<C, S, W, R> Resumable<C> for Typewriter<C, S, W>
where
    C: 'static,
    S: FnMut(&mut C) -> f32,
    W: FnMut(&mut C, Typed<'_>) -> R,
    R: Written,
{
    type Mark = TypewriterMark;

    fn mark(&self, _: &mut C) -> TypewriterMark {
        TypewriterMark(self.cursor.map(|cursor| Begun {
            cursor,
            wording: Some(Wording { fingerprint: self.line.fingerprint(), cues: self.reported(cursor) }),
        }))
    }

    fn restore(&mut self, mark: TypewriterMark, _: &mut C) {
        let reported = mark.0.map(|Begun { cursor, wording }| match wording {
            Some(wording) => wording.cues,
            None => self.reported_by_place(cursor),
        });
        let mut was_reported = reported.unwrap_or_default().matcher();
        self.line.cues.iter_mut().for_each(|cue| cue.came_before_load = was_reported(&cue.name));
        (self.cursor, self.before_load) = (None, reported.map(Box::new));

        let Some(Begun { cursor: Cursor { step, start, rate, written }, wording }) = mark.0 else { return };
        // Another wording is walked from its start, as far as the time allows, and is written even if it is as long.
        let is_the_same = wording.is_none_or(|wording| wording.fingerprint == self.line.fingerprint());
        let fit = |value: f64| if value.is_finite() { value.max(0.0) } else { 0.0 };
        let mut start = Along { typing: fit(start.typing), pausing: fit(start.pausing) };
        if !is_the_same {
            // The pauses among the graphemes that had been typed by then are over.
            let typed = self.line.steps.iter().take_while(|step| step.at.typing < start.typing);
            start.pausing = typed.fold(start.pausing, |pausing, step| pausing.max(step.at.pausing));
        }
        self.set_cursor(Cursor {
            step: if is_the_same { step.min(self.line.steps.len() - 1) } else { 0 },
            start,
            rate: if rate > 0.0 { rate } else { 0.0 },
            written: written.filter(|_| is_the_same),
        });
    }

    fn timer(&mut self) -> &mut Timer {
        &mut self.timer
    }

    fn text_hash(&self) -> Option<u32> {
        Some(self.line.fingerprint())
    }

    fn show_whole_text(&mut self) {
        self.co.with(|context| (self.write)(context, self.line.typed(self.line.end(), false)));
    }
}

impl<C, S, W> fmt::Debug for Typewriter<C, S, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Typewriter").field("cursor", &self.cursor).finish_non_exhaustive()
    }
}
