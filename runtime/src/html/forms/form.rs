//! <https://html.spec.whatwg.org/multipage/forms.html#the-form-element>

use boa_engine::JsResult;
use jsloop_dom::NodeId;

use super::collections::{controls, controls_collection};
use super::constraints::check_validity;
use super::submission::{reset_form, send_form, submit_form};
use crate::agent::Scope;
use crate::html::elements::reflect::{self, boolean, keyword, string};
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter, method, type_error};

/// Apart from the default.
pub(super) const ENCODING_TYPES: &str = "multipart/form-data text/plain";

pub(crate) const FORM: &[Member] = &[
    string("name"),
    string("target"),
    keyword!("autocomplete", "off", "on"),
    boolean("noValidate"),
    string("acceptCharset"),
    string("rel"),
    reflect::tokens("relList"),
    keyword!("enctype", ENCODING_TYPES, "application/x-www-form-urlencoded"),
    keyword!("encoding", ENCODING_TYPES, "application/x-www-form-urlencoded"),
    action("action"),
    keyword!("method", "post dialog", "get"),
    getter("elements", |c| c.same_object(controls_collection)),
    getter("length", |c| c.read(|dom, form| controls(dom, form).len())),
    method("checkValidity", 0, check_validity),
    method("reportValidity", 0, check_validity),
    method("reset", 0, |c| c.node().map(|form| reset_form(c, form)).and_then(|()| c.ret(()))),
    method("submit", 0, |c| c.node().map(|form| send_form(c, form, None)).and_then(|()| c.ret(()))),
    method("requestSubmit", 0, |c| {
        let (form, submitter, preamble) = (c.node()?, c.nullable_node_arg(0)?, c.preamble());
        check_submitter(c, form, submitter, &preamble)?;
        submit_form(c, form, submitter);
        c.ret(())
    }),
];

/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#dom-fs-action>
pub(super) const fn action(name: &'static str) -> Member {
    attribute(name, get_action, reflect::set_string)
}

fn get_action(c: &mut Call) -> Outcome {
    let name = c.member.to_ascii_lowercase();
    let address = c.dom().attribute(c.node()?, &name).unwrap_or_default().to_owned();
    let url = if address.is_empty() { Ok(c.realm.url()) } else { resolve_url(c, &address) };
    c.ret(url.map_or(address, String::from))
}

/// The preamble begins the error's message.
pub(super) fn check_submitter(
    scope: &mut Scope,
    form: NodeId,
    submitter: Option<NodeId>,
    preamble: &str,
) -> JsResult<()> {
    let Some(submitter) = submitter else { return Ok(()) };
    if !scope.dom().is_submit_button(submitter) {
        return Err(type_error(format!("{preamble}The specified element is not a submit button.")));
    }
    if scope.dom().form_owner(submitter) != Some(form) {
        let message = format!("{preamble}The specified element is not owned by this form element.");
        return Err(scope.dom_exception("NotFoundError", message));
    }
    Ok(())
}
