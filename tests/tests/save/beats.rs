//! Loading a scene in beats into a game that has been patched since.

use crate::prelude::*;
use crate::world::{self, Ecs, Hero};
use skipbeat::BeatEventKind;
use skipbeat_hecs::Coroutine;
use skipbeat_save::BeatChange;
use skipbeat_save::adapter::{self, Id, LoadOptions};

/// Types a word in 4 frames, and notes it.
async fn say(co: Co, word: &str) {
    let line = async || {
        co.typewrite(&word.repeat(4), 100.0 * word.len() as f32, |game, shown| game.scene.text = shown.to_owned())
            .await;
        note(co, word);
    };
    co.beat(word, line).await;
}

/// A word is a line, and one in capitals an effect in a beat. `$` is an effect and `~` a wait, both outside any beat.
async fn play(co: Co, words: &[&str]) {
    for &word in words {
        match word {
            "$" => note(co, "loose"),
            "~" => co.frames(2).await,
            _ if word.starts_with(char::is_uppercase) => co.beat(word, async || note(co, word)).await,
            _ => say(co, word).await,
        }
    }
}

/// A beat called `chapter` has the words between `[` and `]`, and `&` joins the words on its two sides.
async fn scene(co: Co, (): ()) {
    let words = co.content(|game| game.script.clone());
    let at = |sign| words.iter().position(|word| *word == sign);
    match (at("&"), at("[").zip(at("]"))) {
        (Some(and), _) => _ = co.join((play(co, &words[..and]), play(co, &words[and + 1..]))).await,
        (_, Some((open, close))) => {
            play(co, &words[..open]).await;
            co.beat("chapter", async || play(co, &words[open + 1..close]).await).await;
            play(co, &words[close + 1..]).await;
        }
        _ => play(co, &words).await,
    }
}

fn game(script: &'static str) -> Run {
    let mut run = Run::knowing(scene);
    run.game.script = script.split(' ').collect();
    run
}

fn saved(script: &'static str, frames: u64) -> Snapshot {
    let mut run = game(script);
    run.scheduler.start_saved(&mut run.game, scene, ());
    run.run(frames).snapshot()
}

/// What the load says, and all that happens after it. A save made at once must have the same future.
#[track_caller]
fn load(old: &Snapshot, script: &'static str) -> (Vec<String>, Vec<String>) {
    let (mut run, mut again) = (game(script), game(script));
    let said = beats(&run.load_patched(old));
    let at_once = run.snapshot();
    assert_eq!((again.load_patched(&at_once), again.save()), (Loaded::default(), at_once.save));
    assert_eq!(run.run(40).log(), again.run(40).log());
    assert!(run.scheduler.is_empty());
    (said, run.log()[old.scene.log.len()..].to_vec())
}

#[track_caller]
fn check((old, frames): (&'static str, u64), new: &'static str, said: &[&str], then: &[&str]) {
    let loaded = load(&saved(old, frames), new);
    assert_eq!(loaded.0, said);
    assert_eq!(loaded.1, then);
}

#[test]
fn unpatched_beats_load_to_the_same_future_from_every_frame() {
    let scene = trial(16).of(async |co, ()| {
        let count = co.beat("count", async || co.until_some(|game| (game.scene.frame > 1).then_some(7)).await).await;
        co.beat("both", async || _ = co.join((play(co, &["a", "B"]), co.timeout(0.06, play(co, &["c", "d"])))).await)
            .await;
        let failed = co.try_beat::<()>("fail", async || Err(Error::new("no"))).await;
        co.uninterruptible(say(co, "e")).await;
        note(co, format!("{count} {failed:?}"));
    });
    assert_eq!(scene.log, ["a@6", "B@6", "c@6", "e@12", "7 Err(\"no\")@12"]);
}

#[test]
fn cutting_an_earlier_line_goes_on_in_mid_word() {
    let (old, mut run) = (saved("a b c d", 6), game("b c d"));
    run.load_patched(&old);
    assert_eq!(run.run(1).game.scene.text, "bbb");
    check(("a b c d", 6), "b c d", &["Missing a"], &["b@8", "c@12", "d@16"]);
}

#[test]
fn a_line_added_before_the_saved_place_is_listed_and_not_played() {
    check(("hello GOLD bye", 6), "hello new GOLD bye", &["Passed new"], &["bye@8"]);
    check(("hello GOLD bye", 6), "NEW hello GOLD new bye late", &["Passed NEW", "Passed new"], &["bye@8", "late@12"]);
}

#[test]
fn a_moved_beat_runs_once_wherever_it_goes() {
    check(("GOLD a b c", 6), "a b c GOLD", &["Missing GOLD"], &["b@8", "c@12"]);
    check(("a b c d", 10), "c b a d", &["Missing a", "Missing b"], &["c@12", "d@16"]);
    check(("a b c", 6), "a c b", &["Passed c"], &["b@8"]);
    check(("a $ b c", 10), "b a $ c", &[], &["c@12"]);
}

#[test]
fn a_finished_beat_that_comes_again_under_another_name_or_in_another_beat_is_listed() {
    check(("GOLD a", 2), "a COINS", &["Missing GOLD"], &["a@4", "COINS@4"]);
    check(("GOLD a", 2), "a [ GOLD ]", &["Missing GOLD"], &["a@4", "GOLD@4"]);
}

#[test]
fn a_save_made_as_soon_as_a_patch_has_loaded_takes_the_next_patch() {
    let mut run = game("a b $");
    run.load_patched(&saved("a b c $", 10));
    let at_once = run.snapshot();
    assert_eq!(load(&at_once, "a $"), (vec!["Missing b".to_owned()], vec!["loose@11".to_owned()]));
    assert_eq!(load(&at_once, "b $"), (vec!["Missing a".to_owned()], vec!["loose@11".to_owned()]));
}

#[test]
fn cutting_the_line_under_way_goes_on_after_the_last_thing_that_matches() {
    let cut = &["NotReached b"];
    check(("a $ b c", 6), "a $ c", cut, &["c@11"]);
    check(("a $ b $ c", 6), "a $ $ c", cut, &["loose@7", "c@11"]);
    check(("$ b ~ $", 2), "$ ~ $", cut, &["loose@5"]);
    check(("~ $ b", 4), "~ $", cut, &[]);
    check(("a b c", 6), "a renamed c", cut, &["renamed@11", "c@15"]);
    check(("[ a b ] c", 6), "[ a ] c", cut, &["c@11"]);
    check(("a b & c d", 6), "a & c d", cut, &["d@8"]);
}

#[test]
fn a_beat_that_differs_inside_begins_again_without_its_finished_beats() {
    check(("x [ $ GOLD a ~ ] y", 9), "x [ ~ $ GOLD a ~ ] y", &["Restarted chapter"], &["loose@12", "y@18"]);
}

#[test]
fn a_finished_beat_stays_finished_through_later_saves_and_patches() {
    let mut run = game("a b");
    run.load_patched(&saved("GOLD a b", 2));
    assert_eq!(load(&run.run(3).snapshot(), "a b GOLD c"), (vec![], vec!["b@8".to_owned(), "c@12".to_owned()]));
}

#[test]
fn beats_of_one_name_are_matched_in_order() {
    check(("a a a b", 10), "a a b", &["NotReached a"], &["b@15"]);
    check(("a a b", 10), "a a a b", &["Passed a"], &["b@12"]);
}

#[test]
fn a_pass_in_one_branch_is_not_confirmed_by_another() {
    check(("A & b c", 6), "A new & b c", &[], &["c@8", "new@11"]);
    check(("a ~ $ & ~ $ b", 5), "new a ~ $ & ~ $ b", &["Passed new"], &["loose@6", "b@6"]);
}

#[test]
fn code_between_beats_is_matched_by_position() {
    let (old, mut run) = (saved("a ~ b", 8), game("a $ ~ b"));
    let Err(SaveError::Mismatch(mismatch)) = run.scheduler.load(&mut run.game, &old.save) else { panic!() };
    assert_eq!(mismatch.message, "it comes to a loan, where the journal has `frames`");
    let save = run.restore(&old);
    let loaded = run.scheduler.load_or_restart(&mut run.game, save).unwrap();
    assert_eq!((loaded.restarted[0].from_start, beats(&loaded)), (true, vec!["NotReached b".to_owned()]));
    assert_eq!(run.run(9).log(), ["a@4", "loose@9", "b@15"]);
}

#[test]
fn code_that_is_added_with_only_beats_after_it_runs_and_the_beat_under_way_begins_again() {
    check(
        ("GOLD a b c", 6),
        "$ GOLD a b c",
        &["NotReached b", "Missing GOLD", "Missing a"],
        &["loose@7", "b@11", "c@15"],
    );
}

#[test]
fn a_raised_version_forgets_finished_beats() {
    let (old, mut run) = (saved("GOLD a", 2), game("GOLD a"));
    run.scheduler.register("main", scene).version(1);
    let save = run.restore(&old);
    run.scheduler.load_or_restart(&mut run.game, save).unwrap();
    assert_eq!(run.run(5).log(), ["GOLD@0", "GOLD@3", "a@7"]);
}

#[test]
fn a_new_loop_of_beats_before_the_saved_place_runs_and_the_load_ends() {
    let mut run = Run::knowing(async |co, ()| {
        say(co, "a").await;
        let ready = async || {
            co.next_frame().await;
            co.with(|game| game.scene.flag)
        };
        while !co.beat("ready?", ready).await {}
        play(co, &["GOLD", "b"]).await;
    });
    assert_eq!(beats(&run.load_patched(&saved("a GOLD b", 6))), ["NotReached b", "Missing GOLD"]);
    run.run(3).game.scene.flag = true;
    assert_eq!(run.run(5).log(), ["a@4", "GOLD@4", "b@14"]);
}

async fn wrapped<const IS_WRAPPED: bool>(co: Co, (): ()) {
    let line = async |text| {
        let _guard = guard(co, "left");
        let waited = co.timeout(0.03, co.rounds((), async |()| once(co.frames(2)).await)).await;
        note(co, text);
        waited.is_ok()
    };
    let both = async || match IS_WRAPPED {
        true => co.join((co.beat("one", async || line("one").await), co.beat("two", async || line("two").await))).await,
        false => co.join((line("one"), co.step("two", async || line("two").await))).await,
    };
    let results = if IS_WRAPPED { co.beat("both", both).await } else { both().await };
    after(co, 0.02, &format!("{results:?}")).await;
}

#[test]
fn putting_code_into_beats_and_turning_steps_into_beats_breaks_no_save() {
    let expected = Run::playing(wrapped::<false>).run(5).game.scene.clone();
    for frame in 0..4 {
        let mut run = Run::knowing(wrapped::<true>);
        assert_eq!(run.load_patched(&Run::playing(wrapped::<false>).run(frame).snapshot()), Loaded::default());
        assert_eq!(Run::knowing(wrapped::<true>).load(&run.snapshot()).run(5 - frame).game.scene, expected);
    }
    assert_eq!(expected.log.last().unwrap(), "(true, true)@4");
}

#[test]
fn the_last_line_can_be_cut_from_inside_a_combinator_or_after_one() {
    async fn framed<const HAS_LAST: bool, const IS_INSIDE: bool>(co: Co, (): ()) {
        let _guard = guard(co, "left");
        let last = async |is_here| play(co, if is_here && HAS_LAST { &["last"] } else { &[] }).await;
        let lines = async {
            co.join((say(co, "a"), say(co, "b"))).await;
            last(IS_INSIDE).await;
        };
        co.skippable(|| co.pressed(Key::Escape), lines).await;
        last(!IS_INSIDE).await;
    }
    let pairs = [
        (Run::playing(framed::<true, true>), Run::knowing(framed::<false, true>)),
        (Run::playing(framed::<true, false>), Run::knowing(framed::<false, false>)),
    ];
    for (mut old, mut new) in pairs {
        assert_eq!(beats(&new.load_patched(&old.run(6).snapshot())), ["NotReached last"]);
        assert_eq!(new.run(1).log(), ["a@4", "b@4", "left@7"]);
    }
}

#[test]
fn a_result_of_another_type_gives_the_default_and_is_listed() {
    let old = Run::playing(async |co, ()| {
        co.beat("name", async || "Ada".to_owned()).await;
        co.beat("age", async || 36u8).await;
        say(co, "a").await;
    })
    .snapshot();
    let mut run = Run::knowing(async |co, ()| {
        let name: bool = co.beat("name", async || unreachable!()).await;
        let age: u8 = co.try_beat("age", async || unreachable!()).await.unwrap();
        say(co, "a").await;
        note(co, format!("{name} {age}"));
    });
    assert_eq!(beats(&run.load_patched(&old)), ["Defaulted name"]);
    assert_eq!(run.run(4).log(), ["a@4", "false 36@4"]);
}

#[test]
fn a_result_that_the_load_does_not_read_keeps_its_handles_and_has_its_ids_mapped() {
    async fn roll(_: Co, (): ()) -> u8 {
        6
    }
    async fn moved<const IS_LATE: bool>(co: Co, (): ()) {
        let start = async || co.beat("start", async || Some((co.start(roll, ()), Id(2)))).await;
        if !IS_LATE {
            start().await;
        }
        co.beat("wait", async || co.frames(5).await).await;
        let (child, id) = start().await.unwrap();
        note(co, format!("{:?} {}", child.await, id.0));
    }
    let mut run = Run::knowing(moved::<false>);
    run.scheduler.register("roll", roll);
    run.scheduler.start_saved(&mut run.game, moved::<false>, ());
    for _ in 0..2 {
        let (save, options) = (run.run(1).save(), LoadOptions::new().mapping(|id| id * 10));
        run = Run::knowing(moved::<true>);
        run.scheduler.register("roll", roll);
        adapter::stage(&mut run.scheduler, &mut run.game, &save, &options, |_, _| Ok(None))
            .unwrap()
            .commit(|_, _, _| {});
    }
    assert_eq!(run.run(3).log(), ["Ok(6) 200@3"]);
}

#[test]
fn a_load_makes_no_events_and_leaves_the_coroutine_in_its_beats() {
    let mut run = game("new [ a b ]");
    run.load_patched(&saved("[ a b ]", 7));
    assert_eq!(run.scheduler.inspect().next().unwrap().beats, ["chapter", "b"]);
    let events: Vec<_> = run.run(1).scheduler.beat_events().map(|event| (event.name, event.kind)).collect();
    assert_eq!(events, [("b".to_owned(), BeatEventKind::Finished), ("chapter".to_owned(), BeatEventKind::Finished)]);
}

async fn blink(co: skipbeat_hecs::SavedCo, (): ()) -> Result<(), Error> {
    co.frames(5).await;
    world::note(co, "blinked")
}

/// Edit 1 adds a wait inside the second line, and edit 2 cuts that line.
async fn pointing<const EDIT: u8>(co: skipbeat_hecs::SavedCo, (): ()) -> Result<(), Error> {
    co.try_beat("first", async || world::note(co, "first")).await?;
    let second = async || {
        if EDIT == 1 {
            co.next_frame().await;
        }
        let _arrow = co.spawn_scoped((0u8,));
        let _guard = co.defer_component(|hero: &mut Hero| hero.note("tidied"));
        co.step("start", async || _ = co.start(blink, ())).await;
        co.frames(8).await;
    };
    if EDIT != 2 {
        co.beat("second", second).await;
    }
    co.try_beat("third", async || world::note(co, "third")).await
}

#[test]
fn a_restarted_or_cut_line_leaves_no_scoped_entity_or_child_behind() {
    fn game<const EDIT: u8>() -> Ecs {
        Ecs::new(|runner| _ = (runner.register("main", pointing::<EDIT>), runner.register("blink", blink)))
    }
    let mut old = game::<0>();
    let hero = old.world.spawn((Hero::default(), Coroutine::saved(pointing::<0>, ())));
    let file = old.run(3).save();

    let mut restarted = game::<1>();
    restarted.restore(&file);
    let loaded = restarted.load(&file);
    let [beat] = &loaded.beats[..] else { panic!("{loaded:?}") };
    assert!(matches!(&beat.change, BeatChange::Restarted(mismatch) if mismatch.beats == ["second"]), "{beat}");
    assert_eq!(
        (beat.entity, loaded.lost.len(), loaded.lost[0].kind),
        (Some(hero.to_bits().get()), 1, LostKind::Cleanup)
    );
    let counts = |ecs: &mut Ecs| (ecs.world.len(), ecs.runner.scheduler().len());
    assert_eq!([1, 1].map(|frames| counts(restarted.run(frames))), [(1, 1), (2, 2)]);
    assert_eq!(restarted.run(10).log(hero), ["first@1", "blinked@10", "tidied@13", "third@13"]);

    let mut cut = game::<2>();
    cut.restore(&file);
    assert_eq!(beats(&cut.load(&file)), ["NotReached second"]);
    assert_eq!((counts(cut.run(1)), cut.run(9).log(hero)), ((1, 0), vec!["first@1".to_owned(), "third@4".to_owned()]));
}

#[test]
fn an_edit_inside_many_joined_loops_restarts_only_their_rounds() {
    async fn roll(_: Co, (): ()) -> u8 {
        6
    }
    async fn loops<const IS_PATCHED: bool>(co: Co, (): ()) {
        note(co, "once");
        let round = async |child: SavedHandle<u8>| {
            if IS_PATCHED {
                co.with(|game| game.scene.x);
            }
            let rolled = child.await;
            co.frames(4).await;
            Break::<_, SavedHandle<u8>>(rolled.unwrap())
        };
        let all = co.join((0..65).map(|_| co.rounds(co.start(roll, ()), round)).collect::<Vec<_>>()).await;
        note(co, all.into_iter().map(u32::from).sum::<u32>());
    }
    let (mut old, mut run) = (Run::knowing(loops::<false>), Run::knowing(loops::<true>));
    _ = (old.scheduler.register("roll", roll), run.scheduler.register("roll", roll));
    old.scheduler.start_saved(&mut old.game, loops::<false>, ());
    let snapshot = old.run(2).snapshot();
    let save = run.restore(&snapshot);
    assert!(!run.scheduler.load_or_restart(&mut run.game, save).unwrap().restarted[0].from_start);
    assert_eq!(run.run(5).log(), ["once@0", "390@7"]);
}
