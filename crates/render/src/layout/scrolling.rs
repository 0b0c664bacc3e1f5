//! How far boxes scroll. Blitz's own measure leaves out transforms, and what sticks out of a float
//! or an inline block.
//!
//! <https://drafts.csswg.org/css-overflow-3/#scrollable>

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::NodeId;
use rustc_hash::FxHashMap;
use style::computed_values::direction::T as Direction;
use style::computed_values::flex_direction::T as FlexDirection;
use style::computed_values::position::T as Position;
use style::values::computed::{Inset, Length};
use style::values::specified::box_::DisplayInside;
use vello_cpu::kurbo::{Rect, Size, Vec2};

use crate::boxes::{self, Lines, is_scroll_container};
use crate::mirror::Mirror;

/// Those that have been worked out since the last layout.
pub(crate) type ScrollSizes = FxHashMap<BlitzId, Size>;

fn is_root(node: &Node) -> bool {
    boxes::containing_block(node).is_none()
}

/// Whether a box begins at its right and at its bottom, and so scrolls to negative positions.
///
/// <https://drafts.csswg.org/css-overflow-3/#scroll-origin>
fn reversed_axes(node: &Node) -> [bool; 2] {
    let Some(style) = node.primary_styles().filter(|_| !is_root(node)) else { return [false; 2] };
    let is_flex = style.clone_display().inside() == DisplayInside::Flex;
    let flows = |direction| is_flex && style.clone_flex_direction() == direction;
    let is_right_to_left = style.clone_direction() == Direction::Rtl;
    [is_right_to_left != flows(FlexDirection::RowReverse), flows(FlexDirection::ColumnReverse)]
}

/// Nothing before the scroll origin can be scrolled to.
fn reachable_area(node: &Node) -> Rect {
    let edge = boxes::padding_box(node);
    let start = if is_root(node) { -boxes::location(node) } else { edge.origin().to_vec2() };
    let [leftwards, upwards] = reversed_axes(node);
    let (left, right) = if leftwards { (f64::MIN, edge.x1) } else { (start.x, f64::MAX) };
    let (top, bottom) = if upwards { (f64::MIN, edge.y1) } else { (start.y, f64::MAX) };
    Rect::new(left, top, right, bottom)
}

/// The boxes whose containing block it is.
fn contained_boxes(node: &Node) -> Vec<&Node> {
    let is_in_flow = |child: &&Node| {
        !child.is_out_of_flow()
            && child.primary_styles().is_some_and(|it| !it.clone_display().is_none())
    };
    let in_flow = boxes::layout_children(node).into_iter().filter(is_in_flow);
    let positioned = node.hoisted_children.borrow();
    let positioned = positioned.iter().filter_map(|&id| node.tree().get(id));
    in_flow.chain(positioned.filter(|it| !boxes::is_fixed_to_viewport(it))).collect()
}

/// How far `position: relative` has moved the box.
fn relative_offset(node: &Node, container: Size) -> Vec2 {
    let Some(style) = node.primary_styles().filter(|it| it.clone_position() == Position::Relative)
    else {
        return Vec2::ZERO;
    };
    let offset = |start: &Inset, end: &Inset, whole: f64| {
        let resolve = |inset: &Inset| match inset {
            Inset::LengthPercentage(it) => {
                Some(f64::from(it.resolve(Length::new(whole as f32)).px()))
            }
            _ => None,
        };
        resolve(start).or(resolve(end).map(|it| -it)).unwrap_or(0.0)
    };
    let insets = style.get_position();
    Vec2::new(
        offset(&insets.left, &insets.right, container.width),
        offset(&insets.top, &insets.bottom, container.height),
    )
}

/// What is in the flow, where the flow put it, with the box's padding after it.
fn padded_flow(node: &Node, contained: &[&Node]) -> Option<Rect> {
    let content = boxes::content_box(node);
    let in_flow = contained.iter().filter(|it| !it.is_out_of_flow()).map(|child| {
        let with_margins = boxes::margin_box(child).union(boxes::border_box(child));
        with_margins + boxes::location(child) - relative_offset(child, content.size())
    });
    let flow = in_flow.chain(line_boxes(node)).reduce(|all, it| all.union(it))?;
    Some(flow + boxes::padding(node))
}

fn line_boxes(node: &Node) -> Vec<Rect> {
    let boxes_of = |lines: Lines| lines.iter().map(|it| lines.line_box(&it)).collect();
    Lines::of(node).map(boxes_of).unwrap_or_default()
}

/// A field's text, with the field's padding after it.
fn text_of_field(node: &Node) -> Option<Rect> {
    let field = node.element_data()?.text_input_data()?;
    let (layout, content) = (field.editor.try_layout()?, boxes::content_box(node));
    let [width, height] =
        [layout.width(), layout.height()].map(|it| f64::from(it / layout.scale()));
    // An empty line must count too, and an area of no width would not.
    let size =
        (width.max(content.width()), if field.is_multiline { height } else { content.height() });
    Some(Rect::from_origin_size(content.origin(), size) + boxes::padding(node))
}

/// In the box's own space.
fn scrollable_overflow(mirror: &Mirror, node: &Node) -> Rect {
    let (padding_box, contained) = (boxes::padding_box(node), contained_boxes(node));
    let mut areas = line_boxes(node);
    areas.extend(contained.iter().map(|child| overflow_from(mirror, child)));
    areas.extend(text_of_field(node));
    if is_scroll_container(node) {
        areas.extend(padded_flow(node, &contained));
    }
    if is_scroll_container(node) || is_root(node) {
        let reachable = reachable_area(node);
        areas.iter_mut().for_each(|it| *it = it.intersect(reachable));
    }
    areas.into_iter().filter(|it| it.area() > 0.0).fold(padding_box, |all, it| all.union(it))
}

/// What a box adds to its containing block's scrollable overflow.
fn overflow_from(mirror: &Mirror, node: &Node) -> Rect {
    let (own, [clips_across, clips_down]) = (boxes::border_box(node), boxes::clipped_axes(node));
    let mut area = own;
    let is_field = node.element_data().is_some_and(|it| it.text_input_data().is_some());
    if !(is_field || (clips_across && clips_down)) {
        area = own.union(scrollable_overflow(mirror, node));
    }
    if clips_across {
        (area.x0, area.x1) = (own.x0, own.x1);
    }
    if clips_down {
        (area.y0, area.y1) = (own.y0, own.y1);
    }
    mirror.to_container_content(node).transform_rect_bbox(area)
}

/// From the corner of the padding box, or for the root from that of the page.
pub(crate) fn scroll_size(mirror: &Mirror, sizes: &mut ScrollSizes, id: BlitzId) -> Option<Size> {
    if let Some(&known) = sizes.get(&id) {
        return Some(known);
    }
    let node = mirror.blitz.get_node(id)?;
    let area = if is_root(node) {
        scrollable_overflow(mirror, node).union(boxes::margin_box(node)) + boxes::location(node)
    } else {
        scrollable_overflow(mirror, node) - boxes::padding_box(node).origin().to_vec2()
    };
    let size = if is_scroll_container(node) { area.size() } else { Size::new(area.x1, area.y1) };
    sizes.insert(id, size);
    Some(size)
}

/// The positions that a box can be scrolled to. The root stands for the viewport. `None` if the box
/// does not scroll.
pub(crate) fn scroll_range(mirror: &Mirror, sizes: &mut ScrollSizes, node: &Node) -> Option<Rect> {
    let view = match node {
        _ if is_root(node) => mirror.viewport_size(),
        _ if is_scroll_container(node) => boxes::padding_box(node).size(),
        _ => return None,
    };
    let [leftwards, upwards] = reversed_axes(node);
    let most = (scroll_size(mirror, sizes, node.id)? - view).max(Size::ZERO).round();
    let end = |most: f64, is_reversed| if is_reversed { -most } else { most };
    Some(Rect::from_points((0.0, 0.0), (end(most.width, leftwards), end(most.height, upwards))))
}

/// The position in the range that is nearest to the one that is wanted.
pub(crate) fn nearest_in(range: Rect, wanted: Vec2) -> Vec2 {
    // Adding zero makes -0 into 0.
    let nearest = |wanted: f64, low: f64, high: f64| wanted.min(high).max(low).round() + 0.0;
    Vec2::new(nearest(wanted.x, range.x0, range.x1), nearest(wanted.y, range.y0, range.y1))
}

/// `None` if the box does not scroll.
pub(crate) fn scroll_to(
    mirror: &mut Mirror,
    sizes: &mut ScrollSizes,
    id: BlitzId,
    position: Vec2,
) -> Option<()> {
    let node = mirror.blitz.get_node(id)?;
    let is_viewport = is_root(node);
    let Vec2 { x, y } = nearest_in(scroll_range(mirror, sizes, node)?, position);
    if is_viewport {
        mirror.blitz.set_viewport_scroll(blitz_dom::Point { x, y });
    } else {
        *mirror.blitz.get_node_mut(id)?.scroll_offset_mut() = blitz_dom::Point { x, y };
    }
    Some(())
}

/// Called after layout, which may have left less to scroll through.
pub(super) fn clamp_scroll_positions(mirror: &mut Mirror, sizes: &mut ScrollSizes) {
    let past_the_end = |element: &NodeId| {
        let node = mirror.shown(*element)?;
        // Blitz's measure is free, and seldom too large.
        let content = node.final_layout().scrollable_overflow_rect;
        let (position, view) = if is_root(node) {
            (mirror.viewport_scroll(), mirror.viewport_size().to_vec2())
        } else {
            (boxes::scroll_offset(node), boxes::padding_box(node).size().to_vec2())
        };
        let is_past = position.x.min(position.y) < 0.0
            || (position.x > 0.0 && position.x + view.x > content.right.into())
            || (position.y > 0.0 && position.y + view.y > content.bottom.into());
        (is_past && mirror.rendered(*element).is_some()).then_some((*element, node.id, position))
    };
    for (element, id, position) in
        mirror.scrolled.iter().filter_map(past_the_end).collect::<Vec<_>>()
    {
        let range = mirror.blitz.get_node(id).and_then(|it| scroll_range(mirror, sizes, it));
        if range.is_some_and(|it| nearest_in(it, position) != position) {
            mirror.clamped.push(element);
        }
        scroll_to(mirror, sizes, id, position);
    }
}
