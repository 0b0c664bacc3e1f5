//! The areas that show a document's selection.

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::Dom;
use rustc_hash::FxHashMap;
use style::values::computed::UserSelect;
use vello_cpu::kurbo::Rect;

use crate::boxes;
use crate::mirror::Mirror;
use crate::text_places::TextPlaces;

/// By the box that has the lines, and in its space.
#[derive(Default)]
pub(crate) struct SelectedAreas {
    pub(crate) text: FxHashMap<BlitzId, Vec<Rect>>,
    /// Only where the user can type.
    pub(crate) caret: Option<(BlitzId, Rect)>,
}

fn is_selectable(node: &Node) -> bool {
    let mut around = boxes::inclusive_ancestors(node)
        .filter_map(|it| Some(it.primary_styles()?.clone_user_select()));
    around.find(|it| *it != UserSelect::Auto) != Some(UserSelect::None)
}

pub(crate) fn selected_areas(mirror: &Mirror, dom: &Dom) -> SelectedAreas {
    let mut areas = SelectedAreas::default();
    let Some(selection) = &dom.page(mirror.document).selection else { return areas };
    let ([start, end], mut places) = (selection.points(), TextPlaces::new(mirror, dom));
    if start == end {
        let has_focus = dom.editing_host(start.0).is_some_and(|it| dom.takes_typing(it));
        let caret = has_focus.then(|| places.caret(start)).flatten();
        areas.caret = caret.map(|(holder, area)| (holder.id, Rect { x1: area.x0 + 1.0, ..area }));
        return areas;
    }
    for (node, part) in dom.texts_between([start, end]) {
        let is_shown = !part.is_empty() && mirror.shown(node).is_some_and(is_selectable);
        if let Some((holder, found)) =
            is_shown.then(|| places.areas(node, [part.start, part.end], true)).flatten()
        {
            areas.text.entry(holder.id).or_default().extend(found);
        }
    }
    areas
}
