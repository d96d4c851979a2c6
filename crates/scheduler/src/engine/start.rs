//! Adding coroutines.

use super::parts::body::Body;
use super::parts::{NOBODY, SlotMarks};
use super::state::{Engine, Sweep};
use crate::resume::ambient;
use crate::task::{self, Problem, ProblemKind, Site, State, TaskCell};
use crate::time::Rate;
use std::borrow::Cow;
use std::sync::Arc;
use std::{iter, mem, ptr};

/// How many coroutines may first run in a pass, of those whose starters are new in that pass too.
const CHAIN_LIMIT: u32 = 65_536;

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) name: Option<Cow<'static, str>>,
    pub(crate) owner: Option<Arc<TaskCell>>,
    pub(crate) unpausable: bool,
}

impl Options {
    fn is_empty(&self) -> bool {
        self.name.is_none() && self.owner.is_none() && !self.unpausable
    }
}

impl Engine {
    /// Starts a coroutine for the host, and runs it and those it starts to their first waits.
    ///
    /// It takes `options` through a reference, since most are empty and a move of them shows in the benchmark.
    #[inline]
    pub(crate) fn start_now(&self, site: Site, body: Body, options: &mut Options) -> Arc<TaskCell> {
        self.attend(false);
        let cell = self.new_cell(site);
        let mut store = self.store.borrow_mut();
        store.tidy(0);
        let index = store.table.push(Arc::clone(&cell), body, options.unpausable);
        let mut can_run = !store.queue.is_paused;
        if !options.is_empty() {
            drop(store);
            self.configure(index, &cell, mem::take(options), true);
            store = self.store.borrow_mut();
            can_run = cell.is_running() && store.queue.can_run(&store.table.slots[index]);
        }
        if !can_run {
            store.resume_later(index);
            return cell;
        }
        store.queue.ran_early.insert(index);
        let chunk = store.table.slots.chunk(index / 64);
        drop(store);
        self.sweep.set(Some(Sweep { first_new: index + 1, chained: 0 }));
        self.with_waker(|cx| {
            if self.resume_each([&chunk; 2], index / 64, &mut (1 << (index % 64)), cx).is_some() {
                self.attend(false);
                self.run_ready(cx, false);
            }
        });
        self.sweep.set(None);
        cell
    }

    /// Starts a coroutine for the one that is acting.
    #[track_caller]
    pub(crate) fn start_child(&self, site: Site, body: Body, mut options: Options) -> Arc<TaskCell> {
        let (starter, starter_cell) = (self.acting.index(), self.acting_cell());
        let own_owner = options.owner.is_some();
        options.owner = options.owner.or_else(|| starter_cell.owner());
        options.unpausable |= starter_cell.has(State::UNPAUSABLE);

        let (cell, attached) = (self.new_cell(site), self.acting.cleaning.get() == NOBODY);
        let mut store = self.store.borrow_mut();
        let index = store.table.push(Arc::clone(&cell), body, options.unpausable);
        store.table.set_starter(index, starter, attached);
        if ambient::is_muted() {
            cell.mark(State::MUTED);
            store.table.slots[index].set(SlotMarks::SLOW_PATH, true);
        }
        // A pause of the starter's owner that has not reached the starter must not reach the child first.
        let pause_at_once = own_owner || store.table.slots[starter].is(SlotMarks::PAUSED);
        drop(store);
        ambient::with(|ambient| ambient.events.starts.count());
        if !attached {
            cell.mark(State::DETACHED);
        }
        self.configure(index, &cell, options, pause_at_once);

        let store = &mut *self.store.borrow_mut();
        if store.queue.can_run(&store.table.slots[index]) && self.admit(starter) {
            store.queue.ready.insert(index);
            // The run loop holds a word of the ready set, to which this position may belong.
            self.inbox.raise();
        } else {
            store.resume_later(index);
        }
        cell
    }

    /// Adds a prepared coroutine, whose home has been given this engine's inbox.
    #[inline]
    pub(crate) fn enqueue(&self, cell: Arc<TaskCell>, body: Body, options: Options) {
        if !cell.adopt() {
            return self.drop_unstarted(&cell, body, options);
        }
        let to_configure = (!options.is_empty() || cell.has_notes()).then(|| Arc::clone(&cell));
        let mut store = self.store.borrow_mut();
        let is_muted = cell.has(State::MUTED);
        let index = store.table.push(cell, body, options.unpausable);
        if is_muted {
            store.table.slots[index].set(SlotMarks::SLOW_PATH, true);
        }
        if self.acting.resuming.get() != NOBODY || self.acting.cleaning.get() != NOBODY {
            store.table.set_starter(index, self.acting.index(), false);
            ambient::with(|ambient| ambient.events.starts.count());
        }
        if store.scene.coroutine_arrived() {
            self.inbox.raise();
        }
        if let Some(cell) = to_configure {
            drop(store);
            self.configure(index, &cell, options, true);
            store = self.store.borrow_mut();
        }
        store.resume_later(index);
    }

    fn drop_unstarted(&self, cell: &Arc<TaskCell>, body: Body, options: Options) {
        if let Err(message) = task::catch(|| drop(body)) {
            cell.write(|notes| (notes.name, notes.owner) = (options.name, options.owner));
            self.problems.push(Problem::new(ProblemKind::CleanupPanic, message, cell), None);
        }
    }

    /// Cells are made many at a time, which leaves the bodies side by side in memory with no cells between them.
    #[inline]
    fn new_cell(&self, site: Site) -> Arc<TaskCell> {
        let mut spare = self.spares.cells.borrow_mut();
        let mut cell = spare.pop().unwrap_or_else(|| {
            let make = || -> Arc<TaskCell> { Arc::new(TaskCell::new(State::ADOPTED, site, Arc::clone(&self.inbox))) };
            spare.extend(iter::repeat_with(make).take((self.len() / 64).min(1024)));
            make()
        });
        if !ptr::eq(cell.started_at, site) {
            Arc::get_mut(&mut cell).expect("nothing else refers to a spare cell").started_at = site;
        }
        cell
    }

    /// Whether a coroutine that `starter` has started may run in this pass.
    fn admit(&self, starter: usize) -> bool {
        let Some(mut sweep) = self.sweep.get() else { return false };
        sweep.chained = sweep.chained.saturating_add(u32::from(starter >= sweep.first_new));
        self.sweep.set(Some(sweep));
        starter < sweep.first_new || sweep.chained <= CHAIN_LIMIT
    }

    fn configure(&self, index: usize, cell: &Arc<TaskCell>, options: Options, pause_at_once: bool) {
        let Options { name, owner, unpausable } = options;
        if unpausable {
            cell.mark(State::UNPAUSABLE);
        }
        if let Some(owner) = &owner {
            cell.unmark(State::OWNS_ITSELF);
            owner.add_member(cell);
            ambient::note_cleanup_due();
        }
        if let Some(name) = &name {
            self.store.borrow_mut().names.insert(index, name.clone());
        }
        if name.is_some() || owner.is_some() {
            cell.write(|notes| (notes.name, notes.owner) = (name, owner));
        }
        let mut rate = cell.rate();
        if rate.is_paused() && !pause_at_once {
            rate = rate.unpaused();
            cell.request(State::RETIME);
        }
        if rate != Rate::NORMAL {
            self.store.borrow_mut().retime(index, self.clock.at(unpausable), rate);
        }
    }

    /// Shows `visit` the `count` newest coroutines.
    pub(crate) fn newest(&self, count: u32, visit: impl FnMut(&Arc<TaskCell>)) {
        let table = &self.store.borrow().table;
        table.cells_from(table.end().saturating_sub(count as usize)).for_each(visit);
    }
}
