//! The edits that the user makes in an editing host, with their events.
//!
//! <https://w3c.github.io/input-events/#interface-InputEvent>

use boa_engine::{JsString, JsValue};
use jsloop_dom::{Dom, NodeId, Point};

use super::changes::{delete, empty_host, insert_line_break, insert_paragraph, insert_text};
use super::flow::{Caret, Flow};
use super::moving::{Granularity, Move, modify_selection, moved};
use super::selecting::{note_range_moved, select, selected_host, selection};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::html::input::editing::fire_text_input;
use crate::html::input::ui_events::INPUT_EVENT;
use crate::html::rendering::scrolling::scroll_into_view_at_once;
use crate::outside::remote::Modifiers;
use crate::realm::webidl::ToJs;

#[derive(Clone)]
pub(crate) enum Edit {
    Type(String),
    /// With the `DataTransfer` that it is from.
    Paste(String, JsValue),
    LineBreak,
    Paragraph,
    /// The selection, or if that is a caret, as far as the move goes.
    Delete(Move),
    Cut,
}

impl Edit {
    pub(crate) fn input_type(&self, has_range: bool) -> String {
        match self {
            Self::Type(_) => "insertText".into(),
            Self::Paste(..) => "insertFromPaste".into(),
            Self::LineBreak => "insertLineBreak".into(),
            Self::Paragraph => "insertParagraph".into(),
            Self::Cut => "deleteByCut".into(),
            Self::Delete(way) => {
                let what = if way.granularity == Granularity::Word && !has_range {
                    "Word"
                } else {
                    "Content"
                };
                format!("delete{what}{}", if way.is_forward { "Forward" } else { "Backward" })
            }
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Type(text) | Self::Paste(text, _) => Some(text),
            Self::LineBreak | Self::Paragraph => Some("\n"),
            Self::Delete(_) | Self::Cut => None,
        }
    }
}

fn is_plain(dom: &Dom, host: NodeId) -> bool {
    dom.attribute(host, "contenteditable")
        .is_some_and(|it| it.eq_ignore_ascii_case("plaintext-only"))
}

/// The host's content, and the part of it that the edit replaces.
fn target_of(scope: &Scope, edit: &Edit) -> Option<(Flow, [Caret; 2])> {
    let flow = Flow::of(scope, selected_host(scope)?);
    let [start, end] = selection(scope)?.points().map(|it| flow.caret_at(&scope.dom(), it));
    let other = match edit {
        Edit::Delete(way) if start == end => moved(scope, &flow, start, *way),
        _ => end,
    };
    Some((flow, [start.min(other), start.max(other)]))
}

/// Returns false if it was canceled. Only `beforeinput` has a range.
fn fire_input_event(
    scope: &mut Scope,
    host: NodeId,
    input_type: &str,
    edit: Option<&Edit>,
    range: Option<[Point; 2]>,
) -> bool {
    let (data, transfer) = match edit {
        Some(Edit::Type(text)) => (JsString::from(&**text).into(), JsValue::null()),
        Some(Edit::Paste(_, transfer)) => (JsValue::null(), transfer.clone()),
        _ => (JsValue::null(), JsValue::null()),
    };
    let ends = range
        .into_iter()
        .flatten()
        .flat_map(|(node, offset)| [scope.wrap(node).into(), JsValue::from(offset)]);
    let ends = Vec::from_iter(ends).to_js(scope).unwrap_or_default();
    let fields = [
        ("inputType", JsString::from(input_type).into()),
        ("data", data),
        ("dataTransfer", transfer),
        ("targetRange", ends),
    ];
    let (kind, flags) = if range.is_some() {
        ("beforeinput", Flags::USER_INPUT)
    } else {
        ("input", Flags::COMPOSED)
    };
    fire_with(scope, host, &INPUT_EVENT, kind, flags, fields)
}

/// The selection's element hears `beforeinput`, and its host hears `input`.
fn selected_element(scope: &Scope) -> Option<NodeId> {
    let dom = scope.dom();
    dom.focused(scope.document())
        .or_else(|| dom.editing_host(dom.page(scope.document()).selection.as_ref()?.points()[0].0))
}

pub(crate) fn edit_for_user(scope: &mut Scope, edit: &Edit) -> Option<()> {
    let (flow, [from, to]) = target_of(scope, edit)?;
    let selected = selection(scope)?.points();
    let has_range = selected[0] != selected[1];
    let range =
        if has_range || from == to { selected } else { [flow.point_onward(from), flow.point(to)] };
    let edit = match edit {
        Edit::Paragraph if is_plain(&scope.dom(), flow.root) => &Edit::LineBreak,
        edit => edit,
    };
    let target = selected_element(scope)?;
    let proceeds =
        fire_input_event(scope, target, &edit.input_type(has_range), Some(edit), Some(range))
            && edit.text().is_none_or(|text| fire_text_input(scope, target, text));
    proceeds.then(|| make_edit(scope, edit))?
}

/// With no `beforeinput`. `None` says that there was nothing to edit.
pub(super) fn make_edit(scope: &mut Scope, edit: &Edit) -> Option<()> {
    let (flow, [from, to]) = target_of(scope, edit)?;
    let (host, [start, end]) = (flow.root, selection(scope)?.points());
    let is_blank =
        matches!(&flow.paragraphs[..], [only] if only.units.is_empty() && only.block != host);
    let empties = is_blank && matches!(edit, Edit::Delete(way) if !way.is_forward);
    if empties {
        change(scope, |dom| empty_host(dom, host));
    } else if from != to {
        change(scope, |dom| delete(dom, &flow, [from, to]));
        // The caret may have gone with the text, which by itself tells nobody.
        note_range_moved(scope);
    }
    let breaks = match edit {
        Edit::LineBreak => insert_line_break,
        _ if is_plain(&scope.dom(), host) => insert_line_break,
        _ => insert_paragraph,
    };
    let text = if from == to && !empties { edit.text()? } else { edit.text().unwrap_or_default() };
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        if index > 0 {
            at_caret(scope, breaks)?;
        }
        if !line.is_empty() {
            at_caret(scope, |dom, flow, caret| insert_text(dom, flow, caret, line))?;
        }
    }
    at_caret(scope, |_, flow, caret| flow.point(caret));
    reveal_caret(scope);
    fire_input_event(scope, host, &edit.input_type(start != end), Some(edit), None);
    Some(())
}

fn change(scope: &mut Scope, steps: impl FnOnce(&mut Dom) -> Point) {
    let caret = scope.mutate(|dom| {
        let point = steps(dom);
        dom.create_boundary(point)
    });
    // A custom element's reaction may have moved it anywhere.
    if scope.dom().is_in_page(caret.get().0) {
        select(scope, [caret.get(); 2]);
    }
}

fn at_caret(scope: &mut Scope, steps: impl FnOnce(&mut Dom, &Flow, Caret) -> Point) -> Option<()> {
    let (flow, [caret, _]) = target_of(scope, &Edit::Cut)?;
    change(scope, |dom| steps(dom, &flow, caret));
    Some(())
}

fn reveal_caret(scope: &Scope) -> Option<()> {
    let (node, _) = selection(scope)?.anchor_and_focus()[1];
    let element = scope.dom().inclusive_ancestors(node).find(|&it| scope.dom().is_element(it))?;
    scroll_into_view_at_once(scope, element, ["nearest"; 2]);
    Some(())
}

/// For an edit that the page may make itself, and that jsloop cannot.
fn offer(scope: &mut Scope, input_type: &str, lack: &str) -> Option<()> {
    let (target, range) = (selected_element(scope)?, selection(scope)?.points());
    fire_input_event(scope, target, input_type, None, Some(range)).then(|| scope.note_once(lack))
}

/// Returns whether the key is one that deletes, formats or moves the caret.
pub(crate) fn edit_content_by_key(scope: &mut Scope, key: &str, modifiers: Modifiers) -> bool {
    let is_command = modifiers.control || modifiers.meta;
    let by_word =
        if modifiers.control || modifiers.alt { Granularity::Word } else { Granularity::Character };
    let is_forward = matches!(key, "ArrowDown" | "ArrowRight" | "Delete" | "End");
    let granularity = match &*key.to_ascii_lowercase() {
        "backspace" | "delete" => {
            edit_for_user(scope, &Edit::Delete(Move { granularity: by_word, is_forward }));
            return true;
        }
        letter @ ("b" | "i" | "u") if is_command => {
            let style =
                [("b", "formatBold"), ("i", "formatItalic")].into_iter().find(|it| it.0 == letter);
            offer(
                scope,
                style.map_or("formatUnderline", |it| it.1),
                "a key asked to format text, which jsloop lacks",
            );
            return true;
        }
        letter @ ("y" | "z") if is_command => {
            let input_type =
                if letter == "y" || modifiers.shift { "historyRedo" } else { "historyUndo" };
            offer(scope, input_type, "a key asked to undo or redo, which jsloop lacks");
            return true;
        }
        "arrowleft" | "arrowright" => by_word,
        "arrowup" | "arrowdown" => Granularity::Line,
        "home" | "end" if is_command => Granularity::DocumentBoundary,
        "home" | "end" => Granularity::LineBoundary,
        _ => return false,
    };
    modify_selection(scope, Move { granularity, is_forward }, modifiers.shift);
    reveal_caret(scope);
    true
}
