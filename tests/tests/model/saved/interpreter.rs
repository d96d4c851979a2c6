//! Saved bodies and their actions, which start each other.

use super::facts::{body_at, facts, handle, index_of, next_number, register, trace};
use crate::games::{Context, binding, change, input_interrupt, set};
use crate::program::{Action, Edit, Hold, PLANNED, Spawn, Step, TaskId};
use crate::trace::{Event, status_of};
use futures::future::LocalBoxFuture;
use hecs::{Entity, World};
use skipbeat::{Error, Outcome, Winner};
use skipbeat_hecs::{Coroutine, Inactive, Paused, TimeScale};
use skipbeat_input::Button;
use skipbeat_save::{SavedClock, SavedCo, SavedHandle, SavedInterval, SavedLaunch};
use std::any::Any;
use std::ops::ControlFlow::{Break, Continue};
use std::rc::Rc;

type Done = Result<(), Error>;

/// What a block can use of the code around it.
struct Scope<C> {
    co: SavedCo<C>,
    me: TaskId,
    component: Option<skipbeat_hecs::SavedCo>,
    clock: Option<SavedClock>,
    interval: Option<Rc<SavedInterval>>,
}

pub(super) async fn body<C: Context>(co: SavedCo<C>, (code, me): (usize, TaskId)) -> Done {
    block(&Scope { co, me, component: None, clock: None, interval: None }, &body_at(code)).await
}

pub(super) async fn component_body(co: skipbeat_hecs::SavedCo, (code, me): (usize, TaskId)) -> Done {
    block(&Scope { co: *co, me, component: Some(co), clock: None, interval: None }, &body_at(code)).await
}

impl<C: Context> Scope<C> {
    fn inner(&self) -> Self {
        Self { clock: self.clock.clone(), interval: self.interval.clone(), ..*self }
    }

    fn trace(&self, event: Event) {
        self.co.with(|_| trace(self.me, event));
    }
}

fn block<'a, C: Context>(outer: &Scope<C>, steps: &'a [Step]) -> LocalBoxFuture<'a, Done> {
    let mut scope = outer.inner();
    Box::pin(async move {
        let (Scope { co, me, .. }, mut guards, mut done) = (scope.inner(), Vec::<Box<dyn Any>>::new(), Ok(()));
        for step in steps {
            match step {
                Step::Defer(actions) => {
                    let actions = actions.clone();
                    guards.push(Box::new(co.defer(move |context| act_in_loan(co, me, &actions, context))));
                }
                Step::DeferComponent(_) => {
                    let cleanup = move |_: &mut bool| trace(me, Event::Mark(0));
                    guards.push(Box::new(scope.component.map(|co| co.defer_component(cleanup))));
                }
                Step::Guard(Hold::Pause) => guards.push(Box::new(co.pause_guard())),
                Step::Guard(Hold::Scale(scale)) => guards.push(Box::new(co.scale_guard(*scale))),
                Step::NewInterval(_, period) => scope.interval = Some(co.interval(*period).into()),
                _ => done = statement(&scope, step).await,
            }
            if done.is_err() {
                break;
            }
        }
        guards.into_iter().rev().for_each(drop);
        done
    })
}

async fn statement<C: Context>(scope: &Scope<C>, step: &Step) -> Done {
    let Scope { co, me, .. } = *scope;
    let run = |steps| block(scope, steps);
    let flag = |flag: usize| co.until(move |_| facts(|facts| facts.flags[flag]));
    match step {
        Step::Effect(label) => {
            let (skipping, unseen, delta) = (co.is_skipping(), co.is_unseen(), Some(co.delta()));
            scope.trace(Event::Effect { label: *label, skipping, unseen, delta });
            scope.trace(Event::Clocks(co.frame(), co.time(), co.real_time()));
        }
        Step::Do(action) => act_in_body(co, me, action),
        Step::Loan(actions) => co.with(|context| act_in_loan(co, me, actions, context)),
        Step::Defer(_) | Step::DeferComponent(_) | Step::Guard(_) | Step::NewInterval(..) => unreachable!(),
        Step::Fail => return Err(Error::new(PLANNED)),
        Step::Frames(1) => co.next_frame().await,
        Step::Frames(count) => co.frames(*count).await,
        Step::Seconds(length) => co.seconds(*length).await,
        Step::RealSeconds(length) => co.real_seconds(*length).await,
        Step::FixedUpdate => co.fixed_update().await,
        Step::EndOfFrame => co.end_of_frame().await,
        Step::UntilFlag(number) => flag(*number).await,
        Step::Load(number) => co.unhurried(flag(*number)).await,
        Step::Await(target) => {
            if let Some(awaited) = co.with(|_| handle(*target, Some(me))) {
                scope.trace(Event::Awaited(status_of(awaited.await)));
            }
        }
        Step::Pressed(keys) => {
            let Button::Key(key) = co.pressed(binding(*keys)).await else { unreachable!() };
            scope.trace(Event::Pressed(key));
        }
        Step::Prompt(keys) => co.prompt(binding(*keys)).await,
        Step::Tween(length) => {
            let write = move |_: &mut C, value| trace(me, Event::Tweened(value));
            // By turns, so that a save meets each kind of motion.
            match co.frame() % 3 {
                0 => co.tween(0.0, 1.0, *length, write).await,
                1 => co.tween(0.0, 1.0, *length / 2, write).yoyo().repeat(2).await,
                _ => {
                    let per_second = 4.0 / length.as_secs_f32();
                    co.typewrite("text", per_second, move |context, shown| write(context, shown.len() as f32)).await;
                }
            }
        }
        Step::Interval { period, times, body } => {
            let interval = co.interval(*period);
            let round = async || {
                scope.trace(Event::Ticked { missed: interval.tick().await.missed });
                run(body).await
            };
            repeat(co, *times, round).await?;
        }
        Step::Tick(_) => scope.trace(Event::Ticked { missed: scope.interval.as_ref().unwrap().tick().await.missed }),
        Step::Rounds(1, body) => co.try_step("step", async || run(body).await).await?,
        Step::Rounds(times, body) => repeat(co, *times, async || run(body).await).await?,
        &Step::Receive { signal, times, ref body } => {
            let receiver = co.subscribe(move |_| facts(|facts| facts.signals[signal].clone()));
            let round = async || {
                scope.trace(Event::Received(receiver.recv().await));
                run(body).await
            };
            repeat(co, times, round).await?;
        }
        Step::Join(blocks) => {
            let has_clock = blocks.iter().any(|block| matches!(block[..], [Step::OnClock(..)]));
            let scope = Scope { clock: has_clock.then(|| co.clock()), ..scope.inner() };
            match &blocks[..] {
                [first, second] => {
                    let (first, second) = co.join((block(&scope, first), block(&scope, second))).await;
                    first.and(second)?;
                }
                _ => {
                    let branches = Vec::from_iter(blocks.iter().map(|steps| block(&scope, steps)));
                    co.join(branches).await.into_iter().collect::<Done>()?;
                }
            }
        }
        Step::TryJoin(blocks) => _ = co.try_join(Vec::from_iter(blocks.iter().map(|steps| run(steps)))).await?,
        Step::Race(blocks) => {
            let (winner, done) = match &blocks[..] {
                [first, second] => match co.race((run(first), run(second))).await {
                    Winner::First(done) => (0, done),
                    Winner::Second(done) => (1, done),
                },
                _ => co.race(Vec::from_iter(blocks.iter().map(|steps| run(steps)))).await,
            };
            scope.trace(Event::Won(winner));
            done?;
        }
        Step::Timeout(limit, body) => {
            let done = co.timeout(*limit, run(body)).await;
            scope.trace(Event::TimedOut(done.is_err()));
            done.unwrap_or(Ok(()))?;
        }
        Step::Scope { background, body, fallible: true } => co.try_scope(run(background), run(body)).await?,
        Step::Scope { background, body, .. } => co.scope(async { _ = run(background).await }, run(body)).await?,
        Step::Interruptible { trigger, body, handler } => {
            let body = co.interruptible(run(trigger), run(body));
            let outcome = body.then(|context| act_in_loan(co, me, handler, context)).await;
            scope.trace(Event::Interrupted(outcome.is_interrupted()));
            if let Outcome::Finished(done) = outcome {
                done?;
            }
        }
        Step::Skippable { trigger, body } => co.skippable(|| run(trigger), run(body)).await?,
        Step::Unskippable(body) => co.unskippable(run(body)).await?,
        Step::Uninterruptible(body) => co.uninterruptible(run(body)).await?,
        Step::Scaled(scale, body) => co.scaled(*scale, run(body)).await?,
        Step::Unscaled(body) => co.unscaled(run(body)).await?,
        Step::Beat(..) | Step::Sound => unreachable!("only `with_beats` makes these"),
        Step::WithoutDrift(body) => co.without_drift(run(body)).await?,
        Step::OnClock(_, body) => co.on_clock(scope.clock.as_ref().unwrap(), run(body)).await?,
        Step::ChangeClock(_, change) => change!(scope.clock.as_ref().unwrap(), change),
    }
    Ok(())
}

async fn repeat<C: Context>(co: SavedCo<C>, times: u32, round: impl AsyncFn() -> Done) -> Done {
    co.try_rounds(1, async |count| round().await.map(|()| if count < times { Continue(count + 1) } else { Break(()) }))
        .await
}

pub(super) fn start<C: Context>(mut launch: SavedLaunch<'_, C>, spawn: &Spawn, number: TaskId) -> SavedHandle {
    if let Some(name) = spawn.name {
        launch = launch.named(name);
    }
    if spawn.unpausable {
        launch = launch.unpausable();
    }
    launch.start(body::<C>, (index_of(&spawn.body), number))
}

/// Does outside a loan all that a body can do there.
fn act_in_body<C: Context>(co: SavedCo<C>, me: TaskId, action: &Action) {
    match action {
        Action::Start(spawn) => {
            let number = co.with(|_| next_number());
            let started = start(co.launch(), spawn, number);
            co.with(|_| register(number, started.clone()));
        }
        Action::StopAll => co.stop_all(),
        Action::StopNamed(name) => co.stop_named(name),
        Action::StopOwned => co.stop_owned(),
        Action::CancelWorldSkip => co.cancel_world_skip(),
        _ => match action.target() {
            Some(target) => co.with(|_| handle(target, Some(me))).iter().for_each(|handle| command(action, handle)),
            None => co.with(|context| act(action, Some(me), context.world())),
        },
    }
}

fn act_in_loan<C: Context>(co: SavedCo<C>, me: TaskId, actions: &[Action], context: &mut C) {
    for action in actions {
        match action {
            Action::Start(spawn) => {
                let number = next_number();
                register(number, start(co.launch(), spawn, number));
            }
            Action::StopAll | Action::StopNamed(_) | Action::StopOwned | Action::CancelWorldSkip => {
                act_in_body(co, me, action);
            }
            _ => act(action, Some(me), context.world()),
        }
    }
}

fn command(action: &Action, handle: &SavedHandle) {
    match action {
        Action::Stop(_) => handle.stop(),
        Action::Interrupt(_) => handle.interrupt(),
        Action::Skip(_) => handle.skip(),
        Action::SkipWorld(_) => handle.skip_world(),
        Action::CancelSkip(_) => handle.cancel_skip(),
        Action::Detach(_) => handle.detach(),
        Action::ChangeHandle(_, change) => change!(handle, change),
        _ => unreachable!("{action:?} is no command"),
    }
}

/// The actions that need no `co`.
pub(super) fn act(action: &Action, me: Option<TaskId>, world: Option<&mut World>) {
    match action {
        Action::Mark(label) => trace(me, Event::Mark(*label)),
        Action::Panic => std::panic::resume_unwind(Box::new(PLANNED)),
        Action::SetFlag(flag, value) => facts(|facts| facts.flags[*flag] = *value),
        Action::Send(signal, value) => facts(|facts| facts.signals[*signal].send(*value)),
        Action::Edit(entity, change) => edit(world.expect("only a runner has entities"), *entity, change),
        Action::ClearWorld | Action::ReplaceWorld => {
            world.expect("only a runner has entities").clear();
            facts(|facts| facts.entities = Default::default());
        }
        _ => action.target().and_then(|target| handle(target, me)).iter().for_each(|handle| command(action, handle)),
    }
}

fn edit(world: &mut World, number: usize, edit: &Edit) {
    let entity = facts(|facts| *facts.entities[number].get_or_insert_with(|| world.spawn((true,))));
    match edit {
        Edit::Insert(spawn) => set(world, entity, Some(component(spawn))),
        Edit::Attach(spawn) => _ = component(spawn).attach(world, entity).unwrap(),
        Edit::Remove => set::<Coroutine>(world, entity, None),
        Edit::Despawn => world.despawn(facts(|facts| facts.entities[number].take()).unwrap()).unwrap(),
        Edit::Respawn => world.spawn_at(entity, (true,)),
        Edit::Inactive(inactive) => set(world, entity, inactive.then_some(Inactive)),
        Edit::Paused(paused) => set(world, entity, paused.then_some(Paused)),
        Edit::TimeScale(scale) => set(world, entity, scale.map(TimeScale)),
        Edit::InputInterrupt(bindings) => {
            set(world, entity, input_interrupt(bindings, |interrupt, _| interrupt.then(handler)));
        }
        Edit::TakeOut | Edit::PutBack => unreachable!("a save holds only the components in the world"),
    }
}

fn component(spawn: &Spawn) -> Coroutine {
    let number = next_number();
    let (mut coroutine, handle) = Coroutine::saved_returning(component_body, (index_of(&spawn.body), number));
    register(number, handle);
    if let Some(name) = spawn.name {
        coroutine = coroutine.named(name);
    }
    if spawn.unpausable { coroutine.unpausable() } else { coroutine }
}

/// A saved handler captures nothing, so one stands for all.
pub(super) fn handler(_: &mut skipbeat_hecs::Context, entity: Entity) {
    trace(facts(|facts| facts.entities.iter().position(|known| *known == Some(entity))), Event::Mark(0));
}
