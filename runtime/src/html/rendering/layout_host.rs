//! The host's functions for layout and style.

use boa_engine::JsValue;
use jsloop_render::MediaQueryList;

use super::geometry::{dom_rect, metrics, viewport_size};
use super::iframes::measure_viewport;
use super::media::medium;
use super::next_frame::request_frame;
use super::update::{Rendering, resolved_value};
use crate::realm::webidl::{Member, ToJs, method};

pub(crate) const LAYOUT_HOST: &[Member] = &[
    method("requestFrame", 0, |c| {
        request_frame(c);
        c.ret(())
    }),
    method("metrics", 1, |c| {
        let element = c.node_arg(0)?;
        let Some(it) = c.in_realm_of(element, |scope| metrics(scope, element)) else {
            return Ok(JsValue::null());
        };
        let members = [
            ("contentBox", dom_rect(it.content_box, c)?),
            ("transform", it.transform.affine().as_coeffs().to_vec().to_js(c)?),
        ];
        Ok(c.record(members))
    }),
    method("flatParent", 1, |c| {
        let parent =
            c.dom().composed_ancestors(c.node_arg(0)?).skip(1).find(|&it| c.dom().is_element(it));
        c.ret(parent)
    }),
    method("viewport", 0, |c| dom_rect(viewport_size(c).to_rect(), c)),
    method("pixelRatio", 0, |c| Ok(Rendering::of(c).renderer.viewport().scale.into())),
    method("computedValue", 2, |c| {
        let (element, property) = (c.node_arg(0)?, c.string(1)?);
        let value = c.in_realm_of(element, |scope| resolved_value(scope, element, "", &property));
        c.ret(value)
    }),
    method("evaluateMedia", 1, |c| {
        measure_viewport(c);
        let list = MediaQueryList::parse(&c.string(0)?);
        let (media, matches) = (c.ret(list.to_string())?, list.matches(medium(c)));
        Ok(c.record([("media", media), ("matches", matches.into())]))
    }),
];
