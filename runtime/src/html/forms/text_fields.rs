//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#textFieldSelection>

use jsloop_dom::{Dom, NodeId};

use super::controls::{DEFAULT_TEXT, VALUE};
use crate::dom::dispatch::Flags;
use crate::html::elements::reflect::{boolean, number, string};
use crate::html::rendering::update::fire_in_next_frame;
use crate::realm::webidl::{Call, Member, Outcome, ToJs, attribute, getter, method};

/// Of `<input>` and `<textarea>`.
pub(crate) const TEXT_FIELD: &[Member] = &[
    VALUE,
    string("autocomplete"),
    string("dirName"),
    string("placeholder"),
    boolean("readOnly"),
    boolean("required"),
    number::<-1>("maxLength"),
    number::<-1>("minLength"),
    attribute(
        "selectionStart",
        |c| read_selection(c, |dom, node| dom.selection_range(node).0),
        |c| {
            let (start, end) = (c.unsigned_long(0)? as usize, c.dom().selection_range(c.node()?).1);
            select(c, (start, end.max(start)))
        },
    ),
    attribute(
        "selectionEnd",
        |c| read_selection(c, |dom, node| dom.selection_range(node).1),
        |c| {
            let (end, start) = (c.unsigned_long(0)? as usize, c.dom().selection_range(c.node()?).0);
            select(c, (start.min(end), end))
        },
    ),
    attribute(
        "selectionDirection",
        |c| {
            read_selection(c, |dom, node| {
                if dom.control(node).selection.1 < dom.control(node).selection.0 {
                    "backward"
                } else {
                    "forward"
                }
            })
        },
        |c| {
            let (is_backward, (start, end)) =
                (c.string(0)? == "backward", c.dom().selection_range(c.node()?));
            select(c, if is_backward { (end, start) } else { (start, end) })
        },
    ),
    method("select", 0, |c| select(c, (0, usize::MAX))),
    method("setSelectionRange", 2, |c| {
        let (start, end) = (c.unsigned_long(0)? as usize, c.unsigned_long(1)? as usize);
        let is_backward = c.optional_string(2)?.as_deref() == Some("backward");
        select(c, if is_backward { (end, start.min(end)) } else { (start.min(end), end) })
    }),
    method("setRangeText", 1, |c| {
        let (text, old) = (c.string(0)?, c.dom().selection_range(c.node()?));
        let (start, end) = if c.has(2) {
            (c.unsigned_long(1)? as usize, c.unsigned_long(2)? as usize)
        } else {
            old
        };
        let (mode, new_end) = (c.optional_string(3)?, start + text.encode_utf16().count());
        c.write(|dom, node| dom.replace_range(node, (start, end), &text))?;
        let moved = |at: usize, within| {
            if at > end {
                at - end + new_end
            } else if at > start {
                within
            } else {
                at
            }
        };
        let selection = match mode.as_deref() {
            Some("select") => (start, new_end),
            Some("start") => (start, start),
            Some("end") => (new_end, new_end),
            _ => (moved(old.0, start), moved(old.1, new_end)),
        };
        select(c, selection)
    }),
];

pub(crate) const TEXT_AREA: &[Member] = &[
    getter("type", |c| c.ret("textarea")),
    getter("textLength", |c| c.read(|dom, node| dom.value(node).encode_utf16().count())),
    number::<20>("cols"),
    number::<2>("rows"),
    string("wrap"),
    DEFAULT_TEXT,
];

fn read_selection<T: ToJs>(c: &mut Call, read: fn(&Dom, NodeId) -> T) -> Outcome {
    c.read(|dom, node| exposes_selection(dom, node).then(|| read(dom, node)))
}

fn exposes_selection(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.input_type(node), "" | "password" | "search" | "tel" | "text" | "url")
}

fn select(c: &mut Call, (anchor, caret): (usize, usize)) -> Outcome {
    let node = c.node()?;
    if c.member != "select" && !exposes_selection(&c.dom(), node) {
        return Err(
            c.dom_exception("InvalidStateError", "This type of input does not support selection.")
        );
    }
    let length = c.dom().raw_value(node).encode_utf16().count();
    let selection = (anchor.min(length), caret.min(length));
    if c.dom().control(node).selection != selection {
        c.dom_mut().update_control(node, |it| it.selection = selection);
        fire_in_next_frame(c, node, "select", Flags::BUBBLES);
    }
    c.ret(())
}
