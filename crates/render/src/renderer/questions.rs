//! What script and input ask about the last layout. Each answer comes with a note of whatever may have
//! made it wrong.

use jsloop_dom::{Dom, NodeId};
use style::computed_values::visibility::T as Visibility;
use vello_cpu::kurbo::{Point, Size, Vec2};

use super::Renderer;
use crate::css::markers;
use crate::css::unsupported::Notice;
use crate::geometry::{BoxMetrics, box_metrics};
use crate::layout::resolved_values::{needs_layout, resolved_value};
use crate::layout::scrolling::nearest_in;
use crate::mirror::{Mirror, fields};
use crate::omissions::Findings;
use crate::svg::{notice_for_bounds, picture_of};

const RESOLVED_BY_LAYOUT: [&str; 8] =
    ["width", "height", "inline-size", "block-size", "top", "right", "bottom", "left"];

/// These take it that [`lay_out`](Self::lay_out) has just been called. Points are in the viewport.
impl Renderer {
    pub fn metrics(&mut self, dom: &Dom, element: NodeId) -> Option<BoxMetrics> {
        if let Some(shown) = dom.composed_ancestors(element).find(|&node| self.is_showing(node)) {
            self.note_size(shown);
            self.note(|mirror, findings| {
                Some(findings.for_place(mirror, dom, mirror.shown(shown)?))
            });
        }
        self.omissions.extend(notice_for_bounds(dom, element));
        self.ask_with_pictures(|cache, pictures| box_metrics(&cache.mirror, pictures, dom, element))
    }

    /// It may have no area.
    pub fn has_visible_box(&mut self, element: NodeId) -> bool {
        let visibility = self.ask(|cache| {
            Some(cache.mirror.rendered(element)?.primary_styles()?.clone_visibility())
        });
        visibility == Some(Visibility::Visible)
    }

    /// Whether an element around it has `content-visibility: hidden`.
    pub fn is_in_skipped_contents(&mut self, dom: &Dom, element: NodeId) -> bool {
        let skips = |mirror: &Mirror, node| {
            let style = mirror.shown(node)?.primary_styles()?;
            let mut features = markers::features_asked_for(&style);
            features.find(|it| it.syntax.properties() == "content-visibility")
        };
        let mut around = dom.composed_ancestors(element).skip(1);
        self.ask(|cache| around.find_map(|it| skips(&cache.mirror, it))).is_some()
    }

    /// Takes a point of the field's content box.
    pub fn caret_at(&mut self, field: NodeId, point: Point) -> Option<usize> {
        self.ask(|cache| fields::caret_at(&mut cache.mirror, field, point.x as f32, point.y as f32))
    }

    /// Whether [`resolved_value`](Self::resolved_value) needs more than fresh styles.
    pub fn needs_layout_for(&mut self, element: NodeId, pseudo: &str, property: &str) -> bool {
        self.ask(|cache| Some(needs_layout(&cache.mirror, element, pseudo, property)))
            != Some(false)
    }

    /// Empty if the element is not in the page. `pseudo` is `before`, `after` or empty.
    pub fn resolved_value(&mut self, element: NodeId, pseudo: &str, property: &str) -> String {
        if RESOLVED_BY_LAYOUT.contains(&property) {
            self.note_size(element);
        }
        self.note(|mirror, _| {
            let style = mirror.shown(element)?.primary_styles()?;
            Some(vec![markers::lost_rules(&style)?])
        });
        self.ask(|cache| resolved_value(&cache.mirror, element, pseudo, property))
            .unwrap_or_default()
    }

    /// An element, or text whose parent in the flat tree has no box.
    pub fn node_at(&mut self, dom: &Dom, point: Point) -> Option<NodeId> {
        self.note_hit(dom, point);
        self.ask_with_pictures(|cache, pictures| cache.hit_test(dom, pictures, point).top_node())
    }

    /// Front to back.
    pub fn elements_at(&mut self, dom: &Dom, point: Point) -> Vec<NodeId> {
        self.note_hit(dom, point);
        self.ask_with_pictures(|cache, pictures| {
            Some(cache.hit_test(dom, pictures, point).elements())
        })
        .unwrap_or_default()
    }

    /// Needs no layout: a page that has had none has not scrolled.
    pub fn viewport_scroll(&mut self) -> Vec2 {
        self.ask(|cache| Some(cache.mirror.viewport_scroll())).unwrap_or_default()
    }

    /// The size of what can be scrolled through.
    pub fn scroll_size(&mut self, element: NodeId) -> Option<Size> {
        self.note_size(element);
        self.ask(|cache| cache.scroll_size(element))
    }

    /// The position nearest to `wanted` that the element can be scrolled to. `None` if it does not scroll.
    pub fn nearest_scroll_position(&mut self, element: NodeId, wanted: Vec2) -> Option<Vec2> {
        self.ask(|cache| Some(nearest_in(cache.scroll_range(element)?, wanted)))
    }

    /// What SVG's own animations make of an attribute, if any has an effect on it.
    pub fn animated_attribute(&mut self, dom: &Dom, element: NodeId, name: &str) -> Option<String> {
        self.ask_with_pictures(|cache, pictures| {
            let picture = picture_of(dom, element).unwrap_or(element);
            pictures.smil.values(dom, &cache.mirror, picture).remove(&element)?.attribute(name)
        })
    }

    /// Scrolls as near to `position` as it can. The root element stands for the viewport.
    pub fn scroll_to(&mut self, element: NodeId, position: Vec2) {
        self.ask(|cache| cache.scroll_to(element, position));
    }

    /// The pointer and the focus go by the layout that there is, so a wrong flow does not mislead
    /// them as it does a script. Returns the last setting.
    pub fn set_asking_for_input(&mut self, is_for_input: bool) -> bool {
        std::mem::replace(&mut self.is_asking_for_input, is_for_input)
    }

    fn note(&mut self, find: impl FnOnce(&Mirror, &Findings) -> Option<Vec<Notice>>) {
        let notices = self.ask(|cache| find(&cache.mirror, &cache.findings));
        self.omissions.extend(notices.into_iter().flatten());
    }

    pub(super) fn note_size(&mut self, element: NodeId) {
        if !self.is_asking_for_input {
            self.note(|mirror, findings| Some(findings.for_size(mirror, mirror.shown(element)?)));
        }
    }

    fn note_hit(&mut self, dom: &Dom, point: Point) {
        self.note(|mirror, findings| Some(findings.for_hit(mirror, dom, point)));
        if !self.is_asking_for_input {
            self.note(|mirror, findings| Some(findings.for_flow_above(mirror, || point.y)));
        }
    }
}
