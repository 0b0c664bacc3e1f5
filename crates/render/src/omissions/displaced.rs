//! Boxes that are in the wrong place, or are hit in the wrong place, while the rest of the page is right.

use blitz_dom::Node;
use jsloop_dom::Dom;
use style::computed_values::position::T as Position;
use style::properties::ComputedValues;
use style::values::computed::basic_shape::{BasicShape, ClipPath};
use style::values::computed::{Inset, Length, Perspective, Rotate, TransformOperation, Translate};
use style::values::generics::basic_shape::GenericPathOrShapeFunction;
use style::values::generics::transform::ToMatrix;
use vello_cpu::kurbo::{Rect, Vec2};

use super::{Survey, area_around, parent_of};
use crate::boxes::{self, EVERYWHERE};
use crate::css::unsupported::Notice;
use crate::mirror::Mirror;

const STICKY: Notice = "`position: sticky` has no effect";
const THREE_DIMENSIONS: Notice = "3D transforms are neither painted nor hit";
const BOXLESS_CONTAINER: Notice =
    "a table row or long inline text does not contain the boxes that are positioned in it";
const TRANSFORMED_ROW: Notice = "a transform on a table row has no effect";
const URL_CLIP: Notice = "a `clip-path` with `url()` has no effect";
const SHAPE_CLIP: Notice = "a `clip-path` with `shape()` does not limit where a box is hit";
pub(super) const SVG_CLIP: Notice = "a clip path does not limit where an SVG's shape is hit";
const TRAPPED_DIALOG: Notice =
    "a modal dialog does not escape the transform, filter or opacity of a box around it";

/// Whether it leaves pictures and measures right.
pub(super) fn is_of_hits(notice: Notice) -> bool {
    [SHAPE_CLIP, SVG_CLIP].contains(&notice)
}

pub(super) fn check(survey: &mut Survey, node: &Node, style: &ComputedValues) {
    match style.clone_position() {
        Position::Sticky => {
            let shift = sticky_shift(survey.mirror, node, style).unwrap_or_default();
            if shift.hypot() > 0.5 {
                survey.note_over(STICKY, node, |area| area.union(area + shift));
            }
        }
        Position::Absolute => {
            if let Some(container) = boxless_container(node) {
                let meant_area = area_around(survey.mirror, container);
                survey.note_over(BOXLESS_CONTAINER, node, |area| area.union(meant_area));
            }
        }
        _ => {}
    }
    if let Some(distance) = lost_3d_move(node, style) {
        // Where it should be is not known, but it is seldom far.
        let margin = |area: Rect| distance + area.size().max_side() / 2.0;
        survey.note_over(THREE_DIMENSIONS, node, |area| area.inset(margin(area)));
    }
    let is_transformed = !style.get_box().transform.0.is_empty();
    survey.note_if(is_transformed && boxes::is_row_or_row_group(node), TRANSFORMED_ROW, node);
    match &style.get_svg().clip_path {
        ClipPath::Url(_) => survey.note_if(true, URL_CLIP, node),
        ClipPath::Shape(shape, _) => {
            let is_drawn =
                matches!(**shape, BasicShape::PathOrShape(GenericPathOrShapeFunction::Shape(_)));
            survey.note_if(is_drawn, SHAPE_CLIP, node);
        }
        _ => {}
    }
}

pub(super) fn check_top_layer(survey: &mut Survey, dom: &Dom) {
    let mirror = survey.mirror;
    for dialog in dom.modal_dialogs(mirror.document).filter_map(|it| mirror.rendered(it)) {
        let is_faded =
            |it: &Node| it.primary_styles().is_some_and(|it| it.get_effects().opacity < 1.0);
        let is_fixed =
            dialog.primary_styles().is_some_and(|it| it.clone_position() == Position::Fixed);
        let mut around = boxes::inclusive_ancestors(dialog).skip(1).filter(|it| it.is_element());
        if (is_fixed && !boxes::is_fixed_to_viewport(dialog)) || around.any(is_faded) {
            survey.note_over(TRAPPED_DIALOG, dialog, |_| EVERYWHERE);
        }
    }
}

fn boxless_container(node: &Node) -> Option<&Node> {
    let is_positioned =
        |it: &&Node| it.primary_styles().is_some_and(|it| it.clone_position() != Position::Static);
    let mut around =
        boxes::inclusive_ancestors(node).skip(1).filter(|it| it.element_data().is_some());
    around
        .find(is_positioned)
        .filter(|it| boxes::is_row_or_row_group(it) || boxes::is_inline_box(it))
}

/// How far the box should have moved to stay in view.
///
/// <https://drafts.csswg.org/css-position/#stickypos-insets>
fn sticky_shift(mirror: &Mirror, node: &Node, style: &ComputedValues) -> Option<Vec2> {
    let mut stand_in = node;
    while boxes::is_row_or_row_group(stand_in) {
        stand_in = boxes::children(stand_in).find(|it| it.is_element())?;
    }
    let in_viewport =
        |holder: &Node, area: Rect| mirror.to_viewport(holder).transform_rect_bbox(area);
    let container = boxes::containing_block(stand_in)?;
    let scrolls = |it: &&Node| {
        it.primary_styles().is_some_and(|style| style.clone_overflow_y().is_scrollable())
            && boxes::containing_block(it).is_some()
            && !boxes::gives_overflow_to_viewport(it)
    };
    let scroller =
        std::iter::successors(Some(container), |it| boxes::containing_block(it)).find(scrolls);
    let view = scroller
        .map_or(mirror.viewport_size().to_rect(), |it| in_viewport(it, boxes::content_box(it)));
    let room = match scroller {
        Some(scroller) if scroller.id == container.id => EVERYWHERE,
        _ => in_viewport(container, boxes::content_box(container)),
    };
    let (own, insets) = (area_around(mirror, stand_in), style.get_position());
    let push = |inset: &Inset, whole: f64, past_edge: f64, room: f64| match inset {
        Inset::LengthPercentage(it) => {
            (past_edge + f64::from(it.resolve(Length::new(whole as f32)).px())).min(room).max(0.0)
        }
        _ => 0.0,
    };
    Some(Vec2::new(
        push(&insets.left, view.width(), view.x0 - own.x0, room.x1 - own.x1)
            - push(&insets.right, view.width(), own.x1 - view.x1, own.x0 - room.x0),
        push(&insets.top, view.height(), view.y0 - own.y0, room.y1 - own.y1)
            - push(&insets.bottom, view.height(), own.y1 - view.y1, own.y0 - room.y0),
    ))
}

/// Blitz drops the whole of a transform that is not flat. Returns how far it would have moved the box.
fn lost_3d_move(node: &Node, style: &ComputedValues) -> Option<f64> {
    let own = style.get_box();
    let has_perspective = || {
        let parent = parent_of(node).and_then(Node::primary_styles);
        parent.is_some_and(|it| !matches!(it.get_box().perspective, Perspective::None))
    };
    let is_tilted = matches!(own.rotate, Rotate::Rotate3D(x, y, _, angle)
        if (x, y) != (0.0, 0.0) && angle.degrees() != 0.0);
    let is_raised = matches!(&own.translate, Translate::Translate(_, _, z) if z.px() != 0.0);
    if is_tilted || (is_raised && has_perspective()) {
        return Some(0.0);
    }
    if own.transform.0.is_empty() {
        return None;
    }
    let Ok((matrix, _)) = own.transform.to_transform_3d_matrix(None) else {
        // It has percentages.
        let is_deep = |it: &TransformOperation| match it {
            TransformOperation::Translate3D(_, _, z) => z.px() != 0.0,
            other => other.to_3d_matrix(None).is_ok_and(|matrix| !matrix.is_2d()),
        };
        return own
            .transform
            .0
            .iter()
            .any(is_deep)
            .then(|| boxes::border_box(node).size().max_side());
    };
    // `translateZ(1px)` and `perspective(1px) translateZ(0)` only ask for a layer.
    let is_along_z = |it: &TransformOperation| {
        matches!(it, TransformOperation::TranslateZ(_) | TransformOperation::Perspective(_))
    };
    let is_idle = own.transform.0.iter().all(is_along_z) && matrix.m44 == 1.0 && !has_perspective();
    (!matrix.is_2d() && !is_idle).then(|| matrix.m41.hypot(matrix.m42).into())
}
