//! <https://html.spec.whatwg.org/multipage/links.html#link-type-stylesheet>

use jsloop_dom::{Element, NodeId};
use url::Url;

use super::{Settings, has_keyword, is_current};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire};
use crate::html::documents::document::Document;
use crate::html::elements::images::element_options;
use crate::html::rendering::sheet_fetching::{LoadedSheet, fetch_references, fetch_sheet};
use crate::html::rendering::sheet_waits::{Hold, Wait};
use crate::html::rendering::style_sheets::{note_title, restyle};
use crate::outside::fetch::{Destination, FetchOptions};

#[derive(Default)]
pub(super) struct SheetLink {
    /// An old one stays until the next has come.
    sheet: Option<LoadedSheet>,
    hold: Option<Hold>,
}

pub(crate) fn linked_sheet(scope: &Scope, node: NodeId) -> Option<LoadedSheet> {
    Document::of(scope).links.sheets.get(&node)?.sheet.clone()
}

pub(crate) fn is_explicitly_enabled(scope: &Scope, node: NodeId) -> bool {
    Document::of(scope).links.explicitly_enabled.contains(&node)
}

pub(super) fn remove_linked_sheet(scope: &Scope, node: NodeId) {
    let Some(SheetLink { hold, .. }) = Document::of(scope).links.sheets.remove(&node) else {
        return;
    };
    hold.iter().for_each(|hold| hold.abandon(scope));
    Document::of(scope).sheets.edited.remove(&node);
    restyle(scope);
}

pub(super) fn fetch_linked_sheet(
    scope: &mut Scope,
    node: NodeId,
    link: &Element,
    settings: Settings,
    url: Url,
) {
    let is_alternate = has_keyword(link, "rel", "alternate");
    if !is_alternate {
        note_title(scope, node);
    }
    let hold = Hold::new(scope, node, is_alternate && !is_explicitly_enabled(scope, node));
    let earlier =
        Document::of(scope).links.sheets.entry(node).or_default().hold.replace(hold.clone());
    earlier.iter().for_each(|hold| hold.abandon(scope));

    let wanted = settings.clone();
    let wait = Wait::new(hold, move |scope, event| {
        if is_current(scope, node, &wanted) {
            fire(scope, node, event, Flags::NONE);
        }
    });
    let options = FetchOptions {
        integrity: link.attribute("integrity").unwrap_or_default().into(),
        ..element_options(&scope.dom(), node, Destination::Style)
    };
    fetch_sheet(scope, url, options, move |scope, loaded, when| {
        if !is_current(scope, node, &settings) {
            return;
        }
        if let Some(sheet) = &loaded {
            fetch_references(scope, &sheet.origin, &sheet.text, &wait);
        }
        let has_failed = loaded.is_none();
        Document::of(scope).sheets.edited.remove(&node);
        Document::of(scope).links.sheets.entry(node).or_default().sheet = loaded;
        restyle(scope);
        wait.release(scope, has_failed, when);
    });
}
