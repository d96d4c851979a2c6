//! What an actor can be told to do.

use glam::Vec2;
use hecs::Entity;
use skipbeat_hecs::{Error, Outcome, SavedCo};

use crate::output::{Event, ShownBy};
use crate::scenes::shared::{advance, fade_box, print, prompt, type_out};
use crate::script::Line;
use crate::stage::{Actor, Character, Facing, Inventory, Item, ItemKind, ROAD_Y, Speech};
use crate::systems::Flight;

/// Pixels a second.
const PACE: f32 = 190.0;
const READING_SECONDS: f32 = 1.4;

#[derive(Clone, Copy)]
pub(super) struct Role {
    co: SavedCo,
    entity: Entity,
    character: Character,
}

impl Role {
    /// A beat with the character's name.
    pub(super) async fn enter(co: SavedCo, character: Character, x: f32, facing: Facing) -> Result<Self, Error> {
        let actor = Actor { character, facing: Facing::Right, position: Vec2::new(x, ROAD_Y), stride: 0.0 };
        let enter = async || {
            let role = Self { co, entity: co.world(|world| world.spawn((actor,))), character };
            if facing != actor.facing {
                role.face(facing)?;
            }
            Ok(Some(role.entity))
        };
        let entity = co.try_beat(character.name(), enter).await?;
        Ok(Self {
            co,
            entity: entity.ok_or_else(|| Error::new("a character who is new since this save has no entity"))?,
            character,
        })
    }

    pub(super) fn face(self, facing: Facing) -> Result<(), Error> {
        self.co.try_world(|world| world.component::<Actor>(self.entity).map(|actor| actor.facing = facing))
    }

    pub(super) async fn walk_to(self, x: f32) -> Result<(), Error> {
        let Self { co, entity, .. } = self;
        let distance = x - self.position()?.x;
        self.face(Facing::along(distance))?;

        let stride = |stride| co.animate(entity, |actor: &mut Actor| &mut actor.stride, stride, 0.15);
        let walk = co.animate(entity, |actor: &mut Actor| &mut actor.position.x, x, distance.abs() / PACE);
        co.try_join((stride(1.0), walk)).await?;
        stride(0.0).await
    }

    /// Throws an item, and waits for the game's physics to bring it across. It goes into the inventory.
    pub(super) async fn toss(self, kind: ItemKind, to: Self) -> Result<(), Error> {
        let co = self.co;
        let (from, to) = (self.hand()?, to.hand()?);
        let thrown = co.spawn_scoped((Item { kind, position: from, opacity: 0.0 }, Flight::aimed(from, to, 1.39)));
        let item = thrown.entity();

        let fade = |opacity| co.animate(item, |item: &mut Item| &mut item.opacity, opacity, 0.3);
        fade(1.0).await?;
        co.until(|world| world.component::<Flight>(item).is_ok_and(|flight| flight.has_landed)).await;
        fade(0.0).await?;
        co.component(|inventory: &mut Inventory| inventory.items.push(kind))
    }

    /// A line, as the beat `id`.
    pub(super) async fn say(self, id: &str, text: &str) -> Result<(), Error> {
        self.co.try_beat(id, async || self.speak(text).await).await
    }

    /// A press finishes the typing, and another cuts the reading time short. Both are prompts, so a skip passes them.
    /// The line must fit one page.
    async fn speak(self, text: &str) -> Result<(), Error> {
        let (co, speaker) = (self.co, Some(self.character.name()));
        let speech = Speech::new(speaker, self.character.colour(), text);
        co.try_world(|world| Ok(world.insert_one(co.entity(), speech.clone())?))?;
        print(co, Event::Line(Line { speaker, text }))?;

        let line = async {
            let by = match co.try_interruptible(co.prompt(advance()), type_out(co, text)).await? {
                Outcome::Finished(()) => ShownBy::Time,
                Outcome::Interrupted(()) => ShownBy::Press,
            };
            co.component(Speech::reveal_all)?;
            print(co, Event::Shown(by))?;
            co.timeout(READING_SECONDS, prompt(co)).await.unwrap_or(Ok(()))
        };
        co.try_scope(fade_box(co, 1.0), line).await
    }

    fn position(self) -> Result<Vec2, Error> {
        self.co.try_world(|world| world.component::<Actor>(self.entity).map(|actor| actor.position))
    }

    fn hand(self) -> Result<Vec2, Error> {
        Ok(self.position()? - Vec2::Y * 40.0)
    }
}
