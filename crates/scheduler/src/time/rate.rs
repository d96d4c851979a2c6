//! The one type that holds a pause count and a scale.

/// One frame at a greater scale could use up a clock for good.
const MAX_SCALE: f64 = 1e6;

/// A time scale that a user gave, made valid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale(Option<f64>);

impl Scale {
    /// Logs NaN, and a logger is a user's code: call it with nothing locked.
    pub(crate) fn new(scale: f32) -> Self {
        if scale.is_nan() {
            log::error!("ignored a time scale of NaN: look for 0 / 0 in the code that computed it");
            return Self(None);
        }
        Self(Some(f64::from(scale).clamp(0.0, MAX_SCALE)))
    }
}

/// How fast time passes for something: a clock, a coroutine, an owner or all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rate {
    pauses: u32,
    /// From 0 to [`MAX_SCALE`].
    scale: f64,
}

impl Default for Rate {
    fn default() -> Self {
        Self::NORMAL
    }
}

impl Rate {
    pub(crate) const NORMAL: Self = Self { pauses: 0, scale: 1.0 };
    pub(crate) const PAUSED: Self = Self { pauses: 1, scale: 1.0 };

    pub(crate) fn scaled(scale: Scale) -> Self {
        Self { pauses: 0, scale: scale.0.unwrap_or(1.0) }
    }

    pub(crate) fn is_paused(self) -> bool {
        self.pauses > 0
    }

    pub(crate) fn scale(self) -> f64 {
        self.scale
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self { pauses: self.pauses.saturating_add(other.pauses), scale: (self.scale * other.scale).min(MAX_SCALE) }
    }

    pub(crate) fn unpaused(self) -> Self {
        Self { pauses: 0, ..self }
    }

    pub(crate) fn pause(&mut self) {
        self.pauses = self.pauses.saturating_add(1);
    }

    pub(crate) fn resume(&mut self) {
        self.pauses = self.pauses.saturating_sub(1);
    }

    pub(crate) fn set_scale(&mut self, scale: Scale) {
        self.scale = scale.0.unwrap_or(self.scale);
    }

    pub(crate) fn to_words(self) -> [u64; 2] {
        [self.pauses.into(), self.scale.to_bits()]
    }

    /// Any words give a valid rate.
    pub(crate) fn from_words([pauses, scale]: [u64; 2]) -> Self {
        let scale = Some(f64::from_bits(scale)).filter(|scale| !scale.is_nan()).unwrap_or(1.0);
        Self { pauses: pauses.try_into().unwrap_or(u32::MAX), scale: scale.clamp(0.0, MAX_SCALE) }
    }
}

pub(crate) fn scale(nanos: u64, factor: f64) -> u64 {
    if factor == 1.0 { nanos } else { (nanos as f64 * factor + 0.5) as u64 }
}
