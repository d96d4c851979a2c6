//! Compiles and runs the Rust in the README and the docs, and holds the small game that the guide plays in.

use hecs::{Component, DynamicBundle, Entity, World};
use skipbeat_hecs::{Error, Input, Key, Runner};
use std::fmt;
use std::time::Duration;

/// Where the hero is, and how visible.
#[derive(Clone, Debug, Default)]
pub struct Sprite {
    /// In pixels.
    pub x: f32,
    /// From 0 to 1.
    pub alpha: f32,
}

/// The text in the hero's speech bubble.
#[derive(Clone, Debug, Default)]
pub struct Speech(pub String);

/// The loop from the first step of the guide.
pub struct Game {
    /// Holds the hero.
    pub world: World,
    /// What a window would feed.
    pub input: Input,
    /// Steps the world's coroutines.
    pub runner: Runner,
    /// An entity with a [`Sprite`] and a [`Speech`].
    pub hero: Entity,
}

impl Game {
    /// A game whose hero has these components too. Any problem in a coroutine panics, so that the doctest fails.
    pub fn new(components: impl DynamicBundle) -> Self {
        let (mut world, mut runner) = (World::new(), Runner::new());
        let mut hero = hecs::EntityBuilder::new();
        let hero = world.spawn(hero.add(Sprite::default()).add(Speech::default()).add_bundle(components).build());
        runner.scheduler_mut().on_problem(|problem| panic!("{problem}"));
        Self { world, input: Input::new(), runner, hero }
    }

    /// Runs frames of 100 ms.
    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.runner.step(&mut self.world, &mut self.input, Duration::from_millis(100));
        }
    }

    /// Runs one frame in which `key` is tapped.
    pub fn tap(&mut self, key: Key) {
        self.input.press(key);
        self.input.release(key);
        self.run(1);
    }

    /// A copy of one of the hero's components.
    pub fn get<T: Component + Clone>(&self) -> Result<T, Error> {
        Ok(T::clone(&*self.world.get::<&T>(self.hero)?))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("runner", &self.runner).finish_non_exhaustive()
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../docs/input.md")]
struct InputPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/levels.md")]
struct Levels;

#[cfg(doctest)]
#[doc = include_str!("../../docs/unity.md")]
struct Unity;

#[cfg(doctest)]
#[doc = include_str!("../../docs/saving.md")]
struct Saving;

#[cfg(doctest)]
#[doc = include_str!("../../docs/motion.md")]
struct Motion;

#[cfg(doctest)]
#[doc = include_str!("../../docs/whole-game.md")]
struct WholeGame;

#[cfg(doctest)]
#[doc = include_str!("../../docs/recipes.md")]
struct Recipes;
