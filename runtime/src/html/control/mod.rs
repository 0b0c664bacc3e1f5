//! What a document does for a [driver](crate::outside::control::Controller).

pub(crate) mod evaluation;
pub(crate) mod nodes;
pub(crate) mod values;
pub(crate) mod worlds;

use boa_engine::JsValue;
use jsloop_dom::NodeId;
use jsloop_engine::{CallSite, Exception, Frame};
use serde_json::json;

use self::nodes::number_for;
use self::values::{Detail, describe, details_of, stack_of};
use self::worlds::{main_world, open_worlds};
use super::navigation::commit::NewDocument;
use super::navigation::navigable::Navigable;
use super::scripting::inspect::display;
use crate::agent::Scope;
use crate::outside::control::{Commit, News};
use crate::outside::links::Uncaught;

/// Called when the current realm has a new document, of which nothing has been parsed.
pub(super) fn announce_document(scope: &mut Scope, document: &NewDocument) {
    if !scope.is_controlled() || (document.is_initial_blank && awaits_another_document(scope)) {
        return;
    }
    scope.tell_controller(|| {
        News::Committed(Commit {
            url: scope.realm.url().into(),
            origin: document.access.origin.to_string(),
            name: name_for_driver(scope),
            is_initial_blank: document.is_initial_blank,
            failure: document.failure.clone(),
        })
    });
    open_worlds(scope);
    if document.is_initial_blank {
        scope.tell_controller(|| News::ContentLoaded);
        scope.tell_controller(|| News::Loaded { title: String::new() });
    }
}

/// As in Chromium, the iframe's id stands in for a name.
fn name_for_driver(scope: &Scope) -> String {
    let (navigable, dom) = (Navigable::of(scope), scope.dom());
    let name = navigable.name.borrow();
    let id = navigable.container.filter(|_| name.is_empty()).and_then(|it| dom.attribute(it, "id"));
    id.unwrap_or(&name).into()
}

/// As in Chromium, a driver then hears nothing of an iframe's first document.
fn awaits_another_document(scope: &Scope) -> bool {
    let (Some(iframe), dom) = (Navigable::of(scope).container, scope.dom()) else { return false };
    let address = dom.attribute(iframe, "src").unwrap_or_default().trim();
    let stays =
        address.is_empty() || ["about:", "javascript:"].iter().any(|it| address.starts_with(it));
    !stays || dom.has_attribute(iframe, "srcdoc")
}

/// `kind` is the protocol's name for the console's method.
pub(crate) fn tell_of_logging(scope: &mut Scope, kind: &'static str, arguments: &[JsValue]) {
    if !scope.is_controlled() {
        return;
    }
    let world = main_world(scope);
    let described = |value| match &world {
        Some(world) => describe(scope, world, value, Detail::Preview).unwrap_or_default(),
        // A worker's objects cannot be handed out.
        None => json!({ "type": "string", "value": display(scope, value) }),
    };
    let arguments = arguments.iter().map(described).collect();
    let place = CallSite::here(scope.js).and_then(|site| site.resolve(scope.js));
    let frame = place.map(|location| Frame { function: String::new(), location });
    let (world, stack) = (world.map(|world| world.id), stack_of(frame.as_slice()));
    scope.tell_controller(|| News::Logged { world, kind, arguments, stack });
}

/// An error that comes from a worker has null for its value, whatever its message says was thrown.
pub(super) fn tell_of_uncaught(scope: &mut Scope, uncaught: &Uncaught, value: JsValue) {
    let Some(world) = main_world(scope) else { return };
    let details = match value.is_null() && !uncaught.message.ends_with(" null") {
        true => json!({
            "exceptionId": 0,
            "text": uncaught.message,
            "url": uncaught.filename,
            "lineNumber": uncaught.line.saturating_sub(1),
            "columnNumber": uncaught.column.saturating_sub(1),
        }),
        false => {
            let exception = Exception::of_value(scope.js, value);
            details_of(scope, &world, &exception)
        }
    };
    scope.tell_controller(|| News::Thrown { details });
}

/// For a click on a file input.
pub(super) fn ask_for_files(scope: &mut Scope, input: NodeId) {
    let (node, is_multiple) =
        (number_for(scope, input), scope.dom().has_attribute(input, "multiple"));
    scope.tell_controller(|| News::FilesAskedFor { node, is_multiple });
}
