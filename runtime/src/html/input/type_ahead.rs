//! Choosing an option of a `<select>` by typing the start of its text, as Chromium does it.

use std::time::Duration;

use jsloop_dom::NodeId;

use super::mouse_defaults::choose_for_user;
use crate::agent::Scope;

/// After a longer one, a key begins a new search.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Search {
    select: Option<NodeId>,
    /// In lower case.
    typed: String,
    last_key: Duration,
}

pub(super) fn is_searching(scope: &Scope, select: NodeId) -> bool {
    let (now, search) = (scope.now(), scope.state::<Search>());
    search.select == Some(select) && now.saturating_sub(search.last_key) <= LONGEST_PAUSE
}

pub(super) fn type_ahead(scope: &mut Scope, select: NodeId, character: char) {
    let letter = character.to_lowercase().to_string();
    let earlier = is_searching(scope, select).then(|| scope.state::<Search>().typed.clone());
    let typed = earlier.unwrap_or_default() + &letter;
    // One letter, however often it is typed, goes on to the next option that begins with it.
    let cycles = typed.trim_start_matches(&letter).is_empty();
    let (dom, start) = (scope.dom(), if cycles { &letter } else { &typed });
    let (options, chosen) = (dom.options(select), dom.first_selected_option(select));
    let first =
        options.iter().position(|it| Some(*it) == chosen).map_or(0, |it| it + usize::from(cycles));
    let fits = |&it: &NodeId| {
        !dom.is_disabled_control(it) && dom.option_text(it).to_lowercase().starts_with(start)
    };
    let found = options[first..].iter().chain(&options[..first]).copied().find(fits);
    drop(dom);
    *scope.state::<Search>() = Search { select: Some(select), typed, last_key: scope.now() };
    found.into_iter().for_each(|option| choose_for_user(scope, select, option));
}
