//! The ways in which a custom element's constructor comes to run: `new`, an upgrade, `createElement`
//! and the parser.

use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, JsValue};
use jsloop_dom::{
    Attribute, CustomState, DocumentParser, Dom, HeldElement, NodeId, QualName, Reaction,
};

use super::definition::{Definition, definition_by_id, find_definition};
use super::reactions::{clear_reactions, enqueue_reaction, with_reactions};
use crate::agent::Scope;
use crate::agent::trace::Name;
use crate::dom::bindings::prototype_for;
use crate::html::documents::document_write::without_markup_insertion;
use crate::html::elements::html_element::HTML_ELEMENT;
use crate::html::elements::interfaces::{UNKNOWN, html_interface};
use crate::outside::watch::Kind;
use crate::realm::webidl::{Call, Outcome, type_error};
use crate::realm::wrappers::node_of;

/// <https://html.spec.whatwg.org/multipage/dom.html#html-element-constructors>
pub(crate) fn construct_element(c: &mut Call) -> Outcome {
    let (interface, new_target) = (c.interface, c.this.as_object());
    let own = c.interface_object(interface);
    let definition = new_target
        .filter(|new_target| *new_target != own)
        .and_then(|new_target| find_definition(c, |known| known.constructor == new_target));
    let refusal = |c: &Call, problem: &str| type_error(c.preamble() + problem);
    let definition = definition.ok_or_else(|| refusal(c, "Illegal constructor"))?;
    if definition.is_autonomous() && !std::ptr::eq(interface, &HTML_ELEMENT) {
        let problem = "Illegal constructor: autonomous custom elements must extend HTMLElement";
        return Err(refusal(c, problem));
    } else if !std::ptr::eq(interface, html_interface(&definition.local_name)) {
        let problem = "Illegal constructor: localName does not match the HTML element interface";
        return Err(refusal(c, problem));
    }
    let prototype = c.prototype_for_new_target()?;
    let upgrading = definition.construction_stack.borrow_mut().last_mut().map(Option::take);
    let node = match upgrading {
        Some(Some(node)) => node,
        Some(None) => return Err(refusal(c, "This instance is already constructed")),
        None => create_custom_element(&mut c.dom_mut(), &definition),
    };
    let (wrapper, prototype) = (c.wrap(node), prototype_for(c, node, prototype));
    wrapper.set_prototype(Some(prototype));
    Ok(wrapper.into())
}

fn create_custom_element(dom: &mut Dom, definition: &Definition) -> NodeId {
    let node = dom.create_html_element(definition.id.document, definition.local_name.clone());
    if !definition.is_autonomous() {
        dom.set_is_value(node, definition.name.clone());
    }
    dom.set_custom_state(node, CustomState::Custom(definition.id));
    if definition.makes_controls() {
        dom.set_custom_control(node, true);
    }
    node
}

/// Reports what the steps throw, to the window of the constructor.
fn run_as_constructor<T: 'static>(
    scope: &mut Scope,
    definition: &Definition,
    steps: impl FnOnce(&JsObject, &mut Context) -> JsResult<T> + 'static,
) -> Option<T> {
    let constructor = definition.constructor.clone();
    let span =
        scope.open_span(Kind::Callback, || (Name::Plain("custom element constructor"), None));
    scope.in_realm(scope.realm_of_callback(&constructor), |scope| {
        scope.run_script_in(span, move |js| steps(&constructor, js))
    })
}

/// <https://html.spec.whatwg.org/multipage/custom-elements.html#concept-upgrade-an-element>
pub(super) fn upgrade(scope: &mut Scope, node: NodeId, definition: &Definition) {
    if scope.dom().custom_state(node) != CustomState::Undefined {
        return;
    }
    let id = definition.id;
    scope.dom_mut().set_custom_state(node, CustomState::Precustomized(id));
    if definition.makes_controls() {
        scope.dom_mut().set_custom_control(node, true);
    }
    let attributes = scope.dom().element(node).map(|element| element.attributes.clone());
    for Attribute { name, value } in attributes.unwrap_or_default() {
        let reaction = Reaction::AttributeChanged { name, old_value: None, new_value: Some(value) };
        enqueue_reaction(scope, node, id, &reaction);
    }
    if scope.dom()[node].connected {
        enqueue_reaction(scope, node, id, &Reaction::Connected);
    }

    let has_forbidden_shadow =
        definition.class.disables("shadow") && scope.dom().shadow_root(node).is_some();
    definition.construction_stack.borrow_mut().push(Some(node));
    let outcome = run_as_constructor(scope, definition, move |constructor, js| {
        if has_forbidden_shadow {
            let message = "The element has a shadow root, which its disabledFeatures forbid.";
            return Err(Scope::new(js).dom_exception("NotSupportedError", message));
        }
        match node_of(&constructor.construct(&[], None, js)?.into()) == Some(node) {
            true => Ok(()),
            false => Err(type_error(
                "custom element constructors must call super() first and must not return a different object",
            )),
        }
    });
    definition.construction_stack.borrow_mut().pop();
    if outcome.is_none() {
        clear_reactions(scope, node);
        if definition.makes_controls() {
            scope.dom_mut().set_custom_control(node, false);
        }
        return scope.dom_mut().set_custom_state(node, CustomState::Failed);
    }
    scope.dom_mut().set_custom_state(node, CustomState::Custom(id));
    if definition.makes_controls() {
        scope.mutate(|dom| dom.refresh_custom_control(node));
    }
}

/// Takes a new element with no attributes, and gives the one to use: itself, unless it has the name
/// of an autonomous custom element. The preamble begins the message of an error.
///
/// <https://dom.spec.whatwg.org/#concept-create-element>
pub(crate) fn construct_synchronously(
    scope: &mut Scope,
    node: NodeId,
    preamble: impl Fn() -> String,
) -> NodeId {
    let Some(definition) = definition_awaited_by(scope, node) else { return node };
    if !definition.is_autonomous() {
        upgrade(scope, node, &definition);
        return node;
    }
    let Some(name) = scope.dom().element(node).map(|element| element.name.clone()) else {
        return node;
    };
    let made = run_as_constructor(scope, &definition, |constructor, js| {
        constructor.construct(&[], None, js).map(JsValue::from)
    });
    // Microtasks may have run since, and what they did counts.
    let document = scope.dom()[node].document;
    match made.map(|made| check_constructed(scope, &made, document, &name, preamble)) {
        Some(Ok(constructed)) => {
            scope.dom_mut().set_prefix(constructed, name.prefix);
            return constructed;
        }
        Some(Err(error)) => _ = run_as_constructor(scope, &definition, |_, _| Err::<(), _>(error)),
        None => {}
    }
    scope.dom_mut().set_custom_state(node, CustomState::Failed);
    let prototype = scope.prototype(&UNKNOWN);
    scope.wrap(node).set_prototype(Some(prototype));
    node
}

fn definition_awaited_by(scope: &Scope, node: NodeId) -> Option<Rc<Definition>> {
    let dom = scope.dom();
    let id =
        (dom.custom_state(node) == CustomState::Undefined).then(|| dom.look_up_definition(node));
    definition_by_id(scope, id??)
}

fn check_constructed(
    scope: &mut Scope,
    made: &JsValue,
    document: NodeId,
    name: &QualName,
    preamble: impl Fn() -> String,
) -> JsResult<NodeId> {
    let message = |problem| format!("{}The result must {problem}", preamble());
    let dom = scope.dom();
    let found = node_of(made).and_then(|node| Some((node, dom.element(node)?)));
    let Some((node, element)) = found.filter(|(_, element)| element.is_html()) else {
        return Err(type_error(message("implement HTMLElement interface")));
    };
    let problem = if !element.attributes.is_empty() {
        "not have attributes"
    } else if dom[node].first_child.is_some() {
        "not have children"
    } else if dom[node].parent.is_some() {
        "not have a parent"
    } else if dom[node].document != document {
        "be in the same document"
    } else if element.name.local != name.local {
        "have the same localName"
    } else {
        return Ok(node);
    };
    drop(dom);
    Err(scope.dom_exception("NotSupportedError", message(problem)))
}

/// <https://html.spec.whatwg.org/multipage/parsing.html#create-an-element-for-the-token>
pub(crate) fn construct_for_parser(
    scope: &mut Scope,
    parser: &DocumentParser,
    mut element: HeldElement,
) {
    scope.react_to_mutations();
    without_markup_insertion(scope, |scope| {
        scope.perform_a_microtask_checkpoint();
        with_reactions(scope, |scope| {
            let constructed = construct_synchronously(scope, element.node, String::new);
            parser.substitute(&mut element, constructed);
            scope.mutate(|dom| element.append_attributes(dom));
        });
    });
    scope.mutate(|dom| element.insert(dom));
}
