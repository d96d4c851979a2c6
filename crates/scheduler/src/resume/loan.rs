//! Lends the engine, the host's borrows and a waker to everything that runs during a step.
//!
//! A future cannot be handed a borrow each time it is polled, so borrows go through thread-locals. Safe code cannot
//! put one there.

use super::port::Port;
use std::any::{TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};
use std::task::{Context, RawWaker, RawWakerVTable, Waker};
use std::thread::LocalKey;

/// [`LocalKey::with`], for a `read` of any size. The compiler does not inline that around a large closure, and then
/// finds the variable through an indirect call, which shows in every benchmark.
#[inline(always)]
pub(crate) fn with_local<T, R>(key: &'static LocalKey<T>, read: impl FnOnce(&T) -> R) -> R {
    const { assert!(!std::mem::needs_drop::<T>()) };
    // SAFETY: a thread-local with no destructor lasts as long as its thread, and the closure's signature keeps the
    // reference from escaping.
    read(unsafe { &*key.try_with(ptr::from_ref).expect("it has no destructor") })
}

/// Stands for a type in one word, where a `TypeId` takes two.
type TypeOf = fn() -> TypeId;

/// Not inlined, so that it has one address in each crate that uses it.
#[inline(never)]
fn type_of<C: 'static>() -> TypeId {
    TypeId::of::<C>()
}

/// Puts a value back in its cell when dropped, so also on unwinding.
struct PutBack<'a, T: Copy>(&'a Cell<T>, T);

impl<'a, T: Copy> PutBack<'a, T> {
    fn replacing(cell: &'a Cell<T>, value: T) -> Self {
        Self(cell, cell.replace(value))
    }
}

impl<T: Copy> Drop for PutBack<'_, T> {
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

/// The reference held by the innermost [`Lent::lend`] on the stack, if there is one.
pub(crate) struct Lent<T: ?Sized>(Cell<Option<NonNull<T>>>);

impl<T: ?Sized> Lent<T> {
    pub(crate) const fn none() -> Self {
        Self(Cell::new(None))
    }

    #[inline]
    pub(crate) fn lend<R>(&self, value: &T, run: impl FnOnce() -> R) -> R {
        let _outer = PutBack::replacing(&self.0, Some(NonNull::from(value)));
        run()
    }

    pub(crate) fn try_with<R>(&self, use_value: impl FnOnce(&T) -> R) -> Option<R> {
        // SAFETY: the pointer comes from the reference held by a `lend` further up this stack, which outlives this
        // call, and the closure's signature keeps the reference from escaping.
        self.0.get().map(|value| use_value(unsafe { value.as_ref() }))
    }
}

pub(crate) struct Loan {
    pub(super) engine: Lent<dyn Port>,
    /// Null, or from the borrow held by the innermost [`Loan::enter`] on the stack.
    context: Cell<*mut ()>,
    /// The type of `context`. `None` outside a step, and while [`Loan::with_context`] has handed the context out.
    free: Cell<Option<TypeOf>>,
}

impl Loan {
    pub(super) const fn none() -> Self {
        Self { engine: Lent::none(), context: Cell::new(ptr::null_mut()), free: Cell::new(None) }
    }

    /// Makes `engine` and `context` reachable until `run` returns.
    #[inline]
    pub(super) fn enter<C: 'static, R>(
        &self,
        engine: &(dyn Port + 'static),
        context: &mut C,
        run: impl FnOnce() -> R,
    ) -> R {
        let _context = PutBack::replacing(&self.context, ptr::from_mut(context).cast());
        let _free = PutBack::replacing(&self.free, Some(type_of::<C> as TypeOf));
        self.engine.lend(engine, run)
    }

    /// `Err` if the context cannot be lent as a `C`, which [`refuse`] explains.
    #[inline]
    pub(super) fn with_context<C: 'static, R>(&self, use_context: impl FnOnce(&mut C) -> R) -> Result<R, Refusal> {
        let wanted: TypeOf = type_of::<C>;
        // Functions at one address give one result. The reverse does not hold, so a mismatch gets a second look.
        if self.free.get().map_or(0, |free| free as usize) != wanted as usize {
            self.check_type(wanted)?;
        }
        self.free.set(None);
        let _give_back = PutBack(&self.free, Some(wanted));
        // SAFETY: the pointer comes from the `&mut C` of an `enter` further up this stack, which does not use it
        // meanwhile, and its type was checked above. `free` is `None` until this call ends, so the reference is
        // unique, and the closure's signature keeps it from escaping.
        Ok(use_context(unsafe { &mut *self.context.get().cast::<C>() }))
    }

    /// Whether the context could be borrowed now.
    pub(super) fn context_is_free(&self) -> bool {
        self.free.get().is_some()
    }

    #[cold]
    fn check_type(&self, wanted: TypeOf) -> Result<(), Refusal> {
        match self.free.get() {
            Some(free) if free() == wanted() => Ok(()),
            Some(_) => Err(Refusal::OtherType),
            None if self.engine.0.get().is_none() => Err(Refusal::OutsideStep),
            None => Err(Refusal::Busy),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Refusal {
    OutsideStep,
    OtherType,
    Busy,
}

#[cold]
#[track_caller]
pub(super) fn refuse<C>(refusal: Refusal) -> ! {
    match refusal {
        Refusal::OutsideStep => outside_step(),
        Refusal::OtherType => panic!(
            "this `co` is for a context of type `{}`, but the running scheduler lends another type: use the `co` \
             that was passed to this coroutine's own body",
            type_name::<C>()
        ),
        Refusal::Busy => panic!(
            "the context is already lent to an enclosing closure: use that closure's argument, or make this call \
             after the closure returns"
        ),
    }
}

#[cold]
#[track_caller]
pub(crate) fn outside_step() -> ! {
    panic!(
        "`co` or one of its waits was used outside a step: use it only inside a coroutine, on the thread that \
         steps it, and reach coroutines from elsewhere through a `Handle` or a `Signal`"
    )
}

/// A borrow beside the context. It lives in the frame of the [`lend_further`] that made it.
struct Further {
    type_id: TypeId,
    /// A `RefCell<&mut T>` in the same frame, where `T` has that id.
    borrow: *const (),
    outer: *const Further,
}

thread_local! {
    static INNERMOST: Cell<*const Further> = const { Cell::new(ptr::null()) };
}

/// Why a further borrow cannot be had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unavailable {
    NotLent,
    Busy,
}

pub(crate) fn lend_further<T: ?Sized + 'static, R>(value: &mut T, run: impl FnOnce() -> R) -> R {
    let borrow = RefCell::new(value);
    let further = Further { type_id: TypeId::of::<T>(), borrow: ptr::from_ref(&borrow).cast(), outer: INNERMOST.get() };
    INNERMOST.with(|innermost| {
        let _unlink = PutBack::replacing(innermost, &further);
        run()
    })
}

pub(crate) fn with_further<T: ?Sized + 'static, R>(use_value: impl FnOnce(&mut T) -> R) -> Result<R, Unavailable> {
    let mut next = INNERMOST.get();
    // SAFETY: each link is null or belongs to a `lend_further` further up this stack, which unlinks it before it ends.
    while let Some(further) = unsafe { next.as_ref() } {
        if further.type_id == TypeId::of::<T>() {
            // SAFETY: the id says that this is a `RefCell<&mut T>` in that live frame. Only the lifetime of the
            // reference inside is made up: it is never replaced, and the closure cannot keep its reborrow.
            let borrow = unsafe { &*further.borrow.cast::<RefCell<&mut T>>() };
            return Ok(use_value(*borrow.try_borrow_mut().map_err(|_| Unavailable::Busy)?));
        }
        next = further.outer;
    }
    Err(Unavailable::NotLent)
}

type MakeWaker<'a> = &'a (dyn Fn() -> Waker + Sync);

static VTABLE: RawWakerVTable = RawWakerVTable::new(clone, wake, wake, |_| {});

/// Lends the one waker that all of a scheduler's coroutines are polled with. Its clones come from `make`.
///
/// Our own waits never use it, so a resume pays nothing for it. When an outside future clones it, the step learns
/// that something it cannot hurry is pending. A safe `Wake` implementation cannot see a clone, and needs a waker
/// stored for each coroutine.
#[inline]
pub(crate) fn with_waker<R>(make: MakeWaker<'_>, run: impl FnOnce(&mut Context<'_>) -> R) -> R {
    // SAFETY: the data points at `make`, which outlives the waker: `run` only borrows the waker, and its clones are
    // other wakers that own what they need. The vtable's functions only call `make`, which is `Sync`.
    let waker = ManuallyDrop::new(unsafe { Waker::new(ptr::from_ref(&make).cast(), &VTABLE) });
    run(&mut Context::from_waker(&waker))
}

/// False when another crate's combinator stands between the scheduler and the caller.
pub(crate) fn is_our_waker(waker: &Waker) -> bool {
    ptr::eq(waker.vtable(), &VTABLE)
}

/// # Safety
/// `data` must be that of a waker that [`with_waker`] is still lending.
unsafe fn make(data: *const ()) -> Waker {
    // SAFETY: by this function's contract, `data` is a live `&MakeWaker`.
    unsafe { (*data.cast::<MakeWaker<'_>>())() }
}

/// # Safety
/// As for [`make`].
unsafe fn clone(data: *const ()) -> RawWaker {
    // SAFETY: `make` has the same contract.
    let waker = ManuallyDrop::new(unsafe { make(data) });
    RawWaker::new(waker.data(), waker.vtable())
}

/// # Safety
/// As for [`make`].
unsafe fn wake(data: *const ()) {
    // SAFETY: `make` has the same contract.
    unsafe { make(data) }.wake();
}
