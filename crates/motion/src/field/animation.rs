//! Moves a field along a route.

use super::access::Field;
use crate::route::pace::Pace;
use crate::route::pace::sealed::Length;
use crate::route::{self, traits::Route};
use crate::tween::{self, Mover, Tween};
use crate::value::Interpolate;
use skipbeat::{Co, Error, Seconds};
use std::fmt;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};

/// Tweens `field` from the value that it has when the tween begins, straight to `to`.
///
/// Its mark is empty, so for a tween that is to be saved, use [`animate_along`].
#[inline]
#[track_caller]
#[allow(clippy::type_complexity)]
pub fn animate<C: 'static, F: Field<C, Value: Interpolate>>(
    co: Co<C>,
    field: F,
    to: F::Value,
    length: Seconds,
) -> Tween<C, f32, impl FnMut(&mut C, f32) -> Result<(), Error>> {
    let mut track = Track::new(field, route::to(to));
    Tween::new(co, 0.0, 1.0, length, move |context: &mut C, fraction| match track.write(context, fraction) {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(ended) => Err(ended.err().unwrap_or_else(tween::give_way)),
    })
}

/// Tweens `field` from the value that it has when the tween begins, along `route`.
#[inline]
#[track_caller]
pub fn animate_along<C: 'static, F: Field<C>, R: Route<F::Value>>(
    co: Co<C>,
    field: F,
    route: R,
    pace: impl Pace<F::Value, R>,
) -> Tween<C, f32, Animation<F, F::Value, R>> {
    let length = pace.into_length();
    let known = if let Length::Fixed(length) = length { length } else { Seconds::default() };
    Tween::new(co, 0.0, 1.0, known, Animation { track: Track::new(field, route), length })
}

/// The [`Mover`] of [`animate_along`].
pub struct Animation<F, T, R> {
    track: Track<F, T, R>,
    length: Length<T, R>,
}

/// What a saved game keeps of an [`Animation`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AnimationMark<T> {
    from: Option<T>,
    /// It has been taken over, and has not been resumed since.
    is_taken: bool,
}

/// As [`Track::seen`]: taken over before a save. The claims themselves name addresses, so they are not saved.
const TAKEN: u64 = u64::MAX;

struct Track<F, T, R> {
    field: F,
    route: R,
    /// The field's value before the first write.
    from: Option<T>,
    /// The count of claims at the last write.
    seen: u64,
}

impl<F, T: Clone, R: Route<T>> Track<F, T, R> {
    #[inline]
    fn new(field: F, route: R) -> Self {
        Self { field, route, from: None, seen: 0 }
    }

    /// Breaks with `Ok` if the field has been taken over.
    #[inline]
    fn write<C>(&mut self, context: &mut C, fraction: f32) -> ControlFlow<Result<(), Error>>
    where
        F: Field<C, Value = T>,
    {
        if self.seen != F::claims(context).count() {
            if self.is_taken(context) {
                return ControlFlow::Break(Ok(()));
            }
            self.seen = F::claims(context).count();
        }
        match self.field.get(context) {
            Ok(value) => *value = self.route.at(self.from.get_or_insert_with(|| value.clone()), fraction),
            Err(error) => return ControlFlow::Break(Err(error)),
        }
        ControlFlow::Continue(())
    }

    /// The field may be out of reach between frames, such as an item of a `Vec` that has been cleared. So a save calls
    /// the field's closure only if something has been taken over since the last write, and leaves a panic in it to the
    /// tween's next frame, where it ends that coroutine alone.
    fn is_taken_at_a_save<C>(&self, context: &mut C) -> bool
    where
        F: Field<C, Value = T>,
    {
        self.seen != F::claims(context).count()
            && panic::catch_unwind(AssertUnwindSafe(|| self.is_taken(context))).unwrap_or(false)
    }

    #[cold]
    fn is_taken<C>(&self, context: &mut C) -> bool
    where
        F: Field<C, Value = T>,
    {
        let is_claimed = |context: &mut C| {
            self.field.place(context).is_ok_and(|place| F::claims(context).is_taken(place, self.seen))
        };
        self.seen == TAKEN || self.from.is_some() && is_claimed(context)
    }
}

impl<C: 'static, T: Clone, F: Field<C, Value = T>, R: Route<T>> Mover<C, f32> for Animation<F, T, R> {
    type Output = Result<(), Error>;
    type Mark = AnimationMark<T>;

    fn mark(&self, context: &mut C) -> Self::Mark {
        AnimationMark { from: self.track.from.clone(), is_taken: self.track.is_taken_at_a_save(context) }
    }

    fn restore(&mut self, AnimationMark { from, is_taken }: Self::Mark, context: &mut C) -> Option<Seconds> {
        self.track.seen = if is_taken { TAKEN } else { F::claims(context).count() };
        let length = self.fix_length(from.as_ref());
        self.track.from = from;
        length
    }

    #[inline]
    fn write(&mut self, context: &mut C, fraction: f32) -> ControlFlow<Self::Output> {
        self.track.write(context, fraction)
    }

    #[inline]
    fn measure(&mut self, co: Co<C>) -> Option<Seconds> {
        let Length::BySpeed { .. } = self.length else { return None };
        // If the field is not there, the first write says so.
        let from = co.with(|context| self.track.field.get(context).cloned());
        self.fix_length(from.ok().as_ref())
    }
}

impl<F, T, R> Animation<F, T, R> {
    fn fix_length(&mut self, from: Option<&T>) -> Option<Seconds> {
        let Length::BySpeed { .. } = self.length else { return None };
        let length = from.map_or(Seconds::default(), |from| self.length.of(&self.track.route, from));
        self.length = Length::Fixed(length);
        Some(length)
    }
}

impl<F, T: fmt::Debug, R> fmt::Debug for Animation<F, T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animation").field("from", &self.track.from).finish_non_exhaustive()
    }
}
