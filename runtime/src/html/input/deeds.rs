//! The actions that are done to an element itself, with no pointer.

use boa_engine::{JsResult, JsValue};
use jsloop_dom::{NodeId, Selectors};

use super::aiming::with_match;
use super::focus::focus_by_script;
use super::queue_input;
use super::selection::select_by_script;
use crate::agent::Scope;
use crate::html::editing::selecting::select;
use crate::html::forms::activation::announce_change;
use crate::html::forms::files::{file_list, select_files};
use crate::html::hooks::Hooks;
use crate::html::scripting::steps::own_script;
use crate::outside::actions::{Deed, Upload};
use crate::outside::remote::{Input, Key};
use crate::realm::webidl::ToJs;

/// Their values are picked, and not typed.
const PICKED: [&str; 7] = ["color", "date", "datetime-local", "month", "range", "time", "week"];

/// An error completes a sentence about the selector, and means that nothing has been done.
pub(super) fn do_deed(scope: &mut Scope, path: &[Selectors], deed: &Deed) -> Result<(), String> {
    // Many a page hides its file input behind a button.
    with_match(scope, path, !matches!(deed, Deed::Upload(_)), &|scope, element| {
        let label = Some(element).filter(|&it| scope.dom().is_one_of(it, "label"));
        let control = label.and_then(|it| scope.dom().labeled_control(it)).unwrap_or(element);
        match deed {
            Deed::Await => Ok(()),
            _ if scope.dom().is_disabled_control(control) => Err("is disabled".into()),
            Deed::Fill(text) => fill(scope, control, text),
            Deed::Select(wanted) => choose(scope, control, wanted),
            Deed::Upload(files) => upload(scope, control, files),
        }
    })
}

fn fill(scope: &mut Scope, element: NodeId, text: &str) -> Result<(), String> {
    let (kind, is_field) = (scope.dom().input_type(element), scope.dom().is_editable(element));
    if PICKED.contains(&kind) {
        let before = scope.dom().value(element);
        scope.mutate(|dom| dom.set_value(element, text));
        if scope.dom().value(element) != text {
            scope.mutate(|dom| dom.set_value(element, &before));
            return Err(format!("is a {kind} input, which cannot have the value '{text}'"));
        }
        focus_by_script(scope, element, false, None);
        announce_change(scope, element);
        return Ok(());
    } else if kind == "number" && !text.is_empty() && text.parse::<f64>().is_err() {
        return Err(format!("takes a number, and '{text}' is none"));
    } else if is_field {
        select_by_script(scope, element, (0, usize::MAX), false);
        focus_by_script(scope, element, false, None);
    } else if scope.dom().is_editable_content(element) {
        focus_by_script(scope, element, false, None);
        let length = scope.dom().length_of(element);
        select(scope, [(element, 0), (element, length)]);
    } else {
        return Err("is nothing that can be typed in".into());
    }
    match Key::named("Delete").filter(|_| text.is_empty()) {
        Some(key) => [Input::KeyDown(key.clone()), Input::KeyUp(key)]
            .into_iter()
            .for_each(|it| queue_input(scope, it)),
        None => queue_input(scope, Input::Text(text.into())),
    }
    Ok(())
}

/// Takes each option's value or its text.
fn choose(scope: &mut Scope, select: NodeId, wanted: &[String]) -> Result<(), String> {
    let (options, dom) = (scope.dom().options(select), scope.dom());
    if !dom.is_one_of(select, "select") {
        return Err("is no <select>".into());
    } else if wanted.len() > 1 && !dom.has_attribute(select, "multiple") {
        return Err("takes only one option".into());
    }
    let find = |name: &String| {
        let mut enabled = options.iter().copied().filter(|&it| !dom.is_disabled_control(it));
        let found = enabled.find(|&it| dom.value(it) == *name || dom.option_text(it) == *name);
        found.ok_or_else(|| format!("has no option '{name}' that can be chosen"))
    };
    let chosen = wanted.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    drop(dom);
    scope.mutate(|dom| {
        dom.choose_option(select, chosen.first().copied());
        chosen.iter().skip(1).for_each(|&option| dom.set_checked(option, true));
    });
    announce_change(scope, select);
    Ok(())
}

pub(crate) fn upload(scope: &mut Scope, input: NodeId, files: &[Upload]) -> Result<(), String> {
    if scope.dom().input_type(input) != "file" {
        return Err("is no file input".into());
    } else if files.len() > 1 && !scope.dom().has_attribute(input, "multiple") {
        return Err("takes only one file".into());
    }
    let files = files.to_vec();
    own_script(scope, move |js| {
        let scope = &mut Scope::new(js);
        let make = |Upload { name, kind, bytes, modified }: Upload| {
            let modified = modified.map(JsValue::from).unwrap_or_default();
            let parts =
                [scope.byte_array(&bytes)?, name.to_js(scope)?, kind.to_js(scope)?, modified];
            Hooks::convert(scope, |it| it.file_of_bytes, &parts)?.to_object(scope.js)
        };
        let files = files.into_iter().map(make).collect::<JsResult<_>>()?;
        let list = file_list(scope, files)?;
        select_files(scope, input, list)
    });
    announce_change(scope, input);
    Ok(())
}
