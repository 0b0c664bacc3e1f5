//! What a box has on its lines: text, the user's selection, a list's marker, and a field's value.

use blitz_dom::Node;
use blitz_dom::node::{ListItemLayoutPosition, TextInputData};
use parley::{BoundingBox, PositionedLayoutItem};
use style::properties::ComputedValues;
use style::values::computed::ColorOrAuto;
use style::values::specified::text::TextOverflowSide;
use vello_cpu::kurbo::{Rect, Vec2};
use vello_cpu::peniko::{Color, Fill};

use super::pen::Pen;
use super::text::{Run, for_each_run};
use crate::boxes::{self, Lines, TextLine};
use crate::css::colours::{absolute, paint_colour};
use crate::layout::marks::line_limit;
use crate::mirror::fields::{indent_of_field, placeholder_style};

pub(super) const SELECTED: Color = Color::from_rgb8(180, 213, 255);

/// Where a line is cut short, in Parley's space.
fn ellipsis_limit(holder: &Node, lines: &Lines, (index, line): (usize, &TextLine)) -> Option<f64> {
    let style = boxes::styled_owner(holder).primary_styles()?;
    let room = boxes::content_box(holder).width();
    let is_cut = style.get_text().text_overflow.second != TextOverflowSide::Clip
        && boxes::clipped_axes(boxes::styled_owner(holder))[0]
        && lines.line_box(line).width() > room + 0.5;
    let is_clamped = line_limit(&style) == Some(index + 1) && lines.iter().nth(index + 1).is_some();
    (is_cut || is_clamped).then(|| room * f64::from(lines.layout().scale()))
}

/// `corner` is the holder's, on the sheet.
pub(super) fn paint_run(
    pen: &mut Pen,
    holder: &Node,
    [index, place]: [usize; 2],
    corner: Vec2,
) -> Option<()> {
    let lines = Lines::of(holder)?;
    let line = lines.get(index)?;
    let mut items = line.items().skip(place);
    let PositionedLayoutItem::GlyphRun(glyphs) = items.next()? else { return None };
    let mut run = Run::new(&glyphs, lines.layout().scale(), corner + lines.origin());
    if let Some(limit) = ellipsis_limit(holder, &lines, (index, &line)) {
        run.end_in_ellipsis(limit, items.next().is_none());
    }
    let owner = boxes::styled_owner(holder.tree().get(glyphs.style().brush.id)?);
    run.paint(pen, owner, &*owner.primary_styles()?);
    Some(())
}

/// All the text in a box's flow, as a mask.
pub(super) fn fill_text_within(pen: &mut Pen, node: &Node, corner: Vec2) {
    if let Some(lines) = Lines::of(node) {
        for_each_run(lines.layout(), corner + lines.origin(), |run| run.fill(pen, Color::BLACK));
    }
    for child in boxes::layout_children(node).into_iter().filter(|it| !it.is_out_of_flow()) {
        if child.primary_styles().is_some_and(|it| !it.clone_display().is_none()) {
            fill_text_within(pen, child, corner + boxes::location(child));
        }
    }
}

/// `area` is the marker's, and `corner` the item's, on the sheet.
pub(super) fn paint_marker(pen: &mut Pen, item: &Node, area: Rect, corner: Vec2) -> Option<()> {
    let ListItemLayoutPosition::Outside(marker) =
        &item.element_data()?.list_item_data.as_ref()?.position
    else {
        return None;
    };
    let own_baseline = f64::from(marker.lines().next()?.metrics().baseline / marker.scale());
    let top = first_baseline(item).map_or(area.y0, |baseline| baseline - own_baseline);
    let colour = absolute(&item.primary_styles()?.clone_color());
    for_each_run(marker, corner + Vec2::new(area.x0, top), |run| run.fill(pen, colour));
    Some(())
}

/// In the box's space.
fn first_baseline(node: &Node) -> Option<f64> {
    let Some(lines) = Lines::of(node) else {
        let mut in_flow =
            boxes::layout_children(node).into_iter().filter(|it| !it.is_out_of_flow());
        return in_flow.find_map(|child| Some(first_baseline(child)? + boxes::location(child).y));
    };
    Some(lines.rect([0.0, 0.0, 0.0, lines.iter().next()?.metrics().baseline]).y1)
}

pub(super) fn in_css_pixels(it: BoundingBox, scale: f32) -> Rect {
    Rect::new(it.x0, it.y0, it.x1, it.y1).scale_from_origin(1.0 / f64::from(scale))
}

/// `content` is the field's content box, on the sheet.
pub(super) fn paint_field(
    pen: &mut Pen,
    node: &Node,
    field: &TextInputData,
    style: &ComputedValues,
    content: Rect,
) {
    let Some(layout) = field.editor.try_layout() else { return };
    let (scale, scrolled) = (layout.scale(), f64::from(field.scroll_offset));
    let corner = content.origin().to_vec2()
        + match field.is_multiline {
            true => -boxes::scroll_offset(node),
            false => Vec2::new(
                indent_of_field(node) - scrolled,
                (content.height() - f64::from(layout.height() / scale)) / 2.0,
            ),
        };
    let clip =
        if field.is_multiline { content + boxes::padding(node) } else { content.inflate(0.0, 2.0) };
    pen.clipped(&clip, Fill::NonZero, |pen| {
        let is_focused = node.is_focussed();
        for (area, _) in field.editor.selection_geometry().into_iter().filter(|_| is_focused) {
            pen.fill(&(in_css_pixels(area, scale) + corner), SELECTED);
        }
        match placeholder_style(node) {
            Some(style) => pen.faded(style.clone_opacity(), |pen| {
                for_each_run(layout, corner, |run| run.paint(pen, node, &style));
            }),
            None => for_each_run(layout, corner, |run| {
                run.paint(pen, node, style);
                run.underline_if_asked(pen, absolute(&style.clone_color()));
            }),
        }
        if let Some(caret) = field.editor.cursor_geometry(scale).filter(|_| is_focused) {
            let colour = match &style.get_inherited_ui().caret_color.0 {
                ColorOrAuto::Auto => absolute(&style.clone_color()),
                ColorOrAuto::Color(colour) => paint_colour(colour, &style.clone_color()),
            };
            pen.fill(&(in_css_pixels(caret, scale) + corner), colour);
        }
    });
}
