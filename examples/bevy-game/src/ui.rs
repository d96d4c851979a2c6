//! The dialogue box with its buttons, and the pause menu.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use skipbeat_bevy::prelude::*;

const HELP: &str = "Space: go on   Escape: skip   P: pause   F5: save   F9: load";
const BUTTON: Color = Color::srgb_u8(40, 110, 90);
const MENU: Color = Color::srgb_u8(70, 50, 110);

/// What the box shows. The story writes it and a save holds it, so the buttons are back after a load.
#[derive(Component, Reflect, Default)]
#[reflect(Component)]
pub struct Dialogue {
    pub line: String,
    pub choices: Vec<String>,
}

/// On a button, and the message that it was clicked.
#[derive(Component, Message, Clone, Copy, Serialize, Deserialize)]
pub struct Answer(pub usize);

#[derive(Component)]
struct Line;

#[derive(Component)]
struct Choices;

#[derive(Component)]
struct PauseMenu;

pub fn plugin(app: &mut App) {
    app.register_type::<Dialogue>()
        .add_message::<Answer>()
        .add_systems(Startup, spawn_box)
        .add_systems(Update, toggle_pause.run_if(input_just_pressed(KeyCode::KeyP)))
        .add_systems(Update, answer.before(SkipbeatSystems::UpdatePass))
        .add_systems(Update, show_dialogue.after(SkipbeatSystems::UpdatePass));
}

/// The black bar of a cutscene, folded away.
pub fn top_bar() -> impl Bundle {
    (Node { width: percent(100), height: percent(0), ..default() }, BackgroundColor(Color::BLACK))
}

fn text(words: &str, size: f32) -> impl Bundle + use<> {
    (Text::new(words), TextFont::from_font_size(size))
}

fn panel(height: Val) -> Node {
    let (flex_direction, justify_content) = (FlexDirection::Column, JustifyContent::SpaceBetween);
    Node { height, flex_direction, justify_content, padding: px(10).all(), ..default() }
}

fn spawn_box(mut commands: Commands) {
    commands.spawn((
        Node { width: percent(100), align_self: AlignSelf::End, ..panel(px(110)) },
        BackgroundColor(Color::BLACK),
        children![(Line, text("", 18.0)), (Choices, Node { column_gap: px(10), ..default() }), text(HELP, 12.0)],
    ));
}

fn show_dialogue(
    dialogue: Single<&Dialogue, Changed<Dialogue>>,
    mut line: Single<&mut Text, With<Line>>,
    choices: Single<Entity, With<Choices>>,
    mut commands: Commands,
) {
    line.0.clone_from(&dialogue.line);
    let mut row = commands.entity(*choices);
    row.despawn_children();
    for (number, choice) in dialogue.choices.iter().enumerate() {
        let node = Node { padding: UiRect::axes(px(16), px(6)), ..default() };
        row.with_child((Button, Answer(number), node, BackgroundColor(BUTTON), children![text(choice, 16.0)]));
    }
}

fn answer(
    buttons: Query<(&Interaction, &Answer), Changed<Interaction>>,
    playback: Res<Playback>,
    mut answers: MessageWriter<Answer>,
) {
    for (interaction, answer) in buttons {
        if *interaction == Interaction::Pressed && !playback.is_paused() {
            answers.write(*answer);
        }
    }
}

/// Pausing Bevy's clock freezes the story and the physics alike.
fn toggle_pause(
    menu: Option<Single<Entity, With<PauseMenu>>>,
    mut time: ResMut<Time<Virtual>>,
    mut commands: Commands,
) {
    if let Some(menu) = menu {
        time.unpause();
        commands.entity(*menu).despawn();
    } else {
        time.pause();
        commands.spawn((
            PauseMenu,
            Node { left: px(20), top: px(60), ..panel(px(70)) },
            BackgroundColor(MENU),
            children![text("Paused", 20.0), text("P: go on   F5: save   F9: load", 12.0)],
        ));
    }
}
