//! Beats, and what else keeps a journal small.

use super::base::SavedCo;
use crate::format::entry::Tag;
use crate::format::value::Data;
use crate::run::beat::{self, Named};
use crate::run::codec::{AsIs, AsText, from_text};
use crate::run::rounds::rounds;
use skipbeat::Error;
use std::ops::ControlFlow::{self, Break, Continue};
use std::panic::Location;

/// # Beats
impl<C: 'static> SavedCo<C> {
    /// Runs `body` as a named part of the scene, as [`Co::beat`](skipbeat::Co::beat) does. Once it has finished, only
    /// its name and its result are kept.
    ///
    /// A load finds a beat by its name, so a patch may add, cut and move beats. One that had finished does not run
    /// again, and gives its old result. A new one before the saved place is passed, and gives its default. One that
    /// differs inside begins again. [`Loaded::beats`](crate::Loaded::beats) lists what a game may have to make up for.
    ///
    /// ```
    /// use skipbeat_save::SavedCo;
    ///
    /// async fn toll(co: SavedCo<u32>, (): ()) {
    ///     co.beat("toll.halt", async || co.seconds(2.0).await).await;
    ///     let can_pay = co.beat("toll.count", async || co.with(|gold| *gold >= 50)).await;
    ///     if can_pay {
    ///         co.beat("toll.pay", async || co.with(|gold| *gold -= 50)).await;
    ///     }
    /// }
    /// ```
    #[track_caller]
    pub fn beat<T: Data + Default>(self, name: &str, body: impl AsyncFn() -> T) -> impl Future<Output = T> {
        let named = Named { name, can_fail: false, site: Location::caller() };
        beat::beat(named, body, Ok, Result::unwrap_or_default)
    }

    /// Like [`beat`](Self::beat), for a body that uses `?`. It keeps the error as text, and its default is `Ok`.
    #[track_caller]
    pub fn try_beat<T: Data + Default>(
        self,
        name: &str,
        body: impl AsyncFn() -> Result<T, Error>,
    ) -> impl Future<Output = Result<T, Error>> {
        beat::beat(Named { name, can_fail: true, site: Location::caller() }, body, |result| result, from_text)
    }
}

/// # Steps and rounds
impl<C: 'static> SavedCo<C> {
    /// Runs `body`, and then keeps only its name and its result. A load does not enter a step that has finished, so a
    /// patch can change anything in it. Unlike a [beat](Self::beat), it is matched by position.
    #[track_caller]
    pub fn step<T: Data>(self, name: &str, body: impl AsyncFn() -> T) -> impl Future<Output = T> {
        rounds::<AsIs, _, _, _>((Tag::Step, name, Location::caller()), (), async move |()| body().await, Break)
    }

    /// Like [`step`](Self::step), for a body that uses `?`. It keeps the error as text.
    #[track_caller]
    pub fn try_step<T: Data>(
        self,
        name: &str,
        body: impl AsyncFn() -> Result<T, Error>,
    ) -> impl Future<Output = Result<T, Error>> {
        rounds::<AsText, _, _, _>((Tag::Step, name, Location::caller()), (), async move |()| body().await, Break)
    }

    /// A loop that forgets each round as the next begins, so that it can run for ever. A round is given the state,
    /// and continues with the next state or breaks with the result.
    ///
    /// ```
    /// use skipbeat_save::SavedCo;
    /// use std::ops::ControlFlow::{Break, Continue};
    ///
    /// async fn count_down(co: SavedCo<u32>, from: u32) {
    ///     co.rounds(from, async |left| {
    ///         co.with(|shown| *shown = left);
    ///         co.seconds(1.0).await;
    ///         if left > 0 { Continue(left - 1) } else { Break(()) }
    ///     })
    ///     .await
    /// }
    /// ```
    #[track_caller]
    pub fn rounds<S: Data, T: Data>(
        self,
        state: S,
        round: impl AsyncFn(S) -> ControlFlow<T, S>,
    ) -> impl Future<Output = T> {
        rounds::<AsIs, _, _, _>((Tag::Rounds, "", Location::caller()), state, round, |flow| flow)
    }

    /// Like [`rounds`](Self::rounds), for a round that uses `?`. It keeps the error as text.
    #[track_caller]
    pub fn try_rounds<S: Data, T: Data>(
        self,
        state: S,
        round: impl AsyncFn(S) -> Result<ControlFlow<T, S>, Error>,
    ) -> impl Future<Output = Result<T, Error>> {
        let flow = |result| match result {
            Ok(Continue(next)) => Continue(next),
            Ok(Break(result)) => Break(Ok(result)),
            Err(error) => Break(Err::<T, Error>(error)),
        };
        rounds::<AsText, _, _, _>((Tag::Rounds, "", Location::caller()), state, round, flow)
    }
}
