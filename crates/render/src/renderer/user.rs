//! What the user can take hold of in a window: scroll bars and text. Points are in the viewport.

use jsloop_dom::{Dom, NodeId};
use vello_cpu::kurbo::Point;

use super::Renderer;
use crate::boxes;
use crate::compositor::scroll_bars::ScrollBar;
use crate::selection::{Selecting, select_all, select_at, selected_text};

/// These take it that [`lay_out`](Self::lay_out) has just been called.
impl Renderer {
    /// One of the element's own. The root element stands for the viewport.
    pub fn scroll_bar_with_thumb_at(&mut self, element: NodeId, point: Point) -> Option<ScrollBar> {
        self.ask(|cache| {
            let (range, mirror) = (cache.scroll_range(element)?, &cache.mirror);
            let node = mirror.rendered(element)?;
            let (port, point) = match boxes::containing_block(node) {
                None => (mirror.viewport_size().to_rect(), point),
                Some(_) => {
                    (boxes::padding_box(node), mirror.to_viewport(node).point_seen_at(point)?)
                }
            };
            let bars = ScrollBar::all(
                port,
                range,
                mirror.scroll_position(node),
                mirror.user_scrolls(node),
            );
            bars.into_iter().find(|bar| bar.thumb.contains(point))
        })
    }

    pub fn select_text(&mut self, dom: &Dom, point: Point, how: Selecting) {
        self.ask(|cache| {
            cache.hit_regions(dom);
            select_at(&mut cache.mirror, cache.hit_regions.get()?, point, how)
        });
    }

    /// Takes a field, and the part of its value that is an input method's draft.
    pub fn set_draft(&mut self, draft: Option<(NodeId, (usize, usize))>) {
        let fields =
            std::mem::replace(&mut self.draft, draft).into_iter().chain(draft).map(|it| it.0);
        self.cache.iter_mut().for_each(|cache| cache.mirror.stale_fields.extend(fields.clone()));
        self.invalidate();
    }

    pub fn select_all_text(&mut self) {
        self.ask(|cache| select_all(&mut cache.mirror));
    }

    /// Returns whether there was one. It needs no layout.
    pub fn clear_selection(&mut self) -> bool {
        let had_selection = !self.selected_text().is_empty();
        self.cache.iter_mut().for_each(|cache| cache.mirror.blitz.clear_text_selection());
        had_selection
    }

    pub fn selected_text(&mut self) -> String {
        self.ask(|cache| Some(selected_text(&cache.mirror))).unwrap_or_default()
    }
}
