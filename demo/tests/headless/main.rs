//! Runs the binary with no display. Frames are fixed, so every figure here is exact.

mod beats;
mod cutscene;
mod dialogue;
mod failures;
mod pauses;
mod pictures;
mod rollback;
mod saving;
mod scripts;
mod skipping;
mod swarm;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, process};

use serde_json::Value;

/// Of 30, 5 and 15 graphemes: 60, 10 and 30 frames of typing.
const THREE_LINES: &str =
    "# A comment.\nAda: The kettle is on at 9:15, Ben.\n\nRain.\n阿明：我們等雨停了再走，好不好呢，嗯\n";

/// A file that no other test uses, removed when dropped.
struct Scratch(PathBuf);

impl Scratch {
    fn new(contents: impl AsRef<[u8]>) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("scratch-{}-{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::write(&path, contents).unwrap();
        Self(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

fn demo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skipbeat-demo"));
    command.args(arguments.split_whitespace()).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

fn run_script(script: impl AsRef<[u8]>, arguments: &str) -> Output {
    demo(arguments).arg("--script").arg(&Scratch::new(script).0).output().unwrap()
}

/// What a run printed, which must have gone well and warned of nothing.
#[track_caller]
fn printed(output: Output) -> String {
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success(), "{}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

/// The message of a run, which must have failed without printing or panicking.
#[track_caller]
fn complaint(output: Output) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{}: {message}", output.status);
    assert!(output.stdout.is_empty());
    assert_eq!(message.matches("error:").count(), 1, "{message}");
    message
}

#[derive(Debug, PartialEq)]
struct Trace(Vec<Value>);

impl Trace {
    #[track_caller]
    fn of(arguments: &str) -> Self {
        Self::parse(demo(&format!("--headless --trace {arguments}")).output().unwrap())
    }

    #[track_caller]
    fn of_script(script: impl AsRef<[u8]>, arguments: &str) -> Self {
        Self::parse(run_script(script, &format!("--headless --trace {arguments}")))
    }

    #[track_caller]
    fn parse(output: Output) -> Self {
        Self(printed(output).lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    }

    fn events(&self, kind: &str) -> Vec<&Value> {
        self.0.iter().filter(|event| event["event"] == kind).collect()
    }

    fn frames(&self, kind: &str) -> Vec<u64> {
        self.events(kind).iter().map(|event| event["frame"].as_u64().unwrap()).collect()
    }

    fn texts(&self) -> Vec<&str> {
        self.events("line").iter().map(|event| event["text"].as_str().unwrap()).collect()
    }

    /// Such as `line 25, time 85, end 86`. A `shown` event goes by its cause.
    fn outline(&self) -> String {
        let name = |event: &Value| event.get("by").unwrap_or(&event["event"]).as_str().unwrap().to_owned();
        self.0.iter().map(|event| format!("{} {}", name(event), event["frame"])).collect::<Vec<_>>().join(", ")
    }
}
