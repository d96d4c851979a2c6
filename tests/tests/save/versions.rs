//! Raised versions, converted arguments and retired bodies.

use crate::prelude::*;
use crate::world::{self, Ecs, Hero};
use serde::{Deserialize, Serialize};
use skipbeat_hecs::Coroutine;

#[derive(Debug, Serialize, Deserialize)]
enum OldItem {
    Shield,
    Sword,
}

#[derive(Debug, Serialize, Deserialize)]
enum Item {
    Shield,
    Curse,
    Sword,
}

async fn give<T: std::fmt::Debug>(co: Co, item: T) {
    after(co, 0.02, "met").await;
    after(co, 0.02, &format!("{item:?}")).await;
}

fn sword_saved_as(name: &str) -> Snapshot {
    let mut run = Run::new();
    run.scheduler.register(name, give::<OldItem>);
    run.scheduler.start_saved(&mut run.game, give::<OldItem>, OldItem::Sword);
    run.run(3).snapshot()
}

fn convert(old: OldItem) -> Item {
    if let OldItem::Sword = old { Item::Sword } else { Item::Shield }
}

#[test]
fn a_converter_reads_an_old_argument_under_any_name_and_keeps_the_journal() {
    for name in ["give", "old name"] {
        let (mut run, mut next) = (Run::new(), Run::new());
        run.scheduler.register("give", give::<Item>).converting(0, convert).version(1);
        run.scheduler.register("old name", give::<Item>);
        next.scheduler.register("give", give::<Item>).version(1);
        assert_eq!(run.load_patched(&sword_saved_as(name)), Loaded::default());
        assert_eq!(next.load(&run.snapshot()).run(1).log(), ["met@2", "Sword@4"]);
    }
}

#[test]
#[should_panic(expected = "`give` takes a `save::versions::Item`, but its converter gives a `u8`")]
fn a_converter_must_give_the_bodys_argument() {
    Run::new().scheduler.register("give", give::<Item>).converting(0, |old: u8| old).version(1);
}

#[test]
fn an_old_name_has_the_bodys_version() {
    let mut run = Run::new();
    run.scheduler.register("give", give::<Item>).version(1);
    run.scheduler.register("old name", give::<Item>);
    let error = run.scheduler.load(&mut run.game, &sword_saved_as("old name").save).unwrap_err();
    assert!(error.to_string().ends_with("it has version 1, and was saved with version 0"), "{error}");
}

#[test]
fn a_component_that_has_yet_to_start_has_a_version_too() {
    let body = async |co, ()| world::note(co, "ran");
    let (mut old, mut new) =
        (Ecs::new(|runner| _ = runner.register("a", body)), Ecs::new(|runner| runner.register("a", body).version(1)));
    old.world.spawn((Hero::default(), Coroutine::saved(body, ())));
    let file = old.save();
    new.restore(&file);
    assert!(matches!(new.runner.load(&mut new.world, &mut new.input, &file.save), Err(SaveError::Mismatch(_))));
    assert_eq!(new.runner.load_or_restart(&mut new.world, &mut new.input, &file.save).unwrap().restarted.len(), 1);
}

#[test]
fn an_ended_childs_result_of_another_version_or_type_is_listed_and_never_misread() {
    async fn find<T: Default>(_: Co, (): ()) -> T {
        T::default()
    }
    async fn search<T: Default + std::fmt::Debug + skipbeat_save::Data + 'static>(co: Co, (): ()) {
        let child = co.start(find::<T>, ());
        co.frames(3).await;
        note(co, child.await.is_ok());
    }
    fn game<T: Default + std::fmt::Debug + skipbeat_save::Data + 'static>(version: u32) -> Run {
        let mut run = Run::knowing(search::<T>);
        run.scheduler.register("find", find::<T>).version(version);
        run
    }
    let mut old = game::<u8>(0);
    old.scheduler.start_saved(&mut old.game, search::<u8>, ());
    let snapshot = old.run(1).snapshot();
    for game in [|| game::<u8>(1), || game::<(u8, u8)>(0)] {
        let mut run = game();
        let lost = run.load_patched(&snapshot).lost;
        assert_eq!(
            (lost.len(), lost[0].kind, lost[0].to_string()),
            (1, LostKind::Result, "the result of `find`".into())
        );
        assert_eq!(game().load(&run.snapshot()).run(2).log(), ["false@3"]);
    }
}

#[test]
fn a_retired_bodys_coroutines_count_as_stopped_with_what_they_had_made() {
    async fn helper(co: skipbeat_hecs::SavedCo, (): ()) {
        let _guard = co.defer_component(|hero: &mut Hero| hero.note("helper stopped"));
        co.frames(99).await;
    }
    async fn side_quest(co: skipbeat_hecs::SavedCo, (): ()) {
        let (_marker, _guard) = (co.spawn_scoped((0u8,)), co.defer_component(|hero: &mut Hero| hero.note("never")));
        _ = co.start(helper, ()).await;
    }
    async fn main(co: skipbeat_hecs::SavedCo, (): ()) -> Result<(), Error> {
        world::note(co, co.start(side_quest, ()).await.unwrap_err())
    }
    let kept =
        |runner: &mut skipbeat_hecs::Runner| _ = (runner.register("main", main), runner.register("helper", helper));
    let (mut old, mut new) = (Ecs::new(kept), Ecs::new(kept));
    _ = (old.runner.register("side quest", side_quest), new.runner.retire("side quest"));
    let hero = old.world.spawn((Hero::default(), Coroutine::saved(main, ())));
    let file = old.run(2).save();
    new.restore(&file);
    let lost: Vec<_> = new.load(&file).lost.into_iter().map(|lost| (lost.kind, lost.body)).collect();
    assert_eq!(lost, [LostKind::Coroutine, LostKind::Cleanup].map(|kind| (kind, "side quest".to_owned())));
    assert_eq!(new.run(1).log(hero), ["helper stopped@3", "the awaited coroutine was stopped@3"]);
    assert_eq!((new.world.len(), new.runner.scheduler().len()), (1, 0));
}
