//! Fetching one script, and what is remembered of where it came from.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#fetching-scripts>

use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};
use jsloop_dom::Element;
use jsloop_engine::{Frame, Location, SourceText, running_script};
use rustc_hash::FxHashSet;
use url::Url;

use super::content_types::{ScriptKind, check_script};
use super::csp::{
    RedirectViolations, check_script_request, guard_redirects, queue_report_of_redirects,
    report_redirects,
};
use crate::agent::Scope;
use crate::agent::steering::note_missing_script;
use crate::outside::fetch::text::decode;
use crate::outside::fetch::{
    Destination, FetchOptions, Fetched, Guard, Referrer, ReferrerPolicy, Request, short_name,
};
use crate::outside::output::Level;
use crate::realm::fetching::{fetch_now, start_fetch};
use crate::realm::urls::resolve_url;

/// <https://html.spec.whatwg.org/multipage/webappapis.html#script-fetch-options>
#[derive(Clone, Default)]
pub(crate) struct ScriptOptions {
    pub(crate) nonce: String,
    pub(crate) integrity: String,
    pub(crate) is_parser_inserted: bool,
    /// Whether it is a worker's own script, or one that such a script imports statically.
    pub(crate) starts_worker: bool,
    crossorigin: Option<String>,
    /// The module that imports it.
    pub(crate) importer: Option<Url>,
    referrer_policy: Option<ReferrerPolicy>,
}

impl ScriptOptions {
    pub(crate) fn of_element(element: &Element) -> Self {
        let text = |name| element.attribute(name).unwrap_or_default();
        Self {
            nonce: if is_nonceable(element) { text("nonce").into() } else { String::new() },
            integrity: text("integrity").into(),
            is_parser_inserted: element.script.parser_inserted,
            crossorigin: element.attribute("crossorigin").map(Into::into),
            referrer_policy: ReferrerPolicy::named(text("referrerpolicy")),
            ..Self::default()
        }
    }

    pub(crate) fn for_worker() -> Self {
        Self { starts_worker: true, ..Self::default() }
    }

    fn for_fetch(&self, kind: ScriptKind) -> FetchOptions {
        let destination = match kind {
            ScriptKind::JsonModule => Destination::Json,
            ScriptKind::CssModule => Destination::Style,
            _ => Destination::Script,
        };
        let is_module = !matches!(kind, ScriptKind::Classic | ScriptKind::Imported);
        let crossorigin = self.crossorigin.as_deref().or(is_module.then_some(""));
        FetchOptions {
            integrity: self.integrity.clone(),
            referrer: self.importer.clone().map_or(Referrer::Client, Referrer::Url),
            referrer_policy: self.referrer_policy,
            ..FetchOptions::potential_cors(destination, crossorigin)
        }
    }
}

/// Injected markup that is left open would take over the nonce of the next tag.
///
/// <https://w3c.github.io/webappsec-csp/#is-element-nonceable>
fn is_nonceable(element: &Element) -> bool {
    let has_tag = |text: &str| {
        text.contains('<')
            && ["<script", "<style"].iter().any(|tag| text.to_ascii_lowercase().contains(tag))
    };
    !element.attributes.iter().any(|it| has_tag(&it.name.local) || has_tag(&it.value))
}

#[derive(Default)]
pub(crate) struct Provenance {
    /// By the URL, the line and the column at which each script starts.
    options: BTreeMap<(Rc<str>, u32, u32), ScriptOptions>,
    /// The scripts from another origin, or from outside the root.
    ///
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#muted-errors>
    muted: FxHashSet<Rc<str>>,
}

/// For the script's own calls of `import()`.
pub(crate) fn keep_options(scope: &Scope, start: &Location, options: &ScriptOptions) {
    let key = (start.url.clone(), start.line, start.column);
    scope.state::<Provenance>().options.insert(key, options.clone());
}

/// Those of the script at `url` that this place lies in, or of its last.
pub(crate) fn options_at(scope: &Scope, url: &str, place: Option<&Location>) -> ScriptOptions {
    let place = place.filter(|place| *place.url == *url);
    let (line, column) = place.map_or((u32::MAX, u32::MAX), |place| (place.line, place.column));
    let provenance = &scope.state::<Provenance>();
    let mut earlier = provenance.options.range((url.into(), 0, 0)..=(url.into(), line, column));
    earlier.next_back().map(|(_, options)| options.clone()).unwrap_or_default()
}

pub(crate) fn is_muted(scope: &Scope, url: &str) -> bool {
    scope.state::<Provenance>().muted.contains(url)
}

/// `None` if the frames do not tell. Code that `Function` made belongs to its caller.
pub(crate) fn is_from_muted_script(scope: &Scope, frames: &[Frame]) -> Option<bool> {
    let innermost = frames.iter().find(|frame| &*frame.location.url != "<Function>");
    innermost.map(|frame| is_muted(scope, &frame.location.url))
}

pub(crate) fn is_running_muted_script(scope: &Scope) -> bool {
    let has_any = !scope.state::<Provenance>().muted.is_empty();
    has_any && running_script(scope.js).is_some_and(|url| is_muted(scope, &url))
}

/// `encoding` is what the page says of a classic script.
pub(crate) fn script_of(
    scope: &Scope,
    fetched: Fetched,
    kind: ScriptKind,
    options: &ScriptOptions,
    encoding: &'static Encoding,
) -> io::Result<SourceText> {
    let response = fetched?.successful()?;
    check_script(&response, kind)?;
    if response.is_opaque && kind == ScriptKind::CssModule {
        return Err(io::Error::other("it is outside the root (--root widens that)"));
    }
    let text = match kind {
        ScriptKind::Classic if !options.starts_worker => response.text(encoding)?,
        _ => decode(&response.body, Some(UTF_8))?.0,
    };
    let source = SourceText::whole_file(response.url.as_str(), &text);
    scope.keep_file(&source);
    scope.note_source_map(&source);
    let own_policy = response.referrer_policy().filter(|_| kind == ScriptKind::Module);
    let referrer_policy = own_policy.or(options.referrer_policy);
    keep_options(scope, &source.start, &ScriptOptions { referrer_policy, ..options.clone() });
    let muted = &mut scope.state::<Provenance>().muted;
    match response.is_opaque {
        true => muted.insert(source.start.url.clone()),
        false => muted.remove(&source.start.url),
    };
    Ok(source)
}

/// Reports what the first URL breaks. The guard then refuses it, or else checks each redirect.
pub(crate) fn guard_script_request(
    scope: &mut Scope,
    url: &Url,
    options: &ScriptOptions,
) -> (Guard, RedirectViolations) {
    let (guard, violations) = guard_redirects(scope, url, options);
    let guard = match check_script_request(scope, url, options) {
        Ok(()) => guard,
        Err(refusal) => Guard::new(move |_, _| Err(io::Error::other(refusal.to_string()))),
    };
    (guard, violations)
}

/// A networking task prints one line if it failed, and calls `then`.
pub(crate) fn fetch_script(
    scope: &mut Scope,
    address: &str,
    (kind, options): (ScriptKind, ScriptOptions),
    encoding: &'static Encoding,
    then: impl FnOnce(&mut Scope, Option<SourceText>) + 'static,
) {
    let url = resolve_url(scope, address).map_err(|_| io::Error::other("not a valid URL"));
    let name = short_name(url.as_ref().map_or(address, Url::as_str));
    let mut redirects = None;
    let request = url.map(|url| {
        let mut fetch_options = options.for_fetch(kind);
        if fetch_options.destination == Destination::Script {
            let (guard, violations) = guard_script_request(scope, &url, &options);
            (fetch_options.guard, redirects) = (guard, Some(violations));
        }
        Request::new(url, fetch_options)
    });
    start_fetch(scope, request, move |scope, fetched| {
        redirects.iter().for_each(|violations| report_redirects(scope, violations));
        let source = script_of(scope, fetched, kind, &options, encoding);
        if let Err(cause) = &source {
            note_missing_script(scope);
            scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
        }
        then(scope, source.ok());
    });
}

/// Blocks the thread. `at_hand` is the response, if the caller has it already.
pub(crate) fn fetch_script_now(
    scope: &mut Scope,
    (url, at_hand): (Url, Option<Fetched>),
    (kind, options): (ScriptKind, &ScriptOptions),
    encoding: &'static Encoding,
) -> io::Result<SourceText> {
    check_script_request(scope, &url, options)?;
    let (guard, redirects) = guard_redirects(scope, &url, options);
    let request = Request::new(url, FetchOptions { guard, ..options.for_fetch(kind) });
    let fetched = at_hand.unwrap_or_else(|| fetch_now(scope, request));
    queue_report_of_redirects(scope, &redirects);
    script_of(scope, fetched, kind, options, encoding)
}
