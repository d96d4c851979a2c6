//! World skips that are cut into slices, with drawn frames between them.

use super::*;
use bevy_input::ButtonState::Pressed;
use bevy_input::mouse::{MouseButton, MouseButtonInput};
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use bevy_time::{Real, Time, TimeUpdateStrategy, Virtual};
use skipbeat_bevy::{BevyWaits, Playback, Runner, SkipbeatSystems, Unseen};

type Place = Data<f32>;

/// A host after frame 1 with an enemy whose path depends on each frame's length, and a scene of one second.
fn chase() -> (Ecs, Entity, skipbeat::Handle) {
    let mut ecs = Ecs::default();
    let enemy = ecs.spawn(Data(100.0_f32));
    let approach = |mut enemy: Single<&mut Place>, time: Res<Time>| enemy.0 -= enemy.0 * time.delta_secs();
    ecs.app.add_systems(Update, approach);
    let scene = ecs.start(|co| co.seconds(1.0));
    ecs.step();
    let scene = ecs.handle(scene);
    (ecs, enemy, scene)
}

fn watched_chase() -> Place {
    let (mut ecs, enemy, scene) = chase();
    while scene.is_running() {
        ecs.step();
    }
    ecs.get(enemy)
}

#[test]
fn on_the_wall_clock_a_skip_ends_in_the_watched_world_however_it_is_sliced() {
    for slice in [Duration::ZERO, Duration::from_micros(500), Duration::MAX] {
        let (mut ecs, enemy, scene) = chase();
        ecs.world().non_send_mut::<Runner>().set_world_skip_slice(slice);
        ecs.app.insert_resource(TimeUpdateStrategy::Automatic);
        scene.skip_world();
        while scene.is_running() {
            ecs.app.update();
        }
        assert_eq!(ecs.get::<Place>(enemy), watched_chase(), "slices of {slice:?}");
        assert!(matches!(ecs.world().resource(), TimeUpdateStrategy::Automatic));
    }
}

#[test]
fn slow_drawn_frames_change_nothing_and_their_time_is_not_made_up_afterwards() {
    let (mut ecs, enemy, scene) = chase();
    ecs.scheduler().set_skip_budget(7);
    scene.skip_world();
    let mut now = ecs.world().resource::<Time<Real>>().last_update().unwrap();
    let mut frame_after = |ecs: &mut Ecs, length| {
        now += ms(length);
        ecs.app.insert_resource(TimeUpdateStrategy::ManualInstant(now)).update();
    };
    while scene.is_running() {
        frame_after(&mut ecs, 200);
    }
    assert_eq!(ecs.get::<Place>(enemy), watched_chase());
    frame_after(&mut ecs, 3);
    assert_eq!(ecs.world().resource::<Time<Real>>().delta(), ms(3));
}

#[derive(Event)]
struct Sound(u32);

fn play(sound: On<Sound>, playback: Res<Playback>) {
    if !playback.is_muted() {
        note(sound.0);
    }
}

/// Makes sound 0 at once, and one more in each frame, up to 40.
async fn noisy(co: EcsCo) {
    for number in 0..=40 {
        co.world(|world| world.trigger(Sound(number)));
        co.next_frame().await;
    }
}

#[test]
fn an_observer_that_a_loan_triggers_plays_no_sound_in_either_kind_of_skip() {
    for skip in [skipbeat::Handle::skip, skipbeat::Handle::skip_world] {
        let mut ecs = Ecs::default();
        ecs.app.add_observer(play);
        ecs.scheduler().set_skip_budget(9);
        let scene = ecs.start(noisy);
        ecs.step();
        skip(&ecs.handle(scene));
        ecs.run_to(9);
        assert!(!ecs.handle(scene).is_running());
        ecs.world().trigger(Sound(99));
        assert_eq!(notes(), "0@1 99@9");
    }
}

#[test]
fn a_system_that_asks_as_it_makes_a_sound_leaves_none_for_a_later_reader() {
    let mut ecs = Ecs::default();
    let step = |mut sounds: MessageWriter<Data<&'static str>>| _ = sounds.write(Data("step"));
    let read = |mut sounds: MessageReader<Data<&'static str>>| sounds.read().for_each(|sound| note(sound.0));
    let is_heard = |playback: Res<Playback>| !playback.is_muted();
    ecs.app.add_message::<Data<&'static str>>();
    ecs.app.add_systems(Update, step.run_if(is_heard).before(SkipbeatSystems::UpdatePass));
    ecs.app.add_systems(PostUpdate, read.run_if(not(resource_exists::<Unseen>)));
    ecs.scheduler().set_skip_budget(19);
    let scene = ecs.start(|co| co.frames(40));
    ecs.step();
    ecs.handle(scene).skip_world();
    ecs.run_to(4);
    assert_eq!(notes(), "step@1 step@4");
}

#[test]
fn a_system_can_tell_that_a_guard_has_paused_the_game() {
    let mut ecs = Ecs::default();
    ecs.app.add_systems(Update, |playback: Res<Playback>| note(playback.is_paused()));
    let menu = Coroutine::new(async |co| {
        let _pause = co.pause_guard();
        co.frames(2).await;
    });
    ecs.spawn(menu.unpausable());
    ecs.run_to(4);
    assert_eq!(notes(), "false@1 true@2 true@3 false@4");
}

#[test]
fn no_game_time_is_run_ahead_for_a_loading_state_and_a_choice_in_the_ui_ends_the_skip() {
    #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
    enum Level {
        #[default]
        Loading,
        Ready,
    }

    let mut ecs = Ecs::default();
    ecs.app.add_plugins(StatesPlugin).init_state::<Level>().add_message::<Data<u8>>();
    let scene = ecs.spawn(Coroutine::fallible(async |co| {
        co.unhurried(co.until_state(Level::Ready)).await?;
        after(*co, 5.0, "asked").await;
        let mut answers = co.messages::<Data<u8>>()?;
        co.unskippable(answers.recv()).await.map(drop)
    }));
    ecs.step();
    ecs.handle(scene).skip_world();
    ecs.run_to(300);
    assert_eq!(ecs.world().resource::<Time<Virtual>>().elapsed(), ms(3000));
    ecs.world().resource_mut::<NextState<Level>>().set(Level::Ready);
    ecs.run_to(302);
    assert_eq!((notes().as_str(), ecs.scheduler().is_skipping_world()), ("asked@301", false));
    assert!(ecs.handle(scene).is_running());
}

#[test]
fn only_pre_update_sees_a_held_mouse_button_released_and_only_in_the_first_virtual_frame() {
    let (mut ecs, _, scene) = chase();
    let watch = |name| {
        move |mouse: Res<ButtonInput<MouseButton>>| {
            if mouse.just_released(MouseButton::Left) {
                note(name);
            }
        }
    };
    ecs.app.add_systems(PreUpdate, watch("pre")).add_systems(Update, watch("update"));
    ecs.send(MouseButtonInput { button: MouseButton::Left, state: Pressed, window: Entity::PLACEHOLDER });
    scene.skip_world();
    ecs.run_to(3);
    assert_eq!(notes(), "pre@2");
    assert!(ecs.world().resource::<ButtonInput<MouseButton>>().pressed(MouseButton::Left));
}
