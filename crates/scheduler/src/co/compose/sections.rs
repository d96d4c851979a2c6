//! Stretches of a body that a skip, an interrupt, a timer or the inspector treats differently.

use crate::co::context::Co;
use crate::resume::reporting::{self, with_report};
use crate::resume::{Leaf, Marks, Needs, What, ambient, drift};
use crate::task::Site;
use crate::time::Now;
use pin_project_lite::pin_project;
use std::mem;
use std::panic::Location;
use std::pin::Pin;
use std::task::{Context, Poll};

/// # Sections
impl<C: 'static> Co<C> {
    /// Runs `body` in real frames. A skip that reaches it ends there, and none begins while it runs.
    #[track_caller]
    pub fn unskippable<F: IntoFuture>(self, body: F) -> impl Future<Output = F::Output> {
        Unskippable { body: body.into_future() }
    }

    /// Marks `wait` as needing real time, such as one for an asset that you poll with [`until`](Self::until).
    ///
    /// Both skips then treat it as an outside future: they do not hurry it, let no time limit on it run out in virtual
    /// frames, and go on when it is over.
    #[track_caller]
    pub fn unhurried<F: IntoFuture>(self, wait: F) -> impl Future<Output = F::Output> {
        Unhurried { wait: wait.into_future(), site: Location::caller() }
    }

    /// Runs `body` so that each timed wait or tween that begins as another ends counts from that one's exact end.
    ///
    /// A wait ends on a frame, and otherwise loses what is left of that frame, so a chain of them runs long. In here a
    /// wait may be over as it begins, and several can pass in one frame. Any other wait drops the remainder.
    ///
    /// ```
    /// use skipbeat::Scheduler;
    /// use std::time::Duration;
    ///
    /// let (mut scheduler, mut beats) = (Scheduler::<u32>::new(), 0);
    /// scheduler.start(&mut beats, |co| {
    ///     co.without_drift(async move {
    ///         loop {
    ///             co.seconds(0.25).await;
    ///             co.with(|beats| *beats += 1);
    ///         }
    ///     })
    /// });
    /// for _ in 0..100 {
    ///     scheduler.step(&mut beats, Duration::from_millis(100));
    /// }
    /// assert_eq!(beats, 40);
    /// ```
    #[track_caller]
    pub fn without_drift<F: IntoFuture>(self, body: F) -> impl Future<Output = F::Output> {
        WithoutDrift { body: body.into_future() }
    }

    /// Runs `body` to its end even if an interrupt comes. The interrupt is kept, and lands before the next statement.
    ///
    /// A stop still cuts it: a despawn, a lost race or a timeout.
    #[track_caller]
    pub fn uninterruptible<F: IntoFuture>(self, body: F) -> impl Future<Output = F::Output> {
        Uninterruptible { body: body.into_future(), place: Place::Before }
    }

    /// Shows `wait` in the inspector as `label`, at the caller's line. For outside futures and waits of your own.
    #[track_caller]
    pub fn labelled<F: IntoFuture>(self, label: &'static str, wait: F) -> impl Future<Output = F::Output> {
        Labelled { wait: wait.into_future(), label, site: Location::caller(), is_new: true }
    }
}

pin_project! {
    struct Unskippable<F> {
        #[pin]
        body: F,
    }
}

impl<F: Future> Future for Unskippable<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (now, first_leaf) = (Now { skipping: false, muted: false, ..ambient::now() }, reporting::next_leaf());
        let polled = ambient::within(now, || reporting::collect(|| self.project().body.poll(cx)));
        reporting::mark(first_leaf, Marks::UNSKIPPABLE);
        reporting::forward(polled.map_err(|needs| needs | Needs::BARRIER | Needs::SLOW), cx)
    }
}

pin_project! {
    struct Unhurried<F> {
        #[pin]
        wait: F,
        site: Site,
    }
}

impl<F: Future> Future for Unhurried<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (first_leaf, site) = (reporting::next_leaf(), self.site);
        let unhurried = |mut needs: Needs| {
            // An outside future has no line of its own.
            let mark =
                |leaf: Leaf| Leaf { site: leaf.site.or(Some(site)), marks: leaf.marks | Marks::UNHURRIED, ..leaf };
            with_report(|report| report.change(first_leaf, mark));
            // Virtual frames for another branch would hurry the time in here too.
            if needs.contains(Needs::HURRY) {
                needs |= Needs::HOLD | with_report(|report| report.limit_by_time(first_leaf));
            }
            (needs - Needs::HURRY - Needs::DRIVEN) | Needs::BLOCKED | Needs::SLOW
        };
        reporting::forward(reporting::collect(|| self.project().wait.poll(cx)).map_err(unhurried), cx)
    }
}

pin_project! {
    struct WithoutDrift<F> {
        #[pin]
        body: F,
    }
}

impl<F: Future> Future for WithoutDrift<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        drift::keeping(|| self.project().body.poll(cx))
    }
}

#[derive(PartialEq)]
enum Place {
    Before,
    Inside,
    /// Holding the caller back until the interrupt drops it.
    After,
}

pin_project! {
    struct Uninterruptible<F> {
        #[pin]
        body: F,
        place: Place,
    }
}

impl<F: Future> Future for Uninterruptible<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (this, now) = (self.project(), ambient::now());
        // No section begins while an interrupt waits for another, or sections could put it off for ever.
        if *this.place == Place::Inside || *this.place == Place::Before && !now.interrupt_pending {
            *this.place = Place::Inside;
            match ambient::within(Now { interrupt_pending: false, ..now }, || reporting::collect(|| this.body.poll(cx)))
            {
                Err(needs) => return reporting::pending(needs | Needs::GUARDED, cx),
                Ok(value) if !now.interrupt_pending => return Poll::Ready(value),
                Ok(_) => *this.place = Place::After,
            }
        }
        reporting::pending(Needs::UPDATE | Needs::ENDLESS, cx)
    }
}

pin_project! {
    struct Labelled<F> {
        #[pin]
        wait: F,
        label: &'static str,
        site: Site,
        is_new: bool,
    }
}

impl<F: Future> Future for Labelled<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (this, first_leaf) = (self.project(), reporting::next_leaf());
        match reporting::collect(|| this.wait.poll(cx)) {
            Ok(value) => Poll::Ready(value),
            Err(needs) => {
                reporting::mark(first_leaf, Marks::HIDDEN);
                let leaf = Leaf::new(What::Labelled(this.label), Some(this.site), mem::take(this.is_new));
                reporting::wait(needs, leaf, cx)
            }
        }
    }
}
