//! <https://html.spec.whatwg.org/multipage/popover.html>

use std::cell::RefMut;

use boa_engine::JsResult;
use jsloop_dom::{Dom, NodeId};

use super::reflect;
use crate::agent::Scope;
use crate::dom::dispatch::Flags;
use crate::html::forms::toggling::{fire_toggle, queue_toggle};
use crate::html::input::InputState;
use crate::html::input::close_requests::update_close_watcher;
use crate::html::input::focus::focus_by_script;
use crate::html::input::focusable::is_focusable;
use crate::realm::webidl::{Call, Member, Outcome, attribute, method};
use crate::realm::wrappers::node_of;

pub(crate) const POPOVER: &[Member] = &[
    attribute(
        "popover",
        |c| c.read(|dom, node| Kind::of(dom, node).map(Kind::keyword)),
        |c| reflect::set((!c.arg(0).is_null_or_undefined()).then(|| c.string(0)).transpose()?, c),
    ),
    method("showPopover", 0, |c| set_by_script(c, Some(true)).and_then(|_| c.ret(()))),
    method("hidePopover", 0, |c| set_by_script(c, Some(false)).and_then(|_| c.ret(()))),
    method("togglePopover", 0, |c| {
        let force = match c.arg(0).is_object() {
            true => c.dictionary(0)?.optional_flag(c, "force")?,
            false => (!c.arg(0).is_null_or_undefined()).then(|| c.boolean(0)),
        };
        set_by_script(c, force)
    }),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Auto,
    Hint,
    Manual,
}

impl Kind {
    pub(crate) fn of(dom: &Dom, element: NodeId) -> Option<Self> {
        let value = dom.element(element).filter(|it| it.is_html())?.attribute("popover")?;
        let mut named = [Self::Auto, Self::Hint].into_iter();
        Some(
            named
                .find(|it| value.is_empty() || value.eq_ignore_ascii_case(it.keyword()))
                .unwrap_or(Self::Manual),
        )
    }

    fn keyword(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Hint => "hint",
            Self::Manual => "manual",
        }
    }
}

#[derive(Clone, Copy)]
struct Showing {
    popover: NodeId,
    kind: Kind,
    /// The stack that it is in. A hint within an automatic popover joins that one's.
    stack: Kind,
    source: Option<NodeId>,
    previously_focused: Option<NodeId>,
}

#[derive(Default)]
pub(crate) struct Popovers {
    /// The latest last. Some may have been removed from the page since.
    showing: Vec<Showing>,
    /// Those that are being shown or hidden.
    busy: Vec<NodeId>,
    /// The one that the button went down in.
    pressed: Option<NodeId>,
}

impl Popovers {
    pub(crate) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        self.showing
            .iter()
            .flat_map(|it| [Some(it.popover), it.source, it.previously_focused])
            .flatten()
    }
}

fn popovers<'a>(scope: &'a Scope) -> RefMut<'a, Popovers> {
    let mut popovers = RefMut::map(scope.state::<InputState>(), |it| &mut it.popovers);
    popovers.showing.retain(|it| scope.dom().is_showing_popover(it.popover));
    popovers
}

fn stack(scope: &Scope, kind: Kind) -> Vec<NodeId> {
    popovers(scope).showing.iter().filter(|it| it.stack == kind).map(|it| it.popover).collect()
}

/// The name and the message of an error.
type Refusal = (&'static str, &'static str);

/// False if it is not in the state that is expected.
///
/// <https://html.spec.whatwg.org/multipage/popover.html#check-popover-validity>
fn check(scope: &Scope, element: NodeId, is_showing: bool) -> Result<bool, Refusal> {
    let dom = scope.dom();
    if Kind::of(&dom, element).is_none() {
        Err(("NotSupportedError", "Not supported on elements that are not popovers"))
    } else if dom.is_showing_popover(element) != is_showing {
        Ok(false)
    } else if !dom.is_in_page(element) {
        Err(("InvalidStateError", "Invalid on disconnected popover elements"))
    } else if dom.has_state(element, "modal") {
        Err((
            "InvalidStateError",
            "The dialog is already open as a dialog, and therefore cannot be opened as a popover",
        ))
    } else {
        Ok(true)
    }
}

fn set_by_script(c: &mut Call, shows: Option<bool>) -> Outcome {
    let (element, source) = (c.node()?, source_option(c)?);
    let outcome = set_popover(c, element, shows, source);
    outcome.map_err(|(name, message)| c.exception(name, message))?;
    c.read(Dom::is_showing_popover)
}

fn source_option(c: &mut Call) -> JsResult<Option<NodeId>> {
    let Ok(options) = c.dictionary(0) else { return Ok(None) };
    let source = options.get(c, "source")?;
    source
        .map(|it| node_of(&it).ok_or_else(|| c.error("source is not of type 'HTMLElement'")))
        .transpose()
}

/// With no `shows`, it is toggled.
pub(crate) fn set_popover(
    scope: &mut Scope,
    element: NodeId,
    shows: Option<bool>,
    source: Option<NodeId>,
) -> Result<(), Refusal> {
    let shows = shows.unwrap_or(!scope.dom().is_showing_popover(element));
    if !check(scope, element, !shows)? {
        return Ok(());
    } else if !shows {
        hide(scope, element, Hiding { restores_focus: true, fires_events: true, source });
        return Ok(());
    }
    popovers(scope).busy.push(element);
    let outcome = show(scope, element, source);
    popovers(scope).busy.pop();
    outcome
}

/// The latest in the stack that holds the node, or the element that has asked for it.
///
/// <https://html.spec.whatwg.org/multipage/popover.html#topmost-popover-ancestor>
fn topmost_ancestor(
    scope: &Scope,
    node: NodeId,
    source: Option<NodeId>,
    kind: Kind,
) -> Option<NodeId> {
    let (stack, dom) = (stack(scope, kind), scope.dom());
    let mut around = dom
        .composed_ancestors(node)
        .skip(1)
        .chain(source.into_iter().flat_map(|it| dom.composed_ancestors(it)));
    let places = around.by_ref().filter_map(|it| stack.iter().position(|&open| open == it));
    places.max().map(|place| stack[place])
}

/// <https://html.spec.whatwg.org/multipage/popover.html#show-popover>
fn show(scope: &mut Scope, element: NodeId, source: Option<NodeId>) -> Result<(), Refusal> {
    let is_nested = popovers(scope).busy.iter().filter(|&&it| it == element).count() > 1;
    if !fire_toggle(scope, element, "beforetoggle", [false, true], Flags::CANCELABLE, source)
        || !check(scope, element, false)?
    {
        return Ok(());
    }
    let Some(kind) = Kind::of(&scope.dom(), element) else { return Ok(()) };
    let hiding = Hiding { restores_focus: false, fires_events: !is_nested, source: None };
    let [in_auto, in_hint] =
        [Kind::Auto, Kind::Hint].map(|it| topmost_ancestor(scope, element, source, it));
    let own_stack = if kind == Kind::Hint && in_hint.is_none() && in_auto.is_some() {
        Kind::Auto
    } else {
        kind
    };
    if kind != Kind::Manual {
        hide_stack_until(scope, Kind::Hint, in_hint.filter(|_| kind == Kind::Hint), hiding);
    }
    if own_stack == Kind::Auto {
        hide_stack_until(scope, Kind::Auto, in_auto, hiding);
    }
    if Kind::of(&scope.dom(), element) != Some(kind) {
        return Err((
            "InvalidStateError",
            "The value of the popover attribute was changed while hiding other popovers",
        ));
    } else if !check(scope, element, false)? {
        return Ok(());
    }
    let is_first =
        kind != Kind::Manual && popovers(scope).showing.iter().all(|it| it.kind == Kind::Manual);
    let previously_focused = scope.dom().focused(scope.document()).filter(|_| is_first);
    scope.mutate(|dom| dom.show_popover(element));
    popovers(scope).showing.push(Showing {
        popover: element,
        kind,
        stack: own_stack,
        source,
        previously_focused,
    });
    update_close_watcher(scope, element);
    let within = scope.dom().flat_descendants(element);
    let wants_focus =
        |&it: &NodeId| scope.dom().has_attribute(it, "autofocus") && is_focusable(scope, it);
    if let Some(control) = [element].into_iter().chain(within).find(wants_focus) {
        focus_by_script(scope, control, false, None);
    }
    queue_toggle(scope, element, true, source);
    Ok(())
}

#[derive(Clone, Copy)]
struct Hiding {
    restores_focus: bool,
    fires_events: bool,
    source: Option<NodeId>,
}

const UNASKED: Hiding = Hiding { restores_focus: false, fires_events: true, source: None };

/// <https://html.spec.whatwg.org/multipage/popover.html#hide-popover-algorithm>
fn hide(scope: &mut Scope, element: NodeId, mut hiding: Hiding) {
    let Some(showing) = popovers(scope).showing.iter().find(|it| it.popover == element).copied()
    else {
        return;
    };
    hiding.fires_events &= !popovers(scope).busy.contains(&element);
    popovers(scope).busy.push(element);
    if showing.kind != Kind::Manual {
        hide_all_until(scope, Some(element), Hiding { source: None, ..hiding });
    }
    if hiding.fires_events && scope.dom().is_showing_popover(element) {
        fire_toggle(scope, element, "beforetoggle", [true, false], Flags::NONE, hiding.source);
        if showing.kind != Kind::Manual {
            hide_all_until(scope, Some(element), Hiding { fires_events: false, ..hiding });
        }
    }
    popovers(scope).busy.pop();
    if !scope.dom().is_showing_popover(element) {
        return;
    }
    let had_focus = scope.dom().has_focus_within(element);
    scope.mutate(|dom| dom.remove_from_top_layer(element));
    update_close_watcher(scope, element);
    if hiding.fires_events {
        queue_toggle(scope, element, false, hiding.source);
    }
    if let Some(before) = showing.previously_focused.filter(|_| hiding.restores_focus && had_focus)
    {
        focus_by_script(scope, before, true, None);
    }
}

/// A popover that a listener opens meanwhile is hidden with no events, so that this ends.
///
/// <https://html.spec.whatwg.org/multipage/popover.html#hide-popover-stack-until>
fn hide_stack_until(scope: &mut Scope, kind: Kind, endpoint: Option<NodeId>, hiding: Hiding) {
    for hiding in [hiding, Hiding { fires_events: false, ..hiding }] {
        let stack = stack(scope, kind);
        let kept = endpoint
            .map_or(Some(0), |it| stack.iter().position(|&open| open == it).map(|place| place + 1));
        stack[kept.unwrap_or(stack.len())..].iter().rev().for_each(|&it| hide(scope, it, hiding));
    }
}

/// <https://html.spec.whatwg.org/multipage/popover.html#hide-all-popovers-until>
fn hide_all_until(scope: &mut Scope, endpoint: Option<NodeId>, hiding: Hiding) {
    let hint = endpoint.filter(|it| stack(scope, Kind::Hint).contains(it));
    hide_stack_until(scope, Kind::Hint, hint, hiding);
    if hint.is_none() {
        hide_stack_until(scope, Kind::Auto, endpoint, hiding);
    }
}

/// For a dialog that is opening.
pub(crate) fn hide_popovers_not_around(scope: &mut Scope, dialog: NodeId) {
    let around = [Kind::Hint, Kind::Auto]
        .into_iter()
        .find_map(|it| topmost_ancestor(scope, dialog, None, it));
    hide_all_until(scope, around, UNASKED);
}

pub(crate) fn popover_attribute_changed(scope: &mut Scope, element: NodeId) {
    let was = popovers(scope).showing.iter().find(|it| it.popover == element).map(|it| it.kind);
    if was.is_some() && was != Kind::of(&scope.dom(), element) {
        hide(scope, element, Hiding { restores_focus: true, ..UNASKED });
    }
}

/// Takes where the button has gone down or come up.
///
/// <https://html.spec.whatwg.org/multipage/popover.html#light-dismiss-open-popovers>
pub(crate) fn light_dismiss_popovers(scope: &mut Scope, target: NodeId, is_down: bool) {
    let showing = Vec::from_iter(
        popovers(scope).showing.iter().filter(|it| it.kind != Kind::Manual).map(|it| it.popover),
    );
    let around =
        Vec::from_iter(scope.dom().composed_ancestors(target).take_while(|_| !showing.is_empty()));
    let invoked =
        Vec::from_iter(around.iter().filter_map(|&it| super::invokers::invoked_element(scope, it)));
    let clicked = showing.iter().copied().rfind(|it| around.contains(it) || invoked.contains(it));
    let pressed = std::mem::replace(&mut popovers(scope).pressed, clicked.filter(|_| is_down));
    if !is_down && pressed == clicked && !showing.is_empty() {
        hide_all_until(scope, clicked, UNASKED);
    }
}
