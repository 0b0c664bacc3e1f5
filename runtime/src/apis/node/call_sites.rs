//! The frames of a stack, for `call_sites.js` to make V8's objects of.

use boa_engine::{Context, JsValue};
use jsloop_engine::{Frame, Location};

use crate::agent::Scope;
use crate::outside::portable::Portable;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Outcome, ToJs};

pub(super) fn make_call_sites(frames: &[Frame], js: &mut Context) -> Outcome {
    let scope = &mut Scope::new(js);
    let describe = |Frame { function, location: Location { url, line, column } }: &Frame| {
        let [line, column] = [line, column].map(|it| Portable::Number((*it).into()));
        Portable::List(vec![function.as_str().into(), (**url).into(), line, column])
    };
    let frames: JsValue = Portable::List(frames.iter().map(describe).collect()).to_js(scope)?;
    call_export(scope, "callSitesOf", &[frames])
}
