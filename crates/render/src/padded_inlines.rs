//! Blitz ignores the margins, borders and padding of inline elements. A short one that has any, such
//! as a link in a menu, is laid out as an inline block; `user_agent.css` has the rule.

use blitz_dom::{Node, NodeId as BlitzId};
use style::Zero;
use style::properties::{ComputedValues, LonghandId, PropertyDeclarationId};
use style::values::computed::{Display, Margin};

use crate::cascade::declared;
use crate::mirror::{Mirror, attribute};

const MARK: &str = "jsloop-padded";
/// In bytes. Longer text should still break across lines.
const LONGEST_TEXT: usize = 40;

fn has_edges(style: &ComputedValues) -> bool {
    let (margin, padding, border) = (style.get_margin(), style.get_padding(), style.get_border());
    let is_spaced = |it: &Margin| matches!(it, Margin::LengthPercentage(it) if !it.is_zero());
    [&margin.margin_left, &margin.margin_right].into_iter().any(is_spaced)
        || [&padding.padding_left, &padding.padding_right].iter().any(|it| !it.0.is_zero())
        || [border.border_left_style, border.border_bottom_style]
            .iter()
            .any(|it| !it.none_or_hidden())
}

pub(crate) fn is_padded_inline(node: &Node) -> bool {
    node.attrs().is_some_and(|all| all.iter().any(|it| &*it.name.local == MARK))
}

impl Mirror {
    fn should_be_padded(&self, node: &Node) -> bool {
        let Some(style) = node.primary_styles() else { return false };
        let is_inline = match style.clone_display() {
            Display::InlineBlock if is_padded_inline(node) => {
                let display = PropertyDeclarationId::Longhand(LonghandId::Display);
                declared(&style, &self.blitz.guard().read(), display)
                    .is_none_or(|it| it == "inline")
            }
            display => display == Display::Inline,
        };
        is_inline && has_edges(&style) && node.text_content().len() <= LONGEST_TEXT
    }

    /// Called between styling and layout.
    pub(crate) fn mark_padded_inlines(&mut self) {
        let change = |&id: &BlitzId| {
            let node = self.blitz.get_node(id).filter(|it| it.is_element())?;
            Some((id, self.should_be_padded(node))).filter(|it| it.1 != is_padded_inline(node))
        };
        for (id, is_padded) in self.to_blitz.values().filter_map(change).collect::<Vec<_>>() {
            let (name, mut mutator) = (attribute(MARK, "").name, self.blitz.mutate());
            if is_padded {
                mutator.set_attribute(id, name, "")
            } else {
                mutator.clear_attribute(id, name)
            }
        }
    }
}
