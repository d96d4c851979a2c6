//! Makes a body of a closure, by what is to become of its output.

use crate::engine;
use crate::engine::body::{Run, Unmade};
use crate::task::Error;
use std::any::TypeId;
use std::pin::Pin;

/// It is `Send` if `make` is, since the future is made on the scheduler's thread.
pub(crate) fn value_of<F>(make: impl FnOnce() -> F + 'static) -> Pin<Box<impl Run>>
where
    F: Future<Output: Send> + 'static,
{
    Box::pin(Unmade { make, deliver: value })
}

pub(super) fn result_of<T, F>(make: impl FnOnce() -> F + 'static) -> Pin<Box<impl Run>>
where
    T: Send + 'static,
    F: Future<Output = Result<T, Error>> + 'static,
{
    Box::pin(Unmade { make, deliver: result })
}

/// The output is dropped unseen.
pub(super) fn nothing_of<F: Future + 'static>(make: impl FnOnce() -> F + 'static) -> Pin<Box<impl Run>> {
    Box::pin(Unmade { make, deliver: |_| () })
}

fn value<T: Send + 'static>(value: T) {
    if TypeId::of::<T>() != TypeId::of::<()>() {
        engine::with(|engine| engine.acting.returned.set(Some(Ok(Box::new(value)))));
    }
}

fn result<T: Send + 'static>(result: Result<T, Error>) {
    match result {
        Ok(returned) => value(returned),
        Err(error) => engine::with(|engine| engine.acting.returned.set(Some(Err(error)))),
    }
}
