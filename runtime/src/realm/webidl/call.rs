//! One call from script: its `this` and its arguments.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use boa_engine::object::NativeObject;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsError, JsObject, JsResult, JsString, JsValue};
use jsloop_engine::{Key, guarded};

use super::convert::{ToJs, type_error};
use super::interface::{Interface, Native};
use crate::agent::{Realm, Scope};
use crate::realm::globals::realm_of_window;
use crate::realm::wrappers::{Target, node_of};

pub(crate) type Outcome = JsResult<JsValue>;

/// The interfaces whose strings are `USVString`s, or only pass through.
const TAKE_SCALAR_VALUES: [&str; 7] =
    ["Host", "Location", "TextEncoder", "URL", "URLSearchParams", "Window", "console"];

pub(crate) fn has_lone_surrogate(text: &JsString) -> bool {
    !text.as_str().is_latin1() && char::decode_utf16(text.iter()).any(|it| it.is_err())
}

/// The tree holds UTF-8, which has no form for half of a surrogate pair.
pub(crate) fn note_lone_surrogate(scope: &Scope) {
    scope.note_once(
        "the page put half of a surrogate pair in the DOM, where jsloop keeps U+FFFD in its place",
    );
}

pub(crate) struct Call<'a> {
    scope: Scope<'a>,
    pub(crate) interface: &'static Interface,
    /// Lets one function serve a whole family of members.
    pub(crate) member: &'static str,
    /// In a constructor, `new.target`.
    pub(crate) this: &'a JsValue,
    pub(crate) args: &'a [JsValue],
}

impl<'a> Deref for Call<'a> {
    type Target = Scope<'a>;

    fn deref(&self) -> &Scope<'a> {
        &self.scope
    }
}

impl DerefMut for Call<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.scope
    }
}

/// That of a node or a window, if it is another.
fn realm_of_this(scope: &Scope, interface: &Interface, this: &JsValue) -> Option<Rc<Realm>> {
    if let Some(node) = node_of(this) {
        return scope.realm_of_node(node);
    }
    let window = this.as_object().filter(|_| matches!(interface.name, "Window" | "EventTarget"))?;
    let is_own = window == scope.js.global_object() || window == scope.window();
    (!is_own && !window.is::<Target>()).then(|| realm_of_window(&scope.agent, &window))?
}

impl<'a> Call<'a> {
    #[inline]
    pub(super) fn new(
        mut scope: Scope<'a>,
        interface: &'static Interface,
        member: &'static str,
        this: &'a JsValue,
        args: &'a [JsValue],
    ) -> Self {
        // An adopted node keeps the prototype of the realm that made it, but its members act on its
        // present document. The engine restores the caller's realm when the call returns.
        if scope.agent.has_several_realms()
            && let Some(realm) = realm_of_this(&scope, interface, this)
        {
            scope.enter(realm);
        }
        Self { scope, interface, member, this, args }
    }

    pub(crate) fn invoke(&mut self, required: usize, steps: Native) -> Outcome {
        self.require(required)?;
        if self.agent.tracer.is_on() { self.invoke_watched(steps) } else { steps(self) }
    }

    #[cold]
    fn invoke_watched(&mut self, steps: Native) -> Outcome {
        let version = self.before_call();
        let outcome = steps(self);
        self.after_call(version);
        outcome
    }

    pub(super) fn invoke_for_promise(&mut self, required: usize, steps: Native) -> Outcome {
        let (interface, member) = (self.interface, self.member);
        let (this, args) = (self.this.clone(), self.args.to_vec());
        let outcome = guarded(self.js, move |js| {
            Call::new(Scope::new(js), interface, member, &this, &args).invoke(required, steps)
        });
        match outcome {
            // The engine's own errors stop the script, and no promise can hold one.
            Err(error) if error.as_engine().is_none() => {
                Ok(JsPromise::reject(error, self.js)?.into())
            }
            outcome => outcome,
        }
    }

    /// How an error's message begins, to say which member was called.
    pub(crate) fn preamble(&self) -> String {
        let Self { interface: Interface { name, .. }, member, .. } = self;
        match *member {
            "constructor" => format!("Failed to construct '{name}': "),
            _ => format!("Failed to execute '{member}' on '{name}': "),
        }
    }

    pub(super) fn require(&self, required: usize) -> JsResult<()> {
        let given = self.args.len();
        if given >= required {
            return Ok(());
        }
        let plural = if required == 1 { "" } else { "s" };
        Err(self.error(&format!("{required} argument{plural} required, but only {given} present")))
    }

    /// A `TypeError` that says which member was called.
    pub(crate) fn error(&self, problem: &str) -> JsError {
        type_error(format!("{}{problem}.", self.preamble()))
    }

    /// A `DOMException` that does so.
    pub(crate) fn exception(&mut self, name: &str, problem: &str) -> JsError {
        let message = format!("{}{problem}.", self.preamble());
        self.dom_exception(name, message)
    }

    pub(crate) fn wrong_argument(&self, index: usize, expected: &str) -> JsError {
        self.error(&format!("parameter {} is not of type '{expected}'", index + 1))
    }

    pub(crate) fn wrong_this(&self) -> JsError {
        type_error("Illegal invocation")
    }

    pub(crate) fn ret(&mut self, value: impl ToJs) -> Outcome {
        value.to_js(self)
    }

    /// `this`, which must hold a `T`.
    pub(crate) fn this<T: NativeObject>(&self) -> JsResult<JsObject<T>> {
        self.this.as_object().and_then(|it| it.downcast().ok()).ok_or_else(|| self.wrong_this())
    }

    /// Returns something read from, or done to, the `T` that `this` holds.
    pub(crate) fn with<T: NativeObject, R: ToJs>(
        &mut self,
        steps: impl FnOnce(&mut T) -> R,
    ) -> Outcome {
        let value = steps(self.this::<T>()?.borrow_mut().data_mut());
        self.ret(value)
    }

    /// Makes the object that a constructor returns, minding subclasses.
    pub(crate) fn construct(&mut self, data: impl NativeObject) -> JsResult<JsObject> {
        let prototype = self.prototype_for_new_target()?;
        Ok(JsObject::new(self.js.root_shape(), prototype, data).upcast())
    }

    pub(crate) fn prototype_for_new_target(&mut self) -> JsResult<JsObject> {
        let prototype = self.this.to_object(self.js)?.get(Key("prototype"), self.js)?;
        Ok(prototype.as_object().unwrap_or_else(|| self.scope.prototype(self.interface)))
    }

    pub(crate) fn arg(&self, index: usize) -> JsValue {
        self.args.get(index).cloned().unwrap_or_default()
    }

    /// Whether an optional argument was given.
    pub(crate) fn has(&self, index: usize) -> bool {
        self.args.get(index).is_some_and(|value| !value.is_undefined())
    }

    pub(crate) fn bytes(&mut self, index: usize) -> JsResult<Vec<u8>> {
        let given = self.arg(index);
        self.bytes_of(&given)
    }

    pub(crate) fn string(&mut self, index: usize) -> JsResult<String> {
        let given = self.arg(index).to_string(self.js)?;
        let text = jsloop_engine::to_string(&given);
        if has_lone_surrogate(&given) && !TAKE_SCALAR_VALUES.contains(&self.interface.name) {
            note_lone_surrogate(self);
        }
        Ok(text)
    }

    pub(crate) fn optional_string(&mut self, index: usize) -> JsResult<Option<String>> {
        self.has(index).then(|| self.string(index)).transpose()
    }

    /// `[LegacyNullToEmptyString]`.
    pub(crate) fn string_or_null(&mut self, index: usize) -> JsResult<String> {
        if self.arg(index).is_null() { Ok(String::new()) } else { self.string(index) }
    }

    /// A `DOMString?` for which null means the same as the empty string.
    pub(crate) fn nullable_string(&mut self, index: usize) -> JsResult<String> {
        if self.has(index) { self.string_or_null(index) } else { Ok(String::new()) }
    }

    pub(crate) fn boolean(&self, index: usize) -> bool {
        self.arg(index).to_boolean()
    }

    pub(crate) fn double(&mut self, index: usize) -> JsResult<f64> {
        self.arg(index).to_number(self.js)
    }

    pub(crate) fn long(&mut self, index: usize) -> JsResult<i32> {
        self.arg(index).to_i32(self.js)
    }

    pub(crate) fn unsigned_long(&mut self, index: usize) -> JsResult<u32> {
        self.arg(index).to_u32(self.js)
    }

    pub(crate) fn function(&self, index: usize) -> JsResult<JsObject> {
        self.arg(index).as_callable().ok_or_else(|| self.wrong_argument(index, "Function"))
    }

    pub(crate) fn dictionary(&self, index: usize) -> JsResult<Dictionary> {
        let value = self.arg(index);
        if value.is_object() || value.is_null_or_undefined() {
            return Ok(Dictionary(value.as_object()));
        }
        Err(self.wrong_argument(index, "object"))
    }
}

/// An options object, or none. Web IDL reads its members in alphabetical order.
#[derive(Default)]
pub(crate) struct Dictionary(Option<JsObject>);

impl Dictionary {
    pub(crate) fn get(&self, scope: &mut Scope, name: &str) -> JsResult<Option<JsValue>> {
        let Some(object) = &self.0 else { return Ok(None) };
        Ok(Some(object.get(Key(name), scope.js)?).filter(|value| !value.is_undefined()))
    }

    pub(crate) fn optional_flag(&self, scope: &mut Scope, name: &str) -> JsResult<Option<bool>> {
        Ok(self.get(scope, name)?.map(|value| value.to_boolean()))
    }

    pub(crate) fn flag(&self, scope: &mut Scope, name: &str) -> JsResult<bool> {
        Ok(self.optional_flag(scope, name)?.unwrap_or(false))
    }
}
