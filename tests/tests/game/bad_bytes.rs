//! Cut, damaged, newer, oversized and made-up input.

use crate::kept_file::VERSION_1;
use crate::rig::*;
use skipbeat_hecs::{SaveError, SavedGame};

/// A file with a right length and checksum.
fn sealed(version: u32, payload: &[u8]) -> Vec<u8> {
    let mut bytes = [b"skipgame", &version.to_le_bytes()[..], &(payload.len() as u32).to_le_bytes(), payload].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

const ENTITIES: u8 = 1;
const FREE: u8 = 3;

fn ids(item: u8, bits: &[u64]) -> Vec<u8> {
    let bytes: Vec<u8> = bits.iter().flat_map(|bits| bits.to_le_bytes()).collect();
    postcard::to_stdvec(&(item, bytes)).unwrap()
}

fn column(name: &str, values: &[u8]) -> Vec<u8> {
    postcard::to_stdvec(&(2u8, name, values)).unwrap()
}

/// A file with no coroutines, and these items.
fn file_of(items: &[Vec<u8>]) -> Vec<u8> {
    let coroutines = Game::new().try_save().unwrap().coroutines().to_bytes();
    sealed(1, &[postcard::to_stdvec(&(0u8, coroutines)).unwrap(), items.concat()].concat())
}

/// The bits of an entity of the first generation.
const fn id(id: u32) -> u64 {
    1 << 32 | id as u64
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    let read = |bytes: &[u8]| SavedGame::from_bytes(bytes).map(drop);
    (0..VERSION_1.len()).for_each(|length| assert_eq!(read(&VERSION_1[..length]), Err(SaveError::Cut), "{length}"));
    assert_eq!(read(&[VERSION_1, &[0]].concat()), Err(SaveError::Damaged));
    for bit in 0..VERSION_1.len() * 8 {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        match (bit / 8, read(&bytes)) {
            (0..8, Err(SaveError::NotASave)) | (12..16, Err(SaveError::Cut)) | (8.., Err(SaveError::Damaged)) => {}
            (_, other) => panic!("bit {bit}: {other:?}"),
        }
    }
}

#[test]
fn a_newer_an_oversized_and_another_kind_of_file_are_each_named() {
    let mut huge = vec![0; SavedGame::MAX_BYTES + 1];
    huge[..8].copy_from_slice(b"skipgame");
    let coroutines_alone = Game::new().try_save().unwrap().coroutines().to_bytes();
    let errors = [sealed(2, b"anything"), huge, coroutines_alone].map(|bytes| refusal(&mut Game::playing(), &bytes));
    assert_eq!(errors, [SaveError::Newer(2), SaveError::TooLarge, SaveError::NotASave]);
}

#[test]
fn ids_that_hecs_could_not_survive_are_refused() {
    assert!(Game::new().try_load(&file_of(&[ids(ENTITIES, &[id(1)]), ids(FREE, &[id(0)])])).is_ok());
    for (what, items) in [
        ("a huge id", vec![ids(ENTITIES, &[id(u32::MAX - 1)])]),
        ("a huge free id", vec![ids(FREE, &[id(1 << 30)])]),
        ("a gap", vec![ids(ENTITIES, &[id(0), id(2)])]),
        ("generation 0", vec![ids(ENTITIES, &[0])]),
        ("alive twice", vec![ids(ENTITIES, &[id(0)]), ids(ENTITIES, &[2 << 32])]),
        ("alive and free", vec![ids(ENTITIES, &[id(0)]), ids(FREE, &[id(0)])]),
        ("free twice", vec![ids(FREE, &[id(0), id(0)])]),
        ("components of free ids", vec![ids(FREE, &[id(0)]), column("gold", &[1])]),
        ("too few components", vec![ids(ENTITIES, &[id(0), id(1)]), column("gold", &[1])]),
    ] {
        assert_eq!(refusal(&mut Game::playing(), &file_of(&items)), SaveError::Damaged, "{what}");
    }
    let twice = file_of(&[ids(ENTITIES, &[id(0)]), column("gold", &[1]), column("gold", &[2])]);
    assert!(matches!(refusal(&mut Game::playing(), &twice), SaveError::BadValue { .. }));
}

/// A file with one item: `depth` bags, each with the list's head `list`, around a sword.
fn bags(depth: usize, list: &[u8]) -> Vec<u8> {
    let value = [[b"\xa1\x63Bag", list].concat().repeat(depth), b"\x65Sword".to_vec()].concat();
    file_of(&[ids(ENTITIES, &[id(0)]), column("item", &value)])
}

#[test]
fn a_value_nests_256_levels_in_a_save_and_in_a_load() {
    let mut game = Game::new();
    // A bag is an enum and a list.
    let deepest = game.load(&bags(127, b"\x81")).all::<Item>().remove(0);
    assert!(game.try_save().is_ok());
    for depth in [128, 200_000] {
        assert!(refusal(&mut game, &bags(depth, b"\x81")).to_string().ends_with("it nests deeper than 256 levels"));
    }
    game.world.spawn((Item::Bag(vec![deepest]),));
    assert!(game.try_save().unwrap_err().to_string().ends_with("it nests deeper than 256 levels"));
}

#[test]
fn a_list_that_claims_a_huge_length_is_refused_before_memory_is_reserved_for_it() {
    for head in [&b"\x99\xff\xff"[..], b"\x9a\x00\xff\xff\xff", b"\x9b\x00\x00\x00\x01\x00\x00\x00\x00"] {
        let (bytes, mut game, mut error) = (bags(100, head), Game::new(), None);
        let used = allocation_counter::measure(|| error = game.try_load(&bytes).err()).bytes_max;
        assert!(error.unwrap().to_string().ends_with("a list claims more items than there are bytes"));
        assert!(used < 64 << 10, "{used} bytes");
    }
}

/// The real payload with a few edits, most of which are past the coroutines, which have a checksum of their own.
fn made_up(random: &mut fastrand::Rng) -> Vec<u8> {
    let real = &VERSION_1[16..VERSION_1.len() - 4];
    let (_, rest) = postcard::take_from_bytes::<(u8, &[u8])>(real).unwrap();
    let (start, mut payload) = (if random.u8(..20) == 0 { 0 } else { real.len() - rest.len() }, real.to_vec());
    for _ in 0..random.u8(1..4) {
        let (at, from) = (random.usize(start..payload.len()), random.usize(start..real.len()));
        let end = payload.len().min(at + random.usize(1..12));
        match random.u8(..10) {
            0 => _ = payload.splice(at..at, real[from..].iter().copied().take(random.usize(..80))),
            1 => _ = payload.drain(at..end),
            2 => payload[at..end].fill(0xff),
            3 => payload[at..].iter_mut().for_each(|byte| *byte = random.u8(..6)),
            4 | 5 => payload[at] = random.u8(..),
            6 | 7 => payload[at] ^= 1 << random.u8(..8),
            _ => payload[at] = random.u8(..8),
        }
    }
    payload
}

/// `SKIPBEAT_CASES` sets how many.
#[test]
fn made_up_payloads_with_a_right_checksum_load_a_sound_world_or_change_nothing_in_little_memory() {
    let cases = std::env::var("SKIPBEAT_CASES").map_or(5_000, |cases| cases.parse().unwrap());
    let (mut loads, mut refusals) = (0, 0);
    for seed in 0..cases {
        let (bytes, mut read) = (sealed(1, &made_up(&mut fastrand::Rng::with_seed(seed))), None);
        let used = allocation_counter::measure(|| read = SavedGame::from_bytes(&bytes).ok()).bytes_max;
        assert!(used <= 64 * bytes.len() as u64, "seed {seed}: reading took {used} bytes");
        let Some(saved) = read else { continue };

        let (mut game, mut is_loaded) = (Game::playing(), false);
        let before = game.run(1).save();
        let load = || is_loaded = game.runner.load_game_or_restart(&mut game.world, &mut game.input, &saved).is_ok();
        let used = allocation_counter::measure(load).bytes_max;
        assert!(used <= (4 << 20) + 1024 * bytes.len() as u64, "seed {seed}: loading took {used} bytes");
        if !is_loaded {
            assert_eq!(game.save(), before, "seed {seed}");
            refusals += 1;
            continue;
        }
        loads += 1;
        // The quest may well miss a component. Nothing may panic.
        game.runner.scheduler_mut().on_problem(move |problem| {
            assert_eq!(problem.kind, skipbeat::ProblemKind::Error, "seed {seed}: {problem}");
        });
        let count = game.run(12).world.len();
        (0..5).for_each(|_| _ = game.world.spawn(()));
        assert_eq!(game.world.iter().count(), count as usize + 5, "seed {seed}");
        Game::new().load(&game.save());
    }
    assert!(loads > cases / 50 && refusals > cases / 50, "{loads} loaded, and {refusals} were refused by the load");
}
