//! Links that fetch something for later. None of them holds back a script, a frame or `load`.

use std::io;

use jsloop_dom::{Element, NodeId};
use jsloop_event_loop::TaskSource;
use url::Url;

use super::{Settings, has_keyword, is_current};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire};
use crate::html::elements::images::available::LoadedImage;
use crate::html::elements::images::element_options;
use crate::html::elements::images::source_sets::{choose_source, is_supported_image_type};
use crate::html::scripting::csp::report_redirects;
use crate::html::scripting::modules::preload_module;
use crate::html::scripting::script_fetching::{ScriptOptions, guard_script_request};
use crate::outside::fetch::headers::is_javascript;
use crate::outside::fetch::{Destination, Fetched, Mode, Request, Response, short_name};
use crate::outside::output::Level;
use crate::realm::fetching::start_fetch;
use crate::realm::preloads::start_preload;
use crate::realm::urls::resolve_url;

const FONT_TYPES: [&str; 5] = ["font/otf", "font/sfnt", "font/ttf", "font/woff", "font/woff2"];

pub(super) fn preload_if_asked(scope: &mut Scope, node: NodeId, settings: &Settings) {
    let Some(link) = scope.dom().element(node).cloned() else { return };
    if has_keyword(&link, "rel", "preload") {
        preload(scope, node, &link, settings.clone());
    }
    if has_keyword(&link, "rel", "modulepreload") {
        modulepreload(scope, node, &link);
    }
}

fn url_of(scope: &Scope, href: Option<&str>) -> Option<Url> {
    resolve_url(scope, href.filter(|it| !it.trim_ascii().is_empty())?).ok()
}

fn lower_case(link: &Element, attribute: &str) -> String {
    link.attribute(attribute).unwrap_or_default().to_ascii_lowercase()
}

/// `None` if Chromium preloads nothing of that kind or of that type.
///
/// <https://html.spec.whatwg.org/multipage/links.html#match-preload-type>
fn destination_of(scope: &Scope, kind: &str, mime_type: &str) -> Option<Destination> {
    let (destination, fits) = match kind {
        "fetch" => (Destination::None, true),
        "font" => (Destination::Font, FONT_TYPES.contains(&mime_type)),
        "image" => (Destination::Image, is_supported_image_type(scope, mime_type)),
        "script" => (Destination::Script, is_javascript(mime_type)),
        "style" => (Destination::Style, mime_type == "text/css"),
        "track" => (Destination::None, mime_type == "text/vtt"),
        _ => return None,
    };
    (fits || mime_type.is_empty()).then_some(destination)
}

/// <https://html.spec.whatwg.org/multipage/links.html#link-type-preload>
fn preload(scope: &mut Scope, node: NodeId, link: &Element, settings: Settings) {
    let (kind, mime_type) = (lower_case(link, "as"), lower_case(link, "type"));
    let Some(destination) = destination_of(scope, &kind, &mime_type) else { return };
    let sets =
        ["imagesrcset", "imagesizes"].map(|it| link.attribute(it).filter(|_| kind == "image"));
    let source = choose_source(scope, [link.attribute("href"), sets[0], sets[1]], |_| false);
    let Some(url) = url_of(scope, source.as_ref().map(|it| it.address.as_str())) else { return };

    let mut options = element_options(&scope.dom(), node, destination);
    options.integrity = link.attribute("integrity").unwrap_or_default().into();
    if kind == "fetch" && options.mode == Mode::Module {
        options.mode = Mode::Read;
    }
    let mut redirects = None;
    if destination == Destination::Script {
        let mut script_options = ScriptOptions::of_element(link);
        script_options.is_parser_inserted = link.line.is_some();
        let (guard, violations) = guard_script_request(scope, &url, &script_options);
        (options.guard, redirects) = (guard, Some(violations));
    }
    let announce = announcer(node, settings, &url);
    start_preload(scope, Request::new(url, options), move |scope, fetched| {
        redirects.iter().for_each(|violations| report_redirects(scope, violations));
        let check = |response: Response| match destination {
            Destination::Image => LoadedImage::decode(&response).map(drop),
            _ => Ok(()),
        };
        announce(scope, fetched.and_then(Response::successful).and_then(check));
    });
}

/// There is no HTTP cache to keep the response.
///
/// <https://html.spec.whatwg.org/multipage/links.html#link-type-prefetch>
pub(super) fn prefetch(scope: &mut Scope, node: NodeId, settings: &Settings, url: Url) {
    let announce = announcer(node, settings.clone(), &url);
    let request = Request::new(url, element_options(&scope.dom(), node, Destination::None));
    start_fetch(scope, Ok(request), move |scope, fetched: Fetched| {
        announce(scope, fetched.and_then(Response::successful).map(drop))
    });
}

fn announcer(
    node: NodeId,
    settings: Settings,
    url: &Url,
) -> impl FnOnce(&mut Scope, io::Result<()>) + use<> {
    let name = short_name(url.as_str());
    move |scope, outcome| {
        if let Err(cause) = &outcome {
            scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
        }
        if is_current(scope, node, &settings) {
            fire(scope, node, if outcome.is_ok() { "load" } else { "error" }, Flags::NONE);
        }
    }
}

/// As in Chromium, what the module imports is not fetched, and a link that was removed still hears.
///
/// <https://html.spec.whatwg.org/multipage/links.html#link-type-modulepreload>
fn modulepreload(scope: &mut Scope, node: NodeId, link: &Element) {
    let Some(url) = url_of(scope, link.attribute("href")) else { return };
    let wrapper = scope.wrap(node);
    let announce = move |scope: &mut Scope, has_loaded: bool| {
        fire(scope, node, if has_loaded { "load" } else { "error" }, Flags::NONE);
        drop(wrapper);
    };
    let module_type = match lower_case(link, "as").as_str() {
        "" | "script" => None,
        "json" => Some("json"),
        "style" => Some("css"),
        _ => {
            let fail = move |scope: &mut Scope| announce(scope, false);
            return scope.queue_task("link's `error` event", TaskSource::Networking, fail);
        }
    };
    preload_module(scope, url, module_type, ScriptOptions::of_element(link), announce);
}
