//! Forms and their controls.
//!
//! <https://html.spec.whatwg.org/multipage/forms.html>

pub(crate) mod activation;
mod autocomplete;
mod collections;
mod constraints;
pub(crate) mod controls;
pub(crate) mod dialog;
mod entry_list;
pub(crate) mod files;
mod form;
mod gauges;
mod guards;
mod input;
mod internals;
pub(crate) mod persisted_state;
pub(crate) mod select;
pub(crate) mod submission;
pub(crate) mod text_fields;
pub(crate) mod toggling;

pub(crate) use self::collections::with_named_items;
pub(crate) use self::constraints::CONSTRAINTS;
pub(crate) use self::controls::{
    BUTTON, CONTROL, FIELDSET, LABEL, LEGEND, LISTED, OUTPUT, SUBMITTER,
};
pub(crate) use self::dialog::DIALOG;
pub(crate) use self::form::FORM;
pub(crate) use self::gauges::{METER, PROGRESS};
pub(crate) use self::input::INPUT;
pub(crate) use self::select::{DATA_LIST, OPTION, SELECT, construct_option};
pub(crate) use self::text_fields::{TEXT_AREA, TEXT_FIELD};
pub(crate) use self::toggling::TOGGLE_EVENT;
use crate::realm::api::{Api, Script};

pub(crate) static FORMS: Api = Api {
    interfaces: &[
        &collections::CONTROLS_COLLECTION,
        &collections::OPTIONS_COLLECTION,
        &collections::RADIO_NODE_LIST,
        &constraints::VALIDITY_STATE,
        &entry_list::FORM_DATA_EVENT,
        &files::FILE_LIST,
        &internals::ELEMENT_INTERNALS,
        &submission::SUBMIT_EVENT,
        &TOGGLE_EVENT,
    ],
    partials: &[("HTMLElement", internals::HTML_ELEMENT_MEMBERS)],
    scripts: &[Script {
        text: include_str!("internals.js"),
        globals: "CustomStateSet",
        internal: "customStateSet entriesOf",
    }],
    host: &[entry_list::ENTRY_LIST_HOST, internals::INTERNALS_HOST],
    ..Api::NONE
};
