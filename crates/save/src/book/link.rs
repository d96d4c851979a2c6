//! What a saved coroutine shares with its handles.

use crate::format::line::Line;
use skipbeat::adapter::Task;
use skipbeat::{Handle, Status};
use std::any::TypeId;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Arguments or a result, as bytes.
#[derive(Clone, Default)]
pub(crate) struct Packed {
    pub(crate) bytes: Vec<u8>,
    /// The handles in it, which the bytes refer to by place. They keep the results of those coroutines.
    pub(crate) links: Vec<Arc<Link>>,
}

/// A body's function.
#[derive(Clone, Copy)]
pub(crate) struct BodyType {
    pub(crate) id: TypeId,
    pub(crate) name: &'static str,
}

impl BodyType {
    pub(crate) fn of<F: 'static>() -> Self {
        const {
            assert!(
                size_of::<F>() == 0,
                "a saved body or handler must be a function, or a closure that captures nothing: pass what it needs \
                 as its argument"
            );
        }
        Self { id: TypeId::of::<F>(), name: std::any::type_name::<F>() }
    }
}

/// A load puts new state into the links of its coroutines, so a handle that the host keeps follows a rewind.
#[derive(Default)]
pub(crate) struct Link {
    /// 0 until a scheduler has numbered it.
    id: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) body: Option<BodyType>,
    /// `None` if they could not be written, and once it has ended.
    pub(crate) arguments: Option<Packed>,
    /// `None` before its start, and for an id that no load has brought back.
    pub(crate) handle: Option<Handle>,
    /// What it returned, or the text of its error.
    pub(crate) result: Packed,
    /// It has finished, with a result that a patch has made meaningless.
    pub(crate) has_lost_result: bool,
    pub(crate) identity: Identity,
    /// Where it was started, if that was in another process.
    pub(crate) started_at: Option<Arc<Line<'static>>>,
    /// A save has held it.
    pub(crate) was_saved: bool,
    /// Set by a load that has the coroutine under another link, as it has for a handle that the host deserialised.
    pub(crate) stands_for: Option<Arc<Link>>,
}

/// Tells a coroutine from another with the same id: one of another scheduler, or one started after a rewind. It follows
/// from the game's state alone, so that equal games save equal bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Identity {
    /// A hash of its body's name and its argument, of [`STAMP_BITS`] bits. `None` until it runs or is saved.
    pub(crate) stamp: Option<u32>,
    /// `None` until it runs.
    pub(crate) first_frame: Option<u64>,
}

pub(crate) const STAMP_BITS: u32 = 20;

impl Identity {
    /// Whether they agree in all that both know.
    pub(crate) fn may_be(self, other: Self) -> bool {
        self.stamp.zip(other.stamp).is_none_or(|(this, other)| this == other)
            && self.first_frame.zip(other.first_frame).is_none_or(|(this, other)| this == other)
    }
}

/// In the order of the format. A save holds no running one among the ended.
pub(crate) const STATUSES: [Status; 6] =
    [Status::Running, Status::Finished, Status::Interrupted, Status::Stopped, Status::Panicked, Status::Failed];

/// In a save, the status of one that has failed with an error that is yet to be reported.
pub(crate) const FAILED_UNREPORTED: u8 = 6;
/// In a save, the status of one that [has lost its result](State::has_lost_result).
pub(crate) const FINISHED_RESULT_LOST: u8 = 7;

pub(crate) fn status_number(status: Status) -> u8 {
    STATUSES.iter().position(|known| *known == status).unwrap_or(3) as u8
}

impl Link {
    pub(crate) fn new(id: u64, state: State) -> Arc<Self> {
        Arc::new(Self { id: AtomicU64::new(id), state: Mutex::new(state) })
    }

    #[inline]
    pub(crate) fn id(&self) -> u64 {
        self.id.load(Relaxed)
    }

    pub(crate) fn set_id(&self, id: u64) {
        self.id.store(id, Relaxed);
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The link that has the coroutine's state.
    pub(crate) fn resolved(self: &Arc<Self>) -> Arc<Self> {
        let mut link = Arc::clone(self);
        while let Some(next) = link.stands_for() {
            link = next;
        }
        link
    }

    fn stands_for(&self) -> Option<Arc<Self>> {
        self.state().stands_for.clone()
    }

    /// A handle that can be awaited: if there is none, that of a coroutine that has been stopped.
    pub(crate) fn handle(&self) -> Handle {
        let handle = self.state().handle.clone();
        handle.unwrap_or_else(|| Task::<()>::new(async |_| ()).handle())
    }
}

impl State {
    /// One that no load has brought back counts as stopped.
    pub(crate) fn status(&self) -> Status {
        self.handle.as_ref().map_or(Status::Stopped, Handle::status)
    }

    /// Its stamp, which is worked out once, from the name that its body has then.
    pub(crate) fn stamp(&mut self, name: &str) -> u32 {
        *self.identity.stamp.get_or_insert_with(|| {
            let mut hash = crc32fast::Hasher::new();
            hash.update(name.as_bytes());
            self.arguments.iter().for_each(|arguments| hash.update(&arguments.bytes));
            hash.finalize() >> (32 - STAMP_BITS)
        })
    }
}

/// Results can hold handles, in a chain of any length, which must not be dropped by recursion.
impl Drop for Link {
    fn drop(&mut self) {
        fn take_links(link: &mut Link, into: &mut Vec<Arc<Link>>) {
            let state = link.state.get_mut().unwrap_or_else(PoisonError::into_inner);
            into.append(&mut state.result.links);
            state.arguments.iter_mut().for_each(|arguments| into.append(&mut arguments.links));
        }
        let mut links = Vec::new();
        take_links(self, &mut links);
        while let Some(link) = links.pop() {
            Arc::into_inner(link).iter_mut().for_each(|link| take_links(link, &mut links));
        }
    }
}
