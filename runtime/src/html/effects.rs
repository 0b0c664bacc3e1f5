//! Routes changes in the tree to the elements that act on them.

use jsloop_dom::{DEEPEST_MARKUP, Dom, Effect, NodeId};

use crate::host::Scope;

impl Scope<'_> {
    pub(crate) fn apply_effects(&mut self, effects: Vec<Effect>) {
        for effect in &effects {
            match effect {
                Effect::AttributeChanged(node, name) => self.attribute_changed(*node, name),
                Effect::Connected(node) if self.dom().has_attribute(*node, "autofocus") => {
                    self.input().autofocus_candidates.push(*node);
                    self.element_changed(*node, None, false);
                }
                Effect::Connected(node) | Effect::Disconnected(node) => {
                    self.element_changed(*node, None, false)
                }
                Effect::ChildrenChanged(node) => self.element_changed(*node, None, true),
                Effect::FocusRemoved(path) => self.blur_removed(path.clone()),
                Effect::MarkupTooDeep => self.stop(&format!(
                    "the page was stopped: its markup nests more than {DEEPEST_MARKUP} deep"
                )),
                Effect::Adopted(..) | Effect::Created(_) | Effect::CustomAttributeChanged(..) => {}
            }
        }
        self.invoke_custom_element_reactions(effects);
    }

    fn attribute_changed(&mut self, node: NodeId, name: &str) {
        if name.starts_with("on") {
            self.handler_attribute_changed(node, name);
        } else if name == "hidden" && self.dom().focused() == Some(node) {
            self.fix_up_focus();
        } else {
            self.element_changed(node, Some(name), false);
        }
    }

    fn element_changed(&mut self, node: NodeId, attribute: Option<&str>, children_changed: bool) {
        let Some(tag) = self.dom().element(node).map(|it| it.name.local.clone()) else { return };
        let is_inert = self.dom()[node].document != Dom::DOCUMENT;
        match (&*tag, attribute) {
            ("canvas", Some("width" | "height")) => self.resize_canvas(node),
            ("base", _) => self.rendering().sheets_changed = true,
            ("style", _) => self.update_style(node, children_changed),
            ("link", _) => self.update_link(node),
            ("title", _) => self.rendering().title_changed = true,
            _ if is_inert => {}
            ("details", Some("open")) => self.queue_toggle(node),
            ("img", None | Some("src")) => self.update_image(node, attribute.is_some()),
            ("image", None | Some("href")) if !self.dom().is_one_of(node, "image") => {
                self.update_image(node, attribute.is_some())
            }
            ("meta", None | Some("content" | "http-equiv" | "name")) => {
                self.take_security_policy_from(node);
                self.take_referrer_policy_from(node);
            }
            ("script", None | Some("src")) => self.script_changed(node),
            ("script", Some("href")) if !self.dom().is_one_of(node, "script") => {
                self.script_changed(node)
            }
            ("script", Some("async")) => {
                self.dom_mut().update_script(node, |it| it.force_async = false)
            }
            _ => {}
        }
    }
}
