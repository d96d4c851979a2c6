//! The future that the scheduler runs for a saved coroutine.

use super::bookmark::Bookmark;
use super::part;
use crate::book::link::{Link, Packed};
use crate::book::members::Members;
use crate::book::registry::{Body, Registered, Registry};
use crate::format::entry::Tag;
use crate::format::line::Site;
use crate::journal::current::{self, Mode, Purpose};
use crate::journal::label;
use crate::journal::log::{Journal, TapePoll};
use crate::journal::tape::TapeBuffer;
use crate::replay::attempt::Attempt;
use crate::replay::past::NONE;
use skipbeat::adapter::saving::{self, Tape};
use skipbeat::{Error, Handle, Scheduler};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll};

/// Something to do inside a coroutine, on its clock and on its behalf.
pub(crate) type Job = Box<dyn FnOnce(&mut Root, &mut Context<'_>)>;

thread_local! {
    static JOB: Cell<Option<Job>> = const { Cell::new(None) };
}

/// Has the saved coroutine `handle` do `job`, and gives the result. With `reschedule`, the coroutine then waits for
/// what the job's polls reported.
pub(crate) fn visit<C: 'static, R: 'static>(
    (scheduler, context): (&mut Scheduler<C>, &mut C),
    handle: &Handle,
    reschedule: bool,
    job: impl FnOnce(&mut Root, &mut Context<'_>) -> R + 'static,
) -> Option<R> {
    let result = Rc::new(Cell::new(None));
    let done = Rc::clone(&result);
    JOB.set(Some(Box::new(move |root, cx| done.set(Some(job(root, cx))))));
    current::in_mode(Mode::Visit, || saving::visit(scheduler, context, handle, reschedule));
    JOB.take();
    result.take()
}

/// It has a body and a journal, or neither, before its first resume.
pub(crate) struct Root {
    body: Option<Body>,
    pub(crate) journal: Option<Box<Journal>>,
    after_load: Option<Box<AfterLoad>>,
    pub(crate) link: Arc<Link>,
    pub(crate) site: Site,
}

/// What a load has left for the next resume.
#[derive(Default)]
struct AfterLoad {
    /// The body is left at its start.
    bookmark: Option<Bookmark>,
    /// Shows the texts that a patch has changed.
    show_texts: Option<Job>,
}

impl Root {
    pub(crate) fn new(link: Arc<Link>, site: Site) -> Self {
        Self { body: None, journal: None, after_load: None, link, site }
    }

    /// Runs none of the body's code.
    fn make_body(&self) -> Result<(Body, Rc<Registered>), Error> {
        let (body, arguments) = {
            let state = self.link.state();
            (state.body, state.arguments.clone())
        };
        let name = body.map_or("", |body| body.name);
        let registered = body.and_then(|body| saving::extension::<Registry>()?.of(body)).ok_or_else(|| {
            let remedy = "it must take a `SavedCo`, and be given to `register` before it starts";
            Error::new(format!("the saved body `{name}` is not registered: {remedy}"))
        })?;
        let body = arguments.and_then(|arguments| (registered.make)(&arguments)).ok_or_else(|| {
            Error::new(format!("the argument of `{name}` cannot be written and read back: see `skipbeat_save::Data`"))
        })?;
        Ok((body, registered))
    }

    #[cold]
    fn begin(&mut self) -> Result<(), Error> {
        let co = saving::co::<()>();
        if let Some(members) = saving::extension::<Members>().filter(|_| self.link.id() == 0) {
            self.link.state().handle = Some(co.handle());
            members.enrol(&self.link);
        }
        let (body, registered) = self.make_body()?;
        (self.body, self.journal) = (Some(body), Some(Box::new(Journal::new(self.site))));
        let mut state = self.link.state();
        state.stamp(&registered.name);
        state.identity.first_frame.get_or_insert(co.frame());
        Ok(())
    }

    #[cold]
    fn end(&mut self, result: Result<Packed, Error>) -> Result<(), Error> {
        let (packed, result) = match result {
            Ok(packed) => (packed, Ok(())),
            Err(error) => (Packed { bytes: error.to_string().into_bytes(), links: Vec::new() }, Err(error)),
        };
        self.link.state().result = packed;
        result
    }

    /// Polls the body, unless it is left at its start.
    #[inline]
    fn poll_body(&mut self, mode: Mode, cx: &mut Context<'_>) -> Poll<Result<Packed, Error>> {
        let Self { body: Some(body), journal, after_load, .. } = self else { return Poll::Pending };
        current::enter(journal, mode, || {
            if let Some(AfterLoad { bookmark, .. }) = after_load.as_deref_mut() {
                std::task::ready!(bookmark.as_mut().map_or(Poll::Ready(()), |bookmark| Pin::new(bookmark).poll(cx)));
                *bookmark = None;
            }
            label::outside(|| current::checked(|| body.as_mut().poll(cx)))
        })
    }

    /// What comes before the body in some live polls.
    #[cold]
    fn prepare(&mut self, cx: &mut Context<'_>) {
        if let Some(job) = self.after_load.as_mut().and_then(|after| after.show_texts.take()) {
            job(self, cx);
        }
        self.after_load.take_if(|after| after.bookmark.is_none());
        if let Some(journal) = self.journal.as_mut().filter(|journal| saving::is_cutting() && !journal.keeps_interrupt)
        {
            journal.keeps_interrupt = true;
            journal.write(0, Tag::InterruptKept, 0, &());
        }
    }
}

/// # For a save or a load
impl Root {
    /// The journal of a body that has begun.
    pub(crate) fn journal(&mut self) -> &mut Journal {
        self.journal.as_mut().expect("the body has begun")
    }

    /// Polls as the last resume did: with an interrupt waiting, if that had one.
    fn poll_as_before(&mut self, mode: Mode, cx: &mut Context<'_>) -> bool {
        saving::with_cutting(self.journal().keeps_interrupt, || self.poll_body(mode, cx).is_ready())
    }

    /// Passes the state of all that is pending through `tape`.
    pub(crate) fn pass_tape(&mut self, purpose: Purpose, tape: &Rc<TapeBuffer>, cx: &mut Context<'_>) -> TapePoll {
        let poll = TapePoll { tape: Rc::clone(tape), met: 0, unsaved: Vec::new(), beats: Vec::new() };
        self.journal().tape_poll = Some(poll);
        saving::with_tape(Some(Rc::clone(tape) as Rc<dyn Tape>), || self.poll_as_before(Mode::Tape(purpose), cx));
        self.journal().tape_poll.take().expect("a poll leaves the tape in its place")
    }

    /// Gives the waits that a replay has left pending their saved state. Tracks whose tapes do not fit fail.
    pub(crate) fn play_waits(&mut self, purpose: Purpose, tape: &Rc<TapeBuffer>, cx: &mut Context<'_>) {
        let past = Rc::clone(&self.journal().attempt().past);
        if !tape.play(&past.tracks[0].waits, || _ = self.pass_tape(purpose, tape, cx)) {
            part::misfit(self.journal(), 0);
        }
    }

    /// Runs a new body against the past, for as long as that gets anywhere. The attempt is then in the journal.
    pub(crate) fn replay(&mut self, attempt: Attempt, shows_texts: bool, cx: &mut Context<'_>) {
        self.discard();
        let mut journal = Journal::replaying(attempt, shows_texts, self.site);
        match self.make_body() {
            Ok((body, _)) => self.body = Some(body),
            Err(error) => journal.attempt().fail(0, self.site, error.to_string()),
        }
        let bookmark = Bookmark::here(&mut journal, true);
        self.after_load = bookmark.map(|bookmark| Box::new(AfterLoad { bookmark: Some(bookmark), show_texts: None }));
        self.journal = Some(Box::new(journal));
        let mut progress = None;
        while !self.journal().attempt().has_failed(0) && self.replay_once(&mut progress, cx) {}
    }

    /// Returns whether to go on. `progress` is the attempt's after the poll before.
    fn replay_once(&mut self, progress: &mut Option<u64>, cx: &mut Context<'_>) -> bool {
        let polled = panic::catch_unwind(AssertUnwindSafe(|| self.poll_as_before(Mode::Replay, cx)));
        let journal = self.journal();
        let site = journal.site;
        match polled {
            Ok(false) => {}
            Ok(true) => journal.attempt().differ(0, site, "ends"),
            Err(payload) => journal.attempt().reject(0, site, part::describe_panic(&*payload)),
        }
        if let Some(entry) = journal.attempt().take_front(Tag::InterruptKept, NONE) {
            journal.copy(entry, 0, (Tag::InterruptKept, 0));
            journal.keeps_interrupt = true;
        }
        let attempt = journal.attempt();
        let has_stalled = progress.replace(attempt.progress) == Some(attempt.progress);
        attempt.has_more() && (!has_stalled || attempt.give_way(site))
    }

    /// Has the next resume begin with `job`, which shows the texts that a patch has changed.
    pub(crate) fn show_texts_later(&mut self, job: Job) {
        self.after_load.get_or_insert_default().show_texts = Some(job);
    }

    pub(crate) fn has_texts_to_show(&self) -> bool {
        self.after_load.as_ref().is_some_and(|after| after.show_texts.is_some())
    }

    /// Drops the body with no effect, and puts it back before its first resume.
    pub(crate) fn discard(&mut self) {
        let old = (self.body.take(), self.after_load.take(), self.journal.take());
        // A destructor that panics is no reason for a load to fail: it would have run to no effect.
        _ = panic::catch_unwind(AssertUnwindSafe(|| current::discard(|| drop(old))));
    }
}

impl Future for Root {
    type Output = Result<(), Error>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.get_mut();
        if current::mode() == Mode::Visit {
            JOB.take().into_iter().for_each(|job| current::unjournalled(|| job(this, cx)));
            return Poll::Pending;
        }
        if this.body.is_none() {
            if let Err(error) = this.begin() {
                return Poll::Ready(this.end(Err(error)));
            }
        }
        if saving::is_cutting() || this.after_load.is_some() {
            this.prepare(cx);
        }
        current::stop_owing();
        this.poll_body(Mode::Live, cx).map(|result| this.end(result))
    }
}

/// It may be dropped while another coroutine runs, into whose journal its waits must not write.
impl Drop for Root {
    fn drop(&mut self) {
        current::drop_apart(|| (self.body, self.after_load, self.journal) = (None, None, None));
    }
}
