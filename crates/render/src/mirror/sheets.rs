//! Gives Blitz the page's style sheets in tree order.
//!
//! Blitz cascades sheets by the ids of their nodes, and reuses ids. So sheets hang on detached
//! holder elements, sorted by id, and never on the mirror's `<style>` and `<link>` elements. To move a
//! sheet restyles all that it may match, so the spare holders are kept where the last change was.

use blitz_dom::{BaseDocument, NodeId, QualName, local_name, ns};
use rustc_hash::FxHashMap;
use style::stylesheets::{DocumentStyleSheet, Origin};

use crate::css::rewriting::for_blitz;
use crate::css::sheet::{Sheet, common_ends};

const LEAST_SPARE: usize = 16;

struct Holder {
    id: NodeId,
    held: Option<(Sheet, DocumentStyleSheet)>,
}

#[derive(Default)]
pub(crate) struct Holders(Vec<Holder>);

impl Holders {
    /// Has every sheet that refers to others parsed again.
    pub(crate) fn forget(&mut self) {
        let held = self.0.iter_mut().filter_map(|it| it.held.as_mut()).map(|it| &mut it.0);
        held.filter(|it| it.text.contains('@')).for_each(|it| it.text = "".into());
    }

    /// No sheet may be empty.
    pub(crate) fn assign(&mut self, blitz: &mut BaseDocument, sheets: &[&Sheet]) {
        let wanted = self.plan(blitz, sheets);
        let mut parsed = FxHashMap::default();
        for (holder, sheet) in self.0.iter_mut().zip(&wanted) {
            if let Some((old, ready)) = holder.held.take_if(|held| Some(&held.0) != *sheet) {
                blitz.add_stylesheet_for_node(blitz.make_stylesheet("", Origin::Author), holder.id);
                parsed.insert(old, ready);
            }
        }
        let document_base = blitz.base_url().clone();
        for (holder, sheet) in self.0.iter_mut().zip(wanted) {
            let Some(sheet) = sheet.filter(|_| holder.held.is_none()) else { continue };
            blitz.set_base_url(sheet.base.as_str());
            let parse =
                || blitz.make_stylesheet(for_blitz(&sheet.text, sheet.scope), Origin::Author);
            let ready = parsed.remove(sheet).unwrap_or_else(parse);
            blitz.add_stylesheet_for_node(ready.clone(), holder.id);
            holder.held = Some((sheet.clone(), ready));
        }
        blitz.set_base_url(document_base.as_str());
    }

    /// What each holder is to have.
    fn plan<'a>(
        &mut self,
        blitz: &mut BaseDocument,
        sheets: &[&'a Sheet],
    ) -> Vec<Option<&'a Sheet>> {
        let held = self.0.iter().filter_map(|it| it.held.as_ref()).map(|it| &it.0);
        let (before, after) = common_ends(held, sheets.iter().copied());
        let changed = &sheets[before..sheets.len() - after];
        let taken: Vec<_> =
            (0..self.0.len()).filter(|&index| self.0[index].held.is_some()).collect();
        let (first, last) = (&taken[..before], &taken[taken.len() - after..]);
        let room =
            first.last().map_or(0, |it| it + 1)..last.first().copied().unwrap_or(self.0.len());
        // A new shadow tree's sheets go before all others, and the next one's before those.
        let grows_backwards = before == 0 && after > 0;
        let places: Vec<_> = if room.len() >= changed.len() {
            let start = if grows_backwards { room.end - changed.len() } else { room.start };
            [first, &Vec::from_iter(start..start + changed.len()), last].concat()
        } else {
            self.grow(blitz, 2 * sheets.len() + LEAST_SPARE);
            let leading = if grows_backwards { 0 } else { sheets.len() - after };
            (0..leading).chain(self.0.len() - (sheets.len() - leading)..self.0.len()).collect()
        };
        let mut wanted = vec![None; self.0.len()];
        places.into_iter().zip(sheets).for_each(|(index, &sheet)| wanted[index] = Some(sheet));
        wanted
    }

    fn grow(&mut self, blitz: &mut BaseDocument, count: usize) {
        while self.0.len() < count {
            let name = QualName::new(None, ns!(html), local_name!("div"));
            self.0.push(Holder { id: blitz.mutate().create_element(name, Vec::new()), held: None });
        }
        self.0.sort_by_key(|it| it.id);
    }
}
