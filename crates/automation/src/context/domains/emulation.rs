//! What the page is told of its window, its browser and its user.

use std::sync::Arc;

use jiff::tz::TimeZone;
use jsloop::Viewport;
use jsloop::control::{Hand, Persona, Preferences};
use serde::Deserialize;

use super::Handler::{InTurn, Task};
use super::{Call, Methods};
use crate::context::target::Target;
use crate::protocol::{Failure, Outcome, done};

pub(super) const METHODS: Methods = &[
    (
        "Emulation.clearDeviceMetricsOverride",
        Task(|call, hand| emulate(call, hand, Default::default(), None)),
    ),
    (
        "Emulation.setCPUThrottlingRate",
        InTurn(|call| unless(call.get::<f64>("rate")? > 1.0, "a slower processor")),
    ),
    (
        "Emulation.setDefaultBackgroundColorOverride",
        InTurn(|call| {
            unless(!call.params.params["color"].is_null(), "another background than white")
        }),
    ),
    ("Emulation.setDeviceMetricsOverride", Task(set_metrics)),
    ("Emulation.setEmulatedMedia", Task(set_media)),
    ("Emulation.setLocaleOverride", Task(set_locale)),
    (
        "Emulation.setScriptExecutionDisabled",
        InTurn(|call| unless(call.get("value")?, "pages with script turned off")),
    ),
    ("Emulation.setTimezoneOverride", Task(set_time_zone)),
    (
        "Emulation.setTouchEmulationEnabled",
        InTurn(|call| unless(call.get("enabled")?, "a touch screen")),
    ),
    ("Emulation.setUserAgentOverride", InTurn(set_user_agent)),
    ("Network.emulateNetworkConditions", Task(set_network_conditions)),
    ("Network.setUserAgentOverride", InTurn(set_user_agent)),
    (
        "Page.setBypassCSP",
        InTurn(|call| {
            let is_on = call.get("enabled")?;
            change(call, |persona| persona.ignores_security_policies = is_on)
        }),
    ),
    (
        "Security.setIgnoreCertificateErrors",
        InTurn(|call| {
            let is_on = call.get("ignore")?;
            change(call, |persona| persona.trusts_any_certificate = is_on)
        }),
    ),
];

/// For a setting of which we have only the default.
fn unless(is_asked_for: bool, lack: &str) -> Outcome {
    if is_asked_for { Err(Failure::lack(lack)) } else { done() }
}

fn change(call: &Call, change: impl FnOnce(&mut Persona)) -> Outcome {
    call.target.tab.change_persona(change);
    done()
}

/// For what the page does not ask again each time.
fn change_and_follow(call: &Call, hand: &mut Hand, change: impl FnOnce(&mut Persona)) -> Outcome {
    hand.follow_persona(&call.target.tab.change_persona(change));
    done()
}

fn viewport_of(window: Viewport, (width, height, scale): (u32, u32, f64)) -> Viewport {
    let scale = if scale > 0.0 { scale } else { 1.0 };
    let side = |emulated: u32, own| {
        (f64::from(if emulated > 0 { emulated } else { own }) * scale).round() as u32
    };
    Viewport {
        width: side(width, window.width).max(1),
        height: side(height, window.height).max(1),
        scale,
    }
}

pub(in crate::context) fn resize_window(target: &Arc<Target>, (width, height): (u32, u32)) {
    let own = target.clone();
    target.tab.queue(false, move |page| {
        let mut state = own.state();
        state.window = Viewport { width, height, scale: 1.0 };
        let viewport = viewport_of(state.window, state.emulated);
        drop(state);
        page.act(own.window, "resizing of the window", |hand| hand.resize(viewport));
    });
}

fn emulate(
    call: &Call,
    hand: &mut Hand,
    emulated: (u32, u32, f64),
    screen: Option<(u32, u32)>,
) -> Outcome {
    let (viewport, most) = (viewport_of(call.state().window, emulated), Viewport::LARGEST_SIDE);
    if viewport.width.max(viewport.height) > most {
        return Err(
            format!("A side of the viewport may have no more than {most} device pixels").into()
        );
    }
    call.state().emulated = emulated;
    hand.resize(viewport);
    change(call, |persona| persona.screen = screen)
}

fn set_metrics(call: &mut Call, hand: &mut Hand) -> Outcome {
    unless(call.flag("mobile")?, "a phone's viewport")?;
    let screen = call
        .optional("screenWidth")?
        .zip(call.optional("screenHeight")?)
        .filter(|size| *size != (0, 0));
    emulate(
        call,
        hand,
        (call.get("width")?, call.get("height")?, call.get("deviceScaleFactor")?),
        screen,
    )
}

fn set_media(call: &mut Call, hand: &mut Hand) -> Outcome {
    #[derive(Deserialize)]
    struct Feature {
        name: String,
        value: String,
    }
    let mut preferences = Preferences::default();
    preferences.is_printing = call.text("media")?.is_some_and(|kind| kind == "print");
    for Feature { name, value } in call.or_default::<Vec<Feature>>("features")? {
        // The query would hold, and the colours would be the page's own.
        let forces_colours = name == "forced-colors" && value == "active";
        let is_known = value.is_empty() || preferences.prefer(&name, &value);
        unless(forces_colours || !is_known, &format!("`{name}: {value}`"))?;
    }
    change_and_follow(call, hand, |persona| persona.preferences = preferences)
}

fn set_locale(call: &mut Call, hand: &mut Hand) -> Outcome {
    let locale = call.text("locale")?.map(|name| name.replace('_', "-"));
    let is_subtag =
        |it: &str| (1..=8).contains(&it.len()) && it.bytes().all(|it| it.is_ascii_alphanumeric());
    if locale.as_ref().is_some_and(|tag| !tag.split('-').all(is_subtag)) {
        return Err("Invalid locale name".into());
    }
    change_and_follow(call, hand, |persona| persona.locale = locale)
}

fn set_time_zone(call: &mut Call, hand: &mut Hand) -> Outcome {
    let zone = call.text("timezoneId")?.map(|name| TimeZone::get(&name)).transpose();
    let zone = zone.map_err(|_| "Invalid timezone id")?;
    change_and_follow(call, hand, |persona| persona.time_zone = zone)
}

fn set_user_agent(call: &mut Call) -> Outcome {
    let (name, languages) = (call.text("userAgent")?, call.text("acceptLanguage")?);
    let usual = &call.target.tab.context.settings.persona;
    change(call, |persona| {
        persona.user_agent = name.or_else(|| usual.user_agent.clone());
        persona.languages = languages.or_else(|| usual.languages.clone());
    })
}

fn set_network_conditions(call: &mut Call, hand: &mut Hand) -> Outcome {
    for name in ["latency", "downloadThroughput", "uploadThroughput"] {
        unless(call.or_default::<f64>(name)? > 0.0, "a slower network")?;
    }
    let (is_offline, mut was_offline) = (call.get("offline")?, false);
    change(call, |persona| was_offline = std::mem::replace(&mut persona.is_offline, is_offline))?;
    if is_offline != was_offline {
        hand.fire_at_windows(if is_offline { "offline" } else { "online" });
    }
    done()
}
