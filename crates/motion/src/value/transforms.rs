//! Bevy's `Transform`.

use super::traits::Interpolate;

macro_rules! transform {
    ($bevy_transform:ident) => {
        /// Moves, turns and scales at once.
        impl Interpolate for $bevy_transform::components::Transform {
            #[inline]
            fn interpolate(&self, to: &Self, fraction: f32) -> Self {
                Self {
                    translation: self.translation.interpolate(&to.translation, fraction),
                    rotation: self.rotation.interpolate(&to.rotation, fraction),
                    scale: self.scale.interpolate(&to.scale, fraction),
                }
            }
        }
    };
}

#[cfg(feature = "bevy-transform")]
transform!(bevy_transform);
#[cfg(feature = "bevy-transform-0-20")]
transform!(bevy_transform_0_20);
