//! A saved body that a trigger can cut short.

use crate::journal::current;
use crate::run::bookmark::HeldBack;
use crate::run::branches::{Checked, poll_combinator};
use pin_project_lite::pin_project;
use skipbeat::{Error, Interruptible, Outcome};
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};

pin_project! {
    /// An [`Interruptible`] in a saved body.
    #[must_use = "the body does not run until you `.await` this"]
    pub struct SavedInterruptible<C, T: Future, F: Future, E = (), H = fn(&mut C)> {
        #[pin]
        inner: Interruptible<C, Checked<T>, Checked<F>, (), H>,
        held_back: HeldBack<Outcome<F::Output, T::Output>>,
        error: PhantomData<fn() -> E>,
    }
}

impl<C, T: Future, F: Future, E, H> SavedInterruptible<C, T, F, E, H> {
    pub(super) fn new(inner: Interruptible<C, Checked<T>, Checked<F>, (), H>) -> Self {
        Self { inner, held_back: HeldBack::new(), error: PhantomData }
    }
}

impl<C, T: Future, F: Future, E> SavedInterruptible<C, T, F, E> {
    /// As [`Interruptible::then`]. A load does not run it again.
    pub fn then(self, handler: impl Fn(&mut C)) -> SavedInterruptible<C, T, F, E, impl FnOnce(&mut C)> {
        SavedInterruptible::new(self.inner.then(move |context: &mut C| current::command(|| handler(context))))
    }
}

impl<C: 'static, T: Future, F: Future, H: FnOnce(&mut C)> Future for SavedInterruptible<C, T, F, (), H> {
    type Output = Outcome<F::Output, T::Output>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.project();
        poll_combinator(this.held_back, cx, |cx| this.inner.poll(cx))
    }
}

impl<C: 'static, V, T: Future, F, H: FnOnce(&mut C)> Future for SavedInterruptible<C, T, F, Error, H>
where
    F: Future<Output = Result<V, Error>>,
{
    type Output = Result<Outcome<V, T::Output>, Error>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.project();
        poll_combinator(this.held_back, cx, |cx| this.inner.poll(cx)).map(|outcome| match outcome {
            Outcome::Finished(result) => result.map(Outcome::Finished),
            Outcome::Interrupted(value) => Ok(Outcome::Interrupted(value)),
        })
    }
}

impl<C, T: Future, F: Future, E, H> fmt::Debug for SavedInterruptible<C, T, F, E, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SavedInterruptible").field(&self.inner).finish()
    }
}
