//! The compositor's thread, between two one-slot mailboxes. A slow stage drops frames; it never queues
//! them. While no picture comes, it goes on from the last by itself.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use jsloop::{Bitmap, Compositor, Picture};
use winit::event_loop::EventLoopProxy;

use super::Message;
use super::screen::WindowScreen;
use crate::terminal::notice;
use crate::views::CompositorLane;

/// In frames: how long the page has for its next picture, before the compositor makes a frame of its own.
const PATIENCE: f64 = 1.75;

pub(super) struct Mailbox<T>(Mutex<Option<T>>);

impl<T> Mailbox<T> {
    fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(None)))
    }

    pub(super) fn swap(&self, new: Option<T>) -> Option<T> {
        std::mem::replace(&mut *self.0.lock().expect("a swap cannot panic"), new)
    }
}

pub(super) enum Signal {
    Picture,
    /// In the page's CSS pixels.
    Wheel {
        pointer: (f64, f64),
        by: (f64, f64),
    },
    /// Frames a second. With `None` it makes none of its own, as for a window that nobody sees.
    Rate(Option<f64>),
    Finish,
}

pub(super) struct CompositorThread {
    bitmaps: Arc<Mailbox<Bitmap>>,
    signals: Sender<Signal>,
    thread: Option<JoinHandle<()>>,
}

struct Work {
    compositor: Compositor,
    pictures: Arc<Mailbox<Picture>>,
    bitmaps: Arc<Mailbox<Bitmap>>,
    proxy: EventLoopProxy<Message>,
    /// Only the user's page has one.
    lane: Option<CompositorLane>,
    interval: Option<Duration>,
    has_failed: bool,
}

impl CompositorThread {
    pub(super) fn start(
        proxy: EventLoopProxy<Message>,
        lane: Option<CompositorLane>,
    ) -> (Self, WindowScreen) {
        let (pictures, bitmaps, (signals, received)) = (Mailbox::new(), Mailbox::new(), channel());
        let screen = WindowScreen::new(
            pictures.clone(),
            signals.clone(),
            lane.as_ref().map(|_| proxy.clone()),
        );
        let outbox = bitmaps.clone();
        let thread = thread::spawn(move || {
            let compositor = Compositor::default();
            Work {
                compositor,
                pictures,
                bitmaps: outbox,
                proxy,
                lane,
                interval: None,
                has_failed: false,
            }
            .run(&received)
        });
        (Self { bitmaps, signals, thread: Some(thread) }, screen)
    }

    pub(super) fn signal(&self, signal: Signal) {
        _ = self.signals.send(signal);
    }

    pub(super) fn take_bitmap(&self) -> Option<Bitmap> {
        self.bitmaps.swap(None)
    }

    /// Lets the thread finish what it has, and returns the bitmap that has not been shown, if any.
    pub(super) fn finish(&mut self) -> Option<Bitmap> {
        self.signals.send(Signal::Finish).ok()?;
        self.thread.take()?.join().ok()?;
        self.take_bitmap()
    }
}

impl Work {
    fn run(&mut self, signals: &Receiver<Signal>) {
        let mut wait = Duration::MAX;
        loop {
            let first = match signals.recv_timeout(wait) {
                Err(RecvTimeoutError::Disconnected) => Some(Signal::Finish),
                signal => signal.ok(),
            };
            let (start, mut is_last) = (Instant::now(), false);
            for signal in first.into_iter().chain(signals.try_iter()) {
                match signal {
                    Signal::Picture => {}
                    Signal::Wheel { pointer, by } => self.compositor.turn_wheel(pointer, by),
                    Signal::Rate(rate) => {
                        self.interval = rate.map(|it| Duration::from_secs_f64(it.recip()))
                    }
                    Signal::Finish => is_last = true,
                }
            }
            let is_new = self.pictures.swap(None).map(|it| self.compositor.show(it)).is_some();
            // A page that is paused or slowed is shown as it is.
            let goes_on =
                self.interval.is_some() && self.lane.as_ref().is_some_and(|it| !it.is_page_held());
            if is_new || (goes_on && !is_last) {
                self.draw(is_new, goes_on.then_some(start));
            }
            if is_last {
                return;
            }
            let interval = self.interval.filter(|_| goes_on && self.compositor.is_moving());
            let interval = interval.map(|it| it.mul_f64(if is_new { PATIENCE } else { 1.0 }));
            wait = interval.map_or(Duration::MAX, |it| it.saturating_sub(start.elapsed()));
        }
    }

    fn draw(&mut self, is_new: bool, time: Option<Instant>) {
        let (start, rasterized) = (Instant::now(), self.compositor.layers_rasterized());
        match self.compositor.draw(time) {
            Some(Ok(bitmap)) => {
                self.bitmaps.swap(Some(bitmap));
                _ = self.proxy.send_event(Message::BitmapReady);
                if let Some((lane, handover)) = self.lane.as_mut().zip(self.compositor.handover()) {
                    let run_time = |it: Instant| {
                        handover.run_time + it.saturating_duration_since(handover.time)
                    };
                    let rasterized = self.compositor.layers_rasterized() - rasterized;
                    lane.note_frame(run_time(start)..run_time(Instant::now()), is_new, rasterized);
                }
            }
            Some(Err(error)) if !std::mem::replace(&mut self.has_failed, true) => {
                notice(&error.to_string())
            }
            _ => {}
        }
        self.compositor.take_notice().inspect(|it| notice(it));
    }
}
