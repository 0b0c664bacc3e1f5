//! Small pictures of the frames that changed, made on a thread of their own.

use std::io::Cursor;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::{DynamicImage, ImageFormat, RgbaImage};
use jsloop::{Bitmap, Picture, Rasterizer};

const LONGEST_SIDE: u32 = 320;
const MOST: u32 = 120;
/// Up to this many, every frame is taken. After that each gap is longer than the last.
const TAKEN_IN_FULL: u32 = 30;
const GAP_GROWTH: Duration = Duration::from_millis(12);

pub(super) enum Frame {
    Painted(Picture),
    Rasterized(Bitmap),
}

/// The step and the page time at which it was taken, and its `data:` URL.
pub(super) type Thumbnail = (usize, Duration, String);

pub(super) struct Thumbnails {
    frames: SyncSender<(usize, Duration, Frame)>,
    thread: JoinHandle<Vec<Thumbnail>>,
    count: u32,
    next_time: Duration,
}

impl Thumbnails {
    pub(super) fn new() -> Self {
        let (frames, received) = sync_channel(2);
        let thread = thread::spawn(move || {
            let (mut rasterizer, mut all) = (Rasterizer::default(), Vec::<Thumbnail>::new());
            for (step, time, frame) in received {
                let bitmap = match frame {
                    Frame::Painted(picture) => rasterizer.rasterize(picture).ok(),
                    Frame::Rasterized(bitmap) => Some(bitmap),
                };
                let url = bitmap
                    .and_then(data_url)
                    .filter(|url| all.last().is_none_or(|it| it.2 != *url));
                all.extend(url.map(|url| (step, time, url)));
            }
            all
        });
        Self { frames, thread, count: 0, next_time: Duration::ZERO }
    }

    pub(super) fn is_due(&self, time: Duration) -> bool {
        self.count < MOST && time >= self.next_time
    }

    pub(super) fn are_sampled(&self) -> bool {
        self.count > TAKEN_IN_FULL
    }

    pub(super) fn add(&mut self, step: usize, time: Duration, frame: Frame) {
        self.count += 1;
        self.next_time = time + GAP_GROWTH * self.count.saturating_sub(TAKEN_IN_FULL);
        // If the thread has failed, the report does without.
        let _ = self.frames.send((step, time, frame));
    }

    pub(super) fn finish(self) -> Vec<Thumbnail> {
        drop(self.frames);
        self.thread.join().unwrap_or_default()
    }
}

fn data_url(bitmap: Bitmap) -> Option<String> {
    let picture =
        DynamicImage::from(RgbaImage::from_raw(bitmap.width, bitmap.height, bitmap.rgba)?);
    let mut png = Cursor::new(Vec::new());
    let side = LONGEST_SIDE.min(bitmap.width.max(bitmap.height));
    picture.thumbnail(side, side).to_rgb8().write_to(&mut png, ImageFormat::Png).ok()?;
    Some(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png.into_inner())))
}
