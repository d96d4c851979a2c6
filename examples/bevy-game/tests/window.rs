//! Plays the game in real windows with real keys, and compares their pictures. It needs an X server of at least
//! 1280 by 360, `xdotool` and `xwd`: `.ci/bevy-game` runs it.
//!
//! Nothing here waits for a fixed time. Each step waits for a line of the game's log, or for a picture.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

const WIDTH: usize = 640;
const HEIGHT: usize = 360;
const BUTTON: [u8; 3] = [40, 110, 90];
const MENU: [u8; 3] = [70, 50, 110];
const CRATE: [u8; 3] = [178, 127, 51];

/// Tries until `attempt` gives something. The limit is only there so that a failure ends.
#[track_caller]
fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(240), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(200));
    }
}

fn run(program: &str, arguments: &[&str]) -> Vec<u8> {
    Command::new(program).args(arguments).output().unwrap_or_else(|error| panic!("{program}: {error}")).stdout
}

/// An empty folder, which is left with the last pictures in it.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The renderer's rounding can move a channel by one, as on a letter that two games have put at different places in
/// their font atlases.
fn is_near(one: [u8; 3], other: [u8; 3]) -> bool {
    one.iter().zip(other).all(|(one, other)| one.abs_diff(other) <= 2)
}

struct Picture(Vec<[u8; 3]>);

impl Picture {
    fn matches(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(&one, &other)| is_near(one, other))
    }

    /// A point just inside the first area that has `color`, if that is more than an edge.
    fn find(&self, color: [u8; 3]) -> Option<(usize, usize)> {
        let places: Vec<_> = (0..self.0.len()).filter(|&index| is_near(self.0[index], color)).collect();
        (places.len() > 300).then(|| (places[0] % WIDTH + 8, places[0] / WIDTH + 8))
    }
}

struct Game {
    process: Child,
    window: String,
    log: Arc<Mutex<String>>,
    picture_file: PathBuf,
}

impl Game {
    /// Returns when the story has begun. Games of different `column`s do not overlap.
    fn start(folder: &Path, column: usize) -> Self {
        let windows = || String::from_utf8(run("xdotool", &["search", "--name", "^The toll gate$"])).unwrap();
        let others = windows();
        let mut command = Command::new(env!("CARGO_BIN_EXE_bevy-game"));
        command.current_dir(folder).env_remove("WAYLAND_DISPLAY").env_remove("RUST_LOG").stderr(Stdio::piped());
        let mut process = command.env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap();
        let (log, lines) = (Arc::<Mutex<String>>::default(), BufReader::new(process.stderr.take().unwrap()).lines());
        let written = Arc::clone(&log);
        thread::spawn(move || lines.map_while(Result::ok).for_each(|line| *written.lock().unwrap() += &(line + "\n")));
        let mut game = Self { process, window: String::new(), log, picture_file: folder.join(format!("{column}.ppm")) };
        game.wait_for_log("beat `arrive`");
        let is_new = |window: &&str| !others.lines().any(|other| other == *window);
        game.window = wait_for("the window", || windows().lines().find(is_new).map(String::from));
        run("xdotool", &["windowmove", "--sync", &game.window, &(column * WIDTH).to_string(), "0"]);
        run("xdotool", &["windowfocus", "--sync", &game.window]);
        game
    }

    fn has_logged(&self, text: &str) -> bool {
        self.log.lock().unwrap().contains(text)
    }

    #[track_caller]
    fn wait_for_log(&mut self, text: &str) {
        wait_for(text, || {
            assert_eq!(self.process.try_wait().unwrap(), None, "the game has ended");
            self.has_logged(text).then_some(())
        });
    }

    /// It goes to the game that was started last.
    fn press(&self, key: &str) {
        run("xdotool", &["key", key]);
    }

    #[track_caller]
    fn press_until(&self, key: &str, text: &str) {
        wait_for(text, || self.has_logged(text).then_some(()).or_else(|| (self.press(key), None).1));
    }

    fn picture(&self) -> Picture {
        // An XWD file ends with its pixels, each of them blue, green, red and a spare byte.
        let file = run("xwd", &["-silent", "-nobdrs", "-id", &self.window]);
        let pixels = file.rchunks_exact(WIDTH * HEIGHT * 4).next().expect("xwd gives a picture of the whole window");
        let picture = Picture(pixels.chunks(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect());
        let head = format!("P6 {WIDTH} {HEIGHT} 255\n");
        fs::write(&self.picture_file, [head.as_bytes(), picture.0.as_flattened()].concat()).unwrap();
        picture
    }

    /// Both go on running, and each picture stands still once it has caught up with its game.
    #[track_caller]
    fn wait_to_look_like(&self, other: &Self, colors: &[[u8; 3]]) {
        wait_for(&format!("{:?} to match {:?}", self.picture_file, other.picture_file), || {
            let picture = self.picture();
            let has_colors = colors.iter().all(|&color| picture.find(color).is_some());
            (has_colors && picture.matches(&other.picture())).then_some(())
        });
    }

    fn click_first_button(&self) {
        let (x, y) = wait_for("a button", || self.picture().find(BUTTON));
        run("xdotool", &["mousemove", "--window", &self.window, &x.to_string(), &y.to_string(), "click", "1"]);
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
        let log = self.log.lock().unwrap();
        println!("{log}");
        assert!(thread::panicking() || !log.contains("skipbeat"), "the library has logged a problem");
    }
}

#[test]
#[ignore = "needs an X server"]
fn a_skipped_scene_ends_silently_in_the_watched_picture_and_a_button_answers() {
    let folder = folder("skip");
    let watched = Game::start(&folder, 0);
    watched.press_until("space", "beat `toll?`");
    let mut skipped = Game::start(&folder, 1);
    skipped.press("Escape");
    skipped.wait_for_log("beat `toll?`, skipped");
    skipped.wait_to_look_like(&watched, &[BUTTON, CRATE]);
    assert!(watched.has_logged("the bell rings") && !skipped.has_logged("the bell rings"));

    skipped.click_first_button();
    skipped.wait_for_log("beat `thanks`");
    assert!(!skipped.has_logged("beat `thanks`, skipped"));
}

#[test]
#[ignore = "needs an X server"]
fn a_new_process_loads_the_saved_picture_survives_a_bad_file_and_plays_on() {
    let folder = folder("save");
    let mut saved = Game::start(&folder, 0);
    saved.press_until("space", "beat `warning`");
    wait_for("a crate", || saved.picture().find(CRATE));
    saved.press("p");
    wait_for("the menu", || saved.picture().find(MENU));
    saved.press("F5");
    saved.wait_for_log("save done");

    let mut loaded = Game::start(&folder, 1);
    loaded.press("p");
    wait_for("the menu", || loaded.picture().find(MENU));
    loaded.press("F9");
    loaded.wait_for_log("load done");
    loaded.wait_to_look_like(&saved, &[MENU, CRATE]);

    let file = folder.join("toll-gate.ron");
    let whole = fs::read(&file).unwrap();
    fs::write(&file, &whole[..whole.len() / 2]).unwrap();
    loaded.press("F9");
    loaded.wait_for_log("load failed");
    loaded.wait_to_look_like(&saved, &[MENU, CRATE]);
    drop(saved);

    loaded.press("p");
    loaded.press_until("space", "beat `toll?`");
    loaded.click_first_button();
    loaded.wait_for_log("beat `thanks`");
    assert!(!loaded.has_logged("beat `halt`"), "what came before the save is not played again");
}
