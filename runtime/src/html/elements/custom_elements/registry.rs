//! <https://html.spec.whatwg.org/multipage/custom-elements.html#custom-elements-api>

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::{DefinitionId, Dom, LocalName, NodeId, is_valid_custom_element_name};
use rustc_hash::FxHashMap;

use super::definition::{Class, Definition, Definitions, find_definition};
use crate::html::elements::interfaces::{UNKNOWN, html_interface};
use crate::realm::webidl::{Call, Interface, Outcome, method, promise_method};

#[derive(Trace, Finalize, JsData)]
struct Registry;

#[derive(Default)]
struct RegistryState {
    /// <https://html.spec.whatwg.org/multipage/custom-elements.html#when-defined-promise-map>
    awaited: FxHashMap<String, (JsPromise, ResolvingFunctions)>,
    is_definition_running: bool,
}

pub(crate) static CUSTOM_ELEMENT_REGISTRY: Interface = Interface::new(
    "CustomElementRegistry",
    &[&[
        method("define", 2, define),
        method("get", 1, |c| {
            let name = name_argument(c)?;
            Ok(constructor_named(c, &name).map(JsValue::from).unwrap_or_default())
        }),
        method("getName", 1, |c| {
            c.this::<Registry>()?;
            let constructor = c.function(0)?;
            let definition = find_definition(c, |definition| definition.constructor == constructor);
            c.ret(definition.map(|definition| definition.name.to_string()))
        }),
        promise_method("whenDefined", 1, when_defined),
        method("upgrade", 1, |c| {
            c.this::<Registry>()?;
            let root = c.node_arg(0)?;
            c.mutate(|dom| upgrade_within(dom, root, |_, _| true));
            c.ret(())
        }),
    ]],
);

pub(crate) fn registry(c: &mut Call) -> Outcome {
    c.same_object(|c| Ok(c.create(&CUSTOM_ELEMENT_REGISTRY, Registry).into()))
}

fn name_argument(c: &mut Call) -> JsResult<String> {
    c.this::<Registry>()?;
    c.string(0)
}

fn constructor_named(c: &Call, name: &str) -> Option<JsObject> {
    let definition = find_definition(c, |definition| *definition.name == *name)?;
    Some(definition.constructor.clone())
}

fn refuse<T>(c: &mut Call, error: &str, problem: &str) -> JsResult<T> {
    let message = c.preamble() + problem;
    Err(c.dom_exception(error, message))
}

fn require_valid_name(c: &mut Call, name: &str) -> JsResult<()> {
    match is_valid_custom_element_name(name) {
        true => Ok(()),
        false => {
            refuse(c, "SyntaxError", &format!("\"{name}\" is not a valid custom element name"))
        }
    }
}

/// <https://html.spec.whatwg.org/multipage/custom-elements.html#dom-customelementregistry-whendefined>
fn when_defined(c: &mut Call) -> Outcome {
    let name = name_argument(c)?;
    require_valid_name(c, &name)?;
    let (promise, functions) = JsPromise::new_pending(c.js);
    if let Some(constructor) = constructor_named(c, &name) {
        functions.resolve.call(&JsValue::undefined(), &[constructor.into()], c.js)?;
        return Ok(promise.into());
    }
    let awaited = &mut c.state::<RegistryState>().awaited;
    Ok(awaited.entry(name).or_insert((promise, functions)).0.clone().into())
}

/// Why `define` must refuse these, if it must.
fn conflict(c: &Call, name: &str, constructor: &JsObject, extends: Option<&str>) -> Option<String> {
    if constructor_named(c, name).is_some() {
        Some(format!("the name \"{name}\" has already been used with this registry"))
    } else if find_definition(c, |definition| definition.constructor == *constructor).is_some() {
        Some("this constructor has already been used with this registry".into())
    } else if let Some(tag) = extends.filter(|tag| is_valid_custom_element_name(tag)) {
        Some(format!("\"{tag}\" is a valid custom element name"))
    } else if let Some(tag) = extends.filter(|tag| std::ptr::eq(html_interface(tag), &UNKNOWN)) {
        Some(format!("\"{tag}\" is an HTMLUnknownElement"))
    } else if c.state::<RegistryState>().is_definition_running {
        Some("an element is currently being defined".into())
    } else {
        None
    }
}

/// <https://html.spec.whatwg.org/multipage/custom-elements.html#dom-customelementregistry-define>
fn define(c: &mut Call) -> Outcome {
    let (name, constructor) = (name_argument(c)?, c.function(1)?);
    let extends = c.dictionary(2)?.get(c, "extends")?.filter(|tag| !tag.is_null());
    let extends = extends.map(|tag| c.string_of(&tag)).transpose()?;
    if !constructor.is_constructor() {
        return Err(c.error("constructor argument is not a constructor"));
    }
    require_valid_name(c, &name)?;
    if let Some(problem) = conflict(c, &name, &constructor, extends.as_deref()) {
        return refuse(c, "NotSupportedError", &problem);
    }
    c.state::<RegistryState>().is_definition_running = true;
    let class = Class::read(c, &constructor);
    c.state::<RegistryState>().is_definition_running = false;

    let id = DefinitionId { document: c.document(), index: c.state::<Definitions>().0.len() };
    let definition = Rc::new(Definition {
        id,
        name: LocalName::from(&*name),
        local_name: LocalName::from(extends.as_deref().unwrap_or(&name)),
        constructor: constructor.clone(),
        class: class?,
        construction_stack: RefCell::default(),
    });
    c.state::<Definitions>().0.push(definition.clone());
    c.dom_mut().define_custom_element(
        id,
        definition.name.clone(),
        definition.local_name.clone(),
        definition.class.disables("shadow"),
    );
    let awaited = c.state::<RegistryState>().awaited.remove(&name);
    if let Some((_, functions)) = awaited {
        functions.resolve.call(&JsValue::undefined(), &[constructor.into()], c.js)?;
    }
    let is_candidate = |dom: &Dom, node| {
        dom.is(node, &definition.local_name) && dom.look_up_definition(node) == Some(id)
    };
    c.mutate(|dom| upgrade_within(dom, id.document, is_candidate));
    c.ret(())
}

fn upgrade_within(dom: &mut Dom, root: NodeId, is_candidate: impl Fn(&Dom, NodeId) -> bool) {
    let candidates = dom.shadow_including_descendants(root).filter(|&node| is_candidate(dom, node));
    for node in Vec::from_iter(candidates) {
        dom.try_to_upgrade(node);
    }
}
