//! `InputInterrupt` components, with and without a press.

use crate::common::TICKERS;
use crate::game::{Game, count, sleeper};
use crate::workload::Workload;
use skipbeat_hecs::{Context, Coroutine, InputInterrupt, Key};

/// As [`ecs::idle`](crate::ecs::idle), and each sleeper has an `InputInterrupt` whose key is never pressed.
pub fn listening(count: usize) -> Workload {
    Game::with(count, || (sleeper(), InputInterrupt::on(Key::Space))).beside_tickers().ticked(TICKERS)
}

/// `others` listen for other keys, and one for Space. Its coroutine waits at a choice, which outlasts any skip.
fn one_among(others: usize) -> Game {
    let mut keys = [Key::KeyA, Key::KeyB, Key::KeyC, Key::KeyD].into_iter().cycle();
    let mut game = Game::with(others, || (sleeper(), InputInterrupt::on(keys.next().expect("a cycle never ends"))));
    let choice = Coroutine::new(async |co| co.pressed(Key::Enter).await);
    game.world.spawn((choice, InputInterrupt::on(Key::Space).skip().then(|_, _| count())));
    game.beside_tickers()
}

/// In each frame a press runs the handler of one listener, among `others` on other keys.
pub fn one_press(others: usize) -> Workload {
    one_among(others).counted(press, |frames| frames * (TICKERS as u64 + 1))
}

/// The frames of [`one_press`] without the press.
pub fn no_press(others: usize) -> Workload {
    one_among(others).ticked(TICKERS)
}

fn spawn_listeners(game: &mut Game, sleepers: usize) {
    game.world.clear();
    game.spawn(sleepers, || (sleeper(), InputInterrupt::on(Key::Space).then(|_, _| count())));
    game.step();
}

fn press(game: &mut Game) {
    game.tap();
    game.step();
}

/// In each frame `sleepers` are spawned, and one press interrupts them all.
pub fn interrupt_all(sleepers: usize) -> Workload {
    let frame = move |game: &mut Game| {
        spawn_listeners(game, sleepers);
        press(game);
    };
    Game::default().counted(frame, move |frames| frames * sleepers as u64)
}

/// Of [`interrupt_all`], only the press and the frame that acts on it.
pub fn interrupting_frame(sleepers: usize) -> Workload {
    let prepare = move |game: &mut Game| spawn_listeners(game, sleepers);
    Workload::prepared(Game::default(), prepare, press, |game| game.count, move |frames| frames * sleepers as u64)
}

/// As in the demo's swarm: each handler gives its entity another named coroutine, for which the rule listens anew.
pub fn replacing_frame(sleepers: usize) -> Workload {
    let replace = |world: &mut Context, entity| {
        *world.query_one_mut::<&mut Coroutine>(entity).expect("it was interrupted") = sleeper().named("after");
        count();
    };
    let prepare = move |game: &mut Game| {
        game.world.clear();
        let rule = move || InputInterrupt::on(Key::Space).slot("before").then(replace);
        game.spawn(sleepers, || (sleeper().named("before"), rule()));
        game.step();
    };
    Workload::prepared(Game::default(), prepare, press, |game| game.count, move |frames| frames * sleepers as u64)
}
