//! The mirror as it was last laid out, with all that has been worked out from it since.

use std::cell::OnceCell;

use jsloop_dom::{Dom, NodeId};
use vello_cpu::kurbo::{Point, Rect, Size, Vec2};

use crate::animations::motion::Motions;
use crate::boxes;
use crate::hit_test::HitTest;
use crate::hit_test::regions::HitRegions;
use crate::layout::scrolling::{self, ScrollSizes};
use crate::mirror::Mirror;
use crate::omissions::Findings;
use crate::svg::pictures::Pictures;

pub(super) struct LayoutCache {
    pub(super) mirror: Mirror,
    pub(super) motions: Motions,
    pub(super) scroll_sizes: ScrollSizes,
    /// These two are made at first need, and last until the next scroll. A move ends the first too.
    pub(super) hit_regions: OnceCell<HitRegions>,
    pub(super) findings: Findings,
}

impl LayoutCache {
    pub(super) fn new(mirror: Mirror, motions: Motions, scroll_sizes: ScrollSizes) -> Self {
        Self {
            mirror,
            motions,
            scroll_sizes,
            hit_regions: OnceCell::new(),
            findings: Findings::default(),
        }
    }

    pub(super) fn hit_regions(&self, dom: &Dom) -> &HitRegions {
        self.hit_regions.get_or_init(|| HitRegions::new(&self.mirror, dom, &self.motions))
    }

    pub(super) fn hit_test<'a>(
        &'a self,
        dom: &'a Dom,
        pictures: &'a Pictures,
        point: Point,
    ) -> HitTest<'a> {
        HitTest::new(&self.mirror, self.hit_regions(dom), pictures, dom, point)
    }

    pub(super) fn scroll_size(&mut self, element: NodeId) -> Option<Size> {
        let id = self.mirror.rendered(element).filter(|node| !boxes::is_inline_box(node))?.id;
        scrolling::scroll_size(&self.mirror, &mut self.scroll_sizes, id)
    }

    pub(super) fn scroll_range(&mut self, element: NodeId) -> Option<Rect> {
        scrolling::scroll_range(
            &self.mirror,
            &mut self.scroll_sizes,
            self.mirror.rendered(element)?,
        )
    }

    pub(super) fn scroll_to(&mut self, element: NodeId, position: Vec2) -> Option<()> {
        let id = self.mirror.rendered(element)?.id;
        self.mirror.scrolled.insert(element);
        scrolling::scroll_to(&mut self.mirror, &mut self.scroll_sizes, id, position)?;
        self.hit_regions.take();
        self.findings = Findings::default();
        Some(())
    }
}
