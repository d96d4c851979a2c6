//! A rocket launch in macroquad. Space launches it, and Escape skips the flight.
//!
//! The scheduler's context is the `Stage`. The camera and the smoke belong to the game loop, which lends them for the
//! length of each step.
//!
//! `cargo run -p macroquad-example`

use macroquad::prelude::*;
use skipbeat::{Co, Error, Scheduler, lend};
use skipbeat_input::{Input, InputWaits, Key};
use skipbeat_motion::{Motion, ease};
use std::time::Duration;

const PAD: Vec2 = vec2(0.0, -40.0);
const ORBIT: Vec2 = vec2(60.0, 400.0);
const KEYS: [(KeyCode, Key); 2] = [(KeyCode::Space, Key::Space), (KeyCode::Escape, Key::Escape)];

#[derive(Default)]
struct Stage {
    input: Input,
    rocket: Vec2,
    caption: String,
}

impl AsMut<Input> for Stage {
    fn as_mut(&mut self) -> &mut Input {
        &mut self.input
    }
}

/// Where each puff is, and its age in seconds.
#[derive(Default)]
struct Smoke(Vec<(Vec2, f32)>);

async fn launches(co: Co<Stage>) -> Result<(), Error> {
    loop {
        co.with(|stage| (stage.rocket, stage.caption) = (PAD, "Press Space to launch".into()));
        co.lent(|camera: &mut Camera2D| camera.target = Vec2::ZERO)?;
        co.pressed(Key::Space).await;
        co.skippable(|| co.pressed(Key::Escape), flight(co)).await?;
        co.typewrite("In orbit.", 12.0, |stage, shown| stage.caption = shown.into()).await;
        co.seconds(2.0).await;
    }
}

async fn flight(co: Co<Stage>) -> Result<(), Error> {
    for count in (1..=3).rev() {
        co.with(|stage| stage.caption = format!("{count}  (Escape skips)"));
        co.seconds(1.0).await;
    }
    co.with(|stage| stage.caption.clear());
    let climb = async {
        co.tween(PAD, ORBIT, 4.0, |stage, at| stage.rocket = at).ease(ease::quad_in).await;
        // The camera catches up with the tween's last step.
        co.next_frame().await;
        Ok(())
    };
    co.try_scope(follow(co), climb).await
}

async fn follow(co: Co<Stage>) -> Result<(), Error> {
    loop {
        let rocket = co.with(|stage| stage.rocket);
        co.lent(|camera: &mut Camera2D| camera.target = rocket - PAD)?;
        if !co.is_skipping() {
            co.lent(|smoke: &mut Smoke| smoke.0.push((rocket, 0.0)))?;
        }
        co.next_frame().await;
    }
}

/// One frame's logic, with the borrows that a game's own `update` would be given.
fn update(scheduler: &mut Scheduler<Stage>, stage: &mut Stage, camera: &mut Camera2D, smoke: &mut Smoke, dt: Duration) {
    lend(camera, || lend(smoke, || scheduler.step(stage, dt)));
    stage.input.end_frame();
    smoke.0.iter_mut().for_each(|(_, age)| *age += dt.as_secs_f32());
    smoke.0.retain(|&(_, age)| age < 1.0);
}

/// The first run comes at once, so it needs its loan too.
fn begin(stage: &mut Stage, camera: &mut Camera2D) -> Scheduler<Stage> {
    let mut scheduler = Scheduler::new();
    scheduler.on_problem(|problem| panic!("{problem}"));
    lend(camera, || scheduler.try_start(stage, launches));
    scheduler
}

fn draw(stage: &Stage, camera: &Camera2D, smoke: &Smoke) {
    clear_background(DARKBLUE);
    set_camera(camera);
    draw_rectangle(-1000.0, PAD.y - 100.0, 2000.0, 100.0, DARKGREEN);
    for &(at, age) in &smoke.0 {
        draw_circle(at.x, at.y, 3.0 + 10.0 * age, Color { a: 0.3 * (1.0 - age), ..LIGHTGRAY });
    }
    draw_triangle(stage.rocket - vec2(6.0, 0.0), stage.rocket + vec2(6.0, 0.0), stage.rocket + vec2(0.0, 28.0), WHITE);
    set_default_camera();
    draw_text(&stage.caption, 24.0, 48.0, 36.0, WHITE);
}

/// macroquad reads the wall clock, which can step back. Such a frame takes no time.
fn frame_length(seconds: f32) -> Duration {
    Duration::try_from_secs_f32(seconds).unwrap_or_default()
}

#[macroquad::main("skipbeat in macroquad")]
async fn main() {
    let (mut stage, mut camera, mut smoke) = (Stage::default(), Camera2D::default(), Smoke::default());
    let mut scheduler = begin(&mut stage, &mut camera);
    loop {
        for (code, key) in KEYS {
            if is_key_pressed(code) {
                stage.input.press(key);
            }
            if !is_key_down(code) {
                stage.input.release(key);
            }
        }
        update(&mut scheduler, &mut stage, &mut camera, &mut smoke, frame_length(get_frame_time()));
        camera.zoom = vec2(screen_height() / screen_width(), -1.0) / 100.0;
        draw(&stage, &camera, &smoke);
        next_frame().await;
    }
}

#[test]
fn the_camera_reaches_orbit_whether_the_flight_is_watched_or_skipped() {
    for skip in [false, true] {
        let (mut stage, mut camera, mut smoke) = (Stage::default(), Camera2D::default(), Smoke::default());
        let mut scheduler = begin(&mut stage, &mut camera);
        stage.input.press(Key::Space);
        for frame in 1..=if skip { 2 } else { 72 } {
            if skip && frame == 2 {
                stage.input.press(Key::Escape);
            }
            update(&mut scheduler, &mut stage, &mut camera, &mut smoke, Duration::from_millis(100));
        }
        assert_eq!((stage.rocket, camera.target, smoke.0.is_empty()), (ORBIT, ORBIT - PAD, skip));
    }
}

#[test]
fn a_frame_in_which_the_clock_steps_back_takes_no_time() {
    assert_eq!([-3600.0, f32::NAN, 0.25].map(frame_length), [0, 0, 250].map(Duration::from_millis));
}
