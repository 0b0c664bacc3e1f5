//! Marks the elements that `::part()` can reach.
//!
//! <https://drafts.csswg.org/css-shadow-parts/#part-element-map>

use jsloop_dom::{Dom, NodeId};

use super::invalidation::set_attribute;
use super::scopes::Scopes;
use super::{Mirror, attribute};
use crate::css::rewriting::{DOCUMENT_TREE, PARTS};

/// <https://drafts.csswg.org/css-shadow-parts/#parsing-mapping-list>
fn exported<'a>(mappings: &'a str, names: &[&str]) -> Vec<&'a str> {
    let is_name = |it: &str| !it.is_empty() && !it.contains([' ', ':']);
    let pairs = mappings.split(',').map(|it| it.split_once(':').unwrap_or((it, it)));
    let pairs = pairs.map(|(inner, outer)| (inner.trim(), outer.trim()));
    pairs.filter(|(inner, outer)| names.contains(inner) && is_name(outer)).map(|it| it.1).collect()
}

/// `None` for an element with no `part` attribute.
pub(super) fn marks(dom: &Dom, scopes: &Scopes, element: NodeId) -> Option<String> {
    let (mut names, mut marks) =
        (Vec::from_iter(dom.attribute(element, "part")?.split_ascii_whitespace()), Vec::new());
    let mut root = dom.root(element);
    while let Some(host) = dom.shadow_host(root).filter(|_| !names.is_empty()) {
        root = dom.root(host);
        let tree =
            dom.shadow_host(root).map_or(DOCUMENT_TREE.into(), |_| scopes.number(root).to_string());
        marks.extend(names.iter().map(|name| format!("{tree}:{name}")));
        names = exported(dom.attribute(host, "exportparts").unwrap_or_default(), &names);
    }
    Some(marks.join(" "))
}

/// Marks anew the node, and those within it or within its shadow tree.
pub(super) fn show_parts(mirror: &mut Mirror, dom: &Dom, scopes: &Scopes, node: NodeId) {
    for element in std::iter::once(node).chain(dom.shadow_including_descendants(node)) {
        let marks = marks(dom, scopes, element);
        if let Some(id) = mirror.counterpart(element).filter(|_| marks.is_some() || element == node)
        {
            set_attribute(mirror, id, attribute(PARTS, "").name, marks.as_deref());
        }
    }
}
