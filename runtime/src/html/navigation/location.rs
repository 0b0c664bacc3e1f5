//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-location-interface>

use boa_engine::property::{Attribute, PropertyDescriptor};
use boa_engine::{JsData, JsObject, JsResult, JsSymbol, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::Key;
use url::{Url, quirks};

use super::navigable::Navigable;
use super::navigate::{HistoryBehavior, Navigation, navigate, reload};
use super::targets::{REFUSAL, may_navigate};
use crate::agent::Scope;
use crate::html::window::cross_origin::foreign_navigable;
use crate::outside::fetch::sites::is_http;
use crate::outside::url_parts::{set_url_part, url_part};
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Interface, Member, Outcome, attribute, define, getter, method};

/// Its members are `[LegacyUnforgeable]`, and so are the object's own.
pub(crate) static LOCATION: Interface = Interface::new("Location", &[]);

#[derive(Trace, Finalize, JsData)]
struct Location;

const MEMBERS: &[Member] = &[
    attribute("href", get_part, assign),
    getter("origin", get_part),
    part("protocol"),
    part("host"),
    part("hostname"),
    part("port"),
    part("pathname"),
    part("search"),
    part("hash"),
    method("assign", 1, assign),
    method("reload", 0, |c| {
        c.this::<Location>()?;
        reload(c);
        c.ret(())
    }),
    method("replace", 1, assign),
    method("toString", 0, get_part),
];

pub(crate) fn create_location(scope: &mut Scope) -> JsResult<JsObject> {
    let location = scope.create(&LOCATION, Location);
    let plain = scope.js.intrinsics().constructors().object().prototype();
    define(&location, Key("valueOf"), plain.get(Key("valueOf"), scope.js)?, Attribute::empty());
    define(&location, JsSymbol::to_primitive(), JsValue::undefined(), Attribute::empty());
    for member in MEMBERS {
        scope.define_member(&location, &LOCATION, *member);
        let fixed = PropertyDescriptor::builder().configurable(false);
        let fixed = if member.is_method() { fixed.writable(false) } else { fixed };
        location.define_property_or_throw(Key(member.name), fixed, scope.js)?;
    }
    Ok(location)
}

const fn part(name: &'static str) -> Member {
    attribute(name, get_part, |c| {
        c.this::<Location>()?;
        let (value, old) = (c.string(0)?, c.realm.url());
        let mut url = old.clone();
        let goes = match c.member {
            "hash" => {
                // Unlike a `URL`'s, this setter leaves an empty fragment.
                url.set_fragment(Some(value.strip_prefix('#').unwrap_or(&value)));
                url.fragment() != old.fragment().or(Some(""))
            }
            "protocol" if !is_scheme(&value) => {
                return Err(
                    c.exception("SyntaxError", &format!("'{value}' is an invalid protocol"))
                );
            }
            "protocol" => quirks::set_protocol(&mut url, &value).is_ok() && is_http(&url),
            part => {
                set_url_part(&mut url, part, &value);
                part == "search" || !url.cannot_be_a_base()
            }
        };
        if goes { navigate_by_location(c, |_| Ok(url)) } else { c.ret(()) }
    })
}

/// Whether the text begins with one, up to a colon or its end.
fn is_scheme(text: &str) -> bool {
    let scheme = text.split(':').next().unwrap_or_default();
    scheme.starts_with(|it: char| it.is_ascii_alphabetic())
        && scheme.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '+' | '-' | '.'))
}

/// The script that is calling is the one that navigates, and `find_url` runs in its realm.
///
/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#location-object-navigate>
fn navigate_by_location(
    c: &mut Call,
    find_url: impl FnOnce(&mut Scope) -> JsResult<Url>,
) -> Outcome {
    let own = (!c.realm.is_closed()).then(|| Navigable::of(c));
    let Some(target) = foreign_navigable(c.this).or(own) else { return c.ret(()) };
    let history =
        if c.member == "replace" { HistoryBehavior::Replace } else { HistoryBehavior::Auto };
    let (preamble, caller) = (c.preamble(), c.incumbent_realm());
    c.in_realm(caller, |scope| {
        let url = find_url(scope)?;
        if target.realm().is_some() && !may_navigate(scope, &target) {
            return Err(scope.dom_exception("SecurityError", format!("{preamble}{REFUSAL}.")));
        }
        navigate(scope, &target, Navigation::to(url, history));
        Ok(JsValue::undefined())
    })
}

fn get_part(c: &mut Call) -> Outcome {
    c.this::<Location>()?;
    let value = url_part(&c.realm.url(), c.member);
    c.ret(value)
}

pub(crate) fn assign(c: &mut Call) -> Outcome {
    let address = c.string(0)?;
    navigate_by_location(c, |scope| {
        let url = scope.in_realm(scope.entry_realm(), |scope| resolve_url(scope, &address));
        url.map_err(|_| {
            scope.dom_exception("SyntaxError", format!("'{address}' is not a valid URL."))
        })
    })
}
