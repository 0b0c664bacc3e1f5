//! Blitz lays out a table as a grid of its cells, and has no boxes for its other parts.

use blitz_dom::Node;
use style::computed_values::visibility::T as Visibility;
use style::properties::ComputedValues;
use style::values::specified::box_::{DisplayInside, DisplayOutside};

use super::{Survey, parent_of};
use crate::boxes;
use crate::css::unsupported::Notice;

const CAPTION: Notice = "a table's caption is not laid out";
const LONE_PART: Notice = "a table's cell or row outside a table is laid out as a block";
const COLLAPSED_ROW: Notice = "a row with `visibility: collapse` keeps its room";

fn is_cell(style: &ComputedValues) -> bool {
    style.clone_display().inside() == DisplayInside::TableCell
}

fn table_around(node: &Node) -> Option<&Node> {
    let is_passed = |it: &&Node| {
        boxes::is_row_or_row_group(it)
            || it.primary_styles().is_some_and(|style| style.clone_display().is_contents())
    };
    let around = boxes::inclusive_ancestors(parent_of(node)?).find(|it| !is_passed(it));
    around.filter(|it| it.flags.is_table_root())
}

pub(super) fn check_flow(survey: &mut Survey, node: &Node, style: &ComputedValues) {
    match style.clone_display().outside() {
        DisplayOutside::TableCaption => {
            if let Some(table) = table_around(node) {
                survey.note_if(true, CAPTION, table);
            }
        }
        DisplayOutside::InternalTable => {
            survey.note_if(is_cell(style) && table_around(node).is_none(), LONE_PART, node);
            let is_collapsed = style.clone_visibility() == Visibility::Collapse;
            survey.note_if(is_collapsed && !is_cell(style), COLLAPSED_ROW, node);
        }
        _ => {}
    }
}
