//! Tells the views what a window's compositor does.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use jsloop::watch::{COMPOSITOR, Event, Item};

use super::inspector::Inspector;
use super::{in_ms, watcher};

/// Fewer frames in a row are not worth a remark.
const FEWEST_REMARKED: u32 = 3;

pub struct CompositorLane {
    inspector: Arc<Inspector>,
    is_open: bool,
    /// How many frames it has made since the page's last, and when that was.
    own_frames: (u32, Duration),
}

impl CompositorLane {
    pub fn new(inspector: Arc<Inspector>) -> Self {
        Self { inspector, is_open: false, own_frames: (0, Duration::ZERO) }
    }

    pub fn is_page_held(&self) -> bool {
        self.inspector.is_holding()
    }

    /// `is_new` is whether it has shown a new picture of the page's.
    pub fn note_frame(&mut self, time: Range<Duration>, is_new: bool, layers_rasterized: u64) {
        let (count, since) = self.own_frames;
        self.own_frames = if is_new { (0, time.start) } else { (count + 1, since) };
        let Some(watcher) = watcher().filter(|it| it.is_awake()) else { return };
        if !std::mem::replace(&mut self.is_open, true) {
            watcher.tell(COMPOSITOR, time.start, Event::Opened { name: "compositor" });
        }
        if is_new && count >= FEWEST_REMARKED {
            let gap = in_ms(time.start.saturating_sub(since));
            let text = format!(
                "the page made no frame for {gap:.0} ms, and the compositor drew {count} by itself"
            );
            watcher.tell(
                COMPOSITOR,
                time.start,
                Event::Remark { topic: "frames without the page", text: &text, place: None },
            );
        }
        let whose = if is_new { "page's frame" } else { "frame of its own" };
        let item = Item::of_compositor(match layers_rasterized {
            0 => whose.into(),
            1 => format!("{whose}, with 1 layer rasterised"),
            count => format!("{whose}, with {count} layers rasterised"),
        });
        watcher.tell(COMPOSITOR, time.start, Event::Started(&item));
        watcher.tell(COMPOSITOR, time.end, Event::Finished(&item));
    }
}
