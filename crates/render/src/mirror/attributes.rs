//! The attributes that the mirror shows for an element: most of its own, and some for Blitz's sake.

use blitz_dom::{Attribute, NodeId as BlitzId, QualName, RestyleHint, local_name, ns};
use jsloop_dom::{Dom, Element, NodeId};

use super::invalidation::set_attribute;
use super::sync::Original;
use super::{Mirror, attribute, controls, is_svg, parts};
use crate::css::markers::with_markers;
use crate::css::presentation;
use crate::css::rewriting::{HOST, PARTS, SCOPE};
use crate::css::stand_ins::with_stand_ins;

/// Blitz's selectors never match an attribute whose name has a capital.
const VIEW_BOX: &str = "jsloop-view-box";

/// Our loop loads resources. Blitz would load these itself, and panics on a URL that it cannot parse.
fn is_withheld(element: &Element, attribute: &QualName) -> bool {
    matches!(attribute.local, local_name!("src") | local_name!("srcdoc") | local_name!("autofocus"))
        || (element.name.local == local_name!("link") && attribute.local == local_name!("href"))
}

/// The `style` attribute, with what a control or a shape adds.
fn shown_style(dom: &Dom, node: NodeId, element: &Element) -> String {
    let parts = [
        controls::style(dom, node),
        (element.name.ns == ns!(svg)).then(|| presentation::declarations(element)),
        element.attribute("style").map(|it| with_stand_ins(&with_markers(it)).into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(";")
}

pub(super) fn shown_attributes(
    original: Original,
    node: NodeId,
    element: &Element,
) -> Vec<Attribute> {
    let Original { dom, scopes, .. } = original;
    let root =
        dom.has_shadow_trees().then(|| dom.root(node)).filter(|&it| dom.shadow_host(it).is_some());
    let mut shown = controls::attributes(dom, node);
    shown.extend(element.attribute("viewBox").map(|_| attribute(VIEW_BOX, "")));
    shown.extend(
        Some(shown_style(dom, node, element))
            .filter(|it| !it.is_empty())
            .map(|it| attribute("style", it)),
    );
    for (name, root) in [(SCOPE, root), (HOST, dom.shadow_root(node))] {
        shown.extend(root.map(|root| attribute(name, scopes.number(root).to_string())));
    }
    shown.extend(root.and_then(|_| parts::marks(dom, scopes, node)).map(|it| attribute(PARTS, it)));
    let is_own =
        |name: &QualName| !is_withheld(element, name) && shown.iter().all(|it| it.name != *name);
    let own = element.attributes.iter().filter(|it| is_own(&it.name));
    [own.map(|it| Attribute { name: it.name.clone(), value: it.value.clone() }).collect(), shown]
        .concat()
}

/// Whether the attribute has a part in the `style` attribute that is shown.
pub(super) fn is_in_style(dom: &Dom, node: NodeId, name: &QualName) -> bool {
    name.local == local_name!("style")
        || (is_svg(dom, node) && presentation::is_attribute(&name.local))
}

/// All but its part in the `style` attribute.
pub(super) fn copy_attribute(mirror: &mut Mirror, dom: &Dom, node: NodeId, name: QualName) {
    let Some((id, element)) = mirror.counterpart(node).zip(dom.element(node)) else { return };
    if name.local == local_name!("viewBox") {
        let mark = element.attribute("viewBox").map(|_| "");
        set_attribute(mirror, id, attribute(VIEW_BOX, "").name, mark);
    }
    match element.attribute_by_namespace(&name) {
        _ if is_withheld(element, &name) || name.local == local_name!("style") => {}
        // Blitz would take these for the control's state.
        _ if matches!(name.local, local_name!("checked") | local_name!("value"))
            && element.is_one_of("input") => {}
        attribute => set_attribute(mirror, id, name, attribute.map(|it| it.value.as_str())),
    }
}

pub(super) fn copy_style(mirror: &mut Mirror, dom: &Dom, node: NodeId) {
    if let Some((id, element)) = mirror.counterpart(node).zip(dom.element(node)) {
        set_style(mirror, id, &shown_style(dom, node, element));
    }
}

/// Blitz's `set_attribute` would match all the element's descendants against the selectors again.
pub(super) fn set_style(mirror: &mut Mirror, id: BlitzId, style: &str) {
    let base = mirror.blitz.base_url().clone().into();
    let Some(node) = mirror.blitz.get_node_mut(id) else { return };
    if let Some(element) = node.element_data_mut() {
        element.attrs.set(QualName::new(None, ns!(), local_name!("style")), style);
    }
    node.flush_style_attribute(&base);
    node.set_restyle_hint(RestyleHint::RESTYLE_STYLE_ATTRIBUTE);
}
