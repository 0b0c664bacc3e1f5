//! <https://html.spec.whatwg.org/multipage/iframe-embed-object.html#the-iframe-element>

use std::rc::Rc;

use jsloop_dom::NodeId;

use super::images::lazy::{is_lazy, is_near_viewport};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire};
use crate::html::documents::document::Document;
use crate::html::documents::loading::{delay_load_event, resource_finished};
use crate::html::navigation::commit::{Child, create_child_navigable};
use crate::html::navigation::fragments::same_but_for_fragment;
use crate::html::navigation::load::{Resource, about};
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::navigate::{HistoryBehavior, Navigation, navigate};
use crate::html::navigation::sandbox::{Permission, Sandbox};
use crate::html::navigation::tab::Tab;
use crate::html::navigation::unloading::destroy_child_navigable;
use crate::html::rendering::next_frame::request_frame;
use crate::html::window::proxies::window_proxy;
use crate::outside::fetch::ReferrerPolicy;
use crate::outside::fetch::sites::is_http;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Member, Outcome, getter, method};

pub(super) const IFRAME: &[Member] = &[
    getter("contentWindow", |c| {
        let content = Tab::of(c).content_of(c.node()?);
        window_proxy(c, content)
    }),
    getter("contentDocument", |c| content_document(c, |_| true)),
    method("getSVGDocument", 0, |c| content_document(c, |kind| kind == jsloop_dom::Dom::SVG)),
];

fn content_document(c: &mut Call, has_type: fn(&str) -> bool) -> Outcome {
    let realm = Tab::of(c).content_of(c.node()?).and_then(|content| content.realm());
    let realm = realm.filter(|realm| realm.access().origin == c.realm.access().origin);
    let document =
        realm.and_then(|realm| realm.document()).filter(|&it| has_type(c.dom().content_type(it)));
    c.ret(document)
}

/// The iframes that wait until they are near the viewport, each with where it is to go.
#[derive(Default)]
pub(crate) struct LazyIframes(Vec<(Rc<Navigable>, Navigation)>);

/// <https://html.spec.whatwg.org/multipage/iframe-embed-object.html#the-iframe-element:html-element-post-connection-steps>
pub(crate) fn iframe_connected(scope: &mut Scope, iframe: NodeId) {
    let is_here =
        scope.dom().is_in_page(iframe) && scope.dom()[iframe].document == scope.document();
    if !is_here
        || Document::of(scope).has_said_goodbye
        || Tab::of(scope).content_of(iframe).is_some()
    {
        return;
    }
    let sandbox = Sandbox::of(scope).and(Sandbox::parse(scope.dom().attribute(iframe, "sandbox")));
    if let Child::Blank(content) = create_child_navigable(scope, iframe, sandbox) {
        process_attributes(scope, iframe, content, true);
    }
}

pub(crate) fn iframe_disconnected(scope: &mut Scope, iframe: NodeId) {
    if let Some(content) = Tab::of(scope).content_of(iframe) {
        content.parent().and_then(|parent| parent.run(scope, |scope| take_lazy(scope, &content)));
        destroy_child_navigable(scope, &content);
    }
}

pub(crate) fn iframe_attribute_changed(scope: &mut Scope, iframe: NodeId, name: &str) {
    let Some(content) = Tab::of(scope).content_of(iframe) else { return };
    match name {
        "src" if scope.dom().has_attribute(iframe, "srcdoc") => {}
        "src" | "srcdoc" => process_attributes(scope, iframe, content, false),
        "loading" if !is_lazy_iframe(scope, iframe) => resume(scope, &content),
        _ => {}
    }
}

/// <https://html.spec.whatwg.org/multipage/iframe-embed-object.html#process-the-iframe-attributes>
fn process_attributes(
    scope: &mut Scope,
    iframe: NodeId,
    content: Rc<Navigable>,
    is_insertion: bool,
) {
    let attribute = |name| scope.dom().attribute(iframe, name).map(str::to_owned);
    let (url, resource) =
        match (attribute("srcdoc"), attribute("src").filter(|it| !it.trim_ascii().is_empty())) {
            (Some(markup), _) => (about("srcdoc"), Resource::Markup(markup)),
            // Deviation: this is Chromium's page for an address that is no URL.
            (None, Some(address)) => {
                (resolve_url(scope, &address).unwrap_or(about("blank#blocked")), Resource::AtUrl)
            }
            (None, None) => (about("blank"), Resource::AtUrl),
        };
    let is_blocked = url == about("blank#blocked");
    let resource = if is_blocked { Resource::Markup(String::new()) } else { resource };
    let referrer_policy = attribute("referrerpolicy").as_deref().and_then(ReferrerPolicy::named);
    take_lazy(scope, &content);
    if is_insertion && url == about("blank") {
        content.run(scope, fire_iframe_load_event);
        return;
    }
    // Deviation: Chromium lets a page have itself within it once.
    let realms = content.inclusive_ancestors().skip(1).filter_map(|ancestor| ancestor.realm());
    if url.scheme() != "about"
        && realms.filter(|realm| same_but_for_fragment(&realm.url(), &url)).count() > 1
    {
        return;
    }
    let waits = is_lazy_iframe(scope, iframe)
        && (is_http(&url) || url.scheme() == "file")
        && !content.realm().is_some_and(|it| same_but_for_fragment(&it.url(), &url));
    let navigation = Navigation { url, resource, history: HistoryBehavior::Auto, referrer_policy };
    if waits {
        Document::of(scope).lazy_iframes.0.push((content, navigation));
        request_frame(scope);
    } else {
        navigate(scope, &content, navigation);
    }
}

/// Where script is off, lazy loading could be used to track scrolling.
fn is_lazy_iframe(scope: &Scope, iframe: NodeId) -> bool {
    is_lazy(scope, iframe) && Sandbox::of(scope).allows(Permission::Scripts)
}

fn take_lazy(scope: &Scope, content: &Rc<Navigable>) -> Option<Navigation> {
    let waiting = &mut Document::of(scope).lazy_iframes.0;
    Some(waiting.remove(waiting.iter().position(|it| Rc::ptr_eq(&it.0, content))?).1)
}

fn resume(scope: &mut Scope, content: &Rc<Navigable>) {
    if let Some(navigation) = take_lazy(scope, content) {
        navigate(scope, content, navigation);
    }
}

pub(crate) fn has_lazy_iframes(scope: &Scope) -> bool {
    !Document::of(scope).lazy_iframes.0.is_empty()
}

/// A step of each frame.
pub(crate) fn load_iframes_that_are_near(scope: &mut Scope) {
    let waiting: Vec<_> =
        Document::of(scope).lazy_iframes.0.iter().map(|it| it.0.clone()).collect();
    for content in waiting {
        if content.container.is_some_and(|iframe| is_near_viewport(scope, iframe)) {
            resume(scope, &content);
        }
    }
}

/// The rest of this file is called in the realm of the document within.
///
/// <https://html.spec.whatwg.org/multipage/browsers.html#determining-the-creation-sandboxing-flags>
pub(crate) fn sandbox_of_next_document(scope: &Scope) -> Sandbox {
    let navigable = Navigable::of(scope);
    let Some(iframe) = navigable.container else { return navigable.traversable.sandbox };
    let inherited = scope.in_parent_realm(Sandbox::of).unwrap_or_default();
    inherited.and(Sandbox::parse(scope.dom().attribute(iframe, "sandbox")))
}

/// <https://html.spec.whatwg.org/multipage/iframe-embed-object.html#iframe-load-event-steps>
pub(crate) fn fire_iframe_load_event(scope: &mut Scope) {
    let navigable = Navigable::of(scope);
    Document::of(scope).loading.has_told_container = true;
    if let Some((parent, iframe)) =
        navigable.parent().zip(navigable.container).filter(|_| !scope.realm.is_closed())
    {
        parent.run(scope, |scope| fire(scope, iframe, "load", Flags::NONE));
    }
}

/// <https://html.spec.whatwg.org/multipage/iframe-embed-object.html#potentially-delays-the-load-event>
pub(crate) fn delay_parent(scope: &Scope) {
    let navigable = Navigable::of(scope);
    let is_eager = navigable.container.is_some_and(|iframe| {
        scope.in_parent_realm(|it| is_lazy_iframe(it, iframe)) == Some(false)
    });
    if is_eager && !navigable.delays_parent.replace(true) {
        scope.in_parent_realm(delay_load_event);
    }
}

pub(crate) fn stop_delaying_parent(scope: &mut Scope, navigable: &Navigable) {
    if let Some(parent) = navigable.parent().filter(|_| navigable.delays_parent.take()) {
        parent.run(scope, resource_finished);
    }
}
