//! What is painted for a box itself: its shadows, background, border and outline.

use blitz_dom::Node;
use style::computed_values::background_attachment::single_value::T as Attachment;
use style::computed_values::border_collapse::T as BorderCollapse;
use style::properties::ComputedValues;
use style::values::specified::box_::DisplayInside;
use vello_cpu::kurbo::{Insets, Rect, Vec2};

use super::backgrounds::Canvas;
use super::borders::{Side, paint_border, paint_outline, sides_of, widths};
use super::lines::{fill_text_within, paint_field};
use super::pen::Pen;
use super::places::Place;
use super::shadows::{paint_inner_shadows, paint_outer_shadows};
use super::tiles::Tiles;
use super::{BoxShape, MOVING_MARGIN, Painter};
use crate::boxes::{self, has_background, tag_of};
use crate::compositor::picture::WheelTarget;
use crate::layout::inline_edges::inline_padding;
use crate::mirror::Mirror;
use crate::outlines::RoundedBox;

/// <https://drafts.csswg.org/css-backgrounds/#special-backgrounds>
pub(super) fn background_owner(mirror: &Mirror) -> Option<&Node> {
    let root = mirror.blitz.try_root_element()?;
    let body = boxes::children(root).find(|it| tag_of(it) == "body");
    [Some(root), body]
        .into_iter()
        .flatten()
        .find(|it| it.primary_styles().is_some_and(|it| has_background(&it)))
}

fn is_cell(style: &ComputedValues) -> bool {
    style.clone_display().inside() == DisplayInside::TableCell
}

fn has_collapsed_borders(node: &Node, style: &ComputedValues) -> bool {
    style.get_inherited_table().border_collapse == BorderCollapse::Collapse
        && (node.flags.is_table_root()
            || (is_cell(style)
                && boxes::containing_block(node).is_some_and(|it| it.flags.is_table_root())))
}

/// A cell's row and its group, which have no boxes of their own.
fn rows_around(cell: &Node) -> impl Iterator<Item = &Node> {
    boxes::inclusive_ancestors(cell).skip(1).take_while(|it| boxes::is_row_or_row_group(it))
}

fn decorate(
    pen: &mut Pen,
    tiles: &mut Tiles,
    node: &Node,
    style: &ComputedValues,
    canvas: &Canvas,
) {
    paint_outer_shadows(pen, style, canvas.shape);
    if has_background(style) {
        canvas.background(pen, tiles, node, style);
    }
    paint_inner_shadows(pen, style, canvas.shape);
}

impl Painter<'_> {
    pub(super) fn shape_of(&mut self, node: &Node, style: &ComputedValues) -> BoxShape {
        let border_edge = RoundedBox::border_edge(self.places.border_box(node), style);
        BoxShape { border_edge, border: boxes::border(node), padding: boxes::padding(node) }
    }

    /// Where it is on the sheet of a box that no transform applies to.
    fn viewport_at(&self, node: &Node, place: Place) -> Rect {
        let moved = self.page.mirror.to_viewport(node).affine().translation();
        self.page.viewport.css_area() + (place.corner - moved)
    }

    pub(super) fn canvas_for<'c>(
        &self,
        (node, place): (&Node, Place),
        style: &ComputedValues,
        shape: &'c BoxShape,
        text: &'c dyn Fn(&mut Pen),
    ) -> Canvas<'c> {
        let is_fixed = style.get_background().background_attachment.0.contains(&Attachment::Fixed);
        let viewport = if is_fixed { self.viewport_at(node, place) } else { Rect::ZERO };
        Canvas { shape, page: None, viewport, text }
    }

    pub(super) fn paint_page_background(&mut self, root: &Node) -> Option<()> {
        let owner = self.node(self.background_owner?)?;
        let (style, place) = (owner.primary_styles()?, self.places.page);
        let area =
            self.places.snapped(boxes::border_box(root) + boxes::location(root) + place.corner);
        let shape = BoxShape {
            border_edge: area.into(),
            border: boxes::border(root),
            padding: boxes::padding(root),
        };
        let viewport =
            self.page.viewport.css_area() + place.corner + self.page.mirror.viewport_scroll();
        let page = Some(viewport.inset(if place.may_move { MOVING_MARGIN } else { 1.0 }));
        let canvas = Canvas { shape: &shape, page, viewport, text: &|_| () };
        self.draw_at(root, place, |pen, tiles| canvas.background(pen, tiles, owner, &style));
        Some(())
    }

    pub(super) fn paint_box(&mut self, node: &Node) -> Option<()> {
        let style = node.primary_styles().filter(|_| !boxes::is_anonymous_block(node))?;
        let (place, shape) = (self.places.of_box(node), self.shape_of(node, &style));
        self.note_wheel_target(node, place, shape.border_edge.rect);
        let text = |pen: &mut Pen| fill_text_within(pen, node, place.corner);
        let canvas = self.canvas_for((node, place), &style, &shape, &text);
        let has_own_background = self.background_owner != Some(node.id);
        self.draw_at(node, place, |pen, tiles| {
            let rows: Vec<_> = rows_around(node).filter(|_| is_cell(&style)).collect();
            for (row, style) in rows.iter().rev().filter_map(|it| Some((it, it.primary_styles()?)))
            {
                canvas.background(pen, tiles, row, &style);
            }
            if has_own_background {
                decorate(pen, tiles, node, &style, &canvas);
            } else {
                paint_outer_shadows(pen, &style, &shape);
                paint_inner_shadows(pen, &style, &shape);
            }
            match has_collapsed_borders(node, &style) && is_cell(&style) {
                true => paint_collapsed_borders(pen, node, &style, shape.border_edge.rect),
                false => paint_border(pen, shape.border_edge, sides_of(&style)),
            }
            if let Some(field) = node.element_data().and_then(|it| it.text_input_data()) {
                paint_field(pen, node, field, &style, shape.content_edge().rect);
            }
        });
        Some(())
    }

    fn note_wheel_target(&mut self, node: &Node, place: Place, area: Rect) {
        let scroller = self.places.of_content(node).scroller;
        // Until there is a scroller within the page, every turn goes to the viewport.
        let is_news = self.wheel_targets.len() > 1 || scroller != self.wheel_targets[0].scroller;
        let style = node.primary_styles();
        if is_news
            && style.is_some_and(|it| {
                it.clone_pointer_events() != style::computed_values::pointer_events::T::None
            })
        {
            let area = place.to_space.transform_rect_bbox(area);
            self.wheel_targets.push(WheelTarget {
                space: place.space,
                area,
                clip: place.clip,
                scroller,
            });
        }
    }

    pub(super) fn paint_outline(&mut self, node: &Node) -> Option<()> {
        let style = node.primary_styles()?;
        let (place, edge) = (self.places.of_box(node), self.shape_of(node, &style).border_edge);
        self.draw_at(node, place, |pen, _| paint_outline(pen, &style, edge));
        Some(())
    }

    /// `area` is in the holder's space, and `ends` says whether its first and last edges are there.
    pub(super) fn paint_inline_box(
        &mut self,
        node: &Node,
        holder: &Node,
        area: Rect,
        ends: [bool; 2],
    ) -> Option<()> {
        let (style, place) = (node.primary_styles()?, self.places.of_content(holder));
        let mut edge = RoundedBox::border_edge(self.places.snapped(area + place.corner), &style);
        let (mut sides, mut padding) = (sides_of(&style), inline_padding(&style));
        if !ends[0] {
            (sides[3].width, padding.x0, edge.radii[0], edge.radii[3]) =
                (0.0, 0.0, Vec2::ZERO, Vec2::ZERO);
        }
        if !ends[1] {
            (sides[1].width, padding.x1, edge.radii[1], edge.radii[2]) =
                (0.0, 0.0, Vec2::ZERO, Vec2::ZERO);
        }
        let shape = BoxShape { border_edge: edge, border: widths(&sides), padding };
        let text = |pen: &mut Pen| fill_text_within(pen, holder, place.corner);
        let canvas = self.canvas_for((holder, place), &style, &shape, &text);
        self.draw_at(holder, place, |pen, tiles| {
            decorate(pen, tiles, node, &style, &canvas);
            paint_border(pen, edge, sides);
            paint_outline(pen, &style, edge);
        });
        Some(())
    }
}

/// Blitz leaves a gap between cells for their borders. The widest of a cell's and its row's is drawn.
///
/// <https://drafts.csswg.org/css-tables/#border-conflict-resolution-algorithm>
fn paint_collapsed_borders(pen: &mut Pen, cell: &Node, style: &ComputedValues, area: Rect) {
    let mut sides = sides_of(style);
    if let Some(row) =
        rows_around(cell).next().and_then(Node::primary_styles).map(|it| sides_of(&it))
    {
        let widest = |own: Side, row: Side| if row.width > own.width { row } else { own };
        (sides[0], sides[2]) = (widest(sides[0], row[0]), widest(sides[2], row[2]));
    }
    let own = widths(&sides);
    // With no gap, they lie within the cell.
    let gap = boxes::containing_block(cell).map_or(Insets::ZERO, boxes::border);
    let outside =
        Insets::new(own.x0.min(gap.x0), own.y0.min(gap.y0), own.x1.min(gap.x0), own.y1.min(gap.y0));
    paint_border(pen, (area + outside).into(), sides);
}
