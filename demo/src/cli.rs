//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::ArgPredicate;
use clap::{Parser, ValueEnum};
use serde::{Deserialize, Serialize};
use skipbeat_hecs::Key;

/// Plays scenes written as skipbeat coroutines.
#[derive(Debug, Parser)]
#[command(
    name = "skipbeat-demo",
    version,
    allow_negative_numbers = true,
    after_help = "Examples:
  skipbeat-demo --script story.txt --speed 60
  skipbeat-demo cutscene --headless --press 90:Escape --trace
  skipbeat-demo cutscene --headless --frames 900 --save gate.save
  skipbeat-demo swarm --headless --frames 300 --screenshot swarm.png"
)]
pub(crate) struct Cli {
    /// The scene to play
    #[arg(value_enum, default_value_t = Scene::Dialogue, default_value_if("from", ArgPredicate::IsPresent, "cutscene"))]
    pub(crate) scene: Scene,

    /// Play your own dialogue: each line is `Speaker: text` or narration; blank lines and `#` lines
    /// are ignored
    #[arg(long, value_name = "FILE")]
    pub(crate) script: Option<PathBuf>,

    /// Graphemes typed a second
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = parse_speed)]
    pub(crate) speed: f32,

    /// Open no window: run at a fixed step, as fast as possible, and print the dialogue. With no
    /// --press it advances by itself
    #[arg(long)]
    pub(crate) headless: bool,

    /// Steps in a second of game time, when headless
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = parse_up_to::<1_000_000>)]
    pub(crate) fps: u32,

    /// Stop after this many frames
    #[arg(long, value_name = "N", value_parser = parse_frame)]
    pub(crate) frames: Option<u64>,

    /// Tap keys on these frames, such as 30,45,90:Escape; Space unless named
    #[arg(long = "press", value_name = "FRAME[:KEY]", value_delimiter = ',', value_parser = parse_press)]
    pub(crate) presses: Vec<Press>,

    /// Save the last frame as a PNG picture
    #[arg(long, value_name = "FILE.png")]
    pub(crate) screenshot: Option<PathBuf>,

    /// Print only JSON lines, one for each event as it happens
    #[arg(long)]
    pub(crate) trace: bool,

    /// Particles in the swarm
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = parse_up_to::<1_000_000>)]
    pub(crate) count: u32,

    /// Pause the typing at punctuation
    #[arg(long)]
    pub(crate) pauses: bool,

    /// Run at most this many of a skip's frames in each real one, to see its fade
    #[arg(long, value_name = "N", value_parser = parse_up_to::<1_000_000>)]
    pub(crate) skip_rate: Option<u32>,

    /// Save the game after the last frame
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,

    /// Start from a saved game, in its scene and at its frame number
    #[arg(long, value_name = "FILE")]
    pub(crate) load: Option<PathBuf>,

    /// Start the cutscene at this beat, taking the first answer of each choice on the way. F1 shows
    /// the beat that is playing
    #[arg(long, value_name = "BEAT", conflicts_with = "load")]
    pub(crate) from: Option<String>,

    /// The file that F5 saves to and F9 loads
    #[arg(long, value_name = "FILE", default_value = "skipbeat-demo.save")]
    pub(crate) slot: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub(crate) enum Scene {
    /// A visual novel: a press cuts the typing short, and the next one advances
    Dialogue,
    /// A cutscene that Escape skips and P pauses
    Cutscene,
    /// A bullet pattern with a coroutine for every particle
    Swarm,
}

/// A key that goes down and up again on one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Press {
    pub(crate) frame: u64,
    pub(crate) key: Key,
}

impl Cli {
    /// The length of a headless frame.
    pub(crate) fn fixed_step(&self) -> Duration {
        Duration::from_secs(1) / self.fps
    }
}

fn parse_speed(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|speed: &f32| speed.is_finite() && *speed > 0.0).ok_or("expected a finite number above 0")
}

fn parse_up_to<const MAX: u32>(text: &str) -> Result<u32, String> {
    text.parse()
        .ok()
        .filter(|number| (1..=MAX).contains(number))
        .ok_or_else(|| format!("expected a whole number from 1 to {MAX}"))
}

fn parse_frame(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&frame| frame > 0).ok_or("expected a frame number; the first frame is 1")
}

fn parse_press(text: &str) -> Result<Press, &'static str> {
    let (frame, key) = text.split_once(':').unwrap_or((text, "Space"));
    Ok(Press {
        frame: parse_frame(frame.trim())?,
        key: parse_key(key.trim())
            .ok_or("unknown key; use a name such as Space, Enter, Escape, P, 1, F1 or ArrowDown")?,
    })
}

/// Takes the W3C name of a key, or that name without its `Key`, `Digit` or `Arrow`.
fn parse_key(name: &str) -> Option<Key> {
    let lowercase = name.to_ascii_lowercase();
    let capitalised = match lowercase.as_str() {
        "esc" => "Escape".to_owned(),
        "return" => "Enter".to_owned(),
        other => other.get(..1)?.to_ascii_uppercase() + &other[1..],
    };
    name.parse().ok().or_else(|| {
        ["", "Key", "Digit", "Arrow"].iter().find_map(|prefix| format!("{prefix}{capitalised}").parse().ok())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(arguments: &str) -> Result<Cli, clap::Error> {
        Cli::try_parse_from(format!("skipbeat-demo {arguments}").split_whitespace())
    }

    #[test]
    fn the_default_is_the_dialogue_in_a_window() {
        let cli = parse("").unwrap();
        assert_eq!((cli.scene, cli.headless), (Scene::Dialogue, false));
        assert_eq!((cli.speed, cli.fps, cli.count), (30.0, 60, 100_000));
    }

    #[test]
    fn a_press_is_space_unless_named() {
        let presses = parse("--press 30,90:Escape").unwrap().presses;
        let expected = [(30, Key::Space), (90, Key::Escape)];
        assert_eq!(presses, expected.map(|(frame, key)| Press { frame, key }));
    }

    #[test]
    fn keys_have_friendly_names() {
        for (name, key) in [
            ("KeyP", Key::KeyP),
            ("p", Key::KeyP),
            ("1", Key::Digit1),
            ("f1", Key::F1),
            ("ESC", Key::Escape),
            ("down", Key::ArrowDown),
        ] {
            assert_eq!(parse_key(name), Some(key), "{name}");
        }
    }

    #[test]
    fn bad_values_name_their_flag_and_what_it_takes() {
        for (flag, values, advice) in [
            ("--speed", "0 -1 NaN inf fast", "above 0"),
            ("--fps", "0 -60 NaN 2000000000", "from 1 to"),
            ("--count", "0 -1 99999999999", "from 1 to"),
            ("--frames", "0 -1 1.5", "first frame is 1"),
            ("--press", "0 -3 1,,2 Space", "first frame is 1"),
            ("--press", "1:Spacebar 1: 1:雨", "unknown key"),
        ] {
            for value in values.split(' ') {
                let message = parse(&format!("{flag} {value}")).unwrap_err().to_string();
                assert!(message.contains(flag), "{message}");
                assert!(message.contains(advice), "{message}");
            }
        }
    }
}
