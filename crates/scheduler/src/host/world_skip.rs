//! The host's side of a world skip.

use super::scheduler::Scheduler;
use crate::control::FrameView;
use crate::time;
use std::time::Duration;

/// # Skipping the world
impl<C> Scheduler<C> {
    /// During a [world skip](crate::Handle::skip_world), makes the next frame virtual and gives its length. You must then
    /// step with that length, and run your own systems, but draw nothing.
    ///
    /// To draw during a long skip, look at your own clock before you ask: the skip goes on after the next real frame, whose
    /// length [`next_drawn_frame`](Self::next_drawn_frame) gives.
    ///
    /// ```
    /// use skipbeat::Scheduler;
    /// use std::time::Duration;
    ///
    /// let steer = |x: &mut f32, dt: Duration| *x += 2.0 * dt.as_secs_f32();
    /// let (mut scheduler, mut x) = (Scheduler::<f32>::new(), 0.0);
    /// let scene = scheduler.start(&mut x, |co| co.until(|x| *x >= 10.0));
    /// scene.skip_world();
    /// while let Some(dt) = scheduler.next_virtual_frame() {
    ///     scheduler.step(&mut x, dt);
    ///     steer(&mut x, dt);
    /// }
    /// assert!(!scene.is_running());
    /// ```
    ///
    /// # Panics
    /// In the middle of a frame.
    #[track_caller]
    pub fn next_virtual_frame(&mut self) -> Option<Duration> {
        self.driver.offer_virtual_frame().then(|| time::duration(self.engine().settings().skip_frame))
    }

    /// The length that the next real frame must have, if it falls in the middle of a world skip. Ask before each real
    /// frame, and give the answer to the scheduler and your own systems in place of the time that has passed.
    ///
    /// That frame is then one of the skip's in all but that it is drawn and takes presses. So the game ends the same
    /// however often you stop to draw, and so on a machine of any speed.
    ///
    /// ```
    /// # let (mut scheduler, mut game) = (skipbeat::Scheduler::new(), ());
    /// # let wall_time = std::time::Duration::from_millis(40);
    /// let elapsed = scheduler.next_drawn_frame().unwrap_or(wall_time);
    /// scheduler.step(&mut game, elapsed);
    /// ```
    ///
    /// # Panics
    /// In the middle of a frame.
    #[track_caller]
    pub fn next_drawn_frame(&mut self) -> Option<Duration> {
        self.driver.offer_drawn_frame().then(|| time::duration(self.engine().settings().skip_frame))
    }

    /// Whether your own systems should leave out a sound that they make now: from the press that begins a world skip to
    /// its end, in drawn frames too. A body asks [`Co::is_muted`](crate::Co::is_muted), which knows of local skips too.
    pub fn is_muted(&self) -> bool {
        self.is_skipping_world()
    }

    /// Whether a world skip is under way, even if it has to pass time in real frames for now.
    pub fn is_skipping_world(&self) -> bool {
        self.engine().is_skipping_world()
    }

    /// Ends the world skip where it stands, if there is one.
    pub fn cancel_world_skip(&mut self) {
        self.engine().cancel_world_skip();
    }

    /// Whether this frame is virtual, so that your systems may leave out work that is only for drawing. It is true from when
    /// [`next_virtual_frame`](Self::next_virtual_frame) gives a length until it gives none, or a real frame begins.
    pub fn is_unseen(&self) -> bool {
        self.engine().pacing.is_unseen()
    }

    /// [`is_unseen`](Self::is_unseen) and the time, for code that cannot reach the scheduler. See
    /// [`adapter`](crate::adapter).
    pub fn frame_view(&self) -> &FrameView {
        &self.frame_view
    }

    /// Sets after how much virtual time a world skip is ended and reported: on one condition or signal, which may be
    /// waiting for the player, and in all. At first they are a minute and half an hour.
    pub fn set_world_skip_limits(&mut self, one_wait: Duration, whole: Duration) {
        let settings = self.driver.engine.settings_mut();
        (settings.world_skip_wait, settings.world_skip_length) = (time::nanos(one_wait), time::nanos(whole));
    }
}
