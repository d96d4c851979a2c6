//! A body's destructors and closures, which a load must neither run to any effect nor be stopped by.

use crate::prelude::*;
use std::cell::Cell;

/// Makes a loan with a result as it is dropped.
struct Noisy(Co, &'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        let length = self.0.with(|game| game.scene.text.len());
        note(self.0, format!("{} {length}", self.1));
    }
}

#[test]
fn a_body_that_does_not_match_gives_an_error_though_its_destructors_make_loans() {
    async fn body<const IS_PATCHED: bool>(co: Co, (): ()) {
        let _noisy = (Noisy(co, "one"), Noisy(co, "two"));
        if IS_PATCHED {
            co.with(|game| game.scene.x);
        }
        co.frames(3).await;
    }
    let (mut old, mut run) = (Run::playing(body::<false>), Run::knowing(body::<true>));
    assert!(matches!(run.scheduler.load(&mut run.game, &old.save()), Err(SaveError::Mismatch(_))));
    assert_eq!((run.log(), old.run(3).log().len()), (&[][..], 2));
}

#[test]
fn the_loans_of_destructors_are_replayed_wherever_they_ran() {
    let scene = trial(14).of(async |co, ()| {
        let inside = async |name| {
            let _noisy = Noisy(co, name);
            co.frames(9).await;
        };
        _ = co.timeout(0.02, inside("branch")).await;
        _ = co.timeout(0.02, co.step("step", async || inside("step").await)).await;
        let both = co.join((inside("beside"), co.beat("beat", async || inside("beat").await)));
        co.interruptible(co.frames(2), both).await;
        let captured = Noisy(co, "captured");
        co.step("owning", async move || co.frames(std::convert::identity(&captured).1.len() as u32 / 4).await).await;
        co.frames(3).await;
    });
    assert_eq!(scene.log, ["branch 0@2", "step 0@4", "beside 0@6", "beat 0@6", "captured 0@8"]);
}

#[test]
fn a_rewind_runs_no_command_or_loan_of_a_destructor() {
    struct Leash(SavedHandle, #[expect(dead_code)] Noisy);
    impl Drop for Leash {
        fn drop(&mut self) {
            self.0.stop();
        }
    }
    async fn dog(co: Co, (): ()) {
        after(co, 0.05, "barked").await;
    }
    let scene = trial(8).with(|scheduler| _ = scheduler.register("dog", dog)).of(async |co, ()| {
        let _leash = Leash(co.start(dog, ()), Noisy(co, "let go"));
        co.frames(7).await;
    });
    assert_eq!(scene.log, ["barked@5", "let go 0@7"]);
}

#[test]
fn a_subscription_whose_closure_panics_is_listed_and_the_load_succeeds() {
    let body = async |co: Co, ()| {
        let bell = co.subscribe(|game| (!game.scene.flag).then(|| game.bell.clone()).expect("the boss is gone"));
        co.frames(3).await;
        note(co, format!("{:?} {:?}", bell.try_recv(), bell.try_recv()));
    };
    let mut run = Run::playing(body);
    run.game.bell.send(4);
    run.run(1).game.scene.flag = true;
    let snapshot = run.snapshot();
    let lost = run.load_patched(&snapshot).lost;
    assert_eq!((lost.len(), lost[0].kind), (1, LostKind::Subscription));
    assert_eq!(run.run(2).log(), ["Some(4) None@3"]);
}

#[test]
fn a_cleanup_of_timed_out_unsaved_code_is_in_no_journal() {
    let body = async |co: Co, ()| {
        let own = co.handle();
        let slow = co.unsaved(async |plain| {
            let (own, _noisy) = (own.clone(), Noisy(co, "dropped"));
            let _guard = plain.defer(move |game| game.note(own.is_running()));
            plain.frames(9).await;
        });
        _ = co.timeout(0.02, slow).await;
        after(co, 0.03, "on").await;
    };
    let snapshot = Run::playing(body).run(3).snapshot();
    assert_eq!(Run::knowing(body).load(&snapshot).run(2).log(), ["dropped 0@2", "true@2", "on@5"]);
}

#[test]
fn a_collector_of_problems_is_not_called_during_a_load() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("dropped");
        }
    }
    thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
    let mut run = Run::playing(async |co, ()| {
        let bomb = Bomb;
        co.frames(2).await;
        std::mem::forget(bomb);
    });
    run.scheduler.on_problem(|_| CALLS.set(CALLS.get() + 1));
    let snapshot = run.snapshot();
    assert_eq!((run.load(&snapshot).scheduler.len(), CALLS.get()), (1, 0));
    assert_eq!((run.run(2).scheduler.len(), CALLS.get()), (0, 1));
}
