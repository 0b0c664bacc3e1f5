//! The script object of each node, and the way from a binding to the tree.

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Gc, Trace};
use jsloop_dom::{Dom, Element, LocalName, NodeData, NodeId, NodeMap};
use rustc_hash::FxHashMap;

use super::freeing::Tree;
use super::listeners::Listeners;
use super::{attr, character_data, document};
use crate::host::Scope;
use crate::html::element_interface;
use crate::webidl::{Call, Interface, Outcome, ToJs};

/// What every event target holds, nodes among them.
#[derive(Trace, Finalize, JsData)]
pub(crate) struct Target {
    #[unsafe_ignore_trace]
    pub(crate) interface: &'static Interface,
    #[unsafe_ignore_trace]
    pub(crate) node: Option<NodeId>,
    pub(crate) listeners: Listeners,
    /// The values of attributes that return the same object every time, by member.
    kept: Vec<(&'static str, JsValue)>,
    /// Only while nodes are being freed.
    pub(super) tree: Option<Gc<Tree>>,
}

impl Target {
    pub(crate) fn new(interface: &'static Interface, node: Option<NodeId>) -> Self {
        Self { interface, node, listeners: Listeners::default(), kept: Vec::new(), tree: None }
    }
}

#[derive(Default)]
pub(crate) struct Wrappers {
    pub(super) nodes: NodeMap<JsObject>,
    /// The getter that all events share.
    pub(super) is_trusted: Option<JsValue>,
    pub(super) weight_after_freeing: usize,
    html_interfaces: FxHashMap<LocalName, &'static Interface>,
    /// Stands in for the global object, which is the engine's and holds nothing of ours.
    window: Option<JsObject<Target>>,
}

pub(crate) fn node_of(value: &JsValue) -> Option<NodeId> {
    value.as_object()?.downcast_ref::<Target>()?.node
}

impl Scope<'_> {
    pub(crate) fn wrap(&mut self, node: NodeId) -> JsObject {
        if let Some(wrapper) = self.host.wrappers.borrow().nodes.get(node) {
            return wrapper.clone();
        }
        let prototype = self.prototype(self.interface_of(node));
        if self.dom().is_one_of(node, "form select") {
            let prototype = self.with_named_items(node, prototype);
            return self.wrap_with(node, prototype);
        }
        self.wrap_with(node, prototype)
    }

    fn wrap_with(&mut self, node: NodeId, prototype: JsObject) -> JsObject {
        let target = Target::new(self.interface_of(node), Some(node));
        let wrapper = JsObject::new(self.js.root_shape(), prototype, target).upcast();
        self.host.wrappers.borrow_mut().nodes.insert(node, wrapper.clone());
        wrapper
    }

    fn interface_of(&self, node: NodeId) -> &'static Interface {
        match &self.dom()[node].data {
            NodeData::Element(element) if element.is_html() => {
                let known = &mut self.host.wrappers.borrow_mut().html_interfaces;
                known
                    .entry(element.name.local.clone())
                    .or_insert_with(|| element_interface(element))
            }
            NodeData::Element(element) => element_interface(element),
            NodeData::Document { content_type: Dom::HTML, .. } => &document::HTML_DOCUMENT,
            NodeData::Document { .. } => &document::XML_DOCUMENT,
            NodeData::Fragment { .. } if self.dom().shadow_host(node).is_some() => {
                &super::shadow_root::SHADOW_ROOT
            }
            NodeData::Doctype { .. } => &document::DOCUMENT_TYPE,
            NodeData::Fragment { .. } => &document::DOCUMENT_FRAGMENT,
            NodeData::Attr { .. } => &attr::ATTR,
            NodeData::Text(_) if self.dom()[node].is_cdata => &character_data::CDATA_SECTION,
            NodeData::Text(_) => &character_data::TEXT,
            NodeData::Comment(_) => &character_data::COMMENT,
            NodeData::ProcessingInstruction { .. } => &character_data::PROCESSING_INSTRUCTION,
        }
    }

    pub(crate) fn window(&self) -> JsObject {
        self.js.global_object()
    }

    pub(crate) fn target_of(&self, object: JsObject) -> Option<JsObject<Target>> {
        if object != self.window() {
            return object.downcast().ok();
        }
        let new = || JsObject::new_unique(None, Target::new(self.global_interface(), None));
        Some(self.host.wrappers.borrow_mut().window.get_or_insert_with(new).clone())
    }

    /// Those of the window, and of every node in its document.
    pub(crate) fn erase_all_listeners(&self) {
        let known: Vec<_> = self.host.wrappers.borrow().nodes.iter().cloned().collect();
        let in_page = known.into_iter().filter(|it| self.dom().is_in_page(it.0)).map(|it| it.1);
        for target in in_page.chain([self.window()]).filter_map(|it| self.target_of(it)) {
            target.borrow_mut().data_mut().listeners.clear();
        }
    }

    /// Changes the tree, and then does all that follows from the change.
    pub(crate) fn mutate<T>(&mut self, change: impl FnOnce(&mut Dom) -> T) -> T {
        let result = change(&mut self.dom_mut());
        self.react_to_mutations();
        result
    }

    pub(crate) fn react_to_mutations(&mut self) {
        self.queue_mutation_observer_microtask();
        self.note_ignored_markup();
        let effects = self.dom_mut().take_effects();
        if !effects.is_empty() {
            self.apply_effects(effects);
        }
    }
}

impl Call<'_> {
    /// `this`, or the window if there is none.
    pub(crate) fn this_object(&self) -> JsObject {
        self.this.as_object().unwrap_or_else(|| self.window())
    }

    pub(crate) fn target(&self) -> JsResult<JsObject<Target>> {
        let target = self.target_of(self.this_object());
        let fits = |it: &JsObject<Target>| it.borrow().data().interface.inherits(self.interface);
        target.filter(fits).ok_or_else(|| self.wrong_this())
    }

    /// `this`, which must be a node of the member's interface.
    pub(crate) fn node(&self) -> JsResult<NodeId> {
        self.target()?.borrow().data().node.ok_or_else(|| self.wrong_this())
    }

    pub(crate) fn node_arg(&self, index: usize) -> JsResult<NodeId> {
        node_of(&self.arg(index)).ok_or_else(|| self.wrong_argument(index, "Node"))
    }

    pub(crate) fn nullable_node_arg(&self, index: usize) -> JsResult<Option<NodeId>> {
        (!self.arg(index).is_null_or_undefined()).then(|| self.node_arg(index)).transpose()
    }

    /// Returns something about this node.
    pub(crate) fn read<T: ToJs>(&mut self, read: impl FnOnce(&Dom, NodeId) -> T) -> Outcome {
        let value = read(&self.dom(), self.node()?);
        self.ret(value)
    }

    pub(crate) fn read_element<T: ToJs>(&mut self, read: impl FnOnce(&Element) -> T) -> Outcome {
        self.read(|dom, node| dom.element(node).map(read))
    }

    /// Changes the tree around this node.
    pub(crate) fn write<T: ToJs>(&mut self, write: impl FnOnce(&mut Dom, NodeId) -> T) -> Outcome {
        let node = self.node()?;
        let value = self.mutate(|dom| write(dom, node));
        self.ret(value)
    }

    /// For a node's constructor.
    pub(crate) fn construct_node(&mut self, data: NodeData) -> Outcome {
        let prototype = self.prototype_for_new_target()?;
        let node = self.dom_mut().create(Dom::DOCUMENT, data);
        Ok(self.wrap_with(node, prototype).into())
    }

    /// The value that [`keep`](Self::keep) stored for this member.
    pub(crate) fn kept(&self) -> JsResult<Option<JsValue>> {
        let target = self.target()?;
        let target = target.borrow();
        Ok(target.data().kept.iter().find(|it| it.0 == self.member).map(|it| it.1.clone()))
    }

    pub(crate) fn keep(&self, value: JsValue) -> Outcome {
        let target = self.target()?;
        let mut target = target.borrow_mut();
        target.data_mut().kept.retain(|it| it.0 != self.member);
        target.data_mut().kept.push((self.member, value.clone()));
        Ok(value)
    }

    /// `[SameObject]`: makes the value on the first call.
    pub(crate) fn same_object(&mut self, make: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        match self.kept()? {
            Some(value) => Ok(value),
            None => make(self).and_then(|value| self.keep(value)),
        }
    }
}
