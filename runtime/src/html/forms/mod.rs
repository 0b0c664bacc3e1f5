//! Forms and their controls.
//!
//! <https://html.spec.whatwg.org/multipage/forms.html>

pub(crate) mod activation;
pub(crate) mod controls;
pub(crate) mod dialog;
pub(crate) mod select;
pub(crate) mod submission;
pub(crate) mod text_fields;
pub(crate) mod toggling;

use std::rc::Rc;

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_dom::{Dom, NodeId};

pub(crate) use self::controls::{
    BUTTON, CONTROL, FIELDSET, GAUGE, INPUT, LABEL, METER, OUTPUT, SUBMITTER, VALIDITY_STATE,
};
pub(crate) use self::dialog::DIALOG;
pub(crate) use self::select::{OPTION, SELECT, construct_option};
pub(crate) use self::submission::{FORM, SUBMIT_EVENT};
pub(crate) use self::text_fields::{TEXT_AREA, TEXT_FIELD};
pub(crate) use self::toggling::TOGGLE_EVENT;
use crate::agent::Scope;
use crate::dom::collections::{LiveQuery, Query, node_list};
use crate::realm::api::{Api, Script};
use crate::realm::scripts::call_export;
use crate::realm::webidl::LegacyObject;

pub(crate) static FORMS: Api = Api {
    interfaces: &[&SUBMIT_EVENT, &TOGGLE_EVENT, &VALIDITY_STATE],
    scripts: &[Script {
        text: include_str!("collections.js"),
        globals: "",
        internal: "asOptionsCollection asRadioNodeList emptyFileList setOption",
    }],
    ..Api::NONE
};

fn is_named(dom: &Dom, node: NodeId, name: &str) -> bool {
    !name.is_empty() && ["id", "name"].iter().any(|it| dom.attribute(node, it) == Some(name))
}

/// A form's controls by index and by name, or a select's options by index.
struct Items {
    nodes: LiveQuery,
    /// The `<select>`, if these are its options. They have no names, and can be assigned.
    select: Option<NodeId>,
    /// In a form, `form.name` is the control called "name" if there is one.
    hides_members: bool,
}

impl Items {
    fn of_form(form: NodeId, hides_members: bool) -> Self {
        let controls = |dom: &Dom, form| {
            dom.listed_elements(form)
                .into_iter()
                .filter(|&it| dom.input_type(it) != "image")
                .collect()
        };
        Self { nodes: Query::Computed(form, controls).into(), select: None, hides_members }
    }

    fn nodes(&self, scope: &Scope) -> Rc<[NodeId]> {
        self.nodes.answer(&scope.dom())
    }
}

impl LegacyObject for Items {
    fn hides_inherited(&self) -> bool {
        self.hides_members
    }

    fn length(&self, scope: &Scope) -> usize {
        self.nodes(scope).len()
    }

    fn item(&self, scope: &mut Scope, index: usize) -> Option<JsValue> {
        let node = *self.nodes(scope).get(index)?;
        Some(scope.wrap(node).into())
    }

    fn set_item(&self, scope: &mut Scope, index: u32, value: &JsValue) -> JsResult<bool> {
        let Some(select) = self.select else { return Ok(false) };
        let args = [scope.wrap(select).into(), index.into(), value.clone()];
        call_export(scope, "setOption", &args).map(|_| true)
    }

    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        let found: Vec<_> = self
            .nodes(scope)
            .iter()
            .copied()
            .filter(|&it| self.select.is_none() && is_named(&scope.dom(), it, name))
            .collect();
        match found[..] {
            [] => None,
            [only] => Some(scope.wrap(only).into()),
            _ => {
                let list = node_list(Query::Fixed(found.into()), scope).ok()?;
                call_export(scope, "asRadioNodeList", &[list]).ok()
            }
        }
    }
}

/// A prototype through which an element has its items as properties. A node is no proxy itself.
pub(crate) fn with_named_items(scope: &mut Scope, node: NodeId, prototype: JsObject) -> JsObject {
    let items = match scope.dom().is_one_of(node, "form") {
        true => Items::of_form(node, true),
        false => Items {
            nodes: Query::Computed(node, Dom::options).into(),
            select: Some(node),
            hides_members: false,
        },
    };
    scope.create_legacy_on(prototype.clone(), items).unwrap_or(prototype)
}
