//! What script gets of an operation on a file or a socket.

use std::io;

use boa_engine::JsValue;

use super::callbacks::Callback;
use crate::agent::Scope;
use crate::outside::files::errors::SystemError;
use crate::outside::portable::Portable;
use crate::realm::webidl::{Outcome, ToJs};

/// `{value}` or `{failure}`, as `api.d.ts` has them.
pub(crate) fn outcome(result: io::Result<impl ToJs>, scope: &mut Scope) -> Outcome {
    let member = match result {
        Ok(value) => ("value", value.to_js(scope)?),
        Err(error) => ("failure", failure(&error, scope)?),
    };
    Ok(scope.record([member]))
}

fn failure(error: &io::Error, scope: &mut Scope) -> Outcome {
    let SystemError { code, description, errno, step } = error.into();
    let members = [
        ("code", code.to_js(scope)?),
        ("description", description.to_js(scope)?),
        ("errno", errno.map_or(JsValue::undefined(), Into::into)),
        ("syscall", step.map(|(syscall, _)| syscall).to_js(scope)?),
        ("path", step.map(|(_, path)| path.display().to_string()).to_js(scope)?),
    ];
    Ok(scope.record(members))
}

/// Calls back with an operation's [`outcome`].
pub(crate) fn answer(callback: Callback, result: io::Result<Portable>, scope: &mut Scope) {
    let args = outcome(result, scope).into_iter().collect();
    callback.call(scope, args);
}
