//! A handle means one coroutine, in every order of loads.

use crate::prelude::*;
use crate::world::{self, Ecs, Hero, from_every_frame};
use skipbeat_hecs::Coroutine;

async fn wait(co: Co, text: String) {
    after(co, 0.05, &text).await;
}

fn game() -> Run {
    let mut run = Run::new();
    run.scheduler.register("wait", wait);
    run
}

fn start(run: &mut Run, text: &str) -> SavedHandle {
    run.scheduler.start_saved(&mut run.game, wait, text.to_owned())
}

#[test]
fn a_handle_from_another_line_of_play_does_not_come_to_mean_a_loaded_coroutine() {
    for (text, is_saved) in [("tooltip", true), ("tooltip", false), ("quest", false)] {
        let mut run = game();
        let checkpoint = run.snapshot();
        let quest = start(&mut run, "quest");
        let quick = run.snapshot();
        let tooltip = start(run.load(&checkpoint), text);
        let other = is_saved.then(|| run.snapshot());
        assert_eq!(run.load(&quick).save(), quick.save);
        tooltip.stop();
        assert_eq!((quest.status(), tooltip.status()), (Status::Running, Status::Stopped));
        assert_eq!((run.run(5).log()[0].as_str(), quest.status()), ("quest@5", Status::Finished));
        if let Some(other) = other {
            run.load(&quick).load(&other);
            assert_eq!((quest.status(), tooltip.status()), (Status::Stopped, Status::Running));
        }
    }
}

#[test]
fn an_undone_handle_that_is_given_its_old_id_again_stays_stopped() {
    let body = async |co: Co, undone: SavedHandle| note(co, co.with(|_| undone.clone()).is_running());
    let mut run = game();
    run.scheduler.register("ask", body);
    let checkpoint = run.snapshot();
    let undone = [start(&mut run, "one"), start(&mut run, "two")];
    run.save();
    run.load(&checkpoint);
    run.scheduler.start_saved(&mut run.game, body, undone[1].clone());
    let snapshot = run.snapshot();
    assert_eq!((run.load(&snapshot).log()[0].as_str(), undone[1].status()), ("false@0", Status::Stopped));
}

#[test]
fn each_handle_in_a_file_with_two_saves_finds_its_own() {
    let mut runs = [game(), game()];
    let handles = [start(&mut runs[0], "level"), start(&mut runs[1], "menu")];
    let file = serde_json::to_string(&(runs.each_mut().map(Run::save), handles)).unwrap();
    let ([level, menu], [in_level, in_menu]): ([Save; 2], [SavedHandle; 2]) = serde_json::from_str(&file).unwrap();
    let [mut first, mut second] = [game(), game()];
    first.scheduler.load(&mut first.game, &level).unwrap();
    second.scheduler.load(&mut second.game, &menu).unwrap();
    in_menu.stop();
    assert_eq!((first.run(5).log().len(), second.run(5).log().len(), in_level.status()), (1, 0, Status::Finished));
}

#[test]
fn a_handle_that_an_earlier_release_wrote_still_finds_its_coroutine() {
    let (mut old, mut run) = (game(), game());
    start(&mut old, "quest");
    let handle: SavedHandle = serde_json::from_str("1").unwrap();
    assert_eq!((run.load(&old.snapshot()).scheduler.len(), handle.status()), (1, Status::Running));
}

#[test]
fn the_handle_of_a_component_made_outside_a_loan_gives_its_result_after_a_load() {
    async fn duel(co: skipbeat_hecs::SavedCo, (): ()) -> u32 {
        co.frames(3).await;
        50
    }
    async fn quest(co: skipbeat_hecs::SavedCo, (): ()) -> Result<(), Error> {
        let (component, won) = Coroutine::saved_returning(duel, ());
        co.frames(2).await;
        let _arena = co.spawn_scoped((component,));
        world::note(co, won.await?)
    }
    let register =
        |runner: &mut skipbeat_hecs::Runner| _ = (runner.register("quest", quest), runner.register("duel", duel));
    let spawn =
        |ecs: &mut Ecs, frame| at(frame, 0, || _ = ecs.world.spawn((Hero::default(), Coroutine::saved(quest, ()))));
    assert_eq!(from_every_frame(9, register, spawn), ["50@7"]);
}

#[test]
fn rewinds_leave_one_plain_child_of_unsaved_code_which_ends_with_its_starter() {
    async fn body(co: Co, (): ()) {
        co.frames(2).await;
        let start = async |plain: skipbeat::Co<Game>| {
            plain.start(async |co| co.frames(9_999).await);
            plain.frames(2).await;
        };
        co.unsaved(start).await;
        co.frames(99).await;
    }
    for saved_at in [1, 3, 5] {
        let mut run = Run::knowing(body);
        let main = run.scheduler.start_saved(&mut run.game, body, ());
        let snapshot = run.run(saved_at).snapshot();
        (0..100).for_each(|_| _ = run.run(6).load(&snapshot));
        assert_eq!(run.run(6).scheduler.len(), 2, "saved in frame {saved_at}");
        main.stop();
        assert_eq!(run.run(1).scheduler.len(), 0, "saved in frame {saved_at}");
    }
}

#[test]
fn the_inspector_shows_where_a_loaded_coroutine_was_started_in_a_new_process_too() {
    let (mut run, line) = (game(), line!() + 1);
    run.scheduler.start_saved(&mut run.game, wait, String::new());
    let bytes = run.save().to_bytes();
    let load = move || {
        let mut run = game();
        run.scheduler.load(&mut run.game, &Save::from_bytes(&bytes).unwrap()).unwrap();
        assert_eq!(run.save().to_bytes(), bytes);
        let info = run.scheduler.inspect().next().unwrap();
        assert!(info.to_string().contains(&format!("started at kept_handles.rs:{line}")), "{info}");
        info.started_at.line()
    };
    // Another thread has seen no save, as another process has not.
    assert_ne!(std::thread::spawn(load.clone()).join().unwrap(), line);
    assert_eq!(load(), line);
}
