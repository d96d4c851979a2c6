//! Groups of coroutines that end, pause and slow together.

use crate::engine;
use crate::resume::ambient;
use crate::task::{Home, Label, Mail, State, TaskCell};
use crate::time::{Rate, Scale};
use std::any::Any;
use std::fmt::{self, Debug};
use std::ops::Deref;
use std::panic::Location;
use std::sync::Arc;

/// Owns coroutines, and stops them when it is dropped. Keep one in each game object.
///
/// Give it coroutines with [`Launch::owner`](crate::Launch::owner); those that they start belong to it too. Its
/// `Drop` runs no cleanups, so it is safe as a component in any ECS: they run after the loan in progress, or else in
/// the next pass.
///
/// ```
/// use skipbeat::{Owner, Scheduler, Status};
///
/// let mut scheduler = Scheduler::new();
/// let goblin = Owner::new("goblin");
/// let patrol = scheduler.launch(&mut ()).owner(&goblin).start(async |co| co.seconds(60.0).await);
/// drop(goblin);
/// assert_eq!(patrol.status(), Status::Stopped);
/// ```
#[derive(Debug)]
#[must_use = "dropping an owner stops its coroutines: keep it in the object that they belong to"]
pub struct Owner(OwnerRef);

/// Controls an [`Owner`]'s coroutines without owning them: dropping it stops nothing. An `Owner` derefs to one.
#[derive(Clone)]
pub struct OwnerRef(pub(crate) Arc<TaskCell>);

/// The home of a cell that is an owner and no coroutine.
struct Labelled<L>(L);

impl<L: Label> Home for Labelled<L> {
    fn inbox(&self) -> Option<&Mail> {
        None
    }

    fn label(&self) -> Option<&dyn Label> {
        Some(&self.0)
    }
}

impl Owner {
    /// An owner of nothing yet. Reports show `label`, and bodies read it with [`Co::owner`](crate::Co::owner): an
    /// entity's id is a good one.
    pub fn new(label: impl Any + Debug + Send + Sync) -> Self {
        Self(OwnerRef::new(label))
    }

    /// A reference that borrows nothing: take one to start a coroutine for an owner that lives in the context.
    pub fn share(&self) -> OwnerRef {
        self.0.clone()
    }
}

impl Deref for Owner {
    type Target = OwnerRef;

    fn deref(&self) -> &OwnerRef {
        &self.0
    }
}

impl From<&Owner> for OwnerRef {
    fn from(owner: &Owner) -> Self {
        owner.share()
    }
}

impl OwnerRef {
    /// An owner that nobody holds, so that it stops nothing until it is told to.
    pub fn new(label: impl Any + Debug + Send + Sync) -> Self {
        Self(Arc::new(TaskCell::new(State::empty(), Location::caller(), Labelled(label))))
    }

    /// Does what dropping the [`Owner`] does: stops its coroutines and any that it is given later, and runs no cleanups.
    pub fn dissolve(&self) {
        self.0.mark(State::DISSOLVED);
        self.0.stop_members();
        ambient::note_cleanup_due();
        engine::try_with(|engine| engine.notice_stop());
    }

    /// Stops all its coroutines, detached ones too, as [`Handle::stop`](crate::Handle::stop) does.
    pub fn stop_all(&self) {
        self.0.stop_members();
        ambient::clean_up_now();
    }

    /// Freezes its coroutines from the next frame on. Pauses are counted: each needs its own
    /// [`resume`](Self::resume).
    pub fn pause(&self) {
        self.0.change_members_rate(Rate::pause);
    }

    /// Undoes one [`pause`](Self::pause), if there is one.
    pub fn resume(&self) {
        self.0.change_members_rate(Rate::resume);
    }

    /// Whether any of this owner's pauses is in force.
    pub fn is_paused(&self) -> bool {
        self.0.members_rate().is_paused()
    }

    /// Sets how fast game time passes for its coroutines. Negative is 0; NaN is logged and ignored.
    pub fn set_time_scale(&self, scale: f32) {
        let scale = Scale::new(scale);
        self.0.change_members_rate(|rate| rate.set_scale(scale));
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.dissolve();
    }
}

impl Debug for OwnerRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = f.debug_tuple("OwnerRef");
        self.0.home.label().iter().for_each(|label| _ = tuple.field(label));
        tuple.finish()
    }
}
