//! `<style>` and `<link rel=stylesheet>`, and the imports and fonts that they refer to.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

use jsloop_dom::{Dom, Element, NodeId, local_name};
use jsloop_event_loop::TaskSource;
use jsloop_render::{Resource, Scope as SheetScope, Sheet};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::content_types::check_sheet;
use super::images::element_options;
use super::loading::Stage;
use super::sheet_resources::Origin;
use crate::Level;
use crate::dom::Flags;
use crate::host::Scope;
use crate::loader::sites::is_http;
use crate::loader::{Destination, FetchOptions, Referrer, Response, short_name};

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

impl Scope<'_> {
    /// Holds back `load`, and scripts too if the parser has just met the element, until released.
    fn wait_for_sheet(
        &mut self,
        element: &Element,
        then: impl FnOnce(&mut Scope, &'static str) + 'static,
    ) -> Countdown {
        let blocks =
            u32::from(element.line.is_some() && self.document().loading.stage <= Stage::Parsing);
        self.document().loading.blocking_sheets += blocks;
        self.delay_load_event();
        let steps: Steps = Box::new(move |scope, event| {
            scope.restyle();
            if blocks == 0 {
                then(scope, event);
                return scope.resource_finished();
            }
            // A script that has been waiting runs before the element hears.
            scope.document().loading.blocking_sheets -= blocks;
            scope.delay_load_event();
            scope.resource_finished();
            scope.queue_task("style sheet event", TaskSource::Networking, move |scope| {
                then(scope, event);
                scope.resource_finished();
            });
        });
        Countdown(Rc::new((steps, Cell::new(false))))
    }

    pub(crate) fn restyle(&self) {
        let mut rendering = self.rendering();
        (rendering.sheets_changed, rendering.invalidated) = (true, true);
    }

    /// For a sheet that has no URL of its own.
    fn origin_of_inline_sheets(&self) -> Origin {
        Origin { base: self.base_url(), referrer: Referrer::Client, policy: None }
    }

    /// A networking task calls `then`, with `None` if it failed.
    fn fetch_sheet(
        &mut self,
        address: &str,
        options: FetchOptions,
        then: impl FnOnce(&mut Scope, Option<LoadedSheet>) + 'static,
    ) {
        let encoding = self.document().encoding;
        let has_quirks = self.dom().is_in_quirks_mode(Dom::DOCUMENT);
        let interpret = move |response: Response| -> io::Result<_> {
            Ok((check_sheet(&response, has_quirks)?, response.css(encoding)?, response))
        };
        self.fetch_with(address, options, interpret, |scope, loaded| {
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

    fn fetch_references(&mut self, wanted: Vec<(Url, FetchOptions)>, countdown: &Countdown) {
        let (awaited, remote_fonts): (Vec<_>, _) = wanted.into_iter().partition(is_awaited);
        for (url, options) in awaited {
            let countdown = countdown.clone();
            match options.destination {
                Destination::Style => self.fetch_import(url, options, countdown),
                _ => self.fetch_font(url, options, |scope| countdown.release(scope, false)),
            }
        }
        self.fetch_remote_fonts(remote_fonts);
    }

    /// They hold back `load` only.
    fn fetch_remote_fonts(&mut self, fonts: Vec<(Url, FetchOptions)>) {
        for (url, options) in fonts {
            self.delay_load_event();
            self.fetch_font(url, options, |scope| {
                scope.restyle();
                scope.resource_finished();
            });
        }
    }

    fn fetch_import(&mut self, url: Url, options: FetchOptions, countdown: Countdown) {
        self.fetch_sheet(url.clone().as_str(), options, move |scope, sheet| {
            let has_failed = sheet.is_none();
            if let Some(LoadedSheet { text, origin, .. }) = &sheet {
                // Blitz knows it by the URL that it asked for.
                let origin = Origin { base: url.clone(), ..origin.clone() };
                scope.fetch_references(scope.sheet_resources().claim(&origin, text), &countdown);
            }
            scope.store_resource(url, sheet.map(|sheet| Resource::Sheet(sheet.text)));
            countdown.release(scope, has_failed);
        });
    }

    fn fetch_font(
        &mut self,
        url: Url,
        options: FetchOptions,
        then: impl FnOnce(&mut Scope) + 'static,
    ) {
        let interpret = |response: Response| Ok(Resource::Bytes(response.body));
        self.fetch_with(url.clone().as_str(), options, interpret, |scope, font| {
            scope.store_resource(url, font);
            then(scope);
        });
    }

    fn store_resource(&self, url: Url, resource: Option<Resource>) {
        self.sheet_resources().store(url, resource);
        self.rendering().renderer.reload_sheets();
    }

    pub(super) fn update_style(&mut self, node: NodeId, text_changed: bool) {
        self.restyle();
        if text_changed {
            self.document().sheets.edited.remove(&node);
        }
        let Some(element) =
            self.dom().element(node).filter(|_| self.dom().is_in_page(node)).cloned()
        else {
            return;
        };
        let css = self.dom().child_text(node);
        let wanted = match may_import(&css) {
            true => self.sheet_resources().claim(&self.origin_of_inline_sheets(), &css),
            false => Vec::new(),
        };
        // Changes within one task make one event.
        let is_first = self.document().sheets.awaiting_load_event.insert(node);
        let announce = move |scope: &mut Scope, event: &'static str| {
            if scope.document().sheets.awaiting_load_event.remove(&node) {
                scope.fire(node, event, Flags::NONE);
            }
        };
        let (awaited, remote_fonts): (Vec<_>, _) = wanted.into_iter().partition(is_awaited);
        self.fetch_remote_fonts(remote_fonts);
        if !awaited.is_empty() {
            let countdown = self.wait_for_sheet(&element, announce);
            self.fetch_references(awaited, &countdown);
        } else if is_first {
            let announce = move |scope: &mut Scope| announce(scope, "load");
            self.queue_task("style sheet event", TaskSource::DomManipulation, announce);
        }
    }

    /// <https://html.spec.whatwg.org/multipage/links.html#link-type-stylesheet>
    pub(super) fn update_link(&mut self, node: NodeId) {
        self.rendering().sheets_changed = true;
        let Some(element) = self.dom().element(node).cloned() else { return };
        let Some(href) = style_sheet_href(&element).filter(|_| self.dom().is_in_page(node)) else {
            return drop(self.document().sheets.links.remove(&node));
        };
        if self.document().sheets.links.get(&node).is_some_and(|link| *link.href == *href) {
            return;
        }
        let href = Rc::<str>::from(href);
        self.document().sheets.edited.remove(&node);
        self.document()
            .sheets
            .links
            .insert(node, Link { href: href.clone(), sheet: None, is_opaque: false });

        let wanted = href.clone();
        let countdown = self.wait_for_sheet(&element, move |scope, event| {
            let is_wanted = |link: &Link| Rc::ptr_eq(&link.href, &wanted);
            if scope.document().sheets.links.get(&node).is_some_and(is_wanted) {
                scope.fire(node, event, Flags::NONE);
            }
        });
        let options = FetchOptions {
            integrity: element.attribute("integrity").unwrap_or_default().into(),
            ..element_options(&self.dom(), node, Destination::Style)
        };
        self.fetch_sheet(&href.clone(), options, move |scope, loaded| {
            let Some(LoadedSheet { text, origin, is_opaque }) = loaded else {
                return countdown.release(scope, true);
            };
            scope.fetch_references(scope.sheet_resources().claim(&origin, &text), &countdown);
            let sheet = Sheet {
                text: text.into(),
                base: origin.base,
                media: None,
                scope: SheetScope::Everything,
            };
            if let Some(link) = scope.document().sheets.links.get_mut(&node)
                && Rc::ptr_eq(&link.href, &href)
            {
                (link.sheet, link.is_opaque) = (Some(sheet), is_opaque);
            }
            countdown.release(scope, false);
        });
    }

    /// The element's own sheet, whatever script has made of it, and whether it is opaque.
    pub(crate) fn sheet_of(&self, node: NodeId) -> Option<(Sheet, bool)> {
        let dom = self.dom();
        let element = dom.element(node).filter(|_| dom.is_in_page(node))?;
        let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
        let (sheet, is_opaque) = match element.name.local {
            local_name!("style") if element.attribute("type").is_none_or(is_css) => (
                Sheet {
                    text: dom.child_text(node).into(),
                    base: self.base_url(),
                    media: None,
                    scope: SheetScope::Everything,
                },
                false,
            ),
            local_name!("link") => self
                .document()
                .sheets
                .links
                .get(&node)
                .and_then(|it| Some((it.sheet.clone()?, it.is_opaque)))?,
            _ => return None,
        };
        Some((Sheet { media: element.attribute("media").map(str::to_owned), ..sheet }, is_opaque))
    }

    /// What script has put into a sheet is fetched when layout asks for it.
    fn learn_from_scripted_sheet(&self, base: &Url, css: &str) {
        if may_import(css) {
            let origin = Origin { base: base.clone(), ..self.origin_of_inline_sheets() };
            self.sheet_resources().learn(&origin, css);
        }
    }

    /// Gives the renderer the sheets in the order of the cascade, if they have changed.
    pub(super) fn update_style_sheets(&self) {
        self.take_in_late_resources();
        if !std::mem::take(&mut self.rendering().sheets_changed) {
            return;
        }
        self.describe_page_to_resources();
        let (base, dom, mut sheets) = (self.base_url(), self.dom(), Vec::new());
        let shadow_roots = dom
            .shadow_including_descendants(Dom::DOCUMENT)
            .filter(|&it| dom.shadow_host(it).is_some());
        // The rules around a host win over its own `:host` rules, so outer trees come last.
        let mut roots: Vec<_> = shadow_roots.map(|root| (root, SheetScope::Shadow(root))).collect();
        roots.insert(
            0,
            (
                Dom::DOCUMENT,
                if dom.has_shadow_trees() { SheetScope::Document } else { SheetScope::Everything },
            ),
        );
        for (root, scope) in roots.into_iter().rev() {
            for (node, (sheet, _)) in
                dom.descendant_elements(root).filter_map(|node| Some((node, self.sheet_of(node)?)))
            {
                let edited = self.document().sheets.edited.get(&node).cloned();
                edited.iter().for_each(|text| self.learn_from_scripted_sheet(&sheet.base, text));
                sheets.push(Sheet { text: edited.unwrap_or(sheet.text), scope, ..sheet });
            }
            let adopted = self.document().sheets.adopted.get(&root).cloned().unwrap_or_default();
            adopted.iter().for_each(|text| self.learn_from_scripted_sheet(&base, text));
            sheets.extend(adopted.into_iter().map(|text| Sheet {
                text,
                base: base.clone(),
                media: None,
                scope,
            }));
        }
        self.rendering().renderer.set_sheets(base, sheets);
    }
}
