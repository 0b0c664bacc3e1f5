//! What a form would send. `FormData` makes the entries, from what these functions give it.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set>

use boa_engine::{JsString, JsValue};
use jsloop_dom::{Dom, NodeId};

use super::files::selected_files;
use super::form::check_submitter;
use super::guards::{Phase, in_phase, is_in_phase};
use super::internals::submission_value;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::dom::event::{EVENT, Event, construct_event, field, fields};
use crate::realm::webidl::{Call, Interface, Member, Outcome, implements, method};

pub(super) static FORM_DATA_EVENT: Interface =
    Interface::new("FormDataEvent", &[&[field("formData", fields::NULLABLE)]])
        .extends(&EVENT)
        .constructor(2, construct_form_data_event);

/// Its member is required.
fn construct_form_data_event(c: &mut Call) -> Outcome {
    let event = construct_event(c)?;
    let form_data =
        event.as_object().and_then(|it| Some(it.downcast_ref::<Event>()?.field("formData")));
    if form_data.is_some_and(|value| implements(&value, "FormData")) {
        return Ok(event);
    }
    Err(c.error("formData is not of type 'FormData'"))
}

pub(super) const ENTRY_LIST_HOST: &[Member] = &[
    method("formEntries", 3, form_entries),
    method("fireFormData", 2, |c| {
        let (form, fields) = (c.node_arg(0)?, [("formData", c.arg(1))]);
        in_phase(c, form, Phase::ConstructingEntryList, |scope| {
            fire_with(scope, form, &FORM_DATA_EVENT, "formdata", Flags::BUBBLES, fields)
        });
        c.ret(())
    }),
];

/// Where the image button that was last activated was clicked.
///
/// <https://html.spec.whatwg.org/multipage/input.html#concept-input-type-image-coordinate>
#[derive(Default)]
pub(super) struct SelectedCoordinate(pub(super) Option<(NodeId, [i32; 2])>);

pub(super) fn selected_coordinate(scope: &Scope, button: NodeId) -> [i32; 2] {
    let selected = scope.state::<SelectedCoordinate>().0.filter(|it| it.0 == button);
    selected.map(|it| it.1).unwrap_or_default()
}

fn form_entries(c: &mut Call) -> Outcome {
    const PREAMBLE: &str = "Failed to construct 'FormData': ";
    let (form, submitter, charset) = (c.node_arg(0)?, c.nullable_node_arg(1)?, c.string(2)?);
    check_submitter(c, form, submitter, PREAMBLE)?;
    if is_in_phase(c, form, Phase::ConstructingEntryList) {
        let message = format!("{PREAMBLE}The form is constructing entry list.");
        return Err(c.dom_exception("InvalidStateError", message));
    }
    let mut fields = c.dom().listed_elements(form);
    fields.retain(|&field| is_submitted(&c.dom(), field, submitter));
    let entries = fields.into_iter().flat_map(|field| entries_of(c, field, &charset));
    let pairs: Vec<_> = entries.map(|(name, value)| vec![text(&name), value]).collect();
    c.ret(pairs)
}

fn text(text: &str) -> JsValue {
    JsString::from(text).into()
}

/// Deviation: as in Chromium, being in a datalist does not keep a field out.
fn is_submitted(dom: &Dom, field: NodeId, submitter: Option<NodeId>) -> bool {
    !dom.is_disabled_control(field)
        && match dom.input_type(field) {
            "button" | "image" | "reset" | "submit" => submitter == Some(field),
            "checkbox" | "radio" => dom.is_checked(field),
            _ => !dom.is_one_of(field, "fieldset object output"),
        }
}

/// Null stands for a file input with no file.
fn entries_of(scope: &Scope, field: NodeId, charset: &str) -> Vec<(String, JsValue)> {
    let dom = scope.dom();
    let name = dom.attribute(field, "name").unwrap_or_default();
    if dom.is_custom_control(field) {
        // A list of entries has names of its own.
        let is_list = |value: &JsValue| value.as_object().is_some_and(|it| it.is_array());
        let value = submission_value(scope, field).filter(|it| !name.is_empty() || is_list(it));
        return Vec::from_iter(value.map(|value| (name.into(), value)));
    }
    let values = match dom.input_type(field) {
        "image" => return coordinate_entries(scope, field, name),
        _ if name.is_empty() => return Vec::new(),
        "file" if dom.control(field).file_names.is_empty() => vec![JsValue::null()],
        "file" => selected_files(scope, field).into_iter().map(Into::into).collect(),
        "hidden" if name.eq_ignore_ascii_case("_charset_") => vec![text(charset)],
        "submit" if dom.is_one_of(field, "input") => {
            vec![text(dom.attribute(field, "value").unwrap_or("Submit"))]
        }
        "" if dom.is_one_of(field, "select") => {
            let options = dom.selected_options(field).into_iter();
            options
                .filter(|&it| !dom.is_disabled_control(it))
                .map(|it| text(&dom.value(it)))
                .collect()
        }
        _ => vec![text(&dom.value(field))],
    };
    let entries = values.into_iter().map(|value| (name.to_owned(), value));
    entries.chain(direction_entry(&dom, field)).collect()
}

fn coordinate_entries(scope: &Scope, button: NodeId, name: &str) -> Vec<(String, JsValue)> {
    let [x, y] = selected_coordinate(scope, button);
    let prefix = if name.is_empty() { String::new() } else { format!("{name}.") };
    vec![(format!("{prefix}x"), x.into()), (format!("{prefix}y"), y.into())]
}

/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#attr-fe-dirname>
fn direction_entry(dom: &Dom, field: NodeId) -> Option<(String, JsValue)> {
    let applies = match dom.input_type(field) {
        "email" | "hidden" | "password" | "search" | "tel" | "text" | "url" => true,
        "submit" => dom.is_one_of(field, "input"),
        _ => dom.is_one_of(field, "textarea"),
    };
    let name = dom.attribute(field, "dirname").filter(|name| applies && !name.is_empty())?;
    Some((name.into(), text(if is_right_to_left(dom, field) { "rtl" } else { "ltr" })))
}

/// <https://html.spec.whatwg.org/multipage/dom.html#the-directionality>
fn is_right_to_left(dom: &Dom, field: NodeId) -> bool {
    let own_direction =
        |node| match dom.attribute(node, "dir").map(str::to_ascii_lowercase).as_deref() {
            Some("ltr") => Some(false),
            Some("rtl") => Some(true),
            Some("auto") if node == field => Some(starts_right_to_left(&dom.value(field))),
            Some("auto") => Some(starts_right_to_left(&dom.text_content(node)?)),
            _ => (dom.input_type(node) == "tel").then_some(false),
        };
    dom.shadow_including_ancestors(field).find_map(own_direction).unwrap_or(false)
}

/// By its first letter, and the blocks that Unicode keeps for such scripts.
fn starts_right_to_left(text: &str) -> bool {
    text.chars().find(|it| it.is_alphabetic()).is_some_and(|letter| {
        matches!(
            u32::from(letter),
            0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfeff | 0x10800..=0x10fff | 0x1e800..=0x1efff
        )
    })
}
