//! Shows pictures in a window, through a graphics device that may be lost at any time.

use std::sync::{Arc, mpsc};

use anyhow::{Context, Result, anyhow};
use pixels::wgpu::{self, SurfaceError};
use pixels::{Pixels, ScalingMode, SurfaceTexture};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::contain::{contain, one_line};
use super::sizes::Sizes;
use crate::draw::{HEIGHT, WIDTH};

/// How many times running a device is made again.
const MAX_RETRIES: u32 = 3;
/// A device that has shown this many pictures was sound, so its loss starts the count afresh.
const PROVEN: u32 = 60;

pub(super) struct Screen {
    /// Absent only while it is replaced, since a window takes one surface at a time.
    device: Option<Device>,
    window: Arc<Window>,
    sizes: Sizes,
    retries: u32,
    /// Whether the last picture was given up on, after the window had been told to expect it.
    has_dropped_a_picture: bool,
}

struct Device {
    pixels: Pixels<'static>,
    faults: mpsc::Receiver<String>,
    fault_sender: mpsc::Sender<String>,
    first_fault: Option<String>,
    pictures_shown: u32,
}

impl Screen {
    pub(super) fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes =
            Window::default_attributes().with_title("skipbeat demo").with_inner_size(LogicalSize::new(WIDTH, HEIGHT));
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let sizes = Sizes { window: window.inner_size(), surface: None };
        Ok(Self { device: Some(Device::new(&window)?), window, sizes, retries: 0, has_dropped_a_picture: false })
    }

    pub(super) fn resize(&mut self, size: PhysicalSize<u32>) {
        self.sizes.window = size;
    }

    pub(super) fn request_redraw(&self) {
        self.window.request_redraw();
    }

    /// Whether the last picture may not have reached the window. Wayland sends no redraw until one does, so the next
    /// must be shown without waiting for that.
    pub(super) fn owes_a_picture(&mut self) -> bool {
        self.has_dropped_a_picture || self.device.as_mut().is_some_and(|device| device.fault().is_some())
    }

    pub(super) fn show(&mut self, picture: &[u8]) -> Result<()> {
        // Checked a frame late: closing the window causes a fault too, just before the event that says so.
        if let Some(fault) = self.device.as_mut().and_then(|device| device.fault().cloned()) {
            self.replace_device().with_context(|| format!("the graphics device was lost ({})", one_line(&fault)))?;
        }
        let Some(device) = &mut self.device else {
            return Ok(());
        };
        let shown = contain(|| {
            if !self.sizes.catch_up(|size| device.pixels.resize_surface(size.width, size.height).is_ok()) {
                return Ok(());
            }
            device.pixels.frame_mut().copy_from_slice(picture);
            self.window.pre_present_notify();
            self.has_dropped_a_picture = true;
            match device.pixels.render().map(|()| self.has_dropped_a_picture = false) {
                // The surface lags behind a window that is being resized or hidden.
                Ok(()) | Err(pixels::Error::Surface(SurfaceError::Outdated | SurfaceError::Timeout)) => Ok(()),
                Err(error) => Err(error.into()),
            }
        });
        match shown.and_then(|shown| shown) {
            Ok(()) => device.pictures_shown = device.pictures_shown.saturating_add(1),
            Err(error) => drop(device.fault_sender.send(error.root_cause().to_string())),
        }
        Ok(())
    }

    fn replace_device(&mut self) -> Result<()> {
        let old = self.device.take();
        let was_proven = old.as_ref().is_some_and(|device| device.pictures_shown >= PROVEN);
        _ = contain(|| drop(old));
        self.retries = if was_proven { 1 } else { self.retries + 1 };
        if self.retries > MAX_RETRIES {
            return Err(anyhow!("so were {MAX_RETRIES} new ones in a row; check the driver, or pass --headless"));
        }
        self.sizes.surface = None;
        self.device = Some(Device::new(&self.window)?);
        Ok(())
    }
}

impl Device {
    fn new(window: &Arc<Window>) -> Result<Self> {
        let size = window.inner_size();
        let surface = SurfaceTexture::new(size.width.max(1), size.height.max(1), Arc::clone(window));
        let made = contain(|| Pixels::new(WIDTH, HEIGHT, surface)).and_then(|made| Ok(made?));
        let mut pixels = made.map_err(|error| {
            anyhow!(
                "no usable graphics adapter ({error:#}); \
                 install a driver (Debian: mesa-vulkan-drivers) or pass --headless"
            )
        })?;
        // The default crops the picture in a small window. This takes effect at the first resize.
        pixels.set_scaling_mode(ScalingMode::Fill);

        // By default wgpu panics on an error, and says nothing of a loss.
        let (fault_sender, faults) = mpsc::channel();
        let (errors, losses) = (fault_sender.clone(), fault_sender.clone());
        pixels.device().on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(errors.send(error.to_string()))));
        pixels.device().set_device_lost_callback(move |reason, why| drop(losses.send(format!("{reason:?} {why}"))));
        Ok(Self { pixels, faults, fault_sender, first_fault: None, pictures_shown: 0 })
    }

    fn fault(&mut self) -> Option<&String> {
        self.first_fault = self.first_fault.take().or_else(|| self.faults.try_recv().ok());
        self.first_fault.as_ref()
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use winit::application::ApplicationHandler;
    use winit::event::WindowEvent;
    use winit::event_loop::EventLoop;
    use winit::platform::x11::EventLoopBuilderExtX11;
    use winit::window::WindowId;

    use super::*;

    struct OnScreen(fn(&mut Screen));

    impl ApplicationHandler for OnScreen {
        fn resumed(&mut self, event_loop: &ActiveEventLoop) {
            self.0(&mut Screen::open(event_loop).unwrap());
            event_loop.exit();
        }

        fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
    }

    /// Destroys the device, and gives how many of the next `frames` its successor shows.
    fn lose_device(screen: &mut Screen, frames: u32) -> Result<u32> {
        let picture = vec![255; (WIDTH * HEIGHT * 4) as usize];
        screen.device.as_ref().unwrap().pixels.device().destroy();
        screen.show(&picture)?;
        assert!(screen.owes_a_picture());
        (1..frames).try_for_each(|_| screen.show(&picture))?;
        assert!(!screen.owes_a_picture());
        Ok(screen.device.as_ref().unwrap().pictures_shown)
    }

    #[test]
    #[ignore = "needs an X server"]
    fn a_lost_device_is_made_again_until_that_stops_helping() {
        let event_loop = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
        let mut test = OnScreen(|screen| {
            for frames in [3, 3, PROVEN + 1, 3, 3, 3] {
                assert_eq!(lose_device(screen, frames).unwrap(), frames - 1);
            }
            let message = format!("{:#}", lose_device(screen, 3).unwrap_err());
            assert!(message.starts_with("the graphics device was lost (") && message.contains("3 new"), "{message}");
        });
        event_loop.run_app(&mut test).unwrap();
    }
}
