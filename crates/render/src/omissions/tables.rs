//! Blitz lays out a table as a grid of its cells, and has no boxes for its other parts.

use blitz_dom::Node;
use style::computed_values::border_collapse::T as BorderCollapse;
use style::computed_values::visibility::T as Visibility;
use style::properties::ComputedValues;
use style::values::specified::box_::{DisplayInside, DisplayOutside};

use super::{Survey, attribute_of, parent_of};
use crate::boxes;
use crate::css::unsupported::Notice;

const CAPTION: Notice = "a table's caption is not laid out";
const LONE_PART: Notice = "a table's cell or row outside a table is laid out as a block";
const COLLAPSED_ROW: Notice = "a row with `visibility: collapse` keeps its room";
const COLLAPSED_BORDERS: Notice =
    "collapsed borders are painted as a full grid, all like the top of the first cell";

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

/// A border's width, style and colour. `None` if there is none.
type Side = Option<(f32, style::values::computed::BorderStyle, style::color::AbsoluteColor)>;

/// Clockwise from the top.
fn sides(style: &ComputedValues) -> [Side; 4] {
    let it = style.get_border();
    let all = [
        (&it.border_top_width, it.border_top_style, &it.border_top_color),
        (&it.border_right_width, it.border_right_style, &it.border_right_color),
        (&it.border_bottom_width, it.border_bottom_style, &it.border_bottom_color),
        (&it.border_left_width, it.border_left_style, &it.border_left_color),
    ];
    all.map(|(width, kind, colour)| {
        let side = (width.0.to_f32_px(), kind, colour.resolve_to_absolute(&style.clone_color()));
        Some(side).filter(|side| side.0 > 0.0 && !kind.none_or_hidden())
    })
}

fn first_cells_top(node: &Node) -> Option<Side> {
    boxes::children(node).filter(|it| it.is_element()).find_map(|child| {
        let style = child.primary_styles()?;
        if is_cell(&style) { Some(sides(&style)[0]) } else { first_cells_top(child) }
    })
}

pub(super) fn check_paint(survey: &mut Survey, node: &Node, style: &ComputedValues) {
    let is_part = style.clone_display().outside() == DisplayOutside::InternalTable;
    if !is_part || style.get_inherited_table().border_collapse != BorderCollapse::Collapse {
        return;
    }
    let Some(painted) = table_around(node).and_then(first_cells_top) else { return };
    let is_right = |side: &Side| *side == painted || (side.is_none() && !is_cell(style));
    let spans = |name| attribute_of(node, name).is_some_and(|it| it.trim() != "1");
    let is_crossed = painted.is_some() && (spans("colspan") || spans("rowspan"));
    survey.note_if(is_crossed || !sides(style).iter().all(is_right), COLLAPSED_BORDERS, node);
}
