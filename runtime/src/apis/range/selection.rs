//! The host's functions for the selection, and for the geometry of text.

use boa_engine::{JsResult, JsValue};
use jsloop_dom::{Point, Selection};

use super::boundaries::{boundary_argument, wrap_boundary};
use crate::html::editing::moving::{Granularity, Move, modify_selection};
use crate::html::editing::selecting::{
    focus_selected_host, note_range_moved, place_at, selected_text, selection, set_selection,
};
use crate::html::input::InputState;
use crate::html::rendering::geometry::{dom_rect, element_at, metrics};
use crate::html::rendering::update::laid_out;
use crate::realm::webidl::{Call, Member, Outcome, method};

const GRANULARITIES: [(&str, Granularity); 7] = [
    ("character", Granularity::Character),
    ("word", Granularity::Word),
    ("line", Granularity::Line),
    ("lineboundary", Granularity::LineBoundary),
    ("paragraph", Granularity::Paragraph),
    ("paragraphboundary", Granularity::ParagraphBoundary),
    ("documentboundary", Granularity::DocumentBoundary),
];

pub(super) const HOST: &[Member] = &[
    method("selectedEnds", 0, selected_ends),
    method("isSelected", 1, |c| {
        let start = boundary_argument(c, 0)?;
        c.ret(selection(c).is_some_and(|it| std::rc::Rc::ptr_eq(&it.ends[0], &start)))
    }),
    method("setSelection", 0, |c| {
        let ends =
            c.has(0).then(|| JsResult::Ok([boundary_argument(c, 0)?, boundary_argument(c, 1)?]));
        set_selection(
            c,
            ends.transpose()?.map(|ends| Selection { ends, is_backward: c.boolean(2) }),
        );
        focus_selected_host(c);
        c.ret(())
    }),
    method("noteSelectionMoved", 0, |c| {
        note_range_moved(c);
        c.ret(())
    }),
    method("selectedText", 0, |c| c.ret(selected_text(c))),
    method("modifySelection", 3, |c| {
        let (extends, is_forward, name) = (c.boolean(0), c.boolean(1), c.string(2)?);
        match GRANULARITIES.iter().find(|it| it.0 == name) {
            Some(&(_, granularity)) => {
                modify_selection(c, Move { granularity, is_forward }, extends)
            }
            None if name.starts_with("sentence") => c.note_lack("moving a selection by sentences"),
            None => {}
        }
        c.ret(())
    }),
    method("rectsBetween", 2, rects_between),
    method("placeAt", 2, |c| {
        let point = (c.double(0)?, c.double(1)?).into();
        let Some((node, offset)) = element_at(c, point).and_then(|hit| place_at(c, hit, point))
        else {
            return Ok(JsValue::null());
        };
        let node = c.ret(node)?;
        c.ret(vec![node, offset.into()])
    }),
];

/// While the selection is in a text field, the document's is a caret before that.
fn selected_ends(c: &mut Call) -> Outcome {
    let field = c.state::<InputState>().selection.field.filter(|_| selection(c).is_none());
    let before_field =
        field.and_then(|it| c.dom().point_before(it).filter(|_| c.dom().is_in_page(it)));
    if let Some(point) = before_field {
        let ends = [point; 2].map(|it| c.dom_mut().create_boundary(it));
        c.dom_mut().page_mut(c.document()).selection = Some(Selection { ends, is_backward: false });
    }
    let Some(Selection { ends, is_backward }) = selection(c) else { return Ok(JsValue::null()) };
    let ends = c.ret(Vec::from(ends.map(wrap_boundary)))?;
    Ok(c.record([("ends", ends), ("isBackward", is_backward.into())]))
}

/// <https://drafts.csswg.org/cssom-view/#dom-range-getclientrects>
fn rects_between(c: &mut Call) -> Outcome {
    let [start, end]: [Point; 2] = [boundary_argument(c, 0)?.get(), boundary_argument(c, 1)?.get()];
    if !c.dom().is_in_page(start.0) {
        return c.ret(Vec::<JsValue>::new());
    }
    let areas = c.in_realm_of(start.0, |scope| {
        let nodes = Vec::from_iter(scope.dom().nodes_between([start, end]));
        let is_whole = |node| nodes.contains(&node) && !scope.dom().contains(node, end.0);
        let (mut areas, mut texts) =
            (Vec::new(), scope.dom().texts_between([start, end]).into_iter());
        for node in
            [start.0].into_iter().filter(|&it| scope.dom().is_text(it)).chain(nodes.iter().copied())
        {
            let (is_text, parent) = (scope.dom().is_text(node), scope.dom()[node].parent);
            if let Some((text, part)) = is_text.then(|| texts.next()).flatten() {
                areas.extend(laid_out(scope).text_areas(
                    &scope.dom(),
                    text,
                    [part.start, part.end],
                ));
            } else if is_whole(node) && !parent.is_some_and(is_whole) {
                areas.extend(metrics(scope, node).into_iter().flat_map(|it| it.client_rects));
            }
        }
        areas
    });
    let rects = areas.into_iter().map(|it| dom_rect(it, c)).collect::<JsResult<Vec<_>>>()?;
    c.ret(rects)
}
