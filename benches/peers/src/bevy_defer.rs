//! bevy_defer in a Bevy app with the minimal plugins. A frame is one `App::update`.

use crate::bevy_app::{Counter, app_with, total};
use bevy::prelude::{App, Entity};
use bevy_defer::{AsyncExtension, AsyncPlugin, AsyncWorld};
use skipbeat_benches::{HOUR, TICKERS, Workload, period, wakes};
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

struct Game {
    app: App,
    /// Not a resource, so that only touch pays for reaching into the world.
    count: Rc<Cell<u64>>,
}

impl Game {
    fn new() -> Self {
        Self { app: app_with(AsyncPlugin::default_settings()), count: Rc::default() }
    }

    fn step(&mut self) {
        self.app.update();
    }

    fn spawn_tickers(&mut self, tickers: usize) {
        for _ in 0..tickers {
            let count = Rc::clone(&self.count);
            self.app.spawn_task(async move {
                loop {
                    AsyncWorld.yield_now().await;
                    count.set(count.get() + 1);
                }
            });
        }
    }

    fn spawn_timer(&mut self, period: Duration) {
        let count = Rc::clone(&self.count);
        self.app.spawn_task(async move {
            loop {
                AsyncWorld.sleep(period).await;
                count.set(count.get() + 1);
            }
        });
    }

    fn churn(&mut self, churners: usize) {
        for _ in 0..churners {
            let count = Rc::clone(&self.count);
            self.app.spawn_task(async move {
                AsyncWorld.yield_now().await;
                count.set(count.get() + 1);
                Ok(())
            });
        }
        // Spawning does not poll, so it takes one update to start them and one to finish them.
        self.step();
        self.step();
    }

    /// Takes the update in which the tasks first run, then counts from there.
    fn counted(mut self, frame: impl FnMut(&mut Self) + 'static, expected: impl Fn(u64) -> u64 + 'static) -> Workload {
        self.step();
        Workload::new(self, frame, |game| game.count.get(), expected)
    }
}

pub fn tick(count: usize) -> Workload {
    let mut game = Game::new();
    game.spawn_tickers(count);
    game.counted(Game::step, move |frames| frames * count as u64)
}

pub fn touch(count: usize) -> Workload {
    let mut game = Game::new();
    for _ in 0..count {
        let entity = game.app.world_mut().spawn(Counter(0)).id();
        game.app.spawn_task(async move {
            let counter = AsyncWorld.entity(entity).component::<Counter>();
            loop {
                AsyncWorld.yield_now().await;
                counter.get_mut(|counter| counter.0 += 1)?;
            }
        });
    }
    game.step();
    Workload::new(game, Game::step, |game| total(&mut game.app), move |frames| frames * count as u64)
}

pub fn idle(count: usize) -> Workload {
    let mut game = Game::new();
    (0..count).for_each(|_| game.spawn_timer(Duration::from_secs_f64(HOUR)));
    game.spawn_tickers(TICKERS);
    game.counted(Game::step, |frames| frames * TICKERS as u64)
}

pub fn timers(count: usize) -> Workload {
    let mut game = Game::new();
    (0..count).for_each(|index| game.spawn_timer(period(index)));
    game.counted(Game::step, move |frames| wakes(count, frames))
}

pub fn churn(churners: usize) -> Workload {
    Game::new().counted(move |game| game.churn(churners), move |frames| frames * churners as u64)
}

/// An entity with one small component is spawned for each task, and despawned after it.
pub fn churn_with_entity(churners: usize) -> Workload {
    let mut spawned: Vec<Entity> = Vec::new();
    let frame = move |game: &mut Game| {
        spawned.extend(game.app.world_mut().spawn_batch((0..churners).map(|_| Counter(0))));
        game.churn(churners);
        spawned.drain(..).for_each(|entity| assert!(game.app.world_mut().despawn(entity)));
    };
    Game::new().counted(frame, move |frames| frames * churners as u64)
}
