//! Copying, cutting and pasting text.
//!
//! <https://w3c.github.io/clipboard-apis/#clipboard-actions>

use std::cell::RefCell;

use boa_engine::{JsData, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::NodeId;

use super::editing::{delete_for_cut, paste_into};
use super::keyboard::key_target;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::dom::event::fields::OBJECT;
use crate::dom::event::{EVENT, event_interface, field};
use crate::html::navigation::tab::Tab;
use crate::html::rendering::update::laid_out;
use crate::realm::webidl::{Call, Interface, Outcome, getter, method};

const PLAIN: &str = "text/plain";

pub(crate) static CLIPBOARD_EVENT: Interface =
    event_interface("ClipboardEvent", &EVENT, &[&[field("clipboardData", OBJECT)]]);

/// It holds strings, each with its type.
#[derive(Trace, Finalize, JsData)]
struct DataTransfer(#[unsafe_ignore_trace] RefCell<Vec<(String, String)>>);

/// A page cannot name it, since it has no items and no files.
static DATA_TRANSFER: Interface = Interface::new(
    "DataTransfer",
    &[&[
        getter("types", |c| {
            let types: Vec<_> = c
                .this::<DataTransfer>()?
                .borrow()
                .data()
                .0
                .borrow()
                .iter()
                .map(|it| it.0.clone())
                .collect();
            c.ret(types)
        }),
        method("getData", 1, |c| {
            let format = format_argument(c)?;
            let data = c.this::<DataTransfer>()?.borrow().data().get(&format);
            c.ret(data.unwrap_or_default())
        }),
        method("setData", 2, |c| {
            let (format, data) = (format_argument(c)?, c.string(1)?);
            replace_data(c, Some(format), Some(data))
        }),
        method("clearData", 0, |c| {
            let format = c.has(0).then(|| format_argument(c)).transpose()?;
            replace_data(c, format, None)
        }),
    ]],
);

impl DataTransfer {
    fn get(&self, format: &str) -> Option<String> {
        self.0.borrow().iter().find(|it| it.0 == format).map(|it| it.1.clone())
    }
}

fn format_argument(c: &mut Call) -> boa_engine::JsResult<String> {
    let format = c.string(0)?.to_ascii_lowercase();
    Ok(if format == "text" { PLAIN.into() } else { format })
}

/// With no format, it is all of them.
fn replace_data(c: &mut Call, format: Option<String>, data: Option<String>) -> Outcome {
    let transfer = c.this::<DataTransfer>()?;
    let transfer = transfer.borrow();
    let all = &mut transfer.data().0.borrow_mut();
    all.retain(|it| format.as_ref().is_some_and(|format| it.0 != *format));
    all.extend(format.zip(data));
    Ok(JsValue::undefined())
}

/// Returns an error if it was canceled, with any text that a listener gave.
fn fire_clipboard_event(
    scope: &mut Scope,
    kind: &str,
    text: Option<String>,
) -> Result<(), Option<String>> {
    let items = text.map(|it| (PLAIN.into(), it)).into_iter().collect();
    let transfer = scope.create(&DATA_TRANSFER, DataTransfer(RefCell::new(items)));
    let fields = [("clipboardData", transfer.clone().into())];
    match fire_with(scope, key_target(scope), &CLIPBOARD_EVENT, kind, Flags::USER_INPUT, fields) {
        true => Ok(()),
        false => Err(transfer.downcast_ref::<DataTransfer>().and_then(|it| it.get(PLAIN))),
    }
}

fn selected_text(scope: &Scope, target: NodeId) -> String {
    if !scope.dom().is_text_field(target) {
        return laid_out(scope).selected_text();
    }
    let dom = scope.dom();
    let ((start, end), value) = (dom.selection_range(target), dom.raw_value(target));
    let units = value.encode_utf16().take(end).skip(start);
    String::from_utf16_lossy(
        &units.filter(|_| dom.input_type(target) != "password").collect::<Vec<_>>(),
    )
}

pub(super) fn copy(scope: &mut Scope, cuts: bool) {
    let outcome = fire_clipboard_event(scope, if cuts { "cut" } else { "copy" }, None);
    let target = key_target(scope);
    let text =
        outcome.clone().map_or_else(Option::unwrap_or_default, |()| selected_text(scope, target));
    if text.is_empty() {
        return;
    }
    let tab = Tab::of(scope);
    tab.screen.borrow_mut().iter_mut().for_each(|screen| screen.copy(&text));
    tab.clipboard.replace(text);
    if cuts && outcome.is_ok() && scope.dom().is_text_field(target) {
        delete_for_cut(scope, target);
    }
}

pub(super) fn paste(scope: &mut Scope) {
    let tab = Tab::of(scope);
    let of_system = tab.screen.borrow_mut().as_mut().and_then(|screen| screen.paste());
    let text = of_system.unwrap_or_else(|| tab.clipboard.borrow().clone());
    let proceeds =
        fire_clipboard_event(scope, "paste", Some(text.clone()).filter(|it| !it.is_empty()))
            .is_ok();
    let target = key_target(scope);
    if proceeds && !text.is_empty() && scope.dom().is_text_field(target) {
        paste_into(scope, target, &text);
    }
}
