//! The lengths of Bevy's UI.

use super::traits::Interpolate;

macro_rules! lengths {
    ($bevy_ui:ident: $($Unit:ident),+) => {
        /// Zero takes the other end's unit. Otherwise only the layout could compare two units, or measure `Auto`, so
        /// such a tween stays at its start and jumps as it ends.
        impl Interpolate for $bevy_ui::Val {
            fn interpolate(&self, to: &Self, fraction: f32) -> Self {
                // In Bevy, zero is equal to zero in any unit.
                match (*self, *to) {
                    $(
                        (Self::$Unit(from), Self::$Unit(to)) => Self::$Unit(from.interpolate(&to, fraction)),
                    )+
                    $(
                        (from, Self::$Unit(to)) if from == Self::ZERO => Self::$Unit(to * fraction),
                        (Self::$Unit(from), to) if to == Self::ZERO => Self::$Unit(from * (1.0 - fraction)),
                    )+
                    (from, to) => if fraction < 1.0 { from } else { to },
                }
            }
        }

        each_side!($bevy_ui::Val2: x, y);
        each_side!($bevy_ui::UiRect: left, right, top, bottom);
    };
}

macro_rules! each_side {
    ($Lengths:ty: $($side:ident),+) => {
        impl Interpolate for $Lengths {
            fn interpolate(&self, to: &Self, fraction: f32) -> Self {
                Self { $($side: self.$side.interpolate(&to.$side, fraction)),+ }
            }
        }
    };
}

#[cfg(feature = "bevy-ui")]
lengths!(bevy_ui: Px, Percent, Vw, Vh, VMin, VMax);
#[cfg(feature = "bevy-ui-0-20")]
lengths!(bevy_ui_0_20: Px, Percent, Vw, Vh, VMin, VMax, Em, Rem);
