//! What the controls of a document held when it was left, for when the history returns to it.
//!
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#she-other>

use std::collections::VecDeque;

use jsloop_dom::{Dom, NodeId};
use rustc_hash::FxHashMap;

use crate::agent::Scope;

/// As in Chromium, a control is known by its name, its kind, and its place among those that share both.
type Key = (String, &'static str);

#[derive(Clone, Default)]
pub(crate) struct PersistedState(FxHashMap<Key, VecDeque<Held>>);

#[derive(Clone)]
enum Held {
    Default,
    Value(String),
    Checkedness(bool),
    /// The values of the selected options.
    Choice(Vec<String>),
}

fn is_persisted(dom: &Dom, control: NodeId) -> bool {
    let setting = dom
        .attribute(control, "autocomplete")
        .or_else(|| dom.attribute(dom.form_owner(control)?, "autocomplete"));
    dom.is_one_of(control, "input select textarea")
        && !matches!(
            dom.input_type(control),
            "button" | "file" | "hidden" | "image" | "password" | "reset" | "submit"
        )
        && !setting.is_some_and(|it| it.eq_ignore_ascii_case("off"))
}

fn controls(scope: &Scope) -> Vec<(Key, NodeId)> {
    let dom = scope.dom();
    let key_of = |control| {
        let kind =
            if dom.is_one_of(control, "select") { "select" } else { dom.input_type(control) };
        (dom.attribute(control, "name").unwrap_or_default().to_owned(), kind)
    };
    let all = dom.shadow_including_descendants(scope.document());
    all.filter(|&it| dom.is_element(it) && is_persisted(&dom, it))
        .map(|it| (key_of(it), it))
        .collect()
}

impl PersistedState {
    pub(crate) fn of(scope: &Scope) -> Self {
        let (mut state, dom) = (Self::default(), scope.dom());
        for (key, control) in controls(scope) {
            let held = match key.1 {
                "select" => Held::Choice(
                    dom.selected_options(control).into_iter().map(|it| dom.value(it)).collect(),
                ),
                "checkbox" | "radio" => Held::Checkedness(dom.is_checked(control)),
                _ if dom.has_dirty_value(control) => Held::Value(dom.value(control)),
                _ => Held::Default,
            };
            state.0.entry(key).or_default().push_back(held);
        }
        state
    }

    /// No event tells of it.
    pub(crate) fn restore(mut self, scope: &mut Scope) {
        for (key, control) in controls(scope) {
            let Some(held) = self.0.get_mut(&key).and_then(VecDeque::pop_front) else { continue };
            scope.mutate(|dom| match held {
                Held::Default => {}
                Held::Value(value) => dom.set_value(control, &value),
                Held::Checkedness(is_checked) => dom.set_checked(control, is_checked),
                Held::Choice(values) => restore_choice(dom, control, &values),
            });
        }
    }
}

fn restore_choice(dom: &mut Dom, select: NodeId, values: &[String]) {
    let options = dom.options(select);
    let is_meant = |dom: &Dom, option| values.contains(&dom.value(option));
    if dom.has_attribute(select, "multiple") {
        options.into_iter().for_each(|option| dom.set_checked(option, is_meant(dom, option)));
    } else if let Some(option) = options.into_iter().find(|&it| is_meant(dom, it)) {
        dom.choose_option(select, Some(option));
    }
}
