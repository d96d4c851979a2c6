//! Random programs.
//!
//! Each case draws its own weights, and leaves many kinds of statement out. The rest then meet each other far more
//! often than in an even mix.

mod actions;
mod beats;
mod bodies;
mod dice;
mod frames;

pub(crate) use beats::with_beats;
pub(crate) use dice::{Generator, Mix};
