//! Loads one old save after each edit that the page on saving lists. It is for builds that cannot unwind, in which a
//! load that tried to would end the program.

use skipbeat::{Error, Scheduler};
use skipbeat_save::{BeatChange, Loaded, Save, SavedCo, Saving};
use std::ops::ControlFlow::Break;
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Edit {
    #[default]
    None,
    Length,
    AddBeat,
    CutFinished,
    MoveLater,
    MoveEarlier,
    CutUnderWay,
    Rename,
    AddWaitInside,
    AddLoanInside,
    AddFallibleLoanInside,
    AddReadingInside,
    AddStartInside,
    AddGuardInside,
    RemoveWaitInside,
    AddScopeInside,
    LoanTypeInside,
    ResultType,
    WrapInside,
    AddLoanOutside,
}

#[derive(Default)]
struct Game {
    edit: Edit,
    log: String,
}

type Co = SavedCo<Game>;

fn note(co: Co, text: &str) {
    co.with(|game| game.log += text);
}

async fn say(co: Co, name: &str) {
    co.beat(name, async || {
        co.frames(2).await;
        note(co, name);
    })
    .await;
}

async fn idle(_: Co, (): ()) {}

/// The line in which the save is made.
async fn middle(co: Co, edit: Edit) -> Result<(), Error> {
    match edit {
        Edit::AddWaitInside => co.next_frame().await,
        Edit::AddLoanInside => _ = co.with(|game| (game.log.clone(), game.log.len())),
        Edit::AddFallibleLoanInside => _ = co.try_with(|game| Ok(game.log.len()))?,
        Edit::AddReadingInside => _ = co.time(),
        Edit::AddStartInside => _ = co.start(idle, ()),
        Edit::AddGuardInside => drop(co.defer(|_| ())),
        _ => {}
    }
    if edit != Edit::RemoveWaitInside {
        co.frames(0).await;
    }
    match edit {
        Edit::LoanTypeInside => _ = co.with(|_| 0.5f32),
        Edit::WrapInside => _ = co.beat("wrapper", async || co.with(|_| true)).await,
        _ => _ = co.with(|_| true),
    }
    match edit {
        Edit::AddScopeInside => co.scaled(1.0, co.seconds(0.04)).await,
        _ => co.seconds(if edit == Edit::Length { 0.06 } else { 0.04 }).await,
    }
    note(co, "b");
    Ok(())
}

async fn scene(co: Co, _: u8) -> Result<(), Error> {
    let edit = co.content(|game| game.edit);
    if edit == Edit::AddLoanOutside {
        co.with(|game| game.log.len());
    }
    co.rounds((), async |()| Break::<_, ()>(())).await;
    match edit {
        Edit::CutFinished | Edit::MoveLater => {}
        Edit::ResultType => _ = co.beat("a", async || 1.5f64).await,
        _ => say(co, "a").await,
    }
    match edit {
        Edit::AddBeat => say(co, "new").await,
        Edit::MoveEarlier => say(co, "c").await,
        _ => {}
    }
    if edit != Edit::CutUnderWay {
        co.try_beat(if edit == Edit::Rename { "renamed" } else { "b" }, async || middle(co, edit).await).await?;
    }
    let length = co.with(|game| game.log.len());
    if edit != Edit::MoveEarlier {
        say(co, "c").await;
    }
    if edit == Edit::MoveLater {
        say(co, "a").await;
    }
    note(co, &length.to_string());
    Ok(())
}

fn play(scheduler: &mut Scheduler<Game>, game: &mut Game, frames: u32) {
    (0..frames).for_each(|_| scheduler.step(game, Duration::from_millis(10)));
}

/// What the load says, and what is logged after it.
fn load(save: &Save, edit: Edit, register: impl FnOnce(&mut Scheduler<Game>)) -> (Loaded, String) {
    let (mut scheduler, mut game) = (Scheduler::new(), Game { edit, log: String::new() });
    scheduler.register("idle", idle);
    register(&mut scheduler);
    let loaded = scheduler.load(&mut game, save);
    assert_eq!(loaded.is_err(), edit == Edit::AddLoanOutside, "{edit:?}");
    let loaded = loaded.or_else(|_| scheduler.load_or_restart(&mut game, save)).unwrap();
    play(&mut scheduler, &mut game, 20);
    (loaded, game.log)
}

fn main() {
    assert!(cfg!(panic = "abort"), "this shows nothing in a build that can unwind");
    let (mut scheduler, mut game) = (Scheduler::new(), Game::default());
    scheduler.register("scene", scene);
    scheduler.start_saved(&mut game, scene, 0);
    play(&mut scheduler, &mut game, 3);
    let save = scheduler.save(&mut game).unwrap();

    use Edit::*;
    let inside =
        [AddWaitInside, AddLoanInside, AddFallibleLoanInside, AddReadingInside, AddStartInside, AddGuardInside];
    let restarted = [&inside[..], &[RemoveWaitInside, AddScopeInside, LoanTypeInside]].concat();
    for (edits, change, log) in [
        (&[None, Length, WrapInside][..], "", "bc1"),
        (&[CutFinished, MoveLater], "Missing", "bc1"),
        (&[AddBeat], "Passed", "bc1"),
        (&[MoveEarlier], "Passed", "b1"),
        (&[CutUnderWay], "NotReached", "c0"),
        (&[Rename, AddLoanOutside], "NotReached", "bc1"),
        (&[ResultType], "Defaulted", "bc1"),
        (&restarted, "Restarted", "bc1"),
    ] {
        for &edit in edits {
            let (loaded, logged) = load(&save, edit, |scheduler| _ = scheduler.register("scene", scene));
            let kind = |change: &BeatChange| format!("{change:?}").split('(').take(1).collect::<String>();
            let said: String = loaded.beats.iter().map(|beat| kind(&beat.change)).collect();
            assert_eq!((&said[..], &logged[..]), (change, log), "{edit:?}");
        }
    }

    let wider = async |co: Co, (argument, _): (u8, bool)| scene(co, argument).await;
    let convert = |scheduler: &mut Scheduler<Game>| {
        scheduler.register("scene", wider).converting(0, |old: u8| (old, true)).version(1)
    };
    assert_eq!(load(&save, None, convert), (Loaded::default(), "bc1".to_owned()));
    let (loaded, logged) = load(&save, None, |scheduler| scheduler.retire("scene"));
    assert_eq!((loaded.lost.len(), &logged[..]), (1, ""));
    println!("patched saves load without unwinding");
}
