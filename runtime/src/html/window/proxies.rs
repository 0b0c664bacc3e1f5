//! The object by which script knows a navigable's window, whichever document that has.
//!
//! Boa cannot tell a trap which realm is asking. So each origin has its own proxy for a navigable, and
//! no object passes from one origin to another. While the document is of the proxy's origin, the
//! proxy stands for the global object, with no traps. Otherwise it stands for a
//! [cross-origin window](super::cross_origin).
//!
//! The page's first window in an agent needs none for its own origin, and so pays for none.
//!
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-windowproxy-exotic-object>

use std::rc::Rc;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_engine::create_stand_in;

use super::cross_origin::{foreign_navigable, stand_for_foreign_window};
use crate::agent::Scope;
use crate::html::navigation::navigable::Navigable;
use crate::outside::origin::Origin;
use crate::realm::webidl::{Outcome, hide};

#[derive(Clone)]
struct WindowProxy {
    navigable: Rc<Navigable>,
    /// Of the scripts that may hold it.
    viewer: Origin,
    object: JsObject,
}

#[derive(Default)]
struct Proxies(Vec<WindowProxy>);

fn find(scope: &Scope, navigable: &Rc<Navigable>, viewer: &Origin) -> Option<JsObject> {
    let is_it =
        |proxy: &&WindowProxy| Rc::ptr_eq(&proxy.navigable, navigable) && proxy.viewer == *viewer;
    scope.shared::<Proxies>().0.iter().find(is_it).map(|proxy| proxy.object.clone())
}

fn keep(scope: &Scope, navigable: &Rc<Navigable>, viewer: &Origin, object: &JsObject) {
    let (navigable, viewer, object) = (navigable.clone(), viewer.clone(), object.clone());
    scope.shared::<Proxies>().0.push(WindowProxy { navigable, viewer, object });
}

/// For the current realm's scripts. It is null if there is no such navigable any more.
pub(crate) fn window_proxy(scope: &mut Scope, navigable: Option<Rc<Navigable>>) -> Outcome {
    let Some(navigable) = navigable.filter(|it| it.realm().is_some()) else {
        return Ok(JsValue::null());
    };
    let viewer = scope.realm.access().origin.clone();
    if let Some(known) = find(scope, &navigable, &viewer) {
        return Ok(known.into());
    }
    let object = create_stand_in(scope.js)?;
    keep(scope, &navigable, &viewer, &object);
    make_foreign(scope, &WindowProxy { navigable, viewer, object: object.clone() })?;
    Ok(object.into())
}

/// Its functions and errors are made in a realm of the viewer's. The oldest will last longest.
fn make_foreign(
    scope: &mut Scope,
    WindowProxy { navigable, viewer, object }: &WindowProxy,
) -> JsResult<()> {
    let realm = scope.agent.find_realm(|realm| realm.access().origin == *viewer);
    if realm.is_none() && scope.realm.access().origin != *viewer {
        // Only closed realms have it, and it leads to none but them.
        return Ok(());
    }
    scope.in_realm(realm, |scope| stand_for_foreign_window(scope, object, navigable.clone()))
}

/// What is to be the `globalThis` of the navigable's next realm.
pub(crate) fn stand_in_for(
    scope: &mut Scope,
    navigable: &Rc<Navigable>,
    origin: &Origin,
) -> JsResult<JsObject> {
    let is_outdated = |proxy: &WindowProxy| {
        Rc::ptr_eq(&proxy.navigable, navigable) && !proxy.object.is::<Proxy>()
    };
    scope.shared::<Proxies>().0.retain(|proxy| !is_outdated(proxy));
    if let Some(known) = find(scope, navigable, origin) {
        return Ok(known);
    }
    let object = create_stand_in(scope.js)?;
    keep(scope, navigable, origin, &object);
    Ok(object)
}

/// Called when the current realm has become its navigable's window.
pub(crate) fn point_proxies_here(scope: &mut Scope) -> JsResult<()> {
    let (navigable, origin, window) =
        (Navigable::of(scope), scope.realm.access().origin.clone(), scope.window());
    if !window.is::<Proxy>() {
        keep(scope, &navigable, &origin, &window);
        return Ok(());
    }
    hide(&window, scope.objects().global.clone().upcast());
    forget_unused_proxies(scope);
    let all = scope.shared::<Proxies>().0.clone();
    let of_others = all
        .iter()
        .filter(|proxy| Rc::ptr_eq(&proxy.navigable, &navigable) && proxy.viewer != origin);
    let mut outdated =
        of_others.filter(|proxy| foreign_navigable(&proxy.object.clone().into()).is_none());
    outdated.try_for_each(|proxy| make_foreign(scope, proxy))
}

/// Script that holds one of these keeps it as it is.
pub(crate) fn forget_unused_proxies(scope: &Scope) {
    let is_watched = |viewer: &Origin| {
        scope.agent.find_realm(|realm| realm.access().origin == *viewer).is_some()
    };
    scope
        .shared::<Proxies>()
        .0
        .retain(|proxy| proxy.navigable.realm().is_some() && is_watched(&proxy.viewer));
}
