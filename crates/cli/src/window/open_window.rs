//! One window with its page: presents frames, and passes input on.

use std::sync::Arc;

use jsloop::{Bitmap, Clock, Input, Page, Remote, Source, Viewport};
use pixels::wgpu::SurfaceError;
use pixels::{Pixels, PixelsBuilder, SurfaceTexture, wgpu};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

use super::Message;
use super::dock::{self, Dock};
use super::input::translate;
use super::raster::RasterThread;
use crate::arguments::{Arguments, Start};
use crate::terminal::{Terminal, notice};
use crate::views::inspector::{Command, Inspector, panel};
use crate::{limits, run, views};

pub(super) struct OpenWindow {
    window: Arc<Window>,
    /// As events tell it. A window manager may announce a size before the window has it.
    whole: Viewport,
    /// `None` once the window is closing, or if the graphics adapter has failed.
    pixels: Option<Pixels<'static>>,
    raster: RasterThread,
    /// The page as last shown.
    bitmap: Option<Bitmap>,
    remote: Remote,
    inspector: Arc<Inspector>,
    dock: Option<Dock>,
    proxy: EventLoopProxy<Message>,
    title: String,
    /// For a page with no title.
    file_name: String,
    follows_monitor: bool,
    occluded: bool,
    frames_presented: u64,
}

fn monitor_rate(window: &Window) -> Option<f64> {
    let millihertz = window.current_monitor()?.refresh_rate_millihertz()?;
    (millihertz > 0).then(|| f64::from(millihertz) / 1000.0)
}

impl OpenWindow {
    /// Opens the window, and only then starts the page.
    pub(super) fn new(
        event_loop: &ActiveEventLoop,
        arguments: &Arguments,
        source: Source,
        proxy: EventLoopProxy<Message>,
    ) -> Result<Self, String> {
        let file_name =
            arguments.subject.page.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut size = LogicalSize::<u32>::from(arguments.subject.setting.size);
        size.width += arguments.inspect.map_or(0, |_| panel::WIDTH);
        let attributes = Window::default_attributes().with_title(&file_name).with_inner_size(size);
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .map_err(|it| format!("cannot open a window: {it}"))?,
        );

        window.set_ime_allowed(true);

        let PhysicalSize { width, height } = window.inner_size();
        let whole = Viewport { width, height, scale: window.scale_factor() };
        let (width, height) = (width.max(1), height.max(1));
        // Bytes go to the screen as they are. In software, blending and sRGB would cost more than the page.
        let pixels =
            PixelsBuilder::new(width, height, SurfaceTexture::new(width, height, window.clone()))
                .texture_format(wgpu::TextureFormat::Rgba8Unorm)
                .surface_texture_format(wgpu::TextureFormat::Bgra8Unorm)
                .blend_state(wgpu::BlendState::REPLACE)
                .clear_color(wgpu::Color::WHITE)
                .build()
                .map_err(|error| format!("there is no usable graphics adapter: {error}"))?;

        let (remote, inbox) = Remote::with_inbox();
        let inspector = Arc::new(Inspector::new(remote.clone()));
        views::add_inspector(inspector.clone());
        if arguments.inspect == Some(Start::Paused) {
            inspector.command(Command::Pause);
        }
        let dock = arguments.inspect.map(|_| Dock::open(inspector.clone(), whole, proxy.clone()));

        let mut options = arguments.options(Clock::Real);
        options.viewport = if dock.is_some() { dock::split(whole)[0] } else { whole };
        options.refresh_rate = arguments
            .subject
            .setting
            .refresh_rate
            .or(monitor_rate(&window).filter(|_| arguments.replay.is_none()))
            .unwrap_or(options.refresh_rate);
        let (raster, screen) = RasterThread::start(proxy.clone());
        // A run with a bound is not waiting for anyone to close it.
        let (setting, teller) = (&arguments.subject.setting, proxy.clone());
        let tell = Box::new(move || drop(teller.send_event(Message::StuckOrFreed)));
        limits::enforce(
            setting,
            (setting.until.is_none() && setting.frames.is_none()).then_some(tell),
        );
        let reporter = proxy.clone();
        run::spawn(
            arguments.clone(),
            options.clock,
            || Page::on_screen(source, options, Terminal, screen, inbox),
            move |finished| drop(reporter.send_event(Message::Finished(finished))),
        );
        let (pixels, follows_monitor) =
            (Some(pixels), arguments.subject.setting.refresh_rate.is_none());
        Ok(Self {
            window,
            whole,
            pixels,
            raster,
            bitmap: None,
            remote,
            inspector,
            dock,
            proxy,
            title: String::new(),
            file_name,
            follows_monitor,
            occluded: false,
            frames_presented: 0,
        })
    }

    pub(super) fn send(&self, input: Input) {
        self.remote.send(input);
    }

    pub(super) fn request_redraw(&self) {
        if self.pixels.is_some() {
            self.window.request_redraw();
        }
    }

    pub(super) fn set_title(&mut self, title: &str) {
        self.title = title.replace(char::is_control, " ");
        self.show_title();
    }

    pub(super) fn show_title(&self) {
        let title = if self.title.is_empty() { &self.file_name } else { &self.title };
        self.window
            .set_title(&format!("{title}{}", if limits::is_stuck() { " (stuck)" } else { "" }));
    }

    /// Lets a paused page go on, too.
    pub(super) fn stop_presenting(&mut self) {
        (self.pixels, self.dock) = (None, None);
    }

    fn update_visibility(&self) {
        let Viewport { width, height, .. } = self.whole;
        let is_minimised = self.window.is_minimized() == Some(true) || width == 0 || height == 0;
        self.send(Input::Hidden(self.occluded || is_minimised));
    }

    pub(super) fn handle(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => self.present(self.raster.take_bitmap()),
            WindowEvent::Resized(size) => self.resize(size),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.whole.scale = scale_factor;
                self.fit();
            }
            WindowEvent::Moved(_) if self.follows_monitor => {
                monitor_rate(&self.window)
                    .into_iter()
                    .for_each(|rate| self.send(Input::RefreshRate(rate)));
            }
            WindowEvent::Occluded(occluded) => {
                self.occluded = occluded;
                self.update_visibility();
            }
            event => {
                translate(event, self.whole.scale).into_iter().for_each(|it| self.take_input(it))
            }
        }
    }

    fn take_input(&mut self, input: Input) {
        match &mut self.dock {
            Some(dock) => dock.filter(input, self.whole).into_iter().for_each(|it| self.send(it)),
            None => self.send(input),
        }
    }

    /// The window grows or shrinks, so that the page keeps its size.
    pub(super) fn toggle_dock(&mut self) {
        let whole = self.whole;
        let width = match self.dock.take() {
            Some(_) => dock::split(whole)[0].width,
            None => {
                self.dock = Some(Dock::open(self.inspector.clone(), whole, self.proxy.clone()));
                whole.width + dock::panel_width(whole.scale)
            }
        };
        if self.window.is_maximized() || self.window.fullscreen().is_some() {
            self.fit();
        } else if let Some(size) =
            self.window.request_inner_size(PhysicalSize::new(width, whole.height))
        {
            self.resize(size);
        }
    }

    fn resize(&mut self, PhysicalSize { width, height }: PhysicalSize<u32>) {
        self.whole = Viewport { width, height, ..self.whole };
        self.fit();
    }

    /// Tells the page and the panel how much of the window they have.
    pub(super) fn fit(&mut self) {
        self.update_visibility();
        let viewport = self.whole;
        // A size of zero is refused, and the page keeps the one that it had.
        let resized =
            self.pixels.as_mut().map(|it| it.resize_surface(viewport.width, viewport.height));
        if let Some(Ok(())) = resized {
            self.dock.iter().for_each(|dock| dock.resize(viewport));
            self.send(Input::Resized(
                self.dock.as_ref().map_or(viewport, |_| dock::split(viewport)[0]),
            ));
            self.request_redraw();
        }
    }

    /// Waits for the frame that is being rasterised, shows it, and returns the count of all shown.
    pub(super) fn present_last_frame(&mut self) -> u64 {
        if let Some(bitmap) = self.raster.finish() {
            self.present(Some(bitmap));
        }
        self.frames_presented
    }

    /// With no new bitmap, shows the last again.
    fn present(&mut self, bitmap: Option<Bitmap>) {
        let Some(pixels) = &mut self.pixels else { return };
        let is_new = bitmap.is_some();
        self.bitmap = bitmap.or(self.bitmap.take());
        let whole = self.whole;
        let dock = self.dock.as_mut().filter(|_| whole.width > 0 && whole.height > 0);
        let composed = dock.map(|dock| dock.compose(self.bitmap.as_ref(), whole));
        let shown = composed.as_ref().or(self.bitmap.as_ref());
        let outcome = shown.map_or(Ok(()), |bitmap| load(pixels, bitmap)).and_then(|()| {
            self.window.pre_present_notify();
            pixels.render()
        });
        match outcome {
            Ok(()) => self.frames_presented += u64::from(is_new),
            // The event of the new size is on its way, and so is another frame.
            Err(pixels::Error::Surface(SurfaceError::Outdated | SurfaceError::Timeout)) => {}
            Err(error) => {
                notice(&format!("the window can show no more frames: {error}"));
                self.stop_presenting();
            }
        }
    }
}

fn load(pixels: &mut Pixels, bitmap: &Bitmap) -> Result<(), pixels::Error> {
    if (pixels.texture().width(), pixels.texture().height()) != (bitmap.width, bitmap.height) {
        pixels.resize_buffer(bitmap.width, bitmap.height)?;
    }
    pixels.frame_mut().copy_from_slice(&bitmap.rgba);
    Ok(())
}
