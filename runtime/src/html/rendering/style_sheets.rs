//! `<style>`, and which of the page's sheets apply.

use std::rc::Rc;

use jsloop_dom::{Element, NodeId, local_name};
use jsloop_event_loop::TaskSource;
use jsloop_render::{Scope as SheetScope, Sheet};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::iframes::measure_viewport;
use super::media::matches_media;
use super::sheet_fetching::fetch_references;
use super::sheet_resources::{
    Origin, describe_page_to_resources, sheet_resources, take_in_late_resources,
};
use super::sheet_waits::{Hold, Wait, When};
use super::update::Rendering;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire};
use crate::html::documents::document::Document;
use crate::html::elements::link::has_keyword;
use crate::html::elements::link::sheet_links::{is_explicitly_enabled, linked_sheet};
use crate::outside::fetch::Referrer;
use crate::realm::urls::base_url;

#[derive(Default)]
pub(crate) struct StyleSheets {
    pub(crate) awaiting_load_event: FxHashSet<NodeId>,
    /// Of each `<style>` whose imports may be loading.
    holds: FxHashMap<NodeId, Hold>,
    /// <https://drafts.csswg.org/cssom/#preferred-css-style-sheet-set-name>
    preferred_title: Option<String>,
    /// What script has made of an element's sheet.
    pub(crate) edited: FxHashMap<NodeId, Rc<str>>,
    /// By document or shadow root.
    pub(crate) adopted: FxHashMap<NodeId, Vec<Rc<str>>>,
}

/// Whether a sheet may name something that has to be fetched with it.
fn may_import(css: &str) -> bool {
    let mut after_signs = css.split('@').skip(1).filter_map(|rest| rest.get(..4));
    after_signs.any(|it| ["font", "impo"].iter().any(|name| it.eq_ignore_ascii_case(name)))
}

pub(crate) fn restyle(scope: &Scope) {
    let mut rendering = Rendering::of(scope);
    (rendering.sheets_changed, rendering.invalidated) = (true, true);
}

/// For a sheet that has no URL of its own.
fn origin_of_inline_sheets(scope: &Scope) -> Origin {
    Origin { base: base_url(scope), referrer: Referrer::Client, policy: None }
}

/// <https://html.spec.whatwg.org/multipage/semantics.html#update-a-style-block>
pub(crate) fn update_style(scope: &mut Scope, node: NodeId, text_changed: bool) {
    restyle(scope);
    if text_changed {
        Document::of(scope).sheets.edited.remove(&node);
    }
    let earlier = Document::of(scope).sheets.holds.remove(&node);
    earlier.iter().for_each(|hold| hold.abandon(scope));
    if !scope.dom().is_in_page(node) || !scope.dom().element(node).is_some_and(holds_css) {
        return;
    }
    note_title(scope, node);
    let css = scope.dom().child_text(node);
    if may_import(&css) {
        return fetch_for_style(scope, node, &css);
    }
    // Changes within one task make one event.
    if Document::of(scope).sheets.awaiting_load_event.insert(node) {
        scope.queue_task("style sheet event", TaskSource::DomManipulation, move |scope| {
            Document::of(scope).sheets.awaiting_load_event.remove(&node);
            if !Document::of(scope).sheets.holds.contains_key(&node) {
                fire(scope, node, "load", Flags::NONE);
            }
        });
    }
}

fn fetch_for_style(scope: &mut Scope, node: NodeId, css: &str) {
    let (hold, wrapper) = (Hold::new(scope, node, false), scope.wrap(node));
    Document::of(scope).sheets.holds.insert(node, hold.clone());
    let own = hold.clone();
    let wait = Wait::new(hold, move |scope, event| {
        if Document::of(scope).sheets.holds.get(&node).is_some_and(|it| it.is(&own)) {
            fire(scope, node, event, Flags::NONE);
        }
        drop(wrapper);
    });
    fetch_references(scope, &origin_of_inline_sheets(scope), css, &wait);
    wait.release(scope, false, When::AtOnce);
}

fn holds_css(style: &Element) -> bool {
    style.attribute("type").is_none_or(|it| it.is_empty() || it.eq_ignore_ascii_case("text/css"))
}

/// A sheet in a shadow tree has none.
fn title_of(scope: &Scope, node: NodeId) -> Option<String> {
    let dom = scope.dom();
    let title = dom.attribute(node, "title").filter(|it| !it.is_empty());
    title.filter(|_| !dom.is_in_shadow_tree(node)).map(str::to_owned)
}

/// The first title names the set of sheets that applies.
pub(crate) fn note_title(scope: &Scope, node: NodeId) {
    if let Some(title) = title_of(scope, node) {
        Document::of(scope).sheets.preferred_title.get_or_insert(title);
    }
}

fn applies(scope: &Scope, node: NodeId) -> bool {
    let dom = scope.dom();
    let preferred = Document::of(scope).sheets.preferred_title.clone();
    let is_chosen = match title_of(scope, node).zip(preferred) {
        Some((title, preferred)) => title == preferred,
        None => !dom.element(node).is_some_and(|it| has_keyword(it, "rel", "alternate")),
    };
    (is_chosen || is_explicitly_enabled(scope, node))
        && matches_media(scope, dom.attribute(node, "media"))
}

/// The element's own sheet, whatever script has made of it, and whether it is opaque.
pub(crate) fn sheet_of(scope: &Scope, node: NodeId) -> Option<(Sheet, bool)> {
    let dom = scope.dom();
    let element = dom.element(node).filter(|_| dom.is_in_page(node))?;
    let (text, base, is_opaque) = match element.name.local {
        local_name!("style") if holds_css(element) => {
            (dom.child_text(node).into(), base_url(scope), false)
        }
        local_name!("link") => {
            linked_sheet(scope, node).map(|it| (it.text, it.origin.base, it.is_opaque))?
        }
        _ => return None,
    };
    Some((Sheet { text, base, scope: SheetScope::Everything }, is_opaque))
}

/// What script has put into a sheet is fetched when layout asks for it.
fn learn_from_scripted_sheet(scope: &Scope, base: &Url, css: &str) {
    if may_import(css) {
        let origin = Origin { base: base.clone(), ..origin_of_inline_sheets(scope) };
        sheet_resources(scope).learn(&origin, css);
    }
}

/// Makes the document ready to be styled.
pub(crate) fn update_style_sheets(scope: &Scope) {
    measure_viewport(scope);
    take_in_style_sheets(scope);
}

/// Gives the renderer the sheets in the order of the cascade, if they have changed.
pub(super) fn take_in_style_sheets(scope: &Scope) {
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
    let mut roots: Vec<_> =
        shadow_roots.map(|root| (root, SheetScope::Shadow(root.number()))).collect();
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
            // An empty sheet keeps the place, so that those after it are not parsed again.
            let text = if applies(scope, node) { edited.unwrap_or(sheet.text) } else { "".into() };
            sheets.push(Sheet { text, base: sheet.base, scope: reach });
        }
        let adopted = Document::of(scope).sheets.adopted.get(&root).cloned().unwrap_or_default();
        adopted.iter().for_each(|text| learn_from_scripted_sheet(scope, &base, text));
        sheets.extend(adopted.into_iter().map(|text| Sheet {
            text,
            base: base.clone(),
            scope: reach,
        }));
    }
    Rendering::of(scope).renderer.set_sheets(base, sheets);
}
