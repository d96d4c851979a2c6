//! The picture after a skip is the watched one, whatever the scene does to meshes and materials.

use super::*;
use bevy::camera::RenderTarget;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::sprite_render::AlphaMode2d;

type Material = MeshMaterial2d<ColorMaterial>;

const CLEAR: Color = Color::srgba(0.0, 1.0, 0.0, 0.3);

fn swap_material(world: &mut World, entity: Entity) {
    let clear = world.resource_mut::<Assets<ColorMaterial>>().add(CLEAR);
    world.entity_mut(entity).insert(MeshMaterial2d(clear));
}

fn edit_material(world: &mut World, entity: Entity) {
    let id = world.get::<Material>(entity).unwrap().id();
    let clear = ColorMaterial { color: CLEAR, alpha_mode: AlphaMode2d::Blend, ..default() };
    world.resource_mut::<Assets<ColorMaterial>>().insert(id, clear).unwrap();
}

/// Its vertices have another layout, so it needs another pipeline.
fn colored_triangle() -> Mesh {
    Mesh::from(RegularPolygon::new(8.0, 3))
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, vec![[0.0, 0.0, 1.0, 1.0]; 3])
}

fn swap_mesh(world: &mut World, entity: Entity) {
    let mesh = world.resource_mut::<Assets<Mesh>>().add(colored_triangle());
    world.entity_mut(entity).insert(Mesh2d(mesh));
}

fn edit_mesh(world: &mut World, entity: Entity) {
    let id = world.get::<Mesh2d>(entity).unwrap().id();
    world.resource_mut::<Assets<Mesh>>().insert(id, colored_triangle()).unwrap();
}

const CHANGES: [fn(&mut World, Entity); 8] = [
    // In the real frame before the slice.
    swap_material,
    swap_material,
    edit_material,
    swap_mesh,
    edit_mesh,
    |world, entity| _ = world.entity_mut(entity).remove::<Material>(),
    |world, entity| _ = world.entity_mut(entity).remove::<Mesh2d>(),
    |world, entity| _ = world.despawn(entity),
];

#[derive(Resource)]
struct Picture(Vec<u8>);

fn picture(app: &mut App, image: &Handle<Image>) -> Vec<u8> {
    (0..3).for_each(|_| app.update());
    app.world_mut().spawn(Screenshot::image(image.clone())).observe(
        |shot: On<ScreenshotCaptured>, mut commands: Commands| {
            commands.insert_resource(Picture(shot.image.data.clone().unwrap()));
        },
    );
    loop {
        app.update();
        if let Some(Picture(pixels)) = app.world_mut().remove_resource() {
            return pixels;
        }
    }
}

/// The pictures before and after a scene that makes each change to a square of its own.
fn play(skip_budget: Option<u32>) -> [Vec<u8>; 2] {
    let mut app = headless(|_| {});
    let world = app.world_mut();
    let image = Image::new_target_texture(192, 32, TextureFormat::Rgba8UnormSrgb, None);
    let image = world.resource_mut::<Assets<Image>>().add(image);
    world.spawn((Camera2d, RenderTarget::Image(image.clone().into())));
    let squares: [Entity; CHANGES.len()] = std::array::from_fn(|index| {
        let mesh = Mesh2d(world.resource_mut::<Assets<Mesh>>().add(Rectangle::new(16.0, 16.0)));
        let material = MeshMaterial2d(world.resource_mut::<Assets<ColorMaterial>>().add(Color::WHITE));
        world.spawn((mesh, material, Transform::from_xyz(index as f32 * 20.0 - 70.0, 0.0, 0.0))).id()
    });
    let before = picture(&mut app, &image);
    let scene = app.world_mut().start_coroutine(Coroutine::new(async move |co| {
        co.next_frame().await;
        for (change, square) in CHANGES.into_iter().zip(squares) {
            co.world(|world| change(world, square));
            co.frames(2).await;
        }
    }));
    app.update();
    if let Some(budget) = skip_budget {
        app.world_mut().non_send_mut::<Runner>().scheduler_mut().set_skip_budget(budget);
        scene.skip_world();
    }
    while scene.is_running() {
        app.update();
    }
    [before, picture(&mut app, &image)]
}

#[test]
#[ignore = "needs a graphics driver"]
fn after_a_skip_every_changed_mesh_and_material_looks_as_it_does_when_watched() {
    let [before, watched] = play(None);
    let middle = |picture: &[u8], square: usize| picture[(16 * 192 + 26 + square * 20) * 4..][..4].to_vec();
    for square in 0..CHANGES.len() {
        assert_ne!(middle(&before, square), middle(&watched, square), "change {square} shows");
    }
    for budget in [1000, 5] {
        let [_, skipped] = play(Some(budget));
        for square in 0..CHANGES.len() {
            assert_eq!(middle(&skipped, square), middle(&watched, square), "change {square}, in slices of {budget}");
        }
        assert!(skipped == watched);
    }
}
