//! Frees the nodes that script can no longer reach.
//!
//! The host holds every wrapper, since script may have put properties on it, and Boa has no weak
//! handle to an object. So now and then, between tasks, the host lets go of the wrappers of detached
//! trees, collects garbage, and takes back those that are left. Meanwhile each wrapper points to a
//! list of all in its tree, so a tree lives or dies whole.
//!
//! Whatever else keeps a `NodeId` beyond a task must keep its wrapper too, or be listed here.

use boa_engine::JsObject;
use boa_gc::{Gc, WeakGc};
use jsloop_dom::NodeId;
use jsloop_engine::forget_temporaries;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mutation_observer::{MutationObservers, Observer};
use crate::agent::realm::release_closed_realms;
use crate::agent::{Agent, Scope};
use crate::html::documents::document::Document;
use crate::html::documents::document_write::is_parsing;
use crate::html::input::InputState;
use crate::html::rendering::update::Rendering;
use crate::realm::wrappers::{Tree, Wrappers};

/// The least growth between two collections, in nodes.
const LEAST_GROWTH: usize = 2048;
/// How many nodes an image or a canvas counts for.
const BITMAP_WEIGHT: usize = 32;

/// A closed window is freed only with its document, so this many are reason enough to collect.
const MOST_CLOSED_WINDOWS: usize = 8;

#[derive(Default)]
struct LastFreeing {
    /// 0 until it has first been due.
    weight_after: usize,
    /// The documents of closed windows, until they are found to be out of reach.
    closed: FxHashSet<NodeId>,
    closed_after: usize,
}

impl LastFreeing {
    /// A page that keeps them all must not pay for a collection each time.
    fn has_many_closed(&self) -> bool {
        self.closed.len() >= self.closed_after + self.closed_after.max(MOST_CLOSED_WINDOWS)
    }
}

pub(crate) fn note_closed_window(agent: &Agent, document: NodeId) {
    agent.slots.get::<LastFreeing>().closed.insert(document);
}

fn weight_of_nodes(scope: &mut Scope) -> usize {
    let mut bitmaps = 0;
    scope.for_each_realm(|scope| bitmaps += Rendering::of(scope).renderer.bitmap_count());
    scope.dom().node_count() + BITMAP_WEIGHT * bitmaps
}

/// A parser's open elements are known to it alone.
fn is_any_parsing(scope: &mut Scope) -> bool {
    let mut is_any = false;
    scope.for_each_realm(|scope| is_any |= is_parsing(scope));
    is_any
}

pub(crate) fn free_nodes_if_due(scope: &mut Scope) {
    let before = scope.shared::<LastFreeing>().weight_after;
    let has_grown = weight_of_nodes(scope) >= before + before.max(LEAST_GROWTH);
    if has_grown && !is_any_parsing(scope) {
        // The first time, most nodes are those that the page has been built from, and would stay.
        let weight_after = if before == 0 {
            scope.dom().node_count()
        } else {
            free_nodes(scope);
            weight_of_nodes(scope)
        };
        scope.shared::<LastFreeing>().weight_after = weight_after;
    }
    free_closed_windows_if_due(scope);
}

/// It may be called within a task, since it frees only script's objects. The nodes stay until later.
pub(crate) fn free_closed_windows_if_due(scope: &mut Scope) {
    if scope.shared::<LastFreeing>().has_many_closed() {
        release_closed_realms(scope);
        let mut trees = scope.dom().detached_trees();
        trees.retain(|tree| {
            scope.shared::<LastFreeing>().closed.contains(&scope.dom()[tree[0]].document)
        });
        collect(scope, trees);
    }
}

fn nodes_in_use(scope: &mut Scope) -> Vec<NodeId> {
    let mut nodes: Vec<_> = scope.dom().nodes_in_use().collect();
    scope.for_each_realm(|scope| {
        nodes.extend(scope.state::<InputState>().nodes_in_use());
        nodes.extend(Rendering::of(scope).nodes_in_use());
        nodes.extend(&Document::of(scope).sheets.awaiting_load_event);
    });
    nodes
}

/// Returns the nodes of those trees that script cannot reach.
fn collect(scope: &mut Scope, trees: Vec<Vec<NodeId>>) -> Vec<NodeId> {
    let roots = trees.iter().map(|it| scope.dom()[it[0]].document).collect::<Vec<_>>();
    let documents: Vec<_> = roots.into_iter().map(|it| scope.wrap(it)).collect();
    let _held: Vec<_> = nodes_in_use(scope).into_iter().map(|it| scope.wrap(it)).collect();
    let observers = release_observers_of(scope, &trees);
    let released: Vec<_> = (trees.iter().zip(documents).zip(observers))
        .map(|((nodes, document), observers)| release_tree(scope, nodes, document, observers))
        .collect();
    if released.iter().any(Option::is_some) {
        scope.for_each_realm(|scope| forget_temporaries(scope.js));
        boa_gc::force_collect();
    }

    let mut unreachable = Vec::new();
    for (nodes, tree) in trees.into_iter().zip(released) {
        match tree.and_then(|it| it.upgrade()) {
            Some(tree) => take_back(scope, &tree),
            None => unreachable.extend(nodes),
        }
    }
    let (last, wrappers) = (&mut *scope.shared::<LastFreeing>(), scope.shared::<Wrappers>());
    last.closed.retain(|&document| wrappers.nodes.get(document).is_some());
    last.closed_after = last.closed.len();
    unreachable
}

pub(crate) fn free_nodes(scope: &mut Scope) {
    let trees = scope.dom().detached_trees();
    let unreachable = collect(scope, trees);
    scope.dom_mut().free(&unreachable);
    scope.for_each_realm(|scope| {
        let (dom, renderer) = (&mut *scope.dom_mut(), &mut Rendering::of(scope).renderer);
        dom.forget_changes_of_freed(scope.document(), |node| renderer.is_showing(node));
        renderer.forget_freed_nodes(dom);
        Document::of(scope).forget_freed_nodes(dom);
    });
    let dom = scope.dom();
    scope.shared::<MutationObservers>().0.retain(|id, _| !dom.observed_nodes(*id).is_empty());
}

/// An observer lives as long as any node that it observes.
fn release_observers_of(scope: &Scope, trees: &[Vec<NodeId>]) -> Vec<Vec<JsObject>> {
    let numbered =
        trees.iter().enumerate().flat_map(|(tree, nodes)| nodes.iter().map(move |&it| (it, tree)));
    let (tree_of, mut lists): (FxHashMap<_, _>, _) =
        (numbered.collect(), vec![Vec::new(); trees.len()]);
    scope.shared::<MutationObservers>().0.retain(|id, observer| {
        let trees: Option<Vec<_>> =
            scope.dom().observed_nodes(*id).iter().map(|it| tree_of.get(it)).collect();
        trees.iter().flatten().for_each(|&&tree| lists[tree].push(observer.clone().upcast()));
        trees.is_none()
    });
    lists
}

/// `None` if script has never seen the tree.
fn release_tree(
    scope: &Scope,
    nodes: &[NodeId],
    document: JsObject,
    observers: Vec<JsObject>,
) -> Option<WeakGc<Tree>> {
    let known = &mut scope.shared::<Wrappers>().nodes;
    let wrappers: Vec<_> =
        nodes.iter().filter_map(|it| known.remove(*it)?.downcast().ok()).collect();
    let tree = (!wrappers.is_empty()).then(|| Gc::new(Tree { wrappers, document, observers }))?;
    tree.wrappers.iter().for_each(|it| it.borrow_mut().data_mut().tree = Some(tree.clone()));
    Some(WeakGc::new(&tree))
}

fn take_back(scope: &Scope, tree: &Tree) {
    for wrapper in &tree.wrappers {
        wrapper.borrow_mut().data_mut().tree = None;
        let Some(node) = wrapper.borrow().data().node else { continue };
        scope.shared::<Wrappers>().nodes.insert(node, wrapper.clone().upcast());
    }
    let observers = tree.observers.iter().filter_map(|it| it.clone().downcast::<Observer>().ok());
    let observers = observers.map(|it| (it.clone().borrow().data().id, it));
    scope.shared::<MutationObservers>().0.extend(observers);
}
