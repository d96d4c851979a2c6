//! Files that releases have written. They are never written again: each later release must load them as they are.

use crate::rig::*;
use skipbeat_hecs::Paused;

/// `Game::playing`, after frame 4.
pub(crate) const VERSION_1: &[u8] = include_bytes!("version-1.save");

#[test]
fn a_game_of_version_1_plays_to_its_end() {
    assert_eq!(VERSION_1[..12], *b"skipgame\x01\0\0\0");
    let (mut loaded, mut played) = (Game::new(), Game::playing());
    assert_eq!(loaded.load(VERSION_1).describe(), played.run(4).describe());
    assert_eq!(loaded.world.query_mut::<&Paused>().into_iter().count(), 1);
    assert_eq!(loaded.run(12).describe(), played.run(12).describe());
    assert_eq!((loaded.all::<Gold>(), loaded.all::<Errand>()[0].0.value()), (vec![Gold(57)], Some(50)));
}
