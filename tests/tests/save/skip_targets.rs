//! The beat that a skip runs to, muting, and an interval's period, through a save.

use crate::prelude::*;
use crate::world::{Ecs, Hero};
use skipbeat::{Handle, Scheduler};
use skipbeat_hecs::{Coroutine, SavedCo};

const SKIPS: [fn(&Handle, &str); 2] = [Handle::skip_to, Handle::skip_world_to];

async fn journey(co: Co, (): ()) {
    co.frames(20).await;
    co.unsaved(async |co| co.beat("porte d'été", move || co.frames(100)).await).await;
}

fn beats<C>(scheduler: &Scheduler<C>) -> Vec<String> {
    scheduler.inspect().filter(|info| !info.skipping).flat_map(|info| info.beats).collect()
}

#[test]
fn a_skip_that_is_saved_before_or_part_way_still_ends_at_its_beat() {
    for (skip_to, frames) in SKIPS.into_iter().flat_map(|skip| [(skip, 0), (skip, 2)]) {
        let (mut first, mut second) = (Run::playing(journey), Run::knowing(journey));
        [&mut first, &mut second].into_iter().for_each(|run| run.scheduler.set_skip_budget(5));
        skip_to(&skipbeat::adapter::saving::coroutines(&first.scheduler)[0], "porte d'été");
        let snapshot = first.run(frames).snapshot();
        assert_eq!(second.load(&snapshot).save().to_bytes(), snapshot.save.to_bytes());
        assert_eq!(beats(&second.run(25).scheduler), ["porte d'été"]);
    }
}

#[test]
fn a_name_whose_skip_is_over_leaves_nothing_in_the_save() {
    for skip_to in SKIPS {
        let saved = |name: Option<&str>| {
            let mut run = Run::playing(journey);
            let handle = skipbeat::adapter::saving::coroutines(&run.scheduler).remove(0);
            name.into_iter().for_each(|name| skip_to(&handle, name));
            handle.cancel_skip();
            run.run(1).save().to_bytes()
        };
        assert_eq!(saved(Some("somewhere")), saved(None));
    }
}

async fn on_an_entity(co: SavedCo, (): ()) {
    co.frames(20).await;
    co.unsaved(async |co| co.beat("gate", move || co.frames(100)).await).await;
}

#[test]
fn a_component_that_no_runner_has_found_keeps_its_beat() {
    let register = |runner: &mut skipbeat_hecs::Runner| _ = runner.register("main", on_an_entity);
    for skip_to in SKIPS {
        let (mut first, mut second) = (Ecs::new(register), Ecs::new(register));
        let coroutine = Coroutine::saved(on_an_entity, ());
        skip_to(&coroutine.handle(), "gate");
        first.world.spawn((coroutine,));
        let file = first.save();
        second.restore(&file);
        second.load(&file);
        assert_eq!(beats(second.run(25).runner.scheduler()), ["gate"]);
    }
}

#[test]
fn a_component_that_a_skip_made_is_still_muted_after_a_load() {
    async fn sound(co: SavedCo, (): ()) -> Result<(), Error> {
        let muted = co.unsaved(async |co| co.is_muted()).await;
        crate::world::note(co, muted)
    }
    async fn scene(co: SavedCo, (): ()) {
        let spawn = async { co.world(|world| world.spawn((Hero::default(), Coroutine::saved(sound, ())))) };
        co.skippable(|| co.frames(0), spawn).await;
    }
    let register = |runner: &mut skipbeat_hecs::Runner| {
        runner.register("sound", sound);
        runner.register("scene", scene);
    };
    let (mut first, mut second) = (Ecs::new(register), Ecs::new(register));
    first.world.spawn((Coroutine::saved(scene, ()),));
    let file = first.run(1).save();
    second.restore(&file);
    second.load(&file);
    assert_eq!(second.run(1).log(file.entities[1].0), ["true@2"]);
}

async fn ticking<const MILLIS: u64>(co: Co, (): ()) {
    let interval = co.interval(std::time::Duration::from_millis(MILLIS));
    co.rounds((), async |()| {
        let missed = interval.tick().await.missed;
        note(co, missed);
        ControlFlow::<(), ()>::Continue(())
    })
    .await;
}

#[test]
fn an_interval_whose_period_was_patched_goes_on_from_its_last_tick_and_misses_none() {
    let mut old = Run::playing(ticking::<100>);
    old.run(3_604).game.scene.log.clear();
    let snapshot = old.snapshot();
    assert_eq!(Run::knowing(ticking::<150>).load(&snapshot).run(30).log(), ["0@3615", "0@3630"]);
    assert_eq!(Run::knowing(ticking::<50>).load(&snapshot).run(7).log(), ["0@3605", "0@3610"]);
    assert_eq!(Run::knowing(ticking::<20>).load(&snapshot).run(4).log(), ["0@3605", "0@3607"]);
}

#[test]
fn a_longer_period_is_noticed_on_a_tape_of_format_1_which_does_not_say_the_old_one() {
    struct Words(std::cell::RefCell<std::vec::IntoIter<u64>>);
    impl skipbeat::adapter::saving::Tape for Words {
        fn is_restoring(&self) -> bool {
            true
        }
        fn words(&self, words: &mut [u64]) {
            words.fill_with(|| self.0.borrow_mut().next().expect("format 1 has no more"));
        }
        fn handles(&self, _: &mut Vec<Handle>) {}
    }
    let mut scheduler = Scheduler::new();
    scheduler.start(&mut (), async |co| {
        // An hour at a period of a second.
        let tape = Words(vec![0, 3_600_000_000_000, 0, 0, 0, 0, 0, 3_600].into_iter().into());
        let mut interval = co.interval(1.5);
        interval.carry(&tape);
        interval.tick().await;
    });
    while !scheduler.is_empty() {
        scheduler.step(&mut (), FRAME);
    }
    assert_eq!(scheduler.frame(), 150);
}
