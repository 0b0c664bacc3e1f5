//! Routes changes in the tree to the elements that act on them.

use jsloop_dom::{DEEPEST_MARKUP, Effect, NodeId};

use super::document::{Document, take_referrer_policy_from};
use crate::agent::Scope;
use crate::html::elements::custom_elements::reactions::{
    enqueue_reaction, with_reactions_to_change,
};
use crate::html::elements::iframe::{
    iframe_attribute_changed, iframe_connected, iframe_disconnected,
};
use crate::html::elements::images::updating::{image_changed, sources_changed};
use crate::html::elements::link::{link_changed, link_removed};
use crate::html::elements::popover::popover_attribute_changed;
use crate::html::forms::toggling::update_details;
use crate::html::hooks::Hooks;
use crate::html::input::autofocus::add_autofocus_candidate;
use crate::html::input::close_requests::update_close_watcher;
use crate::html::input::focus_fixup::focus_attribute_changed;
use crate::html::input::selection::schedule_selectionchange;
use crate::html::navigation::refresh::take_refresh_from;
use crate::html::rendering::animation_events::cancel_css_animations;
use crate::html::rendering::iframes::measure_viewport;
use crate::html::rendering::smil::animation_element_changed;
use crate::html::rendering::style_sheets::{restyle, update_style};
use crate::html::rendering::update::Rendering;
use crate::html::scripting::csp::take_security_policy_from;
use crate::html::scripting::event_handlers::handler_attribute_changed;
use crate::html::scripting::script_element::script_changed;

pub(crate) fn apply_effects(scope: &mut Scope, effects: Vec<Effect>) {
    with_reactions_to_change(scope, |scope| {
        // An effect may run script, which must find all the reactions queued.
        for effect in &effects {
            if let Effect::Custom(node, definition, reaction) = effect {
                enqueue_reaction(scope, *node, *definition, reaction);
            }
        }
        for effect in &effects {
            let realm = effect.node().and_then(|node| scope.realm_of_node(node));
            scope.in_realm(realm, |scope| apply_effect(scope, effect));
        }
    });
}

fn apply_effect(scope: &mut Scope, effect: &Effect) {
    match effect {
        Effect::Connected(node) if scope.dom().is_one_of(*node, "iframe") => {
            iframe_connected(scope, *node)
        }
        Effect::Adopted(node, old_document) => take_pixels(scope, *node, *old_document),
        Effect::AttributeChanged(node, name) => attribute_changed(scope, *node, name),
        Effect::Connected(node) if scope.dom().has_attribute(*node, "autofocus") => {
            add_autofocus_candidate(scope, *node);
            element_changed(scope, *node, None, false);
        }
        Effect::Disconnected(node) if scope.dom().is_one_of(*node, "link") => {
            link_removed(scope, *node)
        }
        Effect::Connected(node) => element_changed(scope, *node, None, false),
        Effect::Disconnected(node) => {
            if scope.dom().is_one_of(*node, "iframe") {
                iframe_disconnected(scope, *node);
            }
            cancel_css_animations(scope, *node);
            element_changed(scope, *node, None, false)
        }
        Effect::ChildrenChanged(node) => element_changed(scope, *node, None, true),
        Effect::SelectionChanged(field) => schedule_selectionchange(scope, *field),
        Effect::MarkupTooDeep => scope.stop(&format!(
            "the page was stopped: its markup nests more than {DEEPEST_MARKUP} deep"
        )),
        Effect::Custom(..) => {}
    }
}

/// A canvas's are moved from the renderer of its old document, and an image is loaded again.
fn take_pixels(scope: &mut Scope, node: NodeId, old_document: NodeId) {
    if scope.dom().is_one_of(node, "img") {
        return image_changed(scope, node, Some("src"));
    }
    let Some(old) = scope.other_realm(|realm| realm.document() == Some(old_document)) else {
        return;
    };
    if let Some((mut rendering, document)) =
        old.slots.find::<Rendering>().zip(old.slots.find::<Document>())
    {
        Rendering::of(scope).renderer.take_canvas_from(&mut rendering.renderer, node);
        Document::of(scope).tainted.extend(document.tainted.get(&node));
    }
}

fn attribute_changed(scope: &mut Scope, node: NodeId, name: &str) {
    if name.starts_with("on") {
        handler_attribute_changed(scope, node, name);
    } else if name == "popover" {
        popover_attribute_changed(scope, node);
    } else if matches!(name, "contenteditable" | "hidden" | "tabindex") {
        focus_attribute_changed(scope, node, name);
    } else {
        element_changed(scope, node, Some(name), false);
    }
}

fn element_changed(
    scope: &mut Scope,
    node: NodeId,
    attribute: Option<&str>,
    children_changed: bool,
) {
    let Some(tag) = scope.dom().element(node).map(|it| it.name.local.clone()) else { return };
    let is_inert = scope.dom()[node].document != scope.document();
    if ["media", "sizes"].iter().any(|name| scope.dom().has_attribute(node, name)) {
        measure_viewport(scope);
    }
    match (&*tag, attribute) {
        ("canvas", Some("width" | "height")) => {
            let resize = Hooks::of(scope).resize_canvas;
            resize.into_iter().for_each(|resize| resize(scope, node))
        }
        ("base", _) => Rendering::of(scope).sheets_changed = true,
        ("style", None | Some("type")) => update_style(scope, node, children_changed),
        ("style", _) => restyle(scope),
        ("link", _) => link_changed(scope, node, attribute),
        ("title", _) => Rendering::of(scope).title_changed = true,
        _ if is_inert => {}
        ("details", None | Some("name" | "open")) if !children_changed => {
            update_details(scope, node, attribute)
        }
        ("animate" | "animateMotion" | "animateTransform" | "set", _) if !children_changed => {
            animation_element_changed(scope, node, attribute)
        }
        ("iframe", Some(name)) => iframe_attribute_changed(scope, node, name),
        ("a", Some("href")) => focus_attribute_changed(scope, node, "href"),
        ("dialog", None | Some("open")) => update_close_watcher(scope, node),
        ("img", _) if attribute != Some("href") => image_changed(scope, node, attribute),
        ("picture", None) | ("source", Some(_)) => sources_changed(scope, node),
        ("image", None | Some("href")) if !scope.dom().is_one_of(node, "image") => {
            image_changed(scope, node, attribute)
        }
        ("meta", None | Some("content" | "http-equiv" | "name")) => {
            take_security_policy_from(scope, node);
            take_referrer_policy_from(scope, node);
            take_refresh_from(scope, node);
        }
        ("script", None | Some("src")) => script_changed(scope, node),
        ("script", Some("href")) if !scope.dom().is_one_of(node, "script") => {
            script_changed(scope, node)
        }
        ("script", Some("async")) => {
            scope.dom_mut().update_script(node, |it| it.force_async = false)
        }
        _ => {}
    }
}
