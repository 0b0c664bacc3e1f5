//! <https://drafts.csswg.org/cssom-view/#the-mediaquerylist-interface>

use crate::dom::event::{EVENT, event_interface, field, fields};
use crate::html::rendering::media::ChangesOfPreferences;
use crate::html::rendering::stages::{Stage, set_stage};
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::webidl::{Interface, method};

pub(crate) static API: Api = Api {
    interfaces: &[&MEDIA_QUERY_LIST_EVENT],
    members: &[&[scripted::function("matchMedia", 1)]],
    scripts: &[Script {
        text: include_str!("media_queries.js"),
        globals: "MediaQueryList",
        internal: "matchMedia",
    }],
    host: &[&[
        method("atMediaQueryStage", 1, |c| set_stage(c, Stage::MediaQueries)),
        method("changesOfPreferences", 0, |c| Ok(c.shared::<ChangesOfPreferences>().0.into())),
    ]],
    ..Api::NONE
};

static MEDIA_QUERY_LIST_EVENT: Interface = event_interface(
    "MediaQueryListEvent",
    &EVENT,
    &[&[field("matches", fields::BOOLEAN), field("media", fields::STRING)]],
);
