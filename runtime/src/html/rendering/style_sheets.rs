//! `<style>`, and which of the page's sheets apply.

use std::cell::RefCell;
use std::rc::Rc;

use jsloop_dom::{Element, NodeId, local_name};
use jsloop_event_loop::TaskSource;
use jsloop_render::{Scope as SheetScope, Sheet};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::iframes::measure_viewport;
use super::media::matches_media;
use super::scripted_sheets::ScriptedSheet;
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
    pub(crate) edited: FxHashMap<NodeId, Rc<RefCell<ScriptedSheet>>>,
    /// One for each font that script has added.
    pub(crate) font_rules: Vec<Rc<str>>,
    /// By document or shadow root.
    pub(crate) adopted: FxHashMap<NodeId, Vec<Rc<RefCell<ScriptedSheet>>>>,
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
pub(crate) fn sheet_of(scope: &Scope, node: NodeId, document_base: &Url) -> Option<(Sheet, bool)> {
    let dom = scope.dom();
    let element = dom.element(node).filter(|_| dom.is_in_page(node))?;
    let (text, base, is_opaque) = match element.name.local {
        local_name!("style") if holds_css(element) => {
            (dom.child_text(node).into(), document_base.clone(), false)
        }
        local_name!("link") => {
            linked_sheet(scope, node).map(|it| (it.text, it.origin.base, it.is_opaque))?
        }
        _ => return None,
    };
    Some((Sheet { text, base, scope: SheetScope::Everything }, is_opaque))
}

/// What script has put into a sheet is fetched when layout asks for it.
fn scripted_piece(scope: &Scope, text: Rc<str>, base: &Url) -> Sheet {
    if may_import(&text) {
        let origin = Origin { base: base.clone(), ..origin_of_inline_sheets(scope) };
        sheet_resources(scope).learn(&origin, &text);
    }
    Sheet { text, base: base.clone(), scope: SheetScope::Everything }
}

fn pieces_of(scope: &Scope, sheet: &RefCell<ScriptedSheet>, base: &Url) -> Vec<Sheet> {
    sheet.borrow().texts().into_iter().map(|it| scripted_piece(scope, it, base)).collect()
}

pub(crate) fn sheets_of_document(scope: &Scope) -> Vec<Sheet> {
    sheets_in(scope, scope.document(), &base_url(scope))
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
    let (base, dom) = (base_url(scope), scope.dom());
    // A tree that has adopted sheets may come into the page with no word of that.
    let mut roots: Vec<_> = Document::of(scope).sheets.adopted.keys().copied().collect();
    let all = dom.shadow_including_descendants(scope.document());
    roots.extend(all.take_while(|_| dom.has_shadow_trees()));
    roots.retain(|&it| dom.shadow_host(it).is_some());
    roots.sort_unstable();
    roots.dedup();
    let reach = if dom.has_shadow_trees() { SheetScope::Document } else { SheetScope::Everything };
    let fonts = Document::of(scope)
        .sheets
        .font_rules
        .clone()
        .into_iter()
        .map(|it| scripted_piece(scope, it, &base));
    let own = sheets_of_document(scope).into_iter().chain(fonts);
    let own = own.map(|sheet| Sheet { scope: reach, ..sheet }).collect();
    let trees = roots.into_iter().map(|root| (root, sheets_in(scope, root, &base))).collect();
    let renderer = &mut Rendering::of(scope).renderer;
    renderer.set_shadow_sheets(trees);
    renderer.set_sheets(base, own);
}

/// <https://drafts.csswg.org/cssom/#documentorshadowroot-final-css-style-sheets>
fn sheets_in(scope: &Scope, root: NodeId, base: &Url) -> Vec<Sheet> {
    let mut sheets = Vec::new();
    for node in scope.dom().descendant_elements(root) {
        let Some((sheet, _)) = sheet_of(scope, node, base).filter(|_| applies(scope, node)) else {
            continue;
        };
        let edited = Document::of(scope).sheets.edited.get(&node).cloned();
        match edited {
            Some(edited) => sheets.extend(pieces_of(scope, &edited, &sheet.base)),
            None => sheets.push(sheet),
        }
    }
    let adopted = Document::of(scope).sheets.adopted.get(&root).cloned().unwrap_or_default();
    sheets.extend(adopted.iter().flat_map(|sheet| pieces_of(scope, sheet, base)));
    sheets
}
