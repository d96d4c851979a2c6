//! Saving and loading a whole game: by `save_game` and `load_game`, and by hand with hecs's own serialisation.
//!
//! Each entity has three components, and one in ten has a coroutine. A "frame" saves to bytes, and loads those over a
//! second game. Both ways write CBOR, under a checksum.

use crate::common::period;
use crate::game::Game;
use crate::workload::Workload;
use hecs::serialize::row::{self, DeserializeContext, SerializeContext};
use hecs::{Entity, EntityBuilder, EntityRef, World};
use serde::de::MapAccess;
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use skipbeat_hecs::{Coroutine, Error, Save, SavedCo, SavedGame};
use std::ops::ControlFlow::Continue;

#[derive(Serialize, Deserialize)]
struct Place {
    x: f32,
    y: f32,
}

#[derive(Serialize, Deserialize)]
struct Health(u32);

#[derive(Serialize, Deserialize)]
enum Mood {
    Calm,
    Hunting { range: u8 },
}

async fn patrol(co: SavedCo, seconds: f64) -> Result<(), Error> {
    co.try_rounds(10.0f32, async |x| {
        co.animate(co.entity(), |place: &mut Place| &mut place.x, x, seconds).await?;
        co.seconds(seconds / 3.0).await;
        Ok(Continue(-x))
    })
    .await
}

fn registered() -> Game {
    let mut game = Game::default();
    game.runner.register("patrol", patrol);
    game.runner.register_component::<Place>("place");
    game.runner.register_component::<Health>("health");
    game.runner.register_component::<Mood>("mood");
    game.runner.scheduler_mut().on_problem(|problem| panic!("{problem}"));
    game
}

/// `copy` saves the first game, and loads that over the second.
fn copying(count: usize, copy: fn(&mut Game, &mut Game) -> Result<(), Error>) -> Workload {
    let mut game = registered();
    for index in 0..count {
        let mood = if index % 3 == 0 { Mood::Hunting { range: 9 } } else { Mood::Calm };
        let entity = game.world.spawn((Place { x: 0.0, y: index as f32 }, Health(100), mood));
        if index % 10 == 0 {
            let coroutine = Coroutine::saved(patrol, period(index).as_secs_f64());
            coroutine.attach(&mut game.world, entity).expect("the entity is there");
        }
    }
    (0..60).for_each(|_| game.step());
    let trip = move |(game, second): &mut (Game, Game)| {
        copy(game, second).expect("the game loads");
        let entities = second.world.query_mut::<(&Place, &Health, &Mood)>().into_iter().len();
        second.count += (entities + second.runner.scheduler().len()) as u64;
    };
    let each = (count + count.div_ceil(10)) as u64;
    Workload::new((game, registered()), trip, |(_, second)| second.count, move |trips| trips * each)
}

/// With `save_game` and `load_game`.
pub fn round_trip(count: usize) -> Workload {
    copying(count, |from, to| {
        let bytes = from.runner.save_game(&mut from.world, &mut from.input)?.to_bytes();
        to.runner.load_game(&mut to.world, &mut to.input, &SavedGame::from_bytes(&bytes)?)?;
        Ok(())
    })
}

/// [`round_trip`] for a tenth of `count`.
pub fn tenth_round_trip(count: usize) -> Workload {
    round_trip(count / 10)
}

/// With hecs's row serialisation, `save` and `load`.
pub fn by_hand(count: usize) -> Workload {
    copying(count, |from, to| {
        let coroutines = from.runner.save(&mut from.world, &mut from.input)?;
        let free_list: Vec<_> = from.world.freelist().collect();
        let bytes = cbor4ii::serde::to_vec(Vec::new(), &(Rows(&from.world), free_list, coroutines))?;
        let checksum = crc32fast::hash(&bytes);

        assert_eq!(crc32fast::hash(std::hint::black_box(&bytes)), checksum);
        let (Rows(mut world), free_list, coroutines): (Rows<World>, Vec<Entity>, Save) =
            cbor4ii::serde::from_slice(&bytes)?;
        world.set_freelist(&free_list);
        to.runner.load(&mut world, &mut to.input, &coroutines)?;
        to.world = world;
        Ok(())
    })
}

struct Rows<W>(W);

impl Serialize for Rows<&World> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        row::serialize(self.0, &mut Components, serializer)
    }
}

impl<'de> Deserialize<'de> for Rows<World> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        row::deserialize(&mut Components, deserializer).map(Self)
    }
}

#[derive(Serialize, Deserialize)]
enum Name {
    Place,
    Health,
    Mood,
}

struct Components;

impl SerializeContext for Components {
    fn serialize_entity<S: SerializeMap>(&mut self, entity: EntityRef<'_>, mut map: S) -> Result<S::Ok, S::Error> {
        row::try_serialize::<Place, _, _>(&entity, &Name::Place, &mut map)?;
        row::try_serialize::<Health, _, _>(&entity, &Name::Health, &mut map)?;
        row::try_serialize::<Mood, _, _>(&entity, &Name::Mood, &mut map)?;
        map.end()
    }
}

impl DeserializeContext for Components {
    fn deserialize_entity<'de, M: MapAccess<'de>>(
        &mut self,
        mut map: M,
        to: &mut EntityBuilder,
    ) -> Result<(), M::Error> {
        while let Some(name) = map.next_key()? {
            match name {
                Name::Place => to.add(map.next_value::<Place>()?),
                Name::Health => to.add(map.next_value::<Health>()?),
                Name::Mood => to.add(map.next_value::<Mood>()?),
            };
        }
        Ok(())
    }
}
