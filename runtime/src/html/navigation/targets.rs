//! Which navigable a link, a form or `window.open` means, and whether it may be navigated.

use std::rc::Rc;

use jsloop_dom::NodeId;

use super::commit::create_top_level;
use super::navigable::Navigable;
use super::navigate::{Navigation, navigate};
use super::sandbox::{Permission, Sandbox, is_permitted};
use super::tab::Tab;
use crate::agent::Scope;
use crate::html::elements::link::has_keyword;
use crate::html::input::activation::{has_sticky_activation, has_transient_activation};
use crate::outside::fetch::ReferrerPolicy;

/// Whether the current realm's document may send it elsewhere. Beyond the sandbox, the rules are Chromium's.
///
/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#allowed-to-navigate>
pub(crate) fn may_navigate(scope: &Scope, target: &Rc<Navigable>) -> bool {
    let (source, sandbox) = (Navigable::of(scope), Sandbox::of(scope));
    let is = |other: Option<Rc<Navigable>>, wanted: &Rc<Navigable>| {
        other.is_some_and(|it| Rc::ptr_eq(&it, wanted))
    };
    let own = Some(scope.realm.access().origin.clone());
    let is_familiar =
        |navigable: &Rc<Navigable>| navigable.inclusive_ancestors().any(|it| it.origin() == own);
    let is_own_top = Rc::ptr_eq(target, &source.top());
    if scope.realm.is_closed() {
        false
    } else if target.is_within(&source) {
        true
    } else if sandbox.is_on() && is_own_top {
        sandbox.allows(Permission::TopNavigation)
            || (sandbox.allows(Permission::TopNavigationByUser) && has_transient_activation(scope))
    } else if sandbox.is_on() {
        is(target.opener(), &source)
    } else {
        is_familiar(target)
            || (is_own_top && has_sticky_activation(scope))
            || (target.container.is_none() && is(source.top().opener(), target))
            || target.opener().is_some_and(|opener| is_familiar(&opener))
    }
}

pub(crate) const REFUSAL: &str =
    "The current window does not have permission to navigate the target frame";

/// <https://html.spec.whatwg.org/multipage/document-sequences.html#find-a-navigable-by-target-name>
fn find_by_name(scope: &Scope, name: &str) -> Option<Rc<Navigable>> {
    let own = Navigable::of(scope);
    let near = own.inclusive_descendants().into_iter().chain(own.top().inclusive_descendants());
    let is_related =
        |other: &Rc<Navigable>| Rc::ptr_eq(&other.traversable.group, &own.traversable.group);
    let mut all = near.chain(Tab::of(scope).navigables().into_iter().filter(is_related));
    all.find(|navigable| {
        *navigable.name.borrow() == name && !navigable.traversable.is_closing.get()
    })
}

/// Returns it with whether it is new. The user is told why there is none.
///
/// <https://html.spec.whatwg.org/multipage/document-sequences.html#the-rules-for-choosing-a-navigable>
pub(crate) fn choose_navigable(
    scope: &mut Scope,
    name: &str,
    has_opener: bool,
) -> Option<(Rc<Navigable>, bool)> {
    if scope.realm.is_closed() {
        return None;
    }
    let (own, is_blank) = (Navigable::of(scope), name.eq_ignore_ascii_case("_blank"));
    let existing = match name.to_ascii_lowercase().as_str() {
        "" | "_self" => Some(own),
        "_parent" => own.parent().or(Some(own)),
        "_top" => Some(own.top()),
        "_blank" => None,
        _ => find_by_name(scope, name),
    };
    match existing {
        Some(navigable) if may_navigate(scope, &navigable) => Some((navigable, false)),
        Some(_) => {
            scope.note_once(&format!(
                "did not navigate '{name}': this document has no permission to"
            ));
            None
        }
        None if is_permitted(scope, Permission::Popups, "open a window") => {
            Some((create_top_level(scope, if is_blank { "" } else { name }, has_opener)?, true))
        }
        None => None,
    }
}

/// For a link or a form. `target` is its own, if it has one.
///
/// <https://html.spec.whatwg.org/multipage/links.html#following-hyperlinks-2>
pub(crate) fn navigate_target(
    scope: &mut Scope,
    element: NodeId,
    target: Option<String>,
    mut navigation: Navigation,
) {
    let target = target.or_else(|| base_target(scope)).unwrap_or_default();
    let has_type =
        |word| scope.dom().element(element).is_some_and(|it| has_keyword(it, "rel", word));
    let policy = scope.dom().attribute(element, "referrerpolicy").and_then(ReferrerPolicy::named);
    navigation.referrer_policy =
        if has_type("noreferrer") { Some(ReferrerPolicy::NoReferrer) } else { policy };
    let has_opener = !has_type("noopener")
        && !has_type("noreferrer")
        && (has_type("opener") || !target.eq_ignore_ascii_case("_blank"));
    if let Some((navigable, _)) = choose_navigable(scope, &target, has_opener) {
        navigate(scope, &navigable, navigation);
    }
}

fn base_target(scope: &Scope) -> Option<String> {
    let dom = scope.dom();
    let mut bases =
        dom.children(dom.head(scope.document())?).filter(|&it| dom.is_one_of(it, "base"));
    bases.find_map(|base| dom.attribute(base, "target")).map(Into::into)
}
