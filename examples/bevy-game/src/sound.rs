//! The bell, which a skip does not ring.

use bevy::prelude::*;
use skipbeat_bevy::prelude::*;

#[derive(Resource)]
pub struct Bell(pub Handle<AudioSource>);

#[derive(Event)]
pub struct Ring;

pub fn plugin(app: &mut App) {
    app.add_observer(ring);
}

/// An observer runs as the sound is made, which is the time to ask whether it should be heard.
fn ring(_: On<Ring>, playback: Res<Playback>, bell: Res<Bell>, mut commands: Commands) {
    if !playback.is_muted() {
        info!("the bell rings");
        commands.spawn((AudioPlayer(bell.0.clone()), PlaybackSettings::DESPAWN));
    }
}
