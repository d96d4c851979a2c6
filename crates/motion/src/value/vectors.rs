//! The vectors and quaternions of each version of glam.

use super::traits::{Interpolate, Spatial};

macro_rules! versions {
    ($($(#[$feature:meta])* $glam:ident),+) => {$(
        $(#[$feature])*
        const _: () = {
            use $glam::{DQuat, DVec2, DVec3, DVec4, IVec2, IVec3, Quat, UVec2, UVec3, Vec2, Vec3, Vec3A, Vec4};

            linear!(f32: Vec2, Vec3, Vec3A, Vec4);
            linear!(f64: DVec2, DVec3, DVec4);
            rounded!(IVec2, IVec3, UVec2, UVec3);
            spatial!(Vec2, Vec3, Vec3A, Vec4, DVec2, DVec3, DVec4, IVec2, IVec3, UVec2, UVec3);
            rotations!(Quat, DQuat);
        };
    )+};
}

macro_rules! linear {
    ($Float:ty: $($Vector:ty),+) => {$(
        impl Interpolate for $Vector {
            #[inline]
            fn interpolate(&self, to: &Self, fraction: f32) -> Self {
                *self + (*to - *self) * <$Float>::from(fraction)
            }
        }
    )+};
}

macro_rules! rounded {
    ($($Vector:ty),+) => {$(
        impl Interpolate for $Vector {
            #[inline]
            fn interpolate(&self, to: &Self, fraction: f32) -> Self {
                self.to_array().interpolate(&to.to_array(), fraction).into()
            }
        }
    )+};
}

macro_rules! spatial {
    ($($Vector:ty),+) => {$(
        impl Spatial for $Vector {
            #[inline]
            fn distance_to(&self, to: &Self) -> f32 {
                self.to_array().distance_to(&to.to_array())
            }

            #[inline]
            fn offset_by(&self, offset: &Self, share: impl Fn(usize) -> f32) -> Self {
                self.to_array().offset_by(&offset.to_array(), share).into()
            }
        }
    )+};
}

macro_rules! rotations {
    ($($Rotation:ty),+) => {$(
        /// Turns the short way round, at a steady speed.
        impl Interpolate for $Rotation {
            #[inline]
            fn interpolate(&self, to: &Self, fraction: f32) -> Self {
                self.slerp(*to, fraction.into())
            }
        }

        /// An offset turns about the rotation's own axes.
        impl Spatial for $Rotation {
            #[inline]
            fn distance_to(&self, to: &Self) -> f32 {
                // `angle_between` takes an arc cosine, which loses small angles.
                let turn = self.conjugate() * *to;
                2.0 * turn.xyz().length().atan2(turn.w.abs()) as f32
            }

            #[inline]
            fn offset_by(&self, offset: &Self, share: impl Fn(usize) -> f32) -> Self {
                let turn = offset.to_scaled_axis().to_array();
                *self * Self::from_scaled_axis([0.0; 3].offset_by(&turn, share).into())
            }
        }
    )+};
}

versions!(
    glam,
    #[cfg(feature = "glam-0-27")]
    glam_0_27,
    #[cfg(feature = "glam-0-32")]
    glam_0_32,
    #[cfg(feature = "glam-0-33")]
    glam_0_33
);
