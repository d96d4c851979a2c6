//! The error of a fallible body.

use std::error::Error as StdError;
use std::fmt;
use std::sync::{Arc, Weak};

type Boxed = Box<dyn StdError + Send + Sync>;

/// Any error, so that `?` in a fallible body needs no annotation.
///
/// It converts from every standard error, and for that reason is not one itself. Two are equal when one is a clone
/// of the other.
#[derive(Clone)]
pub struct Error(Arc<Boxed>);

impl Error {
    /// An error from a message or a boxed error.
    pub fn new(error: impl Into<Box<dyn StdError + Send + Sync>>) -> Self {
        Self(Arc::new(error.into()))
    }

    /// The error inside, if it is an `E`.
    pub fn downcast_ref<E: StdError + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

/// Equal for the clones of one [`Error`], which it does not keep alive.
pub(super) struct ErrorId(Weak<Boxed>);

impl Error {
    pub(super) fn id(&self) -> ErrorId {
        ErrorId(Arc::downgrade(&self.0))
    }
}

impl PartialEq for ErrorId {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl<E: StdError + Send + Sync + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl From<Error> for Box<dyn StdError + Send + Sync> {
    fn from(error: Error) -> Self {
        Arc::try_unwrap(error.0).unwrap_or_else(|shared| shared.to_string().into())
    }
}

impl From<Error> for Box<dyn StdError> {
    fn from(error: Error) -> Self {
        Boxed::from(error)
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}
