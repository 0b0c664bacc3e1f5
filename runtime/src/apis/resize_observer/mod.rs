//! <https://drafts.csswg.org/resize-observer/>

use crate::html::rendering::geometry::{in_layout_units, metrics};
use crate::html::rendering::stages::{Stage, set_stage};
use crate::realm::api::{Api, Script};
use crate::realm::webidl::{Call, Outcome, method};

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("resize_observer.js"),
        globals: "ResizeObserver ResizeObserverEntry",
        internal: "",
    }],
    host: &[&[
        method("atResizeStage", 1, |c| set_stage(c, Stage::ResizeObservations)),
        method("boxSizes", 1, box_sizes),
    ]],
    ..Api::NONE
};

/// Is called for each observed element in each frame, and so makes no rectangles.
fn box_sizes(c: &mut Call) -> Outcome {
    let element = c.node_arg(0)?;
    let boxes = c.in_realm_of(element, |scope| metrics(scope, element));
    let depth = if boxes.is_some() { c.dom().composed_ancestors(element).count() } else { 1 };
    let boxes = boxes.unwrap_or_default();
    let (content, padding, border) = (boxes.content_box, boxes.padding_box, boxes.offset);
    let inset = |inner, outer| (in_layout_units(inner) - in_layout_units(outer)).into();
    let length = |pixels| in_layout_units(pixels).into();
    Ok(c.record([
        ("left", inset(content.x0, padding.x0)),
        ("top", inset(content.y0, padding.y0)),
        ("contentWidth", length(content.width())),
        ("contentHeight", length(content.height())),
        ("borderWidth", length(border.width())),
        ("borderHeight", length(border.height())),
        ("depth", depth.into()),
    ]))
}
