//! The items that make up a save's payload. Their order, and that of their fields, is part of the format.

use super::line::Line;
use super::value;
use serde::{Deserialize, Serialize, Serializer};

/// Bytes that are written in one piece.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Bytes<'a>(pub(crate) &'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Item<'a> {
    /// The first item.
    Scheduler {
        frame: u64,
        last_id: u64,
        last_serial: u64,
        tape: Bytes<'a>,
    },
    /// Later items refer to it by its place among the bodies.
    Body {
        name: &'a str,
        version: u32,
    },
    /// In start order. It is described by the items that follow it, up to the next coroutine.
    Coroutine {
        id: u64,
        body: u32,
        arguments: Bytes<'a>,
    },
    /// One that has ended, and to which a handle remains. `value` is its result, or its error's text.
    Ended {
        id: u64,
        body: Option<u32>,
        status: u8,
        value: Bytes<'a>,
    },
    /// A handle inside the arguments or the result, which refer to it by its place among these.
    Handle {
        id: u64,
    },
    /// What the scheduler knows of it. A component that no runner has found yet has none.
    Started {
        name: Option<&'a str>,
        unpausable: bool,
        owner: Option<u64>,
        tape: Bytes<'a>,
    },
    /// Part of its journal. `parent` is an earlier track, and the wait in it that is this step or loop.
    Track {
        parent: Option<(u32, u32)>,
        entries: Bytes<'a>,
    },
    /// A guard, interval, clock or receiver that the last track made, and that is still in scope.
    Held {
        serial: u64,
        cleanup: Option<Line<'a>>,
        tape: Bytes<'a>,
    },
    /// The state of its pending waits and combinators.
    Waits {
        tape: Bytes<'a>,
    },
    LeftOut {
        kind: u8,
        name: Option<&'a str>,
        owner: Option<&'a str>,
        at: Line<'a>,
    },
    /// What an ECS adapter keeps.
    Adapter {
        bytes: Bytes<'a>,
    },
    /// What has been asked of the last coroutine, if no runner has found it yet.
    Asked {
        tape: Bytes<'a>,
    },
    /// What tells the last coroutine from another that has had its id. This and the rest are new in format 2.
    Identity {
        stamp: u32,
        first_frame: Option<u64>,
    },
    /// The state of the waits that are pending in the last track, which is a beat's.
    BeatWaits {
        tape: Bytes<'a>,
    },
    /// The finished beats that the last track's code has not come to since it was patched.
    Remembered {
        beats: Bytes<'a>,
    },
    /// A running coroutine that the last track's code has started.
    Child {
        id: u64,
    },
    /// The entity that the last held thing despawns.
    Scoped {
        entity: u64,
    },
    /// The last coroutine has yet to show a text that a patch has changed.
    ChangedText,
    /// A line at which coroutines were started. Later items refer to it by its place among these.
    Line {
        at: Line<'a>,
    },
    /// Where the last coroutine was started.
    StartedAt {
        line: u32,
    },
    /// A plain coroutine that was running, and whose `unsaved` starter had ended. A load does not start it again.
    PlainChild {
        starter: u64,
        serial: u64,
        frame: u64,
    },
}

impl Item<'_> {
    #[inline]
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        value::put(self, out);
    }
}

/// The items of `payload`. One that cannot be read is `None`, and the last.
pub(crate) fn read(mut payload: &[u8]) -> impl Iterator<Item = Option<Item<'_>>> {
    std::iter::from_fn(move || {
        if payload.is_empty() {
            return None;
        }
        let item = value::take(&mut payload);
        if item.is_none() {
            payload = &[];
        }
        Some(item)
    })
}
