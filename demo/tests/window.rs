//! Real key events in, real pixels out. These need an X server: `docs/demo.md` has the command.

mod x11;

use x11::{Picture, Window, demo};

/// So slow that only a press can finish a line.
const NO_TYPING: &str = "--speed 0.0001";

fn shows_the_platform(picture: &Picture) -> bool {
    let clock_face = picture.count([460, 80, 500, 120], |[red, green, blue]| red > 240 && green > 230 && blue > 180);
    clock_face > 800
}

fn shows_text(picture: &Picture) -> bool {
    picture.count([80, 418, 850, 445], |pixel| pixel.iter().all(|&channel| channel > 140)) > 200
}

fn is_gold([red, green, blue]: [u8; 3]) -> bool {
    red > 240 && (160..230).contains(&green) && blue < 130
}

fn shows_an_answer_at(y: usize) -> impl Fn(&Picture) -> bool {
    move |picture| picture.count([600, y - 10, 660, y + 10], is_gold) == 1200
}

fn shows_the_pause_menu(picture: &Picture) -> bool {
    picture.count([410, 150, 550, 200], is_gold) > 200 && picture.count([0, 350, 960, 500], is_gold) == 0
}

#[test]
#[ignore = "needs an X server"]
fn space_enter_and_a_click_cut_the_typing_short_and_advance() {
    let mut window = Window::open(&format!("--script tests/x11/script.txt {NO_TYPING}"));
    assert!(window.send("getwindowname ID").contains("skipbeat"));
    for press in ["key space", "key Return", "mousemove --window ID 300 300 click 1"] {
        assert_eq!(window.next_event()["event"], "line");
        window.wait_to_see("an empty box", |picture| shows_the_platform(picture) && !shows_text(picture));
        window.send(press);
        assert_eq!(window.next_event()["by"], "press", "{press}");
        window.wait_to_see("the line", shows_text);
        window.send(press);
    }
    assert_eq!(window.next_event()["event"], "line");
    assert!(window.close());
}

#[test]
#[ignore = "needs an X server"]
fn the_window_outlasts_its_scene() {
    let mut window = Window::open("cutscene");
    window.next("line");
    window.send("key Escape");
    window.next("choice");
    window.send("key space");
    window.next("end");
    window.wait_to_see("the end card", |picture| picture.count([330, 28, 630, 52], is_gold) > 100);
    window.send("key 1");
    window.wait_to_see("the platform", shows_the_platform);
}

#[test]
#[ignore = "needs an X server"]
fn the_cutscene_pauses_skips_and_takes_an_answer() {
    let mut window = Window::open(&format!("cutscene {NO_TYPING}"));
    window.next("line");
    window.send("key p");
    window.wait_to_see("the pause menu", shows_the_pause_menu);
    window.send("key Escape p");
    window
        .wait_to_see("a bright name plate", |picture| picture.count([80, 380, 130, 406], |[red, ..]| red > 250) > 500);
    window.send("key space");
    let (shown, line) = (window.next_event(), window.next_event());
    assert_eq!((&shown["by"], &line["event"]), (&"press".into(), &"line".into()));
    assert_ne!(shown["frame"], line["frame"], "Escape got through the pause");

    window.send("key Escape");
    assert_eq!(window.next("choice")["state"]["inventory"][1], "key");
    window.wait_to_see("the first answer", shows_an_answer_at(130));
    window.send("key Down");
    window.wait_to_see("the second answer", shows_an_answer_at(180));
    window.send("key space");
    assert_eq!(window.next_event()["speaker"], "Zoé");
}

#[test]
#[ignore = "needs an X server"]
fn number_keys_switch_scenes_and_f1_shows_the_inspector() {
    const SKY: [usize; 4] = [700, 60, 940, 160];
    let mut window = Window::open(&format!("--count 20000 {NO_TYPING}"));
    let opening = window.next("line");

    window.send("key 2");
    assert_eq!(window.next("line")["speaker"], "Yu");
    window.wait_to_see("the letterbox", |picture| picture.count([0, 10, 700, 40], |pixel| pixel == [0; 3]) == 21_000);

    window.send("key 3");
    window.wait_to_see("the swarm", |picture| {
        picture.count(SKY, |[.., blue]| blue < 30) > 20_000 && picture.count(SKY, |[.., blue]| blue > 100) > 50
    });
    window.send("key F1");
    window.wait_to_see("the inspector", |picture| picture.count(SKY, |[.., blue]| (30..45).contains(&blue)) == 24_000);

    window.send("key F1 1");
    assert_eq!(window.next("line")["text"], opening["text"]);
    window.wait_to_see("the platform", shows_the_platform);
}

#[test]
#[ignore = "needs an X server"]
fn it_draws_again_after_any_resizing() {
    let mut window = Window::open(NO_TYPING);
    window.next("line");
    for (width, height) in [(640, 480), (640, 1), (1, 1), (640, 480)] {
        window.send(&format!("windowsize ID {width} {height}"));
        window.wait_to_see("the new size", |picture| {
            picture.size == (width, height) && (height == 1 || shows_the_platform(picture))
        });
    }
    for step in 0..100 {
        window.send(&format!("windowsize ID {} {}", 200 + 7 * step, 700 - 5 * step));
    }
    window.send("windowsize ID 800 600 key space");
    assert_eq!(window.next_event()["by"], "press");
    window.wait_to_see("a fresh picture", |picture| {
        picture.size == (800, 600) && shows_the_platform(picture) && shows_text(picture)
    });
    assert!(window.close());
}

#[test]
#[ignore = "needs an X server"]
fn with_no_graphics_adapter_it_says_so_and_fails() {
    // No machine with X11 has this backend.
    let output = demo("--frames 1").env("WGPU_BACKEND", "dx12").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.starts_with("error: no usable graphics adapter") && message.lines().count() == 1, "{message}");
    assert_eq!(output.status.code(), Some(1));
}

/// What the demo says before it plays headless, when the named libraries cannot be loaded.
fn warning_without(libraries: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for library in libraries {
        std::fs::write(folder.path().join(library), "").unwrap();
    }
    let output = demo("--frames 1").env("LD_LIBRARY_PATH", folder.path()).output().unwrap();
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && warning.lines().count() == 1, "{warning}");
    warning
}

#[test]
#[ignore = "needs an X server"]
fn a_missing_library_is_named() {
    for (name, version) in [("libXcursor.so", 1), ("libXi.so", 6), ("libxkbcommon-x11.so", 0)] {
        let warning = warning_without(&[name, &format!("{name}.{version}")]);
        assert!(warning.starts_with("warning: no display can be used") && warning.contains(name), "{warning}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_wayland_display_that_cannot_be_used_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("gone");
    let output = demo("--frames 1").env_remove("DISPLAY").env("WAYLAND_DISPLAY", &socket).output().unwrap();
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(warning.contains(&format!("WAYLAND_DISPLAY is {}", socket.display())), "{warning}");
    assert!(!warning.contains(".rs:"), "{warning}");
}

#[test]
#[ignore = "needs an X server"]
fn the_window_answers_during_a_long_skip() {
    let mut window = Window::open(&format!("cutscene --skip-rate 1 {NO_TYPING}"));
    window.next("line");
    window.send("key Escape");
    window.wait_to_see("the fade", |picture| picture.count([0, 100, 960, 300], |pixel| pixel != [0; 3]) == 0);
    window.send("key p");
    window.wait_to_see("the pause menu", shows_the_pause_menu);
    window.send("key p");
    window.next("choice");
    window.wait_to_see("the first answer", shows_an_answer_at(130));
}

#[test]
#[ignore = "needs an X server"]
fn one_notch_of_a_wheel_that_x11_knows_as_a_button_rolls_back_one_line() {
    let window = Window::open(&format!("--script tests/x11/script.txt {NO_TYPING}"));
    let mut lines = vec![window.next("line")];
    for _ in 0..2 {
        window.send("key space");
        window.next("shown");
        window.send("key space");
        lines.push(window.next("line"));
    }
    window.send("mousemove --window ID 300 300 click 4");
    assert_eq!(window.next("rollback")["to"], lines[1]["frame"]);
    window.send("key space");
    window.next("shown");
    window.send("key space");
    assert_eq!(window.next("line")["text"], lines[2]["text"]);
}

#[test]
#[ignore = "needs an X server"]
fn f5_saves_f9_loads_and_backspace_or_the_wheel_rolls_back() {
    let folder = tempfile::tempdir().unwrap();
    let slot = folder.path().join("game.save");
    let mut window = Window::open(&format!("--script tests/x11/script.txt --slot {} {NO_TYPING}", slot.display()));
    let first = window.next("line");
    for back in ["key BackSpace", "mousemove --window ID 300 300 click 4"] {
        window.send("key space");
        window.next("shown");
        window.send("key space");
        window.next("line");
        window.send(back);
        assert_eq!(window.next("rollback")["to"], first["frame"], "{back}");
    }
    window.send("key space");
    window.next("shown");
    window.send("key F5");
    let save = window.next("save");
    window.send("key 2");
    window.wait_to_see("another scene", |picture| !shows_the_platform(picture));
    window.send("key F9");
    assert_eq!(window.next("load")["to"], save["frame"]);
    window.wait_to_see("the line", |picture| shows_the_platform(picture) && shows_text(picture));
}
