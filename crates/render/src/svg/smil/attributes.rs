//! What an animation element's attributes say of its timing. Times are in seconds.
//!
//! <https://svgwg.org/specs/animations/#TimingAttributes>

use jsloop_dom::{Dom, NodeId};

use super::target_of;

/// An entry of `begin` or `end`, less its offset.
#[derive(Clone, PartialEq)]
pub(super) enum Trigger {
    Start,
    BeginOf(NodeId),
    EndOf(NodeId),
    Event(NodeId, String),
}

#[derive(Clone)]
pub(super) struct Timing {
    pub(super) begins: Vec<(Trigger, f64)>,
    pub(super) ends: Vec<(Trigger, f64)>,
    /// The simple duration.
    pub(super) duration: f64,
    /// With its repeats.
    pub(super) active_duration: f64,
    pub(super) freezes: bool,
    pub(super) restarts_while_active: bool,
    pub(super) restarts: bool,
}

/// <https://svgwg.org/specs/animations/#ClockValueSyntax>
fn clock_value(text: &str) -> Option<f64> {
    let text: String = text.split_whitespace().collect();
    let units = [("ms", 0.001), ("s", 1.0), ("min", 60.0), ("h", 3600.0), ("", 1.0)];
    let (number, unit) =
        units.into_iter().find_map(|(name, unit)| Some((text.strip_suffix(name)?, unit)))?;
    let mut parts = number.split(':').map(|it| it.parse::<f64>().ok().filter(|it| it.is_finite()));
    parts.try_fold(0.0, |all, part| Some(all * 60.0 + part?)).map(|it| it * unit)
}

fn condition(dom: &Dom, animation: NodeId, text: &str) -> Option<(Trigger, f64)> {
    if let Some(offset) = clock_value(text) {
        return Some((Trigger::Start, offset));
    }
    // A dash may be part of an id.
    let with_offset = |at: usize| Some((text[..at].trim(), clock_value(&text[at..])?));
    let (name, offset) = text.rfind(['+', '-']).and_then(with_offset).unwrap_or((text, 0.0));
    let (base, event) = match name.rsplit_once('.') {
        Some((id, event)) => {
            (dom.element_by_id(dom.root(animation), &id.replace('\\', ""))?, event)
        }
        None => (target_of(dom, animation).filter(|_| name != "indefinite")?, name),
    };
    let trigger = match event {
        "begin" => Trigger::BeginOf(base),
        "end" => Trigger::EndOf(base),
        _ => Trigger::Event(base, event.into()),
    };
    Some((trigger, offset))
}

impl Timing {
    pub(super) fn of(dom: &Dom, animation: NodeId) -> Self {
        let get = |name| dom.attribute(animation, name).map(str::trim);
        let conditions = |list: &str| {
            list.split(';').filter_map(|it| condition(dom, animation, it.trim())).collect()
        };
        let time = |name| match get(name)? {
            "indefinite" => Some(f64::INFINITY),
            text => clock_value(text).filter(|it| *it > 0.0),
        };
        let duration = time("dur").unwrap_or(f64::INFINITY);
        let repeated = [time("repeatCount").map(|count| count * duration), time("repeatDur")];
        let repeated = repeated.into_iter().flatten().reduce(f64::min).unwrap_or(duration);
        Self {
            begins: conditions(get("begin").unwrap_or("0")),
            ends: conditions(get("end").unwrap_or("indefinite")),
            duration,
            active_duration: repeated.min(time("max").unwrap_or(f64::INFINITY)),
            freezes: get("fill") == Some("freeze"),
            restarts_while_active: !matches!(get("restart"), Some("never" | "whenNotActive")),
            restarts: get("restart") != Some("never"),
        }
    }
}
