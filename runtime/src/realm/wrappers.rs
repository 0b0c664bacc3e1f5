//! The script object of each node, and the way from a binding to the tree.

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Gc, GcErased, Trace};
use jsloop_dom::{Dom, Element, NodeData, NodeId, NodeMap};

use super::globals::global_target_of;
use super::listeners::Listeners;
use super::webidl::{Call, Interface, Outcome, ToJs};
use crate::agent::Scope;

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
    /// Those of its interfaces that have one; see `TargetWith`.
    pub(super) states: Vec<GcErased>,
    /// If its interface is written in JavaScript, the instance of that class.
    pub(super) instance: Option<JsObject>,
    /// Only while nodes are being freed.
    pub(crate) tree: Option<Gc<Tree>>,
}

/// A detached tree, which lives or dies whole.
#[derive(Trace, Finalize)]
pub(crate) struct Tree {
    pub(crate) wrappers: Vec<JsObject<Target>>,
    /// Their node document, which may be a detached tree too.
    pub(crate) document: JsObject,
    /// The mutation observers of its nodes.
    pub(crate) observers: Vec<JsObject>,
}

impl Target {
    pub(crate) fn new(interface: &'static Interface, node: Option<NodeId>) -> Self {
        Self {
            interface,
            node,
            listeners: Listeners::default(),
            kept: Vec::new(),
            states: Vec::new(),
            instance: None,
            tree: None,
        }
    }

    pub(crate) fn keep(&mut self, member: &'static str, value: JsValue) {
        self.forget_kept(member);
        // Most nodes that keep anything keep one thing.
        self.kept.reserve_exact(usize::from(self.kept.is_empty()));
        self.kept.push((member, value));
    }

    pub(crate) fn forget_kept(&mut self, member: &str) {
        self.kept.retain(|it| it.0 != member);
    }

    pub(crate) fn kept_for(&self, member: &str) -> Option<JsValue> {
        self.kept.iter().find(|it| it.0 == member).map(|it| it.1.clone())
    }
}

/// One for each node that script has seen, whichever realm it was seen in.
#[derive(Default)]
pub(crate) struct Wrappers {
    pub(crate) nodes: NodeMap<JsObject>,
}

/// What the standards of the DOM and HTML say about nodes, for this file to call.
#[derive(Clone, Copy)]
pub(crate) struct NodeSteps {
    /// The node's interface, and the prototype for its wrapper.
    pub(crate) bind: fn(&mut Scope, NodeId) -> (&'static Interface, JsObject),
    /// Does all that follows from the changes to the tree since the last call.
    pub(crate) react: fn(&mut Scope),
}

pub(crate) fn node_of(value: &JsValue) -> Option<NodeId> {
    value.as_object()?.downcast_ref::<Target>()?.node
}

impl Scope<'_> {
    pub(crate) fn wrap(&mut self, node: NodeId) -> JsObject {
        if let Some(wrapper) = self.shared::<Wrappers>().nodes.get(node) {
            return wrapper.clone();
        }
        let (interface, prototype) =
            self.in_realm_of(node, |scope| (scope.node_steps().bind)(scope, node));
        self.wrap_with(node, interface, prototype)
    }

    fn node_steps(&self) -> NodeSteps {
        *self.agent.slots.find().expect("a window registers these before there is any node")
    }

    fn wrap_with(
        &self,
        node: NodeId,
        interface: &'static Interface,
        prototype: JsObject,
    ) -> JsObject {
        let target = Target::new(interface, Some(node));
        let wrapper = JsObject::new(self.js.root_shape(), prototype, target).upcast();
        self.shared::<Wrappers>().nodes.insert(node, wrapper.clone());
        wrapper
    }

    /// What has been kept for one of the node's members, if script has seen the node.
    pub(crate) fn kept_on(&self, node: NodeId, member: &str) -> Option<JsValue> {
        let wrapper = self.shared::<Wrappers>().nodes.get(node)?.clone();
        self.target_of(wrapper)?.borrow().data().kept_for(member)
    }

    pub(crate) fn keep_on(&mut self, node: NodeId, member: &'static str, value: JsValue) {
        let wrapper = self.wrap(node);
        if let Some(target) = self.target_of(wrapper) {
            target.borrow_mut().data_mut().keep(member, value);
        }
    }

    pub(crate) fn target_of(&self, object: JsObject) -> Option<JsObject<Target>> {
        match object.downcast() {
            Ok(target) => Some(target),
            Err(object) if object == self.js.global_object() => Some(self.objects().global.clone()),
            // Its proxy may have gone on to another window.
            Err(object) if self.realm.is_closed() && object == self.window() => {
                Some(self.objects().global.clone())
            }
            Err(object) => global_target_of(&self.agent, &object),
        }
    }

    /// Changes the tree, and then does all that follows from the change.
    pub(crate) fn mutate<T>(&mut self, change: impl FnOnce(&mut Dom) -> T) -> T {
        let result = change(&mut self.dom_mut());
        self.react_to_mutations();
        result
    }

    pub(crate) fn react_to_mutations(&mut self) {
        (self.node_steps().react)(self);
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
        let node = self.dom_mut().create(self.document(), data);
        Ok(self.wrap_with(node, self.interface, prototype).into())
    }

    /// The value that [`keep`](Self::keep) stored for this member.
    pub(crate) fn kept(&self) -> JsResult<Option<JsValue>> {
        Ok(self.target()?.borrow().data().kept_for(self.member))
    }

    pub(crate) fn keep(&self, value: JsValue) -> Outcome {
        self.target()?.borrow_mut().data_mut().keep(self.member, value.clone());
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
