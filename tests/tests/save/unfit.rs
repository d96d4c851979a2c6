//! What a save could hold only badly is reported when it happens, or is kept small.

use crate::prelude::*;
use crate::world::{Ecs, Hero};
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use serde::{Deserialize, Serialize};
use skipbeat_hecs::Coroutine;
use skipbeat_save::Data;

#[track_caller]
fn is_reported(mut run: Run, words: &str) {
    let problems = run.problems();
    assert!(problems.len() == 1 && problems[0].message.contains(words), "{problems:?}");
    assert_eq!(run.save().left_out()[0].kind, LeftOutKind::Unreplayable);
}

#[test]
fn waits_in_a_collection_that_orders_them_by_wakers_are_reported() {
    let body = async |co: Co, ()| {
        _ = [3, 1].map(|count| co.frames(count)).into_iter().collect::<FuturesUnordered<_>>().count().await
    };
    is_reported(Run::playing(body), "`FuturesUnordered`");
}

#[test]
fn a_value_that_would_not_read_back_is_reported_wherever_it_is_kept() {
    #[derive(Default, Serialize, Deserialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        first: Option<u8>,
    }
    #[derive(Default, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        #[default]
        One,
        Two,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(u8),
    }
    impl Default for Untagged {
        fn default() -> Self {
            Self::Number(0)
        }
    }
    async fn keep<T: Data + Default>(co: Co, place: u8) {
        match place {
            0 => _ = co.with(|_| T::default()),
            1 => _ = co.try_with(|_| Ok(T::default())),
            2 => _ = co.until_some(|_| Some(T::default())).await,
            3 => _ = co.beat("beat", async || T::default()).await,
            _ => co.rounds(T::default(), async |_| once(co.next_frame()).await).await,
        }
        co.next_frame().await;
    }
    fn check<T: Data + Default + 'static>(words: &str) {
        for place in 0..5 {
            let mut run = Run::new();
            run.scheduler.register("keep", keep::<T>);
            run.scheduler.start_saved(&mut run.game, keep::<T>, place);
            is_reported(run, words);
        }
    }
    check::<Sparse>("`skip_serializing_if`");
    check::<Tagged>("cannot be read back");
    check::<Untagged>("cannot be read back");
}

#[test]
fn an_entity_that_has_just_left_the_world_is_left_out() {
    let body = async |co: skipbeat_hecs::SavedCo, ()| co.frames(9).await;
    let (mut ecs, mut elsewhere) = (Ecs::new(|runner| _ = runner.register("a", body)), hecs::World::new());
    let entity = ecs.world.spawn((Hero::default(), Coroutine::saved(body, ())));
    elsewhere.spawn(ecs.run(1).world.take(entity).unwrap());
    let (file, mut loaded) = (ecs.save(), Ecs::new(|runner| _ = runner.register("a", body)));
    assert_eq!(file.save.left_out()[0].kind, LeftOutKind::Removed);
    loaded.restore(&file);
    assert_eq!((loaded.load(&file), loaded.runner.scheduler().len()), (Loaded::default(), 0));
}

async fn held_down(co: Co, (): ()) {
    let ticking = co.rounds((), async |()| {
        co.next_frame().await;
        Continue::<(), _>(())
    });
    let asking = co.skippable(|| co.until(|_| true), co.pressed(Key::Space));
    co.scope(ticking, asking).await;
    note(co, "chosen");
}

#[test]
fn a_skips_trigger_that_stays_true_at_a_choice_does_not_grow_the_save() {
    let mut run = Run::playing(held_down);
    let early = run.run(200).save().to_bytes().len();
    let snapshot = run.run(17_800).snapshot();
    assert!(snapshot.save.to_bytes().len() < early + 24, "{early} bytes, then {:?}", snapshot.save);
    let host = |run: &mut Run, frame, _: &SavedHandle| at(frame, 12, || run.tap(Key::Space));
    assert_eq!(trial(14).host(host).of(held_down).log, ["chosen@13"]);
}

#[test]
fn a_large_journal_is_reported_once_through_any_number_of_rewinds() {
    let mut run = Run::playing(async |co, ()| {
        for _ in 0..99 {
            co.with(|_| "x".repeat(100_000));
            co.next_frame().await;
        }
    });
    let (early, late) = (run.snapshot(), run.run(4).snapshot());
    run.load(&late).run(2).load(&early).run(4);
    let problems = run.problems();
    assert!(problems.len() == 1 && !problems[0].to_string().contains("cannot be saved"), "{problems:?}");
}

#[test]
fn a_list_of_nothings_that_claims_a_huge_length_is_refused() {
    let mut old = Run::playing(async |co, ()| {
        co.with(|_| u64::MAX >> 1);
        co.next_frame().await;
    });
    let mut run = Run::knowing(async |co, ()| {
        co.with(|_| std::collections::VecDeque::<()>::new());
        co.next_frame().await;
    });
    assert!(matches!(run.scheduler.load(&mut run.game, &old.save()), Err(SaveError::Mismatch(_))));
}
