//! The window: feeds the game events and time, and shows its world.

mod connect;
mod contain;
mod screen;
mod sizes;

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::screen::Screen;
use crate::draw::Renderer;
use crate::game::Game;

const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// A connection to the window system.
pub(crate) struct Display(EventLoop<()>);

impl Display {
    /// Fails if there is no display to open a window on.
    pub(crate) fn connect() -> Result<Self> {
        connect::connect().map(Self)
    }

    /// Plays until the game ends or its window is closed.
    pub(crate) fn play(self, game: &mut Game) -> Result<()> {
        let mut app = App {
            game,
            renderer: Renderer::new(),
            screen: None,
            is_occluded: false,
            last_step: Instant::now(),
            next_step: Instant::now(),
            outcome: Ok(()),
        };
        let ran = self.0.run_app(&mut app);
        app.outcome.and(ran.context("the window system failed"))
    }
}

struct App<'a> {
    game: &'a mut Game,
    renderer: Renderer,
    screen: Option<Screen>,
    is_occluded: bool,
    last_step: Instant,
    next_step: Instant,
    /// `run_app` has no way to return a handler's error.
    outcome: Result<()>,
}

impl App<'_> {
    /// Each frame asks for the next redraw, since redraws are all that Windows sends while a title bar is dragged.
    fn frame(&mut self, event_loop: &ActiveEventLoop, should_draw: bool) {
        let Some(screen) = &mut self.screen else {
            return;
        };
        let now = Instant::now();
        self.game.step(now - self.last_step);
        self.last_step = now;
        if self.game.has_ended() {
            return self.exit(event_loop, Ok(()));
        }
        let shown = if should_draw { screen.show(self.game.draw(&mut self.renderer)) } else { Ok(()) };
        if shown.is_err() {
            return self.exit(event_loop, shown);
        }

        // Vsync does not cap a software driver. Resting last lets the next step see the latest presses.
        self.next_step = Instant::now().max(self.next_step + FRAME_TIME);
        thread::sleep(self.next_step.saturating_duration_since(Instant::now()));
        if !self.is_occluded {
            screen.request_redraw();
        }
    }

    fn exit(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        // Events may still follow, and drawing to a window that is gone panics.
        self.screen = None;
        if self.outcome.is_ok() {
            self.outcome = outcome;
        }
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match Screen::open(event_loop) {
            Ok(screen) => self.screen = Some(screen),
            Err(error) => self.exit(event_loop, Err(error)),
        }
        (self.last_step, self.next_step) = (Instant::now(), Instant::now());
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else {
            return;
        };
        self.game.handle(&event);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.exit(event_loop, Ok(())),
            WindowEvent::Resized(size) => screen.resize(size),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::RedrawRequested => self.frame(event_loop, !self.is_occluded),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.game.handle_device(&event);
    }

    // A hidden window gets no redraws, and its game goes on. Nor, on Wayland, does one whose last picture failed.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if Instant::now() >= self.next_step + FRAME_TIME {
            let should_draw = !self.is_occluded && self.screen.as_mut().is_some_and(Screen::owes_a_picture);
            self.frame(event_loop, should_draw);
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_step + FRAME_TIME));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection that it draws through.
        self.screen = None;
    }
}
