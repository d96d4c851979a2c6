//! Bodies and their actions, which start each other.

use super::shared::{Shared, clock, handle, number, owner, register, shared, trace};
use crate::games::{Context, binding, change, input_interrupt, set};
use crate::program::{Action, Actions, Block, Change, Edit, GUARDS, Hold, PLANNED, Skip, Spawn, Step, Target, TaskId};
use crate::trace::{Event, Pass, status_of};
use futures::future::BoxFuture;
use hecs::World;
use skipbeat::{Co, Error, Handle, Launch, Outcome, Winner};
use skipbeat_hecs::{Coroutine, Inactive, InputInterrupt, Paused, TimeScale};
use skipbeat_input::{Button, InputWaits};
use skipbeat_motion::Motion;
use std::sync::Arc;

type Done = Result<(), Error>;

async fn whole_body<C: Context>(co: Co<C>, body: Block) -> Done {
    block(co, register(co.handle()), &body).await
}

fn block<C: Context>(co: Co<C>, me: TaskId, steps: &[Step]) -> BoxFuture<'_, Done> {
    Box::pin(async move {
        let (mut guards, mut done) = (Vec::new(), Ok(()));
        for step in steps {
            match step {
                Step::Defer(_) | Step::DeferComponent(_) | Step::Guard(_) => guards.extend(guard(co, me, step)),
                _ => done = statement(co, me, step).await,
            }
            if done.is_err() {
                break;
            }
        }
        // Newest first, as local variables go.
        guards.into_iter().rev().for_each(drop);
        done
    })
}

fn guard<C: Context>(co: Co<C>, me: TaskId, step: &Step) -> Option<Box<dyn Send>> {
    Some(match step.clone() {
        Step::Defer(actions) => Box::new(co.defer(move |context| act_in_loan(co, me, &actions, context))),
        Step::DeferComponent(actions) => {
            let co = shared(|shared| shared.components.get(&me).copied()).filter(|co| co.handle().is_running())?;
            Box::new(co.defer_component(move |_: &mut bool| actions.iter().for_each(|mark| act(mark, Some(me), None))))
        }
        Step::Guard(hold) => {
            let count = shared(|shared| Arc::clone(&shared.guard_count));
            match hold {
                _ if Arc::strong_count(&count) > GUARDS + 1 => return None,
                Hold::Pause => Box::new((co.pause_guard(), count)),
                Hold::Scale(scale) => Box::new((co.scale_guard(scale), count)),
            }
        }
        _ => unreachable!("{step:?} makes no guard"),
    })
}

async fn statement<C: Context>(co: Co<C>, me: TaskId, step: &Step) -> Done {
    let run = |steps| block(co, me, steps);
    let flag = |flag: usize| co.until(move |_| shared(|shared| shared.flags[flag]));
    match step {
        Step::Effect(label) => {
            let delta = shared(|shared| shared.trace.pass != Pass::Between).then(|| co.delta());
            let unseen = delta.is_some() && co.is_unseen();
            trace(me, Event::Effect { label: *label, skipping: co.is_skipping(), unseen, delta });
        }
        Step::Do(action) if action.needs_a_loan() => co.with(|context| act_as(co, me, action, context.world())),
        Step::Do(action) => act_as(co, me, action, None),
        Step::Loan(actions) => co.with(|context| act_in_loan(co, me, actions, context)),
        Step::Defer(_) | Step::DeferComponent(_) | Step::Guard(_) => unreachable!("the block keeps the guards"),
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
            let ending = handle(*target, Some(me)).expect("there is at least this one").await;
            trace(me, Event::Awaited(status_of(ending)));
        }
        Step::Pressed(keys) => {
            let Button::Key(key) = co.pressed(binding(*keys)).await else { unreachable!() };
            trace(me, Event::Pressed(key));
        }
        Step::Prompt(keys) => co.prompt(binding(*keys)).await,
        Step::Tween(length) => co.tween(0.0, 1.0, *length, |_, value| trace(me, Event::Tweened(value))).await,
        Step::Interval { period, times, body } => {
            let mut interval = co.interval(*period);
            for _ in 0..*times {
                trace(me, Event::Ticked { missed: interval.tick().await.missed });
                run(body).await?;
            }
        }
        Step::NewInterval(number, period) => {
            let interval = co.interval(*period);
            shared(|shared| shared.intervals.insert((me, *number), interval));
        }
        Step::Tick(number) => {
            let mut interval = shared(|shared| shared.intervals.remove(&(me, *number))).expect("it was made");
            trace(me, Event::Ticked { missed: interval.tick().await.missed });
            shared(|shared| shared.intervals.insert((me, *number), interval));
        }
        Step::Rounds(times, body) => {
            for _ in 0..*times {
                run(body).await?;
            }
        }
        Step::Receive { signal, times, body } => {
            let mut receiver = shared(|shared| shared.signals[*signal].subscribe());
            for _ in 0..*times {
                trace(me, Event::Received(receiver.recv().await));
                run(body).await?;
            }
        }
        // Tuples and lists are separate code in the library.
        Step::Join(blocks) => match &blocks[..] {
            [first, second] => {
                let (first, second) = co.join((run(first), run(second))).await;
                first.and(second)?;
            }
            _ => co.join(Vec::from_iter(blocks.iter().map(|steps| run(steps)))).await.into_iter().collect::<Done>()?,
        },
        Step::TryJoin(blocks) => match &blocks[..] {
            [first, second] => _ = co.try_join((run(first), run(second))).await?,
            _ => _ = co.try_join(Vec::from_iter(blocks.iter().map(|steps| run(steps)))).await?,
        },
        Step::Race(blocks) => {
            let (winner, done) = match &blocks[..] {
                [first, second] => match co.race((run(first), run(second))).await {
                    Winner::First(done) => (0, done),
                    Winner::Second(done) => (1, done),
                },
                _ => co.race(Vec::from_iter(blocks.iter().map(|steps| run(steps)))).await,
            };
            trace(me, Event::Won(winner));
            done?;
        }
        Step::Timeout(limit, body) => {
            let done = co.timeout(*limit, run(body)).await;
            trace(me, Event::TimedOut(done.is_err()));
            done.unwrap_or(Ok(()))?;
        }
        Step::Scope { background, body, fallible: true } => co.try_scope(run(background), run(body)).await?,
        Step::Scope { background, body, .. } => co.scope(async { _ = run(background).await }, run(body)).await?,
        Step::Interruptible { trigger, body, handler } => {
            let body = co.interruptible(run(trigger), run(body));
            let outcome = body.then(|context| act_in_loan(co, me, handler, context)).await;
            trace(me, Event::Interrupted(outcome.is_interrupted()));
            if let Outcome::Finished(done) = outcome {
                done?;
            }
        }
        Step::Skippable { trigger, body } => co.skippable(|| run(trigger), run(body)).await?,
        Step::Unskippable(body) => co.unskippable(run(body)).await?,
        Step::Uninterruptible(body) => co.uninterruptible(run(body)).await?,
        Step::Scaled(scale, body) => co.scaled(*scale, run(body)).await?,
        Step::Unscaled(body) => co.unscaled(run(body)).await?,
        Step::WithoutDrift(body) => co.without_drift(run(body)).await?,
        Step::OnClock(number, body) => co.on_clock(&clock(me, *number), run(body)).await?,
        Step::Beat(name, body) => co.try_beat(name, || run(body)).await?,
        Step::Sound => trace(me, Event::Sound { muted: co.is_muted() }),
        Step::ChangeClock(number, change) => change!(clock(me, *number), change),
    }
    Ok(())
}

/// What a body returns.
struct Value(Actions);

impl Drop for Value {
    fn drop(&mut self) {
        self.0.iter().for_each(|action| act(action, None, None));
    }
}

pub(super) fn start<C: Context>(mut launch: Launch<'_, C>, spawn: &Spawn) {
    if let Some(name) = spawn.name {
        launch = launch.named(name);
    }
    if let Some(group) = spawn.owner {
        launch = launch.owner(&*owner(group));
    }
    if spawn.unpausable {
        launch = launch.unpausable();
    }
    let body = spawn.body.clone();
    let Some(returns) = &spawn.returns else {
        register(match spawn.fallible {
            true => launch.try_start(|co| whole_body(co, body)),
            false => launch.start(async |co| _ = whole_body(co, body).await),
        });
        return;
    };
    let on_drop = returns.on_drop.clone();
    let handle = match spawn.fallible {
        true => launch.try_start(async |co| whole_body(co, body).await.map(|()| Value(on_drop))),
        false => launch.start(async |co| (whole_body(co, body).await, Value(on_drop)).1),
    };
    let task = register(handle.share());
    if returns.is_kept {
        shared(|shared| shared.values.insert(task, Box::new(handle)));
    }
}

/// The actions that need no `co`.
pub(super) fn act(action: &Action, me: Option<TaskId>, world: Option<&mut World>) {
    let command = |target: &Target, command: &dyn Fn(&Handle)| handle(*target, me).iter().for_each(command);
    match action {
        Action::Mark(label) => trace(me, Event::Mark(*label)),
        // Unlike `panic!`, this prints nothing.
        Action::Panic => std::panic::resume_unwind(Box::new(PLANNED)),
        Action::SetFlag(flag, value) => shared(|shared| shared.flags[*flag] = *value),
        Action::Send(signal, value) => shared(|shared| shared.signals[*signal].send(*value)),
        Action::Stop(target) => command(target, &Handle::stop),
        Action::Interrupt(target) => command(target, &Handle::interrupt),
        Action::Skip(target) => command(target, &Handle::skip),
        Action::SkipWorld(_) if !shared(|shared| shared.skips_worlds) => {}
        Action::SkipWorld(target) => command(target, &Handle::skip_world),
        Action::SkipTo(target, Skip::Local, name) => command(target, &|handle| handle.skip_to(name)),
        Action::SkipTo(target, Skip::World, name) => command(target, &|handle| handle.skip_world_to(name)),
        Action::CancelSkip(target) => command(target, &Handle::cancel_skip),
        Action::Detach(target) => command(target, &Handle::detach),
        Action::ChangeHandle(target, change) => command(target, &|handle| change!(handle, change)),
        Action::DropValue(target) => drop(number(*target, me).map(|task| shared(|shared| shared.values.remove(&task)))),
        Action::StopOwner(group) => owner(*group).stop_all(),
        Action::DropOwner(group) => shared(|shared| shared.owners[*group] = None),
        Action::ChangeOwner(group, change) => change!(owner(*group), change),
        Action::StepNested => {
            if let Some(mut nested) = shared(|shared| shared.nested.take()) {
                nested.step();
                shared(|shared| shared.nested = Some(nested));
            }
        }
        Action::Edit(entity, change) => edit(world.expect("only a runner has entities"), *entity, change),
        Action::ClearWorld | Action::ReplaceWorld => {
            let world = world.expect("only a runner has entities");
            if matches!(action, Action::ClearWorld) {
                world.clear()
            } else {
                *world = World::new()
            }
            shared(Shared::forget_entities);
        }
        _ => unreachable!("a handler was given {action:?}"),
    }
}

fn act_as<C: Context>(co: Co<C>, me: TaskId, action: &Action, world: Option<&mut World>) {
    match action {
        Action::Start(spawn) => start(co.launch(), spawn),
        Action::StopAll => co.stop_all(),
        Action::StopNamed(name) => co.stop_named(name),
        Action::StopOwned => co.stop_owned(),
        Action::CancelWorldSkip => co.cancel_world_skip(),
        Action::ChangeAll(Change::Pause) => co.pause_all(),
        Action::ChangeAll(Change::Resume) => co.resume_all(),
        Action::ChangeAll(Change::Scale(scale)) => co.set_global_time_scale(*scale),
        _ => act(action, Some(me), world),
    }
}

fn act_in_loan<C: Context>(co: Co<C>, me: TaskId, actions: &[Action], context: &mut C) {
    actions.iter().for_each(|action| act_as(co, me, action, context.world()));
}

pub(super) fn run_handler(actions: &Actions, context: &mut impl Context) {
    actions.iter().for_each(|action| act(action, None, context.world()));
}

fn edit(world: &mut World, number: usize, edit: &Edit) {
    let entity = shared(|shared| *shared.entities[number].get_or_insert_with(|| world.spawn((true,))));
    match edit {
        Edit::Insert(spawn) => set(world, entity, Some(component(spawn))),
        Edit::Attach(spawn) => _ = component(spawn).attach(world, entity).unwrap(),
        Edit::Remove => set::<Coroutine>(world, entity, None),
        Edit::TakeOut => shared(|shared| shared.taken_out = world.remove_one(entity).ok()),
        Edit::PutBack => {
            if let Some(coroutine) = shared(|shared| shared.taken_out.take()) {
                set(world, entity, Some(coroutine));
            }
        }
        Edit::Despawn | Edit::Respawn => {
            world.despawn(entity).unwrap();
            shared(|shared| shared.components.retain(|_, co| co.entity() != entity));
            match edit {
                // A component that is put back could not tell the new entity from its own.
                Edit::Respawn => {
                    shared(|shared| shared.taken_out = None);
                    world.spawn_at(entity, (true,));
                }
                _ => shared(|shared| shared.entities[number] = None),
            }
        }
        Edit::Inactive(inactive) => set(world, entity, inactive.then_some(Inactive)),
        Edit::Paused(paused) => set(world, entity, paused.then_some(Paused)),
        Edit::TimeScale(scale) => set(world, entity, scale.map(TimeScale)),
        Edit::InputInterrupt(bindings) => {
            let then =
                |interrupt: InputInterrupt, handler| interrupt.then(move |world, _| run_handler(&handler, world));
            set(world, entity, input_interrupt(bindings, then));
        }
    }
}

fn component(spawn: &Spawn) -> Coroutine {
    let body = spawn.body.clone();
    let mut coroutine = match spawn.fallible {
        true => Coroutine::fallible(|co| component_body(co, body)),
        false => Coroutine::new(|co| component_body(co, body)),
    };
    register(coroutine.handle());
    if let Some(name) = spawn.name {
        coroutine = coroutine.named(name);
    }
    if spawn.unpausable { coroutine.unpausable() } else { coroutine }
}

async fn component_body(co: skipbeat_hecs::Co, body: Block) -> Result<(), Error> {
    let me = register(co.handle());
    shared(|shared| shared.components.insert(me, co));
    whole_body(*co, body).await
}
