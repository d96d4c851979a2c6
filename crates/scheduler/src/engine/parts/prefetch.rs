//! A hint to the processor's cache.

const LINE: usize = 64;

/// Begins to load `value`, or the start of a large one. Overlapping these loads is most of the speed of the `timers`
/// benchmark.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    const MOST: usize = 8 * LINE;

    let (first, mut left) = (std::ptr::from_ref(value).cast::<i8>(), size_of_val(value).min(MOST) as isize - 1);
    prefetch_line(first);
    while left >= align_of_val(value) as isize {
        prefetch_line(first.wrapping_offset(left));
        left -= LINE as isize;
    }
}

#[inline]
fn prefetch_line(_byte: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing that the program can see, and every x86-64 processor has the instruction.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_byte);
    }
}
