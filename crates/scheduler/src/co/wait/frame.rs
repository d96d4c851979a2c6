//! Waits for a pass.

use crate::co::context::Co;
use crate::control::tape;
use crate::resume::{Gate, Leaf, Needs, What, ambient, reporting};
use crate::task::Site;
use crate::time::{NEVER, Phase};
use std::future::poll_fn;
use std::panic::Location;
use std::pin::Pin;
use std::task::{Context, Poll};

/// # Waiting for a frame
impl<C: 'static> Co<C> {
    /// Waits for the update pass of the next frame.
    #[track_caller]
    pub fn next_frame(self) -> NextFrame {
        NextFrame { began: NEVER, site: Location::caller() }
    }

    /// Waits for the update pass `count` frames from now. Zero does not wait.
    #[track_caller]
    pub fn frames(self, count: u32) -> impl Future<Output = ()> {
        let (site, mut began, mut gate) = (Location::caller(), NEVER, Gate::default());
        poll_fn(move |cx| {
            let now = ambient::now();
            began = began.min(now.at.frame);
            if ambient::is_taping() {
                let [passed] = tape::words([now.at.frame - began]);
                began = now.at.frame.saturating_sub(passed);
                return reporting::wait(Needs::TICK, Leaf::new(What::Frames, Some(site), false), cx);
            }
            let reached = count == 0 || now.phase == Phase::Update && now.at.frame - began >= count.into();
            gate.poll(cx, (Needs::TICK, What::Frames, Some(site)), || reached.then_some(()))
        })
    }

    /// Waits for the next fixed pass.
    #[track_caller]
    pub fn fixed_update(self) -> impl Future<Output = ()> {
        let (site, mut began_in) = (Location::caller(), None);
        poll_fn(move |cx| {
            let (now, is_new) = (ambient::now(), began_in.is_none());
            let has_come = *began_in.get_or_insert(now.pass_id) != now.pass_id && now.phase == Phase::Fixed;
            wait_for_pass(has_come, Needs::FIXED, Leaf::new(What::FixedUpdate, Some(site), is_new), cx)
        })
    }

    /// Waits for the next end-of-frame pass: this frame's, unless that has begun.
    #[track_caller]
    pub fn end_of_frame(self) -> impl Future<Output = ()> {
        let (site, mut due) = (Location::caller(), None);
        poll_fn(move |cx| {
            let (now, is_new) = (ambient::now(), due.is_none());
            let at_end = now.phase == Phase::EndOfFrame;
            let has_come = now.at.frame >= *due.get_or_insert(now.at.frame + u64::from(at_end)) && at_end;
            wait_for_pass(has_come, Needs::END_OF_FRAME, Leaf::new(What::EndOfFrame, Some(site), is_new), cx)
        })
    }
}

fn wait_for_pass(has_come: bool, pass: Needs, leaf: Leaf, cx: &Context<'_>) -> Poll<()> {
    if has_come && !ambient::is_stopped() { Poll::Ready(()) } else { reporting::wait(pass | Needs::HURRY, leaf, cx) }
}

/// The wait from [`Co::next_frame`].
#[derive(Debug)]
#[must_use = "a wait does nothing until you `.await` it"]
pub struct NextFrame {
    /// The frame of the first poll, and [`NEVER`] until then.
    began: u64,
    site: Site,
}

impl NextFrame {
    /// Makes this a fresh wait, for a hand-written future that acts on every frame. The inspector keeps showing the
    /// line that made it.
    pub fn reset(&mut self) {
        self.began = NEVER;
    }
}

impl Future for NextFrame {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if ambient::is_update_after(self.began) {
            return Poll::Ready(());
        }
        self.began = self.began.min(ambient::now_or_outside().at.frame);
        reporting::tick(self.site, cx)
    }
}
