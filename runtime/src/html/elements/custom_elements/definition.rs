//! <https://html.spec.whatwg.org/multipage/custom-elements.html#custom-element-definition>

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{JsObject, JsResult};
use jsloop_dom::{CustomState, DefinitionId, LocalName, NodeId};
use jsloop_engine::Key;

use crate::agent::Scope;
use crate::realm::webidl::Call;

const LIFECYCLE_CALLBACKS: &[&str] = &[
    "connectedCallback",
    "disconnectedCallback",
    "connectedMoveCallback",
    "adoptedCallback",
    "attributeChangedCallback",
];

const FORM_CALLBACKS: &[&str] = &[
    "formAssociatedCallback",
    "formResetCallback",
    "formDisabledCallback",
    "formStateRestoreCallback",
];

pub(crate) struct Definition {
    pub(super) id: DefinitionId,
    pub(super) name: LocalName,
    /// Differs from `name` for a customized built-in element.
    pub(super) local_name: LocalName,
    pub(super) constructor: JsObject,
    pub(crate) class: Class,
    /// The elements being upgraded; `None` once the constructor has called `super`.
    pub(super) construction_stack: RefCell<Vec<Option<NodeId>>>,
}

impl Definition {
    pub(crate) fn is_autonomous(&self) -> bool {
        self.name == self.local_name
    }

    pub(super) fn makes_controls(&self) -> bool {
        self.class.is_form_associated && self.is_autonomous()
    }
}

/// What `define` reads from a constructor and its prototype, once and for all.
#[derive(Default)]
pub(crate) struct Class {
    callbacks: Vec<(&'static str, JsObject)>,
    pub(super) observed_attributes: Vec<String>,
    disabled_features: Vec<String>,
    pub(crate) is_form_associated: bool,
}

impl Class {
    pub(super) fn read(c: &mut Call, constructor: &JsObject) -> JsResult<Self> {
        let prototype = constructor.get(Key("prototype"), c.js)?.as_object();
        let prototype = prototype.ok_or_else(|| c.error("The prototype is not an object"))?;
        let mut class = Self::default();
        class.read_callbacks(c, &prototype, LIFECYCLE_CALLBACKS)?;
        if class.callback("attributeChangedCallback").is_some() {
            class.observed_attributes = read_strings(c, constructor, "observedAttributes")?;
        }
        class.disabled_features = read_strings(c, constructor, "disabledFeatures")?;
        class.is_form_associated = constructor.get(Key("formAssociated"), c.js)?.to_boolean();
        if class.is_form_associated {
            class.read_callbacks(c, &prototype, FORM_CALLBACKS)?;
        }
        Ok(class)
    }

    fn read_callbacks(
        &mut self,
        c: &mut Call,
        prototype: &JsObject,
        names: &[&'static str],
    ) -> JsResult<()> {
        for &name in names {
            let value = prototype.get(Key(name), c.js)?;
            match value.as_callable() {
                Some(callback) => self.callbacks.push((name, callback)),
                None if value.is_undefined() => {}
                None => return Err(c.error(&format!("\"{name}\" is not a function"))),
            }
        }
        Ok(())
    }

    pub(super) fn callback(&self, name: &str) -> Option<&JsObject> {
        self.callbacks.iter().find(|(known, _)| *known == name).map(|(_, callback)| callback)
    }

    /// Takes `shadow` or `internals`.
    pub(crate) fn disables(&self, feature: &str) -> bool {
        self.disabled_features.iter().any(|disabled| disabled == feature)
    }
}

fn read_strings(c: &mut Call, constructor: &JsObject, name: &str) -> JsResult<Vec<String>> {
    let value = constructor.get(Key(name), c.js)?;
    if value.is_undefined() { Ok(Vec::new()) } else { c.strings_of(&value) }
}

/// A window's, oldest first.
#[derive(Default)]
pub(super) struct Definitions(pub(super) Vec<Rc<Definition>>);

/// In the current window's registry.
pub(super) fn find_definition(
    scope: &Scope,
    test: impl Fn(&Definition) -> bool,
) -> Option<Rc<Definition>> {
    scope.state::<Definitions>().0.iter().find(|definition| test(definition)).cloned()
}

/// `None` once its window has closed.
pub(super) fn definition_by_id(scope: &Scope, id: DefinitionId) -> Option<Rc<Definition>> {
    let realm = match scope.realm.document() == Some(id.document) {
        true => scope.realm.clone(),
        false => scope.agent.find_realm(|realm| realm.document() == Some(id.document))?,
    };
    realm.slots.get::<Definitions>().0.get(id.index).cloned()
}

/// That of an element which is custom, or is being upgraded.
pub(crate) fn definition_of(scope: &Scope, node: NodeId) -> Option<Rc<Definition>> {
    let state = scope.dom().custom_state(node);
    match state {
        CustomState::Precustomized(id) | CustomState::Custom(id) => definition_by_id(scope, id),
        _ => None,
    }
}
