//! What an inline SVG asks for, and usvg leaves out.

use blitz_dom::Node;
use style::values::computed::basic_shape::ClipPath;

use super::{Survey, attribute_of, has_descendant};
use crate::boxes::tag_of;
use crate::css::kept;
use crate::css::unsupported::Notice;

const FOREIGN_OBJECT: Notice = "a `<foreignObject>` is not painted";
const SCALED_STROKE: Notice = "`vector-effect` has no effect";
const SHAPE_CLIP: Notice = "in an SVG, only a `clip-path` with `url()` has an effect";

pub(super) fn check_paint(survey: &mut Survey, picture: &Node) {
    if tag_of(picture) != "svg" {
        return;
    }
    let is_foreign = |it: &Node| tag_of(it) == "foreignObject";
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
