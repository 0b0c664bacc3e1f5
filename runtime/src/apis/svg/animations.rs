//! <https://svgwg.org/specs/animations/#IDL>

use jsloop_dom::{Dom, NodeId};
use jsloop_render::Smil;

use crate::html::rendering::smil::update_smil;
use crate::html::rendering::update::{Rendering, laid_out};
use crate::html::scripting::event_handlers::handler;
use crate::realm::webidl::{Call, Member, Outcome, ToJs, getter, method};

pub(super) const ANIMATION_ELEMENT: &[Member] = &[
    getter("targetElement", |c| c.read(Smil::target)),
    handler("onbegin"),
    handler("onend"),
    handler("onrepeat"),
    method("beginElement", 0, |c| begin_or_end(c, true, 0.0)),
    method("beginElementAt", 1, |c| seconds(c).and_then(|offset| begin_or_end(c, true, offset))),
    method("endElement", 0, |c| begin_or_end(c, false, 0.0)),
    method("endElementAt", 1, |c| seconds(c).and_then(|offset| begin_or_end(c, false, offset))),
    method("getCurrentTime", 0, |c| with_smil(c, Smil::current_time)),
    method("getStartTime", 0, |c| match with_smil(c, Smil::start_time)? {
        time if time.is_number() => Ok(time),
        _ => Err(c.exception("InvalidStateError", "No current interval")),
    }),
    method("getSimpleDuration", 0, |c| {
        let duration = Smil::simple_duration(&c.dom(), c.node()?);
        duration
            .map(Into::into)
            .ok_or_else(|| c.exception("NotSupportedError", "No simple duration defined"))
    }),
];

/// Of an `<svg>`.
pub(super) const TIME_CONTAINER: &[Member] = &[
    method("animationsPaused", 0, |c| with_smil(c, Smil::is_paused)),
    method("pauseAnimations", 0, |c| {
        with_smil(c, |smil, dom, svg| smil.set_paused(dom, svg, true))
    }),
    method("unpauseAnimations", 0, |c| {
        with_smil(c, |smil, dom, svg| smil.set_paused(dom, svg, false))
    }),
    method("getCurrentTime", 0, |c| with_smil(c, Smil::current_time)),
    method("setCurrentTime", 1, |c| {
        let time = seconds(c)?;
        let nothing = with_smil(c, |smil, dom, svg| smil.seek(dom, svg, time));
        // Deviation: as in Chromium, the events do not wait for a frame.
        update_smil(c);
        nothing
    }),
];

fn seconds(c: &mut Call) -> boa_engine::JsResult<f64> {
    let number = Some(c.double(0)?).filter(|it| it.is_finite());
    number.ok_or_else(|| c.error("The provided float value is non-finite"))
}

fn with_smil<T: ToJs>(c: &mut Call, steps: impl FnOnce(&mut Smil, &Dom, NodeId) -> T) -> Outcome {
    let node = c.node()?;
    let result = steps(Rendering::of(c).renderer.smil_mut(), &c.dom(), node);
    c.ret(result)
}

fn begin_or_end(c: &mut Call, begins: bool, offset: f64) -> Outcome {
    with_smil(c, |smil, dom, animation| smil.begin_or_end(dom, animation, begins, offset))
}

/// Takes an element and an attribute's name. It gives null unless that is being animated.
pub(super) fn animated_value(c: &mut Call) -> Outcome {
    let (element, name) = (c.node_arg(0)?, c.string(1)?);
    let is_unused = Rendering::of(c).renderer.smil().is_unused();
    let value = (!is_unused).then(|| laid_out(c).animated_attribute(&c.dom(), element, &name));
    c.ret(value.flatten())
}
