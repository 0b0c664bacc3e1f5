//! Gives Blitz the page's style sheets in tree order.
//!
//! Blitz cascades sheets by the ids of their nodes, and reuses ids. So sheets hang on detached
//! holder elements, sorted by id, and never on the mirror's `<style>` and `<link>` elements.

use blitz_dom::{BaseDocument, NodeId, QualName, local_name, ns};
use style::stylesheets::Origin;

use crate::css::rewriting::for_blitz;
use crate::css::sheet::Sheet;

#[derive(Default)]
pub(crate) struct Holders(Vec<(NodeId, Option<Sheet>)>);

impl Holders {
    /// Has every sheet that refers to others parsed again.
    pub(crate) fn forget(&mut self) {
        let held = self.0.iter_mut().filter_map(|(_, sheet)| sheet.as_mut());
        held.filter(|it| it.text.contains('@')).for_each(|it| it.text = "".into());
    }

    pub(crate) fn assign(&mut self, blitz: &mut BaseDocument, sheets: &[Sheet]) {
        while self.0.len() < sheets.len() {
            let name = QualName::new(None, ns!(html), local_name!("div"));
            self.0.push((blitz.mutate().create_element(name, Vec::new()), None));
        }
        self.0.sort_by_key(|(holder, _)| *holder);
        let document_base = blitz.base_url().clone();
        for (index, (holder, held)) in self.0.iter_mut().enumerate() {
            let sheet = sheets.get(index);
            if held.as_ref() == sheet {
                continue;
            }
            let css = sheet.map(|it| for_blitz(&it.text, it.scope)).unwrap_or_default();
            blitz.set_base_url(sheet.map_or(&document_base, |sheet| &sheet.base).as_str());
            blitz.add_stylesheet_for_node(blitz.make_stylesheet(css, Origin::Author), *holder);
            *held = sheet.cloned();
        }
        blitz.set_base_url(document_base.as_str());
    }
}
