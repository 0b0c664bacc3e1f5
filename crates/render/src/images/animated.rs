//! The frames of an animated GIF, PNG or WebP, and which of them is to be shown.

use std::cell::OnceCell;
use std::io::Cursor;
use std::rc::Rc;
use std::sync::Arc;

use blitz_dom::node::{ImageData, RasterImageData};
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::LoopCount;
use image::{AnimationDecoder, Frames, ImageFormat};
use rustc_hash::FxHashMap;
use url::Url;

use super::{Image, with_palette};
use crate::failure::contain_panic;

/// Frames past these are left out.
const MOST_BYTES: usize = 256 << 20;
/// In milliseconds. Browsers show a frame that asks for no longer than the first for the second.
const SHORT_DELAY: (f64, f64) = (10.0, 100.0);

/// It is decoded when it is first painted.
pub(crate) struct Film {
    bytes: Arc<[u8]>,
    reel: OnceCell<Option<Reel>>,
}

struct Reel {
    /// Each with the time at which it ends, in milliseconds.
    frames: Vec<(f64, RasterImageData)>,
    plays: f64,
}

fn frames_of(bytes: &[u8]) -> Option<(Frames<'static>, LoopCount)> {
    fn open(decoder: impl AnimationDecoder<'static>) -> Option<(Frames<'static>, LoopCount)> {
        let count = decoder.loop_count();
        Some((decoder.into_frames(), count))
    }
    let reader = || Cursor::new(with_palette(bytes).into_owned());
    match image::guess_format(bytes).ok()? {
        ImageFormat::Gif => open(GifDecoder::new(reader()).ok()?),
        ImageFormat::Png => open(
            PngDecoder::new(reader())
                .ok()
                .filter(|it| it.is_apng().is_ok_and(|it| it))?
                .apng()
                .ok()?,
        ),
        ImageFormat::WebP => {
            open(WebPDecoder::new(reader()).ok().filter(WebPDecoder::has_animation)?)
        }
        _ => None,
    }
}

fn decode(bytes: &[u8]) -> Option<Reel> {
    let ((all, count), mut frames, mut end, mut size) = (frames_of(bytes)?, Vec::new(), 0.0, 0);
    for frame in all.map_while(Result::ok) {
        let delay = std::time::Duration::from(frame.delay()).as_secs_f64() * 1000.0;
        end += if delay <= SHORT_DELAY.0 { SHORT_DELAY.1 } else { delay };
        let pixels = frame.into_buffer();
        size += pixels.len();
        frames.push((
            end,
            RasterImageData::new(pixels.width(), pixels.height(), Arc::new(pixels.into_raw())),
        ));
        if size > MOST_BYTES {
            break;
        }
    }
    let plays =
        if let LoopCount::Finite(count) = count { count.get().into() } else { f64::INFINITY };
    (frames.len() > 1).then_some(Reel { frames, plays })
}

impl Film {
    pub(super) fn copy(&self) -> Self {
        Self { bytes: self.bytes.clone(), reel: OnceCell::new() }
    }

    /// `None` if the file's format, or its header, says that it is still.
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        contain_panic(|| frames_of(bytes).is_some())
            .ok()?
            .then(|| Self { bytes: bytes.into(), reel: OnceCell::new() })
    }
}

/// The animated images of one document. Times are in milliseconds.
#[derive(Default)]
pub(crate) struct Films {
    pub(crate) time: f64,
    /// Those that CSS names.
    pub(crate) by_url: FxHashMap<Url, Rc<Film>>,
    /// Whether the last picture had one that has more to show.
    pub(crate) are_playing: bool,
}

impl Films {
    fn frame(&mut self, film: &Film, start: f64) -> Option<RasterImageData> {
        let Reel { frames, plays } =
            film.reel.get_or_init(|| contain_panic(|| decode(&film.bytes)).ok()?).as_ref()?;
        let (time, length) = ((self.time - start).max(0.0), frames.last()?.0);
        self.are_playing |= time < length * plays;
        let frame = frames
            .iter()
            .find(|it| time < length * plays && time % length < it.0)
            .or(frames.last());
        frame.map(|it| it.1.clone())
    }

    pub(crate) fn frame_at(&mut self, url: &Url) -> Option<RasterImageData> {
        self.frame(&self.by_url.get(url)?.clone(), 0.0)
    }

    pub(crate) fn shown(&mut self, image: &Image) -> ImageData {
        let frame = image
            .1
            .film
            .as_ref()
            .and_then(|film| self.frame(film, image.1.start.get().unwrap_or(0.0)));
        frame.map_or_else(|| image.0.clone(), ImageData::Raster)
    }
}
