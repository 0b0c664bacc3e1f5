//! A property's value as script is given it.
//!
//! <https://drafts.csswg.org/cssom/#resolved-values>

use blitz_dom::NodeId as BlitzId;
use jsloop_dom::NodeId;

use super::padded_inlines::is_padded_inline;
use crate::css::stand_ins;
use crate::mirror::Mirror;

/// `pseudo` is `before`, `after` or empty. `None` if the element is not in the mirror.
pub(crate) fn resolved_value(
    mirror: &Mirror,
    element: NodeId,
    pseudo: &str,
    property: &str,
) -> Option<String> {
    let node = mirror.shown(element)?;
    let id = match pseudo {
        "before" => node.before(),
        "after" => node.after(),
        _ if property == "display" && is_padded_inline(node) => return Some("inline".into()),
        _ => Some(node.id),
    };
    Some(match id {
        Some(id) => resolved_value_of_box(mirror, id, property),
        None if property == "content" => "none".into(),
        None => String::new(),
    })
}

pub(crate) fn resolved_value_of_box(mirror: &Mirror, id: BlitzId, name: &str) -> String {
    let value = mirror.blitz.resolved_style_value(id, name);
    let Some(property) = stand_ins::property_named(name) else { return value };
    let kept = mirror.blitz.resolved_style_value(id, &stand_ins::keeper_of(property));
    stand_ins::restore(property, &value, &kept, Some(mirror.blitz.base_url()))
}
