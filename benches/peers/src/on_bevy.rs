//! skipbeat-bevy, with one entity to a coroutine in all but [`churn`].

use crate::bevy_app::{Counter, TWEEN_END, app_with, total, tweened};
use bevy::prelude::{App, Bundle, Entity, Transform};
use skipbeat_benches::{HOUR, TICKERS, Workload, period, wakes};
use skipbeat_bevy::{Coroutine, SkipbeatPlugin, StartCoroutine};
use std::cell::Cell;

thread_local! {
    /// Not a resource, so that only touch pays for reaching into the world.
    static COUNT: Cell<u64> = const { Cell::new(0) };
}

/// Takes the update in which the components first run.
fn app_of<B: Bundle>(bundles: impl Iterator<Item = B>) -> App {
    let mut app = app_with(SkipbeatPlugin);
    bundles.for_each(|bundle| _ = app.world_mut().spawn(bundle));
    app.update();
    app
}

fn counted(app: App, frame: impl FnMut(&mut App) + 'static, expected: impl Fn(u64) -> u64 + 'static) -> Workload {
    Workload::new(app, frame, |_| COUNT.get(), expected)
}

fn ticker(_: usize) -> Coroutine {
    Coroutine::new(async |co| {
        loop {
            co.next_frame().await;
            COUNT.set(COUNT.get() + 1);
        }
    })
}

fn timer(seconds: f64) -> Coroutine {
    Coroutine::new(async move |co| {
        loop {
            co.seconds(seconds).await;
            COUNT.set(COUNT.get() + 1);
        }
    })
}

pub fn tick(count: usize) -> Workload {
    counted(app_of((0..count).map(ticker)), App::update, move |frames| frames * count as u64)
}

pub fn touch(count: usize) -> Workload {
    let body = || {
        Coroutine::fallible(async |co| {
            loop {
                co.next_frame().await;
                co.component(|counter: &mut Counter| counter.0 += 1)?;
            }
        })
    };
    let app = app_of((0..count).map(|_| (Counter(0), body())));
    Workload::new(app, App::update, total, move |frames| frames * count as u64)
}

pub fn idle(count: usize) -> Workload {
    let app = app_of((0..count).map(|_| timer(HOUR)).chain((0..TICKERS).map(ticker)));
    counted(app, App::update, |frames| frames * TICKERS as u64)
}

pub fn timers(count: usize) -> Workload {
    let app = app_of((0..count).map(|index| timer(period(index).as_secs_f64())));
    counted(app, App::update, move |frames| wakes(count, frames))
}

fn brief() -> Coroutine {
    Coroutine::new(async |co| {
        co.next_frame().await;
        COUNT.set(COUNT.get() + 1);
    })
}

pub fn churn(churners: usize) -> Workload {
    let frame = move |app: &mut App| {
        (0..churners).for_each(|_| _ = app.world_mut().start_coroutine(brief()));
        app.update();
        app.update();
    };
    counted(app_with(SkipbeatPlugin), frame, move |frames| frames * churners as u64)
}

pub fn churn_with_entity(churners: usize) -> Workload {
    let mut spawned: Vec<Entity> = Vec::new();
    let frame = move |app: &mut App| {
        spawned.extend(app.world_mut().spawn_batch((0..churners).map(|_| brief())));
        app.update();
        app.update();
        spawned.drain(..).for_each(|entity| assert!(app.world_mut().despawn(entity)));
    };
    counted(app_with(SkipbeatPlugin), frame, move |frames| frames * churners as u64)
}

pub fn tween(count: usize) -> Workload {
    let body = || {
        Coroutine::fallible(async |co| {
            co.animate(co.entity(), |at: &mut Transform| &mut at.translation, TWEEN_END, HOUR).await
        })
    };
    tweened(app_of((0..count).map(|_| (Transform::IDENTITY, body()))), count)
}
