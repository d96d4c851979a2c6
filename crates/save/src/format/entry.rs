//! One entry of a journal: a tag, a number and a value.

use super::value;

macro_rules! tags {
    ($($(#[$doc:meta])* $name:ident = $number:literal $words:literal,)+) => {
        /// The kind of an entry. The numbers are part of the format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub(crate) enum Tag {
            $($(#[$doc])* $name = $number,)+
        }

        impl Tag {
            pub(crate) fn from_byte(byte: u8) -> Option<Self> {
                match byte {
                    $($number => Some(Self::$name),)+
                    _ => None,
                }
            }

            /// For the message of a mismatch.
            pub(crate) fn words(self) -> &'static str {
                match self {
                    $(Self::$name => $words,)+
                }
            }
        }
    };
}

tags! {
    /// The entries up to the next turn follow those of all lower-numbered turns, in any track.
    Turn = 0 "a turn",
    /// The number counts the waits that the track has begun since this one.
    End = 1 "the end of a wait",
    /// Like `End`, for a wait that was never pending.
    EndAtOnce = 2 "the end of a wait",
    /// A step, a loop, a beat or a bookmark was abandoned. The number is as for `End`.
    Dropped = 3 "an abandoned step",
    /// Opens a track. The value is the loop's state.
    Round = 4 "a round",
    /// Like `Round`, in the poll that began the step or the loop.
    RoundAtOnce = 5 "a round",
    /// Like `Round`, for one that a load has restarted and that has yet to begin. Only format 1 has it.
    RoundAhead = 6 "a round",
    /// From here on, an interrupt waits for the coroutine's sections to end.
    InterruptKept = 7 "a kept interrupt",
    /// A `skippable` has made another trigger. The number is as for `End`.
    Armed = 8 "a skip's next trigger",

    Loan = 16 "a loan",
    Reading = 17 "a reading",
    Start = 18 "a start",
    /// This and the next four last as long as a variable. The number orders them among all coroutines.
    Cleanup = 19 "a cleanup",
    TimeGuard = 20 "a time guard",
    Interval = 21 "an interval",
    Clock = 22 "a clock",
    Receiver = 23 "a subscription",
    /// A component's coroutine, made outside a loan. The value is its handle.
    Component = 24 "a new component",

    /// This and all after it begin a wait.
    Step = 32 "a step",
    Rounds = 33 "a loop of rounds",
    Unsaved = 34 "unsaved code",
    NextFrame = 35 "`next_frame`",
    Frames = 36 "`frames`",
    FixedUpdate = 37 "`fixed_update`",
    EndOfFrame = 38 "`end_of_frame`",
    Seconds = 39 "`seconds`",
    RealSeconds = 40 "`real_seconds`",
    Tick = 41 "a tick",
    Condition = 42 "a condition",
    Handle = 43 "a wait for a coroutine",
    Signal = 44 "a wait for a signal",
    OnClock = 45 "`on_clock`",
    EmptyJoin = 46 "an empty join",
    Press = 47 "a wait for a press",
    Prompt = 48 "a prompt",
    Tween = 49 "a tween",
    Typewriter = 50 "a typewriter",
    /// It is numbered as a wait is, and has no end.
    Skippable = 51 "`skippable`",
    Beat = 52 "a beat",
    /// Where a patched load left the code to go on. It ends when the coroutine is next resumed.
    Bookmark = 53 "the place where a patched game went on",
}

impl Tag {
    /// Whether code that was already running wrote it, so that a replay cannot leave it for a later poll.
    pub(crate) fn is_immediate(self) -> bool {
        self as u8 >= Self::Loan as u8
    }

    pub(crate) fn begins_a_wait(self) -> bool {
        self as u8 >= Self::Step as u8
    }

    /// Whether its number is the label of the branch that wrote it. In format 1 that is always 0.
    pub(crate) fn has_label(self) -> bool {
        self.is_immediate()
            && !(Self::Cleanup as u8..=Self::Receiver as u8).contains(&(self as u8))
            && self != Self::Bookmark
    }

    /// Whether it closes the wait that its number refers to.
    pub(crate) fn closes_a_wait(self) -> bool {
        matches!(self, Self::End | Self::EndAtOnce | Self::Dropped)
    }
}

/// Appends an entry whose value is what `write_value` appends. Gives the result of that, and the value's length.
#[inline]
pub(crate) fn write<R>(
    out: &mut Vec<u8>,
    tag: Tag,
    number: u64,
    write_value: impl FnOnce(&mut Vec<u8>) -> R,
) -> (R, usize) {
    #[inline(never)]
    fn write_long_head(out: &mut Vec<u8>, tag: Tag, number: u64) {
        value::put(&(tag as u8, number, 0u8), out);
    }
    match number {
        0..0x80 => out.extend_from_slice(&[tag as u8, number as u8, 0]),
        _ => write_long_head(out, tag, number),
    }
    let start = out.len();
    let (result, length) = (write_value(out), out.len() - start);
    if length != 0 {
        value::close(out, start);
    }
    (result, length)
}

/// Takes the first entry from `bytes`.
pub(crate) fn take<'a>(bytes: &mut &'a [u8]) -> Option<(Tag, u64, &'a [u8])> {
    let (tag, number, value) = value::take(bytes)?;
    Some((Tag::from_byte(tag)?, number, value))
}
