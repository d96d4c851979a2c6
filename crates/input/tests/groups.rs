//! A group of listeners owns presses exactly as separate ones do.

use skipbeat_input::adapter::{GroupListener, GroupMember};
use skipbeat_input::{Binding, Input, Key, Listener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

struct Member(Arc<AtomicBool>);

impl GroupMember for Member {
    type Shared = ();

    fn is_active(&self) -> bool {
        self.0.load(Relaxed)
    }

    fn on_press<'a>((): &(), _: impl Iterator<Item = &'a Self>) {}
}

#[test]
fn grouped_listeners_have_the_states_of_separate_ones() {
    let keys = [Key::KeyA, Key::KeyB];
    let bindings = [Binding::new(keys), Binding::new(keys[0]), Binding::new(keys[1]).priority(1)];
    let mut taken = 0;
    for seed in 0..300 {
        let (mut random, shared) = (fastrand::Rng::with_seed(seed), Arc::new(()));
        let (mut apart, mut together) = (Input::new(), Input::new());
        let mut all: Vec<(Listener, GroupListener<Member>, Arc<AtomicBool>)> = Vec::new();
        for _ in 0..200 {
            let (key, at) = (keys[random.usize(..2)], random.usize(..all.len().max(1)));
            match random.u8(..10) {
                0 | 1 => {
                    let (binding, active) = (&bindings[random.usize(..3)], Arc::new(AtomicBool::new(true)));
                    let (own, member) = (Member(Arc::clone(&active)), Member(Arc::clone(&active)));
                    let listener = apart.listen_while(binding, move || own.is_active());
                    all.push((listener, together.listen_in_group(binding, &shared, member).ok().unwrap(), active));
                }
                2 | 3 => [&mut apart, &mut together].into_iter().for_each(|input| input.press_anew(key, None)),
                4..=6 => [&mut apart, &mut together].into_iter().for_each(Input::end_frame),
                _ if all.is_empty() => {}
                7 => drop(all.remove(at)),
                8 => _ = all[at].2.fetch_not(Relaxed),
                _ => {
                    let press = all[at].0.take_press();
                    assert_eq!(press, all[at].1.take_press(), "seed {seed}");
                    taken += u32::from(press.is_some());
                }
            }
            assert_eq!(apart.state(), together.state(), "seed {seed}");
            all.iter().for_each(|(own, grouped, _)| assert_eq!(own.state(), grouped.state(), "seed {seed}"));
        }
    }
    assert!(taken > 300, "only {taken} presses were taken");
}

#[test]
fn a_group_gives_back_the_memory_of_a_burst_though_one_listener_stays() {
    let (mut input, shared, active) = (Input::new(), Arc::new(()), Arc::new(AtomicBool::new(true)));
    let mut listen = || input.listen_in_group(&Key::Space.into(), &shared, Member(Arc::clone(&active))).ok().unwrap();
    let _lasting = listen();
    let heap = allocation_counter::measure(|| drop((0..20_000).map(|_| listen()).collect::<Vec<_>>()));
    assert!(heap.count_total < 200 && heap.bytes_current < 2_000, "{heap:?}");
}
