//! The way in for the host: it lends the context, keeps the passes in order, and hands over the problems.

use super::state::{Engine, RUNNING};
use crate::resume::{ambient, with_local};
use crate::task::Problem;
use crate::time::Phase;

pub(crate) struct Driver {
    pub(crate) engine: Engine,
    pub(crate) on_problem: Box<dyn FnMut(Problem)>,
    position: FramePosition,
}

#[derive(Clone, Copy, PartialEq)]
enum FramePosition {
    BetweenFrames,
    BeforeUpdate,
    AfterUpdate,
}

impl Driver {
    pub(crate) fn new() -> Self {
        Self {
            engine: Engine::new(),
            on_problem: Box::new(|problem| log::error!("{problem}")),
            position: FramePosition::BetweenFrames,
        }
    }

    pub(crate) fn is_between_frames(&self) -> bool {
        self.position == FramePosition::BetweenFrames
    }

    #[track_caller]
    pub(crate) fn begin_frame(&mut self, elapsed: u64) -> u32 {
        self.go("begin_frame", FramePosition::BetweenFrames, FramePosition::BeforeUpdate);
        self.engine.begin_frame(elapsed)
    }

    #[track_caller]
    pub(crate) fn pass<C: 'static>(&mut self, phase: Phase, context: &mut C) {
        match phase {
            Phase::Fixed => self.go("fixed_pass", FramePosition::BeforeUpdate, FramePosition::BeforeUpdate),
            Phase::Update => self.go("update_pass", FramePosition::BeforeUpdate, FramePosition::AfterUpdate),
            _ => self.go("end_frame", FramePosition::AfterUpdate, FramePosition::BetweenFrames),
        }
        self.run(phase, context, |engine| {
            engine.run_pass(phase);
            if phase == Phase::EndOfFrame {
                engine.publish_beats();
            }
        });
    }

    #[track_caller]
    pub(crate) fn offer_virtual_frame(&mut self) -> bool {
        self.go("next_virtual_frame", FramePosition::BetweenFrames, FramePosition::BetweenFrames);
        let offer = self.engine.offer_virtual_frame();
        self.hand_over_problems();
        offer
    }

    #[track_caller]
    pub(crate) fn offer_drawn_frame(&mut self) -> bool {
        self.go("next_drawn_frame", FramePosition::BetweenFrames, FramePosition::BetweenFrames);
        let offer = self.engine.offer_drawn_frame();
        self.hand_over_problems();
        offer
    }

    #[track_caller]
    fn go(&mut self, call: &str, from: FramePosition, to: FramePosition) {
        let expected = match self.position {
            FramePosition::BetweenFrames => "`begin_frame`",
            FramePosition::BeforeUpdate => "`fixed_pass` or `update_pass`",
            FramePosition::AfterUpdate => "`end_frame`",
        };
        assert!(self.position == from, "`{call}` was called out of order: call {expected} next");
        self.position = to;
    }

    #[inline]
    pub(crate) fn between_passes<C: 'static, R>(&mut self, context: &mut C, work: impl FnOnce(&Engine) -> R) -> R {
        self.run(Phase::Between, context, work)
    }

    /// [`between_passes`](Self::between_passes), but problems wait for the next call: a load must not be left half
    /// done by a collector that panics.
    pub(crate) fn for_save<C: 'static>(&mut self, context: &mut C, work: impl FnOnce(&Engine)) {
        self.enter(Phase::Between, context, work);
    }

    #[inline]
    fn enter<C: 'static, R>(&self, phase: Phase, context: &mut C, work: impl FnOnce(&Engine) -> R) -> R {
        let engine = &self.engine;
        let run = || ambient::enter(engine, context, engine.now(phase), || work(engine));
        with_local(&RUNNING, |running| running.lend(engine, run))
    }

    #[inline]
    fn run<C: 'static, R>(&mut self, phase: Phase, context: &mut C, work: impl FnOnce(&Engine) -> R) -> R {
        let result = self.enter(phase, context, work);
        self.hand_over_problems();
        result
    }

    /// Not within a frame, so that a collector which panics leaves the scheduler usable.
    #[inline]
    pub(crate) fn hand_over_problems(&mut self) {
        if self.is_between_frames() && !self.engine.problems.is_empty() {
            self.engine.problems.take_due().into_iter().for_each(&mut self.on_problem);
        }
    }
}
