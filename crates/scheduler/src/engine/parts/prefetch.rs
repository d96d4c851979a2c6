//! A hint to the processor's cache.

const LINE: usize = 64;

/// Begins to load `value`, or the start of a large one. Overlapping these loads is most of the speed of the `timers`
/// benchmark.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    const MOST: usize = 8 * LINE;

    let (first, last) = (std::ptr::from_ref(value).cast::<i8>(), size_of_val(value).clamp(1, MOST) - 1);
    prefetch_line(first);
    if last >= align_of_val(value) {
        prefetch_line(first.wrapping_add(last));
    }
    let mut offset = LINE;
    while offset < last {
        prefetch_line(first.wrapping_add(offset));
        offset += LINE;
    }
}

/// Begins to load `COUNT` lines from the start of `value`, which takes a third of the instructions of reading its size.
#[inline]
pub(crate) fn prefetch_lines<const COUNT: usize, T: ?Sized>(value: &T) {
    (0..COUNT).for_each(|line| prefetch_line(std::ptr::from_ref(value).cast::<i8>().wrapping_add(line * LINE)));
}

#[inline]
fn prefetch_line(_byte: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing that the program can see, and every x86-64 processor has the instruction.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_byte);
    }
}
