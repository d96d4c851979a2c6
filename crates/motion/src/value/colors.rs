//! Bevy's colours.

use super::traits::Interpolate;

macro_rules! colors {
    ($bevy_color:ident: $($Color:ident),+) => {$(
        /// Mixes in the colour space of the start.
        impl Interpolate for $bevy_color::$Color {
            fn interpolate(&self, to: &Self, fraction: f32) -> Self {
                $bevy_color::Mix::mix(self, to, fraction)
            }
        }
    )+};
}

#[cfg(feature = "bevy-color")]
colors!(bevy_color: Color, Hsla, Hsva, Hwba, Laba, Lcha, LinearRgba, Oklaba, Oklcha, Srgba, Xyza);
#[cfg(feature = "bevy-color-0-20")]
colors!(bevy_color_0_20: Color, Hsla, Hsva, Hwba, Laba, Lcha, LinearRgba, Oklaba, Oklcha, Srgba, Xyza);
#[cfg(feature = "bevy-color-0-20")]
colors!(bevy_color_0_20: Okhsla, Okhsva, Okhwba);
