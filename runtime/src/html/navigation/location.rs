//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-location-interface>

use url::Url;

use super::navigate::{navigate, reload};
use super::timing::{Milestone, time_of};
use crate::agent::Scope;
use crate::outside::url_parts::{set_url_part, url_part};
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Interface, Member, Outcome, attribute, getter, method};

pub(crate) static LOCATION: Interface = Interface::new(
    "Location",
    &[&[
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
        method("replace", 1, assign),
        method("reload", 0, |c| {
            reload(c);
            c.ret(())
        }),
        method("toString", 0, get_part),
    ]],
);

const fn part(name: &'static str) -> Member {
    attribute(name, get_part, |c| {
        let (value, mut url) = (c.string(0)?, c.realm.url());
        match c.member {
            // Unlike a `URL`'s, this setter leaves an empty fragment.
            "hash" => url.set_fragment(Some(value.strip_prefix('#').unwrap_or(&value))),
            part => set_url_part(&mut url, part, &value),
        }
        let old = c.realm.url();
        if c.member != "hash" || url.fragment() != old.fragment().or(Some("")) {
            navigate_by_location(c, url, false);
        }
        c.ret(())
    })
}

/// Until the page has loaded, it adds no entry to the history.
///
/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#location-object-navigate>
fn navigate_by_location(scope: &mut Scope, url: Url, replaces: bool) {
    let is_loading = time_of(scope, Milestone::LoadEventEnd).is_none();
    navigate(scope, url, replaces || is_loading);
}

fn get_part(c: &mut Call) -> Outcome {
    let value = url_part(&c.realm.url(), c.member);
    c.ret(value)
}

pub(crate) fn assign(c: &mut Call) -> Outcome {
    let address = c.string(0)?;
    match resolve_url(c, &address) {
        Ok(url) => {
            let replaces = c.member == "replace";
            navigate_by_location(c, url, replaces);
        }
        Err(_) => {
            return Err(c.dom_exception("SyntaxError", format!("'{address}' is not a valid URL.")));
        }
    }
    c.ret(())
}
