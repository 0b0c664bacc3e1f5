//! The walk that takes a value apart into records, and the one that puts a copy together. Plain objects
//! and arrays are dealt with here, and `structured_clone.js` knows every other kind.
//!
//! <https://html.spec.whatwg.org/multipage/structured-data.html#structuredserializeinternal>

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{JsNativeError, JsObject, JsResult, JsSymbol, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashMap;

use crate::agent::Scope;
use crate::outside::portable::Portable;
use crate::realm::portable::portable_of;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Outcome, ToJs, type_error};

/// Both walks recurse.
const DEEPEST: usize = 6_000;

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) enum Item {
    Primitive(JsValue),
    /// By its number. What is transferred has the first numbers, and the records have the rest.
    Object(usize),
}

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Record {
    /// Undefined for a plain object, the length of an array, or else what the script has said of it.
    fields: JsValue,
    /// What must exist before it can be made, such as a view's buffer.
    parts: Vec<Item>,
    /// What is put in afterwards, and so may lead back to it. Keys alternate with their values.
    contents: Vec<Item>,
}

pub(super) fn parts_of<const N: usize>(
    scope: &mut Scope,
    list: &JsValue,
) -> JsResult<[JsValue; N]> {
    scope.items_of(list)?.try_into().map_err(|_| type_error("a part of a message is missing"))
}

pub(super) struct Writer {
    memory: FxHashMap<JsObject, usize>,
    pub(super) records: Vec<Record>,
    depth: usize,
}

impl Writer {
    pub(super) fn new(transferred: &[JsValue]) -> Self {
        let memory = transferred.iter().filter_map(JsValue::as_object).zip(0..).collect();
        Self { memory, records: Vec::new(), depth: 0 }
    }

    pub(super) fn write(&mut self, scope: &mut Scope, value: JsValue) -> JsResult<Item> {
        let Some(object) = value.as_object() else {
            if value.is_symbol() {
                // It throws.
                call_export(scope, "describeForClone", std::slice::from_ref(&value))?;
            }
            return Ok(Item::Primitive(value));
        };
        if let Some(&number) = self.memory.get(&object) {
            return Ok(Item::Object(number));
        }
        if self.depth == DEEPEST {
            return Err(JsNativeError::range()
                .with_message("Maximum call stack size exceeded")
                .into());
        }
        let (number, index) = (self.memory.len(), self.records.len());
        self.memory.insert(object.clone(), number);
        self.records.push(Record {
            fields: JsValue::undefined(),
            parts: Vec::new(),
            contents: Vec::new(),
        });
        self.depth += 1;
        self.records[index] = self.describe(scope, object)?;
        self.depth -= 1;
        Ok(Item::Object(number))
    }

    fn describe(&mut self, scope: &mut Scope, object: JsObject) -> JsResult<Record> {
        let fields = if object.is_array() {
            object.get(js_string!("length"), scope.js)?
        } else if is_plain(scope, &object)? {
            JsValue::undefined()
        } else {
            let description = call_export(scope, "describeForClone", &[object.into()])?;
            let [fields, parts, contents] = parts_of(scope, &description)?;
            let (parts, contents) =
                (self.write_all(scope, &parts)?, self.write_all(scope, &contents)?);
            return Ok(Record { fields, parts, contents });
        };
        let stored = |key: &PropertyKey| object.borrow().properties().get(key);
        let mut keys = object.own_property_keys(scope.js)?;
        keys.retain(|key| stored(key).is_some_and(|it| it.enumerable() == Some(true)));
        let mut contents = Vec::with_capacity(2 * keys.len());
        // A getter may have deleted a later one.
        for key in keys.into_iter().filter(|key| stored(key).is_some()) {
            contents.push(Item::Primitive(match &key {
                PropertyKey::Index(index) => index.get().into(),
                PropertyKey::String(name) => name.clone().into(),
                PropertyKey::Symbol(_) => continue,
            }));
            let value = object.get(key, scope.js)?;
            contents.push(self.write(scope, value)?);
        }
        Ok(Record { fields, parts: Vec::new(), contents })
    }

    fn write_all(&mut self, scope: &mut Scope, list: &JsValue) -> JsResult<Vec<Item>> {
        scope.items_of(list)?.into_iter().map(|value| self.write(scope, value)).collect()
    }
}

/// A global, or an instance of an interface that holds no state, is an ordinary object to the engine.
fn is_plain(scope: &mut Scope, object: &JsObject) -> JsResult<bool> {
    if !object.is::<OrdinaryObject>() {
        return Ok(false);
    }
    let tag = object.get(JsSymbol::to_string_tag(), scope.js)?.as_string();
    let exposure = scope.objects().exposure;
    Ok(tag.is_none_or(|tag| {
        let mut scripted = exposure.all().flat_map(|api| api.scripts).flat_map(|it| it.exports());
        exposure.interface_named(&tag.to_std_string_lossy()).is_none()
            && scripted.all(|name| tag != name)
    }))
}

pub(super) struct Reader<'a> {
    records: &'a [Record],
    /// By number.
    made: Vec<Option<JsValue>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(transferred: Vec<JsValue>, records: &'a [Record]) -> Self {
        let made = transferred.into_iter().map(Some).chain(records.iter().map(|_| None));
        Self { records, made: made.collect() }
    }

    pub(super) fn read(&mut self, scope: &mut Scope, item: &Item) -> Outcome {
        let number = match item {
            Item::Primitive(value) => return Ok(value.clone()),
            Item::Object(number) => *number,
        };
        if let Some(made) = &self.made[number] {
            return Ok(made.clone());
        }
        let record = &self.records[number + self.records.len() - self.made.len()];
        if record.fields.is_object() {
            let arguments = [record.fields.clone(), self.read_all(scope, &record.parts)?];
            let value = call_export(scope, "createClone", &arguments)?;
            self.made[number] = Some(value.clone());
            if !record.contents.is_empty() {
                let arguments = [value.clone(), self.read_all(scope, &record.contents)?];
                call_export(scope, "fillClone", &arguments)?;
            }
            return Ok(value);
        }
        let object = if record.fields.is_undefined() {
            let prototype = scope.js.intrinsics().constructors().object().prototype();
            JsObject::new(scope.js.root_shape(), prototype, OrdinaryObject).upcast()
        } else {
            JsArray::new(scope.js)?.into()
        };
        self.made[number] = Some(object.clone().into());
        for pair in record.contents.chunks_exact(2) {
            let key = self.read(scope, &pair[0])?.to_property_key(scope.js)?;
            let value = self.read(scope, &pair[1])?;
            object.create_data_property_or_throw(key, value, scope.js)?;
        }
        if !record.fields.is_undefined() {
            object.set(js_string!("length"), record.fields.clone(), true, scope.js)?;
        }
        Ok(object.into())
    }

    fn read_all(&mut self, scope: &mut Scope, items: &[Item]) -> Outcome {
        items.iter().map(|item| self.read(scope, item)).collect::<JsResult<Vec<_>>>()?.to_js(scope)
    }
}

/// A part of a message, on its way to another thread and back.
pub(super) trait Travels: Sized {
    fn pack(&self, scope: &mut Scope) -> JsResult<Portable>;
    fn unpack(scope: &mut Scope, portable: Portable) -> JsResult<Self>;
}

pub(super) fn unpack_list<const N: usize>(portable: Portable) -> JsResult<[Portable; N]> {
    portable.into_list().try_into().map_err(|_| type_error("a part of a message is missing"))
}

impl Travels for JsValue {
    fn pack(&self, scope: &mut Scope) -> JsResult<Portable> {
        portable_of(self, scope)
    }

    fn unpack(scope: &mut Scope, portable: Portable) -> JsResult<Self> {
        portable.to_js(scope)
    }
}

impl<T: Travels> Travels for Vec<T> {
    fn pack(&self, scope: &mut Scope) -> JsResult<Portable> {
        self.iter().map(|it| it.pack(scope)).collect::<JsResult<_>>().map(Portable::List)
    }

    fn unpack(scope: &mut Scope, portable: Portable) -> JsResult<Self> {
        portable.into_list().into_iter().map(|it| T::unpack(scope, it)).collect()
    }
}

impl Travels for Item {
    fn pack(&self, scope: &mut Scope) -> JsResult<Portable> {
        match self {
            Self::Primitive(value) => value.pack(scope),
            Self::Object(number) => Ok(Portable::List(vec![Portable::Number(*number as f64)])),
        }
    }

    fn unpack(scope: &mut Scope, portable: Portable) -> JsResult<Self> {
        if let Portable::List(list) = &portable
            && let [Portable::Number(number)] = list[..]
        {
            return Ok(Self::Object(number as usize));
        }
        portable.to_js(scope).map(Self::Primitive)
    }
}

impl Travels for Record {
    fn pack(&self, scope: &mut Scope) -> JsResult<Portable> {
        Ok(Portable::List(vec![
            self.fields.pack(scope)?,
            self.parts.pack(scope)?,
            self.contents.pack(scope)?,
        ]))
    }

    fn unpack(scope: &mut Scope, portable: Portable) -> JsResult<Self> {
        let [fields, parts, contents] = unpack_list(portable)?;
        Ok(Self {
            fields: fields.to_js(scope)?,
            parts: Vec::unpack(scope, parts)?,
            contents: Vec::unpack(scope, contents)?,
        })
    }
}
