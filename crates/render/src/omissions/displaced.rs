//! Boxes that are in the wrong place, or are hit in the wrong place, while the rest of the page is right.

use blitz_dom::Node;
use jsloop_dom::Dom;
use style::computed_values::position::T as Position;
use style::properties::ComputedValues;
use style::values::computed::basic_shape::ClipPath;

use super::{Survey, area_around};
use crate::boxes::{self, EVERYWHERE};
use crate::css::unsupported::Notice;

const BOXLESS_CONTAINER: Notice =
    "a table row or long inline text does not contain the boxes that are positioned in it";
const TRANSFORMED_ROW: Notice = "a transform on a table row has no effect";
const URL_CLIP: Notice = "a `clip-path` with `url()` has no effect";
const TRAPPED_DIALOG: Notice =
    "a modal dialog or a popover does not escape the transform or the filter of a box around it";

pub(super) fn check(survey: &mut Survey, node: &Node, style: &ComputedValues) {
    let is_absolute = style.clone_position() == Position::Absolute;
    if let Some(container) = boxless_container(node).filter(|_| is_absolute) {
        let meant_area = area_around(survey.mirror, container);
        survey.note_over(BOXLESS_CONTAINER, node, |area| area.union(meant_area));
    }
    let is_transformed = !style.get_box().transform.0.is_empty();
    survey.note_if(is_transformed && boxes::is_row_or_row_group(node), TRANSFORMED_ROW, node);
    survey.note_if(matches!(style.get_svg().clip_path, ClipPath::Url(_)), URL_CLIP, node);
}

pub(super) fn check_top_layer(survey: &mut Survey, dom: &Dom) {
    let mirror = survey.mirror;
    for dialog in dom.top_layer(mirror.document).filter_map(|it| mirror.rendered(it)) {
        let is_fixed =
            dialog.primary_styles().is_some_and(|it| it.clone_position() == Position::Fixed);
        if is_fixed && !boxes::is_fixed_to_viewport(dialog) {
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
