//! Reveals text over time.

mod cues;
mod line;
mod mark;
mod piece;
mod plain;
mod punctuation;
mod typewriter;

pub use mark::TypewriterMark;
pub use piece::{Piece, Typed};
pub(crate) use plain::typewrite;
pub use typewriter::Typewriter;
