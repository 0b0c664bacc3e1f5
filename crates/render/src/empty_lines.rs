//! Blitz gives no size at all to a block that holds only empty inline elements, whatever its style
//! asks for. It tells such a block by its lines' text, so the block is given some that is never shaped.

use blitz_dom::Node;
use style::selector_parser::RestyleDamage;

use crate::mirror::Mirror;

fn has_lost_its_size(node: &Node) -> bool {
    let lines = node.element_data().and_then(|it| it.inline_layout_data.as_ref());
    let is_empty = node.flags.is_inline_root()
        && lines.is_some_and(|it| it.text.is_empty() && it.layout.inline_boxes().len() == 0);
    is_empty
        && node.primary_styles().is_some_and(|style| {
            let asked = style.get_position();
            [&asked.width, &asked.height, &asked.min_width, &asked.min_height]
                .iter()
                .any(|it| !it.is_auto())
                || !asked.aspect_ratio.auto
        })
}

impl Mirror {
    /// Called after layout. Returns whether that has to be done again.
    pub(crate) fn fill_empty_lines(&mut self) -> bool {
        let emptied = self.blitz.tree().iter().map(|it| it.1).filter(|it| has_lost_its_size(it));
        let emptied: Vec<_> = emptied.map(|it| it.id).collect();
        for &id in &emptied {
            let Some(node) = self.blitz.get_node_mut(id) else { continue };
            let lines = node.element_data_mut().and_then(|it| it.inline_layout_data.as_mut());
            lines.into_iter().for_each(|it| it.text.push(' '));
            node.clear_layout_cache();
            node.insert_damage(RestyleDamage::RELAYOUT);
        }
        !emptied.is_empty()
    }
}
