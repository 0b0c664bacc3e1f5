//! `<style>` and `<link rel=stylesheet>`, and the imports and fonts that they refer to.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use jsloop_dom::{Dom, Element, NodeId, local_name};
use jsloop_event_loop::TaskSource;
use jsloop_render::{ReadResource, Reference, Scope as SheetScope, Sheet, references};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::loading::Stage;
use crate::dom::Flags;
use crate::host::{Scope, Task};
use crate::loader::{Access, Mode, Request, Response};

/// What sheets refer to; `None` while it loads, or if that failed.
pub(super) type Resources = Arc<Mutex<HashMap<Url, Option<Vec<u8>>>>>;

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

/// Background images are not fetched ahead, since a sheet names many that it never uses.
pub(super) fn reader(access: Arc<Access>, resources: Resources) -> ReadResource {
    Arc::new(move |url| {
        let fetch = || {
            Some(
                access
                    .perform(Request::get(url.clone(), Mode::Embed))
                    .ok()?
                    .successful()
                    .ok()?
                    .body,
            )
        };
        resources.lock().ok()?.get(url).cloned().unwrap_or_else(fetch)
    })
}

fn style_sheet_href(link: &Element) -> Option<&str> {
    let rel = link.attribute("rel")?.to_ascii_lowercase();
    let has = |word| rel.split_ascii_whitespace().any(|it| it == word);
    let applies = has("stylesheet") && !has("alternate") && link.attribute("disabled").is_none();
    link.attribute("href").filter(|href| applies && !href.is_empty())
}

/// Calls its steps when the last of its clones has been [released](Self::release).
#[derive(Clone)]
struct Countdown(Rc<Task>);

impl Countdown {
    fn release(self, scope: &mut Scope) {
        Rc::into_inner(self.0).into_iter().for_each(|steps| steps(scope));
    }
}

impl Scope<'_> {
    /// Holds back `load`, and scripts too if the parser has just met the element, until released.
    fn wait_for_sheet(
        &mut self,
        element: &Element,
        then: impl FnOnce(&mut Scope) + 'static,
    ) -> Countdown {
        let blocks =
            u32::from(element.line.is_some() && self.document().loading.stage <= Stage::Parsing);
        self.document().loading.blocking_sheets += blocks;
        self.delay_load_event();
        Countdown(Rc::new(Box::new(move |scope| {
            scope.restyle();
            if blocks == 0 {
                then(scope);
                return scope.resource_finished();
            }
            // A script that has been waiting runs before the element hears.
            scope.document().loading.blocking_sheets -= blocks;
            scope.delay_load_event();
            scope.resource_finished();
            scope.queue_task("style sheet event", TaskSource::Networking, |scope| {
                then(scope);
                scope.resource_finished();
            });
        })))
    }

    pub(crate) fn restyle(&self) {
        let mut rendering = self.rendering();
        (rendering.sheets_changed, rendering.invalidated) = (true, true);
    }

    /// What a sheet refers to that nobody has asked for yet.
    fn new_references(&self, base: &Url, css: &str) -> Vec<(Url, bool)> {
        let resources = self.rendering().resources.clone();
        let is_new = |url: &Url| {
            resources
                .lock()
                .is_ok_and(|mut it| !it.contains_key(url) && it.insert(url.clone(), None).is_none())
        };
        let resolve = |reference| match reference {
            Reference::Import(address) => Some((base.join(&address).ok()?, true)),
            Reference::Font(address) => Some((base.join(&address).ok()?, false)),
        };
        let has_any = css.contains("@import") || css.contains("@font-face");
        has_any
            .then(|| references(css))
            .into_iter()
            .flatten()
            .filter_map(resolve)
            .filter(|it| is_new(&it.0))
            .collect()
    }

    fn fetch_references(&mut self, wanted: Vec<(Url, bool)>, countdown: &Countdown) {
        for (url, is_sheet) in wanted {
            let (countdown, encoding) = (countdown.clone(), self.document().encoding);
            self.fetch(
                url.clone().as_str(),
                Mode::Embed,
                move |it| {
                    if is_sheet { it.css(encoding).map(String::into_bytes) } else { Ok(it.body) }
                },
                move |scope, bytes| {
                    if let Some(css) =
                        bytes.as_deref().filter(|_| is_sheet).map(String::from_utf8_lossy)
                    {
                        scope.fetch_references(scope.new_references(&url, &css), &countdown);
                    }
                    let _ = scope.rendering().resources.lock().map(|mut it| it.insert(url, bytes));
                    scope.rendering().renderer.reload_sheets();
                    countdown.release(scope);
                },
            );
        }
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
        let wanted = self.new_references(&self.base_url(), &self.dom().child_text(node));
        // Changes within one task make one event.
        let is_first = self.document().sheets.awaiting_load_event.insert(node);
        let announce = move |scope: &mut Scope| {
            if scope.document().sheets.awaiting_load_event.remove(&node) {
                scope.fire(node, "load", Flags::NONE);
            }
        };
        if !wanted.is_empty() {
            let countdown = self.wait_for_sheet(&element, announce);
            self.fetch_references(wanted, &countdown);
        } else if is_first {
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
        let countdown = self.wait_for_sheet(&element, move |scope| {
            let loaded = scope
                .document()
                .sheets
                .links
                .get(&node)
                .filter(|it| Rc::ptr_eq(&it.href, &wanted))
                .map(|it| it.sheet.is_some());
            loaded.into_iter().for_each(|loaded| {
                scope.fire(node, if loaded { "load" } else { "error" }, Flags::NONE)
            });
        });
        let encoding = self.document().encoding;
        let interpret = move |it: Response| Ok((it.css(encoding)?, it));
        self.fetch(&href.clone(), Mode::Embed, interpret, move |scope, loaded| {
            if let Some((text, response)) = loaded {
                let sheet = Sheet {
                    text: text.into(),
                    base: response.url,
                    media: None,
                    scope: SheetScope::Everything,
                };
                scope.fetch_references(scope.new_references(&sheet.base, &sheet.text), &countdown);
                if let Some(link) = scope
                    .document()
                    .sheets
                    .links
                    .get_mut(&node)
                    .filter(|it| Rc::ptr_eq(&it.href, &href))
                {
                    (link.sheet, link.is_opaque) = (Some(sheet), response.is_opaque);
                }
            }
            countdown.release(scope);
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

    /// Gives the renderer the sheets in the order of the cascade, if they have changed.
    pub(super) fn update_style_sheets(&self) {
        if !std::mem::take(&mut self.rendering().sheets_changed) {
            return;
        }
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
                let text = self.document().sheets.edited.get(&node).cloned().unwrap_or(sheet.text);
                sheets.push(Sheet { text, scope, ..sheet });
            }
            let adopted = self.document().sheets.adopted.get(&root).cloned().unwrap_or_default();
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
