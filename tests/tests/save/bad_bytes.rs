//! Cut, damaged, newer, oversized and made-up input.

use crate::kept_file::format_1;
use crate::prelude::*;
use crate::world::{Ecs, register_tour};
use serde::{Deserialize, Serialize};
use skipbeat_save::Data;
use std::collections::BTreeMap;

/// A file with a right length and checksum.
fn sealed(version: u32, payload: &[u8]) -> Vec<u8> {
    let mut bytes = [b"skipbeat", &version.to_le_bytes()[..], &(payload.len() as u32).to_le_bytes(), payload].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn payload(save: &Save) -> Vec<u8> {
    let bytes = save.to_bytes();
    bytes[16..bytes.len() - 4].to_vec()
}

#[test]
fn every_cut_is_refused_as_one() {
    let bytes = format_1().save.to_bytes();
    (0..bytes.len()).for_each(|length| assert_eq!(Save::from_bytes(&bytes[..length]), Err(SaveError::Cut), "{length}"));
    assert_eq!(Save::from_bytes(&[&bytes[..], &[0]].concat()), Err(SaveError::Damaged));
}

#[test]
fn every_flipped_bit_is_refused() {
    let mut bytes = format_1().save.to_bytes();
    for bit in 0..bytes.len() * 8 {
        bytes[bit / 8] ^= 1 << (bit % 8);
        match (bit / 8, Save::from_bytes(&bytes)) {
            (0..8, Err(SaveError::NotASave)) | (12..16, Err(SaveError::Cut)) | (8.., Err(SaveError::Damaged)) => {}
            (_, other) => panic!("bit {bit}: {other:?}"),
        }
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn a_newer_format_is_named() {
    let error = Save::from_bytes(&sealed(3, b"anything")).unwrap_err();
    assert_eq!(error.to_string(), "the save has format version 3, which needs a newer game");
}

#[test]
fn too_many_bytes_or_coroutines_are_refused() {
    let mut huge = vec![0; Save::MAX_BYTES + 1];
    huge[..8].copy_from_slice(b"skipbeat");
    assert_eq!(Save::from_bytes(&huge), Err(SaveError::TooLarge));

    let (head, coroutine) = (payload(&Run::new().save()), [2, 1, 0, 0]);
    let read = |count| Save::from_bytes(&sealed(1, &[head.clone(), coroutine.repeat(count)].concat())).map(drop);
    assert_eq!([read(1_000_000), read(1_000_001)], [Ok(()), Err(SaveError::TooLarge)]);
}

/// Noise, or a real payload with a few edits, most of which leave it well formed.
fn made_up(random: &mut fastrand::Rng, real: &[u8]) -> Vec<u8> {
    let mut payload = real.to_vec();
    if random.u8(..8) == 0 {
        let top = random.choice([3, 12, 255]).unwrap();
        payload.truncate(random.usize(..real.len()));
        payload.extend((0..random.usize(..400)).map(|_| random.u8(..=top)));
        return payload;
    }
    for _ in 0..random.u8(1..4) {
        let (at, from) = (random.usize(..payload.len()), random.usize(..real.len()));
        let end = payload.len().min(at + random.usize(1..12));
        match random.u8(..8) {
            0 => _ = payload.splice(at..at, real[from..].iter().copied().take(random.usize(..80))),
            1 => _ = payload.drain(at..end),
            2 => payload[at..end].fill(0xff),
            3 => payload[at] = random.u8(..),
            4 => payload[at] ^= 1 << random.u8(..8),
            _ => payload[at] = payload[at] & 0x80 | random.choice([0, 1, 2, 3, 0x7f]).unwrap(),
        }
    }
    payload
}

/// `SKIPBEAT_CASES` sets how many.
#[test]
fn made_up_payloads_with_a_right_checksum_neither_panic_nor_hang_nor_take_much_memory() {
    let cases = std::env::var("SKIPBEAT_CASES").map_or(10_000, |cases| cases.parse().unwrap());
    let (mut file, mut loads) = (format_1(), 0);
    let real = payload(&file.save);
    for seed in 0..cases {
        let (bytes, mut read) = (sealed(1, &made_up(&mut fastrand::Rng::with_seed(seed), &real)), None);
        let used = allocation_counter::measure(|| read = Save::from_bytes(&bytes).ok()).bytes_max;
        assert!(used <= 64 * bytes.len() as u64, "seed {seed}: reading took {used} bytes");
        let Some(save) = read else { continue };
        file.save = save;

        let mut ecs = Ecs::new(register_tour);
        // A made-up journal may well make a body fail. Nothing in the library may.
        ecs.runner.scheduler_mut().on_problem(move |problem| {
            let is_of_the_body = problem.kind != ProblemKind::Panic || problem.message.contains("add with overflow");
            assert!(is_of_the_body, "seed {seed}: {problem}");
        });
        ecs.restore(&file);
        let mut is_loaded = false;
        let load = || is_loaded = ecs.runner.load_or_restart(&mut ecs.world, &mut ecs.input, &file.save).is_ok();
        let used = allocation_counter::measure(load).bytes_max;
        assert!(used <= (4 << 20) + 1024 * bytes.len() as u64, "seed {seed}: loading took {used} bytes");
        assert!(is_loaded || ecs.runner.scheduler().is_empty(), "seed {seed}");
        loads += u64::from(is_loaded);
        ecs.run(3).tap(Key::Enter);
        ecs.run(3);
        _ = ecs.runner.save(&mut ecs.world, &mut ecs.input);
    }
    assert!(loads > cases / 10, "only {loads} of the cases loaded");
}

/// Each of these is written as ones and then a zero.
#[derive(Default, Serialize, Deserialize)]
struct Optional {
    next: Option<Box<Self>>,
}

#[derive(Default, Serialize, Deserialize)]
struct List(Vec<Self>);

#[derive(Default, Serialize, Deserialize)]
struct Map(BTreeMap<(), Self>);

#[derive(Default, Serialize, Deserialize)]
enum Variant {
    #[default]
    End,
    More(Box<Self>),
}

#[derive(Default, Serialize, Deserialize)]
enum Fields {
    #[default]
    End,
    More {
        next: Box<Self>,
    },
}

/// That many ones, and a zero.
struct Deep(usize);

impl Serialize for Deep {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = serializer.serialize_tuple(self.0 + 1)?;
        (0..=self.0)
            .try_for_each(|level| serde::ser::SerializeTuple::serialize_element(&mut bytes, &(level < self.0)))?;
        serde::ser::SerializeTuple::end(bytes)
    }
}

impl<'de> Deserialize<'de> for Deep {
    fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Ones;
        impl<'de> serde::de::Visitor<'de> for Ones {
            type Value = Deep;
            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("ones and a zero")
            }
            fn visit_seq<A: serde::de::SeqAccess<'de>>(self, mut bytes: A) -> Result<Deep, A::Error> {
                Ok(Deep(std::iter::from_fn(|| bytes.next_element::<bool>().ok()?).take_while(|one| *one).count()))
            }
        }
        reader.deserialize_tuple(usize::MAX, Ones)
    }
}

#[test]
fn a_value_nests_256_levels_and_a_made_up_one_cannot_overflow_the_stack() {
    async fn write(co: Co, depth: usize) {
        co.with(|_| Deep(depth));
        co.next_frame().await;
    }
    async fn read<T: Data + Default>(co: Co, _: usize) {
        co.with(|_| T::default());
        co.next_frame().await;
    }
    fn check<T: Data + Default + 'static>(deepest: usize) {
        let load = |depth| {
            let (mut old, mut new) = (Run::new(), Run::new());
            _ = (old.scheduler.register("lend", write), new.scheduler.register("lend", read::<T>));
            old.scheduler.start_saved(&mut old.game, write, depth);
            new.scheduler.load(&mut new.game, &old.save()).map(drop)
        };
        assert_eq!(load(deepest), Ok(()));
        for depth in [deepest + 1, 200_000] {
            assert!(matches!(load(depth), Err(SaveError::Mismatch(_))));
        }
    }
    check::<Optional>(127);
    check::<List>(127);
    check::<Map>(127);
    check::<Variant>(255);
    check::<Fields>(255);
}

#[test]
fn a_value_too_deep_to_load_is_reported_as_it_is_made_and_the_rest_is_saved() {
    trait Nested: Data + Default + 'static {
        fn wrap(self) -> Self;
    }
    macro_rules! nested {
        ($($type:ty: $wrap:expr,)*) => {$(impl Nested for $type {
            fn wrap(self) -> Self {
                $wrap(self)
            }
        })*};
    }
    #[derive(Default, Serialize, Deserialize)]
    struct Pair(u8, Option<Box<(Self, u8)>>);
    #[derive(Default, Serialize, Deserialize)]
    enum Tuple {
        #[default]
        End,
        More(u8, Box<Self>),
    }
    nested! {
        Optional: |inner| Optional { next: Some(Box::new(inner)) },
        List: |inner| List(vec![inner]),
        Map: |inner| Map(BTreeMap::from([((), inner)])),
        Variant: |inner| Variant::More(Box::new(inner)),
        Fields: |inner| Fields::More { next: Box::new(inner) },
        Pair: |inner| Pair(0, Some(Box::new((inner, 0)))),
        Tuple: |inner| Tuple::More(0, Box::new(inner)),
    }
    async fn lend<T: Nested>(co: Co, depth: usize) {
        co.with(|_| (0..depth).fold(T::default(), |inner, _| inner.wrap()));
        co.next_frame().await;
    }
    fn check<T: Nested>(deepest: usize) {
        let (mut old, mut new) = (Run::new(), Run::new());
        _ = (old.scheduler.register("lend", lend::<T>), new.scheduler.register("lend", lend::<T>));
        old.scheduler.start_saved(&mut old.game, lend::<T>, deepest);
        old.scheduler.start_saved(&mut old.game, lend::<T>, deepest + 1);
        let problems = old.problems();
        assert!(problems.len() == 1 && problems[0].message.contains("deeper than 256 levels"), "{problems:?}");
        let save = old.save();
        assert_eq!(save.left_out().len(), 1);
        new.scheduler.load(&mut new.game, &save).unwrap();
        assert_eq!(new.scheduler.inspect().count(), 1);
    }
    check::<Optional>(127);
    check::<List>(127);
    check::<Map>(127);
    check::<Variant>(255);
    check::<Fields>(255);
    check::<Pair>(84);
    check::<Tuple>(255);
}
