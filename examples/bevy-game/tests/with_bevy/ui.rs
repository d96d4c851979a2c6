//! Buttons and lengths of Bevy's UI.

use super::*;
use bevy::input::ButtonState;
use bevy::input::mouse::MouseButtonInput;
use bevy::ui::UiSystems;
use skipbeat_bevy::Interpolate;

/// An app whose window is one button, with the cursor on it.
fn one_button(configure: impl FnOnce(&mut App)) -> (App, Entity) {
    let mut app = headless(configure);
    let world = app.world_mut();
    world.spawn(Camera2d);
    world.query::<&mut Window>().single_mut(world).unwrap().set_cursor_position(Some(Vec2::splat(50.0)));
    let button = world.spawn((Button, Node { width: percent(100), height: percent(100), ..default() })).id();
    (0..3).for_each(|_| app.update());
    (app, button)
}

fn click(app: &mut App) {
    let window = Entity::PLACEHOLDER;
    app.world_mut().write_message(MouseButtonInput { button: MouseButton::Left, state: ButtonState::Pressed, window });
    app.update();
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_button_that_is_held_as_a_skip_begins_is_not_pressed_in_virtual_frames() {
    #[derive(Resource, Default)]
    struct Pressed(Vec<bool>);

    let look = |button: Single<&Interaction>, unseen: Option<Res<Unseen>>, mut pressed: ResMut<Pressed>| {
        pressed.0.extend((**button == Interaction::Pressed).then_some(unseen.is_some()));
    };
    let (mut app, _) = one_button(|app| _ = app.init_resource::<Pressed>().add_systems(Update, look));
    let scene = app.world_mut().start_coroutine(Coroutine::new(|co| co.frames(20)));
    app.update();
    scene.skip_world();
    click(&mut app);
    assert_eq!((scene.status(), &app.world().resource::<Pressed>().0[..]), (Status::Finished, &[false][..]));
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_click_on_a_button_passes_a_prompt_unless_the_game_ignores_it() {
    fn ui_takes_clicks(buttons: Query<&Interaction>, mut input: ResMut<Input>) {
        if buttons.iter().any(|button| *button == Interaction::Pressed) {
            input.ignore_clicks();
        }
    }

    for ignores in [false, true] {
        let system = ui_takes_clicks.after(UiSystems::Focus).before(SkipbeatSystems::Input).run_if(move || ignores);
        let (mut app, button) = one_button(|app| _ = app.add_systems(PreUpdate, system));
        let scene = app.world_mut().start_coroutine(Coroutine::new(|co| co.prompt(MouseButton::Left)));
        app.update();
        click(&mut app);
        assert_eq!((scene.is_running(), app.world().get(button)), (ignores, Some(&Interaction::Pressed)));
    }
}

#[test]
fn lengths_move_within_a_unit_or_from_zero_and_otherwise_jump_at_the_end() {
    assert_eq!(px(10).interpolate(&px(30), 0.25), px(15));
    assert_eq!(Val::ZERO.interpolate(&percent(80), 0.25), percent(20));
    assert_eq!(vh(80).interpolate(&Val::ZERO, 0.25), vh(60));
    assert_eq!([0.9, 1.0].map(|at| px(5).interpolate(&percent(80), at)), [px(5), percent(80)]);
    assert_eq!([0.9, 1.0].map(|at| Val::Auto.interpolate(&px(80), at)), [Val::Auto, px(80)]);
    assert_eq!(UiRect::ZERO.interpolate(&UiRect::left(px(8)), 0.5), UiRect::left(px(4)));
    assert_eq!(Val2::ZERO.interpolate(&Val2::percent(8.0, 2.0), 0.5), Val2::percent(4.0, 1.0));
}
