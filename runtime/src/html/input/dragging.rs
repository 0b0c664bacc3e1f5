//! Drag and drop within a document.
//!
//! <https://html.spec.whatwg.org/multipage/dnd.html#drag-and-drop-processing-model>

use std::cell::RefMut;

use jsloop_dom::NodeId;

use super::InputState;
use super::data_transfer::{DataTransfer, Mode, PLAIN, Store, URI_LIST};
use super::mouse::mouse;
use super::mouse_events::{Details, fire_drag_event, fire_mouse_event};
use crate::agent::Scope;
use crate::html::elements::html_element::editing::is_draggable;
use crate::realm::urls::resolve_url;

/// How far the pointer must go, across or down.
const THRESHOLD: f64 = 4.0;

#[derive(Default)]
pub(super) enum Dragging {
    #[default]
    None,
    /// The button is down on this element, where it was pressed.
    Armed(NodeId, (f64, f64)),
    UnderWay(Drag),
}

#[derive(Clone)]
pub(super) struct Drag {
    source: NodeId,
    texts: Vec<(String, String)>,
    effect_allowed: &'static str,
    target: Option<NodeId>,
    /// Whether the last move came to the target, so that the next fires only `dragover`.
    is_new_target: bool,
    /// What a drop would now do.
    effect: &'static str,
}

impl Dragging {
    pub(super) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> + use<> {
        let nodes = match self {
            Self::None => [None; 2],
            Self::Armed(source, _) => [Some(*source), None],
            Self::UnderWay(drag) => [Some(drag.source), drag.target],
        };
        nodes.into_iter().flatten()
    }
}

fn dragging<'a>(scope: &'a Scope) -> RefMut<'a, Dragging> {
    RefMut::map(scope.state::<InputState>(), |it| &mut it.dragging)
}

fn under_way(scope: &Scope) -> Option<Drag> {
    if let Dragging::UnderWay(drag) = &*dragging(scope) { Some(drag.clone()) } else { None }
}

pub(super) fn is_dragging(scope: &Scope) -> bool {
    under_way(scope).is_some()
}

/// Called for a press that was not canceled. Returns whether it is on something that can be dragged.
pub(super) fn arm_drag(scope: &Scope, pressed: NodeId) -> bool {
    let (dom, position) = (scope.dom(), mouse(scope).position);
    let mut around = dom.composed_ancestors(pressed).take_while(|&it| !dom.is_text_field(it));
    let source = around.find(|&it| is_draggable(&dom, it));
    *dragging(scope) = source.map_or(Dragging::None, |it| Dragging::Armed(it, position));
    source.is_some()
}

/// Returns whether it was canceled, and the store as the listeners left it.
fn fire(
    scope: &mut Scope,
    kind: &str,
    target: NodeId,
    drag: &Drag,
    related: Option<NodeId>,
) -> (bool, Store) {
    let mode = match kind {
        "dragstart" => Mode::ReadWrite,
        "drop" => Mode::ReadOnly,
        _ => Mode::Protected,
    };
    let mut store = Store::new(&drag.texts, mode);
    store.effect_allowed = Some(drag.effect_allowed);
    store.drop_effect = (kind == "dragend").then_some(drag.effect);
    let (DataTransfer(store), object) = DataTransfer::create(scope, store);
    let is_canceled =
        !fire_drag_event(scope, kind, target, Details { related, ..Details::default() }, object);
    (is_canceled, store.replace(Store::new(&[], Mode::Gone)))
}

/// Called after a `mousemove`. Returns whether a drag has begun.
pub(super) fn start_drag_if_due(scope: &mut Scope) -> bool {
    let (x, y) = mouse(scope).position;
    let Dragging::Armed(source, start) = *dragging(scope) else { return false };
    if (x - start.0).abs().max((y - start.1).abs()) < THRESHOLD {
        return false;
    }
    *dragging(scope) = Dragging::None;
    let name = if scope.dom().is_one_of(source, "img") { "src" } else { "href" };
    let address = scope
        .dom()
        .attribute(source, name)
        .filter(|_| scope.dom().is_one_of(source, "a img"))
        .map(String::from);
    let url = address.and_then(|it| resolve_url(scope, &it).ok());
    let texts = url
        .into_iter()
        .flat_map(|url| [PLAIN, URI_LIST].map(|kind| (kind.into(), url.to_string())));
    let (effect_allowed, effect) = ("uninitialized", "none");
    let drag = Drag {
        source,
        texts: texts.collect(),
        effect_allowed,
        target: None,
        is_new_target: false,
        effect,
    };
    mouse(scope).position = start;
    let (is_canceled, store) = fire(scope, "dragstart", source, &drag, None);
    mouse(scope).position = (x, y);
    if is_canceled || !scope.dom().is_in_page(source) {
        return false;
    }
    let effect_allowed = store.effect_allowed.filter(|it| *it != "uninitialized").unwrap_or("all");
    *dragging(scope) = Dragging::UnderWay(Drag { texts: store.texts(), effect_allowed, ..drag });
    let under = super::mouse::input_targets(scope).under_pointer.element;
    under
        .into_iter()
        .for_each(|it| _ = fire_mouse_event(scope, "pointercancel", it, Details::default()));
    super::hovering::set_under_pointer(scope, None);
    true
}

/// What a drop would do, once a listener has accepted it.
fn effect_of(store: &Store, allowed: &str) -> &'static str {
    let is_allowed =
        |effect: &&str| allowed == "all" || allowed.to_ascii_lowercase().contains(*effect);
    let usual = if allowed == "all" { ["copy", "move", "link"] } else { ["move", "link", "copy"] };
    let wanted = store.drop_effect.or(usual.into_iter().find(is_allowed));
    wanted.filter(is_allowed).unwrap_or("none")
}

/// Returns whether there is a drag, which then has the move to itself.
pub(super) fn move_drag(scope: &mut Scope, hit: Option<NodeId>) -> bool {
    let Some(mut drag) = under_way(scope) else { return false };
    let old = std::mem::replace(&mut drag.target, hit);
    let is_new_target = old != hit;
    if is_new_target || !drag.is_new_target {
        fire(scope, "drag", drag.source, &drag, None);
    }
    let kind = if is_new_target { "dragenter" } else { "dragover" };
    let answer = hit.map(|it| fire(scope, kind, it, &drag, old.filter(|_| is_new_target)));
    if let Some(old) = old.filter(|_| is_new_target) {
        fire(scope, "dragleave", old, &drag, hit);
    }
    let effect = answer
        .filter(|it| it.0)
        .map_or("none", |(_, store)| effect_of(&store, drag.effect_allowed));
    *dragging(scope) = Dragging::UnderWay(Drag { is_new_target, effect, ..drag });
    true
}

/// For the button's release, or for Escape. Returns whether there was a drag.
pub(super) fn release_drag(scope: &mut Scope, drops: bool) -> bool {
    let Dragging::UnderWay(mut drag) = std::mem::take(&mut *dragging(scope)) else { return false };
    drag.effect = if drops { drag.effect } else { "none" };
    if let Some(target) = drag.target {
        let takes_text = scope.dom().is_editable(target) || scope.dom().is_editable_content(target);
        let (is_handled, _) = fire(
            scope,
            if drag.effect == "none" { "dragleave" } else { "drop" },
            target,
            &drag,
            None,
        );
        if drops && takes_text && !is_handled && drag.texts.iter().any(|it| it.0 == PLAIN) {
            scope.note_once(
                "text was dropped where it could be typed, and jsloop does not insert it",
            );
        }
    }
    fire(scope, "dragend", drag.source, &drag, None);
    true
}
