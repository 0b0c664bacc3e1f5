//! Frees the nodes that script can no longer reach.
//!
//! The host holds every wrapper, since script may have put properties on it, and Boa has no weak
//! handle to an object. So now and then, between tasks, the host lets go of the wrappers of detached
//! trees, collects garbage, and takes back those that are left. Meanwhile each wrapper points to a
//! list of all in its tree, so a tree lives or dies whole.
//!
//! Whatever else keeps a `NodeId` beyond a task must keep its wrapper too, or be listed here.

use boa_engine::JsObject;
use boa_gc::{Finalize, Gc, Trace, WeakGc};
use jsloop_dom::{Dom, NodeId};
use rustc_hash::FxHashMap;

use super::Target;
use super::mutation_observer::Observer;
use crate::host::Scope;

/// The least growth between two collections, in nodes.
const LEAST_GROWTH: usize = 2048;
/// How many nodes an image or a canvas counts for.
const BITMAP_WEIGHT: usize = 32;

#[derive(Trace, Finalize)]
pub(super) struct Tree {
    wrappers: Vec<JsObject<Target>>,
    /// Their node document, which may be a detached tree too.
    document: JsObject,
    observers: Vec<JsObject<Observer>>,
}

impl Scope<'_> {
    fn weight_of_nodes(&self) -> usize {
        self.dom().node_count() + BITMAP_WEIGHT * self.rendering().renderer.bitmap_count()
    }

    pub(crate) fn free_nodes_if_due(&mut self) {
        let before = self.host.wrappers.borrow().weight_after_freeing;
        // A parser's open elements are known to it alone.
        if self.weight_of_nodes() >= before + before.max(LEAST_GROWTH) && !self.is_parsing() {
            self.free_nodes();
            self.host.wrappers.borrow_mut().weight_after_freeing = self.weight_of_nodes();
        }
    }

    fn nodes_in_use(&self) -> Vec<NodeId> {
        let mut nodes: Vec<_> = self.dom().nodes_in_use().collect();
        nodes.extend(self.input().nodes_in_use());
        nodes.extend(self.rendering().nodes_in_use());
        nodes.extend(&self.document().sheets.awaiting_load_event);
        nodes
    }

    fn free_nodes(&mut self) {
        let trees = self.dom().detached_trees();
        let roots = trees.iter().map(|it| self.dom()[it[0]].document).collect::<Vec<_>>();
        let documents: Vec<_> = roots.into_iter().map(|it| self.wrap(it)).collect();
        let _held: Vec<_> = self.nodes_in_use().into_iter().map(|it| self.wrap(it)).collect();
        let observers = self.release_observers_of(&trees);
        let released: Vec<_> = (trees.iter().zip(documents).zip(observers))
            .map(|((nodes, document), observers)| self.release_tree(nodes, document, observers))
            .collect();
        if released.iter().any(Option::is_some) {
            boa_gc::force_collect();
        }

        let mut unreachable = Vec::new();
        for (nodes, tree) in trees.into_iter().zip(released) {
            match tree.and_then(|it| it.upgrade()) {
                Some(tree) => self.take_back(&tree),
                None => unreachable.extend(nodes),
            }
        }
        let (dom, renderer) = (&mut *self.dom_mut(), &mut self.rendering().renderer);
        dom.free(&unreachable, |it| renderer.is_showing(it));
        renderer.forget_freed_nodes(dom);
        self.document().forget_freed_nodes(dom);
        self.host.custom_elements.borrow_mut().forget_freed_nodes(dom);
        self.host
            .mutation_observers
            .borrow_mut()
            .0
            .retain(|id, _| !dom.observed_nodes(*id).is_empty());
    }

    /// An observer lives as long as any node that it observes.
    fn release_observers_of(&self, trees: &[Vec<NodeId>]) -> Vec<Vec<JsObject<Observer>>> {
        let numbered = trees
            .iter()
            .enumerate()
            .flat_map(|(tree, nodes)| nodes.iter().map(move |&it| (it, tree)));
        let (tree_of, mut lists): (FxHashMap<_, _>, _) =
            (numbered.collect(), vec![Vec::new(); trees.len()]);
        self.host.mutation_observers.borrow_mut().0.retain(|id, observer| {
            let trees: Option<Vec<_>> =
                self.dom().observed_nodes(*id).iter().map(|it| tree_of.get(it)).collect();
            trees.iter().flatten().for_each(|&&tree| lists[tree].push(observer.clone()));
            trees.is_none()
        });
        lists
    }

    /// `None` if script has never seen the tree.
    fn release_tree(
        &self,
        nodes: &[NodeId],
        document: JsObject,
        observers: Vec<JsObject<Observer>>,
    ) -> Option<WeakGc<Tree>> {
        let known = &mut self.host.wrappers.borrow_mut().nodes;
        let wrappers: Vec<_> =
            nodes.iter().filter_map(|it| known.remove(*it)?.downcast().ok()).collect();
        let tree =
            (!wrappers.is_empty()).then(|| Gc::new(Tree { wrappers, document, observers }))?;
        tree.wrappers.iter().for_each(|it| it.borrow_mut().data_mut().tree = Some(tree.clone()));
        Some(WeakGc::new(&tree))
    }

    fn take_back(&self, tree: &Tree) {
        for wrapper in &tree.wrappers {
            wrapper.borrow_mut().data_mut().tree = None;
            let node = wrapper.borrow().data().node.unwrap_or(Dom::DOCUMENT);
            self.host.wrappers.borrow_mut().nodes.insert(node, wrapper.clone().upcast());
        }
        let observers = tree.observers.iter().map(|it| (it.borrow().data().id, it.clone()));
        self.host.mutation_observers.borrow_mut().0.extend(observers);
    }
}
