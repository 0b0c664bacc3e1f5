//! `<style>` and `<link rel=stylesheet>`, and the imports and fonts that they refer to.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

use jsloop_dom::{Element, NodeId, local_name};
use jsloop_event_loop::TaskSource;
use jsloop_render::{Resource, Scope as SheetScope, Sheet};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::sheet_resources::{
    Origin, describe_page_to_resources, sheet_resources, take_in_late_resources,
};
use super::update::Rendering;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire};
use crate::html::documents::document::Document;
use crate::html::documents::loading::{Stage, delay_load_event, resource_finished};
use crate::html::elements::images::element_options;
use crate::html::scripting::content_types::check_sheet;
use crate::outside::fetch::sites::is_http;
use crate::outside::fetch::{Destination, FetchOptions, Referrer, Response, short_name};
use crate::outside::output::Level;
use crate::realm::fetching::fetch_with;
use crate::realm::urls::base_url;

struct Link {
    /// Its identity tells a load whether it is still wanted.
    href: Rc<str>,
    sheet: Option<Sheet>,
    is_opaque: bool,
}

#[derive(Default)]
pub(crate) struct StyleSheets {
    links: FxHashMap<NodeId, Link>,
    pub(crate) awaiting_load_event: FxHashSet<NodeId>,
    /// What script has made of an element's sheet.
    pub(crate) edited: FxHashMap<NodeId, Rc<str>>,
    /// By document or shadow root.
    pub(crate) adopted: FxHashMap<NodeId, Vec<Rc<str>>>,
}

fn style_sheet_href(link: &Element) -> Option<&str> {
    let rel = link.attribute("rel")?.to_ascii_lowercase();
    let has = |word| rel.split_ascii_whitespace().any(|it| it == word);
    let applies = has("stylesheet") && !has("alternate") && link.attribute("disabled").is_none();
    link.attribute("href").filter(|href| applies && !href.is_empty())
}

/// Whether a sheet may name something that has to be fetched with it.
fn may_import(css: &str) -> bool {
    let mut after_signs = css.split('@').skip(1).filter_map(|rest| rest.get(..4));
    after_signs.any(|it| ["font", "impo"].iter().any(|name| it.eq_ignore_ascii_case(name)))
}

/// Whether scripts wait for it as for its sheet. They do for a local font, which takes no time.
fn is_awaited((url, options): &(Url, FetchOptions)) -> bool {
    options.destination == Destination::Style || !is_http(url)
}

/// Takes the event that the element is to get.
type Steps = Box<dyn FnOnce(&mut Scope, &'static str)>;

/// Calls its steps when the last of its clones has been [released](Self::release).
#[derive(Clone)]
struct Countdown(Rc<(Steps, Cell<bool>)>);

impl Countdown {
    fn release(self, scope: &mut Scope, has_failed: bool) {
        self.0.1.update(|any_has_failed| any_has_failed || has_failed);
        if let Some((steps, any_has_failed)) = Rc::into_inner(self.0) {
            steps(scope, if any_has_failed.get() { "error" } else { "load" });
        }
    }
}

struct LoadedSheet {
    text: String,
    origin: Origin,
    is_opaque: bool,
}

/// Holds back `load`, and scripts too if the parser has just met the element, until released.
fn wait_for_sheet(
    scope: &mut Scope,
    element: &Element,
    then: impl FnOnce(&mut Scope, &'static str) + 'static,
) -> Countdown {
    let blocks =
        u32::from(element.line.is_some() && Document::of(scope).loading.stage <= Stage::Parsing);
    Document::of(scope).loading.blocking_sheets += blocks;
    delay_load_event(scope);
    let steps: Steps = Box::new(move |scope, event| {
        restyle(scope);
        if blocks == 0 {
            then(scope, event);
            return resource_finished(scope);
        }
        // A script that has been waiting runs before the element hears.
        Document::of(scope).loading.blocking_sheets -= blocks;
        delay_load_event(scope);
        resource_finished(scope);
        scope.queue_task("style sheet event", TaskSource::Networking, move |scope| {
            then(scope, event);
            resource_finished(scope);
        });
    });
    Countdown(Rc::new((steps, Cell::new(false))))
}

pub(crate) fn restyle(scope: &Scope) {
    let mut rendering = Rendering::of(scope);
    (rendering.sheets_changed, rendering.invalidated) = (true, true);
}

/// For a sheet that has no URL of its own.
fn origin_of_inline_sheets(scope: &Scope) -> Origin {
    Origin { base: base_url(scope), referrer: Referrer::Client, policy: None }
}

/// A networking task calls `then`, with `None` if it failed.
fn fetch_sheet(
    scope: &mut Scope,
    address: &str,
    options: FetchOptions,
    then: impl FnOnce(&mut Scope, Option<LoadedSheet>) + 'static,
) {
    let encoding = Document::of(scope).encoding;
    let has_quirks = scope.dom().is_in_quirks_mode(scope.document());
    let interpret = move |response: Response| -> io::Result<_> {
        Ok((check_sheet(&response, has_quirks)?, response.css(encoding)?, response))
    };
    fetch_with(scope, address, options, interpret, |scope, loaded| {
        let sheet = loaded.map(|(usable, mut text, response)| {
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
            LoadedSheet { text, origin, is_opaque: response.is_opaque }
        });
        then(scope, sheet);
    });
}

fn fetch_references(scope: &mut Scope, wanted: Vec<(Url, FetchOptions)>, countdown: &Countdown) {
    let (awaited, remote_fonts): (Vec<_>, _) = wanted.into_iter().partition(is_awaited);
    for (url, options) in awaited {
        let countdown = countdown.clone();
        match options.destination {
            Destination::Style => fetch_import(scope, url, options, countdown),
            _ => fetch_font(scope, url, options, |scope| countdown.release(scope, false)),
        }
    }
    fetch_remote_fonts(scope, remote_fonts);
}

/// They hold back `load` only.
fn fetch_remote_fonts(scope: &mut Scope, fonts: Vec<(Url, FetchOptions)>) {
    for (url, options) in fonts {
        delay_load_event(scope);
        fetch_font(scope, url, options, |scope| {
            restyle(scope);
            resource_finished(scope);
        });
    }
}

fn fetch_import(scope: &mut Scope, url: Url, options: FetchOptions, countdown: Countdown) {
    fetch_sheet(scope, url.clone().as_str(), options, move |scope, sheet| {
        let has_failed = sheet.is_none();
        if let Some(LoadedSheet { text, origin, .. }) = &sheet {
            // Blitz knows it by the URL that it asked for.
            let origin = Origin { base: url.clone(), ..origin.clone() };
            fetch_references(scope, sheet_resources(scope).claim(&origin, text), &countdown);
        }
        store_resource(scope, url, sheet.map(|sheet| Resource::Sheet(sheet.text)));
        countdown.release(scope, has_failed);
    });
}

fn fetch_font(
    scope: &mut Scope,
    url: Url,
    options: FetchOptions,
    then: impl FnOnce(&mut Scope) + 'static,
) {
    let interpret = |response: Response| Ok(Resource::Bytes(response.body));
    fetch_with(scope, url.clone().as_str(), options, interpret, |scope, font| {
        store_resource(scope, url, font);
        then(scope);
    });
}

fn store_resource(scope: &Scope, url: Url, resource: Option<Resource>) {
    sheet_resources(scope).store(url, resource);
    Rendering::of(scope).renderer.reload_sheets();
}

pub(crate) fn update_style(scope: &mut Scope, node: NodeId, text_changed: bool) {
    restyle(scope);
    if text_changed {
        Document::of(scope).sheets.edited.remove(&node);
    }
    let Some(element) = scope.dom().element(node).filter(|_| scope.dom().is_in_page(node)).cloned()
    else {
        return;
    };
    let css = scope.dom().child_text(node);
    let wanted = match may_import(&css) {
        true => sheet_resources(scope).claim(&origin_of_inline_sheets(scope), &css),
        false => Vec::new(),
    };
    // Changes within one task make one event.
    let is_first = Document::of(scope).sheets.awaiting_load_event.insert(node);
    let announce = move |scope: &mut Scope, event: &'static str| {
        if Document::of(scope).sheets.awaiting_load_event.remove(&node) {
            fire(scope, node, event, Flags::NONE);
        }
    };
    let (awaited, remote_fonts): (Vec<_>, _) = wanted.into_iter().partition(is_awaited);
    fetch_remote_fonts(scope, remote_fonts);
    if !awaited.is_empty() {
        let countdown = wait_for_sheet(scope, &element, announce);
        fetch_references(scope, awaited, &countdown);
    } else if is_first {
        let announce = move |scope: &mut Scope| announce(scope, "load");
        scope.queue_task("style sheet event", TaskSource::DomManipulation, announce);
    }
}

/// <https://html.spec.whatwg.org/multipage/links.html#link-type-stylesheet>
pub(crate) fn update_link(scope: &mut Scope, node: NodeId) {
    Rendering::of(scope).sheets_changed = true;
    let Some(element) = scope.dom().element(node).cloned() else { return };
    let Some(href) = style_sheet_href(&element).filter(|_| scope.dom().is_in_page(node)) else {
        return drop(Document::of(scope).sheets.links.remove(&node));
    };
    if Document::of(scope).sheets.links.get(&node).is_some_and(|link| *link.href == *href) {
        return;
    }
    let href = Rc::<str>::from(href);
    Document::of(scope).sheets.edited.remove(&node);
    Document::of(scope)
        .sheets
        .links
        .insert(node, Link { href: href.clone(), sheet: None, is_opaque: false });

    let wanted = href.clone();
    let countdown = wait_for_sheet(scope, &element, move |scope, event| {
        let is_wanted = |link: &Link| Rc::ptr_eq(&link.href, &wanted);
        if Document::of(scope).sheets.links.get(&node).is_some_and(is_wanted) {
            fire(scope, node, event, Flags::NONE);
        }
    });
    let options = FetchOptions {
        integrity: element.attribute("integrity").unwrap_or_default().into(),
        ..element_options(&scope.dom(), node, Destination::Style)
    };
    fetch_sheet(scope, &href.clone(), options, move |scope, loaded| {
        let Some(LoadedSheet { text, origin, is_opaque }) = loaded else {
            return countdown.release(scope, true);
        };
        fetch_references(scope, sheet_resources(scope).claim(&origin, &text), &countdown);
        let sheet = Sheet {
            text: text.into(),
            base: origin.base,
            media: None,
            scope: SheetScope::Everything,
        };
        if let Some(link) = Document::of(scope).sheets.links.get_mut(&node)
            && Rc::ptr_eq(&link.href, &href)
        {
            (link.sheet, link.is_opaque) = (Some(sheet), is_opaque);
        }
        countdown.release(scope, false);
    });
}

/// The element's own sheet, whatever script has made of it, and whether it is opaque.
pub(crate) fn sheet_of(scope: &Scope, node: NodeId) -> Option<(Sheet, bool)> {
    let dom = scope.dom();
    let element = dom.element(node).filter(|_| dom.is_in_page(node))?;
    let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
    let (sheet, is_opaque) = match element.name.local {
        local_name!("style") if element.attribute("type").is_none_or(is_css) => (
            Sheet {
                text: dom.child_text(node).into(),
                base: base_url(scope),
                media: None,
                scope: SheetScope::Everything,
            },
            false,
        ),
        local_name!("link") => Document::of(scope)
            .sheets
            .links
            .get(&node)
            .and_then(|it| Some((it.sheet.clone()?, it.is_opaque)))?,
        _ => return None,
    };
    Some((Sheet { media: element.attribute("media").map(str::to_owned), ..sheet }, is_opaque))
}

/// What script has put into a sheet is fetched when layout asks for it.
fn learn_from_scripted_sheet(scope: &Scope, base: &Url, css: &str) {
    if may_import(css) {
        let origin = Origin { base: base.clone(), ..origin_of_inline_sheets(scope) };
        sheet_resources(scope).learn(&origin, css);
    }
}

/// Gives the renderer the sheets in the order of the cascade, if they have changed.
pub(crate) fn update_style_sheets(scope: &Scope) {
    take_in_late_resources(scope);
    if !std::mem::take(&mut Rendering::of(scope).sheets_changed) {
        return;
    }
    describe_page_to_resources(scope);
    let (base, dom, mut sheets) = (base_url(scope), scope.dom(), Vec::new());
    let shadow_roots = dom
        .shadow_including_descendants(scope.document())
        .filter(|&it| dom.shadow_host(it).is_some());
    // The rules around a host win over its own `:host` rules, so outer trees come last.
    let mut roots: Vec<_> = shadow_roots.map(|root| (root, SheetScope::Shadow(root))).collect();
    roots.insert(
        0,
        (
            scope.document(),
            if dom.has_shadow_trees() { SheetScope::Document } else { SheetScope::Everything },
        ),
    );
    for (root, reach) in roots.into_iter().rev() {
        for (node, (sheet, _)) in
            dom.descendant_elements(root).filter_map(|node| Some((node, sheet_of(scope, node)?)))
        {
            let edited = Document::of(scope).sheets.edited.get(&node).cloned();
            edited.iter().for_each(|text| learn_from_scripted_sheet(scope, &sheet.base, text));
            sheets.push(Sheet { text: edited.unwrap_or(sheet.text), scope: reach, ..sheet });
        }
        let adopted = Document::of(scope).sheets.adopted.get(&root).cloned().unwrap_or_default();
        adopted.iter().for_each(|text| learn_from_scripted_sheet(scope, &base, text));
        sheets.extend(adopted.into_iter().map(|text| Sheet {
            text,
            base: base.clone(),
            media: None,
            scope: reach,
        }));
    }
    Rendering::of(scope).renderer.set_sheets(base, sheets);
}
