//! Selectors, for `querySelector`, `matches` and `closest`.

mod grammar;
mod in_sheets;
mod matching;
mod siblings;

use selectors::context::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches,
};
use selectors::parser::{Component, ParseRelative};
use selectors::{Element as _, SelectorList};

use self::grammar::Grammar;
pub use self::in_sheets::serialize_selectors;
use self::matching::Subject;
use self::siblings::SiblingMemory;
use crate::{Dom, DomError, NodeId};

/// A parsed selector list.
#[derive(Clone, Debug)]
pub struct Selectors(SelectorList<Grammar>);

impl Selectors {
    pub fn parse(text: &str) -> Result<Self, DomError> {
        SelectorList::parse(&Grammar, &mut cssparser::Parser::new(text), ParseRelative::No)
            .map(Self)
            .map_err(|_| DomError::new("SyntaxError", format!("'{text}' is not a valid selector.")))
    }

    /// The descendants of `root` that match, in tree order.
    pub fn find_in<'a>(&'a self, dom: &'a Dom, root: NodeId) -> impl Iterator<Item = NodeId> + 'a {
        let indexed = self.only_candidate(dom, root);
        let all = dom.descendant_elements(root).take_while(move |_| indexed.is_none());
        self.filter(dom, root, indexed.flatten().into_iter().chain(all))
    }

    /// `None` unless the selector asks for an id, of which the document's index has at most one.
    fn only_candidate(&self, dom: &Dom, root: NodeId) -> Option<Option<NodeId>> {
        let [selector] = self.0.slice() else { return None };
        let id = selector
            .iter()
            .find_map(|it| if let Component::ID(id) = it { Some(id) } else { None })?;
        let is_indexed =
            dom[root].connected && !dom.is_in_shadow_tree(root) && !dom.is_in_quirks_mode(root);
        let mut named = dom.named_elements(dom[root].document, id.as_ref());
        let (first, second) = (named.next(), named.next());
        (is_indexed && second.is_none())
            .then(|| first.filter(|&it| it != root && dom.contains(root, it)))
    }

    /// Keeps the candidates that match, with `scope` as `:scope`.
    pub fn filter<'a>(
        &'a self,
        dom: &'a Dom,
        scope: NodeId,
        candidates: impl Iterator<Item = NodeId> + 'a,
    ) -> impl Iterator<Item = NodeId> + 'a {
        let quirks =
            if dom.is_in_quirks_mode(scope) { QuirksMode::Quirks } else { QuirksMode::NoQuirks };
        let scope = Subject::new(dom, scope).map(|scope| scope.opaque());
        let (mut caches, mut siblings) = (SelectorCaches::default(), SiblingMemory::default());
        candidates.filter(move |&node| {
            let mut context = MatchingContext::new(
                MatchingMode::Normal,
                None,
                &mut caches,
                quirks,
                NeedsSelectorFlags::No,
                MatchingForInvalidation::No,
            );
            context.scope_element = scope;
            let mut selectors = self.0.slice().iter().enumerate();
            Subject::new(dom, node).is_some_and(|subject| {
                selectors.any(|it| siblings.matches(it, &subject, &mut context))
            })
        })
    }
}
