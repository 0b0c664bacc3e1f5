//! <https://drafts.csswg.org/web-animations-1/#the-documenttimeline-interface>

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::NodeId;
use jsloop_render::animations::Timeline;

use super::double;
use crate::agent::Scope;
use crate::html::rendering::animation_events::{advance_timelines_for_task, animations};
use crate::realm::webidl::{Call, Given, Interface, Outcome, getter};

pub(super) static ANIMATION_TIMELINE: Interface =
    Interface::new("AnimationTimeline", &[&[getter("currentTime", current_time)]]);

pub(super) static DOCUMENT_TIMELINE: Interface =
    Interface::new("DocumentTimeline", &[]).extends(&ANIMATION_TIMELINE).constructor(0, construct);

#[derive(Trace, Finalize, JsData)]
struct TimelineObject(#[unsafe_ignore_trace] Timeline);

/// That of the window's document, and one for all documents that have no window.
#[derive(Default)]
struct DefaultTimelines([Option<JsObject>; 2]);

fn construct(c: &mut Call) -> Outcome {
    let options = c.given(0).dictionary(c, "DocumentTimelineOptions")?;
    let origin_time = options.read(c, "originTime", double)?.or(Some(0.0));
    c.construct(TimelineObject(Timeline { origin_time })).map(Into::into)
}

fn current_time(c: &mut Call) -> Outcome {
    let timeline = c.this::<TimelineObject>()?.borrow().data().0;
    advance_timelines_for_task(c);
    let time = animations(c).time_of(timeline);
    c.ret(time)
}

pub(super) fn default_timeline(scope: &mut Scope, document: NodeId) -> JsObject {
    let is_active = scope.dom().is_page(document);
    let known = scope.state::<DefaultTimelines>().0[usize::from(is_active)].clone();
    known.unwrap_or_else(|| {
        let timeline = Timeline { origin_time: is_active.then_some(0.0) };
        let object = scope.create(&DOCUMENT_TIMELINE, TimelineObject(timeline));
        scope.state::<DefaultTimelines>().0[usize::from(is_active)] = Some(object.clone());
        object
    })
}

pub(super) fn timeline_of(object: &JsObject) -> Option<Timeline> {
    object.downcast_ref::<TimelineObject>().map(|it| it.0)
}

pub(super) fn nullable_timeline(given: &Given, c: &mut Call) -> JsResult<Option<JsObject>> {
    let convert = |value: &JsValue| value.as_object().filter(|it| it.is::<TimelineObject>());
    let is_given = !given.value.is_null_or_undefined();
    is_given.then(|| given.of_type(c, "AnimationTimeline", convert)).transpose()
}
