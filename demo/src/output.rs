//! Everything the demo prints. No control code from a script or an argument reaches the terminal.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::mem;

use serde_json::{Value, json};

use crate::script::Line;
use crate::stage::SwarmHud;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// The lines as they are spoken, and the swarm's figures.
    Dialogue,
    /// Every event, as a line of JSON.
    Trace,
    Silent,
}

#[derive(Clone, Debug)]
pub(crate) enum Event<'a> {
    /// A line starts.
    Line(Line<'a>),
    /// All of the line is visible.
    Shown(ShownBy),
    /// The cutscene has reached its choice.
    Choice {
        state: Value,
    },
    /// How the swarm is doing. The trace leaves it out, since it differs from run to run.
    Figures(SwarmHud),
    Save,
    /// The game is back at the end of the frame `to`.
    Load {
        to: u64,
    },
    Rollback {
        to: u64,
    },
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShownBy {
    Time,
    Press,
}

/// Prints events as they happen. It keeps its first error for `finish`, so scenes need not check.
#[derive(Debug)]
pub(crate) struct Output<W = io::Stdout> {
    format: Format,
    writer: W,
    frame: u64,
    has_new_line: bool,
    /// What has been printed since [`hold`](Self::hold), and not written.
    held: Option<Vec<String>>,
    error: Option<io::Error>,
}

impl<W: Write> Output<W> {
    pub(crate) fn new(format: Format, writer: W) -> Self {
        Self { format, writer, frame: 0, has_new_line: false, held: None, error: None }
    }

    /// Dates the events that follow. A coroutine's own count leaves out pauses and includes a skip's virtual frames.
    pub(crate) fn begin_frame(&mut self, frame: u64) {
        self.frame = frame;
    }

    pub(crate) fn print(&mut self, event: Event<'_>) {
        self.has_new_line |= matches!(event, Event::Line(_) | Event::Choice { .. });
        let text = match self.format {
            _ if self.is_closed() => None,
            Format::Trace => trace_line(self.frame, event),
            Format::Dialogue => plain_line(self.frame, event),
            Format::Silent => None,
        };
        let Some(text) = text.as_deref().map(escape_controls) else { return };
        match &mut self.held {
            Some(held) => held.push(text),
            None => self.write(&text),
        }
    }

    fn write(&mut self, text: &str) {
        self.error = writeln!(self.writer, "{text}").and_then(|()| self.writer.flush()).err();
    }

    /// Keeps what is printed from now on until [`release`](Self::release), and forgets what it kept before.
    pub(crate) fn hold(&mut self) {
        (self.held, self.has_new_line) = (Some(Vec::new()), false);
    }

    pub(crate) fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    pub(crate) fn release(&mut self) {
        self.held.take().into_iter().flatten().for_each(|text| self.write(&text));
    }

    /// Whether a line or a choice has begun since the last call.
    pub(crate) fn take_new_line(&mut self) -> bool {
        mem::take(&mut self.has_new_line)
    }

    /// Whether nothing more can be printed, so that the demo should end.
    pub(crate) fn is_closed(&self) -> bool {
        self.error.is_some()
    }

    /// Reports a failure to print. A reader that has left, as `head` does, is not one.
    pub(crate) fn finish(&mut self) -> io::Result<()> {
        match self.error.take() {
            Some(error) if error.kind() != ErrorKind::BrokenPipe => Err(error),
            _ => Ok(()),
        }
    }
}

/// Prints one line on standard error. Unlike `eprintln!`, it survives a closed pipe.
pub(crate) fn report(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escape_controls(&message.to_string()));
}

/// Sends the library's warnings and errors, such as a coroutine that failed, to [`report`].
pub(crate) fn report_logs() {
    struct Logger;

    impl log::Log for Logger {
        // The graphics stack logs every driver that it tries in vain.
        fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
            metadata.target().starts_with("skipbeat")
        }

        fn log(&self, record: &log::Record<'_>) {
            if self.enabled(record.metadata()) {
                let level = if record.level() == log::Level::Error { "error" } else { "warning" };
                report(format_args!("{level}: {}", record.args()));
            }
        }

        fn flush(&self) {}
    }

    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}

fn plain_line(frame: u64, event: Event<'_>) -> Option<String> {
    let line = match event {
        Event::Line(Line { speaker: Some(speaker), text }) => format!("{speaker}: {text}"),
        Event::Line(Line { speaker: None, text }) => text.to_owned(),
        Event::Figures(SwarmHud { live, stepping, .. }) => {
            format!("frame {frame}: {live} live, stepping {:.2} ms a frame", stepping.as_secs_f64() * 1000.0)
        }
        _ => return None,
    };
    Some(line.replace('\t', " "))
}

fn trace_line(frame: u64, event: Event<'_>) -> Option<String> {
    let object = match event {
        Event::Line(Line { speaker, text }) => {
            json!({ "frame": frame, "event": "line", "speaker": speaker, "text": text })
        }
        Event::Shown(ShownBy::Time) => json!({ "frame": frame, "event": "shown", "by": "time" }),
        Event::Shown(ShownBy::Press) => json!({ "frame": frame, "event": "shown", "by": "press" }),
        Event::Choice { state } => json!({ "frame": frame, "event": "choice", "state": state }),
        Event::Save => json!({ "frame": frame, "event": "save" }),
        Event::Load { to } => json!({ "frame": frame, "event": "load", "to": to }),
        Event::Rollback { to } => json!({ "frame": frame, "event": "rollback", "to": to }),
        Event::End => json!({ "frame": frame, "event": "end" }),
        Event::Figures(_) => return None,
    };
    Some(object.to_string())
}

/// Uses JSON's notation, so that it also catches what JSON lets through: DEL, the C1 codes, and the
/// separators at which some readers split lines.
fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    const AWKWARD: &str = "\"a\\b\" \0\x07\x1b[2J\x7f\u{9b}\u{2028}\t雨";

    fn printed(format: Format, speaker: Option<&str>, text: &str) -> String {
        let mut output = Output::new(format, Vec::new());
        for (frame, event) in (1..).zip([Event::Line(Line { speaker, text }), Event::Shown(ShownBy::Press), Event::End])
        {
            output.begin_frame(frame);
            output.print(event);
        }
        String::from_utf8(output.writer).unwrap()
    }

    struct Failing(ErrorKind);

    impl Write for Failing {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(self.0.into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn the_trace_has_a_line_for_each_event() {
        let expected = r#"{"frame":1,"event":"line","speaker":null,"text":"Rain."}
{"frame":2,"event":"shown","by":"press"}
{"frame":3,"event":"end"}
"#;
        assert_eq!(printed(Format::Trace, None, "Rain."), expected);
    }

    #[test]
    fn the_dialogue_has_only_the_lines() {
        assert_eq!(printed(Format::Dialogue, Some("Mira"), "Hi"), "Mira: Hi\n");
        assert_eq!(printed(Format::Dialogue, None, "Rain."), "Rain.\n");
        assert_eq!(printed(Format::Silent, None, "Rain."), "");
    }

    #[test]
    fn text_stays_text_in_the_trace() {
        let trace = printed(Format::Trace, Some(AWKWARD), AWKWARD);
        let line: Value = serde_json::from_str(trace.lines().next().unwrap()).unwrap();
        assert_eq!(line["speaker"], AWKWARD);
        assert_eq!(line["text"], AWKWARD);
    }

    #[test]
    fn no_control_code_is_printed() {
        for format in [Format::Dialogue, Format::Trace] {
            let text = printed(format, Some(AWKWARD), AWKWARD);
            assert!(!text.replace('\n', "").contains(char::is_control));
        }
    }

    #[test]
    fn a_closed_pipe_is_quiet_but_a_full_disk_is_not() {
        for (kind, quiet) in [(ErrorKind::BrokenPipe, true), (ErrorKind::StorageFull, false)] {
            let mut output = Output::new(Format::Trace, Failing(kind));
            output.print(Event::End);
            assert!(output.is_closed());
            assert_eq!(output.finish().is_ok(), quiet);
        }
    }
}
