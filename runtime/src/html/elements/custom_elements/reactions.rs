//! Each element's queue of reactions, and the queues of elements that say when those are run.
//!
//! Every change to the tree through `mutate` is a `[CEReactions]` scope of its own. A member that
//! makes several changes puts them in one scope with [`with_reactions`].
//!
//! <https://html.spec.whatwg.org/multipage/custom-elements.html#custom-element-reactions>

use std::collections::VecDeque;
use std::rc::Rc;

use boa_engine::{JsObject, JsValue};
use jsloop_dom::{DefinitionId, NodeId, Reaction, ns};
use rustc_hash::FxHashMap;

use super::construction::upgrade;
use super::definition::{Definition, definition_by_id, definition_of};
use crate::agent::Scope;
use crate::agent::trace::Name;
use crate::outside::watch::Kind;
use crate::realm::webidl::{Member, ToJs, method};

enum Queued {
    Upgrade(Rc<Definition>),
    Callback(JsObject, Vec<JsValue>),
}

struct ElementQueue {
    elements: Vec<NodeId>,
    /// For one that takes in the changes which its own steps make: how deep in script they run.
    script_depth: Option<u32>,
}

/// An agent's.
#[derive(Default)]
struct Reactions {
    of_element: FxHashMap<NodeId, VecDeque<Queued>>,
    stack: Vec<ElementQueue>,
    /// <https://html.spec.whatwg.org/multipage/custom-elements.html#backup-element-queue>
    backup: VecDeque<NodeId>,
    is_processing_backup: bool,
}

pub(crate) const HOST: &[Member] = &[method("withReactions", 1, |c| {
    let steps = c.function(0)?;
    with_reactions(c, |scope| steps.call(&JsValue::undefined(), &[], scope.js))
})];

/// Runs the steps of a `[CEReactions]` member, and then the reactions to all the changes that they
/// made. Script that they set off, such as a listener, has its reactions as usual.
pub(crate) fn with_reactions<T>(scope: &mut Scope, steps: impl FnOnce(&mut Scope) -> T) -> T {
    within_element_queue(scope, Some(scope.script_depth()), steps)
}

/// Runs what follows from one change to the tree.
pub(crate) fn with_reactions_to_change(scope: &mut Scope, steps: impl FnOnce(&mut Scope)) {
    let depth = scope.shared::<Reactions>().stack.last().and_then(|queue| queue.script_depth);
    match depth == Some(scope.script_depth()) {
        true => steps(scope),
        false => within_element_queue(scope, None, steps),
    }
}

fn within_element_queue<T>(
    scope: &mut Scope,
    script_depth: Option<u32>,
    steps: impl FnOnce(&mut Scope) -> T,
) -> T {
    scope.shared::<Reactions>().stack.push(ElementQueue { elements: Vec::new(), script_depth });
    let result = steps(scope);
    let queue = scope.shared::<Reactions>().stack.pop();
    for element in queue.into_iter().flat_map(|queue| queue.elements) {
        invoke_reactions(scope, element);
    }
    result
}

/// <https://html.spec.whatwg.org/multipage/custom-elements.html#invoke-custom-element-reactions>
fn invoke_reactions(scope: &mut Scope, element: NodeId) {
    let take_next =
        |scope: &Scope| scope.shared::<Reactions>().of_element.get_mut(&element)?.pop_front();
    while let Some(reaction) = take_next(scope) {
        match reaction {
            Queued::Upgrade(definition) => upgrade(scope, element, &definition),
            Queued::Callback(callback, args) => {
                let this = scope.wrap(element).into();
                let span = scope
                    .open_span(Kind::Callback, || (Name::Plain("custom element reaction"), None));
                scope.call_function(span, &callback, this, args);
            }
        }
    }
    clear_reactions(scope, element);
}

pub(super) fn clear_reactions(scope: &Scope, element: NodeId) {
    scope.shared::<Reactions>().of_element.remove(&element);
}

/// <https://html.spec.whatwg.org/multipage/custom-elements.html#enqueue-an-element-on-the-appropriate-element-queue>
fn enqueue(scope: &Scope, element: NodeId, reaction: Queued) {
    let mut reactions = scope.shared::<Reactions>();
    reactions.of_element.entry(element).or_default().push_back(reaction);
    if let Some(queue) = reactions.stack.last_mut() {
        return queue.elements.push(element);
    }
    reactions.backup.push_back(element);
    if !std::mem::replace(&mut reactions.is_processing_backup, true) {
        scope.queue_microtask("custom element reactions", process_backup_queue);
    }
}

fn process_backup_queue(scope: &mut Scope) {
    let take_next = |scope: &Scope| scope.shared::<Reactions>().backup.pop_front();
    while let Some(element) = take_next(scope) {
        invoke_reactions(scope, element);
    }
    scope.shared::<Reactions>().is_processing_backup = false;
}

/// Does nothing unless the element's definition has a callback of that name. Outside any
/// `[CEReactions]` scope, the callback is called in a microtask.
///
/// <https://html.spec.whatwg.org/multipage/custom-elements.html#enqueue-a-custom-element-callback-reaction>
pub(crate) fn enqueue_callback_reaction(
    scope: &Scope,
    element: NodeId,
    name: &str,
    args: Vec<JsValue>,
) {
    let definition = definition_of(scope, element);
    if let Some(callback) = definition.as_ref().and_then(|known| known.class.callback(name)) {
        enqueue(scope, element, Queued::Callback(callback.clone(), args));
    }
}

/// Takes what the tree has asked for.
pub(crate) fn enqueue_reaction(
    scope: &mut Scope,
    element: NodeId,
    id: DefinitionId,
    reaction: &Reaction,
) {
    let Some(definition) = definition_by_id(scope, id) else { return };
    let (name, args) = match reaction {
        Reaction::Upgrade => return enqueue(scope, element, Queued::Upgrade(definition)),
        Reaction::Connected => ("connectedCallback", Vec::new()),
        Reaction::Disconnected => ("disconnectedCallback", Vec::new()),
        Reaction::FormAssociated(form) => {
            ("formAssociatedCallback", vec![form.to_js(scope).unwrap_or_default()])
        }
        Reaction::FormDisabled(is_disabled) => {
            ("formDisabledCallback", vec![(*is_disabled).into()])
        }
        Reaction::FormReset => ("formResetCallback", Vec::new()),
        Reaction::Adopted { old_document, new_document } => {
            let documents = [old_document, new_document].map(|&node| scope.wrap(node).into());
            ("adoptedCallback", documents.into())
        }
        Reaction::AttributeChanged { name, old_value, new_value } => {
            let observed = &definition.class.observed_attributes;
            if !observed.iter().any(|observed| **observed == *name.local) {
                return;
            }
            let namespace = (name.ns != ns!()).then_some(&*name.ns);
            let args = [Some(&*name.local), old_value.as_deref(), new_value.as_deref(), namespace];
            (
                "attributeChangedCallback",
                args.map(|arg| arg.to_js(scope).unwrap_or_default()).into(),
            )
        }
    };
    enqueue_callback_reaction(scope, element, name, args);
}
