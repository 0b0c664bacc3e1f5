//! Records the boxes that Blitz has laid out as a picture, in the order that the hit test reads.

mod backgrounds;
mod borders;
mod decorations;
mod effects;
mod gradients;
mod iframes;
mod layers;
mod lines;
mod pen;
mod places;
mod replaced;
mod shadows;
mod text;
pub(crate) mod tiles;
pub(crate) mod worklets;

use std::collections::BTreeMap;
use std::sync::Arc;

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId};
use rustc_hash::FxHashMap;
use style::computed_values::visibility::T as Visibility;
use style_traits::ToCss;
use vello_cpu::kurbo::{Insets, Rect, Vec2};
use vello_cpu::peniko::{Color, Mix};

use self::layers::Stack;
use self::pen::Pen;
use self::places::{Place, Places};
use self::tiles::Tiles;
use crate::animations::motion::Motions;
use crate::boxes;
use crate::boxes::Lines;
use crate::canvas::{Composite, Drawing};
use crate::compositor::picture::{Frame, WheelTarget};
use crate::css::colours::absolute;
use crate::layout::scrolling::ScrollSizes;
use crate::matrix::Matrix;
use crate::mirror::Mirror;
use crate::outlines::RoundedBox;
use crate::painting_order::{PaintingOrder, Part, Visitor};
use crate::selection::SelectedAreas;
use crate::svg::pictures::Pictures;
use crate::transforms::preserves_3d;
use crate::viewport::Viewport;

/// In CSS pixels. Shadows, markers and tall glyphs stick out of what layout has measured.
const VIEW_MARGIN: f64 = 300.0;
/// The same for what the compositor may move into view.
const MOVING_MARGIN: f64 = 2500.0;
const BACKDROP: Color = Color::from_rgba8(0, 0, 0, 26);

/// What is painted.
#[derive(Clone, Copy)]
pub(crate) struct Page<'a> {
    pub(crate) mirror: &'a Mirror,
    pub(crate) dom: &'a Dom,
    pub(crate) viewport: Viewport,
    /// See [`Beyond`](crate::Beyond).
    pub(crate) hidden_scroll: Vec2,
    pub(crate) motions: &'a Motions,
    pub(crate) pictures: &'a Pictures,
    pub(crate) canvases: &'a BTreeMap<NodeId, Arc<Drawing>>,
    pub(crate) selection: &'a SelectedAreas,
}

/// A box's edges, on its sheet.
struct BoxShape {
    border_edge: RoundedBox,
    border: Insets,
    padding: Insets,
}

impl BoxShape {
    fn padding_edge(&self) -> RoundedBox {
        self.border_edge.inset(self.border)
    }

    fn content_edge(&self) -> RoundedBox {
        self.padding_edge().inset(self.padding)
    }
}

/// Takes a keyword of `mix-blend-mode` or its kin. `None` is normal.
fn mix_named(name: &impl ToCss) -> Option<Mix> {
    Composite::parse(&name.to_css_string()).map(|it| it.mode.mix).filter(|it| *it != Mix::Normal)
}

struct Painter<'a> {
    page: Page<'a>,
    places: Places<'a>,
    tiles: &'a mut Tiles,
    pen: Pen,
    stack: Stack,
    /// Those of the stacking contexts around the present one. `None` where an inner one shares it.
    outer_stacks: Vec<Option<Stack>>,
    wheel_targets: Vec<WheelTarget>,
    /// The frames of iframes, until they have been taken in.
    iframes: BTreeMap<NodeId, Frame>,
    /// In milliseconds.
    moving_time: f64,
    /// The element whose background is the page's.
    background_owner: Option<BlitzId>,
}

/// With `scroll_sizes`, the frame is one that a compositor can scroll.
pub(crate) fn paint<'a>(
    page: Page<'a>,
    iframes: BTreeMap<NodeId, Frame>,
    tiles: &'a mut Tiles,
    scroll_sizes: Option<&'a mut ScrollSizes>,
) -> Frame {
    let Page { mirror, dom, viewport, motions, .. } = page;
    tiles.begin_picture(viewport.scale);
    let mut places = Places::new(page, scroll_sizes);
    let mut to_viewport = FxHashMap::default();
    let order = PaintingOrder::new(mirror, dom, motions, |node, area| {
        let may_move = places.of_content(node).may_move;
        let view = viewport.css_area().inset(if may_move { MOVING_MARGIN } else { VIEW_MARGIN });
        let in_viewport = places.in_viewport(node, area).unwrap_or_else(|| {
            way_to_viewport(mirror, &mut to_viewport, node).transform_rect_bbox(area)
        });
        // Layout does not know where depth takes the boxes within.
        in_viewport.overlaps(view) || preserves_3d(node)
    });
    let everywhere = WheelTarget {
        space: Default::default(),
        area: viewport.css_area(),
        clip: None,
        scroller: places.page.scroller,
    };
    let mut painter = Painter {
        page,
        places,
        tiles,
        pen: Pen::default(),
        stack: Stack::default(),
        outer_stacks: Vec::new(),
        wheel_targets: vec![everywhere],
        iframes,
        moving_time: motions.values().map(|it| it.time_left()).fold(0.0, f64::max),
        background_owner: decorations::background_owner(mirror).map(|it| it.id),
    };
    order.visit(&mut painter);
    let Painter { places: Places { spaces, clips, .. }, stack, wheel_targets, moving_time, .. } =
        painter;
    Frame { viewport, items: stack.into_items(&clips), spaces, clips, wheel_targets, moving_time }
}

fn way_to_viewport(mirror: &Mirror, known: &mut FxHashMap<BlitzId, Matrix>, node: &Node) -> Matrix {
    if let Some(&way) = known.get(&node.id) {
        return way;
    }
    let outer = boxes::containing_block(node).map(|it| way_to_viewport(mirror, known, it));
    *known.entry(node.id).or_insert(mirror.to_viewport_from(outer, node))
}

fn is_visible(node: &Node) -> bool {
    let style = boxes::styled_owner(node).primary_styles();
    style.is_some_and(|it| it.clone_visibility() == Visibility::Visible)
}

impl<'a> Painter<'a> {
    fn node(&self, id: BlitzId) -> Option<&'a Node> {
        self.page.mirror.blitz.get_node(id)
    }

    /// Records what `draw` draws on the place's sheet.
    fn draw_at(&mut self, node: &Node, place: Place, draw: impl FnOnce(&mut Pen, &mut Tiles)) {
        self.pen.transform = place.to_space;
        draw(&mut self.pen, self.tiles);
        let destination = (node.id.as_u64(), place.space, place.clip);
        self.stack.add_commands(&self.places.clips, destination, &mut self.pen.scene.commands);
    }

    fn paint_caret(&mut self, holder: &Node, is_due: impl Fn(Rect) -> bool) -> Option<()> {
        let (_, area) = self.page.selection.caret.filter(|it| it.0 == holder.id && is_due(it.1))?;
        let colour = absolute(&boxes::styled_owner(holder).primary_styles()?.clone_color());
        let place = self.places.of_content(holder);
        self.draw_at(holder, place, |pen, _| pen.fill(&(area + place.corner), colour));
        Some(())
    }

    fn paint_part(&mut self, part: Part) -> Option<()> {
        let holder = self.node(part.holder())?;
        match part {
            Part::Backdrop(_) => {
                let area = self.page.viewport.css_area();
                self.draw_at(holder, Place::default(), |pen, _| pen.fill(&area, BACKDROP));
            }
            Part::Background(_) if is_visible(holder) => {
                self.paint_box(holder);
                self.paint_caret(holder, |_| {
                    Lines::of(holder).is_none_or(|it| it.iter().next().is_none())
                })?;
            }
            Part::Outline(_) if is_visible(holder) => self.paint_outline(holder)?,
            Part::Replaced(_) if is_visible(holder) => self.paint_replaced(holder)?,
            Part::InlineBox(it, ends) => self.paint_inline_box(
                self.node(it.owner).filter(|it| is_visible(it))?,
                holder,
                it.area,
                ends,
            )?,
            Part::LineBox(it) => {
                self.paint_caret(holder, |caret| {
                    (it.area.y0..it.area.y1).contains(&caret.center().y)
                });
                let (place, selected) =
                    (self.places.of_content(holder), self.page.selection.text.get(&holder.id)?);
                let on_line = selected
                    .iter()
                    .filter(|area| (it.area.y0..it.area.y1).contains(&area.center().y));
                self.draw_at(holder, place, |pen, _| {
                    on_line.for_each(|area| pen.fill(&(*area + place.corner), lines::SELECTED))
                });
            }
            Part::Marker(it) if is_visible(holder) => {
                let place = self.places.of_content(holder);
                self.draw_at(holder, place, |pen, _| {
                    _ = lines::paint_marker(pen, holder, it.area, place.corner)
                });
            }
            Part::Text(it, indices) if self.node(it.owner).is_some_and(is_visible) => {
                let place = self.places.of_content(holder);
                self.draw_at(holder, place, |pen, _| {
                    _ = lines::paint_run(pen, holder, indices, place.corner)
                });
            }
            _ => {}
        }
        Some(())
    }
}

impl Visitor for Painter<'_> {
    fn part(&mut self, part: Part) {
        self.paint_part(part);
    }

    fn enter(&mut self, id: BlitzId) -> bool {
        let Some(node) = self.node(id).filter(|it| !self.is_clear(it)) else { return false };
        let is_root = boxes::containing_block(node).is_none();
        if !is_root && self.can_share_stack(node) {
            self.outer_stacks.push(None);
            return true;
        }
        let has_depth =
            preserves_3d(node) && !self.page.motions.get(&id).is_some_and(|it| it.has_opacity);
        // The page's background is behind whatever has depth.
        if is_root && has_depth {
            self.paint_page_background(node);
        }
        self.outer_stacks.push(Some(std::mem::replace(&mut self.stack, Stack::new(has_depth))));
        if is_root && !has_depth {
            self.paint_page_background(node);
        }
        true
    }

    fn leave(&mut self, id: BlitzId) {
        let Some(outer) = self.outer_stacks.pop().flatten() else { return };
        let inner = std::mem::replace(&mut self.stack, outer);
        if let Some((space, effects)) = self.node(id).and_then(|node| self.effects_of(node)) {
            self.stack.add_group(&self.places.clips, inner, space, effects);
        }
    }
}
