//! The components that pause, slow and stop an entity's coroutines.

/// A marker that freezes its entity's coroutines, from the next update pass on: frames, conditions, timers and input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Paused;

/// How fast game time passes for its entity's coroutines, from the next update pass on. It multiplies with other
/// scales. Negative is 0; NaN is logged and ignored.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct TimeScale(pub f32);

impl Default for TimeScale {
    fn default() -> Self {
        Self(1.0)
    }
}

/// A marker that deactivates its entity: the next update pass stops its coroutines.
///
/// Removing it does not bring them back. Coroutines that have not yet run wait until it is removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Inactive;

/// What an entity's [`Paused`] and [`TimeScale`] say. The default is that of an entity with neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    paused: bool,
    /// As bytes, so that NaN equals itself and is logged once, and so that there is no padding.
    scale: [u8; 4],
}

impl Timing {
    /// From whether the entity is paused, and its scale if it has one.
    #[inline]
    pub fn new(paused: bool, scale: Option<f32>) -> Self {
        Self { paused, scale: scale.unwrap_or(1.0).to_le_bytes() }
    }

    /// Whether the entity is paused.
    pub fn is_paused(self) -> bool {
        self.paused
    }

    /// The entity's scale.
    pub fn scale(self) -> f32 {
        f32::from_le_bytes(self.scale)
    }

    /// The timing as one number, which is never `u64::MAX`.
    #[inline]
    pub(crate) fn bits(self) -> u64 {
        u64::from(self.paused) << 32 | u64::from(u32::from_le_bytes(self.scale))
    }

    pub(super) fn change_to(&mut self, new: Self, owner: &skipbeat::OwnerRef) {
        match (self.paused, new.paused) {
            (false, true) => owner.pause(),
            (true, false) => owner.resume(),
            _ => {}
        }
        if self.scale != new.scale {
            owner.set_time_scale(new.scale());
        }
        *self = new;
    }
}

impl Default for Timing {
    #[inline]
    fn default() -> Self {
        Self::new(false, None)
    }
}
