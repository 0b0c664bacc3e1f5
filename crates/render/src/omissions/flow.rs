//! Boxes and lines that Blitz lays out otherwise than a browser does.

use blitz_dom::Node;
use style::properties::ComputedValues;
use style::values::computed::Display;

use super::{Survey, attribute_of, has_own_text, parent_of};
use crate::boxes::{self, Lines, has_background, tag_of};
use crate::css::unsupported::Notice;
use crate::layout::empty_lines::{has_no_size, least_height};
use crate::layout::inline_edges::has_edges;
use crate::layout::marks::{SPLIT, has_mark, is_offset};

const LONG_INLINE: Notice = "an inline element with long text is not moved by its offsets";
const BLOCK_IN_INLINE: Notice = "an inline element that holds a block is laid out as a block";
const BESIDE_FLOAT: Notice = "a line that does not fit beside a float is not moved below it";
pub(super) const EMPTY_BLOCK: Notice = "a block that holds only empty inline elements has no size";
const TAB: Notice = "a tab in preformatted text is not laid out as a tab";
const LEGEND: Notice = "a `<legend>` is laid out inside its fieldset, not on the border";
const RUBY: Notice = "ruby is laid out as plain text";
const MATH: Notice = "MathML is laid out as plain text";
const OLD_ATTRIBUTES: Notice = "old attributes for looks have no effect, such as those of `<font>`, \
    `cellpadding`, and `bgcolor` with a colour's name";

pub(super) fn check(survey: &mut Survey, node: &Node, style: &ComputedValues) {
    if (style.clone_display() == Display::Inline && node.is_non_atomic_inline())
        || has_mark(node, SPLIT)
    {
        check_inline(survey, node, style);
    }
    if let Some(lines) = Lines::of(node) {
        survey.note_if(lines.text().contains('\t'), TAB, node);
        let asks_for_size = || least_height(style) > 0.0 || !style.get_position().width.is_auto();
        survey.note_if(has_no_size(node) && asks_for_size(), EMPTY_BLOCK, node);
        survey.note_if(is_squeezed_by_float(node, &lines), BESIDE_FLOAT, node);
    }
    match tag_of(node) {
        "legend" => survey.note_if(sits_on_border(node, style), LEGEND, node),
        "rt" => survey.note_if(true, RUBY, node),
        "math" => survey.note_if(true, MATH, node),
        _ => survey.note_if(has_old_attribute(node, style), OLD_ATTRIBUTES, node),
    }
}

/// <https://html.spec.whatwg.org/multipage/rendering.html#presentational-hints>
fn has_old_attribute(node: &Node, style: &ComputedValues) -> bool {
    let ignored: &[&str] = match tag_of(node) {
        "body" => &["background", "link", "text"],
        "font" => &["color", "face", "size"],
        "hr" => &["color", "size"],
        "table" => &["background", "cellpadding", "cellspacing"],
        "td" | "th" | "tr" => &["background"],
        _ => return false,
    };
    // `user_agent.css` has rules for a padding or a spacing of 0.
    ignored.iter().any(|name| attribute_of(node, name).is_some_and(|value| value != "0"))
        || (attribute_of(node, "bgcolor").is_some() && !has_background(style))
}

fn check_inline(survey: &mut Survey, node: &Node, style: &ComputedValues) {
    if node.is_or_contains_block() {
        let is_decorated = has_edges(style) || has_background(style);
        survey.note_if(has_line(node) || is_decorated, BLOCK_IN_INLINE, node);
    } else {
        survey.note_if(is_offset(style), LONG_INLINE, node);
    }
}

fn has_line(node: &Node) -> bool {
    let is_in_line =
        |it: &Node| boxes::is_inline_box(it) || (boxes::is_boxless(it) && has_line(it));
    has_own_text(node)
        || boxes::children(node).filter(|it| it.element_data().is_some()).any(is_in_line)
}

fn is_squeezed_by_float(node: &Node, lines: &Lines) -> bool {
    let width = boxes::content_box(node).width();
    lines.iter().any(|line| {
        let metrics = line.metrics();
        let room =
            lines.rect([metrics.inline_min_coord, 0.0, metrics.inline_max_coord, 0.0]).width();
        room + 1.0 < width && room + 1.0 < lines.line_box(&line).width()
    })
}

fn sits_on_border(legend: &Node, style: &ComputedValues) -> bool {
    let has_top_edge = |it: &Node| tag_of(it) == "fieldset" && boxes::content_box(it).y0 > 0.0;
    !style.clone_float().is_floating()
        && !legend.is_out_of_flow()
        && parent_of(legend).is_some_and(has_top_edge)
}
