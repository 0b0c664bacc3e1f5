//! <https://html.spec.whatwg.org/multipage/webappapis.html#import-maps>

use std::collections::BTreeMap;

use boa_engine::{JsNativeError, JsResult};
use jsloop_engine::Dialect;
use jsloop_engine::Exception;
use serde_json::Value;
use url::Url;

use super::modules::Modules;
use super::script_fetching::is_muted;
use crate::agent::Scope;
use crate::outside::files::resolution::complete_import;
use crate::realm::urls::{base_url, resolve_against};
use crate::realm::webidl::type_error;

/// `None` blocks a specifier.
type SpecifierMap = BTreeMap<String, Option<Url>>;

#[derive(Default)]
pub(crate) struct ImportMap {
    /// The scope "" holds `imports`.
    scopes: BTreeMap<String, SpecifierMap>,
    /// By URL.
    integrity: BTreeMap<String, String>,
}

impl ImportMap {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#resolving-a-module-integrity-metadata>
    pub(crate) fn integrity_of(&self, url: &str) -> String {
        self.integrity.get(url).cloned().unwrap_or_default()
    }
}

/// The entries that apply to `text`, the most specific first.
fn matching<'a, T>(
    map: &'a BTreeMap<String, T>,
    text: &'a str,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    map.iter().rev().filter(move |(key, _)| {
        *key == text || ((key.is_empty() || key.ends_with('/')) && text.starts_with(*key))
    })
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#resolving-a-url-like-module-specifier>
fn url_like(scope: &Scope, base: &Url, specifier: &str) -> Option<Url> {
    match ["/", "./", "../"].iter().any(|start| specifier.starts_with(start)) {
        true => resolve_against(scope, base, specifier).ok(),
        false => Url::parse(specifier).ok(),
    }
}

/// What an earlier map said stands.
pub(crate) fn register_import_map(scope: &mut Scope, text: &str) {
    let json: Value = match serde_json::from_str(text) {
        Ok(json) => json,
        Err(error) => {
            let error = JsNativeError::syntax()
                .with_message(format!("The import map is not valid JSON: {error}"));
            let exception = Exception::new(scope.js, error.into());
            return scope.report_exception(exception);
        }
    };
    let base = base_url(scope);
    let scopes = json["scopes"].as_object().into_iter().flatten();
    let scopes = scopes.filter_map(|(prefix, map)| {
        Some((resolve_against(scope, &base, prefix).ok()?.into(), map))
    });
    for (prefix, map) in scopes.chain([(String::new(), &json["imports"])]) {
        for (specifier, address) in
            map.as_object().into_iter().flatten().filter(|it| !it.0.is_empty())
        {
            let key =
                url_like(scope, &base, specifier).map_or_else(|| specifier.clone(), Into::into);
            let url = address.as_str().and_then(|it| url_like(scope, &base, it));
            scope
                .state::<Modules>()
                .import_map
                .scopes
                .entry(prefix.clone())
                .or_default()
                .entry(key)
                .or_insert(url);
        }
    }
    for (address, metadata) in json["integrity"].as_object().into_iter().flatten() {
        if let Some((url, metadata)) = url_like(scope, &base, address).zip(metadata.as_str()) {
            let integrity = &mut scope.state::<Modules>().import_map.integrity;
            integrity.entry(url.into()).or_insert(metadata.into());
        }
    }
}

/// The URL of a script, unless it is part of the page's own file.
pub(crate) fn own_file(scope: &Scope, script: &str) -> Option<Url> {
    Url::parse(script).ok().filter(|_| *script != *scope.realm.file_name())
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#resolve-a-module-specifier>
pub(crate) fn resolve_specifier(
    scope: &Scope,
    referrer: Option<&str>,
    specifier: &str,
) -> JsResult<Url> {
    let base = match referrer.and_then(|referrer| own_file(scope, referrer)) {
        // Or the page could learn where another origin had redirected the script to.
        Some(url) if url.scheme() != "file" && is_muted(scope, url.as_str()) => {
            Url::parse("about:blank").expect("it is a URL")
        }
        Some(url) => url,
        None => base_url(scope),
    };
    let as_url = url_like(scope, &base, specifier);
    let name = as_url.as_ref().map_or(specifier, Url::as_str);
    let modules = scope.state::<Modules>();
    let mapped = matching(&modules.import_map.scopes, base.as_str())
        .find_map(|(_, map)| matching(map, name).next());
    let url = match mapped {
        Some((key, url)) if key == name => url.clone(),
        Some((key, url)) => url.as_ref().and_then(|prefix| {
            prefix
                .join(&name[key.len()..])
                .ok()
                .filter(|it| it.as_str().starts_with(prefix.as_str()))
        }),
        None if Dialect::of(base.as_str()).is_some() => as_url
            .as_ref()
            .map(|url| complete_import(url, &scope.realm.access()).unwrap_or_else(|| url.clone())),
        None => as_url.clone(),
    };
    url.ok_or_else(|| type_error(format!("Failed to resolve module specifier \"{specifier}\". It must start with \"/\", \"./\" or \"../\", or be in an import map.")))
}
