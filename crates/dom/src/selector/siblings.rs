//! For a selector such as `h2 ~ p`, the selector engine looks at all of each candidate's earlier siblings.
//! This goes back only as far as the last candidate among them.

use rustc_hash::FxHashMap;
use selectors::Element as _;
use selectors::context::MatchingContext;
use selectors::matching::{
    CompoundSelectorMatchingResult, matches_compound_selector_from, matches_selector,
};
use selectors::parser::{Combinator, Selector};

use super::grammar::Grammar;
use super::matching::Subject;
use crate::NodeId;

/// It is good only while the tree stays as it is.
#[derive(Default)]
pub(super) struct SiblingMemory {
    /// By the selector's place in its list, and the parent: the last candidate, and its answer.
    latest: FxHashMap<(usize, Option<NodeId>), (NodeId, bool)>,
}

impl SiblingMemory {
    pub(super) fn matches(
        &mut self,
        (place, selector): (usize, &Selector<Grammar>),
        subject: &Subject,
        context: &mut MatchingContext<Grammar>,
    ) -> bool {
        let mut components = selector.iter();
        let last_length = components.by_ref().count();
        if components.next_sequence() != Some(Combinator::LaterSibling) {
            return matches_selector(selector, 0, None, subject, context);
        }
        // The first offset is from the selector's start, and the second from its end.
        let (last, rest) = (selector.len() - last_length, last_length + 1);
        let own = matches_compound_selector_from(selector, last, context, subject);
        if matches!(own, CompoundSelectorMatchingResult::NotMatched) {
            return false;
        }
        let key = (place, subject.dom[subject.id].parent);
        let latest = self.latest.get(&key).copied();
        let mut earlier =
            std::iter::successors(subject.prev_sibling_element(), Subject::prev_sibling_element);
        let answer =
            earlier.find_map(|it| match matches_selector(selector, rest, None, &it, context) {
                true => Some(true),
                false => latest.filter(|latest| latest.0 == it.id).map(|latest| latest.1),
            });
        self.latest.insert(key, (subject.id, answer == Some(true)));
        answer == Some(true)
    }
}

#[cfg(test)]
mod tests {
    use html5ever::LocalName;

    use crate::{Dom, Selectors};

    /// Within `:is()`, all is left to the selector engine.
    #[test]
    fn only_the_time_differs() {
        let (mut dom, random) = (Dom::default(), &mut fastrand::Rng::with_seed(1));
        let document = dom.create_document();
        let mut nodes = vec![dom.create_fragment(document)];
        for _ in 0..300 {
            let name = LocalName::from(["a", "b", "b", "b", "i"][random.usize(..5)]);
            let node = dom.create_html_element(document, name);
            dom.insert(node, nodes[random.usize(..nodes.len().div_ceil(8))], None);
            nodes.push(node);
        }
        let compounds = ["a", "b", "i", "u", "*", ":not(b)", "b:has(~ i)", ":nth-child(odd)"];
        let mut matches = 0;
        for _ in 0..500 {
            let mut compound = || compounds[random.usize(..compounds.len())];
            let [a, b, c, d, e] = [(); 5].map(|()| compound());
            let combinator = [" ", ">", "+", "~"][random.usize(..4)];
            let text = format!("{a} ~ {b}, {c}{combinator}{d} ~ {e}");
            let [ours, theirs] = [&text, &format!(":is({text})")].map(|text| {
                Selectors::parse(text).unwrap().find_in(&dom, nodes[0]).collect::<Vec<_>>()
            });
            assert_eq!(ours, theirs, "{text}");
            matches += ours.len();
        }
        assert!(matches > 10_000, "{matches}");
    }
}
