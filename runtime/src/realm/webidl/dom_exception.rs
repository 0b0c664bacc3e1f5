//! <https://webidl.spec.whatwg.org/#idl-DOMException>

use boa_engine::property::Attribute;
use boa_engine::{JsError, JsNativeError, JsObject, JsResult, JsString};
use jsloop_dom::DomError;
use jsloop_engine::Key;

use super::call::{Call, Outcome};
use super::interface::{Interface, getter};
use super::objects::define;
use crate::agent::Scope;

/// The legacy codes count from 1; each has an error name, if still in use, and a constant.
const CODES: [(&str, &str); 25] = [
    ("IndexSizeError", "INDEX_SIZE_ERR"),
    ("", "DOMSTRING_SIZE_ERR"),
    ("HierarchyRequestError", "HIERARCHY_REQUEST_ERR"),
    ("WrongDocumentError", "WRONG_DOCUMENT_ERR"),
    ("InvalidCharacterError", "INVALID_CHARACTER_ERR"),
    ("", "NO_DATA_ALLOWED_ERR"),
    ("NoModificationAllowedError", "NO_MODIFICATION_ALLOWED_ERR"),
    ("NotFoundError", "NOT_FOUND_ERR"),
    ("NotSupportedError", "NOT_SUPPORTED_ERR"),
    ("InUseAttributeError", "INUSE_ATTRIBUTE_ERR"),
    ("InvalidStateError", "INVALID_STATE_ERR"),
    ("SyntaxError", "SYNTAX_ERR"),
    ("InvalidModificationError", "INVALID_MODIFICATION_ERR"),
    ("NamespaceError", "NAMESPACE_ERR"),
    ("InvalidAccessError", "INVALID_ACCESS_ERR"),
    ("", "VALIDATION_ERR"),
    ("TypeMismatchError", "TYPE_MISMATCH_ERR"),
    ("SecurityError", "SECURITY_ERR"),
    ("NetworkError", "NETWORK_ERR"),
    ("AbortError", "ABORT_ERR"),
    ("URLMismatchError", "URL_MISMATCH_ERR"),
    ("QuotaExceededError", "QUOTA_EXCEEDED_ERR"),
    ("TimeoutError", "TIMEOUT_ERR"),
    ("InvalidNodeTypeError", "INVALID_NODE_TYPE_ERR"),
    ("DataCloneError", "DATA_CLONE_ERR"),
];

pub(crate) static DOM_EXCEPTION: Interface =
    Interface::new("DOMException", &[&[getter("code", code)]])
        .constructor(0, |c| {
            let message = c.optional_string(0)?.unwrap_or_default();
            let name = c.optional_string(1)?.unwrap_or_else(|| "Error".into());
            let prototype = c.prototype_for_new_target()?;
            Ok(create(c, prototype, &name, message).into())
        })
        .finish(|scope, prototype| {
            prototype.set_prototype(Some(scope.js.intrinsics().constructors().error().prototype()));
            for holder in [prototype, &scope.interface_object(&DOM_EXCEPTION)] {
                for (index, (_, constant)) in CODES.iter().enumerate() {
                    define(holder, Key(constant), index + 1, Attribute::ENUMERABLE);
                }
            }
            Ok(())
        });

fn code(c: &mut Call) -> Outcome {
    let name = c.this.to_object(c.js)?.get(Key("name"), c.js)?;
    let name = c.string_of(&name)?;
    c.ret(CODES.iter().position(|code| !name.is_empty() && code.0 == name).map_or(0, |it| it + 1))
}

/// It is one of the engine's own errors, so that throwing it gives it a stack.
fn create(scope: &mut Scope, prototype: JsObject, name: &str, message: String) -> JsObject {
    let error = JsNativeError::error().with_message(message).into_opaque(scope.js);
    error.set_prototype(Some(prototype));
    define(&error, Key("name"), JsString::from(name), Attribute::CONFIGURABLE);
    error
}

impl Scope<'_> {
    pub(crate) fn dom_exception(&mut self, name: &str, message: impl Into<String>) -> JsError {
        let prototype = self.prototype(&DOM_EXCEPTION);
        JsError::from_opaque(create(self, prototype, name, message.into()).into())
    }

    pub(crate) fn or_throw<T>(&mut self, result: Result<T, DomError>) -> JsResult<T> {
        result.map_err(|DomError { name, message }| self.dom_exception(name, message))
    }
}
