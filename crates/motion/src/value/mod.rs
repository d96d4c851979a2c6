//! Values that a tween can move.

#[cfg(any(feature = "bevy-color", feature = "bevy-color-0-20"))]
mod colors;
#[cfg(any(feature = "bevy-ui", feature = "bevy-ui-0-20"))]
mod lengths;
mod numbers;
mod traits;
#[cfg(any(feature = "bevy-transform", feature = "bevy-transform-0-20"))]
mod transforms;
mod vectors;

pub use traits::{Interpolate, Spatial};
