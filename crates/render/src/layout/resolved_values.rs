//! A property's value as script is given it.
//!
//! <https://drafts.csswg.org/cssom/#resolved-values>

use blitz_dom::NodeId as BlitzId;
use jsloop_dom::NodeId;

use super::marks::{marks, unmarked_value};
use super::shorthands::computed_shorthand;
use crate::css::kept;
use crate::css::stand_ins::{self, restore_text_clip};
use crate::mirror::Mirror;

/// How the names begin of those whose values may be used ones. Any prefixed name may be an alias.
const FROM_LAYOUT: &str = "-webkit- block-size bottom grid height inline-size inset left margin padding \
    perspective-origin right top transform width";

/// A pseudo-element is made only by layout, and only then are marks brought up to date.
pub(crate) fn needs_layout(mirror: &Mirror, element: NodeId, pseudo: &str, property: &str) -> bool {
    let property = property.to_ascii_lowercase();
    !pseudo.is_empty()
        || FROM_LAYOUT.split(' ').any(|start| property.starts_with(start))
        || mirror.shown(element).is_some_and(|node| !marks(node).is_empty())
}

/// `pseudo` is `before`, `after` or empty. `None` if the element is not in the mirror.
pub(crate) fn resolved_value(
    mirror: &Mirror,
    element: NodeId,
    pseudo: &str,
    property: &str,
) -> Option<String> {
    let node = mirror.shown(element)?;
    if let Some(value) = unmarked_value(node, pseudo, property) {
        return Some(value.into());
    }
    let id = match pseudo {
        "before" => node.before(),
        "after" => node.after(),
        _ => Some(node.id),
    };
    Some(match id {
        Some(id) => resolved_value_of_box(mirror, id, property),
        None if property == "content" => "none".into(),
        None => String::new(),
    })
}

pub(crate) fn resolved_value_of_box(mirror: &Mirror, id: BlitzId, name: &str) -> String {
    if kept::is_kept(name) {
        let style =
            mirror.blitz.get_node(id).and_then(|it| it.primary_styles().map(|it| it.clone()));
        let style = style.or_else(|| mirror.blitz.resolve_undisplayed_style(id));
        return style.map(|style| kept::resolved(&style, name)).unwrap_or_default();
    }
    if let Some(value) =
        computed_shorthand(name, &|longhand| resolved_value_of_box(mirror, id, longhand))
    {
        return value;
    }
    let value = restore_text_clip(mirror.blitz.resolved_style_value(id, name));
    let Some(property) = stand_ins::property_named(name) else { return value };
    let kept = mirror.blitz.resolved_style_value(id, &stand_ins::keeper_of(property));
    stand_ins::restore(property, &value, &kept, Some(mirror.blitz.base_url()))
}
