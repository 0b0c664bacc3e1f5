//! SVG's own animations: `<animate>`, `<set>`, `<animateTransform>` and `<animateMotion>`.
//!
//! <https://svgwg.org/specs/animations/>

mod attributes;
mod timing;
mod values;

use std::collections::BTreeMap;

use jsloop_dom::{Dom, NodeId};
use rustc_hash::FxHashMap;
use vello_cpu::kurbo::Affine;

use self::attributes::Timing;
use self::timing::Container;
pub use self::timing::SmilEvent;
use super::{linked, picture_of};
use crate::animations::Outlook;
use crate::mirror::Mirror;

/// What the animations make of one element.
#[derive(Default)]
pub(crate) struct Override {
    pub(crate) attributes: BTreeMap<String, String>,
    pub(super) transform: Option<Affine>,
    pub(super) motion: Option<Affine>,
}

impl Override {
    pub(crate) fn attribute(mut self, name: &str) -> Option<String> {
        let transform = self.transform.filter(|_| name == "transform").map(|it| it.as_coeffs());
        let transform =
            transform.map(|[a, b, c, d, e, f]| format!("matrix({a} {b} {c} {d} {e} {f})"));
        transform.or(self.attributes.remove(name))
    }
}

pub(crate) type Overrides = FxHashMap<NodeId, Override>;

/// A document's. Times are in seconds.
#[derive(Default)]
pub struct Smil {
    /// By the outermost `<svg>`.
    containers: BTreeMap<NodeId, Container>,
    /// That of the document's timeline. `None` until the document has loaded.
    now: Option<f64>,
}

fn target_of(dom: &Dom, animation: NodeId) -> Option<NodeId> {
    linked(dom, animation).or_else(|| dom.parent_element(animation))
}

impl Smil {
    pub fn is_unused(&self) -> bool {
        self.containers.is_empty()
    }

    /// Takes any element of the picture.
    fn container(&mut self, dom: &Dom, node: NodeId) -> &mut Container {
        self.containers.entry(picture_of(dom, node).unwrap_or(node)).or_default()
    }

    /// For an animation element that has joined the page, or whose timing has changed.
    pub fn add(&mut self, dom: &Dom, animation: NodeId) {
        self.container(dom, animation).add(animation, Timing::of(dom, animation));
    }

    pub fn nodes_in_use(&self) -> Vec<NodeId> {
        self.containers.iter().flat_map(|(&picture, it)| it.elements().chain([picture])).collect()
    }

    /// Returns the events that have come due, and whether any picture may have changed.
    pub(crate) fn advance_to(&mut self, dom: &Dom, now: f64) -> (Vec<SmilEvent>, bool) {
        let elapsed = now - self.now.replace(now).unwrap_or(now);
        self.containers.retain(|&picture, _| dom.is_in_page(picture));
        let (mut events, mut has_changed) = (Vec::new(), false);
        for (&picture, container) in &mut self.containers {
            container.retain(|animation| picture_of(dom, animation) == Some(picture));
            has_changed |= container.advance_by(elapsed, &mut events);
        }
        (events, has_changed)
    }

    pub fn outlook(&self) -> Outlook {
        let all = self.containers.values().map(Container::outlook);
        all.fold(Outlook::default(), Outlook::or)
    }

    pub fn current_time(&mut self, dom: &Dom, node: NodeId) -> f64 {
        self.container(dom, node).time()
    }

    pub fn seek(&mut self, dom: &Dom, node: NodeId, time: f64) {
        self.container(dom, node).seek(time);
    }

    pub fn is_paused(&mut self, dom: &Dom, node: NodeId) -> bool {
        self.container(dom, node).is_paused
    }

    pub fn set_paused(&mut self, dom: &Dom, node: NodeId, is_paused: bool) {
        self.container(dom, node).is_paused = is_paused;
    }

    /// `offset` is from now.
    pub fn begin_or_end(&mut self, dom: &Dom, animation: NodeId, begins: bool, offset: f64) {
        self.container(dom, animation).add_instance(animation, begins, offset);
    }

    /// `None` if it has no current interval.
    pub fn start_time(&mut self, dom: &Dom, animation: NodeId) -> Option<f64> {
        self.container(dom, animation).start_time(animation)
    }

    /// `None` if it is indefinite.
    pub fn simple_duration(dom: &Dom, animation: NodeId) -> Option<f64> {
        Some(Timing::of(dom, animation).duration).filter(|it| it.is_finite())
    }

    pub fn target(dom: &Dom, animation: NodeId) -> Option<NodeId> {
        target_of(dom, animation)
    }

    /// For an event that has passed these elements.
    pub fn note_event(&mut self, kind: &str, path: &[NodeId]) {
        self.containers.values_mut().for_each(|it| it.note_event(kind, path));
    }

    /// Those of one picture.
    pub(crate) fn values(&self, dom: &Dom, mirror: &Mirror, picture: NodeId) -> Overrides {
        let mut overrides = Overrides::default();
        for (animation, progress) in
            self.containers.get(&picture).map(Container::in_effect).unwrap_or_default()
        {
            if let Some(target) = target_of(dom, animation) {
                values::apply(
                    dom,
                    mirror,
                    (animation, target),
                    progress,
                    overrides.entry(target).or_default(),
                );
            }
        }
        overrides
    }
}
