//! Tweens and typewriters.

use super::base::SavedCo;
use crate::format::entry::Tag;
use crate::format::value::Data;
use crate::journal::current::Purpose;
use crate::journal::tape::TapeBuffer;
use crate::run::codec::{AsText, Codec};
use crate::run::leaf::{Leaf, Resume};
use skipbeat::adapter::saving;
use skipbeat::{Error, Seconds};
use skipbeat_motion::adapter::{Animation, Eased, ErrorType, Field, Mover, OfContext, Resumable, animate_along};
use skipbeat_motion::{Claims, Interpolate, Motion, Pace, Piece, Route, Tween, Typed, Typewriter, Written};
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};

/// # Motion
impl<C: 'static> SavedCo<C> {
    /// As [`Motion::tween`].
    #[track_caller]
    pub fn tween<T, W, R>(self, from: T, to: T, length: impl Into<Seconds>, write: W) -> SavedMotion<C, Tween<C, T, W>>
    where
        T: Interpolate,
        W: Fn(&mut C, T) -> R,
        R: Written<Failure: ErrorType>, // If the closure uses `?`, end it with `Ok::<_, Error>(())`.
    {
        SavedMotion(Leaf::new(Tag::Tween, self.co.tween(from, to, length, write)))
    }

    /// As [`Motion::tween_along`].
    #[track_caller]
    #[allow(clippy::type_complexity)]
    pub fn tween_along<T, P: Route<T>, R: Written<Failure: ErrorType>>(
        self,
        from: T,
        route: P,
        pace: impl Pace<T, P>,
        write: impl Fn(&mut C, T) -> R,
    ) -> SavedMotion<C, Tween<C, f32, impl FnMut(&mut C, f32) -> R>> {
        SavedMotion(Leaf::new(Tag::Tween, self.co.tween_along(from, route, pace, write)))
    }

    /// As [`Motion::animate_along`]. A save keeps the value that the field had at first.
    #[track_caller]
    #[allow(clippy::type_complexity)]
    pub fn animate_along<T: Clone + Data, P: Route<T>>(
        self,
        field: impl Fn(&mut C) -> &mut T,
        route: P,
        pace: impl Pace<T, P>,
    ) -> SavedMotion<C, Tween<C, f32, impl Mover<C, f32, Output = Result<(), Error>, Mark: Data>>>
    where
        C: AsMut<Claims>,
    {
        self.animate_field(OfContext(field), route, pace)
    }

    #[track_caller]
    #[allow(clippy::type_complexity)]
    pub(crate) fn animate_field<F: Field<C, Value: Data>, P: Route<F::Value>>(
        self,
        field: F,
        route: P,
        pace: impl Pace<F::Value, P>,
    ) -> SavedMotion<C, Tween<C, f32, Animation<F, F::Value, P>>> {
        SavedMotion(Leaf::new(Tag::Tween, animate_along(self.co, field, route, pace)))
    }

    /// As [`Motion::take_over`].
    pub fn take_over<T: Clone>(self, field: impl Fn(&mut C) -> &mut T)
    where
        C: AsMut<Claims>,
    {
        crate::journal::current::command(|| self.co.take_over(field));
    }

    /// As [`Motion::typewrite`].
    #[track_caller]
    pub fn typewrite<R: Written<Failure: ErrorType>, W: Fn(&mut C, &str) -> R>(
        self,
        text: &str,
        per_second: f32,
        write: W,
    ) -> SavedMotion<C, impl Resumable<C, Output = R, Mark: Data> + use<C, R, W>> {
        self.typewrite_pieces(
            [Piece::Text(text)],
            move |_| per_second,
            move |context, typed| write(context, typed.shown),
        )
    }

    /// As [`Motion::typewrite_pieces`].
    #[track_caller]
    pub fn typewrite_pieces<'a, S, W, R>(
        self,
        pieces: impl IntoIterator<Item = Piece<'a>>,
        per_second: S,
        write: W,
    ) -> SavedMotion<C, Typewriter<C, S, W>>
    where
        S: Fn(&mut C) -> f32,
        W: Fn(&mut C, Typed<'_>) -> R,
        R: Written<Failure: ErrorType>, // If the closure uses `?`, end it with `Ok::<_, Error>(())`.
    {
        SavedMotion(Leaf::new(Tag::Typewriter, self.co.typewrite_pieces(pieces, per_second, write)))
    }
}

/// A [`Tween`] or a [`Typewriter`] in a saved body. It keeps the error of its closure as text.
#[must_use = "it does nothing until you `.await` it"]
pub struct SavedMotion<C, F>(Leaf<F, Marked<C>, AsText>);

impl<C: 'static, T, W> SavedMotion<C, Tween<C, T, W>> {
    /// As [`Tween::ease`].
    pub fn ease(self, curve: fn(f32) -> f32) -> Self {
        Self(self.0.map(|tween| tween.ease(curve)))
    }

    /// As [`Tween::ease_with`].
    pub fn ease_with<E: Fn(f32) -> f32>(self, curve: E) -> SavedMotion<C, Tween<C, T, Eased<W, E>>> {
        SavedMotion(self.0.map(|tween| tween.ease_with(curve)))
    }

    /// As [`Tween::repeat`].
    pub fn repeat(self, laps: u32) -> Self {
        Self(self.0.map(|tween| tween.repeat(laps)))
    }

    /// As [`Tween::forever`]. It is one wait, so the journal does not grow.
    pub fn forever(self) -> Self {
        Self(self.0.map(Tween::forever))
    }

    /// As [`Tween::yoyo`].
    pub fn yoyo(self) -> Self {
        Self(self.0.map(Tween::yoyo))
    }
}

impl<C: 'static, F: Resumable<C, Mark: Data>> Future for SavedMotion<C, F>
where
    AsText: Codec<F::Output>,
{
    type Output = <AsText as Codec<F::Output>>::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.get_mut().0).poll(cx)
    }
}

impl<C, F: fmt::Debug> fmt::Debug for SavedMotion<C, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SavedMotion").field(&self.0.wait).finish()
    }
}

struct Marked<C>(PhantomData<C>);

impl<C: 'static, F: Resumable<C, Mark: Data>> Resume<F> for Marked<C> {
    fn pass_tape(motion: Pin<&mut F>, purpose: Purpose, tape: &TapeBuffer, cx: &mut Context<'_>) {
        let (co, motion) = (saving::co::<C>(), motion.get_mut());
        let fits = tape.section(|| {
            if purpose == Purpose::Save {
                tape.write_value(&co.with(|context| motion.mark(context)));
            } else {
                match tape.read_value().filter(|_| purpose == Purpose::Restore) {
                    Some(mark) => co.with(|context| motion.restore(mark, context)),
                    None => return tape.skip_rest(),
                }
            }
            // Under a tape it does not call the closure, and reports what a tween or a typewriter does.
            _ = motion.timer().poll_frames(cx, |_| std::ops::ControlFlow::<()>::Continue(()));
        });
        if !fits {
            tape.spoil();
        }
    }

    fn text(motion: &F) -> Option<u32> {
        motion.text_hash()
    }

    fn show_text(motion: Pin<&mut F>) {
        motion.get_mut().show_whole_text();
    }
}
