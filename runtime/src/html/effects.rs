//! Routes changes in the tree to the elements that act on them.

use jsloop_dom::{Dom, Effect};

use crate::host::Scope;

impl Scope<'_> {
    pub(crate) fn apply_effects(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            let (node, attribute) = match &effect {
                Effect::AttributeChanged(node, name) => (*node, Some(&**name)),
                Effect::Connected(node)
                | Effect::Disconnected(node)
                | Effect::ChildrenChanged(node) => (*node, None),
            };
            let Some(tag) = self.dom().element(node).map(|it| it.name.local.clone()) else {
                continue;
            };
            let is_inert = self.dom()[node].document != Dom::DOCUMENT;
            match (&*tag, attribute) {
                (_, Some(name)) if name.starts_with("on") => {
                    self.handler_attribute_changed(node, name)
                }
                ("canvas", Some("width" | "height")) => self.resize_canvas(node),
                ("base" | "style", _) => self.rendering().sheets_changed = true,
                ("link", _) => self.update_link(node),
                ("title", _) => self.rendering().title_changed = true,
                _ if is_inert => {}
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
