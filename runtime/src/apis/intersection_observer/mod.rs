//! <https://w3c.github.io/IntersectionObserver/>

use jsloop_dom::NodeId;
use jsloop_render::BoxMetrics;
use jsloop_render::canvas::Rect;

use crate::html::rendering::geometry::{in_layout_units, metrics};
use crate::html::rendering::stages::{Stage, set_stage};
use crate::realm::api::{Api, Script};
use crate::realm::webidl::{Call, Outcome, method};

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("intersection_observer.js"),
        globals: "IntersectionObserver IntersectionObserverEntry",
        internal: "",
    }],
    host: &[&[
        method("atIntersectionStage", 1, |c| set_stage(c, Stage::Intersections)),
        method("boundsOf", 1, |c| area(c, |it| Some(it.bounds()))),
        method("clipOf", 1, |c| {
            area(c, |it| it.clips.then(|| it.transform.transform_rect_bbox(it.padding_box)))
        }),
        method("clippersBetween", 2, clippers_between),
    ]],
    ..Api::NONE
};

fn metrics_of(c: &mut Call, element: NodeId) -> Option<BoxMetrics> {
    c.in_realm_of(element, |scope| metrics(scope, element))
}

/// Is called for each observed element in each frame, and so makes no `DOMRect`.
fn area(c: &mut Call, choose: fn(BoxMetrics) -> Option<Rect>) -> Outcome {
    let element = c.node_arg(0)?;
    let Some(it) = metrics_of(c, element).and_then(choose) else { return c.ret(None::<()>) };
    let members = [("x", it.x0), ("y", it.y0), ("width", it.width()), ("height", it.height())];
    Ok(c.record(members.map(|(name, pixels)| (name, in_layout_units(pixels).into()))))
}

fn clippers_between(c: &mut Call) -> Outcome {
    let (target, root) = (c.node_arg(0)?, c.arg(1).is_object().then(|| c.node_arg(1)).transpose()?);
    let around = {
        let dom = c.dom();
        let mut around: Vec<_> =
            dom.composed_ancestors(target).skip(1).filter(|&it| dom.is_element(it)).collect();
        let between =
            root.map_or(Some(around.len()), |root| around.iter().position(|&it| it == root));
        // The overflow of these two is the viewport's.
        let exempt = c
            .realm
            .document()
            .map(|it| [dom.body(it), dom.document_element(it)])
            .unwrap_or_default();
        between.map(|count| {
            around.truncate(count);
            around.retain(|&it| !exempt.contains(&Some(it)));
            around
        })
    };
    let clippers = around.map(|mut around| {
        around.retain(|&it| metrics_of(c, it).is_some_and(|it| it.clips));
        around
    });
    c.ret(clippers)
}
