//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-location-interface>

use super::history::{navigate, queue_reload};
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
            let url = c.realm.url();
            queue_reload(c, url);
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
        if url.fragment() != Some("") || c.realm.url().fragment().is_some() || c.member != "hash" {
            navigate(c, url, false);
        }
        c.ret(())
    })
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
            navigate(c, url, replaces);
        }
        Err(_) => {
            return Err(c.dom_exception("SyntaxError", format!("'{address}' is not a valid URL.")));
        }
    }
    c.ret(())
}
