//! `NodeList` and `HTMLCollection`: a query, and its answer until the tree next changes.
//!
//! <https://dom.spec.whatwg.org/#old-style-collections>

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::iter::successors;
use std::rc::Rc;

use boa_engine::{JsResult, JsValue};
use jsloop_dom::{Dom, Element, NodeId, qualified_name};
use rustc_hash::FxBuildHasher;

use crate::agent::Scope;
use crate::realm::webidl::{
    Interface, LegacyObject, Member, Outcome, getter, iterate_like_an_array, method,
};

/// In children.
const NEAR_AN_END: usize = 4;

const LIST: &[Member] = &[
    getter("length", |c| c.legacy_length::<Collection>()),
    method("item", 1, |c| c.legacy_item::<Collection>()),
];

pub(crate) static NODE_LIST: Interface = Interface::new("NodeList", &[LIST]).finish(|scope, it| {
    iterate_like_an_array(scope, it, &["entries", "keys", "values", "forEach"])
});

pub(crate) static HTML_COLLECTION: Interface = Interface::new(
    "HTMLCollection",
    &[
        LIST,
        &[method("namedItem", 1, |c| {
            let (collection, name) = (c.legacy::<Collection>()?, c.string(0)?);
            let found = collection.named_item(c, &name);
            c.ret(found)
        })],
    ],
)
.finish(|scope, it| iterate_like_an_array(scope, it, &[]));

/// Each but the first takes the root under which it looks.
pub(crate) enum Query {
    Fixed(Rc<[NodeId]>),
    Children(NodeId),
    ChildElements(NodeId),
    TagName(NodeId, String),
    NamespacedName(NodeId, String, String),
    Classes(NodeId, String),
    NameAttribute(NodeId, String),
    Where(NodeId, fn(&Element) -> bool),
    Computed(NodeId, fn(&Dom, NodeId) -> Vec<NodeId>),
    /// Computed from nothing but what [`Dom::role_version`] counts.
    ByRole(NodeId, fn(&Dom, NodeId) -> Vec<NodeId>),
    /// Computed from nothing but which elements are where.
    Structural(NodeId, fn(&Dom, NodeId) -> Vec<NodeId>),
    /// Those of the elements, computed by role, that have this id or name.
    WithName(NodeId, fn(&Dom, NodeId) -> Vec<NodeId>, String),
    /// What the window exposes under a name.
    Named(NodeId, String),
}

impl Query {
    /// It changes whenever the answer may have.
    fn version(&self, dom: &Dom) -> u64 {
        match self {
            Self::Fixed(_) => 0,
            Self::Children(parent) | Self::ChildElements(parent) => dom[*parent].children_version,
            Self::TagName(..) | Self::NamespacedName(..) | Self::Structural(..) => {
                dom.element_version()
            }
            Self::Classes(..) => dom.element_version() + dom.class_version(),
            Self::ByRole(..) | Self::WithName(..) | Self::NameAttribute(..) | Self::Named(..) => {
                dom.role_version()
            }
            Self::Where(..) | Self::Computed(..) => dom.version(),
        }
    }

    fn answer(&self, dom: &Dom) -> Rc<[NodeId]> {
        let matching = |root: &NodeId, test: &dyn Fn(&Element) -> bool| {
            dom.descendant_elements(*root).filter(|&it| dom.element(it).is_some_and(test)).collect()
        };
        match self {
            Self::Fixed(nodes) => nodes.clone(),
            Self::Children(parent) => dom.children(*parent).collect(),
            Self::ChildElements(parent) => dom.child_elements(*parent).collect(),
            Self::TagName(root, name) => {
                let is_xml = dom.is_in_xml_document(*root);
                matching(root, &|it| {
                    name == "*"
                        || qualified_name(&it.name)
                            == if is_xml { name.into() } else { it.fold_case(name) }
                })
            }
            Self::NamespacedName(root, namespace, local) => matching(root, &|it| {
                (namespace == "*" || **namespace == *it.name.ns)
                    && (local == "*" || **local == *it.name.local)
            }),
            Self::Classes(root, classes) => {
                let same =
                    if dom.is_in_quirks_mode(*root) { str::eq_ignore_ascii_case } else { str::eq };
                let wanted: Vec<_> = classes.split_ascii_whitespace().collect();
                matching(root, &|it| {
                    !wanted.is_empty()
                        && wanted.iter().all(|want| it.classes().any(|has| same(has, want)))
                })
            }
            Self::NameAttribute(root, name) => {
                matching(root, &|it| it.is_html() && it.attribute("name") == Some(name))
            }
            Self::Computed(root, find)
            | Self::ByRole(root, find)
            | Self::Structural(root, find) => find(dom, *root).into(),
            Self::WithName(root, find, name) => {
                let has_name = |&node: &NodeId| {
                    ["id", "name"].iter().any(|it| dom.attribute(node, it) == Some(name))
                };
                find(dom, *root).into_iter().filter(has_name).collect()
            }
            Self::Where(root, test) => matching(root, test),
            Self::Named(document, name) => {
                let mut found: Vec<_> = dom.named_elements(*document, name).collect();
                found.sort_by(|&a, &b| dom.tree_order(a, b));
                found.into()
            }
        }
    }
}

pub(crate) struct LiveQuery {
    query: Query,
    /// With the version of the tree that it is true of.
    answer: RefCell<Option<(u64, Rc<[NodeId]>)>>,
    names: RefCell<Option<Names>>,
}

/// The hash of each id and name among the nodes of an answer.
struct Names {
    /// The query's, and that of the roles.
    versions: [u64; 2],
    hashes: Vec<(u64, NodeId)>,
}

fn names_of(dom: &Dom, node: NodeId) -> impl Iterator<Item = &str> {
    let name = dom.element(node).filter(|it| it.is_html()).and_then(|it| it.attribute("name"));
    dom.attribute(node, "id").into_iter().chain(name).filter(|name| !name.is_empty())
}

impl From<Query> for LiveQuery {
    fn from(query: Query) -> Self {
        Self { query, answer: RefCell::default(), names: RefCell::default() }
    }
}

impl LiveQuery {
    pub(crate) fn answer(&self, dom: &Dom) -> Rc<[NodeId]> {
        let (mut answer, version) = (self.answer.borrow_mut(), self.query.version(dom));
        answer.take_if(|it| it.0 != version);
        answer.get_or_insert_with(|| (version, self.query.answer(dom))).1.clone()
    }

    /// Those that have this id or name. A form asks at each use of any of its properties.
    pub(crate) fn named(&self, dom: &Dom, name: &str) -> Vec<NodeId> {
        let (mut names, versions) =
            (self.names.borrow_mut(), [self.query.version(dom), dom.role_version()]);
        names.take_if(|it| it.versions != versions);
        let Names { hashes, .. } = names.get_or_insert_with(|| {
            let hashes_of = |&node: &NodeId| {
                names_of(dom, node).map(move |name| (FxBuildHasher.hash_one(name), node))
            };
            Names { versions, hashes: self.answer(dom).iter().flat_map(hashes_of).collect() }
        });
        let hash = FxBuildHasher.hash_one(name);
        let likely = hashes.iter().filter(|it| it.0 == hash).map(|it| it.1);
        let mut found: Vec<_> =
            likely.filter(|&node| names_of(dom, node).any(|it| it == name)).collect();
        found.dedup();
        found
    }

    fn length(&self, dom: &Dom) -> usize {
        match self.query {
            Query::Children(parent) => dom[parent].child_count as usize,
            Query::ChildElements(parent) => dom[parent].child_element_count as usize,
            _ => self.answer(dom).len(),
        }
    }

    /// A loop that empties a parent asks for a child at one end after each change, and must not
    /// have all of them listed each time.
    fn item(&self, dom: &Dom, index: usize) -> Option<NodeId> {
        let (Query::Children(parent) | Query::ChildElements(parent)) = self.query else {
            return self.answer(dom).get(index).copied();
        };
        let counts =
            |node: &NodeId| matches!(self.query, Query::Children(_)) || dom.is_element(*node);
        match (index, self.length(dom).checked_sub(index + 1)?) {
            (0..NEAR_AN_END, _) => dom.children(parent).filter(counts).nth(index),
            (_, from_end @ 0..NEAR_AN_END) => {
                successors(dom[parent].last_child, |&it| dom[it].previous_sibling)
                    .filter(counts)
                    .nth(from_end)
            }
            _ => self.answer(dom).get(index).copied(),
        }
    }
}

/// Each takes the collection's root.
type NamedGetter = fn(&mut Scope, NodeId, &str) -> Option<JsValue>;
type IndexedSetter = fn(&mut Scope, NodeId, u32, &JsValue) -> JsResult<()>;

pub(crate) struct Collection {
    pub(crate) nodes: LiveQuery,
    pub(crate) has_named_items: bool,
    /// Gives the value for a name that several items have. Without it, that is the first of them.
    pub(crate) find_namesakes: Option<NamedGetter>,
    pub(crate) set_item: Option<IndexedSetter>,
}

impl Collection {
    pub(crate) fn of_nodes(query: Query) -> Self {
        Self { nodes: query.into(), has_named_items: false, find_namesakes: None, set_item: None }
    }

    pub(crate) fn of_elements(query: Query) -> Self {
        Self { has_named_items: true, ..Self::of_nodes(query) }
    }
}

impl LegacyObject for Collection {
    fn nodes(&self) -> &[NodeId] {
        match &self.nodes.query {
            Query::Fixed(nodes) => nodes,
            Query::Children(root)
            | Query::ChildElements(root)
            | Query::TagName(root, _)
            | Query::NamespacedName(root, ..)
            | Query::Classes(root, _)
            | Query::NameAttribute(root, _)
            | Query::Where(root, _)
            | Query::WithName(root, ..)
            | Query::Structural(root, _)
            | Query::ByRole(root, _)
            | Query::Computed(root, _) => std::slice::from_ref(root),
            Query::Named(..) => &[],
        }
    }

    fn length(&self, scope: &Scope) -> usize {
        self.nodes.length(&scope.dom())
    }

    fn item(&self, scope: &mut Scope, index: usize) -> Option<JsValue> {
        let node = self.nodes.item(&scope.dom(), index)?;
        Some(scope.wrap(node).into())
    }

    fn is_indexed(&self) -> bool {
        true
    }

    fn names(&self, scope: &Scope) -> Vec<String> {
        let dom = scope.dom();
        let nodes = if self.has_named_items { self.nodes.answer(&dom) } else { Rc::default() };
        nodes.iter().flat_map(|&node| names_of(&dom, node)).map(Into::into).collect()
    }

    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        let found = self.has_named_items.then(|| self.nodes.named(&scope.dom(), name))?;
        let first = *found.first()?;
        match self.find_namesakes.filter(|_| found.len() > 1) {
            Some(find) => find(scope, *self.nodes().first()?, name),
            None => Some(scope.wrap(first).into()),
        }
    }

    fn set_item(&self, scope: &mut Scope, index: u32, value: &JsValue) -> JsResult<bool> {
        match self.set_item.zip(self.nodes().first()) {
            Some((set, &root)) => set(scope, root, index, value).map(|()| true),
            None => Ok(false),
        }
    }
}

pub(crate) fn node_list(query: Query, scope: &mut Scope) -> Outcome {
    scope.create_legacy(&NODE_LIST, Collection::of_nodes(query)).map(Into::into)
}

pub(crate) fn html_collection(query: Query, scope: &mut Scope) -> Outcome {
    scope.create_legacy(&HTML_COLLECTION, Collection::of_elements(query)).map(Into::into)
}
