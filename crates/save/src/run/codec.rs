//! How a result becomes data. A live run gets what a replay would.

use crate::format::value::Data;
use skipbeat::Error;
use std::fmt::Display;

/// Turns a `T` into what the journal keeps, and that into what the body gets.
#[cfg_attr(not(feature = "motion"), expect(unreachable_pub))]
pub trait Codec<T> {
    /// What the journal keeps.
    type Kept: Data;
    /// What the body gets.
    type Output;

    /// The first half.
    fn keep(value: T) -> Self::Kept;
    /// The second half.
    fn give(kept: Self::Kept) -> Self::Output;
}

#[derive(Debug)]
pub(crate) struct AsIs;

impl<T: Data> Codec<T> for AsIs {
    type Kept = T;
    type Output = T;

    fn keep(value: T) -> T {
        value
    }

    fn give(kept: T) -> T {
        kept
    }
}

/// Keeps an error as its text.
#[derive(Debug)]
#[cfg_attr(not(feature = "motion"), expect(unreachable_pub))]
pub struct AsText;

impl<T: Data, E: Display> Codec<Result<T, E>> for AsText {
    type Kept = Result<T, String>;
    type Output = Result<T, Error>;

    fn keep(value: Result<T, E>) -> Self::Kept {
        value.map_err(|error| error.to_string())
    }

    fn give(kept: Self::Kept) -> Self::Output {
        kept.map_err(Error::new)
    }
}

/// For a tween whose closure cannot fail.
impl Codec<()> for AsText {
    type Kept = ();
    type Output = ();

    fn keep((): ()) {}

    fn give((): ()) {}
}

pub(crate) fn to_text<T: Data>(result: Result<T, Error>) -> Result<T, String> {
    AsText::keep(result)
}

pub(crate) fn from_text<T>(result: Result<T, String>) -> Result<T, Error> {
    result.map_err(Error::new)
}
