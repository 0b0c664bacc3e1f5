//! The members by which a window leads to other windows, and opens and closes them.
//!
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#navigating-related-browsing-contexts-in-the-dom>

use std::rc::{Rc, Weak};

use boa_engine::JsValue;

use super::cross_origin::foreign_navigable;
use super::proxies::window_proxy;
use crate::agent::Scope;
use crate::html::navigation::load::about;
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::navigate::{HistoryBehavior, Navigation, navigate, stop_loading};
use crate::html::navigation::targets::{choose_navigable, may_navigate};
use crate::html::navigation::unloading::close_window;
use crate::outside::fetch::ReferrerPolicy;
use crate::realm::globals::replace;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Member, Native, Outcome, attribute, getter, method};

pub(super) const MEMBERS: &[Member] = &[
    getter("top", top),
    attribute("parent", |c| unless_replaced(c, parent), replace),
    attribute("length", |c| unless_replaced(c, length), replace),
    attribute("opener", |c| unless_replaced(c, opener), set_opener),
    getter("closed", closed),
    getter("frameElement", frame_element),
    attribute(
        "name",
        |c| {
            let name = this_navigable(c).map(|navigable| navigable.name.borrow().clone());
            c.ret(name.unwrap_or_default())
        },
        |c| {
            let name = c.string(0)?;
            this_navigable(c)
                .into_iter()
                .for_each(|navigable| navigable.name.borrow_mut().clone_from(&name));
            c.ret(())
        },
    ),
    method("open", 0, open),
    method("close", 0, |c| {
        if let Some(window) = this_navigable(c).filter(|window| may_close(c, window)) {
            close_window(c, window);
        }
        c.ret(())
    }),
    method("stop", 0, |c| {
        stop_loading(c);
        c.ret(())
    }),
];

fn unless_replaced(c: &mut Call, get: Native) -> Outcome {
    c.kept()?.map_or_else(|| get(c), Ok)
}

/// That of `this`, which may be another origin's window. `None` if its document has gone.
pub(crate) fn this_navigable(c: &Call) -> Option<Rc<Navigable>> {
    let own = || (!c.realm.is_closed()).then(|| Navigable::of(c));
    foreign_navigable(c.this).or_else(own).filter(|navigable| navigable.realm().is_some())
}

fn may_close(c: &mut Call, window: &Rc<Navigable>) -> bool {
    let caller = c.incumbent_realm();
    c.in_realm(caller, |scope| may_navigate(scope, window))
}

pub(super) fn top(c: &mut Call) -> Outcome {
    let top = this_navigable(c).map(|navigable| navigable.top());
    window_proxy(c, top)
}

pub(super) fn parent(c: &mut Call) -> Outcome {
    let parent = this_navigable(c).map(|navigable| navigable.parent().unwrap_or(navigable));
    window_proxy(c, parent)
}

pub(super) fn opener(c: &mut Call) -> Outcome {
    let opener = this_navigable(c).and_then(|navigable| navigable.opener());
    window_proxy(c, opener)
}

fn set_opener(c: &mut Call) -> Outcome {
    match this_navigable(c) {
        _ if !c.arg(0).is_null() => return replace(c),
        Some(window) if window.container.is_none() => {
            drop(window.traversable.opener.replace(Weak::new()))
        }
        _ => {}
    }
    c.ret(())
}

pub(super) fn closed(c: &mut Call) -> Outcome {
    Ok(this_navigable(c).is_none_or(|navigable| navigable.traversable.is_closing.get()).into())
}

pub(super) fn length(c: &mut Call) -> Outcome {
    Ok(this_navigable(c).map_or(0, |navigable| visible_children(c, &navigable).len()).into())
}

fn frame_element(c: &mut Call) -> Outcome {
    let own = Some(c.realm.access().origin.clone());
    let navigable =
        this_navigable(c).filter(|it| it.parent().is_some_and(|parent| parent.origin() == own));
    c.ret(navigable.and_then(|navigable| navigable.container))
}

/// Those that are in no shadow tree.
///
/// <https://html.spec.whatwg.org/multipage/document-sequences.html#document-tree-child-navigables>
pub(super) fn visible_children(scope: &Scope, navigable: &Navigable) -> Vec<Rc<Navigable>> {
    let mut children = navigable.children();
    children.retain(|child| {
        child.container.is_some_and(|iframe| !scope.dom().is_in_shadow_tree(iframe))
    });
    children
}

pub(super) fn child_named(children: &[Rc<Navigable>], name: &str) -> Option<Rc<Navigable>> {
    children.iter().find(|child| !name.is_empty() && *child.name.borrow() == name).cloned()
}

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#concept-window-open-features-parse-boolean>
fn has_feature(features: &str, wanted: &str) -> bool {
    let spaced = features.to_ascii_lowercase().replace(',', " , ").replace('=', " = ");
    let words: Vec<_> = spaced.split_ascii_whitespace().collect();
    let is_name = |index: usize| index == 0 || words[index - 1] != "=";
    let Some(index) = (0..words.len()).rfind(|&index| words[index] == wanted && is_name(index))
    else {
        return false;
    };
    match words[index + 1..] {
        ["=", value, ..] if value != "," => {
            matches!(value, "yes" | "true") || value.parse().is_ok_and(|it: i64| it != 0)
        }
        _ => true,
    }
}

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#window-open-steps>
fn open(c: &mut Call) -> Outcome {
    let (address, name) = (c.optional_string(0)?.unwrap_or_default(), c.optional_string(1)?);
    let (name, features) =
        (name.filter(|name| !name.is_empty()).unwrap_or("_blank".into()), c.nullable_string(2)?);
    let has_referrer = !has_feature(&features, "noreferrer");
    let has_opener = has_referrer && !has_feature(&features, "noopener");
    let (caller, entry) = (c.incumbent_realm(), c.entry_realm());
    let url = match c.in_realm(entry, |scope| resolve_url(scope, &address)) {
        _ if address.is_empty() => None,
        Ok(url) => Some(url),
        Err(_) => {
            return Err(c.exception(
                "SyntaxError",
                &format!("Unable to open a window with invalid URL '{address}'"),
            ));
        }
    };
    let Some((window, is_new)) = choose_navigable(c, &name, has_opener) else {
        return Ok(JsValue::null());
    };
    if let Some(url) = url.filter(|url| !is_new || *url != about("blank")) {
        let referrer_policy = (!has_referrer).then_some(ReferrerPolicy::NoReferrer);
        let navigation =
            Navigation { referrer_policy, ..Navigation::to(url, HistoryBehavior::Auto) };
        c.in_realm(caller, |scope| navigate(scope, &window, navigation));
    }
    let is_related = ["_self", "_parent", "_top"].iter().any(|it| it.eq_ignore_ascii_case(&name));
    if has_opener && !is_related && window.container.is_none() && !window.is_the_page() {
        window.traversable.opener.replace(Rc::downgrade(&Navigable::of(c)));
    }
    window_proxy(c, (has_opener || is_related).then_some(window))
}
