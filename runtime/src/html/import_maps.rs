//! <https://html.spec.whatwg.org/multipage/webappapis.html#import-maps>

use std::collections::BTreeMap;

use boa_engine::{JsNativeError, JsResult};
use jsloop_engine::Exception;
use serde_json::Value;
use url::Url;

use crate::host::Scope;
use crate::webidl::type_error;

/// `None` blocks a specifier.
type SpecifierMap = BTreeMap<String, Option<Url>>;

#[derive(Default)]
pub(super) struct ImportMap {
    /// The scope "" holds `imports`.
    scopes: BTreeMap<String, SpecifierMap>,
    /// By URL.
    integrity: BTreeMap<String, String>,
}

impl ImportMap {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#resolving-a-module-integrity-metadata>
    pub(super) fn integrity_of(&self, url: &str) -> String {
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

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#resolving-a-url-like-module-specifier>
    fn url_like(&self, base: &Url, specifier: &str) -> Option<Url> {
        match ["/", "./", "../"].iter().any(|start| specifier.starts_with(start)) {
            true => self.resolve_against(base, specifier).ok(),
            false => Url::parse(specifier).ok(),
        }
    }

    /// What an earlier map said stands.
    pub(super) fn register_import_map(&mut self, text: &str) {
        let json: Value = match serde_json::from_str(text) {
            Ok(json) => json,
            Err(error) => {
                let error = JsNativeError::syntax()
                    .with_message(format!("The import map is not valid JSON: {error}"));
                let exception = Exception::new(self.js, error.into());
                return self.report_exception(exception);
            }
        };
        let base = self.base_url();
        let scopes = json["scopes"].as_object().into_iter().flatten();
        let scopes = scopes.filter_map(|(prefix, map)| {
            Some((self.resolve_against(&base, prefix).ok()?.into(), map))
        });
        for (scope, map) in scopes.chain([(String::new(), &json["imports"])]) {
            for (specifier, address) in
                map.as_object().into_iter().flatten().filter(|it| !it.0.is_empty())
            {
                let key =
                    self.url_like(&base, specifier).map_or_else(|| specifier.clone(), Into::into);
                let url = address.as_str().and_then(|it| self.url_like(&base, it));
                self.host
                    .modules
                    .borrow_mut()
                    .import_map
                    .scopes
                    .entry(scope.clone())
                    .or_default()
                    .entry(key)
                    .or_insert(url);
            }
        }
        for (address, metadata) in json["integrity"].as_object().into_iter().flatten() {
            if let Some((url, metadata)) = self.url_like(&base, address).zip(metadata.as_str()) {
                let integrity = &mut self.host.modules.borrow_mut().import_map.integrity;
                integrity.entry(url.into()).or_insert(metadata.into());
            }
        }
    }

    /// The URL of a script, unless it is part of the page's own file.
    pub(super) fn own_file(&self, script: &str) -> Option<Url> {
        Url::parse(script).ok().filter(|_| *script != *self.document().file_name)
    }

    /// <https://html.spec.whatwg.org/multipage/webappapis.html#resolve-a-module-specifier>
    pub(crate) fn resolve_specifier(
        &self,
        referrer: Option<&str>,
        specifier: &str,
    ) -> JsResult<Url> {
        let base = match referrer.and_then(|referrer| self.own_file(referrer)) {
            // Or the page could learn where another origin had redirected the script to.
            Some(url) if url.scheme() != "file" && self.is_muted(url.as_str()) => {
                Url::parse("about:blank").expect("it is a URL")
            }
            Some(url) => url,
            None => self.base_url(),
        };
        let as_url = self.url_like(&base, specifier);
        let name = as_url.as_ref().map_or(specifier, Url::as_str);
        let modules = self.host.modules.borrow();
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
            None => as_url.clone(),
        };
        url.ok_or_else(|| type_error(format!("Failed to resolve module specifier \"{specifier}\". It must start with \"/\", \"./\" or \"../\", or be in an import map.")))
    }
}
