//! Numbers the shadow trees, so that selectors can be confined to them. Trees with the same sheets
//! share a number, or each element would be tested against the rules of every instance of its component.
//! One tree's rules must not reach another within it, so those that share are equally deep.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use jsloop_dom::{Dom, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::invalidation::set_attribute;
use super::{Mirror, attribute};
use crate::css::rewriting::{HOST, SCOPE};
use crate::css::sheet::{Scope, Sheet};

#[derive(Default)]
pub(crate) struct Scopes {
    /// Each list of sheets that some tree has.
    lists: IndexSet<Vec<Sheet>>,
    /// With the index of its list.
    roots: Vec<(NodeId, usize)>,
    has_new_lists: bool,
    /// A root that is not here has 0, for which there are no rules.
    numbers: FxHashMap<NodeId, u64>,
    last_number: u64,
    /// The rules around a host win over its own `:host` rules, so outer trees come last.
    pub(crate) sheets: Vec<Sheet>,
}

impl Scopes {
    /// Returns the sheets of the lists that no tree had.
    pub(crate) fn set_sheets(&mut self, trees: Vec<(NodeId, Vec<Sheet>)>) -> Vec<Sheet> {
        let old = std::mem::take(&mut self.lists);
        let mut place = |mut list: Vec<Sheet>| {
            list.retain(|sheet| !sheet.text.is_empty());
            self.lists.insert_full(list).0
        };
        self.roots = trees.into_iter().map(|(root, list)| (root, place(list))).collect();
        self.has_new_lists = true;
        self.lists.difference(&old).flatten().cloned().collect()
    }

    pub(super) fn number(&self, root: NodeId) -> u64 {
        self.numbers.get(&root).copied().unwrap_or(0)
    }

    /// Returns the roots whose numbers have changed.
    pub(crate) fn renumber(&mut self, dom: &Dom, may_have_moved: bool) -> Vec<NodeId> {
        if !std::mem::take(&mut self.has_new_lists) && !may_have_moved {
            return Vec::new();
        }
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for &(root, list) in self.roots.iter().filter(|it| dom[it.0].connected) {
            let depth = dom.composed_ancestors(root).filter_map(|it| dom.shadow_host(it)).count();
            groups.entry((depth, list)).or_default().push(root);
        }
        // Where a group has split, the larger part keeps its number.
        groups.sort_by_cached_key(|_, roots| Reverse(roots.len()));
        let (old, mut taken) = (std::mem::take(&mut self.numbers), FxHashSet::default());
        let mut order = Vec::new();
        for ((depth, list), roots) in groups {
            let mut former = roots.iter().filter_map(|root| old.get(root).copied());
            let number = former.find(|&it| taken.insert(it)).unwrap_or_else(|| {
                self.last_number += 1;
                self.last_number
            });
            self.numbers.extend(roots.into_iter().map(|root| (root, number)));
            order.push((depth, number, list));
        }
        order.sort_unstable_by_key(|&it| Reverse(it));
        let confined = |(_, number, list): (_, _, usize)| {
            let scope = Scope::Shadow(number);
            self.lists[list].iter().map(move |sheet| Sheet { scope, ..sheet.clone() })
        };
        self.sheets = order.into_iter().flat_map(confined).collect();
        let all = self.numbers.keys().chain(old.keys().filter(|it| !self.numbers.contains_key(it)));
        all.copied().filter(|root| old.get(root) != self.numbers.get(root)).collect()
    }

    /// Marks anew what the mirror has of these trees.
    pub(crate) fn show(&self, mirror: &mut Mirror, dom: &Dom, roots: Vec<NodeId>) {
        for root in roots {
            let Some(host) = dom.shadow_host(root) else { continue };
            let number = self.number(root).to_string();
            super::parts::show_parts(mirror, dom, self, root);
            let within = dom.descendant_elements(root).map(|it| (it, SCOPE));
            for (element, name) in within.chain([(host, HOST)]) {
                if let Some(id) = mirror.counterpart(element) {
                    set_attribute(mirror, id, attribute(name, "").name, Some(&number));
                }
            }
        }
    }
}
