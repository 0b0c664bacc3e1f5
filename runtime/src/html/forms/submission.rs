//! Submitting and resetting a form.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-2>

use std::borrow::Cow;
use std::time::Duration;

use boa_engine::{JsResult, JsValue};
use encoding_rs::Encoding;
use jsloop_dom::{Dom, NodeId};
use jsloop_engine::Key;
use jsloop_event_loop::{ActivityId, TaskSource};
use rustc_hash::FxHashMap;
use url::form_urlencoded::Serializer;

use super::constraints::validate;
use super::dialog::close_dialog;
use super::entry_list::selected_coordinate;
use super::guards::{Phase, in_phase, is_in_phase};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::dom::event::{EVENT, event_interface, field};
use crate::html::documents::document::Document;
use crate::html::hooks::Hooks;
use crate::html::input::mouse::synthetic_click;
use crate::html::navigation::load::Resource;
use crate::html::navigation::navigate::{HistoryBehavior, Navigation, is_early};
use crate::html::navigation::sandbox::{Permission, is_permitted};
use crate::html::navigation::targets::navigate_target;
use crate::html::rendering::animation_events::style_for_animations;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Interface, Outcome, ToJs, implements, type_error};

pub(super) static SUBMIT_EVENT: Interface =
    event_interface("SubmitEvent", &EVENT, &[&[field("submitter", html_element_or_null)]]);

fn html_element_or_null(_: &mut Scope, given: Option<JsValue>) -> Outcome {
    let value = given.unwrap_or(JsValue::null());
    if value.is_null() || implements(&value, "HTMLElement") {
        return Ok(value);
    }
    Err(type_error("The submitter is not of type 'HTMLElement'."))
}

/// For each form, the task that is to load what it has asked for. A later submission takes its place.
///
/// Deviation: in Chromium, `submit()` replaces only one that has the same target.
///
/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#planned-navigation>
#[derive(Default)]
struct PlannedNavigations(FxHashMap<(NodeId, Option<String>), ActivityId>);

/// With validation and the `submit` event.
///
/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#concept-form-submit>
pub(crate) fn submit_form(scope: &mut Scope, form: NodeId, submitter: Option<NodeId>) {
    // Deviation: as in Chromium, the events fire even while `new FormData` lists the entries.
    if !may_be_sent(scope, form) || is_in_phase(scope, form, Phase::Sending) {
        return;
    }
    let skips_validation = setting(&scope.dom(), form, submitter, "novalidate").is_some();
    let fields = [("submitter", submitter.to_js(scope).unwrap_or_default())];
    let proceeds = in_phase(scope, form, Phase::FiringSubmissionEvents, |scope| {
        let controls = scope.dom().listed_elements(form);
        controls.into_iter().for_each(|control| scope.dom_mut().set_user_validity(control, true));
        if !skips_validation && !validate(scope, form, true) {
            return false;
        }
        style_for_animations(scope);
        fire_with(scope, form, &SUBMIT_EVENT, "submit", Flags::BUBBLES_AND_CANCELABLE, fields)
    });
    if proceeds == Some(true) {
        cancel_planned_navigations(scope, form);
        send_form(scope, form, submitter);
    }
}

fn cancel_planned_navigations(scope: &Scope, form: NodeId) {
    let planned = &mut scope.state::<PlannedNavigations>().0;
    planned.extract_if(|key, _| key.0 == form).for_each(|it| scope.events().cancel_task(it.1));
}

fn may_be_sent(scope: &Scope, form: NodeId) -> bool {
    scope.dom().is_in_page(form) && is_permitted(scope, Permission::Forms, "submit a form")
}

/// A form's attribute, unless the submitter has one in its place.
fn setting(dom: &Dom, form: NodeId, submitter: Option<NodeId>, name: &str) -> Option<String> {
    let own = submitter.and_then(|button| dom.attribute(button, &format!("form{name}")));
    own.or(dom.attribute(form, name)).map(Into::into)
}

/// The rest of a submission, which is all that `submit()` does.
pub(super) fn send_form(scope: &mut Scope, form: NodeId, submitter: Option<NodeId>) {
    if may_be_sent(scope, form) && !is_in_phase(scope, form, Phase::ConstructingEntryList) {
        in_phase(scope, form, Phase::Sending, |scope| send(scope, form, submitter));
    }
}

fn send(scope: &mut Scope, form: NodeId, submitter: Option<NodeId>) {
    // Deviation: as in Chromium, these are read before the `formdata` event, which a dialog's form lacks.
    let [method, action, target, enctype] = ["method", "action", "target", "enctype"]
        .map(|name| setting(&scope.dom(), form, submitter, name));
    let method = method.unwrap_or_default().to_ascii_lowercase();
    if method == "dialog" {
        return submit_to_dialog(scope, form, submitter);
    }
    let encoding = pick_encoding(scope, form);
    let enctype = (method == "post").then(|| enctype.unwrap_or_default().to_ascii_lowercase());
    let Ok((content_type, body)) = encode(scope, form, submitter, enctype.as_deref(), encoding)
    else {
        return;
    };
    let url = match action.filter(|address| !address.trim_ascii().is_empty()) {
        Some(address) => resolve_url(scope, &address),
        None => Ok(scope.realm.url()),
    };
    let Some(url) = url.ok().filter(|_| scope.dom().is_in_page(form)) else { return };
    let is_own = target
        .as_deref()
        .is_none_or(|target| target.is_empty() || target.eq_ignore_ascii_case("_self"));
    // The document's state is as it is now, and not as the task finds it.
    let history =
        if is_early(scope) && is_own { HistoryBehavior::Replace } else { HistoryBehavior::Auto };
    let mut navigation = Navigation::to(url, history);
    match navigation.url.scheme() {
        "javascript" => {}
        "file" | "http" | "https" if method == "post" => {
            navigation.resource = Resource::Post { content_type, body }
        }
        _ if method == "post" => {}
        _ => navigation.url.set_query(Some(&String::from_utf8_lossy(&body))),
    }
    plan_to_navigate(scope, form, target, navigation);
}

/// Returns a content type and a body. With no `enctype`, that is a URL's query.
///
/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#submit-body>
fn encode(
    scope: &mut Scope,
    form: NodeId,
    submitter: Option<NodeId>,
    enctype: Option<&str>,
    encoding: &'static Encoding,
) -> JsResult<(String, Vec<u8>)> {
    // A `submit` listener may have taken the button out of the form.
    let submitter = submitter.filter(|&button| {
        scope.dom().is_submit_button(button) && scope.dom().form_owner(button) == Some(form)
    });
    let args = [form.to_js(scope)?, submitter.to_js(scope)?, encoding.name().to_js(scope)?];
    if enctype == Some("multipart/form-data") {
        if encoding != encoding_rs::UTF_8 {
            scope.note_lack("a multipart form in another encoding than UTF-8");
        }
        let body =
            Hooks::convert(scope, |hooks| hooks.submitted_parts, &args)?.to_object(scope.js)?;
        let (kind, bytes) = (body.get(Key("type"), scope.js)?, body.get(Key("bytes"), scope.js)?);
        return Ok((scope.string_of(&kind)?, scope.bytes_of(&bytes)?));
    }
    let parts = Hooks::convert(scope, |hooks| hooks.submitted_pairs, &args)?;
    let parts = scope.strings_of(&parts)?;
    let pairs = parts.as_chunks().0.iter().map(|[name, value]: &[String; 2]| (name, value));
    if enctype == Some("text/plain") {
        let text: String = pairs.map(|(name, value)| format!("{name}={value}\r\n")).collect();
        return Ok(("text/plain".into(), encoding.encode(&text).0.into()));
    }
    let encode: &dyn Fn(&str) -> Cow<[u8]> = &|text| encoding.encode(text).0;
    let query =
        Serializer::new(String::new()).encoding_override(Some(encode)).extend_pairs(pairs).finish();
    Ok(("application/x-www-form-urlencoded".into(), query.into()))
}

/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#picking-an-encoding-for-the-form>
fn pick_encoding(scope: &Scope, form: NodeId) -> &'static Encoding {
    let dom = scope.dom();
    let mut labels = dom.attribute(form, "accept-charset").unwrap_or_default().split([' ', ',']);
    let accepted = labels.find_map(|label| Encoding::for_label(label.as_bytes()));
    accepted.unwrap_or(Document::of(scope).encoding).output_encoding()
}

fn submit_to_dialog(scope: &mut Scope, form: NodeId, submitter: Option<NodeId>) {
    let dialog =
        scope.dom().inclusive_ancestors(form).find(|&it| scope.dom().is_one_of(it, "dialog"));
    let result = match submitter {
        Some(button) if scope.dom().input_type(button) == "image" => {
            let [x, y] = selected_coordinate(scope, button);
            Some(format!("{x},{y}"))
        }
        Some(button) => scope.dom().attribute(button, "value").map(Into::into),
        None => Some(String::new()),
    };
    if let Some(dialog) = dialog {
        close_dialog(scope, dialog, result, None);
    }
}

/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#plan-to-navigate>
fn plan_to_navigate(
    scope: &mut Scope,
    form: NodeId,
    target: Option<String>,
    navigation: Navigation,
) {
    let (source, wrapper) = (TaskSource::DomManipulation, scope.wrap(form));
    let key = (form, target.clone());
    let task = scope.queue_task_after(Duration::ZERO, "form submission", source, move |scope| {
        scope.state::<PlannedNavigations>().0.remove(&(form, target.clone()));
        navigate_target(scope, form, target, navigation);
        drop(wrapper);
    });
    let earlier = scope.state::<PlannedNavigations>().0.insert(key, task);
    earlier.into_iter().for_each(|task| scope.events().cancel_task(task));
}

/// <https://html.spec.whatwg.org/multipage/forms.html#implicit-submission>
pub(crate) fn submit_implicitly(scope: &mut Scope, field: NodeId) {
    let Some(form) = scope.dom().form_owner(field) else { return };
    let controls = scope.dom().listed_elements(form);
    let fields = controls
        .iter()
        .filter(|&&it| scope.dom().is_one_of(it, "input") && scope.dom().is_text_field(it))
        .count();
    match controls.into_iter().find(|&it| scope.dom().is_submit_button(it)) {
        Some(button) => synthetic_click(scope, button, true),
        None if fields <= 1 => submit_form(scope, form, None),
        None => {}
    }
}

/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#concept-form-reset>
pub(crate) fn reset_form(scope: &mut Scope, form: NodeId) {
    in_phase(scope, form, Phase::Resetting, |scope| {
        if fire_with(scope, form, &EVENT, "reset", Flags::BUBBLES_AND_CANCELABLE, []) {
            scope.mutate(|dom| {
                dom.listed_elements(form).into_iter().for_each(|it| dom.reset_control(it))
            });
        }
    });
}
