//! A group of listeners owns presses exactly as separate ones do.

use skipbeat_input::adapter::{GroupListener, GroupMember, Groups};
use skipbeat_input::{Binding, Input, Key, Listener};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

struct Member(Arc<AtomicBool>);

impl GroupMember for Member {
    fn is_active(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[test]
fn grouped_listeners_have_the_states_of_separate_ones() {
    let keys = [Key::KeyA, Key::KeyB];
    let bindings = [Binding::new(keys), Binding::new(keys[0]), Binding::new(keys[1]).priority(1)];
    let mut taken = 0;
    for seed in 0..300 {
        let (mut random, groups) = (fastrand::Rng::with_seed(seed), Groups::default());
        let (mut apart, mut together) = (Input::new(), Input::new());
        let mut all: Vec<(Listener, GroupListener<Member>, Arc<AtomicBool>)> = Vec::new();
        for _ in 0..200 {
            let (key, at) = (keys[random.usize(..2)], random.usize(..all.len().max(1)));
            match random.u8(..10) {
                0 | 1 => {
                    let (binding, active) = (&bindings[random.usize(..3)], Arc::new(AtomicBool::new(true)));
                    let (own, member) = (Member(Arc::clone(&active)), Member(Arc::clone(&active)));
                    let listener = apart.listen_while(binding, move || own.is_active());
                    all.push((listener, together.listen_in_group(binding, &groups, member), active));
                }
                2 | 3 => [&mut apart, &mut together].into_iter().for_each(|input| input.press_anew(key, None)),
                4..=6 => [&mut apart, &mut together].into_iter().for_each(Input::end_frame),
                _ if all.is_empty() => {}
                7 => drop(all.remove(at)),
                8 => _ = all[at].2.fetch_not(Relaxed),
                _ => {
                    let id = |active: &Arc<AtomicBool>| Arc::as_ptr(active).addr();
                    let own: BTreeSet<_> =
                        all.iter_mut().filter_map(|(own, _, active)| own.take_press().map(|_| id(active))).collect();
                    assert!(own.is_empty() || groups.has_presses(), "seed {seed}");
                    let grouped = groups.take_presses(|members| members.iter().map(|member| id(&member.0)).collect());
                    assert_eq!(own, grouped, "seed {seed}");
                    taken += own.len();
                }
            }
            assert_eq!(apart.state(), together.state(), "seed {seed}");
            all.iter().for_each(|(own, grouped, _)| assert_eq!(own.state(), grouped.state(), "seed {seed}"));
        }
    }
    assert!(taken > 300, "only {taken} presses were taken");
}

#[test]
fn listeners_with_one_binding_stay_with_their_own_keepers() {
    let (mut input, keepers) = (Input::new(), [Groups::default(), Groups::default()]);
    let member = || Member(Arc::new(AtomicBool::new(true)));
    let _all = [0, 0, 0, 1, 1, 0].map(|keeper| input.listen_in_group(&Key::Space.into(), &keepers[keeper], member()));
    input.press(Key::Space);
    assert_eq!(keepers.map(|keeper| keeper.take_presses(|members| members.len())), [4, 2]);
}

#[test]
fn a_group_gives_back_the_memory_of_a_burst_though_one_listener_stays() {
    let (mut input, groups, active) = (Input::new(), Groups::default(), Arc::new(AtomicBool::new(true)));
    let mut listen = || input.listen_in_group(&Key::Space.into(), &groups, Member(Arc::clone(&active)));
    let _lasting = listen();
    let heap = allocation_counter::measure(|| drop((0..20_000).map(|_| listen()).collect::<Vec<_>>()));
    assert!(heap.count_total < 200 && heap.bytes_current < 2_000, "{heap:?}");
}
