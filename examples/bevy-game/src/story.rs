//! The cutscene. Each part is a beat, so lines can be added and cut without breaking old saves.

use crate::Phase;
use crate::saves::Saved;
use crate::sound::Ring;
use crate::stage::{self, Prop};
use crate::ui::{self, Answer, Dialogue};
use bevy::prelude::*;
use skipbeat_bevy::prelude::*;
use skipbeat_bevy::{BeatEventKind, BeatMessage};

pub fn plugin(app: &mut App) {
    app.add_saved("toll", toll).add_systems(OnEnter(Phase::Playing), begin).add_systems(Update, log_beats);
}

fn begin(mut commands: Commands) {
    let mut place = |prop, x, y| SavedEntity(commands.spawn((prop, Transform::from_xyz(x, y, 0.0))).id());
    place(Prop::Ground, 0.0, -110.0);
    place(Prop::Guard, 150.0, -12.0);
    let cast = [place(Prop::Hero, -340.0, -16.0), place(Prop::Gate, 210.0, 20.0)];
    let skip = InputInterrupt::on(KeyCode::Escape).skip_world();
    commands.spawn((Saved, ui::top_bar(), Dialogue::default(), Coroutine::saved(toll, cast), skip));
}

async fn toll(co: SavedCo, [SavedEntity(hero), SavedEntity(gate)]: [SavedEntity; 2]) -> Result<(), Error> {
    co.try_beat("arrive", async || co.try_join((slide_bar(co, 12.0), walk(co, hero, -140.0))).await.map(drop)).await?;
    say(co, "halt", "Halt! Nobody passes until the cargo is down.").await?;
    let warning = say(co, "warning", "Mind your head. They never land where I want them.");
    co.try_join((unload(co), warning)).await?;
    co.try_beat("open", async || {
        co.world(|world| world.trigger(Ring));
        co.try_world(|world| world.component(gate).map(|gate| *gate = Prop::OpenGate))?;
        co.seconds(1.0).await;
        Ok(())
    })
    .await?;
    let pays = ask(co, "toll?", "That will be five coins.", &["Pay", "Turn back"]).await? == 0;
    match pays {
        true => say(co, "thanks", "Safe travels.").await?,
        false => say(co, "scorn", "Suit yourself.").await?,
    }
    let exit = if pays { 340.0 } else { -340.0 };
    co.try_beat("leave", async || co.try_join((slide_bar(co, 0.0), walk(co, hero, exit))).await.map(drop)).await?;
    say(co, "end", "The end.").await
}

async fn walk(co: SavedCo, who: Entity, x: f32) -> Result<(), Error> {
    co.animate(who, |at: &mut Transform| &mut at.translation.x, x, 2.0).ease(ease::sine_in_out).await
}

async fn slide_bar(co: SavedCo, height: f32) -> Result<(), Error> {
    co.animate(co.entity(), |bar: &mut Node| &mut bar.height, percent(height), 0.5).await
}

async fn unload(co: SavedCo) -> Result<(), Error> {
    co.try_beat("unload", async || {
        for (x, y, tilt) in [(0.0, 200.0, 0.2), (10.0, 260.0, 0.6), (-6.0, 330.0, -0.3)] {
            let place = Transform::from_xyz(x, y, 1.0).with_rotation(Quat::from_rotation_z(tilt));
            co.world(|world| _ = world.spawn((Prop::Crate, place)));
        }
        co.until(|world| stage::crates_are_at_rest(world)).await;
        Ok(())
    })
    .await
}

/// Types a line and waits for Space. A skip passes it.
async fn say(co: SavedCo, id: &str, line: &str) -> Result<(), Error> {
    co.try_beat(id, async || {
        let _clear = co.defer_component(|dialogue: &mut Dialogue| *dialogue = default());
        type_out(co, line).await?;
        co.prompt(KeyCode::Space).await;
        Ok(())
    })
    .await
}

/// Types a question and gives the number of the button that is clicked. A skip ends here.
async fn ask(co: SavedCo, id: &str, line: &str, choices: &[&str]) -> Result<usize, Error> {
    co.try_beat(id, async || {
        let _clear = co.defer_component(|dialogue: &mut Dialogue| *dialogue = default());
        type_out(co, line).await?;
        let answers = co.messages::<Answer>()?;
        co.component(|dialogue: &mut Dialogue| dialogue.choices = choices.iter().map(|&text| text.into()).collect())?;
        Ok(co.unskippable(answers.recv()).await?.0)
    })
    .await
}

/// Space shows the rest at once.
async fn type_out(co: SavedCo, line: &str) -> Result<(), Error> {
    let typing = co.typewrite(line, 25.0, |world, shown| {
        world.component(co.entity()).map(|dialogue: &mut Dialogue| dialogue.line = shown.into())
    });
    co.try_interruptible(co.pressed(KeyCode::Space), typing).await?;
    co.component(|dialogue: &mut Dialogue| dialogue.line = line.into())
}

fn log_beats(mut beats: MessageReader<BeatMessage>) {
    for beat in beats.read().filter(|beat| beat.kind == BeatEventKind::Began) {
        info!("beat `{}`{}", beat.name, if beat.skipped { ", skipped" } else { "" });
    }
}
