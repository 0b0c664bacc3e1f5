//! <https://html.spec.whatwg.org/multipage/custom-elements.html>

use std::rc::Rc;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsObject, JsResult, JsValue};
use indexmap::IndexMap;
use jsloop_dom::{Dom, Effect, HeldElement, NodeId, QualName, ns};
use jsloop_engine::Key;
use rustc_hash::{FxHashMap, FxHashSet};

use super::interfaces::UNKNOWN;
use crate::agent::Scope;
use crate::agent::trace::Name;
use crate::dom::mutation_observer::queue_mutation_observer_microtask;
use crate::html::documents::effects::apply_effects;
use crate::outside::watch::Kind;
use crate::realm::webidl::{Call, Interface, Outcome, ToJs, method, type_error};
use crate::realm::wrappers::node_of;

const RESERVED: &str = "annotation-xml color-profile font-face font-face-src font-face-uri font-face-format font-face-name missing-glyph";
const CALLBACKS: [&str; 4] =
    ["connectedCallback", "disconnectedCallback", "attributeChangedCallback", "adoptedCallback"];

struct Definition {
    name: String,
    /// Differs from `name` for a customized built-in element.
    tag: String,
    constructor: JsObject,
    /// In the order of [`CALLBACKS`].
    callbacks: Vec<Option<JsObject>>,
    observed: Vec<String>,
}

#[derive(Default)]
pub(crate) struct CustomElements {
    definitions: FxHashMap<String, Rc<Definition>>,
    awaited: FxHashMap<String, (JsPromise, ResolvingFunctions)>,
    /// The elements being upgraded; `None` once the constructor has called `super`.
    construction_stack: Vec<Option<NodeId>>,
    /// Those that this registry has constructed or begun to upgrade, whatever came of it.
    tried: FxHashSet<NodeId>,
    /// Whose last callback was `connectedCallback`.
    connected: FxHashSet<NodeId>,
}

pub(crate) static CUSTOM_ELEMENT_REGISTRY: Interface = Interface::new(
    "CustomElementRegistry",
    &[&[
        method("define", 2, define),
        method("get", 1, |c| {
            let name = c.string(0)?;
            Ok(definition(c, &name).map(|it| it.constructor.clone().into()).unwrap_or_default())
        }),
        method("getName", 1, |c| {
            c.ret(definition_by_constructor(c, &c.function(0)?).map(|it| it.name.clone()))
        }),
        method("whenDefined", 1, |c| {
            let name = match valid_name(c) {
                Ok(name) => name,
                Err(error) => return JsPromise::reject(error, c.js).map(Into::into),
            };
            if let Some(definition) = definition(c, &name) {
                return JsPromise::resolve(definition.constructor.clone(), c.js).map(Into::into);
            }
            let pending = JsPromise::new_pending(c.js);
            Ok(c.state::<CustomElements>().awaited.entry(name).or_insert(pending).0.clone().into())
        }),
        method("upgrade", 1, |c| {
            let root = c.node_arg(0)?;
            upgrade_within(c, root);
            c.ret(())
        }),
    ]],
);

pub(crate) fn registry(c: &mut Call) -> Outcome {
    c.same_object(|c| Ok(c.create(&CUSTOM_ELEMENT_REGISTRY, OrdinaryObject).into()))
}

fn valid_name(c: &mut Call) -> JsResult<String> {
    let name = c.string(0)?;
    let is_forbidden =
        |it: char| it.is_ascii_uppercase() || it.is_ascii_whitespace() || "\0/>".contains(it);
    if name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.contains('-')
        && !name.contains(is_forbidden)
        && !RESERVED.split(' ').any(|it| it == name)
    {
        return Ok(name);
    }
    Err(c.dom_exception("SyntaxError", format!("\"{name}\" is not a valid custom element name")))
}

/// <https://html.spec.whatwg.org/multipage/custom-elements.html#dom-customelementregistry-define>
fn define(c: &mut Call) -> Outcome {
    let constructor =
        c.arg(1).as_constructor().ok_or_else(|| c.wrong_argument(1, "constructor"))?;
    let name = valid_name(c)?;
    if definition(c, &name).is_some() || definition_by_constructor(c, &constructor).is_some() {
        return Err(c.dom_exception(
            "NotSupportedError",
            format!(
                "The name \"{name}\" or its constructor has already been used with this registry."
            ),
        ));
    }
    let tag =
        c.dictionary(2)?.get(c, "extends")?.map_or(Ok(name.clone()), |it| c.string_of(&it))?;
    let prototype = constructor.get(Key("prototype"), c.js)?.to_object(c.js)?;
    let callbacks = CALLBACKS
        .iter()
        .map(|name| Ok(prototype.get(Key(name), c.js)?.as_callable()))
        .collect::<JsResult<Vec<_>>>()?;
    let observed = callbacks[2]
        .as_ref()
        .map(|_| constructor.get(Key("observedAttributes"), c.js))
        .transpose()?;
    let observed =
        observed.filter(|it| !it.is_undefined()).map_or(Ok(Vec::new()), |it| c.strings_of(&it))?;

    let definition = Definition {
        name: name.clone(),
        tag,
        constructor: constructor.clone(),
        callbacks,
        observed,
    };
    c.state::<CustomElements>().definitions.insert(name.clone(), Rc::new(definition));
    let awaited = c.state::<CustomElements>().awaited.remove(&name);
    if let Some((_, functions)) = awaited {
        functions.resolve.call(&JsValue::undefined(), &[constructor.into()], c.js)?;
    }
    let document = c.document();
    upgrade_within(c, document);
    c.ret(())
}

/// <https://html.spec.whatwg.org/multipage/dom.html#html-element-constructors>
pub(crate) fn construct_element(c: &mut Call) -> Outcome {
    let definition = c.this.as_object().and_then(|it| definition_by_constructor(c, &it));
    let definition = definition.ok_or_else(|| type_error("Illegal constructor"))?;
    let prototype = c.prototype_for_new_target()?;
    let upgrading =
        c.state::<CustomElements>().construction_stack.last_mut().and_then(Option::take);
    let node = upgrading.unwrap_or_else(|| {
        let mut dom = c.dom_mut();
        let node = dom.create_html_element(c.document(), definition.tag.as_str().into());
        dom.set_attribute(
            node,
            "is",
            (definition.tag != definition.name).then(|| definition.name.clone()),
        );
        dom.mark_custom(node);
        node
    });
    c.state::<CustomElements>().tried.insert(node);
    let wrapper = c.wrap(node);
    wrapper.set_prototype(Some(prototype));
    Ok(wrapper.into())
}

impl CustomElements {
    pub(crate) fn forget_freed_nodes(&mut self, dom: &jsloop_dom::Dom) {
        self.tried.retain(|node| !dom.is_freed(*node));
        self.connected.retain(|node| !dom.is_freed(*node));
    }
}

pub(crate) fn has_custom_elements(scope: &Scope) -> bool {
    !scope.state::<CustomElements>().definitions.is_empty()
}

fn definition(scope: &Scope, name: &str) -> Option<Rc<Definition>> {
    scope.state::<CustomElements>().definitions.get(name).cloned()
}

fn definition_by_constructor(scope: &Scope, constructor: &JsObject) -> Option<Rc<Definition>> {
    scope
        .state::<CustomElements>()
        .definitions
        .values()
        .find(|it| it.constructor == *constructor)
        .cloned()
}

fn definition_of(scope: &Scope, node: NodeId) -> Option<Rc<Definition>> {
    let dom = scope.dom();
    let element = dom.element(node).filter(|it| it.may_be_custom())?;
    let definition = definition(scope, &element.name.local)
        .or_else(|| definition(scope, element.attribute("is")?));
    definition.filter(|it| *it.tag == *element.name.local)
}

fn upgrade_within(scope: &mut Scope, root: NodeId) {
    let candidates: Vec<_> = scope
        .dom()
        .shadow_including_descendants(root)
        .filter(|&it| definition_of(scope, it).is_some())
        .collect();
    candidates.into_iter().for_each(|node| try_to_upgrade(scope, node));
}

/// <https://html.spec.whatwg.org/multipage/custom-elements.html#concept-upgrade-an-element>
fn try_to_upgrade(scope: &mut Scope, node: NodeId) {
    let is_waiting = |dom: &Dom| {
        dom[node].document == scope.document() && dom.element(node).is_some_and(|it| !it.is_custom)
    };
    let Some(definition) = definition_of(scope, node).filter(|_| is_waiting(&scope.dom())) else {
        return;
    };
    if !scope.state::<CustomElements>().tried.insert(node) {
        return;
    }
    let attributes = scope.dom().element(node).map(|it| it.attributes.clone()).unwrap_or_default();
    scope.state::<CustomElements>().construction_stack.push(Some(node));
    let constructor = definition.constructor.clone();
    // Chromium runs no microtask between an element's constructor and its callbacks.
    scope.run_script(move |js| {
        let made = constructor.construct(&[], None, js);
        let mut scope = Scope::new(js);
        scope.state::<CustomElements>().construction_stack.pop();
        if node_of(&made?.into()) != Some(node) {
            return Err(type_error("A custom element's constructor must return the element."));
        }
        scope.dom_mut().mark_custom(node);
        attributes
            .into_iter()
            .for_each(|it| attribute_reaction(&mut scope, node, &(it.name, None, Some(it.value))));
        if scope.dom().is_in_page(node) {
            connection_reaction(&mut scope, node, true);
        }
        Ok(())
    });
}

fn call_reaction(scope: &mut Scope, node: NodeId, callback: usize, args: Vec<JsValue>) {
    if let Some(callback) = definition_of(scope, node).and_then(|it| it.callbacks[callback].clone())
    {
        let this = scope.wrap(node).into();
        let span =
            scope.open_span(Kind::Callback, || (Name::Plain("custom element reaction"), None));
        scope.call_function(span, &callback, this, args);
    }
}

fn connection_reaction(scope: &mut Scope, node: NodeId, is_connected: bool) {
    let changed = match (&mut scope.state::<CustomElements>().connected, is_connected) {
        (connected, true) => connected.insert(node),
        (connected, false) => connected.remove(&node),
    };
    if changed {
        call_reaction(scope, node, usize::from(!is_connected), Vec::new());
    }
}

fn attribute_reaction(
    scope: &mut Scope,
    node: NodeId,
    (name, old, new): &(QualName, Option<String>, Option<String>),
) {
    if definition_of(scope, node).is_some_and(|it| it.observed.iter().any(|it| **it == *name.local))
    {
        let args = [
            Some(name.local.to_string()),
            old.clone(),
            new.clone(),
            (name.ns != ns!()).then(|| name.ns.to_string()),
        ];
        let args = args.map(|it| it.to_js(scope).unwrap_or_default());
        call_reaction(scope, node, 2, args.into());
    }
}

/// Each element has all its reactions before the next has any.
///
/// <https://html.spec.whatwg.org/multipage/custom-elements.html#invoke-custom-element-reactions>
pub(crate) fn invoke_custom_element_reactions(scope: &mut Scope, effects: Vec<Effect>) {
    if !has_custom_elements(scope) && !scope.agent.has_several_realms() {
        return;
    }
    let mut queues = IndexMap::<_, Vec<_>>::new();
    for effect in effects {
        if let Effect::Created(node)
        | Effect::Connected(node)
        | Effect::Disconnected(node)
        | Effect::Adopted(node, _)
        | Effect::CustomAttributeChanged(node, _) = effect
        {
            queues.entry(node).or_default().push(effect);
        }
    }
    for (node, effects) in queues {
        in_realm_of_definition(scope, node, |scope| {
            effects.iter().for_each(|effect| react(scope, effect))
        });
    }
}

/// An element keeps its definition when another window adopts it, and has none once its own has closed.
fn in_realm_of_definition(scope: &mut Scope, node: NodeId, steps: impl FnOnce(&mut Scope)) {
    if !scope.agent.has_several_realms() {
        return steps(scope);
    }
    match scope.agent.find_realm(|realm| realm.slots.get::<CustomElements>().tried.contains(&node))
    {
        None if scope.dom().element(node).is_some_and(|element| element.is_custom) => {}
        None => scope.in_realm_of(node, steps),
        definer => scope.in_realm(definer, steps),
    }
}

fn react(scope: &mut Scope, effect: &Effect) {
    let is_custom = |node| scope.dom().element(node).is_some_and(|it| it.is_custom);
    match *effect {
        Effect::Connected(node) if is_custom(node) => connection_reaction(scope, node, true),
        Effect::Disconnected(node) if is_custom(node) => connection_reaction(scope, node, false),
        Effect::Created(node) | Effect::Connected(node) => try_to_upgrade(scope, node),
        Effect::CustomAttributeChanged(node, ref change) => attribute_reaction(scope, node, change),
        Effect::Adopted(node, documents) => {
            let documents = documents.map(|it| scope.wrap(it).into());
            call_reaction(scope, node, 3, documents.into());
        }
        _ => {}
    }
}

/// Takes an element that `createElement` has just constructed. If the constructor failed or did
/// more than it may, gives an unknown element in its place.
///
/// <https://dom.spec.whatwg.org/#concept-create-element>
pub(crate) fn checked_after_construction(scope: &mut Scope, node: NodeId) -> NodeId {
    let is_autonomous = has_custom_elements(scope)
        && definition_of(scope, node).is_some_and(|it| it.name == it.tag);
    let element = scope
        .dom()
        .element(node)
        .filter(|_| is_autonomous)
        .map(|it| (it.name.clone(), it.is_custom, it.attributes.is_empty()));
    let Some((name, is_custom, has_no_attributes)) =
        element.filter(|_| scope.dom()[node].document == scope.document())
    else {
        return node;
    };
    if is_custom
        && has_no_attributes
        && scope.dom()[node].first_child.or(scope.dom()[node].parent).is_none()
    {
        return node;
    } else if is_custom {
        let error = scope.dom_exception(
            "NotSupportedError",
            "A custom element's constructor must not give it attributes, children or a parent.",
        );
        scope.run_script(|_| Err::<(), _>(error));
    }
    let unknown = scope.dom_mut().create_element(scope.document(), name, Vec::new());
    scope.state::<CustomElements>().tried.insert(unknown);
    let prototype = scope.prototype(&UNKNOWN);
    scope.wrap(unknown).set_prototype(Some(prototype));
    unknown
}

/// Constructs an element that the parser has made, which has no attributes or parent yet.
///
/// <https://html.spec.whatwg.org/multipage/parsing.html#create-an-element-for-the-token>
pub(crate) fn construct_for_parser(scope: &mut Scope, element: HeldElement) {
    let mut effects = scope.dom_mut().take_effects();
    effects.retain(|it| *it != Effect::Created(element.node));
    queue_mutation_observer_microtask(scope);
    apply_effects(scope, effects);
    if definition_of(scope, element.node).is_some() {
        scope.perform_a_microtask_checkpoint();
        try_to_upgrade(scope, element.node);
    }
    scope.mutate(|dom| element.restore_attributes(dom));
    scope.mutate(|dom| element.insert(dom));
}
