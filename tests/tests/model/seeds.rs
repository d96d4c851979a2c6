//! Runs a property on many seeds, and reports the first that fails.

use crate::program::Case;
use crate::reduce::reduce;
use crate::trace::listing;
use std::cmp::min_by_key;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// From this many cases on, a property fails if too few of them show anything.
const ENOUGH_TO_JUDGE: u64 = 1_000;

fn seeds(default_cases: u64) -> Range<u64> {
    let first = setting("SKIPBEAT_SEED");
    let cases = setting("SKIPBEAT_CASES").unwrap_or(if first.is_some() { 1 } else { default_cases });
    first.unwrap_or(0)..first.unwrap_or(0).saturating_add(cases)
}

fn setting(name: &str) -> Option<u64> {
    let value = std::env::var(name).ok()?;
    Some(value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {value:?}")))
}

fn check_seed<T>(seed: u64, check: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(check))
        .unwrap_or_else(|_| panic!("a case panicked; replay with SKIPBEAT_SEED={seed}"))
}

/// For cases that cannot be reduced: it shows the shortest failure among the next few seeds.
pub(crate) fn for_each_seed(default_cases: u64, check: impl Fn(u64) -> Result<(), String>) {
    let mut seeds = seeds(default_cases);
    let failure = |seed| check_seed(seed, || check(seed)).err().map(|report| (seed, report));
    let Some(first_failure) = seeds.find_map(failure) else { return };
    let later = seeds.take(5_000).filter_map(failure).take(50);
    let (seed, report) = later.fold(first_failure, |best, next| min_by_key(best, next, |(_, report)| report.len()));
    panic!("replay with SKIPBEAT_SEED={seed}\n{report}");
}

/// `check` says which of `N` things a case had. Returns how often each was had, in percent, if enough cases ran.
pub(crate) fn for_each_case<const N: usize>(
    default_cases: u64,
    generate: impl Fn(u64) -> Case,
    check: impl Fn(&Case) -> Result<[bool; N], String>,
) -> Option<[f64; N]> {
    let (seeds, mut counts) = (seeds(default_cases), [0u64; N]);
    for seed in seeds.clone() {
        let case = generate(seed);
        let had = check_seed(seed, || check(&case)).unwrap_or_else(|first_report| {
            let case = reduce(case, |case| catch_unwind(AssertUnwindSafe(|| check(case).is_err())).unwrap_or(false));
            let report = check(&case).err().unwrap_or_else(|| format!("it passes now, but at first: {first_report}"));
            panic!("replay with SKIPBEAT_SEED={seed}\n{}{report}", listing(&case, usize::MAX));
        });
        counts.iter_mut().zip(had).for_each(|(count, had)| *count += u64::from(had));
    }
    let cases = seeds.end - seeds.start;
    (cases >= ENOUGH_TO_JUDGE).then(|| counts.map(|count| count as f64 * 100.0 / cases as f64))
}
