//! `<link>`: when it is processed. What each type then does is in `hints` and in `sheet_links`.
//!
//! <https://html.spec.whatwg.org/multipage/semantics.html#the-link-element>

mod hints;
pub(crate) mod sheet_links;

use std::collections::BTreeMap;
use std::rc::Rc;

use jsloop_dom::{Dom, Element, NodeId};
use rustc_hash::FxHashSet;

use self::sheet_links::{SheetLink, fetch_linked_sheet, remove_linked_sheet};
use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::rendering::media::matches_media;
use crate::html::rendering::style_sheets::restyle;
use crate::realm::urls::resolve_url;

/// The attributes whose change has a link processed again. A sheet's `media` only says where it applies.
const CAUSES: [&str; 8] =
    ["rel", "href", "type", "as", "disabled", "imagesrcset", "imagesizes", "media"];

/// A link as it was when last processed. Its identity tells a fetch whether it is still wanted.
type Settings = Rc<[Option<String>; CAUSES.len()]>;

#[derive(Default)]
pub(crate) struct Links {
    /// Those that are in the page.
    processed: BTreeMap<NodeId, Settings>,
    /// Hints whose media did not match.
    awaiting_media: Vec<NodeId>,
    sheets: BTreeMap<NodeId, SheetLink>,
    /// <https://html.spec.whatwg.org/multipage/semantics.html#explicitly-enabled>
    explicitly_enabled: FxHashSet<NodeId>,
}

impl Links {
    pub(crate) fn forget_freed_nodes(&mut self, dom: &Dom) {
        self.explicitly_enabled.retain(|node| !dom.is_freed(*node));
    }
}

/// For attributes that are sets of keywords.
pub(crate) fn has_keyword(element: &Element, attribute: &str, keyword: &str) -> bool {
    let mut keywords = element.attribute(attribute).unwrap_or_default().split_ascii_whitespace();
    keywords.any(|it| it.eq_ignore_ascii_case(keyword))
}

fn is_current(scope: &Scope, node: NodeId, settings: &Settings) -> bool {
    Document::of(scope).links.processed.get(&node).is_some_and(|it| Rc::ptr_eq(it, settings))
}

/// Also for one that has been put back since, which starts afresh.
pub(crate) fn link_removed(scope: &mut Scope, node: NodeId) {
    Document::of(scope).links.processed.remove(&node);
    Document::of(scope).links.awaiting_media.retain(|it| *it != node);
    remove_linked_sheet(scope, node);
}

/// `attribute` is `None` if it has been inserted.
pub(crate) fn link_changed(scope: &mut Scope, node: NodeId, attribute: Option<&str>) {
    let Some(link) = scope.dom().element(node).filter(|it| it.is_html()).cloned() else { return };
    if attribute == Some("disabled") && !link.has("disabled") {
        Document::of(scope).links.explicitly_enabled.insert(node);
    }
    if !scope.dom().is_in_page(node) {
        return;
    }
    let is_sheet = has_keyword(&link, "rel", "stylesheet");
    if is_sheet {
        restyle(scope);
    }
    let value_of = |name| link.attribute(name).filter(|_| !(is_sheet && name == "media"));
    let settings = Rc::new(CAUSES.map(|name| value_of(name).map(str::to_owned)));
    if Document::of(scope).links.processed.get(&node) == Some(&settings) {
        return;
    }
    Document::of(scope).links.processed.insert(node, settings.clone());
    Document::of(scope).links.awaiting_media.retain(|it| *it != node);

    // Deviation: as in Chromium, a URL that cannot be parsed gets no event.
    let href = link.attribute("href").filter(|it| !it.trim_ascii().is_empty());
    let url = href.and_then(|href| resolve_url(scope, href).ok());
    if has_keyword(&link, "rel", "prefetch") {
        url.iter().for_each(|url| hints::prefetch(scope, node, &settings, url.clone()));
    }
    if matches_media(scope, link.attribute("media")) {
        hints::preload_if_asked(scope, node, &settings);
    } else {
        Document::of(scope).links.awaiting_media.push(node);
    }
    match url.filter(|_| is_sheet && !link.has("disabled") && is_for_css(&link)) {
        Some(url) => fetch_linked_sheet(scope, node, &link, settings, url),
        None => remove_linked_sheet(scope, node),
    }
}

fn is_for_css(link: &Element) -> bool {
    let essence = link.attribute("type").and_then(|it| it.split(';').next()).unwrap_or_default();
    essence.trim_ascii().is_empty() || essence.trim_ascii().eq_ignore_ascii_case("text/css")
}

/// Called when the viewport has changed.
pub(crate) fn preload_what_now_matches(scope: &mut Scope) {
    let waiting = std::mem::take(&mut Document::of(scope).links.awaiting_media);
    for node in waiting {
        let matches = matches_media(scope, scope.dom().attribute(node, "media"));
        let settings = Document::of(scope).links.processed.get(&node).cloned();
        match settings.filter(|_| matches) {
            Some(settings) => hints::preload_if_asked(scope, node, &settings),
            None => Document::of(scope).links.awaiting_media.push(node),
        }
    }
}
