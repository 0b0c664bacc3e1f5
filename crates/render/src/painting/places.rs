//! Gives each box a space of the compositor's, and the clips around it.

use blitz_dom::{Node, NodeId as BlitzId};
use rustc_hash::FxHashMap;
use style::values::specified::box_::WillChangeBits;
use vello_cpu::kurbo::{Affine, Rect, Vec2};

use super::Page;
use crate::animations::motion::Motions;
use crate::boxes;
use crate::compositor::picture::{Clip, ClipId, Movement, Scroller, Space, SpaceId};
use crate::layout::scrolling::{ScrollSizes, scroll_range};
use crate::matrix::Matrix;
use crate::mirror::Mirror;
use crate::mirror::sticky::Sticky;
use crate::outlines::{Outline, overflow_clip};
use crate::transforms::{Transforms, hides_its_back, parent_in_3d, preserves_3d};

/// Where a box is drawn. A *sheet* is a grid to whose pixels the edges of boxes are moved; each
/// transformed box begins one.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) space: SpaceId,
    /// From the sheet.
    pub(super) to_space: Affine,
    /// Of the box, on the sheet.
    pub(super) corner: Vec2,
    pub(super) clip: Option<ClipId>,
    /// The clips around a filtered box, which apply only after its filter.
    pub(super) outer_clip: Option<ClipId>,
    /// The space of the nearest box that the compositor can scroll.
    pub(super) scroller: Option<SpaceId>,
    /// Whether it may move before the next picture.
    pub(super) may_move: bool,
}

pub(super) struct Places<'a> {
    mirror: &'a Mirror,
    motions: &'a Motions,
    hidden_scroll: Vec2,
    /// `None` unless the compositor is to scroll.
    scroll_sizes: Option<&'a mut ScrollSizes>,
    pub(super) spaces: Vec<Space>,
    pub(super) clips: Vec<Clip>,
    boxes: FxHashMap<BlitzId, Place>,
    contents: FxHashMap<BlitzId, Place>,
    /// That of the root's containing block, which the viewport scrolls.
    pub(super) page: Place,
}

impl<'a> Places<'a> {
    pub(super) fn new(
        Page { mirror, motions, hidden_scroll, .. }: Page<'a>,
        scroll_sizes: Option<&'a mut ScrollSizes>,
    ) -> Self {
        let (clips, boxes, contents, page) = Default::default();
        let spaces = vec![Space::default()];
        let mut places = Self {
            mirror,
            motions,
            hidden_scroll,
            scroll_sizes,
            spaces,
            clips,
            boxes,
            contents,
            page,
        };
        if let Some(root) = mirror.blitz.try_root_element() {
            places.page = places.scrolled(page, root, mirror.viewport_size().to_rect());
        }
        places
    }

    pub(super) fn snapped(&self, rect: Rect) -> Rect {
        let scale = self.mirror.blitz.viewport().scale_f64();
        // Chromium rounds halves up, and keeps at least a pixel of a box that has some size.
        let snap = |side: f64| (side * scale + 0.5).floor() / scale;
        let end = |start: f64, end: f64| match snap(end) {
            end_snapped if end_snapped == snap(start) && end - start > 0.07 => {
                end_snapped + 1.0 / scale
            }
            end_snapped => end_snapped,
        };
        Rect::new(snap(rect.x0), snap(rect.y0), end(rect.x0, rect.x1), end(rect.y0, rect.y1))
    }

    /// On the sheet.
    pub(super) fn border_box(&mut self, node: &Node) -> Rect {
        let corner = self.of_box(node).corner;
        self.snapped(boxes::border_box(node) + corner)
    }

    /// Bounds on an area of the box's space. `None` unless the box is in the page's own space.
    pub(super) fn in_viewport(&mut self, node: &Node, area: Rect) -> Option<Rect> {
        let place = Some(self.of_box(node)).filter(|it| it.space == self.page.space)?;
        // The page's corner has been scrolled already, unless the compositor is to do that.
        let scrolled = self.mirror.viewport_scroll() + self.page.corner;
        Some(place.to_space.transform_rect_bbox(area + place.corner) - scrolled)
    }

    /// Takes an outline on the place's sheet.
    pub(super) fn add_clip(
        &mut self,
        place: Place,
        parent: Option<ClipId>,
        outline: Outline,
    ) -> ClipId {
        let outline = Outline(place.to_space * outline.0, outline.1);
        self.clips.push(Clip { parent, space: place.space, outline });
        ClipId(self.clips.len() - 1)
    }

    /// Begins a space and a sheet at the place's corner.
    fn in_new_space(&mut self, place: Place, space: Space) -> Place {
        let corner = self.snapped(Rect::ZERO + place.corner).origin().to_vec2();
        let to_parent = Matrix::from(place.to_space) * space.to_parent * Matrix::translate(corner);
        let may_move = !matches!(space.movement, Movement::None | Movement::Transform(_));
        self.spaces.push(Space { parent: place.space, to_parent, ..space });
        Place {
            space: SpaceId(self.spaces.len() - 1),
            to_space: Affine::IDENTITY,
            corner: Vec2::ZERO,
            may_move: place.may_move || may_move,
            ..place
        }
    }

    /// The place of what a box scrolls. `port` is in the box's space.
    fn scrolled(&mut self, place: Place, node: &Node, port: Rect) -> Place {
        let (mirror, position) = (self.mirror, self.mirror.scroll_position(node));
        let axes = mirror.user_scrolls(node);
        let sizes = self.scroll_sizes.as_mut().filter(|_| axes != [false; 2]);
        let range = sizes.and_then(|sizes| scroll_range(mirror, sizes, node));
        let is_plain = || crate::transforms::perspective(node).is_none();
        let Some(range) = range.filter(|it| it.size().max_side() > 0.0 && is_plain()) else {
            return Place { corner: place.corner - position, ..place };
        };
        let movement =
            Movement::Scroll(Scroller { position, range, axes, port, outer: place.scroller });
        let inner =
            self.in_new_space(place, Space { movement, flattens: true, ..Space::default() });
        Place { scroller: Some(inner.space), ..inner }
    }

    pub(super) fn of_box(&mut self, node: &Node) -> Place {
        if let Some(&known) = self.boxes.get(&node.id) {
            return known;
        }
        let place = self.find_place(node);
        self.boxes.insert(node.id, place);
        place
    }

    /// Its corner is where the box's would be, had it scrolled with its content.
    pub(super) fn of_content(&mut self, node: &Node) -> Place {
        let mut place = self.of_box(node);
        if boxes::clipped_axes(node) == [false; 2] {
            return place;
        }
        if let Some(&known) = self.contents.get(&node.id) {
            return known;
        }
        if let Some(edge) = overflow_clip(node, self.border_box(node)) {
            place.clip = Some(self.add_clip(place, place.clip, edge.into()));
        }
        place = self.scrolled(place, node, boxes::padding_box(node));
        self.contents.insert(node.id, place);
        place
    }

    fn find_place(&mut self, node: &Node) -> Place {
        let container = boxes::containing_block(node);
        let mut place = match container {
            None => self.page,
            Some(root) if boxes::is_fixed_to_viewport(node) => Place {
                corner: boxes::location(root) + self.hidden_scroll,
                scroller: self.page.scroller,
                ..Place::default()
            },
            Some(container) => self.of_content(container),
        };
        let container_corner = place.corner;
        place.corner += boxes::location(node);
        if let Some((sticky, scroller)) = Sticky::of(self.mirror, node) {
            place = self.stuck(place, sticky, scroller);
        }
        let Some(style) = node.primary_styles() else { return place };
        place.outer_clip =
            (!style.get_effects().filter.0.is_empty()).then(|| place.clip.take()).flatten();

        let own = self.mirror.own_transform(node);
        let motion = self.motions.get(&node.id).filter(|it| it.has_transform);
        let is_promised = style.get_box().will_change.bits.contains(WillChangeBits::TRANSFORM);
        let hides_back = hides_its_back(node);
        let has_space = motion.is_some() || is_promised || hides_back || preserves_3d(node);
        if !has_space && own.is_none_or(|it| it.is_2d()) {
            let Some(own) = own else { return place };
            let corner = self.snapped(Rect::ZERO + place.corner).origin().to_vec2();
            let to_space = place.to_space.pre_translate(corner) * own.affine();
            return Place { to_space, corner: Vec2::ZERO, ..place };
        }
        let movement = match motion {
            Some(motion) => Movement::Animation(
                motion.clone(),
                Transforms::new(&style, boxes::border_box(node)).into(),
            ),
            None => Movement::Transform(own.unwrap_or_default()),
        };
        let scrolled = container.map_or(Vec2::ZERO, boxes::scroll_offset);
        let view = self.mirror.perspective_on(node).unwrap_or_default();
        let to_parent = view.about((container_corner + scrolled).to_point(), 0.0);
        let flattens = !parent_in_3d(node).is_some_and(preserves_3d);
        self.in_new_space(
            place,
            Space { flattens, to_parent, movement, hides_back, ..Space::default() },
        )
    }

    fn stuck(&mut self, place: Place, sticky: Sticky, scroller: &Node) -> Place {
        let is_viewport = boxes::containing_block(scroller).is_none();
        let (outer, inner) = match is_viewport {
            true => (None, self.page.scroller),
            false => (self.of_box(scroller).scroller, self.of_content(scroller).scroller),
        };
        match inner.filter(|_| inner != outer) {
            Some(space) => {
                let movement = Movement::Sticky(sticky, space);
                self.in_new_space(place, Space { movement, flattens: true, ..Space::default() })
            }
            None => {
                let hidden = if is_viewport { self.hidden_scroll } else { Vec2::ZERO };
                let offset = sticky.offset(self.mirror.scroll_position(scroller) + hidden);
                Place { corner: place.corner + offset, ..place }
            }
        }
    }
}
