//! Validating, submitting and resetting a form.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-2>

use boa_engine::JsResult;
use jsloop_dom::NodeId;

use super::Items;
use super::controls::check_validity;
use super::dialog::close_dialog;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::html::elements::reflect::{self, boolean, keyword, string};
use crate::html::hooks::Hooks;
use crate::html::input::InputState;
use crate::html::input::focus::focus;
use crate::html::input::mouse::synthetic_click;
use crate::html::navigation::history::navigate;
use crate::outside::output::Level;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{
    Interface, LegacyObject, Member, ToJs, attribute, getter, iterate_like_an_array, method,
};

pub(crate) static SUBMIT_EVENT: Interface =
    Interface::new("SubmitEvent", &[&[field("submitter", fields::NULLABLE)]])
        .extends(&EVENT)
        .constructor(1, construct_event);

static CONTROLS_COLLECTION: Interface = Interface::new(
    "HTMLFormControlsCollection",
    &[&[
        getter("length", |c| c.legacy_length::<Items>()),
        method("item", 1, |c| c.legacy_item::<Items>()),
        method("namedItem", 1, |c| {
            let (items, name) = (c.legacy::<Items>()?, c.string(0)?);
            LegacyObject::named_item(&*items, c, &name).to_js(c)
        }),
    ]],
)
.finish(|scope, it| iterate_like_an_array(scope, it, &[]));

pub(crate) const FORM: &[Member] = &[
    string("name"),
    string("target"),
    string("autocomplete"),
    boolean("noValidate"),
    string("acceptCharset"),
    string("rel"),
    reflect::tokens("relList"),
    keyword!("enctype", "multipart/form-data text/plain", "application/x-www-form-urlencoded"),
    keyword!("encoding", "multipart/form-data text/plain", "application/x-www-form-urlencoded"),
    attribute(
        "action",
        |c| {
            let url = resolve_url(c, c.dom().attribute(c.node()?, "action").unwrap_or_default());
            c.ret(url.map(String::from).unwrap_or_default())
        },
        reflect::set_string,
    ),
    keyword!("method", "post dialog", "get"),
    getter("elements", |c| {
        c.same_object(|c| {
            c.node()
                .and_then(|it| c.create_legacy(&CONTROLS_COLLECTION, Items::of_form(it, false)))
                .map(Into::into)
        })
    }),
    getter("length", |c| c.read(|dom, node| dom.listed_elements(node).len())),
    method("checkValidity", 0, check_validity),
    method("reportValidity", 0, check_validity),
    method("reset", 0, |c| c.node().map(|form| reset_form(c, form)).and_then(|()| c.ret(()))),
    method("submit", 0, |c| c.node().map(|form| send_form(c, form, None)).and_then(|()| c.ret(()))),
    method("requestSubmit", 0, |c| {
        let (form, submitter) = (c.node()?, c.nullable_node_arg(0)?);
        if submitter
            .is_some_and(|it| !c.dom().is_submit_button(it) || c.dom().form_owner(it) != Some(form))
        {
            return Err(c.error("the element is not one of the form's submit buttons"));
        }
        submit_form(c, form, submitter);
        c.ret(())
    }),
];

/// Takes a form or a control. In place of a browser's bubble, a report is a line on the console.
///
/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#interactively-validate-the-constraints>
pub(crate) fn validate(scope: &mut Scope, node: NodeId, reports: bool) -> bool {
    let mut invalid = if scope.dom().is_one_of(node, "form") {
        scope.dom().listed_elements(node)
    } else {
        vec![node]
    };
    invalid.retain(|&it| scope.dom().will_validate(it) && scope.dom().is_valid(it) == Some(false));
    let is_valid = invalid.is_empty();
    invalid.retain(|&it| fire_with(scope, it, &EVENT, "invalid", Flags::CANCELABLE, []));
    if let Some(&first) = invalid.first().filter(|_| reports) {
        focus(scope, Some(first), true);
        let problem = scope.dom().invalidities(first).into_iter().next();
        problem
            .into_iter()
            .for_each(|it| scope.print(Level::Notice, &format!("the form says: {}", it.message)));
    }
    is_valid
}

pub(crate) fn submit_form(scope: &mut Scope, form: NodeId, submitter: Option<NodeId>) {
    if !scope.dom().is_in_page(form) || scope.state::<InputState>().busy.contains(&form) {
        return;
    }
    let skips_validation = scope.dom().has_attribute(form, "novalidate")
        || submitter.is_some_and(|it| scope.dom().has_attribute(it, "formnovalidate"));
    let fields = [("submitter", submitter.to_js(scope).unwrap_or_default())];
    scope.state::<InputState>().busy.push(form);
    let proceeds = (skips_validation || validate(scope, form, true))
        && fire_with(scope, form, &SUBMIT_EVENT, "submit", Flags::BUBBLES_AND_CANCELABLE, fields);
    scope.state::<InputState>().busy.pop();
    if proceeds {
        send_form(scope, form, submitter);
    }
}

/// With what `formdata` listeners have made of it.
///
/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set>
fn entry_list(
    scope: &mut Scope,
    form: NodeId,
    submitter: Option<NodeId>,
) -> JsResult<Vec<(String, String)>> {
    let args = [form.to_js(scope)?, submitter.to_js(scope)?];
    let pairs = Hooks::convert(scope, |hooks| hooks.submitted_pairs, &args)?;
    Ok(scope
        .strings_of(&pairs)?
        .as_chunks()
        .0
        .iter()
        .map(|pair: &[String; 2]| pair.clone().into())
        .collect())
}

fn send_form(scope: &mut Scope, form: NodeId, submitter: Option<NodeId>) {
    // It fails only within a `formdata` listener, where the standard drops the submission.
    let Ok(entries) = entry_list(scope, form, submitter) else { return };
    let setting = |name: &str| {
        let dom = scope.dom();
        submitter
            .and_then(|it| dom.attribute(it, &format!("form{name}")))
            .or(dom.attribute(form, name))
            .unwrap_or_default()
            .to_owned()
    };
    let (method, action) = (setting("method").to_ascii_lowercase(), setting("action"));
    let url = if action.is_empty() { Ok(scope.realm.url()) } else { resolve_url(scope, &action) };
    match (method.as_str(), url) {
        ("dialog", _) => {
            let dialog = scope
                .dom()
                .inclusive_ancestors(form)
                .find(|&it| scope.dom().is_one_of(it, "dialog"));
            let result = submitter.map(|it| scope.dom().value(it));
            dialog.into_iter().for_each(|it| close_dialog(scope, it, result.clone()));
        }
        ("post", Ok(url)) => scope.print(
            Level::Notice,
            &format!("did not post the form to {url}: jsloop stays on one page"),
        ),
        (_, Ok(mut url)) => {
            url.query_pairs_mut().clear().extend_pairs(entries);
            navigate(scope, url, false);
        }
        (_, Err(_)) => {}
    }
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

pub(crate) fn reset_form(scope: &mut Scope, form: NodeId) {
    if fire_with(scope, form, &EVENT, "reset", Flags::BUBBLES_AND_CANCELABLE, []) {
        scope.mutate(|dom| dom.reset_controls(form));
    }
}
