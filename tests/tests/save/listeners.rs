//! What loads make of listeners.

use crate::world::{Ecs, Hero};
use allocation_counter::measure;
use skipbeat_hecs::{Coroutine, InputInterrupt, Key, SavedCo};
use skipbeat_input::{Binding, Button, Modifier};

const JUMP: Button = Button::Custom(7);

async fn wait_to_jump(co: SavedCo, (): ()) {
    co.pressed(Binding::new(JUMP).while_held(Modifier::Shift).or(Key::KeyJ)).await;
}

fn registered() -> Ecs {
    Ecs::new(|runner| _ = runner.register("wait", wait_to_jump))
}

#[test]
fn loads_with_no_step_between_them_leave_memory_flat() {
    for binding in [Binding::new(Key::Space), Binding::new(Key::Space).hold(1.0)] {
        let mut ecs = registered();
        for _ in 0..100 {
            ecs.world.spawn((Hero::default(), Coroutine::saved(wait_to_jump, ()), InputInterrupt::on(&binding)));
        }
        ecs.run(2).input.press(Key::Space);
        let file = ecs.save();
        (0..20).for_each(|_| _ = ecs.load(&file));
        let heap = measure(|| (0..200).for_each(|_| _ = ecs.load(&file)));
        assert!(heap.bytes_current < 80_000, "{} bytes more for 20,000 loaded listeners", heap.bytes_current);
        ecs.run(101);
        assert!(ecs.runner.scheduler().is_empty(), "the press that was saved interrupts them all");
    }
}

#[test]
fn the_inspector_shows_an_action_by_its_name_before_and_after_a_load() {
    let keys = |ecs: &Ecs| ecs.runner.scheduler().inspect().next().unwrap().branches[0].detail.clone().unwrap();
    let mut ecs = registered();
    ecs.world.spawn((Hero::default(), Coroutine::saved(wait_to_jump, ())));
    assert_eq!(keys(ecs.run(1)), "Shift+Custom7, KeyJ");
    ecs.input.name_action(JUMP, "jump");
    assert_eq!(keys(&ecs), "Shift+jump, KeyJ");
    let file = ecs.save();
    ecs.load(&file);
    assert_eq!(keys(&ecs), "Shift+jump, KeyJ");
}

#[test]
fn after_loading_a_save_from_a_virtual_frame_the_host_sees_a_press_before_its_next_step() {
    async fn scene(co: SavedCo, (): ()) {
        co.seconds(1.0).await;
    }
    let registered = || Ecs::new(|runner| _ = runner.register("scene", scene));
    let mut first = registered();
    first.world.spawn((Hero::default(), Coroutine::saved(scene, ()), InputInterrupt::on(Key::Escape).skip_world()));
    first.run(1).tap(Key::Escape);
    assert!(first.run(1).runner.next_virtual_frame().is_some());
    let file = first.run(1).save();
    for ecs in [&mut registered(), &mut first] {
        ecs.restore(&file);
        ecs.load(&file);
        ecs.input.press(Key::F9);
        assert!(ecs.input.just_pressed(Key::F9));
        assert!(ecs.runner.next_virtual_frame().is_some());
        assert!(!ecs.input.is_held(Key::F9), "the next virtual frame hides it again");
    }
}
