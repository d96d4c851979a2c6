//! Lengths of time, in nanoseconds.

use std::time::Duration;

/// A deadline or length that is never reached.
pub(crate) const NEVER: u64 = u64::MAX;

/// A wait may end when this fraction of it remains, which absorbs the rounding in `0.1f32` or `1 s / 60`.
pub(crate) const TOLERANCE: u64 = 1_000_000;

/// A length of time, made from seconds as a float or a whole number, or from a [`Duration`].
///
/// Negative is zero. Infinite, or anything past 584 years, is never.
///
/// # Panics
/// Converting NaN panics. Inside a coroutine, that ends and reports the coroutine alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seconds(pub(crate) u64);

impl From<f64> for Seconds {
    #[inline]
    #[track_caller]
    fn from(seconds: f64) -> Self {
        assert!(!seconds.is_nan(), "a length of time is NaN: look for 0 / 0 in the code that computed it");
        // The cast saturates at both ends.
        Self((seconds * 1e9 + 0.5) as u64)
    }
}

impl From<f32> for Seconds {
    #[inline]
    #[track_caller]
    fn from(seconds: f32) -> Self {
        Self::from(f64::from(seconds))
    }
}

impl From<u32> for Seconds {
    fn from(seconds: u32) -> Self {
        Self(u64::from(seconds) * 1_000_000_000)
    }
}

impl From<i32> for Seconds {
    fn from(seconds: i32) -> Self {
        Self::from(seconds.max(0).unsigned_abs())
    }
}

impl From<Duration> for Seconds {
    fn from(duration: Duration) -> Self {
        Self(nanos(duration))
    }
}

impl From<Seconds> for Duration {
    fn from(seconds: Seconds) -> Self {
        duration(seconds.0)
    }
}

pub(crate) fn nanos(duration: Duration) -> u64 {
    u64::try_from(duration.as_nanos()).unwrap_or(NEVER)
}

pub(crate) fn duration(nanos: u64) -> Duration {
    match nanos {
        NEVER => Duration::MAX,
        _ => Duration::from_nanos(nanos),
    }
}

/// When a timed wait is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct End {
    /// It may end from here on, a millionth of its length early.
    pub(crate) deadline: u64,
    /// What the inspector counts down to.
    pub(crate) exact: u64,
}

impl End {
    pub(crate) fn new(exact: u64, tolerance: u64) -> Self {
        Self { deadline: if exact == NEVER { NEVER } else { exact.saturating_sub(tolerance) }, exact }
    }
}
