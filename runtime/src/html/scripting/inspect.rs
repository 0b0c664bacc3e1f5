//! Values as text, in the style of Chromium's console.
//!
//! Logging must not change what a page does, so this calls no getter and no proxy trap of the page.

use boa_engine::builtins::error::Error;
use boa_engine::builtins::promise::PromiseState;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::builtins::{
    JsArrayBuffer, JsDate, JsMap, JsPromise, JsRegExp, JsSet, JsTypedArray,
};
use boa_engine::property::PropertyKey;
use boa_engine::{JsBigInt, JsObject, JsString, JsSymbol, JsValue, JsVariant};
use jsloop_dom::{Dom, NodeData, NodeId, qualified_name};
use jsloop_engine::{Exception, Key, guarded, keys_of_map, to_string, values_of_set};

use super::stacks::stack_lines;
use crate::agent::Scope;
use crate::dom::event::Event;
use crate::html::window::cross_origin::foreign_navigable;
use crate::realm::webidl::plain_attributes;
use crate::realm::wrappers::Target;
use crate::realm::wrappers::node_of;

const DEEPEST_LEVEL: usize = 4;
const MOST_ITEMS: usize = 100;
/// Anything longer that holds other objects is set out over several lines.
const LINE_LENGTH: usize = 100;

/// As an argument of `console.log`: a string is shown bare.
pub(crate) fn display(scope: &mut Scope, value: &JsValue) -> String {
    value.as_string().map_or_else(|| inspect(scope, value), |string| to_string(&string))
}

pub(crate) fn inspect(scope: &mut Scope, value: &JsValue) -> String {
    inspect_within(scope, value, LINE_LENGTH)
}

pub(crate) fn inspect_on_one_line(scope: &mut Scope, value: &JsValue) -> String {
    inspect_within(scope, value, usize::MAX)
}

fn inspect_within(scope: &mut Scope, value: &JsValue, line_length: usize) -> String {
    let value = value.clone();
    guarded(scope.js, move |js| {
        Inspector { scope: Scope::new(js), parents: Vec::new(), line_length }.value(&value)
    })
}

/// What follows "Uncaught".
pub(crate) fn summarize_thrown(scope: &mut Scope, value: &JsValue) -> String {
    match value.as_object() {
        Some(error) if error.is::<Error>() => heading(&error),
        Some(_) => inspect_on_one_line(scope, value),
        None => display(scope, value),
    }
}

/// A data property's value, own or inherited.
fn data(object: &JsObject, key: impl Into<PropertyKey>) -> Option<JsValue> {
    let key = key.into();
    let mut chain = std::iter::successors(Some(object.clone()), JsObject::prototype);
    chain.find_map(|object| object.borrow().properties().get(&key))?.value().cloned()
}

fn text(object: &JsObject, key: impl Into<PropertyKey>) -> String {
    data(object, key)
        .and_then(|value| value.as_string())
        .map(|it| to_string(&it))
        .unwrap_or_default()
}

fn heading(error: &JsObject) -> String {
    let (name, message) = (text(error, Key("name")), text(error, Key("message")));
    if message.is_empty() { name } else { format!("{name}: {message}") }
}

pub(crate) fn class_name(object: &JsObject) -> String {
    let constructor = object.prototype().and_then(|it| data(&it, Key("constructor"))?.as_object());
    let name =
        constructor.map(|it| text(&it, Key("name"))).filter(|it| !it.is_empty() && it != "Object");
    name.unwrap_or_else(|| text(object, JsSymbol::to_string_tag()))
}

/// Indices in order, then the rest; `None` for the value of an accessor.
fn enumerable(object: &JsObject) -> Vec<(PropertyKey, Option<JsValue>)> {
    let object = object.borrow();
    let mut indices: Vec<_> = object.properties().index_property_keys().collect();
    indices.sort_unstable();
    let keys = indices.into_iter().map(PropertyKey::from).chain(object.shape().keys());
    let described = keys.filter_map(|key| Some((object.properties().get(&key)?, key)));
    described
        .filter(|it| it.0.enumerable() == Some(true))
        .map(|(it, key)| (key, it.value().cloned()))
        .collect()
}

pub(crate) fn enumerable_data(object: &JsObject) -> Vec<(String, JsValue)> {
    enumerable(object)
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_string(), value?)))
        .collect()
}

fn quote(text: &str) -> String {
    let mark = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let escaped =
        text.replace('\\', "\\\\").replace('\n', "\\n").replace('\t', "\\t").replace('\r', "\\r");
    format!("{mark}{}{mark}", escaped.replace(mark, &format!("\\{mark}")))
}

fn label(key: &PropertyKey) -> String {
    let is_plain = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
    };
    match key {
        PropertyKey::Symbol(symbol) => format!("[{symbol}]"),
        _ => Some(key.to_string())
            .map(|it| if is_plain(&it) { it } else { quote(&it) })
            .unwrap_or_default(),
    }
}

fn node(dom: &Dom, id: NodeId) -> String {
    match &dom[id].data {
        NodeData::Element(element) => {
            let markup = dom.outer_html(id);
            if markup.len() <= LINE_LENGTH && !markup.contains('\n') {
                return markup;
            }
            let start_tag = markup.split_inclusive('>').next().unwrap_or_default();
            format!("{start_tag}…</{}>", qualified_name(&element.name))
        }
        NodeData::Text(text) => format!("#text {}", quote(text)),
        NodeData::Document { .. } => "#document".into(),
        NodeData::Fragment { .. } => "#document-fragment".into(),
        NodeData::Attr { attribute, .. } => {
            format!(
                "{}={:?}",
                qualified_name(&attribute.name),
                dom.text_content(id).unwrap_or_default()
            )
        }
        _ => dom.outer_html(id),
    }
}

struct Inspector<'a> {
    scope: Scope<'a>,
    parents: Vec<JsObject>,
    line_length: usize,
}

/// An object, taken apart for showing.
struct Parts {
    name: String,
    is_list: bool,
    items: Vec<String>,
}

impl Inspector<'_> {
    fn value(&mut self, value: &JsValue) -> String {
        match value.variant() {
            JsVariant::Object(object) => self.object(&object),
            JsVariant::String(string) => quote(&to_string(&string)),
            JsVariant::Symbol(symbol) => symbol.to_string(),
            JsVariant::BigInt(number) => format!("{number}n"),
            JsVariant::Float64(number) if number == 0.0 && number.is_sign_negative() => "-0".into(),
            _ => self.scope.string_of(value).unwrap_or_default(),
        }
    }

    fn object(&mut self, object: &JsObject) -> String {
        if self.parents.contains(object) {
            return "[Circular]".into();
        }
        if let Some(text) = self.without_parts(object) {
            return text;
        }
        if self.parents.len() >= DEEPEST_LEVEL {
            return if object.is_array() { "[…]" } else { "{…}" }.into();
        }
        self.parents.push(object.clone());
        let Parts { name, is_list, items } = self.parts(object);
        self.parents.pop();

        let [open, close] = if is_list { ['[', ']'] } else { ['{', '}'] };
        let name = if name.is_empty() { name } else { name + " " };
        let line = items.join(", ");
        if line.len() <= self.line_length
            || !items.iter().any(|item| item.ends_with(['}', ']', '>']))
        {
            return format!("{name}{open}{line}{close}");
        }
        format!("{name}{open}\n  {}\n{close}", items.join(",\n").replace('\n', "\n  "))
    }

    /// Objects that are shown as one piece.
    fn without_parts(&mut self, object: &JsObject) -> Option<String> {
        let is_window = self.scope.target_of(object.clone()).is_some() && !object.is::<Target>();
        if is_window || foreign_navigable(&object.clone().into()).is_some() {
            return Some("Window {…}".into());
        }
        let js = &mut *self.scope.js;
        if let Some(id) = node_of(&object.clone().into()) {
            return Some(node(&self.scope.dom(), id));
        }
        if object.is::<Error>() {
            return Some(self.error(object));
        }
        if object.is_callable() {
            return Some(format!("ƒ {}()", text(object, Key("name"))));
        }
        if let Ok(date) = JsDate::from_object(object.clone()) {
            let iso = date.to_iso_string(js).ok().and_then(|it| it.as_string());
            return Some(iso.map_or("Invalid Date".into(), |it| to_string(&it)));
        }
        if let Ok(buffer) = JsArrayBuffer::from_object(object.clone()) {
            return Some(format!("ArrayBuffer({})", buffer.byte_length()));
        }
        JsRegExp::from_object(object.clone()).ok()?.to_string(js).ok()
    }

    fn error(&mut self, error: &JsObject) -> String {
        let mut text = heading(error);
        if !self.parents.is_empty() {
            return text;
        }
        let frames = Exception::of_value(self.scope.js, error.clone().into()).frames;
        text += &stack_lines(&self.scope, &frames);
        self.parents.push(error.clone());
        for (name, value) in enumerable_data(error)
            .into_iter()
            .filter(|it| !["name", "message", "stack", "cause"].contains(&&*it.0))
        {
            text += &format!("\n  {name}: {}", self.value(&value));
        }
        text.extend(
            data(error, Key("cause")).map(|cause| format!("\n  cause: {}", self.value(&cause))),
        );
        self.parents.pop();
        text
    }

    fn parts(&mut self, object: &JsObject) -> Parts {
        let (class, value) = (class_name(object), JsValue::from(object.clone()));
        let counted = |count: usize| format!("{class}({count})");
        let mut properties = enumerable(object);
        let (name, is_list, mut items) = if object.is_array() {
            let length =
                data(object, Key("length")).and_then(|it| it.as_number()).unwrap_or(0.0) as usize;
            let named = properties
                .split_off(properties.partition_point(|it| matches!(it.0, PropertyKey::Index(_))));
            let items = self.elements(std::mem::replace(&mut properties, named), length);
            (if class == "Array" { String::new() } else { counted(length) }, true, items)
        } else if let Ok(array) = JsTypedArray::from_object(object.clone()) {
            let length = array.length(self.scope.js).unwrap_or(0);
            (counted(length), true, self.some_of(length, |it, index| it.property(object, index)))
        } else if let Ok(map) = JsMap::from_object(object.clone()) {
            let keys = keys_of_map(&map, self.scope.js).unwrap_or_default();
            let entry = |it: &mut Self, index: usize| {
                let value = map.get(keys[index].clone(), it.scope.js).unwrap_or_default();
                format!("{} => {}", it.value(&keys[index]), it.value(&value))
            };
            (counted(keys.len()), false, self.some_of(keys.len(), entry))
        } else if let Ok(set) = JsSet::from_object(object.clone()) {
            let values = values_of_set(&set, self.scope.js).unwrap_or_default();
            (
                counted(values.len()),
                false,
                self.some_of(values.len(), |it, index| it.value(&values[index])),
            )
        } else if object.is::<Proxy>() {
            return self.proxy(object, &value);
        } else {
            (class.clone(), false, self.internals(object))
        };
        items.extend(self.some_of(properties.len(), |it, index| {
            let (key, value) = &properties[index];
            format!("{}: {}", label(key), it.slot(value.as_ref()))
        }));
        Parts { name, is_list, items }
    }

    /// What a promise, an event, a boxed primitive or a wrapper holds.
    fn internals(&mut self, object: &JsObject) -> Vec<String> {
        if let Ok(promise) = JsPromise::from_object(object.clone()) {
            return vec![match promise.state() {
                PromiseState::Pending => "<pending>".into(),
                PromiseState::Fulfilled(value) => format!("<fulfilled>: {}", self.value(&value)),
                PromiseState::Rejected(reason) => format!("<rejected>: {}", self.value(&reason)),
            }];
        }
        let event = object.downcast_ref::<Event>().map(|it| (it.kind.clone(), it.target.clone()));
        if let Some((kind, target)) = event {
            let target = target.map_or(JsValue::null(), Into::into);
            return vec![
                format!("type: {}", self.value(&kind.into())),
                format!("target: {}", self.value(&target)),
            ];
        }
        let boxed = (object.downcast_ref::<f64>().map(|it| JsValue::from(*it)))
            .or(object.downcast_ref::<bool>().map(|it| (*it).into()))
            .or(object.downcast_ref::<JsString>().map(|it| it.clone().into()))
            .or(object.downcast_ref::<JsBigInt>().map(|it| it.clone().into()));
        if let Some(value) = boxed {
            return vec![self.value(&value)];
        }
        let attributes = plain_attributes(&mut self.scope, object);
        attributes.iter().map(|(name, value)| format!("{name}: {}", self.value(value))).collect()
    }

    /// Our own lists and maps are proxies too, and are safe to read.
    fn proxy(&mut self, object: &JsObject, value: &JsValue) -> Parts {
        let Some(legacy) = self.scope.legacy_object_of(value) else {
            return Parts { name: "Proxy".into(), is_list: false, items: vec!["…".into()] };
        };
        let name = object.get(JsSymbol::to_string_tag(), self.scope.js).unwrap_or_default();
        let name = display(&mut self.scope, &name);
        if legacy.is_a_map() {
            let names = legacy.names(&self.scope);
            let entry = |it: &mut Self, index: usize| {
                format!("{}: {}", names[index], it.property(object, Key(&names[index])))
            };
            return Parts { name, is_list: false, items: self.some_of(names.len(), entry) };
        }
        let length = legacy.length(&self.scope);
        let items = self.some_of(length, |it, index| it.property(object, index));
        Parts { name: format!("{name}({length})"), is_list: true, items }
    }

    fn property(&mut self, object: &JsObject, key: impl Into<PropertyKey>) -> String {
        let value = object.get(key, self.scope.js).unwrap_or_default();
        self.value(&value)
    }

    fn slot(&mut self, value: Option<&JsValue>) -> String {
        value.map_or("(…)".into(), |value| self.value(value))
    }

    fn some_of(&mut self, count: usize, show: impl Fn(&mut Self, usize) -> String) -> Vec<String> {
        let mut items: Vec<_> = (0..count.min(MOST_ITEMS)).map(|index| show(self, index)).collect();
        items.extend((count > MOST_ITEMS).then(|| format!("… {} more", count - MOST_ITEMS)));
        items
    }

    /// An array's elements, with each run of holes as one item.
    fn elements(
        &mut self,
        present: Vec<(PropertyKey, Option<JsValue>)>,
        length: usize,
    ) -> Vec<String> {
        let holes = |count| match count {
            0 => None,
            1 => Some("empty".to_owned()),
            _ => Some(format!("empty × {count}")),
        };
        let (mut items, mut next) = (Vec::new(), 0);
        for (key, value) in present.iter().take(MOST_ITEMS) {
            let PropertyKey::Index(index) = key else { continue };
            items.extend(holes(index.get() as usize - next));
            items.push(self.slot(value.as_ref()));
            next = index.get() as usize + 1;
        }
        let rest = length.saturating_sub(next);
        items.extend(if present.len() > MOST_ITEMS {
            Some(format!("… {rest} more"))
        } else {
            holes(rest)
        });
        items
    }
}
