//! <https://dom.spec.whatwg.org/#interface-event>
//!
//! Every kind of event has the same native type. What a kind adds is a list of [`field`]s, which
//! one constructor fills from its dictionary.

use std::rc::Rc;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{JsData, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashMap;

use super::dispatch::Flags;
use crate::agent::Scope;
use crate::outside::clock::milliseconds;
use crate::realm::api::Api;
use crate::realm::webidl::{
    Call, Conversion, Dictionary, Interface, Member, MemberKind, Native, Outcome, attribute,
    constant, getter, method,
};

#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    pub(crate) flags: Flags,
    pub(crate) initialized: bool,
    pub(crate) trusted: bool,
    pub(crate) dispatching: bool,
    pub(crate) phase: u32,
    pub(crate) stop_propagation: bool,
    pub(crate) stop_immediately: bool,
    pub(crate) canceled: bool,
    pub(crate) in_passive_listener: bool,
    pub(crate) did_listener_throw: bool,
}

#[derive(Trace, Finalize, JsData)]
pub(crate) struct Event {
    #[unsafe_ignore_trace]
    pub(crate) interface: &'static Interface,
    #[unsafe_ignore_trace]
    pub(crate) state: State,
    pub(crate) kind: JsString,
    time_stamp: f64,
    pub(crate) target: Option<JsObject>,
    pub(crate) current_target: Option<JsObject>,
    pub(crate) path: Vec<JsObject>,
    /// For each object on the path, how many closed shadow trees it was in when the dispatch began.
    /// It is empty where there are no shadow trees.
    pub(crate) closed_depths: Vec<usize>,
    #[unsafe_ignore_trace]
    declared: Rc<[DeclaredField]>,
    /// Those that do not have their defaults.
    fields: Vec<(&'static str, JsValue)>,
}

impl Event {
    /// Fills the interface's fields from `init`, or with their defaults.
    pub(crate) fn new(
        scope: &mut Scope,
        interface: &'static Interface,
        kind: JsString,
        flags: Flags,
        init: &Dictionary,
    ) -> JsResult<Self> {
        let (declared, mut fields) = (declared_fields(scope, interface), Vec::new());
        for field in &*declared {
            let given = init.get(scope, field.name)?;
            if given.is_some() || field.default.is_none() {
                fields.push((field.name, (field.convert)(scope, given)?));
            }
        }
        let state = State { flags, initialized: true, ..State::default() };
        let time_stamp = milliseconds(scope.agent.clock.shown(scope.own_time(scope.now())));
        Ok(Self {
            interface,
            state,
            kind,
            time_stamp,
            target: None,
            current_target: None,
            path: Vec::new(),
            closed_depths: Vec::new(),
            declared,
            fields,
        })
    }

    pub(crate) fn field(&self, name: &str) -> JsValue {
        let own = self.fields.iter().find(|it| it.0 == name).map(|it| it.1.clone());
        let default = || self.declared.iter().find(|it| it.name == name)?.default.clone();
        own.or_else(default).unwrap_or_default()
    }

    pub(crate) fn set_field(&mut self, name: &'static str, value: JsValue) {
        match self.fields.iter_mut().find(|it| it.0 == name) {
            Some(field) => field.1 = value,
            None => self.fields.push((name, value)),
        }
    }

    /// <https://dom.spec.whatwg.org/#dom-event-composedpath>
    fn composed_path(&self) -> Vec<JsObject> {
        let is_current = |object| Some(object) == self.current_target.as_ref();
        let Some(current) = self.path.iter().position(is_current) else { return Vec::new() };
        let depth = |index: usize| self.closed_depths.get(index).copied().unwrap_or(0);
        // An object is hidden if the way to it from the current one goes into a closed tree.
        let is_visible = |index: usize| {
            let mut between = index.min(current)..=index.max(current);
            depth(index) == 0 || between.all(|other| depth(other) >= depth(index))
        };
        let visible = self.path.iter().enumerate().filter(|&(index, _)| is_visible(index));
        visible.map(|(_, object)| object.clone()).collect()
    }

    /// <https://dom.spec.whatwg.org/#set-the-canceled-flag>
    pub(crate) fn cancel(&mut self) {
        self.state.canceled |= self.state.flags.cancelable && !self.state.in_passive_listener;
    }
}

struct DeclaredField {
    name: &'static str,
    convert: Conversion,
    /// `None` if the field is required, or if each event needs an object of its own.
    default: Option<JsValue>,
}

/// By the name of the interface. A click has dozens of fields, and most keep their defaults.
#[derive(Default)]
struct DeclaredFields(FxHashMap<&'static str, Rc<[DeclaredField]>>);

fn declared_fields(scope: &mut Scope, interface: &'static Interface) -> Rc<[DeclaredField]> {
    if let Some(known) = scope.shared::<DeclaredFields>().0.get(interface.name) {
        return known.clone();
    }
    let declare = |member: &Member| {
        let MemberKind::Field { convert, .. } = member.kind else { return None };
        let default = convert(scope, None).ok().filter(|it| !it.is_object());
        Some(DeclaredField { name: member.name, convert, default })
    };
    let fields: Rc<[_]> =
        interface.lineage().flat_map(Interface::own_members).filter_map(declare).collect();
    scope.shared::<DeclaredFields>().0.insert(interface.name, fields.clone());
    fields
}

pub(crate) const fn field(name: &'static str, convert: Conversion) -> Member {
    let get = |c: &mut Call| {
        let name = c.member;
        c.with(|event: &mut Event| event.field(name))
    };
    Member::new(name, MemberKind::Field { get, convert })
}

/// The types that a [`field`] may have.
pub(crate) mod fields {
    use boa_engine::{JsString, JsValue};

    use crate::realm::webidl::{Conversion, type_error};

    pub(crate) const ANY: Conversion = |_, it| Ok(it.unwrap_or_default());
    pub(crate) const NULLABLE: Conversion = |_, it| Ok(it.unwrap_or(JsValue::null()));
    pub(crate) const OBJECT: Conversion = |_, it| match it.unwrap_or(JsValue::null()) {
        value if value.is_object() || value.is_null() => Ok(value),
        _ => Err(type_error("A member of the event's dictionary is not an object.")),
    };
    pub(crate) const BOOLEAN: Conversion = |_, it| Ok(it.is_some_and(|it| it.to_boolean()).into());
    pub(crate) const LONG: Conversion =
        |scope, it| Ok(it.unwrap_or_default().to_i32(scope.js)?.into());
    pub(crate) const DOUBLE: Conversion =
        |scope, it| match it.unwrap_or(0.into()).to_number(scope.js)? {
            number if number.is_finite() => Ok(number.into()),
            _ => Err(type_error("The provided double value is non-finite.")),
        };
    pub(crate) const STRING: Conversion =
        |scope, it| Ok(it.unwrap_or(JsString::default().into()).to_string(scope.js)?.into());
}

pub(crate) static EVENT: Interface =
    Interface::new("Event", &[MEMBERS]).constructor(1, construct_event);

const MEMBERS: &[Member] = &[
    constant("NONE", 0),
    constant("CAPTURING_PHASE", 1),
    constant("AT_TARGET", 2),
    constant("BUBBLING_PHASE", 3),
    getter("type", |c| c.with(|it: &mut Event| it.kind.clone())),
    getter("target", |c| c.with(|it: &mut Event| it.target.clone())),
    getter("srcElement", |c| c.with(|it: &mut Event| it.target.clone())),
    getter("currentTarget", |c| c.with(|it: &mut Event| it.current_target.clone())),
    getter("eventPhase", |c| c.with(|it: &mut Event| it.state.phase)),
    getter("bubbles", |c| c.with(|it: &mut Event| it.state.flags.bubbles)),
    getter("cancelable", |c| c.with(|it: &mut Event| it.state.flags.cancelable)),
    getter("composed", |c| c.with(|it: &mut Event| it.state.flags.composed)),
    getter("defaultPrevented", |c| c.with(|it: &mut Event| it.state.canceled)),
    getter("timeStamp", |c| c.with(|it: &mut Event| it.time_stamp)),
    attribute(
        "cancelBubble",
        |c| c.with(|it: &mut Event| it.state.stop_propagation),
        |c| {
            let stop = c.boolean(0);
            c.with(|it: &mut Event| it.state.stop_propagation |= stop)
        },
    ),
    attribute(
        "returnValue",
        |c| c.with(|it: &mut Event| !it.state.canceled),
        |c| {
            if c.boolean(0) { c.ret(()) } else { c.with(Event::cancel) }
        },
    ),
    method("composedPath", 0, |c| c.with(|event: &mut Event| event.composed_path())),
    method("stopPropagation", 0, |c| c.with(|it: &mut Event| it.state.stop_propagation = true)),
    method("stopImmediatePropagation", 0, |c| {
        c.with(|it: &mut Event| {
            (it.state.stop_propagation, it.state.stop_immediately) = (true, true)
        })
    }),
    method("preventDefault", 0, |c| c.with(Event::cancel)),
    method("initEvent", 1, |c| initialize(c, "")),
];

pub(crate) static CUSTOM_EVENT: Interface = Interface::new(
    "CustomEvent",
    &[&[
        field("detail", fields::NULLABLE),
        method("initCustomEvent", 1, |c| initialize(c, "detail")),
    ]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(crate) fn wrap_event(scope: &mut Scope, event: Event) -> JsObject<Event> {
    let prototype = scope.prototype(event.interface);
    wrap_event_with(scope, event, prototype)
}

fn wrap_event_with(scope: &mut Scope, event: Event, prototype: JsObject) -> JsObject<Event> {
    let event = JsObject::new(scope.js.root_shape(), prototype, event);
    // `[LegacyUnforgeable]`: each event has it, and script cannot redefine it.
    let known = scope.objects().is_trusted.clone();
    let get = known.unwrap_or_else(|| {
        let read: Native = |c| c.with(|event: &mut Event| event.state.trusted);
        let get = scope.getter_function(&EVENT, "isTrusted", read);
        scope.change_objects(|objects| objects.is_trusted = Some(get.clone()));
        get
    });
    let descriptor = PropertyDescriptor::builder().get(get).set(JsValue::undefined());
    event.insert_property(js_string!("isTrusted"), descriptor.enumerable(true).configurable(false));
    event
}

/// <https://dom.spec.whatwg.org/#concept-event-constructor>
pub(crate) fn construct_event(c: &mut Call) -> Outcome {
    let (kind, init, interface) = (c.arg(0).to_string(c.js)?, c.dictionary(1)?, c.interface);
    let flags = Flags {
        bubbles: init.flag(c, "bubbles")?,
        cancelable: init.flag(c, "cancelable")?,
        composed: init.flag(c, "composed")?,
    };
    // A loop may be waiting on the time stamp.
    c.agent.clock.read();
    let event = Event::new(c, interface, kind, flags, &init)?;
    let prototype = c.prototype_for_new_target()?;
    Ok(wrap_event_with(c, event, prototype).upcast().into())
}

/// The arguments after the third are for these fields, which spaces separate.
///
/// <https://dom.spec.whatwg.org/#concept-event-initialize>
pub(crate) fn initialize(c: &mut Call, names: &'static str) -> Outcome {
    let (kind, bubbles, cancelable) = (c.arg(0).to_string(c.js)?, c.boolean(1), c.boolean(2));
    let mut fields = Vec::new();
    for (index, name) in (3..).zip(names.split_ascii_whitespace()) {
        let member =
            c.interface.lineage().flat_map(Interface::own_members).find(|it| it.name == name);
        if let Some(Member { kind: MemberKind::Field { convert, .. }, .. }) = member {
            let given = c.has(index).then(|| c.arg(index));
            fields.push((name, convert(c, given)?));
        }
    }
    c.with(|event: &mut Event| {
        if event.state.dispatching {
            return;
        }
        let flags = Flags { bubbles, cancelable, ..event.state.flags };
        event.state = State { flags, initialized: true, ..State::default() };
        (event.kind, event.target) = (kind, None);
        fields.into_iter().for_each(|(name, value)| event.set_field(name, value));
    })
}

/// <https://dom.spec.whatwg.org/#dom-document-createevent>
pub(crate) fn create_event(c: &mut Call) -> Outcome {
    let given = c.string(0)?;
    let name = match given.to_ascii_lowercase().as_str() {
        "events" | "htmlevents" | "svgevents" => "Event",
        "mouseevents" => "MouseEvent",
        "uievents" => "UIEvent",
        _ => &given,
    };
    let mut interfaces = c.objects().exposure.all().flat_map(Api::all_interfaces);
    let found = interfaces.find(|it| it.name.eq_ignore_ascii_case(name) && it.inherits(&EVENT));
    let Some(interface) = found else {
        return Err(
            c.dom_exception("NotSupportedError", format!("'{given}' is not a kind of event."))
        );
    };
    let mut event =
        Event::new(c, interface, JsString::default(), Flags::default(), &Dictionary::default())?;
    event.state.initialized = false;
    Ok(wrap_event(c, event).upcast().into())
}

pub(crate) const fn event_interface(
    name: &'static str,
    parent: &'static Interface,
    members: &'static [&'static [Member]],
) -> Interface {
    Interface::new(name, members).extends(parent).constructor(1, construct_event)
}
