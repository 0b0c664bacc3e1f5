//! [Content Security Policy](https://w3c.github.io/webappsec-csp/), as far as it governs scripts,
//! workers and iframes. The user is told of every other directive.

pub(crate) mod policy;
pub(crate) mod source_list;
pub(crate) mod violations;

use std::io;
use std::sync::{Arc, mpsc};

use boa_engine::{JsNativeError, JsResult};
use jsloop_dom::NodeId;
use jsloop_engine::{CallSite, Location};
use url::Url;

pub(crate) use self::policy::{Inline, Policies};
use self::policy::{Policy, Violation};
pub(crate) use self::violations::SECURITY_POLICY_VIOLATION_EVENT;
use self::violations::{fire_violation_event, queue_violation_event};
use super::script_fetching::ScriptOptions;
use crate::agent::Scope;
use crate::html::control::evaluation::is_evaluating_for_driver;
use crate::outside::control::News;
use crate::outside::fetch::{Guard, short_name};
use crate::outside::output::Level;

const HEADER: &str = "content-security-policy";
const REPORT_ONLY_HEADER: &str = "content-security-policy-report-only";

/// The first directive that forbids it, if any does more than report.
fn broken_rule(violations: &[Violation]) -> Option<String> {
    let enforced = violations.iter().find(|violation| violation.policy.is_enforced);
    enforced.map(|violation| violation.rule.clone())
}

fn refusal(rule: &str) -> String {
    format!("the Content Security Policy says \"{rule}\"")
}

/// What a request's redirects have broken, which its guard finds on another thread.
pub(crate) struct RedirectViolations(mpsc::Receiver<Violation>);

pub(crate) fn policies(scope: &Scope) -> Policies {
    scope.state::<Policies>().clone()
}

pub(crate) fn set_policies(scope: &Scope, policies: Policies) {
    *scope.state::<Policies>() = policies;
}

/// Those of a response that do more than report.
pub(crate) fn enforced_policies(headers: &[(String, String)], own: &Url) -> Vec<Policy> {
    let lists = headers.iter().filter(|(name, _)| name == HEADER);
    lists.flat_map(|(_, list)| Policy::parse_list(list, true, own)).collect()
}

/// Whether the current realm's document may have this in an iframe.
pub(crate) fn permit_iframe(
    scope: &mut Scope,
    first: &Url,
    redirect: Option<&Url>,
) -> io::Result<()> {
    let violations = policies(scope).against_iframe(first, redirect);
    report(scope, violations, None, None).map_or(Ok(()), |reason| Err(io::Error::other(reason)))
}

pub(crate) fn add_policies_from(scope: &Scope, headers: &[(String, String)], own: &Url) {
    let is_policy = |name: &str| name == HEADER || name == REPORT_ONLY_HEADER;
    for (name, list) in headers.iter().filter(|(name, _)| is_policy(name)) {
        add_policies(scope, list, name == HEADER, own);
    }
}

/// A policy stays when its element goes.
///
/// <https://html.spec.whatwg.org/multipage/semantics.html#attr-meta-http-equiv-content-security-policy>
pub(crate) fn take_security_policy_from(scope: &Scope, node: NodeId) {
    let dom = scope.dom();
    let pragma = dom.attribute(node, "http-equiv").unwrap_or_default().to_ascii_lowercase();
    let is_in_head = || dom.head(scope.document()).is_some_and(|head| dom.contains(head, node));
    match (pragma.as_str(), dom.attribute(node, "content")) {
        _ if !dom.is_in_page(node) => {}
        (HEADER, Some(list)) if is_in_head() => {
            let own = scope.realm.url();
            add_policies(scope, list, true, &own);
        }
        (HEADER, Some(_)) => scope.note_once(
            "a Content Security Policy outside the <head> is ignored, as it is in a browser",
        ),
        (REPORT_ONLY_HEADER, _) => scope.note_once(
            "a report-only Content Security Policy in a <meta> is ignored, as it is in a browser",
        ),
        _ => {}
    }
}

fn add_policies(scope: &Scope, list: &str, is_enforced: bool, own: &Url) {
    if scope.agent.options.persona().is_some_and(|persona| persona.ignores_security_policies) {
        return;
    }
    for policy in Policy::parse_list(list, is_enforced, own) {
        let unenforced = policy.unenforced_directives().join(", ");
        if !is_enforced {
            scope.note_once(
                "a report-only Content Security Policy gets events for scripts and workers only, \
                 and no report is sent",
            );
        } else if !unenforced.is_empty() {
            scope.note_once(&format!(
                "the Content Security Policy is enforced for scripts, workers and iframes only, and not \
                 for the rest of: {unenforced}"
            ));
        }
        let known = &mut scope.state::<Policies>().0;
        if !known.iter().any(|it| (&it.text, it.is_enforced) == (&policy.text, is_enforced)) {
            known.push(Arc::new(policy));
        }
    }
}

fn call_site(scope: &Scope) -> Option<Location> {
    CallSite::here(scope.js)?.resolve(scope.js)
}

/// Returns why it is refused, if it is.
fn report(
    scope: &mut Scope,
    violations: Vec<Violation>,
    element: Option<NodeId>,
    start: Option<&Location>,
) -> Option<String> {
    let rule = broken_rule(&violations);
    for violation in violations {
        scope.tell_controller(|| News::Violation { text: violation.in_words() });
        let place = call_site(scope).or_else(|| start.cloned());
        queue_violation_event(scope, violation, element, place);
    }
    rule
}

fn note_refusal(scope: &Scope, what: &str, start: Option<&Location>, rule: &str) {
    let place = call_site(scope).or_else(|| start.cloned());
    let place = place.map(|place| format!(" at {}:{}", short_name(&place.url), place.line));
    let notice = format!("did not run {what}{}: {}", place.unwrap_or_default(), refusal(rule));
    scope.print(Level::Notice, &notice);
}

/// <https://w3c.github.io/webappsec-csp/#should-block-inline>
pub(crate) fn allows_inline(
    scope: &mut Scope,
    kind: Inline,
    code: &str,
    element: Option<NodeId>,
    start: Option<&Location>,
) -> bool {
    let violations = policies(scope).against_inline(kind, code);
    let what = match kind {
        Inline::Element(_) => "an inline script",
        Inline::Handler => "an event handler attribute",
        Inline::Navigation => "a javascript: URL",
    };
    let rule = report(scope, violations, element, start);
    rule.inspect(|rule| note_refusal(scope, what, start, rule)).is_none()
}

/// As in Chromium, a handler answers also to a policy that came after its attribute.
pub(crate) fn allows_compiling_handler(
    scope: &mut Scope,
    code: &str,
    element: Option<NodeId>,
    start: &Location,
) -> bool {
    broken_rule(&policies(scope).against_inline(Inline::Handler, code)).is_none()
        || allows_inline(scope, Inline::Handler, code, element, Some(start))
}

/// <https://w3c.github.io/webappsec-csp/#can-compile-strings>
pub(crate) fn ensure_can_compile_strings(scope: &mut Scope, code: &str) -> JsResult<()> {
    if is_evaluating_for_driver(scope) {
        return Ok(());
    }
    let violations = policies(scope).against_eval(code);
    let Some(rule) = report(scope, violations, None, None) else { return Ok(()) };
    note_refusal(scope, "a string as code", None, &rule);
    let message = format!(
        "Evaluating a string as JavaScript violates the following Content Security Policy \
         directive because 'unsafe-eval' is not an allowed source of script: {rule}"
    );
    Err(JsNativeError::eval().with_message(message).into())
}

/// <https://w3c.github.io/webappsec-csp/#should-block-request>
pub(crate) fn check_script_request(
    scope: &mut Scope,
    url: &Url,
    options: &ScriptOptions,
) -> io::Result<()> {
    let violations = policies(scope).against_request(options, url, None);
    let rule = report(scope, violations, None, None);
    rule.map_or(Ok(()), |rule| Err(io::Error::other(refusal(&rule))))
}

pub(crate) fn guard_redirects(
    scope: &Scope,
    first: &Url,
    options: &ScriptOptions,
) -> (Guard, RedirectViolations) {
    let (policies, first, options) = (policies(scope), first.clone(), options.clone());
    let (sender, receiver) = mpsc::channel();
    let guard = Guard::new(move |url, is_redirected| {
        if !is_redirected {
            return Ok(());
        }
        let violations = policies.against_request(&options, &first, Some(url));
        let rule = broken_rule(&violations);
        violations.into_iter().for_each(|violation| _ = sender.send(violation));
        let refuse = |rule: String| format!("it is redirected, and {}", refusal(&rule));
        rule.map_or(Ok(()), |rule| Err(io::Error::other(refuse(rule))))
    });
    (guard, RedirectViolations(receiver))
}

/// For when script is running.
pub(crate) fn queue_report_of_redirects(scope: &mut Scope, violations: &RedirectViolations) {
    report(scope, violations.0.try_iter().collect(), None, None);
}

pub(crate) fn report_redirects(scope: &mut Scope, violations: &RedirectViolations) {
    for violation in violations.0.try_iter() {
        fire_violation_event(scope, &violation, None, None);
    }
}
