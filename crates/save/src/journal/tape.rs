//! Writes and reads tapes: the state of what is pending, as a list of frames in the order in which a poll meets it.

use crate::book::references;
use crate::format::id::{self, IdMap};
use crate::format::value::{self, Data};
use skipbeat::Handle;
use skipbeat::adapter::saving::Tape;
use std::cell::{Cell, RefCell};

/// The kinds of frame. Each is followed by a length and that many bytes.
const WORDS: u8 = 0;
const HANDLES: u8 = 1;
const VALUE: u8 = 2;
const SECTION: u8 = 3;

type IdOf = dyn Fn(&Handle) -> Option<u64>;

/// Handles are written as the ids of saved coroutines. Those of others are left out.
pub(crate) enum Direction {
    Write(Box<IdOf>),
    Read { handle_of: Box<dyn Fn(u64) -> Option<Handle>>, map: Option<IdMap> },
}

/// One buffer serves a whole save or load, a tape at a time.
pub(crate) struct TapeBuffer {
    direction: Direction,
    bytes: RefCell<Vec<u8>>,
    /// In reading, what is left of the innermost section.
    left: Cell<(usize, usize)>,
    /// Nothing on this tape has failed to be written or read.
    fits: Cell<bool>,
}

impl TapeBuffer {
    pub(crate) fn new(direction: Direction) -> Self {
        Self { direction, bytes: RefCell::default(), left: Cell::default(), fits: Cell::new(true) }
    }

    /// Gives `use_tape` what `write` puts on an empty tape. `None` if a value could not be written.
    pub(crate) fn record<R>(&self, write: impl FnOnce(), use_tape: impl FnOnce(&[u8]) -> R) -> Option<R> {
        self.bytes.borrow_mut().clear();
        self.fits.set(true);
        write();
        self.fits.get().then(|| use_tape(&self.bytes.borrow()))
    }

    /// Gives the frames of `write` as a tape of their own, and leaves none on this one.
    pub(crate) fn record_apart(&self, write: impl FnOnce()) -> Vec<u8> {
        let start = self.bytes.borrow().len();
        write();
        self.bytes.borrow_mut().split_off(start)
    }

    /// Has `read` read `tape`, and then goes on with the tape that was being read, if any. Returns whether `read` asked
    /// for just what `tape` has.
    pub(crate) fn play(&self, tape: &[u8], read: impl FnOnce()) -> bool {
        let start = self.bytes.borrow().len();
        self.bytes.borrow_mut().extend_from_slice(tape);
        let fits = self.read_range((start, start + tape.len()), read);
        self.bytes.borrow_mut().truncate(start);
        fits
    }

    /// Keeps together the frames of `inside`, so that they can be passed over. In reading, gives whether these fit,
    /// which is for the caller to act on. A section that is not there counts against the tape itself.
    pub(crate) fn section(&self, inside: impl FnOnce()) -> bool {
        if !self.is_restoring() {
            let start = Self::open(&mut self.bytes.borrow_mut(), SECTION);
            inside();
            value::close(&mut self.bytes.borrow_mut(), start);
            return true;
        }
        self.next(SECTION).is_none_or(|range| self.read_range(range, inside))
    }

    fn read_range(&self, (start, end): (usize, usize), read: impl FnOnce()) -> bool {
        let outer = (self.left.replace((start, end)), self.fits.replace(true));
        // Also after a panic, so that the waits beside this one find their frames.
        let _go_on = scopeguard::guard(outer, |(left, fits)| _ = (self.left.replace(left), self.fits.replace(fits)));
        read();
        self.left.get().0 == end && self.fits.get()
    }

    /// Counts the tape as one that could not be written, or that does not fit.
    pub(crate) fn spoil(&self) {
        self.fits.set(false);
    }

    /// In reading, passes over the rest of this section.
    pub(crate) fn skip_rest(&self) {
        let (_, end) = self.left.get();
        self.left.set((end, end));
    }

    pub(crate) fn write_value<T: Data>(&self, kept: &T) {
        let mut bytes = self.bytes.borrow_mut();
        let start = Self::open(&mut bytes, VALUE);
        self.require(references::saving::<T, _>(|| value::write(kept, &mut bytes)).ok());
        value::close(&mut bytes, start);
    }

    pub(crate) fn read_value<T: Data>(&self) -> Option<T> {
        let Direction::Read { map, .. } = &self.direction else { return None };
        let (start, end) = self.next(VALUE)?;
        self.require(id::read_mapped(&mut self.bytes.borrow_mut()[start..end], map.as_ref()))
    }

    fn require<T>(&self, wanted: Option<T>) -> Option<T> {
        self.fits.set(self.fits.get() && wanted.is_some());
        wanted
    }

    #[inline]
    fn open(bytes: &mut Vec<u8>, kind: u8) -> usize {
        bytes.extend_from_slice(&[kind, 0]);
        bytes.len()
    }

    fn write_numbers(&self, kind: u8, numbers: impl Iterator<Item = u64>) {
        let mut bytes = self.bytes.borrow_mut();
        let start = Self::open(&mut bytes, kind);
        numbers.for_each(|number| value::put(&number, &mut bytes));
        value::close(&mut bytes, start);
    }

    /// Steps over the next frame, if it is of this kind, and gives the range of its contents.
    fn next(&self, kind: u8) -> Option<(usize, usize)> {
        let ((at, end), bytes) = (self.left.get(), self.bytes.borrow());
        let mut rest = &bytes[at..end];
        let (_, contents) = self.require(value::take::<(u8, &[u8])>(&mut rest).filter(|frame| frame.0 == kind))?;
        let after = end - rest.len();
        self.left.set((after, end));
        Some((after - contents.len(), after))
    }
}

impl Tape for TapeBuffer {
    fn is_restoring(&self) -> bool {
        matches!(self.direction, Direction::Read { .. })
    }

    fn words(&self, words: &mut [u64]) {
        if !self.is_restoring() {
            return self.write_numbers(WORDS, words.iter().copied());
        }
        let Some((start, end)) = self.next(WORDS) else { return };
        let bytes = self.bytes.borrow();
        let mut rest = &bytes[start..end];
        for word in words {
            *word = self.require(value::take(&mut rest)).unwrap_or(*word);
        }
        self.require(rest.is_empty().then_some(()));
    }

    fn handles(&self, handles: &mut Vec<Handle>) {
        let handle_of = match &self.direction {
            Direction::Write(id_of) => return self.write_numbers(HANDLES, handles.iter().filter_map(id_of)),
            Direction::Read { handle_of, .. } => handle_of,
        };
        let Some((start, end)) = self.next(HANDLES) else { return };
        let bytes = self.bytes.borrow();
        let mut rest = &bytes[start..end];
        handles.clear();
        handles.extend(std::iter::from_fn(|| value::take(&mut rest)).filter_map(handle_of));
    }
}
