//! The ways to reach a form's controls and a select's options by index and by name.
//!
//! <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#htmlformcontrolscollection>

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_dom::{Dom, NodeId};
use rustc_hash::FxHashMap;

use super::select::{
    add, remove_option, selected_index, set_length, set_option, set_selected_index,
};
use crate::agent::Scope;
use crate::dom::collections::{Collection, HTML_COLLECTION, LiveQuery, NODE_LIST, Query};
use crate::realm::webidl::{Call, Interface, LegacyObject, Outcome, ToJs, attribute, method};

pub(super) static CONTROLS_COLLECTION: Interface = Interface::new(
    "HTMLFormControlsCollection",
    &[&[method("namedItem", 1, |c| {
        let (form, name) = (owner(c, "form")?, c.string(0)?);
        named_control(c, form, &name).to_js(c)
    })]],
)
.extends(&HTML_COLLECTION);

pub(super) static RADIO_NODE_LIST: Interface = Interface::new(
    "RadioNodeList",
    &[&[attribute(
        "value",
        |c| {
            let checked = radios(c)?.into_iter().find(|&radio| c.dom().is_checked(radio));
            let value = checked.map(|radio| c.dom().value(radio));
            c.ret(value.unwrap_or_default())
        },
        |c| {
            let value = c.string(0)?;
            let chosen = radios(c)?.into_iter().find(|&radio| c.dom().value(radio) == value);
            c.mutate(|dom| chosen.into_iter().for_each(|radio| dom.set_checked(radio, true)));
            c.ret(())
        },
    )]],
)
.extends(&NODE_LIST);

pub(super) static OPTIONS_COLLECTION: Interface = Interface::new(
    "HTMLOptionsCollection",
    &[&[
        attribute("length", |c| c.legacy_length::<Collection>(), |c| for_select(c, set_length)),
        attribute(
            "selectedIndex",
            |c| for_select(c, selected_index),
            |c| for_select(c, set_selected_index),
        ),
        method("add", 1, |c| for_select(c, add)),
        method("remove", 1, |c| for_select(c, remove_option)),
    ]],
)
.extends(&HTML_COLLECTION);

/// The element whose collection `this` is.
fn owner(c: &mut Call, tag: &str) -> JsResult<NodeId> {
    let root = c.legacy::<Collection>()?.nodes().first().copied();
    root.filter(|&root| c.dom().is_one_of(root, tag)).ok_or_else(|| c.wrong_this())
}

fn for_select(c: &mut Call, steps: fn(&mut Call, NodeId) -> Outcome) -> Outcome {
    let select = owner(c, "select")?;
    steps(c, select)
}

fn radios(c: &mut Call) -> JsResult<Vec<NodeId>> {
    let nodes = c.legacy::<Collection>()?.nodes.answer(&c.dom());
    Ok(nodes.iter().copied().filter(|&node| c.dom().input_type(node) == "radio").collect())
}

pub(super) fn is_named(dom: &Dom, node: NodeId, name: &str) -> bool {
    !name.is_empty() && ["id", "name"].iter().any(|it| dom.attribute(node, it) == Some(name))
}

/// <https://html.spec.whatwg.org/multipage/forms.html#dom-form-elements>
pub(super) fn controls(dom: &Dom, form: NodeId) -> Vec<NodeId> {
    let mut listed = dom.listed_elements(form);
    listed.retain(|&it| dom.input_type(it) != "image");
    listed
}

fn images(dom: &Dom, form: NodeId) -> Vec<NodeId> {
    let is_owned = |&it: &NodeId| dom.is_one_of(it, "img") && dom.form_owner(it) == Some(form);
    dom.descendant_elements(dom.root(form)).filter(is_owned).collect()
}

type Find = fn(&Dom, NodeId) -> Vec<NodeId>;

/// Takes those that have the name now, and the way to find all that might have it later.
fn one_or_list(
    scope: &mut Scope,
    found: &[NodeId],
    (form, find): (NodeId, Find),
    name: &str,
) -> Option<JsValue> {
    match found {
        [] => None,
        [only] => Some(scope.wrap(*only).into()),
        _ => {
            let list = Collection::of_nodes(Query::WithName(form, find, name.into()));
            scope.create_legacy(&RADIO_NODE_LIST, list).ok().map(Into::into)
        }
    }
}

fn named_control(scope: &mut Scope, form: NodeId, name: &str) -> Option<JsValue> {
    let mut found = controls(&scope.dom(), form);
    found.retain(|&node| is_named(&scope.dom(), node, name));
    one_or_list(scope, &found, (form, controls), name)
}

pub(super) fn controls_collection(c: &mut Call) -> Outcome {
    let elements = Collection::of_elements(Query::ByRole(c.node()?, controls));
    let collection = Collection { find_namesakes: Some(named_control), ..elements };
    c.create_legacy(&CONTROLS_COLLECTION, collection).map(Into::into)
}

pub(super) fn options_collection(c: &mut Call) -> Outcome {
    let elements = Collection::of_elements(Query::Structural(c.node()?, Dom::options));
    let collection = Collection { set_item: Some(set_option), ..elements };
    c.create_legacy(&OPTIONS_COLLECTION, collection).map(Into::into)
}

/// <https://html.spec.whatwg.org/multipage/forms.html#dom-form-nameditem>
struct FormItems {
    form: NodeId,
    controls: LiveQuery,
    images: LiveQuery,
    /// A control that was once reached by a name keeps it.
    past_names: RefCell<FxHashMap<String, NodeId>>,
}

impl LegacyObject for FormItems {
    fn hides_inherited(&self) -> bool {
        true
    }

    fn length(&self, scope: &Scope) -> usize {
        self.controls.answer(&scope.dom()).len()
    }

    fn item(&self, scope: &mut Scope, index: usize) -> Option<JsValue> {
        let node = *self.controls.answer(&scope.dom()).get(index)?;
        Some(scope.wrap(node).into())
    }

    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        for (query, find) in [(&self.controls, controls as Find), (&self.images, images as Find)] {
            let found = query.named(&scope.dom(), name);
            if let [only] = found[..] {
                self.past_names.borrow_mut().insert(name.into(), only);
            }
            if !found.is_empty() {
                return one_or_list(scope, &found, (self.form, find), name);
            }
        }
        let past = self.past_names.borrow().get(name).copied()?;
        if scope.dom().form_owner(past) == Some(self.form) {
            return Some(scope.wrap(past).into());
        }
        self.past_names.borrow_mut().remove(name);
        None
    }
}

struct SelectItems {
    select: NodeId,
    options: LiveQuery,
}

impl SelectItems {
    fn options(&self, scope: &Scope) -> Rc<[NodeId]> {
        self.options.answer(&scope.dom())
    }
}

impl LegacyObject for SelectItems {
    fn length(&self, scope: &Scope) -> usize {
        self.options(scope).len()
    }

    fn item(&self, scope: &mut Scope, index: usize) -> Option<JsValue> {
        let node = *self.options(scope).get(index)?;
        Some(scope.wrap(node).into())
    }

    fn set_item(&self, scope: &mut Scope, index: u32, value: &JsValue) -> JsResult<bool> {
        set_option(scope, self.select, index, value).map(|()| true)
    }
}

/// A prototype through which an element has its items as properties. A node is no proxy itself.
pub(crate) fn with_named_items(scope: &mut Scope, node: NodeId, prototype: JsObject) -> JsObject {
    let live = |find: Find| LiveQuery::from(Query::ByRole(node, find));
    let is_form = scope.dom().is_one_of(node, "form");
    let made = if is_form {
        let (controls, images, past_names) = (live(controls), live(images), RefCell::default());
        scope.create_legacy_on(
            prototype.clone(),
            FormItems { form: node, controls, images, past_names },
        )
    } else {
        let items = SelectItems { select: node, options: live(Dom::options) };
        scope.create_legacy_on(prototype.clone(), items)
    };
    made.unwrap_or(prototype)
}
