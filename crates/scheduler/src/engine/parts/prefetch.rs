//! A hint to the processor's cache.

use crate::task::{Handle, TaskCell};
use std::sync::Arc;

/// Begins to load `value` into the cache, so that a walk over many scattered values need not wait for each in turn.
///
/// It changes nothing but speed, and `value` may dangle.
pub fn prefetch<T>(value: *const T) {
    prefetch_bytes(value.cast(), size_of::<T>(), align_of::<T>());
}

/// [`prefetch`] for what a handle reads of its coroutine.
pub fn prefetch_coroutine<T>(handle: &Handle<T>) {
    prefetch_cell(&handle.cell);
}

/// From the counts of references before the cell, to its inbox.
#[inline]
pub(super) fn prefetch_cell(cell: &Arc<TaskCell>) {
    prefetch(Arc::as_ptr(cell).cast::<[u64; 9]>().wrapping_byte_sub(16));
}

/// [`prefetch`] for a value of any size. Of a large one it takes only the start.
pub(super) fn prefetch_start<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value).min(512), align_of_val(value));
}

#[inline]
fn prefetch_bytes(first: *const i8, size: usize, align: usize) {
    let prefetch_line = |offset: isize| {
        let _byte = first.wrapping_offset(offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch of any address reads nothing that the program can see, and every x86-64 processor has it.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_byte);
        }
    };
    prefetch_line(0);
    let mut left = size as isize - 1;
    while left >= align as isize {
        prefetch_line(left);
        left -= 64;
    }
}
