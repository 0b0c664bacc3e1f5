//! <https://dom.spec.whatwg.org/#interface-mutationobserver>

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::{Mutation, MutationRecord, NodeId, ObserverId, ObserverOptions, QualName, ns};
use rustc_hash::FxHashMap;

use super::collections::{Query, node_list};
use super::dispatch::{Flags, fire};
use crate::agent::Scope;
use crate::agent::trace::{Name, Origin};
use crate::outside::watch::Kind;
use crate::realm::webidl::{Call, Interface, Outcome, ToJs, getter, method};

/// The observers that observe something, which keeps them alive.
#[derive(Default)]
pub(crate) struct MutationObservers(pub(crate) FxHashMap<ObserverId, JsObject<Observer>>);

#[derive(Trace, Finalize, JsData)]
pub(crate) struct Observer {
    #[unsafe_ignore_trace]
    pub(crate) id: ObserverId,
    callback: JsObject,
    #[unsafe_ignore_trace]
    origin: Option<Origin>,
}

pub(crate) static MUTATION_OBSERVER: Interface = Interface::new(
    "MutationObserver",
    &[&[
        method("observe", 1, |c| {
            let (id, target, options) = (id(c)?, c.node_arg(0)?, options(c)?);
            c.shared::<MutationObservers>().0.insert(id, c.this()?);
            c.dom_mut().observe(id, target, options);
            c.ret(())
        }),
        method("disconnect", 0, |c| {
            c.shared::<MutationObservers>().0.remove(&id(c)?);
            c.dom_mut().disconnect(id(c)?);
            c.ret(())
        }),
        method("takeRecords", 0, |c| {
            let records = c.dom_mut().take_records(id(c)?);
            c.ret(records)
        }),
    ]],
)
.constructor(1, |c| {
    let (callback, origin) = (c.function(0)?, c.origin_if_watched());
    let observer = Observer { callback, origin, id: c.dom_mut().create_observer() };
    c.construct(observer).map(Into::into)
});

fn id(c: &Call) -> JsResult<ObserverId> {
    Ok(c.this::<Observer>()?.borrow().data().id)
}

fn options(c: &mut Call) -> JsResult<ObserverOptions> {
    let init = c.dictionary(1)?;
    let attribute_filter =
        init.get(c, "attributeFilter")?.map(|it| c.strings_of(&it)).transpose()?;
    let attribute_old_value = init.optional_flag(c, "attributeOldValue")?;
    let attributes = init.optional_flag(c, "attributes")?;
    let character_data = init.optional_flag(c, "characterData")?;
    let character_data_old_value = init.optional_flag(c, "characterDataOldValue")?;
    let it = ObserverOptions {
        child_list: init.flag(c, "childList")?,
        subtree: init.flag(c, "subtree")?,
        attributes: attributes
            .unwrap_or(attribute_old_value.is_some() || attribute_filter.is_some()),
        character_data: character_data.unwrap_or(character_data_old_value.is_some()),
        attribute_old_value: attribute_old_value == Some(true),
        character_data_old_value: character_data_old_value == Some(true),
        attribute_filter,
    };
    if !(it.child_list || it.attributes || it.character_data) {
        Err(c.error("one of 'attributes', 'characterData' and 'childList' must be true"))
    } else if !it.attributes && (it.attribute_old_value || it.attribute_filter.is_some()) {
        Err(c.error("'attributeOldValue' and 'attributeFilter' need 'attributes'"))
    } else if !it.character_data && it.character_data_old_value {
        Err(c.error("'characterDataOldValue' needs 'characterData'"))
    } else {
        Ok(it)
    }
}

pub(crate) fn queue_mutation_observer_microtask(scope: &Scope) {
    if scope.dom_mut().take_observer_microtask() {
        scope.queue_microtask("`MutationObserver` delivery", notify_mutation_observers);
    }
}

/// <https://dom.spec.whatwg.org/#notify-mutation-observers>
fn notify_mutation_observers(scope: &mut Scope) {
    let pending = scope.dom_mut().take_pending_observers();
    let slots = scope.dom_mut().take_changed_slots();
    for id in pending {
        let records = scope.dom_mut().deliver_records(id);
        let observer = scope.shared::<MutationObservers>().0.get(&id).cloned();
        let Some(observer) = observer.filter(|_| !records.is_empty()) else { continue };
        let callback = observer.borrow().data().callback.clone();
        let origin = observer.borrow().data().origin.clone();
        let observer = JsValue::from(observer.upcast());
        let records = records.to_js(scope).unwrap_or_default();
        let span = scope.open_span(Kind::Callback, || (Name::Api("MutationObserver"), origin));
        scope.call_function(span, &callback, observer.clone(), vec![records, observer]);
    }
    slots.into_iter().for_each(|slot| fire(scope, slot, "slotchange", Flags::BUBBLES));
}

#[derive(Trace, Finalize, JsData)]
struct Record {
    #[unsafe_ignore_trace]
    record: MutationRecord,
    /// `addedNodes` and `removedNodes`, made when first read.
    lists: [Option<JsValue>; 2],
    /// Keep the nodes from being freed.
    wrappers: Vec<JsObject>,
}

impl ToJs for MutationRecord {
    fn to_js(self, scope: &mut Scope) -> Outcome {
        let children: [&[NodeId]; 4] = match &self.mutation {
            Mutation::ChildList { added, removed, previous, next } => {
                [added, removed, previous.as_slice(), next.as_slice()]
            }
            _ => [&[]; 4],
        };
        let mut wrappers =
            Vec::with_capacity(1 + children.iter().map(|it| it.len()).sum::<usize>());
        let nodes = children.into_iter().flatten().chain([&self.target]);
        wrappers.extend(nodes.map(|&it| scope.wrap(it)));
        Ok(scope
            .create(&MUTATION_RECORD, Record { record: self, lists: [None, None], wrappers })
            .into())
    }
}

pub(crate) static MUTATION_RECORD: Interface = Interface::new(
    "MutationRecord",
    &[&[
        getter("type", |c| {
            read(c, |mutation| match mutation {
                Mutation::ChildList { .. } => "childList",
                Mutation::Attributes { .. } => "attributes",
                Mutation::CharacterData { .. } => "characterData",
            })
        }),
        getter("target", |c| c.with(|it: &mut Record| it.record.target)),
        getter("addedNodes", |c| nodes(c, 0)),
        getter("removedNodes", |c| nodes(c, 1)),
        getter("previousSibling", |c| read(c, |it| siblings(it)[0])),
        getter("nextSibling", |c| read(c, |it| siblings(it)[1])),
        getter("attributeName", |c| read(c, |it| attribute(it).map(|name| name.local.to_string()))),
        getter("attributeNamespace", |c| {
            read(c, |it| {
                attribute(it).filter(|name| name.ns != ns!()).map(|name| name.ns.to_string())
            })
        }),
        getter("oldValue", |c| {
            read(c, |mutation| match mutation {
                Mutation::Attributes { old_value, .. } | Mutation::CharacterData { old_value } => {
                    old_value.clone()
                }
                Mutation::ChildList { .. } => None,
            })
        }),
    ]],
);

fn read<T: ToJs>(c: &mut Call, part: fn(&Mutation) -> T) -> Outcome {
    c.with(|it: &mut Record| part(&it.record.mutation))
}

fn attribute(mutation: &Mutation) -> Option<&QualName> {
    if let Mutation::Attributes { name, .. } = mutation { Some(name) } else { None }
}

fn siblings(mutation: &Mutation) -> [Option<NodeId>; 2] {
    if let Mutation::ChildList { previous, next, .. } = mutation {
        [*previous, *next]
    } else {
        [None; 2]
    }
}

fn nodes(c: &mut Call, which: usize) -> Outcome {
    let this = c.this::<Record>()?;
    if let Some(list) = &this.borrow().data().lists[which] {
        return Ok(list.clone());
    }
    let nodes = match &this.borrow().data().record.mutation {
        Mutation::ChildList { added, removed, .. } => [added, removed][which].as_slice().into(),
        _ => Default::default(),
    };
    let list = node_list(Query::Fixed(nodes), c)?;
    this.borrow_mut().data_mut().lists[which] = Some(list.clone());
    Ok(list)
}
