//! Navigation within a document.

use boa_engine::{JsString, JsValue};
use jsloop_dom::NodeId;
use jsloop_event_loop::TaskSource;
use jsloop_render::canvas::Vec2;
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use super::history::{add_history_entry, current_state};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::html::input::focus::focus_or_start_from;
use crate::html::rendering::scrolling::{scroll_into_view, scroll_viewport_to};
use crate::html::scripting::steps::own_script;
use crate::outside::control::News;
use crate::realm::webidl::Interface;

pub(crate) static HASH_CHANGE_EVENT: Interface = Interface::new(
    "HashChangeEvent",
    &[&[field("newURL", fields::STRING), field("oldURL", fields::STRING)]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(crate) static POP_STATE_EVENT: Interface = Interface::new(
    "PopStateEvent",
    &[&[field("state", fields::NULLABLE), field("hasUAVisualTransition", fields::BOOLEAN)]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(crate) fn same_but_for_fragment(a: &Url, b: &Url) -> bool {
    a[..Position::AfterQuery] == b[..Position::AfterQuery]
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate-fragid>
pub(super) fn navigate_to_fragment(scope: &mut Scope, url: Url, replaces: bool) {
    let old = scope.realm.url();
    let is_top = url.fragment().is_some_and(|it| it.is_empty() || it.eq_ignore_ascii_case("top"));
    // Deviation: as in Chromium, the entry keeps its state if the URL is the same.
    if url != old {
        add_history_entry(scope, url, None, replaces);
    } else {
        scope.tell_controller(|| News::Moved { url: url.into() });
    }
    let target = indicate_fragment(scope);
    match target {
        Some(target) => show_target(scope, target),
        None if is_top => scroll_viewport_to(scope, Vec2::ZERO),
        None => {}
    }
    // Holding it keeps it from being freed meanwhile.
    let target = target.map(|node| (node, scope.wrap(node)));
    announce_entry(scope, old);
    // Deviation: as in Chromium, the focus moves after `popstate`.
    target.into_iter().for_each(|(node, _wrapper)| focus_or_start_from(scope, node));
}

/// Makes the element that the fragment names the `:target`.
///
/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#the-indicated-part-of-the-document>
pub(super) fn indicate_fragment(scope: &Scope) -> Option<NodeId> {
    let (url, document) = (scope.realm.url(), scope.document());
    let find = |name: &str| {
        let dom = scope.dom();
        let is_anchor =
            |&it: &NodeId| dom.is_one_of(it, "a") && dom.attribute(it, "name") == Some(name);
        dom.element_by_id(document, name)
            .or_else(|| dom.descendant_elements(document).find(is_anchor))
    };
    let fragment = url.fragment().filter(|fragment| !fragment.is_empty());
    let target = fragment
        .and_then(|it| find(it).or_else(|| find(&percent_decode_str(it).decode_utf8_lossy())));
    scope.dom_mut().set_target(document, target);
    target
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#scroll-to-the-fragment-identifier>
fn show_target(scope: &mut Scope, target: NodeId) {
    reveal(scope, target);
    scroll_into_view(scope, target, ["nearest", "start"]);
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#ancestor-revealing-algorithm>
fn reveal(scope: &mut Scope, target: NodeId) {
    let dom = scope.dom();
    let contents = dom.inclusive_ancestors(target).filter(|&it| !dom.is_one_of(it, "summary"));
    let is_closed = |&it: &NodeId| dom.is_one_of(it, "details") && !dom.has_attribute(it, "open");
    let closed = Vec::from_iter(contents.filter_map(|it| dom[it].parent).filter(is_closed));
    drop(dom);
    for details in closed {
        scope.mutate(|dom| dom.set_attribute(details, "open", Some(String::new())));
    }
}

pub(crate) fn scroll_to_fragment(scope: &mut Scope) {
    if scope.realm.url().fragment().is_some()
        && let Some(target) = indicate_fragment(scope)
    {
        show_target(scope, target);
        focus_or_start_from(scope, target);
    }
}

/// Deviation: as in Chromium, `hashchange` is queued first, ahead of what `popstate`'s listeners queue.
///
/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#update-document-for-history-step-application>
pub(super) fn announce_entry(scope: &mut Scope, old: Url) {
    let new = scope.realm.url();
    if new.fragment() != old.fragment() && same_but_for_fragment(&old, &new) {
        scope.queue_task("`hashchange` event", TaskSource::DomManipulation, move |scope| {
            let fields = [("oldURL", old), ("newURL", new)]
                .map(|(name, url)| (name, JsString::from(url.as_str()).into()));
            let event = new_event(scope, &HASH_CHANGE_EVENT, "hashchange", Flags::NONE, fields);
            dispatch(scope, &event, scope.window());
        });
    }
    let state = own_script(scope, |js| current_state(&mut Scope::new(js)));
    let fields = [("state", state.unwrap_or(JsValue::null()))];
    let event = new_event(scope, &POP_STATE_EVENT, "popstate", Flags::NONE, fields);
    dispatch(scope, &event, scope.window());
}
