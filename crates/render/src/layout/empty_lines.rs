//! Blitz gives no size at all to a block that holds only empty inline elements, whatever its style
//! asks for. It tells such a block by its lines' text, so the block is given some that is never shaped.

use blitz_dom::Node;
use style::properties::ComputedValues;
use style::selector_parser::RestyleDamage;
use style::values::computed::{Length, Size};

use crate::boxes;
use crate::mirror::Mirror;

pub(crate) fn has_no_size(node: &Node) -> bool {
    let lines = || node.element_data()?.inline_layout_data.as_ref();
    node.flags.is_inline_root()
        && lines().is_some_and(|it| it.text.is_empty() && it.layout.inline_boxes().len() == 0)
        && boxes::border_box(node).height() == 0.0
}

/// In pixels, with a percentage taken to be large.
pub(crate) fn least_height(style: &ComputedValues) -> f32 {
    match &style.get_position().min_height {
        Size::LengthPercentage(least) => least.0.resolve(Length::new(1e4)).px(),
        _ => 0.0,
    }
}

/// The text brings the height of a line, so the style must decide the height.
fn can_be_filled(style: &ComputedValues) -> bool {
    let asked = style.get_position();
    !asked.height.is_auto()
        || !asked.aspect_ratio.auto
        || least_height(style) >= 1.5 * style.clone_font_size().computed_size().px()
}

fn has_lost_its_size(node: &Node) -> bool {
    has_no_size(node) && node.primary_styles().is_some_and(|style| can_be_filled(&style))
}

/// Called after layout. Returns whether that has to be done again.
pub(super) fn fill_empty_lines(mirror: &mut Mirror) -> bool {
    let emptied = mirror.blitz.tree().iter().map(|it| it.1).filter(|it| has_lost_its_size(it));
    let emptied: Vec<_> = emptied.map(|it| it.id).collect();
    for &id in &emptied {
        let Some(node) = mirror.blitz.get_node_mut(id) else { continue };
        let lines = node.element_data_mut().and_then(|it| it.inline_layout_data.as_mut());
        lines.into_iter().for_each(|it| it.text.push(' '));
        node.clear_layout_cache();
        node.insert_damage(RestyleDamage::RELAYOUT);
    }
    !emptied.is_empty()
}
