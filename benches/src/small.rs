//! A game of ten saved coroutines, like the demo's story. What a frame costs by itself shows most here.

use crate::game::Game;
use crate::workload::Workload;
use skipbeat_hecs::{Binding, Coroutine, Error, InputInterrupt, Key, MouseButton, SavedCo};
use std::ops::ControlFlow::Continue;

/// Typed at 20 graphemes a second.
const LINE: &str = "You said the shortcut was ten minutes. That was two sunsets ago.";
const EXTRAS: u8 = 6;

#[derive(Default)]
struct Speech {
    shown: usize,
    lines: u64,
}

#[derive(Default)]
struct Blinks(u64);

fn advance() -> Binding {
    Binding::new([Key::Space, Key::Enter, Key::NumpadEnter]).or(MouseButton::Left)
}

async fn pause_menu(co: SavedCo, (): ()) {
    co.unscaled(co.pressed(Key::KeyP)).await;
}

async fn fast_forward(co: SavedCo, (): ()) {
    co.until(|world| world.input().is_held(Key::KeyF)).await;
}

async fn choice(co: SavedCo, (): ()) {
    co.pressed([Key::ArrowUp, Key::ArrowDown]).await;
}

async fn typing(co: SavedCo, (): ()) -> Result<(), Error> {
    co.try_rounds((), async |()| {
        co.typewrite(LINE, 20.0, |world, shown| {
            world.component(co.entity()).map(|speech: &mut Speech| speech.shown = shown.len())
        })
        .await?;
        co.component(|speech: &mut Speech| speech.lines += 1).map(Continue)
    })
    .await
}

async fn blink(co: SavedCo, seconds: f64) -> Result<(), Error> {
    co.try_rounds((), async |()| {
        co.seconds(seconds).await;
        co.component(|blinks: &mut Blinks| blinks.0 += 1).map(Continue)
    })
    .await
}

/// One types a line that a press would cut short, one watches a key, two wait for presses, and six blink now and then.
pub fn story(_: usize) -> Workload {
    let mut game = Game::default();
    game.runner.register("pause menu", pause_menu);
    game.runner.register("fast-forward", fast_forward);
    game.runner.register("choice", choice);
    game.runner.register("typing", typing);
    game.runner.register("blink", blink);
    game.runner.scheduler_mut().on_problem(|problem| panic!("{problem}"));
    game.world.spawn((Coroutine::saved(pause_menu, ()).named("pause menu").unpausable(),));
    game.world.spawn((Coroutine::saved(fast_forward, ()).named("fast-forward"),));
    game.world.spawn((Coroutine::saved(choice, ()), InputInterrupt::on(Key::Escape).skip_world()));
    game.world.spawn((Speech::default(), Coroutine::saved(typing, ()).named("typing"), InputInterrupt::on(advance())));
    for seconds in 2..2 + EXTRAS {
        // Half a frame short, so that rounding cannot change the number of frames.
        game.world.spawn((Blinks::default(), Coroutine::saved(blink, f64::from(seconds) - 1.0 / 120.0)));
    }
    game.step();
    let blinks = |game: &mut Game| {
        assert_eq!(game.runner.scheduler().len(), 10);
        assert!(game.world.query_mut::<&Speech>().into_iter().all(|speech| speech.shown > 0 || speech.lines > 0));
        game.world.query_mut::<&Blinks>().into_iter().map(|blinks| blinks.0).sum()
    };
    let expected = |frames| (2..2 + EXTRAS).map(|seconds| frames / (60 * u64::from(seconds))).sum();
    Workload::new(game, Game::step, blinks, expected)
}
