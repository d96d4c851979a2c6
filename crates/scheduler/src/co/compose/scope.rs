//! A body with background children that end with it.

use super::branch::{self, Branch};
use crate::co::context::Co;
use crate::resume::{Marks, reporting};
use crate::task::Error;
use pin_project_lite::pin_project;
use std::pin::Pin;
use std::task::{Context, Poll};

impl<C: 'static> Co<C> {
    /// Runs `body` with `background` beside it, and ends the background when the body ends.
    ///
    /// In each pass the body goes first. The background may borrow, may loop for ever, and is skipped with the body,
    /// but never keeps a skip going by itself. For several children, nest scopes or [`join`](Self::join) them.
    ///
    /// ```
    /// # skipbeat::Scheduler::<bool>::new().start(&mut false, async |co| {
    /// let blink = async {
    ///     loop {
    ///         co.with(|lit| *lit = !*lit);
    ///         co.seconds(0.4).await;
    ///     }
    /// };
    /// co.scope(blink, co.seconds(3.0)).await;
    /// # });
    /// ```
    #[track_caller]
    pub fn scope<F: IntoFuture>(
        self,
        background: impl IntoFuture<Output = ()>,
        body: F,
    ) -> impl Future<Output = F::Output> {
        let (body, background) = (Branch::new(body.into_future()), Branch::new(background.into_future()));
        Scope { body, background, verdict: |()| None }
    }

    /// Like [`scope`](Self::scope), for a body and a background that can fail. An error from either ends both.
    #[track_caller]
    pub fn try_scope<T>(
        self,
        background: impl IntoFuture<Output = Result<(), Error>>,
        body: impl IntoFuture<Output = Result<T, Error>>,
    ) -> impl Future<Output = Result<T, Error>> {
        let (body, background) = (Branch::new(body.into_future()), Branch::new(background.into_future()));
        Scope { body, background, verdict: |result: Result<(), Error>| result.err().map(Err) }
    }
}

pin_project! {
    struct Scope<F, B, V> {
        #[pin]
        body: Branch<F>,
        #[pin]
        background: Branch<B>,
        // Whether the background's result ends the scope, and with what.
        verdict: V,
    }
}

impl<F: Future, B: Future, V: Fn(B::Output) -> Option<F::Output>> Future for Scope<F, B, V> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (mut this, first_leaf) = (self.project(), reporting::next_leaf());
        let value = match this.body.as_mut().poll(cx) {
            Ok(value) => value,
            Err(needs) => match (reporting::next_leaf(), this.background.as_mut().poll(cx).map(&*this.verdict)) {
                (_, Ok(Some(value))) => value,
                (_, Ok(None)) => return reporting::pending(needs, cx),
                (first_of_background, Err(background)) => {
                    reporting::mark(first_of_background, Marks::BACKGROUND);
                    return reporting::pending(needs | background.background(), cx);
                }
            },
        };
        reporting::retract(first_leaf);
        branch::abandon(|| {
            this.body.release();
            this.background.release();
        });
        Poll::Ready(value)
    }
}
