//! Values as the DevTools protocol describes them.
//!
//! <https://chromedevtools.github.io/devtools-protocol/tot/Runtime/#type-RemoteObject>

use boa_engine::builtins::error::Error;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::builtins::{
    JsArrayBuffer, JsDate, JsMap, JsPromise, JsRegExp, JsSet, JsTypedArray,
};
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsValue};
use jsloop_engine::{Exception, Frame, Key, to_string};
use serde_json::{Value, json};

use super::evaluation::attempt;
use super::worlds::World;
use crate::agent::Scope;
use crate::html::scripting::inspect::{class_name, display, enumerable_data};
use crate::outside::control::DRIVER_S_FILE;
use crate::realm::wrappers::node_of;

/// V8's limits.
const DEEPEST_VALUE: usize = 1000;
const MOST_ITEMS_IN_PREVIEW: usize = 100;
const MOST_MEMBERS_IN_PREVIEW: usize = 5;

/// An array may be sparse, and as long as it likes.
const LONGEST_ARRAY: u64 = 1 << 26;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Handle,
    /// A handle, with the first few properties.
    Preview,
    /// A copy in JSON.
    Whole,
}

fn number_in_json(number: f64) -> Value {
    if number as i64 as f64 == number { (number as i64).into() } else { number.into() }
}

fn primitive(scope: &mut Scope, value: &JsValue) -> Value {
    let (kind, text) = (value.type_of(), display(scope, value));
    match value.as_number() {
        Some(number) if number.is_finite() && text != "-0" => {
            json!({ "type": kind, "value": number_in_json(number), "description": text })
        }
        _ if value.is_number() || value.is_bigint() => {
            json!({ "type": kind, "unserializableValue": text, "description": text })
        }
        _ if value.is_undefined() => json!({ "type": kind }),
        _ if value.is_null() => json!({ "type": kind, "subtype": "null", "value": null }),
        _ if value.is_string() => json!({ "type": kind, "value": text }),
        _ if value.is_symbol() => json!({ "type": kind, "description": text }),
        _ => json!({ "type": kind, "value": value.as_boolean() }),
    }
}

/// It fails only for a whole value.
pub(crate) fn describe(
    scope: &mut Scope,
    world: &World,
    value: &JsValue,
    detail: Detail,
) -> Result<Value, String> {
    if detail == Detail::Whole && (value.is_object() || value.is_symbol()) {
        let own = value.clone();
        let copy = attempt(scope, world, move |js| copy_of(&own, 0, js));
        let copy = copy.map_err(|failure| text_of(scope, world, &failure.value, "message"))?;
        return Ok(json!({ "type": value.type_of(), "value": copy }));
    }
    let mut described = outline(scope, world, value);
    if value.is_object() || value.is_symbol() {
        described["objectId"] = world.hand_out(value).to_string().into();
    }
    if let Some(object) =
        value.as_object().filter(|it| detail == Detail::Preview && !it.is_callable())
    {
        described["preview"] = preview(scope, world, &object, &described);
    }
    Ok(described)
}

fn copy_of(value: &JsValue, depth: usize, js: &mut Context) -> JsResult<Value> {
    let refuse = |reason| Err(JsNativeError::error().with_message(reason).into());
    let Some(object) = value.as_object() else {
        return match (value.as_number(), value.as_string()) {
            (Some(number), _) => Ok(number_in_json(number)),
            (_, Some(text)) => Ok(to_string(&text).into()),
            _ if value.is_symbol() || value.is_bigint() => {
                refuse("Object couldn't be returned by value")
            }
            _ => Ok(value.as_boolean().into()),
        };
    };
    if depth >= DEEPEST_VALUE {
        return refuse("Object reference chain is too long");
    } else if object.is_array() {
        let length = object.get(Key("length"), js)?.to_length(js)?;
        if length > LONGEST_ARRAY {
            return refuse("The array is too long to be returned by value");
        }
        return (0..length).map(|index| copy_of(&object.get(index, js)?, depth + 1, js)).collect();
    }
    let mut members = serde_json::Map::new();
    for key in enumerable_keys(&object, js)? {
        let member = object.get(key.clone(), js)?;
        if !member.is_undefined() {
            members.insert(key.to_string(), copy_of(&member, depth + 1, js)?);
        }
    }
    Ok(members.into())
}

fn enumerable_keys(object: &JsObject, js: &mut Context) -> JsResult<Vec<PropertyKey>> {
    let mut keys = Vec::new();
    for key in object.own_property_keys(js)? {
        if !matches!(key, PropertyKey::Symbol(_)) && is_enumerable(object, &key, js)? {
            keys.push(key);
        }
    }
    Ok(keys)
}

fn is_enumerable(object: &JsObject, key: &PropertyKey, js: &mut Context) -> JsResult<bool> {
    use boa_engine::builtins::object::OrdinaryObject;
    let answer =
        OrdinaryObject::property_is_enumerable(&object.clone().into(), &[key.clone().into()], js)?;
    Ok(answer.to_boolean())
}

/// A property as text, or the value itself if the name is empty. It is empty if that throws.
fn text_of(scope: &mut Scope, world: &World, value: &JsValue, name: &'static str) -> String {
    let value = value.clone();
    let text = attempt(scope, world, move |js| {
        let part = if name.is_empty() { value } else { value.to_object(js)?.get(Key(name), js)? };
        (!part.is_undefined()).then(|| part.to_string(js)).transpose()
    });
    text.ok().flatten().map(|text| to_string(&text)).unwrap_or_default()
}

fn subtype_of(value: &JsValue, object: &JsObject) -> Option<&'static str> {
    let own = || object.clone();
    let kinds = [
        ("node", node_of(value).is_some()),
        ("proxy", object.is::<Proxy>()),
        ("array", object.is_array()),
        ("error", object.is::<Error>() || class_name(object) == "DOMException"),
        ("promise", JsPromise::from_object(own()).is_ok()),
        ("date", JsDate::from_object(own()).is_ok()),
        ("regexp", JsRegExp::from_object(own()).is_ok()),
        ("map", JsMap::from_object(own()).is_ok()),
        ("set", JsSet::from_object(own()).is_ok()),
        ("typedarray", JsTypedArray::from_object(own()).is_ok()),
        ("arraybuffer", JsArrayBuffer::from_object(own()).is_ok()),
    ];
    kinds.into_iter().find(|kind| kind.1).map(|kind| kind.0)
}

/// With no handle.
fn outline(scope: &mut Scope, world: &World, value: &JsValue) -> Value {
    let Some(object) = value.as_object() else { return primitive(scope, value) };
    let class = Some(class_name(&object)).filter(|it| !it.is_empty()).unwrap_or("Object".into());
    let subtype = subtype_of(value, &object);
    let mut text = |name| text_of(scope, world, value, name);
    let description = match subtype {
        Some("array" | "typedarray") => format!("{class}({})", text("length")),
        Some("map" | "set") => format!("{class}({})", text("size")),
        Some("arraybuffer") => format!("{class}({})", text("byteLength")),
        Some("date" | "regexp") => text(""),
        Some("proxy") => format!("Proxy({class})"),
        Some("error") if class == "DOMException" => {
            error_in_words(&text("name"), &text("message"), &text("stack"))
        }
        Some("error") => error_in_words(&class, &text("message"), &text("stack")),
        Some("node") => node_in_words(scope, value).unwrap_or(class.clone()),
        _ if object.is_callable() => text(""),
        _ => class.clone(),
    };
    let mut described =
        json!({ "type": value.type_of(), "className": class, "description": description });
    subtype.into_iter().for_each(|subtype| described["subtype"] = subtype.into());
    described
}

/// A stack begins with the message that its error had at first, which may have changed. The frames
/// of the driver's own scripts would tell a user nothing.
fn error_in_words(class: &str, message: &str, stack: &str) -> String {
    let is_driver_s = |line: &str| line.starts_with("    at ") && line.contains(DRIVER_S_FILE);
    let stack = Vec::from_iter(stack.split('\n').filter(|line| !is_driver_s(line))).join("\n");
    if stack.starts_with(class) && stack.contains(message) {
        return stack;
    }
    let frames = stack.find("\n    at ").map_or("", |start| &stack[start..]);
    format!("{class}{}{message}{frames}", if message.is_empty() { "" } else { ": " })
}

/// As a selector.
fn node_in_words(scope: &Scope, value: &JsValue) -> Option<String> {
    let (node, dom) = (node_of(value)?, scope.dom());
    let id = dom.attribute(node, "id").map(|id| format!("#{id}"));
    let classes = dom.attribute(node, "class").unwrap_or_default().split_ascii_whitespace();
    let parts = id.into_iter().chain(classes.map(|class| format!(".{class}")));
    Some(dom.element(node)?.name.local.to_string() + &parts.collect::<String>())
}

fn preview(scope: &mut Scope, world: &World, object: &JsObject, described: &Value) -> Value {
    let mut members = enumerable_data(object);
    if described["subtype"] == "error" && !members.iter().any(|member| member.0 == "name") {
        let name = text_of(scope, world, &object.clone().into(), "name");
        members.insert(0, ("name".into(), boa_engine::JsString::from(name).into()));
    }
    let most = if object.is_array() { MOST_ITEMS_IN_PREVIEW } else { MOST_MEMBERS_IN_PREVIEW };
    let property = |(name, value): &(String, JsValue)| {
        let text = match value.as_object() {
            Some(function) if function.is_callable() => "".into(),
            Some(_) => outline(scope, world, value)["description"].take(),
            None => display(scope, value).into(),
        };
        json!({ "name": name, "type": value.type_of(), "value": text })
    };
    json!({
        "type": "object",
        "description": described["description"],
        "overflow": members.len() > most,
        "properties": members.iter().take(most).map(property).collect::<Value>(),
    })
}

/// Its own properties whose keys are strings.
pub(crate) fn properties_of(
    scope: &mut Scope,
    world: &World,
    value: JsValue,
) -> Result<Value, String> {
    let found = attempt(scope, world, move |js| {
        let (object, mut found) = (value.to_object(js)?, Vec::new());
        for key in object.own_property_keys(js)? {
            let stored = object.borrow().properties().get(&key);
            if !matches!(key, PropertyKey::Symbol(_)) {
                let is_accessor = stored.is_some_and(|it| it.is_accessor_descriptor());
                let member = (!is_accessor).then(|| object.get(key.clone(), js)).transpose()?;
                found.push((key.to_string(), is_enumerable(&object, &key, js)?, member));
            }
        }
        Ok(found)
    });
    let found = found.map_err(|failure| text_of(scope, world, &failure.value, "message"))?;
    let property = |(name, is_enumerable, member): (String, bool, Option<JsValue>)| {
        let mut property = json!({ "name": name, "enumerable": is_enumerable, "isOwn": true });
        if let Some(member) = member {
            property["value"] = describe(scope, world, &member, Detail::Handle)?;
        }
        Ok(property)
    };
    found.into_iter().map(property).collect()
}

/// The protocol counts lines and columns from zero.
pub(super) fn stack_of(frames: &[Frame]) -> Value {
    let frame = |Frame { function, location }: &Frame| {
        json!({
            "functionName": function,
            "scriptId": "",
            "url": &*location.url,
            "lineNumber": location.line.saturating_sub(1),
            "columnNumber": location.column.saturating_sub(1),
        })
    };
    json!({ "callFrames": frames.iter().map(frame).collect::<Value>() })
}

pub(super) fn details_of(scope: &mut Scope, world: &World, exception: &Exception) -> Value {
    let stack = stack_of(&exception.frames);
    let top = &stack["callFrames"][0];
    json!({
        "exceptionId": 0,
        "text": "Uncaught",
        "lineNumber": top["lineNumber"].as_u64().unwrap_or(0),
        "columnNumber": top["columnNumber"].as_u64().unwrap_or(0),
        "exception": describe(scope, world, &exception.value, Detail::Preview).unwrap_or_default(),
        "stackTrace": stack,
    })
}
