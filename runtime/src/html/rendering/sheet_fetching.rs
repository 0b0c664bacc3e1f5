//! Fetching a sheet, and the imports and fonts that it refers to.

use std::collections::hash_map::Entry;
use std::io;
use std::rc::Rc;

use jsloop_render::Resource;
use rustc_hash::FxHashMap;
use url::Url;

use super::sheet_resources::{Origin, sheet_resources};
use super::sheet_waits::{Wait, When};
use super::style_sheets::restyle;
use super::update::Rendering;
use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::documents::loading::{delay_load_event, resource_finished};
use crate::html::scripting::content_types::check_sheet;
use crate::outside::fetch::sites::is_http;
use crate::outside::fetch::{
    Destination, FetchOptions, Fetched, Referrer, Request, Response, short_name,
};
use crate::outside::output::Level;
use crate::realm::fetching::{fetch_with, start_fetch};
use crate::realm::preloads::response_without_waiting;

#[derive(Clone)]
pub(crate) struct LoadedSheet {
    pub(crate) text: Rc<str>,
    pub(crate) origin: Origin,
    pub(crate) is_opaque: bool,
}

enum Import {
    Loading(Vec<Wait>),
    Loaded(Option<LoadedSheet>),
}

/// Each is fetched once, however many sheets name it.
#[derive(Default)]
struct Imports(FxHashMap<Url, Import>);

pub(crate) fn import_of(scope: &Scope, url: &Url) -> Option<LoadedSheet> {
    if let Some(Import::Loaded(sheet)) = scope.state::<Imports>().0.get(url) {
        sheet.clone()
    } else {
        None
    }
}

/// `then` gets `None` if it failed. As in Chromium, what needs no waiting is there at once.
pub(crate) fn fetch_sheet(
    scope: &mut Scope,
    url: Url,
    options: FetchOptions,
    then: impl FnOnce(&mut Scope, Option<LoadedSheet>, When) + 'static,
) {
    let (name, request) = (short_name(url.as_str()), Request::new(url, options));
    let finish = move |scope: &mut Scope, fetched: Fetched, when: When| {
        let sheet = fetched.and_then(Response::successful).and_then(|it| sheet_in(scope, &it));
        if let Err(cause) = &sheet {
            scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
        }
        then(scope, sheet.ok(), when);
    };
    match response_without_waiting(scope, &request) {
        Some(fetched) => finish(scope, fetched, When::AtOnce),
        None => _ = start_fetch(scope, Ok(request), |scope, it| finish(scope, it, When::InOwnTask)),
    }
}

fn sheet_in(scope: &Scope, response: &Response) -> io::Result<LoadedSheet> {
    let usable = check_sheet(response, scope.dom().is_in_quirks_mode(scope.document()))?;
    let mut text = response.css(Document::of(scope).encoding)?;
    if let Err(cause) = usable {
        let name = short_name(response.url.as_str());
        scope.print(Level::Notice, &format!("did not apply {name}: {cause}"));
        text.clear();
    }
    let origin = Origin {
        base: response.url.clone(),
        referrer: Referrer::Url(response.url.clone()),
        policy: response.referrer_policy(),
    };
    Ok(LoadedSheet { text: text.into(), origin, is_opaque: response.is_opaque })
}

/// The caller is yet to release `wait`, which lasts for the imports. It does for a local font too,
/// which takes no time.
pub(crate) fn fetch_references(scope: &mut Scope, origin: &Origin, css: &str, wait: &Wait) {
    // A list and not a recursion, since imports that are at hand may nest to any depth.
    let mut wanted = sheet_resources(scope).claim(origin, css);
    wanted.reverse();
    while let Some((url, options)) = wanted.pop() {
        if options.destination != Destination::Style {
            fetch_font(scope, url, options, wait);
        } else if let Some(sheet) = await_import(scope, url, options, wait) {
            wanted
                .extend(sheet_resources(scope).claim(&sheet.origin, &sheet.text).into_iter().rev());
        }
    }
}

/// Returns the sheet if it has been loaded before, and is new to `wait`.
fn await_import(
    scope: &mut Scope,
    url: Url,
    options: FetchOptions,
    wait: &Wait,
) -> Option<LoadedSheet> {
    if !wait.meet(&url) {
        return None;
    }
    match scope.state::<Imports>().0.entry(url.clone()) {
        Entry::Vacant(entry) => _ = entry.insert(Import::Loading(vec![wait.clone()])),
        Entry::Occupied(entry) => match entry.into_mut() {
            Import::Loading(waits) => {
                waits.push(wait.clone());
                return None;
            }
            Import::Loaded(Some(sheet)) => return Some(sheet.clone()),
            failed @ Import::Loaded(None) => *failed = Import::Loading(vec![wait.clone()]),
        },
    }
    fetch_import(scope, url, options);
    None
}

fn fetch_import(scope: &mut Scope, url: Url, options: FetchOptions) {
    fetch_sheet(scope, url.clone(), options, move |scope, mut sheet, when| {
        // Blitz knows it by the URL that it asked for.
        sheet.iter_mut().for_each(|sheet| sheet.origin.base = url.clone());
        let entry = scope.state::<Imports>().0.insert(url.clone(), Import::Loaded(sheet.clone()));
        store_resource(scope, url, sheet.as_ref().map(|it| Resource::Sheet(it.text.to_string())));
        let Some(Import::Loading(waits)) = entry else { return };
        for wait in waits {
            if let Some(sheet) = &sheet {
                fetch_references(scope, &sheet.origin, &sheet.text, &wait);
            }
            wait.release(scope, sheet.is_none(), when);
        }
    });
}

/// A remote one holds back only the window's `load`.
fn fetch_font(scope: &mut Scope, url: Url, options: FetchOptions, wait: &Wait) {
    let wait = (!is_http(&url)).then(|| wait.clone());
    if wait.is_none() {
        delay_load_event(scope);
    }
    let interpret = |response: Response| Ok(Resource::Bytes(response.body));
    fetch_with(scope, url.clone().as_str(), options, interpret, |scope, font| {
        store_resource(scope, url, font);
        restyle(scope);
        match wait {
            Some(wait) => wait.release(scope, false, When::InOwnTask),
            None => resource_finished(scope),
        }
    });
}

fn store_resource(scope: &Scope, url: Url, resource: Option<Resource>) {
    sheet_resources(scope).store(url, resource);
    Rendering::of(scope).renderer.reload_sheets();
}
