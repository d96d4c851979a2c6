//! Waiting for assets.

use super::*;

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), SkipbeatPlugin));
    app.init_asset::<AudioSource>().init_asset_loader::<bevy::audio::AudioLoader>();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app
}

/// Plays a skipped scene that waits for an asset, and gives its result.
fn wait_for(asset: impl FnOnce(&mut World) -> Handle<AudioSource>) -> Result<(), String> {
    let mut app = app();
    let asset = asset(app.world_mut());
    let (coroutine, mut scene) = Coroutine::returning(async move |co| {
        co.next_frame().await;
        let asset = co.until_loaded(asset).await.map_err(|error| error.to_string())?;
        co.world(|world| assert!(world.resource::<Assets<AudioSource>>().contains(&asset)));
        Ok(())
    });
    app.world_mut().spawn(coroutine);
    app.update();
    scene.skip_world();
    while scene.is_running() {
        app.update();
    }
    scene.take().expect("it has not panicked")
}

#[test]
fn a_wait_ends_with_the_asset_or_with_the_reason_why_there_is_none() {
    assert_eq!(wait_for(|world| world.load_asset("bell.wav")), Ok(()));
    let made = AudioSource { bytes: [].into() };
    assert_eq!(wait_for(|world| world.resource_mut::<Assets<AudioSource>>().add(made)), Ok(()));
    assert!(wait_for(|world| world.load_asset("gong.wav")).unwrap_err().contains("gong.wav"));
    assert!(wait_for(|_| Handle::default()).unwrap_err().contains("does not exist"));
}

#[test]
fn a_skip_runs_nothing_ahead_while_an_asset_is_on_its_way() {
    async fn saved(co: SavedCo, (): ()) -> Result<(), Error> {
        let never =
            co.content(|server: &AssetServer| server.add_async(std::future::pending::<std::io::Result<_>>()))?;
        co.until_loaded::<AudioSource>(never).await.map(drop)
    }
    async fn plain(co: Co) -> Result<(), Error> {
        saved(co.into(), ()).await
    }

    for coroutine in [Coroutine::saved(saved, ()), Coroutine::fallible(plain)] {
        let mut app = app();
        let scene = app.add_saved("saved", saved).world_mut().start_coroutine(coroutine);
        app.update();
        scene.skip_world();
        (0..10).for_each(|_| app.update());
        assert_eq!((scene.status(), app.world().resource::<Time>().elapsed()), (Status::Running, FRAME * 10));
    }
}
