//! <https://html.spec.whatwg.org/multipage/interactive-elements.html#the-dialog-element>

use boa_engine::JsString;
use jsloop_dom::{Dom, NodeId};
use jsloop_engine::Key;
use rustc_hash::{FxHashMap, FxHashSet};

use super::toggling::{fire_toggle, is_open, queue_toggle};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::dom::event::EVENT;
use crate::html::elements::popover::hide_popovers_not_around;
use crate::html::elements::reflect::{boolean, set_string};
use crate::html::input::InputState;
use crate::html::input::autofocus::end_autofocus;
use crate::html::input::focus::{clear_focus, focus_by_script};
use crate::html::input::focusable::is_focusable;
use crate::html::rendering::animation_events::fire_in_next_frame;
use crate::realm::webidl::{Call, Member, Outcome, attribute, method};

pub(crate) const DIALOG: &[Member] = &[
    boolean("open"),
    attribute(
        "returnValue",
        |c| c.same_object(|c| c.ret("")),
        |c| c.arg(0).to_string(c.js).and_then(|it| c.keep(it.into())),
    ),
    attribute("closedBy", |c| c.read(|dom, it| ClosedBy::of(dom, it).keyword()), set_string),
    method("show", 0, show_by_script),
    method("showModal", 0, show_by_script),
    method("close", 0, |c| {
        let (dialog, result) = (c.node()?, c.optional_string(0)?);
        close_dialog(c, dialog, result, None);
        c.ret(())
    }),
    method("requestClose", 0, |c| {
        let (dialog, result) = (c.node()?, c.optional_string(0)?);
        request_close(c, dialog, result, true, None);
        c.ret(())
    }),
];

#[derive(Default)]
pub(crate) struct Dialogs {
    /// By dialog.
    previously_focused: FxHashMap<NodeId, NodeId>,
    /// Those whose `cancel` event is being fired.
    canceling: FxHashSet<NodeId>,
    /// Those whose last `beforetoggle` event is being fired.
    closing: FxHashSet<NodeId>,
}

impl Dialogs {
    pub(crate) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        self.previously_focused.iter().flat_map(|(&dialog, &element)| [dialog, element])
    }
}

/// What the user can do to close a dialog.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ClosedBy {
    Any,
    CloseRequest,
    None,
}

impl ClosedBy {
    /// <https://html.spec.whatwg.org/multipage/interactive-elements.html#computed-closed-by-state>
    pub(crate) fn of(dom: &Dom, dialog: NodeId) -> Self {
        let given = dom.attribute(dialog, "closedby").unwrap_or_default();
        let default = if dom.has_state(dialog, "modal") { Self::CloseRequest } else { Self::None };
        let mut all = [Self::Any, Self::CloseRequest, Self::None].into_iter();
        all.find(|it| it.keyword().eq_ignore_ascii_case(given)).unwrap_or(default)
    }

    fn keyword(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::CloseRequest => "closerequest",
            Self::None => "none",
        }
    }
}

fn show_by_script(c: &mut Call) -> Outcome {
    let (dialog, is_modal) = (c.node()?, c.member == "showModal");
    show_dialog(c, dialog, is_modal, None)
        .map_err(|problem| c.dom_exception("InvalidStateError", problem))?;
    c.ret(())
}

/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#show-a-modal-dialog>
pub(crate) fn show_dialog(
    scope: &mut Scope,
    dialog: NodeId,
    is_modal: bool,
    source: Option<NodeId>,
) -> Result<(), &'static str> {
    let cannot_show = |scope: &Scope| is_modal && !scope.dom().is_in_page(dialog);
    if is_open(scope, dialog) && scope.dom().has_state(dialog, "modal") != is_modal {
        return Err("The dialog is already open in the other mode.");
    } else if cannot_show(scope) {
        return Err("The dialog is not in a document.");
    } else if is_modal && scope.dom().is_showing_popover(dialog) {
        return Err("The dialog is already open as a popover.");
    }
    if is_open(scope, dialog)
        || !fire_toggle(scope, dialog, "beforetoggle", [false, true], Flags::CANCELABLE, source)
        || is_open(scope, dialog)
        || cannot_show(scope)
    {
        return Ok(());
    }
    queue_toggle(scope, dialog, true, source);
    scope.mutate(|dom| {
        if is_modal {
            dom.make_modal(dialog);
        }
        dom.set_attribute(dialog, "open", Some(String::new()));
    });
    if scope.dom().is_in_page(dialog) {
        remember_focus(scope, dialog);
        hide_popovers_not_around(scope, dialog);
        focus_dialog(scope, dialog);
    }
    Ok(())
}

fn remember_focus(scope: &Scope, dialog: NodeId) {
    let dom = scope.dom();
    let remembered = &mut scope.state::<InputState>().dialogs.previously_focused;
    remembered.retain(|&it, _| dom[it].connected && it != dialog);
    remembered.extend(dom.focused(scope.document()).map(|element| (dialog, element)));
}

/// Deviation: Chromium looks through the flat tree, takes elements that Tab would pass, and does not
/// mind `autofocus` on the dialog itself.
///
/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#dialog-focusing-steps>
fn focus_dialog(scope: &mut Scope, dialog: NodeId) {
    let mut candidates = own_elements(&scope.dom(), dialog);
    candidates.sort_by_key(|&it| !scope.dom().has_attribute(it, "autofocus"));
    match candidates.into_iter().chain([dialog]).find(|&it| is_focusable(scope, it)) {
        Some(control) => focus_by_script(scope, control, false, None),
        None => clear_focus(scope),
    }
    end_autofocus(scope);
}

/// Those in the dialog, but not in another dialog within it.
fn own_elements(dom: &Dom, dialog: NodeId) -> Vec<NodeId> {
    let is_own = |&node: &NodeId| {
        let mut around = dom.composed_ancestors(node).skip(1);
        dom.is_element(node) && around.find(|&it| dom.is_one_of(it, "dialog")) == Some(dialog)
    };
    dom.flat_descendants(dialog).into_iter().filter(is_own).collect()
}

/// Returns false if the page refused.
///
/// <https://html.spec.whatwg.org/multipage/interaction.html#close-watcher-request-close>
pub(crate) fn request_close(
    scope: &mut Scope,
    dialog: NodeId,
    result: Option<String>,
    cancelable: bool,
    source: Option<NodeId>,
) -> bool {
    let is_active = is_open(scope, dialog)
        && scope.dom().is_in_page(dialog)
        && !scope.state::<InputState>().dialogs.closing.contains(&dialog);
    if !is_active || !scope.state::<InputState>().dialogs.canceling.insert(dialog) {
        return true;
    }
    let flags = Flags { cancelable, ..Flags::NONE };
    let proceeds = fire_with(scope, dialog, &EVENT, "cancel", flags, []);
    scope.state::<InputState>().dialogs.canceling.remove(&dialog);
    if proceeds {
        close_dialog(scope, dialog, result, source);
    }
    proceeds
}

/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#close-the-dialog>
pub(crate) fn close_dialog(
    scope: &mut Scope,
    dialog: NodeId,
    result: Option<String>,
    source: Option<NodeId>,
) {
    if !is_open(scope, dialog) || !scope.state::<InputState>().dialogs.closing.insert(dialog) {
        return;
    }
    fire_toggle(scope, dialog, "beforetoggle", [true, false], Flags::NONE, source);
    scope.state::<InputState>().dialogs.closing.remove(&dialog);
    if !is_open(scope, dialog) {
        return;
    }
    queue_toggle(scope, dialog, false, source);
    let was_modal = scope.dom().has_state(dialog, "modal");
    scope.mutate(|dom| {
        dom.set_attribute(dialog, "open", None);
        dom.remove_from_top_layer(dialog);
    });
    if let Some(result) = result {
        let wrapper = scope.wrap(dialog);
        scope.run_script(move |js| {
            wrapper.set(Key("returnValue"), JsString::from(result), false, js)
        });
    }
    fire_in_next_frame(scope, dialog, "close", Flags::NONE);
    restore_focus(scope, dialog, was_modal);
}

fn restore_focus(scope: &mut Scope, dialog: NodeId, was_modal: bool) {
    let before = scope.state::<InputState>().dialogs.previously_focused.remove(&dialog);
    let is_within = |focused| scope.dom().composed_ancestors(focused).any(|it| it == dialog);
    let had_focus = scope.dom().focused(scope.document()).is_some_and(is_within);
    if let Some(element) = before.filter(|_| was_modal || had_focus) {
        focus_by_script(scope, element, true, None);
    }
}
