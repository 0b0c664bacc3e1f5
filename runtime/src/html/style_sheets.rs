//! `<style>` and `<link rel=stylesheet>`.

use std::rc::Rc;

use jsloop_dom::{Dom, Element, NodeId, local_name};
use jsloop_render::Sheet;

use super::loading::Stage;
use crate::dom::Flags;
use crate::host::Scope;
use crate::loader::decode;

pub(super) struct Link {
    /// Its identity tells a load whether it is still wanted.
    href: Rc<str>,
    sheet: Option<Sheet>,
}

fn style_sheet_href(link: &Element) -> Option<&str> {
    let rel = link.attribute("rel")?.to_ascii_lowercase();
    let has = |word| rel.split_ascii_whitespace().any(|it| it == word);
    let applies = has("stylesheet") && !has("alternate") && link.attribute("disabled").is_none();
    link.attribute("href").filter(|href| applies && !href.is_empty())
}

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/links.html#link-type-stylesheet>
    pub(super) fn update_link(&mut self, node: NodeId) {
        self.rendering().sheets_changed = true;
        let Some(element) = self.dom().element(node).cloned() else { return };
        let Some(href) = style_sheet_href(&element).filter(|_| self.dom().is_in_page(node)) else {
            return drop(self.document().links.remove(&node));
        };
        if self.document().links.get(&node).is_some_and(|link| *link.href == *href) {
            return;
        }
        let href = Rc::<str>::from(href);
        self.document().links.insert(node, Link { href: href.clone(), sheet: None });

        let blocks =
            u32::from(element.line.is_some() && self.document().loading.stage == Stage::Parsing);
        self.document().loading.blocking_sheets += blocks;
        self.delay_load_event();
        let interpret =
            |base, bytes: Vec<u8>| Ok(Sheet { text: decode(&bytes).into(), base, media: None });
        self.fetch(&href.clone(), interpret, move |scope, sheet| {
            let event = if sheet.is_some() { "load" } else { "error" };
            let stored = (scope.document().links.get_mut(&node))
                .filter(|link| Rc::ptr_eq(&link.href, &href))
                .map(|link| link.sheet = sheet);
            if stored.is_some() {
                scope.rendering().sheets_changed = true;
                scope.rendering().invalidated = true;
                scope.fire(node, event, Flags::NONE);
            }
            scope.document().loading.blocking_sheets -= blocks;
            scope.resource_finished();
        });
    }

    /// Gives the renderer the sheets in tree order, if they have changed.
    pub(super) fn update_style_sheets(&self) {
        if !std::mem::take(&mut self.rendering().sheets_changed) {
            return;
        }
        let (base, dom, document) = (self.base_url(), self.dom(), self.document());
        let sheet_of = |node| {
            let element = dom.element(node)?;
            let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
            let sheet = if element.name.local == local_name!("style") {
                let text =
                    element.attribute("type").is_none_or(is_css).then(|| dom.child_text(node))?;
                Sheet { text: text.into(), base: base.clone(), media: None }
            } else {
                document.links.get(&node)?.sheet.clone()?
            };
            Some(Sheet { media: element.attribute("media").map(str::to_owned), ..sheet })
        };
        let sheets = dom.descendant_elements(Dom::DOCUMENT).filter_map(sheet_of).collect();
        self.rendering().renderer.set_sheets(base, sheets);
    }
}
