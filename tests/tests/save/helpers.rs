//! One helper, written for a saved body and called from a plain one too.

use crate::prelude::*;
use crate::world::{Ecs, Hero, note};
use skipbeat::Signal;
use skipbeat_hecs::{Coroutine, SavedCo};

async fn child(co: SavedCo, frames: u32) -> u32 {
    co.frames(frames).await;
    frames
}

/// It holds each thing of `SavedCo`'s across a wait.
async fn everything(co: SavedCo, text: &str) -> Result<(), Error> {
    let _guard = co.defer_component(|hero: &mut Hero| hero.note("left"));
    let (_arrow, _slow, _plain) = (co.spawn_scoped((0u8,)), co.scale_guard(1.0), co.defer(|_| ()));
    let (ticks, clock, bell) = (co.interval(0.02), co.clock(), co.subscribe(|_| Signal::<u8>::new()));
    let line = async || {
        let text = co.content(|prefix: &String| format!("{prefix}{text}"))?;
        let show = |world: &mut skipbeat_hecs::Context, shown: &str| {
            world.component::<Hero>(co.entity()).map(|hero| hero.text = shown.to_owned())
        };
        co.skippable(|| co.pressed(Key::Space), co.typewrite(&text, 100.0, show)).await?;
        co.on_clock(&clock, ticks.tick()).await;
        co.race((bell.recv(), co.fixed_update(), co.prompt(Key::Space))).await;
        note(co, text)
    };
    co.try_beat(text, line).await?;
    co.try_step("move", async || co.animate(co.entity(), |hero: &mut Hero| &mut hero.x, 1.0, 0.02).await).await?;
    let laps =
        co.rounds(0, async |lap| if lap < 2 { Continue(lap + co.start(child, 1).await.unwrap()) } else { Break(lap) });
    let laps = co.interruptible(co.until(|_| false), co.uninterruptible(laps)).await;
    co.beat("last", async || co.unsaved(async |plain| plain.next_frame().await).await).await;
    note(co, format!("{laps:?}"))
}

#[test]
fn a_helper_does_the_same_in_a_plain_body_and_in_a_saved_one() {
    let saved = async |co: SavedCo, ()| everything(co, "Hi").await;
    let logs =
        [Coroutine::saved(saved, ()), Coroutine::fallible(async |co| everything(co.into(), "Hi").await)].map(|body| {
            let mut ecs = Ecs::new(|runner| _ = (runner.register("saved", saved), runner.register("child", child)));
            ecs.runner.insert_resource("> ".to_owned());
            let hero = ecs.world.spawn((Hero::default(), body));
            let in_beats = ecs.run(2).runner.scheduler().inspect().next().unwrap().beats;
            (in_beats, ecs.run(20).log(hero), ecs.world.len())
        });
    assert_eq!(logs[0], logs[1]);
    assert_eq!((&logs[0].0[..], logs[0].1.len(), logs[0].2), (&["Hi".to_owned()][..], 3, 1));
}

#[test]
fn a_plain_body_on_the_scheduler_can_call_a_saved_helper() {
    let mut run = Run::new();
    run.scheduler.start(&mut run.game, async |co| after(co.into(), 0.02, "waited").await);
    assert_eq!(run.run(2).log(), ["waited@2"]);
}
