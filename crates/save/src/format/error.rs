//! Why a save could not be made, read or loaded.

use std::fmt;

/// Why a save could not be made, read or loaded. The scheduler and the world are as they were.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// The bytes do not begin as a save does.
    NotASave,
    /// The bytes end before the save does.
    Cut,
    /// The checksum is wrong, or the contents make no sense.
    Damaged,
    /// The save has this format version, which is later than this release reads.
    Newer(u32),
    /// It is past the limit of 256 MiB or of a million coroutines.
    TooLarge,
    /// No body or handler is registered under this name, or for this function.
    Unregistered(String),
    /// A body no longer does what its journal says.
    Mismatch(Mismatch),
    /// The entity with this id had a saved coroutine, and is not in the world.
    NoSuchEntity(u64),
    /// A queued signal or a tweened value cannot be written. This is the file and line of the coroutine's last wait.
    Unwritable(String),
    /// The call came between the passes of a frame.
    MidFrame,
    /// In a whole game, a component or a resource cannot be written, or cannot be read by its type.
    BadValue {
        /// The name under which it is registered.
        name: String,
        /// Which value it is, and the cause.
        message: String,
    },
}

/// How a body differs from its journal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The name under which the body is registered.
    pub body: String,
    /// The file and line at which they part; for another version or other arguments, that of the registration.
    pub at: String,
    /// What the body did, and what the journal has.
    pub message: String,
    /// The beats of the save that it was in, outermost first.
    pub beats: Vec<String>,
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotASave => f.write_str("this is not a skipbeat save"),
            Self::Cut => f.write_str("the save is cut short"),
            Self::Damaged => f.write_str("the save is damaged"),
            Self::Newer(version) => write!(f, "the save has format version {version}, which needs a newer game"),
            Self::TooLarge => f.write_str("the save is too large: the limits are 256 MiB and a million coroutines"),
            Self::Unregistered(name) => write!(f, "`{name}` is not registered: register it before you save or load"),
            Self::Mismatch(mismatch) => mismatch.fmt(f),
            Self::NoSuchEntity(id) => write!(
                f,
                "the entity whose `to_bits()` was {id} ({id:#x}) had a saved coroutine, and is not in the world: store \
                 it with the save and restore it before you load. If you give `load` a map, put it in that too"
            ),
            Self::Unwritable(at) => {
                write!(
                    f,
                    "the coroutine that waits at {at} has a queued signal or a tweened value that cannot be \
                 written: it must be `Data`, and nest at most 256 levels"
                )
            }
            Self::MidFrame => f.write_str("a frame is under way: save and load between frames"),
            Self::BadValue { message, .. } => f.write_str(message),
        }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the body `{}` does not match the save, ", self.body)?;
        if !self.beats.is_empty() {
            write!(f, "in the beat `{}`, ", self.beats.join("` > `"))?;
        }
        write!(f, "at {}: {}", self.at, self.message)
    }
}

impl std::error::Error for SaveError {}
