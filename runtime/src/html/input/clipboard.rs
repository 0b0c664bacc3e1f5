//! Copying, cutting and pasting text.
//!
//! <https://w3c.github.io/clipboard-apis/#clipboard-actions>

use jsloop_dom::NodeId;

use super::data_transfer::{DataTransfer, Mode, PLAIN, Store};
use super::editing::{delete_for_cut, paste_into};
use super::keyboard::key_target;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::dom::event::fields::OBJECT;
use crate::dom::event::{EVENT, event_interface, field};
use crate::html::editing::commands::{Edit, edit_for_user};
use crate::html::editing::selecting::{selected_host, selected_text, selection};
use crate::html::navigation::tab::Tab;
use crate::realm::webidl::Interface;

pub(crate) static CLIPBOARD_EVENT: Interface =
    event_interface("ClipboardEvent", &EVENT, &[&[field("clipboardData", OBJECT)]]);

/// Each text with its type.
pub(crate) type Contents = Vec<(String, String)>;

pub(crate) fn plain_text(contents: &Contents) -> &str {
    contents.iter().find(|it| it.0 == PLAIN).map_or("", |it| &it.1)
}

pub(crate) fn plain_contents(text: String) -> Contents {
    Vec::from_iter((!text.is_empty()).then(|| (PLAIN.into(), text)))
}

/// The element that the selection begins in, or else the one that has the keyboard.
fn target(scope: &Scope) -> NodeId {
    let (dom, keys) = (scope.dom(), key_target(scope));
    let points = selection(scope).map(|it| it.points()).filter(|_| !dom.is_text_field(keys));
    let start = points.filter(|[start, end]| start != end || dom.is_editable_content(start.0));
    let node = start.map(|[start, _]| dom.child_at(start).unwrap_or(start.0));
    node.and_then(|it| dom.inclusive_ancestors(it).find(|&it| dom.is_element(it))).unwrap_or(keys)
}

/// Returns an error if it was canceled, with what the listeners gave.
fn fire_clipboard_event(scope: &mut Scope, kind: &str, store: Store) -> Result<(), Contents> {
    let (DataTransfer(store), object) = DataTransfer::create(scope, store);
    let fields = [("clipboardData", object)];
    let proceeds =
        fire_with(scope, target(scope), &CLIPBOARD_EVENT, kind, Flags::USER_INPUT, fields);
    store.borrow_mut().mode = Mode::Gone;
    if proceeds { Ok(()) } else { Err(store.borrow().texts()) }
}

/// Other programs get only the plain text.
pub(crate) fn write_clipboard(scope: &Scope, contents: Contents) {
    let tab = Tab::of(scope);
    tab.screen.borrow_mut().iter_mut().for_each(|screen| screen.copy(plain_text(&contents)));
    tab.clipboard.replace(contents);
}

pub(crate) fn copy(scope: &mut Scope, cuts: bool) {
    let outcome = fire_clipboard_event(scope, if cuts { "cut" } else { "copy" }, Store::default());
    let (target, deletes) = (key_target(scope), cuts && outcome.is_ok());
    let contents = outcome.err().unwrap_or_else(|| plain_contents(selected_text(scope)));
    if contents.is_empty() {
        return;
    }
    write_clipboard(scope, contents);
    if deletes && scope.dom().is_text_field(target) {
        delete_for_cut(scope, target);
    } else if deletes {
        edit_for_user(scope, &Edit::Cut);
    }
}

pub(super) fn paste(scope: &mut Scope) {
    let tab = Tab::of(scope);
    let of_system = tab.screen.borrow_mut().as_mut().and_then(|screen| screen.paste());
    let own = tab.clipboard.borrow().clone();
    let contents = of_system.filter(|it| it != plain_text(&own)).map_or(own, plain_contents);
    let proceeds =
        fire_clipboard_event(scope, "paste", Store::new(&contents, Mode::ReadOnly)).is_ok();
    let (target, text) = (key_target(scope), plain_text(&contents));
    if !proceeds || text.is_empty() {
    } else if scope.dom().is_text_field(target) {
        paste_into(scope, target, text);
    } else if selected_host(scope).is_some() {
        let (_, transfer) = DataTransfer::create(scope, Store::new(&contents, Mode::ReadOnly));
        edit_for_user(scope, &Edit::Paste(text.into(), transfer));
    }
}
