//! Routes changes in the tree to the elements that act on them.

use jsloop_dom::{Dom, Effect};

use crate::host::Scope;

impl Scope<'_> {
    pub(crate) fn apply_effects(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            self.custom_element_reactions(&effect);
            let (node, attribute) = match &effect {
                Effect::AttributeChanged(node, name) => (*node, Some(&**name)),
                Effect::Connected(node)
                | Effect::Disconnected(node)
                | Effect::ChildrenChanged(node) => (*node, None),
                Effect::Created(_) | Effect::CustomAttributeChanged(..) => continue,
            };
            let Some(tag) = self.dom().element(node).map(|it| it.name.local.clone()) else {
                continue;
            };
            if matches!(effect, Effect::Connected(_)) && self.dom().has_attribute(node, "autofocus")
            {
                self.input().autofocus_candidates.push(node);
            }
            let is_inert = self.dom()[node].document != Dom::DOCUMENT;
            match (&*tag, attribute) {
                (_, Some(name)) if name.starts_with("on") => {
                    self.handler_attribute_changed(node, name)
                }
                ("canvas", Some("width" | "height")) => self.resize_canvas(node),
                ("base", _) => self.rendering().sheets_changed = true,
                ("style", _) => {
                    self.update_style(node, matches!(effect, Effect::ChildrenChanged(_)))
                }
                ("link", _) => self.update_link(node),
                ("title", _) => self.rendering().title_changed = true,
                _ if is_inert => {}
                ("details", Some("open")) => self.queue_toggle(node),
                ("img", None | Some("src")) => self.update_image(node, attribute.is_some()),
                ("script", None | Some("src")) => self.script_changed(node),
                ("script", Some("async")) => {
                    self.dom_mut().update_script(node, |it| it.force_async = false)
                }
                _ => {}
            }
        }
    }
}
