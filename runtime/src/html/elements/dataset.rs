//! <https://html.spec.whatwg.org/multipage/dom.html#dom-dataset>

use boa_engine::{JsResult, JsString, JsValue};
use jsloop_dom::{NameKind, NodeId, validate_local_name};

use crate::agent::Scope;
use crate::html::rendering::css_style::{camel_case, dashed};
use crate::realm::webidl::{
    Call, Interface, LegacyObject, Outcome, has_lone_surrogate, note_lone_surrogate,
};

pub(crate) static DOM_STRING_MAP: Interface = Interface::new("DOMStringMap", &[]);

struct Dataset(NodeId);

pub(crate) fn dataset(c: &mut Call) -> Outcome {
    let dataset = Dataset(c.node()?);
    c.same_object(|c| c.create_legacy(&DOM_STRING_MAP, dataset).map(Into::into))
}

/// `None` for a name such as `a-b`, which no attribute gives.
fn attribute_name(name: &str) -> Option<String> {
    let dashed = dashed(name);
    (camel_case(&dashed) == name).then(|| format!("data-{dashed}"))
}

impl LegacyObject for Dataset {
    fn nodes(&self) -> &[NodeId] {
        std::slice::from_ref(&self.0)
    }

    fn names(&self, scope: &Scope) -> Vec<String> {
        let dom = scope.dom();
        let attributes = dom.element(self.0).into_iter().flat_map(|element| &element.attributes);
        attributes.filter_map(|it| it.name.local.strip_prefix("data-").map(camel_case)).collect()
    }

    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        scope
            .dom()
            .attribute(self.0, &attribute_name(name)?)
            .map(|value| JsString::from(value).into())
    }

    fn set_named(&self, scope: &mut Scope, name: &str, value: &JsValue) -> JsResult<bool> {
        let given = value.to_string(scope.js)?;
        if has_lone_surrogate(&given) {
            note_lone_surrogate(scope);
        }
        let value = jsloop_engine::to_string(&given);
        let Some(attribute) = attribute_name(name) else {
            return Err(scope
                .dom_exception("SyntaxError", format!("'{name}' is not a valid property name.")));
        };
        scope.or_throw(validate_local_name(&attribute, NameKind::Attribute))?;
        scope.mutate(|dom| dom.set_attribute(self.0, &attribute, Some(value)));
        Ok(true)
    }

    fn delete_named(&self, scope: &mut Scope, name: &str) {
        if let Some(attribute) = attribute_name(name) {
            scope.mutate(|dom| dom.set_attribute(self.0, &attribute, None));
        }
    }

    fn is_a_map(&self) -> bool {
        true
    }
}
