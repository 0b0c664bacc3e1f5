//! Forms and their controls.
//!
//! <https://html.spec.whatwg.org/multipage/forms.html>

mod activation;
mod controls;
mod select;
mod submission;
mod text_fields;
mod toggling;

use std::rc::Rc;

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_dom::{Dom, NodeId};

pub(super) use self::controls::{
    BUTTON, CONTROL, FIELDSET, GAUGE, INPUT, LABEL, METER, OUTPUT, SUBMITTER, VALIDITY_STATE,
};
pub(super) use self::select::{OPTION, SELECT, construct_option};
pub(super) use self::submission::{FORM, SUBMIT_EVENT};
pub(super) use self::text_fields::{TEXT_AREA, TEXT_FIELD};
pub(super) use self::toggling::{DIALOG, TOGGLE_EVENT};
use crate::dom::{LiveQuery, Query, node_list};
use crate::host::Scope;
use crate::webidl::LegacyObject;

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
        scope.call_export("setOption", &args).map(|_| true)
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
                scope.call_export("asRadioNodeList", &[list]).ok()
            }
        }
    }
}

impl Scope<'_> {
    /// A prototype through which an element has its items as properties. A node is no proxy itself.
    pub(crate) fn with_named_items(&mut self, node: NodeId, prototype: JsObject) -> JsObject {
        let items = match self.dom().is_one_of(node, "form") {
            true => Items::of_form(node, true),
            false => Items {
                nodes: Query::Computed(node, Dom::options).into(),
                select: Some(node),
                hides_members: false,
            },
        };
        self.create_legacy_on(prototype.clone(), items).unwrap_or(prototype)
    }
}
