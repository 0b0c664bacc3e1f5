//! <https://drafts.csswg.org/css-view-transitions/>

use crate::html::navigation::tab::Tab;
use crate::html::rendering::presenting::{is_seen, paint};
use crate::html::rendering::stages::{Stage, set_stage};
use crate::html::rendering::update::{Rendering, laid_out, note_failure};
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::webidl::{Member, method};

pub(crate) static API: Api = Api {
    partials: &[(
        "Document",
        &[scripted::method("startViewTransition", 0), scripted::getter("activeViewTransition")],
    )],
    scripts: &[Script {
        text: include_str!("view_transitions.js"),
        globals: "ViewTransition",
        internal: "startViewTransition activeViewTransition",
    }],
    host: &[HOST],
    ..Api::NONE
};

const HOST: &[Member] = &[
    method("atViewTransitionStage", 1, |c| set_stage(c, Stage::ViewTransitions)),
    method("isHidden", 0, |c| c.ret(Tab::of(c).is_hidden.get())),
    method("captureOldState", 0, |c| {
        let (now, is_seen) = (c.now(), is_seen(c));
        let picture = is_seen.then(|| paint(c, now)).and_then(|picture| note_failure(c, picture));
        Rendering::of(c).renderer.keep_old_state(picture);
        c.ret(())
    }),
    method("suppressRendering", 1, |c| {
        let rendering = &mut *Rendering::of(c);
        (rendering.is_suppressed, rendering.invalidated) = (c.boolean(0), true);
        Ok(Default::default())
    }),
    method("viewTransitionDuration", 0, |c| {
        let duration = laid_out(c).view_transition_duration();
        c.ret(duration)
    }),
    method("fadeOldState", 1, |c| {
        let progress = c.double(0)?;
        Rendering::of(c).renderer.fade_old_state(progress);
        Rendering::of(c).has_moved = true;
        c.ret(())
    }),
];
