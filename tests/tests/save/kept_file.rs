//! Files that earlier releases wrote. They are never written again: each later release must load them as they are.

use crate::world::*;
use skipbeat_hecs::{Context, Error, Runner, SavedCo};

/// The game of `host_tour`, after frame 15: the host's file, in postcard, with the save inside it.
pub(crate) fn format_1() -> File {
    postcard::from_bytes(include_bytes!("format-1.save")).unwrap()
}

#[test]
fn a_save_of_format_1_plays_to_its_end() {
    let (file, mut ecs) = (format_1(), Ecs::new(register_tour));
    assert_eq!((file.save.frame(), &file.save.to_bytes()[..12]), (15, &b"skipbeat\x01\0\0\0"[..]));
    ecs.restore(&file);
    ecs.load(&file);
    let hero = ecs.run(1).save().entities.remove(0).1.unwrap();
    assert_eq!((hero.x, &hero.text[..]), (16.875, "Min"));
    assert_eq!(ecs.run(40).log(file.entities[0].0), TOUR);
    assert!(ecs.runner.scheduler().is_empty() && ecs.world.len() == 2);
}

async fn lamp(co: SavedCo, (): ()) -> Result<(), Error> {
    co.frames(12).await;
    note(co, "lamp")
}

/// The file of format 2 was saved just after a load into the patched one of these, so it has every new item.
async fn harbour<const IS_PATCHED: bool>(co: SavedCo, (): ()) -> Result<(), Error> {
    let pay = async || co.try_beat("pay", async || note(co, "paid").map(|()| Some(co.start(lamp, ())))).await;
    if !IS_PATCHED {
        pay().await?;
    }
    let line = co.try_beat("line", async || {
        let (_arrow, _child) = (co.spawn_scoped((0u8,)), co.start(lamp, ()));
        let show = |world: &mut Context, shown: &str| {
            world.component(co.entity()).map(|hero: &mut Hero| hero.text = shown.into())
        };
        co.typewrite(if IS_PATCHED { "Ahoi" } else { "Ahoy" }, 200.0, show).await?;
        co.seconds(0.08).await;
        note(co, "read")
    });
    let beside = async {
        co.beat("gull", async || co.frames(2).await).await;
        note(co, "owed")?;
        if !IS_PATCHED {
            co.beat("cut", async || co.frames(99).await).await;
        }
        note(co, "after")
    };
    co.try_join((line, beside)).await?;
    pay().await?.expect("it was paid").await?;
    note(co, "end")
}

fn register_harbour<const IS_PATCHED: bool>(runner: &mut Runner) {
    _ = (runner.register("harbour", harbour::<IS_PATCHED>), runner.register("lamp", lamp));
}

#[test]
fn a_save_of_format_2_plays_to_its_end() {
    let file: File = postcard::from_bytes(include_bytes!("format-2.save")).unwrap();
    let (mut ecs, hero) = (Ecs::new(register_harbour::<true>), file.entities[0].0);
    assert_eq!((file.save.frame(), &file.save.to_bytes()[..12]), (5, &b"skipbeat\x02\0\0\0"[..]));
    ecs.restore(&file);
    assert_eq!(ecs.load(&file), Default::default());
    assert_eq!(ecs.run(1).save().entities.remove(0).1.unwrap().text, "Ahoi");
    assert_eq!(ecs.run(9).log(hero), ["paid@1", "owed@3", "after@6", "read@11", "lamp@13", "lamp@13", "end@13"]);
    assert!(ecs.runner.scheduler().is_empty() && ecs.world.len() == 1);
}
