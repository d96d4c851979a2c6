//! A cutscene, written once, as it is watched. Its `InputInterrupt` is all that skipping it takes, and its beats let old
//! saves outlast edits.

mod actor;
mod cat;
mod choice;
mod set;

use hecs::{Entity, World};
use skipbeat_hecs::{Coroutine, Error, InputInterrupt, Key, Runner, SavedCo};

use self::actor::Role;
use self::choice::choose;
use self::set::{hush, letterbox, move_gate, pan_to};
use super::shared::fade_in;
use crate::hud::Hints;
use crate::stage::{Character, Facing, ItemKind};

pub(super) const HINTS: Hints = &[
    ("Esc", "skip"),
    ("Space", "go on"),
    ("Up Down", "select"),
    ("Backspace", "go back"),
    ("F5", "save"),
    ("F9", "load"),
    ("F", "hurry"),
    ("P", "pause"),
    ("1 2 3", "scenes"),
    ("F1", "inspector"),
];

pub(super) fn register(runner: &mut Runner) {
    runner.register("cutscene", story);
    runner.register("cat", cat::prowl);
}

pub(super) fn set_up(world: &mut World) -> Entity {
    cat::spawn(world);
    set::spawn(world, (Coroutine::saved(story, ()).named("story"), InputInterrupt::on(Key::Escape).skip_world()))
}

async fn story(co: SavedCo, (): ()) -> Result<(), Error> {
    let mira = Role::enter(co, Character::Mira, 20.0, Facing::Right).await?;
    let yu = Role::enter(co, Character::Yu, -70.0, Facing::Right).await?;
    let zoe = Role::enter(co, Character::Zoe, 1860.0, Facing::Left).await?;

    let arrive =
        async || co.try_join((fade_in(co, 0.8), letterbox(co, 1.0), mira.walk_to(480.0), yu.walk_to(360.0))).await;
    co.try_beat("arrive", arrive).await?;
    yu.say("shortcut", "You said the shortcut was ten minutes. That was two sunsets ago.").await?;
    mira.say("sunsets", "And weren't they lovely? Look, a gate!").await?;

    co.try_beat("approach", async || {
        let to_the_gate = co.try_join((mira.walk_to(1420.0), yu.walk_to(1300.0), zoe.walk_to(1530.0)));
        co.try_join((hush(co), pan_to(co, 960.0, 5.0), to_the_gate)).await
    })
    .await?;
    zoe.say("welcome", "Travellers! Take the key. Don't dawdle: this gate is easily bored.").await?;
    co.try_beat("key", async || co.try_join((hush(co), zoe.toss(ItemKind::Key, mira))).await).await?;

    co.try_beat("open", async || {
        co.try_join((zoe.walk_to(1790.0), mira.walk_to(1540.0), yu.walk_to(1440.0))).await?;
        zoe.face(Facing::Left)?;
        move_gate(co, 1.0, 1.6).await?;
        mira.face(Facing::Left)
    })
    .await?;
    mira.say("after-you", "After you.").await?;
    yu.say("no-after-you", "No, no. After you.").await?;
    co.try_beat("close", async || {
        co.try_join((move_gate(co, 0.0, 1.2), mira.say("insist", "I insist."))).await?;
        mira.face(Facing::Right)
    })
    .await?;
    zoe.say("warned", "I did warn you. Well, what now?").await?;

    if co.try_beat("choice", async || choose(co, &["Open it again, and run", "Stay for tea"]).await).await? == 0 {
        co.try_beat("run", async || {
            co.try_join((move_gate(co, 1.0, 0.8), mira.say("together", "Together, this time!"))).await?;
            co.try_join((mira.walk_to(1668.0), yu.walk_to(1612.0))).await
        })
        .await?;
    } else {
        zoe.say("splendid", "Splendid. Nobody ever gets through before the second cup.").await?;
        co.try_beat("tea", async || co.try_join((mira.walk_to(1710.0), yu.walk_to(1610.0))).await).await?;
    }
    co.try_beat("curtain", async || co.try_join((hush(co), letterbox(co, 0.0))).await).await?;
    Ok(())
}
