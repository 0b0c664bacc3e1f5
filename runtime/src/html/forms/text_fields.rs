//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#textFieldSelection>

use boa_engine::JsResult;
use jsloop_dom::{Dom, NodeId};

use super::autocomplete::AUTOCOMPLETE;
use super::controls::{DEFAULT_TEXT, VALUE, length_limit, positive};
use crate::html::elements::reflect::{boolean, string};
use crate::html::input::focus::focus_by_script;
use crate::html::input::selection::select_by_script;
use crate::realm::webidl::{Call, Member, Outcome, ToJs, attribute, getter, method};

/// Of `<input>` and `<textarea>`.
pub(crate) const TEXT_FIELD: &[Member] = &[
    VALUE,
    AUTOCOMPLETE,
    string("dirName"),
    string("placeholder"),
    boolean("readOnly"),
    boolean("required"),
    length_limit("maxLength"),
    length_limit("minLength"),
    attribute(
        "selectionStart",
        |c| read_selection(c, |dom, field| dom.selection_range(field).0),
        |c| {
            let (start, field) = (c.unsigned_long(0)? as usize, selectable_field(c)?);
            let end = c.dom().selection_range(field).1;
            select_in_same_direction(c, field, (start, end.max(start)))
        },
    ),
    attribute(
        "selectionEnd",
        |c| read_selection(c, |dom, field| dom.selection_range(field).1),
        |c| {
            let (end, field) = (c.unsigned_long(0)? as usize, selectable_field(c)?);
            let start = c.dom().selection_range(field).0;
            select_in_same_direction(c, field, (start, end))
        },
    ),
    attribute(
        "selectionDirection",
        |c| read_selection(c, direction),
        |c| {
            let (is_backward, field) = (c.string(0)? == "backward", selectable_field(c)?);
            let range = c.dom().selection_range(field);
            select_by_script(c, field, range, is_backward);
            c.ret(())
        },
    ),
    method("select", 0, |c| {
        let field = c.node()?;
        if c.dom().is_text_field(field) {
            select_by_script(c, field, (0, usize::MAX), false);
        }
        // Deviation: in Chromium this takes the focus too.
        focus_by_script(c, field, true, None);
        c.ret(())
    }),
    method("setSelectionRange", 2, |c| {
        let range = (c.unsigned_long(0)? as usize, c.unsigned_long(1)? as usize);
        let is_backward = c.optional_string(2)?.as_deref() == Some("backward");
        let field = selectable_field(c)?;
        select_by_script(c, field, range, is_backward);
        c.ret(())
    }),
    method("setRangeText", 1, set_range_text),
];

#[derive(Clone, Copy)]
enum SelectionMode {
    Select,
    Start,
    End,
    Preserve,
}

const SELECTION_MODES: &[(&str, SelectionMode)] = &[
    ("select", SelectionMode::Select),
    ("start", SelectionMode::Start),
    ("end", SelectionMode::End),
    ("preserve", SelectionMode::Preserve),
];

pub(crate) const TEXT_AREA: &[Member] = &[
    getter("type", |c| c.ret("textarea")),
    getter("textLength", |c| c.read(|dom, node| dom.value(node).encode_utf16().count())),
    positive::<20>("cols"),
    positive::<2>("rows"),
    string("wrap"),
    DEFAULT_TEXT,
];

fn read_selection<T: ToJs>(c: &mut Call, read: fn(&Dom, NodeId) -> T) -> Outcome {
    c.read(|dom, field| dom.exposes_selection(field).then(|| read(dom, field)))
}

/// Deviation: in Chromium, the caret of a focused field always faces forward.
fn direction(dom: &Dom, field: NodeId) -> &'static str {
    let (start, end) = dom.selection_range(field);
    let is_live_caret = start == end && dom.focused(dom[field].document) == Some(field);
    if dom.is_selection_backward(field) && !is_live_caret { "backward" } else { "forward" }
}

fn selectable_field(c: &mut Call) -> JsResult<NodeId> {
    let field = c.node()?;
    if c.dom().exposes_selection(field) {
        return Ok(field);
    }
    let kind = c.dom().input_type(field);
    let problem = format!("The input element's type ('{kind}') does not support selection");
    Err(c.exception("InvalidStateError", &problem))
}

fn select_in_same_direction(c: &mut Call, field: NodeId, range: (usize, usize)) -> Outcome {
    let is_backward = direction(&c.dom(), field) == "backward";
    select_by_script(c, field, range, is_backward);
    c.ret(())
}

/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#dom-textarea/input-setrangetext>
fn set_range_text(c: &mut Call) -> Outcome {
    let text = c.string(0)?;
    let given = match c.args.len() {
        1 => None,
        2 => return Err(c.error("it takes 1, 3 or 4 arguments, but 2 were given")),
        _ => Some((c.unsigned_long(1)? as usize, c.unsigned_long(2)? as usize)),
    };
    let mode = match c.has(3) {
        true => c.given(3).enumeration(c, "SelectionMode", SELECTION_MODES)?,
        false => SelectionMode::Preserve,
    };
    let field = selectable_field(c)?;
    let old = c.dom().selection_range(field);
    let (start, end) = given.unwrap_or(old);
    if start > end {
        let problem = format!("The start ({start}) is larger than the end ({end})");
        return Err(c.exception("IndexSizeError", &problem));
    }

    let mut units: Vec<_> = c.dom().raw_value(field).encode_utf16().collect();
    let (start, end) = (start.min(units.len()), end.min(units.len()));
    units.splice(start..end, text.encode_utf16());
    c.mutate(|dom| dom.set_value_keeping_selection(field, &String::from_utf16_lossy(&units)));

    let new_end = start + text.encode_utf16().count();
    let moved = |place: usize, if_replaced| match place {
        _ if place > end => place - end + new_end,
        _ if place > start => if_replaced,
        _ => place,
    };
    let range = match mode {
        SelectionMode::Select => (start, new_end),
        SelectionMode::Start => (start, start),
        SelectionMode::End => (new_end, new_end),
        SelectionMode::Preserve => (moved(old.0, start), moved(old.1, new_end)),
    };
    select_by_script(c, field, range, false);
    c.ret(())
}
