//! Forms and their controls.
//!
//! <https://html.spec.whatwg.org/multipage/forms.html>

mod activation;
mod controls;
mod select;
mod submission;
mod text_fields;

use boa_engine::{JsObject, JsValue};
use jsloop_dom::NodeId;

pub(super) use self::activation::{DIALOG, TOGGLE_EVENT};
pub(super) use self::controls::{
    BUTTON, CONTROL, FIELDSET, GAUGE, INPUT, LABEL, OUTPUT, VALIDITY_STATE,
};
pub(super) use self::select::{OPTION, SELECT, construct_option};
pub(super) use self::submission::{FORM, SUBMIT_EVENT};
pub(super) use self::text_fields::{TEXT_AREA, TEXT_FIELD};
use crate::dom::{Query, node_list};
use crate::host::Scope;
use crate::webidl::LegacyObject;

/// A form's controls, or a select's options, by index and by name.
struct Items(NodeId);

impl Items {
    fn nodes(&self, scope: &Scope) -> Vec<NodeId> {
        let dom = scope.dom();
        if dom.is_one_of(self.0, "form") {
            dom.listed_elements(self.0)
        } else {
            dom.options(self.0)
        }
    }
}

impl LegacyObject for Items {
    fn length(&self, scope: &Scope) -> usize {
        self.nodes(scope).len()
    }

    fn item(&self, scope: &mut Scope, index: usize) -> Option<JsValue> {
        let node = *self.nodes(scope).get(index)?;
        Some(scope.wrap(node).into())
    }

    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        let mut found = self.nodes(scope);
        found.retain(|&it| {
            ["id", "name"]
                .iter()
                .any(|attribute| scope.dom().attribute(it, attribute) == Some(name))
        });
        match found[..] {
            [] => None,
            [only] => Some(scope.wrap(only).into()),
            _ => {
                let list = node_list(Query::Fixed(found.into()), scope).ok()?;
                scope.call_export("asRadioNodeList", &[list]).ok()
            }
        }
    }
}

impl Scope<'_> {
    /// A prototype through which an element has its items as properties. A node is no proxy itself.
    pub(crate) fn with_named_items(&mut self, node: NodeId, prototype: JsObject) -> JsObject {
        self.create_legacy_on(prototype.clone(), Items(node)).unwrap_or(prototype)
    }
}
