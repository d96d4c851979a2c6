use std::fs;
use std::path::Path;
use std::time::Duration;

use skipbeat_input::Key;

use crate::player::Player;
use crate::script::Screen;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/lighthouse.ink");
const FRAME: Duration = Duration::from_millis(100);

fn sample() -> Player {
    Player::open(Path::new(SAMPLE)).unwrap()
}

/// The screen after each frame, with a key tapped in some.
fn play(player: &mut Player, keys: &[Option<Key>]) -> Vec<Screen> {
    let frame = |key: &Option<Key>| {
        key.iter().for_each(|&key| player.tap(key));
        player.step(FRAME).unwrap();
        player.screen().clone()
    };
    keys.iter().map(frame).collect()
}

#[test]
fn a_line_is_typed_until_a_press_shows_it_and_the_next_goes_on() {
    let screens = play(&mut sample(), &[None, None, Some(Key::Space), None, Some(Key::Space), None]);
    let first = "The lamp went out at ten past nine, with a ship two miles off.";
    let lines: Vec<_> = screens.iter().map(|screen| screen.lines.last().unwrap()).collect();
    assert_eq!(lines, ["The ", "The lamp", first, first, "", "You "]);
}

#[test]
fn a_skip_stops_at_each_choice_and_the_answers_decide_the_ending() {
    use Key::{ArrowDown as Down, Enter, Tab};
    for (keys, ending) in [
        (&[Tab, Tab, Down, Down, Down, Enter, Tab][..], "It burns for an hour."),
        (&[Tab, Enter, Tab, Down, Enter, Tab], "With 2 cans"),
    ] {
        let mut player = sample();
        let screens = play(&mut player, &keys.iter().copied().map(Some).collect::<Vec<_>>());
        assert_eq!(screens[0].choices, ["Search the cellar", "Ask the cat", "Climb"]);
        assert!(player.has_ended() && player.screen().lines.last().unwrap().starts_with(ending), "{screens:?}");
    }
}

#[test]
fn a_save_from_any_frame_plays_on_the_same_in_a_new_player() {
    use Key::{ArrowDown as Down, Space, Tab};
    let taps = [Space, Space, Tab, Down, Space, Space, Space, Tab, Space, Tab, Space, Tab];
    let keys: Vec<_> = taps.into_iter().flat_map(|key| [None, None, Some(key)]).collect();
    let folder = tempfile::tempdir().unwrap();
    let slot = |frame: usize| folder.path().join(frame.to_string());

    let (mut player, mut screens) = (sample(), Vec::new());
    for frame in 0..keys.len() {
        player.save(&slot(frame)).unwrap();
        screens.extend(play(&mut player, &keys[frame..=frame]));
    }
    assert!(player.has_ended());
    for frame in 0..keys.len() {
        let mut loaded = sample();
        loaded.load(&slot(frame)).unwrap();
        assert_eq!(play(&mut loaded, &keys[frame..]), screens[frame..], "saved after frame {frame}");
    }
}

#[test]
fn a_cut_save_or_another_storys_is_refused_and_the_story_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let [story, other, cut] = ["other.ink", "other.save", "cut.save"].map(|name| folder.path().join(name));
    fs::write(&story, "Hello.\n-> END\n").unwrap();
    Player::open(&story).unwrap().save(&other).unwrap();
    fs::write(&cut, &fs::read(&other).unwrap()[..50]).unwrap();

    for (slot, cause) in [(other, "another story"), (cut, "not a whole save")] {
        let mut player = sample();
        assert!(player.load(&slot).unwrap_err().to_string().contains(cause));
        assert_eq!(play(&mut player, &[None; 3]), play(&mut sample(), &[None; 3]));
    }
}

#[test]
fn a_faulty_story_gets_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("story.ink");
    for (source, cause) in [
        ("Hello.\n-> nowhere\n", "nowhere"),
        ("INCLUDE missing.ink\n", "missing.ink"),
        ("-> round\n=== round ===\n~ temp x = 1\n-> round\n", "loops without saying anything"),
    ] {
        fs::write(&path, source).unwrap();
        let error = Player::open(&path).and_then(|mut player| player.step(FRAME)).unwrap_err();
        assert!(format!("{error:#}").contains(cause), "{error:#}");
    }
}

fn written(source: &str) -> Player {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, source).unwrap();
    Player::open(file.path()).unwrap()
}

#[test]
fn a_skip_over_thousands_of_lines_reaches_their_end() {
    let line = |number| format!("Line {number} goes on, and on, for as long as a keeper talks. He has time. Do you?\n");
    let mut player = written(&((1..=2_000).map(line).collect::<String>() + "-> END\n"));
    play(&mut player, &[Some(Key::Tab)]);
    assert!(player.has_ended() && player.screen().lines.last().unwrap().starts_with("Line 2000 "));
}

#[test]
fn an_external_function_runs_its_fallback_after_a_load_too() {
    let source =
        "EXTERNAL twice(x)\n{twice(2)}\n{twice(4)}\n{twice(8)}\n-> END\n=== function twice(x) ===\n~ return x * 2\n";
    let (mut player, folder) = (written(source), tempfile::tempdir().unwrap());
    play(&mut player, &[None]);
    player.save(&folder.path().join("slot")).unwrap();
    player.load(&folder.path().join("slot")).unwrap();
    assert_eq!(play(&mut player, &[Some(Key::Tab)])[0].lines, ["4", "8", "16"]);
}
