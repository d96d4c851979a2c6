//! Beats: the named parts of a scene.

use super::context::Co;
use crate::control::Handle;
use crate::engine::{self, BeatEventKind, Engine};
use crate::task::{Error, TaskCell};
use pin_project_lite::pin_project;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::{fmt, thread};

/// # Beats
impl<C: 'static> Co<C> {
    /// Runs `body` as a *beat*: a part of a scene that has a name.
    ///
    /// A skip can [run to it](Handle::skip_to), the host [is told](crate::Scheduler::beat_events) when it begins and
    /// ends, and the inspector and every problem name it. Beats nest, and may be joined. One costs no frame.
    ///
    /// ```
    /// use skipbeat::Scheduler;
    /// use std::time::Duration;
    ///
    /// let (mut scheduler, mut gold) = (Scheduler::<u32>::new(), 100);
    /// let scene = scheduler.start(&mut gold, async |co| {
    ///     co.beat("halt", async || co.seconds(3.0).await).await;
    ///     co.beat("pay", async || co.with(|gold| *gold -= 10)).await;
    ///     co.beat("farewell", async || co.seconds(3.0).await).await;
    /// });
    /// scene.skip_to("farewell");
    /// scheduler.step(&mut gold, Duration::from_millis(10));
    /// assert_eq!(gold, 90);
    /// assert_eq!(scheduler.inspect().next().unwrap().beats, ["farewell"]);
    /// ```
    pub fn beat<B: FnOnce() -> F, F: Future>(
        self,
        name: &str,
        body: B,
    ) -> impl Future<Output = F::Output> + use<C, B, F> {
        Beat::new(name, body, |_| None)
    }

    /// Like [`beat`](Self::beat), for a body that uses `?`. If its error ends the coroutine, the problem names the beat.
    pub fn try_beat<T, B, F>(self, name: &str, body: B) -> impl Future<Output = Result<T, Error>> + use<C, T, B, F>
    where
        B: FnOnce() -> F,
        F: Future<Output = Result<T, Error>>,
    {
        Beat::new(name, body, |result| result.as_ref().err())
    }
}

pin_project! {
    /// Written by hand, since an `async` block around the body adds 16 instructions to each resume.
    struct Beat<B, F: Future> {
        // Before `open`, so that inner beats are abandoned first.
        #[pin]
        running: Option<F>,
        open: Option<OpenBeat>,
        unbegun: Option<(Arc<str>, B)>,
        error_in: fn(&F::Output) -> Option<&Error>,
    }
}

impl<B: FnOnce() -> F, F: Future> Beat<B, F> {
    fn new(name: &str, body: B, error_in: fn(&F::Output) -> Option<&Error>) -> Self {
        Self { running: None, open: None, unbegun: Some((name.into(), body)), error_in }
    }

    #[cold]
    fn begin(self: Pin<&mut Self>) {
        let mut this = self.project();
        let (name, body) = this.unbegun.take().expect("a beat was polled after it had finished");
        *this.open = Some(OpenBeat::begin(name));
        this.running.set(Some(body()));
    }

    #[cold]
    fn end(self: Pin<&mut Self>, value: &F::Output) {
        let mut this = self.project();
        this.running.set(None);
        match (this.open.take(), (this.error_in)(value)) {
            (Some(open), Some(error)) => open.fail(error),
            (open, _) => open.into_iter().for_each(OpenBeat::finish),
        }
    }
}

impl<B: FnOnce() -> F, F: Future> Future for Beat<B, F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        loop {
            if let Some(running) = self.as_mut().project().running.as_pin_mut() {
                let value = ready!(running.poll(cx));
                self.end(&value);
                return Poll::Ready(value);
            }
            self.as_mut().begin();
        }
    }
}

/// Marks a coroutine as being in a beat, for a crate that has beats of its own. Dropping it abandons the beat.
///
/// It makes no event and ends no skip while its coroutine is being saved, loaded or forgotten, or while that
/// coroutine's scheduler is not running.
#[must_use = "the beat is abandoned when this is dropped: keep it while the body runs, then call `finish`"]
pub struct OpenBeat {
    cell: Arc<TaskCell>,
    id: u64,
}

impl OpenBeat {
    /// Begins a beat of the running coroutine. A skip that runs to it has ended when this returns.
    ///
    /// # Panics
    /// Outside a step.
    #[track_caller]
    pub fn begin(name: impl Into<Arc<str>>) -> Self {
        let name = name.into();
        let beat = Self::enter(Arc::clone(&name), engine::with(Engine::acting_cell));
        engine::with(|engine| engine.on_beat(&beat.cell, name, BeatEventKind::Began));
        beat
    }

    /// Puts `coroutine` back in a beat that began before a save. It makes no event, and works outside a step.
    pub fn replayed<T>(name: impl Into<Arc<str>>, coroutine: &Handle<T>) -> Self {
        Self::enter(name.into(), Arc::clone(&coroutine.cell))
    }

    /// Ends the beat, whose body has returned.
    pub fn finish(self) {
        self.leave(Some(BeatEventKind::Finished));
    }

    /// Ends the beat, whose body has returned `error`.
    pub fn fail(self, error: &Error) {
        if let Some(failure) = engine::try_with(|engine| engine.failure(error)) {
            self.cell.with_beats(|beats| beats.note_failure(self.id, failure));
        }
        self.leave(Some(BeatEventKind::Failed));
    }

    /// Leaves the beat with no event.
    pub fn discard(self) {
        self.leave(None);
    }

    fn enter(name: Arc<str>, cell: Arc<TaskCell>) -> Self {
        Self { id: cell.with_beats(|beats| beats.enter(name)), cell }
    }

    /// Does nothing the second time.
    fn leave(&self, kind: Option<BeatEventKind>) {
        if let Some((name, kind)) = self.cell.with_beats(|beats| beats.leave(self.id)).zip(kind) {
            engine::try_with(|engine| engine.on_beat(&self.cell, name, kind));
        }
    }
}

impl Drop for OpenBeat {
    fn drop(&mut self) {
        if thread::panicking() {
            self.cell.with_beats(|beats| beats.note_panic());
        }
        self.leave(Some(BeatEventKind::Abandoned));
    }
}

impl fmt::Debug for OpenBeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenBeat").finish_non_exhaustive()
    }
}
