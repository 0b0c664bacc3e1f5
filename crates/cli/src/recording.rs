//! The animated GIF that `--record` writes, on a thread of its own as the frames come.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gif::{Encoder, Frame, Repeat};
use image::{RgbaImage, imageops};
use jsloop::{Bitmap, Clock, Page, Picture, Rasterizer};

use crate::terminal::notice;

/// In the format's hundredths of a second. Viewers play anything shorter as a tenth.
const SHORTEST_DELAY: u64 = 2;
/// From 1, the best palette, to 30, the fastest.
const QUANTISING_SPEED: i32 = 20;

type Failure = Box<dyn Error + Send + Sync>;

enum Message {
    Frame(Duration, Picture),
    End(Duration, Bitmap),
}

pub struct Recording {
    path: PathBuf,
    sender: SyncSender<Message>,
    thread: JoinHandle<Result<(), Failure>>,
}

impl Recording {
    pub fn start(page: &mut Page, path: &Path, clock: Clock) -> Self {
        let (sender, receiver) = sync_channel(2);
        let frames = sender.clone();
        page.record(move |time, picture| match clock {
            Clock::Virtual => drop(frames.send(Message::Frame(time, picture))),
            // Waiting for the encoder would slow the page, so frames are dropped.
            Clock::Real => drop(frames.try_send(Message::Frame(time, picture))),
        });
        let file = File::create(path);
        Self { path: path.into(), sender, thread: thread::spawn(move || encode(&receiver, file?)) }
    }

    pub fn finish(self, page: &mut Page) -> Result<(), String> {
        let failure = |cause: &dyn Error| format!("cannot write {}: {cause}", self.path.display());
        let last = page.screenshot().map_err(|it| failure(&it))?;
        // If the thread has gone, joining it says why.
        let _ = self.sender.send(Message::End(page.now(), last));
        self.thread
            .join()
            .unwrap_or_else(|_| Err("the encoder failed".into()))
            .map_err(|it| failure(&*it))
    }
}

fn encode(messages: &Receiver<Message>, file: File) -> Result<(), Failure> {
    let (mut rasterizer, mut film) = (Rasterizer::default(), None);
    let mut file = Some(BufWriter::new(file));
    for message in messages {
        let (time, bitmap, is_last) = match message {
            Message::Frame(time, picture) => (time, rasterizer.rasterize(picture)?, false),
            Message::End(time, bitmap) => (time, bitmap, true),
        };
        rasterizer.take_notice().inspect(|it| notice(it));
        let time = time.as_millis() as u64 / 10;
        let picture = RgbaImage::from_raw(bitmap.width, bitmap.height, bitmap.rgba)
            .ok_or("a frame is cut short")?;
        match (file.take(), &mut film) {
            (Some(file), _) => film = Some(Film::new(file, time, picture)?),
            (None, film) => film.iter_mut().try_for_each(|it| it.add(time, &picture))?,
        }
        if is_last {
            return film.map_or(Ok(()), |film| film.end(time));
        }
    }
    Ok(())
}

/// A frame is written when the next arrives, since only then is its length known.
struct Film {
    encoder: Encoder<BufWriter<File>>,
    written: Option<RgbaImage>,
    current: RgbaImage,
    current_since: u64,
}

impl Film {
    fn new(file: BufWriter<File>, time: u64, first: RgbaImage) -> Result<Self, Failure> {
        let mut encoder =
            Encoder::new(file, first.width().try_into()?, first.height().try_into()?, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, written: None, current: first, current_since: time })
    }

    fn add(&mut self, time: u64, picture: &RgbaImage) -> Result<(), Failure> {
        if *picture != self.current && time >= self.current_since + SHORTEST_DELAY {
            self.write_current(time)?;
        }
        // The film keeps its first size when the window does not.
        imageops::replace(&mut self.current, picture, 0, 0);
        Ok(())
    }

    fn end(mut self, time: u64) -> Result<(), Failure> {
        self.write_current(time)?;
        self.encoder.into_inner()?.into_inner()?;
        Ok(())
    }

    fn write_current(&mut self, until: u64) -> Result<(), Failure> {
        let [left, top, width, height] = self.changed_area();
        let mut pixels = imageops::crop_imm(&self.current, left, top, width, height).to_image();
        self.encoder.write_frame(&Frame {
            left: left.try_into()?,
            top: top.try_into()?,
            delay: until
                .saturating_sub(self.current_since)
                .max(SHORTEST_DELAY)
                .try_into()
                .unwrap_or(u16::MAX),
            ..Frame::from_rgba_speed(
                width.try_into()?,
                height.try_into()?,
                &mut pixels,
                QUANTISING_SPEED,
            )
        })?;
        (self.written, self.current_since) = (Some(self.current.clone()), until);
        Ok(())
    }

    /// Left, top, width and height; never empty.
    fn changed_area(&self) -> [u32; 4] {
        let Some(written) = &self.written else {
            return [0, 0, self.current.width(), self.current.height()];
        };
        let changed = self
            .current
            .enumerate_pixels()
            .zip(written.pixels())
            .filter(|((.., new), old)| new != old);
        let corners = changed
            .map(|((x, y, _), _)| [x, y, x, y])
            .reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]]);
        let [left, top, right, bottom] = corners.unwrap_or_default();
        [left, top, right - left + 1, bottom - top + 1]
    }
}
