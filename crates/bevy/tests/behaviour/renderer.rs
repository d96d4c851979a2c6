//! What the renderer is told of a skip, with a stand-in for it. The example game's tests use the real one.

use super::*;
use bevy_app::{AppLabel, SubApp};
use bevy_time::TimeUpdateStrategy;
use skipbeat_bevy::Runner;

type Mesh = Data<u32>;

/// The entities whose meshes have changed or gone.
#[derive(Resource, Default)]
struct List(Vec<Entity>);

/// Has the name of Bevy's own, and forgets as that does.
fn check_entities_needing_specialization(
    changed: Query<Entity, Changed<Mesh>>,
    mut removed: RemovedComponents<Mesh>,
    mut list: ResMut<List>,
) {
    list.0 = changed.iter().chain(removed.read()).collect();
}

#[derive(AppLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Renderer;

/// The entities that the renderer has not been told of, since they last changed.
#[derive(Resource, Default)]
struct Stale(Vec<Entity>);

/// A host after frame 1, whose scene changes or removes another mesh in each of 30 frames, and is then to be skipped.
fn skipping() -> (Ecs, skipbeat::Handle) {
    let mut ecs = Ecs::default();
    ecs.app.init_resource::<List>().init_resource::<Stale>();
    ecs.app.add_systems(PostUpdate, check_entities_needing_specialization);
    let mut renderer = SubApp::new();
    renderer.set_extract(|world, _| {
        let told = world.resource::<List>().0.clone();
        world.resource_mut::<Stale>().0.retain(|entity| !told.contains(entity));
    });
    ecs.app.insert_sub_app(Renderer, renderer);
    let meshes: Vec<_> = (0..30).map(|_| ecs.spawn(Data(0_u32))).collect();
    let scene = ecs.start(async move |co| {
        for (index, mesh) in meshes.into_iter().enumerate() {
            co.next_frame().await;
            co.world(|world| {
                match index % 2 {
                    0 => world.add(mesh, Data(1_u32)),
                    _ => _ = world.take_out::<Mesh>(mesh),
                }
                world.resource_mut::<Stale>().0.push(mesh);
            });
        }
    });
    ecs.step();
    let scene = ecs.handle(scene);
    scene.skip_world();
    (ecs, scene)
}

fn stale(ecs: &mut Ecs) -> usize {
    ecs.world().resource::<Stale>().0.len()
}

#[test]
fn the_first_picture_after_a_skip_has_every_change_also_that_of_the_frame_before_it() {
    let (mut ecs, scene) = skipping();
    ecs.step();
    assert_eq!((scene.is_running(), stale(&mut ecs)), (false, 0));
}

#[test]
fn on_the_wall_clock_each_picture_between_slices_has_every_change() {
    let (mut ecs, scene) = skipping();
    ecs.world().non_send_mut::<Runner>().set_world_skip_slice(Duration::ZERO);
    ecs.app.insert_resource(TimeUpdateStrategy::Automatic);
    while scene.is_running() {
        ecs.app.update();
        assert_eq!(stale(&mut ecs), 0);
    }
}

#[test]
fn where_a_slice_ends_unforeseen_its_changes_are_one_picture_late_and_none_is_lost() {
    for budget in 1..12 {
        let (mut ecs, scene) = skipping();
        ecs.scheduler().set_skip_budget(budget);
        while scene.is_running() {
            ecs.step();
            assert!(stale(&mut ecs) <= budget as usize + 1, "with a budget of {budget}");
        }
        ecs.step();
        assert_eq!(stale(&mut ecs), 0, "with a budget of {budget}");
    }
}
