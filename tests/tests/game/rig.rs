//! A small game that has one of everything that a file holds.

use hecs::{Component, Entity, World};
use serde::{Deserialize, Serialize};
use skipbeat_hecs::{Coroutine, Error, Input, InputInterrupt, Key, Loaded, Paused, Runner};
use skipbeat_hecs::{SaveError, SavedCo, SavedGame, SavedHandle};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gold(pub(crate) u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) x: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Item {
    Sword,
    Potion { doses: u8 },
    Bag(Vec<Item>),
    KeyTo(Entity),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hero;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Errand(pub(crate) SavedHandle<u32>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Quests(pub(crate) BTreeMap<String, bool>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weather(pub(crate) String);

pub(crate) async fn quest(co: SavedCo, reward: u32) -> Result<u32, Error> {
    let _marker = co.spawn_scoped((Place { x: -1.0 },));
    co.animate(co.entity(), |place: &mut Place| &mut place.x, 10.0, 1.0).await?;
    co.component(|gold: &mut Gold| gold.0 += reward)?;
    co.resource(|quests: &mut Quests| _ = quests.0.insert("toll".to_owned(), true))?;
    co.world(|world| world.spawn((Item::Sword,)));
    co.seconds(0.3).await;
    Ok(reward)
}

pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) input: Input,
    pub(crate) runner: Runner,
}

impl Game {
    /// It has nothing registered.
    pub(crate) fn bare() -> Self {
        let mut runner = Runner::new();
        runner.scheduler_mut().on_problem(|problem| panic!("{problem}"));
        Self { world: World::new(), input: Input::new(), runner }
    }

    /// At its title screen.
    pub(crate) fn new() -> Self {
        let mut game = Self::bare();
        game.runner.register("quest", quest);
        game.runner.register_component::<Gold>("gold");
        game.runner.register_component::<Place>("place");
        game.runner.register_component::<Item>("item");
        game.runner.register_component::<Hero>("hero");
        game.runner.register_component::<Errand>("errand");
        game.runner.register_resource::<Quests>("quests");
        game.runner.register_resource::<Weather>("weather");
        game
    }

    /// With a hero on a quest, and two ids on the free list.
    pub(crate) fn playing() -> Self {
        let mut game = Self::new();
        game.runner.insert_resource(Quests([("toll".to_owned(), false)].into()));
        let [first, door, third, fourth] = [(); 4].map(|()| game.world.spawn(()));
        let (scene, handle) = Coroutine::saved_returning(quest, 50);
        game.world.spawn((Hero, Gold(7), Place { x: 0.0 }, scene, InputInterrupt::on(Key::Escape).skip()));
        let bag = Item::Bag(vec![Item::Potion { doses: 2 }, Item::KeyTo(door)]);
        game.world.spawn((bag, Errand(handle), Paused));
        [third, fourth, first].into_iter().for_each(|gone| game.world.despawn(gone).unwrap());
        game
    }

    pub(crate) fn run(&mut self, frames: u32) -> &mut Self {
        (0..frames).for_each(|_| self.runner.step(&mut self.world, &mut self.input, Duration::from_millis(100)));
        self
    }

    pub(crate) fn try_save(&mut self) -> Result<SavedGame, SaveError> {
        self.runner.save_game(&mut self.world, &mut self.input)
    }

    pub(crate) fn save(&mut self) -> Vec<u8> {
        self.try_save().unwrap().to_bytes()
    }

    pub(crate) fn try_load(&mut self, bytes: &[u8]) -> Result<Loaded, SaveError> {
        self.runner.load_game(&mut self.world, &mut self.input, &SavedGame::from_bytes(bytes)?)
    }

    #[track_caller]
    pub(crate) fn load(&mut self, bytes: &[u8]) -> &mut Self {
        assert_eq!(self.try_load(bytes), Ok(Loaded::default()));
        self
    }

    /// In the order of the ids.
    pub(crate) fn all<T: Component + Clone>(&mut self) -> Vec<T> {
        let mut all: Vec<_> = self.world.query_mut::<(Entity, &T)>().into_iter().collect();
        all.sort_by_key(|(entity, _)| entity.id());
        all.into_iter().map(|(_, component)| component.clone()).collect()
    }

    /// All that the game shows, read without the code that saves.
    pub(crate) fn describe(&mut self) -> String {
        type All<'a> = (Entity, Option<&'a Gold>, Option<&'a Place>, Option<&'a Item>, Option<&'a Hero>);
        let mut lines: Vec<_> = self.world.query_mut::<All<'_>>().into_iter().map(|all| format!("{all:?}")).collect();
        lines.sort();
        let errands: Vec<_> = self.all::<Errand>().iter().map(|errand| errand.0.value()).collect();
        let (free, runner): (Vec<_>, _) = (self.world.freelist().collect(), &self.runner);
        let resources = (runner.resource::<Quests>(), runner.resource::<Weather>());
        format!("{lines:#?} {errands:?} {free:?} {resources:?} {}", runner.scheduler().frame())
    }
}

/// The error with which `game` refuses `bytes`. The game must be as it was.
#[track_caller]
pub(crate) fn refusal(game: &mut Game, bytes: &[u8]) -> SaveError {
    let before = (game.describe(), game.save());
    let error = game.try_load(bytes).unwrap_err();
    assert_eq!((game.describe(), game.save()), before);
    error
}
