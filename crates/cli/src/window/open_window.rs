//! One window with its page: presents frames, and passes input on.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Sender;

use jsloop::{Answer, Bitmap, Clock, Dialog, DialogKind, Input, Page, Remote, Source, Viewport};
use pixels::wgpu::SurfaceError;
use pixels::{Pixels, PixelsBuilder, SurfaceTexture, wgpu};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

use super::compositor::{CompositorThread, Signal};
use super::dialog::OpenDialog;
use super::dock::{self, Dock};
use super::input::translate;
use super::monitor::MonitorWatch;
use super::{Message, zoom};
use crate::arguments::{Arguments, Start};
use crate::console::Console;
use crate::outputs::FRAMES_PRESENTED;
use crate::terminal::notice;
use crate::views::CompositorLane;
use crate::views::inspector::{Command, Inspector, panel};
use crate::{limits, run, views};

pub(super) struct OpenWindow {
    window: Arc<Window>,
    /// As events tell it. A window manager may announce a size before the window has it.
    whole: Viewport,
    /// `None` once the window is closing, or if the graphics adapter has failed.
    pixels: Option<Pixels<'static>>,
    compositor: CompositorThread,
    /// The page as last shown.
    bitmap: Option<Bitmap>,
    remote: Remote,
    inspector: Arc<Inspector>,
    dock: Option<Dock>,
    proxy: EventLoopProxy<Message>,
    title: String,
    /// For a page with no title.
    file_name: String,
    dialog: Option<OpenDialog>,
    /// Whether a field of the page's has the focus.
    takes_text: bool,
    /// `None` if the rate is fixed.
    monitor: Option<MonitorWatch>,
    /// A hidden page gets no frames, so a run that counts them is never hidden.
    can_hide: bool,
    occluded: bool,
    has_had_focus: bool,
    refresh_rate: f64,
    zoom: f64,
    /// In the page's CSS pixels.
    pointer: (f64, f64),
    /// Whether Control or Command is down.
    has_shortcut_key: bool,
    /// Winit empties a draft just before it commits it, too.
    has_emptied_draft: bool,
}

impl OpenWindow {
    /// Opens the window, and only then starts the page.
    pub(super) fn new(
        event_loop: &ActiveEventLoop,
        arguments: &Arguments,
        source: Source,
        proxy: EventLoopProxy<Message>,
    ) -> Result<Self, String> {
        let address = Source::printable_name(&arguments.subject.page.to_string_lossy());
        let file_name =
            Path::new(&address).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut size = LogicalSize::<u32>::from(arguments.subject.setting.size);
        size.width += arguments.inspect.map_or(0, |_| panel::WIDTH);
        let attributes = Window::default_attributes().with_title(&file_name).with_inner_size(size);
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .map_err(|it| format!("cannot open a window: {it}"))?,
        );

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
        let setting = &arguments.subject.setting;
        if arguments.replay.is_none() {
            options.viewport = if dock.is_some() { dock::split(whole)[0] } else { whole };
        }
        let follows_monitor = setting.refresh_rate.is_none() && arguments.replay.is_none();
        let mut monitor = follows_monitor.then(MonitorWatch::default);
        let rate = monitor.as_mut().and_then(|it| it.new_rate(&window));
        options.refresh_rate = rate.unwrap_or(options.refresh_rate);
        let (compositor, screen) =
            CompositorThread::start(proxy.clone(), Some(CompositorLane::new(inspector.clone())));
        let refresh_rate = options.refresh_rate;
        compositor.signal(Signal::Rate(Some(refresh_rate)));
        // A run with a bound is not waiting for anyone to close it.
        let teller = proxy.clone();
        let tell = Box::new(move || drop(teller.send_event(Message::BusyOrFreed)));
        limits::enforce(
            setting,
            &mut options,
            (setting.until.is_none() && setting.frames.is_none()).then_some(tell),
        );
        let (reporter, console) = (proxy.clone(), Console { is_node: setting.node.is_some() });
        run::spawn(
            arguments.clone(),
            options,
            move |options| Page::on_screen(source, options, console, screen, inbox),
            move |status| drop(reporter.send_event(Message::Finished(status))),
        );
        Ok(Self {
            window,
            whole,
            pixels: Some(pixels),
            compositor,
            bitmap: None,
            remote,
            inspector,
            dock,
            proxy,
            title: String::new(),
            file_name,
            dialog: None,
            takes_text: false,
            monitor,
            can_hide: setting.frames.is_none(),
            occluded: false,
            has_had_focus: false,
            refresh_rate,
            zoom: 1.0,
            pointer: (0.0, 0.0),
            has_shortcut_key: false,
            has_emptied_draft: false,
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
        self.window.set_title(&format!("{title}{}", limits::state_in_title()));
    }

    /// Lets a page that is paused or waits for an answer go on, too.
    pub(super) fn stop_presenting(&mut self) {
        (self.pixels, self.dock, self.dialog) = (None, None, None);
    }

    pub(super) fn set_takes_text(&mut self, takes_text: bool) {
        self.takes_text = takes_text;
        self.window.set_ime_allowed(takes_text);
    }

    pub(super) fn open_dialog(&mut self, dialog: Dialog, answers: Sender<Answer>) {
        self.present(self.compositor.take_bitmap());
        if self.pixels.is_some() {
            self.window.set_ime_allowed(dialog.kind == DialogKind::Prompt);
            let (behind, proxy) = (self.bitmap.clone(), self.proxy.clone());
            self.dialog = Some(OpenDialog::open(dialog, answers, behind, self.page_area(), proxy));
        }
    }

    /// With no window manager a window is never given the focus, and its page should still work.
    pub(super) fn set_focused(&mut self, has_focus: bool) {
        self.has_had_focus |= has_focus;
        if self.has_had_focus {
            self.send(Input::Focused(has_focus));
        }
    }

    pub(super) fn close_dialog(&mut self) {
        self.dialog = None;
        self.window.set_ime_allowed(self.takes_text);
        self.request_redraw();
    }

    fn page_area(&self) -> Viewport {
        let area = self.dock.as_ref().map_or(self.whole, |_| dock::split(self.whole)[0]);
        Viewport { scale: area.scale * self.zoom, ..area }
    }

    fn follow_monitor(&mut self) {
        if let Some(rate) = self.monitor.as_mut().and_then(|it| it.new_rate(&self.window)) {
            self.refresh_rate = rate;
            self.send(Input::RefreshRate(rate));
            self.set_compositors_rate();
        }
    }

    fn is_hidden(&self) -> bool {
        let Viewport { width, height, .. } = self.whole;
        let is_minimised = self.window.is_minimized() == Some(true) || width == 0 || height == 0;
        self.can_hide && (self.occluded || is_minimised)
    }

    fn set_compositors_rate(&self) {
        self.compositor.signal(Signal::Rate(Some(self.refresh_rate).filter(|_| !self.is_hidden())));
    }

    fn update_visibility(&self) {
        self.send(Input::Hidden(self.is_hidden()));
        self.set_compositors_rate();
    }

    /// As in a browser, a page cannot keep Ctrl+W for itself.
    pub(super) fn is_closed_by(&self, event: &WindowEvent) -> bool {
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.has_shortcut_key && event.state.is_pressed() && event.logical_key == "w"
            }
            event => matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed),
        }
    }

    pub(super) fn handle(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => {
                self.present(self.compositor.take_bitmap());
                self.follow_monitor();
            }
            WindowEvent::Resized(size) => self.resize(size),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.whole.scale = scale_factor;
                self.fit();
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
        let mut input = Some(input).filter(|it| !self.take_for_window(it));
        if let Some(dock) = &mut self.dock {
            input = input.and_then(|it| dock.filter(it, self.whole));
        }
        if let Some(Input::MouseMoved { x, y }) = &mut input {
            self.pointer = (*x / self.zoom, *y / self.zoom);
            (*x, *y) = self.pointer;
        }
        if let Some(dialog) = &mut self.dialog {
            input = input.and_then(|it| dialog.filter(it));
        }
        if let Some(Input::Wheel { x, y }) = input {
            self.compositor.signal(Signal::Wheel { pointer: self.pointer, by: (x, y) });
        }
        input.into_iter().for_each(|it| self.send(it));
    }

    /// Returns whether it goes no further.
    fn take_for_window(&mut self, input: &Input) -> bool {
        match input {
            Input::Modifiers(keys) => self.has_shortcut_key = keys.control || keys.meta,
            Input::Text(_) => self.has_emptied_draft = false,
            Input::Draft(text) => {
                self.has_emptied_draft = text.is_empty();
                return text.is_empty();
            }
            Input::KeyDown(key) if self.has_shortcut_key => {
                let Some(zoom) = zoom::after_key(self.zoom, &key.key) else { return false };
                self.zoom = zoom;
                self.fit();
                return true;
            }
            _ => {}
        }
        false
    }

    /// Called when no more events are waiting.
    pub(super) fn end_abandoned_draft(&mut self) {
        if std::mem::take(&mut self.has_emptied_draft) && self.dialog.is_none() {
            self.send(Input::Draft(String::new()));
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
            self.dialog.iter().for_each(|dialog| dialog.resize(self.page_area()));
            self.send(Input::Resized(self.page_area()));
            self.request_redraw();
        }
    }

    /// Waits for the frame that is being rasterised, and shows it.
    pub(super) fn present_last_frame(&mut self) {
        if let Some(bitmap) = self.compositor.finish() {
            self.present(Some(bitmap));
        }
    }

    /// With no new bitmap, shows the last again.
    fn present(&mut self, bitmap: Option<Bitmap>) {
        let Some(pixels) = &mut self.pixels else { return };
        let is_new = bitmap.is_some();
        self.bitmap = bitmap.or(self.bitmap.take());
        let whole = self.whole;
        let dock = self.dock.as_mut().filter(|_| whole.width > 0 && whole.height > 0);
        let page = self.dialog.as_mut().and_then(OpenDialog::bitmap).or(self.bitmap.as_ref());
        let composed = dock.map(|dock| dock.compose(page, whole));
        let shown = composed.as_ref().or(page);
        let outcome = shown.map_or(Ok(()), |bitmap| load(pixels, bitmap)).and_then(|()| {
            self.window.pre_present_notify();
            pixels.render()
        });
        match outcome {
            Ok(()) => _ = FRAMES_PRESENTED.fetch_add(is_new.into(), Ordering::Relaxed),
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
