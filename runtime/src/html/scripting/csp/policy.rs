//! A list of policies, and what they have against a script.

use std::sync::Arc;

use url::Url;

use super::source_list::SourceList;
use crate::html::scripting::script_fetching::ScriptOptions;
use crate::outside::fetch::names::without_login;
use crate::outside::fetch::sites::is_http;

/// Each is a directive and those that stand in for it, in order.
///
/// <https://w3c.github.io/webappsec-csp/#directive-fallback-list>
type Directives = &'static [&'static str];
const ELEMENT: Directives = &["script-src-elem", "script-src", "default-src"];
const ATTRIBUTE: Directives = &["script-src-attr", "script-src", "default-src"];
const EVAL: Directives = &["script-src", "default-src"];
const WORKER: Directives = &["worker-src", "child-src", "script-src", "default-src"];
const IFRAME: Directives = &["frame-src", "child-src", "default-src"];

/// `default-src` is not among them, since it governs other loads too.
const ENFORCED: [&str; 8] = [
    "child-src",
    "frame-ancestors",
    "frame-src",
    "sandbox",
    "script-src",
    "script-src-attr",
    "script-src-elem",
    "worker-src",
];

const SAMPLE_LENGTH: usize = 40;

pub(crate) struct Policy {
    pub(crate) text: String,
    /// Names are in lower case.
    directives: Vec<(String, String)>,
    pub(crate) is_enforced: bool,
    /// What `'self'` stands for.
    own: Url,
}

impl Policy {
    /// Takes a header's value, which may hold several.
    ///
    /// <https://w3c.github.io/webappsec-csp/#parse-serialized-policy>
    pub(crate) fn parse_list(list: &str, is_enforced: bool, own: &Url) -> Vec<Self> {
        let directive = |text: &str| {
            let text = text.trim_ascii();
            let (name, value) =
                text.split_once(|it: char| it.is_ascii_whitespace()).unwrap_or((text, ""));
            (!name.is_empty() && text.is_ascii()).then(|| (name.to_ascii_lowercase(), value.into()))
        };
        let policy = |text: &str| Self {
            text: text.trim_ascii().into(),
            directives: text.split(';').filter_map(directive).collect(),
            is_enforced,
            own: own.clone(),
        };
        list.split(',').map(policy).filter(|policy| !policy.directives.is_empty()).collect()
    }

    pub(crate) fn unenforced_directives(&self) -> Vec<&str> {
        let names = self.directives.iter().map(|(name, _)| name.as_str());
        names.filter(|name| !ENFORCED.contains(name)).collect()
    }

    /// Of two with one name, the first counts.
    fn directive(&self, name: &str) -> Option<&(String, String)> {
        self.directives.iter().find(|it| it.0 == name)
    }

    pub(crate) fn value_of(&self, directive: &str) -> Option<&str> {
        self.directive(directive).map(|it| it.1.as_str())
    }

    fn governing(&self, directives: Directives) -> Option<&(String, String)> {
        directives.iter().find_map(|name| self.directive(name))
    }
}

/// <https://w3c.github.io/webappsec-csp/#framework-violation>
pub(crate) struct Violation {
    pub(crate) policy: Arc<Policy>,
    pub(crate) effective_directive: &'static str,
    /// The directive that was broken, with its value.
    pub(crate) rule: String,
    /// "inline", "eval", or a URL.
    pub(crate) resource: String,
    pub(crate) sample: String,
}

impl Violation {
    /// For the console. Playwright looks for the policy's name.
    pub(crate) fn in_words(&self) -> String {
        let Self { resource, rule, policy, .. } = self;
        let outcome = if policy.is_enforced { "has been blocked" } else { "is only reported" };
        format!(
            "'{resource}' violates the Content Security Policy directive \"{rule}\", and {outcome}."
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Inline<'a> {
    Element(&'a ScriptOptions),
    Handler,
    /// A `javascript:` URL.
    Navigation,
}

#[derive(Clone, Default)]
pub(crate) struct Policies(pub(crate) Vec<Arc<Policy>>);

impl Policies {
    fn violations(
        &self,
        directives: Directives,
        (resource, code): (&str, &str),
        allows: impl Fn(SourceList, &Url) -> bool,
    ) -> Vec<Violation> {
        let violation = |policy: &Arc<Policy>| {
            let (name, value) = policy.governing(directives)?;
            let list = SourceList(value);
            let sampled = if list.has("report-sample") { SAMPLE_LENGTH } else { 0 };
            (!allows(list, &policy.own)).then(|| Violation {
                policy: policy.clone(),
                effective_directive: directives[0],
                rule: format!("{name} {value}").trim_end().into(),
                resource: resource.into(),
                sample: code.trim_ascii().chars().take(sampled).collect(),
            })
        };
        self.0.iter().filter_map(violation).collect()
    }

    /// <https://w3c.github.io/webappsec-csp/#match-element-to-source-list>
    pub(crate) fn against_inline(&self, kind: Inline, code: &str) -> Vec<Violation> {
        let directives = if matches!(kind, Inline::Handler) { ATTRIBUTE } else { ELEMENT };
        self.violations(directives, ("inline", code), |list, _| match kind {
            _ if list.allows_all_inline() => true,
            Inline::Element(options) => {
                list.has_nonce(&options.nonce)
                    || (list.has("strict-dynamic") && !options.is_parser_inserted)
                    || list.has_hash_of(code)
            }
            _ => list.has("unsafe-hashes") && list.has_hash_of(code),
        })
    }

    /// <https://w3c.github.io/webappsec-csp/#can-compile-strings>
    pub(crate) fn against_eval(&self, code: &str) -> Vec<Violation> {
        self.violations(EVAL, ("eval", code), |list, _| list.has("unsafe-eval"))
    }

    /// <https://w3c.github.io/webappsec-csp/#frame-src-pre-request>
    pub(crate) fn against_iframe(&self, first: &Url, redirect: Option<&Url>) -> Vec<Violation> {
        self.violations(IFRAME, (&for_report(first), ""), |list, own| {
            list.has_url(redirect.unwrap_or(first), own, redirect.is_some())
        })
    }

    /// `first` is the URL that was asked for, which a redirect may have led on from.
    ///
    /// <https://w3c.github.io/webappsec-csp/#script-pre-request>
    pub(crate) fn against_request(
        &self,
        options: &ScriptOptions,
        first: &Url,
        redirect: Option<&Url>,
    ) -> Vec<Violation> {
        let directives = if options.starts_worker { WORKER } else { ELEMENT };
        self.violations(directives, (&for_report(first), ""), |list, own| {
            if list.has_nonce(&options.nonce) || list.has_integrity(&options.integrity) {
                true
            } else if list.has("strict-dynamic") {
                !options.is_parser_inserted
            } else {
                list.has_url(redirect.unwrap_or(first), own, redirect.is_some())
            }
        })
    }
}

/// <https://w3c.github.io/webappsec-csp/#strip-url-for-use-in-reports>
pub(super) fn for_report(url: &Url) -> String {
    if !is_http(url) {
        return url.scheme().into();
    }
    let mut url = without_login(url);
    url.set_fragment(None);
    url.into()
}
