//! <https://html.spec.whatwg.org/multipage/embedded-content.html#dom-img-decode>

use std::mem::take;

use boa_engine::JsValue;
use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::JsPromise;
use jsloop_dom::NodeId;

use super::{Images, Progress};
use crate::agent::Scope;
use crate::agent::io::after_round_trip;
use crate::html::navigation::tab::Tab;
use crate::html::rendering::next_frame::request_frame;
use crate::realm::webidl::{Call, Outcome};

pub(super) fn decode(c: &mut Call) -> Outcome {
    let (node, wrapper) = (c.node()?, c.this_object());
    let (promise, functions) = JsPromise::new_pending(c.js);
    c.queue_microtask("`decode` of an image", move |scope| {
        Images::state_of(scope, node).decodes.push(functions);
        settle_decodes(scope, node);
        drop(wrapper);
    });
    Ok(promise.into())
}

/// Does nothing while the image loads.
pub(super) fn settle_decodes(scope: &mut Scope, node: NodeId) {
    let mut state = Images::state_of(scope, node);
    if state.progress == Progress::Loading || state.decodes.is_empty() {
        return;
    } else if state.image.is_none() {
        drop(state);
        return reject_decodes(scope, node);
    }
    let decodes = take(&mut state.decodes);
    drop(state);
    // Deviation: Chromium's compositor does the decoding, and gets its work with the next frame.
    Images::of(scope).awaiting_frame.extend(decodes);
    match Tab::of(scope).is_hidden.get() {
        true => start_decodes(scope),
        false => request_frame(scope),
    }
}

pub(super) fn reject_decodes(scope: &mut Scope, node: NodeId) {
    let decodes = take(&mut Images::state_of(scope, node).decodes);
    for ResolvingFunctions { reject, .. } in &decodes {
        let error = scope.dom_exception("EncodingError", "The source image cannot be decoded.");
        let error = error.into_opaque(scope.js).unwrap_or_default();
        _ = reject.call(&JsValue::undefined(), &[error], scope.js);
    }
}

/// A step of each frame.
pub(crate) fn start_decodes(scope: &Scope) {
    let decodes = take(&mut Images::of(scope).awaiting_frame);
    for functions in decodes {
        after_round_trip(scope, "decoding of an image".into(), move |scope| {
            scope.run_script(move |js| functions.resolve.call(&JsValue::undefined(), &[], js));
        });
    }
}
