//! Scenarios for every host. The module that includes this one names the host, as `type Tested: Rig`.
//!
//! A coroutine that is added before frame 1 first runs in frame 1, so a wait of 1 s that it begins ends in frame 101.

mod beats;
mod branches;
mod drift;
mod forgetting;
mod intervals;
mod lending;
mod muting;
mod returned_values;
mod skip_budget;
mod skip_to;
mod stopped;
mod time_guards;
mod user_code;
mod world_skip;
mod world_skip_holds;
mod world_skip_scene;

mod prelude {
    pub(super) use super::super::Tested;
    pub(super) use skipbeat::{Clock, Error, Handle, Owner, ProblemKind, Signal, Status, Wait};
    pub(super) use skipbeat_input::{Input, InputWaits, Key};
    pub(super) use skipbeat_motion::Motion;
    pub(super) use skipbeat_tests::*;
    pub(super) use std::time::Duration;

    pub(super) type Context = <Tested as Rig>::Context;
    pub(super) type Co = skipbeat::Co<Context>;

    /// A host whose one coroutine has run in frame 1.
    #[track_caller]
    pub(super) fn playing<F>(body: impl FnOnce(Co) -> F + Send + 'static) -> (Tested, Handle)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let mut host = Tested::default();
        let handle = host.add(body);
        host.step();
        (host, handle)
    }

    /// What `body` notes up to and including `frame`.
    #[track_caller]
    pub(super) fn notes_until<F>(frame: u64, body: impl FnOnce(Co) -> F + Send + 'static) -> String
    where
        F: Future<Output = ()> + Send + 'static,
    {
        playing(body).0.run_to(frame);
        notes()
    }

    pub(super) fn on_stage<R>(co: Co, access: impl FnOnce(&mut Stage) -> R) -> R {
        co.with(|context| access(Tested::stage_in(context)))
    }

    #[track_caller]
    pub(super) fn until(co: Co, holds: fn(&Stage) -> bool) -> impl Future<Output = ()> + Send {
        co.until(move |context| holds(Tested::stage_in(context)))
    }

    /// Moves the stage's value.
    #[track_caller]
    pub(super) fn slide(co: Co, from: f32, to: f32, seconds: f64) -> impl Future<Output = ()> + Send {
        co.tween(from, to, seconds, |context, value: f32| Tested::stage_in(context).value = value)
    }

    /// Adds one to the stage's count in every frame from the next on.
    pub(super) async fn tally(co: Co) {
        loop {
            co.next_frame().await;
            on_stage(co, |stage| stage.count += 1);
        }
    }

    /// Runs a real frame, and returns how much the stage's count grew.
    pub(super) fn growth(host: &mut Tested) -> u64 {
        let before = host.stage().count;
        host.step();
        host.stage().count - before
    }

    /// As [`playing`], with a world skip from frame 2 on. The stage's count is of all frames, real or virtual.
    #[track_caller]
    pub(super) fn skipping<F>(scene: impl FnOnce(Co) -> F + Send + 'static) -> (Tested, Handle)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let mut host = Tested::default();
        host.set_system(|stage, _| stage.count += 1);
        let handle = host.add(scene);
        host.step();
        handle.skip_world();
        (host, handle)
    }

    /// Calls its closure when it is dropped.
    pub(super) struct OnDrop<F: FnMut()>(pub(super) F);

    impl<F: FnMut()> Drop for OnDrop<F> {
        fn drop(&mut self) {
            (self.0)();
        }
    }
}
