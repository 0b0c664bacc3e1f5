//! What an inline SVG asks for, and usvg leaves out.

use blitz_dom::Node;
use style::values::computed::basic_shape::ClipPath;

use super::{Survey, area_around, attribute_of, has_descendant};
use crate::boxes::{self, tag_of};
use crate::css::kept;
use crate::css::unsupported::Notice;

const FOREIGN_OBJECT: Notice = "a `<foreignObject>` is not painted";
pub(super) const NO_BOXES: Notice = "a `<foreignObject>` and its content have no boxes";
const SCALED_STROKE: Notice = "`vector-effect` has no effect";
const SHAPE_CLIP: Notice = "in an SVG, only a `clip-path` with `url()` has an effect";

pub(super) fn is_foreign(node: &Node) -> bool {
    tag_of(node) == "foreignObject"
}

/// Having no box, a `<foreignObject>` may be anywhere in its picture.
pub(super) fn check_place(survey: &mut Survey, picture: &Node) {
    if tag_of(picture) != "svg" {
        return;
    }
    let mut left = vec![picture];
    while let Some(node) = left.pop() {
        if is_foreign(node) {
            let area = area_around(survey.mirror, picture);
            survey.note_over(NO_BOXES, node, |_| area);
        } else {
            left.extend(boxes::children(node));
        }
    }
}

pub(super) fn check_paint(survey: &mut Survey, picture: &Node) {
    if tag_of(picture) != "svg" {
        return;
    }
    let keeps_stroke = |it: &Node| {
        let style = it.primary_styles().and_then(|style| kept::declared(&style, "vector-effect"));
        style.as_deref().or(attribute_of(it, "vector-effect")) == Some("non-scaling-stroke")
    };
    let has_shape_clip = |it: &Node| {
        it.primary_styles().is_some_and(|it| matches!(it.get_svg().clip_path, ClipPath::Shape(..)))
    };
    survey.note_if(has_descendant(picture, &is_foreign), FOREIGN_OBJECT, picture);
    survey.note_if(has_descendant(picture, &keeps_stroke), SCALED_STROKE, picture);
    survey.note_if(has_descendant(picture, &has_shape_clip), SHAPE_CLIP, picture);
}
