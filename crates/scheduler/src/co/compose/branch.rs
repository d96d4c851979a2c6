//! One future inside a combinator.

use crate::control::{Handle, tape};
use crate::engine;
use crate::resume::sleep::Sleep;
use crate::resume::{Needs, Polled, ambient, drift, reporting};
use crate::task::pruned::{self, Pruned};
use crate::task::{State, TaskCell};
use pin_project_lite::pin_project;
use std::pin::Pin;
use std::ptr;
use std::sync::{Arc, Weak};
use std::task::Context;

pin_project! {
    /// A future that can be abandoned together with the coroutines that it has started.
    pub(crate) struct Branch<F> {
        #[pin]
        future: Option<F>,
        children: Children,
        sleep: Sleep,
    }
}

impl<F: Future> Branch<F> {
    pub(crate) fn new(future: F) -> Self {
        Self { future: Some(future), children: Children::default(), sleep: Sleep::default() }
    }

    pub(crate) fn ended() -> Self {
        Self { future: None, children: Children::default(), sleep: Sleep::default() }
    }

    pub(crate) fn is_live(&self) -> bool {
        self.future.is_some()
    }

    /// Pending, with no needs, once it has ended or its coroutine has been stopped.
    #[inline(always)]
    pub(crate) fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Polled<F::Output> {
        let starts = || ambient::with(|ambient| ambient.events.starts.get());
        let mut this = self.project();
        if let Some(needs) = this.sleep.repeat_report() {
            return Err(needs);
        }
        if ambient::is_taping() {
            this.children.transfer();
        }
        let Some(future) = this.future.as_mut().as_pin_mut().filter(|_| !ambient::is_stopped()) else {
            return Err(Needs::empty());
        };
        let (starts_before, remainder) = (starts(), drift::fork());
        let (first_leaf, address) = (reporting::next_leaf(), ptr::from_ref(&*future).addr());
        let polled = reporting::collect(|| future.poll(cx));
        if starts() != starts_before {
            this.children.add_newest(starts().wrapping_sub(starts_before));
        }
        match polled {
            Ok(_) => this.future.set(None),
            Err(needs) => {
                remainder.into_iter().for_each(drift::set);
                this.sleep.consider(needs, first_leaf, address..address + size_of::<F>());
            }
        }
        polled
    }

    /// Drops the future and stops its children. Call it inside [`abandon`].
    pub(crate) fn release(self: Pin<&mut Self>) {
        if self.is_live() {
            self.cut();
        }
    }

    /// Like [`release`](Self::release), but also stops the children of a future that has finished.
    pub(crate) fn cut(self: Pin<&mut Self>) {
        let mut this = self.project();
        for child in this.children.running().filter(|child| !child.has(State::DETACHED)) {
            child.stop();
            ambient::note_cleanup_due();
        }
        this.future.set(None);
        *this.sleep = Sleep::default();
    }
}

/// Runs the cleanups of the branches that `release` releases, newest first, before returning.
#[cold]
pub(crate) fn abandon(release: impl FnOnce()) {
    engine::with(|engine| engine.acting.hold(release));
    ambient::clean_up_if_due();
}

/// One word, since most branches start nothing.
#[derive(Default)]
struct Children(Option<Box<Pruned<Weak<TaskCell>>>>);

impl Children {
    fn running(&self) -> impl Iterator<Item = Arc<TaskCell>> {
        self.0.iter().flat_map(|children| children.iter()).filter_map(Weak::upgrade).filter(|child| child.is_running())
    }

    fn add(&mut self, child: &Arc<TaskCell>) {
        pruned::push(self.0.get_or_insert_default(), Arc::downgrade(child), |child| child.strong_count() > 0);
    }

    #[cold]
    fn add_newest(&mut self, count: u32) {
        engine::with(|engine| engine.newest(count, |child| self.add(child)));
    }

    #[cold]
    fn transfer(&mut self) {
        tape::with(|tape| {
            let mut handles = self.running().map(Handle::new).collect();
            tape.handles(&mut handles);
            if tape.is_restoring() {
                self.0 = None;
                handles.iter().for_each(|handle| self.add(&handle.cell));
            }
        });
    }
}
