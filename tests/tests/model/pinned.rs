//! Seeds, far past those of a usual run, on which the library and the reference once differed.

use crate::generate::{Generator, Mix, with_beats};
use crate::program::{Case, Host};
use crate::trace::listing;

/// Each with a checksum of its two cases, since any change to the generator's dice gives a seed another meaning.
const SEEDS: &[(u64, u32)] = &[
    (102_903, 0x5c65_1a8c),
    (163_929, 0x0f45_4d3a),
    (416_147, 0x8f67_13f4),
    (770_602, 0xc6ca_367c),
    (978_971, 0x781f_5a60),
];
/// Likewise, for the cases to which beats are added.
const SEEDS_WITH_BEATS: &[(u64, u32)] = &[
    (31_349, 0xcefa_57eb),
    (48_219, 0x38e3_82db),
    (174_750, 0xc5cb_e821),
    (254_447, 0x43f2_5970),
    (283_781, 0x51c4_d461),
    (632_370, 0x04fc_3f30),
    (988_108, 0x8db7_7752),
];

pub(crate) fn cases() -> impl Iterator<Item = Case> {
    cases_of(SEEDS, |case, _| case).chain(cases_of(SEEDS_WITH_BEATS, with_beats))
}

fn cases_of(seeds: &[(u64, u32)], finish: fn(Case, u64) -> Case) -> impl Iterator<Item = Case> {
    seeds.iter().flat_map(move |&(seed, checksum)| {
        let cases =
            [Host::Scheduler, Host::Runner].map(|host| finish(Generator::new(seed, host, Mix::All).case(), seed));
        let text: String = cases.iter().map(|case| listing(case, usize::MAX)).collect();
        let remedy = "add new kinds of step in a later pass with dice of its own, as `with_beats` does";
        assert_eq!(crc32fast::hash(text.as_bytes()), checksum, "seed {seed} now gives other cases: {remedy}");
        cases
    })
}
