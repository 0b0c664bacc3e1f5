//! <https://html.spec.whatwg.org/multipage/system-state.html#the-navigator-object>

use crate::agent::Scope;
use crate::html::rendering::stages::{Stage, set_stage};
use crate::outside::control::{LANGUAGES, Persona, USER_AGENT};
use crate::realm::api::{Api, Script};
use crate::realm::webidl::method;
use std::sync::Arc;

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("navigator.js"),
        globals: "Navigator navigator WorkerNavigator",
        internal: "",
    }],
    host: &[&[
        method("isOffline", 0, |c| {
            let is_cut_off = c.agent.options.persona().is_some_and(|persona| persona.is_offline);
            c.ret(is_cut_off || c.realm.access().offline)
        }),
        method("isControlled", 0, |c| c.ret(c.is_controlled())),
        method("userAgent", 0, |c| c.ret(persona(c).user_agent.as_deref().unwrap_or(USER_AGENT))),
        method("acceptedLanguages", 0, |c| {
            c.ret(persona(c).languages.as_deref().unwrap_or(LANGUAGES))
        }),
    ]],
    ..Api::NONE
};

/// Only a window has this.
pub(crate) static SCREEN: Api = Api {
    scripts: &[Script {
        text: include_str!("screen.js"),
        globals: "Screen screen VisualViewport visualViewport",
        internal: "",
    }],
    host: &[&[
        method("atVisualViewportStage", 1, |c| set_stage(c, Stage::VisualViewport)),
        method("emulatedScreen", 0, |c| {
            let size = persona(c).screen;
            let record = |(width, height): (u32, u32)| {
                c.record([("width", width.into()), ("height", height.into())])
            };
            Ok(size.map(record).unwrap_or_default())
        }),
    ]],
    ..Api::NONE
};

fn persona(scope: &Scope) -> Arc<Persona> {
    scope.agent.options.persona().unwrap_or_default()
}
