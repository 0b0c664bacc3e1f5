//! [Content Security Policy](https://w3c.github.io/webappsec-csp/), as far as it governs scripts and
//! workers. The user is told of every other directive.

mod policy;
mod source_list;
mod violations;

use std::io;
use std::sync::{Arc, mpsc};

use boa_engine::{JsNativeError, JsResult};
use jsloop_dom::{Dom, NodeId};
use jsloop_engine::{CallSite, Location};
use url::Url;

pub(crate) use self::policy::{Inline, Policies};
use self::policy::{Policy, Violation};
pub(super) use self::violations::SECURITY_POLICY_VIOLATION_EVENT;
use super::ScriptOptions;
use crate::Level;
use crate::host::Scope;
use crate::loader::{Guard, short_name};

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
pub(super) struct RedirectViolations(mpsc::Receiver<Violation>);

impl Scope<'_> {
    pub(crate) fn policies(&self) -> Policies {
        self.document().scripts.policies.clone()
    }

    pub(crate) fn set_policies(&self, policies: Policies) {
        self.document().scripts.policies = policies;
    }

    pub(crate) fn add_policies_from(&self, headers: &[(String, String)], own: &Url) {
        let is_policy = |name: &str| name == HEADER || name == REPORT_ONLY_HEADER;
        for (name, list) in headers.iter().filter(|(name, _)| is_policy(name)) {
            self.add_policies(list, name == HEADER, own);
        }
    }

    /// A policy stays when its element goes.
    ///
    /// <https://html.spec.whatwg.org/multipage/semantics.html#attr-meta-http-equiv-content-security-policy>
    pub(super) fn take_security_policy_from(&self, node: NodeId) {
        let dom = self.dom();
        let pragma = dom.attribute(node, "http-equiv").unwrap_or_default().to_ascii_lowercase();
        let is_in_head = || dom.head(Dom::DOCUMENT).is_some_and(|head| dom.contains(head, node));
        match (pragma.as_str(), dom.attribute(node, "content")) {
            _ if !dom.is_in_page(node) => {}
            (HEADER, Some(list)) if is_in_head() => {
                let own = self.document().url.clone();
                self.add_policies(list, true, &own);
            }
            (HEADER, Some(_)) => self.note_once(
                "a Content Security Policy outside the <head> is ignored, as it is in a browser",
            ),
            (REPORT_ONLY_HEADER, _) => self.note_once(
                "a report-only Content Security Policy in a <meta> is ignored, as it is in a browser",
            ),
            _ => {}
        }
    }

    fn add_policies(&self, list: &str, is_enforced: bool, own: &Url) {
        for policy in Policy::parse_list(list, is_enforced, own) {
            let unenforced = policy.unenforced_directives().join(", ");
            if !is_enforced {
                self.note_once(
                    "a report-only Content Security Policy gets events for scripts and workers only, \
                     and no report is sent",
                );
            } else if !unenforced.is_empty() {
                self.note_once(&format!(
                    "the Content Security Policy is enforced for scripts and workers only, and not \
                     for the rest of: {unenforced}"
                ));
            }
            let known = &mut self.document().scripts.policies.0;
            if !known.iter().any(|it| (&it.text, it.is_enforced) == (&policy.text, is_enforced)) {
                known.push(Arc::new(policy));
            }
        }
    }

    fn call_site(&self) -> Option<Location> {
        CallSite::here(self.js)?.resolve(self.js)
    }

    /// Returns why it is refused, if it is.
    fn report(
        &mut self,
        violations: Vec<Violation>,
        element: Option<NodeId>,
        start: Option<&Location>,
    ) -> Option<String> {
        let rule = broken_rule(&violations);
        for violation in violations {
            let place = self.call_site().or_else(|| start.cloned());
            self.queue_violation_event(violation, element, place);
        }
        rule
    }

    fn note_refusal(&self, what: &str, start: Option<&Location>, rule: &str) {
        let place = self.call_site().or_else(|| start.cloned());
        let place = place.map(|place| format!(" at {}:{}", short_name(&place.url), place.line));
        let notice = format!("did not run {what}{}: {}", place.unwrap_or_default(), refusal(rule));
        self.print(Level::Notice, &notice);
    }

    /// <https://w3c.github.io/webappsec-csp/#should-block-inline>
    pub(super) fn allows_inline(
        &mut self,
        kind: Inline,
        code: &str,
        element: Option<NodeId>,
        start: Option<&Location>,
    ) -> bool {
        let violations = self.policies().against_inline(kind, code);
        let what = match kind {
            Inline::Element(_) => "an inline script",
            Inline::Handler => "an event handler attribute",
            Inline::Navigation => "a javascript: URL",
        };
        let rule = self.report(violations, element, start);
        rule.inspect(|rule| self.note_refusal(what, start, rule)).is_none()
    }

    /// As in Chromium, a handler answers also to a policy that came after its attribute.
    pub(super) fn allows_compiling_handler(
        &mut self,
        code: &str,
        element: Option<NodeId>,
        start: &Location,
    ) -> bool {
        broken_rule(&self.policies().against_inline(Inline::Handler, code)).is_none()
            || self.allows_inline(Inline::Handler, code, element, Some(start))
    }

    /// <https://w3c.github.io/webappsec-csp/#can-compile-strings>
    pub(crate) fn ensure_can_compile_strings(&mut self, code: &str) -> JsResult<()> {
        let violations = self.policies().against_eval(code);
        let Some(rule) = self.report(violations, None, None) else { return Ok(()) };
        self.note_refusal("a string as code", None, &rule);
        let message = format!(
            "Evaluating a string as JavaScript violates the following Content Security Policy \
             directive because 'unsafe-eval' is not an allowed source of script: {rule}"
        );
        Err(JsNativeError::eval().with_message(message).into())
    }

    /// <https://w3c.github.io/webappsec-csp/#should-block-request>
    pub(crate) fn check_script_request(
        &mut self,
        url: &Url,
        options: &ScriptOptions,
    ) -> io::Result<()> {
        let violations = self.policies().against_request(options, url, None);
        let rule = self.report(violations, None, None);
        rule.map_or(Ok(()), |rule| Err(io::Error::other(refusal(&rule))))
    }

    pub(super) fn guard_redirects(
        &self,
        first: &Url,
        options: &ScriptOptions,
    ) -> (Guard, RedirectViolations) {
        let (policies, first, options) = (self.policies(), first.clone(), options.clone());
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
    pub(super) fn queue_report_of_redirects(&mut self, violations: &RedirectViolations) {
        self.report(violations.0.try_iter().collect(), None, None);
    }

    pub(super) fn report_redirects(&mut self, violations: &RedirectViolations) {
        for violation in violations.0.try_iter() {
            self.fire_violation_event(&violation, None, None);
        }
    }
}
