//! On whose behalf code is running.

use super::body::Returned;
use crate::resume::ambient::Finally;
use crate::resume::outside_step;
use crate::time::SharedRate;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

pub(crate) const NOBODY: usize = usize::MAX;

/// Between the host's calls, both positions are [`NOBODY`] and the rest is empty.
pub(crate) struct Acting {
    /// The position of the coroutine that is being resumed.
    pub(crate) resuming: Cell<usize>,
    /// The position of the coroutine whose cleanup is running.
    pub(crate) cleaning: Cell<usize>,
    /// Cleanups are being collected or run further up the stack.
    holding: Cell<bool>,
    /// The clocks around the code that is being polled, outermost first.
    pub(crate) clocks: RefCell<Vec<Arc<SharedRate>>>,
    /// Left here by a body as it finishes.
    pub(crate) returned: Cell<Option<Returned>>,
}

impl Default for Acting {
    fn default() -> Self {
        let (holding, clocks, returned) = Default::default();
        Self { resuming: Cell::new(NOBODY), cleaning: Cell::new(NOBODY), holding, clocks, returned }
    }
}

impl Acting {
    #[track_caller]
    pub(crate) fn index(&self) -> usize {
        match (self.cleaning.get(), self.resuming.get()) {
            (NOBODY, NOBODY) => outside_step(),
            (NOBODY, index) | (index, _) => index,
        }
    }

    pub(crate) fn is_holding(&self) -> bool {
        self.holding.get()
    }

    /// Keeps the cleanups that `run` sets off from running meanwhile, so that they run together and newest first.
    pub(crate) fn hold<R>(&self, run: impl FnOnce() -> R) -> R {
        let was_holding = self.holding.replace(true);
        let _restore = Finally(|| self.holding.set(was_holding));
        run()
    }
}
