//! What the host does, on a `Scheduler` and on a hecs `Runner`.

use super::interpreter::{act, run_handler, start};
use super::shared::{Nested, Player, Shared, handle, register, shared, trace};
use crate::games::{Game, OnHecs, Plain};
use crate::program::{Action, BEATS, Case, Change, Frame, Hold, Host, HostAction, KEYS, PLANNED};
use crate::trace::{Event, Line, Pass};
use hecs::World;
use skipbeat::{BeatEvent, BeatEventKind, Handle, ProblemKind};
use skipbeat_hecs::InputInterrupt;
use std::mem;
use std::sync::Arc;

/// With `skips_worlds` false, a request for a world skip does nothing.
pub(crate) fn run(case: &Case, skips_worlds: bool) -> Vec<Line> {
    // A case that panicked has left its state behind.
    Shared::clear();
    shared(|shared| (shared.skips_worlds, shared.nested) = (skips_worlds, case.nested.clone().map(nested)));
    let mut player = player(case);
    case.frames.iter().for_each(|frame| player(Some(frame)));
    player(None);
    let mut lines = shared(|shared| mem::take(&mut shared.trace.lines));
    if let Some(nested) = shared(|shared| shared.nested.take()) {
        lines.extend(nested.finish());
    }
    Shared::clear();
    lines
}

fn nested(case: Arc<Case>) -> Nested {
    Nested::new(player(&case), case)
}

fn player(case: &Case) -> Player {
    match case.host {
        Host::Scheduler => player_on(Plain::default(), case),
        Host::Runner => player_on(OnHecs::default(), case),
    }
}

fn player_on(mut game: impl Game, case: &Case) -> Player {
    let scheduler = game.scheduler();
    case.settings.apply(scheduler);
    scheduler.on_problem(|problem| {
        assert!(problem.message.contains(PLANNED) || problem.kind == ProblemKind::Skip, "{problem}");
        shared(|shared| shared.trace.problems += usize::from(problem.kind != ProblemKind::Skip));
    });
    Box::new(move |frame| {
        match frame {
            Some(frame) => play(&mut game, frame),
            None => game.shut_down(),
        }
        take_stock(&mut game);
    })
}

fn play(game: &mut impl Game, frame: &Frame) {
    let virtual_frame = frame.may_be_virtual.then(|| game.scheduler().next_virtual_frame()).flatten();
    let asks_for_length = frame.asks_for_length && virtual_frame.is_none();
    let drawn_frame = asks_for_length.then(|| game.scheduler().next_drawn_frame()).flatten();
    if drawn_frame.is_some() {
        trace(None, Event::DrawnFrame);
    }
    host_acts(game, frame.acts_before(virtual_frame.is_some()));
    if virtual_frame.is_some() {
        trace(None, Event::VirtualFrame);
    } else if !game.scheduler().is_unseen() {
        let unowned = KEYS.into_iter().filter(|&key| game.input().just_pressed(key));
        unowned.for_each(|key| trace(None, Event::UnownedPress(key)));
    }
    shared(|shared| shared.trace.frame += 1);
    let fixed_passes = game.begin_frame(virtual_frame.or(drawn_frame).unwrap_or(frame.elapsed));
    trace(None, Event::FixedPasses(fixed_passes));
    (0..fixed_passes).for_each(|_| pass(game, Pass::Fixed));
    host_acts(game, &frame.before_update);
    pass(game, Pass::Update);
    host_acts(game, &frame.after_update);
    pass(game, Pass::EndOfFrame);
    read_beats(game);
}

fn read_beats(game: &mut impl Game) {
    let (abandoned, others): (Vec<_>, _) =
        game.scheduler().beat_events().partition(|event| event.kind == BeatEventKind::Abandoned);
    for BeatEvent { name, kind, coroutine, skipped, .. } in others {
        let name = BEATS.into_iter().find(|known| *known == name).expect("the programs have no other names");
        trace(register(coroutine), Event::Beat { name, kind, skipped });
    }
    if !abandoned.is_empty() {
        trace(None, Event::AbandonedBeats(abandoned.len()));
    }
}

fn pass(game: &mut impl Game, pass: Pass) {
    shared(|shared| shared.trace.pass = pass);
    game.pass(pass);
    shared(|shared| shared.trace.pass = Pass::Between);
}

fn take_stock(game: &mut impl Game) {
    let (alive, skipping) = (game.scheduler().len(), game.scheduler().is_skipping_world());
    shared(|shared| shared.trace.take_stock(shared.handles.iter().map(Handle::status), alive, skipping));
}

fn host_acts<'p>(game: &mut impl Game, actions: impl IntoIterator<Item = &'p HostAction>) {
    for action in actions {
        match action {
            HostAction::Do(Action::StopAll) => game.scheduler().stop_all(),
            HostAction::Do(Action::StopNamed(name)) => game.scheduler().stop_named(name),
            HostAction::Do(Action::ChangeAll(Change::Pause)) => game.scheduler().pause_all(),
            HostAction::Do(Action::ChangeAll(Change::Resume)) => game.scheduler().resume_all(),
            HostAction::Do(Action::ChangeAll(Change::Scale(scale))) => game.scheduler().set_time_scale(*scale),
            HostAction::Do(Action::CancelWorldSkip) => game.scheduler().cancel_world_skip(),
            HostAction::Do(Action::Start(spawn)) => {
                let (scheduler, context) = game.with_context();
                start(scheduler.launch(context), spawn);
            }
            HostAction::Do(action) => act(action, None, game.world()),
            HostAction::InterruptTogether(targets, handler) => {
                let targets: Vec<_> = targets.iter().filter_map(|target| handle(*target, None)).collect();
                let handler = handler.clone();
                game.scheduler().interrupt(&targets, move |context| {
                    run_handler(&handler, context);
                    Ok(())
                });
            }
            HostAction::Press(key) => game.input().press(*key),
            HostAction::Release(key) => game.input().release(*key),
            HostAction::Guard(hold) => {
                let guard = hold.map(|hold| match hold {
                    Hold::Pause => game.scheduler().pause_guard(),
                    Hold::Scale(scale) => game.scheduler().scale_guard(scale),
                });
                shared(|shared| shared.hosts_guard = guard);
            }
            HostAction::Flush => game.flush(),
            HostAction::ForgetAll => game.scheduler().forget_all(),
            HostAction::ShrinkToFit => game.scheduler().shrink_to_fit(),
            HostAction::LoseWorld => lose(game.world().expect("only a runner has a world")),
        }
    }
}

fn lose(world: &mut World) {
    let mut old = mem::take(world);
    for entity in shared(Shared::forget_entities).into_iter().flatten() {
        _ = old.remove_one::<InputInterrupt>(entity);
    }
    shared(|shared| shared.lost_worlds.push(old));
}
