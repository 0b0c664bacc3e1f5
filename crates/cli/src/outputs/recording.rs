//! The animated GIF that `--record` writes, on a thread of its own as the frames come.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gif::{Encoder, Frame, Repeat};
use image::{RgbaImage, imageops};
use jsloop::{Bitmap, Clock, Picture, Rasterizer};

use crate::output_file::{Draft, OutputFile};

/// In the format's hundredths of a second. Viewers play anything shorter as a tenth.
const SHORTEST_DELAY: u64 = 2;
/// Of one still picture. Together they last for a day.
const MOST_PARTS: u64 = 132;
/// From 1, the best palette, to 30, the fastest.
const QUANTISING_SPEED: i32 = 20;
/// A frame that stands for this long is one that the page came to rest on.
const REST: Duration = Duration::from_millis(50);

type Failure = Box<dyn Error + Send + Sync>;

enum Message {
    Frame(Duration, Picture),
    End(Duration, Bitmap),
}

pub(super) struct Recording {
    output: OutputFile,
    draft: Draft,
    sender: SyncSender<Message>,
    /// It gives a notice if something was not painted.
    thread: JoinHandle<Result<Option<String>, Failure>>,
}

/// The page's end of a recording.
pub(super) struct Feed {
    sender: SyncSender<Message>,
    clock: Clock,
    /// The latest frame, if the encoder had no room for it.
    dropped: Option<Message>,
}

impl Feed {
    pub(super) fn send(&mut self, time: Duration, picture: Picture) {
        let frame = Message::Frame(time, picture);
        if self.clock == Clock::Virtual {
            return drop(self.sender.send(frame));
        }
        // Waiting for the encoder would slow the page, so frames are dropped; but not one that stood.
        let stood = |it: &Message| matches!(it, Message::Frame(since, _) if time >= *since + REST);
        for message in self.dropped.take().filter(stood).into_iter().chain([frame]) {
            if let Err(TrySendError::Full(message)) = self.sender.try_send(message) {
                self.dropped = Some(message);
            }
        }
    }
}

impl Recording {
    pub(super) fn start(output: &OutputFile) -> Result<Self, String> {
        let ((sender, receiver), draft) = (sync_channel(2), output.draft()?);
        let file = draft.file.try_clone();
        let thread = thread::spawn(move || encode(&receiver, file?));
        Ok(Self { output: output.clone(), draft, sender, thread })
    }

    pub(super) fn feed(&self, clock: Clock) -> Feed {
        Feed { sender: self.sender.clone(), clock, dropped: None }
    }

    /// Takes the last frame again, since it may have been dropped. Returns any notice.
    pub(super) fn finish(
        self,
        last_frame: Option<(Duration, Picture)>,
        (end, last_picture): (Duration, Bitmap),
    ) -> Result<Option<String>, String> {
        let last_frame = last_frame.map(|(time, picture)| Message::Frame(time, picture));
        for message in last_frame.into_iter().chain([Message::End(end, last_picture)]) {
            // If the thread has gone, joining it says why.
            let _ = self.sender.send(message);
        }
        let encoded = self.thread.join().unwrap_or_else(|_| Err("the encoder failed".into()));
        let notice = encoded.map_err(|cause| self.output.failure(&cause))?;
        self.draft.finish().map(|()| notice)
    }
}

fn encode(messages: &Receiver<Message>, file: File) -> Result<Option<String>, Failure> {
    let (mut rasterizer, mut film) = (Rasterizer::default(), None);
    let mut file = Some(BufWriter::new(file));
    for message in messages {
        let (time, bitmap, is_last) = match message {
            Message::Frame(time, picture) => (time, rasterizer.rasterize(picture)?, false),
            Message::End(time, bitmap) => (time, bitmap, true),
        };
        let time = time.as_millis() as u64 / 10;
        let picture = RgbaImage::from_raw(bitmap.width, bitmap.height, bitmap.rgba)
            .ok_or("a frame is cut short")?;
        match (file.take(), &mut film) {
            (Some(file), _) => film = Some(Film::new(file, time, picture)?),
            (None, film) => film.iter_mut().try_for_each(|it| it.add(time, &picture))?,
        }
        if is_last {
            film.map_or(Ok(()), |film| film.end(time))?;
            break;
        }
    }
    Ok(rasterizer.take_notice())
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
        let mut length = until.saturating_sub(self.current_since).max(SHORTEST_DELAY);
        // One frame of the format lasts for eleven minutes at most.
        for _ in 0..length.div_ceil(u16::MAX.into()).min(MOST_PARTS) {
            let delay = length.try_into().unwrap_or(u16::MAX);
            self.write_changes(delay)?;
            length -= u64::from(delay);
        }
        self.current_since = until;
        Ok(())
    }

    fn write_changes(&mut self, delay: u16) -> Result<(), Failure> {
        let [left, top, width, height] = self.changed_area();
        let mut pixels = imageops::crop_imm(&self.current, left, top, width, height).to_image();
        self.encoder.write_frame(&Frame {
            left: left.try_into()?,
            top: top.try_into()?,
            delay,
            ..Frame::from_rgba_speed(
                width.try_into()?,
                height.try_into()?,
                &mut pixels,
                QUANTISING_SPEED,
            )
        })?;
        self.written = Some(self.current.clone());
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
