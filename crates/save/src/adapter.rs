//! What it takes to offer saving on an ECS. Games do not need it.
//!
//! An adapter's component holds a [`Prepared`] beside each saved coroutine. To save, it adds those to a [`Draft`],
//! with bytes of its own that say which entity has which. To load, it reads those [`bytes`] first, and then calls
//! [`stage`] and [`Staged::commit`].

use crate::book::registry::{Registration, Registry, Returned};
use crate::co::base::SavedCo;
use crate::co::guards::SavedGuard;
use crate::co::handle::SavedHandle;
use crate::co::launch;
use crate::format::entry::Tag;
use crate::format::file::Save;
use crate::format::item::{self, Item};
use crate::format::value::Data;
use crate::journal::current;
use skipbeat::adapter::saving;
use skipbeat::{Co, Defer, Scheduler};
use std::panic::Location;

pub use crate::format::id::Id;
pub use crate::host::arrivals::Arrived;
pub use crate::host::draft::Draft;
pub use crate::host::load::{Staged, stage};
pub use crate::host::options::LoadOptions;
pub use crate::host::prepared::{Prepared, SavedBody};

/// The head and the checksum of a [`Save`]'s file, for an adapter's own file.
#[doc(hidden)]
pub mod envelope {
    pub use crate::format::envelope::{begin, open, payload, seal};
}

/// The bytes that were given to [`Draft::finish`].
pub fn bytes(save: &Save) -> Option<&[u8]> {
    item::read(&save.payload).find_map(|item| if let Item::Adapter { bytes } = item? { Some(bytes.0) } else { None })
}

/// [`Saving::register`](crate::Saving::register), for a body that is given the adapter's own type. `wrap` makes that
/// inside the coroutine, in a replay too.
///
/// # Panics
/// If another body has that name.
#[track_caller]
pub fn register<C: 'static, K: 'static, A: Data + 'static, B: Future<Output: Returned<M>> + 'static, M>(
    scheduler: &mut Scheduler<C>,
    name: &str,
    body: impl Fn(K, A) -> B + Copy + 'static,
    wrap: fn(SavedCo<C>) -> K,
) -> Registration {
    saving::extension_of::<Registry, C>(scheduler).register(name, body, move || wrap(SavedCo::new()))
}

/// [`SavedCo::defer`], for a cleanup that takes more than a closure. A load calls `make` if it is still pending.
///
/// The cleanup must call the game's code inside [`unjournalled`] or [`effect`].
#[track_caller]
pub fn defer<C: 'static>(co: SavedCo<C>, make: impl FnOnce(Co<C>) -> Defer + 'static) -> SavedGuard {
    co.defer_by(None, make)
}

/// [`defer`], for a cleanup that despawns the entity with these bits. If a patch drops the part that has it, the load
/// gives that among its [leftovers](Staged::leftover_entities).
#[track_caller]
pub fn defer_despawn<C: 'static>(
    co: SavedCo<C>,
    entity: u64,
    make: impl FnOnce(Co<C>) -> Defer + 'static,
) -> SavedGuard {
    co.defer_by(Some(entity), make)
}

/// Whether `name` has been [retired](crate::Saving::retire). That holds for an adapter's own names too.
pub fn is_retired<C>(scheduler: &Scheduler<C>, name: &str) -> bool {
    saving::extension_of::<Registry, C>(scheduler).is_retired(name)
}

/// Call it with the handle from [`Prepared::new`] before giving that to the game, once it is [bound](Prepared::bind).
#[track_caller]
pub fn keep_handle<T>(handle: SavedHandle<T>) -> SavedHandle<T> {
    launch::keep_handle(handle)
}

/// Runs code that drops a game which a load has replaced, so that no command of a [`SavedHandle`] has an effect.
pub fn discard<R>(run: impl FnOnce() -> R) -> R {
    current::discard(run)
}

/// Runs `look` outside the journal, and keeps its result, as a loan does. A replay gives that instead.
#[track_caller]
pub fn ask<T: Data>(look: impl FnOnce() -> T) -> T {
    current::ask(Tag::Loan, Location::caller(), look)
}

/// Runs code outside the journal, in a replay too.
pub fn unjournalled<R>(run: impl FnOnce() -> R) -> R {
    current::unjournalled(run)
}

/// Runs code that only has effects, outside the journal. A replay leaves it out.
pub fn effect(run: impl FnOnce()) {
    current::command(run);
}

/// [`SavedCo::animate_along`], for a field that the adapter reaches.
#[cfg(feature = "motion")]
#[track_caller]
#[allow(clippy::type_complexity)]
pub fn animate_along<C: 'static, F, P>(
    co: SavedCo<C>,
    field: F,
    route: P,
    pace: impl skipbeat_motion::Pace<F::Value, P>,
) -> crate::SavedMotion<C, skipbeat_motion::Tween<C, f32, skipbeat_motion::adapter::Animation<F, F::Value, P>>>
where
    F: skipbeat_motion::adapter::Field<C, Value: Data>,
    P: skipbeat_motion::Route<F::Value>,
{
    co.animate_field(field, route, pace)
}
